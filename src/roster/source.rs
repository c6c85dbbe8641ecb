//! A file's text, and errors that point into it.

use std::fmt;
use std::fmt::Display;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use ron::error::Position;
use ron::extensions::Extensions;
use ron::value::RawValue;
use serde::de::{DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};

use super::formats::BotOrBattleFile;
use super::robocode::{JavaRobotCatalogue, RobotOrTeam};
use super::wording::explain;
use crate::battle::BotReloadSource;
use crate::bot::BotRecipe;
use crate::files::{self, InputError, has_extension, name_of};
use crate::hosts::java::java_text;
use crate::hosts::luau::LuauBotRecipe;
use crate::hosts::royale::RoyaleBotFolder;

const MAX_MEBIBYTES: u64 = 1;
pub const SITUATION_EXTENSION: &str = "situation";
/// Room for the longest tape, in Base64.
const MAX_SITUATION_MEBIBYTES: u64 = 48;
/// The deepest nesting in a RON file. It is far more than any real file needs, and too little to overflow the stack.
const MAX_DEPTH: usize = 48;
const MAX_MARKED_CHARS: usize = 100;

/// The text of a bot, team or battle file, and where it came from, so that an error can point into it.
pub struct SourceFileText {
    /// The name that the file's bot has in a battle.
    pub name: String,
    pub path: PathBuf,
    pub text: String,
    pub origin: BotReloadSource,
    pub language: SourceLanguage,
}

/// How a file's text is to be read.
pub enum SourceLanguage {
    Ron,
    Luau,
    /// A registered bot has no file, and its text is its description.
    Rust(Arc<dyn BotRecipe>),
    /// A Java robot's or team's text is its description too.
    Java(Box<RobotOrTeam>),
    RobocodeBattle,
    Royale(Arc<RoyaleBotFolder>),
}

impl SourceLanguage {
    pub fn of(path: &Path) -> Option<Self> {
        let script = has_extension(path, "luau") || has_extension(path, "lua");
        let battle = has_extension(path, "battle").then_some(Self::RobocodeBattle);
        let ron = has_extension(path, "ron") || has_extension(path, SITUATION_EXTENSION);
        script.then_some(Self::Luau).or(ron.then_some(Self::Ron)).or(battle)
    }
}

impl SourceFileText {
    /// A file with no known extension is taken for RON.
    pub fn new(path: PathBuf, text: String, origin: BotReloadSource) -> Self {
        Self {
            name: name_of(&path),
            language: SourceLanguage::of(&path).unwrap_or(SourceLanguage::Ron),
            path,
            text,
            origin,
        }
    }

    pub fn read(path: &Path) -> Result<Self, InputError> {
        let origin = BotReloadSource { reference: path.to_string_lossy().into(), files: vec![path.into()] };
        if RoyaleBotFolder::could_be_at(path) {
            let folder = match RoyaleBotFolder::read(path) {
                Ok(folder) => folder,
                Err(error) => {
                    // It may be a Java project instead.
                    let robots = if path.is_dir() { JavaRobotCatalogue::in_project(path) } else { Vec::new() };
                    let robot = if robots.is_empty() { Err(error) } else { RobotOrTeam::choose(path, robots) };
                    return Ok(Self::of_item(robot?, &origin.reference));
                }
            };
            let (name, text) = (folder.name(), folder.description());
            let origin = BotReloadSource { files: Vec::new(), ..origin };
            return Ok(Self {
                name,
                path: path.into(),
                text,
                origin,
                language: SourceLanguage::Royale(Arc::new(folder)),
            });
        }
        if RobotOrTeam::is_in(path) {
            return Ok(Self::of_item(RobotOrTeam::read(path)?, &origin.reference));
        }
        let limit = if has_extension(path, SITUATION_EXTENSION) { MAX_SITUATION_MEBIBYTES } else { MAX_MEBIBYTES };
        let text = if has_extension(path, "battle") { java_text::read(path) } else { files::read_text(path, limit) };
        Ok(Self::new(path.into(), text?, origin))
    }

    pub fn of_item(item: RobotOrTeam, reference: &str) -> Self {
        let (path, text) = (item.file.clone(), item.description.clone());
        let origin = BotReloadSource { reference: reference.into(), files: vec![path.clone()] };
        Self { name: name_of(&path), path, text, origin, language: SourceLanguage::Java(Box::new(item)) }
    }

