//! A Luau script and the built-in parts that it borrows, as one `Brain`.

use std::any::Any;

use rand::SeedableRng;

use super::machine::TankScriptVm;
use crate::bot::{
    BattleInfo, BotDebugInfo, BotError, BotRecipe, BotWarning, Brain, Detail, EditableBrain, HumanInput, Orders,
    ParameterValue, Senses, TankRoundOutcome,
};
use crate::hosts::luau::LuauBotRecipe;
use crate::hosts::luau::notes::WaveCheckContext;
use crate::rng::BattleRng;
use crate::tactics::{ComposedBrain, PartMask};

/// A Luau script driving a tank, with any built-in parts that it borrows.
pub struct ScriptBrain {
    script: LuauBotRecipe,
    machine: TankScriptVm,
    parts: Option<ComposedBrain>,
    /// This and `rng` are kept for building parts, in case a reloaded script starts to borrow some.
    battle_info: BattleInfo,
    rng: BattleRng,
    round: u32,
    /// Changes not yet passed to the Luau state. That can fail, so it waits for a turn, which can return an error.
    new_round: bool,
    new_parameters: bool,
    view: WaveCheckContext,
}

impl ScriptBrain {
    pub fn new(script: LuauBotRecipe, battle_info: BattleInfo, rng: BattleRng) -> Self {
        Self {
            machine: TankScriptVm::new(&battle_info, BattleRng::from_rng(&mut rng.clone())),
            parts: script
                .borrowed_parts
                .as_ref()
                .map(|borrowed_parts| borrowed_parts.brain(battle_info.clone(), rng.clone())),
            view: WaveCheckContext { tanks: battle_info.sides.len(), ..WaveCheckContext::default() },
            script,
            battle_info,
            rng,
            round: 0,
            new_round: false,
            new_parameters: true,
        }
    }

    fn run<T>(
        &mut self,
        senses: &Senses,
        work: impl FnOnce(&mut TankScriptVm, &LuauBotRecipe) -> mlua::Result<T>,
    ) -> Result<T, BotError> {
        self.view = WaveCheckContext { turn: senses.turn, position: senses.me.chassis.position, ..self.view };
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

    fn think(&mut self, senses: &Senses) -> Result<Orders, BotError> {
        let PartMask { movement, radar, .. } = self.script.declared.borrowed;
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

    fn end_round(&mut self, senses: &Senses, outcome: TankRoundOutcome) -> Result<(), BotError> {
        self.parts.iter_mut().try_for_each(|parts| parts.end_round(senses, outcome))?;
        self.run(senses, |machine, script| machine.finish(&script.code, senses, outcome))
    }

    fn warnings(&self) -> &[BotWarning] {
        &self.machine.warnings
    }

    fn explain(&self, detail: Detail) -> BotDebugInfo {
        // The parts' log is dropped, since it would bury what the script prints.
        let borrowed = self.parts.as_ref().map(|parts| BotDebugInfo { log: Vec::new(), ..parts.explain(detail) });
        let scanned =
            || BotDebugInfo { contacts: self.machine.dispatcher.contacts(self.view.turn), ..BotDebugInfo::default() };
        let mut debug_info = borrowed.unwrap_or_else(scanned);
        self.machine.state.notes.borrow().explain(self.view, &mut debug_info);
        debug_info
    }

    fn as_editable(&mut self) -> Option<&mut dyn EditableBrain> {
        Some(self)
    }
}

impl EditableBrain for ScriptBrain {
    fn set(&mut self, path: &str, value: &ParameterValue) {
        match self.script.declared.parameters.iter_mut().find(|own| own.path == path) {
            Some(own) => (own.value, self.new_parameters) = (value.clone(), true),
            None => self.parts.iter_mut().for_each(|parts| parts.set(path, value)),
        }
    }

    fn reload(&mut self, recipe: &dyn BotRecipe) -> bool {
        let Some(script) = (recipe as &dyn Any).downcast_ref::<LuauBotRecipe>() else { return false };
        if script.code != self.script.code {
            self.machine.restart();
        }
        self.parts = script.borrowed_parts.as_ref().map(|borrowed_parts| {
            let mut parts = self.parts.take().unwrap_or_else(|| {
                let mut parts = borrowed_parts.brain(self.battle_info.clone(), self.rng.clone());
                parts.start_round(self.round);
                parts
            });
            parts.reload(borrowed_parts);
            parts
        });
        (self.script, self.new_parameters) = (script.clone(), true);
        true
    }

    fn control(&mut self, controls: HumanInput) {
        self.parts.iter_mut().for_each(|parts| parts.control(controls));
    }
}
