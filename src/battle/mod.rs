//! The one runner of battles, for the window and the command line alike.
//!
//! A battle is a function of its [`Setup`] and of the [`Edit`]s made along the way.

mod colour;
mod seat;
mod setup;
mod warnings;

use std::sync::Arc;

use itertools::Itertools;
use xxhash_rust::xxh3::Xxh3Default;

pub use self::colour::Colour;
use self::seat::Seat;
pub use self::setup::{Entry, Member, Origin, Setup};
pub use self::warnings::Warnings;
use crate::bot::insight::{Level, Line};
use crate::bot::{Briefing, Controls, Fate, Fault, Occasion, Placing, Recipe, TankId, Value};
use crate::dice::{Dice, Stream};
use crate::engine::{Engine, place_tanks};
use crate::frame::{Change, Frame, Incident, Moment, Tally};

/// A change from outside, between two turns.
#[derive(Clone)]
pub enum Edit {
    Set { tank: TankId, path: String, value: Value },
    Reload { tank: TankId, recipe: Arc<dyn Recipe> },
    Control(Controls),
}

pub struct Battle {
    setup: Setup,
    engine: Engine,
    seats: Vec<Seat>,
    /// Whether each tank was alive a turn ago, and so has a part in the hash.
    standing: Vec<bool>,
    placement: Dice,
    round: u32,
    turns: u64,
    hash: Xxh3Default,
    /// The edits made since the latest turn, and those made just before it.
    new_changes: Vec<Change>,
    changes: Vec<Change>,
}

impl Battle {
    /// A battle at turn 0 of round 1 that nobody watches. The set-up must have passed [`Setup::check`].
    pub fn new(setup: Setup) -> Self {
        Self::for_occasion(setup, Occasion::default())
    }

    pub fn for_occasion(setup: Setup, occasion: Occasion) -> Self {
        let sides: Vec<_> = setup.tanks().map(|(role, _)| role.side).collect();
        let common = Briefing {
            me: 0,
            physics: setup.physics,
            rounds: setup.rounds,
            sides: sides.clone(),
            sentries: setup.tanks().positions(|(role, _)| role.build.sentry).collect(),
            names: setup.call_signs(),
            occasion,
            debug_port: None,
        };
        let seats = setup.tanks().enumerate().map(|(me, (_, member))| {
            let briefing = Briefing { me, debug_port: member.debug_port, ..common.clone() };
            Seat::new(&*member.recipe, briefing, Stream::Tank(me).of(setup.seed))
        });
        let mut battle = Self {
            engine: Engine::new(setup.physics, Some(Stream::Shuffle.of(setup.seed))),
            seats: seats.collect(),
            standing: vec![true; sides.len()],
            placement: Stream::Placement.of(setup.seed),
            round: 0,
            turns: 0,
            hash: Xxh3Default::new(),
            new_changes: Vec::new(),
            changes: Vec::new(),
            setup,
        };
        battle.start_round();
        battle.consult_brains();
        battle
    }

    /// The battle's first frame, without waiting for any bot to be built or to think.
    pub fn preview(setup: &Setup) -> Frame {
        let mut engine = Engine::new(setup.physics, None);
        line_up(&mut engine, setup, &mut Stream::Placement.of(setup.seed));
        engine.frame(1)
    }

    /// Goes on to the next turn, or to turn 0 of the next round. Returns false if the battle was already over.
    pub fn advance(&mut self) -> bool {
        if self.is_over() {
            return false;
        }
        self.changes = std::mem::take(&mut self.new_changes);
        if self.round_is_over() {
            self.start_round();
        } else {
            self.engine.play_turn();
            self.turns += 1;
        }
        self.consult_brains();
        true
    }

    /// The next time that a brain thinks, it does so with this.
    pub fn edit(&mut self, edit: &Edit) {
        match edit {
            Edit::Set { tank, path, value } => {
                self.seats[*tank].brain.set(path, value);
                // A slider passes through many values between two turns, and only the last is seen.
                self.new_changes.retain(|change| !matches!(change, Change::Set { tank: same, path: too, .. } if same == tank && too == path));
                self.new_changes.push(Change::Set { tank: *tank, path: path.clone(), value: value.clone() });
            }
            Edit::Reload { tank, recipe } => {
                self.seats[*tank].reload(&**recipe, self.round);
                self.new_changes.push(Change::Reloaded { tank: *tank });
            }
            Edit::Control(controls) => self.seats.iter_mut().for_each(|seat| seat.brain.control(*controls)),
        }
    }

