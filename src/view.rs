//! The window's views, each named for what the user is doing. A view decides which overlays are on, and which panels show.

use serde::{Deserialize, Serialize};

use crate::rules::{GameFamily, RuleSet};

/// What the user is doing, and so what the window shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, clap::ValueEnum)]
pub enum View {
    /// The battle alone, beside a scoreboard
    Watch,
    /// The waves that a bot dodges, or in Jrobots the blasts
    #[default]
    #[value(alias = "dodging")]
    Surfing,
    /// Where a bot aims, and why
    Aiming,
    /// What a bot has scanned
    Radar,
    /// What a person needs in order to dodge
    Driving,
}

impl View {
    pub const ALL: [Self; 5] = [Self::Watch, Self::Surfing, Self::Aiming, Self::Radar, Self::Driving];

    /// The view's name and its tooltip.
    pub fn words(self, rules: RuleSet) -> (&'static str, &'static str) {
        match (self, rules.game().family) {
            (Self::Watch, _) => ("Watch", "The battle alone, with a scoreboard and a camera that follows it"),
            (Self::Surfing, GameFamily::Robocode) => ("Surfing", "The waves that the chosen bot dodges, and how"),
            (Self::Surfing, GameFamily::Jrobots) => ("Dodging", "Where missiles will explode"),
            (Self::Aiming, _) => ("Aiming", "Where the chosen bot aims, and why"),
            (Self::Radar, _) => ("Radar", "What the chosen bot has scanned, and how fresh that is"),
            (Self::Driving, _) => ("Driving", "The waves coming at your tank, and where the enemy expects you"),
        }
    }

    /// Whether the view has a scoreboard in place of the side panels.
    pub fn has_scoreboard(self) -> bool {
        matches!(self, Self::Watch | Self::Driving)
    }
}
