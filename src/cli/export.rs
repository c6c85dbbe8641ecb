//! `wavetank export`

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;
use indicatif::{ProgressBar, ProgressStyle};

use super::battle::cannot_record;
use super::options::apply_setting;
use super::rules::RuleOptions;
use super::watch::replay_among;
use super::{Outcome, Output, note, within};
use crate::app::{Clip, ClipFormat, ExportError, OverlaySwitches};
use crate::battle::{Battle, BattleSetup, WarningPrinter};
use crate::bot::{BotDataSnapshot, SavedDataMode};
use crate::files::InputError;
use crate::frame::RoundAndTurn;
use crate::replay::{Recorder, ReplayHeader, ReplayReader, Timeline};
use crate::roster::BotLoader;
use crate::view::View;

/// Save a part of a replay or a battle as a GIF or a video
///
/// It needs no display. A video needs ffmpeg.
#[derive(Args)]
#[command(after_help = "\
Examples:
  wavetank export duel.replay --from 1:60 --to 1:150 --out duel.gif
  wavetank export champion knn --seed 7 --overlays danger,paths --out champion.mp4
  wavetank export melee --view watch --speed 60 --out melee.webm")]
pub struct ExportArgs {
    /// A replay, or the bots, battle file or preset of a battle to fight
    #[arg(value_name = "BOT", required = true)]
    bots: Vec<String>,
    /// The file to write, whose name ends in .gif, .mp4 or .webm
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// The first turn
    #[arg(long, value_name = "ROUND:TURN", default_value = "1:0")]
    from: RoundAndTurn,
    /// The last turn [default: the end of the round that it starts in]
    #[arg(long, value_name = "ROUND:TURN")]
    to: Option<RoundAndTurn>,
    /// The view whose overlays to draw
    #[arg(long, default_value = "surfing")]
    view: View,
    /// The overlays to draw instead, by their names in the window, or `none`
    #[arg(long, value_name = "NAME,…", value_delimiter = ',', conflicts_with = "view")]
    overlays: Option<Vec<String>>,
    /// The tank whose thinking the overlays show, counted from 1
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = within(1..=256))]
    tank: u32,
    /// The width in pixels, from 320 to 3840. The height follows from the field's shape
    #[arg(long, value_name = "PIXELS", default_value_t = Clip::USUAL_WIDTH, value_parser = within(Clip::WIDTHS))]
    width: u32,
    /// Frames a second, up to 50
    #[arg(long, value_name = "N", default_value_t = Clip::USUAL_FRAME_RATE, value_parser = within(Clip::FRAME_RATES))]
    fps: u32,
    /// Turns a second, up to 1000 [default: 30, or 50 in Jrobots]
    #[arg(long, value_name = "N", value_parser = within(Clip::SPEEDS))]
    speed: Option<u32>,
    /// The battle's seed [default: random]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Change a parameter of a bot, as for `battle`
    #[arg(long, value_name = "BOT.PARAMETER=VALUE")]
    set: Vec<String>,
    #[command(flatten)]
    game: RuleOptions,
}

impl ExportArgs {
    pub fn run(self, roster: &BotLoader, out: Output) -> Outcome {
        ClipFormat::check(&self.out).map_err(InputError::new)?;
        let to = self.to.unwrap_or(RoundAndTurn { turn: u32::MAX, ..self.from });
        let timeline = match replay_among(&self.bots, roster) {
            Some(_) if self.seed.is_some() || !self.set.is_empty() || self.game != RuleOptions::default() => {
                return Err(InputError::new("a replay is a finished battle: its seed, bots and rules are fixed").into());
            }
            Some(path) => read_until(ReplayReader::open(path)?, to)?,
            None => fight_until(self.setup(roster)?, to)?,
        };
        let clip = self.clip(timeline, to)?;

        let frames = clip.frame_count().map_err(InputError::new)?;
        let style = ProgressStyle::with_template("{wide_bar} frame {pos}/{len}, {eta} left").expect("it is valid");
        let progress = ProgressBar::new(frames as u64).with_style(style);
        let saved = clip.export(&self.out, |done| {
            progress.set_position(done as u64);
            ControlFlow::Continue(())
        });
        progress.finish_and_clear();
        let (saved, size) = (saved.map_err(InputError::new)?, clip.size());
        let seconds = frames as f64 / f64::from(self.fps);
        writeln!(out, "Saved {saved}: {} × {}, {seconds:.1} s, seed {}.", size.x, size.y, clip.timeline.header.seed)?;
        Ok(ExitCode::SUCCESS)
    }

    fn setup(&self, roster: &BotLoader) -> Result<BattleSetup, InputError> {
        let mut setup = roster.setup(&self.bots)?;
        setup.override_with(None, self.seed, self.game.into())?;
        for setting in &self.set {
            apply_setting(&mut setup, setting)?;
        }
        Ok(setup)
    }

    fn clip(&self, timeline: Timeline, to: RoundAndTurn) -> Result<Clip, InputError> {
        let (tanks, rules) = (timeline.header.line_up.tanks.len(), timeline.header.physics.rules);
        if self.tank as usize > tanks {
            return Err(format!("--tank {}: the battle has only {tanks} tanks", self.tank).into());
        }
        let mut clip = Clip::of_round(timeline, self.from.round);
        clip.overlays.view = self.view;
        if let Some(names) = &self.overlays {
            let names: Vec<_> = names.iter().map(|name| name.trim()).filter(|name| *name != "none").collect();
            clip.overlays = OverlaySwitches::only(&names, rules).map_err(|cause| format!("--overlays: {cause}"))?;
        }
        let turns_a_second = self.speed.unwrap_or(clip.turns_a_second);
        let (chosen, width) = (self.tank as usize - 1, self.width);
        Ok(Clip { from: self.from, to, chosen, width, frames_a_second: self.fps, turns_a_second, ..clip })
    }
}

fn read_until(mut replay: ReplayReader, last: RoundAndTurn) -> Result<Timeline, InputError> {
    if replay.cut_short {
        note(format_args!("warning: {} is cut short, so its battle ends early.", replay.path.display()));
    }
    while replay.timeline().round(last.round.saturating_add(1)).is_none() && replay.read_more()? {}
    Ok(replay.timeline().clone())
}

/// Bots start from the data that they have saved, and what they save in this battle is dropped.
fn fight_until(setup: BattleSetup, last: RoundAndTurn) -> Result<Timeline, InputError> {
    if last.round > setup.rounds {
        return Err(InputError::new(ExportError::NoSuchRound { round: last.round, last: setup.rounds }));
    }
    let (mut recorder, mut warnings) =
        (Recorder::new(ReplayHeader::from(&setup)), WarningPrinter::new(&setup.line_up()));
    let options = setup.run_options(true, SavedDataMode::Again(BotDataSnapshot::default()));
    let mut battle = Battle::with_options(setup, options);
    loop {
        warnings.tell(&battle, note);
        recorder.record(battle.frame()).map_err(cannot_record)?;
        if battle.has_reached(last) || !battle.advance() {
            return Ok(recorder.timeline().clone());
        }
    }
}
