//! A plain die, painted onto a finished picture.

use calibration::{Camera, Pixel};
use image::{Rgba, RgbaImage};
use tabletop::{Degrees, Inches, Point};

const EDGE: Inches = Inches(0.63);
/// A pip's distance from the next and its radius, as shares of the edge.
const SPACING: f64 = 0.26;
const PIP: f64 = 0.09;

/// A white die of 16 mm.
#[derive(Clone, Copy, Debug)]
pub struct DrawnDie {
    /// Where it lies.
    pub at: Point,
    /// How it is turned.
    pub turn: Degrees,
    /// The pips on top. With none it has a star.
    pub pips: Option<u8>,
}

impl DrawnDie {
    /// One that is turned by its place.
    pub fn new(x: f64, y: f64, pips: u8) -> Self {
        Self { at: Point::new(x, y, 0.0), turn: Degrees(x * 37.0 + y * 11.0), pips: Some(pips) }
    }

    /// Paints it as `camera` sees it, with sides that have no pips.
    pub fn paint(&self, picture: &mut RgbaImage, camera: &Camera) {
        const REACH: i64 = 40;
        const RAYS: [f64; 3] = [-1.0 / 3.0, 0.0, 1.0 / 3.0];
        let Some(middle) = camera.project(self.at) else { return };
        let around = |at: f64| (at as i64 - REACH).max(0) as u32..(at as i64 + REACH) as u32;
        for (x, y) in around(middle.y).flat_map(|y| around(middle.x).map(move |x| (x, y))) {
            let Some(Rgba(colour)) = picture.get_pixel_mut_checked(x, y) else { continue };
            let rays =
                RAYS.iter().flat_map(|down| RAYS.map(|across| Pixel::new(f64::from(x) + across, f64::from(y) + down)));
            let greys: Vec<Option<f64>> = rays.map(|pixel| self.grey(camera, pixel)).collect();
            for level in &mut colour[..3] {
                *level = (greys.iter().map(|grey| grey.unwrap_or((*level).into())).sum::<f64>() / 9.0) as u8;
            }
        }
    }

    fn grey(&self, camera: &Camera, pixel: Pixel) -> Option<f64> {
        let within = |height: Inches| {
            let at = camera.locate(pixel, height)?;
            let (x, y) = ((at.x - self.at.x).0 / EDGE.0, (at.y - self.at.y).0 / EDGE.0);
            let (sin, cos) = self.turn.0.to_radians().sin_cos();
            let (x, y) = (x * cos + y * sin, y * cos - x * sin);
            (x.abs().max(y.abs()) < 0.5 && x.hypot(y) < 0.65).then_some((x, y))
        };
        let Some((x, y)) = within(EDGE) else { return within(EDGE * 0.5).or(within(Inches::ZERO)).map(|_| 140.0) };
        let (column, row) = ((x / SPACING).round(), (y / SPACING).round());
        let has_pip = |pips: u8| match (column as i8, row as i8) {
            (0, 0) => pips % 2 == 1,
            (-1 | 1, 0) => pips == 6,
            (-1 | 1, -1 | 1) => pips >= 4 || (pips > 1 && column == row),
            _ => false,
        };
        let is_inked = match self.pips {
            Some(pips) => has_pip(pips) && (x - column * SPACING).hypot(y - row * SPACING) < PIP,
            None => x.hypot(y) < 0.27 + 0.12 * (5.0 * y.atan2(x)).cos(),
        };
        Some(if is_inked { 25.0 } else { 235.0 })
    }
}
