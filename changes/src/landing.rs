//! The dice that have landed between two pictures.

use std::ops::Range;

use image::RgbaImage;
use pips::{Area, Die};
use vision::Frame;

use crate::change::Change;
use crate::plan::{Colour, binned};
use crate::plane::{Cell, Plane, Spot, cell_of, cells_around};

/// Pictures are compared in about this many cells at most, in which a die on a table is five or six across.
const CELLS: f32 = 250_000.0;
/// Light is taken to be even over so many cells.
const EVEN_LIGHT: i32 = 10;
/// A cell has changed from this strength, which a die of the ground's own colour has too.
const CHANGED: f32 = 0.2;
/// A die changes at least so many cells, and this share of those at its top.
const LEAST_CELLS: usize = 4;
const CHANGED_TOP: f32 = 0.15;
/// A die that shows the same within this share of its edge is the same die.
const SAME_PLACE: f32 = 0.35;
/// Where nothing says how large a die is: its edge is at least so many pixels, and this share of the picture's side.
const LEAST_EDGE: f32 = 11.0;
const LEAST_SHARE: f32 = 1.0 / 110.0;

/// Every pipped die in a picture, from left to right.
pub fn dice_in(picture: &Frame) -> Vec<Die> {
    let picture = picture.rgba();
    pips::read(&picture, &[Area::of(&picture)], any_edge(&picture))
}

/// Those that are new since an earlier picture of the same size from the same spot.
pub fn landed(before: &Frame, after: &Frame) -> Vec<Die> {
    let (before, after) = (Still::of(before), Still::of(after));
    let changed = after.changed_since(&before, Spot::zeros());
    let mut dice = after.dice_on(&changed, &after.areas(&changed), any_edge(&after.picture));
    dice.retain(|die| !before.has(die, Spot::zeros()));
    dice
}

fn any_edge(picture: &RgbaImage) -> Range<f32> {
    let size = Area::of(picture).size();
    (size.product().sqrt() * LEAST_SHARE).max(LEAST_EDGE)..(size.min() / 2.0).max(LEAST_EDGE)
}

/// A picture, and a small copy to compare it by.
#[derive(Clone)]
pub(crate) struct Still {
    picture: RgbaImage,
    /// The pixels along a side of a cell.
    bin: f32,
    pub(crate) cells: Plane<Colour>,
}

impl Still {
    pub(crate) fn of(frame: &Frame) -> Self {
        let picture = frame.rgba();
        let bin = (picture.width() as f32 * picture.height() as f32 / CELLS).sqrt().ceil().max(1.0);
        Self { cells: binned(&picture, bin as i32), bin, picture }
    }

    pub(crate) fn cell(&self, pixel: Spot) -> Cell {
        cell_of((pixel.add_scalar(0.5) / self.bin).add_scalar(-0.5))
    }

    /// The cells that differ from those of an `earlier` one, in which everything lay `shift` pixels further on.
    pub(crate) fn changed_since(&self, earlier: &Self, shift: Spot) -> Plane<bool> {
        let then = Plane::from_fn(self.cells.size(), |cell| earlier.cells.between(cell.cast() + shift / self.bin));
        Change::between(&then, self.cells.clone(), EVEN_LIGHT).strength.map(|strength| strength > CHANGED)
    }

    /// A rectangle round each region of `changed` cells.
    pub(crate) fn areas(&self, changed: &Plane<bool>) -> Vec<Area> {
        let area = |region: Vec<Cell>| {
            let [low, high] =
                [Cell::inf, Cell::sup].map(|pick| region.iter().fold(region[0], |end, cell| pick(&end, cell)));
            let has_enough = region.iter().filter(|&&cell| changed.at(cell)).count() >= LEAST_CELLS;
            has_enough.then(|| Area { low: low.cast() * self.bin, high: high.add_scalar(1).cast() * self.bin })
        };
        changed.dilated(1).regions().into_iter().filter_map(area).collect()
    }

    /// The dice in some `areas` whose tops have `changed`, and whose `edges` are about so many pixels.
    pub(crate) fn dice_on(&self, changed: &Plane<bool>, areas: &[Area], edges: Range<f32>) -> Vec<Die> {
        let _stage = tracing::debug_span!("read dice").entered();
        let mut dice = pips::read(&self.picture, areas, edges);
        dice.retain(|die| {
            let top = cells_around(self.cell(die.top), (0.35 * die.edge / self.bin).round() as i32, 1);
            top.clone().filter(|&cell| changed.at(cell)).count() as f32 >= CHANGED_TOP * top.count() as f32
        });
        dice
    }

    /// Whether it has this very `die`, `shift` pixels further on.
    pub(crate) fn has(&self, die: &Die, shift: Spot) -> bool {
        let die = die.shifted(shift);
        pips::read_at(&self.picture, &die).is_some_and(|own| is_same(&own, &die))
    }
}

/// Whether two readings are of one die that has not been thrown in between.
pub(crate) fn is_same(one: &Die, other: &Die) -> bool {
    (one.top - other.top).norm() < SAME_PLACE * one.edge && (one.face == other.face || !one.is_sure && !other.is_sure)
}
