//! Writing a tuned or fitted bot, or a battle, as a file.

use std::path::Path;

use itertools::Itertools;
use ron::extensions::Extensions;
use ron::ser::PrettyConfig;
use serde::Serialize;

use super::BotLoader;
use super::file_index::BOTS_FOLDER;
use super::formats::{BattleFile, BotReference, StartPositionInFile, TeamMemberOverrides, TunedBotFile};
use crate::battle::{BattleEntry, BattleSetup, EnteredBot};
use crate::engine::RequestedStartPose;
use crate::files::{self, FormatVersion, InputError, OutputFileKind, SavedAndBackupPaths, place};
use crate::geometry::Angle;
use crate::rules::Physics;
use crate::rules::jrobots::JrobotsSettings;
use crate::tactics::BotDesign;

const TUNED_BOT: OutputFileKind = OutputFileKind {
    name: "a tuned bot",
    extension: "ron",
    is_ours: |opening| {
        files::text_of(opening, 1)
            .is_ok_and(|text| text.starts_with("// ") && text.contains(", tuned.\nTuned(\n    format: "))
    },
    is_precious: |_| true,
};

const FITTED_BOT: OutputFileKind = OutputFileKind {
    name: "a fitted bot",
    is_ours: |opening| {
        files::text_of(opening, 1)
            .is_ok_and(|text| text.starts_with("// ") && text.contains(", fitted.\nBot(\n    format: "))
    },
    ..TUNED_BOT
};

/// Refuses a path at which a new bot would replace or hide another bot, or that does not end in `.ron`.
fn check_name(member: &EnteredBot, path: &Path) -> Result<(), InputError> {
    let is_listed = place(path).parent().is_some_and(|folder| folder.ends_with(BOTS_FOLDER));
    let hides_it = is_listed
        && (member.origin.files.iter().map(|file| files::name_of(file)).chain([member.origin.reference.clone()]))
            .contains(&files::name_of(path));
    if hides_it || member.origin.files.iter().any(|file| place(file) == place(path)) {
        return Err(InputError::in_file(path, "this is the bot that the new one is based on; choose another name"));
    }
    let shipped = BotLoader::new(None).names().find(|name| **name == files::name_of(path)).map(|name| name.to_string());
    if let Some(name) = shipped.filter(|_| is_listed && !path.exists()) {
        return Err(InputError::in_file(
            path,
            format!("wavetank has a bot or preset named `{name}`; choose another name"),
        ));
    }
    if !files::has_extension(path, "ron") {
        return Err(InputError::in_file(path, "the new bot's file must end in `.ron`, even if it tunes a script"));
    }
    if let Some(script) =
        ["luau", "lua"].into_iter().find_map(|kind| files::find(path.parent()?, &files::name_of(path), kind))
    {
        return Err(InputError::in_file(path, format!("{} has that name already; choose another", script.display())));
    }
    Ok(())
}

/// Finds out before any work is done whether [`save_tuned`] would work.
pub fn check_can_save_tuned(member: &EnteredBot, path: &Path) -> Result<(), InputError> {
    check_name(member, path).and_then(|()| TUNED_BOT.check(path))
}

pub fn save_tuned(member: &EnteredBot, path: &Path) -> Result<SavedAndBackupPaths, InputError> {
    check_name(member, path)?;
    let origin = &member.origin;
    // A path in a file is relative to that file's folder.
    let reference = match origin.files.first().filter(|file| **file == Path::new(&origin.reference)) {
        Some(file) => path_as_seen_from(file, path),
        None => origin.reference.clone(),
    };

    let file = TunedBotFile {
        format: FormatVersion::CURRENT,
        bot: reference,
        colour: None,
        set: member.changes().into_iter().collect(),
    };
    TUNED_BOT.save(path, format!("// {}, tuned.\nTuned{}\n", origin.name(), text_of(&file)).as_bytes())
}

pub fn check_can_save_fitted(member: &EnteredBot, path: &Path) -> Result<(), InputError> {
    check_name(member, path).and_then(|()| FITTED_BOT.check(path))
}

