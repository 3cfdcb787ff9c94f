//! Where tags are large enough in the picture to be read, and how large they must be printed.

use tabletop::{Degrees, Inches, Millimetres, Point, Pose, TableSize};

use crate::homography::singular_values;
use crate::lens::USUAL_FOCAL;
use crate::{Camera, Family, PictureSize, Table, TagRole, tag_corners};

/// Pixels across a cell, the narrow way, from which tags read even when partly hidden.
const GOOD_CELL: f64 = 2.5;
/// Pixels across a cell, the narrow way, below which even a clear tag is seldom read.
const MIN_CELL: f64 = 1.6;

/// How well a tag will read, from worst to best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Legibility {
    /// Part of it is outside the picture.
    OutOfView,
    /// Too small in the picture to read.
    Hopeless,
    /// It reads when it is clear and well lit.
    Marginal,
    /// It reads even when partly hidden.
    Good,
}

impl Table {
    /// The side of its smallest piece's tag, which is the first to be lost in a poor picture.
    pub fn smallest_tag(&self) -> Millimetres {
        let sizes = self.markers().iter().map(|range| range.size);
        sizes.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or(TagRole::Figure.standard_size())
    }
}

impl Camera {
    /// How many pixels an inch of level ground at `at` covers, in the direction where it covers fewest.
    pub fn pixels_per_inch(&self, at: Point) -> Option<f64> {
        /// Of the finite difference, in inches.
        const STEP: f64 = 0.01;
        let here = self.project(at)?;
        let step = |heading| {
            let there = self.project(at.stepped(Degrees(heading), Inches(STEP)))?;
            Some([(there.x - here.x) / STEP, (there.y - here.y) / STEP])
        };
        Some(singular_values(step(0.0)?, step(90.0)?)[0])
    }

    /// How well a level tag with a black square of side `size` will read at `at`, going by its size in the picture.
    pub fn legibility(&self, at: Point, size: Millimetres, family: Family) -> Legibility {
        let corners = tag_corners(Pose { at, heading: Degrees(90.0) }, size);
        if !corners.into_iter().all(|corner| self.sees(corner)) {
            return Legibility::OutOfView;
        }
        let cell = Inches::from(size).0 / (family.cells() + 2) as f64;
        match self.pixels_per_inch(at).map(|density| density * cell) {
            None => Legibility::OutOfView,
            Some(GOOD_CELL..) => Legibility::Good,
            Some(MIN_CELL..) => Legibility::Marginal,
            Some(_) => Legibility::Hopeless,
        }
    }

    /// The smallest black square that reads well on all of the table that is in view. `None` if none of it is.
    pub fn tag_size_needed(&self, table: TableSize, family: Family) -> Option<Millimetres> {
        /// Spots that are tried along each side of the table.
        const SPOTS: i32 = 12;
        let share = |step: i32| (f64::from(step) + 0.5) / f64::from(SPOTS);
        let spots = (0..SPOTS * SPOTS)
            .map(|i| Point::new(table.width.0 * share(i % SPOTS), table.depth.0 * share(i / SPOTS), 0.0));
        let densities = spots.filter(|&spot| self.sees(spot)).filter_map(|spot| self.pixels_per_inch(spot));
        let side = GOOD_CELL * (family.cells() + 2) as f64 / densities.reduce(f64::min)?;
        Some(Inches(side).into())
    }

    /// The smallest of the [usual sizes](Table::USUAL_TAG_SIZES) that reads so. `None` if none of them does.
    pub fn smallest_tag(&self, table: TableSize, family: Family) -> Option<Millimetres> {
        let needed = self.tag_size_needed(table, family)?;
        Table::USUAL_TAG_SIZES.into_iter().find(|&size| size >= needed)
    }

    /// A usual webcam `tilt` off vertical at the near side, just far enough away to see all of `table`.
    /// It stands in for a camera that has not been hung yet.
    pub fn framing(table: TableSize, size: PictureSize, tilt: Degrees) -> Self {
        /// The ratio of each distance that is tried to the last, and how many are tried.
        const RATIO: f64 = 1.02;
        const TRIES: i32 = 300;
        /// The camera then backs away by this factor, which leaves a border round the table.
        const BORDER: f64 = 1.05;
        let (middle, (sin, cos)) = (table.centre(), tilt.radians().sin_cos());
        let away = |distance: Inches| {
            let from = Point { y: middle.y - distance * sin, z: distance * cos, ..middle };
            Self::looking_at(from, middle, USUAL_FOCAL * size.diagonal(), size)
        };
        let distances = (0..TRIES).map(|step| table.width.min(table.depth) * 0.5 * RATIO.powi(step));
        let nearest = distances
            .into_iter()
            .find(|&distance| table.corners().into_iter().all(|corner| away(distance).sees(corner)));
        away(nearest.unwrap_or(table.width) * BORDER)
    }

    /// Whether `point` is in the picture.
    pub fn sees(&self, point: Point) -> bool {
        self.project(point).is_some_and(|pixel| self.size().contains(pixel))
    }
}
