//! Writing a tuned bot, or a battle, as a file that names its originals.

use std::path::Path;

use itertools::Itertools;

use super::formats::File;
use super::shelf::BOTS_FOLDER;
use super::source::Source;
use crate::battle::{Entry, Member, Setup};
use crate::bot::Value;
use crate::files::{self, BadInput, place};
use crate::rules::{Physics, RuleSet};

/// The original and its comments stay as they are.
fn check_name(member: &Member, path: &Path) -> Result<(), BadInput> {
    let hides_it = place(path).parent().is_some_and(|folder| folder.ends_with(BOTS_FOLDER))
        && (member.origin.files.iter().map(|file| files::name_of(file)).chain([member.origin.reference.clone()]))
            .contains(&files::name_of(path));
    if hides_it || member.origin.files.iter().any(|file| place(file) == place(path)) {
        return Err(BadInput::in_file(path, "this is the bot that the tuned one is based on; choose another name"));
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

/// For when there is nobody to ask: whether [`save_tuned`] would work, and replace nothing but another tuned bot.
pub fn check_can_save_tuned(member: &Member, path: &Path) -> Result<(), BadInput> {
    check_name(member, path)?;
    if path.is_file() && !matches!(Source::read(path)?.parse(), Ok(File::Tuned(_))) {
        return Err(BadInput::in_file(path, "this file exists, and is not a tuned bot; choose another name"));
    }
    files::check_can_write(path)
}

pub fn save_tuned(member: &Member, path: &Path) -> Result<(), BadInput> {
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
    files::save(
        path,
        format!("// {name}, tuned.\nTuned(\n    format: 1,\n    bot: {bot},\n    set: {set},\n)\n").as_bytes(),
    )
}

/// A battle file for the same battle on a new seed, unless a guest is in it. A team's tuning is left out.
pub fn battle_text(setup: &Setup) -> Option<String> {
    let pick = |entry: &Entry| {
        let (reference, mut fields) = (entry.reference.as_ref()?, Vec::new());
        let file = Some(Path::new(reference)).filter(|file| file.exists()).map(place);
        fields.push(format!("bot: {}", quoted(&file.as_ref().map_or(reference.into(), |file| file.to_string_lossy()))));
        if let [member @ Member { start, .. }] = &entry.members[..] {
            fields.extend(entry.is_tuned().then(|| format!("set: {}", changes(member, 2))));
            fields.extend(member.droid.then(|| "droid: true".into()));
            let spot = start.position().zip(start.heading);
            fields.extend(
                spot.map(|(at, heading)| format!("start: (x: {}, y: {}, heading: {})", at.x, at.y, heading.degrees())),
            );
        }
        Some(format!("        ({}),\n", fields.join(", ")))
    };
    let bots: String = setup.entries.iter().map(pick).collect::<Option<_>>()?;
    let Physics { rules, field, gun_cooling, inactivity_time, contest, .. } = setup.physics;
    let mut fields = vec![format!("rounds: {}", setup.rounds), format!("rules: {rules:?}")];
    if rules == RuleSet::Jrobots {
        fields.extend([format!("mode: {:?}", contest.mode), format!("calls: {}", contest.calls)]);
        fields.extend(contest.start_distance.map(|distance| format!("start_distance: {distance}")));
    } else {
        fields.push(format!("field: {:?}", <(u32, u32)>::from(field)));
        fields.extend([format!("gun_cooling: {gun_cooling}"), format!("inactivity_time: {inactivity_time}")]);
    }
    Some(format!("Battle(\n    format: 1,\n    bots: [\n{bots}    ],\n    {},\n)\n", fields.join(",\n    ")))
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
