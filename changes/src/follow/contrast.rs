//! How unlike the ground round about it each cell of a picture is.

use tabletop::Inches;

use super::body::{Body, Silhouette};
use super::palette::{Palette, Tone};
use crate::change::Shaded;
use crate::plan::Perspective;
use crate::plane::{Cell, Plane, cells};

/// The ground has one palette for each tile of this side, taken from the tile and this much round it.
const TILE: Inches = Inches(2.0);
const SURROUNDINGS: Inches = Inches(1.5);
/// The whole table's palette makes up this share of it, for ground that only pieces cover there.
const TABLE_SHARE: f32 = 0.3;
/// Cells this near to a body are no ground. Those up to this near count for this little, as pieces may be wider than
/// is known.
const ON_BODY: Inches = Inches(0.12);
const NEAR_BODY: Inches = Inches(0.55);
const NEAR_WEIGHT: f32 = 0.08;
/// A tone that has this share of the ground is as likely a thing on it as not.
const RARE: f32 = 7e-4;

/// The tones of a picture, and how common each is in the ground there.
pub(super) struct Contrast {
    pub(super) tones: Plane<Tone>,
    pub(super) ground: Plane<f32>,
}

impl Contrast {
    /// For each of `pictures`, in the tiles that have a `wanted` cell. The ground is that of the first picture, in which
    /// `bodies` stand.
    pub(super) fn of<const N: usize>(
        pictures: [&Shaded; N],
        view: &Perspective,
        bodies: &[Body],
        wanted: impl Iterator<Item = Cell>,
    ) -> [Self; N] {
        let _stage = tracing::debug_span!("learn ground").entered();
        let size = view.grid.size;
        let mut contrasts =
            pictures.map(|_| Self { tones: Plane::filled(size, Tone::default()), ground: Plane::filled(size, 1.0) });
        let mut weights = pictures[0].colours.map(|colour| if colour.x.is_nan() { 0.0 } else { 1.0_f32 });
        for (by, weight) in [(NEAR_BODY, NEAR_WEIGHT), (ON_BODY, 0.0)] {
            for body in bodies {
                body.grown(by)
                    .silhouette(view)
                    .cells()
                    .for_each(|cell| weights.set(cell, weights.at(cell).min(weight)));
            }
        }
        let tone = |picture: &Shaded, cell: Cell| Tone::of(picture.colours.at(cell), picture.steepness.at(cell));
        let table = Palette::of(weights.cells(7).map(|cell| (tone(pictures[0], cell), weights.at(cell))));

        let tile = view.grid.steps(TILE);
        let mut tiles = Plane::filled((size / tile).add_scalar(1), false);
        wanted.for_each(|cell| tiles.set(cell / tile, true));
        let within = |at: Cell, by: i32, step| {
            cells(at.x * tile - by..(at.x + 1) * tile + by, at.y * tile - by..(at.y + 1) * tile + by, step)
        };
        let surrounding = tiles.dilated(1);
        for (picture, contrast) in pictures.iter().zip(&mut contrasts) {
            for at in tiles.cells(1).filter(|&at| surrounding.at(at)) {
                within(at, 0, 1).for_each(|cell| contrast.tones.set(cell, tone(picture, cell)));
            }
        }
        for at in tiles.cells(1).filter(|&at| tiles.at(at)) {
            let around = within(at, view.grid.steps(SURROUNDINGS), 2);
            let near = Palette::of(around.filter_map(|cell| Some((contrasts[0].tones.get(cell)?, weights.at(cell)))));
            for Self { tones, ground } in &mut contrasts {
                within(at, 0, 1).for_each(|cell| {
                    let tone = tones.at(cell);
                    ground.set(cell, near.share(tone) * (1.0 - TABLE_SHARE) + table.share(tone) * TABLE_SHARE);
                });
            }
        }
        contrasts
    }

    /// From 0 for plain ground to 1 for something on it.
    #[inline(always)]
    pub(super) fn at(&self, cell: Cell) -> f32 {
        RARE / (RARE + self.ground.at(cell))
    }

    /// The mean of that over an outline: how much a body there stands out.
    pub(super) fn of_outline(&self, outline: &Silhouette) -> f32 {
        outline.cells().map(|cell| self.at(cell)).sum::<f32>() / outline.steps.len().max(1) as f32
    }

    /// From 0 to 1: how much more like a piece with this `palette` the cell is than like the ground or anything else.
    #[inline(always)]
    pub(super) fn likeness(&self, cell: Cell, palette: &Palette) -> f32 {
        let share = palette.share(self.tones.at(cell));
        share / (share + self.ground.at(cell) + RARE)
    }
}
