//! The rules and the predictor, as scripts call them.

use mlua::{Error, Lua, Result, Table};

use crate::bot::Orders;
use crate::geometry::{Angle, Point};
use crate::rules::{self, Chassis, Physics};

const CONSTANTS: [(&str, f64); 9] = [
    ("HALF_TANK", rules::HALF_TANK),
    ("MAX_VELOCITY", rules::MAX_VELOCITY),
    ("MAX_TURN_RATE", rules::MAX_BODY_TURN.degrees()),
    ("GUN_TURN_RATE", rules::MAX_GUN_TURN.degrees()),
    ("RADAR_TURN_RATE", rules::MAX_RADAR_TURN.degrees()),
    ("RADAR_RANGE", rules::RADAR_RANGE),
    ("MIN_POWER", rules::MIN_POWER),
    ("MAX_POWER", rules::MAX_POWER),
    ("RAM_DAMAGE", rules::RAM_DAMAGE),
];

const FUNCTIONS: [(&str, fn(f64) -> f64); 7] = [
    ("bulletSpeed", rules::bullet_speed),
    ("bulletDamage", rules::bullet_damage),
    ("bulletRefund", rules::bullet_refund),
    ("powerForDamage", rules::power_for_damage),
    ("gunHeat", rules::gun_heat),
    ("wallDamage", rules::wall_damage),
    ("escapeAngle", |power| rules::escape_angle(power).degrees()),
];

/// A tank's position, heading and velocity; its orders and limits; and whether it is overshooting, has rammed
/// or has hit a wall.
type Motion = (f64, f64, f64, f64, Option<f64>, Option<f64>, Option<f64>, Option<f64>, bool, bool, bool);

pub fn install(lua: &Lua, native: &Table, physics: Physics) -> Result<()> {
    let table = lua.create_table_from(CONSTANTS)?;
    for (name, rule) in FUNCTIONS {
        table.set(name, lua.create_function(move |_, amount: f64| Ok(rule(amount)))?)?;
    }
    table.set("turnRate", lua.create_function(move |_, velocity| Ok(physics.turn_limit(velocity).degrees()))?)?;
    native.set("rules", &table)?;
    lua.globals().set("rules", table)?;

    let heading = |_: &Lua, (x, y)| Ok(Angle::of(Point::new(x, y)).absolute().degrees());
    native.set("heading", lua.create_function(heading)?)?;
    native
        .set("step", lua.create_function(|_, heading| Ok(<(f64, f64)>::from(Angle::from_degrees(heading).unit())))?)?;
    native.set("predict", lua.create_function(move |_, motion| predict(&physics, motion))?)
}

fn predict(physics: &Physics, motion: Motion) -> Result<(f64, f64, f64, f64, f64, f64, bool, bool)> {
    let (x, y, heading, velocity, ahead, turn, max_velocity, max_turn_rate, overshooting, rammed, hit_wall) = motion;
    if ![x, y, heading].into_iter().all(f64::is_finite) || !(0.0..=rules::MAX_VELOCITY).contains(&velocity.abs()) {
        return Err(Error::runtime("`predict` needs a finite position and heading, and a velocity from -8 to 8"));
    }
    let start = Chassis::new(Point::new(x, y), Angle::from_degrees(heading));
    let mut tank = Chassis { velocity, overshooting, rammed, hit_wall, ..start };
    let [turn, max_turn_rate] = [turn, max_turn_rate].map(|degrees| degrees.map(Angle::from_degrees));
    let mut orders = Orders { ahead, turn, max_velocity, max_turn_rate, ..Orders::default() };
    orders.drop_nan(|_| {});
    orders.steer(&mut tank, false);
    let hit_wall = physics.step(&mut tank).is_some();
    let Chassis { position, heading, velocity, distance_remaining: ahead, turn_remaining: turn, .. } = tank;
    Ok((position.x, position.y, heading.degrees(), velocity, ahead, turn.degrees(), tank.overshooting, hit_wall))
}
