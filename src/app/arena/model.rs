//! A tank's shapes, as `assets/tank.ron` describes them.

use bevy::prelude::*;
use bevy_egui::egui::Color32;
use bevy_prototype_lyon::prelude::tess::path::Path;
use bevy_prototype_lyon::prelude::*;
use ron::extensions::Extensions;
use serde::Deserialize;

use crate::app::theme;

/// The tessellation tolerance. It is small, so that curves stay round when zoomed in.
const TOLERANCE: f32 = 0.01;

/// The shapes of a tank, as `assets/tank.ron` has them.
#[derive(Resource, Deserialize)]
pub struct TankShapes {
    pub body: Vec<TankShapePiece>,
    pub gun: Vec<TankShapePiece>,
    pub radar: Vec<TankShapePiece>,
}

impl Default for TankShapes {
    fn default() -> Self {
        let options = ron::Options::default().with_default_extension(Extensions::IMPLICIT_SOME);
        options.from_str(include_str!("../../../assets/tank.ron")).expect("the built-in tank is valid")
    }
}

/// One filled shape of a tank's body, gun or radar.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TankShapePiece {
    outline: Outline,
    #[serde(default)]
    pub at: (f32, f32),
    fill: Option<Paint>,
    /// The colour and the width of the outline.
    stroke: Option<(Paint, f32)>,
    /// Whether this piece is a tread's links, which slide as the tank drives.
    #[serde(default)]
    pub rolls: bool,
}

#[derive(Deserialize)]
enum Outline {
    /// Width, length and corner radius.
    Slab(f32, f32, f32),
    Disc(f32),
    /// Start, control point and end.
    Curve((f32, f32), (f32, f32), (f32, f32)),
    /// Crosswise lines at these heights, and their width.
    Lines(Vec<f32>, f32),
}

#[derive(Clone, Copy, Deserialize)]
enum Paint {
    Team(f32),
    Tread,
    Gap,
    Steel,
}

impl TankShapePiece {
    pub fn shape(&self, team: Color32, steel: Color32) -> Shape {
        let mut shape = Shape::default();
        shape.path = self.outline.path();
        shape.fill = self
            .fill
            .map(|paint| Fill { options: FillOptions::tolerance(TOLERANCE), color: paint.colour(team, steel) });
        shape.stroke = self.stroke.map(|(paint, width)| Stroke {
            options: StrokeOptions::tolerance(TOLERANCE).with_line_width(width),
            color: paint.colour(team, steel),
        });
        shape
    }
}

impl Outline {
    fn path(&self) -> Path {
        let mut path = Path::builder();
        match *self {
            Self::Slab(width, length, corner) => {
                let (extents, radii) = (Vec2::new(width, length), Some(BorderRadii::single(corner)));
                shapes::Rectangle { extents, origin: RectangleOrigin::Center, radii }.add_geometry(&mut path);
            }
            Self::Disc(radius) => shapes::Circle { radius, center: Vec2::ZERO }.add_geometry(&mut path),
            Self::Curve(start, control, end) => {
                path.begin(start.into());
                path.quadratic_bezier_to(control.into(), end.into());
                path.end(false);
            }
            Self::Lines(ref heights, width) => {
                for &y in heights {
                    shapes::Line(Vec2::new(-width / 2.0, y), Vec2::new(width / 2.0, y)).add_geometry(&mut path);
                }
            }
        }
        path.build()
    }
}

impl Paint {
    fn colour(self, team: Color32, steel: Color32) -> Color {
        theme::paint(match self {
            Self::Team(darkness) => team.lerp_to_gamma(theme::BACKGROUND, darkness),
            Self::Tread => theme::TREAD,
            Self::Gap => theme::CARD,
            Self::Steel => steel,
        })
    }
}
