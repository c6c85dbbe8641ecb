//! Bullet shielding: stands still, so that the enemy's aim can be known exactly, and shoots its bullets down.
//!
//! While the shield is up it drives and fires in place of the bot's movement and gun.

mod guesses;
mod intercept;

use std::collections::VecDeque;

use self::guesses::{AimingLines, HeadingGuesses};
use self::intercept::Intercept;
use super::knowledge::{EnemyBulletFate, TrackedScan, WaveOutcome};
use super::prelude::*;
use super::steering::DriveOrders;
use crate::bot::debug_info::{ConsoleLine, ConsoleLineKind, PaintedShape, ShapeGeometry};
use crate::bot::{Event, Orders};
use crate::rules::{HALF_TANK, START_ENERGY, bullet_damage};

/// An enemy that stays this near with a cool gun leaves no time to answer its shots.
const TOO_NEAR: f64 = 100.0;
/// An enemy with energy to spare that holds its fire for this many turns may be shielding too.
const STAND_OFF: u32 = 120;
/// A hit counts for this part of its damage if one of the guesses would have stopped it.
const EXPLAINED_HIT: f64 = 0.3;
/// Bullets that were shot down make up for no more damage than this.
const MOST_CREDIT: f64 = 40.0;

/// Whether a bot begins a duel by shooting bullets down.
#[derive(Clone, Default, Reflect, Deserialize)]
#[serde(rename = "shield")]
pub enum AnyShield {
    /// It fights with its movement and its gun from the start.
    #[default]
    Off,
    On(Shield),
}

/// In a duel, stands still and shoots bullets down for as long as that works, and then fights as usual.
#[derive(Clone, SmartDefault, Reflect, Deserialize)]
#[reflect(Default)]
#[serde(default, deny_unknown_fields)]
pub struct Shield {
    /// The damage that it takes before it gives up for the rest of the battle.
    #[default(18.0)]
    #[reflect(@ParameterRange(0.0, 200.0, "energy"))]
    patience: f64,
    /// The damage that each bullet shot down makes up for.
    #[default(0.2)]
    #[reflect(@ParameterRange(0.0, 2.0, "energy"))]
    credit: f64,
    /// How far it steps aside to fire, since bullets on the very same line never cross.
    #[default(0.3)]
    #[reflect(@ParameterRange(0.01, 0.6, "units"))]
    sidestep: f64,
    #[reflect(ignore)]
    #[serde(skip)]
    guesses: Box<HeadingGuesses>,
    /// The damage taken, less the credit earned.
    #[reflect(ignore)]
    #[serde(skip)]
    debt: f64,
    #[reflect(ignore)]
    #[serde(skip)]
    has_given_up: bool,
    #[reflect(ignore)]
    #[serde(skip)]
    round: RoundState,
}

#[derive(Clone, Default)]
struct RoundState {
    /// The enemy's latest three scans, oldest first.
    scans: VecDeque<TrackedScan>,
    bullets: Vec<ExpectedBullet>,
    latest_shot: u32,
    /// The power of the shot that the tank has stepped aside for, and the way back.
    aimed: Option<(f64, f64)>,
    is_up: bool,
    /// Why it gave up on the latest turn.
    parting_words: Option<&'static str>,
}

#[derive(Clone)]
struct ExpectedBullet {
    wave: Wave,
    lines: AimingLines,
    answer: Option<Intercept>,
}

impl AnyShield {
    /// Whether it gave the latest orders.
    pub fn is_up(&self) -> bool {
        self.on().is_some_and(|shield| shield.round.is_up)
    }

    pub fn on(&self) -> Option<&Shield> {
        if let Self::On(shield) = self { Some(shield) } else { None }
    }

    pub fn on_mut(&mut self) -> Option<&mut Shield> {
        if let Self::On(shield) = self { Some(shield) } else { None }
    }
}

impl Shield {
    pub fn start_round(&mut self) {
        self.round = RoundState::default();
    }

    /// The orders for the body and the gun, or `None` to leave those to the other parts.
    pub fn work(&mut self, know: &Knowledge, events: &[Event]) -> Option<Orders> {
        (self.round.is_up, self.round.parting_words) = (false, None);
        if self.has_given_up || !know.is_duel() {
            return None;
        }
        self.follow_bullets(know, events);
        self.round.parting_words = self.reason_to_give_up(know);
        self.has_given_up = self.round.parting_words.is_some();
        let is_beaten = know.target().is_some_and(|enemy| enemy.energy == 0.0) && know.incoming.is_empty();
        self.round.is_up = !self.has_given_up && !is_beaten;
        self.round.is_up.then(|| self.orders(know))
    }

