//! Passes the keys and the mouse to a tank that the user drives.

use bevy::prelude::*;

use super::camera::ArenaView;
use super::session::{BattleCommand, LiveEditedBots, PlaybackControl};
use super::shown::ShownBattle;
use crate::bot::HumanInput;

pub fn plugin(app: &mut App) {
    let is_driving = |playhead: Option<Res<PlaybackControl>>, tuning: Option<Res<LiveEditedBots>>| {
        playhead.zip(tuning).is_some_and(|(playhead, tuning)| playhead.is_live && tuning.has_driver())
    };
    app.add_systems(Update, send_controls.run_if(is_driving));
}

fn send_controls(
    keys: Res<ButtonInput<KeyCode>>,
    mouse: Res<ButtonInput<MouseButton>>,
    view: Res<ArenaView>,
    battle: Res<ShownBattle>,
    mut commands: MessageWriter<BattleCommand>,
    mut sent: Local<(HumanInput, u32)>,
) {
    let axis =
        |more: [KeyCode; 2], less: [KeyCode; 2]| f64::from(keys.any_pressed(more)) - f64::from(keys.any_pressed(less));
    // A click can begin and end between two turns, so the trigger stays down until the battle has moved on.
    let (last, turn) = *sent;
    let held_over = last.trigger && turn == battle.frame.moment.turn;
    let controls = HumanInput {
        throttle: axis([KeyCode::KeyW, KeyCode::ArrowUp], [KeyCode::KeyS, KeyCode::ArrowDown]),
        steering: axis([KeyCode::KeyD, KeyCode::ArrowRight], [KeyCode::KeyA, KeyCode::ArrowLeft]),
        aim: view.pointer.or(last.aim),
        trigger: held_over
            || (view.pointer.is_some() && (mouse.pressed(MouseButton::Left) || mouse.just_pressed(MouseButton::Left))),
    };
    // A restarted battle has new brains, so the controls are sent again even if they have not changed.
    if controls != last || battle.frame.moment.turn < turn {
        commands.write(BattleCommand::Drive(controls));
        *sent = (controls, battle.frame.moment.turn);
    }
}
