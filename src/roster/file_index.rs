//! Finding files by name, in the user's folder first and then among those built into the program.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use include_dir::{Dir, include_dir};
use itertools::Itertools;
use walkdir::WalkDir;

use super::source::{SourceFileText, SourceLanguage};
use crate::battle::BotReloadSource;
use crate::bot::BotRecipe;
use crate::files::{InputError, has_extension, name_of, place};
use crate::hosts::royale::RoyaleBotFolder;

pub const BOTS_FOLDER: &str = "bots";
pub const PRESETS_FOLDER: &str = "config";

pub static BOTS: Dir = include_dir!("$CARGO_MANIFEST_DIR/bots");
pub static PRESETS: Dir = include_dir!("$CARGO_MANIFEST_DIR/config");

/// A bot that is compiled into the program.
#[derive(Clone)]
pub struct CompiledInBot {
    pub name: String,
    pub description: String,
    pub recipe: Arc<dyn BotRecipe>,
}

/// Files by name. A name is the file's stem, after its subfolder if it has one, as in `jrobots/cadet`.
#[derive(Clone)]
pub struct FilesByName {
    places: BTreeMap<String, Place>,
    /// The user's folder, whether or not it exists.
    folder: Option<PathBuf>,
}

#[derive(Clone)]
enum Place {
    BuiltIn {
        path: PathBuf,
        /// The file's path inside the built-in folder.
        file: &'static Path,
        text: &'static str,
    },
    Registered(CompiledInBot),
    /// The files with this name. More than one, such as `mine.ron` and `mine.luau`, is an error.
    OnDisk(Vec<PathBuf>),
}

impl FilesByName {
    pub fn bots(home: Option<&Path>, registered: &[CompiledInBot]) -> Self {
        Self::new(BOTS_FOLDER, &BOTS, home, registered)
    }

    pub fn presets(home: Option<&Path>) -> Self {
        Self::new(PRESETS_FOLDER, &PRESETS, home, &[])
    }

    fn new(folder: &str, built_in: &'static Dir, home: Option<&Path>, registered: &[CompiledInBot]) -> Self {
        let built_in = built_in.files().chain(built_in.dirs().flat_map(Dir::files)).filter_map(|file| {
            let path = Path::new("(built in)").join(folder).join(file.path());
            Some((name_in_index(file.path())?, Place::BuiltIn { path, file: file.path(), text: file.contents_utf8()? }))
        });
        let registered = registered.iter().map(|bot| (bot.name.clone(), Place::Registered(bot.clone())));
        let folder = home.map(|home| home.join(folder));
        let mut on_disk = BTreeMap::<_, BTreeSet<_>>::new();
        if let Some(folder) = &folder {
            let listing = WalkDir::new(folder).max_depth(2).follow_links(true).into_iter().flatten();
            for entry in listing.filter(|entry| entry.file_type().is_file()) {
                let (name, path) = match entry.path().parent().filter(|_| entry.depth() == 2) {
                    Some(bot) if RoyaleBotFolder::is_bot_folder_marker(entry.path()) => (folder_name(bot), bot),
                    _ => (entry.path().strip_prefix(folder).ok().and_then(name_in_index), entry.path()),
                };
                if let Some(name) = name {
                    on_disk.entry(name).or_default().insert(PathBuf::from(path));
                }
            }
        }
        let on_disk = on_disk.into_iter().map(|(name, paths)| (name, Place::OnDisk(paths.into_iter().collect())));
        Self { places: built_in.chain(registered).chain(on_disk).collect(), folder }
    }

    /// All the names, in alphabetical order.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.places.keys().map(String::as_str)
    }

    /// The one file on disk that has this name.
    pub fn file(&self, name: &str) -> Option<&Path> {
        let Place::OnDisk(paths) = self.places.get(name)? else { return None };
        paths.iter().exactly_one().ok().map(PathBuf::as_path)
    }

    pub fn open(&self, name: &str) -> Option<Result<SourceFileText, InputError>> {
        let origin =
            |file: Option<PathBuf>| BotReloadSource { reference: name.into(), files: file.into_iter().collect() };
        let source = match self.places.get(name)? {
            Place::BuiltIn { path, file, text } => {
                let stand_in = self.folder.as_ref().map(|folder| folder.join(file));
                Ok(SourceFileText::new(path.clone(), (*text).into(), origin(stand_in)))
            }
            Place::Registered(CompiledInBot { description, recipe, .. }) => Ok(SourceFileText {
                language: SourceLanguage::Rust(recipe.clone()),
                ..SourceFileText::new(format!("{name}.rs").into(), description.clone(), origin(None))
            }),
            Place::OnDisk(paths) => match &paths[..] {
                [path] => SourceFileText::read(path)
                    .map(|source| SourceFileText { origin: origin(source.origin.files.first().cloned()), ..source }),
                several => {
                    let paths: Vec<_> = several.iter().map(|path| path.display().to_string()).collect();
                    Err(format!("`{name}` could be {}; rename one, or give its path", paths.join(" or ")).into())
                }
            },
        };
        Some(source.map(|source| SourceFileText { name: name.into(), ..source }))
    }
}

/// A file's project folder: the parent of the `bots` or `config` folder that it is in, or else its own folder.
pub fn home_of(file: &Path) -> Option<PathBuf> {
    let file = place(file);
    let is_shelf = |folder: &&Path| folder.ends_with(BOTS_FOLDER) || folder.ends_with(PRESETS_FOLDER);
    file.ancestors().skip(1).take(2).find(is_shelf).unwrap_or(&file).parent().map(PathBuf::from)
}

/// The name of a Tank Royale bot's folder in the index, or `None` if the folder is hidden.
fn folder_name(folder: &Path) -> Option<String> {
    Some(folder.file_name()?.to_string_lossy().replace(char::is_control, " ")).filter(|name| !name.starts_with('.'))
}

/// A file's name in the index, or `None` for other kinds of file and for hidden ones such as editors leave.
fn name_in_index(path: &Path) -> Option<String> {
    let is_definitions = path.to_string_lossy().to_lowercase().ends_with(".d.luau");
    let folder = path.parent().and_then(Path::to_str).filter(|folder| !folder.is_empty());
    // A Java file in a folder is in a package, and goes by its class's name.
    let is_known = SourceLanguage::of(path).is_some() || (has_extension(path, "java") && folder.is_none());
    let name = folder.map(|folder| folder.replace(char::is_control, " ") + "/").unwrap_or_default() + &name_of(path);
    (is_known && !is_definitions && name.split('/').all(|part| !part.starts_with('.'))).then_some(name)
}
