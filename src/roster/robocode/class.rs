//! Telling a robot's class, or its source, from any other, without running it.

use crate::files::AnyError;
use crate::hosts::java::java_text;

pub const MAX_MEBIBYTES: u64 = 16;
/// The most superclasses that are searched for one of Robocode's robot classes.
const MOST_ANCESTORS: usize = 20;
const BASES: [&str; 5] = ["Robot", "AdvancedRobot", "TeamRobot", "JuniorRobot", "RateControlRobot"];

/// What a class file says of itself. Names have slashes, as in `sample/Walls`.
pub struct JavaClassFile {
    pub name: String,
    parent: Option<String>,
    /// Whether the class directly extends or implements one of Robocode's robot types.
    is_based_on_robocode: bool,
    can_be_made: bool,
}

impl JavaClassFile {
    pub fn parse(bytes: &[u8]) -> Result<Self, AnyError> {
        let class = cafebabe::parse_class_with_options(bytes, cafebabe::ParseOptions::default().parse_bytecode(false))
            .map_err(|error| format!("this is not a Java class: {error}"))?;
        let is_robot = |name: &str| name.starts_with("robocode/") && name.ends_with("Robot");
        let (flags, name) = (class.access_flags, class.this_class.to_string());
        Ok(Self {
            is_based_on_robocode: class.super_class.iter().chain(&class.interfaces).any(|base| is_robot(base)),
            can_be_made: flags.contains(cafebabe::ClassAccessFlags::PUBLIC)
                && !flags.contains(cafebabe::ClassAccessFlags::ABSTRACT)
                && !name.contains('$'),
            parent: class.super_class.map(|parent| parent.to_string()),
            name,
        })
    }

    /// Whether the class is a robot that can be created. `read` gives a class file by name, if the robot's code has it.
    pub fn is_robot(&self, mut read: impl FnMut(&str) -> Option<Vec<u8>>) -> bool {
        let mut parent = |class: &Self| Self::parse(&read(&format!("{}.class", class.parent.as_ref()?))?).ok();
        let mut ancestors = std::iter::successors(parent(self), parent).take(MOST_ANCESTORS);
        self.can_be_made && (self.is_based_on_robocode || ancestors.any(|class| class.is_based_on_robocode))
    }
}

/// The package that a source declares.
pub fn package_in(source: &str) -> Option<String> {
    source.lines().find_map(|line| {
        let rest = line.rsplit("*/").next()?.trim_start().strip_prefix("package")?.strip_prefix(char::is_whitespace)?;
        Some(rest.split_once(';')?.0.trim().to_string())
    })
}

/// Whether a source's class directly extends one of Robocode's robot classes.
pub fn is_robot_s_source(path: &std::path::Path) -> bool {
    let (text, name) = (java_text::read(path).unwrap_or_default(), crate::files::name_of(path));
    let words: Vec<_> =
        text.split(|char: char| char.is_whitespace() || char == '{').filter(|word| !word.is_empty()).collect();
    words.windows(5).any(|words| {
        words[0] != "abstract"
            && words[1..4] == ["class", &name, "extends"]
            && BASES.contains(&words[4].trim_start_matches("robocode."))
    })
}
