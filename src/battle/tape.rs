//! A battle's past as the engine saw it: what every tank did on every turn.
//!
//! Following a tape brings a battle to the same moment again whatever its bots now decide, while they see and learn
//! all that they did the first time. Frames cannot do that, since they hold no orders and are rounded.

use std::io::{Read, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use flate2::Compression;
use flate2::read::ZlibDecoder;
use flate2::write::ZlibEncoder;
use serde::{Deserialize, Serialize};

use super::BattleSetup;
use crate::bot::Orders;
use crate::engine::{RequestedStartPose, TankChange, TankSideAndKind};
use crate::frame::RoundAndTurn;
use crate::geometry::Angle;
use crate::rules::Physics;
use crate::rules::royale::RoyaleTargetRates;

/// A tape stops growing at this size, which is about 250 rounds of a duel.
pub const MAX_TAPE_MEBIBYTES: usize = 32;

/// What one tank did on one turn. The short names are stored for every tank and turn.
#[derive(Clone, Default, Serialize, Deserialize)]
pub enum TankAction {
    #[default]
    #[serde(rename = "n")]
    Nothing,
    /// Its bot had an error.
    #[serde(rename = "f")]
    Fault,
    #[serde(rename = "o")]
    Orders(#[serde(with = "exact_orders")] Orders),
    /// A Jrobots robot's course, the direction and the range of its shot, and whether its bot ran without an error.
    #[serde(rename = "j")]
    Jrobots((u16, f64, f64), Option<(u16, u32)>, bool),
}

/// All that leads from one frame to the next: each tank's action, and then the user's changes.
#[derive(Default, Serialize, Deserialize)]
pub struct TapeStep(pub Vec<TankAction>, pub Vec<TankChange>);

/// The steps of a battle from its first frame, and what the engine needs to play them again.
#[derive(Clone, Serialize, Deserialize)]
pub struct Tape {
    /// The seed of the start positions and the move order. The bots may have another.
    pub seed: u64,
    /// The moment that the steps lead to.
    pub moment: RoundAndTurn,
    physics: Physics,
    /// Each tank's [`Role`], and the x, y and radians that its start asked for.
    tanks: Vec<(Role, [Option<f64>; 3])>,
    /// Each step as MessagePack, end to end, and where each of them ends.
    #[serde(with = "serde_bytes")]
    steps: Vec<u8>,
    ends: Vec<u32>,
}

/// A tank's side, and whether it is a leader, a droid and a sentry.
type Role = (usize, [bool; 3]);

fn role(TankSideAndKind { side, leader, build }: TankSideAndKind) -> Role {
    (side, [leader, build.droid, build.sentry])
}

impl Tape {
    pub fn frames(&self) -> usize {
        self.ends.len()
    }

    /// The step that follows a frame.
    pub fn step(&self, frame: usize) -> Option<TapeStep> {
        let start = frame.checked_sub(1).map_or(Some(&0), |before| self.ends.get(before))?;
        rmp_serde::from_slice(self.steps.get(*start as usize..*self.ends.get(frame)? as usize)?).ok()
    }

    /// Whether it was recorded with the same rules, field and tanks.
    pub fn suits(&self, setup: &BattleSetup) -> bool {
        let roles = setup.tanks().map(|(tank, _)| role(tank));
        self.physics == setup.physics && roles.eq(self.tanks.iter().map(|(role, _)| *role))
    }

    /// Gives each tank the start that it had, to the bit.
    pub fn restore_starts(&self, setup: &mut BattleSetup) {
        let starts = self.tanks.iter().step_by(setup.physics.tanks_per_bot());
        for (member, &(_, [x, y, radians])) in setup.members_mut().zip(starts) {
            member.start = RequestedStartPose { x, y, heading: radians.map(Angle::from_radians) };
        }
    }

    pub fn pack(&self) -> Vec<u8> {
        let mut packed = ZlibEncoder::new(Vec::new(), Compression::fast());
        let bytes = rmp_serde::to_vec_named(self).expect("a tape is plain data");
        packed.write_all(&bytes).and_then(|()| packed.finish()).expect("memory can be written")
    }

    /// `None` if the bytes are damaged, or describe something impossible.
    pub fn unpack(packed: &[u8]) -> Option<Self> {
        let mut bytes = Vec::new();
        ZlibDecoder::new(packed).take((2 * MAX_TAPE_MEBIBYTES as u64) << 20).read_to_end(&mut bytes).ok()?;
        let tape: Self = rmp_serde::from_slice(&bytes).ok()?;
        let is_possible = |change: &TankChange| change.tank < tape.tanks.len() && change.check(&tape.physics).is_ok();
        let is_sound =
            |TapeStep(actions, changes)| actions.len() == tape.tanks.len() && changes.iter().all(is_possible);
        let has_starts = tape.tanks.iter().flat_map(|(_, start)| start).flatten().all(|number| number.is_finite());
        (has_starts && (0..tape.frames()).all(|frame| tape.step(frame).is_some_and(is_sound))).then_some(tape)
    }
}

/// A tape that one thread adds to while another takes copies of its beginning. Clones share it.
#[derive(Clone)]
pub struct TapeRecorder(Arc<Mutex<Tape>>);

impl TapeRecorder {
    pub fn new(setup: &BattleSetup) -> Self {
        let start = |RequestedStartPose { x, y, heading }| [x, y, heading.map(Angle::radians)];
        Self(Arc::new(Mutex::new(Tape {
            seed: setup.engine_seed(),
            moment: RoundAndTurn { round: 1, turn: 0 },
            physics: setup.physics,
            tanks: setup.tanks().map(|(tank, member)| (role(tank), start(member.start))).collect(),
            steps: Vec::new(),
            ends: Vec::new(),
        })))
    }

    fn tape(&self) -> MutexGuard<'_, Tape> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn add(&self, step: &TapeStep) {
        let Tape { steps, ends, .. } = &mut *self.tape();
        if steps.len() < MAX_TAPE_MEBIBYTES << 20 {
            rmp_serde::encode::write_named(steps, step).expect("a step is plain data");
            ends.push(steps.len() as u32);
        }
    }

    /// Whether another step would be kept.
    pub fn has_room(&self) -> bool {
        self.tape().steps.len() < MAX_TAPE_MEBIBYTES << 20
    }

    /// The number of the last frame that the tape leads to.
    pub fn frames(&self) -> usize {
        self.tape().frames()
    }

    /// The changes that were made after a frame, once the next has been played.
    pub fn changes_after(&self, frame: usize) -> Option<Vec<TankChange>> {
        self.tape().step(frame).map(|TapeStep(_, changes)| changes)
    }

    /// A copy that ends at a frame, whose moment is given, or where the tape does if that is sooner.
    pub fn until(&self, frame: usize, moment: RoundAndTurn) -> Tape {
        let tape = self.tape();
        let ends = tape.ends[..frame.min(tape.frames())].to_vec();
        let steps = tape.steps[..ends.last().map_or(0, |end| *end as usize)].to_vec();
        Tape { moment, steps, ends, tanks: tape.tanks.clone(), ..*tape }
    }
}

/// Orders to the bit, without their messages, which do not affect the engine. Situation files store this layout.
mod exact_orders {
    use serde::{Deserializer, Serializer};

    use super::*;

    type Stored = ([Option<f64>; 8], Option<[f64; 4]>, [Option<bool>; 4], bool, Option<[u8; 3]>);

    pub fn serialize<S: Serializer>(orders: &Orders, serializer: S) -> Result<S::Ok, S::Error> {
        let Orders { ahead, fire, max_velocity, assist, scan, bullet_colour, .. } = *orders;
        let angles = [orders.turn, orders.turn_gun, orders.turn_radar, orders.fire_along, orders.max_turn_rate];
        let [turn, gun, radar, along, max_turn_rate] = angles.map(|angle| angle.map(Angle::radians));
        let stored: Stored = (
            [ahead, fire, max_velocity, turn, gun, radar, along, max_turn_rate],
            orders.rates.map(|rates| [rates.speed, rates.body.radians(), rates.gun.radians(), rates.radar.radians()]),
            [assist, orders.adjust_gun_for_body, orders.adjust_radar_for_gun, orders.adjust_radar_for_body],
            scan,
            bullet_colour,
        );
        stored.serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Orders, D::Error> {
        let ([ahead, fire, max_velocity, angles @ ..], rates, switches, scan, bullet_colour) =
            Stored::deserialize(deserializer)?;
        let [turn, turn_gun, turn_radar, along, max_turn_rate] = angles.map(|angle| angle.map(Angle::from_radians));
        let [assist, adjust_gun_for_body, adjust_radar_for_gun, adjust_radar_for_body] = switches;
        let rates = rates.filter(|rates| !rates.iter().any(|rate| rate.is_nan())).map(|[speed, angles @ ..]| {
            let [body, gun, radar] = angles.map(Angle::from_radians);
            RoyaleTargetRates { speed, body, gun, radar }
        });
        Ok(Orders {
            ahead,
            turn,
            turn_gun,
            turn_radar,
            fire,
            fire_along: along.filter(|heading| heading.radians().is_finite()),
            rates,
            assist,
            bullet_colour,
            scan,
            max_velocity,
            max_turn_rate,
            adjust_gun_for_body,
            adjust_radar_for_gun,
            adjust_radar_for_body,
            messages: Vec::new(),
        })
    }
}
