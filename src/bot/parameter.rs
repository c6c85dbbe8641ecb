//! A bot's tunable values, as plain records that serve files, sliders, `--set` and the reference alike.

use std::borrow::Cow;
use std::fmt;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::BotError;
use crate::spelling;

/// One thing about a bot that can be tuned, with its present value and what it may be.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Parameter {
    /// Field names joined by dots, as the bot's file nests them: `movement.danger.decay`.
    pub path: String,
    pub help: String,
    pub kind: ParameterKind,
    pub value: ParameterValue,
}

/// The values that a parameter can take: a range of numbers, a switch, or one of some names.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ParameterKind {
    Number {
        range: RangeInclusive<f64>,
        whole: bool,
        unit: Cow<'static, str>,
    },
    Switch,
    /// A part or a mode: each option's name, and a sentence on it.
    Choice(Vec<(String, String)>),
}

/// A parameter's value.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(untagged, expecting = "expected a number, true, false or a name in quotes")]
pub enum ParameterValue {
    Number(f64),
    Switch(bool),
    Name(String),
}

impl ParameterValue {
    /// Reads a value as it is typed on a command line.
    pub fn parse(text: &str) -> Self {
        let text = text.trim();
        let name = || Self::Name(text.trim_end_matches("()").into());
        text.parse().map(Self::Number).or_else(|_| text.parse().map(Self::Switch)).unwrap_or_else(|_| name())
    }
}

impl fmt::Display for ParameterValue {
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

/// Describes the allowed values in words.
impl fmt::Display for ParameterKind {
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

/// A parameter that does not exist, or a value that it cannot take. A `hint` is a "did you mean", or empty.
#[derive(Clone, Debug, thiserror::Error)]
pub enum ParameterError {
    #[error("there is no parameter `{name}`{hint}")]
    Unknown { name: String, hint: String },
    #[error("`{name}` could be `{}`", paths.join("` or `"))]
    Ambiguous { name: String, paths: Vec<String> },
    #[error("`{path}` must be {allowed}, not {value}{hint}")]
    NotAllowed { path: String, allowed: Box<ParameterKind>, value: ParameterValue, hint: String },
    #[error("a file gives a parameter's whole path, which is `{0}`")]
    PartialPath(String),
    /// The bot failed as it was loaded, or would fail with this value.
    #[error(transparent)]
    Broken(#[from] BotError),
}

impl Parameter {
    /// Returns an error that describes the allowed values, if `value` is not one of them.
    pub fn check(&self, value: &ParameterValue) -> Result<(), ParameterError> {
        let mut hint = String::new();
        let allowed = match (&self.kind, value) {
            (ParameterKind::Number { range, whole, .. }, ParameterValue::Number(number)) => {
                range.contains(number) && (!whole || number.fract() == 0.0)
            }
            (ParameterKind::Switch, ParameterValue::Switch(_)) => true,
            (ParameterKind::Choice(options), ParameterValue::Name(name)) => {
                hint = spelling::hint(name, options.iter().map(|(option, _)| option.as_str()));
                options.iter().any(|(option, _)| option == name)
            }
            _ => false,
        };
        if allowed { Ok(()) } else { Err(self.refusal(value, hint)) }
    }

    pub fn refusal(&self, value: &ParameterValue, hint: String) -> ParameterError {
        let (path, allowed) = (self.path.clone(), self.kind.clone().into());
        ParameterError::NotAllowed { path, allowed, value: value.clone(), hint }
    }

    /// The path and each of its suffixes: `a.b.c`, `b.c` and `c`.
    fn endings(&self) -> impl Iterator<Item = &str> {
        let after_dots = self.path.match_indices('.').map(|(dot, _)| &self.path[dot + 1..]);
        std::iter::once(self.path.as_str()).chain(after_dots)
    }
}

/// Finds a parameter by its path or a suffix of it. If several match, the least deeply nested one wins.
pub fn find_parameter<'a>(parameters: &'a [Parameter], name: &str) -> Result<&'a Parameter, ParameterError> {
    let depth = |parameter: &Parameter| parameter.endings().position(|ending| ending == name);
    let Some(least) = parameters.iter().filter_map(depth).min() else {
        let nearest = spelling::nearest(name, parameters.iter().flat_map(Parameter::endings));
        let hint = nearest.map(|nearest| format!("; the nearest is `{nearest}`")).unwrap_or_default();
        return Err(ParameterError::Unknown { name: name.into(), hint });
    };
    match parameters.iter().filter(|parameter| depth(parameter) == Some(least)).collect::<Vec<_>>()[..] {
        [only] => Ok(only),
        ref several => {
            let paths = several.iter().map(|parameter| parameter.path.clone()).collect();
            Err(ParameterError::Ambiguous { name: name.into(), paths })
        }
    }
}
