//! Tank Royale's bots, which are programs that play over a WebSocket. `docs/tank-royale.md` is their manual.

mod brain;
mod error;
mod folder;
mod graphics;
mod intent;
mod link;
mod lobby;
mod program;
mod protocol;
mod python;
mod slot;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use self::brain::RoyaleBrain;
pub use self::folder::{RoyaleBotFolder, RoyaleTeam};
pub use self::lobby::{ListenAddress, RoyaleLobby};
pub use self::python::describe_python;
use super::launcher::TrustStatus;
use super::{USUAL_TURN_TIME, digest_of};
use crate::bot::{
    BattleInfo, BotFacts, BotRecipe, BuiltBrain, Parameter, ParameterError, ParameterValue, ProcessRecipe,
    find_parameter,
};
use crate::rng::BattleRng;
use crate::rules::RuleSet;

/// The official server's time for a turn. Bots are told this time, since some think for as long as they are given.
const OFFICIAL_TURN_TIME: Duration = Duration::from_millis(30);

/// How long a bot is waited for.
#[derive(Clone, Copy)]
pub struct RoyaleBotTimeouts {
    /// The time for a bot to connect, and then to say that it is ready.
    pub boot: Duration,
    /// The time for one turn.
    turn: Duration,
    /// Whether a bot that takes longer skips that turn, as on the official server. Otherwise it has hung.
    skips: bool,
}

impl RoyaleBotTimeouts {
    /// No turn is skipped, so a battle does not depend on how busy the machine is.
    pub const USUAL: Self = Self { boot: Duration::from_secs(30), turn: USUAL_TURN_TIME, skips: false };
    /// For a bot under a debugger.
    pub const ENDLESS: Self =
        Self { boot: Duration::from_secs(1 << 24), turn: Duration::from_secs(1 << 24), skips: false };

    pub fn skipping_after(self, turn: Duration) -> Self {
        Self { turn, skips: true, ..self }
    }

    /// The timeouts for the lab, which never skips a turn, whatever `--turn-time` says.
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
pub struct RoyaleBotRecipe {
    source: RoyaleLaunchMode,
    timeouts: RoyaleBotTimeouts,
    /// The bot's own name and version, even in a team. A guest has none.
    robocode_name: Option<String>,
}

/// Whether wavetank starts a Tank Royale bot from its folder, or waits for the user to.
#[derive(Clone)]
pub enum RoyaleLaunchMode {
    /// wavetank starts the bot for each battle.
    Folder { folder: Arc<RoyaleBotFolder>, team: Option<RoyaleTeam>, trust_status: TrustStatus },
    /// Whichever bot the user starts and connects to the lobby.
    Guest(Arc<RoyaleLobby>),
}

impl RoyaleBotRecipe {
    pub fn new(source: RoyaleLaunchMode, timeouts: RoyaleBotTimeouts) -> Self {
        let robocode_name =
            if let RoyaleLaunchMode::Folder { folder, .. } = &source { Some(folder.robocode_name()) } else { None };
        Self { source, timeouts, robocode_name }
    }
}

impl BotRecipe for RoyaleBotRecipe {
    fn build(&self, battle_info: BattleInfo, _: BattleRng) -> BuiltBrain {
        BuiltBrain::Tank(Box::new(RoyaleBrain::new(self, battle_info)))
    }

    fn summary(&self) -> String {
        match &self.source {
            RoyaleLaunchMode::Folder { .. } => "Tank Royale bot".into(),
            RoyaleLaunchMode::Guest(lobby) => format!("joins at {}", lobby.url()),
        }
    }

    fn parameters(&self) -> Vec<Parameter> {
        Vec::new()
    }

    fn digest(&self) -> u64 {
        match &self.source {
            RoyaleLaunchMode::Folder { folder, trust_status, .. } => {
                digest_of((folder.digest(), self.timeouts.without_skips().turn, trust_status.is_trusted))
            }
            RoyaleLaunchMode::Guest(_) => 0,
        }
    }

    fn tuned(&self, path: &str, _: &ParameterValue) -> Result<Arc<dyn BotRecipe>, ParameterError> {
        find_parameter(&[], path).map(|_| Arc::new(self.clone()) as _)
    }

    fn facts(&self) -> BotFacts<'_> {
        let (robocode_name, is_guest) =
            (self.robocode_name.as_deref(), matches!(self.source, RoyaleLaunchMode::Guest(_)));
        BotFacts { rules: RuleSet::Royale, robocode_name, is_guest, ..BotFacts::default() }
    }

    fn as_process(&self) -> Option<&dyn ProcessRecipe> {
        Some(self)
    }
}

impl ProcessRecipe for RoyaleBotRecipe {
    fn options(&self) -> Vec<(&'static str, String)> {
        let (own, usual) = (self.timeouts, RoyaleBotTimeouts::USUAL);
        let times = [("--turn-time", own.turn, usual.turn), ("--boot-time", own.boot, usual.boot)];
        let longer = times.into_iter().filter(|(_, own, usual)| own > usual);
        let trust =
            if let RoyaleLaunchMode::Folder { trust_status, .. } = &self.source { trust_status.option() } else { None };
        longer.map(|(option, time, _)| (option, time.as_secs_f64().to_string())).chain(trust).collect()
    }

    fn data_folder(&self) -> Option<PathBuf> {
        match &self.source {
            RoyaleLaunchMode::Folder { folder, trust_status, .. } if trust_status.is_trusted => {
                Some(folder.path.clone())
            }
            RoyaleLaunchMode::Folder { folder, .. } => program::data_source(folder).lasting_folder().ok(),
            RoyaleLaunchMode::Guest(_) => None,
        }
    }
}
