//! Rewords RON's errors to say how to fix the commonest mistakes.

use ron::Error;

use crate::spelling;

/// `rest` is the file's text from where the parser stopped.
pub fn explain(error: &Error, rest: &str) -> String {
    let message = match (error, rest.trim_start().chars().next()) {
        (Error::NoSuchStructField { expected, found, .. }, _) => {
            return format!("there is no field `{found}` here{}", options_for(found, expected));
        }
        (Error::NoSuchEnumVariant { expected, found, outer }, _) => {
            return format!(
                "there is no `{found}` for {}{}",
                outer.as_deref().unwrap_or("this"),
                options_for(found, expected)
            );
        }
        (Error::Eof | Error::ExpectedComma | Error::ExpectedStructLikeEnd, None) => {
            "the file ends too soon: it must hold one whole `Bot(...)`, `Tuned(...)`, `Team(...)`, `Battle(...)` or `Situation(...)`, with every bracket closed"
        }
        (Error::ExpectedComma, Some('.')) | (Error::ExpectedInteger | Error::IntegerOutOfBounds, _) => {
            "expected a whole number, with no decimal point and no sign"
        }
        (Error::ExpectedComma, Some('(')) => "a mode has no brackets, as in `walls: Smooth`",
        (Error::ExpectedStructLike, _) => {
            "expected `(`, as in `Lock()`, `Distance(5)` or `field: (800, 600)`; a part needs its brackets even when they are empty"
        }
        (Error::ExpectedIdentifier | Error::SuggestRawIdentifier(_), _) => {
            "expected a name, with no quotes and not a number: a part as in `gun: Knn()`, or a field as in `Fixed(always: 2)`"
        }
        (Error::ExpectedAttribute, _) => "a comment starts with `//`",
        (Error::ExceededRecursionLimit, _) => "brackets are nested too deeply",
        (Error::ExpectedFloat, _) => "expected a number",
        (other, _) => return other.to_string(),
    };
    message.into()
}

fn options_for(found: &str, expected: &[&str]) -> String {
    match spelling::hint(found, expected.iter().copied()) {
        _ if expected.is_empty() => "; this part takes none".into(),
        hint => format!("{} Allowed: {}", if hint.is_empty() { "." } else { &hint }, expected.join(", ")),
    }
}
