//! Writing a tuned bot as a file that names its original.

use std::fmt::Write;
use std::path::{Path, absolute};

use super::shelf::name_of;
use crate::battle::Member;
use crate::bot::Value;
use crate::files::{self, BadInput};

/// The original and its comments stay as they are, so this refuses to write over it.
pub fn save_tuned(member: &Member, path: &Path) -> Result<(), BadInput> {
    let place = |path: &Path| path.canonicalize().or_else(|_| absolute(path)).unwrap_or_else(|_| path.into());
    let origin = &member.origin;
    if origin.files.iter().any(|file| place(file) == place(path)) {
        return Err(BadInput::in_file(path, "this is the bot that the tuned one is based on; choose another name"));
    }
    if !files::has_extension(path, "ron") {
        return Err(BadInput::in_file(path, "a tuned bot's file must end in `.ron`, even if it tunes a script"));
    }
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
        name_of(Path::new(&reference)),
        quoted(&reference)
    );
    for (path, value) in member.changes() {
        let value = if let Value::Name(name) = &value { quoted(name) } else { value.to_string() };
        writeln!(text, "        {}: {value},", quoted(&path)).expect("a string takes anything");
    }
    files::save(path, (text + "    },\n)\n").as_bytes())
}
