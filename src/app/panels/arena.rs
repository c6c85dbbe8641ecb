//! The egui side of the arena: its area in the window, and its mouse input.

use bevy::prelude::{MessageWriter, Res, ResMut};
use bevy_egui::egui::{self, PointerButton, PopupAnchor, Response, Sense, Tooltip};

use super::what_if::{WhatIfPanel, handles};
use super::widgets::text;
use super::{RootUi, hover};
use crate::app::camera::ArenaView;
use crate::app::overlays::OverlaySwitches;
use crate::app::session::{BattleCommand, LiveEditedBots, PlayState, PlaybackControl};
use crate::app::shown::ShownBattle;
use crate::app::{labels, theme};
use crate::bot::TankId;

/// A click this many points from a tank still chooses it.
const CLICK_REACH: f32 = 14.0;

pub(super) fn show(
    mut ui: ResMut<RootUi>,
    battle: Res<ShownBattle>,
    playhead: Res<PlaybackControl>,
    tuning: Option<Res<LiveEditedBots>>,
    overlays: Res<OverlaySwitches>,
    mut view: ResMut<ArenaView>,
    mut what_if: ResMut<WhatIfPanel>,
    mut commands: MessageWriter<BattleCommand>,
) {
    let size = ui.available_size();
    let (room, response) = ui.allocate_exact_size(size, Sense::CLICK | Sense::DRAG);
    view.place(battle.physics.field, room);
    // The left button is the trigger while the user has a tank in the fight.
    let driver = tuning.as_deref().filter(|tuning| tuning.has_driver() && playhead.state == PlayState::Playing);
    view.pointer = ui.pointer_hover_pos().filter(|_| response.contains_pointer()).map(|pointer| view.to_field(pointer));
    if !driver.is_some_and(LiveEditedBots::has_interactive_driver) {
        match use_mouse(&response, &battle, &mut view, driver.is_some()) {
            Some(tank) if battle.what_if_here().is_some() => what_if.selected = Some(tank),
            clicked => drop(commands.write_batch(clicked.map(BattleCommand::Choose))),
        }
    }
    labels::paint(&ui.painter_at(room), &battle, &overlays, &view);
    if playhead.state != PlayState::Paused {
        return;
    }
    if tuning.is_some() && battle.frame.verdict.is_none() {
        let change = handles::show(&ui, &battle, &view, &mut what_if);
        commands.write_batch(change.map(BattleCommand::ChangeTank));
    }
    if let Some(numbers) = hover::describe(&battle, &view).filter(|_| battle.what_if_here().is_none()) {
        Tooltip::always_open(ui.ctx().clone(), ui.layer_id(), response.id, PopupAnchor::Pointer)
            .gap(14.0)
            .show(|ui| ui.label(text(numbers, theme::monospace(11.5), theme::TEXT)));
    }
}

/// Zooms and pans, and returns the tank that was clicked.
fn use_mouse(response: &Response, battle: &ShownBattle, view: &mut ArenaView, shooting: bool) -> Option<TankId> {
    if let Some(pointer) = response.ctx.pointer_hover_pos().filter(|_| response.contains_pointer()) {
        let (wheel, pinch) = response.ctx.input(|input| (input.smooth_scroll_delta.y, input.zoom_delta()));
        let factor = pinch * (wheel / 250.0).exp2();
        if factor != 1.0 {
            view.zoom_at(pointer, factor);
        }
    }
    if response.dragged() && !(shooting && response.dragged_by(PointerButton::Primary)) {
        view.drag(response.drag_delta());
    }
    let pointer = view.pointer.filter(|_| !shooting)?;
    // While paused, a tank has a handle on it for dragging, which hides its clicks from the arena's response.
    let is_clicked = response.ctx.input(|input| input.pointer.primary_clicked());
    let reach = 1.5 * battle.tank_radius() + f64::from(CLICK_REACH / view.scale());
    let near = battle
        .poses()
        .map(|(tank, pose)| (tank, pose.position.distance(pointer)))
        .filter(|&(_, distance)| distance < reach);
    match near.min_by(|a, b| a.1.total_cmp(&b.1)) {
        Some((tank, _)) if is_clicked => return Some(tank),
        Some(_) => response.ctx.set_cursor_icon(egui::CursorIcon::PointingHand),
        None if response.double_clicked() => view.fit(),
        None => {}
    }
    None
}
