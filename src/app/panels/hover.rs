//! The numbers of whatever is under the pointer: a bullet or a missile, a tank or a wave.

use super::widgets::signed;
use crate::app::camera::View;
use crate::app::session::Session;
use crate::frame::MissileFrame;
use crate::geometry::{Angle, Point};
use crate::rules::{RuleSet, bullet_damage, bullet_speed, jrobots};

/// How near the pointer must be, in points.
const REACH: f32 = 8.0;

pub fn describe(session: &Session, view: &View) -> Option<String> {
    let (pointer, reach) = (view.pointer?, f64::from(REACH / view.scale()));
    match session.physics.rules {
        RuleSet::Classic | RuleSet::Royale => {
            bullet(session, pointer, reach).or_else(|| tank(session, pointer)).or_else(|| wave(session, pointer, reach))
        }
        RuleSet::Jrobots => robot(session, pointer, reach).or_else(|| missile(session, pointer, reach)),
    }
}

/// In Jrobots' own coordinates and degrees, as its script has them.
fn robot(session: &Session, pointer: Point, reach: f64) -> Option<String> {
    let (tank, _) =
        session.poses().find(|(_, pose)| pose.position.distance(pointer) < reach + session.tank_radius())?;
    let (name, status) = (&session.line_up.tanks[tank].name, session.frame.tanks[tank].status);
    let Point { x, y } = jrobots::spot(status.chassis.position);
    Some(format!(
        "{name}\nat       {x:.1}, {y:.1}\nspeed    {:.1} m/s\nheading  {}°\ndamage   {}\nreload   {:.2} s",
        status.chassis.velocity / jrobots::TICK,
        (status.chassis.heading - jrobots::compass(0)).degrees().round().rem_euclid(360.0).abs(),
        f64::from(jrobots::FATAL_DAMAGE) - status.energy,
        status.gun_heat
    ))
}

fn missile(session: &Session, pointer: Point, reach: f64) -> Option<String> {
    let is_under = |missile: &&MissileFrame| {
        [session.missile_position(missile), missile.target].iter().any(|spot| spot.distance(pointer) < reach)
    };
    let missile = session.frame.missiles.iter().find(is_under)?;
    let (Point { x, y }, range) = (jrobots::spot(missile.target), missile.origin.distance(missile.target));
    Some(format!(
        "{}'s missile\nrange     {range:.0} m\nexplodes  {x:.1}, {y:.1}\nin        {:.2} s",
        session.line_up.tanks[missile.owner].name,
        (range - f64::from(missile.flown)) / jrobots::MISSILE_SPEED
    ))
}

fn degrees(angle: Angle) -> String {
    format!("{:.1}°", angle.degrees())
}

fn bullet(session: &Session, pointer: Point, reach: f64) -> Option<String> {
    let shot =
        session.frame.bullets.iter().map(|bullet| bullet.shot).find(|shot| shot.position.distance(pointer) < reach)?;
    let (owner, power) = (&session.line_up.tanks[shot.owner].name, shot.power);
    Some(format!(
        "{owner}'s bullet\npower    {power:.2}\nspeed    {:.2}\ndamage   {:.1}\nheading  {}",
        bullet_speed(power),
        bullet_damage(power),
        degrees(shot.heading)
    ))
}

fn tank(session: &Session, pointer: Point) -> Option<String> {
    let (tank, _) = session.poses().find(|(_, pose)| session.physics.hit_box(pose.position).contains(pointer))?;
    let (name, status) = (&session.line_up.tanks[tank].name, session.frame.tanks[tank].status);
    let Point { x, y } = status.chassis.position;
    let [body, gun, radar] = [status.chassis.heading, status.gun_heading, status.radar_heading].map(degrees);
    Some(format!(
        "{name}\nat        {x:.1}, {y:.1}\nvelocity  {:.2}\nenergy    {:.2}\ngun heat  {:.2}\nbody      {body}\ngun       {gun}\nradar     {radar}",
        status.chassis.velocity, status.energy, status.gun_heat
    ))
}

fn wave(session: &Session, pointer: Point, reach: f64) -> Option<String> {
    let under = |origin: Point, fired, power| (origin.distance(pointer) - session.radius(fired, power)).abs() < reach;
    let facts = |title: String, origin: Point, fired: u32, power| {
        format!(
            "{title}\nleft on  turn {}\nfrom     {:.1}, {:.1}\npower    {power:.2}\nradius   {:.0}",
            fired + 1,
            origin.x,
            origin.y,
            session.radius(fired, power)
        )
    };
    let name = |tank: usize| &session.line_up.tanks[tank].name;
    let mut beliefs = session.insight().waves.iter().flatten();
    if let Some(wave) = beliefs
        .find(|wave| under(wave.fan.origin, wave.fired, wave.power) && wave.fan.guess_factor_at(pointer).abs() <= 1.0)
    {
        let facts =
            facts(format!("{}'s wave, as believed", name(wave.shooter)), wave.fan.origin, wave.fired, wave.power);
        return Some(format!("{facts}\nGF here  {}", signed(wave.fan.guess_factor_at(pointer))));
    }
    let wave = session.frame.waves.iter().find(|wave| under(wave.origin, wave.fired, wave.power))?;
    Some(facts(format!("{}'s true wave", name(wave.owner)), wave.origin, wave.fired, wave.power))
}
