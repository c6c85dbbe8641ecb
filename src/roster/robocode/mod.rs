//! Robocode's own files: robots, teams and battles.

mod battle;
mod catalogue;
mod class;
mod item;

use std::path::Path;
use std::sync::Arc;

pub use self::catalogue::JavaRobotCatalogue;
pub use self::item::{RobotOrTeam, RobotOrTeamContent};
use super::BotLoader;
use crate::battle::{BattleEntry, BotReloadSource, EnteredBot};
use crate::files::{AnyError, InputError};
use crate::hosts::java::{JarArchive, JavaRobotRecipe, RobotLocation};
use crate::rules::Field;

/// The most sources of one robot that are watched for changes.
const WATCHED_SOURCES: usize = 300;

impl BotLoader {
    /// Loads a Java robot or team. `reference` is the name or path that found it.
    pub(super) fn robot_entry(&self, item: &RobotOrTeam, reference: &str) -> Result<BattleEntry, InputError> {
        let error = |cause: &dyn std::fmt::Display| InputError::in_file(&item.file, cause.to_string());
        let members = match &item.kind {
            RobotOrTeamContent::Robot(code) => vec![self.robot(code, reference, false)?],
            RobotOrTeamContent::Team { members, .. } if !(1..=Field::MAX_TANKS).contains(&members.len()) => {
                return Err(error(&format!("`team.members` must list from 1 to {} robots", Field::MAX_TANKS)));
            }
            RobotOrTeamContent::Team { members: names, nesting } => {
                let mut members: Vec<EnteredBot> = Vec::new();
                for name in names {
                    let namesake = names.iter().zip(&members).find(|(other, _)| *other == name);
                    let member = match namesake {
                        Some((_, member)) => member.clone(),
                        None => {
                            let found = self.member_of(item, nesting, name).map_err(|cause| error(&cause))?;
                            let is_packed = JarArchive::is_named(&found.file);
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
        Ok(BattleEntry { name: item.name.clone(), reference: Some(reference.into()), colour: None, members })
    }

    fn robot(&self, code: &RobotLocation, reference: &str, in_team: bool) -> Result<EnteredBot, InputError> {
        let loaded = JavaRobotRecipe::load(&self.robocode, code.clone(), self.trust.status_of(&code.file)?);
        let mut robot = loaded.map_err(|cause| InputError::in_file(&code.file, cause))?;
        robot.in_team = in_team;
        let own = crate::files::place(&code.file);
        let others = robot.sources().iter().filter(|source| **source != own).take(WATCHED_SOURCES);
        let files = [&code.file].into_iter().chain(others).cloned().collect();
        Ok(EnteredBot::new(Arc::new(robot), BotReloadSource { reference: reference.into(), files }))
    }

    /// As in Robocode, a team's own copy of a class comes before any other, whatever version the team names.
    fn member_of(&self, team: &RobotOrTeam, nesting: &[String], name: &str) -> Result<RobotLocation, AnyError> {
        let own = if team.is_packed() {
            let (inner, name) = (RobotOrTeam::all_in(&team.file).unwrap_or_default(), name.trim_end_matches('*'));
            let namesakes = inner.into_iter().filter(|item| name.split(' ').next() == Some(&item.name));
            let robots = namesakes.filter(|item| matches!(item.kind, RobotOrTeamContent::Robot(_)));
            RobotOrTeam::in_archive(&team.file, nesting, name).or(robots.min_by_key(|item| !item.is_called(name)))
        } else {
            RobotOrTeam::loose(
                &crate::files::place(&team.file).ancestors().skip(1).map(Path::to_path_buf).collect::<Vec<_>>(),
                name,
            )
        };
        match own.or_else(|| self.robots().find(name)).map(|item| item.kind) {
            Some(RobotOrTeamContent::Robot(code)) => Ok(code),
            _ => Err(format!("its member `{name}` is not beside it, and not among Robocode's robots").into()),
        }
    }
}
