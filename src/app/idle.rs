//! A window with nothing moving in it sleeps until there is input.

use std::time::Duration;

use bevy::prelude::*;
use bevy::winit::{UpdateMode, WinitSettings};
use bevy_egui::egui::{Event, Modifiers};
use bevy_egui::{EguiInput, EguiPreUpdateSet};

use super::panels::Dialogs;
use super::playback::Playback;
use super::session::{Session, State};

/// Layout and new meshes take a few frames to settle.
const SETTLING_FRAMES: u32 = 4;
/// How often a still window looks in on the Lab's battles, and how long it sleeps when there are none.
const LAB_NAP: Duration = Duration::from_millis(250);
const SLEEP: Duration = Duration::from_secs(60);

pub fn plugin(app: &mut App) {
    let before_egui = drop_repeated_modifiers.after(EguiPreUpdateSet::ProcessInput).before(EguiPreUpdateSet::BeginPass);
    app.add_systems(PreUpdate, before_egui).add_systems(Last, sleep_when_still);
}

/// bevy_egui reports the modifier keys on every frame, and egui takes any event as a reason to draw another.
fn drop_repeated_modifiers(mut input: Single<&mut EguiInput>, mut last: Local<Modifiers>) {
    input.events.retain(|event| match event {
        Event::ModifiersChanged(now) => std::mem::replace(&mut *last, *now) != *now,
        _ => true,
    });
}

fn sleep_when_still(
    session: Option<Res<Session>>,
    playback: Res<Playback>,
    dialogs: Res<Dialogs>,
    mut winit: ResMut<WinitSettings>,
    mut still_for: Local<u32>,
) {
    let moving = session.is_some_and(|session| {
        let playing = session.state != State::Paused && (!session.is_at_end() || playback.in_interval(&session));
        playing || session.is_catching_up()
    });
    *still_for = if moving { 0 } else { still_for.saturating_add(1) };
    let mode = if *still_for < SETTLING_FRAMES {
        UpdateMode::Continuous
    } else {
        UpdateMode::reactive_low_power(if dialogs.lab_is_working() { LAB_NAP } else { SLEEP })
    };
    *winit = WinitSettings { focused_mode: mode, unfocused_mode: mode };
}
