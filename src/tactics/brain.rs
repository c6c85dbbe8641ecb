//! The brain of a bot made of parts: it updates the bot's knowledge, then asks each part for its orders.

use super::design::BotDesign;
use super::gunner::GunController;
use super::movement::Movement;
use super::power::PowerRule;
use super::prelude::*;
use super::radar::Radar;
use super::shield::Shield;
use super::{commentary, tuning};
use crate::bot::debug_info::RadarContact;
use crate::bot::{
    BotError, BotRecipe, Brain, EditableBrain, HumanInput, Orders, ParameterValue, Senses, TankRoundOutcome,
};

/// The brain of a bot that is made of built-in parts.
pub struct ComposedBrain {
    design: BotDesign,
    know: Knowledge,
    gunner: GunController,
    rng: BattleRng,
    design_of: DesignOf,
}

/// Finds the design in a reloaded recipe, if that is still made of parts.
type DesignOf = fn(&dyn BotRecipe) -> Option<&BotDesign>;

impl ComposedBrain {
    pub fn new(design: BotDesign, know: Knowledge, rng: BattleRng, design_of: DesignOf) -> Self {
        Self { design, know, gunner: GunController::default(), rng, design_of }
    }

    fn observe(&mut self, senses: &Senses) {
        self.know.observe(senses, self.design.needs());
    }

    /// The first half of a turn: takes in the senses, and gives the body's orders.
    pub fn drive(&mut self, senses: &Senses) -> Orders {
        self.observe(senses);
        self.steer()
    }

    fn steer(&mut self) -> Orders {
        let drive = self.design.movement.drive(&self.know, &mut self.rng);
        self.know.route.clear();
        self.know.route.extend(self.design.movement.route(&self.know));
        drive.orders()
    }

    /// The second half of a turn: adds the gun's and the radar's orders to the body's, which a script may have given.
    pub fn aim_and_look(&mut self, mut orders: Orders) -> Orders {
        self.gunner.work(&mut self.design, &mut self.know, &mut self.rng, &mut orders);
        self.look(orders)
    }

    fn look(&mut self, mut orders: Orders) -> Orders {
        orders.messages.extend(self.design.teamwork.messages(&self.know));
        Orders {
            turn_radar: self.design.radar.turn(&self.know),
            scan: true,
            adjust_gun_for_body: Some(true),
            adjust_radar_for_gun: Some(true),
            adjust_radar_for_body: Some(true),
            ..orders
        }
    }
}

impl Brain for ComposedBrain {
    fn start_round(&mut self, _: u32) {
        self.know.start_round();
        self.design.shield.on_mut().into_iter().for_each(Shield::start_round);
        self.gunner = GunController::default();
    }

    fn think(&mut self, senses: &Senses) -> Result<Orders, BotError> {
        self.observe(senses);
        if let Some(orders) = self.design.shield.on_mut().and_then(|shield| shield.work(&self.know, senses.events)) {
            self.gunner = GunController::default();
            return Ok(self.look(orders));
        }
        let orders = self.steer();
        Ok(self.aim_and_look(orders))
    }

    fn end_round(&mut self, senses: &Senses, _: TankRoundOutcome) -> Result<(), BotError> {
        // The shot that ended the round is worth learning from too.
        self.observe(senses);
        Ok(())
    }

    fn explain(&self, detail: Detail) -> BotDebugInfo {
        let contacts = self.know.enemies().map(|fix| RadarContact {
            tank: fix.tank,
            position: fix.position,
            age: self.know.age(fix),
        });
        let mut debug_info = BotDebugInfo {
            waves: self
                .design
                .movement
                .waves()
                .map(|_| self.know.incoming.iter().map(|threat| threat.belief()).collect()),
            contacts: contacts.collect(),
            watched: commentary::watched(&self.know),
            log: commentary::log(&self.know),
            ..BotDebugInfo::default()
        };
        if detail == Detail::Whole {
            self.gunner.explain(&self.design, &self.know, &mut debug_info);
        }
        if let Some(shield) = self.design.shield.on() {
            shield.explain(&self.know, detail, &mut debug_info);
        }
        if !self.design.shield.is_up() {
            self.design.power.explain(&self.know, &mut debug_info);
            self.design.movement.explain(&self.know, detail, &mut debug_info);
        }
        debug_info
    }

    fn learned(&self) -> Option<String> {
        Some(self.know.learned().to_json())
    }

    fn as_editable(&mut self) -> Option<&mut dyn EditableBrain> {
        Some(self)
    }
}

impl EditableBrain for ComposedBrain {
    fn set(&mut self, path: &str, value: &ParameterValue) {
        tuning::set(&mut self.design, path, value);
        self.know.experience.invalidate_statistics();
    }

    fn reload(&mut self, recipe: &dyn BotRecipe) -> bool {
        let Some(design) = (self.design_of)(recipe) else { return false };
        self.design.adopt(design);
        self.know.experience.invalidate_statistics();
        true
    }

    fn control(&mut self, controls: HumanInput) {
        self.know.controls = controls;
    }
}
