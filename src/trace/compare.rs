//! Finding the first difference between two JSON states.

use serde_json::Value;

use crate::geometry::Angle;

const TOLERANCE: f64 = 1e-6;
/// The fields that hold angles, whose values are equal if they differ by a full circle.
const ANGLES: [&str; 4] = [".heading", ".gun", ".radar", ".bearing"];

/// A field's path, and its recorded and computed values.
type Difference = (String, String, String);

pub fn first_difference(path: &str, recorded: &Value, computed: &Value) -> Option<Difference> {
    match (recorded, computed) {
        (Value::Object(recorded), Value::Object(computed)) => recorded.keys().chain(computed.keys()).find_map(|key| {
            let [recorded, computed] = [recorded, computed].map(|fields| fields.get(key).unwrap_or(&Value::Null));
            first_difference(&format!("{path}.{key}"), recorded, computed)
        }),
        (Value::Array(recorded), Value::Array(computed)) if path.starts_with("events[") => {
            unordered(path, recorded, computed)
        }
        (Value::Array(recorded), Value::Array(computed)) => (0..recorded.len().max(computed.len())).find_map(|index| {
            let path = format!("{path}[{index}]");
            match (recorded.get(index), computed.get(index)) {
                (Some(recorded), Some(computed)) => first_difference(&path, recorded, computed),
                (recorded, computed) => Some(difference(&path, recorded, computed)),
            }
        }),
        _ => (!agree(path, recorded, computed)).then(|| difference(path, Some(recorded), Some(computed))),
    }
}

fn agree(path: &str, recorded: &Value, computed: &Value) -> bool {
    let Some((recorded, computed)) = recorded.as_f64().zip(computed.as_f64()) else { return recorded == computed };
    let is_angle = ANGLES.iter().any(|angle| path.ends_with(angle));
    let gap =
        if is_angle { Angle::from_radians(recorded - computed).relative().radians() } else { recorded - computed };
    gap.abs() <= TOLERANCE
}

/// Compares two lists of a tank's events, which come in no fixed order.
fn unordered(path: &str, recorded: &[Value], computed: &[Value]) -> Option<Difference> {
    let mut spare: Vec<_> = computed.iter().collect();
    let mut unmatched = Vec::new();
    for event in recorded {
        match spare.iter().position(|other| first_difference(path, event, other).is_none()) {
            Some(index) => drop(spare.remove(index)),
            None => unmatched.push(event),
        }
    }
    let Some(event) = unmatched.first() else { return spare.first().map(|extra| difference(path, None, Some(extra))) };
    match spare.iter().find(|other| other["kind"] == event["kind"]) {
        Some(other) => first_difference(&format!("{path}.{}", event["kind"].as_str().unwrap_or("?")), event, other),
        None => Some(difference(path, Some(event), None)),
    }
}

fn difference(path: &str, recorded: Option<&Value>, computed: Option<&Value>) -> Difference {
    let show = |value: Option<&Value>| value.map_or("nothing".into(), Value::to_string);
    (path.into(), show(recorded), show(computed))
}
