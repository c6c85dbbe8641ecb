//! Where named files are kept: a folder of the user's, in front of those built into the program.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use include_dir::{Dir, include_dir};
use walkdir::{DirEntry, WalkDir};

use super::source::{Language, Source};
use crate::battle::Origin;
use crate::bot::Recipe;
use crate::files::{BadInput, has_extension, name_of};

pub const BOTS_FOLDER: &str = "bots";

pub static BOTS: Dir = include_dir!("$CARGO_MANIFEST_DIR/bots");
static PRESETS: Dir = include_dir!("$CARGO_MANIFEST_DIR/config");

/// A bot that is compiled into the program.
#[derive(Clone)]
pub struct Registered {
    pub name: String,
    pub description: String,
    pub recipe: Arc<dyn Recipe>,
}

/// Files by name, which is the file's own without its extension, after that of any folder that it is in.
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
        /// Where it is on its shelf.
        file: &'static Path,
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
        let built_in = built_in.files().chain(built_in.dirs().flat_map(Dir::files)).filter_map(|file| {
            let path = Path::new("(built in)").join(folder).join(file.path());
            Some((shelf_name(file.path())?, Place::BuiltIn { path, file: file.path(), text: file.contents_utf8()? }))
        });
        let registered = registered.iter().map(|bot| (bot.name.clone(), Place::Registered(bot.clone())));
        let folder = home.map(|home| home.join(folder));
        let mut on_disk = BTreeMap::<_, Vec<_>>::new();
        if let Some(folder) = &folder {
            let listing = WalkDir::new(folder).max_depth(2).follow_links(true).into_iter().flatten();
            for path in listing.map(DirEntry::into_path).filter(|path| path.is_file()) {
                if let Some(name) = path.strip_prefix(folder).ok().and_then(shelf_name) {
                    on_disk.entry(name).or_default().push(path);
                }
            }
        }
        let on_disk = on_disk.into_iter().map(|(name, paths)| (name, Place::OnDisk(paths)));
        Self { places: built_in.chain(registered).chain(on_disk).collect(), folder }
    }

    /// In alphabetical order.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.places.keys().map(String::as_str)
    }

    pub fn open(&self, name: &str) -> Option<Result<Source, BadInput>> {
        let origin = |file: Option<PathBuf>| Origin { reference: name.into(), files: file.into_iter().collect() };
        let source = match self.places.get(name)? {
            Place::BuiltIn { path, file, text } => {
                let stand_in = self.folder.as_ref().map(|folder| folder.join(file));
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
        };
        Some(source.map(|source| Source { name: name.into(), ..source }))
    }
}

/// `None` for other kinds of file, and for hidden ones such as editors leave.
fn shelf_name(path: &Path) -> Option<String> {
    let is_definitions = path.to_string_lossy().to_lowercase().ends_with(".d.luau");
    let folder = path.parent().and_then(Path::to_str).filter(|folder| !folder.is_empty());
    if has_extension(path, "json") {
        // A Tank Royale bot, as `Name/Name.json`.
        return Some(name_of(path)).filter(|name| folder == Some(name));
    }
    // A Java file in a folder is in a package, and goes by its class's name.
    let is_known = Language::of(path).is_some() || (has_extension(path, "java") && folder.is_none());
    let name = folder.map(|folder| folder.replace(char::is_control, " ") + "/").unwrap_or_default() + &name_of(path);
    (is_known && !is_definitions && name.split('/').all(|part| !part.starts_with('.'))).then_some(name)
}
