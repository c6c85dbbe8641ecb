//! Small forms of a frame's bulkiest fields, for `#[serde(with = …)]`. Each is exact enough to draw.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Point;

/// A point as two `f32`s.
pub mod point {
    use super::*;

    pub fn serialize<S: Serializer>(point: &Point, serializer: S) -> Result<S::Ok, S::Error> {
        point.as_vec2().to_array().serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Point, D::Error> {
        let point = Point::from(<[f32; 2]>::deserialize(deserializer)?.map(f64::from));
        if point.is_finite() { Ok(point) } else { Err(serde::de::Error::custom("a position is not a number")) }
    }
}

/// A path as whole-numbered steps, which repeat from one turn's prediction to the next and so compress well.
pub mod path {
    use super::*;

    const STEPS_PER_UNIT: f64 = 64.0;

    pub fn serialize<S: Serializer>(points: &[Point], serializer: S) -> Result<S::Ok, S::Error> {
        let mut last = Point::ZERO;
        let steps = points.iter().flat_map(|&point| {
            let now = (point * STEPS_PER_UNIT).round();
            (now - std::mem::replace(&mut last, now)).as_ivec2().to_array()
        });
        steps.collect::<Vec<_>>().serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Point>, D::Error> {
        let steps = Vec::<i32>::deserialize(deserializer)?;
        let points = steps.chunks_exact(2).scan(Point::ZERO, |sum, step| {
            *sum += Point::new(step[0].into(), step[1].into());
            Some(*sum / STEPS_PER_UNIT)
        });
        Ok(points.collect())
    }
}

/// A histogram's shape, as a byte for each bin. Its scale is lost, and is never shown.
pub mod bins {
    use super::*;

    pub fn serialize<S: Serializer>(bins: &[f32], serializer: S) -> Result<S::Ok, S::Error> {
        let highest = bins.iter().copied().fold(f32::MIN_POSITIVE, f32::max);
        serializer.serialize_bytes(&bins.iter().map(|bin| (bin / highest * 255.0).round() as u8).collect::<Vec<_>>())
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<f32>, D::Error> {
        Ok(serde_bytes::ByteBuf::deserialize(deserializer)?.iter().map(|&bin| bin.into()).collect())
    }
}
