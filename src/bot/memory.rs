//! Looking into a running Java robot's memory: its fields, and how its waves are read from them.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::str::FromStr;

use itertools::Itertools;

use super::debug_info::PinnedPoints;

/// What the user wants to see of one robot's memory. Its pins and corrections hold until the next request.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct MemoryRequest {
    /// The paths of the tree's rows that are unfolded.
    pub open: BTreeSet<String>,
    /// The paths of the numbers and points to record on every turn.
    pub pins: BTreeSet<String>,
    /// How to read a kind of wave, in place of the way that the X-ray finds.
    pub corrections: BTreeMap<WaveKind, WaveReading>,
}

impl MemoryRequest {
    pub const MAX_PINS: usize = 16;
}

/// A robot's memory between two turns.
#[derive(Clone, Debug, Default)]
pub struct MemoryView {
    pub rows: Vec<FieldRow>,
    pub pinned: Vec<PinnedPoints>,
    pub findings: BTreeMap<WaveKind, XRayFinding>,
    /// Each list whose objects have enough numbers to be waves, with the names of those objects' parts.
    pub lists: Vec<(String, Vec<String>)>,
}

/// One line of the tree of a robot's fields.
#[derive(Clone, Debug)]
pub struct FieldRow {
    pub depth: u32,
    pub path: String,
    pub name: String,
    /// The value, or what kind of object it is.
    pub text: String,
    pub has_children: bool,
    pub number: Option<f64>,
    /// It is a number that is not final.
    pub is_variable: bool,
    /// It is a point, or a list of them.
    pub has_points: bool,
}

/// The two uses that a robot has for waves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum WaveKind {
    Surfed,
    Aimed,
}

impl WaveKind {
    pub const ALL: [Self; 2] = [Self::Surfed, Self::Aimed];

    pub fn word(self) -> &'static str {
        match self {
            Self::Surfed => "surfs",
            Self::Aimed => "aims",
        }
    }

    /// The name under which a frame notes how these waves were read.
    pub fn note(self) -> &'static str {
        match self {
            Self::Surfed => "X-ray surfs",
            Self::Aimed => "X-ray aims",
        }
    }
}

/// How one kind of wave is being read, or why the user's correction cannot be used.
pub type XRayFinding = Result<WaveReading, String>;

/// One thing that a part of a wave's object can mean. Of those in one group, a wave has at most one.
pub struct WaveRole {
    pub name: &'static str,
    pub help: &'static str,
}

const fn role(name: &'static str, help: &'static str) -> WaveRole {
    WaveRole { name, help }
}

/// Where a robot keeps one kind of wave, and which part of each means what. The default is "none".
///
/// As text it is the list's path and then `ROLE=PART` words, which `host/WaveSource.java` reads and writes too.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct WaveReading {
    pub list: Option<String>,
    pub parts: BTreeMap<&'static str, String>,
    /// Turns to add to each wave's date.
    pub shift: i8,
}

impl WaveReading {
    /// The roles in groups, of which a wave needs the first [`Self::NEEDED_GROUPS`].
    pub const ROLES: [&[WaveRole]; 8] = [
        &[role("x", "The x of the wave's origin")],
        &[role("y", "The y of the wave's origin")],
        &[role("speed", "The bullet's speed"), role("power", "The bullet's power")],
        &[
            role("fired", "The turn on which the wave's radius was 0"),
            role("radius", "How far the wave has gone"),
            role("age", "How many turns ago its radius was 0"),
        ],
        &[
            role("bearing", "The heading of GuessFactor 0, in radians"),
            role("backbearing", "The opposite of that heading, in radians"),
            role("degrees", "The heading of GuessFactor 0, in degrees"),
        ],
        &[role("direction", "A number that is positive if GuessFactor +1 is clockwise")],
        &[role("bins", "An array of the heights from GuessFactor -1 to +1")],
        &[role("only", "A part that tells real waves from imagined ones, and its value in a real one")],
    ];
    const NEEDED_GROUPS: usize = 4;

    /// The role of a group that is in use, and its part.
    pub fn part_for(&self, group: &'static [WaveRole]) -> Option<(&'static WaveRole, &str)> {
        group.iter().find_map(|role| Some((role, self.parts.get(role.name)?.as_str())))
    }

    /// Gives one role of a group a part, and the others none.
    pub fn assign(&mut self, group: &[WaveRole], choice: Option<(&'static str, String)>) {
        self.parts.retain(|name, _| group.iter().all(|role| role.name != *name));
        self.parts.extend(choice);
    }

    /// The first group of roles that a wave needs and this lacks, in words.
    pub fn lacks(&self) -> Option<String> {
        let mut needed = Self::ROLES.into_iter().take(if self.list.is_some() { Self::NEEDED_GROUPS } else { 0 });
        let group = needed.find(|group| self.part_for(group).is_none())?;
        Some(group.iter().map(|role| format!("`{}`", role.name)).join(" or "))
    }
}

impl FromStr for WaveReading {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut words = text.split_whitespace();
        let list = words.next().filter(|list| !list.contains('=')).ok_or("expected the path of a list, or `none`")?;
        let mut reading = Self { list: (list != "none").then(|| list.into()), ..Self::default() };
        for word in words {
            let sides = word.split_once('=').filter(|(_, part)| part.starts_with(|first| first != ':'));
            let (name, part) = sides.ok_or(format!("expected ROLE=PART, not `{word}`"))?;
            let roles = || Self::ROLES.into_iter().flat_map(|group| group.iter().map(move |role| (group, role.name)));
            match roles().find(|(_, role)| *role == name) {
                Some((group, role)) => reading.assign(group, Some((role, part.into()))),
                None if name == "shift" => reading.shift = part.parse().map_err(|_| "`shift` is a few whole turns")?,
                None => Err(format!("`{name}` is not one of {}, shift", roles().map(|(_, role)| role).join(", ")))?,
            }
        }
        reading.lacks().map_or(Ok(reading), |roles| Err(format!("a wave needs {roles}")))
    }
}

impl fmt::Display for WaveReading {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Some(list) = &self.list else { return formatter.write_str("none") };
        formatter.write_str(list)?;
        let mut parts = Self::ROLES.into_iter().filter_map(|group| self.part_for(group));
        parts.try_for_each(|(role, part)| write!(formatter, " {}={part}", role.name))?;
        if self.shift == 0 { Ok(()) } else { write!(formatter, " shift={}", self.shift) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reading_is_written_as_it_is_read_and_a_mistake_is_named() {
        for text in ["none", "this.waves[*] x=at.x y=at.y power=p radius=r bins=b only=real:1 shift=-1"] {
            assert_eq!(text.parse::<WaveReading>().unwrap().to_string(), text);
        }
        let error = |text: &str| text.parse::<WaveReading>().unwrap_err();
        assert_eq!(error("w[*] x=a y=b fired=t"), "a wave needs `speed` or `power`");
        assert_eq!(error("w[*] x="), "expected ROLE=PART, not `x=`");
        assert!(error("w[*] time=t").starts_with("`time` is not one of x, y, speed"));
    }
}
