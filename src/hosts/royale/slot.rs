//! Connecting a bot to its place in a battle, and disconnecting it afterwards.

use std::process::ExitStatus;
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use itertools::Itertools;
use serde_json::Value;

use super::error::{RoyaleError, because};
use super::intent::RoyaleBotMessage;
use super::link::BotConnection;
use super::lobby::{LobbySlotClaim, POLL, RoyaleLobby};
use super::program::RoyaleProcess;
use super::{RoyaleBotRecipe, RoyaleBotTimeouts, RoyaleLaunchMode, protocol};
use crate::bot::{BattleInfo, BotWarning, SavedDataMode};
use crate::files::InputFingerprints;
use crate::hosts::launcher::{AccessLog, TrustStatus};
use crate::hosts::reports::{MAX_LINE_CHARS, printable};

/// How long a bot gets to exit after the game: this if its data is kept, or else `LAST_WORDS_TIME` for its last output.
const SAVING_TIME: Duration = Duration::from_secs(5);
const LAST_WORDS_TIME: Duration = Duration::from_millis(300);
const QUOTED_LINES: usize = 6;

/// One Tank Royale tank's place in a battle, with the process and the connection that fill it.
pub struct RoyaleSlot {
    /// The bot's connection, while it is in the game.
    pub link: Option<BotConnection>,
    /// The bot's process. A guest has none.
    program: Option<RoyaleProcess>,
    trust_status: Option<TrustStatus>,
    access_log: Arc<AccessLog>,
    lobby: Result<(Arc<RoyaleLobby>, LobbySlotClaim), RoyaleError>,
    boot_ends: Instant,
    game_ended: Option<Instant>,
    parting_time: Duration,
}

impl RoyaleSlot {
    /// Starts the bot's process, without waiting for it to connect.
    pub fn open(bot: &RoyaleBotRecipe, battle_info: &BattleInfo) -> Self {
        let (mut program, access_log, data_mode) = (None, AccessLog::new(), &battle_info.run_options.data);
        let (lobby, trust_status) = match &bot.source {
            RoyaleLaunchMode::Guest(lobby) => (Ok(lobby.clone()), None),
            RoyaleLaunchMode::Folder { folder, team, trust_status } => {
                let lobby = RoyaleLobby::private().and_then(|lobby| {
                    let team = team.as_ref().map(|team| (battle_info.sides[battle_info.me] + 1, team));
                    let started = RoyaleProcess::start(folder, team, trust_status, data_mode, &lobby, &access_log);
                    program = Some(started.map_err(because(RoyaleError::Start))?);
                    Ok(lobby)
                });
                (lobby, Some(trust_status.clone()))
            }
        };
        let lobby = lobby.map(|lobby| (lobby.clone(), lobby.ticket(battle_info.me)));
        let parting_time = if matches!(data_mode, SavedDataMode::Lasting(_)) { SAVING_TIME } else { LAST_WORDS_TIME };
        let boot_ends = Instant::now() + bot.timeouts.boot;
        Self { link: None, program, trust_status, access_log, lobby, boot_ends, game_ended: None, parting_time }
    }

    /// Waits for the bot to connect and be ready, or says why it did not. It is not waited for after its boot time.
    pub fn fill(&mut self, battle_info: &BattleInfo, timeouts: RoyaleBotTimeouts) -> Result<(), RoyaleError> {
        let (lobby, ticket) = self.lobby.clone()?;
        let mut link = loop {
            if !lobby.is_valid(ticket) {
                return Err(RoyaleError::Superseded);
            }
            if let Some(link) = lobby.take() {
                break link;
            }
            if let Some(status) = self.failure() {
                return Err(self.give_up(RoyaleError::Ended(status)));
            }
            if Instant::now() >= self.boot_ends || lobby.has_waited() {
                let (seconds, refused) = (timeouts.boot.as_secs_f64(), lobby.refusal().map(Box::new));
                return Err(self.give_up(RoyaleError::NoConnection { seconds, refused }));
            }
            thread::sleep(POLL);
        };
        link.send(&protocol::game_started(battle_info, &link.handshake, timeouts));
        let deadline = Instant::now() + timeouts.boot;
        while Instant::now() < deadline {
            let text = link.receive(deadline).map_err(|why| self.give_up(why))?;
            if text.is_some_and(|text| matches!(RoyaleBotMessage::read(&text), Ok(RoyaleBotMessage::BotReady))) {
                (self.link, self.boot_ends) = (Some(link), Instant::now());
                return Ok(());
            }
        }
        Err(self.give_up(RoyaleError::NeverReady))
    }

