//! A window with nothing moving in it sleeps until there is input.

use std::time::Duration;

use bevy::prelude::*;
use bevy::winit::{UpdateMode, WinitSettings};
use bevy_egui::egui::{Event, Modifiers};
use bevy_egui::{EguiInput, EguiPreUpdateSet};

use super::panels::{LabDialog, RunningExport, WhatIfPanel};
use super::screens::{Dialog, Screen};
use super::session::{PlayState, PlaybackControl, PlaybackSpeed};
use super::shown::ShownBattle;

/// Layout and new meshes take a few frames to settle.
const SETTLING_FRAMES: u32 = 4;
/// How long an idle window sleeps while something works in the background, and how long it sleeps otherwise.
const NAP: Duration = Duration::from_millis(250);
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
    battle: Option<Res<ShownBattle>>,
    playhead: Option<Res<PlaybackControl>>,
    screen: Res<State<Screen>>,
    next_dialog: Res<NextState<Dialog>>,
    playback: Res<PlaybackSpeed>,
    lab: Res<LabDialog>,
    what_if: Res<WhatIfPanel>,
    export: Option<Res<RunningExport>>,
    mut winit: ResMut<WinitSettings>,
    mut still_for: Local<u32>,
) {
    let is_playing = battle.zip(playhead).is_some_and(|(battle, playhead)| {
        let has_more = !playhead.is_at_end || playback.is_between_rounds(&battle);
        playhead.is_catching_up || (playhead.state != PlayState::Paused && has_more)
    });
    let moving = is_playing || *screen == Screen::Loading || !matches!(*next_dialog, NextState::Unchanged);
    *still_for = if moving { 0 } else { still_for.saturating_add(1) };
    let mode = if *still_for < SETTLING_FRAMES {
        UpdateMode::Continuous
    } else {
        UpdateMode::reactive_low_power(if lab.is_working() || what_if.is_working() || export.is_some() {
            NAP
        } else {
            SLEEP
        })
    };
    *winit = WinitSettings { focused_mode: mode, unfocused_mode: mode };
}
