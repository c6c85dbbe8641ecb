//! A battle of classic Robocode or Tank Royale: a brain for each tank.

use itertools::Itertools;
use xxhash_rust::xxh3::Xxh3Default;

use super::bout::Bout;
use super::seat::Seat;
use super::{Edit, Setup};
use crate::bot::{Briefing, Complaint, Fate, Fault, Placing, TankId};
use crate::dice::{Dice, Stream};
use crate::engine::{Engine, Stage, place_tanks};
use crate::files::Inputs;
use crate::frame::{Frame, Tally, Verdict};

pub struct Robocode {
    engine: Engine,
    seats: Vec<Seat>,
    /// Whether each tank was alive a turn ago, and so has a part in the hash.
    standing: Vec<bool>,
    /// Before this turn of a round, no brain is consulted.
    first_turn: u32,
}

impl Robocode {
    /// With no `briefing`, no brain is built.
    pub fn new(setup: &Setup, briefing: Option<&Briefing>) -> Self {
        let seats = setup.tanks().enumerate().filter_map(|(me, (_, member))| {
            let briefing = Briefing { me, debug_port: member.debug_port, ..briefing?.clone() };
            Some(Seat::new(&*member.recipe, briefing, Stream::Tank(me).of(setup.seed)))
        });
        let seats = seats.collect_vec();
        let engine = Engine::new(setup.physics, Some(Stream::Shuffle.of(setup.seed)));
        Self { engine, standing: vec![true; seats.len()], seats, first_turn: setup.physics.first_turn() }
    }
}

impl Bout for Robocode {
    fn stage(&self) -> &Stage {
        &self.engine
    }

    fn start_round(&mut self, round: u32, setup: &Setup, placement: &mut Dice) {
        self.seats.iter_mut().for_each(|seat| seat.start_round(round));
        let (mut roles, wishes): (Vec<_>, Vec<_>) =
            setup.tanks().map(|(role, member)| (role, (member.start, role.build.sentry))).unzip();
        roles.iter_mut().zip(&self.seats).for_each(|(role, seat)| role.build.droid |= seat.brain.is_droid());
        self.engine.start_round(roles.into_iter().zip(place_tanks(&wishes, &setup.physics, placement)));
        self.standing.fill(true);
    }

    fn play_turn(&mut self) {
        self.engine.play_turn();
    }

    fn consult(&mut self, hash: &mut Xxh3Default) {
        if self.engine.turn() < self.first_turn {
            return;
        }
        let verdict = self.engine.verdict();
        let fate = |alive: bool| match verdict {
            _ if !alive => Some(Fate::Died),
            verdict => verdict.map(|verdict| if verdict == Verdict::Draw { Fate::Stalled } else { Fate::Won }),
        };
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
            Edit::Reload { tank, recipe, .. } => self.seats[*tank].reload(&**recipe, round),
            Edit::Control(controls) => self.seats.iter_mut().for_each(|seat| seat.brain.control(*controls)),
        }
    }

    fn fault(&self, tank: TankId) -> Option<&Fault> {
        self.seats[tank].fault()
    }

    fn frame(&self, round: u32) -> Frame {
        let mut frame = self.engine.frame(round);
        for (tank, seat) in frame.tanks.iter_mut().zip(&self.seats).filter(|_| self.engine.turn() >= self.first_turn) {
            tank.insight = seat.insight();
        }
        frame
    }

    fn complaints(&self, tank: TankId) -> &[Complaint] {
        self.seats[tank].complaints()
    }

    fn announce(&mut self, setup: &Setup, totals: &[Tally], is_over: bool) {
        let mut sides = vec![Tally::default(); setup.entries.len()];
        setup.tanks().zip(totals).for_each(|((role, _), total)| sides[role.side] += *total);
        for (seat, (role, _)) in self.seats.iter_mut().zip(setup.tanks()) {
            seat.brain.hear_standing(self.engine.turn(), placing(sides[role.side], &sides));
        }
        if is_over {
            self.seats.iter_mut().zip(totals).for_each(|(seat, total)| seat.end_battle(placing(*total, totals)));
        }
    }

    fn inputs(&self, tank: TankId) -> Option<Inputs> {
        self.seats[tank].brain.inputs()
    }

    fn learned(&self, tank: TankId) -> Option<String> {
        self.seats[tank].brain.learned()
    }
}

fn placing(total: Tally, everyone: &[Tally]) -> Placing {
    let Tally { survival, last_survivor, bullet_damage, bullet_bonus, ram_damage, ram_bonus, places, .. } = total;
    Placing {
        rank: 1 + everyone.iter().filter(|other| other.score() > total.score()).count() as u32,
        points: [total.score(), survival, last_survivor, bullet_damage, bullet_bonus, ram_damage, ram_bonus],
        places,
    }
}