    pub fn moment(&self) -> Moment {
        Moment { round: self.round, turn: self.engine.turn() }
    }

    pub fn round_is_over(&self) -> bool {
        self.engine.verdict().is_some()
    }

    pub fn is_over(&self) -> bool {
        self.round_is_over() && self.round == self.setup.rounds
    }

    /// The turns played in all rounds.
    pub fn turns(&self) -> u64 {
        self.turns
    }

    /// A fingerprint of every tank's state on every turn so far.
    pub fn hash(&self) -> u64 {
        self.hash.digest()
    }

    /// Each tank's tally in the present round.
    pub fn round_tallies(&self) -> impl Iterator<Item = Tally> {
        (0..self.seats.len()).map(|tank| self.engine.tally(tank))
    }

    /// Each tank's tally over the finished rounds.
    pub fn totals(&self) -> impl Iterator<Item = Tally> {
        self.seats.iter().map(|seat| seat.total)
    }

    /// The brains that failed on this turn.
    pub fn faults(&self) -> impl Iterator<Item = (TankId, &Fault)> {
        self.seats.iter().enumerate().filter_map(|(tank, seat)| Some((tank, seat.fault()?)))
    }

    /// In how many rounds a tank's brain has failed.
    pub fn fault_count(&self, tank: TankId) -> u32 {
        self.seats[tank].faults
    }

    /// The orders that this turn ignored, in words.
    pub fn bad_orders(&self) -> impl Iterator<Item = (TankId, String)> {
        self.engine.incidents().iter().filter_map(|incident| match *incident {
            Incident::BadOrder { tank, order } => Some((tank, format!("the `{order}` order was NaN, and was ignored"))),
            _ => None,
        })
    }

    pub fn learned(&self, tank: TankId) -> Option<String> {
        self.seats[tank].brain.learned()
    }

    /// The present turn, with what each bot makes of it.
    pub fn frame(&self) -> Frame {
        let mut frame = self.engine.frame(self.round);
        for (tank, seat) in frame.tanks.iter_mut().zip(&self.seats) {
            tank.insight = seat.insight();
        }
        for (tank, text) in self.bad_orders() {
            frame.tanks[tank].insight.log.push(Line::new(Level::Error, text));
        }
        frame.changes.clone_from(&self.changes);
        frame
    }

    fn start_round(&mut self) {
        self.round += 1;
        line_up(&mut self.engine, &self.setup, &mut self.placement);
        self.seats.iter_mut().for_each(|seat| seat.start_round(self.round));
        self.standing.fill(true);
    }

    /// Shows each brain the turn just played, and takes its orders for the next.
    fn consult_brains(&mut self) {
        let decided = self.round_is_over();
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
                self.hash.update(state.map(f64::to_le_bytes).as_flattened());
            }

            let fate = fate(alive);
            match seat.consult(&senses, fate) {
                Some(orders) => self.engine.order(tank, orders),
                None if fate.is_none() && seat.fault().is_some() => self.engine.disable(tank),
                None => {}
            }
            if decided {
                seat.total += self.engine.tally(tank);
            }
        }
        if self.is_over() {
            self.announce_results();
        }
    }

    fn announce_results(&mut self) {
        let totals = self.totals().collect_vec();
        for (seat, total) in self.seats.iter_mut().zip(&totals) {
            let Tally { survival, last_survivor, bullet_damage, bullet_bonus, ram_damage, ram_bonus, places, .. } =
                *total;
            seat.brain.end_battle(Placing {
                rank: 1 + totals.iter().filter(|other| other.score() > total.score()).count() as u32,
                points: [total.score(), survival, last_survivor, bullet_damage, bullet_bonus, ram_damage, ram_bonus],
                places,
            });
        }
    }
}

fn line_up(engine: &mut Engine, setup: &Setup, placement: &mut Dice) {
    let (roles, wishes): (Vec<_>, Vec<_>) =
        setup.tanks().map(|(role, member)| (role, (member.start, role.build.sentry))).unzip();
    let starts = place_tanks(&wishes, &setup.physics, placement);
    engine.start_round(roles.into_iter().zip(starts));
}
