//! What differs between Linux, macOS and Windows. `docs/systems.md` is its manual.
//!
//! No other module asks which system it is on, except `hosts/launcher` for Linux's sandbox.

#[cfg(feature = "gui")]
mod audio;
mod conventions;
#[cfg(feature = "gui")]
mod display;
mod quoting;

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod native;

#[cfg(feature = "gui")]
pub use self::audio::play_audio;
pub use self::conventions::SYSTEM;
#[cfg(feature = "gui")]
pub use self::display::{restart_if_wayland_is_gone, window_system};
pub use self::native::{ProcessTree, arguments, command, link, prepare_for_window};
