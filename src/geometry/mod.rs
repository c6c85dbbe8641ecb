//! Points, angles, boxes and sectors, in Robocode's frame: origin bottom-left, y up.

mod angle;
pub mod compact;
mod shapes;

pub use angle::Angle;
pub use shapes::{LineSegment, Rect, Sector};

/// A position or an offset, in field units.
pub type Point = bevy::math::DVec2;
