//! A bot as its file describes it.

use std::sync::Arc;

use xxhash_rust::xxh3::xxh3_64;

use super::brain::ComposedBrain;
use super::gun::{AnyGun, Gun, Trigger};
use super::knowledge::Learned;
use super::movement::{AnyMovement, Movement};
use super::power::AnyPower;
use super::prelude::*;
use super::radar::AnyRadar;
use super::teamwork::Teamwork;
use super::tuning;
use crate::battle::Colour;
use crate::bot::{Briefing, Mind, Parameter, Recipe, Value, find_parameter};
use crate::files::Format;

#[derive(Clone, Default, Reflect, Deserialize)]
#[serde(rename = "Bot", default, deny_unknown_fields)]
pub struct Design {
    #[reflect(ignore)]
    format: Format<1>,
    #[reflect(ignore)]
    pub colour: Option<Colour>,
    /// How it drives.
    pub(super) movement: AnyMovement,
    /// How it aims.
    pub(super) gun: AnyGun,
    /// How hard it shoots.
    pub(super) power: AnyPower,
    /// How it looks around.
    pub(super) radar: AnyRadar,
    /// How it works with teammates, when it has any.
    pub(super) teamwork: Teamwork,
}

impl Design {
    /// Becomes another design. A part that is the same in both is left as it is, in the middle of whatever it is doing.
    pub(super) fn adopt(&mut self, other: &Self) {
        let [before, after] = [&*self, other].map(|design| tuning::parameters(design));
        let differs = |part: &str| {
            let of_part = |parameter: &&Parameter| parameter.path.starts_with(part);
            !before.iter().filter(of_part).eq(after.iter().filter(of_part))
        };
        let old = std::mem::replace(self, other.clone());
        if !differs("movement") {
            self.movement = old.movement;
        }
        if !differs("gun") {
            self.gun = old.gun;
        }
        if !differs("radar") {
            self.radar = old.radar;
        }
    }
}

/// A choice among a bot's parts. The power rule goes with the gun.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Parts {
    pub movement: bool,
    pub gun: bool,
    pub radar: bool,
}

impl Parts {
    /// The names with which parameters' paths begin.
    pub const ROOTS: [&str; 5] = ["movement", "gun", "power", "radar", "teamwork"];

    /// Whether a parameter belongs to one of these parts.
    pub fn have(self, path: &str) -> bool {
        match path.split('.').next() {
            Some("movement") => self.movement,
            Some("gun" | "power") => self.gun,
            Some("radar") => self.radar,
            _ => true,
        }
    }
}

/// The recipe for a bot made of parts.
#[derive(Clone)]
pub struct Composed {
    pub(super) design: Design,
    in_team: bool,
    learned: Option<Arc<Learned>>,
}

impl Composed {
    pub fn new(design: Design, in_team: bool) -> Self {
        Self { design, in_team, learned: None }
    }

    /// The same bot with only some of its parts. The others do nothing.
    pub fn keeping(&self, parts: Parts) -> Self {
        let mut kept = self.clone();
        if !parts.movement {
            kept.design.movement = AnyMovement::default();
        }
        if !parts.gun {
            kept.design.gun = AnyGun::default();
        }
        if !parts.radar {
            kept.design.radar = AnyRadar::OFF;
        }
        kept
    }

    /// A few words for each of these parts.
    pub fn labels(&self, parts: Parts) -> impl Iterator<Item = &'static str> {
        let labels = [parts.movement.then(|| self.design.movement.label()), parts.gun.then(|| self.design.gun.label())];
        labels.into_iter().flatten()
    }

    pub fn brain(&self, briefing: Briefing, dice: Dice) -> ComposedBrain {
        ComposedBrain::new(self.design.clone(), Knowledge::new(briefing, self.learned.as_deref()), dice)
    }
}

impl Recipe for Composed {
    fn build(&self, briefing: Briefing, dice: Dice) -> Mind {
        Mind::Tank(Box::new(self.brain(briefing, dice)))
    }

    fn summary(&self) -> String {
        let head_start = if self.learned.is_some() { " · saved learning" } else { "" };
        format!("{} · {}{head_start}", self.design.movement.label(), self.design.gun.label())
    }

    fn parameters(&self) -> Vec<Parameter> {
        let mut parameters = tuning::parameters(&self.design);
        parameters.retain(|parameter| self.in_team || !parameter.path.starts_with("teamwork."));
        parameters
    }

    fn digest(&self) -> u64 {
        self.learned.as_ref().map_or(0, |learned| xxh3_64(learned.to_json().as_bytes()))
    }

    fn tuned(&self, path: &str, value: &Value) -> Result<Arc<dyn Recipe>, String> {
        let parameters = self.parameters();
        let parameter = find_parameter(&parameters, path)?;
        parameter.check(value)?;
        let mut tuned = self.clone();
        tuning::set(&mut tuned.design, &parameter.path, value).ok_or(format!("`{path}` cannot be set to {value}"))?;
        Ok(Arc::new(tuned))
    }

    fn taught(&self, learned: &str) -> Result<Arc<dyn Recipe>, String> {
        Ok(Arc::new(Self { learned: Some(Arc::new(Learned::from_json(learned)?)), ..self.clone() }))
    }

    fn can_be_taught(&self) -> bool {
        true
    }

    fn wants_controls(&self) -> bool {
        matches!(self.design.movement, AnyMovement::Human(_)) || self.design.gun.trigger() == Trigger::Manual
    }
}
