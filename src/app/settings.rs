//! What the window remembers from one run to the next: its size, its overlays and the last battle.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

use super::notice::Notice;
use super::overlays::OverlaySwitches;
use super::panels::FirstLaunchHint;
use super::session::{BattleStarted, LiveEditedBots};
use crate::battle::BattleSetup;
use crate::files::{self, FormatVersion, InputError};
use crate::roster::{BotLoader, battle_text};

const SETTINGS: &str = "window.ron";
const LAST_BATTLE: &str = "last-battle.ron";
pub const LEAST_SIZE: UVec2 = UVec2::new(480, 320);
/// The largest size to restore. Any graphics card can draw it at a scale factor of 2.
const GREATEST_SIZE: UVec2 = UVec2::splat(4096);

/// What the window remembers between runs, as `window.ron` has it.
#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct WindowSettings {
    format: FormatVersion<1>,
    /// The window's size in logical pixels, whatever the screen's scale factor.
    #[default((1280, 720))]
    size: (u32, u32),
    /// The overlays whose switches differ from their defaults, by name.
    pub overlays: BTreeMap<String, bool>,
    pub hint_seen: bool,
}

/// The user's folder of settings, if they have one.
pub fn folder() -> Option<PathBuf> {
    files::own_folders().ok().map(|folders| folders.config_dir().into())
}

/// The battle that was last on show, if there was one, on a new seed.
pub fn last_battle(roster: &BotLoader) -> Option<Result<BattleSetup, InputError>> {
    let file = folder()?.join(LAST_BATTLE);
    file.exists().then(|| roster.setup(&[file.to_string_lossy()]))
}

impl WindowSettings {
    /// The settings for when nothing is remembered: the defaults, without the first launch's hint.
    pub fn plain() -> Self {
        Self { hint_seen: true, ..default() }
    }

    pub fn read(folder: &Path) -> Result<Self, InputError> {
        let file = folder.join(SETTINGS);
        if !file.exists() {
            return Ok(Self::default());
        }
        ron::from_str(&files::read_text(&file, 1)?).map_err(|error| InputError::in_file(&file, error))
    }

    pub fn size(&self) -> UVec2 {
        UVec2::from(self.size).clamp(LEAST_SIZE, GREATEST_SIZE)
    }

    fn text(&self) -> String {
        ron::ser::to_string_pretty(self, default()).expect("settings are plain data") + "\n"
    }
}

pub fn plugin(folder: PathBuf, settings: WindowSettings) -> impl Plugin {
    move |app: &mut App| {
        app.insert_resource(Memory { folder: folder.clone(), saved: settings.clone(), size: settings.size })
            .add_systems(Last, remember.after(bevy::window::ExitSystems));
    }
}

#[derive(Resource)]
struct Memory {
    folder: PathBuf,
    saved: WindowSettings,
    /// The window's latest size. It is kept here because the window is gone by the time that the program exits.
    size: (u32, u32),
}

impl Memory {
    fn save(&self, name: &str, text: &str) -> Result<(), InputError> {
        files::save_own(&self.folder.join(name), text.as_bytes())
    }
}

/// Saves overlay switches and each new battle at once. The size and the sliders change often, so are saved on exit.
fn remember(
    mut memory: ResMut<Memory>,
    window: Option<Single<&Window>>,
    overlays: Res<OverlaySwitches>,
    hint: Res<FirstLaunchHint>,
    tuning: Option<Res<LiveEditedBots>>,
    mut starts: MessageReader<BattleStarted>,
    mut notices: MessageWriter<Notice>,
    exit: MessageReader<AppExit>,
) {
    memory.size = window.map_or(memory.size, |window| window.size().round().as_uvec2().into());
    let mut now = WindowSettings { overlays: overlays.changes(), hint_seen: !hint.is_shown, ..memory.saved.clone() };
    let mut results = Vec::new();
    if now != memory.saved || !exit.is_empty() {
        now.size = memory.size;
        results.push(memory.save(SETTINGS, &now.text()));
        memory.saved = now;
    }
    if starts.read().count() > 0 || !exit.is_empty() {
        results
            .extend(tuning.and_then(|tuning| battle_text(&tuning.current)).map(|text| memory.save(LAST_BATTLE, &text)));
    }
    notices.write_batch(results.into_iter().filter_map(Result::err).map(Notice::new));
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tests::damaged;

    const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/format-1");

    #[test]
    fn settings_of_format_1_still_open_and_are_written_as_they_were() {
        let settings = WindowSettings::read(Path::new(FIXTURES)).unwrap();
        assert_eq!((settings.size(), settings.hint_seen), (UVec2::new(1600, 900), true));
        assert_eq!(
            OverlaySwitches::with(&settings.overlays).changes(),
            [("Aim".into(), true), ("Radar".into(), false)].into()
        );
        assert_eq!(ron::from_str(&settings.text()), Ok(settings));
    }

    #[test]
    fn damaged_settings_open_at_a_possible_size_or_name_their_file() {
        let folder = tempfile::tempdir().unwrap();
        for bytes in damaged(&std::fs::read(Path::new(FIXTURES).join(SETTINGS)).unwrap(), 100) {
            std::fs::write(folder.path().join(SETTINGS), bytes).unwrap();
            match WindowSettings::read(folder.path()) {
                Ok(settings) => assert!(settings.size().cmple(GREATEST_SIZE).all()),
                Err(why) => assert!(why.to_string().contains(SETTINGS), "{why}"),
            }
        }
    }
}
