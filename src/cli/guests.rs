//! The options that let Tank Royale bots join by themselves.

use std::thread;
use std::time::{Duration, Instant};

use clap::Args;

use super::{PROGRAMS, note, within};
use crate::battle::{BattleEntry, BattleSetup};
use crate::files::InputError;
use crate::hosts::royale::{ListenAddress, RoyaleLobby};
use crate::roster::BotLoader;

/// The options that let a Tank Royale bot, which the user starts, join a battle.
#[derive(Args, Default, PartialEq)]
pub struct RoyaleJoinOptions {
    /// Add a place for a Tank Royale bot that you start yourself [default port: 7654]
    #[arg(long, value_name = "[ADDRESS:]PORT", num_args = 0..=1, default_missing_value = "7654", help_heading = PROGRAMS)]
    listen: Option<ListenAddress>,
    /// How many such places [default: 1]
    #[arg(long, value_name = "N", requires = "listen", value_parser = within(1..=32), help_heading = PROGRAMS)]
    guests: Option<u32>,
    /// What they must give as SERVER_SECRET. An address that other machines can reach needs one
    #[arg(long, requires = "listen", help_heading = PROGRAMS)]
    secret: Option<String>,
    /// Wait for them without limit, to join and on every turn, as under a debugger
    #[arg(long, requires = "listen", help_heading = PROGRAMS)]
    breakpoints: bool,
}

impl RoyaleJoinOptions {
    pub fn count(&self) -> usize {
        self.listen.map_or(0, |_| self.guests.unwrap_or(1) as usize)
    }

    /// A copy of the bot loader, which listens for Tank Royale bots if `--listen` was given.
    pub fn open(&self, roster: &BotLoader) -> Result<BotLoader, InputError> {
        let lobby = self.listen.map(|address| RoyaleLobby::open(address, self.secret.clone())).transpose()?;
        lobby.iter().for_each(|lobby| note(format_args!("listening at {}", lobby.url())));
        let mut roster = roster.clone();
        roster.lobby = lobby;
        Ok(roster)
    }

    pub fn entries(&self, roster: &BotLoader) -> Vec<BattleEntry> {
        roster.lobby.iter().flat_map(|lobby| (0..self.count()).map(|_| roster.guest(lobby, self.breakpoints))).collect()
    }

    /// Waits for the bots to join, and names their entries after them. Any that are late are not waited for again.
    pub fn greet(&self, roster: &BotLoader, setup: &mut BattleSetup) {
        let Some(lobby) = &roster.lobby else { return };
        let start = Instant::now();
        loop {
            let names = lobby.names();
            if names.len() >= self.count() {
                let first = setup.entries.len() - self.count();
                setup.entries[first..].iter_mut().zip(names).for_each(|(guest, name)| guest.name = name);
                return;
            }
            if !self.breakpoints && start.elapsed() > roster.timeouts.boot {
                return lobby.stop_waiting();
            }
            thread::sleep(Duration::from_millis(10));
        }
    }
}
