//! How the field lies in the window: fitted to the room that the panels leave, then zoomed and panned.

use bevy::prelude::*;
use bevy_egui::egui::{self, Pos2};
use bevy_egui::{EguiContext, EguiGlobalSettings, PrimaryEguiContext};

use super::{Phase, theme};
use crate::geometry::Point;
use crate::rules::Field;

/// The margin around the fitted field, in egui's points.
const MARGIN: f32 = 10.0;
const ZOOMS: std::ops::RangeInclusive<f32> = 0.5..=24.0;

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn_camera).add_systems(PostUpdate, follow_view.in_set(Phase::PlaceCamera));
}

/// The one mapping between the field and the window. Window lengths are in egui's points.
#[derive(Resource)]
pub struct ArenaView {
    /// The part of the window that the arena has.
    pub room: egui::Rect,
    field: Field,
    /// The zoom factor. At 1, the whole field just fits.
    zoom: f32,
    /// The offset from the field's centre to the spot that is in the middle of `room`.
    pan: Point,
    /// Whether the user has zoomed or panned since the field was last fitted, which stops the camera from following.
    pub is_users_own: bool,
    /// The field position under the pointer, while the pointer is over the arena.
    pub pointer: Option<Point>,
}

impl Default for ArenaView {
    fn default() -> Self {
        Self {
            room: egui::Rect::from_min_size(Pos2::ZERO, egui::Vec2::splat(100.0)),
            field: Field::default(),
            zoom: 1.0,
            pan: Point::ZERO,
            is_users_own: false,
            pointer: None,
        }
    }
}

impl ArenaView {
    /// Sets the field, and the part of the window that it is drawn in. A different field resets the zoom and the pan.
    pub fn place(&mut self, field: Field, room: egui::Rect) {
        if std::mem::replace(&mut self.field, field) != field {
            self.fit();
        }
        self.room = room;
    }

    pub fn fit(&mut self) {
        (self.zoom, self.pan, self.is_users_own) = (1.0, Point::ZERO, false);
    }

    /// The length of one field unit, in egui's points.
    pub fn scale(&self) -> f32 {
        let (room, field) = (self.room.shrink(MARGIN).size().max(egui::Vec2::splat(1.0)), self.field.size().as_vec2());
        (room.x / field.x).min(room.y / field.y) * self.zoom
    }

    pub fn to_window(&self, spot: Point) -> Pos2 {
        let offset = (spot - self.field.centre() - self.pan).as_vec2() * self.scale();
        self.room.center() + egui::vec2(offset.x, -offset.y)
    }

    pub fn to_field(&self, position: Pos2) -> Point {
        let offset = (position - self.room.center()) / self.scale();
        self.field.centre() + self.pan + Point::new(offset.x.into(), (-offset.y).into())
    }

    pub fn drag(&mut self, by: egui::Vec2) {
        let centre = self.to_field(self.room.center() - by);
        self.is_users_own |= by != egui::Vec2::ZERO;
        self.pan = self.field.inset(0.0).nearest_to(centre) - self.field.centre();
    }

    /// Moves a `share` of the way to the closest view of two corners, at a zoom from 1 to `most_zoom`.
    ///
    /// It shows no more beyond the walls than it must. Returns whether it has any way left to go.
    pub fn approach(&mut self, [low, high]: [Point; 2], most_zoom: f32, share: f32) -> bool {
        let (room, fitted) = (self.room.shrink(MARGIN).size().max(egui::Vec2::splat(1.0)), self.scale() / self.zoom);
        let room = Vec2::new(room.x, room.y) / fitted;
        let zoom = (room / (high - low).as_vec2()).min_element().clamp(1.0, most_zoom);
        let slack = ((self.field.size() - (room / zoom).as_dvec2()) / 2.0).max(Point::ZERO);
        let pan = (low.midpoint(high) - self.field.centre()).clamp(-slack, slack);
        let is_moving = (self.zoom - zoom).abs() > 1e-3 || self.pan.distance(pan) > 0.3;
        let share = if is_moving { share } else { 1.0 };
        (self.zoom, self.pan) = (zoom + (self.zoom - zoom) * (1.0 - share), pan.lerp(self.pan, (1.0 - share).into()));
        is_moving
    }

    /// Zooms while the spot under `anchor` stays there.
    pub fn zoom_at(&mut self, anchor: Pos2, factor: f32) {
        let spot = self.to_field(anchor);
        self.is_users_own = true;
        self.zoom = (self.zoom * factor).clamp(*ZOOMS.start(), *ZOOMS.end());
        self.drag(anchor - self.to_window(spot));
    }
}

fn spawn_camera(mut commands: Commands, mut egui: ResMut<EguiGlobalSettings>) {
    egui.auto_create_primary_context = false;
    commands.spawn((
        Camera2d,
        Camera { clear_color: theme::paint(theme::BACKGROUND).into(), ..default() },
        PrimaryEguiContext,
    ));
}

/// The camera covers the whole window, under the panels, so it looks at whatever spot is in the window's middle.
fn follow_view(
    view: Res<ArenaView>,
    camera: Single<(&mut Transform, &mut Projection, &mut EguiContext)>,
    window: Single<&Window>,
) {
    let (mut transform, mut projection, mut context) = camera.into_inner();
    let screen = context.get_mut().viewport_rect();
    transform.translation = view.to_field(screen.center()).as_vec2().extend(0.0);
    if let Projection::Orthographic(projection) = &mut *projection {
        projection.scale = screen.width() / window.width().max(1.0) / view.scale();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn zooming_keeps_the_spot_under_the_pointer() {
        let mut view = ArenaView::default();
        view.place(Field::default(), egui::Rect::from_min_max(egui::pos2(200.0, 40.0), egui::pos2(1000.0, 600.0)));
        let pointer = egui::pos2(420.0, 180.0);
        let spot = view.to_field(pointer);
        view.zoom_at(pointer, 3.0);
        assert!(view.is_users_own);
        assert!(view.to_window(spot).distance(pointer) < 0.01);
    }
}
