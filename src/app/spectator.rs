//! The Watch view's camera work: following the action, and slowing down for a round's last hit.

use bevy::prelude::*;
use bevy::window::RequestRedraw;
use itertools::Itertools;

use super::Phase;
use super::camera::ArenaView;
use super::overlays::OverlaySwitches;
use super::session::{PlayState, PlaybackControl, PlaybackSpeed};
use super::settings::Preferences;
use super::shown::ShownBattle;
use crate::bot::TankId;
use crate::frame::{BulletSnapshot, MissileSnapshot, TurnEvent};
use crate::geometry::{LineSegment, Point};
use crate::rules::jrobots::{MISSILE_SPEED, TICK, blast_damage};
use crate::rules::{bullet_damage, bullet_speed};
use crate::view::View;

/// Above this many turns a second, a moving camera would only make the battle harder to follow.
const MOST_SPEED: u32 = 100;
/// The room that the camera leaves round the tanks, in their radii.
const PADDING: f64 = 7.0;
const MOST_ZOOM: f32 = 1.8;
const LAST_HIT_ZOOM: f32 = 2.4;
/// The camera covers about two thirds of its way in this many seconds.
const EASING_SECONDS: f32 = 0.55;
const SLOW_MOTION: f32 = 0.25;
/// Slow motion starts this many turns before a fatal hit is due, and lasts this many after it.
const TURNS_BEFORE: u32 = 7;
const TURNS_AFTER: f64 = 12.0;

pub fn plugin(app: &mut App) {
    app.add_message::<RequestRedraw>()
        .add_systems(PostUpdate, (slow_down, follow).in_set(Phase::React).run_if(resource_exists::<ShownBattle>));
}

/// The tank whose death is about to decide the round, or just has. A live battle's future is not known, so this
/// assumes that tanks drive straight on, and a near miss gets slow motion too.
fn last_victim(battle: &ShownBattle) -> Option<TankId> {
    if battle.frame.verdict.is_some() {
        let died = battle
            .frame
            .incidents
            .iter()
            .find_map(|event| if let TurnEvent::Died(tank) = event { Some(*tank) } else { None });
        return died.filter(|_| battle.turns_since_round_end < TURNS_AFTER);
    }
    let living = || battle.poses().map(|(tank, _)| tank).filter(|&tank| !battle.line_up.tanks[tank].sentry);
    living().find(|&tank| {
        let status = battle.frame.tanks[tank].status;
        let after =
            |turns: f64| status.chassis.position + status.chassis.heading.unit() * status.chassis.velocity * turns;
        let bullet_kills = |BulletSnapshot { shot, .. }: &BulletSnapshot| {
            let flown = |turns: f64| shot.position + shot.heading.unit() * bullet_speed(shot.power) * turns;
            let strikes = |turn: f64| {
                LineSegment { from: flown(turn), to: flown(turn + 1.0) }.touches(battle.physics.hit_box(after(turn)))
            };
            shot.owner != tank
                && bullet_damage(shot.power) >= status.energy
                && (0..TURNS_BEFORE).map(f64::from).any(strikes)
        };
        let missile_kills = |missile: &MissileSnapshot| {
            let turns = (missile.origin.distance(missile.target) - f64::from(missile.flown)) / (MISSILE_SPEED * TICK);
            turns < TURNS_BEFORE.into()
                && f64::from(blast_damage(after(turns).distance(missile.target))) >= status.energy
        };
        (battle.frame.bullets.iter().any(bullet_kills) || battle.frame.missiles.iter().any(missile_kills))
            && living()
                .filter(|&other| other != tank)
                .map(|other| battle.side_of(other))
                .all_equal_value()
                .is_ok_and(|side| side != battle.side_of(tank))
    })
}

fn is_watching(overlays: &OverlaySwitches, playback: &PlaybackSpeed) -> bool {
    overlays.view == View::Watch && playback.speed().is_some_and(|speed| speed <= MOST_SPEED)
}

/// The fixed steps follow the virtual clock, so slowing that slows the turns and nothing else.
fn slow_down(
    battle: Res<ShownBattle>,
    overlays: Res<OverlaySwitches>,
    playback: Res<PlaybackSpeed>,
    preferences: Res<Preferences>,
    mut clock: ResMut<Time<Virtual>>,
) {
    let is_slow = preferences.slow_motion && is_watching(&overlays, &playback) && last_victim(&battle).is_some();
    clock.set_relative_speed(if is_slow { SLOW_MOTION } else { 1.0 });
}

fn follow(
    battle: Res<ShownBattle>,
    playhead: Res<PlaybackControl>,
    overlays: Res<OverlaySwitches>,
    playback: Res<PlaybackSpeed>,
    preferences: Res<Preferences>,
    clock: Res<Time<Real>>,
    mut view: ResMut<ArenaView>,
    mut redraw: MessageWriter<RequestRedraw>,
    mut was_following: Local<bool>,
) {
    let is_following = preferences.follow && overlays.view == View::Watch && !view.is_users_own;
    if std::mem::replace(&mut *was_following, is_following) && !is_following && !view.is_users_own {
        view.fit();
    }
    if !is_following {
        return;
    }
    let victim = last_victim(&battle).filter(|_| preferences.slow_motion && playhead.state == PlayState::Playing);
    let is_in_play =
        |&tank: &TankId| battle.recent_frames[0].tanks[tank].alive && victim.is_none_or(|victim| tank == victim);
    let places = (0..battle.frame.tanks.len()).filter(is_in_play).map(|tank| battle.pose(tank).position);
    let padding = Point::splat(PADDING * battle.tank_radius());
    let corners = places.map(|at| [at - padding, at + padding]).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]);
    // A camera that moved while a tank was being dragged would pull it from under the pointer.
    let corners = corners.filter(|_| is_watching(&overlays, &playback) && battle.what_if_here().is_none());
    let share = 1.0 - libm::expf(-clock.delta_secs().min(0.1) / EASING_SECONDS);
    let most_zoom = if victim.is_some() { LAST_HIT_ZOOM } else { MOST_ZOOM };
    if view.approach(corners.unwrap_or([Point::ZERO, battle.physics.field.size()]), most_zoom, share) {
        redraw.write(RequestRedraw);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::frame::RoundAndTurn;
    use crate::tests::{recorded, setup};

    #[test]
    fn slow_motion_comes_before_the_fatal_hit_and_is_rare() {
        for bots in [&["linear", "duck"][..], &["circular", "walls", "spinner"], &["jrobots/tango", "jrobots/simple"]] {
            let timeline = recorded(&setup(bots, 1, 7));
            let mut battle = ShownBattle::new(timeline.clone(), timeline.frame(0).unwrap());
            let last = timeline.round(1).unwrap().last_turn();
            let is_slow =
                |turn: &u32| battle.go_to(RoundAndTurn { round: 1, turn: *turn }) && last_victim(&battle).is_some();
            let slow = (0..=last).filter(is_slow).collect_vec();
            assert!(slow.ends_with(&[last - 2, last - 1, last]) && slow.len() < 40, "{bots:?}: {slow:?} of {last}");
        }
    }
}
