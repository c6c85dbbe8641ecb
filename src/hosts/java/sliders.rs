//! A robot's numbers as parameters: its public statics, and any other that the user names by its path.

use std::ops::RangeInclusive;

use super::reply::JavaStaticField;
use crate::bot::{Parameter, ParameterKind, ParameterValue};

const MAX_PARAMETERS: usize = 200;
/// A larger value is a sentinel, such as `Double.MAX_VALUE`, and gets no slider.
const LARGEST: f64 = 1e9;
/// A slider that has not been given a range reaches this many times its starting value.
const REACH: f64 = 4.0;

pub fn of(fields: &[JavaStaticField]) -> Vec<Parameter> {
    let usable = |field: &&JavaStaticField| field.value.abs() <= LARGEST;
    let slider = |JavaStaticField { name, kind, value, .. }: &JavaStaticField| {
        let bound = |end: &str| {
            let constant = |other: &&JavaStaticField| other.constant && other.name == format!("{name}_{end}");
            fields.iter().filter(usable).find(constant).map(|bound| bound.value)
        };
        let whole = !matches!(&**kind, "double" | "float");
        let usual = usual_range(*value, whole);
        let least = bound("MIN").unwrap_or(*usual.start()).min(*value);
        let most =
            Some(bound("MAX").unwrap_or(*usual.end()).max(*value)).filter(|most| *most > least).unwrap_or(least + 1.0);
        let widest = match &**kind {
            "byte" => f64::from(i8::MAX),
            "short" => i16::MAX.into(),
            "int" => i32::MAX.into(),
            _ => f64::INFINITY,
        };
        let (least, most) = (least.max(-widest - 1.0), most.min(widest));
        Parameter {
            path: name.clone(),
            help: format!(
                "The robot's `public static {kind} {name}`. Constants `{name}_MIN` and `{name}_MAX` set its range."
            ),
            kind: ParameterKind::Number { range: least..=most, whole, unit: "".into() },
            value: ParameterValue::Number(*value),
        }
    };
    fields.iter().filter(|field| !field.constant).filter(usable).take(MAX_PARAMETERS).map(slider).collect()
}

/// The parameter for a path into a robot's memory, with a range around the first value that it is given.
pub fn at(path: &str, value: &ParameterValue) -> Parameter {
    let range = match *value {
        ParameterValue::Number(number) if number.abs() <= LARGEST => usual_range(number, false),
        _ => -LARGEST..=LARGEST,
    };
    Parameter {
        path: path.into(),
        help: "A number in the robot's memory. A field for whole numbers gets the nearest one.".into(),
        kind: ParameterKind::Number { range, whole: false, unit: "".into() },
        value: value.clone(),
    }
}

fn usual_range(value: f64, whole: bool) -> RangeInclusive<f64> {
    let reach = (REACH * value.abs()).max(if whole || value == 0.0 { 10.0 } else { 0.0 });
    (if value > 0.0 { 0.0 } else { -reach })..=reach
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_range_comes_from_constants_or_else_from_the_value() {
        let field = |name: &str, kind: &str, value, constant| JavaStaticField {
            name: name.into(),
            kind: kind.into(),
            value,
            constant,
        };
        let fields = [
            field("range", "double", 300.0, false),
            field("range_MIN", "int", 100.0, true),
            field("way", "int", -1.0, false),
            field("small", "byte", 100.0, false),
            field("nearest", "double", f64::INFINITY, false),
        ];
        let found: Vec<_> = of(&fields).iter().map(|slider| format!("{} is {}", slider.path, slider.kind)).collect();
        let expected = [
            "range is a number from 100 to 1200",
            "way is a whole number from -10 to 10",
            "small is a whole number from 0 to 127",
        ];
        assert_eq!(found, expected);
    }
}
