//! Writing a tuned bot as a file that names its original.

use std::fmt::Write;
use std::path::Path;

use super::formats::File;
use super::source::Source;
use crate::battle::Member;
use crate::bot::Value;
use crate::files::{self, BadInput, place};

/// The original and its comments stay as they are.
fn check_name(member: &Member, path: &Path) -> Result<(), BadInput> {
    if member.origin.files.iter().any(|file| place(file) == place(path)) {
        return Err(BadInput::in_file(path, "this is the bot that the tuned one is based on; choose another name"));
    }
    if !files::has_extension(path, "ron") {
        return Err(BadInput::in_file(path, "a tuned bot's file must end in `.ron`, even if it tunes a script"));
    }
    if let Some(script) = ["luau", "lua"].map(|kind| path.with_extension(kind)).into_iter().find(|file| file.exists()) {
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
            let beside = saved.parent().and_then(|folder| file.strip_prefix(folder).ok());
            beside.unwrap_or(&file).to_string_lossy().into()
        }
        None => origin.reference.clone(),
    };

    let quoted = |text: &str| ron::to_string(text).expect("any text can be written");
    let mut text = format!(
        "// {}, tuned.\nTuned(\n    format: 1,\n    bot: {},\n    set: {{\n",
        origin.name(),
        quoted(&reference)
    );
    for (path, value) in member.changes() {
        let value = if let Value::Name(name) = &value { quoted(name) } else { value.to_string() };
        writeln!(text, "        {}: {value},", quoted(&path)).expect("a string takes anything");
    }
    files::save(path, (text + "    },\n)\n").as_bytes())
}
