//! A situation: a moment of a battle, what is changed at that moment, and what should happen next.

use std::ops::RangeInclusive;
use std::sync::Arc;

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

use super::{BattleSetup, SetupError, Tape};
use crate::bot::{BulletId, TankId};
use crate::engine::{TankChange, counted_from_1};
use crate::frame::RoundAndTurn;
use crate::geometry::Rect;
use crate::rules::{Physics, START_GUN_HEAT};

/// The moment from which a battle's bots are left to themselves.
#[derive(Clone, SmartDefault)]
pub struct Situation {
    /// What led to the moment. Without it, a warm-up does: tanks stand at their starts until their guns are cool.
    pub past: Option<Arc<Tape>>,
    pub changes: Vec<TankChange>,
    pub expectations: Vec<Expectation>,
    /// How many seeds a test plays it with, and in how many of them every expectation must be met.
    #[default(1)]
    pub tries: u32,
    #[default(1)]
    pub passes: u32,
}

/// What a test expects of a tank, from the situation's moment until its round ends. The first tank is the default.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub enum Expectation {
    /// No bullet or blast hits it in so many turns. With a `bullet`, only that one counts.
    NotHit {
        #[serde(default, with = "counted_from_1")]
        tank: TankId,
        turns: u32,
        #[serde(skip_serializing_if = "Option::is_none")]
        bullet: Option<BulletId>,
    },
    /// Of its next so many shots to land, at least so many hit an enemy.
    Hits {
        #[serde(default, with = "counted_from_1")]
        tank: TankId,
        at_least: u32,
        of: u32,
    },
    /// Its side wins the round.
    Wins {
        #[serde(default, with = "counted_from_1")]
        tank: TankId,
    },
}

impl Expectation {
    pub fn tank(&self) -> TankId {
        let (Self::NotHit { tank, .. } | Self::Hits { tank, .. } | Self::Wins { tank }) = *self;
        tank
    }

    /// The same expectation of another tank.
    pub fn about(mut self, other: TankId) -> Self {
        let (Self::NotHit { tank, .. } | Self::Hits { tank, .. } | Self::Wins { tank }) = &mut self;
        *tank = other;
        self
    }

    /// The expectation as a clause that follows its tank's name.
    pub fn clause(&self) -> String {
        match self {
            Self::NotHit { bullet: Some(bullet), .. } => format!("is not hit by bullet {bullet}"),
            Self::NotHit { turns, .. } => format!("is not hit in the next {turns} turns"),
            Self::Hits { at_least, of, .. } => format!("hits with at least {at_least} shots in {of}"),
            Self::Wins { .. } => "wins the round".into(),
        }
    }

    /// If the expectation could never fail or never be met, returns the key at fault and why.
    fn check(&self) -> Result<(), (&'static str, String)> {
        match *self {
            Self::NotHit { turns: 0, .. } => Err(("turns", "`turns` must be at least 1".into())),
            Self::Hits { at_least, of, .. } if !(1..=of).contains(&at_least) => {
                Err(("at_least", format!("`at_least` must be from 1 to `of`, which is {of}")))
            }
            _ => Ok(()),
        }
    }
}

impl Situation {
    pub const TRIES: RangeInclusive<u32> = 1..=10_000;

    /// The number of the frame on which the bots take over.
    pub fn first_frame(&self, physics: &Physics) -> usize {
        self.past.as_ref().map_or_else(|| warm_up_turns(physics) as usize, |past| past.frames())
    }

    pub fn moment(&self, physics: &Physics) -> RoundAndTurn {
        self.past.as_ref().map_or(RoundAndTurn { round: 1, turn: warm_up_turns(physics) }, |past| past.moment)
    }

    /// The changes that are made after a frame. A warm-up begins with the energies, so that no drop looks like a shot.
    pub fn changes_after(&self, frame: usize, physics: &Physics) -> Vec<TankChange> {
        let first = self.first_frame(physics);
        let has_warm_up = self.past.is_none() && first > 0;
        let part = |change: &TankChange| match (has_warm_up, frame) {
            (true, 0) => Some(TankChange { energy: change.energy, ..TankChange::none(change.tank) }),
            (true, _) => (frame == first).then_some(TankChange { energy: None, ..*change }),
            (false, _) => (frame == first).then_some(*change),
        };
        self.changes.iter().filter_map(part).filter(|change| !change.is_none()).collect()
    }

    pub(super) fn check(&self, setup: &BattleSetup) -> Result<(), SetupError> {
        let error = |place: &[&str], cause| SetupError::Situation { place: place.join("."), cause };
        let tanks = setup.tanks().count();
        let exists = |tank| if tank < tanks { Ok(()) } else { Err(("tank", format!("the tanks are 1 to {tanks}"))) };
        if self.past.as_ref().is_some_and(|past| !past.suits(setup)) {
            return Err(error(&["past"], "the situation's past was played with other rules, field or tanks".into()));
        }
        let round = self.moment(&setup.physics).round;
        if setup.rounds < round {
            return Err(error(&["rounds"], format!("the situation is in round {round}, so it needs that many rounds")));
        }
        for (index, change) in self.changes.iter().enumerate() {
            let is_repeated = self.changes[..index].iter().any(|earlier| earlier.tank == change.tank);
            let once = if is_repeated { Err(("tank", "this tank is listed twice".into())) } else { Ok(()) };
            (exists(change.tank).and(once).and(change.check(&setup.physics)))
                .map_err(|(key, cause)| error(&["changes", &(index + 1).to_string(), key], cause))?;
        }
        let hit_box = |change: &TankChange| Some(setup.physics.hit_box(change.x.zip(change.y)?.into()));
        let overlap = |(a, b): &(Rect, Rect)| a.overlaps(*b) && setup.physics.game().has_waves();
        if self.changes.iter().filter_map(hit_box).tuple_combinations().any(|pair| overlap(&pair)) {
            return Err(error(&["changes"], "one tank is put on top of another; tanks are 36 wide".into()));
        }
        for (number, expectation) in (1..).zip(&self.expectations) {
            (exists(expectation.tank()).and(expectation.check()))
                .map_err(|(key, cause)| error(&["expect", &number.to_string(), key], cause))?;
        }
        Ok(())
    }
}

/// Long enough for guns to cool and radars to find their enemies. Jrobots has no waves to miss, and needs none.
fn warm_up_turns(physics: &Physics) -> u32 {
    const FOR_RADARS: u32 = 12;
    if physics.game().has_waves() { FOR_RADARS.max(physics.turns_to_cool(START_GUN_HEAT) + 1) } else { 0 }
}
