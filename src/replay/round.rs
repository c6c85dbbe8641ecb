//! What the panels need of a round without unpacking its frames. It is derived, and no replay file holds it.

use std::borrow::Cow;
use std::io;

use serde::{Deserialize, Serialize};

use crate::audit::{AuditFinding, TankAuditTotals};
use crate::bot::TankId;
use crate::bot::debug_info::ConsoleLine;
use crate::frame::{Frame, RecordedEdit, RecordedTurnTime, RoundWinner, ScoreTally, TurnEvent};

/// What the window lists and plots of one round: its energies, watched values, notes and statistics.
#[derive(Clone, Serialize, Deserialize)]
pub struct RoundPlotsAndNotes {
    pub number: u32,
    /// The number in the timeline of the frame of the round's turn 0.
    pub first: usize,
    pub verdict: Option<RoundWinner>,
    /// Each tank's score and audit figures, summed over the earlier rounds.
    pub before: Vec<RoundStartTotals>,
    /// Each tank's energy on each turn.
    pub energies: Vec<Vec<f32>>,
    /// Each tank's x, y and heading in radians, on every [`TRAIL_TURNS`]th turn.
    pub trails: Vec<Vec<[f32; 3]>>,
    /// Each tank's time on each turn. It is 0 where the tank's bot was not timed.
    pub times: Vec<Vec<RecordedTurnTime>>,
    /// Each tank's watched values.
    pub watched: Vec<Vec<WatchedSeries>>,
    /// The round's notes, each with its turn, in order.
    pub notes: Vec<(u32, TimelineNote)>,
}

/// One tank's score and audit figures at the start of a round.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct RoundStartTotals {
    pub tally: ScoreTally,
    pub report: TankAuditTotals,
}

/// The values that a bot has watched under one name, each with its turn.
#[derive(Clone, Serialize, Deserialize)]
pub struct WatchedSeries {
    pub name: Cow<'static, str>,
    /// Each turn and the value on it, in order.
    pub values: Vec<(u32, f32)>,
}

/// Something on a round's timeline: an incident, a finding of the audit, a console line or an edit.
#[derive(Clone, Serialize, Deserialize)]
pub enum TimelineNote {
    Incident(TurnEvent),
    Finding(TankId, AuditFinding),
    Said(TankId, ConsoleLine),
    Change(RecordedEdit),
}

/// The little that is kept in memory of every finished round.
#[derive(Clone)]
pub struct RoundSummary {
    pub verdict: RoundWinner,
    /// Each side's shots and hits.
    pub shooting: Vec<(u32, u32)>,
    /// Whether the user changed anything in it.
    pub edited: bool,
}

pub const TRAIL_TURNS: u32 = 2;
/// The most watched values that are plotted for a tank: enough for a bot's own, and for its pinned fields.
const MAX_SERIES: usize = 48;

impl RoundPlotsAndNotes {
    pub fn new(number: u32, first: usize, before: Vec<RoundStartTotals>) -> Self {
        let tanks = before.len();
        Self {
            number,
            first,
            verdict: None,
            before,
            energies: vec![Vec::new(); tanks],
            trails: vec![Vec::new(); tanks],
            times: vec![Vec::new(); tanks],
            watched: vec![Vec::new(); tanks],
            notes: Vec::new(),
        }
    }

    /// The round as the temporary file keeps it. This is done on the battle's thread, so it must be quick.
    pub(super) fn pack(&self) -> io::Result<Vec<u8>> {
        zstd::bulk::compress(&rmp_serde::to_vec_named(self).map_err(io::Error::other)?, -1)
    }

    pub(super) fn unpack(packed: &[u8]) -> io::Result<Self> {
        rmp_serde::from_slice(&zstd::decode_all(packed)?).map_err(io::Error::other)
    }

    pub fn add(&mut self, frame: &Frame, findings: Vec<(TankId, AuditFinding)>) {
        let turn = frame.moment.turn;
        self.verdict = frame.verdict;
        let changes = frame.changes.iter().cloned().map(TimelineNote::Change);
        let incidents = frame
            .incidents
            .iter()
            .filter(|incident| {
                !matches!(incident, TurnEvent::Missed(_) | TurnEvent::Launched(_) | TurnEvent::Exploded { .. })
            })
            .copied()
            .map(TimelineNote::Incident);
        let findings = findings.into_iter().map(|(tank, finding)| TimelineNote::Finding(tank, finding));
        self.notes.extend(changes.chain(incidents).chain(findings).map(|note| (turn, note)));

        for (tank, state) in frame.tanks.iter().enumerate() {
            self.energies[tank].push(state.status.energy as f32);
            self.times[tank].push(state.time.unwrap_or_default());
            let body = state.status.chassis;
            let place = [body.position.x, body.position.y, body.heading.radians()].map(|number| number as f32);
            self.trails[tank].extend((state.alive && turn.is_multiple_of(TRAIL_TURNS)).then_some(place));
            self.notes.extend(state.debug_info.log.iter().map(|line| (turn, TimelineNote::Said(tank, line.clone()))));
            let watched = &mut self.watched[tank];
            for (name, value) in &state.debug_info.watched {
                match watched.iter().position(|series| series.name == *name) {
                    Some(index) => watched[index].values.push((turn, *value)),
                    None if watched.len() < MAX_SERIES => {
                        watched.push(WatchedSeries { name: name.clone(), values: vec![(turn, *value)] })
                    }
                    None => {}
                }
            }
        }
    }

    /// The latest turn that has been recorded.
    pub fn last_turn(&self) -> u32 {
        self.energies[0].len().saturating_sub(1) as u32
    }

    pub fn notes_until(&self, turn: u32) -> &[(u32, TimelineNote)] {
        &self.notes[..self.notes.partition_point(|(noted, _)| *noted <= turn)]
    }

    /// A tank's findings in this round, up to a turn.
    pub fn findings(&self, tank: TankId, turn: u32) -> impl DoubleEndedIterator<Item = &AuditFinding> {
        self.notes_until(turn).iter().filter_map(move |(_, note)| match note {
            TimelineNote::Finding(whose, finding) if *whose == tank => Some(finding),
            _ => None,
        })
    }

    /// A tank's tally over the whole battle, up to one of this round's frames.
    pub fn tally(&self, tank: TankId, frame: &Frame) -> ScoreTally {
        let mut tally = self.before[tank].tally;
        tally += frame.tanks[tank].tally;
        tally
    }

    /// A tank's audit over the whole battle, up to a turn of this round.
    pub fn report(&self, tank: TankId, turn: u32) -> TankAuditTotals {
        let mut report = self.before[tank].report.clone();
        self.findings(tank, turn).for_each(|finding| report.add(finding));
        report
    }
}
