//! `wavetank battle`

use std::process::ExitCode;

use clap::Args;
use indicatif::{ProgressBar, ProgressStyle};

use super::audit::XRayCorrection;
use super::options::{BotFileArgument, SharedBattleArgs};
use super::results::BattleReport;
use super::{Outcome, Output, PROGRAMS, check_distinct_paths, note, write_json};
use crate::audit::AuditSummary;
use crate::battle::{Battle, TurnTimeSummary, WarningPrinter};
use crate::bot::debug_info::ConsoleLineKind;
use crate::bot::{BattleRunOptions, Detail, SavedDataMode};
use crate::files::{self, InputError, OutputFileKind};
use crate::frame::{Frame, LineUp};
use crate::replay::{Recorder, ReplayHeader};
use crate::roster::BotLoader;
use crate::tactics::{LEARNED, enemies_in};

/// Fight a battle with no window, and print the results
#[derive(Args, Default)]
#[command(after_help = "\
Examples:
  wavetank battle true-surfer head-on --rounds 200 --json
  wavetank battle true-surfer linear --set true-surfer.distance=400
  wavetank battle true-surfer knn --audit --record duel.replay")]
pub struct BattleArgs {
    /// Names or paths of bots, or one battle file, situation or preset
    #[arg(value_name = "BOT", required_unless_present = "listen")]
    bots: Vec<String>,
    #[command(flatten)]
    options: SharedBattleArgs,
    /// Print one JSON object instead of a table
    #[arg(long)]
    json: bool,
    /// Also check each bot's waves against the true ones, and time its scans. A Java robot's are found in its memory
    #[arg(long)]
    audit: bool,
    /// Say how to read a Java robot's waves, in the words that --audit prints. `none` is a reading too
    #[arg(long, value_name = "BOT surfs|aims READING", requires = "audit", help_heading = PROGRAMS)]
    xray: Vec<XRayCorrection>,
    /// Also give each bot's score, shots and hits in every round
    #[arg(long)]
    by_round: bool,
    /// Show what the bots print, on standard error
    #[arg(long)]
    console: bool,
    /// Save what a bot has learned by the end, for `--learned`
    #[arg(long, value_name = "BOT=FILE")]
    save_learned: Vec<BotFileArgument>,
}

impl BattleArgs {
    pub fn between(bots: &[&str]) -> Self {
        Self { bots: bots.iter().map(ToString::to_string).collect(), ..Self::default() }
    }

    pub fn run(self, roster: &BotLoader, out: Output) -> Outcome {
        let roster = &self.options.guests.open(roster)?;
        let mut setup = self.options.setup(roster, &self.bots)?;
        if self.audit && !setup.physics.game().has_waves() {
            return Err(InputError::new("--audit checks waves and radars, which Jrobots does not have").into());
        }
        let corrections = XRayCorrection::requests(&self.xray, &setup)?;
        let mut saves = Vec::new();
        for save in &self.save_learned {
            LEARNED.check(save.file())?;
            saves.push((save.tank(&setup)?, save.file()));
        }

        check_distinct_paths(saves.iter().map(|(_, file)| *file).chain(self.options.record.as_deref()))?;

        self.options.guests.greet(roster, &mut setup);
        if let Some(situation) = &setup.situation {
            let moment = situation.moment(&setup.physics);
            note(format_args!("the bots take over in {moment}; the results include what came before"));
        }
        let line_up = setup.line_up();
        let style = ProgressStyle::with_template("{msg} {wide_bar} round {pos}/{len}, {eta} left")
            .expect("the template is valid");
        let progress =
            ProgressBar::new(setup.rounds.into()).with_style(style).with_message(format!("seed {}", setup.seed));
        let mut audit = self.audit.then(|| AuditSummary::new(&line_up));
        let mut recorder = self.options.record.is_some().then(|| Recorder::new(ReplayHeader::from(&setup)));
        let mut rounds = Vec::new();
        let mut warnings = WarningPrinter::new(&line_up);
        let mut times = vec![TurnTimeSummary::default(); line_up.sides.len()];
        let reads_waves = audit.is_some() || recorder.is_some();
        let (observed, timed) = (reads_waves || self.console, reads_waves || self.json || setup.skips_turns);
        let usual = setup.run_options(observed, SavedDataMode::Lasting(None));
        let mut battle = Battle::with_options(setup.clone(), BattleRunOptions { timed, reads_waves, ..usual });
        corrections.iter().for_each(|(tank, request)| drop(battle.inspect(*tank, request)));
        loop {
            for (tank, info) in line_up.tanks.iter().enumerate().filter(|_| timed) {
                battle.turn_time(tank).into_iter().for_each(|time| times[info.side].add(battle.moment(), time));
            }
            if observed {
                let frame = battle.frame_with(if recorder.is_some() { Detail::Whole } else { Detail::Outline });
                if self.console {
                    prints(&frame, &line_up, &battle).for_each(|line| progress.suspend(|| note(line)));
                }
                audit.iter_mut().for_each(|audit| audit.add(&frame));
                recorder.as_mut().map(|recorder| recorder.record(frame)).transpose().map_err(cannot_record)?;
            }
            warnings.tell(&battle, |warning| progress.suspend(|| note(warning)));
            if battle.round_is_over() {
                progress.inc(1);
                rounds.extend(self.by_round.then(|| line_up.by_side(battle.round_tallies())));
            }
            if !battle.advance() {
                break;
            }
        }
        progress.finish_and_clear();

        if let Some((recorder, path)) = recorder.as_mut().zip(self.options.record.as_deref()) {
            recorder.finish(battle.hash());
            let saved = recorder.timeline().save(path)?;
            saved.earlier.is_some().then(|| note(format_args!("the replay is saved in {saved}")));
        }
        for (tank, file) in saves {
            // If the bot started from this file, the new data includes the old, unless the old covered more enemies.
            let learned = battle.learned(tank).unwrap_or_default();
            let goes_on = setup.tanks().nth(tank).is_some_and(|(_, member)| member.learned == Some(files::place(file)))
                && std::fs::read_to_string(file).is_ok_and(|old| enemies_in(&old) <= enemies_in(&learned));
            let kind = if goes_on { OutputFileKind { is_precious: |_| false, ..LEARNED } } else { LEARNED };
            let saved = kind.save(file, learned.as_bytes())?;
            note(format_args!("what {} learned is saved in {saved}", line_up.tanks[tank].name));
        }
        let results = BattleReport::new(&setup, &line_up, &battle, &warnings, audit.as_ref(), &rounds, &times);
        if self.json {
            write_json(out, &results)?;
        } else {
            write!(out, "{results}")?;
        }
        Ok(ExitCode::SUCCESS)
    }
}

/// The lines that the bots printed in a frame. Errors and warnings are left out, since they go to the terminal anyway.
fn prints(frame: &Frame, line_up: &LineUp, battle: &Battle) -> impl Iterator<Item = String> {
    frame.tanks.iter().zip(&line_up.tanks).flat_map(|(tank, info)| {
        let is_warning = |text: &str| {
            battle.faults().any(|(_, fault)| fault.0 == text) || battle.warnings().any(|(_, said)| said.text == text)
        };
        let lines = tank
            .debug_info
            .log
            .iter()
            .filter(move |line| line.level != ConsoleLineKind::Commentary && !is_warning(&line.text));
        lines.map(|line| format!("{}:{} {}: {}", frame.moment.round, frame.moment.turn, info.name, line.text))
    })
}

pub fn cannot_record(error: std::io::Error) -> InputError {
    InputError::new(format!("the battle cannot be recorded in the temporary folder: {error}"))
}
