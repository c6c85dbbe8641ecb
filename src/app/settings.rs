//! What the window remembers from one run to the next: its size, its view and overlays, its preferences and the last battle.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

use super::notice::Notice;
use super::overlays::{OverlayChanges, OverlaySwitches};
use super::panels::FirstLaunchHint;
use super::session::{BattleStarted, LiveEditedBots};
use crate::battle::BattleSetup;
use crate::files::{self, FormatVersion, InputError};
use crate::roster::{BotLoader, battle_text};
use crate::view::View;

const SETTINGS: &str = "window.ron";
const LAST_BATTLE: &str = "last-battle.ron";
pub const LEAST_SIZE: UVec2 = UVec2::new(480, 320);
/// The largest size to restore. Any graphics card can draw it at a scale factor of 2.
const GREATEST_SIZE: UVec2 = UVec2::splat(4096);

/// What the window remembers between runs, as `window.ron` has it.
#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct WindowSettings {
    format: FormatVersion<2>,
    /// The window's size in logical pixels, whatever the screen's scale factor.
    #[default((1280, 720))]
    size: (u32, u32),
    pub view: View,
    pub views: OverlayChanges,
    /// Format 1 had one set of switches, which becomes the Surfing view's.
    #[serde(skip_serializing)]
    overlays: BTreeMap<String, bool>,
    pub preferences: Preferences,
    pub hint_seen: bool,
}

/// What the Settings menu sets.
#[derive(Resource, Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Preferences {
    /// From 0 to 100.
    #[default(60)]
    pub volume: u32,
    pub is_muted: bool,
    /// In percent. `None` follows the size of the window.
    pub interface_size: Option<u32>,
    /// Whether the Watch view's camera follows the action, and whether it slows down for the last hit.
    #[default(true)]
    pub follow: bool,
    #[default(true)]
    pub slow_motion: bool,
}

/// The user's folder of settings, if they have one.
pub fn folder() -> Option<PathBuf> {
    files::own_folders().ok().map(|folders| folders.settings)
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
        let mut settings: Self =
            ron::from_str(&files::read_text(&file, 1)?).map_err(|error| InputError::in_file(&file, error))?;
        if !settings.overlays.is_empty() {
            settings.views.insert(View::Surfing, std::mem::take(&mut settings.overlays));
        }
        Ok(settings)
    }

    pub fn size(&self) -> UVec2 {
        UVec2::from(self.size).clamp(LEAST_SIZE, GREATEST_SIZE)
    }

    fn text(&self) -> String {
        ron::ser::to_string_pretty(&Self { format: FormatVersion::CURRENT, ..self.clone() }, default())
            .expect("settings are plain data")
            + "\n"
    }
}

pub fn plugin(folder: PathBuf, settings: WindowSettings) -> impl Plugin {
    move |app: &mut App| {
        app.insert_resource(Memory {
            folder: folder.clone(),
            saved: settings.clone(),
            latest: settings.clone(),
            battle: None,
        })
        .add_systems(Last, remember);
    }
}

/// What is to be remembered. It is saved when this is dropped too, since Cmd+Q on macOS leaves no last frame.
#[derive(Resource)]
struct Memory {
    folder: PathBuf,
    saved: WindowSettings,
    latest: WindowSettings,
    battle: Option<BattleSetup>,
}

impl Memory {
    fn save_settings(&mut self) -> Result<(), InputError> {
        self.saved = self.latest.clone();
        files::save_own(&self.folder.join(SETTINGS), self.saved.text().as_bytes())
    }

    fn save_battle(&self) -> Result<(), InputError> {
        let text = self.battle.as_ref().and_then(battle_text);
        text.map_or(Ok(()), |text| files::save_own(&self.folder.join(LAST_BATTLE), text.as_bytes()))
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        let _ = (self.save_settings(), self.save_battle());
    }
}

/// Saves each change and each new battle at once, but none while a slider is held. The size and tuning wait for exit.
fn remember(
    mut memory: ResMut<Memory>,
    window: Option<Single<&Window>>,
    overlays: Res<OverlaySwitches>,
    preferences: Res<Preferences>,
    mouse: Res<ButtonInput<MouseButton>>,
    hint: Res<FirstLaunchHint>,
    tuning: Option<Res<LiveEditedBots>>,
    mut starts: MessageReader<BattleStarted>,
    mut notices: MessageWriter<Notice>,
) {
    let now = WindowSettings {
        view: Some(overlays.view).filter(|view| *view != View::Driving).unwrap_or(memory.saved.view),
        views: overlays.changes(),
        preferences: preferences.clone(),
        hint_seen: !hint.is_shown,
        ..memory.saved.clone()
    };
    let is_due = now != memory.saved && !mouse.pressed(MouseButton::Left);
    let size = window.map_or(memory.latest.size, |window| window.size().round().as_uvec2().into());
    memory.latest = WindowSettings { size, ..now };
    if tuning.as_ref().is_none_or(Res::is_changed) {
        memory.battle = tuning.map(|tuning| tuning.current.clone());
    }
    let results = [is_due.then(|| memory.save_settings()), (starts.read().count() > 0).then(|| memory.save_battle())];
    notices.write_batch(results.into_iter().flatten().filter_map(Result::err).map(Notice::new));
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::RuleSet;
    use crate::tests::damaged;

    const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/format-1");

    #[test]
    fn settings_of_format_1_keep_their_switches_in_the_surfing_view() {
        let settings = WindowSettings::read(Path::new(FIXTURES)).unwrap();
        assert_eq!((settings.size(), settings.hint_seen), (UVec2::new(1600, 900), true));
        let switches = OverlaySwitches::with(settings.view, &settings.views);
        let shown: Vec<_> = switches.shown(RuleSet::Classic).map(|overlay| overlay.name).collect();
        assert_eq!(shown, ["Waves", "Danger", "Paths", "Shadows", "Aim", "Risk"]);
        let written: WindowSettings = ron::from_str(&settings.text()).unwrap();
        assert_eq!(written, WindowSettings { format: FormatVersion::CURRENT, ..settings });
    }

    #[test]
    fn settings_of_format_2_open_and_are_written_as_they_were() {
        let folder = Path::new(FIXTURES).with_file_name("format-2");
        let settings = WindowSettings::read(&folder).unwrap();
        let Preferences { volume, interface_size, follow, .. } = settings.preferences;
        assert_eq!((settings.view, volume, interface_size, follow), (View::Watch, 35, Some(125), false));
        assert_eq!(settings.text(), std::fs::read_to_string(folder.join(SETTINGS)).unwrap());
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
