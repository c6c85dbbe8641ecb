//! Passes the keys and the mouse to a tank that the user drives.

use bevy::prelude::*;

use super::camera::View;
use super::session::Session;
use crate::bot::Controls;

pub fn plugin(app: &mut App) {
    app.add_systems(
        Update,
        send_controls.run_if(|session: Option<Res<Session>>| {
            session.is_some_and(|session| session.is_live() && session.has_driver())
        }),
    );
}

fn send_controls(
    keys: Res<ButtonInput<KeyCode>>,
    mouse: Res<ButtonInput<MouseButton>>,
    view: Res<View>,
    mut session: ResMut<Session>,
    mut sent: Local<(Controls, u32)>,
) {
    let axis =
        |more: [KeyCode; 2], less: [KeyCode; 2]| f64::from(keys.any_pressed(more)) - f64::from(keys.any_pressed(less));
    // A click can begin and end between two turns, so it stays down until the battle has moved on.
    let (last, turn) = *sent;
    let held_over = last.trigger && turn == session.frame.moment.turn;
    let controls = Controls {
        throttle: axis([KeyCode::KeyW, KeyCode::ArrowUp], [KeyCode::KeyS, KeyCode::ArrowDown]),
        steering: axis([KeyCode::KeyD, KeyCode::ArrowRight], [KeyCode::KeyA, KeyCode::ArrowLeft]),
        aim: view.pointer.or(last.aim),
        trigger: held_over
            || (view.pointer.is_some() && (mouse.pressed(MouseButton::Left) || mouse.just_pressed(MouseButton::Left))),
    };
    // A restarted battle has new brains, which have heard nothing yet.
    if controls != last || session.frame.moment.turn < turn {
        session.control(controls);
        *sent = (controls, session.frame.moment.turn);
    }
}
