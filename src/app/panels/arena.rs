//! The egui side of the arena: its area in the window, its mouse input and its buttons.

use bevy::prelude::{MessageWriter, Res, ResMut};
use bevy_egui::egui::{self, PointerButton, PopupAnchor, Rect, Response, Sense, Tooltip, vec2};

use super::widgets::text;
use super::{RootUi, hover, status};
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
    mut commands: MessageWriter<BattleCommand>,
) {
    let size = ui.available_size();
    let (room, response) = ui.allocate_exact_size(size, Sense::CLICK | Sense::DRAG);
    view.place(battle.physics.field, room);
    // The left button is the trigger while the user has a tank in the fight.
    let shooting = tuning.as_ref().is_some_and(|tuning| tuning.has_driver()) && playhead.state == PlayState::Playing;
    commands.write_batch(use_mouse(&response, &battle, &mut view, shooting).map(BattleCommand::Choose));
    if let Some(numbers) = hover::describe(&battle, &view).filter(|_| playhead.state != PlayState::Playing) {
        Tooltip::always_open(ui.ctx().clone(), ui.layer_id(), response.id, PopupAnchor::Pointer)
            .gap(14.0)
            .show(|ui| ui.label(text(numbers, theme::monospace(11.5), theme::TEXT)));
    }

    let painter = ui.painter_at(room);
    labels::paint(&painter, &battle, &overlays, &view);
    status::paint_banner(&painter, &battle, &playhead, tuning.as_deref());

    if !view.is_fitted() {
        let corner = Rect::from_min_size(room.right_top() + vec2(-58.0, 8.0), vec2(50.0, 24.0));
        if ui.place(corner, egui::Button::new("Fit")).on_hover_text("Fit the field to the window (F)").clicked() {
            view.fit();
        }
    }
    if battle.ghost.is_some() {
        let corner = Rect::from_min_size(room.left_top() + vec2(8.0, 8.0), vec2(92.0, 24.0));
        if ui
            .place(corner, egui::Button::new("Hide ghost"))
            .on_hover_text("The faint tanks are the run before the re-run; a red cross is a hit that it had")
            .clicked()
        {
            commands.write(BattleCommand::HideGhost);
        }
    }
}

/// Zooms and pans, and returns the tank that was clicked.
fn use_mouse(response: &Response, battle: &ShownBattle, view: &mut ArenaView, shooting: bool) -> Option<TankId> {
    if let Some(pointer) = response.hover_pos() {
        let (wheel, pinch) = response.ctx.input(|input| (input.smooth_scroll_delta.y, input.zoom_delta()));
        let factor = pinch * (wheel / 250.0).exp2();
        if factor != 1.0 {
            view.zoom_at(pointer, factor);
        }
    }
    view.pointer = response.hover_pos().map(|pointer| view.to_field(pointer));

    if response.dragged() && !(shooting && response.dragged_by(PointerButton::Primary)) {
        view.drag(response.drag_delta());
    }
    let pointer = view.pointer.filter(|_| !shooting)?;
    let reach = 1.5 * battle.tank_radius() + f64::from(CLICK_REACH / view.scale());
    let near = battle
        .poses()
        .map(|(tank, pose)| (tank, pose.position.distance(pointer)))
        .filter(|&(_, distance)| distance < reach);
    match near.min_by(|a, b| a.1.total_cmp(&b.1)) {
        Some((tank, _)) if response.clicked() => return Some(tank),
        Some(_) => response.ctx.set_cursor_icon(egui::CursorIcon::PointingHand),
        None if response.double_clicked() => view.fit(),
        None => {}
    }
    None
}
