//! The dialogs for opening a file, and for saving a replay or a bot.

use std::path::{Path, PathBuf};

use bevy_egui::egui::{Align2, Context, Vec2};
use egui_file_dialog::{DialogState, FileDialog, Filter};

use crate::app::session::Session;
use crate::battle::Member;
use crate::files::{BadInput, Saved};
use crate::replay::{EXTENSION, Timeline};
use crate::roster::save_tuned;

pub struct Files {
    dialog: FileDialog,
    purpose: Purpose,
}

enum Purpose {
    Open,
    SaveReplay(Timeline),
    SaveBot(Member),
}

/// What came of a dialog.
pub enum Done {
    Cancelled,
    Picked(PathBuf),
    Saved(String),
}

impl Files {
    pub fn open() -> Self {
        const KINDS: &str = "Replays, bots and battles";
        let extensions = [EXTENSION, "ron", "luau", "lua", "jar", "zip", "class", "java", "team", "battle"];
        let filter =
            Filter::new(move |path: &Path| extensions.iter().any(|kind| crate::files::has_extension(path, kind)));
        let mut dialog = dialog("Open").add_file_filter(KINDS, filter).default_file_filter(KINDS);
        dialog.pick_file();
        Self { dialog, purpose: Purpose::Open }
    }

    pub fn save_replay(session: &Session) -> Self {
        let name = format!("battle-{}.{EXTENSION}", session.timeline.header.seed);
        Self::save(dialog("Save the replay").default_file_name(&name), Purpose::SaveReplay(session.timeline.clone()))
    }

    /// Starts in `bots`, where a saved bot is found by its name.
    pub fn save_bot(member: Member) -> Self {
        let original = member.origin.name();
        let mut dialog = dialog("Save the tuned bot").default_file_name(&format!("{original}-tuned.ron"));
        if std::fs::create_dir_all("bots").is_ok() {
            dialog = dialog.initial_directory("bots".into());
        }
        Self::save(dialog, Purpose::SaveBot(member))
    }

    fn save(mut dialog: FileDialog, purpose: Purpose) -> Self {
        dialog.save_file();
        Self { dialog, purpose }
    }

    /// `None` while the dialog is open.
    pub fn show(&mut self, context: &Context) -> Option<Result<Done, BadInput>> {
        let path = match self.dialog.update(context).state() {
            DialogState::Open => return None,
            DialogState::Picked(path) => path,
            _ => return Some(Ok(Done::Cancelled)),
        };
        let saved = |saved: Saved| Done::Saved(format!("Saved {saved}."));
        Some(match &self.purpose {
            Purpose::Open => Ok(Done::Picked(path.clone())),
            Purpose::SaveReplay(timeline) => timeline.save(path).map(saved),
            Purpose::SaveBot(member) => save_tuned(member, path).map(saved),
        })
    }
}

fn dialog(title: &str) -> FileDialog {
    // Listing on a thread would finish unseen while the window sleeps.
    FileDialog::new()
        .title(title)
        .anchor(Align2::CENTER_CENTER, Vec2::ZERO)
        .default_size([720.0, 420.0])
        .load_via_thread(false)
}
