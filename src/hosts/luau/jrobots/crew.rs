//! A script as the mind of a side.

use std::any::Any;

use super::machine::{Life, Machine};
use crate::bot::insight::Estimate;
use crate::bot::{Cockpit, Crew, Fault, Insight, Recipe, Value};
use crate::dice::{Dice, Stream};
use crate::hosts::luau::Script;
use crate::hosts::luau::code::Code;
use crate::hosts::luau::declarations::Declarations;
use crate::hosts::luau::notes::Viewpoint;
use crate::rules::jrobots::{Contest, spot};

pub struct ScriptCrew {
    script: Script,
    lives: Vec<Life>,
    /// What the machine has yet to be told. That can fail, so it waits for a tick, which can answer with a fault.
    new_match: bool,
    new_parameters: bool,
    machine: Machine,
}

impl ScriptCrew {
    pub fn new(script: Script, contest: Contest, dice: Dice) -> Self {
        let lives = (0..contest.mode.robots_a_side()).map(|_| Life::default()).collect();
        Self { script, lives, new_match: true, new_parameters: true, machine: Machine::new(contest, dice) }
    }

    /// Runs the top of a script, as if in a Single, and says whether that made a robot.
    pub fn probe(code: &Code) -> (Declarations, Result<bool, Fault>) {
        let (machine, mut life) = (Machine::new(Contest::USUAL, Stream::Tank(0).of(0)), Life::default());
        let ran = machine.attempt(code, &mut life, &mut Cockpit::default(), |thread| machine.start(code, 0, thread));
        (machine.state.declarations.take(), ran)
    }
}

impl Crew for ScriptCrew {
    fn start_round(&mut self) {
        self.lives.fill_with(Life::default);
        (self.new_match, self.new_parameters) = (true, true);
    }

    fn operate(&mut self, robot: usize, cockpit: &mut Cockpit) -> Result<(), Fault> {
        let (machine, Script { code, declared, .. }) = (&self.machine, &self.script);
        machine.attempt(code, &mut self.lives[robot], cockpit, |thread| {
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

    fn explain(&self, robot: usize) -> Insight {
        let mut insight = Insight::default();
        self.lives[robot].notes.explain(Viewpoint::default(), &mut insight);
        let painted = insight.paint.iter_mut().flat_map(|paint| paint.figure.points_mut());
        let estimated = insight.estimate.as_mut().map(|Estimate(point)| point);
        painted.chain(estimated).for_each(|point| *point = spot(*point));
        insight
    }

    fn set(&mut self, path: &str, value: &Value) {
        if let Some(own) = self.script.declared.parameters.iter_mut().find(|own| own.path == path) {
            (own.value, self.new_parameters) = (value.clone(), true);
        }
    }

    /// With new code, each robot starts again from its top. `shared` and `memory` stay.
    fn reload(&mut self, recipe: &dyn Recipe) {
        let Some(script) = (recipe as &dyn Any).downcast_ref::<Script>() else { return };
        if script.code != self.script.code {
            self.lives.iter_mut().for_each(|life| life.thread = None);
        }
        (self.script, self.new_parameters) = (script.clone(), true);
    }
}
