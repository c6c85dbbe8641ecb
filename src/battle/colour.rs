//! Tanks' colours.

use serde::Deserialize;

/// An sRGB colour, written `"#4cc9f0"`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct Colour(pub [u8; 3]);

/// Handed out to entries that have no colour, or one that is taken.
const PALETTE: [u32; 12] = [
    0x4cc9f0, 0xff9f43, 0xb388ff, 0x7bd88f, 0xff6b8b, 0xffe066, 0x5c8dff, 0xe8ecf4, 0x2ec4b6, 0xf78fe0, 0xc49a6c,
    0xb5e655,
];

/// Colours nearer than this, as the distance between their channels, pass for the same on a small tank.
const TOO_ALIKE: f64 = 45.0;

impl Colour {
    fn from_number(number: u32) -> Self {
        let [_, red, green, blue] = number.to_be_bytes();
        Self([red, green, blue])
    }

    /// `wish` if it stands out from those `taken`, and otherwise one that does.
    pub fn distinct(wish: Option<Self>, taken: &[Self]) -> Self {
        let clearance = |colour: &Self| taken.iter().map(|other| colour.distance(*other)).fold(f64::INFINITY, f64::min);
        let pale = (0..7u32.pow(3))
            .map(|index| Self([index / 49, index / 7 % 7, index % 7].map(|step| (255 - 28 * step) as u8)));
        let clear =
            wish.into_iter().chain(PALETTE.map(Self::from_number)).find(|colour| clearance(colour) >= TOO_ALIKE);
        clear.or_else(|| pale.max_by(|a, b| clearance(a).total_cmp(&clearance(b)))).expect("there are pale colours")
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
