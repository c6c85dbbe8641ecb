//! Converts a bot's debug graphics, which are SVG in the field's coordinates, into painted shapes.

use roxmltree::{Document, Node};
use svgtypes::{Color, Length, PointsParser};

use super::error::{RoyaleError, because};
use crate::bot::debug_info::{PaintedShape, ShapeGeometry};
use crate::geometry::{Point, Rect};
use crate::hosts::reports::{MAX_COORDINATE, MAX_LABEL_CHARS, drawable, printable};

const MAX_FIGURES: usize = 1000;
const MAX_POINTS: usize = 400;
/// The deepest nesting of SVG elements that is accepted, since the parser recurses.
const MAX_DEPTH: usize = 100;

/// Parses an SVG colour into sRGB and opacity.
pub fn colour(text: &str) -> Option<[u8; 4]> {
    text.parse().ok().map(|Color { red, green, blue, alpha }| [red, green, blue, alpha])
}

pub fn paint(svg: &str) -> Result<Vec<PaintedShape>, RoyaleError> {
    if deepest(svg) > MAX_DEPTH {
        return Err(RoyaleError::GraphicsTooDeep(MAX_DEPTH));
    }
    let document = Document::parse(svg).map_err(because(RoyaleError::BadGraphics))?;
    let layers = document.descendants().filter_map(|node| Some((node, figure(node)?))).take(MAX_FIGURES).flat_map(
        |(node, figure)| {
            let ink =
                |name| node.ancestors().find_map(|node| node.attribute(name)).and_then(colour).filter(|ink| ink[3] > 0);
            let is_area = !node.has_tag_name("line") && !node.has_tag_name("polyline");
            let (fill, stroke) = (ink("fill").filter(|_| is_area), ink("stroke"));
            // A shape with no fill and no stroke is outlined in the bot's own colour.
            let outline =
                (fill.is_none() || (stroke.is_some() && !node.has_tag_name("text"))).then_some((stroke, false));
            let layers = fill.map(|fill| (Some(fill), true)).into_iter().chain(outline);
            layers.map(move |(colour, filled)| PaintedShape { figure: figure.clone(), colour, filled })
        },
    );
    Ok(layers.collect())
}

/// An upper bound on how deeply the SVG's elements are nested.
fn deepest(svg: &str) -> usize {
    let depths = svg.split('<').skip(1).scan(0usize, |depth, tag| {
        *depth = match tag.trim_end() {
            closing if closing.starts_with('/') => depth.saturating_sub(1),
            whole if whole.ends_with("/>") && whole.matches('>').count() == 1 => *depth,
            _ => *depth + 1,
        };
        Some(*depth)
    });
    depths.max().unwrap_or(0)
}

fn figure(node: Node) -> Option<ShapeGeometry> {
    let number =
        |name| node.attribute(name).and_then(|text| text.parse::<Length>().ok()).map_or(0.0, |length| length.number);
    let point = |x, y| drawable(Point::new(number(x), number(y)));
    let points = || {
        let listed = PointsParser::from(node.attribute("points").unwrap_or_default());
        listed.take(MAX_POINTS).map(|point| drawable(point.into())).collect::<Vec<_>>()
    };
    let closed = |corners: &[Point]| ShapeGeometry::Line(corners.iter().chain(corners.first()).copied().collect());
    Some(match node.tag_name().name() {
        "line" => ShapeGeometry::Line(vec![point("x1", "y1"), point("x2", "y2")]),
        "polyline" => ShapeGeometry::Line(points()),
        "polygon" => closed(&points()),
        "rect" => closed(&Rect { min: point("x", "y"), max: point("x", "y") + point("width", "height") }.corners()),
        "circle" => {
            ShapeGeometry::Circle { centre: point("cx", "cy"), radius: number("r").clamp(0.0, MAX_COORDINATE) as f32 }
        }
        "text" => ShapeGeometry::Text { at: point("x", "y"), text: printable(node.text()?, MAX_LABEL_CHARS) },
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tests::damaged;

    const SVG: &str = r##"<svg><g stroke="#ff0000"><line x1="1" y1="2" x2="3" y2="4"/><circle cx="5" cy="6" r="7"/>
        <rect x="1" y="2" width="30" height="40"/><polygon points="1,2 3,4 5,9"/><text x="8" y="9">hi</text></g></svg>"##;

    #[test]
    fn damaged_graphics_are_refused_or_give_shapes_that_can_be_drawn() {
        let is_drawable = |point: &Point| point.is_finite() && point.abs().max_element() <= 2.0 * MAX_COORDINATE;
        let paintings = damaged(SVG.as_bytes(), 3000).filter_map(|bytes| paint(&String::from_utf8_lossy(&bytes)).ok());
        let shapes: Vec<_> = paintings.flatten().collect();
        assert!(shapes.len() > 500);
        for shape in shapes {
            assert!(match &shape.figure {
                ShapeGeometry::Line(points) => points.len() <= MAX_POINTS + 1 && points.iter().all(is_drawable),
                ShapeGeometry::Circle { centre, radius } => is_drawable(centre) && radius.is_finite(),
                ShapeGeometry::Text { at, text } => is_drawable(at) && !text.contains(char::is_control),
            });
        }
    }
}
