//! What a Rust bot asks for.

use std::borrow::Cow;

use crate::bot;
use crate::geometry::{Angle, Point};
use crate::hosts::reports::{MAX_WAVES, UncheckedWaveReport};

/// One turn's orders. An order that is left out carries on as it was, and a NaN order is ignored with a warning.
///
/// Angles are in degrees, and clockwise.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Orders {
    pub(super) orders: bot::Orders,
    pub(super) watched: Vec<(Cow<'static, str>, f32)>,
    pub(super) printed: Vec<String>,
    pub(super) waves: Option<Vec<UncheckedWaveReport>>,
}

/// An enemy's wave as a bot believes it to be, for [`Orders::show_waves`].
#[derive(Clone, Debug, Default)]
pub struct Wave {
    /// Where it was fired, from the left wall.
    pub x: f64,
    /// Where it was fired, from the bottom wall.
    pub y: f64,
    /// The turn on which its radius was 0.
    pub fired: u32,
    /// The power of its bullet.
    pub power: f64,
    /// The heading of GuessFactor 0, in degrees.
    pub bearing: f64,
    /// 1 if GuessFactor +1 is clockwise, or -1.
    pub direction: f64,
    /// The danger in 2 to 255 bins, from GuessFactor -1 to +1, or empty.
    pub danger: Vec<f32>,
}

impl Orders {
    /// Orders that change nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the distance left to drive. A negative one backs up.
    pub fn ahead(mut self, distance: f64) -> Self {
        self.orders.ahead = Some(distance);
        self
    }

    /// Sets the angle left for the body to turn.
    pub fn turn(mut self, degrees: f64) -> Self {
        self.orders.turn = Some(Angle::from_degrees(degrees));
        self
    }

    /// Sets the angle left for the gun to turn.
    pub fn turn_gun(mut self, degrees: f64) -> Self {
        self.orders.turn_gun = Some(Angle::from_degrees(degrees));
        self
    }

    /// Sets the angle left for the radar to turn.
    pub fn turn_radar(mut self, degrees: f64) -> Self {
        self.orders.turn_radar = Some(Angle::from_degrees(degrees));
        self
    }

    /// Fires with a power from 0.1 to 3 if the gun is cool, before anything turns.
    pub fn fire(mut self, power: f64) -> Self {
        self.orders.fire = Some(power);
        self
    }

    /// Scans on this turn even if nothing moves.
    pub fn scan(mut self) -> Self {
        self.orders.scan = true;
        self
    }

    /// Limits the tank's speed for the rest of the round.
    pub fn max_velocity(mut self, limit: f64) -> Self {
        self.orders.max_velocity = Some(limit);
        self
    }

    /// For the rest of the round, has the gun and the radar keep their headings when what carries them turns.
    pub fn turn_independently(mut self) -> Self {
        self.orders.adjust_gun_for_body = Some(true);
        self.orders.adjust_radar_for_gun = Some(true);
        self.orders.adjust_radar_for_body = Some(true);
        self
    }

    /// Plots a value in the window's Watch tab.
    pub fn watch(mut self, name: &'static str, value: f64) -> Self {
        self.watched.push((name.into(), value as f32));
        self
    }

    /// Draws the enemy waves that the bot believes in on this turn, and has the audit check them.
    pub fn show_waves(mut self, waves: impl IntoIterator<Item = Wave>) -> Self {
        let report = |Wave { x, y, fired, power, bearing, direction, danger }| {
            let (origin, bearing) = (Point::new(x, y), Angle::from_degrees(bearing));
            UncheckedWaveReport { origin, fired: fired.into(), power, bearing, direction, danger }
        };
        self.waves = Some(waves.into_iter().take(MAX_WAVES).map(report).collect());
        self
    }

    /// Writes a line in the bot's console, within the same limits as a script's `print`.
    pub fn print(mut self, line: impl Into<String>) -> Self {
        self.printed.push(line.into());
        self
    }
}
