//! Ways to make a finished picture, or what is said of its table, harder.

use calibration::Table;
use tabletop::{Degrees, Inches};

use crate::{Optics, Scene, Tone};

/// A worse camera, or a less careful player.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Degradation {
    /// What it is, for a table of results.
    pub name: &'static str,
    /// What the picture is filmed through again.
    pub optics: Optics,
    /// How far each anchor is from its stated place.
    slip: Inches,
}

impl Degradation {
    /// Each one by itself, then all together.
    pub fn all() -> [Self; 6] {
        let none = Optics { blur: 0.0, noise: 0.0, ..Optics::default() };
        let washed = Tone { gamma: 3.5, contrast: 0.0 };
        [
            ("A hard tone curve", Optics { tone: Tone::HARD, ..none }, 0.0),
            ("A washed-out tone curve", Optics { tone: washed, ..none }, 0.0),
            ("0.8 px more blur", Optics { blur: 0.8, ..none }, 0.0),
            ("6 greys more noise", Optics { noise: 6.0, ..none }, 0.0),
            ("Anchors 0.25 in out", none, 0.25),
            ("Hard, blurred, noisy and out", Optics { tone: Tone::HARD, blur: 0.8, noise: 6.0, ..none }, 0.25),
        ]
        .map(|(name, optics, slip)| Self { name, optics, slip: Inches(slip) })
    }

    /// The table as the player would state it.
    pub fn misstate(&self, table: &Table) -> Table {
        let mut scene = Scene { anchors: table.anchors().to_vec(), ..Scene::skirmish(0, 0) };
        scene.misplace_anchors(1, self.slip, Degrees(0.0));
        table.with_anchors(scene.anchors).unwrap_or_else(|_| table.clone())
    }
}
