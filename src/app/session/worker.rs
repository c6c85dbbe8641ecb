//! The thread that fills a timeline, by playing a battle's turns on request or by reading a replay.

use std::collections::BTreeMap;
use std::io;
use std::sync::mpsc::{self, Receiver, Sender, TryRecvError};
use std::thread;

use bevy::platform::cell::SyncCell;
use bevy::prelude::Resource;

use crate::app::shown::InspectedMemory;
use crate::battle::EditLog;
use crate::battle::{BattleSetup, TapeRecorder};
use crate::bot::memory::MemoryRequest;
use crate::bot::{SavedDataMode, TankId};
use crate::frame::RoundAndTurn;
use crate::replay::{Recorder, ReplayReader, WatchedBattle};

/// What the window asks of the battle's thread.
pub enum BattleThreadCommand {
    /// Play one more turn.
    Step,
    /// Play as fast as possible, until this moment or the end of its round.
    RunTo(RoundAndTurn),
    /// Stop any `RunTo` that is under way.
    Halt,
    /// Look into a robot's memory. Only [`BattleThread::inspect`] sends this, and it is not part of the backlog.
    Inspect(TankId, MemoryRequest),
}

enum Report {
    /// The thread has finished this many commands, and is waiting for the next.
    Idle(u64),
    Inspected(Box<InspectedMemory>),
    Stopped(BattleThreadEndReason),
}

/// Why the battle's thread has ended.
pub enum BattleThreadEndReason {
    /// A re-run did not reproduce the frame that it was to continue from.
    Diverged,
    Failed(String),
}

impl From<io::Error> for BattleThreadEndReason {
    fn from(error: io::Error) -> Self {
        Self::Failed(format!("The battle stopped, since the temporary folder cannot hold it: {error}"))
    }
}

/// The window's end of the thread that fights a battle or reads a replay. Dropping it ends the thread.
#[derive(Resource)]
pub struct BattleThread {
    commands: Sender<BattleThreadCommand>,
    reports: SyncCell<Receiver<Report>>,
    sent: u64,
    done: u64,
    stopped: bool,
    /// Each robot's latest request, and the frame that was the newest when it was sent.
    inspections: BTreeMap<TankId, (MemoryRequest, Option<usize>)>,
    is_inspecting: bool,
    inspected: Option<InspectedMemory>,
}

impl BattleThread {
    /// Starts a thread for a battle. Frames that the recorder's timeline already has are played again, unrecorded.
    pub fn fight(
        setup: BattleSetup,
        data_mode: SavedDataMode,
        edits: EditLog,
        tape: TapeRecorder,
        recorder: Recorder,
    ) -> Self {
        Self::start(move |inbox, outbox| {
            serve(WatchedBattle::new(setup, data_mode, edits, tape, recorder), inbox, outbox)
        })
    }

    pub fn read(mut replay: ReplayReader) -> Self {
        Self::start(move |inbox, outbox| {
            let mut done = 1;
            while replay.read_more().map_err(|error| BattleThreadEndReason::Failed(error.to_string()))? {
                match inbox.try_recv() {
                    Ok(_) => done += 1,
                    Err(TryRecvError::Empty) => {}
                    Err(TryRecvError::Disconnected) => return Ok(()),
                }
            }
            while outbox.send(Report::Idle(done)).is_ok() && inbox.recv().is_ok() {
                done += 1;
            }
            Ok(())
        })
    }

    fn start(
        work: impl FnOnce(&Receiver<BattleThreadCommand>, &Sender<Report>) -> Result<(), BattleThreadEndReason>
        + Send
        + 'static,
    ) -> Self {
        let (commands, inbox) = mpsc::channel();
        let (outbox, reports) = mpsc::channel();
        let work = move || work(&inbox, &outbox).map_err(|why| outbox.send(Report::Stopped(why)));
        thread::Builder::new().name("battle".into()).spawn(work).expect("the system has room for a thread");
        // Setting up counts as a command, so that the worker is busy until its first frame is in.
        let (reports, inspections) = (SyncCell::new(reports), BTreeMap::new());
        Self { commands, reports, sent: 1, done: 0, stopped: false, inspections, is_inspecting: false, inspected: None }
    }

