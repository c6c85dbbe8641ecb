//! Keyboard shortcuts. W, A, S, D and the arrows are left for driving.

use bevy_egui::egui::{Context, Key};

use super::Desk;
use crate::app::playback::Playback;
use crate::app::session::Session;

pub struct Shortcut {
    keys: &'static [Key],
    /// The keys, as Help shows them.
    pub name: &'static str,
    pub help: &'static str,
    action: fn(&mut Desk),
}

pub const SHORTCUTS: [Shortcut; 13] = [
    Shortcut {
        keys: &[Key::Space],
        name: "Space",
        help: "Play or pause",
        action: |desk| on_session(desk, Session::toggle_pause),
    },
    Shortcut {
        keys: &[Key::Period],
        name: ".",
        help: "Play exactly one turn",
        action: |desk| on_session(desk, Session::step),
    },
    Shortcut {
        keys: &[Key::Comma],
        name: ",",
        help: "Go back one turn",
        action: |desk| on_session(desk, Session::step_back),
    },
    Shortcut {
        keys: &[Key::L, Key::End],
        name: "L, End",
        help: "Go to the latest turn",
        action: |desk| on_session(desk, Session::seek_front),
    },
    Shortcut { keys: &[Key::G], name: "G", help: "Re-run from here", action: |desk| on_session(desk, Session::rerun) },
    Shortcut {
        keys: &[Key::E],
        name: "E",
        help: "Skip to the next round",
        action: |desk| on_session(desk, Session::skip_round),
    },
    Shortcut {
        keys: &[Key::R],
        name: "R",
        help: "Restart with the same seed and sliders",
        action: |desk| on_session(desk, Session::restart),
    },
    Shortcut {
        keys: &[Key::Plus, Key::Equals],
        name: "+",
        help: "Faster",
        action: |desk| desk.playback.notch = Playback::FLAT_OUT.min(desk.playback.notch + 1),
    },
    Shortcut {
        keys: &[Key::Minus],
        name: "-",
        help: "Slower",
        action: |desk| desk.playback.notch = desk.playback.notch.saturating_sub(1),
    },
    Shortcut {
        keys: &[Key::C],
        name: "C",
        help: "Choose the next tank's view",
        action: |desk| on_session(desk, choose_next),
    },
    Shortcut { keys: &[Key::F], name: "F", help: "Fit the field to the window", action: |desk| desk.view.fit() },
    Shortcut {
        keys: &[Key::N],
        name: "N",
        help: "New battle",
        action: |desk| desk.dialogs.open_picker(desk.session.as_deref()),
    },
    Shortcut { keys: &[Key::F1, Key::H], name: "F1, H", help: "Help", action: |desk| desk.dialogs.help ^= true },
];

const OVERLAY_KEYS: [Key; 10] =
    [Key::Num1, Key::Num2, Key::Num3, Key::Num4, Key::Num5, Key::Num6, Key::Num7, Key::Num8, Key::Num9, Key::Num0];

pub fn act(context: &Context, desk: &mut Desk) {
    if desk.dialogs.has_keyboard()
        || context.egui_wants_keyboard_input()
        || context.input(|input| input.modifiers.command || input.modifiers.alt)
    {
        return;
    }
    // On a slow frame one key can have been pressed several times, and each press counts.
    let presses = |key: Key| context.input(|input| input.num_presses(key));
    for shortcut in &SHORTCUTS {
        (0..shortcut.keys.iter().map(|&key| presses(key)).sum()).for_each(|_| (shortcut.action)(desk));
    }
    let rules = desk.rules();
    for ((_, on), key) in desk.overlays.switches(rules).zip(OVERLAY_KEYS) {
        *on ^= presses(key) % 2 == 1;
    }
    // What is typed next belongs to the dialog that has just opened, but this key does not.
    if desk.dialogs.has_keyboard() {
        context.input_mut(|input| input.events.clear());
    }
}

fn on_session(desk: &mut Desk, action: fn(&mut Session)) {
    if let Some(session) = &mut desk.session {
        action(session);
    }
}

fn choose_next(session: &mut Session) {
    session.chosen = (session.chosen + 1) % session.line_up.tanks.len();
}
