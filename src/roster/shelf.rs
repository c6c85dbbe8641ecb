//! Where named files are kept: a folder of the user's, in front of those built into the program.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use include_dir::{Dir, include_dir};

use super::source::{Language, Source};
use crate::battle::Origin;
use crate::bot::Recipe;
use crate::files::{BadInput, has_extension};

pub const BOTS_FOLDER: &str = "bots";
/// The types of a script's API, which lie among the bots for editors to find.
pub const DEFINITIONS: &str = "wavetank.d.luau";

pub static BOTS: Dir = include_dir!("$CARGO_MANIFEST_DIR/bots");
static PRESETS: Dir = include_dir!("$CARGO_MANIFEST_DIR/config");

/// A bot that is compiled into the program.
#[derive(Clone)]
pub struct Registered {
    pub name: String,
    pub description: String,
    pub recipe: Arc<dyn Recipe>,
}

/// Files by name, which is the file's own without its extension.
#[derive(Clone)]
pub struct Shelf {
    places: BTreeMap<String, Place>,
    /// The user's folder, whether or not it exists.
    folder: Option<PathBuf>,
}

#[derive(Clone)]
enum Place {
    BuiltIn {
        path: PathBuf,
        text: &'static str,
    },
    Registered(Registered),
    /// More than one file, such as `mine.ron` and `mine.luau`, is a mistake.
    OnDisk(Vec<PathBuf>),
}

impl Shelf {
    pub fn bots(home: Option<&Path>, registered: &[Registered]) -> Self {
        Self::new(BOTS_FOLDER, &BOTS, home, registered)
    }

    pub fn presets(home: Option<&Path>) -> Self {
        Self::new("config", &PRESETS, home, &[])
    }

    fn new(folder: &str, built_in: &'static Dir, home: Option<&Path>, registered: &[Registered]) -> Self {
        let built_in = built_in.files().filter_map(|file| {
            let path = Path::new("(built in)").join(folder).join(file.path());
            Some((shelf_name(file.path())?, Place::BuiltIn { path, text: file.contents_utf8()? }))
        });
        let registered = registered.iter().map(|bot| (bot.name.clone(), Place::Registered(bot.clone())));
        let listing = home.and_then(|home| home.join(folder).read_dir().ok()).into_iter().flatten().flatten();
        let mut on_disk = BTreeMap::<_, Vec<_>>::new();
        for path in listing.map(|entry| entry.path()).filter(|path| path.is_file()) {
            if let Some(name) = shelf_name(&path) {
                on_disk.entry(name).or_default().push(path);
            }
        }
        let on_disk = on_disk.into_iter().map(|(name, paths)| (name, Place::OnDisk(paths)));
        Self { places: built_in.chain(registered).chain(on_disk).collect(), folder: home.map(|home| home.join(folder)) }
    }

    /// In alphabetical order.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.places.keys().map(String::as_str)
    }

    pub fn open(&self, name: &str) -> Option<Result<Source, BadInput>> {
        let origin = |file: Option<PathBuf>| Origin { reference: name.into(), files: file.into_iter().collect() };
        Some(match self.places.get(name)? {
            Place::BuiltIn { path, text } => {
                let stand_in = self.folder.as_ref().zip(path.file_name()).map(|(folder, file)| folder.join(file));
                Ok(Source::new(path.clone(), (*text).into(), origin(stand_in)))
            }
            Place::Registered(Registered { description, recipe, .. }) => Ok(Source {
                language: Language::Rust(recipe.clone()),
                ..Source::new(format!("{name}.rs").into(), description.clone(), origin(None))
            }),
            Place::OnDisk(paths) => match &paths[..] {
                [path] => Source::read(path).map(|source| Source { origin: origin(Some(path.clone())), ..source }),
                several => {
                    let mut paths: Vec<_> = several.iter().map(|path| path.display().to_string()).collect();
                    paths.sort();
                    Err(format!("`{name}` could be {}; rename one, or give its path", paths.join(" or ")).into())
                }
            },
        })
    }
}

/// `None` for other kinds of file, and for hidden ones such as editors leave.
fn shelf_name(path: &Path) -> Option<String> {
    let is_definitions = path.to_string_lossy().to_lowercase().ends_with(".d.luau");
    let is_known = Language::of(path).is_some() || has_extension(path, "java");
    Some(name_of(path)).filter(|name| is_known && !is_definitions && !name.starts_with('.'))
}

pub fn name_of(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().replace(char::is_control, " ")
}
