//! A part of a picture, scaled for the network.

use image::RgbaImage;
use nalgebra::Vector2;

use crate::network::{Maps, STRIDE};

/// A place in a picture, in pixels. Their centres are at whole numbers.
pub type Spot = Vector2<f32>;

/// A rectangle of a picture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Area {
    /// Its top left.
    pub low: Spot,
    /// Its bottom right.
    pub high: Spot,
}

impl Area {
    /// The whole of a `picture`.
    pub fn of(picture: &RgbaImage) -> Self {
        Self { low: Spot::zeros(), high: Spot::new(picture.width() as f32, picture.height() as f32).add_scalar(-1.0) }
    }

    /// With this much more all round.
    pub fn grown(self, by: f32) -> Self {
        Self { low: self.low.add_scalar(-by), high: self.high.add_scalar(by) }
    }

    /// Its width and height.
    pub fn size(self) -> Spot {
        self.high - self.low
    }

    /// The middle of it.
    pub fn middle(self) -> Spot {
        (self.low + self.high) / 2.0
    }
}

/// How the network's input lies on a picture.
#[derive(Clone, Copy, Debug)]
pub(crate) struct View {
    /// Where its first pixel is, and the step to the next along each axis. One that is negative mirrors it.
    origin: Spot,
    step: Spot,
    size: Vector2<usize>,
}

impl View {
    /// One with an output at the middle of `area`, and enough round it to cover that.
    pub(crate) fn new(area: Area, step: Spot) -> Self {
        let reach = (area.size().component_div(&step.abs()) / (2 * STRIDE) as f32).map(|outputs| outputs.round());
        let origin = area.middle() - reach.component_mul(&step) * STRIDE as f32;
        Self { origin, step, size: reach.map(|outputs| 2 * STRIDE * outputs as usize + 1) }
    }

    /// How many of the picture's pixels one of its own stands for.
    pub(crate) fn scale(&self) -> f32 {
        self.step.y
    }

    /// Where a place in the network's output is in the picture.
    pub(crate) fn spot(&self, output: Spot) -> Spot {
        self.origin + output.component_mul(&self.step) * STRIDE as f32
    }

    /// Each pixel is the mean of the square that it covers, or is interpolated if that is small. Beyond the picture it
    /// is grey.
    pub(crate) fn cut(&self, picture: &RgbaImage) -> Maps {
        let [columns, rows] = [(0, picture.width()), (1, picture.height())].map(|(axis, length)| -> Vec<_> {
            let middle = |index: usize| self.origin[axis] + index as f32 * self.step[axis];
            (0..self.size[axis]).map(|index| taps(middle(index), self.scale().max(1.0), length)).collect()
        });
        let (pixels, width) = (picture.as_raw().as_chunks::<4>().0, picture.width() as usize);
        let colour = |across: &[(usize, f32)], down: &[(usize, f32)]| {
            let mut sum = [Maps::GREY; 3];
            for (&(y, row_weight), &(x, weight)) in down.iter().flat_map(|row| across.iter().map(move |tap| (row, tap)))
            {
                for (sum, level) in sum.iter_mut().zip(pixels[y * width + x]) {
                    *sum += row_weight * weight * (f32::from(level) - Maps::GREY);
                }
            }
            sum
        };
        Maps::of_colours(
            self.size.x,
            rows.iter().flat_map(|down| columns.iter().map(move |across| colour(across, down))),
        )
    }
}

/// The pixels along an axis of this `length` that a span of this `width` overlaps, each with its share of that.
fn taps(middle: f32, width: f32, length: u32) -> Vec<(usize, f32)> {
    let (start, end) = (middle + 0.5 - width / 2.0, middle + 0.5 + width / 2.0);
    let share = |pixel: usize| (pixel, (end.min(pixel as f32 + 1.0) - start.max(pixel as f32)) / width);
    (start as usize..(end.ceil() as usize).min(length as usize)).map(share).collect()
}
