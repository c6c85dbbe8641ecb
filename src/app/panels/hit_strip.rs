//! The strip under the arena that answers "Why was I hit?" in words, and makes a test of the hit.

use std::path::Path;

use bevy::prelude::{MessageWriter, Res, ResMut};
use bevy_egui::egui::{Label, Ui};

use super::RootUi;
use super::layout::strip;
use super::widgets::{caption, percent, row, signed, text};
use crate::app::notice::Notice;
use crate::app::session::{BattleCommand, LiveEditedBots};
use crate::app::shown::{ExplainedHit, ShownBattle, WhatIf};
use crate::app::theme;
use crate::audit::{DodgeFailureCause, HitAnalysis};
use crate::battle::{Expectation, Situation};
use crate::bot::TankId;
use crate::files::{self, InputError};
use crate::frame::RoundAndTurn;
use crate::roster::{SITUATION_EXTENSION, TESTS_FOLDER, save_situation};

/// A test lasts this many turns past its hit, since a tank that flees the bullet can be caught by it later.
const TURNS_TO_GET_CLEAR: u32 = 10;

pub(super) fn show(
    mut root: ResMut<RootUi>,
    battle: Res<ShownBattle>,
    tuning: Option<Res<LiveEditedBots>>,
    mut commands: MessageWriter<BattleCommand>,
    mut notices: MessageWriter<Notice>,
) {
    let Some(ExplainedHit { victim, analysis, .. }) = battle.explained_hit else { return };
    let (verdict, detail) = explain(&analysis, battle.reports_waves(victim));
    strip("hit", theme::ALARM, 66.0).show(&mut root, |ui| {
        let question = format!("Why was {} hit on turn {}?", battle.line_up.tanks[victim].name, analysis.hit_on);
        let buttons = |ui: &mut Ui| {
            if ui.button("Close").on_hover_text("Put this explanation away").clicked() {
                commands.write(BattleCommand::StopExplaining);
            }
            if ui.button("Go to the hit").on_hover_text("Move the playhead from the shot to its impact").clicked() {
                commands.write(BattleCommand::Seek(RoundAndTurn { round: battle.round.number, turn: analysis.hit_on }));
            }
            let help = "Save this shot in the `tests` folder, as a test that passes once the bot dodges it";
            if let Some(tuning) = tuning.filter(|tuning| !tuning.has_driver())
                && ui.button("Make it a test").on_hover_text(help).clicked()
            {
                notices.write(save_test(&battle, &tuning, victim, &analysis).map_or_else(Notice::new, Notice::new));
            }
        };
        row(ui, 24.0, |ui| caption(ui, question), buttons);
        ui.horizontal_wrapped(|ui| {
            ui.label(text(format!("{verdict}."), theme::bold(14.0), theme::TEXT));
            ui.add(Label::new(text(detail, theme::regular(12.5), theme::TEXT)).wrap());
        });
    });
}

/// The test begins with the bullet in the air, so it is the same shot whatever becomes of either bot.
fn save_test(
    battle: &ShownBattle,
    tuning: &LiveEditedBots,
    tank: TankId,
    hit: &HitAnalysis,
) -> Result<String, InputError> {
    // A bullet that hit as it left has no such turn.
    let turn = (hit.wave.fired + 1).min(hit.hit_on - 1);
    let (frame, moment) = (battle.round.first + turn as usize, RoundAndTurn { round: battle.round.number, turn });
    let what_if =
        WhatIf { frame, moment, changes: tuning.changes_after(frame), is_in_force: true, has_been_played: false };
    let bullet = Some(hit.wave.bullet).filter(|_| turn > hit.wave.fired);
    let expectations = vec![Expectation::NotHit { tank, turns: hit.hit_on - turn + TURNS_TO_GET_CLEAR, bullet }];
    let setup = tuning.setup_for(&what_if, Situation { expectations, ..Situation::default() })?;

    let bot = battle.line_up.tanks[tank].short_name().replace(|char: char| !char.is_alphanumeric(), "-");
    let name = format!("{bot}-hit-{}-{}-{}.{SITUATION_EXTENSION}", setup.seed, moment.round, hit.hit_on);
    let folder = files::place(Path::new(TESTS_FOLDER));
    std::fs::create_dir_all(&folder).map_err(|error| files::cannot_save(&folder, &error))?;
    let saved = save_situation(&setup, &folder.join(name))?;
    Ok(format!("Saved {saved}. `wavetank test` fails until the bot dodges this shot."))
}

fn explain(analysis: &HitAnalysis, reports_waves: bool) -> (&'static str, String) {
    let bullet = format!("The bullet came at GF {}", signed(analysis.guess_factor));
    match analysis.blame {
        DodgeFailureCause::NeverSeen if !reports_waves => {
            ("It reports no waves", format!("{bullet}. Whether it saw the shot, only the bot knows."))
        }
        DodgeFailureCause::NeverSeen => {
            ("The wave was never seen", format!("{bullet}, on a wave that it did not believe in."))
        }
        DodgeFailureCause::NoTime { turns } => {
            let reach = analysis.reach.map_or(String::new(), |reach| {
                format!(", and could reach only GF {} to {}", signed(reach.low), signed(reach.high))
            });
            ("There was no time to leave", format!("{bullet}. It had {turns} turns for this wave{reach}."))
        }
        DodgeFailureCause::RatedSafe { danger: Some(danger) } => (
            "The spot was rated safe",
            format!(
                "{bullet}, which it rated at {} of this wave's worst danger. It chose to be there.",
                percent(danger, 0)
            ),
        ),
        DodgeFailureCause::RatedSafe { danger: None } => {
            ("The spot was rated safe", format!("{bullet}. It saw the wave, but rates no spot above another."))
        }
        DodgeFailureCause::FellShort { ended_at } => (
            "It did not get where it meant to",
            format!(
                "{bullet}. It was making for GF {}, and had got to {}.",
                signed(analysis.goal.unwrap_or(ended_at)),
                signed(ended_at)
            ),
        ),
    }
}
