//! A battle of classic Robocode or Tank Royale: a brain for each tank.

use itertools::Itertools;
use xxhash_rust::xxh3::Xxh3Default;

use super::director::Director;
use super::guarded_brain::GuardedBrain;
use super::runner::GameRunner;
use super::tape::TankAction;
use super::{BattleEdit, BattleSetup};
use crate::bot::memory::{MemoryRequest, MemoryView};
use crate::bot::{
    BattleInfo, BotError, BotWarning, Detail, EditableBrain, OwnBattleResult, Senses, TankId, TankRoundOutcome,
    TurnTime,
};
use crate::engine::{BattleWorld, ForcedShot, RobocodeEngine, TankChange, place_tanks};
use crate::files::InputFingerprints;
use crate::frame::{Frame, RoundWinner, ScoreTally};
use crate::rng::{BattleRng, RngStreamId};

/// Plays rounds of classic Robocode or Tank Royale, with one brain for each tank.
pub struct RobocodeRunner {
    engine: RobocodeEngine,
    brains: Vec<GuardedBrain>,
    /// Whether each tank was alive a turn ago. Only the state of those tanks goes into the hash.
    was_alive: Vec<bool>,
    /// The first turn of a round on which brains are asked for orders.
    first_turn: u32,
}

impl RobocodeRunner {
    /// With no `battle_info`, no brain is built.
    pub fn new(setup: &BattleSetup, battle_info: Option<&BattleInfo>) -> Self {
        let brains = setup.tanks().enumerate().filter_map(|(me, (_, member))| {
            let battle_info = BattleInfo { me, debug_port: member.debug_port, ..battle_info?.clone() };
            Some(GuardedBrain::new(&*member.recipe, battle_info, RngStreamId::Tank(me).of(setup.seed)))
        });
        let brains = brains.collect_vec();
        let engine = RobocodeEngine::new(setup.physics, Some(RngStreamId::Shuffle.of(setup.engine_seed())));
        Self { engine, was_alive: vec![true; brains.len()], brains, first_turn: setup.physics.first_turn() }
    }

    fn editable_brains(&mut self) -> impl Iterator<Item = &mut dyn EditableBrain> {
        self.brains.iter_mut().filter_map(|guarded| guarded.brain.as_editable())
    }
}

impl GameRunner for RobocodeRunner {
    fn battle_world(&self) -> &BattleWorld {
        &self.engine
    }

    fn start_round(&mut self, round: u32, setup: &BattleSetup, placement: &mut BattleRng) {
        self.brains.iter_mut().for_each(|guarded| guarded.start_round(round));
        let (mut roles, requests): (Vec<_>, Vec<_>) =
            setup.tanks().map(|(role, member)| (role, (member.start, role.build.sentry))).unzip();
        for (role, guarded) in roles.iter_mut().zip(&mut self.brains) {
            role.build.droid |= guarded.brain.as_process().is_some_and(|brain| brain.is_droid());
        }
        self.engine.start_round(roles.into_iter().zip(place_tanks(&requests, &setup.physics, placement)));
        self.was_alive.fill(true);
    }

    fn play_turn(&mut self) {
        self.engine.play_turn();
    }

    fn ask_for_orders(&mut self, hash: &mut Xxh3Default, director: &mut Director) {
        if self.engine.turn() < self.first_turn {
            return;
        }
        let verdict = self.engine.verdict();
        let outcome = |alive: bool| match verdict {
            _ if !alive => Some(TankRoundOutcome::Died),
            verdict => verdict.map(|verdict| {
                if verdict == RoundWinner::Draw { TankRoundOutcome::Stalled } else { TankRoundOutcome::Won }
            }),
        };
        for (tank, guarded) in self.brains.iter_mut().enumerate() {
            if let Some(brain) = guarded.playing_process() {
                let (senses, alive) = self.engine.senses_and_life(tank);
                brain.send_senses(&senses, outcome(alive));
            }
        }
        for (tank, guarded) in self.brains.iter_mut().enumerate() {
            let (senses, alive) = self.engine.senses_and_life(tank);
            if std::mem::replace(&mut self.was_alive[tank], alive) {
                let (me, body) = (senses.me, senses.me.chassis);
                let [heading, gun, radar] =
                    [body.heading, me.gun_heading, me.radar_heading].map(|angle| angle.radians());
                let state =
                    [body.position.x, body.position.y, body.velocity, heading, gun, radar, me.energy, me.gun_heat];
                hash.update(state.map(f64::to_le_bytes).as_flattened());
            }

            let outcome = outcome(alive);
            let mut action = match guarded.ask_for_orders(&senses, outcome) {
                Some(orders) => TankAction::Orders(orders),
                None if outcome.is_none() && guarded.fault().is_some() => TankAction::Fault,
                None => TankAction::Nothing,
            };
            director.review(tank, &mut action, Some(&senses.me.chassis));
            match action {
                TankAction::Orders(orders) if alive => self.engine.order(tank, orders),
                TankAction::Fault => self.engine.disable(tank),
                _ => {}
            }
        }
    }

