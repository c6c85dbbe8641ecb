//! A bot's tunable values, as plain records that serve files, sliders, `--set` and the reference alike.

use std::borrow::Cow;
use std::fmt;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::spelling;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Parameter {
    /// Field names joined by dots, as the bot's file nests them: `movement.danger.decay`.
    pub path: String,
    pub help: String,
    pub kind: Kind,
    pub value: Value,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Kind {
    Number {
        range: RangeInclusive<f64>,
        whole: bool,
        unit: Cow<'static, str>,
    },
    Switch,
    /// A part or a mode: each option's name, and a sentence on it.
    Choice(Vec<(String, String)>),
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(untagged, expecting = "expected a number, true, false or a name in quotes")]
pub enum Value {
    Number(f64),
    Switch(bool),
    Name(String),
}

impl Value {
    /// Reads a value as it is typed on a command line.
    pub fn parse(text: &str) -> Self {
        let text = text.trim();
        let name = || Self::Name(text.trim_end_matches("()").into());
        text.parse().map(Self::Number).or_else(|_| text.parse().map(Self::Switch)).unwrap_or_else(|_| name())
    }
}

impl fmt::Display for Value {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            // Debug switches to an exponent where Display would print hundreds of digits.
            Self::Number(number) if number.abs() >= 1e15 => write!(formatter, "{number:?}"),
            Self::Number(number) => number.fmt(formatter),
            Self::Switch(on) => on.fmt(formatter),
            Self::Name(name) => name.fmt(formatter),
        }
    }
}

/// What is allowed, in words.
impl fmt::Display for Kind {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Number { range, whole, .. } => {
                let number = if *whole { "a whole number" } else { "a number" };
                write!(formatter, "{number} from {} to {}", range.start(), range.end())
            }
            Self::Switch => write!(formatter, "true or false"),
            Self::Choice(options) => {
                let names: Vec<_> = options.iter().map(|(name, _)| name.as_str()).collect();
                write!(formatter, "one of {}", names.join(", "))
            }
        }
    }
}

impl Parameter {
    /// Says what is allowed, if `value` is not.
    pub fn check(&self, value: &Value) -> Result<(), String> {
        let mut hint = String::new();
        let allowed = match (&self.kind, value) {
            (Kind::Number { range, whole, .. }, Value::Number(number)) => {
                range.contains(number) && (!whole || number.fract() == 0.0)
            }
            (Kind::Switch, Value::Switch(_)) => true,
            (Kind::Choice(options), Value::Name(name)) => {
                hint = spelling::hint(name, options.iter().map(|(option, _)| option.as_str()));
                options.iter().any(|(option, _)| option == name)
            }
            _ => false,
        };
        if allowed { Ok(()) } else { Err(format!("`{}` must be {}, not {value}{hint}", self.path, self.kind)) }
    }

    /// The path, and each shorter ending of it.
    fn endings(&self) -> impl Iterator<Item = &str> {
        let after_dots = self.path.match_indices('.').map(|(dot, _)| &self.path[dot + 1..]);
        std::iter::once(self.path.as_str()).chain(after_dots)
    }
}

/// Finds a parameter by its path, or by an ending of it that is nearer the top than any other.
pub fn find_parameter<'a>(parameters: &'a [Parameter], name: &str) -> Result<&'a Parameter, String> {
    let depth = |parameter: &Parameter| parameter.endings().position(|ending| ending == name);
    let Some(least) = parameters.iter().filter_map(depth).min() else {
        let nearest = spelling::nearest(name, parameters.iter().flat_map(Parameter::endings));
        let hint = nearest.map(|nearest| format!("; the nearest is `{nearest}`")).unwrap_or_default();
        return Err(format!("there is no parameter `{name}`{hint}"));
    };
    match parameters.iter().filter(|parameter| depth(parameter) == Some(least)).collect::<Vec<_>>()[..] {
        [only] => Ok(only),
        ref several => {
            let paths: Vec<_> = several.iter().map(|parameter| format!("`{}`", parameter.path)).collect();
            Err(format!("`{name}` could be {}", paths.join(" or ")))
        }
    }
}
