//! Getting a bot into a game, keeping hold of it, and letting it go.

use std::process::ExitStatus;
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
use crate::bot::{Briefing, Complaint, DataUse};
use crate::files::Inputs;
use crate::hosts::launcher::{Ledger, Standing};
use crate::hosts::reports::{MAX_LINE_CHARS, printable};

/// For a program to act on the end of the game and exit: long enough to save its data, or else to say its last words.
const SAVING_TIME: Duration = Duration::from_secs(5);
const LAST_WORDS_TIME: Duration = Duration::from_millis(300);
const QUOTED_LINES: usize = 6;

pub struct Seat {
    /// While a bot is in the game.
    pub link: Option<Link>,
    /// Unless the bot is a guest.
    program: Option<Program>,
    standing: Option<Standing>,
    ledger: Arc<Ledger>,
    lobby: Result<(Arc<Lobby>, Ticket), String>,
    boot_ends: Instant,
    game_ended: Option<Instant>,
    parting_time: Duration,
}

impl Seat {
    /// Starts the bot, which gets ready while the caller gets on with other things.
    pub fn open(bot: &Bot, briefing: &Briefing) -> Self {
        let (mut program, ledger, data_use) = (None, Ledger::new(), &briefing.occasion.data);
        let (lobby, standing) = match &bot.source {
            Source::Guest(lobby) => (Ok(lobby.clone()), None),
            Source::Folder { folder, team, standing } => {
                let lobby = Lobby::private().and_then(|lobby| {
                    let team = team.as_ref().map(|team| (briefing.sides[briefing.me] + 1, team));
                    let started = Program::start(folder, team, standing, data_use, &lobby, &ledger);
                    program = Some(started.map_err(|error| format!("it cannot be started: {error}"))?);
                    Ok(lobby)
                });
                (lobby, Some(standing.clone()))
            }
        };
        let lobby = lobby.map(|lobby| (lobby.clone(), lobby.ticket(briefing.me)));
        let parting_time = if matches!(data_use, DataUse::Lasting(_)) { SAVING_TIME } else { LAST_WORDS_TIME };
        let boot_ends = Instant::now() + bot.patience.boot;
        Self { link: None, program, standing, ledger, lobby, boot_ends, game_ended: None, parting_time }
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
            if let Some(status) = self.failure() {
                let advice = self.program.as_ref().and_then(Program::advice).map(|advice| format!("\n{advice}"));
                return Err(self.post_mortem(format!("its program has ended ({status})")) + &advice.unwrap_or_default());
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
        link.send(&protocol::game_started(briefing, &link.handshake, patience));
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

    /// A start script that succeeds may have left the bot running.
    fn failure(&mut self) -> Option<ExitStatus> {
        let program = &mut self.program.as_mut()?.running;
        program.status().filter(|status| !status.success() || program.output.wait_for_end(Duration::ZERO))
    }

    /// Gives the bot up, and adds to `why` the last that its program wrote.
    pub fn post_mortem(&mut self, why: String) -> String {
        (self.link, self.boot_ends) = (None, Instant::now());
        format!("{why}, so its tank idles{}", self.quotation())
    }

    /// The last that its program wrote, in lines to follow a complaint.
    pub fn quotation(&self) -> String {
        quoted(&self.settled().map(Program::peek_output).unwrap_or_default())
    }

    pub fn send(&mut self, message: &Value) {
        self.link.iter_mut().for_each(|link| link.send(message));
    }

    pub fn is_guest(&self) -> bool {
        self.standing.is_none()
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
        self.program.iter().for_each(|program| drop(program.running.output.take()));
    }

    /// What its program has been refused since this was last asked.
    pub fn refusals(&self) -> Vec<Complaint> {
        self.standing.iter().flat_map(|standing| self.ledger.take_refusals(standing)).collect()
    }

    pub fn inputs(&self) -> Option<Inputs> {
        self.standing.as_ref().and(self.ledger.inputs())
    }

    /// Its words, with the paths that the user knows.
    pub fn tidied(&self, text: &str) -> String {
        self.program.as_ref().map_or_else(|| text.into(), |program| program.tidied(text))
    }

    /// A client exits when its socket is closed, once its handlers have run.
    pub fn end_game(&mut self, message: &Value) {
        self.send(message);
        self.game_ended = Some(Instant::now());
        self.link.iter_mut().filter(|_| self.program.is_some()).for_each(Link::say_goodbye);
    }

    /// Ends the program of a game that has ended, and returns what that wrote after its last intent.
    pub fn close(&mut self) -> String {
        let Some(program) = self.program.take() else { return String::new() };
        let (Some(_link), Some(ended)) = (self.link.take(), self.game_ended) else { return String::new() };
        program.running.output.wait_for_end(self.parting_time.saturating_sub(ended.elapsed()));
        program.take_output()
    }
}

/// A guest goes back to the lobby, for the next battle.
impl Drop for Seat {
    fn drop(&mut self) {
        if let (Some(mut link), Ok((lobby, _)), None) = (self.link.take(), &self.lobby, &self.standing) {
            if self.game_ended.is_none() {
                link.send(&protocol::game_aborted());
            }
            lobby.admit(link);
        }
    }
}

/// The end of a program's words, in lines to follow a complaint.
pub fn quoted(output: &str) -> String {
    let lines = output.lines().filter(|line| !line.trim().is_empty());
    lines.tail(QUOTED_LINES).map(|line| format!("\n  {}", printable(line, MAX_LINE_CHARS))).collect()
}
