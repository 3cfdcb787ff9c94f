//! The overlay's palette.

use std::fmt;

use rules::{SideId, Tone};
use serde::Serialize;

/// Red, green, blue and opacity in sRGB, not premultiplied.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize)]
pub struct Colour(pub [u8; 4]);

const SIDES: [Colour; 6] = [
    Colour::rgb(0xff4d4d),
    Colour::rgb(0x3fa9ff),
    Colour::rgb(0xffe14a),
    Colour::rgb(0x3ddc84),
    Colour::rgb(0xc88bff),
    Colour::rgb(0xff8fc7),
];

impl Colour {
    /// Nothing.
    pub const CLEAR: Self = Self([0; 4]);
    /// Text and plain lines.
    pub const WHITE: Self = Self::rgb(0xffffff);
    /// Plates behind text, and the edging that keeps lines readable over a photograph.
    pub const INK: Self = Self::rgb(0x10141c);
    /// Neutrals, the dead, and whatever is ruled out.
    pub const GREY: Self = Self::rgb(0xb9c0cc);
    /// Good news.
    pub const GOOD: Self = Self::rgb(0x5ee6a0);
    /// Too far, or too close to call.
    pub const AMBER: Self = Self::rgb(0xffb020);
    /// Bad news.
    pub const BAD: Self = Self::rgb(0xff6b5e);
    /// Explosions.
    pub const BLAST: Self = Self::rgb(0xff7a1a);
    /// Shots.
    pub const SHOT: Self = Self::rgb(0xfff3a0);
    /// Movement.
    pub const MOVE: Self = Self::rgb(0x7fe7f2);

    /// An opaque colour written as `0xRRGGBB`.
    pub const fn rgb(hex: u32) -> Self {
        let [_, red, green, blue] = hex.to_be_bytes();
        Self([red, green, blue, 255])
    }

    /// A side's colour; grey for neutrals.
    pub fn of(side: Option<SideId>) -> Self {
        side.map_or(Self::GREY, |side| SIDES[usize::from(side.0) % SIDES.len()])
    }

    /// The colour with its opacity multiplied by `opacity`.
    pub fn faded(self, opacity: f32) -> Self {
        let [red, green, blue, alpha] = self.0;
        Self([red, green, blue, (f32::from(alpha) * opacity).round() as u8])
    }

    /// The colour a `share` of the way to `other`.
    pub fn towards(self, other: Self, share: f32) -> Self {
        let mix = |from: u8, to: u8| (f32::from(from) + (f32::from(to) - f32::from(from)) * share).round() as u8;
        Self(std::array::from_fn(|channel| mix(self.0[channel], other.0[channel])))
    }

    /// From 0 for clear to 1 for opaque.
    pub fn opacity(self) -> f32 {
        f32::from(self.0[3]) / 255.0
    }
}

impl From<Tone> for Colour {
    fn from(tone: Tone) -> Self {
        match tone {
            Tone::Plain => Self::WHITE,
            Tone::Good => Self::GOOD,
            Tone::Bad => Self::AMBER,
        }
    }
}

/// As in CSS, without the opacity: `#ff4d4d`.
impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{:02x}{:02x}{:02x}", self.0[0], self.0[1], self.0[2])
    }
}
