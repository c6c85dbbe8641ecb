//! The panels around the arena, and what goes in each.

use bevy::prelude::*;
use bevy_egui::egui::{Color32, Frame, Margin, Panel, ScrollArea, Sense, Stroke, WidgetInfo, WidgetType};

use super::inspector::Inspector;
use super::tune::TunePanel;
use super::{RootUi, audit, events, memory, standings, timeline, transport};
use crate::app::overlays::OverlaySwitches;
use crate::app::session::{BattleCommand, PlaybackControl, PlaybackSpeed};
use crate::app::shown::ShownBattle;
use crate::app::{scoreboard, theme};
use crate::view::View;

const LEFT_WIDTH: f32 = 218.0;
const SCOREBOARD_WIDTH: f32 = 272.0;
pub const RIGHT_WIDTH: f32 = 316.0;

pub fn fixed(panel: Panel, size: f32, margin: Margin) -> Panel {
    panel.resizable(false).exact_size(size).frame(Frame::new().fill(theme::PANEL).inner_margin(margin))
}

/// A strip under the arena with room for contents of this height. The arena makes room for it, so it covers nothing.
pub fn strip(name: &'static str, edge: Color32, height: f32) -> Panel {
    let frame = Frame::new().fill(theme::CARD).stroke(Stroke::new(1.0, edge)).corner_radius(8);
    let frame =
        frame.inner_margin(Margin::symmetric(12, 6)).outer_margin(Margin { left: 10, right: 10, top: 0, bottom: 6 });
    Panel::bottom(name)
        .resizable(false)
        .exact_size(height + frame.total_margin().sum().y)
        .show_separator_line(false)
        .frame(frame)
}

pub(super) fn has_side_panels(overlays: Res<OverlaySwitches>) -> bool {
    !overlays.view.has_scoreboard()
}

/// The What if panel takes the place of the left panel, or of the scoreboard.
pub(super) fn has_no_what_if(battle: Option<Res<ShownBattle>>) -> bool {
    battle.is_none_or(|battle| battle.what_if.is_none())
}

pub(super) fn bottom(
    mut root: ResMut<RootUi>,
    battle: Res<ShownBattle>,
    playhead: Res<PlaybackControl>,
    mut playback: ResMut<PlaybackSpeed>,
    mut commands: MessageWriter<BattleCommand>,
) {
    fixed(Panel::bottom("bottom"), 104.0, Margin::ZERO).show(&mut root, |ui| {
        fixed(Panel::left("transport"), LEFT_WIDTH, Margin::symmetric(14, 10))
            .show_separator_line(false)
            .show(ui, |ui| transport::show(ui, &battle, &playhead, &mut playback, &mut commands));
        let margin = Margin::symmetric(14, 10);
        Frame::new().inner_margin(margin).show(ui, |ui| timeline::show(ui, &battle, &playhead, &mut commands));
    });
}

pub(super) fn left(
    mut root: ResMut<RootUi>,
    battle: Res<ShownBattle>,
    overlays: Res<OverlaySwitches>,
    mut commands: MessageWriter<BattleCommand>,
) {
    fixed(Panel::left("left"), LEFT_WIDTH, Margin { left: 10, right: 6, top: 12, bottom: 6 }).show(&mut root, |ui| {
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.set_width(LEFT_WIDTH - 24.0);
            standings::show(ui, &battle, &mut commands);
            memory::show_summary(ui, &battle, &mut commands);
            if overlays.view == View::Surfing {
                audit::show(ui, &battle);
            }
            events::show(ui, &battle, &mut commands);
        });
    });
}

pub(super) fn right(
    mut root: ResMut<RootUi>,
    battle: Res<ShownBattle>,
    playhead: Res<PlaybackControl>,
    overlays: Res<OverlaySwitches>,
    mut inspector: Local<Inspector>,
    mut tune: TunePanel,
    mut commands: MessageWriter<BattleCommand>,
) {
    fixed(Panel::right("right"), RIGHT_WIDTH, Margin { left: 14, right: 6, top: 8, bottom: 6 }).show(&mut root, |ui| {
        inspector.show(ui, &battle, &playhead, overlays.view, &mut commands);
        tune.show(ui, &battle, &playhead, &mut commands);
    });
}

pub(super) fn scoreboard(mut root: ResMut<RootUi>, battle: Res<ShownBattle>) {
    fixed(Panel::left("scoreboard"), SCOREBOARD_WIDTH, Margin { top: 8, ..Margin::ZERO }).show(&mut root, |ui| {
        let (response, painter) = ui.allocate_painter(ui.available_size(), Sense::hover());
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Other, true, "Scoreboard"));
        response.on_hover_text_at_pointer("Each side's rounds won, its share of all points, and its tanks' energy");
        scoreboard::paint_column(&painter, &battle);
    });
}
