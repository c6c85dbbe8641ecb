//! The pace of the battle: `FixedUpdate` grants it turns, and the picture glides between them.

use bevy::prelude::*;

use super::session::{EFFECT_TURNS, Session, State};
use super::worker::Command;
use crate::frame::Moment;

/// Turns a second. One step past the last is flat out.
const SPEEDS: [u32; 14] = [1, 2, 3, 5, 10, 15, 20, 30, 45, 60, 100, 200, 400, 1000];
const USUAL_SPEED: usize = 7;
/// However slow the speed, the pause after a round passes at least at this many turns a second.
const INTERVAL_SPEED: f64 = 30.0;

pub fn plugin(app: &mut App) {
    app.init_resource::<Playback>()
        .add_systems(PreUpdate, (receive_frames, play_interval, keep_pace).chain().run_if(resource_exists::<Session>))
        .add_systems(FixedUpdate, grant_turn.run_if(resource_exists::<Session>));
}

#[derive(Resource)]
pub struct Playback {
    /// From 0 to [`Playback::FLAT_OUT`].
    pub notch: usize,
    /// Turns of the show after a round that have gone by.
    interval: f64,
    /// The battle has been told to run to its end.
    sprinting: bool,
}

impl Default for Playback {
    fn default() -> Self {
        Self { notch: USUAL_SPEED, interval: 0.0, sprinting: false }
    }
}

impl Playback {
    pub const FLAT_OUT: usize = SPEEDS.len();

    /// Turns a second, or `None` when flat out.
    pub fn speed(&self) -> Option<u32> {
        SPEEDS.get(self.notch).copied()
    }

    /// Whether the last explosion of a round is still playing out.
    pub fn in_interval(&self, session: &Session) -> bool {
        session.frame.verdict.is_some() && self.interval < EFFECT_TURNS && self.speed().is_some()
    }
}

/// Runs before this frame's fixed steps, so the picture lags by the one frame that a granted turn takes to come back.
fn receive_frames(mut session: ResMut<Session>, playback: Res<Playback>, fixed: Res<Time<Fixed>>) {
    let arrived = session.receive() > 0;
    let gliding = session.state == State::Playing && playback.speed().is_some() && !playback.sprinting;
    let overstep = fixed.overstep_fraction_f64().min(1.0);
    session.blend = match (gliding, arrived) {
        (false, _) => 1.0,
        (true, true) => overstep,
        // The step has wrapped round with no new frame to show for it, so the picture waits.
        (true, false) if overstep < session.blend => 1.0,
        (true, false) => overstep,
    };
}

fn play_interval(mut session: ResMut<Session>, mut playback: ResMut<Playback>, time: Res<Time>) {
    if session.frame.verdict.is_none() {
        playback.interval = 0.0;
    } else if session.state == State::Playing && playback.interval < EFFECT_TURNS {
        let turns =
            playback.speed().map_or(EFFECT_TURNS, |speed| time.delta_secs_f64() * INTERVAL_SPEED.max(speed.into()));
        playback.interval += turns;
        session.clock += turns;
    }
}

fn keep_pace(mut session: ResMut<Session>, mut playback: ResMut<Playback>, mut fixed: ResMut<Time<Fixed>>) {
    if let Some(speed) = playback.speed() {
        let before = fixed.timestep();
        fixed.set_timestep_hz(speed.into());
        if fixed.timestep() != before {
            // Time saved up towards a slow turn must not buy a burst of fast ones.
            let overstep = fixed.overstep();
            fixed.discard_overstep(overstep);
        }
    }
    let sprint = session.state == State::Playing && playback.speed().is_none() && !session.is_over();
    if sprint && session.backlog() == 0 {
        session.send(Command::RunTo(Moment { round: u32::MAX, turn: 0 }));
    } else if !sprint && playback.sprinting && !matches!(session.state, State::Seeking(_)) {
        session.send(Command::Halt);
    }
    playback.sprinting = sprint;
}

fn grant_turn(mut session: ResMut<Session>, playback: Res<Playback>) {
    let Some(speed) = playback.speed() else { return };
    // Slow bots hold the battle back, and must not run up a debt of turns that a pause would have to wait out.
    let keeping_up = session.backlog() <= u64::from(speed / 5 + 1);
    if session.state == State::Playing && keeping_up && !session.is_over() && !playback.in_interval(&session) {
        session.send(Command::Step);
    }
}