    fn change_tanks(&mut self, changes: &[TankChange], shots: &[(TankId, ForcedShot)]) {
        if !changes.is_empty() {
            self.engine.change_tanks(changes);
        }
        shots.iter().for_each(|&(tank, shot)| self.engine.force_shot(tank, shot));
    }

    fn edit(&mut self, edit: &BattleEdit, round: u32) {
        match edit {
            BattleEdit::Set { tank, path, value } => {
                self.brains[*tank].brain.as_editable().into_iter().for_each(|brain| brain.set(path, value))
            }
            BattleEdit::Reload { tank, recipe, .. } => self.brains[*tank].reload(&**recipe, round),
            BattleEdit::Control(controls) => self.editable_brains().for_each(|brain| brain.control(*controls)),
            BattleEdit::Input(event) => self.editable_brains().for_each(|brain| brain.input(*event)),
        }
    }

    fn fault(&self, tank: TankId) -> Option<&BotError> {
        self.brains[tank].fault()
    }

    fn frame(&self, round: u32, detail: Detail) -> Frame {
        let mut frame = self.engine.frame(round);
        for (tank, guarded) in
            frame.tanks.iter_mut().zip(&self.brains).filter(|_| self.engine.turn() >= self.first_turn)
        {
            tank.debug_info = guarded.debug_info(detail);
        }
        frame
    }

    fn turn_time(&self, tank: TankId) -> Option<TurnTime> {
        self.brains[tank].turn_time
    }

    fn senses(&self, tank: TankId) -> Option<Senses<'_>> {
        Some(self.engine.senses_and_life(tank).0)
    }

    fn inspect(&mut self, tank: TankId, request: &MemoryRequest) -> Option<MemoryView> {
        self.brains[tank].brain.as_process()?.inspect(request)
    }

    fn warnings(&self, tank: TankId) -> &[BotWarning] {
        self.brains[tank].warnings()
    }

    fn announce(&mut self, setup: &BattleSetup, totals: &[ScoreTally], is_over: bool) {
        let mut sides = vec![ScoreTally::default(); setup.entries.len()];
        setup.tanks().zip(totals).for_each(|((role, _), total)| sides[role.side] += *total);
        for (guarded, (role, _)) in self.brains.iter_mut().zip(setup.tanks()) {
            if let Some(brain) = guarded.brain.as_process() {
                brain.send_standing(self.engine.turn(), battle_result(sides[role.side], &sides));
            }
        }
        if is_over {
            self.brains
                .iter_mut()
                .zip(totals)
                .for_each(|(guarded, total)| guarded.end_battle(battle_result(*total, totals)));
        }
    }

    fn inputs(&mut self, tank: TankId) -> Option<InputFingerprints> {
        self.brains[tank].brain.as_process().map_or_else(|| Some(InputFingerprints::default()), |brain| brain.inputs())
    }

    fn learned(&self, tank: TankId) -> Option<String> {
        self.brains[tank].brain.learned()
    }
}

fn battle_result(total: ScoreTally, everyone: &[ScoreTally]) -> OwnBattleResult {
    let ScoreTally { survival, last_survivor, bullet_damage, bullet_bonus, ram_damage, ram_bonus, places, .. } = total;
    OwnBattleResult {
        rank: 1 + everyone.iter().filter(|other| other.score() > total.score()).count() as u32,
        points: [total.score(), survival, last_survivor, bullet_damage, bullet_bonus, ram_damage, ram_bonus],
        places,
    }
}
