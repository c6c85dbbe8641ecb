//! The pace of the battle: `FixedUpdate` grants it turns, and the picture glides between them.

use bevy::prelude::*;

use super::session::{EFFECT_TURNS, Session, State};
use crate::rules::RuleSet;
use crate::rules::jrobots::TICKS_A_SECOND;

/// Turns a second. One step past the last is flat out.
const SPEEDS: [u32; 14] = [1, 2, 3, 5, 10, 15, 20, 30, 50, 70, 100, 200, 400, 1000];
/// However slow the speed, the pause after a round passes at least at this many turns a second.
const INTERVAL_SPEED: f64 = 30.0;

pub fn plugin(app: &mut App) {
    app.init_resource::<Playback>()
        .add_systems(PreUpdate, (move_playhead, play_interval, keep_pace).chain().run_if(resource_exists::<Session>))
        .add_systems(FixedUpdate, grant_turn.run_if(resource_exists::<Session>));
}

/// Robocode's own usual speed, or real time.
fn usual_notch(rules: RuleSet) -> usize {
    let speed = match rules {
        RuleSet::Classic | RuleSet::Royale => 30,
        RuleSet::Jrobots => TICKS_A_SECOND,
    };
    SPEEDS.partition_point(|&slower| slower < speed)
}

#[derive(Resource)]
pub struct Playback {
    /// From 0 to [`Playback::FLAT_OUT`].
    pub notch: usize,
    /// The battle has been told to run to its end.
    sprinting: bool,
    /// Those that the speed was chosen under.
    rules: RuleSet,
}

impl Default for Playback {
    fn default() -> Self {
        Self { notch: usual_notch(RuleSet::Classic), sprinting: false, rules: RuleSet::Classic }
    }
}

impl Playback {
    pub const FLAT_OUT: usize = SPEEDS.len();

    /// Turns a second, or `None` when flat out.
    pub fn speed(&self) -> Option<u32> {
        SPEEDS.get(self.notch).copied()
    }

    /// Comes down from a speed that is too high to watch anything at.
    pub fn slow_to_watch(&mut self) {
        self.notch = self.notch.min(usual_notch(self.rules));
    }

    /// Whether the last explosion of a round is still playing out.
    pub fn in_interval(&self, session: &Session) -> bool {
        session.frame.verdict.is_some() && session.interval < EFFECT_TURNS && self.speed().is_some()
    }
}

/// Runs before this frame's fixed steps, so the picture lags by the one frame that a granted turn takes to come back.
fn move_playhead(mut session: ResMut<Session>, playback: Res<Playback>, fixed: Res<Time<Fixed>>) {
    let moved = session.update();
    let gliding = session.state == State::Playing && playback.speed().is_some() && !playback.sprinting;
    let overstep = fixed.overstep_fraction_f64().min(1.0);
    // If the step has wrapped round with no new frame to show for it, the picture waits.
    session.blend = if gliding && (moved || overstep >= session.blend) { overstep } else { 1.0 };
}

fn play_interval(mut session: ResMut<Session>, playback: Res<Playback>, time: Res<Time>) {
    if session.frame.verdict.is_none() {
        session.interval = 0.0;
    } else if session.state == State::Playing && session.interval < EFFECT_TURNS {
        session.interval +=
            playback.speed().map_or(EFFECT_TURNS, |speed| time.delta_secs_f64() * INTERVAL_SPEED.max(speed.into()));
    }
}

fn keep_pace(mut session: ResMut<Session>, mut playback: ResMut<Playback>, mut fixed: ResMut<Time<Fixed>>) {
    if playback.rules != session.physics.rules {
        (playback.rules, playback.notch) = (session.physics.rules, usual_notch(session.physics.rules));
    }
    if let Some(speed) = playback.speed() {
        let before = fixed.timestep();
        fixed.set_timestep_hz(speed.into());
        if fixed.timestep() != before {
            // Time saved up towards a slow turn must not buy a burst of fast ones.
            let overstep = fixed.overstep();
            fixed.discard_overstep(overstep);
        }
    }
    let sprint = session.state == State::Playing && playback.speed().is_none() && !session.is_at_end();
    if sprint || playback.sprinting {
        session.sprint(sprint);
    }
    playback.sprinting = sprint;
}

fn grant_turn(mut session: ResMut<Session>, playback: Res<Playback>) {
    let Some(speed) = playback.speed() else { return };
    // Slow bots hold the battle back, and must not run up a debt of turns that a pause would have to wait out.
    let keeping_up = !session.is_live() || session.backlog() <= u64::from(speed / 5 + 1);
    if session.state == State::Playing && keeping_up && !session.is_at_end() && !playback.in_interval(&session) {
        session.grant_turn();
    }
}
