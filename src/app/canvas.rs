//! Fills triangles on the processor, and blends them as the window's graphics card does.

use std::sync::LazyLock;

use bevy::math::{UVec2, Vec2, Vec3, Vec4};
use bevy_egui::egui::epaint::{ImageData, Primitive};
use bevy_egui::egui::{
    ClippedPrimitive, Color32, ColorImage, Context, RawInput, Rect, TextureId, TexturesDelta, Ui, ecolor,
};
use rayon::prelude::*;

use crate::app::theme;

/// The arena has this many samples along each side of a pixel, which smooths its edges.
const SAMPLES: usize = 2;
/// The rows of pixels that one thread draws at a time.
const BAND: usize = 16;

/// sRGB bytes for evenly spaced levels of linear light. They are dense, since the picture is mostly very dark.
static SRGB: LazyLock<Vec<u8>> = LazyLock::new(|| {
    (0..=u16::MAX).map(|level| ecolor::gamma_u8_from_linear_f32(f32::from(level) / f32::from(u16::MAX))).collect()
});

/// A picture in sRGB.
pub struct Canvas {
    size: UVec2,
    pixels: Vec<[u8; 3]>,
}

/// egui's texture of glyphs.
#[derive(Default)]
pub struct FontAtlas(ColorImage);

impl Canvas {
    /// Each three corners are a triangle. A corner is a position in pixels, and a colour and opacity in linear light.
    pub fn of_triangles(size: UVec2, corners: &[(Vec2, Vec4)]) -> Self {
        let (width, background) = (size.x as usize, ecolor::Rgba::from(theme::BACKGROUND).to_array());
        let mut pixels = vec![[0; 3]; width * size.y as usize];
        pixels.par_chunks_mut(width * BAND).enumerate().for_each(|(band, pixels)| {
            let (stride, top) = (width * SAMPLES, Vec2::new(0.0, (band * BAND) as f32));
            let mut samples = vec![Vec4::from(background); pixels.len() * SAMPLES * SAMPLES];
            let bounds = [Vec2::ZERO, Vec2::new(stride as f32, (samples.len() / stride) as f32)];
            for [a, b, c] in corners.as_chunks().0 {
                fill([a, b, c].map(|corner| (corner.0 - top) * SAMPLES as f32), bounds, |x, y, weights| {
                    let colour = a.1 * weights.x + b.1 * weights.y + c.1 * weights.z;
                    let sample = &mut samples[y * stride + x];
                    *sample += (colour - *sample) * colour.w;
                });
            }
            for (index, pixel) in pixels.iter_mut().enumerate() {
                let first = (index / width * stride + index % width) * SAMPLES;
                let sum: Vec4 = (0..SAMPLES).flat_map(|row| &samples[first + row * stride..][..SAMPLES]).sum();
                let levels = sum.truncate() * f32::from(u16::MAX) / (SAMPLES * SAMPLES) as f32;
                *pixel = levels.to_array().map(|level| SRGB[usize::from(level.round() as u16)]);
            }
        });
        Self { size, pixels }
    }

    /// Draws one of egui's meshes on top. Those have soft edges of their own, and blend in sRGB.
    pub fn overlay(&mut self, clipped: &ClippedPrimitive, pixels_per_point: f32, fonts: &FontAtlas) {
        let Primitive::Mesh(mesh) = &clipped.primitive else { return };
        let in_pixels = |point: bevy_egui::egui::Pos2| Vec2::new(point.x, point.y) * pixels_per_point;
        let bounds = [clipped.clip_rect.min, clipped.clip_rect.max].map(in_pixels);
        let bounds = bounds.map(|corner| corner.round().clamp(Vec2::ZERO, self.size.as_vec2()));
        for triangle in mesh.triangles() {
            let [a, b, c] = triangle.map(|index| mesh.vertices[index as usize]);
            fill([a, b, c].map(|corner| in_pixels(corner.pos)), bounds, |x, y, weights| {
                let uv = a.uv.to_vec2() * weights.x + b.uv.to_vec2() * weights.y + c.uv.to_vec2() * weights.z;
                let tint = unit(a.color) * weights.x + unit(b.color) * weights.y + unit(c.color) * weights.z;
                let colour = tint * fonts.at(Vec2::new(uv.x, uv.y));
                let pixel = &mut self.pixels[y * self.size.x as usize + x];
                let blended = colour.truncate() * 255.0 + Vec3::from(pixel.map(f32::from)) * (1.0 - colour.w);
                *pixel = blended.round().to_array().map(|channel| channel as u8);
            });
        }
    }

    pub fn into_bytes(self) -> Vec<u8> {
        self.pixels.into_flattened()
    }
}

