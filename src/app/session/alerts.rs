//! The "pause when" conditions, and the notices about a bot's errors and breakpoints.

use bevy::prelude::*;

use super::{BattleCommand, BattleStarted, PlayState, PlaybackAdvanced, PlaybackControl};
use crate::app::notice::Notice;
use crate::app::shown::ShownBattle;
use crate::audit::AuditFinding;
use crate::bot::TankId;
use crate::bot::debug_info::ConsoleLineKind;
use crate::frame::TurnEvent;
use crate::replay::{RoundPlotsAndNotes, TimelineNote};
use crate::rules::GameDescription;

pub fn plugin(app: &mut App) {
    app.add_systems(Update, announce_errors_and_breakpoints.run_if(resource_exists::<ShownBattle>));
}

/// A breakpoint is announced only if it has stopped play, and an error only if it differs from the previous error.
fn announce_errors_and_breakpoints(
    shown: Res<ShownBattle>,
    playhead: Res<PlaybackControl>,
    mut played: MessageReader<PlaybackAdvanced>,
    mut starts: MessageReader<BattleStarted>,
    mut notices: MessageWriter<Notice>,
    mut commands: MessageWriter<BattleCommand>,
    mut last_error: Local<String>,
) {
    starts.read().for_each(|_| last_error.clear());
    for PlaybackAdvanced { round, turns } in played.read() {
        for (turn, note) in round.notes_until(*turns.end()).iter().rev().take_while(|(turn, _)| turns.contains(turn)) {
            let TimelineNote::Said(tank, line) = note else { continue };
            let name = &shown.line_up.tanks[*tank].name;
            if line.level == ConsoleLineKind::Breakpoint && playhead.state != PlayState::Playing && turn == turns.end()
            {
                notices.write(Notice::new(format!("{name} paused: {}", line.text)));
                commands.write(BattleCommand::Choose(*tank));
            } else if line.level == ConsoleLineKind::Error && line.text != *last_error {
                notices.write(Notice::new(format!("{name}, in round {}, turn {turn}:\n{}", round.number, line.text)));
                last_error.clone_from(&line.text);
                break;
            }
        }
    }
}

/// Something that can happen to the chosen bot, on which the window can be told to pause.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum PauseCondition {
    Hit,
    WaveFault,
    WallHit,
    Error,
    RoundEnd,
    /// A script called `pause()`. This counts for any bot, not only the chosen one.
    Breakpoint,
}

impl PauseCondition {
    pub fn possible(game: &GameDescription) -> impl Iterator<Item = Self> {
        let all = [Self::Hit, Self::WaveFault, Self::WallHit, Self::Error, Self::RoundEnd, Self::Breakpoint];
        all.into_iter().filter(move |&alert| alert != Self::WaveFault || game.has_waves())
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Hit => "it is hit",
            Self::WaveFault => "it misses a wave or sees a phantom",
            Self::WallHit => "it hits a wall",
            Self::Error => "it logs an error",
            Self::RoundEnd => "the round ends",
            Self::Breakpoint => "any script calls pause()",
        }
    }

    fn raised_by(note: &TimelineNote, tank: TankId) -> Option<Self> {
        let (whose, alert) = match note {
            TimelineNote::Incident(TurnEvent::Hit { victim, .. } | TurnEvent::Hurt { victim, .. }) => {
                (victim, Self::Hit)
            }
            TimelineNote::Finding(tank, AuditFinding::Missed(_) | AuditFinding::Phantom { .. }) => {
                (tank, Self::WaveFault)
            }
            TimelineNote::Incident(TurnEvent::WallHit { tank, .. }) => (tank, Self::WallHit),
            TimelineNote::Said(tank, line) if line.level == ConsoleLineKind::Error => (tank, Self::Error),
            TimelineNote::Said(_, line) if line.level == ConsoleLineKind::Breakpoint => (&tank, Self::Breakpoint),
            _ => return None,
        };
        (*whose == tank).then_some(alert)
    }

    /// The conditions that a tank met in a round, each with its turn, in order.
    pub fn all_in(round: &RoundPlotsAndNotes, tank: TankId) -> impl Iterator<Item = (u32, Self)> {
        let noted = round.notes.iter().filter_map(move |(turn, note)| Some((*turn, Self::raised_by(note, tank)?)));
        noted.chain(round.verdict.map(|_| (round.last_turn(), Self::RoundEnd)))
    }
}
