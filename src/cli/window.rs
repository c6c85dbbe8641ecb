//! The window's entry points, or stand-ins for them in a build without the `gui` feature.

#[cfg(not(feature = "gui"))]
pub use headless::*;

#[cfg(feature = "gui")]
pub use crate::app::{alert, graphics_card, last_battle, load_files, open};
#[cfg(feature = "gui")]
pub use crate::system::{restart_if_wayland_is_gone, window_system};

#[cfg(not(feature = "gui"))]
mod headless {
    use std::path::PathBuf;

    use crate::battle::BattleSetup;
    use crate::files::InputError;
    use crate::frame::RoundAndTurn;
    use crate::replay::BattleOrReplay;
    use crate::roster::BotLoader;
    use crate::view::View;

    const NO_GUI: &str = "this wavetank was built without its `gui` feature";

    pub fn window_system() -> Result<&'static str, String> {
        Err(NO_GUI.into())
    }

    pub fn graphics_card() -> Result<String, String> {
        Err(NO_GUI.into())
    }

    pub fn restart_if_wayland_is_gone() {}

    pub fn alert(_: &str) {}

    pub fn load_files(_: &BotLoader, _: &[PathBuf], _: Option<BattleSetup>) -> Result<BattleOrReplay, InputError> {
        Err(InputError::new(NO_GUI))
    }

    pub fn last_battle(_: &BotLoader) -> Option<Result<BattleSetup, InputError>> {
        None
    }

    pub fn open(
        _: &BotLoader,
        _: Result<BattleOrReplay, InputError>,
        _: Option<RoundAndTurn>,
        _: Option<View>,
        _: Option<PathBuf>,
        _: Option<PathBuf>,
    ) -> Result<(), InputError> {
        Err(InputError::new(NO_GUI))
    }
}
