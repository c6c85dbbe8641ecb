//! What a bot in a blocking call, such as `ahead(100)`, is waiting for.

use super::Senses;
use crate::geometry::Angle;

/// What must happen before any of a bot's code runs again. Its host need not wake it for the turns until then.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Awaited {
    #[default]
    NextTurn,
    Move,
    BodyTurn,
    GunTurn,
    RadarTurn,
    /// Nothing but an event, since the bot's `run` has returned.
    Event,
}

impl Awaited {
    /// In the order by which hosts number them.
    pub const ALL: [Self; 6] =
        [Self::NextTurn, Self::Move, Self::BodyTurn, Self::GunTurn, Self::RadarTurn, Self::Event];

    /// Whether a turn brings neither what is awaited nor any event.
    pub fn is_quiet(self, Senses { me, events, .. }: &Senses) -> bool {
        events.is_empty()
            && match self {
                Self::NextTurn => false,
                Self::Move => me.chassis.distance_remaining != 0.0,
                Self::BodyTurn => me.chassis.turn_remaining != Angle::ZERO,
                Self::GunTurn => me.gun_turn_remaining != Angle::ZERO,
                Self::RadarTurn => me.radar_turn_remaining != Angle::ZERO,
                Self::Event => true,
            }
    }
}
