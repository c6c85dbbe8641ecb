//! Changing tanks on the field itself while paused: dragging one, turning it, and aiming its shot.

use bevy_egui::egui::{CursorIcon, Id, Painter, Pos2, Rect, Sense, Shape, Stroke, Ui, Vec2, WidgetInfo, WidgetType};

use super::WhatIfPanel;
use super::changes::shot_at;
use crate::app::camera::ArenaView;
use crate::app::shown::ShownBattle;
use crate::app::theme;
use crate::engine::TankChange;
use crate::geometry::{Angle, Point};

/// How far from a tank's edge its handles are, in points. They lie beyond its name.
const TURN_REACH: f32 = 44.0;
const AIM_REACH: f32 = 95.0;
const HANDLE: f32 = 6.0;

/// Returns a tank's change, if the user has just altered it.
pub fn show(ui: &Ui, battle: &ShownBattle, view: &ArenaView, panel: &mut WhatIfPanel) -> Option<TankChange> {
    let what_if = battle.what_if_here();
    let change_to = |tank| what_if.map_or(TankChange::none(tank), |what_if| what_if.change_to(tank));
    let (physics, radius) = (&battle.physics, battle.tank_radius() as f32 * view.scale());
    let mut altered = None;
    for (tank, pose) in battle.poses() {
        let name = format!("Drag {}", battle.line_up.tanks[tank].name);
        if let Some(spot) = drag(ui, view, &name, view.to_window(pose.position), radius.max(HANDLE)) {
            let Point { x, y } = physics.places().nearest_to(physics.convert_position(spot).round());
            (panel.selected, altered) = (Some(tank), Some(TankChange { x: Some(x), y: Some(y), ..change_to(tank) }));
        }
    }
    if what_if.is_none() {
        return altered;
    }

    let (tank, painter) = (panel.selected(battle), ui.painter_at(view.room));
    let (pose, change) = (battle.pose(tank), change_to(tank));
    let ahead =
        |heading: Angle, reach: f32| pose.position + heading.unit() * f64::from((radius + reach) / view.scale());
    let ring = view.to_window(ahead(pose.body, TURN_REACH));
    painter.line_segment([view.to_window(ahead(pose.body, 4.0)), ring], Stroke::new(1.0, theme::CHANGED));
    painter.circle(ring, HANDLE, theme::FIELD, Stroke::new(2.0, theme::CHANGED));
    if let Some(spot) = drag(ui, view, "Turn the tank", ring, HANDLE + 3.0) {
        let heading = Some(physics.degrees_of(Angle::between(pose.position, spot)).round());
        altered = Some(TankChange { heading, ..change });
    }
    let mut target = view.pointer.filter(|_| ui.input(|input| input.pointer.secondary_clicked()));
    if let Some(shot) = change.fire {
        let range = pose.position + pose.gun.unit() * shot.power;
        let tip = view.to_window(if physics.game().has_waves() { ahead(pose.gun, AIM_REACH) } else { range });
        paint_diamond(&painter, tip);
        target = target.or(drag(ui, view, "Aim the shot", tip, HANDLE + 3.0));
    }
    target.map(|target| TankChange { fire: Some(shot_at(battle, &change, target)), ..change }).or(altered)
}

/// Makes a square draggable. While it is dragged, returns the spot on the field that its centre is wanted at.
fn drag(ui: &Ui, view: &ArenaView, name: &str, centre: Pos2, radius: f32) -> Option<Point> {
    let (id, square) = (Id::new(name), Rect::from_center_size(centre, Vec2::splat(2.0 * radius)));
    let response = ui.interact(square.intersect(view.room), id, Sense::DRAG).on_hover_cursor(CursorIcon::Grab);
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Other, true, name));
    let (pointer, pressed) = (response.interact_pointer_pos()?, ui.input(|input| input.pointer.press_origin())?);
    // The handle keeps its offset from the pointer, so that it does not jump when it is taken by its edge.
    if response.drag_started() {
        ui.data_mut(|data| data.insert_temp(id, centre - pressed));
    }
    let has_moved = ui.input(|input| input.pointer.is_decidedly_dragging());
    let offset: Vec2 = ui.data(|data| data.get_temp(id)).filter(|_| response.dragged() && has_moved)?;
    Some(view.to_field(pointer + offset))
}

fn paint_diamond(painter: &Painter, centre: Pos2) {
    let corners = [Vec2::UP, Vec2::RIGHT, Vec2::DOWN, Vec2::LEFT].map(|side| centre + side * (HANDLE + 3.0));
    painter.add(Shape::closed_line(corners.into(), Stroke::new(2.0, theme::CHANGED)));
}
