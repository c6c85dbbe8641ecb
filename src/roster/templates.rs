//! Starting a new bot as a copy of a shipped one.

use std::path::{Path, PathBuf};

use super::BotLoader;
use super::file_index::{BOTS, BOTS_FOLDER};
use crate::files::{self, InputError};

const MAX_NAME_CHARS: usize = 60;

/// A shipped bot that `wavetank new` can start from.
#[derive(Clone, Copy)]
pub enum BotTemplate {
    First,
    Gun,
    Surfer,
    Parts,
    Cadet,
}

impl BotTemplate {
    fn file(self) -> &'static Path {
        Path::new(match self {
            Self::First => "first-bot.luau",
            Self::Gun => "script-gun.luau",
            Self::Surfer => "script-surfer.luau",
            Self::Parts => "true-surfer.ron",
            Self::Cadet => "jrobots/cadet.luau",
        })
    }

    /// The file of type definitions for a script's API, which goes in `bots` for editors to find.
    fn definitions(self) -> Option<&'static Path> {
        match self {
            Self::First | Self::Gun | Self::Surfer => Some(Path::new("wavetank.d.luau")),
            Self::Parts => None,
            Self::Cadet => Some(Path::new("jrobots.d.luau")),
        }
    }
}

fn shipped(file: &Path) -> &'static [u8] {
    BOTS.get_file(file).expect("it is shipped").contents()
}

impl BotLoader {
    /// Writes a bot into the working folder's `bots`, with the API's types beside a script. Returns its name and path.
    pub fn create(&self, name: &str, template: BotTemplate) -> Result<(String, PathBuf), InputError> {
        let extension = template.file().extension().unwrap_or_default().to_string_lossy();
        let name = name
            .rsplit_once('.')
            .filter(|(_, end)| end.eq_ignore_ascii_case(&extension))
            .map_or(name, |(stem, _)| stem);
        // Whatever a shell, a file system or `--set` could take for something else is left out.
        let plain = name.starts_with(char::is_alphabetic)
            && name.chars().all(|char| char.is_alphanumeric() || char == '-' || char == '_')
            && name.chars().count() <= MAX_NAME_CHARS;
        if !plain {
            let rule = format!("a letter, and then up to {} letters, digits, `-` and `_`", MAX_NAME_CHARS - 1);
            return Err(format!("a new bot's name is {rule}, such as `my-bot`").into());
        }
        if let Some(taken) = self.names().find(|known| known.to_lowercase() == name.to_lowercase()) {
            return Err(format!("there is already a bot or preset named `{taken}`; choose another name").into());
        }

        let folder = Path::new(BOTS_FOLDER);
        std::fs::create_dir_all(folder).map_err(|error| InputError::in_file(folder, error))?;
        // Existing definitions are kept, since the user may have added to them.
        if let Some(definitions) = template.definitions().filter(|file| !folder.join(file).exists()) {
            files::save_new(&folder.join(definitions), shipped(definitions))?;
        }
        let path = folder.join(format!("{name}.{extension}"));
        files::save_new(&path, shipped(template.file()))?;
        Ok((name.into(), path))
    }
}
