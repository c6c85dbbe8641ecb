//! Quoting a word so that a shell passes it on unchanged.

/// PowerShell takes curly quotes for straight ones.
const SINGLE_QUOTES: [char; 5] = ['\'', '\u{2018}', '\u{2019}', '\u{201a}', '\u{201b}'];

pub fn for_sh(word: &str) -> String {
    shlex::try_quote(word).unwrap_or_default().into_owned()
}

pub fn for_powershell(word: &str) -> String {
    let is_plain = |char: char| char.is_alphanumeric() || r"_-./\:=+".contains(char);
    if !word.is_empty() && !word.starts_with('-') && word.chars().all(is_plain) {
        return word.into();
    }
    let doubled =
        word.chars().flat_map(|char| std::iter::repeat_n(char, 1 + usize::from(SINGLE_QUOTES.contains(&char))));
    format!("'{}'", String::from_iter(doubled))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn powershell_gets_quotes_only_around_words_that_it_would_change() {
        for plain in ["true-surfer", r"C:\robocode\robots\Zoë.jar", "1.movement.distance=400"] {
            assert_eq!(for_powershell(plain), plain);
        }
        let words = [r"C:\My bots\a.ron", "$HOME", "a,b", "@a", "-a.b", "", "it's", "it’s"];
        let quoted = [r"'C:\My bots\a.ron'", "'$HOME'", "'a,b'", "'@a'", "'-a.b'", "''", "'it''s'", "'it’’s'"];
        assert_eq!(words.map(for_powershell), quoted);
    }
}
