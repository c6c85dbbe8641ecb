//! Which screen the window is on, and which dialog lies over it.

use bevy::prelude::*;

pub fn plugin(app: &mut App) {
    app.init_state::<Screen>().init_state::<Dialog>();
}

/// What the window as a whole is doing.
#[derive(States, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Screen {
    /// A battle or a replay is being loaded in the background. Any earlier one stays on show, and stands still.
    #[default]
    Loading,
    Battle,
    /// There is nothing to show, so the New battle dialog stays open.
    Empty,
}

/// The dialog that is open. There is only ever one.
#[derive(States, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Dialog {
    #[default]
    None,
    NewBattle,
    /// Opening or saving a file.
    File,
    /// Setting up a GIF or a video.
    Clip,
    Lab,
    Help,
}

impl Dialog {
    /// Whether this dialog takes typed text, so that the keyboard shortcuts are off while it is open.
    pub fn takes_typing(self) -> bool {
        match self {
            Self::NewBattle | Self::File | Self::Clip | Self::Lab => true,
            Self::None | Self::Help => false,
        }
    }
}
