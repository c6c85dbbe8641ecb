//! The tooltip with the figures of whatever is under the pointer: a bullet or a missile, a tank or a wave.

use super::widgets::signed;
use crate::app::camera::ArenaView;
use crate::app::shown::ShownBattle;
use crate::frame::MissileSnapshot;
use crate::geometry::{Angle, Point};
use crate::rules::{GameFamily, bullet_damage, bullet_speed, jrobots};

/// How near the pointer must be, in points.
const REACH: f32 = 8.0;

pub fn describe(battle: &ShownBattle, view: &ArenaView) -> Option<String> {
    let (pointer, reach) = (view.pointer?, f64::from(REACH / view.scale()));
    match battle.physics.game().family {
        GameFamily::Robocode => {
            bullet(battle, pointer, reach).or_else(|| tank(battle, pointer)).or_else(|| wave(battle, pointer, reach))
        }
        GameFamily::Jrobots => robot(battle, pointer, reach).or_else(|| missile(battle, pointer, reach)),
    }
}

/// Describes the robot under the pointer, in the Jrobots coordinates and degrees that its script uses.
fn robot(battle: &ShownBattle, pointer: Point, reach: f64) -> Option<String> {
    let (tank, _) = battle.poses().find(|(_, pose)| pose.position.distance(pointer) < reach + battle.tank_radius())?;
    let (name, status) = (&battle.line_up.tanks[tank].name, battle.frame.tanks[tank].status);
    let Point { x, y } = jrobots::spot(status.chassis.position);
    Some(format!(
        "{name}\nat       {x:.1}, {y:.1}\nspeed    {:.1} m/s\nheading  {}°\ndamage   {}\nreload   {:.2} s",
        status.chassis.velocity / jrobots::TICK,
        (status.chassis.heading - jrobots::compass(0)).degrees().round().rem_euclid(360.0).abs(),
        f64::from(jrobots::FATAL_DAMAGE) - status.energy,
        status.gun_heat
    ))
}

fn missile(battle: &ShownBattle, pointer: Point, reach: f64) -> Option<String> {
    let is_under = |missile: &&MissileSnapshot| {
        [battle.missile_position(missile), missile.target].iter().any(|spot| spot.distance(pointer) < reach)
    };
    let missile = battle.frame.missiles.iter().find(is_under)?;
    let (Point { x, y }, range) = (jrobots::spot(missile.target), missile.origin.distance(missile.target));
    Some(format!(
        "{}'s missile\nrange     {range:.0} m\nexplodes  {x:.1}, {y:.1}\nin        {:.2} s",
        battle.line_up.tanks[missile.owner].name,
        (range - f64::from(missile.flown)) / jrobots::MISSILE_SPEED
    ))
}

fn degrees(angle: Angle) -> String {
    format!("{:.1}°", angle.degrees())
}

fn bullet(battle: &ShownBattle, pointer: Point, reach: f64) -> Option<String> {
    let shot =
        battle.frame.bullets.iter().map(|bullet| bullet.shot).find(|shot| shot.position.distance(pointer) < reach)?;
    let (owner, power) = (&battle.line_up.tanks[shot.owner].name, shot.power);
    Some(format!(
        "{owner}'s bullet\npower    {power:.2}\nspeed    {:.2}\ndamage   {:.1}\nheading  {}",
        bullet_speed(power),
        bullet_damage(power),
        degrees(shot.heading)
    ))
}

fn tank(battle: &ShownBattle, pointer: Point) -> Option<String> {
    let (tank, _) = battle.poses().find(|(_, pose)| battle.physics.hit_box(pose.position).contains(pointer))?;
    let (name, status) = (&battle.line_up.tanks[tank].name, battle.frame.tanks[tank].status);
    let Point { x, y } = status.chassis.position;
    let [body, gun, radar] = [status.chassis.heading, status.gun_heading, status.radar_heading].map(degrees);
    Some(format!(
        "{name}\nat        {x:.1}, {y:.1}\nvelocity  {:.2}\nenergy    {:.2}\ngun heat  {:.2}\nbody      {body}\ngun       {gun}\nradar     {radar}",
        status.chassis.velocity, status.energy, status.gun_heat
    ))
}

fn wave(battle: &ShownBattle, pointer: Point, reach: f64) -> Option<String> {
    let under = |origin: Point, fired, power| (origin.distance(pointer) - battle.radius(fired, power)).abs() < reach;
    let facts = |title: String, origin: Point, fired: u32, power| {
        format!(
            "{title}\nleft on  turn {}\nfrom     {:.1}, {:.1}\npower    {power:.2}\nradius   {:.0}",
            fired + 1,
            origin.x,
            origin.y,
            battle.radius(fired, power)
        )
    };
    let name = |tank: usize| &battle.line_up.tanks[tank].name;
    let mut beliefs = battle.debug_info().waves.iter().flatten();
    if let Some(wave) = beliefs
        .find(|wave| under(wave.fan.origin, wave.fired, wave.power) && wave.fan.guess_factor_at(pointer).abs() <= 1.0)
    {
        let facts =
            facts(format!("{}'s wave, as believed", name(wave.shooter)), wave.fan.origin, wave.fired, wave.power);
        return Some(format!("{facts}\nGF here  {}", signed(wave.fan.guess_factor_at(pointer))));
    }
    let wave = battle.frame.waves.iter().find(|wave| under(wave.origin, wave.fired, wave.power))?;
    Some(facts(format!("{}'s true wave", name(wave.owner)), wave.origin, wave.fired, wave.power))
}
