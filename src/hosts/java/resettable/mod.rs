//! Rewrites a robot's classes so that their static fields can start afresh without the classes being loaded again.
//!
//! A JVM compiles code for one loaded copy of a class, and that takes about half of a battle's processor time. A
//! resettable robot keeps its compiled code from one battle to the next. `host/Statics.java` is the other half of this.

mod class;
mod rewrite;
mod serial;
mod splice;
mod vetting;

use std::collections::BTreeMap;
use std::io::{self, Seek, Write};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use self::class::RobotClassFile;

/// The name of the list of the jar's classes, in which a class's line is its number.
const INDEX: &str = "META-INF/wavetank-classes";
/// A class's number must fit a `sipush`.
const MOST_CLASSES: usize = 1 << 15;

/// The code that decides what a rewritten jar holds. A cached jar is good only while this stays the same.
pub const REWRITER: [&str; 6] = [
    include_str!("mod.rs"),
    include_str!("class.rs"),
    include_str!("rewrite.rs"),
    include_str!("serial.rs"),
    include_str!("splice.rs"),
    include_str!("vetting.rs"),
];

/// Why a robot runs as it is, and needs a new JVM for every battle.
#[derive(Debug, thiserror::Error)]
pub enum NotResettable {
    #[error("{class} uses {what}")]
    Uses { class: String, what: String },
    #[error("it has over {MOST_CLASSES} classes")]
    TooManyClasses,
    #[error("a class of it cannot be rewritten: {0}")]
    Malformed(#[from] ristretto_classfile::Error),
    #[error("{0}")]
    Unreadable(#[from] io::Error),
}

/// Every class that a robot's code can reach, by name.
pub struct RobotClasses(BTreeMap<String, RobotClassFile>);

impl RobotClasses {
    /// Follows references from the class `main`. `read` gives a class file by its path, if the class path has it.
    pub fn reached_from(
        main: &str,
        mut read: impl FnMut(&str) -> io::Result<Option<Vec<u8>>>,
    ) -> Result<Self, NotResettable> {
        let (mut classes, mut wanted) = (BTreeMap::new(), vec![main.replace('.', "/")]);
        while let Some(name) = wanted.pop() {
            if classes.contains_key(&name) || vetting::is_provided(&name) {
                continue;
            }
            // Some jars lack a class that only unused code names.
            let Some(bytes) = read(&format!("{name}.class"))? else { continue };
            let number = i16::try_from(classes.len()).map_err(|_| NotResettable::TooManyClasses)?;
            let class = RobotClassFile::parse(&bytes, number)?;
            wanted.extend(class.mentioned_classes());
            classes.insert(name, class);
        }
        Ok(Self(classes))
    }

    /// The rewritten class files, with their names, in the order of their numbers.
    pub fn rewritten(&self) -> Result<Vec<(String, Vec<u8>)>, NotResettable> {
        let mut classes: Vec<_> = self.0.iter().collect();
        classes.sort_by_key(|(_, class)| class.number);
        let mut files = Vec::new();
        for (name, class) in classes {
            if let Some(what) = vetting::objection(class) {
                return Err(NotResettable::Uses { class: name.replace('/', "."), what });
            }
            files.push((name.clone(), rewrite::resettable(class, self)?));
        }
        Ok(files)
    }

    /// A class of the robot's, and then its superclasses as far as they are the robot's too.
    fn lineage<'a>(&'a self, name: &str) -> impl Iterator<Item = &'a RobotClassFile> + use<'a> {
        // A class file can name itself as its own ancestor.
        std::iter::successors(self.0.get(name), |class| self.0.get(&class.superclass())).take(self.0.len())
    }
}

/// Writes rewritten classes as a jar, to go at the front of the robot's class path.
pub fn write_jar(classes: &[(String, Vec<u8>)], out: impl Write + Seek) -> io::Result<()> {
    let mut jar = ZipWriter::new(out);
    let options = SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    for (name, bytes) in classes {
        jar.start_file(format!("{name}.class"), options)?;
        jar.write_all(bytes)?;
    }
    jar.start_file(INDEX, options)?;
    classes.iter().try_for_each(|(name, _)| writeln!(jar, "{}", name.replace('/', ".")))?;
    Ok(jar.finish().map(drop)?)
}
