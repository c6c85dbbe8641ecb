//! Sound for what the playhead plays through. Seeking is silent, since it sends no `PlaybackAdvanced`.

mod mixer;
mod speaker;
mod synth;
#[cfg(test)]
mod tests;

use std::sync::mpsc::Sender;

use bevy::prelude::*;

use self::mixer::Cue;
use self::synth::Sound;
use super::Phase;
use super::session::{PlaybackAdvanced, PlaybackSpeed};
use super::settings::Preferences;
use super::shown::ShownBattle;
use crate::frame::{Frame, TurnEvent};
use crate::rules::Field;

/// How far to one side a sound at the wall is. All the way would be tiring in headphones.
const WIDEST_PAN: f32 = 0.8;

pub fn plugin(app: &mut App) {
    app.insert_resource(Speaker(speaker::start()))
        .add_systems(PostUpdate, play_sounds.in_set(Phase::React).run_if(resource_exists::<ShownBattle>));
}

#[derive(Resource)]
struct Speaker(Sender<Cue>);

fn play_sounds(
    battle: Res<ShownBattle>,
    playback: Res<PlaybackSpeed>,
    preferences: Res<Preferences>,
    clock: Res<Time<Virtual>>,
    speaker: Res<Speaker>,
    mut played: MessageReader<PlaybackAdvanced>,
) {
    for PlaybackAdvanced { round, turns } in played.read() {
        // Flat out, nothing can be told apart.
        let Some(speed) = playback.speed().filter(|_| preferences.volume > 0 && !preferences.is_muted) else {
            continue;
        };
        let haste = speed as f32 / battle.physics.game().turns_a_second as f32;
        let is_new = |frame: &&Frame| frame.moment.round == round.number && turns.contains(&frame.moment.turn);
        for cue in battle
            .recent_frames
            .iter()
            .map(|frame| &**frame)
            .filter(is_new)
            .flat_map(|frame| cues(frame, battle.physics.field, haste))
        {
            // Hearing is not linear, so the slider's share is squared. Slow motion lowers the pitch.
            let (volume, slowness) =
                (preferences.volume.min(100) as f32 / 100.0, clock.relative_speed().sqrt().max(0.75));
            let _ = speaker.0.send(Cue { gain: cue.gain * volume * volume, pitch: cue.pitch * slowness, ..cue });
        }
    }
}

/// The sounds of one turn. `haste` is the speed as a multiple of the usual one: small sounds fade as it rises.
fn cues(frame: &Frame, field: Field, haste: f32) -> impl Iterator<Item = Cue> {
    let place = |tank: usize| frame.tanks[tank].status.chassis.position;
    frame.incidents.iter().filter_map(move |event| {
        // A heavier bullet is louder and lower.
        let (sound, at, weight) = match *event {
            TurnEvent::Fired(shot) => (Sound::Shot, shot.position, shot.power),
            TurnEvent::Launched(tank) => (Sound::Shot, place(tank), 1.0),
            TurnEvent::Hit { bullet, victim } => (Sound::Hit, place(victim), bullet.power),
            TurnEvent::Hurt { victim, damage, .. } => (Sound::Hit, place(victim), 0.3 * f64::from(damage)),
            TurnEvent::Exploded { at, .. } => (Sound::Blast, at, 2.0),
            TurnEvent::BulletsCollided { at } => (Sound::Ping, at, 2.0),
            TurnEvent::WallHit { tank, .. } | TurnEvent::Rammed { rammer: tank, .. } => {
                (Sound::Collision, place(tank), 2.0)
            }
            TurnEvent::Died(tank) => (Sound::Death, place(tank), 2.0),
            TurnEvent::Missed(_) | TurnEvent::BadOrder { .. } => return None,
        };
        let weight = weight.clamp(0.0, 3.0) as f32;
        let calm = if sound == Sound::Shot { haste.max(1.0).sqrt() } else { haste.max(1.0).sqrt().sqrt() };
        // No two in a row have quite the same pitch, or they would sound like a machine.
        let variety = 0.02 * (frame.moment.turn * 3 % 5) as f32;
        Some(Cue {
            sound,
            pan: WIDEST_PAN * (2.0 * at.x / field.size().x - 1.0).clamp(-1.0, 1.0) as f32,
            gain: (0.55 + 0.2 * weight) / calm,
            pitch: 1.2 - 0.12 * weight + variety,
        })
    })
}