    /// The folder that the file's relative paths start from.
    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(Path::new(""))
    }

    /// The file's opening comment, up to its first blank line.
    pub fn description(&self) -> String {
        let marker = match self.language {
            SourceLanguage::Ron => "//",
            SourceLanguage::Luau => "--",
            SourceLanguage::RobocodeBattle => "#",
            SourceLanguage::Rust(_) | SourceLanguage::Java(_) | SourceLanguage::Royale(_) => "",
        };
        let opening = self.text.lines().map(str::trim).skip_while(|line| line.is_empty() || line.starts_with("--!"));
        let comment = opening.map_while(|line| line.strip_prefix(marker).filter(|line| !line.starts_with("[[")));
        let lines =
            comment.map(|line| line.trim_start_matches(['/', '!', '-']).trim()).take_while(|line| !line.is_empty());
        lines.collect::<Vec<_>>().join(" ").replace(char::is_control, " ")
    }

    pub fn parse(&self) -> Result<BotOrBattleFile, InputError> {
        match &self.language {
            SourceLanguage::Ron => options().from_str(&self.text).map_err(|error| {
                let span = self.offset(error.span.start)..self.offset(error.span.end);
                self.error(span.clone(), explain(&error.code, &self.text[span.end..]))
            }),
            SourceLanguage::Luau => LuauBotRecipe::load(&self.path.to_string_lossy(), &self.text)
                .map(|script| BotOrBattleFile::Script(Box::new(script)))
                .map_err(|error| self.error_on_line(error.line, &error.message)),
            SourceLanguage::Rust(recipe) => Ok(BotOrBattleFile::Compiled(recipe.clone())),
            SourceLanguage::Java(item) => Ok(BotOrBattleFile::Robocode(item.clone())),
            SourceLanguage::Royale(folder) => Ok(BotOrBattleFile::Royale(folder.clone())),
            SourceLanguage::RobocodeBattle => Ok(BotOrBattleFile::RobocodeBattle),
        }
    }

    /// An error about a line, counted from 1. For a blank line or one past the end, it marks the last text before it.
    pub fn error_on_line(&self, line: usize, message: impl Display) -> InputError {
        let lines = self.text.lines().take(line).map(str::trim).filter(|line| !line.is_empty());
        self.error_in(lines.last().unwrap_or(&self.text[..0]), message)
    }

    /// An error about the value at a path of field names and list positions (from 1), or at as much of it as exists.
    pub fn error_at<'a>(&self, path: impl IntoIterator<Item = &'a str>, message: impl Display) -> InputError {
        let mut text = RawValue::from_ron(&self.text).map_or(self.text.as_str(), |value| value.trim().get_ron());
        for step in path {
            match options().from_str_seed(text, Child(step)) {
                Ok(Some(child)) => text = child.trim().get_ron(),
                _ => break,
            }
        }
        self.error_in(text, message)
    }

    /// An error about the first line of `text`, which must be a slice of `self.text`.
    fn error_in(&self, text: &str, message: impl Display) -> InputError {
        let start = text.as_ptr().addr() - self.text.as_ptr().addr();
        self.error(start..start + text.lines().next().map_or(0, str::len), message)
    }

    fn error(&self, span: Range<usize>, message: impl Display) -> InputError {
        let path = self.path.to_string_lossy();
        // A long line is cut down to the part that is marked.
        let marked: usize = self.text[span.clone()].chars().take(MAX_MARKED_CHARS).map(char::len_utf8).sum();
        let span = span.start..span.start + marked;
        let snippet = Snippet::source(&self.text).path(&path).annotation(AnnotationKind::Primary.span(span));
        let message: String = message.to_string().chars().take(400).collect();
        InputError::new(Renderer::plain().render(&[Level::ERROR.no_name().primary_title(message).element(snippet)]))
    }

    fn offset(&self, Position { line, col }: Position) -> usize {
        let line_start: usize = self.text.split_inclusive('\n').take(line - 1).map(str::len).sum();
        line_start + self.text[line_start..].chars().take(col - 1).map(char::len_utf8).sum::<usize>()
    }
}

/// Lets files write `TrueSurf(distance: 500)` and `seed: 7`, without the extra brackets and `Some`.
pub fn options() -> ron::Options {
    let extensions = Extensions::UNWRAP_VARIANT_NEWTYPES | Extensions::IMPLICIT_SOME;
    ron::Options::default().with_default_extension(extensions).with_recursion_limit(MAX_DEPTH)
}

/// Finds the text of one field of a struct or map, or of one item of a list.
struct Child<'a>(&'a str);

impl<'de> DeserializeSeed<'de> for Child<'_> {
    type Value = Option<&'de RawValue>;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Child<'_> {
    type Value = Option<&'de RawValue>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a struct, a map or a list")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        let mut found = None;
        while let Some((key, value)) = map.next_entry::<String, _>()? {
            found = found.or((key == self.0).then_some(value));
        }
        Ok(found)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Self::Value, A::Error> {
        let items: Vec<&RawValue> = std::iter::from_fn(|| list.next_element().transpose()).collect::<Result<_, _>>()?;
        // A list of segments is addressed by axis: `wall_distance` is `WallDistance(3)`.
        let name = self.0.replace('_', "") + "(";
        let named = || items.iter().rfind(|item| item.trim().get_ron().to_lowercase().starts_with(&name));
        Ok(self.0.parse::<usize>().map_or_else(|_| named(), |number| items.get(number.wrapping_sub(1))).copied())
    }
}
