//! The way to the window, in a build that has one and in a build that does not.

#[cfg(feature = "gui")]
pub use crate::app::{check_display, last_battle, open};
#[cfg(not(feature = "gui"))]
pub use headless::{check_display, last_battle, open};

#[cfg(not(feature = "gui"))]
mod headless {
    use std::path::PathBuf;

    use crate::battle::Setup;
    use crate::files::BadInput;
    use crate::frame::Moment;
    use crate::replay::Show;
    use crate::roster::Roster;

    const NO_GUI: &str = "this wavetank was built without its `gui` feature";

    pub fn check_display() -> Result<(), &'static str> {
        Err(NO_GUI)
    }

    pub fn last_battle(_: &Roster) -> Option<Result<Setup, BadInput>> {
        None
    }

    pub fn open(
        _: &Roster,
        _: Result<Show, BadInput>,
        _: Option<Moment>,
        _: Option<PathBuf>,
        _: Option<PathBuf>,
    ) -> Result<(), BadInput> {
        Err(BadInput(NO_GUI.into()))
    }
}
