//! Controls the gun: when to aim, when to fire, and which waves to learn from.
//!
//! A shot takes two turns. On one the gun is turned, for a bullet that will leave from where the
//! tank is about to be; on the next, if the gun got there and is cool, it is fired.

use super::cover;
use super::design::BotDesign;
use super::gun::{FiringCondition, Gun};
use super::knowledge::TrackedScan;
use super::melee_gun::{self, AnyMeleeGun, MeleeGun};
use super::power::{AnyPowerRule, PowerRule};
use super::prelude::*;
use crate::bot::Orders;
use crate::bot::debug_info::Aim;
use crate::rules::{HALF_TANK, MIN_POWER};

/// Aiming starts this many turns before the gun is cool: enough to turn from head-on to the full escape angle.
const AIMING_TURNS: u32 = 3;
/// While it holds its fire, it aims once in this many turns, in case a shot has become worth firing.
const IDLE_AIM_INTERVAL: u32 = 4;
/// The gun does not fire at a target that was last seen more than this many turns ago.
const STALEST_TARGET: u32 = 12;
/// How far off its aim the gun may be, at the target's distance.
const TOLERANCE: f64 = HALF_TANK / 2.0;

/// Turns a bot's gun towards its aim, and decides when to fire.
#[derive(Default)]
pub struct GunController {
    /// The shot that was set up on the latest turn.
    next: Option<NextShot>,
}

struct NextShot {
    wave: Wave,
    /// The heading that the gun was told to turn to, or `None` if it is too early to aim.
    heading: Option<Angle>,
    /// Whether the shot is worth its energy.
    is_wanted: bool,
    by_melee_gun: bool,
}

impl GunController {
    /// Adds the gun's orders to the body's.
    pub fn work(&mut self, design: &mut BotDesign, know: &mut Knowledge, rng: &mut BattleRng, orders: &mut Orders) {
        let trigger = design.gun.trigger();
        if let Some(shot) = self.next.take() {
            let pulled = trigger == FiringCondition::Automatic || know.controls.trigger;
            let fire = pulled && shot.is_ready(know) && !design.teamwork.forbids_shot(know, shot.wave.power);
            orders.fire = fire.then_some(shot.wave.power);
            // A disabled tank's stillness says nothing of how it moves.
            if design.needs().own_waves && shot.wave.target.energy > 0.0 && !shot.by_melee_gun {
                know.outgoing.launch(shot.wave, fire);
            }
        }
        design.gun.learn(know);

        let Some(target) = &know.target().copied().filter(|_| trigger != FiringCondition::Never) else { return };
        let mut next_turn = know.me.chassis;
        orders.steer(&mut next_turn, know.me.energy == 0.0);
        know.physics.step(&mut next_turn);
        let cool_in = if orders.fire.is_some() { u32::MAX } else { know.turns_to_cool() };
        let shot = match design.melee_gun.at_work(know).filter(|_| trigger == FiringCondition::Automatic) {
            Some(gun) => NextShot::at_anyone(gun, &mut design.power, next_turn.position, target, cool_in, know),
            None => NextShot::at_target(design, next_turn.position, target, cool_in, know, rng),
        };
        orders.turn_gun = Some(know.me.gun_heading.turn_to(shot.heading.unwrap_or(shot.wave.fan.bearing)));
        self.next = Some(shot);
    }

    pub fn explain(&self, design: &BotDesign, know: &Knowledge, debug_info: &mut BotDebugInfo) {
        let Some(NextShot { wave, heading, by_melee_gun, .. }) = &self.next else { return };
        let aim = match &design.melee_gun {
            AnyMeleeGun::On(gun) if *by_melee_gun => {
                debug_info.paint.extend(gun.paint(know));
                gun.explain_aim(wave)
            }
            _ => aim(design, wave, know),
        };
        let guess_factor = heading.map_or(aim.guess_factor, |heading| wave.fan.guess_factor(heading));
        debug_info.aim = Some(Aim { fan: wave.fan, distance: wave.distance(), power: wave.power, guess_factor, ..aim });
    }
}

fn aim(design: &BotDesign, wave: &Wave, know: &Knowledge) -> Aim {
    let sitting_duck = wave.target.energy == 0.0 && design.gun.trigger() == FiringCondition::Automatic;
    if sitting_duck { Aim::default() } else { design.gun.aim(wave, know) }
}

/// The height of the peak of a gun's curve, beside its mean.
fn promise(Aim { histogram, .. }: &Aim) -> Option<f64> {
    let (top, sum) = (histogram.iter().copied().fold(0.0, f32::max), histogram.iter().sum::<f32>());
    (sum > 0.0).then(|| f64::from(top / sum) * histogram.len() as f64)
}

impl NextShot {
    fn at_target(
        design: &mut BotDesign,
        origin: Point,
        target: &TrackedScan,
        cool_in: u32,
        know: &mut Knowledge,
        rng: &mut BattleRng,
    ) -> Self {
        let power = design.power.choose(know, target);
        let wave = know.next_shot(origin, power.unwrap_or(MIN_POWER), target);
        let promised = know.promise.take();
        let is_manual = design.gun.trigger() == FiringCondition::Manual;
        let heading = (is_manual || cool_in <= AIMING_TURNS).then(|| {
            if !is_manual && power.is_none() && !know.turn.is_multiple_of(IDLE_AIM_INTERVAL) {
                know.promise = promised;
                return know.me.gun_heading;
            }
            design.gun.prepare(&wave, know, rng);
            let aim = aim(design, &wave, know);
            know.promise = promise(&aim);
            let covering = power.and_then(|_| cover::best_shot(&design.movement, &wave, &aim, know, rng));
            wave.fan.heading(covering.unwrap_or(aim.guess_factor))
        });
        Self { wave, heading, is_wanted: power.is_some(), by_melee_gun: false }
    }

    /// The power goes by the gun's latest aim, since this one depends on the power.
    fn at_anyone(
        gun: &mut MeleeGun,
        rule: &mut AnyPowerRule,
        origin: Point,
        nearest: &TrackedScan,
        cool_in: u32,
        know: &Knowledge,
    ) -> Self {
        let wanted = rule.choose(know, gun.favourite(know).unwrap_or(nearest));
        let wanted = wanted.and_then(|power| gun.tempered(power));
        let power = wanted.unwrap_or(MIN_POWER);
        let heading = (cool_in <= melee_gun::AIMING_TURNS).then(|| gun.aim(origin, power, know)).flatten();
        let wave = know.next_shot(origin, power, gun.favourite(know).unwrap_or(nearest));
        Self { wave, heading, is_wanted: wanted.and(gun.tempered(power)).is_some(), by_melee_gun: true }
    }

    fn is_ready(&self, know: &Knowledge) -> bool {
        let on_target =
            |heading| know.me.gun_heading.turn_to(heading).radians().abs() * self.wave.distance() < TOLERANCE;
        know.me.gun_heat == 0.0
            && self.is_wanted
            && self.wave.fired - self.wave.target.turn <= STALEST_TARGET + 1
            && know.me.energy > 0.0
            && know.is_alive(self.wave.target.tank)
            && self.heading.is_some_and(on_target)
    }
}
