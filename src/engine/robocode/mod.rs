//! The engine of classic Robocode and Tank Royale, which takes orders, and gives senses and frames.
//!
//! `classic` and `royale` each list the steps of a turn. The files beside them are the steps that they share.

mod changes;
mod classic;
mod components;
mod orders;
mod parts;
mod placement;
mod radar;
mod resources;
mod royale;
#[cfg(test)]
pub mod tests;
mod waves;

use std::cell::RefCell;

use bevy::prelude::*;

use self::components::*;
pub use self::placement::{RequestedStartPose, StartPosition, place_tanks};
use self::resources::*;
use crate::bot::{BotDebugInfo, Event, Orders, Senses, TankId, TankStatus};
use crate::engine::components::*;
use crate::engine::{BattleWorld, TankSideAndKind};
use crate::frame::{BulletSnapshot, Frame, TankSnapshot};
use crate::geometry::Angle;
use crate::rng::BattleRng;
use crate::rules::{Chassis, DROID_ENERGY, Physics, RuleSet, START_ENERGY, START_GUN_HEAT};

/// The ECS world in which rounds of classic Robocode or Tank Royale are played.
#[derive(Deref, DerefMut)]
pub struct RobocodeEngine {
    #[deref]
    battle_world: BattleWorld,
    tanks: QueryState<TankState>,
    commanded: QueryState<&'static mut CurrentTankOrders>,
    /// What a frame has besides its tanks. Running a query updates it.
    shown: RefCell<(QueryState<&'static RadarArc>, QueryState<&'static Bullet>, QueryState<&'static TrueWave>)>,
    /// The extra starting energy for a tank's role, such as leader. A droid's is added separately.
    extra_energy: fn(TankSideAndKind) -> f64,
}

type TankState = (&'static Body, &'static TankVitals, &'static GunState, &'static RadarState, &'static EventInbox);

impl RobocodeEngine {
    /// Without `shuffle`, tanks move in entry order and bullets in firing order.
    pub fn new(physics: Physics, shuffle: Option<BattleRng>) -> Self {
        let (add_steps, extra_energy): (fn(&mut Schedule), fn(TankSideAndKind) -> f64) = match physics.rules {
            RuleSet::Royale => (royale::add_steps, |_| 0.0),
            RuleSet::Classic => (classic::add_steps, classic::extra_energy),
            RuleSet::Jrobots => unreachable!("Jrobots has an engine of its own"),
        };
        let mut battle_world = BattleWorld::new(add_steps);
        battle_world.world.insert_resource(BattlePhysics(physics));
        battle_world.world.insert_resource(MoveOrderShuffle(shuffle));
        let world = &mut battle_world.world;
        let shown = RefCell::new((world.query(), world.query(), world.query()));
        Self { tanks: world.query(), commanded: world.query(), shown, extra_energy, battle_world }
    }

    /// Clears the field and lines the tanks up, at turn 0.
    pub fn start_round(&mut self, tanks: impl IntoIterator<Item = (TankSideAndKind, StartPosition)>) {
        let tanks = tanks.into_iter().enumerate();
        self.battle_world.reset(|world| {
            tanks.map(|(id, (role, start))| spawn_tank(world, id, role, start, (self.extra_energy)(role))).collect()
        });
        self.battle_world.world.insert_resource(InactivityTimer::default());
        self.tanks.update_archetypes(&self.battle_world.world);
    }

    /// Sets a tank's orders for the next turn.
    pub fn order(&mut self, tank: TankId, orders: Orders) {
        let BattleWorld { world, tank_order, .. } = &mut self.battle_world;
        self.commanded.get_mut(world, tank_order[tank]).expect("tanks last the round").0 = orders;
    }

    /// Takes all the energy of a tank whose bot has had an error, and cancels its orders.
    pub fn disable(&mut self, tank: TankId) {
        let vitals = self.part_mut::<TankVitals>(tank).into_inner();
        (vitals.energy, vitals.faulted) = (0.0, true);
        self.part_mut::<Body>(tank).cancel_orders();
        self.order(tank, Orders { turn_gun: Some(Angle::ZERO), turn_radar: Some(Angle::ZERO), ..Orders::default() });
    }

    pub fn senses(&self, tank: TankId) -> Senses<'_> {
        self.senses_and_life(tank).0
    }

    /// A tank's senses, and whether it is alive.
    pub fn senses_and_life(&self, tank: TankId) -> (Senses<'_>, bool) {
        let (body, vitals, gun, radar, inbox) = self.state(tank);
        let me = TankStatus {
            chassis: body.0,
            energy: vitals.energy,
            gun_heading: gun.swivel.heading,
            gun_heat: gun.heat,
            radar_heading: radar.swivel.heading,
            gun_turn_remaining: gun.swivel.turn_remaining,
            radar_turn_remaining: radar.swivel.turn_remaining,
        };
        (Senses { turn: self.turn(), me, events: inbox }, vitals.alive)
    }

    /// The present turn as plain data, with every tank's debug info left empty.
    pub fn frame(&self, round: u32) -> Frame {
        let mut frame = self.bare_frame(round, |tank| self.tank_frame(tank));
        let (arcs, bullets, waves) = &mut *self.shown.borrow_mut();
        for arc in arcs.iter(&self.world) {
            frame.tanks[arc.tank].beam = arc.beam;
        }
        let snapshot = |bullet: &Bullet| BulletSnapshot { shot: bullet.shot(), origin: bullet.origin };
        frame.bullets = bullets.iter(&self.world).map(snapshot).collect();
        frame.bullets.sort_unstable_by_key(|bullet| bullet.shot.id);
        frame.waves = waves.iter(&self.world).map(|wave| wave.0).collect();
        frame.waves.sort_unstable_by_key(|wave| wave.bullet);
        frame
    }

    fn tank_frame(&self, tank: TankId) -> TankSnapshot {
        let (senses, alive) = self.senses_and_life(tank);
        let scanned = senses.events.iter().filter_map(|event| match event {
            Event::Scanned(sighting) => Some(sighting.tank),
            _ => None,
        });
        TankSnapshot {
            alive,
            status: senses.me,
            beam: None,
            scanned: scanned.collect(),
            scans: Vec::new(),
            tally: self.tally(tank),
            debug_info: BotDebugInfo::default(),
            time: None,
        }
    }

    fn state(&self, tank: TankId) -> (&Body, &TankVitals, &GunState, &RadarState, &EventInbox) {
        self.tanks.get_manual(&self.world, self.tank_order[tank]).expect("tanks last the round")
    }
}

fn spawn_tank(
    world: &mut World,
    id: TankId,
    TankSideAndKind { side, leader, build }: TankSideAndKind,
    start: StartPosition,
    extra_energy: f64,
) -> Entity {
    let energy = START_ENERGY + extra_energy + if build.droid { DROID_ENERGY } else { 0.0 };
    let swivel = PartRotation { heading: start.heading, turn_remaining: Angle::ZERO };
    if !build.droid {
        world.spawn(RadarArc { tank: id, beam: None });
    }
    world
        .spawn((
            Tank { id, side, leader, build },
            Body(Chassis::new(start.position, start.heading)),
            HitBoxCentre(start.position),
            TankVitals::new(energy),
            GunState { swivel, heat: START_GUN_HEAT, adjust_for_body: false, radar_aligned: false, mark: None },
            RadarState { swivel, previous: start.heading, adjust_for_gun: false, adjust_for_body: false },
        ))
        .id()
}
