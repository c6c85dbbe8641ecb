//! The simulation: a Bevy `World` of its own, advanced one [`Turn`] at a time.
//!
//! It takes orders and gives senses, and knows nothing of who decides them.

mod classic;
mod components;
mod placement;
mod resources;
#[cfg(test)]
pub mod tests;

use bevy::ecs::schedule::{LogLevel, ScheduleBuildSettings, ScheduleLabel, SingleThreadedExecutor};
use bevy::prelude::*;

use self::components::*;
pub use self::placement::{Start, Wish, place_tanks};
use self::resources::*;
use crate::bot::{Event, Insight, Orders, Senses, Status, TankId};
use crate::dice::Dice;
use crate::frame::{BulletFrame, Frame, Incident, Moment, Tally, TankFrame, Verdict};
use crate::geometry::Angle;
use crate::rules::{Build, Physics};

/// The schedule of one turn.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
struct Turn;

/// A tank's part in a round.
#[derive(Clone, Copy, Debug, Default)]
pub struct Role {
    pub side: usize,
    pub leader: bool,
    pub build: Build,
}

pub struct Engine {
    world: World,
    turn: Schedule,
    tanks: QueryState<TankState>,
    commanded: QueryState<&'static mut Commanded>,
    /// Copies of the resources that a battle asks about most, which are slow to look up.
    roll: Vec<Entity>,
    round: Round,
}

type TankState = (&'static Body, &'static Vitals, &'static Gun, &'static Radar, &'static Inbox, &'static Earnings);

impl Engine {
    /// Without `shuffle`, tanks move in entry order and bullets in firing order.
    pub fn new(physics: Physics, shuffle: Option<Dice>) -> Self {
        let mut world = World::new();
        world.insert_resource(Laws(physics));
        world.insert_resource(Shuffle(shuffle));

        let mut turn = Schedule::new(Turn);
        turn.set_executor(SingleThreadedExecutor::new());
        turn.set_build_settings(ScheduleBuildSettings { ambiguity_detection: LogLevel::Error, ..default() });
        classic::add_steps(&mut turn);

        let (tanks, commanded) = (world.query(), world.query());
        Self { world, turn, tanks, commanded, roll: Vec::new(), round: Round::default() }
    }

    /// Clears the field and lines the tanks up, at turn 0.
    pub fn start_round(&mut self, tanks: impl IntoIterator<Item = (Role, Start)>) {
        let mut leftovers =
            self.world.query_filtered::<Entity, Or<(With<Tank>, With<Bullet>, With<Wave>, With<RadarArc>)>>();
        for entity in leftovers.iter(&self.world).collect::<Vec<_>>() {
            self.world.despawn(entity);
        }
        let spawn = |(id, (role, start))| classic::spawn_tank(&mut self.world, id, role, start);
        (self.roll, self.round) = (tanks.into_iter().enumerate().map(spawn).collect(), Round::default());
        self.world.insert_resource(Roll(self.roll.clone()));
        self.world.insert_resource(self.round);
        self.world.insert_resource(Inactivity::default());
        self.world.insert_resource(Incidents::default());
        self.tanks.update_archetypes(&self.world);
    }

    /// Sets a tank's orders for the next turn.
    pub fn order(&mut self, tank: TankId, orders: Orders) {
        self.commanded.get_mut(&mut self.world, self.roll[tank]).expect("tanks last the round").0 = orders;
    }

    /// Drains a tank whose brain has failed, and stops all that it was doing.
    pub fn disable(&mut self, tank: TankId) {
        let entity = self.roll[tank];
        self.world.get_mut::<Vitals>(entity).expect("tanks last the round").energy = 0.0;
        self.world.get_mut::<Body>(entity).expect("tanks last the round").cancel_orders();
        self.order(tank, Orders { turn_gun: Some(Angle::ZERO), turn_radar: Some(Angle::ZERO), ..Orders::default() });
    }

    pub fn play_turn(&mut self) {
        self.turn.run(&mut self.world);
        self.round = *self.world.resource();
        // Despawning logs removed components, and nothing else would ever empty that log.
        self.world.clear_trackers();
    }

    pub fn turn(&self) -> u32 {
        self.round.turn
    }

    pub fn verdict(&self) -> Option<Verdict> {
        self.round.verdict
    }

    pub fn incidents(&self) -> &[Incident] {
        self.world.resource::<Incidents>()
    }

    pub fn is_alive(&self, tank: TankId) -> bool {
        self.state(tank).1.alive
    }

    /// What a tank has earned in this round.
    pub fn tally(&self, tank: TankId) -> Tally {
        **self.state(tank).5
    }

    pub fn senses(&self, tank: TankId) -> Senses<'_> {
        let (body, vitals, gun, radar, inbox, _) = self.state(tank);
        let me = Status {
            chassis: body.0,
            energy: vitals.energy,
            gun_heading: gun.swivel.heading,
            gun_heat: gun.heat,
            radar_heading: radar.swivel.heading,
            gun_turn_remaining: gun.swivel.turn_remaining,
            radar_turn_remaining: radar.swivel.turn_remaining,
        };
        Senses { turn: self.turn(), me, events: inbox }
    }

    /// The present turn as plain data, with every insight left empty.
    pub fn frame(&self, round: u32) -> Frame {
        let mut tanks: Vec<_> = (0..self.roll.len()).map(|tank| self.tank_frame(tank)).collect();
        for (tank, beam) in self.each(|arc: &RadarArc| (arc.tank, arc.beam)) {
            tanks[tank].beam = beam;
        }
        let mut bullets = self.each(|bullet: &Bullet| BulletFrame { shot: bullet.shot(), origin: bullet.origin });
        bullets.sort_by_key(|bullet| bullet.shot.id);
        let mut waves = self.each(|wave: &Wave| wave.0);
        waves.sort_by_key(|wave| wave.bullet);
        let moment = Moment { round, turn: self.turn() };
        Frame {
            moment,
            tanks,
            bullets,
            waves,
            incidents: self.incidents().to_vec(),
            verdict: self.verdict(),
            changes: Vec::new(),
        }
    }

    fn tank_frame(&self, tank: TankId) -> TankFrame {
        let senses = self.senses(tank);
        let scanned = senses.events.iter().filter_map(|event| match event {
            Event::Scanned(sighting) => Some(sighting.tank),
            _ => None,
        });
        TankFrame {
            alive: self.is_alive(tank),
            status: senses.me,
            beam: None,
            scanned: scanned.collect(),
            tally: self.tally(tank),
            insight: Insight::default(),
        }
    }

    fn state(&self, tank: TankId) -> (&Body, &Vitals, &Gun, &Radar, &Inbox, &Earnings) {
        self.tanks.get_manual(&self.world, self.roll[tank]).expect("tanks last the round")
    }

    /// Reads every `C` in the world, in no particular order.
    fn each<C: Component, T>(&self, read: impl Fn(&C) -> T) -> Vec<T> {
        let query = self.world.try_query::<&C>();
        query.map(|mut query| query.iter(&self.world).map(read).collect()).unwrap_or_default()
    }
}
