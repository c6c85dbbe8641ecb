//! Words for messages: what a misspelt name was meant to be, and plurals.

/// Names longer than this are nobody's typing slip, and would be slow to compare.
const LONGEST_NAME: usize = 100;

/// The known name that is most like `typed`.
pub fn nearest<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed = typed.chars().take(LONGEST_NAME).collect::<String>().to_lowercase();
    let likeness = |name: &str| {
        let name = name.to_lowercase();
        let contained = name.contains(&typed) || typed.contains(&name);
        strsim::normalized_damerau_levenshtein(&typed, &name) + if contained { 0.25 } else { 0.0 }
    };
    known.into_iter().min_by(|a, b| likeness(b).total_cmp(&likeness(a)))
}

/// The end of an error message, naming the nearest known name if there is any.
pub fn hint<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    nearest(typed, known).map(|name| format!("; did you mean `{name}`?")).unwrap_or_default()
}

/// "1 round" or "2 rounds".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
