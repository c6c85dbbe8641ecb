//! The options with which `watch` and `battle` shape a battle.

use std::path::{Path, PathBuf};

use clap::Args;

use crate::battle::Setup;
use crate::bot::{TankId, Value};
use crate::files::{self, BadInput};
use crate::roster::Roster;
use crate::rules::Field;

const MAX_LEARNED_MEBIBYTES: u64 = 256;

#[derive(Args, Default, PartialEq)]
pub struct BattleOptions {
    /// How many rounds to fight [default: 35]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(i64::from(*Setup::ROUNDS.start())..=i64::from(*Setup::ROUNDS.end())))]
    rounds: Option<u32>,
    /// The same seed gives the same battle [default: random]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// The field's size, each side from 400 to 5000 [default: 800x600]
    #[arg(long, value_name = "WxH")]
    field: Option<Field>,
    /// Change a parameter. BOT is a name or an entry number, from 1; `wavetank bots BOT` lists the parameters
    #[arg(long, value_name = "BOT.PARAMETER=VALUE")]
    set: Vec<String>,
    /// Start a bot from what `battle --save-learned` saved
    #[arg(long, value_name = "BOT=FILE")]
    learned: Vec<BotFile>,
    /// Save the battle as a replay, for `wavetank watch FILE`
    #[arg(long, value_name = "FILE")]
    pub record: Option<PathBuf>,
}

impl BattleOptions {
    /// The checked set-up for these bots, or for the battle file that stands for them.
    pub fn setup(&self, bots: &[impl AsRef<str>]) -> Result<Setup, BadInput> {
        let mut setup = Roster::here().setup(bots)?;
        setup.rounds = self.rounds.unwrap_or(setup.rounds);
        setup.seed = self.seed.unwrap_or(setup.seed);
        setup.physics.field = self.field.unwrap_or(setup.physics.field);
        setup.check()?;
        self.record.as_deref().map(files::check_can_save).transpose()?;
        for setting in &self.set {
            apply(setting, &mut setup).map_err(|cause| format!("--set {setting}: {cause}"))?;
        }
        for learned in &self.learned {
            let tank = learned.tank(&setup)?;
            let text = files::read_text(&learned.file, MAX_LEARNED_MEBIBYTES)?;
            if let Some(member) = setup.members_mut().nth(tank) {
                member.recipe = member.recipe.taught(&text).map_err(|cause| BadInput::in_file(&learned.file, cause))?;
            }
            super::note(format_args!("{} starts from what was learned in {}", learned.bot, learned.file.display()));
        }
        Ok(setup)
    }
}

fn apply(setting: &str, setup: &mut Setup) -> Result<(), String> {
    const USAGE: &str = "expected BOT.PARAMETER=VALUE, such as 1.distance=400";
    let (target, value) = setting.rsplit_once('=').ok_or(USAGE)?;
    // A bot's name can have dots of its own, so the longest name that fits is the one meant.
    let mut splits = target.rmatch_indices('.').map(|(dot, _)| (&target[..dot], &target[dot + 1..]));
    let named = splits.find(|(bot, _)| setup.entries.iter().any(|entry| entry.name == *bot));
    let (bot, parameter) = named.or(target.split_once('.')).ok_or(USAGE)?;
    let entry = setup.entry_index(bot.trim())?;
    setup.entries[entry].tune(parameter.trim(), &Value::parse(value))
}

/// A file that belongs to one bot of a battle.
#[derive(Clone, PartialEq)]
pub struct BotFile {
    bot: String,
    file: PathBuf,
}

impl BotFile {
    pub fn file(&self) -> &Path {
        &self.file
    }

    pub fn tank(&self, setup: &Setup) -> Result<TankId, BadInput> {
        let entry = setup.entry_index(&self.bot)?;
        if setup.entries[entry].is_team() {
            return Err(format!("`{}` is a team; learned data belongs to a single bot", self.bot).into());
        }
        Ok(setup.entries[..entry].iter().map(|entry| entry.members.len()).sum())
    }
}

impl std::str::FromStr for BotFile {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parts = text.split_once('=').filter(|(_, file)| !file.is_empty());
        parts
            .map(|(bot, file)| Self { bot: bot.into(), file: file.into() })
            .ok_or("expected BOT=FILE, such as 1=learned.json")
    }
}
