//! Writing a tuned bot, or a battle, as a file that names its originals.

use std::path::Path;

use itertools::Itertools;

use super::Roster;
use super::shelf::BOTS_FOLDER;
use crate::battle::{Entry, Member, Setup};
use crate::bot::Value;
use crate::engine::Wish;
use crate::files::{self, BadInput, OutputKind, Saved, place};
use crate::geometry::Angle;
use crate::rules::{Physics, RuleSet};

const TUNED_BOT: OutputKind = OutputKind {
    name: "a tuned bot",
    extension: "ron",
    is_ours: |opening| {
        files::text_of(opening, 1)
            .is_ok_and(|text| text.starts_with("// ") && text.contains(", tuned.\nTuned(\n    format: "))
    },
    is_precious: |_| true,
};

/// The original and its comments stay as they are.
fn check_name(member: &Member, path: &Path) -> Result<(), BadInput> {
    let is_listed = place(path).parent().is_some_and(|folder| folder.ends_with(BOTS_FOLDER));
    let hides_it = is_listed
        && (member.origin.files.iter().map(|file| files::name_of(file)).chain([member.origin.reference.clone()]))
            .contains(&files::name_of(path));
    if hides_it || member.origin.files.iter().any(|file| place(file) == place(path)) {
        return Err(BadInput::in_file(path, "this is the bot that the tuned one is based on; choose another name"));
    }
    let shipped = Roster::new(None).names().find(|name| **name == files::name_of(path)).map(|name| name.to_string());
    if let Some(name) = shipped.filter(|_| is_listed && !path.exists()) {
        return Err(BadInput::in_file(
            path,
            format!("wavetank has a bot or preset named `{name}`; choose another name"),
        ));
    }
    if !files::has_extension(path, "ron") {
        return Err(BadInput::in_file(path, "a tuned bot's file must end in `.ron`, even if it tunes a script"));
    }
    if let Some(script) =
        ["luau", "lua"].into_iter().find_map(|kind| files::find(path.parent()?, &files::name_of(path), kind))
    {
        return Err(BadInput::in_file(path, format!("{} has that name already; choose another", script.display())));
    }
    Ok(())
}

/// Finds out before any work is done whether [`save_tuned`] would work.
pub fn check_can_save_tuned(member: &Member, path: &Path) -> Result<(), BadInput> {
    check_name(member, path).and_then(|()| TUNED_BOT.check(path))
}

pub fn save_tuned(member: &Member, path: &Path) -> Result<Saved, BadInput> {
    check_name(member, path)?;
    let origin = &member.origin;
    // A path in a file is taken from that file's folder.
    let reference = match origin.files.first().filter(|file| **file == Path::new(&origin.reference)) {
        Some(file) => {
            let (file, saved) = (place(file), place(path));
            saved
                .parent()
                .and_then(|folder| pathdiff::diff_paths(&file, folder))
                .unwrap_or(file)
                .to_string_lossy()
                .into()
        }
        None => origin.reference.clone(),
    };

    let (name, bot, set) = (origin.name(), quoted(&reference), changes(member, 1));
    TUNED_BOT.save(
        path,
        format!("// {name}, tuned.\nTuned(\n    format: 1,\n    bot: {bot},\n    set: {set},\n)\n").as_bytes(),
    )
}

/// A battle file for the same battle on a new seed, unless a guest is in it.
pub fn battle_text(setup: &Setup) -> Option<String> {
    let pick = |entry: &Entry| {
        let reference = entry.reference.as_ref()?;
        let file = Some(Path::new(reference)).filter(|file| file.exists()).map(place);
        let mut fields =
            vec![format!("bot: {}", quoted(&file.as_ref().map_or(reference.into(), |file| file.to_string_lossy())))];
        if let [member] = &entry.members[..] {
            fields.extend(special(member));
            fields.extend(member.droid.then(|| "droid: true".into()));
            fields.extend(member.learned.iter().map(|file| format!("learned: {}", quoted(&file.to_string_lossy()))));
        } else {
            let members = (1..).zip(&entry.members).map(|(number, member)| (number, special(member).join(", ")));
            let members = members
                .filter(|(_, fields)| !fields.is_empty())
                .map(|(number, fields)| format!("{number}: ({fields})"));
            fields.push(format!("members: {{{}}}", members.format(", ")));
        }
        Some(format!("        ({}),\n", fields.join(", ")))
    };
    let bots: String = setup.entries.iter().map(pick).collect::<Option<_>>()?;
    let Physics { rules, field, gun_cooling, inactivity_time, sentry_border, hide_names, contest } = setup.physics;
    let mut fields = vec![format!("rounds: {}", setup.rounds), format!("rules: {rules:?}")];
    if rules == RuleSet::Jrobots {
        fields.extend([format!("mode: {:?}", contest.mode), format!("calls: {}", contest.calls)]);
        fields.extend(contest.start_distance.map(|distance| format!("start_distance: {distance}")));
    } else {
        fields.push(format!("field: {:?}", <(u32, u32)>::from(field)));
        fields.extend([format!("gun_cooling: {gun_cooling}"), format!("inactivity_time: {inactivity_time}")]);
        fields.extend([format!("sentry_border: {sentry_border}"), format!("hide_names: {hide_names}")]);
        fields.push(format!("fresh: {}", setup.fresh));
    }
    Some(format!("Battle(\n    format: 1,\n    bots: [\n{bots}    ],\n    {},\n)\n", fields.join(",\n    ")))
}

/// The fields for a member's tuning and its start, if it has them.
fn special(member: &Member) -> Vec<String> {
    let Wish { x, y, heading } = member.start;
    let [x, y, heading] =
        [x, y, heading.map(Angle::degrees)].map(|part| part.map_or("None".into(), |part| part.to_string()));
    let start = (member.start != Wish::default()).then(|| format!("start: (x: {x}, y: {y}, heading: {heading})"));
    (!member.changes().is_empty()).then(|| format!("set: {}", changes(member, 2))).into_iter().chain(start).collect()
}

fn quoted(text: &str) -> String {
    ron::to_string(text).expect("any text can be written")
}

/// A member's changed values, as a map that is `depth` levels in.
fn changes(member: &Member, depth: usize) -> String {
    let indent = "    ".repeat(depth);
    let line = |(path, value): (String, Value)| {
        let value = if let Value::Name(name) = &value { quoted(name) } else { value.to_string() };
        format!("{indent}    {}: {value},\n", quoted(&path))
    };
    format!("{{\n{}{indent}}}", member.changes().into_iter().map(line).join(""))
}
