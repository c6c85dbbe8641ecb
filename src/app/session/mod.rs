//! What is on show: a playhead on a timeline, whether that is being fought, rewound or replayed.

mod alerts;
mod playhead;
mod script;
mod tuning;
mod worker;

use std::collections::BTreeSet;
use std::sync::Arc;

use bevy::prelude::*;

pub use self::alerts::Alert;
use self::script::Script;
use self::tuning::Tuning;
use self::worker::{Command, Worker};
use crate::audit::{Inquest, WaveCounts};
use crate::battle::{Battle, Setup};
use crate::bot::insight::Livery;
use crate::bot::{Baseline, DataUse, Insight, TankId};
use crate::frame::{Frame, LineUp, Moment, Tally, TankFrame};
use crate::geometry::Point;
use crate::replay::{Account, Header, Outline, Recorder, Round, Show, Timeline};
use crate::rules::Physics;

/// An incident's effect plays out within this many turns.
pub const EFFECT_TURNS: f64 = 45.0;

#[derive(Resource)]
pub struct Session {
    pub timeline: Timeline,
    pub line_up: LineUp,
    pub physics: Physics,
    /// Whose view is shown.
    pub chosen: TankId,
    pub state: State,
    pub pause_when: BTreeSet<Alert>,

    /// The frame at the playhead, and its round as far as that has been recorded.
    pub frame: Arc<Frame>,
    pub round: Arc<Round>,
    /// The frames of this round that lead up to it, itself last.
    pub trail: Vec<Arc<Frame>>,
    /// Every finished round, whether or not the playhead has passed it.
    pub outlines: Vec<Outline>,
    /// How far the picture is from the previous frame to this one, from 0 to 1.
    pub blend: f64,
    /// Turns of the show after a round that have gone by.
    pub interval: f64,

    /// The run that the latest re-run replaced.
    pub ghost: Option<Timeline>,
    /// The hit that is being explained.
    pub case: Option<Case>,
    /// Something that the user should be told.
    pub notice: Option<String>,

    /// The playhead keeps up with the battle's latest frame, so edits act at once.
    live: bool,
    /// Whether any recorded frame has been shown, and not only the line-up's preview.
    begun: bool,
    /// The last error that was made a notice, which is not made one again.
    announced: String,
    /// Recorded turns that the playhead has been granted.
    due: usize,
    /// A frame to pause on.
    stop_at: Option<usize>,
    /// `None` for a replay.
    tuning: Option<Tuning>,
    worker: Worker,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum State {
    Playing,
    Paused,
    /// Waiting for a moment to be recorded, to go there.
    Seeking {
        goal: Moment,
        then_play: bool,
    },
}

/// A hit, with the way that its victim drove from the shot to the impact.
pub struct Case {
    pub victim: TankId,
    pub inquest: Inquest,
    pub driven: Vec<Point>,
}

impl Session {
    pub fn start(show: Show, at: Option<Moment>) -> Self {
        let mut session = match show {
            Show::Battle(setup) => Self::fight(setup, None),
            Show::Replay(replay) => {
                let timeline = replay.timeline().clone();
                let notice = replay
                    .cut_short
                    .then(|| format!("{} is cut short, and plays as far as it goes.", replay.path.display()));
                let first = timeline.frame(0).expect("an opened replay has a frame");
                Self { notice, ..Self::new(timeline, first, None, Worker::read(*replay)) }
            }
        };
        if let Some(goal) = at {
            session.run_to(goal, false);
        }
        session
    }

    /// Programs' data lasts only from a battle's first playing. `again` is how it stood before that.
    fn fight(setup: Setup, again: Option<Baseline>) -> Self {
        let baseline = again.clone().unwrap_or_default();
        let data_use = again.map_or_else(|| DataUse::Lasting(Some(baseline.clone())), DataUse::Again);
        let (recorder, script) = (Recorder::new(Header::from(&setup)), Script::empty());
        let (timeline, preview) = (recorder.timeline().clone(), Arc::new(Battle::preview(&setup)));
        let driven: Vec<_> = setup.tanks().map(|(_, member)| member.recipe.wants_controls()).collect();
        let worker = Worker::fight(setup.clone(), data_use, script.clone(), recorder);
        let mut session = Self::new(timeline, preview, Some(Tuning::new(setup, baseline, script)), worker);
        session.chosen = driven.iter().position(|driven| !driven).unwrap_or(0);
        if driven.contains(&true) {
            session.state = State::Paused;
            session.notice = Some(DRIVING.into());
        }
        session
    }

