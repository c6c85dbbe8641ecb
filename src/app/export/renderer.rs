//! Draws one frame of a clip, with the window's own systems for the arena, the overlays and their text.

use bevy::prelude::*;
use bevy_egui::egui::{self, Align2, Pos2, Rect};
use bevy_prototype_lyon::prelude::Shape;

use super::Clip;
use crate::app::camera::ArenaView;
use crate::app::canvas::{Canvas, FontAtlas};
use crate::app::overlays::OverlaySwitches;
use crate::app::shown::ShownBattle;
use crate::app::sketch::{ArenaLayer, ShapeBatch};
use crate::app::{Phase, arena, labels, legend, overlays, scoreboard, theme};
use crate::frame::RoundAndTurn;

/// A clip's width in egui's points. Outside this range the whole picture is scaled, so that its text keeps its place.
const LEAST_POINTS: f32 = 560.0;
const GREATEST_POINTS: f32 = 800.0;
const LEGEND_ROWS: usize = 2;
/// The room for the round and the turn, beside the scoreboard.
const CLOCK_WIDTH: f32 = 84.0;

/// An instant of a round, which can lie between two turns, or after the last.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PictureTime {
    pub round: u32,
    pub turn: f64,
}

/// Draws a clip's frames off screen.
pub struct ClipRenderer {
    app: App,
    egui: egui::Context,
    fonts: FontAtlas,
    size: UVec2,
    pixels_per_point: f32,
}

fn pixels_per_point(clip: &Clip) -> f32 {
    clip.width as f32 / (clip.width as f32).clamp(LEAST_POINTS, GREATEST_POINTS)
}

impl ClipRenderer {
    /// Both sides are even, as video codecs need.
    pub fn size_of(clip: &Clip) -> UVec2 {
        let field = clip.timeline.header.physics.field.size().as_vec2();
        let arena = clip.width as f32 * (field.y / field.x).clamp(0.25, 1.0);
        let strips = (scoreboard::strip_height(&clip.timeline.header.line_up) + legend::height(LEGEND_ROWS))
            * pixels_per_point(clip);
        UVec2::new(clip.width, (arena + strips) as u32) / 2 * 2
    }

    pub fn new(clip: &Clip) -> Self {
        let first = clip.timeline.frame(0).expect("a clip's timeline has a frame");
        let mut app = App::new();
        app.insert_resource(ShownBattle { chosen: clip.chosen, ..ShownBattle::new(clip.timeline.clone(), first) })
            .insert_resource(clip.overlays.clone())
            .init_resource::<ShapeBatch>()
            .add_plugins((TaskPoolPlugin::default(), TransformPlugin, arena::plugin, overlays::plugin))
            .configure_sets(PostUpdate, Phase::Draw.before(TransformSystems::Propagate));
        let (egui, fonts) = (egui::Context::default(), FontAtlas::default());
        Self { app, egui, fonts, size: Self::size_of(clip), pixels_per_point: pixels_per_point(clip) }
    }

    /// Returns rows of sRGB bytes, from the top.
    pub fn picture(&mut self, time: PictureTime) -> Vec<u8> {
        let size = self.size.as_vec2() / self.pixels_per_point;
        let screen = Rect::from_min_size(Pos2::ZERO, egui::vec2(size.x, size.y));
        let (above, rest) =
            screen.split_top_bottom_at_y(scoreboard::strip_height(&self.app.world().resource::<ShownBattle>().line_up));
        let (room, below) = rest.split_top_bottom_at_y(screen.bottom() - legend::height(LEGEND_ROWS));

        let world = self.app.world_mut();
        let mut battle = world.resource_mut::<ShownBattle>();
        battle.go_to(RoundAndTurn { round: time.round, turn: time.turn.ceil() as u32 });
        let past_the_frame = time.turn - f64::from(battle.frame.moment.turn);
        (battle.blend, battle.turns_since_round_end) = (1.0 + past_the_frame.min(0.0), past_the_frame.max(0.0));
        let mut view = ArenaView::default();
        view.place(battle.physics.field, room);

        let mut canvas = self.draw_arena(&view);
        for mesh in self.text([above, below], screen, &view) {
            canvas.overlay(&mesh, self.pixels_per_point, &self.fonts);
        }
        canvas.into_bytes()
    }

    fn draw_arena(&mut self, view: &ArenaView) -> Canvas {
        self.app.world_mut().resource_mut::<ShapeBatch>().set_scale(view.scale());
        self.app.update();
        self.app.world_mut().run_system_cached(sketch_tanks).expect("its resource exists");
        let mut shapes = self.app.world_mut().resource_mut::<ShapeBatch>();
        let corners = shapes.take_corners().map(|(spot, colour)| {
            let Pos2 { x, y } = view.to_window(spot.as_dvec2()) * self.pixels_per_point;
            (Vec2::new(x, y), colour)
        });
        Canvas::of_triangles(self.size, &corners.collect::<Vec<_>>())
    }

    /// Lays out the scoreboard, the legend and the labels.
    fn text(&mut self, [above, below]: [Rect; 2], screen: Rect, view: &ArenaView) -> Vec<egui::ClippedPrimitive> {
        let (battle, overlays) = (self.app.world().resource(), self.app.world().resource::<OverlaySwitches>());
        self.fonts.lay_out(&self.egui, screen, self.pixels_per_point, |ui| {
            labels::paint(&ui.painter_at(view.room), battle, overlays, view);
            paint_above(&ui.painter_at(above), battle);
            ui.painter().rect_filled(below, 0.0, theme::BACKGROUND);
            match legend::round_result(battle) {
                Some(result) => legend::paint_headline(&ui.painter_at(below), result),
                None => drop(legend::paint(&ui.painter_at(below), &legend::entries(battle, overlays))),
            }
        })
    }
}

fn paint_above(painter: &egui::Painter, battle: &ShownBattle) {
    let (area, RoundAndTurn { round, turn }) = (painter.clip_rect(), battle.frame.moment);
    painter.rect_filled(area, 0.0, theme::PANEL);
    let (scores, clock) = area.split_left_right_at_x(area.right() - CLOCK_WIDTH);
    scoreboard::paint_strip(&painter.with_clip_rect(scores), battle);
    let time = format!("round {round}\nturn {turn}");
    painter.text(clock.left_center(), Align2::LEFT_CENTER, time, theme::monospace(12.0), theme::MUTED);
}

/// Adds the tanks' entities to the batch, from the bottom up. In the window, lyon's plugin makes meshes of them.
fn sketch_tanks(
    pieces: Query<(Entity, &Shape, &GlobalTransform)>,
    parents: Query<&ChildOf>,
    visibilities: Query<&Visibility>,
    mut sketch: ResMut<ShapeBatch>,
) {
    for (piece, shape, place) in
        pieces.iter().sort_by::<&GlobalTransform>(|a, b| a.translation().z.total_cmp(&b.translation().z))
    {
        if visibilities.get(parents.root_ancestor(piece)) != Ok(&Visibility::Hidden) {
            sketch.on(ArenaLayer::Tanks).shape(shape, place);
        }
    }
}
