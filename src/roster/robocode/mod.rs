//! Robocode's own files: robots, teams and battles.

mod battle;
mod catalogue;
mod item;
mod properties;

use std::path::Path;
use std::sync::Arc;

pub use self::catalogue::Catalogue;
pub use self::item::{Item, Kind};
use super::Roster;
use crate::battle::{Entry, Member, Origin};
use crate::files::BadInput;
use crate::hosts::java::Robot;
use crate::rules::Field;

impl Roster {
    /// `reference` is what found the item.
    pub(super) fn robot_entry(&self, item: &Item, reference: &str) -> Result<Entry, BadInput> {
        let error = |cause: &dyn std::fmt::Display| BadInput::in_file(&item.file, cause);
        let members = match &item.kind {
            Kind::Robot(code) => {
                let robot = Robot::load(&self.robocode, code.clone()).map_err(|cause| error(&cause))?;
                vec![Member::new(
                    Arc::new(robot),
                    Origin { reference: reference.into(), files: vec![item.file.clone()] },
                )]
            }
            Kind::Team(names) if !(1..=Field::MAX_TANKS).contains(&names.len()) => {
                return Err(error(&format!("`team.members` must list from 1 to {} robots", Field::MAX_TANKS)));
            }
            Kind::Team(names) => {
                let mut members: Vec<Member> = Vec::new();
                for name in names {
                    let namesake = names.iter().zip(&members).find(|(other, _)| *other == name);
                    let member = match namesake {
                        Some((_, member)) => member.clone(),
                        None => self
                            .robot_entry(&self.member_of(item, name).map_err(|cause| error(&cause))?, name)?
                            .members
                            .swap_remove(0),
                    };
                    members.push(member);
                }
                members
            }
        };
        Ok(Entry { name: item.name.clone(), reference: Some(reference.into()), colour: None, members })
    }

    /// A team's own copy of a robot comes before any other.
    fn member_of(&self, team: &Item, name: &str) -> Result<Item, String> {
        let own = Item::all_in(&team.file).unwrap_or_default();
        let folders = || crate::files::place(&team.file).ancestors().skip(1).map(Path::to_path_buf).collect::<Vec<_>>();
        let found = Item::named(&own, name).cloned().or_else(|| Item::loose(&folders(), name));
        let found = found.or_else(|| self.robots().find(name)).filter(|item| matches!(item.kind, Kind::Robot(_)));
        found.ok_or(format!("its member `{name}` is not beside it, and not among Robocode's robots"))
    }
}
