//! The robots and teams that can be named: those in the working folder's `bots`, and in the user's Robocode.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use walkdir::WalkDir;

use super::{RobotOrTeam, class};
use crate::files::has_extension;
use crate::hosts::java::{JarArchive, RobocodeInstallation, RobocodePropertiesFile};

/// The most entries that are searched in one folder.
const MOST_ENTRIES: usize = 100_000;

/// The Java robots and teams in Robocode's folders, by name.
pub struct JavaRobotCatalogue {
    folders: Vec<PathBuf>,
    /// Sorted by name, and then highest version first. A loose robot comes before a jar of the same version.
    items: Vec<RobotOrTeam>,
}

impl JavaRobotCatalogue {
    pub fn scan(bots: Option<PathBuf>, robocode: &RobocodeInstallation) -> Self {
        let folders_of = |home: PathBuf| {
            RobocodePropertiesFile::of(&home).development_paths.into_iter().chain([home.join("robots")])
        };
        Self::of(bots.into_iter().chain(robocode.homes().into_iter().flat_map(folders_of)).collect())
    }

    fn of(folders: Vec<PathBuf>) -> Self {
        let items = folders.iter().flat_map(|folder| {
            let items = files_under(folder).flat_map(|file| RobotOrTeam::listed_in(&file, folder));
            // As in Robocode, a compiled class is preferred to its source.
            items.sorted_by_key(|item| has_extension(&item.file, "java"))
        });
        let items = items.unique_by(|item| (item.name.clone(), item.is_packed().then(|| item.version.clone())));
        let items =
            items.sorted_by_cached_key(|item| (item.name.clone(), Reverse(version_order(item)), item.is_packed()));
        Self { items: items.collect(), folders }
    }

    /// The robots and teams of a project. Its sources are used if it has no built classes.
    pub fn in_project(folder: &Path) -> Vec<RobotOrTeam> {
        let mut built = Self::of(vec![folder.into()]).items;
        if built.iter().any(|item| !item.is_packed()) {
            built.retain(|item| !item.is_packed());
            return built;
        }
        let sources = files_under(folder).filter(|file| has_extension(file, "java") && class::is_robot_s_source(file));
        Some(sources.flat_map(|file| RobotOrTeam::read(&file)).collect_vec())
            .filter(|sources| !sources.is_empty())
            .unwrap_or(built)
    }

    /// Finds a robot or team. As in Robocode, a star means the one in development, and a version with no star its jar.
    pub fn find(&self, name: &str) -> Option<RobotOrTeam> {
        let (name, is_starred) = (name.trim_end_matches('*'), name.ends_with('*'));
        let is_unwanted =
            |item: &&RobotOrTeam| if is_starred { item.is_packed() } else { name != item.name && !item.is_packed() };
        let listed = self.items.iter().filter(|item| item.is_called(name)).min_by_key(is_unwanted);
        let loose = || RobotOrTeam::loose(&self.folders, name);
        let archives = self.items.iter().map(|item| &item.file).filter(|file| JarArchive::is_named(file)).unique();
        let undescribed = || archives.clone().find_map(|file| RobotOrTeam::in_archive(file, &[], name));
        match listed {
            Some(item) if is_starred && item.is_packed() => loose().or(Some(item.clone())),
            listed => listed.cloned().or_else(loose).or_else(|| (!name.contains(' ')).then(undescribed)?),
        }
    }

    /// Each robot and team, with the shortest name that finds it.
    pub fn listed(&self) -> impl Iterator<Item = (String, &RobotOrTeam)> {
        let versions = self.items.chunk_by(|a, b| a.name == b.name).flat_map(|versions| versions.iter().enumerate());
        versions.map(|(older, item)| match (older, item.is_packed()) {
            (0, _) => (item.name.clone(), item),
            (_, true) => (item.full_name(), item),
            (_, false) => (item.full_name() + "*", item),
        })
    }
}

fn files_under(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let is_visible =
        |entry: &walkdir::DirEntry| entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.');
    let walk = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_visible);
    walk.take(MOST_ENTRIES).flatten().filter(|entry| entry.file_type().is_file()).map(walkdir::DirEntry::into_path)
}

/// A key for sorting by version. A robot with no version and no jar is in development, and so is the newest.
fn version_order(item: &RobotOrTeam) -> Vec<u64> {
    let numbers = |version: &String| {
        version.split(|char: char| !char.is_ascii_digit()).filter_map(|part| part.parse().ok()).collect()
    };
    item.version.as_ref().map_or(vec![if item.is_packed() { 0 } else { u64::MAX }], numbers)
}
