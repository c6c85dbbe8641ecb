//! Where to look.

mod lock;
mod oldest;
mod spin;
mod sweep;

use enum_dispatch::enum_dispatch;

use super::prelude::*;

/// A built-in way of turning the radar.
#[enum_dispatch]
pub trait Radar {
    /// The radar's new turn, or `None` to let it finish the one that it is on.
    fn turn(&mut self, know: &Knowledge) -> Option<Angle>;
}

/// Any of the built-in radars, as a bot file names it.
#[enum_dispatch(Radar)]
#[derive(Clone, SmartDefault, Reflect, Deserialize)]
#[serde(rename = "radar")]
pub enum AnyRadar {
    #[default]
    Lock(lock::LockRadar),
    Spin(spin::SpinRadar),
    Sweep(sweep::SweepRadar),
    OldestFirst(oldest::OldestFirstRadar),
    Off(spin::StillRadar),
}

impl AnyRadar {
    pub const OFF: Self = Self::Off(spin::StillRadar {});
}

/// The shortest turn that points the radar at a spot.
fn turn_towards(know: &Knowledge, spot: Point) -> Angle {
    know.me.radar_heading.turn_to(Angle::between(know.position(), spot))
}

/// The turn that takes the radar past a spot by `margin` units, measured at the spot's distance.
fn turn_past(know: &Knowledge, spot: Point, margin: f64) -> Angle {
    let turn = turn_towards(know, spot);
    turn + Angle::asin(margin / know.position().distance(spot).max(1.0)) * turn.direction()
}

/// An endless turn that starts towards the middle of the field, where enemies are likeliest, and keeps its direction.
fn search(know: &Knowledge) -> Angle {
    let under_way = know.me.radar_turn_remaining;
    let start = if under_way == Angle::ZERO { turn_towards(know, know.physics.field.centre()) } else { under_way };
    Angle::ENDLESS * start.direction()
}
