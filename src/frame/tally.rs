//! Scores, and the table of them.

use std::ops::AddAssign;

use serde::{Deserialize, Serialize};

use crate::rules::{GameFamily, RuleSet};

/// The points, places, shots and hits of a tank or a side.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ScoreTally {
    pub survival: f64,
    pub last_survivor: f64,
    pub bullet_damage: f64,
    pub bullet_bonus: f64,
    pub ram_damage: f64,
    pub ram_bonus: f64,
    /// First, second and third places. A team's places are recorded on its leader.
    pub places: [u32; 3],
    /// Drawn matches of Jrobots.
    #[serde(default)]
    pub draws: u32,
    /// Shots fired while an enemy was alive and not disabled.
    pub shots: u32,
    /// How many of those shots hit an enemy.
    pub hits: u32,
}

impl ScoreTally {
    /// The tally's row in a results table: each cell's heading, and its value.
    pub fn cells(&self, everyone: &[Self], rules: RuleSet) -> Vec<(&'static str, String)> {
        let points = |points: f64| format!("{points:.0}");
        let percent = |fraction: f64| format!("{:.1} %", 100.0 * fraction);
        let [firsts, seconds, thirds] = self.places.map(|count| count.to_string());
        let mut cells = vec![("share", percent(self.share_of(everyone)))];
        match rules.game().family {
            GameFamily::Robocode => cells.extend([
                ("score", points(self.score())),
                ("survival", points(self.survival + self.last_survivor)),
                ("bullets", points(self.bullet_damage + self.bullet_bonus)),
                ("ramming", points(self.ram_damage + self.ram_bonus)),
                ("1sts", firsts),
                ("2nds", seconds),
                ("3rds", thirds),
            ]),
            GameFamily::Jrobots => {
                let losses = everyone.iter().map(Self::firsts).sum::<u32>() - self.firsts();
                cells.extend([("wins", firsts), ("losses", losses.to_string()), ("draws", self.draws.to_string())]);
            }
        }
        cells.extend([("shots", self.shots.to_string()), ("hit rate", percent(self.hit_rate()))]);
        cells
    }

    pub fn score(&self) -> f64 {
        self.survival + self.last_survivor + self.bullet_damage + self.bullet_bonus + self.ram_damage + self.ram_bonus
    }

    pub fn firsts(&self) -> u32 {
        self.places[0]
    }

    pub fn hit_rate(&self) -> f64 {
        f64::from(self.hits) / f64::from(self.shots.max(1))
    }

    /// This score as a fraction of everyone's total.
    pub fn share_of(&self, everyone: &[Self]) -> f64 {
        let total: f64 = everyone.iter().map(Self::score).sum();
        if total > 0.0 { self.score() / total } else { 0.0 }
    }
}

/// The six kinds of points that make up a score. Results files and JSON have these fields, so they must not change.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ScoreParts {
    pub survival: f64,
    pub last_survivor: f64,
    pub bullet_damage: f64,
    pub bullet_bonus: f64,
    pub ram_damage: f64,
    pub ram_bonus: f64,
}

impl From<ScoreTally> for ScoreParts {
    fn from(tally: ScoreTally) -> Self {
        let ScoreTally { survival, last_survivor, bullet_damage, bullet_bonus, ram_damage, ram_bonus, .. } = tally;
        Self { survival, last_survivor, bullet_damage, bullet_bonus, ram_damage, ram_bonus }
    }
}

impl AddAssign for ScoreTally {
    fn add_assign(&mut self, other: Self) {
        self.survival += other.survival;
        self.last_survivor += other.last_survivor;
        self.bullet_damage += other.bullet_damage;
        self.bullet_bonus += other.bullet_bonus;
        self.ram_damage += other.ram_damage;
        self.ram_bonus += other.ram_bonus;
        self.places = std::array::from_fn(|place| self.places[place] + other.places[place]);
        self.draws += other.draws;
        self.shots += other.shots;
        self.hits += other.hits;
    }
}
