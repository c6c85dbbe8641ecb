//! The robots and teams that can be named: those in the working folder's `bots`, and in the user's Robocode.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use walkdir::WalkDir;

use super::{Item, properties};
use crate::files::{self, has_extension};
use crate::hosts::java::Installation;

/// A folder is searched no further than this many entries.
const MOST_ENTRIES: usize = 100_000;
/// In Robocode's settings, the folders that the user's IDE builds into.
const DEVELOPMENT_PATH: &str = "robocode.options.development.path";

pub struct Catalogue {
    folders: Vec<PathBuf>,
    /// By name, and the highest version of each first.
    items: Vec<Item>,
}

impl Catalogue {
    pub fn survey(bots: Option<PathBuf>, robocode: &Installation) -> Self {
        let robocode =
            robocode.homes().into_iter().flat_map(|home| development(&home).into_iter().chain([home.join("robots")]));
        let folders = bots.into_iter().chain(robocode).collect_vec();
        let files = folders.iter().flat_map(|folder| {
            let visible =
                |entry: &walkdir::DirEntry| entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.');
            WalkDir::new(folder)
                .follow_links(true)
                .sort_by_file_name()
                .into_iter()
                .filter_entry(visible)
                .take(MOST_ENTRIES)
                .flatten()
        });
        let items = files.flat_map(|entry| match entry.path() {
            path if has_extension(path, "properties") => Item::described_by(path).into_iter().collect(),
            path if has_extension(path, "jar") || has_extension(path, "team") => Item::all_in(path).unwrap_or_default(),
            _ => Vec::new(),
        });
        let items =
            items.unique_by(Item::full_name).sorted_by_cached_key(|item| (item.name.clone(), Reverse(newness(item))));
        Self { items: items.collect(), folders }
    }

    pub fn find(&self, name: &str) -> Option<Item> {
        let name = name.trim_end_matches('*');
        Item::named(&self.items, name).cloned().or_else(|| Item::loose(&self.folders, name))
    }

    /// Each with the shortest name that finds it.
    pub fn listed(&self) -> impl Iterator<Item = (String, &Item)> {
        let versions = self.items.chunk_by(|a, b| a.name == b.name).flat_map(|versions| versions.iter().enumerate());
        versions.map(|(older, item)| (if older > 0 { item.full_name() } else { item.name.clone() }, item))
    }
}

/// One with no version is in development, and so the newest.
fn newness(item: &Item) -> Vec<u64> {
    let numbers = |version: &String| {
        version.split(|char: char| !char.is_ascii_digit()).filter_map(|part| part.parse().ok()).collect()
    };
    item.version.as_ref().map_or(vec![u64::MAX], numbers)
}

fn development(home: &Path) -> Vec<PathBuf> {
    let text = files::read_text(&home.join("config").join("robocode.properties"), 1).unwrap_or_default();
    let settings = properties::parse(&text).unwrap_or_default();
    let folders = settings.get(DEVELOPMENT_PATH).into_iter().flat_map(|list| list.split(','));
    folders.map(|folder| home.join(folder.trim())).collect()
}
