//! A script and the parts that it borrows, as one brain.

use std::any::Any;

use rand::SeedableRng;

use super::machine::Machine;
use crate::bot::{Brain, Briefing, Complaint, Controls, Fate, Fault, Insight, Orders, Recipe, Senses, Value};
use crate::dice::Dice;
use crate::hosts::luau::Script;
use crate::hosts::luau::notes::Viewpoint;
use crate::tactics::{ComposedBrain, Parts};

pub struct ScriptBrain {
    script: Script,
    machine: Machine,
    parts: Option<ComposedBrain>,
    /// What parts would be built with, if a reload came to borrow some.
    briefing: Briefing,
    dice: Dice,
    round: u32,
    /// What the machine has yet to be told. That can fail, so it waits for a turn, which can answer with a fault.
    new_round: bool,
    new_parameters: bool,
    view: Viewpoint,
}

impl ScriptBrain {
    pub fn new(script: Script, briefing: Briefing, dice: Dice) -> Self {
        Self {
            machine: Machine::new(&briefing, Dice::from_rng(&mut dice.clone())),
            parts: script.loan.as_ref().map(|loan| loan.brain(briefing.clone(), dice.clone())),
            view: Viewpoint { tanks: briefing.sides.len(), ..Viewpoint::default() },
            script,
            briefing,
            dice,
            round: 0,
            new_round: false,
            new_parameters: true,
        }
    }

    fn run<T>(
        &mut self,
        senses: &Senses,
        work: impl FnOnce(&mut Machine, &Script) -> mlua::Result<T>,
    ) -> Result<T, Fault> {
        self.view = Viewpoint { turn: senses.turn, position: senses.me.chassis.position, ..self.view };
        self.machine.attempt(&self.script.code, |machine| {
            if std::mem::take(&mut self.new_round) {
                machine.start_round(self.round)?;
            }
            if self.new_parameters {
                machine.state.set_parameters(&self.script.declared.parameters)?;
                self.new_parameters = false;
            }
            work(machine, &self.script)
        })
    }
}

impl Brain for ScriptBrain {
    fn start_round(&mut self, round: u32) {
        (self.round, self.new_round, self.new_parameters) = (round, true, true);
        self.parts.iter_mut().for_each(|parts| parts.start_round(round));
    }

    fn think(&mut self, senses: &Senses) -> Result<Orders, Fault> {
        let Parts { movement, radar, .. } = self.script.declared.borrowed;
        let driving = self.parts.as_mut().map(|parts| parts.drive(senses)).filter(|_| movement);
        // The script sees a borrowed movement's orders as its own, so that it can predict where they lead.
        let mut senses = senses.clone();
        driving.iter().for_each(|driving| driving.steer(&mut senses.me.chassis, senses.me.energy == 0.0));

        let mut orders = self.run(&senses, |machine, script| machine.think(&script.code, &senses))?;
        let Some(parts) = &mut self.parts else { return Ok(orders) };
        if let Some(Orders { ahead, turn, max_velocity, .. }) = driving {
            orders = Orders { ahead, turn, max_velocity, ..orders };
        }
        let own_radar = orders.turn_radar;
        let orders = parts.aim_and_look(orders);
        Ok(if radar { orders } else { Orders { turn_radar: own_radar, ..orders } })
    }

    fn end_round(&mut self, senses: &Senses, fate: Fate) -> Result<(), Fault> {
        self.parts.iter_mut().try_for_each(|parts| parts.end_round(senses, fate))?;
        self.run(senses, |machine, script| machine.finish(&script.code, senses, fate))
    }

    fn complaints(&self) -> &[Complaint] {
        &self.machine.complaints
    }

    fn explain(&self) -> Insight {
        // The parts' running commentary would bury the script's own prints.
        let borrowed = self.parts.as_ref().map(|parts| Insight { log: Vec::new(), ..parts.explain() });
        let scanned = || Insight { contacts: self.machine.informer.contacts(self.view.turn), ..Insight::default() };
        let mut insight = borrowed.unwrap_or_else(scanned);
        self.machine.state.notes.borrow().explain(self.view, &mut insight);
        insight
    }

    fn set(&mut self, path: &str, value: &Value) {
        match self.script.declared.parameters.iter_mut().find(|own| own.path == path) {
            Some(own) => (own.value, self.new_parameters) = (value.clone(), true),
            None => self.parts.iter_mut().for_each(|parts| parts.set(path, value)),
        }
    }

    fn reload(&mut self, recipe: &dyn Recipe) -> bool {
        let Some(script) = (recipe as &dyn Any).downcast_ref::<Script>() else { return false };
        if script.code != self.script.code {
            self.machine.restart();
        }
        self.parts = script.loan.as_ref().map(|loan| {
            let mut parts = self.parts.take().unwrap_or_else(|| {
                let mut parts = loan.brain(self.briefing.clone(), self.dice.clone());
                parts.start_round(self.round);
                parts
            });
            parts.reload(loan);
            parts
        });
        (self.script, self.new_parameters) = (script.clone(), true);
        true
    }

    fn control(&mut self, controls: Controls) {
        self.parts.iter_mut().for_each(|parts| parts.control(controls));
    }
}
