//! The list of a Lab run's battles. Clicking one opens it in the arena.

use bevy_egui::egui::{Align2, CursorIcon, ScrollArea, Sense, Ui, WidgetInfo, WidgetType, vec2};
use itertools::Itertools;

use crate::app::experiment::LabRun;
use crate::app::panels::widgets::{heading, percent};
use crate::app::theme;
use crate::battle::BattleSetup;
use crate::lab::StoredBattleResult;

const LINE_HEIGHT: f32 = 20.0;

/// Lists each finished battle for which `tag` returns a prefix for its line. Returns the battle that was clicked.
pub fn show(
    ui: &mut Ui,
    experiment: &LabRun,
    tag: impl Fn(usize, &StoredBattleResult) -> Option<String>,
) -> Option<BattleSetup> {
    let (finished, planned) = (experiment.finished, experiment.jobs.len());
    heading(ui, &format!("{finished} OF {planned} BATTLES · click one to watch it"));
    let listed = experiment.fought().filter_map(|(index, record)| Some((index, record, tag(index, record)?)));
    let (listed, mut picked) = (listed.collect_vec(), None);
    ui.spacing_mut().item_spacing.y = 0.0;
    ScrollArea::vertical().auto_shrink(false).show_rows(ui, LINE_HEIGHT, listed.len(), |ui, rows| {
        for (index, record, tag) in &listed[rows] {
            if line(ui, record, tag) {
                picked = Some(experiment.jobs[*index].setup());
            }
        }
    });
    picked
}

fn line(ui: &mut Ui, record: &StoredBattleResult, tag: &str) -> bool {
    let bots =
        record.bots.iter().zip(record.shares()).map(|(bot, share)| format!("{} {}", bot.name, percent(share, 1)));
    let words = format!("{tag}{}", bots.format("  ·  "));
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), LINE_HEIGHT), Sense::CLICK);
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, format!("Watch {words}")));
    if response.hovered() {
        ui.painter().rect_filled(rect, 3.0, theme::LINE);
    }
    let inside = rect.shrink2(vec2(6.0, 0.0));
    let seed = format!("seed {}", record.seed);
    let seed =
        ui.painter().text(inside.right_center(), Align2::RIGHT_CENTER, seed, theme::monospace(11.5), theme::MUTED);
    let ink = if record.bots.iter().any(|bot| bot.error.is_some()) { theme::ALARM } else { theme::TEXT };
    let room = inside.with_max_x(seed.left() - 10.0);
    ui.painter_at(room).text(room.left_center(), Align2::LEFT_CENTER, &words, theme::regular(12.5), ink);
    response.on_hover_cursor(CursorIcon::PointingHand).on_hover_text("Watch this battle").clicked()
}
