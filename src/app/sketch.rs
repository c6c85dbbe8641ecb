//! Immediate-mode drawing on the field, for whatever changes shape on every frame.
//!
//! Systems add strokes to the [`ShapeBatch`]; each layer then becomes one mesh. Positions are in field
//! units and widths in egui's points, so lines keep their weight at any zoom.

use bevy::asset::RenderAssetUsages;
use bevy::camera::visibility::NoFrustumCulling;
use bevy::mesh::PrimitiveTopology;
use bevy::prelude::*;
use bevy_egui::egui::Color32;
use bevy_prototype_lyon::prelude::Shape;
use bevy_prototype_lyon::prelude::tess::{
    self, BuffersBuilder, FillOptions, FillTessellator, FillVertex, VertexBuffers,
};

use super::camera::ArenaView;
use super::{Phase, theme};
use crate::geometry::{Angle, Point};

/// The depth of everything in the arena, from the bottom up.
#[derive(Clone, Copy, Component)]
pub enum ArenaLayer {
    Floor,
    /// Broad, faint areas of colour, such as radar beams.
    Wash,
    Lines,
    Danger,
    Marks,
    /// Hides whatever has strayed off the field.
    Walls,
    Tanks,
    Bullets,
    Effects,
}

impl ArenaLayer {
    const ALL: [Self; 9] = [
        Self::Floor,
        Self::Wash,
        Self::Lines,
        Self::Danger,
        Self::Marks,
        Self::Walls,
        Self::Tanks,
        Self::Bullets,
        Self::Effects,
    ];

    pub fn z(self) -> f32 {
        f32::from(self as u8) * 10.0
    }
}

pub fn plugin(app: &mut App) {
    app.init_resource::<ShapeBatch>()
        .add_systems(Startup, spawn_layers)
        .add_systems(PostUpdate, (begin.in_set(Phase::PlaceCamera), finish.in_set(Phase::Mesh)));
}

/// The lines and shapes that systems have drawn on this frame, which become one mesh for each layer.
#[derive(Resource, Default)]
pub struct ShapeBatch([LayerMeshBuilder; ArenaLayer::ALL.len()]);

impl ShapeBatch {
    pub fn on(&mut self, layer: ArenaLayer) -> &mut LayerMeshBuilder {
        &mut self.0[layer as usize]
    }

    /// `scale` is the length of one field unit in egui's points, which lines' widths are converted by.
    pub fn set_scale(&mut self, scale: f32) {
        self.0.iter_mut().for_each(|pen| pen.point = scale.recip().into());
    }

    /// Empties the batch. Returns each triangle's corners and their linear colours, from the bottom layer up.
    pub fn take_corners(&mut self) -> impl Iterator<Item = (Vec2, Vec4)> {
        let corners = self.0.iter_mut().flat_map(|pen| pen.positions.drain(..).zip(pen.colours.drain(..)));
        corners.map(|([x, y, _], colour)| (Vec2::new(x, y), colour.into()))
    }
}

/// A colour and its opacity.
#[derive(Clone, Copy)]
pub struct FadedColour(LinearRgba);

impl FadedColour {
    /// The alpha is `strength` squared, since linear blending makes a faint colour on a dark field look far too strong.
    pub fn new(colour: Color32, strength: f64) -> Self {
        Self(theme::paint(colour).to_linear().with_alpha((strength * strength) as f32))
    }

    /// The same colour at a `share` of its strength.
    pub fn faded(self, share: f64) -> Self {
        Self(self.0.with_alpha(self.0.alpha * (share * share) as f32))
    }
}

impl From<Color32> for FadedColour {
    fn from(colour: Color32) -> Self {
        Self::new(colour, 1.0)
    }
}

/// Draws lines and shapes on one layer, and holds their triangles.
#[derive(Default)]
pub struct LayerMeshBuilder {
    positions: Vec<[f32; 3]>,
    colours: Vec<[f32; 4]>,
    /// The length of one egui point, in field units.
    point: f64,
}

impl LayerMeshBuilder {
    /// Converts a length in egui's points to field units.
    pub fn points(&self, points: f64) -> f64 {
        points * self.point
    }

    /// A quadrilateral whose colour is interpolated between its corners' colours.
    pub fn quad(&mut self, corners: [(Point, FadedColour); 4]) {
        for (position, ink) in [0, 1, 2, 0, 2, 3].map(|index| corners[index]) {
            self.positions.push(position.as_vec2().extend(0.0).into());
            self.colours.push(ink.0.to_f32_array());
        }
    }

