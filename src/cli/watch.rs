//! `wavetank watch`, and `wavetank` with no command or with only files.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Args;

use super::battle::BattleArgs;
use super::options::SharedBattleArgs;
use super::window::{graphics_card, last_battle, load_files, open, window_system};
use super::{Failure, Outcome, Output, check_distinct_paths, note};
use crate::files::{self, InputError};
use crate::frame::RoundAndTurn;
use crate::recording::Recording;
use crate::replay::{self, BattleOrReplay, ReplayReader, SCREENSHOT};
use crate::roster::BotLoader;
use crate::rules::RuleSet;
use crate::system;
use crate::view::View;

/// The moment that `--screenshot` shows without `--at`. By then the first shots are in the air.
const SCREENSHOT_MOMENT: RoundAndTurn = RoundAndTurn { round: 1, turn: 100 };

/// Watch a battle in the window
#[derive(Args)]
#[command(after_help = "\
Examples:
  wavetank watch true-surfer knn --seed 7 --at 3:250
  wavetank watch melee                      a preset, or a battle file
  wavetank watch duel.replay                or Robocode's .xml, or Tank Royale's .battle.gz
  wavetank watch sample.Walls champion      a robot in your Robocode, or the path of a jar
  wavetank watch --rules jrobots --mode double")]
pub struct WatchArgs {
    /// Names or paths of bots, or one battle file, situation, preset, replay or recording [default: true-surfer guessfactor]
    #[arg(value_name = "BOT")]
    bots: Vec<String>,
    #[command(flatten)]
    options: SharedBattleArgs,
    /// Open paused at this turn, or at the end of its round if that comes first
    #[arg(long, value_name = "ROUND:TURN")]
    at: Option<RoundAndTurn>,
    /// The view to open in [default: the last one used]
    #[arg(long)]
    view: Option<View>,
    /// Save the window as a PNG file and exit. Without --at, it shows 1:100
    #[arg(long, value_name = "FILE")]
    screenshot: Option<PathBuf>,
}

impl WatchArgs {
    pub fn run(self, roster: &BotLoader) -> Outcome {
        let roster = &self.options.guests.open(roster)?;
        let show = match replay_among(&self.bots, roster) {
            Some(_) if self.options != SharedBattleArgs::default() => {
                return Err(InputError::new(
                    "a replay is a finished battle: only --at, --view and --screenshot apply to it",
                )
                .into());
            }
            Some(path) => BattleOrReplay::Replay(Box::new(ReplayReader::open(path)?)),
            None if self.bots.is_empty() => {
                let mut bots = self.options.game.usual_bots();
                bots.truncate(bots.len().saturating_sub(self.options.guests.count()));
                BattleOrReplay::Battle(self.options.setup(roster, &bots)?)
            }
            None => BattleOrReplay::Battle(self.options.setup(roster, &self.bots)?),
        };
        let rounds = match &show {
            BattleOrReplay::Battle(setup) => setup.rounds,
            BattleOrReplay::Replay(replay) => replay.timeline().header.rounds,
        };
        if let Some(at) = self.at.filter(|at| at.round > rounds) {
            return Err(
                InputError::new(format!("--at names round {}, but the battle has only {rounds}", at.round)).into()
            );
        }
        self.screenshot.iter().try_for_each(|file| SCREENSHOT.check(file))?;
        check_distinct_paths(self.screenshot.iter().chain(&self.options.record).map(PathBuf::as_path))?;
        check_display()?;
        graphics_card().map_err(|why| match self.screenshot {
            Some(_) => InputError::new(why).into(),
            None => Failure::NoGraphics(why),
        })?;
        let is_situation = matches!(&show, BattleOrReplay::Battle(setup) if setup.situation.is_some());
        let at = self.at.or((self.screenshot.is_some() && !is_situation).then_some(SCREENSHOT_MOMENT));
        open(roster, Ok(show), at, self.view, self.screenshot, self.options.record)?;
        Ok(ExitCode::SUCCESS)
    }
}

/// A lone file that is no bot or battle is taken for a replay, whatever it is called.
pub fn replay_among<'a>(names: &'a [String], roster: &BotLoader) -> Option<&'a Path> {
    let [name] = names else { return None };
    let path = Path::new(name);
    (!roster.knows(name)
        && (path.is_file() || files::has_extension(path, replay::EXTENSION) || Recording::is_named(path)))
    .then_some(path)
}

pub fn default_battle(roster: &BotLoader, out: Output) -> Outcome {
    if let Err(why) = window_system() {
        note(format_args!("{why}, so the default battle plays in the terminal."));
        return BattleArgs::between(&RuleSet::default().game().usual_bots).run(roster, out);
    }
    prepare_for_desktop()?;
    let roster = &roster.refreshed();
    let say_why = |why: &InputError| note(format_args!("the last battle cannot be fought again: {why}"));
    let last = last_battle(roster).and_then(|last| last.inspect_err(say_why).ok());
    // If a default bot is broken, the window reports it, since the user can pick other bots there.
    let setup =
        last.map_or_else(|| SharedBattleArgs::default().setup(roster, &RuleSet::default().game().usual_bots), Ok);
    open(roster, setup.map(BattleOrReplay::Battle), None, None, None, None)?;
    Ok(ExitCode::SUCCESS)
}

/// Opens the files that a desktop passes when they are dropped on the program. The window shows any error.
pub fn dropped_files(roster: &BotLoader, paths: &[PathBuf]) -> Outcome {
    check_display()?;
    prepare_for_desktop()?;
    open(roster, load_files(roster, paths, None), None, None, None, None)?;
    Ok(ExitCode::SUCCESS)
}

fn check_display() -> Result<(), InputError> {
    let refusal = |why| InputError::new(format!("{why}, so there can be no window; `wavetank battle` needs none"));
    window_system().map(drop).map_err(refusal)
}

/// For the commands that a double click can give.
fn prepare_for_desktop() -> Result<(), Failure> {
    system::prepare_for_window();
    graphics_card().map(drop).map_err(Failure::NoGraphics)
}