    /// The exit status if the bot has ended. A start script that exits with success may have left the bot running.
    fn failure(&mut self) -> Option<ExitStatus> {
        let program = &mut self.program.as_mut()?.running;
        program.status().filter(|status| !status.success() || program.output.wait_for_end(Duration::ZERO))
    }

    /// Disconnects the bot, and adds its last output to the error.
    pub fn give_up(&mut self, cause: RoyaleError) -> RoyaleError {
        (self.link, self.boot_ends) = (None, Instant::now());
        let advice =
            self.program.as_ref().filter(|_| matches!(cause, RoyaleError::Ended(_))).and_then(RoyaleProcess::advice);
        let more = self.quotation() + &advice.map(|advice| format!("\n{advice}")).unwrap_or_default();
        RoyaleError::GivenUp { cause: cause.into(), more }
    }

    /// The bot's last lines of output, formatted to follow a warning.
    pub fn quotation(&self) -> String {
        quoted(&self.settled().map(RoyaleProcess::peek_output).unwrap_or_default())
    }

    pub fn send(&mut self, message: &Value) {
        self.link.iter_mut().for_each(|link| link.send(message));
    }

    pub fn is_guest(&self) -> bool {
        self.trust_status.is_none()
    }

    /// What the bot's process has written since its last intent.
    pub fn unreported_output(&self) -> Option<String> {
        self.settled().map(RoyaleProcess::take_output)
    }

    /// The bot's process, after a short wait for its output to come through the pipe.
    fn settled(&self) -> Option<&RoyaleProcess> {
        self.program.as_ref().inspect(|_| thread::sleep(POLL))
    }

    /// Discards the process's output so far, since the bot's intents have carried the same text.
    pub fn forget_output(&self) {
        self.program.iter().for_each(|program| drop(program.running.output.take()));
    }

    /// Warnings about what the sandbox has refused the bot since the last call.
    pub fn refusals(&self) -> Vec<BotWarning> {
        self.trust_status.iter().flat_map(|trust_status| self.access_log.take_refusals(trust_status)).collect()
    }

    pub fn inputs(&self) -> Option<InputFingerprints> {
        self.trust_status.as_ref().and(self.access_log.inputs())
    }

    /// The bot's output, with the user's own paths in place of those in our copy of its folder.
    pub fn tidied(&self, text: &str) -> String {
        self.program.as_ref().map_or_else(|| text.into(), |program| program.tidied(text))
    }

    /// Sends the last message, and closes the socket of a bot that we started, which then runs its handlers and exits.
    pub fn end_game(&mut self, message: &Value) {
        self.send(message);
        self.game_ended = Some(Instant::now());
        self.link.iter_mut().filter(|_| self.program.is_some()).for_each(BotConnection::say_goodbye);
    }

    /// Ends the bot's process after the game, and returns what it wrote after its last intent.
    pub fn close(&mut self) -> String {
        let Some(program) = self.program.take() else { return String::new() };
        let (Some(_link), Some(ended)) = (self.link.take(), self.game_ended) else { return String::new() };
        program.running.output.wait_for_end(self.parting_time.saturating_sub(ended.elapsed()));
        program.take_output()
    }
}

/// A guest goes back to the lobby, for the next battle.
impl Drop for RoyaleSlot {
    fn drop(&mut self) {
        if let (Some(mut link), Ok((lobby, _)), None) = (self.link.take(), &self.lobby, &self.trust_status) {
            if self.game_ended.is_none() {
                link.send(&protocol::game_aborted());
            }
            lobby.admit(link);
        }
    }
}

/// The last lines of a bot's output, formatted to follow a warning.
pub fn quoted(output: &str) -> String {
    let lines = output.lines().filter(|line| !line.trim().is_empty());
    lines.tail(QUOTED_LINES).map(|line| format!("\n  {}", printable(line, MAX_LINE_CHARS))).collect()
}
