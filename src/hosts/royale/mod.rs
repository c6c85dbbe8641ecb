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

use std::sync::Arc;
use std::time::Duration;

use xxhash_rust::xxh3::xxh3_64;

use self::brain::RoyaleBrain;
pub use self::folder::{Folder, Team};
pub use self::lobby::{Address, Lobby};
use crate::bot::{Briefing, Mind, Parameter, Recipe, Value, find_parameter};
use crate::dice::Dice;
use crate::rules::RuleSet;

/// How long a bot is waited for.
#[derive(Clone, Copy)]
pub struct Patience {
    /// To connect and be ready.
    pub boot: Duration,
    pub turn: Duration,
}

impl Patience {
    /// A turn's is the official server's.
    pub const USUAL: Self = Self { boot: Duration::from_secs(30), turn: Duration::from_millis(30) };
    /// For a bot under a debugger.
    pub const ENDLESS: Self = Self { boot: Duration::from_secs(1 << 24), turn: Duration::from_secs(1 << 24) };
}

/// The recipe for a Tank Royale bot.
#[derive(Clone)]
pub struct Bot {
    pub source: Source,
    pub patience: Patience,
}

#[derive(Clone)]
pub enum Source {
    /// It is started for each battle.
    Folder(Arc<Folder>, Option<Team>),
    /// Whichever bot joins by itself.
    Guest(Arc<Lobby>),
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
            Source::Folder(..) => "Tank Royale bot".into(),
            Source::Guest(lobby) => format!("joins at {}", lobby.url()),
        }
    }

    fn parameters(&self) -> Vec<Parameter> {
        Vec::new()
    }

    fn digest(&self) -> u64 {
        match &self.source {
            Source::Folder(folder, _) => folder.digest() ^ xxh3_64(format!("{:?}", self.options()).as_bytes()),
            Source::Guest(_) => 0,
        }
    }

    fn options(&self) -> Vec<(&'static str, String)> {
        let (own, usual) = (self.patience, Patience::USUAL);
        let times = [("--turn-time", own.turn, usual.turn), ("--boot-time", own.boot, usual.boot)];
        let unusual = times.into_iter().filter(|(_, own, usual)| own != usual);
        unusual.map(|(option, time, _)| (option, time.as_secs_f64().to_string())).collect()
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
