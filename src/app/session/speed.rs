//! The pace of the battle: each `FixedUpdate` step allows one more turn, and the picture glides between turns.

use bevy::prelude::*;

use super::{BattleStarted, PlayState, Session};
use crate::app::Phase;
use crate::app::screens::Screen;
use crate::app::shown::{EFFECT_TURNS, ShownBattle};
use crate::rules::RuleSet;

/// The speeds on offer, in turns a second. The index after the last means flat out.
const SPEEDS: [u32; 14] = [1, 2, 3, 5, 10, 15, 20, 30, 50, 70, 100, 200, 400, 1000];
/// However slow the speed, the pause after a round passes at least at this many turns a second.
const INTERVAL_SPEED: f64 = 30.0;

pub fn plugin(app: &mut App) {
    app.init_resource::<PlaybackSpeed>()
        .add_systems(PreUpdate, (move_playhead, play_round_ending, keep_pace).chain().run_if(in_state(Screen::Battle)))
        .add_systems(FixedUpdate, grant_turn.run_if(in_state(Screen::Battle)))
        .add_systems(PostUpdate, slow_to_watch.in_set(Phase::React).run_if(resource_exists::<ShownBattle>));
}

fn usual_speed_index(rules: RuleSet) -> usize {
    SPEEDS.partition_point(|&slower| slower < rules.game().turns_a_second)
}

/// The speed that the user has chosen.
#[derive(Resource)]
pub struct PlaybackSpeed {
    /// An index into `SPEEDS`, or [`PlaybackSpeed::FLAT_OUT`] for no limit.
    pub speed_index: usize,
    /// Whether the battle is running flat out towards its end.
    sprinting: bool,
    /// The rules of the game that the speed was chosen for. Another game starts at its own usual speed.
    rules: RuleSet,
}

impl Default for PlaybackSpeed {
    fn default() -> Self {
        Self { speed_index: usual_speed_index(RuleSet::Classic), sprinting: false, rules: RuleSet::Classic }
    }
}

impl PlaybackSpeed {
    pub const FLAT_OUT: usize = SPEEDS.len();

    /// Turns a second, or `None` when flat out.
    pub fn speed(&self) -> Option<u32> {
        SPEEDS.get(self.speed_index).copied()
    }

    /// Whether the last explosion of a round is still playing out.
    pub fn is_between_rounds(&self, shown: &ShownBattle) -> bool {
        shown.frame.verdict.is_some() && shown.turns_since_round_end < EFFECT_TURNS && self.speed().is_some()
    }
}

/// A new battle starts no faster than its game's usual speed.
fn slow_to_watch(
    mut starts: MessageReader<BattleStarted>,
    shown: Res<ShownBattle>,
    mut playback: ResMut<PlaybackSpeed>,
) {
    for _ in starts.read().filter(|start| !start.is_restart) {
        let (rules, usual) = (shown.physics.rules, usual_speed_index(shown.physics.rules));
        playback.speed_index = if std::mem::replace(&mut playback.rules, rules) == rules {
            playback.speed_index.min(usual)
        } else {
            usual
        };
    }
}

/// Runs before the fixed steps, so the picture lags by the one frame that a turn takes to come from the thread.
fn move_playhead(mut session: Session, playback: Res<PlaybackSpeed>, fixed: Res<Time<Fixed>>) {
    let moved = session.update();
    session.refresh();
    let gliding = session.playhead.state == PlayState::Playing && playback.speed().is_some() && !playback.sprinting;
    let overstep = fixed.overstep_fraction_f64().min(1.0);
    // If a new fixed step has begun but its turn has not arrived, the picture holds still and does not jump back.
    session.shown.blend = if gliding && (moved || overstep >= session.shown.blend) { overstep } else { 1.0 };
}

fn play_round_ending(mut session: Session, playback: Res<PlaybackSpeed>, time: Res<Time>) {
    let shown = &mut *session.shown;
    if shown.frame.verdict.is_none() {
        shown.turns_since_round_end = 0.0;
    } else if session.playhead.state == PlayState::Playing && shown.turns_since_round_end < EFFECT_TURNS {
        shown.turns_since_round_end +=
            playback.speed().map_or(EFFECT_TURNS, |speed| time.delta_secs_f64() * INTERVAL_SPEED.max(speed.into()));
    }
}

fn keep_pace(mut session: Session, mut playback: ResMut<PlaybackSpeed>, mut fixed: ResMut<Time<Fixed>>) {
    if let Some(speed) = playback.speed() {
        let before = fixed.timestep();
        fixed.set_timestep_hz(speed.into());
        if fixed.timestep() != before {
            // Drop the time that built up at the old speed, or it would cause a burst of turns at a faster one.
            let overstep = fixed.overstep();
            fixed.discard_overstep(overstep);
        }
    }
    let sprint = session.is_playing() && playback.speed().is_none();
    if sprint || playback.sprinting {
        session.run_flat_out(sprint);
    }
    playback.sprinting = sprint;
}

fn grant_turn(mut session: Session, playback: Res<PlaybackSpeed>) {
    let Some(speed) = playback.speed() else { return };
    // With slow bots, requests for turns must not pile up, or a pause would have to wait for them all.
    let keeping_up = !session.playhead.is_live || session.worker.backlog() <= u64::from(speed / 5 + 1);
    if session.is_playing() && keeping_up && !playback.is_between_rounds(&session.shown) {
        session.grant_turn();
    }
}

impl Session<'_> {
    fn is_playing(&self) -> bool {
        self.playhead.state == PlayState::Playing && !self.playhead.is_at_end
    }
}
