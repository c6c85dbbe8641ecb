//! The default `serialVersionUID`, by section 4.6 of the Java Object Serialization Specification.
//!
//! It is a hash of a class's members, so rewriting would change it, and the robot could not read the data that it has saved.

use itertools::Itertools;
use ristretto_classfile::attributes::Attribute;
use ristretto_classfile::{FieldAccessFlags, MethodAccessFlags};
use sha1::{Digest, Sha1};

use super::class::{CONSTRUCTOR, RobotClassFile, STATIC_INITIALISER};

/// The access flags that count, for a class, a field and a method.
const CLASS_FLAGS: u16 = 0x0611;
const FIELD_FLAGS: u16 = 0x00df;
const METHOD_FLAGS: u16 = 0x0d3f;

/// A field's or a method's name, flags and descriptor.
type Member = (String, u16, String);

pub fn default_version(class: &RobotClassFile) -> i64 {
    let mut stream = JavaDataHash::default();
    stream.text(&class.name().replace('/', ".")).flags(declared_flags(class) & CLASS_FLAGS);
    for interface in class.file.interfaces.iter().map(|&index| class.class_at(index).replace('/', ".")).sorted() {
        stream.text(&interface);
    }

    let fields = class.file.fields.iter().filter(|field| {
        let is_not_stored = field.access_flags.intersects(FieldAccessFlags::STATIC | FieldAccessFlags::TRANSIENT);
        !(is_not_stored && field.access_flags.contains(FieldAccessFlags::PRIVATE))
    });
    let fields = fields.map(|field| -> Member {
        (class.text(field.name_index), field.access_flags.bits() & FIELD_FLAGS, class.text(field.descriptor_index))
    });
    let methods = class.file.methods.iter().filter(|method| !method.access_flags.contains(MethodAccessFlags::PRIVATE));
    let methods = methods.map(|method| -> Member {
        let (name, descriptor) = (class.text(method.name_index), class.text(method.descriptor_index));
        let flags = if name == STATIC_INITIALISER { MethodAccessFlags::STATIC } else { method.access_flags };
        (name, flags.bits() & METHOD_FLAGS, descriptor)
    });
    let methods = methods.sorted_by_key(|(name, _, descriptor)| {
        (name != STATIC_INITIALISER, name != CONSTRUCTOR, name.clone(), descriptor.clone())
    });
    let methods = methods.map(|(name, flags, descriptor)| (name, flags, descriptor.replace('/', ".")));
    for (name, flags, descriptor) in fields.sorted_by(|a, b| a.0.cmp(&b.0)).chain(methods) {
        stream.text(&name).flags(flags).text(&descriptor);
    }
    i64::from_le_bytes(*stream.0.finalize().first_chunk().expect("SHA-1 has 20 bytes"))
}

/// A nested class has its flags in the list of inner classes.
fn declared_flags(class: &RobotClassFile) -> u16 {
    let nested = class.file.attributes.iter().find_map(|attribute| match attribute {
        Attribute::InnerClasses { classes, .. } => {
            classes.iter().find(|inner| class.class_at(inner.class_info_index) == class.name())
        }
        _ => None,
    });
    nested.map_or(class.file.access_flags.bits(), |nested| nested.access_flags.bits())
}

/// Hashes what Java's `DataOutputStream` would write.
#[derive(Default)]
struct JavaDataHash(Sha1);

impl JavaDataHash {
    fn text(&mut self, text: &str) -> &mut Self {
        let text = ristretto_classfile::JavaStr::cow_from_str(text);
        self.0.update((text.len() as u16).to_be_bytes());
        self.0.update(text.as_bytes());
        self
    }

    fn flags(&mut self, flags: u16) -> &mut Self {
        self.0.update(u32::from(flags).to_be_bytes());
        self
    }
}
