//! The battle on show: its set-up, its latest frames, and whose view is chosen.

use std::collections::VecDeque;
use std::sync::mpsc::TryRecvError;
use std::time::{Duration, Instant};

use bevy::prelude::*;

use super::history::History;
use super::worker::{Command, Report, Worker};
use crate::battle::{Battle, Edit, Setup};
use crate::bot::{Insight, Parameter, TankId, Value};
use crate::frame::{Frame, Incident, LineUp, Moment, TankFrame};

/// Flat out, taking in frames stops after this long, so that the window still answers.
const INTAKE_BUDGET: Duration = Duration::from_millis(12);
/// An incident is kept this many turns for its effect to play out.
pub const EFFECT_TURNS: f64 = 45.0;

#[derive(Resource)]
pub struct Session {
    /// With the sliders' changes in it, so that a restart keeps them.
    pub setup: Setup,
    pub line_up: LineUp,
    /// Whose view is shown.
    pub chosen: TankId,
    /// Each tank's parameters as they are, and as its file has them.
    pub parameters: Vec<Vec<Parameter>>,
    pub untuned: Vec<Vec<Parameter>>,
    pub frame: Frame,
    pub previous: Frame,
    pub history: History,
    /// How far the picture is from the previous frame to the latest, from 0 to 1.
    pub blend: f64,
    /// Turns shown, the pauses between rounds included.
    pub clock: f64,
    /// The latest incidents, each with the clock's time for it.
    pub recent: VecDeque<(f64, Incident)>,
    pub state: State,
    /// Something that the user should be told.
    pub notice: Option<String>,
    /// The battle's hash, once it is over.
    pub hash: Option<u64>,
    worker: Worker,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum State {
    Playing,
    Paused,
    /// Hurrying to a moment, to pause there.
    Seeking(Moment),
}

impl Session {
    pub fn start(setup: Setup, at: Option<Moment>) -> Self {
        let mut worker = Worker::start(setup.clone());
        if let Some(moment) = at {
            worker.send(Command::RunTo(moment));
        }
        let chosen = setup.tanks().position(|(_, member)| !member.recipe.wants_controls()).unwrap_or(0);
        let preview = Battle::preview(&setup);
        let mut session = Self {
            line_up: setup.line_up(),
            chosen,
            parameters: setup.tanks().map(|(_, member)| member.recipe.parameters()).collect(),
            untuned: setup.tanks().map(|(_, member)| member.original.parameters()).collect(),
            frame: Frame::default(),
            previous: Frame::default(),
            history: History::default(),
            blend: 1.0,
            clock: 0.0,
            recent: VecDeque::new(),
            state: at.map_or(State::Playing, State::Seeking),
            notice: None,
            hash: None,
            worker,
            setup,
        };
        session.take(preview);
        session
    }

    /// The same battle from its start, with the same seed and the sliders where they are.
    pub fn restart(&mut self) {
        let state = if self.state == State::Paused && !self.is_over() { State::Paused } else { State::Playing };
        *self = Self { chosen: self.chosen, state, ..Self::start(self.setup.clone(), None) };
    }

    pub fn toggle_pause(&mut self) {
        self.send(Command::Halt);
        self.state = if self.state == State::Paused { State::Playing } else { State::Paused };
    }

    /// Pauses if it is playing, and otherwise plays exactly one turn.
    pub fn step(&mut self) {
        if self.state == State::Paused { self.send(Command::Step) } else { self.toggle_pause() }
    }

    /// Hurries to the start of the next round, or to the end of the last.
    pub fn skip_round(&mut self) {
        let goal = Moment { round: self.frame.moment.round + 1, turn: 0 };
        self.send(Command::RunTo(goal));
    }

    /// Changes a parameter of the chosen tank, from its next turn on.
    pub fn tune(&mut self, path: &str, value: Value) {
        let tank = self.chosen;
        let Some(member) = self.setup.members_mut().nth(tank) else { return };
        match member.recipe.tuned(path, &value) {
            Ok(recipe) => {
                self.parameters[tank] = recipe.parameters();
                self.line_up.tanks[tank].summary = recipe.summary();
                member.recipe = recipe;
                self.send(Command::Edit(Edit::Set { tank, path: path.into(), value }));
            }
            Err(error) => self.notice = Some(error),
        }
    }

    pub fn send(&mut self, command: Command) {
        self.worker.send(command);
    }

    /// How many commands the battle's thread has yet to finish.
    pub fn backlog(&self) -> u64 {
        self.worker.backlog()
    }

    /// Takes in the frames that are ready, and returns how many there were.
    pub fn receive(&mut self) -> usize {
        let (start, mut count) = (Instant::now(), 0);
        while start.elapsed() < INTAKE_BUDGET {
            match self.worker.receive() {
                Ok(Report::Frame(frame)) => {
                    self.take(frame);
                    count += 1;
                }
                Ok(Report::Finished { hash }) => self.hash = Some(hash),
                Ok(Report::Idle(_)) => {}
                Err(TryRecvError::Empty) => break,
                Err(TryRecvError::Disconnected) => {
                    self.notice =
                        Some("The battle stopped because of a fault in wavetank. The terminal has the details.".into());
                    self.state = State::Paused;
                    break;
                }
            }
        }
        if let State::Seeking(goal) = self.state
            && self.backlog() == 0
        {
            self.state = State::Paused;
            if self.frame.moment != goal {
                self.notice = Some(format!(
                    "Round {} ends on turn {}, before turn {}.",
                    goal.round, self.frame.moment.turn, goal.turn
                ));
            }
        }
        count
    }

    fn take(&mut self, frame: Frame) {
        self.clock += 1.0;
        self.history.add(&frame, &self.line_up);
        self.recent.retain(|(time, _)| self.clock - time < EFFECT_TURNS && frame.moment.turn > 0);
        self.recent.extend(frame.incidents.iter().map(|&incident| (self.clock, incident)));
        for incident in &frame.incidents {
            if let Incident::BadOrder { tank, order } = incident {
                self.notice =
                    Some(format!("{}'s `{order}` order was NaN, and was ignored.", self.line_up.tanks[*tank].name));
            }
        }
        // Nothing glides from one round into the next.
        self.previous = if frame.moment.turn == 0 { frame.clone() } else { std::mem::take(&mut self.frame) };
        self.frame = frame;
    }

    pub fn is_over(&self) -> bool {
        self.hash.is_some()
    }

    pub fn has_driver(&self) -> bool {
        self.setup.tanks().any(|(_, member)| member.recipe.wants_controls())
    }

    pub fn chosen_tank(&self) -> &TankFrame {
        &self.frame.tanks[self.chosen]
    }

    pub fn insight(&self) -> &Insight {
        &self.chosen_tank().insight
    }

    /// A tank's energy as a part of what it started the round with.
    pub fn energy_fraction(&self, tank: TankId) -> f64 {
        let start = self.history.energies.first().map_or(1.0, |(_, energies)| energies[tank]);
        self.frame.tanks[tank].status.energy / f64::from(start)
    }

    pub fn side_of(&self, tank: TankId) -> usize {
        self.line_up.tanks[tank].side
    }

    pub fn colour_of(&self, tank: TankId) -> [u8; 3] {
        self.line_up.sides[self.side_of(tank)].colour
    }
}
