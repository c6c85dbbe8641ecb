//! A battle of classic Robocode: a brain for each tank.

use itertools::Itertools;
use xxhash_rust::xxh3::Xxh3Default;

use super::bout::Bout;
use super::seat::Seat;
use super::{Edit, Setup};
use crate::bot::{Briefing, Fate, Fault, Placing, TankId};
use crate::dice::{Dice, Stream};
use crate::engine::{Engine, Stage, place_tanks};
use crate::frame::{Frame, Tally};

pub struct Classic {
    engine: Engine,
    seats: Vec<Seat>,
    /// Whether each tank was alive a turn ago, and so has a part in the hash.
    standing: Vec<bool>,
}

impl Classic {
    /// With no `briefing`, no brain is built.
    pub fn new(setup: &Setup, briefing: Option<&Briefing>) -> Self {
        let seats = setup.tanks().enumerate().filter_map(|(me, (_, member))| {
            let briefing = Briefing { me, debug_port: member.debug_port, ..briefing?.clone() };
            Some(Seat::new(&*member.recipe, briefing, Stream::Tank(me).of(setup.seed)))
        });
        let seats = seats.collect_vec();
        let engine = Engine::new(setup.physics, Some(Stream::Shuffle.of(setup.seed)));
        Self { engine, standing: vec![true; seats.len()], seats }
    }
}

impl Bout for Classic {
    fn stage(&self) -> &Stage {
        &self.engine
    }

    fn start_round(&mut self, round: u32, setup: &Setup, placement: &mut Dice) {
        let (roles, wishes): (Vec<_>, Vec<_>) =
            setup.tanks().map(|(role, member)| (role, (member.start, role.build.sentry))).unzip();
        self.engine.start_round(roles.into_iter().zip(place_tanks(&wishes, &setup.physics, placement)));
        self.seats.iter_mut().for_each(|seat| seat.start_round(round));
        self.standing.fill(true);
    }

    fn play_turn(&mut self) {
        self.engine.play_turn();
    }

    fn consult(&mut self, hash: &mut Xxh3Default) {
        let decided = self.engine.verdict().is_some();
        let fate = |alive: bool| if alive { decided.then_some(Fate::Won) } else { Some(Fate::Died) };
        for (tank, seat) in self.seats.iter_mut().enumerate().filter(|(_, seat)| seat.listens_first()) {
            seat.brain.hear(&self.engine.senses(tank), fate(self.engine.is_alive(tank)));
        }
        for (tank, seat) in self.seats.iter_mut().enumerate() {
            let (senses, alive) = (self.engine.senses(tank), self.engine.is_alive(tank));
            if std::mem::replace(&mut self.standing[tank], alive) {
                let (me, body) = (senses.me, senses.me.chassis);
                let [heading, gun, radar] =
                    [body.heading, me.gun_heading, me.radar_heading].map(|angle| angle.radians());
                let state =
                    [body.position.x, body.position.y, body.velocity, heading, gun, radar, me.energy, me.gun_heat];
                hash.update(state.map(f64::to_le_bytes).as_flattened());
            }

            let fate = fate(alive);
            match seat.consult(&senses, fate) {
                Some(orders) => self.engine.order(tank, orders),
                None if fate.is_none() && seat.fault().is_some() => self.engine.disable(tank),
                None => {}
            }
        }
    }

    fn edit(&mut self, edit: &Edit, round: u32) {
        match edit {
            Edit::Set { tank, path, value } => self.seats[*tank].brain.set(path, value),
            Edit::Reload { tank, recipe } => self.seats[*tank].reload(&**recipe, round),
            Edit::Control(controls) => self.seats.iter_mut().for_each(|seat| seat.brain.control(*controls)),
        }
    }

    fn fault(&self, tank: TankId) -> Option<&Fault> {
        self.seats[tank].fault()
    }

    fn frame(&self, round: u32) -> Frame {
        let mut frame = self.engine.frame(round);
        for (tank, seat) in frame.tanks.iter_mut().zip(&self.seats) {
            tank.insight = seat.insight();
        }
        frame
    }

    fn end_battle(&mut self, totals: &[Tally]) {
        for (seat, total) in self.seats.iter_mut().zip(totals) {
            let Tally { survival, last_survivor, bullet_damage, bullet_bonus, ram_damage, ram_bonus, places, .. } =
                *total;
            seat.brain.end_battle(Placing {
                rank: 1 + totals.iter().filter(|other| other.score() > total.score()).count() as u32,
                points: [total.score(), survival, last_survivor, bullet_damage, bullet_bonus, ram_damage, ram_bonus],
                places,
            });
        }
    }

    fn learned(&self, tank: TankId) -> Option<String> {
        self.seats[tank].brain.learned()
    }
}
