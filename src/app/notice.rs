//! The one line that the window tells the user, such as "Saved" or a bot's error. Any system can send one.

use bevy::prelude::*;

use super::Phase;
use super::session::{BattleCommand, BattleStarted};
use crate::files::{InputError, SavedAndBackupPaths};
use crate::hosts::launcher::UntrustedBot;

pub fn plugin(app: &mut App) {
    app.add_message::<Notice>()
        .init_resource::<LatestNotice>()
        .add_systems(PostUpdate, keep_latest.in_set(Phase::React));
}

/// Something to tell the user. It stays on screen until it is dismissed, or another takes its place.
#[derive(Message, Clone, PartialEq)]
pub enum Notice {
    Text(String),
    /// The instructions for driving a tank. They are dismissed when the user starts to play.
    HowToDrive(&'static str),
    /// New battle shows this one, since it can offer to trust the bot.
    Untrusted(UntrustedBot, String),
}

/// The notice on screen, if there is one.
#[derive(Resource, Default)]
pub struct LatestNotice(pub Option<Notice>);

impl Notice {
    pub fn new(text: impl ToString) -> Self {
        Self::Text(text.to_string())
    }

    pub fn of_error(error: &InputError) -> Self {
        error.cause::<UntrustedBot>().map_or(Self::new(error), |bot| Self::Untrusted(bot.clone(), error.to_string()))
    }

    /// Says where a file was saved, or why it was not.
    pub fn of_save(result: &Result<SavedAndBackupPaths, impl ToString>) -> Self {
        match result {
            Ok(saved) => Self::new(format!("Saved {saved}.")),
            Err(error) => Self::Text(error.to_string()),
        }
    }

    pub fn text(&self) -> &str {
        match self {
            Self::Text(text) | Self::Untrusted(_, text) => text,
            Self::HowToDrive(text) => text,
        }
    }
}

fn keep_latest(
    mut latest: ResMut<LatestNotice>,
    mut notices: MessageReader<Notice>,
    mut starts: MessageReader<BattleStarted>,
    mut commands: MessageReader<BattleCommand>,
) {
    let is_new_battle = starts.read().count() > 0;
    let is_played = commands.read().any(|command| matches!(command, BattleCommand::TogglePause));
    latest.0.take_if(|notice| is_new_battle || (is_played && matches!(notice, Notice::HowToDrive(_))));
    latest.0 = notices.read().last().cloned().or(latest.0.take());
}
