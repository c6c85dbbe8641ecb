//! Tank Royale's bots, which are programs that play over a WebSocket. `docs/tank-royale.md` is their manual.

mod brain;
mod folder;
mod graphics;
mod intent;
mod link;
mod lobby;
mod program;
mod protocol;
mod seat;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use self::brain::RoyaleBrain;
pub use self::folder::{Folder, Team};
pub use self::lobby::{Address, Lobby};
use super::launcher::Standing;
use super::{USUAL_TURN_TIME, digest_of};
use crate::bot::{Briefing, Mind, Parameter, Recipe, Value, find_parameter};
use crate::dice::Dice;
use crate::rules::RuleSet;

/// The official server's time for a turn. A bot is told so, since some think for as long as they are given.
const OFFICIAL_TURN_TIME: Duration = Duration::from_millis(30);

/// How long a bot is waited for.
#[derive(Clone, Copy)]
pub struct Patience {
    /// To connect and be ready.
    pub boot: Duration,
    /// For a turn.
    turn: Duration,
    /// Whether a bot that takes longer skips that turn, as on the official server. Otherwise it has hung.
    skips: bool,
}

impl Patience {
    /// No turn is skipped, so a battle does not depend on how busy the machine is.
    pub const USUAL: Self = Self { boot: Duration::from_secs(30), turn: USUAL_TURN_TIME, skips: false };
    /// For a bot under a debugger.
    pub const ENDLESS: Self =
        Self { boot: Duration::from_secs(1 << 24), turn: Duration::from_secs(1 << 24), skips: false };

    pub fn skipping_after(self, turn: Duration) -> Self {
        Self { turn, skips: true, ..self }
    }

    /// The lab skips no turn, whatever the option.
    fn without_skips(self) -> Self {
        Self { turn: self.turn.max(USUAL_TURN_TIME), skips: false, ..self }
    }

    /// The time for a turn that a bot is told.
    fn announced(self) -> Duration {
        if self.skips { self.turn } else { OFFICIAL_TURN_TIME }
    }
}

/// The recipe for a Tank Royale bot.
#[derive(Clone)]
pub struct Bot {
    source: Source,
    patience: Patience,
    /// Its own name and version, even in a team.
    call_sign: Option<String>,
}

#[derive(Clone)]
pub enum Source {
    /// It is started for each battle.
    Folder { folder: Arc<Folder>, team: Option<Team>, standing: Standing },
    /// Whichever bot joins by itself.
    Guest(Arc<Lobby>),
}

impl Bot {
    pub fn new(source: Source, patience: Patience) -> Self {
        let call_sign = if let Source::Folder { folder, .. } = &source { Some(folder.call_sign()) } else { None };
        Self { source, patience, call_sign }
    }
}

impl Recipe for Bot {
    fn build(&self, briefing: Briefing, _: Dice) -> Mind {
        Mind::Tank(Box::new(RoyaleBrain::new(self, briefing)))
    }

    fn rules(&self) -> RuleSet {
        RuleSet::Royale
    }

    fn summary(&self) -> String {
        match &self.source {
            Source::Folder { .. } => "Tank Royale bot".into(),
            Source::Guest(lobby) => format!("joins at {}", lobby.url()),
        }
    }

    fn parameters(&self) -> Vec<Parameter> {
        Vec::new()
    }

    fn digest(&self) -> u64 {
        match &self.source {
            Source::Folder { folder, standing, .. } => {
                digest_of((folder.digest(), self.patience.without_skips().turn, standing.is_trusted))
            }
            Source::Guest(_) => 0,
        }
    }

    fn options(&self) -> Vec<(&'static str, String)> {
        let (own, usual) = (self.patience, Patience::USUAL);
        let times = [("--turn-time", own.turn, usual.turn), ("--boot-time", own.boot, usual.boot)];
        let longer = times.into_iter().filter(|(_, own, usual)| own > usual);
        let trust = if let Source::Folder { standing, .. } = &self.source { standing.option() } else { None };
        longer.map(|(option, time, _)| (option, time.as_secs_f64().to_string())).chain(trust).collect()
    }

    fn call_sign(&self) -> Option<&str> {
        self.call_sign.as_deref()
    }

    fn data_folder(&self) -> Option<PathBuf> {
        match &self.source {
            Source::Folder { folder, standing, .. } if standing.is_trusted => Some(folder.path.clone()),
            Source::Folder { folder, .. } => program::data_source(folder).lasting_folder().ok(),
            Source::Guest(_) => None,
        }
    }

    fn tuned(&self, path: &str, _: &Value) -> Result<Arc<dyn Recipe>, String> {
        find_parameter(&[], path).map(|_| Arc::new(self.clone()) as _)
    }

    fn runs_apart(&self) -> bool {
        true
    }

    fn is_guest(&self) -> bool {
        matches!(self.source, Source::Guest(_))
    }
}