    /// Fills an outline of any shape.
    pub fn polygon(&mut self, corners: &[Point], ink: FadedColour) {
        let points: Vec<_> = corners.iter().map(|corner| corner.as_vec2().to_array().into()).collect();
        let mut mesh = VertexBuffers::<_, u32>::new();
        let mut output = BuffersBuilder::new(&mut mesh, |vertex: FillVertex| vertex.position().to_3d().to_array());
        let outline = tess::path::Polygon { points: &points, closed: true };
        if FillTessellator::new().tessellate_polygon(outline, &FillOptions::DEFAULT, &mut output).is_ok() {
            self.positions.extend(mesh.indices.iter().map(|&index| mesh.vertices[index as usize]));
            self.colours.resize(self.positions.len(), ink.0.to_f32_array());
        }
    }

    /// Fills and strokes a lyon shape, where its entity has been placed.
    pub fn shape(&mut self, shape: &Shape, place: &GlobalTransform) {
        let placed = |corner: tess::math::Point| place.transform_point(corner.to_3d().to_array().into()).to_array();
        let mut add = |mesh: VertexBuffers<_, u32>, colour: Color| {
            self.positions.extend(mesh.indices.iter().map(|&index| placed(mesh.vertices[index as usize])));
            self.colours.resize(self.positions.len(), colour.to_linear().to_f32_array());
        };
        if let Some(fill) = shape.fill {
            let mut mesh = VertexBuffers::new();
            let mut output = BuffersBuilder::new(&mut mesh, tess::geometry_builder::Positions);
            let _ = FillTessellator::new().tessellate_path(&shape.path, &fill.options, &mut output);
            add(mesh, fill.color);
        }
        if let Some(stroke) = shape.stroke {
            let mut mesh = VertexBuffers::new();
            let mut output = BuffersBuilder::new(&mut mesh, tess::geometry_builder::Positions);
            let _ = tess::StrokeTessellator::new().tessellate_path(&shape.path, &stroke.options, &mut output);
            add(mesh, stroke.color);
        }
    }

    /// A line that fades from one ink to another.
    pub fn streak(&mut self, from: (Point, FadedColour), to: (Point, FadedColour), width: f64) {
        let side = (to.0 - from.0).normalize_or_zero().perp() * self.points(width / 2.0);
        self.quad([(from.0 - side, from.1), (from.0 + side, from.1), (to.0 + side, to.1), (to.0 - side, to.1)]);
    }

    pub fn line(&mut self, from: Point, to: Point, width: f64, ink: impl Into<FadedColour>) {
        let ink = ink.into();
        self.streak((from, ink), (to, ink), width);
    }

    pub fn dashes(&mut self, from: Point, to: Point, width: f64, ink: impl Into<FadedColour>) {
        let (ink, count) = (ink.into(), (from.distance(to) / self.points(9.0)).ceil().min(400.0));
        for dash in (0..count as u32).map(f64::from) {
            self.line(from.lerp(to, dash / count), from.lerp(to, (dash + 0.45) / count), width, ink);
        }
    }

    pub fn outline(&mut self, corners: [Point; 4], width: f64, ink: impl Into<FadedColour>) {
        let ink = ink.into();
        (0..4).for_each(|side| self.line(corners[side], corners[(side + 1) % 4], width, ink));
    }

    /// An X whose arms are `size` points long.
    pub fn cross(&mut self, centre: Point, size: f64, ink: impl Into<FadedColour>) {
        let (ink, size) = (ink.into(), self.points(size));
        for arm in [Point::new(size, size), Point::new(size, -size)] {
            self.line(centre - arm, centre + arm, 2.0, ink);
        }
    }

    /// The part of a ring between two headings. Each radius has its own ink.
    pub fn band(&mut self, centre: Point, [from, to]: [Angle; 2], [inner, outer]: [(f64, FadedColour); 2]) {
        // Use enough straight pieces to stay within about a tenth of a point of the true arc.
        let pieces = ((to - from).radians().abs() * (outer.0.max(0.0) / self.point).sqrt()).ceil().clamp(1.0, 400.0);
        // One rotation applied again and again is far cheaper than a sine and a cosine for each piece.
        let (mut previous, step) = (from.unit(), ((to - from) * pieces.recip()).unit());
        for _ in 0..pieces as u32 {
            let next = previous * step.y - previous.perp() * step.x;
            let corner = |unit: Point, (radius, ink): (f64, FadedColour)| (centre + unit * radius.max(0.0), ink);
            self.quad([corner(previous, inner), corner(previous, outer), corner(next, outer), corner(next, inner)]);
            previous = next;
        }
    }