/// Saves the whole of a design that was fitted from `member`, so that the file does not depend on that bot.
pub fn save_fitted(member: &EnteredBot, design: &BotDesign, path: &Path) -> Result<SavedAndBackupPaths, InputError> {
    check_name(member, path)?;
    let text = super::source::options().to_string_pretty(design, PrettyConfig::default().new_line("\n"));
    let text = text.map_err(|cause| InputError::in_file(path, cause))?;
    FITTED_BOT.save(path, format!("// {}, fitted.\nBot{text}\n", member.origin.name()).as_bytes())
}

/// The path of `file` as the file at `saved` must write it: relative to its own folder.
fn path_as_seen_from(file: &Path, saved: &Path) -> String {
    let (file, saved) = (place(file), place(saved));
    // On Windows, no relative path leads to another drive.
    let folder = saved.parent().filter(|folder| folder.components().next() == file.components().next());
    crate::files::portable(&folder.and_then(|folder| pathdiff::diff_paths(&file, folder)).unwrap_or(file))
}

/// The text of a battle file for this set-up, without its seed. It is `None` for a situation, or with a guest.
pub fn battle_text(setup: &BattleSetup) -> Option<String> {
    let file = battle_file(setup, None).filter(|_| setup.situation.is_none())?;
    Some(format!("Battle{}\n", text_of(&file)))
}

/// Paths are relative to the file that it will be `saved` as, or else absolute. It is `None` with a guest.
pub(super) fn battle_file(setup: &BattleSetup, saved: Option<&Path>) -> Option<BattleFile> {
    let Physics { rules, field, gun_cooling, inactivity_time, sentry_border, hide_names, .. } = setup.physics;
    let bots = setup.entries.iter().map(|entry| pick(entry, saved)).collect::<Option<_>>()?;
    let (format, rounds) = (FormatVersion::CURRENT, Some(setup.rounds));
    let common = BattleFile { format, bots, rounds, rules: Some(rules), ..BattleFile::default() };
    Some(match setup.physics.jrobots() {
        Some(JrobotsSettings { mode, calls, start_distance }) => {
            BattleFile { mode: Some(mode), calls: Some(calls), start_distance, ..common }
        }
        None => BattleFile {
            field: Some(field),
            gun_cooling: Some(gun_cooling),
            inactivity_time: Some(inactivity_time),
            sentry_border: Some(sentry_border),
            hide_names,
            fresh: setup.fresh,
            ..common
        },
    })
}

fn pick(entry: &BattleEntry, saved: Option<&Path>) -> Option<BotReference> {
    let written = |file: &Path| {
        saved.map_or_else(|| place(file).to_string_lossy().into(), |saved| path_as_seen_from(file, saved))
    };
    let reference = entry.reference.as_ref()?;
    let bot = Some(Path::new(reference)).filter(|file| file.exists()).map_or(reference.clone(), written);
    Some(if let [member] = &entry.members[..] {
        let (TeamMemberOverrides { set, start }, learned) = (member_overrides(member), member.learned.as_ref());
        let learned = learned.map(|file| written(file));
        BotReference { bot, set, start, droid: member.droid, learned, ..BotReference::default() }
    } else {
        BotReference {
            bot,
            members: (1..).zip(entry.members.iter().map(member_overrides)).collect(),
            ..BotReference::default()
        }
    })
}

/// A member's changed parameters and its start position.
fn member_overrides(member: &EnteredBot) -> TeamMemberOverrides {
    let RequestedStartPose { x, y, heading } = member.start;
    let start = (member.start != RequestedStartPose::default()).then_some(StartPositionInFile {
        x,
        y,
        heading: heading.map(Angle::degrees),
    });
    TeamMemberOverrides { set: member.changes().into_iter().collect(), start }
}

/// A file's fields in their brackets, as a person would write them.
pub(super) fn text_of(file: &impl Serialize) -> String {
    let options = ron::Options::default().with_default_extension(Extensions::IMPLICIT_SOME);
    options.to_string_pretty(file, PrettyConfig::default().new_line("\n").depth_limit(2)).expect("a file is plain data")
}
