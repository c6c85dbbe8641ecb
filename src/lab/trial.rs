//! Plays a situation once, and judges its expectations.

use std::sync::atomic::{AtomicBool, Ordering};

use super::LabError;
use crate::battle::{Battle, BattleSetup, Expectation};
use crate::bot::{SavedDataMode, TankId, WarningSeverity};
use crate::files::InputError;
use crate::frame::{Frame, LineUp, RoundWinner, TurnEvent};

/// How one try of a situation went.
#[derive(Clone, Debug, PartialEq)]
pub struct TryResult {
    pub seed: u64,
    /// What went wrong, for each expectation that was not met. It is empty if the try passed.
    pub failures: Vec<String>,
    /// Whether it failed because a bot had an error, and so says nothing about the expectations.
    pub is_error: bool,
    /// The battle's hash where the try ended. Tries in which chance played no part have the same one.
    pub hash: u64,
}

impl TryResult {
    /// A bot's error fails the try whoever's it is, since a disabled enemy would let any bot pass.
    pub fn play(setup: BattleSetup, data: SavedDataMode, stop: &AtomicBool) -> Result<Self, InputError> {
        let (seed, line_up, options) = (setup.seed, setup.line_up(), setup.run_options(false, data));
        let expectations = setup.situation.as_ref().map(|situation| situation.expectations.clone()).unwrap_or_default();
        let moment = setup.situation.as_ref().map(|situation| situation.moment(&setup.physics));
        let mut battle = Battle::with_options(setup, options);
        let (mut judges, mut failures, mut error) = (None::<Vec<Judge>>, Vec::new(), None);
        loop {
            let name = |tank: TankId| &line_up.tanks[tank].name;
            if let Some((tank, why)) =
                battle.warnings().find(|(_, warning)| warning.severity == WarningSeverity::Absent)
            {
                return Err(format!("`{}` did not start: {}", name(tank), why.text).into());
            }
            if stop.load(Ordering::Relaxed) {
                return Err(LabError::Stopped.into());
            }
            // An error lasts until its round ends, so only those of the situation's round matter.
            error.take_if(|_| battle.moment().turn == 0);
            let fault = battle.faults().next();
            error =
                error.or(fault.map(|(tank, why)| format!("{} had an error in {}: {why}", name(tank), battle.moment())));
            if battle.are_bots_free() || battle.is_over() {
                let astray = moment.filter(|moment| judges.is_none() && *moment != battle.moment());
                let astray =
                    astray.map(|moment| format!("the battle never came to {moment}, where the situation begins"));
                if let Some(error) = error.clone().or(astray) {
                    return Ok(Self { seed, failures: vec![error], is_error: true, hash: battle.hash() });
                }
                let frame = battle.frame();
                let judges =
                    judges.get_or_insert_with(|| expectations.iter().map(|one| Judge::new(*one, &frame)).collect());
                judges.retain_mut(|judge| {
                    let verdict = judge.watch(&frame, &line_up);
                    let failure = verdict.clone().and_then(Result::err);
                    failures.extend(failure.map(|why| format!("{} {why}", name(judge.expectation.tank()))));
                    verdict.is_none()
                });
                if judges.is_empty() {
                    return Ok(Self { seed, failures, is_error: false, hash: battle.hash() });
                }
            }
            battle.advance();
        }
    }
}

/// Follows one expectation from the situation's frame, until it is met or not.
struct Judge {
    expectation: Expectation,
    first_turn: u32,
    /// The tank's shots that were in flight on the previous turn, that have landed since the start, and that hit.
    flying: u32,
    landed: u32,
    hits: u32,
}

impl Judge {
    fn new(expectation: Expectation, frame: &Frame) -> Self {
        Self { expectation, first_turn: frame.moment.turn, flying: 0, landed: 0, hits: 0 }
    }

    /// Gives a verdict once there is one, which is at the round's end at the latest. A failure is a clause.
    fn watch(&mut self, frame: &Frame, line_up: &LineUp) -> Option<Result<(), String>> {
        let (me, turn) = (self.expectation.tank(), frame.moment.turn);
        let (is_first, is_last, is_alive) = (turn == self.first_turn, frame.verdict.is_some(), frame.tanks[me].alive);
        let has_won = frame.verdict == Some(RoundWinner::WonBy { side: line_up.tanks[me].side });
        // What happened on the first frame belongs to the past.
        let events = if is_first { &[][..] } else { &frame.incidents };
        if is_first && (is_last || !is_alive) {
            return Some(
                Err("has no part to play: it is dead, or the round is over, when the situation begins".into()),
            );
        }
        match self.expectation {
            Expectation::NotHit { bullet: Some(id), .. }
                if is_first && frame.bullets.iter().all(|it| it.shot.id != id) =>
            {
                Some(Err(format!("has no bullet {id} to dodge: none is in the air when the situation begins")))
            }
            Expectation::NotHit { turns, bullet, .. } => {
                let counts = |event: &&TurnEvent| {
                    bullet.is_none_or(|id| matches!(event, TurnEvent::Hit { bullet, .. } if bullet.id == id))
                };
                let shooter = events
                    .iter()
                    .filter(counts)
                    .filter_map(TurnEvent::shooter_and_victim)
                    .find(|(_, victim)| *victim == me);
                match shooter {
                    Some((shooter, _)) => {
                        Some(Err(format!("was hit by {} on turn {turn}", line_up.tanks[shooter].name)))
                    }
                    None if !is_alive => Some(Err(format!("died on turn {turn}"))),
                    None => (is_last || turn - self.first_turn >= turns).then_some(Ok(())),
                }
            }
            Expectation::Hits { at_least, of, .. } => {
                self.count_shots(frame, events, line_up);
                let (hits, landed) = (self.hits, self.landed);
                // A bot that wins before all its shots are fired needs the same share of those that landed.
                let is_on_course =
                    landed > 0 && u64::from(hits) * u64::from(of) >= u64::from(at_least) * u64::from(landed);
                if hits >= at_least || (has_won && is_on_course) {
                    return Some(Ok(()));
                }
                let when = if landed < of { " before the round ended" } else { "" };
                (landed >= of || is_last).then(|| Err(format!("hit with {hits} of {landed} shots{when}")))
            }
            Expectation::Wins { .. } if has_won => Some(Ok(())),
            Expectation::Wins { .. } => {
                is_last.then(|| Err(format!("did not win the round, which ended on turn {turn}")))
            }
        }
    }

    fn count_shots(&mut self, frame: &Frame, events: &[TurnEvent], line_up: &LineUp) {
        let me = self.expectation.tank();
        let owners =
            frame.bullets.iter().map(|bullet| bullet.shot.owner).chain(frame.missiles.iter().map(|it| it.owner));
        let flying = owners.filter(|owner| *owner == me).count() as u32;
        let fired = events.iter().filter(|event| event.firer() == Some(me)).count() as u32;
        let landed = (std::mem::replace(&mut self.flying, flying) + fired).saturating_sub(flying);
        let is_enemy = |tank: TankId| line_up.tanks[tank].side != line_up.tanks[me].side;
        let struck =
            events.iter().filter_map(TurnEvent::shooter_and_victim).filter(|&(by, of)| by == me && is_enemy(of));
        // One blast can catch several enemies, and is still one hit.
        self.hits += landed.min(struck.count() as u32);
        self.landed += landed;
    }
}