    fn follow_bullets(&mut self, know: &Knowledge, events: &[Event]) {
        let RoundState { scans, bullets, latest_shot, .. } = &mut self.round;
        scans.extend(know.target());
        scans.drain(..scans.len().saturating_sub(3));
        for threat in know.incoming.iter().filter(|threat| threat.seen_on == know.turn) {
            bullets.push(ExpectedBullet {
                wave: threat.wave,
                lines: AimingLines::new(&threat.wave, &scans[0]),
                answer: None,
            });
            *latest_shot = know.turn;
        }

        let mut is_explained = false;
        for (wave, fate) in &know.incoming.verdicts {
            for ended in bullets.extract_if(.., |bullet| bullet.wave.id() == *wave) {
                if let EnemyBulletFate::Seen(guess_factor) = *fate {
                    is_explained = self.guesses.learn(&ended.lines, ended.wave.fan.heading(guess_factor));
                }
            }
        }
        for event in events {
            if let Event::HitByBullet { bullet, .. } = event {
                self.debt += bullet_damage(bullet.power) * if is_explained { EXPLAINED_HIT } else { 1.0 };
            }
        }
        let stopped = know.incoming.outcomes.iter().filter(|(outcome, _)| *outcome == WaveOutcome::Intercepted).count();
        self.debt = (self.debt - self.credit * stopped as f64).max(-MOST_CREDIT);
    }

    fn reason_to_give_up(&self, know: &Knowledge) -> Option<&'static str> {
        let (energy, enemy) = (know.me.energy, know.target());
        let is_a_match = enemy.is_none_or(|enemy| enemy.energy > energy / 2.0);
        let is_near = enemy.is_some_and(|enemy| enemy.position.distance(know.position()) < TOO_NEAR);
        let reasons = [
            (self.debt > self.patience, "too many bullets get through"),
            (enemy.is_some_and(|enemy| energy < enemy.energy.min(START_ENERGY / 2.0)), "the enemy would outlast it"),
            (is_a_match && is_near && know.turns_to_cool() == 0, "the enemy is too near"),
            (is_a_match && know.turn - self.round.latest_shot > STAND_OFF, "the enemy holds its fire"),
        ];
        reasons.into_iter().find_map(|(holds, reason)| holds.then_some(reason))
    }

    /// An answer takes two turns: the tank steps aside and aims, and then fires and steps back.
    fn orders(&mut self, know: &Knowledge) -> Orders {
        let (chassis, outward) = (know.me.chassis, know.position() - know.focus());
        let with_aim = |drive: DriveOrders, line: Point| Orders {
            turn_gun: Some(know.me.gun_heading.turn_to(Angle::of(line))),
            ..drive.orders()
        };
        if let Some((power, back)) = self.round.aimed.take() {
            return Orders {
                fire: Some(power),
                ..with_aim(DriveOrders { ahead: back, ..DriveOrders::STOP }, -outward)
            };
        }
        // It always steps the same way round the enemy, whose offset may follow the direction of the last move.
        let ahead = self.sidestep.copysign(chassis.heading.unit().perp_dot(outward));
        let aside = chassis.position + chassis.heading.unit() * ahead;
        let is_ready = chassis.velocity == 0.0 && know.physics.cooled(know.me.gun_heat) == 0.0;
        for bullet in self.round.bullets.iter_mut().filter(|bullet| is_ready && bullet.answer.is_none()) {
            bullet.answer = Intercept::plan(&bullet.wave, self.guesses.predict(&bullet.lines), aside, know.turn + 1);
            if let Some(Intercept { power, meeting, .. }) = bullet.answer {
                self.round.aimed = Some((power, -ahead));
                return with_aim(DriveOrders { ahead, ..DriveOrders::STOP }, meeting - aside);
            }
        }
        with_aim(DriveOrders::along(&chassis, outward.perp(), 0.0), -outward)
    }

    /// Draws the line that it expects each bullet on, as far as the spot where its own is to meet it.
    pub fn explain(&self, know: &Knowledge, detail: Detail, debug_info: &mut BotDebugInfo) {
        let line = |reason| ConsoleLine::new(ConsoleLineKind::Commentary, format!("dropped the shield: {reason}"));
        debug_info.log.extend(self.round.parting_words.map(line));
        if !self.round.is_up {
            return;
        }
        debug_info.watched.push(("shield patience left".into(), (self.patience - self.debt) as f32));
        for ExpectedBullet { wave, answer, .. } in self.round.bullets.iter().filter(|_| detail == Detail::Whole) {
            let Some(Intercept { meeting, .. }) = *answer else { continue };
            let lines = ShapeGeometry::Line(vec![wave.fan.origin, meeting, know.position()]);
            let ring = ShapeGeometry::Circle { centre: meeting, radius: HALF_TANK as f32 / 2.0 };
            let label = ShapeGeometry::Text { at: meeting + Point::splat(HALF_TANK / 2.0), text: "intercept".into() };
            debug_info.paint.extend([lines, ring, label].map(PaintedShape::from));
        }
    }
}
