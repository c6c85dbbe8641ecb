//! The battle's thread. It plays the turns that it is granted, and hands over a frame for each.

use std::sync::mpsc::{self, Receiver, Sender, SyncSender, TryRecvError};
use std::thread;

use bevy::platform::cell::SyncCell;

use crate::battle::{Battle, Edit, Setup};
use crate::frame::{Frame, Moment};

/// How many tanks' worth of frames may wait for the window. This bounds both memory and how far flat out overshoots a pause.
const BACKLOG: usize = 2048;

pub enum Command {
    /// Play one more turn.
    Step,
    /// Play as fast as possible, until this moment or the end of its round.
    RunTo(Moment),
    /// Stop running.
    Halt,
    Edit(Edit),
}

pub enum Report {
    Frame(Frame),
    /// Everything asked for by the first this many commands is done.
    Idle(u64),
    /// The last frame has been sent. The hash is the command line's for the same battle.
    Finished {
        hash: u64,
    },
}

/// The window's end of the thread. Dropping it ends the thread.
pub struct Worker {
    commands: Sender<Command>,
    reports: SyncCell<Receiver<Report>>,
    sent: u64,
    done: u64,
}

impl Worker {
    pub fn start(setup: Setup) -> Self {
        let (commands, inbox) = mpsc::channel();
        let (outbox, reports) = mpsc::sync_channel(BACKLOG / setup.tanks().count());
        thread::spawn(move || serve(Battle::new(setup), &inbox, &outbox));
        // Setting up counts as a command, so that the worker is busy until its first frame is in.
        Self { commands, reports: SyncCell::new(reports), sent: 1, done: 0 }
    }

    pub fn send(&mut self, command: Command) {
        self.sent += 1;
        // A thread that has gone is noticed by `receive`.
        let _ = self.commands.send(command);
    }

    /// How many commands it has yet to finish.
    pub fn backlog(&self) -> u64 {
        self.sent - self.done
    }

    pub fn receive(&mut self) -> Result<Report, TryRecvError> {
        let report = self.reports.get().try_recv();
        match report {
            Ok(Report::Idle(done)) => self.done = done,
            Err(TryRecvError::Disconnected) => self.done = self.sent,
            _ => {}
        }
        report
    }
}

/// Returns when the window has gone.
fn serve(mut battle: Battle, inbox: &Receiver<Command>, outbox: &SyncSender<Report>) -> Option<()> {
    let play = |battle: &mut Battle| {
        if battle.advance() {
            outbox.send(Report::Frame(battle.frame())).ok()?;
            if battle.is_over() {
                outbox.send(Report::Finished { hash: battle.hash() }).ok()?;
            }
        }
        Some(())
    };
    outbox.send(Report::Frame(battle.frame())).ok()?;
    let mut goal: Option<Moment> = None;
    let mut done = 1;
    loop {
        let now = battle.moment();
        goal = goal
            .filter(|&goal| now < goal && !(now.round == goal.round && battle.round_is_over()) && !battle.is_over());
        let command = if goal.is_some() {
            play(&mut battle)?;
            inbox.try_recv().ok()
        } else {
            outbox.send(Report::Idle(done)).ok()?;
            Some(inbox.recv().ok()?)
        };
        let Some(command) = command else { continue };
        done += 1;
        match command {
            Command::Step => play(&mut battle)?,
            Command::RunTo(moment) => goal = Some(moment),
            Command::Halt => goal = None,
            Command::Edit(edit) => battle.edit(&edit),
        }
    }
}
