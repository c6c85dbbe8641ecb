//! The card over the arena that answers "Why was I hit?" in words.

use bevy::prelude::{MessageWriter, Res};
use bevy_egui::egui::{Align2, Area, Frame, Stroke, vec2};

use super::RootUi;
use super::widgets::{caption, percent, row, signed, text};
use crate::app::camera::ArenaView;
use crate::app::session::BattleCommand;
use crate::app::shown::{ExplainedHit, ShownBattle};
use crate::app::theme;
use crate::audit::{DodgeFailureCause, HitAnalysis};
use crate::frame::RoundAndTurn;

pub(super) fn show(
    root: Res<RootUi>,
    battle: Res<ShownBattle>,
    view: Res<ArenaView>,
    mut commands: MessageWriter<BattleCommand>,
) {
    let Some(ExplainedHit { victim, analysis, .. }) = battle.explained_hit else { return };
    let (verdict, detail) = explain(&analysis, battle.reports_waves(victim));
    // The card goes in the corner that lies furthest from the bullet's line.
    let room = view.room.shrink(16.0);
    let line = [0.0, 0.5, 1.0].map(|along| view.to_window(analysis.wave.origin.lerp(analysis.impact, along)));
    let clearance = |corner: &Align2| {
        let card = corner.align_size_within_rect(vec2(330.0, 130.0), room);
        line.iter().map(|&point| card.distance_to_pos(point)).fold(f32::MAX, f32::min)
    };
    let corners = [Align2::LEFT_TOP, Align2::RIGHT_TOP, Align2::LEFT_BOTTOM, Align2::RIGHT_BOTTOM];
    let corner = corners.into_iter().max_by(|a, b| clearance(a).total_cmp(&clearance(b))).unwrap_or(Align2::LEFT_TOP);

    Area::new("verdict".into()).pivot(corner).fixed_pos(corner.pos_in_rect(&room)).show(root.ctx(), |ui| {
        Frame::popup(ui.style()).stroke(Stroke::new(1.0, theme::ALARM)).inner_margin(12).show(ui, |ui| {
            ui.set_width(306.0);
            caption(ui, format!("Why was {} hit on turn {}?", battle.line_up.tanks[victim].name, analysis.hit_on));
            ui.label(text(verdict, theme::bold(15.0), theme::TEXT));
            ui.label(text(detail, theme::regular(12.5), theme::TEXT));
            row(
                ui,
                24.0,
                |_| {},
                |ui| {
                    if ui.button("Close").on_hover_text("Put this explanation away").clicked() {
                        commands.write(BattleCommand::StopExplaining);
                    }
                    if ui
                        .button("Go to the hit")
                        .on_hover_text("Move the playhead from the shot to its impact")
                        .clicked()
                    {
                        commands.write(BattleCommand::Seek(RoundAndTurn {
                            round: battle.round.number,
                            turn: analysis.hit_on,
                        }));
                    }
                },
            );
        });
    });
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
