//! The bots that the user trusts to run unconfined, with the user's own rights.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::files::{self, FormatVersion, InputError};

const FILE: &str = "trusted.ron";
const MAX_MEBIBYTES: u64 = 1;

/// The files and folders whose bots run unconfined. A folder stands for all that is in it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TrustedPaths {
    format: FormatVersion<1>,
    pub paths: BTreeSet<PathBuf>,
}

/// Whether one program is trusted.
#[derive(Clone, Debug)]
pub struct TrustStatus {
    /// The bot's jar, source file or folder.
    path: PathBuf,
    pub is_trusted: bool,
    /// Whether the bot is trusted for this run only, with `--trust`.
    is_for_this_run_only: bool,
}

/// The error for a bot that can be neither confined nor run unconfined.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("this system cannot confine it ({why}), so it runs only if you trust it: {}", how_to_trust(path))]
pub struct UntrustedBot {
    pub path: PathBuf,
    why: String,
}

impl UntrustedBot {
    /// Trusts it from now on, as `wavetank trust` does.
    pub fn trust(&self) -> Result<(), InputError> {
        let mut trust = TrustedPaths::stored()?;
        trust.paths.insert(files::place(&self.path));
        trust.store()
    }
}

impl TrustedPaths {
    /// The paths that the user has trusted permanently, with `wavetank trust`.
    pub fn stored() -> Result<Self, InputError> {
        Self::file().ok().filter(|file| file.exists()).map_or_else(|| Ok(Self::default()), |file| Self::read(&file))
    }

    fn read(file: &Path) -> Result<Self, InputError> {
        ron::from_str(&files::read_text(file, MAX_MEBIBYTES)?).map_err(|error| InputError::in_file(file, error))
    }

    pub fn store(&self) -> Result<(), InputError> {
        let file = Self::file().map_err(|error| error.to_string())?;
        let text = ron::ser::to_string_pretty(self, Default::default());
        files::save_own(&file, (text.map_err(|error| InputError::in_file(&file, error))? + "\n").as_bytes())
    }

    fn file() -> std::io::Result<PathBuf> {
        files::own_folders().map(|folders| folders.settings.join(FILE))
    }

    /// The trusted path that is or contains `program`, if there is one.
    pub fn covering(&self, program: &Path) -> Option<&Path> {
        let program = files::place(program);
        self.paths.iter().map(PathBuf::as_path).find(|trusted| program.starts_with(trusted))
    }

    /// Whether `program` is trusted, either by these paths, which are for this run only, or by the stored ones.
    ///
    /// One that could not run is refused with an [`UntrustedBot`].
    pub fn status_of(&self, program: &Path) -> Result<TrustStatus, InputError> {
        let (for_now, for_good) = (self.covering(program).is_some(), Self::stored()?.covering(program).is_some());
        let (is_trusted, is_for_this_run_only) = (for_now || for_good, for_now && !for_good);
        let status = TrustStatus { path: program.into(), is_trusted, is_for_this_run_only };
        match super::check_can_confine() {
            Err(why) if !is_trusted => Err(InputError::in_file(program, status.refusal(why.into()))),
            _ => Ok(status),
        }
    }
}

impl TrustStatus {
    pub fn how_to_trust(&self) -> String {
        how_to_trust(&self.path)
    }

    pub(super) fn refusal(&self, why: String) -> UntrustedBot {
        UntrustedBot { path: self.path.clone(), why }
    }

    /// The `--trust` option that another command needs in order to run the bot in the same way.
    pub fn option(&self) -> Option<(&'static str, String)> {
        self.is_for_this_run_only.then(|| ("--trust", self.path.display().to_string()))
    }
}

fn how_to_trust(path: &Path) -> String {
    format!("wavetank trust {}", files::quoted(&path.to_string_lossy()))
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn trust_of_format_1_still_opens_and_covers_a_folder_s_contents_but_not_its_namesakes() {
        let trust =
            TrustedPaths::read(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/format-1").join(FILE));
        let covers = |path: &str| trust.as_ref().unwrap().covering(Path::new(path)).is_some();
        assert_eq!(["/bots/mine/Scout", "/bots/mine-too/Scout", "/bots"].map(covers), [true, false, false]);
    }
}
