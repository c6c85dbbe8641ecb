//! Where named files are kept: a folder of the user's, in front of those built into the program.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use include_dir::{Dir, include_dir};

use super::source::Source;
use crate::battle::Origin;
use crate::files::{BadInput, has_extension};

pub const EXTENSION: &str = "ron";

static BOTS: Dir = include_dir!("$CARGO_MANIFEST_DIR/bots");
static PRESETS: Dir = include_dir!("$CARGO_MANIFEST_DIR/config");

/// Files by name, which is the file's own without its extension.
pub struct Shelf {
    places: BTreeMap<String, Place>,
    /// The user's folder, whether or not it exists.
    folder: Option<PathBuf>,
}

enum Place {
    BuiltIn { path: PathBuf, text: &'static str },
    OnDisk(PathBuf),
}

impl Shelf {
    pub fn bots(home: Option<&Path>) -> Self {
        Self::new("bots", &BOTS, home)
    }

    pub fn presets(home: Option<&Path>) -> Self {
        Self::new("config", &PRESETS, home)
    }

    fn new(folder: &str, built_in: &'static Dir, home: Option<&Path>) -> Self {
        let built_in = built_in.files().filter_map(|file| {
            let path = Path::new("(built in)").join(folder).join(file.path());
            Some((shelf_name(file.path())?, Place::BuiltIn { path, text: file.contents_utf8()? }))
        });
        let listing = home.and_then(|home| home.join(folder).read_dir().ok()).into_iter().flatten().flatten();
        let mut paths: Vec<_> = listing.map(|entry| entry.path()).filter(|path| path.is_file()).collect();
        paths.sort();
        let on_disk = paths.into_iter().filter_map(|path| Some((shelf_name(&path)?, Place::OnDisk(path))));
        Self { places: built_in.chain(on_disk).collect(), folder: home.map(|home| home.join(folder)) }
    }

    /// In alphabetical order.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.places.keys().map(String::as_str)
    }

    pub fn open(&self, name: &str) -> Option<Result<Source, BadInput>> {
        let origin = |file: Option<PathBuf>| Origin { reference: name.into(), files: file.into_iter().collect() };
        Some(match self.places.get(name)? {
            Place::BuiltIn { path, text } => {
                let stand_in = self.folder.as_ref().map(|folder| folder.join(format!("{name}.{EXTENSION}")));
                Ok(Source { path: path.clone(), text: (*text).into(), origin: origin(stand_in) })
            }
            Place::OnDisk(path) => {
                Source::read(path).map(|source| Source { origin: origin(Some(path.clone())), ..source })
            }
        })
    }
}

/// `None` for other kinds of file, and for hidden ones such as editors leave.
fn shelf_name(path: &Path) -> Option<String> {
    Some(name_of(path)).filter(|name| has_extension(path, EXTENSION) && !name.starts_with('.'))
}

pub fn name_of(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().replace(char::is_control, " ")
}
