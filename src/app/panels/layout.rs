//! The three panels around the arena, and what goes in each.

use bevy::prelude::*;
use bevy_egui::egui::{Frame, Margin, Panel, ScrollArea, Sense};

use super::inspector::Inspector;
use super::tune::TunePanel;
use super::{RootUi, audit, events, standings, timeline, transport};
use crate::app::overlays::OverlaySwitches;
use crate::app::session::{BattleCommand, PlaybackControl, PlaybackSpeed};
use crate::app::shown::ShownBattle;
use crate::app::{legend, theme};

const LEFT_WIDTH: f32 = 218.0;
pub const RIGHT_WIDTH: f32 = 316.0;

pub fn fixed(panel: Panel, size: f32, margin: Margin) -> Panel {
    panel.resizable(false).exact_size(size).frame(Frame::new().fill(theme::PANEL).inner_margin(margin))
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

pub(super) fn left(mut root: ResMut<RootUi>, battle: Res<ShownBattle>, mut commands: MessageWriter<BattleCommand>) {
    fixed(Panel::left("left"), LEFT_WIDTH, Margin { left: 10, right: 6, top: 12, bottom: 6 }).show(&mut root, |ui| {
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.set_width(LEFT_WIDTH - 24.0);
            standings::show(ui, &battle, &mut commands);
            audit::show(ui, &battle);
            events::show(ui, &battle, &mut commands);
        });
    });
}

pub(super) fn right(
    mut root: ResMut<RootUi>,
    battle: Res<ShownBattle>,
    playhead: Res<PlaybackControl>,
    mut inspector: Local<Inspector>,
    mut tune: TunePanel,
    mut commands: MessageWriter<BattleCommand>,
) {
    fixed(Panel::right("right"), RIGHT_WIDTH, Margin { left: 14, right: 6, top: 8, bottom: 6 }).show(&mut root, |ui| {
        inspector.show(ui, &battle, &playhead, &mut commands);
        tune.show(ui, &battle, &playhead, &mut commands);
    });
}

pub(super) fn legend(mut root: ResMut<RootUi>, battle: Res<ShownBattle>, overlays: Res<OverlaySwitches>) {
    let strip = Panel::bottom("legend").resizable(false).exact_size(legend::HEIGHT).show_separator_line(false);
    strip.frame(Frame::new()).show(&mut root, |ui| {
        legend::paint(&ui.allocate_painter(ui.available_size(), Sense::hover()).1, &battle, &overlays);
    });
}
