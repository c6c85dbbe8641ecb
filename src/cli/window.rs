//! The window's entry points, or stand-ins for them in a build without the `gui` feature.

#[cfg(not(feature = "gui"))]
pub use headless::{check_display, last_battle, open};

#[cfg(feature = "gui")]
pub use crate::app::{check_display, last_battle, open};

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

    pub fn check_display() -> Result<(), &'static str> {
        Err(NO_GUI)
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
