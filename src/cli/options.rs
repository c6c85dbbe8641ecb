//! The options with which `watch` and `battle` shape a battle.

use std::num::NonZero;
use std::path::{Path, PathBuf};

use clap::Args;

use super::guests::RoyaleJoinOptions;
use super::rules::RuleOptions;
use super::{PROGRAMS, within};
use crate::battle::{BattleEntry, BattleSetup};
use crate::bot::{CANNOT_BE_TAUGHT, TankId};
use crate::files::{AnyError, InputError};
use crate::replay::REPLAY;
use crate::roster::BotLoader;
use crate::rules::RuleSet;

/// The port that IDEs offer by default for a Java debugger.
const USUAL_DEBUG_PORT: &str = "5005";

/// The options that `battle` and `watch` share.
#[derive(Args, Default, PartialEq)]
pub struct SharedBattleArgs {
    /// How many rounds to fight [default: 35]
    #[arg(long, value_name = "N", value_parser = within(BattleSetup::ROUNDS))]
    rounds: Option<u32>,
    /// The same seed gives the same battle [default: random]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Change a parameter. BOT is a name or an entry number, from 1; `wavetank bots BOT` lists the parameters
    #[arg(long, value_name = "BOT.PARAMETER=VALUE")]
    set: Vec<String>,
    /// Start a bot from what `battle --save-learned` saved
    #[arg(long, value_name = "BOT=FILE")]
    learned: Vec<BotFileArgument>,
    /// Save the battle as a replay, for `wavetank watch FILE`
    #[arg(long, value_name = "FILE")]
    pub record: Option<PathBuf>,
    /// Play them as the lab does: from only the data that they came with, keeping none, and skipping no turn
    #[arg(long, help_heading = PROGRAMS)]
    fresh: bool,
    /// Have a Java robot skip turns when it overruns Robocode's time for one. The battle may then not repeat
    #[arg(long, conflicts_with = "fresh", help_heading = PROGRAMS)]
    skip_turns: bool,
    /// Have a Java robot wait for an IDE's debugger on this port of 127.0.0.1, and give it all the time that it takes
    #[arg(long, value_name = "BOT[=PORT]", help_heading = PROGRAMS)]
    java_debug: Vec<String>,
    #[command(flatten)]
    pub game: RuleOptions,
    #[command(flatten)]
    pub guests: RoyaleJoinOptions,
}

impl SharedBattleArgs {
    /// The checked set-up for these bots, or for the battle file that stands for them.
    pub fn setup(&self, roster: &BotLoader, bots: &[impl AsRef<str>]) -> Result<BattleSetup, InputError> {
        let mut setup = roster.setup(bots)?;
        for guest in self.guests.entries(roster) {
            setup.add(guest);
        }
        setup.override_with(self.rounds, self.seed, self.game.into())?;
        setup.fresh |= self.fresh;
        setup.skips_turns = self.skip_turns;
        self.record.iter().try_for_each(|file| REPLAY.check(file))?;
        for setting in &self.set {
            apply_setting(&mut setup, setting)?;
        }
        for learned in &self.learned {
            let tank = learned.tank(&setup)?;
            if let Some(member) = setup.members_mut().nth(tank) {
                *member = member.taught_from(&learned.file)?;
            }
            let name = &setup.line_up().tanks[tank].name;
            super::note(format_args!("{name} starts from what was learned in {}", learned.file.display()));
        }
        for target in &self.java_debug {
            debug(&mut setup, target).map_err(|cause| format!("--java-debug {target}: {cause}"))?;
        }
        Ok(setup)
    }
}

/// Applies one `--set`. Returns what [`BattleSetup::apply`] does.
pub fn apply_setting(setup: &mut BattleSetup, setting: &str) -> Result<(usize, String), InputError> {
    Ok(setup.apply(setting).map_err(|cause| format!("--set {setting}: {cause}"))?)
}

/// Applies one `--java-debug BOT[=PORT]`. In a team, only the leader waits for the debugger.
fn debug(setup: &mut BattleSetup, target: &str) -> Result<(), AnyError> {
    let (bot, port) = target.rsplit_once('=').unwrap_or((target, USUAL_DEBUG_PORT));
    let port = port.parse::<NonZero<u16>>().map_err(|_| "a port is from 1 to 65535")?.get();
    let entry = setup.entry_index(bot)?;
    let BattleEntry { name, members, .. } = &mut setup.entries[entry];
    if members[0].recipe.as_process().is_none() || members[0].recipe.facts().rules != RuleSet::Classic {
        return Err(format!("`{name}` is not a Java robot").into());
    }
    members[0].debug_port = Some(port);
    super::note(format_args!("{name} waits for a debugger to attach to 127.0.0.1:{port}"));
    Ok(())
}

/// A file that belongs to one bot of a battle.
#[derive(Clone, PartialEq)]
pub struct BotFileArgument {
    bot: String,
    file: PathBuf,
}

impl BotFileArgument {
    pub fn file(&self) -> &Path {
        &self.file
    }

    pub fn tank(&self, setup: &BattleSetup) -> Result<TankId, InputError> {
        let entry = setup.entry_index(&self.bot)?;
        if setup.entries[entry].is_team() {
            return Err(format!("`{}` is a team; learned data belongs to a single bot", self.bot).into());
        }
        if setup.entries[entry].members[0].recipe.as_teachable().is_none() {
            return Err(format!("`{}`: {CANNOT_BE_TAUGHT}", setup.entries[entry].name).into());
        }
        Ok(setup.entries[..entry].iter().map(|entry| entry.members.len()).sum())
    }
}

impl std::str::FromStr for BotFileArgument {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parts = text.split_once('=').filter(|(_, file)| !file.is_empty());
        parts
            .map(|(bot, file)| Self { bot: bot.into(), file: file.into() })
            .ok_or("expected BOT=FILE, such as 1=learned.json")
    }
}
