//! What a bot can ask for.

use std::sync::Arc;

use super::{BulletInfo, ScannedTank, TankId};
use crate::geometry::Angle;
use crate::rules::royale::RoyaleTargetRates;
use crate::rules::{Chassis, MAX_BODY_TURN, MAX_VELOCITY};

/// One turn's orders. Each is a change: whatever is left out carries on as it was.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Orders {
    /// The distance left to drive; negative backs up.
    pub ahead: Option<f64>,
    /// The angle left for the body to turn.
    pub turn: Option<Angle>,
    pub turn_gun: Option<Angle>,
    pub turn_radar: Option<Angle>,
    /// The power of a shot, on this turn only.
    pub fire: Option<f64>,
    /// Aim assist: the heading of a `basic_robot` tank's shot. It applies only if the radar has kept in line with the gun.
    pub fire_along: Option<Angle>,
    /// Tank Royale's speed and turn rates, for this turn only. They replace the distance and the angles above.
    pub rates: Option<RoyaleTargetRates>,
    /// Sets Tank Royale's aim assist for this turn. If `None`, it is on unless the radar is adjusted for the gun.
    pub assist: Option<bool>,
    /// The [colour](BulletInfo::colour) of this turn's shot.
    pub bullet_colour: Option<[u8; 3]>,
    /// Scans on this turn even if nothing moves.
    pub scan: bool,
    pub max_velocity: Option<f64>,
    pub max_turn_rate: Option<Angle>,
    /// Whether the gun turns back by as much as the body carries it.
    pub adjust_gun_for_body: Option<bool>,
    pub adjust_radar_for_gun: Option<bool>,
    pub adjust_radar_for_body: Option<bool>,
    /// Messages to send to every living teammate.
    pub messages: Vec<TeamMessage>,
}

impl Orders {
    /// Removes the orders that are NaN, and calls `report` with the name of each.
    pub fn drop_nan(&mut self, mut report: impl FnMut(&'static str)) {
        for (name, order) in
            [("ahead", &mut self.ahead), ("fire", &mut self.fire), ("max_velocity", &mut self.max_velocity)]
        {
            if order.take_if(|amount| amount.is_nan()).is_some() {
                report(name);
            }
        }
        for (name, order) in [
            ("turn", &mut self.turn),
            ("fire", &mut self.fire_along),
            ("turn_gun", &mut self.turn_gun),
            ("turn_radar", &mut self.turn_radar),
            ("max_turn_rate", &mut self.max_turn_rate),
        ] {
            if order.take_if(|angle| angle.radians().is_nan()).is_some() {
                report(name);
            }
        }
    }

    /// Applies the body's orders to a chassis. A disabled tank takes new limits, but no move or turn.
    pub fn steer(&self, chassis: &mut Chassis, disabled: bool) {
        if !disabled {
            chassis.distance_remaining = self.ahead.unwrap_or(chassis.distance_remaining);
            chassis.turn_remaining = self.turn.unwrap_or(chassis.turn_remaining);
        }
        if let Some(limit) = self.max_velocity {
            chassis.max_velocity = limit.abs().min(MAX_VELOCITY);
        }
        if let Some(limit) = self.max_turn_rate {
            chassis.max_turn_rate = limit.abs().min(MAX_BODY_TURN);
        }
    }
}

/// What teammates tell each other.
#[derive(Clone, Debug, PartialEq)]
pub enum TeamMessage {
    /// A tank that the sender saw, or the sender itself.
    Seen(ScannedTank),
    /// The enemy that the sender wants the team to shoot.
    Target(TankId),
    /// A bullet that the sender fired. It was at this position two turns before the message arrives.
    Fired(BulletInfo),
    /// Any value that a script sends.
    Data(Arc<ScriptValue>),
    /// A Java object, for the teammates whose names start with `to`.
    Serialized { to: String, bytes: Arc<[u8]> },
    /// A Tank Royale bot's JSON and the name of its type, for one teammate or for all.
    Json { to: Option<TankId>, kind: Arc<str>, text: Arc<str> },
}

/// A value that can pass from one script to another.
#[derive(Debug, PartialEq)]
pub enum ScriptValue {
    Switch(bool),
    Number(f64),
    Text(Vec<u8>),
    Table(Vec<(ScriptValue, ScriptValue)>),
}
