//! The one palette of the window, the pages, videos and reports. Each colour has one meaning.

use std::fmt;

use rules::{SideColour, Tone};
use serde::Serialize;

/// Red, green, blue and opacity in sRGB, not premultiplied.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize)]
pub struct Colour(pub [u8; 4]);

impl Colour {
    /// Nothing.
    pub const CLEAR: Self = Self([0; 4]);
    /// On the table: what is in hand, and its shots and measures.
    pub const WHITE: Self = Self::rgb(0xffffff);
    /// Plates behind text, and the edging that keeps lines readable over a photograph.
    pub const INK: Self = Self::rgb(0x10141c);
    /// Neutrals, the dead, and whatever is ruled out or came to nothing.
    pub const GREY: Self = Self::rgb(0xb9c0cc);
    /// Minifig yellow: the one thing to press next.
    pub const ACCENT: Self = Self::rgb(0xffcf33);
    /// It is allowed, or all is well.
    pub const GOOD: Self = Self::rgb(0x8cf0b4);
    /// It needs a look: a broken rule, a close call, or lasting trouble.
    pub const AMBER: Self = Self::rgb(0xffa347);
    /// Harm, or a failure.
    pub const BAD: Self = Self::rgb(0xff8078);
    /// Explosions.
    pub const BLAST: Self = Self::rgb(0xff6a13);
    /// Movement.
    pub const MOVE: Self = Self::rgb(0x7fe7f2);
    /// The baseplate behind everything.
    pub const BACKDROP: Self = Self::rgb(0x0f1b33);
    /// The baseplate of a map.
    pub const MAP: Self = Self::rgb(0x2b4a40);
    /// Bars and side panels.
    pub const PANEL: Self = Self::rgb(0x142648);
    /// Cards and menus.
    pub const CARD: Self = Self::rgb(0x1a3059);
    /// Buttons and chips at rest.
    pub const CONTROL: Self = Self::rgb(0x2b4a80);
    /// Behind whatever is switched on.
    pub const CHOSEN: Self = Self::rgb(0x0a1328);
    /// Hairlines.
    pub const LINE: Self = Self::rgb(0x3d5f9c);
    /// Running text.
    pub const TEXT: Self = Self::rgb(0xf3f6fc);
    /// Small print.
    pub const MUTED: Self = Self::rgb(0xb0c2e2);

    /// The palette as a style sheet's variables.
    pub fn style_sheet() -> String {
        let colours = [
            ("backdrop", Self::BACKDROP),
            ("ink", Self::INK),
            ("panel", Self::PANEL),
            ("card", Self::CARD),
            ("control", Self::CONTROL),
            ("chosen", Self::CHOSEN),
            ("line", Self::LINE),
            ("text", Self::TEXT),
            ("muted", Self::MUTED),
            ("accent", Self::ACCENT),
            ("good", Self::GOOD),
            ("warning", Self::AMBER),
            ("bad", Self::BAD),
        ];
        format!(":root {{ {} }}\n", colours.map(|(name, colour)| format!("--{name}: {colour};")).join(" "))
    }

    /// An opaque colour written as `0xRRGGBB`.
    pub const fn rgb(hex: u32) -> Self {
        let [_, red, green, blue] = hex.to_be_bytes();
        Self([red, green, blue, 255])
    }

    /// The colour paled until text in it reads on a dark plate.
    pub fn pale(self) -> Self {
        self.towards(Self::WHITE, 0.55)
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

/// They differ in lightness as well as in hue, so that colour-blind players can tell each from every other.
impl From<SideColour> for Colour {
    fn from(colour: SideColour) -> Self {
        Self::rgb(match colour {
            SideColour::Red => 0xf1361f,
            SideColour::Blue => 0x4691f5,
            SideColour::Yellow => 0xf7f564,
            SideColour::Green => 0x0cd77e,
            SideColour::Purple => 0x7d3cd7,
            SideColour::Pink => 0xfaa6eb,
        })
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

#[cfg(test)]
mod tests {
    use super::*;

    type Matrix = [[f64; 3]; 3];

    /// Full colour vision, and Machado, Oliveira and Fernandes's (2009) protanopia, deuteranopia and tritanopia.
    const EYES: [Matrix; 4] = [
        [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]],
        [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
        [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
        [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
    ];
    /// The two steps to Oklab, in which about 0.02 can just be seen.
    const OKLAB: [Matrix; 2] = [
        [[0.4122, 0.5363, 0.0514], [0.2119, 0.6807, 0.1074], [0.0883, 0.2817, 0.6300]],
        [[0.2105, 0.7936, -0.0041], [1.9780, -2.4286, 0.4506], [0.0259, 0.7828, -0.8087]],
    ];

    fn seen(colour: SideColour, eye: Matrix) -> [f64; 3] {
        let times = |matrix: Matrix, [a, b, c]: [f64; 3]| matrix.map(|row| row[0] * a + row[1] * b + row[2] * c);
        let linear = [0, 1, 2].map(|channel| (f64::from(Colour::from(colour).0[channel]) / 255.0).powf(2.2));
        times(OKLAB[1], times(OKLAB[0], times(eye, linear).map(|it| it.clamp(0.0, 1.0))).map(f64::cbrt))
    }

    #[test]
    fn no_two_sides_look_alike_to_a_colour_blind_player() {
        for (eye, (index, one)) in EYES.into_iter().flat_map(|eye| (0..).zip(SideColour::ALL).map(move |it| (eye, it)))
        {
            for &other in &SideColour::ALL[..index] {
                let gap = seen(one, eye).iter().zip(seen(other, eye)).map(|(a, b)| (a - b).powi(2)).sum::<f64>().sqrt();
                assert!(gap > 0.12, "{one:?} and {other:?} are {gap} apart");
            }
        }
    }
}