    pub fn send(&mut self, command: BattleThreadCommand) {
        self.sent += 1;
        // A thread that has gone is noticed by `poll`.
        let _ = self.commands.send(command);
    }

    /// Sends a request if it is new, or if `head` is. One is answered at a time, so the caller must ask on every frame.
    pub fn inspect(&mut self, tank: TankId, request: &MemoryRequest, head: Option<usize>) {
        let is_stale = |(asked, then): &(_, _)| asked != request || (head.is_some() && head != *then);
        if !self.is_inspecting && self.inspections.get(&tank).is_none_or(is_stale) {
            self.inspections.insert(tank, (request.clone(), head));
            self.is_inspecting = self.commands.send(BattleThreadCommand::Inspect(tank, request.clone())).is_ok();
        }
    }

    pub fn is_inspecting(&self) -> bool {
        self.is_inspecting && !self.stopped
    }

    pub fn take_inspection(&mut self) -> Option<InspectedMemory> {
        self.inspected.take()
    }

    /// How many commands the thread has yet to finish.
    pub fn backlog(&self) -> u64 {
        if self.stopped { 0 } else { self.sent - self.done }
    }

    /// Catches up with the thread's reports. If it has stopped, this says why, once.
    pub fn poll(&mut self) -> Option<BattleThreadEndReason> {
        while !self.stopped {
            let why = match self.reports.get().try_recv() {
                Ok(Report::Idle(done)) => {
                    self.done = done;
                    continue;
                }
                Ok(Report::Inspected(memory)) => {
                    (self.inspected, self.is_inspecting) = (Some(*memory), false);
                    continue;
                }
                Err(TryRecvError::Empty) => break,
                Ok(Report::Stopped(why)) => why,
                Err(TryRecvError::Disconnected) => BattleThreadEndReason::Failed(
                    "The battle stopped because of a fault in wavetank. The terminal has the details.".into(),
                ),
            };
            self.stopped = true;
            return Some(why);
        }
        None
    }
}

/// Carries out the window's commands, until the window drops its `BattleThread`.
fn serve(
    mut watched: WatchedBattle,
    inbox: &Receiver<BattleThreadCommand>,
    outbox: &Sender<Report>,
) -> Result<(), BattleThreadEndReason> {
    let (mut goal, mut done) = (None, 1);
    let mut unrecorded = watched.timeline().head().map_or(0, |head| head + 1);
    if unrecorded == 0 {
        watched.record()?;
    }
    loop {
        goal.take_if(|goal| watched.battle.has_reached(*goal));
        let command = if unrecorded > 0 || goal.is_some() {
            if unrecorded == 1 && !has_repeated(&watched) {
                return Err(BattleThreadEndReason::Diverged);
            }
            unrecorded = unrecorded.saturating_sub(1);
            if unrecorded > 0 {
                watched.pass_turn()
            } else {
                watched.play_turn(goal)?
            }
            inbox.try_recv()
        } else {
            watched.stop_skimming();
            let _ = outbox.send(Report::Idle(done));
            inbox.recv().map_err(|_| TryRecvError::Disconnected)
        };
        match command {
            Ok(BattleThreadCommand::Step) if unrecorded > 0 => watched.pass_turn(),
            Ok(BattleThreadCommand::Step) => watched.play_turn(None)?,
            Ok(BattleThreadCommand::RunTo(moment)) => goal = Some(moment),
            Ok(BattleThreadCommand::Halt) => goal = None,
            Ok(BattleThreadCommand::Inspect(tank, request)) => {
                let (moment, view) = (watched.battle.moment(), watched.battle.inspect(tank, &request));
                let _ = outbox.send(Report::Inspected(Box::new(InspectedMemory { tank, moment, view })));
                continue;
            }
            Err(TryRecvError::Empty) => continue,
            Err(TryRecvError::Disconnected) => {
                watched.stop_skimming();
                return Ok(());
            }
        }
        done += 1;
    }
}

/// Whether the battle's present frame matches the timeline's last frame, as it must in a re-run, unless that was skimmed.
fn has_repeated(watched: &WatchedBattle) -> bool {
    watched.timeline().latest_frame().is_none_or(|then| watched.battle.frame().repeats(&then))
}
