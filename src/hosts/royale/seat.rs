//! Getting a bot into a game, keeping hold of it, and letting it go.

use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use itertools::Itertools;
use serde_json::Value;

use super::intent::Said;
use super::link::Link;
use super::lobby::{Lobby, POLL, Ticket};
use super::program::Program;
use super::{Bot, Patience, Source, protocol};
use crate::bot::Briefing;
use crate::hosts::reports::{MAX_LINE_CHARS, printable};

/// For a program to act on the end of the game, such as by saving its data, or to say why it has failed.
const LAST_WORDS_TIME: Duration = Duration::from_millis(300);
const QUOTED_LINES: usize = 6;

pub struct Seat {
    /// While a bot is in the game.
    pub link: Option<Link>,
    /// Unless the bot is a guest.
    program: Option<Program>,
    lobby: Result<(Arc<Lobby>, Ticket), String>,
    boot_ends: Instant,
    game_ended: Option<Instant>,
}

impl Seat {
    /// Starts the bot, which gets ready while the caller gets on with other things.
    pub fn open(bot: &Bot, briefing: &Briefing) -> Self {
        let mut program = None;
        let lobby = match &bot.source {
            Source::Guest(lobby) => Ok(lobby.clone()),
            Source::Folder(folder, team) => Lobby::private().and_then(|lobby| {
                let team = team.as_ref().map(|team| (briefing.sides[briefing.me] + 1, team));
                let started = Program::start(folder, team, &lobby);
                program = Some(started.map_err(|error| format!("it cannot be started: {error}"))?);
                Ok(lobby)
            }),
        };
        let lobby = lobby.map(|lobby| (lobby.clone(), lobby.ticket(briefing.me)));
        Self { link: None, program, lobby, boot_ends: Instant::now() + bot.patience.boot, game_ended: None }
    }

    /// Brings a bot into the game, or says why there is none. Once its time to boot is over, it is not waited for.
    pub fn fill(&mut self, briefing: &Briefing, patience: Patience) -> Result<(), String> {
        let (lobby, ticket) = self.lobby.clone()?;
        let mut link = loop {
            if !lobby.honours(ticket) {
                return Err("a newer battle has its seat".into());
            }
            if let Some(link) = lobby.take() {
                break link;
            }
            if let Some(status) = self.program.as_mut().and_then(Program::failure) {
                return Err(self.post_mortem(format!("its program has ended ({status})")));
            }
            if Instant::now() >= self.boot_ends || lobby.has_waited() {
                let refusal = lobby.refusal().map(|why| format!(" (one that tried was refused: {why})"));
                let seconds = patience.boot.as_secs_f64();
                return Err(
                    self.post_mortem(format!("it did not connect within {seconds} s{}", refusal.unwrap_or_default()))
                );
            }
            thread::sleep(POLL);
        };
        link.send(&protocol::game_started(briefing, patience));
        let deadline = Instant::now() + patience.boot;
        while Instant::now() < deadline {
            let text = link.receive(deadline).map_err(|why| self.post_mortem(why))?;
            if text.is_some_and(|text| matches!(Said::read(&text), Ok(Said::BotReady))) {
                (self.link, self.boot_ends) = (Some(link), Instant::now());
                return Ok(());
            }
        }
        Err(self.post_mortem("it connected, but never said that it was ready".into()))
    }

    /// Gives the bot up, and adds to `why` the last that its program wrote.
    pub fn post_mortem(&mut self, why: String) -> String {
        (self.link, self.boot_ends) = (None, Instant::now());
        format!("{why}, so its tank idles{}", self.quotation())
    }

    /// The last that its program wrote, in lines to follow a complaint.
    pub fn quotation(&self) -> String {
        let output = self.settled().map(Program::peek_output);
        let lines = output.iter().flat_map(|output| output.lines()).filter(|line| !line.trim().is_empty());
        lines.tail(QUOTED_LINES).map(|line| format!("\n  {}", printable(line, MAX_LINE_CHARS))).collect()
    }

    pub fn send(&mut self, message: &Value) {
        self.link.iter_mut().for_each(|link| link.send(message));
    }

    pub fn is_guest(&self) -> bool {
        self.program.is_none() && self.lobby.is_ok()
    }

    /// What its program has written since its last intent.
    pub fn unreported_output(&self) -> Option<String> {
        self.settled().map(Program::take_output)
    }

    /// Its program, once what that wrote has had time to come through the pipe.
    fn settled(&self) -> Option<&Program> {
        self.program.as_ref().inspect(|_| thread::sleep(POLL))
    }

    /// What it has written so far has come with its intents.
    pub fn forget_output(&self) {
        self.program.iter().for_each(|program| drop(program.take_output()));
    }

    pub fn end_game(&mut self, message: &Value) {
        self.send(message);
        self.game_ended = Some(Instant::now());
    }

    /// Ends the program of a game that has ended, and returns what that wrote after its last intent.
    pub fn close(&mut self) -> String {
        let Some(program) = self.program.take().filter(|_| self.link.is_some()) else { return String::new() };
        thread::sleep(self.game_ended.map_or(Duration::ZERO, |ended| LAST_WORDS_TIME.saturating_sub(ended.elapsed())));
        program.take_output()
    }
}

/// A guest goes back to the lobby, for the next battle.
impl Drop for Seat {
    fn drop(&mut self) {
        if let (Some(mut link), Ok((lobby, _)), None) = (self.link.take(), &self.lobby, &self.program) {
            if self.game_ended.is_none() {
                link.send(&protocol::game_aborted());
            }
            lobby.admit(link);
        }
    }
}
