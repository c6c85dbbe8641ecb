//! A Luau script as the `JrobotsBrain` of a whole side.

use std::any::Any;

use super::machine::{JrobotsScriptVm, RobotCoroutine};
use crate::bot::debug_info::JrobotsEnemyEstimate;
use crate::bot::{BotDebugInfo, BotError, BotRecipe, JrobotsBrain, JrobotsControls, ParameterValue};
use crate::hosts::luau::LuauBotRecipe;
use crate::hosts::luau::code::CompiledScript;
use crate::hosts::luau::declarations::ScriptDeclarations;
use crate::hosts::luau::notes::WaveCheckContext;
use crate::rng::{BattleRng, RngStreamId};
use crate::rules::jrobots::{JrobotsSettings, spot};

/// A Luau script driving a whole Jrobots side.
pub struct JrobotsScriptBrain {
    script: LuauBotRecipe,
    lives: Vec<RobotCoroutine>,
    /// Changes not yet passed to the Luau state. That can fail, so it waits for a tick, which can return an error.
    new_match: bool,
    new_parameters: bool,
    machine: JrobotsScriptVm,
}

impl JrobotsScriptBrain {
    pub fn new(script: LuauBotRecipe, jrobots: JrobotsSettings, rng: BattleRng) -> Self {
        let lives = (0..jrobots.mode.robots_a_side()).map(|_| RobotCoroutine::default()).collect();
        Self { script, lives, new_match: true, new_parameters: true, machine: JrobotsScriptVm::new(jrobots, rng) }
    }

    /// Runs a script's top-level code, as if in a Single match, and says whether it defines a Jrobots robot.
    pub fn probe(code: &CompiledScript) -> (ScriptDeclarations, Result<bool, BotError>) {
        let (machine, mut life) =
            (JrobotsScriptVm::new(JrobotsSettings::USUAL, RngStreamId::Tank(0).of(0)), RobotCoroutine::default());
        let ran =
            machine.attempt(code, &mut life, &mut JrobotsControls::default(), |thread| machine.start(code, 0, thread));
        (machine.state.declarations.take(), ran)
    }
}

impl JrobotsBrain for JrobotsScriptBrain {
    fn start_round(&mut self) {
        self.lives.fill_with(RobotCoroutine::default);
        (self.new_match, self.new_parameters) = (true, true);
    }

    fn operate(&mut self, robot: usize, controls: &mut JrobotsControls) -> Result<(), BotError> {
        let (machine, LuauBotRecipe { code, declared, .. }) = (&self.machine, &self.script);
        machine.attempt(code, &mut self.lives[robot], controls, |thread| {
            if std::mem::take(&mut self.new_match) {
                machine.start_match()?;
            }
            if self.new_parameters {
                machine.state.set_parameters(&declared.parameters)?;
                self.new_parameters = false;
            }
            if thread.is_none() {
                machine.start(code, robot, thread)?;
            }
            thread.iter().try_for_each(|thread| machine.resume(robot, thread))
        })
    }

    fn explain(&self, robot: usize) -> BotDebugInfo {
        let mut debug_info = BotDebugInfo::default();
        self.lives[robot].notes.explain(WaveCheckContext::default(), &mut debug_info);
        let painted = debug_info.paint.iter_mut().flat_map(|paint| paint.figure.points_mut());
        let estimated = debug_info.estimate.as_mut().map(|JrobotsEnemyEstimate(point)| point);
        painted.chain(estimated).for_each(|point| *point = spot(*point));
        debug_info
    }

    fn set(&mut self, path: &str, value: &ParameterValue) {
        if let Some(own) = self.script.declared.parameters.iter_mut().find(|own| own.path == path) {
            (own.value, self.new_parameters) = (value.clone(), true);
        }
    }

    /// If the code has changed, each robot starts again from the first line. `shared` and `memory` are kept.
    fn reload(&mut self, recipe: &dyn BotRecipe) {
        let Some(script) = (recipe as &dyn Any).downcast_ref::<LuauBotRecipe>() else { return };
        if script.code != self.script.code {
            self.lives.iter_mut().for_each(|life| life.thread = None);
        }
        (self.script, self.new_parameters) = (script.clone(), true);
    }
}
