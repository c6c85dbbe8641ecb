//! Keyboard shortcuts. W, A, S, D and the arrows are left for driving.

use bevy::prelude::{AppExit, Commands, CommandsStatesExt, MessageWriter, NextState, Res, ResMut, State};
use bevy_egui::egui::{Key, Modifiers};

use super::files::FileDialogState;
use super::{RootUi, view_bar};
use crate::app::camera::ArenaView;
use crate::app::overlays::OverlaySwitches;
use crate::app::screens::Dialog;
use crate::app::session::{BattleCommand, LiveEditedBots, PlayState, PlaybackControl, PlaybackSpeed};
use crate::app::settings::Preferences;
use crate::app::shown::ShownBattle;

/// A shortcut's keys, their name and description in the Help dialog, and their action.
pub struct Shortcut(&'static [Key], pub &'static str, pub &'static str, Action);

enum Action {
    Send(fn() -> BattleCommand),
    ChangeSpeed(isize),
    FitField,
    NextView,
    Mute,
    /// Opens a dialog, or closes it if it is open.
    Toggle(Dialog),
}

pub const SHORTCUTS: &[Shortcut] = &[
    Shortcut(&[Key::Space], "Space", "Play or pause", Action::Send(|| BattleCommand::TogglePause)),
    Shortcut(&[Key::Period], ".", "Play exactly one turn", Action::Send(|| BattleCommand::Step)),
    Shortcut(&[Key::Comma], ",", "Go back one turn", Action::Send(|| BattleCommand::StepBack)),
    Shortcut(&[Key::L, Key::End], "L, End", "Go to the latest turn", Action::Send(|| BattleCommand::SeekLatest)),
    Shortcut(&[Key::G], "G", "Re-run from here", Action::Send(|| BattleCommand::Rerun)),
    Shortcut(&[Key::I], "I", "What if", Action::Send(|| BattleCommand::ToggleWhatIf)),
    Shortcut(&[Key::X], "X", "Look inside a Java robot", Action::Send(|| BattleCommand::ToggleMemory)),
    Shortcut(&[Key::E], "E", "Skip to the next round", Action::Send(|| BattleCommand::SkipRound)),
    Shortcut(&[Key::R], "R", "Restart with the same seed and sliders", Action::Send(|| BattleCommand::Restart)),
    Shortcut(&[Key::Plus, Key::Equals], "+", "Faster", Action::ChangeSpeed(1)),
    Shortcut(&[Key::Minus], "-", "Slower", Action::ChangeSpeed(-1)),
    Shortcut(&[Key::V], "V", "Go to the next view", Action::NextView),
    Shortcut(&[Key::M], "M", "Turn the sound off or on", Action::Mute),
    Shortcut(&[Key::C], "C", "Choose the next tank", Action::Send(|| BattleCommand::ChooseNext)),
    Shortcut(&[Key::F], "F", "Fit the field to the window", Action::FitField),
    Shortcut(&[Key::N], "N", "New battle", Action::Toggle(Dialog::NewBattle)),
    Shortcut(&[Key::F1, Key::H], "F1, H", "Help", Action::Toggle(Dialog::Help)),
];

/// A shortcut that is pressed with Ctrl, or Cmd on macOS: its key, its description in the Help dialog, and its action.
pub struct CommandShortcut(pub Key, pub &'static str, fn(&mut Commands, Option<&ShownBattle>));

pub const COMMAND_SHORTCUTS: &[CommandShortcut] = &[
    CommandShortcut(Key::N, "New battle", |commands, _| commands.set_state(Dialog::NewBattle)),
    CommandShortcut(Key::O, "Open a file", |commands, _| FileDialogState::pick().open(commands)),
    CommandShortcut(Key::S, "Save the replay", |commands, battle| {
        if let Some(battle) = battle.filter(|battle| battle.timeline.head().is_some()) {
            FileDialogState::save_replay(battle).open(commands);
        }
    }),
    CommandShortcut(Key::W, "Close the window", |commands, _| {
        commands.write_message(AppExit::Success);
    }),
];

const OVERLAY_KEYS: [Key; 10] =
    [Key::Num1, Key::Num2, Key::Num3, Key::Num4, Key::Num5, Key::Num6, Key::Num7, Key::Num8, Key::Num9, Key::Num0];

/// Whether the window keeps a key for itself. A robot that is being driven with its own handlers gets all but Space.
pub fn is_the_windows(key: Key, robot_has_the_keys: bool) -> bool {
    let is_shortcut = || OVERLAY_KEYS.contains(&key) || SHORTCUTS.iter().any(|shortcut| shortcut.0.contains(&key));
    key == Key::Space || (!robot_has_the_keys && is_shortcut())
}

pub fn robot_has_the_keys(tuning: Option<&LiveEditedBots>, playhead: Option<&PlaybackControl>) -> bool {
    tuning.is_some_and(LiveEditedBots::has_interactive_driver)
        && playhead
            .is_some_and(|playhead| playhead.state == PlayState::Playing && playhead.is_live && !playhead.is_at_end)
}

pub(super) fn act(
    root: Res<RootUi>,
    battle: Option<Res<ShownBattle>>,
    tuning: Option<Res<LiveEditedBots>>,
    playhead: Option<Res<PlaybackControl>>,
    open: Res<State<Dialog>>,
    mut preferences: ResMut<Preferences>,
    mut next: ResMut<NextState<Dialog>>,
    mut playback: ResMut<PlaybackSpeed>,
    mut overlays: ResMut<OverlaySwitches>,
    mut view: ResMut<ArenaView>,
    mut battle_commands: MessageWriter<BattleCommand>,
    mut commands: Commands,
) {
    if open.takes_typing() || root.ctx().egui_wants_keyboard_input() {
        return;
    }
    for CommandShortcut(key, _, action) in COMMAND_SHORTCUTS {
        if root.input_mut(|input| input.consume_key(Modifiers::COMMAND, *key)) {
            action(&mut commands, battle.as_deref());
        }
    }
    if root.input(|input| input.modifiers.command || input.modifiers.alt) {
        return;
    }
    // On a slow frame one key can have been pressed several times, and each press counts.
    let is_driving = robot_has_the_keys(tuning.as_deref(), playhead.as_deref());
    let presses =
        |key: Key| if is_the_windows(key, is_driving) { root.input(|input| input.num_presses(key)) } else { 0 };
    for Shortcut(keys, .., action) in SHORTCUTS {
        for _ in 0..keys.iter().map(|&key| presses(key)).sum() {
            match *action {
                Action::Send(command) => {
                    battle_commands.write(command());
                }
                Action::ChangeSpeed(by) => {
                    playback.speed_index = playback.speed_index.saturating_add_signed(by).min(PlaybackSpeed::FLAT_OUT)
                }
                Action::FitField => view.fit(),
                Action::NextView => {
                    let mut views = view_bar::offered(battle.as_deref(), overlays.view).cycle();
                    overlays.view = views.find(|view| *view == overlays.view).and(views.next()).unwrap_or_default();
                }
                Action::Mute => preferences.is_muted ^= true,
                Action::Toggle(dialog) => next.set(if *open == dialog { Dialog::None } else { dialog }),
            }
        }
    }
    let rules = battle.map(|battle| battle.physics.rules).unwrap_or_default();
    for ((_, on), key) in overlays.switches(rules).zip(OVERLAY_KEYS) {
        *on ^= presses(key) % 2 == 1;
    }
}
