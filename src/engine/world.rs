//! What the engines of all rule sets share: the world, its schedule, and the state of the round.

use bevy::ecs::schedule::{LogLevel, ScheduleBuildSettings, ScheduleLabel, SingleThreadedExecutor};
use bevy::prelude::*;

use super::components::*;
use super::resources::*;
use crate::bot::TankId;
use crate::frame::{Frame, RoundAndTurn, RoundWinner, ScoreTally, TankSnapshot, TurnEvent};

/// The schedule of one turn.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
struct Turn;

/// A Bevy world with the schedule of one turn, which every game's engine is built on.
pub struct BattleWorld {
    pub(super) world: World,
    turn: Schedule,
    /// This and `round` are copies of the resources that a battle reads most, since those are slow to look up.
    pub(super) tank_order: Vec<Entity>,
    round: RoundState,
}

impl BattleWorld {
    pub(super) fn new(add_steps: fn(&mut Schedule)) -> Self {
        let mut turn = Schedule::new(Turn);
        turn.set_executor(SingleThreadedExecutor::new());
        turn.set_build_settings(ScheduleBuildSettings { ambiguity_detection: LogLevel::Error, ..default() });
        add_steps(&mut turn);
        Self { world: World::new(), turn, tank_order: Vec::new(), round: RoundState::default() }
    }

    /// Clears the field, and goes to turn 0 with the tanks that `spawn` makes.
    pub(super) fn reset(&mut self, spawn: impl FnOnce(&mut World) -> Vec<Entity>) {
        for entity in
            self.world.query_filtered::<Entity, With<DespawnAtRoundEnd>>().iter(&self.world).collect::<Vec<_>>()
        {
            self.world.despawn(entity);
        }
        (self.tank_order, self.round) = (spawn(&mut self.world), RoundState::default());
        self.world.insert_resource(TankEntitiesById(self.tank_order.clone()));
        self.world.insert_resource(self.round);
        self.world.insert_resource(TurnEventLog::default());
    }

    pub fn play_turn(&mut self) {
        self.turn.run(&mut self.world);
        self.round = *self.world.resource();
        // Despawning logs removed components, and nothing else would ever empty that log.
        if self.round.turn % 64 == 1 {
            self.world.clear_trackers();
        }
    }

    pub fn turn(&self) -> u32 {
        self.round.turn
    }

    pub fn verdict(&self) -> Option<RoundWinner> {
        self.round.verdict
    }

    pub fn incidents(&self) -> &[TurnEvent] {
        self.world.resource::<TurnEventLog>()
    }

    pub fn is_alive(&self, tank: TankId) -> bool {
        self.part::<TankVitals>(tank).alive
    }

    /// What a tank has earned in this round.
    pub fn tally(&self, tank: TankId) -> ScoreTally {
        **self.part::<RoundScore>(tank)
    }

    pub(super) fn part<C: Component>(&self, tank: TankId) -> &C {
        self.world.get(self.tank_order[tank]).expect("tanks last the round")
    }

    pub(super) fn part_mut<C: Component<Mutability = bevy::ecs::component::Mutable>>(
        &mut self,
        tank: TankId,
    ) -> Mut<'_, C> {
        self.world.get_mut(self.tank_order[tank]).expect("tanks last the round")
    }

    /// The present turn's frame, without bullets, waves or missiles.
    pub(super) fn bare_frame(&self, round: u32, tank: impl Fn(TankId) -> TankSnapshot) -> Frame {
        Frame {
            moment: RoundAndTurn { round, turn: self.turn() },
            tanks: (0..self.tank_order.len()).map(tank).collect(),
            incidents: self.incidents().to_vec(),
            verdict: self.verdict(),
            ..default()
        }
    }

    /// Reads every `C` in the world, in no particular order.
    pub(super) fn each<C: Component, T>(&self, read: impl Fn(&C) -> T) -> Vec<T> {
        let query = self.world.try_query::<&C>();
        query.map(|mut query| query.iter(&self.world).map(read).collect()).unwrap_or_default()
    }
}