    pub fn arc(&mut self, centre: Point, radius: f64, headings: [Angle; 2], width: f64, ink: impl Into<FadedColour>) {
        let (ink, half) = (ink.into(), self.points(width / 2.0));
        self.band(centre, headings, [(radius - half, ink), (radius + half, ink)]);
    }

    pub fn circle(&mut self, centre: Point, radius: f64, width: f64, ink: impl Into<FadedColour>) {
        self.arc(centre, radius, [Angle::ZERO, Angle::FULL], width, ink);
    }

    /// The dashes keep their headings as the circle grows, so that a wave does not seem to spin.
    pub fn dashed_circle(&mut self, centre: Point, radius: f64, width: f64, ink: impl Into<FadedColour>) {
        const DASHES: u32 = 120;
        let (ink, step) = (ink.into(), (Angle::FULL * f64::from(2 * DASHES).recip()).unit());
        let mut spokes =
            std::iter::successors(Some(Point::Y * radius), |spoke| Some(*spoke * step.y - spoke.perp() * step.x));
        for _ in 0..DASHES {
            let [from, to] = [(); 2].map(|()| centre + spokes.next().unwrap_or_default());
            self.line(from, to, width, ink);
        }
    }

    /// A rectangle that points along `heading`. Its `size` is its width and its length, in field units.
    pub fn slab(&mut self, centre: Point, heading: Angle, size: [f64; 2], ink: impl Into<FadedColour>) {
        let (ink, ahead) = (ink.into(), heading.unit());
        let (along, across) = (ahead * size[1] / 2.0, ahead.perp() * size[0] / 2.0);
        self.quad(
            [-along - across, along - across, along + across, across - along].map(|corner| (centre + corner, ink)),
        );
    }

    /// A filled circle whose radius is in points.
    pub fn dot(&mut self, centre: Point, radius: f64, ink: impl Into<FadedColour>) {
        let ink = ink.into();
        self.band(centre, [Angle::ZERO, Angle::FULL], [(0.0, ink), (self.points(radius), ink)]);
    }

    /// A patch of light that fades out at `radius`. It has no edge to see, so a few pieces are enough.
    pub fn glow(&mut self, centre: Point, radius: f64, colour: Color32, strength: f64) {
        const PIECES: u32 = 16;
        let [core, middle, rim] = [1.0, 0.45, 0.0].map(|share| FadedColour::new(colour, strength * share));
        let (mut spoke, step) = (Point::Y * radius, (Angle::FULL * f64::from(PIECES).recip()).unit());
        for _ in 0..PIECES {
            let next = spoke * step.y - spoke.perp() * step.x;
            let [near, next_near] = [spoke, next].map(|spoke| (centre + spoke / 2.0, middle));
            self.quad([(centre, core), near, next_near, (centre, core)]);
            self.quad([near, (centre + spoke, rim), (centre + next, rim), next_near]);
            spoke = next;
        }
    }
}

fn spawn_layers(mut commands: Commands, meshes: Res<Assets<Mesh>>, mut materials: ResMut<Assets<ColorMaterial>>) {
    let material = materials.add(ColorMaterial::default());
    for layer in ArenaLayer::ALL {
        let transform = Transform::from_xyz(0.0, 0.0, layer.z());
        commands.spawn((
            layer,
            Mesh2d(meshes.reserve_handle()),
            MeshMaterial2d(material.clone()),
            transform,
            NoFrustumCulling,
        ));
    }
}

fn begin(view: Res<ArenaView>, mut sketch: ResMut<ShapeBatch>) {
    sketch.set_scale(view.scale());
}

fn finish(
    mut sketch: ResMut<ShapeBatch>,
    mut meshes: ResMut<Assets<Mesh>>,
    layers: Query<(&ArenaLayer, &Mesh2d)>,
) -> Result {
    for (&layer, handle) in &layers {
        let pen = sketch.on(layer);
        // A mesh must not be empty, so each layer gets one invisible quad.
        pen.quad([(Point::ZERO, FadedColour(LinearRgba::NONE)); 4]);
        let mesh = Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
            .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, std::mem::take(&mut pen.positions))
            .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, std::mem::take(&mut pen.colours));
        meshes.insert(handle, mesh)?;
    }
    Ok(())
}
