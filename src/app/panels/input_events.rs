//! Turns egui's input into the key and mouse events that Robocode's interactive robots get.

use bevy::prelude::{Local, MessageWriter, Res, State};
use bevy_egui::egui::{Event, InputState, Key, PointerButton};

use super::RootUi;
use super::keys::{is_the_windows, robot_has_the_keys};
use crate::app::camera::ArenaView;
use crate::app::screens::Dialog;
use crate::app::session::{BattleCommand, LiveEditedBots, PlayState, PlaybackControl};
use crate::bot::{InputEvent, InputEventKind};
use crate::geometry::Point;

/// In the order of Java's numbers for them.
const BUTTONS: [PointerButton; 3] = [PointerButton::Primary, PointerButton::Middle, PointerButton::Secondary];

/// What the robots have been told so far.
#[derive(Default)]
pub(super) struct ToldSoFar {
    pointer: Point,
    is_inside: bool,
    /// The keys and buttons that they know to be down. Their release is always passed on, even while paused.
    keys: Vec<Key>,
    /// Each with where it was pressed.
    buttons: [Option<Point>; 3],
}

pub(super) fn send(
    root: Res<RootUi>,
    tuning: Option<Res<LiveEditedBots>>,
    playhead: Res<PlaybackControl>,
    dialog: Res<State<Dialog>>,
    view: Res<ArenaView>,
    mut commands: MessageWriter<BattleCommand>,
    mut told: Local<ToldSoFar>,
) {
    let is_wanted =
        |tuning: &&LiveEditedBots| tuning.current.tanks().any(|(_, it)| it.recipe.facts().wants_input_events);
    let Some(tuning) = tuning.as_deref().filter(is_wanted) else { return };
    let is_listening =
        playhead.state == PlayState::Playing && *dialog == Dialog::None && !root.egui_wants_keyboard_input();
    let is_driving = robot_has_the_keys(Some(tuning), Some(&playhead));
    root.input(|input| {
        let mut kinds = if is_listening { told.move_pointer(view.pointer) } else { Vec::new() };
        let is_theirs = |key| is_listening && !is_the_windows(key, is_driving);
        kinds.extend(input.events.iter().flat_map(|event| told.translate(event, input, is_listening, is_theirs)));
        let (modifiers, buttons) = (input.modifiers, told.buttons.map(|pressed| pressed.is_some()));
        let (pointer, modifiers) = (told.pointer, [modifiers.shift, modifiers.ctrl, modifiers.alt]);
        commands.write_batch(
            kinds.into_iter().map(|kind| BattleCommand::Input(InputEvent { kind, pointer, modifiers, buttons })),
        );
    });
}

impl ToldSoFar {
    fn move_pointer(&mut self, pointer: Option<Point>) -> Vec<InputEventKind> {
        let was_inside = std::mem::replace(&mut self.is_inside, pointer.is_some());
        let has_moved = pointer.is_some_and(|pointer| std::mem::replace(&mut self.pointer, pointer) != pointer);
        let motion = if self.buttons == [None; 3] { InputEventKind::MouseMoved } else { InputEventKind::MouseDragged };
        let kinds = [
            (self.is_inside && !was_inside, InputEventKind::MouseEntered),
            (has_moved, motion),
            (was_inside && !self.is_inside, InputEventKind::MouseExited),
        ];
        kinds.into_iter().filter_map(|(happened, kind)| happened.then_some(kind)).collect()
    }

    fn translate(
        &mut self,
        event: &Event,
        input: &InputState,
        is_listening: bool,
        is_theirs: impl Fn(Key) -> bool,
    ) -> Vec<InputEventKind> {
        let released = |key: Key| java_code(key).map(|code| InputEventKind::KeyReleased(code, char_of(key, input)));
        match *event {
            Event::Key { key, pressed: true, .. } if is_theirs(key) => {
                let Some(code) = java_code(key) else { return Vec::new() };
                self.keys.retain(|held| *held != key);
                self.keys.push(key);
                let typed = char_of(key, input);
                [InputEventKind::KeyPressed(code, typed)]
                    .into_iter()
                    .chain(typed.map(InputEventKind::KeyTyped))
                    .collect()
            }
            Event::Key { key, pressed: false, .. } => {
                self.keys.extract_if(.., |held| *held == key).filter_map(released).collect()
            }
            Event::WindowFocused(false) => self.keys.drain(..).filter_map(released).collect(),
            Event::PointerButton { button, pressed, .. } => {
                let Some(index) = BUTTONS.iter().position(|known| *known == button) else { return Vec::new() };
                let (number, is_pressed) = (index as u8 + 1, pressed && is_listening && self.is_inside);
                match std::mem::replace(&mut self.buttons[index], is_pressed.then_some(self.pointer)) {
                    _ if is_pressed => vec![InputEventKind::MousePressed(number)],
                    Some(at) if at == self.pointer => {
                        vec![InputEventKind::MouseReleased(number), InputEventKind::MouseClicked(number)]
                    }
                    Some(_) => vec![InputEventKind::MouseReleased(number)],
                    None => Vec::new(),
                }
            }
            Event::MouseWheel { delta, .. } if is_listening && self.is_inside && delta.y != 0.0 => {
                vec![InputEventKind::WheelMoved(-delta.y.signum() as i32)]
            }
            _ => Vec::new(),
        }
    }
}

/// The character that a key types, for letters, digits and punctuation.
fn char_of(key: Key, input: &InputState) -> Option<char> {
    let symbol = key.symbol_or_name().parse::<char>().ok().filter(char::is_ascii)?;
    Some(if input.modifiers.shift { symbol } else { symbol.to_ascii_lowercase() })
}

/// The key's `KeyEvent.VK_` code. For letters, digits and most punctuation that is the ASCII code.
fn java_code(key: Key) -> Option<u32> {
    Some(match key {
        Key::Backspace => 8,
        Key::Tab => 9,
        Key::Enter => 10,
        Key::ShiftLeft | Key::ShiftRight => 16,
        Key::ControlLeft | Key::ControlRight => 17,
        Key::AltLeft | Key::AltRight => 18,
        Key::Escape => 27,
        Key::PageUp => 33,
        Key::PageDown => 34,
        Key::End => 35,
        Key::Home => 36,
        Key::ArrowLeft => 37,
        Key::ArrowUp => 38,
        Key::ArrowRight => 39,
        Key::ArrowDown => 40,
        Key::Minus => 45,
        Key::Delete => 127,
        Key::Insert => 155,
        Key::Backtick => 192,
        Key::Quote => 222,
        Key::Plus => 521,
        _ => match key.name().strip_prefix('F').and_then(|number| number.parse::<u32>().ok()) {
            Some(number) => (number <= 12).then_some(111 + number)?,
            None => key.symbol_or_name().parse::<char>().ok().filter(|char| (','..=']').contains(char))?.into(),
        },
    })
}
