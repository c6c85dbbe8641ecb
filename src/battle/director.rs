//! Leads a battle to its situation, makes the situation's changes, and records what the tanks do.

use std::sync::Arc;

use super::tape::{TankAction, TapeStep};
use super::unmet_orders::UnmetOrders;
use super::{BattleSetup, Situation, TapeRecorder};
use crate::bot::{Orders, TankId};
use crate::engine::{ForcedShot, TankChange};
use crate::geometry::Angle;
use crate::rules::royale::RoyaleTargetRates;
use crate::rules::{Chassis, Physics};

/// A bot takes a wave's origin from the scan before the energy drop, and its aim from the one before that. So a shot
/// waits this many turns after a change of place or energy, or no bot could work out its wave.
pub const SHOT_DELAY: usize = 2;

/// Has the last word on what each tank does. In an ordinary battle it lets every action through.
pub struct Director {
    situation: Option<Arc<Situation>>,
    physics: Physics,
    recorder: Option<TapeRecorder>,
    /// The number of the present frame, and of the one on which the bots take over.
    frame: usize,
    first_free_frame: usize,
    /// The step from the present frame to the next. It is the past's if `is_replayed`, and otherwise is being made.
    step: TapeStep,
    is_replayed: bool,
    /// By tank id.
    unmet: Vec<UnmetOrders>,
    /// Forced shots, each with the frame that it follows.
    shots: Vec<(usize, TankId, ForcedShot)>,
}

impl Director {
    pub fn new(setup: &BattleSetup, recorder: Option<TapeRecorder>) -> Self {
        let (situation, physics) = (setup.situation.clone(), setup.physics);
        let mut director = Self {
            first_free_frame: situation.as_ref().map_or(0, |situation| situation.first_frame(&physics)),
            situation,
            physics,
            recorder,
            frame: 0,
            step: TapeStep::default(),
            is_replayed: false,
            unmet: vec![UnmetOrders::default(); setup.tanks().count()],
            shots: Vec::new(),
        };
        director.begin_step();
        director
    }

    /// Whether the battle has come to its situation, if it has one.
    pub fn are_bots_free(&self) -> bool {
        self.frame >= self.first_free_frame
    }

    fn is_idle(&self) -> bool {
        self.situation.is_none() && self.recorder.is_none()
    }

    pub fn start_round(&mut self) {
        self.unmet.fill(UnmetOrders::default());
        self.shots.clear();
    }

    /// Takes the action that a tank's bot wants, and makes it the one that the tank takes. Orders need the tank's `body`.
    pub fn review(&mut self, tank: TankId, action: &mut TankAction, body: Option<&Chassis>) {
        if self.is_idle() {
            return;
        }
        if !self.are_bots_free() {
            let led = if self.is_replayed { self.step.0[tank].clone() } else { standing_still(action) };
            if let (TankAction::Orders(wanted), TankAction::Orders(given), Some(body)) =
                (std::mem::replace(action, led), &mut *action, body)
            {
                // Messages are not on the tape. Teammates hear what these bots say now.
                given.messages.clone_from(&wanted.messages);
                self.unmet[tank].note(wanted, given, body);
            }
        } else if self.frame == self.first_free_frame
            && let (TankAction::Orders(orders), Some(body)) = (&mut *action, body)
        {
            std::mem::take(&mut self.unmet[tank]).pass_on(orders, body);
        }
        if !self.is_replayed {
            self.step.0[tank] = action.clone();
        }
    }

    /// Moves on to the next frame. Returns the changes to make and the shots to force before it is played.
    pub fn end_step(&mut self) -> (Vec<TankChange>, Vec<(TankId, ForcedShot)>) {
        if self.is_idle() {
            return Default::default();
        }
        if let Some(situation) = self.situation.as_ref().filter(|_| !self.is_replayed) {
            self.step.1 = situation.changes_after(self.frame, &self.physics);
        }
        self.recorder.iter().for_each(|recorder| recorder.add(&self.step));
        let changes = std::mem::take(&mut self.step.1);
        let due = self.frame + if shots_wait(&changes, &self.physics) { SHOT_DELAY } else { 0 };
        self.shots.extend(changes.iter().filter_map(|change| Some((due, change.tank, change.fire?))));
        let shots = self.shots.extract_if(.., |(due, ..)| *due == self.frame).map(|(_, tank, shot)| (tank, shot));
        let shots = shots.collect();
        self.frame += 1;
        self.begin_step();
        (changes, shots)
    }

    fn begin_step(&mut self) {
        let taped = self.situation.as_ref().and_then(|situation| situation.past.as_ref()?.step(self.frame));
        self.is_replayed = taped.is_some();
        self.step = taped.unwrap_or_else(|| TapeStep(vec![TankAction::Nothing; self.unmet.len()], Vec::new()));
    }
}

/// An action without its driving and firing, for the warm-up.
fn standing_still(action: &TankAction) -> TankAction {
    let TankAction::Orders(orders) = action else { return action.clone() };
    let rates = orders.rates.map(|rates| RoyaleTargetRates { speed: 0.0, body: Angle::ZERO, ..rates });
    TankAction::Orders(Orders { ahead: None, turn: None, fire: None, rates, ..orders.clone() })
}

/// Whether the shots among some changes wait for [`SHOT_DELAY`].
pub fn shots_wait(changes: &[TankChange], physics: &Physics) -> bool {
    physics.game().has_waves() && changes.iter().any(|change| change.x.or(change.y).or(change.energy).is_some())
}
