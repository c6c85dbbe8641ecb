//! Text as Java's tools write it: sources, and properties files.
//!
//! The `java-properties` crate refuses an escaped emoji and a comment with `\u` in it, and Java takes both.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use crate::files::{self, InputError};

const MAX_MEBIBYTES: u64 = 1;
const BLANKS: [char; 3] = [' ', '\t', '\x0c'];

/// The entries of a Java properties file. Values are trimmed, and empty ones are left out.
pub type JavaProperties = BTreeMap<String, String>;

pub fn read(path: &Path) -> Result<String, InputError> {
    File::open(path).and_then(text_of).map_err(|error| InputError::in_file(path, error))
}

/// Reads text as UTF-8, or as Latin-1 if it is not valid UTF-8. That is Java's rule for resource bundles.
pub fn text_of(reader: impl Read) -> io::Result<String> {
    let bytes = files::bytes_of(reader, MAX_MEBIBYTES)?;
    let encoding = if str::from_utf8(&bytes).is_ok() { encoding_rs::UTF_8 } else { encoding_rs::WINDOWS_1252 };
    Ok(files::with_plain_line_ends(&encoding.decode(&bytes).0))
}

/// Parses a properties file. An error comes with its line number, from 1.
pub fn properties(text: &str) -> Result<JavaProperties, (usize, String)> {
    let (mut properties, mut lines) =
        (JavaProperties::new(), (1..).zip(text.lines().map(|line| line.trim_start_matches(BLANKS))));
    while let Some((number, line)) = lines.next() {
        if line.is_empty() || line.starts_with(['#', '!']) {
            continue;
        }
        let mut line = line.to_owned();
        while line.chars().rev().take_while(|char| *char == '\\').count() % 2 == 1 {
            line.pop();
            line += lines.next().map_or("", |(_, more)| more);
        }
        let (key, value) = split(&line);
        let [key, value] =
            [key, value].map(|text| unescape(text).ok_or((number, "`\\u` needs four hex digits".into())));
        properties.insert(key?, value?.trim().into());
    }
    properties.retain(|_, value| !value.is_empty());
    Ok(properties)
}

/// A key ends at the first blank, `=` or `:` that is not escaped.
fn split(line: &str) -> (&str, &str) {
    let mut is_escaped = false;
    let end = line.find(|char| {
        let ends = !is_escaped && (BLANKS.contains(&char) || matches!(char, '=' | ':'));
        is_escaped = !is_escaped && char == '\\';
        ends
    });
    let (key, rest) = line.split_at(end.unwrap_or(line.len()));
    let rest = rest.trim_start_matches(BLANKS);
    (key, rest.strip_prefix(['=', ':']).unwrap_or(rest))
}

fn unescape(text: &str) -> Option<String> {
    let (mut units, mut chars) = (Vec::new(), text.chars());
    while let Some(char) = chars.next() {
        let char = match (char == '\\').then(|| chars.next()).flatten() {
            Some('u') => {
                units.push((0..4).try_fold(0, |unit, _| Some(unit << 4 | chars.next()?.to_digit(16)? as u16))?);
                continue;
            }
            Some('t') => '\t',
            Some('n') => '\n',
            Some('r') => '\r',
            Some('f') => '\x0c',
            escaped => escaped.unwrap_or(char),
        };
        units.extend_from_slice(char.encode_utf16(&mut [0; 2]));
    }
    Some(String::from_utf16_lossy(&units))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(bytes: &[u8]) -> Vec<(String, String)> {
        properties(&text_of(bytes).unwrap()).unwrap().into_iter().collect()
    }

    #[test]
    fn properties_are_read_as_java_reads_them() {
        let text = b"# C:\\users\\me \\\r! too\r a = Jos\xe9 \\uD83D\\uDE80\rb\\:c:one, \\\r   two\\\\\rd  4\re\rf=\\";
        let expected = [("a", "José 🚀"), ("b:c", "one, two\\"), ("d", "4")];
        assert_eq!(read(text), expected.map(|(key, value)| (key.into(), value.into())));
        assert_eq!(read("a=José".as_bytes()), read(b"a=Jos\xe9"));
        assert_eq!(properties("a=1\nb=C:\\users").unwrap_err().0, 2);
    }
}
