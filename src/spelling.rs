//! Words for messages: what a misspelt name was meant to be, and plurals.

/// Names longer than this are nobody's typing slip, and would be slow to compare.
const LONGEST_NAME: usize = 100;
/// A name is near if no more than this part of its letters would have to change.
const MOST_CHANGED: f64 = 0.35;
/// One name within another is near if it is at least this long.
const SHORTEST_PART: usize = 4;

/// The known name that is most like `typed`, if any is near enough to have been meant.
pub fn nearest<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed = typed.chars().take(LONGEST_NAME).collect::<String>().to_lowercase();
    let likeness = |name: &str| {
        let name = name.to_lowercase();
        let is_part =
            |part: &str, whole: &str| part.len() >= SHORTEST_PART.max(whole.len() / 4) && whole.contains(part);
        let (contained, alike) =
            (is_part(&typed, &name) || is_part(&name, &typed), strsim::normalized_damerau_levenshtein(&typed, &name));
        (contained || alike >= 1.0 - MOST_CHANGED).then_some(alike + if contained { 0.25 } else { 0.0 })
    };
    let near = known.into_iter().filter_map(|name| Some((name, likeness(name)?)));
    near.min_by(|(_, a), (_, b)| b.total_cmp(a)).map(|(name, _)| name)
}

/// The end of an error message, naming the nearest known name if there is any.
pub fn hint<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    nearest(typed, known).map(|name| format!("; did you mean `{name}`?")).unwrap_or_default()
}

/// "1 round" or "2 rounds".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_near_name_is_offered() {
        let meant = |typed| nearest(typed, ["duck", "human", "true-surfer", "knn", "sample.Walls"]);
        let near = ["duk", "Ture-Surfer", "surfer", "kmn", "walls"].map(meant);
        assert_eq!(near, ["duck", "true-surfer", "true-surfer", "knn", "sample.Walls"].map(Some));
        assert_eq!(["me.Main", "zebra", "x", "u", ""].map(meant), [None; 5]);
    }
}
