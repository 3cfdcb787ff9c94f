//! A camera's picture redrawn from above, on the plane of the table.
//!
//! Two plans of one table lie on each other however the camera has swayed. Whatever stands up leans away from the spot
//! under the camera, as a shadow does from a lamp.

use calibration::Camera;
use image::RgbaImage;
use nalgebra::Vector3;
use tabletop::{Inches, Point, TableSize};
use vision::Frame;

use crate::plane::{Cell, Plane, Spot};

/// Cells to the inch. A minifig is then 12 across, and studs are 6 apart. More costs time and shows only noise.
const SCALE: f32 = 20.0;
/// A larger table is drawn more coarsely, so as not to have more cells than this.
const MAX_CELLS: f32 = 2e6;
/// How much is drawn round the table. It tells an arm, which comes from outside, from a piece at the edge.
const MARGIN: Inches = Inches(2.0);
/// A piece of this height at the table's edge is drawn whole, unless it leans out further than this.
const TALLEST: Inches = Inches(3.5);
const MAX_OVERHANG: Inches = Inches(8.0);
/// The camera's model is asked only at every so many cells, since it is all but linear between them.
const MESH: i32 = 16;

/// Red, green and blue from 0 to 255, as the camera codes them. They are NaN where the camera does not see.
pub(crate) type Colour = Vector3<f32>;

#[inline(always)]
pub(crate) fn brightness(colour: Colour) -> f32 {
    0.3 * colour.x + 0.55 * colour.y + 0.15 * colour.z
}

/// The part of the table's plane that plans show.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Grid {
    /// Where the first cell is, in inches.
    origin: Spot,
    scale: f32,
    pub(crate) size: Cell,
}

impl Grid {
    /// The whole `table`, and all that stands on it as seen from `eye`.
    pub(crate) fn of_table(table: TableSize, eye: Point) -> Self {
        let overhang = |corner: Point| {
            let top = apparent(corner.at_height(TALLEST), eye);
            corner.stepped(corner.heading_to(top), corner.distance(top).min(MAX_OVERHANG))
        };
        let margin = Spot::repeat(MARGIN.0 as f32);
        let (mut low, mut high) = (-margin, inches(table.corners()[2]) + margin);
        for top in table.corners().map(overhang).map(inches) {
            low = low.inf(&top);
            high = high.sup(&top);
        }
        Self::spanning(low, high)
    }

    /// The square within `reach` of `middle`.
    pub(crate) fn around(middle: Point, reach: Inches) -> Self {
        let reach = Spot::repeat(reach.0 as f32);
        Self::spanning(inches(middle) - reach, inches(middle) + reach)
    }

    fn spanning(low: Spot, high: Spot) -> Self {
        let scale = SCALE.min((MAX_CELLS / (high - low).product()).sqrt());
        Self { origin: low, scale, size: ((high - low) * scale).map(|side| side as i32 + 1) }
    }

    /// A length in cells.
    pub(crate) fn span(&self, length: Inches) -> f32 {
        length.0 as f32 * self.scale
    }

    /// The same to the nearest whole cell, and never none.
    pub(crate) fn steps(&self, length: Inches) -> i32 {
        (self.span(length).round() as i32).max(1)
    }

    /// The inverse of [`Self::span`].
    pub(crate) fn length(&self, cells: f32) -> Inches {
        Inches((cells / self.scale).into())
    }

    fn point(&self, spot: Spot) -> Point {
        let at = self.origin + spot / self.scale;
        Point::new(at.x.into(), at.y.into(), 0.0)
    }
}

/// How one camera's picture lies on a grid.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Perspective {
    pub(crate) grid: Grid,
    pub(crate) eye: Point,
}

impl Perspective {
    /// Where `point` appears.
    pub(crate) fn spot(&self, point: Point) -> Spot {
        (inches(apparent(point, self.eye)) - self.grid.origin) * self.grid.scale
    }

    /// The point at `height` that appears at `spot`.
    pub(crate) fn point(&self, spot: Spot, height: Inches) -> Point {
        self.grid.point(spot).towards(self.eye, height.0 / self.eye.z.0)
    }

    /// How many times larger than on the table a thing at `height` appears.
    pub(crate) fn magnification(&self, height: Inches) -> f32 {
        magnification(height, self.eye) as f32
    }
}

/// The table from above.
#[derive(Clone, Debug)]
pub(crate) struct Plan {
    pub(crate) view: Perspective,
    pub(crate) colours: Plane<Colour>,
}

impl Plan {
    pub(crate) fn draw(frame: &Frame, camera: &Camera, grid: Grid) -> Self {
        let _stage = tracing::debug_span!("draw plan").entered();
        let pixel = |cell: Cell| {
            let seen = camera.project(grid.point(cell.cast()));
            seen.map_or(Spot::repeat(f32::NAN), |seen| Spot::new(seen.x as f32, seen.y as f32))
        };
        let middle = grid.size / 2;
        let bin = (pixel(middle + Cell::x()) - pixel(middle)).norm().round().max(1.0) as i32;
        let picture = binned(&frame.rgba(), bin);
        let mesh = Plane::from_fn((grid.size / MESH).add_scalar(2), |knot| {
            (pixel(knot * MESH).add_scalar(0.5) / bin as f32).add_scalar(-0.5)
        });
        let last = picture.size().cast::<f32>().add_scalar(-1.0);
        let colours = mesh.enlarged(MESH, grid.size).map(|at| {
            let is_in_view = at.x >= 0.0 && at.y >= 0.0 && at.x <= last.x && at.y <= last.y;
            if is_in_view { picture.between(at) } else { Colour::repeat(f32::NAN) }
        });
        Self { view: Perspective { grid, eye: camera.position() }, colours: colours.smoothed() }
    }
}

/// The mean colour of each square of `bin` pixels a side. What is transparent is not seen.
pub(crate) fn binned(picture: &RgbaImage, bin: i32) -> Plane<Colour> {
    let size = Cell::new(picture.width() as i32, picture.height() as i32);
    let bin = bin.min(size.min()).max(1);
    let (pixels, _) = picture.as_raw().as_chunks::<4>();
    Plane::from_fn((size / bin).sup(&Cell::repeat(1)), |cell| {
        let mut sum = Colour::zeros();
        for y in cell.y * bin..(cell.y + 1) * bin {
            for &[red, green, blue, opacity] in
                pixels.iter().skip((y * size.x + cell.x * bin) as usize).take(bin as usize)
            {
                sum += Colour::new(red.into(), green.into(), blue.into()) * if opacity == 0 { f32::NAN } else { 1.0 };
            }
        }
        sum / (bin * bin) as f32
    })
}

fn inches(point: Point) -> Spot {
    Spot::new(point.x.0 as f32, point.y.0 as f32)
}

/// It is bounded, so that a point level with the camera still appears somewhere.
fn magnification(height: Inches, eye: Point) -> f64 {
    const MOST: f64 = 4.0;
    1.0 / (1.0 - height.0 / eye.z.0).max(1.0 / MOST)
}

/// Where the line from `eye` through `point` meets the table.
fn apparent(point: Point, eye: Point) -> Point {
    eye.towards(point, magnification(point.z, eye)).at_height(Inches::ZERO)
}
