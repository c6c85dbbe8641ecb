//! Makes a recording's turns into frames, with the true waves, radar beams and hit rates that it implies.

use std::collections::BTreeMap;

use super::{RecordedTank, RecordedTurn, Recording};
use crate::bot::debug_info::TankColours;
use crate::bot::{BotDebugInfo, BulletId};
use crate::frame::{
    BulletSnapshot, Frame, RoundAndTurn, RoundWinner, ScoreTally, TankInfo, TankSnapshot, TrueWaveSnapshot, TurnEvent,
};
use crate::geometry::{Point, Sector};
use crate::rules::RADAR_RANGE;

/// Every frame of a recording, in order.
pub struct RecordingFrames {
    recording: Recording,
    /// The indices of the next frame's round and turn.
    round: usize,
    turn: usize,
    waves: Vec<TrueWaveSnapshot>,
    origins: BTreeMap<BulletId, Point>,
    /// Each tank's shots and hits in this round.
    shooting: Vec<[u32; 2]>,
}

impl From<Recording> for RecordingFrames {
    fn from(recording: Recording) -> Self {
        Self { recording, round: 0, turn: 0, waves: Vec::new(), origins: BTreeMap::new(), shooting: Vec::new() }
    }
}

impl Iterator for RecordingFrames {
    type Item = Frame;

    fn next(&mut self) -> Option<Frame> {
        let round = self.recording.rounds.get(self.round)?;
        let (now, before) = (round.get(self.turn)?.clone(), round[self.turn.saturating_sub(1)].tanks.clone());
        let is_finished = !self.recording.cut_short || self.round + 1 < self.recording.rounds.len();
        let verdict =
            (is_finished && self.turn + 1 == round.len()).then(|| match self.recording.living_sides(&now)[..] {
                [side] => RoundWinner::WonBy { side },
                _ => RoundWinner::Draw,
            });
        self.follow_shots(&now, &before);

        let deaths = (0..before.len()).filter(|&tank| before[tank].alive && !now.tanks[tank].alive);
        let origin_of = |id| self.origins.get(&id).copied();
        let frame = Frame {
            moment: RoundAndTurn { round: self.round as u32 + 1, turn: self.turn as u32 },
            tanks: itertools::izip!(&now.tanks, &before, &self.shooting).map(snapshot).collect(),
            bullets: (now.bullets.iter())
                .map(|&shot| BulletSnapshot { shot, origin: origin_of(shot.id).unwrap_or(shot.position) })
                .collect(),
            waves: self.waves.clone(),
            incidents: now.events.iter().copied().chain(deaths.map(TurnEvent::Died)).collect(),
            verdict,
            ..Frame::default()
        };
        (self.round, self.turn) = if verdict.is_some() { (self.round + 1, 0) } else { (self.round, self.turn + 1) };
        Some(frame)
    }
}

impl RecordingFrames {
    fn follow_shots(&mut self, now: &RecordedTurn, before: &[RecordedTank]) {
        let (turn, tanks) = (self.turn as u32, &self.recording.line_up.tanks);
        if turn == 0 {
            (self.waves, self.origins, self.shooting) = (Vec::new(), BTreeMap::new(), vec![[0; 2]; tanks.len()]);
        }
        for event in &now.events {
            match *event {
                TurnEvent::Fired(shot) => {
                    let (bullet, owner, origin, power) = (shot.id, shot.owner, shot.position, shot.power);
                    self.waves.push(TrueWaveSnapshot { bullet, owner, origin, power, fired: turn - 1 });
                    self.origins.insert(bullet, origin);
                    let is_target = |(tank, info): (&RecordedTank, &TankInfo)| {
                        info.side != tanks[owner].side && tank.alive && tank.status.energy > 0.0
                    };
                    self.shooting[owner][0] += u32::from(before.iter().zip(tanks).any(is_target));
                }
                TurnEvent::Hit { bullet, victim } if tanks[victim].side != tanks[bullet.owner].side => {
                    let [shots, hits] = &mut self.shooting[bullet.owner];
                    *hits = (*hits + 1).min(*shots);
                }
                _ => {}
            }
        }
        let living = || now.tanks.iter().filter(|tank| tank.alive).map(|tank| tank.status.chassis.position);
        self.waves.retain(|wave| !living().all(|position| wave.has_passed(position, turn)));
    }
}

fn snapshot((now, before, &[shots, hits]): (&RecordedTank, &RecordedTank, &[u32; 2])) -> TankSnapshot {
    let start = before.status.radar_heading;
    let (centre, sweep) = (now.status.chassis.position, start.turn_to(now.status.radar_heading));
    let colours = Some(now.colours).filter(|colours| *colours != TankColours::default());
    TankSnapshot {
        alive: now.alive,
        status: now.status,
        beam: now.alive.then_some(Sector { centre, radius: RADAR_RANGE, start, sweep }),
        scanned: now.scanned.clone(),
        scans: Vec::new(),
        tally: ScoreTally { shots, hits, ..now.tally },
        debug_info: BotDebugInfo { colours, ..BotDebugInfo::default() },
        time: None,
    }
}