impl FontAtlas {
    /// Turns what `paint` draws in the window's theme into meshes, and takes in the glyphs that they need.
    pub fn lay_out(
        &mut self,
        egui: &Context,
        screen: Rect,
        pixels_per_point: f32,
        paint: impl Fn(&Ui),
    ) -> Vec<ClippedPrimitive> {
        let mut input = RawInput { screen_rect: Some(screen), ..Default::default() };
        input.viewports.entry(input.viewport_id).or_default().native_pixels_per_point = Some(pixels_per_point);
        // The first pass only installs the fonts.
        loop {
            let mut has_fonts = false;
            let mut output = egui.run_ui(input.clone(), |ui| {
                has_fonts = theme::install(ui.ctx());
                has_fonts.then(|| paint(ui));
            });
            self.update(&mut output.textures_delta);
            if has_fonts {
                return egui.tessellate(output.shapes, output.pixels_per_point);
            }
        }
    }

    fn update(&mut self, changes: &mut TexturesDelta) {
        for change in changes.set.remove(&TextureId::default()).unwrap_or_default() {
            let ImageData::Color(patch) = change.image;
            let Some([left, top]) = change.pos else {
                self.0 = ColorImage::clone(&patch);
                continue;
            };
            for (y, row) in (top..).zip(patch.pixels.chunks(patch.width().max(1))) {
                let start = y * self.0.width() + left;
                self.0.pixels[start..][..row.len()].copy_from_slice(row);
            }
        }
        changes.clear();
    }

    /// egui lines its glyphs up with pixels, so the nearest texel is the right one.
    fn at(&self, uv: Vec2) -> Vec4 {
        let [x, y] = [0, 1].map(|axis| ((uv[axis] * self.0.size[axis] as f32) as usize).min(self.0.size[axis] - 1));
        unit(self.0[(x, y)])
    }
}

fn unit(colour: Color32) -> Vec4 {
    colour.to_normalized_gamma_f32().into()
}

/// Calls `plot` for each sample within `bounds` whose centre is in a triangle, with the weights of the three corners.
///
/// A sample on an edge that two triangles share belongs to just one of them, so that a seam is never blended twice.
fn fill(corners: [Vec2; 3], [min, max]: [Vec2; 2], mut plot: impl FnMut(usize, usize, Vec3)) {
    let [a, b, c] = corners;
    let samples = |low: f32, high: f32, axis: usize| {
        let first = |edge: f32| (edge.clamp(min[axis], max[axis]) - 0.5).ceil() as usize;
        first(low)..first(high)
    };
    let rows = samples(a.y.min(b.y).min(c.y), a.y.max(b.y).max(c.y), 1);
    let area = (b - a).perp_dot(c - a);
    if rows.is_empty() || !area.is_normal() {
        return;
    }
    let mut sorted = corners;
    sorted.sort_by(|a, b| a.y.total_cmp(&b.y));
    let [top, middle, bottom] = sorted;
    for row in rows {
        let y = row as f32 + 0.5;
        let x_along = |from: Vec2, to: Vec2| from.x + (to.x - from.x) * ((y - from.y) / (to.y - from.y));
        let (long, short) =
            (x_along(top, bottom), if y < middle.y { x_along(top, middle) } else { x_along(middle, bottom) });
        for column in samples(long.min(short), long.max(short), 0) {
            let offset = Vec2::new(column as f32 + 0.5, y) - a;
            let (of_b, of_c) = (offset.perp_dot(c - a) / area, (b - a).perp_dot(offset) / area);
            plot(column, row, Vec3::new(1.0 - of_b - of_c, of_b, of_c));
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;

    #[test]
    fn triangles_that_tile_a_square_cover_each_of_its_samples_once() {
        let mut rng = crate::rng::RngStreamId::Shuffle.of(1);
        let square = [(2.0, 2.0), (18.0, 2.0), (18.0, 18.0), (2.0, 18.0)].map(Vec2::from);
        for _ in 0..200 {
            // Halves put the shared edges exactly on samples' centres.
            let hub = Vec2::from([(); 2].map(|()| f32::from(rng.random_range(4..=36u8)) / 2.0));
            let mut counts = [[0; 20]; 20];
            for side in 0..4 {
                let corners = [hub, square[side], square[(side + 1) % 4]];
                fill(corners, [Vec2::ZERO, Vec2::splat(20.0)], |x, y, _| counts[y][x] += 1);
            }
            let inside = |place| i32::from((2..18).contains(&place));
            assert_eq!(counts, std::array::from_fn(|y| std::array::from_fn(|x| inside(x) * inside(y))), "{hub}");
        }
    }
}
