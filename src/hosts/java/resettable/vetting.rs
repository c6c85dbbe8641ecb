//! Decides whether all that a class can leave behind in a JVM is in its own static fields.
//!
//! This keeps results right. It is not a defence: a JVM only ever holds one robot, which can mislead none but itself.

use ristretto_classfile::attributes::Instruction;

use super::class::{MemberReference, OBJECT, RobotClassFile, is_static_state};

/// The packages that the JDK and Robocode provide, which a robot's class path cannot replace.
const PROVIDED: [&str; 7] = ["java/", "javax/", "jdk/", "sun/", "com/sun/", "robocode/", "net/sf/robocode/"];

/// Packages that keep nothing from one call to the next, but for `LASTING_CLASSES` and `LASTING_CALLS`.
const HARMLESS_PACKAGES: &str = "java/awt/event java/awt/geom java/awt/image java/io java/lang java/lang/annotation java/math \
    java/nio java/nio/charset java/nio/file java/text java/util java/util/concurrent/atomic java/util/function \
    java/util/regex java/util/stream java/util/zip robocode robocode/exception robocode/robocodeGL \
    robocode/robocodeGL/system robocode/robotinterfaces robocode/robotinterfaces/peer robocode/util";
/// The starts of the names of harmless classes in other packages.
const HARMLESS_CLASSES: &str = "java/awt/AWTKeyStroke java/awt/AlphaComposite java/awt/BasicStroke java/awt/Color java/awt/Font \
    java/awt/Graphics java/awt/Point java/awt/Polygon java/awt/Rectangle java/awt/RenderingHints java/awt/Shape \
    java/lang/invoke/LambdaMetafactory java/lang/invoke/StringConcatFactory java/lang/reflect/Array \
    java/lang/runtime/ObjectMethods java/util/concurrent/Concurrent java/util/concurrent/CopyOnWrite \
    java/util/concurrent/ThreadLocalRandom java/util/concurrent/TimeUnit";
/// The starts of the names of classes that reach threads, other code, the whole JVM or identity hash codes.
const LASTING_CLASSES: &str = "java/io/FileDescriptor java/io/ObjectInputFilter java/lang/ClassLoader \
    java/lang/Module java/lang/Package java/lang/Process java/lang/SecurityManager java/lang/ThreadGroup \
    java/nio/file/FileSystem java/util/IdentityHashMap java/util/ResourceBundle java/util/ServiceLoader java/util/Timer";
/// The starts of the names of such methods, in any class.
const LASTING_CALLS: &str = "setDefault parallel deleteOnExit";
/// Classes of which only some members are harmless, and those members.
const PARTLY_HARMLESS: [(&str, &str); 4] = [
    (
        "java/lang/Class",
        "cast desiredAssertionStatus getCanonicalName getComponentType getEnumConstants getInterfaces getName \
        getResource getResourceAsStream getSimpleName getSuperclass isArray isAssignableFrom isInstance isInterface",
    ),
    ("java/lang/Runtime", "availableProcessors freeMemory gc getRuntime maxMemory totalMemory"),
    ("java/lang/System", "arraycopy currentTimeMillis err gc getProperty getenv lineSeparator nanoTime out"),
    ("java/lang/Thread", "currentThread dumpStack getStackTrace sleep"),
];

pub fn is_provided(class: &str) -> bool {
    PROVIDED.iter().any(|package| class.starts_with(package))
}

/// The first thing in a class that resetting its static fields would not undo, or that stops them from being reset.
pub fn objection(class: &RobotClassFile) -> Option<String> {
    // Serialization needs these to be final.
    let is_computed = |name| class.field(name).is_some_and(is_static_state);
    // Such an object's hash code would depend on the JVM's past, and so would the order of a map of them.
    let takes_identity = |instruction: &Instruction| match *instruction {
        Instruction::New(made) => class.class_at(made) == OBJECT,
        Instruction::Invokespecial(call) => {
            let MemberReference { owner, name, .. } = class.member_at(call);
            owner == OBJECT && name == "hashCode"
        }
        _ => false,
    };
    let objections = [
        (class.is_interface() && class.has_initialiser(), "an interface with computed fields"),
        (class.has_method("finalize", "()V"), "a finalizer"),
        (is_computed("serialVersionUID") || is_computed("serialPersistentFields"), "a computed serial form"),
        (class.instructions().any(takes_identity), "a plain Object's identity"),
    ];
    let own = objections.into_iter().find_map(|(holds, what)| holds.then(|| what.to_owned()));
    own.or_else(|| {
        let MemberReference { owner, name, .. } = class.mentioned_members().find(|member| !is_harmless(member))?;
        Some(format!("{}.{name}", owner.replace('/', ".")))
    })
}

fn is_harmless(MemberReference { owner, name, .. }: &MemberReference) -> bool {
    let starts = |text: &str, list: &str| list.split_whitespace().any(|start| text.starts_with(start));
    let is_in = |text: &str, list: &str| list.split_whitespace().any(|word| word == text);
    if let Some((_, members)) = PARTLY_HARMLESS.iter().find(|(class, _)| class == owner) {
        return is_in(name, members);
    }
    let package = owner.rsplit_once('/').map_or("", |(package, _)| package);
    let is_listed = is_in(package, HARMLESS_PACKAGES) || starts(owner, HARMLESS_CLASSES);
    !is_provided(owner) || (is_listed && !starts(owner, LASTING_CLASSES) && !starts(name, LASTING_CALLS))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_calls_that_leave_the_jvm_as_it_was_are_harmless() {
        let is_harmless = |call: &str| {
            let (owner, name) = call.split_once('.').unwrap();
            is_harmless(&MemberReference { owner: owner.into(), name: name.into(), descriptor: String::new() })
        };
        for call in ["java/lang/Math.random", "java/lang/System.out", "java/awt/Color.red", "me/Gun.setDefaults"] {
            assert!(is_harmless(call), "{call}");
        }
        let lasting = "java/lang/System.setProperty java/util/Locale.setDefault java/lang/Thread.<init> \
            java/lang/Class.forName java/lang/reflect/Field.set java/util/List.parallelStream java/util/Timer.<init> \
            java/util/logging/Logger.getLogger robocode/control/RandomFactory.setRandom javax/swing/JFrame.<init>";
        for call in lasting.split_whitespace() {
            assert!(!is_harmless(call), "{call}");
        }
    }
}
