//! Luau's errors, worded for a bot's author.

use mlua::Error;

use super::sandbox::MEMORY_MEBIBYTES;
use crate::bot::BotError;
use crate::hosts::reports::printable;

const MAX_MESSAGE_CHARS: usize = 500;
const MAX_FRAMES: usize = 8;

/// A script that does not compile, and the line at fault.
#[derive(Debug)]
pub struct LuauSyntaxError {
    /// The line's number, from 1.
    pub line: usize,
    pub message: String,
}

impl From<Error> for LuauSyntaxError {
    fn from(error: Error) -> Self {
        let text = cause(&error);
        let parts = text.split_once(": ").and_then(|(line, message)| Some((line.parse().ok()?, message)));
        let (line, message) = parts.unwrap_or((1, &text));
        Self { line, message: message.into() }
    }
}

/// An error with its file and line, and the script's own frames of `traceback` beneath.
pub fn fault(error: &Error, traceback: &str, file: &str, runtime: &str) -> BotError {
    let mut frames: Vec<_> = traceback.lines().filter(|frame| frame.starts_with(file)).collect();
    // Recursion repeats the same frame many times.
    frames.dedup();
    let cause = cause(error);
    let bare = cause.strip_prefix(runtime).and_then(|rest| rest.split_once(": ")).map_or(&*cause, |(_, bare)| bare);
    let message = printable(bare, MAX_MESSAGE_CHARS);
    let place = frames.first().map_or(file, |frame| frame.split(" function ").next().unwrap_or(frame));
    let mut text = if message.starts_with(file) { message } else { format!("{place}: {message}") };
    for frame in frames.into_iter().take(MAX_FRAMES) {
        text = text + "\n  at " + &frame.replace(" function ", ", in ");
    }
    BotError(text)
}

/// An error's message, without the layers that mlua wraps it in.
pub fn cause(error: &Error) -> String {
    match error {
        Error::CallbackError { cause: inner, .. } => cause(inner),
        Error::BadArgument { pos, cause: inner, .. } => format!("argument {pos}: {}", cause(inner)),
        Error::WithContext { context, cause: inner } => format!("{context}: {}", cause(inner)),
        Error::FromLuaConversionError { from, to, .. } => {
            let wanted = match to.to_lowercase() {
                name if name.contains("table") || name.contains("vec") => "a table",
                name if name.contains("str") => "a string",
                name if name.starts_with(['u', 'i']) => "a whole number that is not negative",
                _ => "a number",
            };
            format!("expected {wanted}, got {}", if *from == "integer" { "number" } else { from })
        }
        Error::MemoryError(_) => format!("out of memory: a script may use {MEMORY_MEBIBYTES} MiB"),
        Error::RuntimeError(text) => text.split("\nstack traceback:").next().unwrap_or(text).into(),
        Error::SyntaxError { message, .. } => message.clone(),
        other => other.to_string(),
    }
}
