//! The shape that a level square must have at each spot of the picture.
//!
//! A level tag above the table looks exactly like a larger one lying on it, so height only changes its size.

use calibration::{Camera, Pixel};
use tabletop::{Inches, Point, TableSize};

use crate::statistics::median;

/// Pixels from one stored spot to the next. Fewer follow perspective more closely, and take longer to work out.
const PITCH: usize = 32;
/// How far outside the table pieces are looked for, as a share of its longer side.
const OVERHANG: f64 = 0.1;
/// The step of a finite difference, as a share of the distance to the camera.
const DIFFERENCE_STEP: f64 = 1e-3;

/// The Jacobian of the projection at one spot: how a small step on the table moves in the picture.
#[derive(Clone, Copy, Debug)]
pub(super) struct TableJacobian {
    /// The pixels that an inch along x, and along y, covers.
    axes: [[f32; 2]; 2],
}

impl TableJacobian {
    fn at(camera: &Camera, spot: Point) -> Option<Self> {
        let step = spot.distance(camera.position()).0 * DIFFERENCE_STEP;
        let here = camera.project(spot)?;
        let axis = |x: f64, y: f64| {
            let there = camera.project(Point::new(spot.x.0 + x, spot.y.0 + y, 0.0))?;
            Some([there.x - here.x, there.y - here.y].map(|moved| (moved / step) as f32))
        };
        Some(Self { axes: [axis(step, 0.0)?, axis(0.0, step)?] })
    }

    pub(super) fn to_pixels(self, [x, y]: [f32; 2]) -> [f32; 2] {
        [0, 1].map(|axis| self.axes[0][axis] * x + self.axes[1][axis] * y)
    }

    pub(super) fn to_inches(self, [x, y]: [f32; 2]) -> [f32; 2] {
        let [a, b] = self.axes;
        [b[1] * x - b[0] * y, a[0] * y - a[1] * x].map(|part| part / self.area())
    }

    /// The pixels that an inch covers, on average over its directions.
    pub(super) fn resolution(self) -> f32 {
        self.area().abs().sqrt()
    }

    fn area(self) -> f32 {
        self.axes[0][0] * self.axes[1][1] - self.axes[0][1] * self.axes[1][0]
    }
}

/// A [`TableJacobian`] for each part of the picture where a piece could appear.
#[derive(Debug)]
pub(super) struct JacobianGrid {
    columns: usize,
    jacobians: Vec<Option<TableJacobian>>,
}

impl JacobianGrid {
    pub(super) fn new(camera: &Camera, table: TableSize, max_height: Inches) -> Self {
        let [columns, rows] =
            [camera.size().width, camera.size().height].map(|pixels| (pixels as usize).div_ceil(PITCH));
        let overhang = table.width.max(table.depth) * OVERHANG;
        let over_table = |at: Point| {
            (-overhang..table.width + overhang).contains(&at.x) && (-overhang..table.depth + overhang).contains(&at.y)
        };
        let jacobian = |index: usize| {
            let [x, y] = [index % columns, index / columns].map(|step| (step * PITCH + PITCH / 2) as f64);
            let spot = camera.locate(Pixel::new(x, y), Inches::ZERO)?;
            let highest = spot.towards(camera.position(), max_height.0 / camera.position().z.0);
            if over_table(spot) || over_table(highest) { TableJacobian::at(camera, spot) } else { None }
        };
        Self { columns, jacobians: (0..columns * rows).map(jacobian).collect() }
    }

    pub(super) fn at(&self, [x, y]: [f32; 2]) -> Option<TableJacobian> {
        *self.jacobians.get(y as usize / PITCH * self.columns + (x as usize / PITCH).min(self.columns - 1))?
    }

    /// The pixels that an inch typically covers.
    pub(super) fn resolution(&self) -> f32 {
        median(self.jacobians.iter().flatten().map(|jacobian| jacobian.resolution()))
    }
}
