//! Tanks' colours.

use serde::{Deserialize, Serialize};

/// An sRGB colour, written `"#4cc9f0"`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(try_from = "String", into = "String")]
pub struct Colour(pub [u8; 3]);

/// Handed out to entries that have no colour, or one that is taken.
const PALETTE: [u32; 12] = [
    0x4cc9f0, 0xff9f43, 0xb388ff, 0x7bd88f, 0xff6b8b, 0xffe066, 0x5c8dff, 0xe8ecf4, 0x2ec4b6, 0xf78fe0, 0xc49a6c,
    0xb5e655,
];

/// Colours closer than this, by RGB distance, look the same on a small tank.
const TOO_ALIKE: f64 = 45.0;
/// The first two entries are kept this far apart even for an eye that cannot tell red from green.
const TOO_ALIKE_IN_A_DUEL: f64 = 90.0;

impl Colour {
    fn from_number(number: u32) -> Self {
        let [_, red, green, blue] = number.to_be_bytes();
        Self([red, green, blue])
    }

    /// `wanted` if it stands out from those `taken`, and otherwise one that does.
    pub fn distinct(wanted: Option<Self>, taken: &[Self]) -> Self {
        let clearance = |colour: &Self| taken.iter().map(|other| colour.distance(*other)).fold(f64::INFINITY, f64::min);
        let pale = (0..7u32.pow(3))
            .map(|index| Self([index / 49, index / 7 % 7, index % 7].map(|step| (255 - 28 * step) as u8)));
        let clear_to_all =
            |colour: &Self| !matches!(taken, [rival] if colour.blind_distance(*rival) < TOO_ALIKE_IN_A_DUEL);
        let mut choices = wanted.into_iter().chain(PALETTE.map(Self::from_number));
        let clear = choices.find(|colour| clearance(colour) >= TOO_ALIKE && clear_to_all(colour));
        clear.or_else(|| pale.max_by(|a, b| clearance(a).total_cmp(&clearance(b)))).expect("there are pale colours")
    }

    fn blind_distance(self, other: Self) -> f64 {
        let merged = |Self([red, green, blue])| {
            let yellow = (0.3 * f64::from(red) + 0.7 * f64::from(green)) as u8;
            Self([yellow, yellow, blue])
        };
        merged(self).distance(merged(other))
    }

    fn distance(self, other: Self) -> f64 {
        let squares = self.0.iter().zip(other.0).map(|(&a, b)| u32::from(a.abs_diff(b)).pow(2));
        f64::from(squares.sum::<u32>()).sqrt()
    }
}

impl TryFrom<String> for Colour {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let digits = text.strip_prefix('#').filter(|digits| digits.len() == 6 && !digits.starts_with('+'));
        let number = digits.and_then(|digits| u32::from_str_radix(digits, 16).ok());
        number.map(Self::from_number).ok_or("a colour is # and six hex digits, such as \"#4cc9f0\"")
    }
}

impl From<Colour> for String {
    fn from(Colour([red, green, blue]): Colour) -> Self {
        format!("#{red:02x}{green:02x}{blue:02x}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_duel_is_never_yellow_against_orange_or_red_against_green() {
        for pair in [[0xffd166, 0xff9f43], [0xff6b6b, 0x5cb85c]] {
            let [first, wanted] = pair.map(Colour::from_number);
            assert_eq!(Colour::distinct(Some(wanted), &[first]).0, [0x4c, 0xc9, 0xf0]);
        }
    }
}
