//! Robocode's own files: robots, teams and battles.

mod battle;
mod catalogue;
mod class;
mod item;

use std::path::Path;
use std::sync::Arc;

pub use self::catalogue::Catalogue;
pub use self::item::{Item, Kind};
use super::Roster;
use crate::battle::{Entry, Member, Origin};
use crate::files::BadInput;
use crate::hosts::java::{Archive, Code, Robot};
use crate::rules::Field;

/// So many of a robot's sources are watched for changes.
const WATCHED_SOURCES: usize = 300;

impl Roster {
    /// `reference` is what found the item.
    pub(super) fn robot_entry(&self, item: &Item, reference: &str) -> Result<Entry, BadInput> {
        let error = |cause: &dyn std::fmt::Display| BadInput::in_file(&item.file, cause);
        let members = match &item.kind {
            Kind::Robot(code) => vec![self.robot(code, reference, false)?],
            Kind::Team { members, .. } if !(1..=Field::MAX_TANKS).contains(&members.len()) => {
                return Err(error(&format!("`team.members` must list from 1 to {} robots", Field::MAX_TANKS)));
            }
            Kind::Team { members: names, nesting } => {
                let mut members: Vec<Member> = Vec::new();
                for name in names {
                    let namesake = names.iter().zip(&members).find(|(other, _)| *other == name);
                    let member = match namesake {
                        Some((_, member)) => member.clone(),
                        None => {
                            let found = self.member_of(item, nesting, name).map_err(|cause| error(&cause))?;
                            let is_packed = Archive::is_named(&found.file);
                            self.robot(
                                &found,
                                &if is_packed { name.into() } else { found.file.to_string_lossy() },
                                true,
                            )?
                        }
                    };
                    members.push(member);
                }
                members[0].leads = true;
                members
            }
        };
        Ok(Entry { name: item.name.clone(), reference: Some(reference.into()), colour: None, members })
    }

    fn robot(&self, code: &Code, reference: &str, in_team: bool) -> Result<Member, BadInput> {
        let loaded = Robot::load(&self.robocode, code.clone(), self.trust.standing(&code.file)?);
        let mut robot = loaded.map_err(|cause| BadInput::in_file(&code.file, cause))?;
        robot.in_team = in_team;
        let own = crate::files::place(&code.file);
        let others = robot.sources().iter().filter(|source| **source != own).take(WATCHED_SOURCES);
        let files = [&code.file].into_iter().chain(others).cloned().collect();
        Ok(Member::new(Arc::new(robot), Origin { reference: reference.into(), files }))
    }

    /// As in Robocode, a team's own copy of a class comes before any other, whatever version the team names.
    fn member_of(&self, team: &Item, nesting: &[String], name: &str) -> Result<Code, String> {
        let own = if team.is_packed() {
            let (inner, name) = (Item::all_in(&team.file).unwrap_or_default(), name.trim_end_matches('*'));
            let namesakes = inner.into_iter().filter(|item| name.split(' ').next() == Some(&item.name));
            let robots = namesakes.filter(|item| matches!(item.kind, Kind::Robot(_)));
            Item::in_archive(&team.file, nesting, name).or(robots.min_by_key(|item| !item.is_called(name)))
        } else {
            Item::loose(
                &crate::files::place(&team.file).ancestors().skip(1).map(Path::to_path_buf).collect::<Vec<_>>(),
                name,
            )
        };
        match own.or_else(|| self.robots().find(name)).map(|item| item.kind) {
            Some(Kind::Robot(code)) => Ok(code),
            _ => Err(format!("its member `{name}` is not beside it, and not among Robocode's robots")),
        }
    }
}
