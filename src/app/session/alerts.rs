//! "Pause when".

use crate::audit::Finding;
use crate::bot::TankId;
use crate::bot::insight::Level;
use crate::frame::Incident;
use crate::replay::{Note, Round};
use crate::rules::RuleSet;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Alert {
    Hit,
    WaveFault,
    WallHit,
    Error,
    RoundEnd,
    /// Any bot's, not only the chosen one's.
    Breakpoint,
}

impl Alert {
    pub fn possible(rules: RuleSet) -> impl Iterator<Item = Self> {
        let all = [Self::Hit, Self::WaveFault, Self::WallHit, Self::Error, Self::RoundEnd, Self::Breakpoint];
        all.into_iter().filter(move |&alert| alert != Self::WaveFault || rules != RuleSet::Jrobots)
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

    fn raised_by(note: &Note, tank: TankId) -> Option<Self> {
        let (whose, alert) = match note {
            Note::Incident(Incident::Hit { victim, .. } | Incident::Hurt { victim, .. }) => (victim, Self::Hit),
            Note::Finding(tank, Finding::Missed(_) | Finding::Phantom { .. }) => (tank, Self::WaveFault),
            Note::Incident(Incident::WallHit { tank, .. }) => (tank, Self::WallHit),
            Note::Said(tank, line) if line.level == Level::Error => (tank, Self::Error),
            Note::Said(_, line) if line.level == Level::Breakpoint => (&tank, Self::Breakpoint),
            _ => return None,
        };
        (*whose == tank).then_some(alert)
    }

    /// A tank's alerts in a round, with their turns, in order.
    pub fn all_in(round: &Round, tank: TankId) -> impl Iterator<Item = (u32, Self)> {
        let noted = round.notes.iter().filter_map(move |(turn, note)| Some((*turn, Self::raised_by(note, tank)?)));
        noted.chain(round.verdict.map(|_| (round.last_turn(), Self::RoundEnd)))
    }
}