    fn new(timeline: Timeline, frame: Arc<Frame>, tuning: Option<Tuning>, worker: Worker) -> Self {
        let mut round = Round::new(1, 0, vec![Account::default(); frame.tanks.len()]);
        round.add(&frame, Vec::new());
        Self {
            line_up: timeline.header.line_up.clone(),
            physics: timeline.header.physics,
            chosen: 0,
            state: State::Playing,
            pause_when: [Alert::Breakpoint].into(),
            round: Arc::new(round),
            trail: vec![frame.clone()],
            outlines: Vec::new(),
            blend: 1.0,
            interval: 0.0,
            ghost: None,
            case: None,
            notice: None,
            live: tuning.is_some(),
            begun: false,
            announced: String::new(),
            due: 0,
            stop_at: None,
            timeline,
            frame,
            tuning,
            worker,
        }
    }

    /// The same battle from its start, with the same seed and the sliders where they are.
    pub fn restart(&mut self) {
        let state = if self.state == State::Paused && !self.is_over() { State::Paused } else { State::Playing };
        self.catch_up_with_files();
        match self.setup() {
            Some(setup) => {
                let baseline = self.tuning.as_ref().map(|tuning| tuning.baseline.clone());
                *self =
                    Self { chosen: self.chosen, pause_when: self.pause_when.clone(), ..Self::fight(setup, baseline) }
            }
            None => self.seek(Moment { round: 1, turn: 0 }),
        }
        if !self.has_driver() {
            self.state = state;
        }
    }

    /// How many commands the timeline's thread has yet to finish.
    pub fn backlog(&self) -> u64 {
        self.worker.backlog()
    }

    fn run_to(&mut self, goal: Moment, then_play: bool) {
        self.worker.send(Command::RunTo(goal));
        self.state = State::Seeking { goal, then_play };
    }

    /// Whether the playhead is on the battle's last frame.
    pub fn is_over(&self) -> bool {
        self.frame.verdict.is_some() && self.frame.moment.round == self.timeline.header.rounds
    }

    /// The frame before the playhead's, or the same one at the start of a round.
    pub fn previous(&self) -> &Frame {
        &self.trail[self.trail.len().saturating_sub(2)]
    }

    /// The replaced run's frame for this moment.
    pub fn ghost_frame(&self) -> Option<Arc<Frame>> {
        let ghost = self.ghost.as_ref()?;
        ghost.frame(ghost.number_of(self.frame.moment)?)
    }

    pub fn chosen_tank(&self) -> &TankFrame {
        &self.frame.tanks[self.chosen]
    }

    /// Whether a tank does so at the playhead, or did earlier in the battle.
    pub fn reports_waves(&self, tank: TankId) -> bool {
        self.frame.tanks[tank].insight.waves.is_some()
            || self.round.report(tank, self.frame.moment.turn).waves != WaveCounts::default()
    }

    pub fn insight(&self) -> &Insight {
        &self.chosen_tank().insight
    }

    /// Each side's tally up to the playhead.
    pub fn standings(&self) -> Vec<Tally> {
        self.line_up.by_side((0..self.frame.tanks.len()).map(|tank| self.round.tally(tank, &self.frame)))
    }

    /// A tank's energy as a part of what it started the round with.
    pub fn energy_fraction(&self, tank: TankId) -> f64 {
        self.frame.tanks[tank].status.energy / f64::from(self.round.energies[tank][0])
    }

    pub fn side_of(&self, tank: TankId) -> usize {
        self.line_up.tanks[tank].side
    }

    /// The colours that a bot has given its tank by the playhead.
    pub fn livery_of(&self, tank: TankId) -> Livery {
        // A tank shows nothing on its last turn, or after it.
        self.trail.iter().rev().find_map(|frame| frame.tanks[tank].insight.livery).unwrap_or_default()
    }

    pub fn colour_of(&self, tank: TankId) -> [u8; 3] {
        self.line_up.sides[self.side_of(tank)].colour
    }
}

const DRIVING: &str = "Drive with W, A, S and D, aim with the pointer, and hold the left button to fire. Space starts.";
