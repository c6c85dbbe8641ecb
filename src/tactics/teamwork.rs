//! What a bot does for its teammates.

use super::prelude::*;
use crate::bot::TeamMessage;
use crate::geometry::{LineSegment, Rect};
use crate::rules::{HALF_TANK, MAX_VELOCITY, bullet_speed};

/// The fraction of top speed at which a teammate is assumed to stray towards the line of fire.
const BLUNDER: f64 = 0.35;

/// What a composed bot does for its teammates.
#[derive(Clone, SmartDefault, Reflect, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Teamwork {
    /// Tells its mates where it is and what it sees. Droids see nothing else.
    #[default(true)]
    share_scans: bool,
    /// Shoots the enemy that the leader names, unless another is clearly nearer.
    pub share_target: bool,
    /// Holds its fire while a mate is in the way, or could get there, and tells its mates of each shot.
    #[default(true)]
    spare_mates: bool,
}

impl Teamwork {
    pub fn messages(&self, know: &Knowledge) -> Vec<TeamMessage> {
        let mut messages = Vec::new();
        if !know.has_mates() {
            return messages;
        }
        if self.share_scans {
            messages.extend(know.own_sightings().map(TeamMessage::Seen));
        }
        if self.spare_mates {
            messages.extend(know.shot.map(TeamMessage::Fired));
        }
        if self.share_target && know.leads() {
            messages.extend(know.team_target().map(TeamMessage::Target));
        }
        messages
    }

    /// Whether a shot now, along the gun's heading, would put a mate at risk.
    pub fn forbids_shot(&self, know: &Knowledge, power: f64) -> bool {
        self.spare_mates
            && know.mates().any(|mate| {
                let (from, along) = (know.position(), know.me.gun_heading.unit());
                let flight =
                    (mate.position - from).dot(along).max(0.0) / bullet_speed(power) + f64::from(know.age(mate));
                let clearance = HALF_TANK + flight * MAX_VELOCITY * BLUNDER;
                let line = LineSegment { from, to: from + along * know.physics.field.size().length() };
                let ahead = know.physics.field.drivable().nearest_to(mate.position + mate.motion() * flight);
                [mate.position, ahead].into_iter().any(|spot| line.touches(Rect::around(spot, clearance)))
            })
    }
}
