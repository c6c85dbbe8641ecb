//! The three games, each described once. Code outside the engines asks a [`GameDescription`], and never tests for one by name.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::jrobots::{JrobotsMode, TICKS_A_SECOND};
use super::{Field, HALF_TANK, Physics, RulesError};

/// Names one of the three games, as files and the command line do. [`RuleSet::game`] describes it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
pub enum RuleSet {
    /// Robocode
    #[default]
    Classic,
    /// Tank Royale, Robocode's successor
    Royale,
    /// Points that scan for distances and fire missiles to a range
    Jrobots,
}

/// Games of one family share their kind of bot, their scores, and their overlays and panels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GameFamily {
    /// Tanks with radars, whose bullets make waves. They score points.
    Robocode,
    /// Points with scanners and missiles. They win, lose or draw matches.
    Jrobots,
}

/// Everything that the rest of wavetank knows about a game: its words, its usual battle and its features.
pub struct GameDescription {
    pub family: GameFamily,
    /// The game's name as it is written within a sentence.
    pub name: &'static str,
    /// The label of the game's tab. `summary` is that tab's tooltip.
    pub title: &'static str,
    pub summary: &'static str,
    /// The clause that follows "where" in the error for a bot of another game.
    pub how_it_plays: &'static str,
    /// The paragraph that opens Help.
    pub introduction: &'static str,
    /// The heading over the window's scores.
    pub standings_heading: &'static str,
    /// The command-line option that selects this game, if its bots alone may not.
    pub option: Option<&'static str>,
    /// Who fights when nobody is named.
    pub usual_bots: [&'static str; 2],
    /// The opponent that `check` gives a bot.
    pub easy_opponent: &'static str,
    pub usual_field: Field,
    /// The speed at which the window starts to play this game.
    pub turns_a_second: u32,
    /// From a tank's centre to its side, as it is drawn.
    pub drawn_radius: f64,
    pub has_sentries: bool,
    /// Whether a bot that the user starts can join over a socket.
    pub takes_guests: bool,
}

const CLASSIC: GameDescription = GameDescription {
    family: GameFamily::Robocode,
    name: "classic Robocode",
    title: "Robocode",
    summary: "The classic rules, for our bots and Java robots",
    how_it_plays: "a tank turns a gun and a radar, and its bullets hit what they meet",
    introduction: "A tank cannot see bullets. It sees its enemy's energy drop, and tracks the circle that the bullet \
        must lie on: a wave. A spot on the wave is named by its GuessFactor, from -1 (turning back at full speed) \
        through 0 (head-on) to +1 (driving on). A surfer learns at which GuessFactors it gets shot, shown bright, and \
        drives to a dark spot before the wave arrives.",
    standings_heading: "STANDINGS",
    option: None,
    usual_bots: ["true-surfer", "guessfactor"],
    easy_opponent: "linear",
    usual_field: Field::DUEL,
    turns_a_second: 30,
    drawn_radius: HALF_TANK,
    has_sentries: true,
    takes_guests: false,
};

const ROYALE: GameDescription = GameDescription {
    name: "Tank Royale",
    title: "Tank Royale",
    summary: "Robocode's successor, for the same bots and its own",
    how_it_plays: "a round tank is told how fast to drive and turn, and not how far",
    standings_heading: "STANDINGS · TANK ROYALE",
    option: Some("--rules royale"),
    has_sentries: false,
    takes_guests: true,
    ..CLASSIC
};

const JROBOTS: GameDescription = GameDescription {
    family: GameFamily::Jrobots,
    name: "Jrobots",
    title: "Jrobots",
    summary: "Points that scan for distances, and fire missiles to a range",
    how_it_plays: "a robot is a point that scans for distances, and its missiles explode at a range",
    introduction: "A robot is a point. A scan tells it only how far off the nearest robot in a sector is, so it must \
        estimate where its enemy is and will be. A missile flies over everyone and explodes at the range that it was \
        given, and hurts whoever is within 40 m, friends too. A robot can turn only at half speed or less, and dies \
        at 100 damage.",
    standings_heading: "STANDINGS",
    option: None,
    usual_bots: ["jrobots/tango", "jrobots/phalanx"],
    easy_opponent: "jrobots/simple",
    usual_field: Field::MELEE,
    turns_a_second: TICKS_A_SECOND,
    // A robot is a point, and is drawn no larger than it must be to be seen.
    drawn_radius: 11.0,
    has_sentries: false,
    takes_guests: false,
};

impl GameDescription {
    pub fn has_waves(&self) -> bool {
        match self.family {
            GameFamily::Robocode => true,
            GameFamily::Jrobots => false,
        }
    }
}

impl RuleSet {
    pub const ALL: [Self; 3] = [Self::Classic, Self::Royale, Self::Jrobots];

    pub const fn game(self) -> &'static GameDescription {
        match self {
            Self::Classic => &CLASSIC,
            Self::Royale => &ROYALE,
            Self::Jrobots => &JROBOTS,
        }
    }

    /// The game's usual physics for a duel.
    pub const fn physics(self) -> Physics {
        Physics { rules: self, field: self.game().usual_field, ..Physics::USUAL }
    }

    /// The game's usual physics for this number of sides. In Jrobots, four make a Team match.
    pub fn physics_for(self, sides: usize) -> Physics {
        let mut physics = self.physics();
        if physics.jrobots().is_some() && sides == JrobotsMode::Team.sides() {
            physics.jrobots.mode = JrobotsMode::Team;
        }
        physics
    }

    /// The default rules for these bots: the first bot's, or Tank Royale's if any of them needs that.
    pub fn usual_for(bots: impl IntoIterator<Item = Self>) -> Self {
        bots.into_iter().reduce(|rules, next| if next.admits(rules) { next } else { rules }).unwrap_or_default()
    }

    /// Whether a bot that is written for `its` rules can play by these.
    pub fn admits(self, its: Self) -> bool {
        self == its || (self, its) == (Self::Royale, Self::Classic)
    }

    /// Returns an error if a bot that is written for `its` rules cannot play by these.
    pub fn admit(self, bot: &str, its: Self) -> Result<(), RulesError> {
        if self.admits(its) { Ok(()) } else { Err(RulesError::WrongGame { bot: bot.into(), its, battle: self }) }
    }
}

impl fmt::Display for RuleSet {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.game().name)
    }
}
