//! Binned copies of a picture, in which a long jump is a short one.

use calibration::PictureSize;
use multiversion::multiversion;

use crate::grey::Picture;

/// The whole picture counts as one.
pub(super) const LEVELS: usize = 3;
/// Each level is binned by this much more than the last. More is cheaper, and leaves each level further
/// to go.
const LEVEL_STEP: usize = 4;

/// The side of the squares that are binned at this `level`, in pixels.
pub(super) fn bin_of(level: usize) -> usize {
    LEVEL_STEP.pow(level as u32)
}

/// Where a place in a binned picture is in the whole one.
pub(super) fn unbinned(at: [f32; 2], bin: usize) -> [f32; 2] {
    at.map(|at| (at + 0.5) * bin as f32 - 0.5)
}

/// A picture and its binned copies.
pub(super) struct Pyramid<'a> {
    whole: Picture<'a>,
    binned: Vec<(Vec<u8>, PictureSize)>,
}

impl<'a> Pyramid<'a> {
    pub(super) fn of(whole: Picture<'a>) -> Self {
        let mut pyramid = Self { whole, binned: Vec::new() };
        for finer in 0..LEVELS - 1 {
            pyramid.binned.push(binned(pyramid.level(finer)));
        }
        pyramid
    }

    pub(super) fn level(&self, index: usize) -> Picture<'_> {
        index.checked_sub(1).map_or(self.whole, |index| Picture::new(&self.binned[index].0, self.binned[index].1))
    }
}

/// The means of squares of [`LEVEL_STEP`] pixels a side. A ragged edge is left out.
#[multiversion(targets("x86_64+avx2"))]
fn binned(picture: Picture) -> (Vec<u8>, PictureSize) {
    const AREA: u32 = (LEVEL_STEP * LEVEL_STEP) as u32;
    let (width, height) = (picture.width / LEVEL_STEP, picture.height / LEVEL_STEP);
    let mut means = vec![0; width * height];
    for (y, means) in means.chunks_exact_mut(width.max(1)).enumerate() {
        let rows: [_; LEVEL_STEP] =
            std::array::from_fn(|row| &picture.row(y * LEVEL_STEP + row).as_chunks().0[..width]);
        for (x, mean) in means.iter_mut().enumerate().take(width) {
            // Four greys are read as one word, and summed in its two halves.
            let words = rows.iter().map(|row| u32::from_le_bytes(row[x]));
            let halves: u32 = words.map(|word| (word & 0x00ff_00ff) + ((word >> 8) & 0x00ff_00ff)).sum();
            *mean = (((halves & 0xffff) + (halves >> 16) + AREA / 2) / AREA) as u8;
        }
    }
    (means, PictureSize::new(width as u32, height as u32))
}
