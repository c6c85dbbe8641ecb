//! The user's keys and mouse, as bots get them.

use crate::geometry::Point;

/// The state of the user's keys and mouse, for a tank driven by hand.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct HumanInput {
    /// +1 is ahead and -1 back.
    pub throttle: f64,
    /// +1 is right and -1 left.
    pub steering: f64,
    /// The spot under the pointer.
    pub aim: Option<Point>,
    pub trigger: bool,
}

/// One press, release or movement, for a bot with handlers of its own, such as Robocode's interactive robots.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct InputEvent {
    pub kind: InputEventKind,
    /// The spot under the pointer, or where the pointer left the arena.
    pub pointer: Point,
    /// Whether Shift, Ctrl and Alt are down.
    pub modifiers: [bool; 3],
    /// Whether the left, the middle and the right button are down.
    pub buttons: [bool; 3],
}

/// What an [`InputEvent`] reports. Keys have Java's `KeyEvent.VK_` codes, and buttons count from 1, from the left.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum InputEventKind {
    KeyPressed(u32, Option<char>),
    KeyReleased(u32, Option<char>),
    KeyTyped(char),
    MousePressed(u8),
    MouseReleased(u8),
    MouseClicked(u8),
    MouseMoved,
    MouseDragged,
    MouseEntered,
    MouseExited,
    /// Notches towards the user.
    WheelMoved(i32),
}
