//! A window with nothing moving in it sleeps until there is input.

use std::time::Duration;

use bevy::prelude::*;
use bevy::winit::{UpdateMode, WinitSettings};

use super::playback::Playback;
use super::session::{Session, State};

/// Layout and new meshes take a few frames to settle.
const SETTLING_FRAMES: u32 = 4;

pub fn plugin(app: &mut App) {
    app.add_systems(Last, sleep_when_still);
}

fn sleep_when_still(
    session: Option<Res<Session>>,
    playback: Res<Playback>,
    mut winit: ResMut<WinitSettings>,
    mut still_for: Local<u32>,
) {
    let moving = session.is_some_and(|session| {
        let playing = session.state != State::Paused && (!session.is_over() || playback.in_interval(&session));
        playing || session.backlog() > 0
    });
    *still_for = if moving { 0 } else { still_for.saturating_add(1) };
    let mode = if *still_for < SETTLING_FRAMES {
        UpdateMode::Continuous
    } else {
        UpdateMode::reactive_low_power(Duration::from_secs(60))
    };
    *winit = WinitSettings { focused_mode: mode, unfocused_mode: mode };
}
