//! Paints level shapes as a camera sees them.

use calibration::{Camera, Pixel};
use image::Luma;
use tabletop::{Outline, Point};

use crate::Distortion;
use crate::optics::Light;

/// Samples in a pixel that an edge crosses. They lie on a Fibonacci lattice, so no two share a row or a column.
const SAMPLES: u32 = 34;
const LATTICE_STEP: u32 = 21;

pub(crate) struct Canvas<'a> {
    camera: &'a Camera,
    distortion: Distortion,
    pub(crate) light: Light,
}

impl<'a> Canvas<'a> {
    /// A canvas of one `brightness`, from 0 to 1.
    pub(crate) fn new(camera: &'a Camera, distortion: Distortion, brightness: f64) -> Self {
        let size = camera.size();
        Self {
            camera,
            distortion,
            light: Light::from_pixel(size.width, size.height, Luma([(brightness * 65_535.0) as u16])),
        }
    }

    /// Paints over the picture round `outline`, at its height. `brightness` takes x and y, and `None` is clear.
    pub(crate) fn paint(&mut self, outline: &Outline, brightness: impl Fn(f64, f64) -> Option<f64>) {
        let (camera, distortion, height) = (self.camera, self.distortion, outline.centre().z);
        let Some([columns, rows]) = self.bounds(outline) else { return };
        let corners_above = |row: u32| -> Vec<Option<Point>> {
            let corner = |column| Pixel::new(f64::from(column) - 0.5, f64::from(row) - 0.5);
            (columns.start..=columns.end)
                .map(|column| camera.locate(distortion.undone(camera, corner(column)), height))
                .collect()
        };
        let mut above = corners_above(rows.start);
        for row in rows {
            let below = corners_above(row + 1);
            for (index, column) in columns.clone().enumerate() {
                if let [Some(a), Some(b), Some(c)] = [above[index], above[index + 1], below[index]] {
                    let Luma([light]) = self.light.get_pixel_mut(column, row);
                    *light = (mean([a, b, c], f64::from(*light) / 65_535.0, &brightness) * 65_535.0) as u16;
                }
            }
            above = below;
        }
    }

    /// The columns and rows that `outline` may touch, whose sides a lens may bend.
    fn bounds(&self, outline: &Outline) -> Option<[std::ops::Range<u32>; 2]> {
        let along = outline
            .edges()
            .flat_map(|tabletop::Edge(a, b)| (0..8).map(move |step| a.towards(b, f64::from(step) / 8.0)));
        let pixels: Vec<[f64; 2]> =
            along.filter_map(|point| self.distortion.project(self.camera, point)).map(Into::into).collect();
        let span = |axis: usize, limit: u32| {
            let places = pixels.iter().map(|pixel| pixel[axis]);
            let (low, high) = (places.clone().reduce(f64::min)?, places.reduce(f64::max)?);
            Some(((low - 1.0) as u32).min(limit)..((high + 3.0) as u32).min(limit))
        };
        Some([span(0, self.light.width())?, span(1, self.light.height())?])
    }
}

/// The mean brightness of a pixel, given its top-left, top-right and bottom-left corners and what is `behind` it.
fn mean([a, b, c]: [Point; 3], behind: f64, brightness: impl Fn(f64, f64) -> Option<f64>) -> f64 {
    let at = |right: f64, down: f64| {
        let x = a.x.0 + (b.x.0 - a.x.0) * right + (c.x.0 - a.x.0) * down;
        let y = a.y.0 + (b.y.0 - a.y.0) * right + (c.y.0 - a.y.0) * down;
        brightness(x, y).unwrap_or(behind)
    };
    let first = at(0.0, 0.0);
    if at(1.0, 0.0) == first && at(0.0, 1.0) == first && at(1.0, 1.0) == first {
        return first;
    }
    let share = |step: u32| (f64::from(step % SAMPLES) + 0.5) / f64::from(SAMPLES);
    (0..SAMPLES).map(|sample| at(share(sample), share(sample * LATTICE_STEP))).sum::<f64>() / f64::from(SAMPLES)
}
