//! A battle of Jrobots: a crew for each side.

use xxhash_rust::xxh3::Xxh3Default;

use super::bout::Bout;
use super::{Edit, Setup};
use crate::bot::insight::{Level, Line};
use crate::bot::{Briefing, Crew, Fault, Mind, TankId};
use crate::dice::{Dice, Stream};
use crate::engine::jrobots::{Engine, place_robots};
use crate::engine::{Role, Stage};
use crate::frame::{ESTIMATE_ERROR, Frame};

pub struct Jrobots {
    engine: Engine,
    crews: Vec<Box<dyn Crew>>,
    /// Whether each side's bot cannot be loaded, which makes every match a draw.
    defective: Vec<bool>,
    robots_a_side: usize,
    /// How this tick went for each robot that acted in it.
    ticks: Vec<Option<Result<(), Fault>>>,
}

impl Jrobots {
    /// With no `briefing`, no crew is built.
    pub fn new(setup: &Setup, briefing: Option<&Briefing>) -> Self {
        let recipes = setup.entries.iter().map(|entry| &entry.members[0].recipe);
        let crews = recipes.clone().enumerate().filter_map(|(side, recipe)| {
            match recipe.build(briefing?.clone(), Stream::Tank(side).of(setup.seed)) {
                Mind::Side(crew) => Some(crew),
                Mind::Tank(_) => unreachable!("a checked set-up has only bots of its own rules"),
            }
        });
        Self {
            engine: Engine::default(),
            crews: crews.collect(),
            defective: recipes.map(|recipe| recipe.defect().is_some()).collect(),
            robots_a_side: setup.physics.copies(),
            ticks: vec![None; setup.tanks().count()],
        }
    }
}

impl Bout for Jrobots {
    fn stage(&self) -> &Stage {
        &self.engine
    }

    fn start_round(&mut self, _: u32, setup: &Setup, placement: &mut Dice) {
        let fixed: Vec<_> = setup.tanks().map(|(_, member)| member.start.position()).collect();
        let roles =
            setup.tanks().enumerate().map(|(tank, (role, _))| Role { leader: tank % self.robots_a_side == 0, ..role });
        self.engine.start_round(roles.zip(place_robots(&fixed, setup.physics.contest, placement)));
        self.crews.iter_mut().for_each(|crew| crew.start_round());
        if self.defective.contains(&true) {
            self.engine.call_off();
        }
    }

    fn play_turn(&mut self) {
        self.engine.play_turn();
    }

    fn consult(&mut self, hash: &mut Xxh3Default) {
        for tank in 0..self.ticks.len() {
            let (robot, damage) = self.engine.state(tank);
            let state = [robot.position.x, robot.position.y, robot.speed, robot.aim.into(), damage.into()];
            hash.update(state.map(f64::to_le_bytes).as_flattened());
        }
        self.ticks.fill(None);
        if self.engine.verdict().is_none() {
            self.engine.operate(|tank, cockpit| {
                let crew = &mut self.crews[tank / self.robots_a_side];
                self.ticks[tank].insert(crew.operate(tank % self.robots_a_side, cockpit)).is_ok()
            });
        }
    }

    fn edit(&mut self, edit: &Edit, _: u32) {
        match edit {
            Edit::Set { tank, path, value } => self.crews[tank / self.robots_a_side].set(path, value),
            Edit::Reload { tank, recipe, .. } => {
                self.crews[tank / self.robots_a_side].reload(&**recipe);
                self.defective[tank / self.robots_a_side] = recipe.defect().is_some();
            }
            Edit::Control(_) => {}
        }
    }

    fn fault(&self, tank: TankId) -> Option<&Fault> {
        self.ticks[tank].as_ref()?.as_ref().err()
    }

    fn frame(&self, round: u32) -> Frame {
        let mut frame = self.engine.frame(round);
        for tank in (0..self.ticks.len()).filter(|&tank| self.ticks[tank].is_some()) {
            let side = tank / self.robots_a_side;
            frame.tanks[tank].insight = self.crews[side].explain(tank % self.robots_a_side);
            let estimate = frame.estimate(tank, |other| other / self.robots_a_side != side);
            let insight = &mut frame.tanks[tank].insight;
            insight
                .watched
                .extend(estimate.map(|[believed, real]| (ESTIMATE_ERROR.into(), believed.distance(real) as f32)));
            insight.log.extend(self.fault(tank).map(|fault| Line::new(Level::Error, &fault.0)));
        }
        frame
    }
}
