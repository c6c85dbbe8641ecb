//! A battle of Jrobots: a brain for each side.

use std::time::Instant;

use xxhash_rust::xxh3::Xxh3Default;

use super::director::Director;
use super::runner::GameRunner;
use super::tape::TankAction;
use super::{BattleEdit, BattleSetup};
use crate::bot::debug_info::{ConsoleLine, ConsoleLineKind};
use crate::bot::{BattleInfo, BotError, BuiltBrain, Detail, JrobotsBrain, TankId, TurnTime};
use crate::engine::jrobots::{JrobotsEngine, place_robots};
use crate::engine::{BattleWorld, ForcedShot, TankChange, TankSideAndKind};
use crate::frame::{ESTIMATE_ERROR, Frame};
use crate::rng::{BattleRng, RngStreamId};

/// Plays Jrobots matches, with one brain for each side.
pub struct JrobotsRunner {
    engine: JrobotsEngine,
    brains: Vec<Box<dyn JrobotsBrain>>,
    /// Whether each side's bot cannot be loaded, which makes every match a draw.
    defective: Vec<bool>,
    robots_a_side: usize,
    /// The result of each robot's code on this tick; `None` for a robot that did not act.
    ticks: Vec<Option<Result<(), BotError>>>,
    /// How long each robot took when it last acted. It is empty unless the battle is timed.
    times: Vec<TurnTime>,
}

impl JrobotsRunner {
    /// With no `battle_info`, no brain is built.
    pub fn new(setup: &BattleSetup, battle_info: Option<&BattleInfo>) -> Self {
        let recipes = setup.entries.iter().map(|entry| &entry.members[0].recipe);
        let brains = recipes.clone().enumerate().filter_map(|(side, recipe)| {
            match recipe.build(battle_info?.clone(), RngStreamId::Tank(side).of(setup.seed)) {
                BuiltBrain::Side(brain) => Some(brain),
                BuiltBrain::Tank(_) => unreachable!("a checked set-up has only bots of its own rules"),
            }
        });
        let is_timed = battle_info.is_some_and(|info| info.run_options.timed);
        Self {
            times: setup.tanks().filter(|_| is_timed).map(|_| TurnTime::default()).collect(),
            engine: JrobotsEngine::default(),
            brains: brains.collect(),
            defective: recipes.map(|recipe| recipe.facts().load_error.is_some()).collect(),
            robots_a_side: setup.physics.tanks_per_bot(),
            ticks: vec![None; setup.tanks().count()],
        }
    }
}

impl GameRunner for JrobotsRunner {
    fn battle_world(&self) -> &BattleWorld {
        &self.engine
    }

    fn start_round(&mut self, _: u32, setup: &BattleSetup, placement: &mut BattleRng) {
        let starts: Vec<_> = setup.tanks().map(|(_, member)| member.start).collect();
        let roles = setup
            .tanks()
            .enumerate()
            .map(|(tank, (role, _))| TankSideAndKind { leader: tank % self.robots_a_side == 0, ..role });
        self.engine.start_round(roles.zip(place_robots(&starts, setup.physics.jrobots, placement)));
        self.brains.iter_mut().for_each(|brain| brain.start_round());
        if self.defective.contains(&true) {
            self.engine.end_in_draw();
        }
    }

    fn play_turn(&mut self) {
        self.engine.play_turn();
    }

    fn ask_for_orders(&mut self, hash: &mut Xxh3Default, director: &mut Director) {
        for tank in 0..self.ticks.len() {
            let (robot, damage) = self.engine.state(tank);
            let state = [robot.position.x, robot.position.y, robot.speed, robot.aim.into(), damage.into()];
            hash.update(state.map(f64::to_le_bytes).as_flattened());
        }
        self.ticks.fill(None);
        if self.engine.verdict().is_none() {
            self.engine.operate(|tank, controls| {
                let (brain, before) = (&mut self.brains[tank / self.robots_a_side], controls.robot);
                let clock = self.times.get_mut(tank).map(|time| (time, Instant::now()));
                let is_ok = self.ticks[tank].insert(brain.operate(tank % self.robots_a_side, controls)).is_ok();
                clock.into_iter().for_each(|(time, began)| time.spent = began.elapsed());
                let shot = controls.shot.map(|flight| (flight.degrees, flight.range));
                let mut action = TankAction::Jrobots(controls.robot.course(), shot, is_ok);
                director.review(tank, &mut action, None);
                let TankAction::Jrobots(course, shot, is_ok) = action else { return is_ok };
                controls.robot = before;
                controls.robot.set_course(course);
                controls.shot = shot.map(|(degrees, range)| {
                    controls.robot.fire_regardless(controls.tick, degrees.into(), range as i32)
                });
                is_ok
            });
        }
    }

    fn change_tanks(&mut self, changes: &[TankChange], shots: &[(TankId, ForcedShot)]) {
        self.engine.change_tanks(changes);
        shots.iter().for_each(|&(tank, shot)| self.engine.force_shot(tank, shot));
    }

    fn edit(&mut self, edit: &BattleEdit, _: u32) {
        match edit {
            BattleEdit::Set { tank, path, value } => self.brains[tank / self.robots_a_side].set(path, value),
            BattleEdit::Reload { tank, recipe, .. } => {
                self.brains[tank / self.robots_a_side].reload(&**recipe);
                self.defective[tank / self.robots_a_side] = recipe.facts().load_error.is_some();
            }
            BattleEdit::Control(_) | BattleEdit::Input(_) => {}
        }
    }

    fn fault(&self, tank: TankId) -> Option<&BotError> {
        self.ticks[tank].as_ref()?.as_ref().err()
    }

    fn turn_time(&self, tank: TankId) -> Option<TurnTime> {
        self.ticks[tank].as_ref().and(self.times.get(tank).copied())
    }

    fn frame(&self, round: u32, _: Detail) -> Frame {
        let mut frame = self.engine.frame(round);
        for tank in (0..self.ticks.len()).filter(|&tank| self.ticks[tank].is_some()) {
            let side = tank / self.robots_a_side;
            frame.tanks[tank].debug_info = self.brains[side].explain(tank % self.robots_a_side);
            let estimate = frame.estimate(tank, |other| other / self.robots_a_side != side);
            let debug_info = &mut frame.tanks[tank].debug_info;
            debug_info
                .watched
                .extend(estimate.map(|[believed, real]| (ESTIMATE_ERROR.into(), believed.distance(real) as f32)));
            debug_info.log.extend(self.fault(tank).map(|fault| ConsoleLine::new(ConsoleLineKind::Error, &fault.0)));
        }
        frame
    }
}
