//! The light on each part of a picture, in blocks a few of which span a tag.

use calibration::Pixel;

use crate::grey::Picture;

/// Blocks along the side of the smallest tag. More follow a highlight's shape better, and cost samples.
const BLOCKS_A_TAG: usize = 3;
/// The least side of a block, in pixels.
const MIN_BLOCK: usize = 6;
/// A block whose mean is this grey or more is burnt out. It is short of white, since one colour often clips alone.
const BURNT_GREY: u8 = 232;
/// With no block lighter than this within so many of a spot, white paper there would be lost in the noise.
const DARK_GREY: u8 = 40;
const DARK_REACH: usize = 3;

/// A connected part of the picture that is burnt out to white.
#[derive(Clone, Debug, PartialEq)]
pub struct Highlight {
    /// The middle of each of its blocks.
    pub blocks: Vec<Pixel>,
    /// The side of a block, in pixels.
    pub block_side: f64,
    /// The grey of its lightest block.
    pub(crate) peak: u8,
}

impl Highlight {
    /// The mean of its blocks.
    pub fn centre(&self) -> Pixel {
        let mean = |axis: fn(&Pixel) -> f64| self.blocks.iter().map(axis).sum::<f64>() / self.blocks.len() as f64;
        Pixel::new(mean(|block| block.x), mean(|block| block.y))
    }

    /// In square pixels.
    pub(crate) fn area(&self) -> f64 {
        self.blocks.len() as f64 * self.block_side.powi(2)
    }
}

/// The mean grey of each block of a picture, row by row.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Lighting {
    block: usize,
    columns: usize,
    greys: Vec<u8>,
}

impl Lighting {
    /// Samples four pixels of each block, in a picture whose smallest tags are `tag_side` pixels wide.
    pub(crate) fn of(picture: Picture, tag_side: usize) -> Self {
        let block = (tag_side / BLOCKS_A_TAG).max(MIN_BLOCK);
        let (columns, rows) = (picture.width / block, picture.height / block);
        let (near, far) = (block / 4, block * 3 / 4);
        let mut greys = Vec::with_capacity(columns * rows);
        for row in 0..rows {
            let [upper, lower] = [near, far].map(|down| picture.row(row * block + down).chunks_exact(block));
            let pair = |pixels: &[u8]| u16::from(pixels[near]) + u16::from(pixels[far]);
            greys.extend(upper.zip(lower).map(|(upper, lower)| ((pair(upper) + pair(lower)) / 4) as u8));
        }
        Self { block, columns: columns.max(1), greys }
    }

    /// Whether all is nearly black round a pixel. A black cloth in good light looks the same.
    pub(crate) fn is_dark(&self, pixel: Pixel) -> bool {
        let near = |at: f64| {
            let block = at as usize / self.block;
            (block.saturating_sub(DARK_REACH), 2 * DARK_REACH + 1)
        };
        let ((left, width), (top, height)) = (near(pixel.x), near(pixel.y));
        let rows = self.greys.chunks(self.columns).skip(top).take(height);
        rows.flat_map(|row| row.iter().skip(left).take(width)).max().is_some_and(|&grey| grey <= DARK_GREY)
    }

    /// The burnt-out parts, by flood fill.
    pub(crate) fn highlights(&self) -> Vec<Highlight> {
        let mut unvisited: Vec<bool> = self.greys.iter().map(|&grey| grey >= BURNT_GREY).collect();
        let mut highlights = Vec::new();
        for seed in 0..unvisited.len() {
            if !unvisited[seed] {
                continue;
            }
            let (mut blocks, mut pending, mut peak) = (Vec::new(), vec![seed], 0);
            while let Some(index) = pending.pop() {
                if unvisited.get_mut(index).is_some_and(std::mem::take) {
                    blocks.push(self.middle(index));
                    peak = peak.max(self.greys[index]);
                    pending.extend(self.neighbours(index));
                }
            }
            highlights.push(Highlight { blocks, block_side: self.block as f64, peak });
        }
        highlights
    }

    fn middle(&self, index: usize) -> Pixel {
        let middle = |block: usize| (block as f64 + 0.5) * self.block as f64 - 0.5;
        Pixel::new(middle(index % self.columns), middle(index / self.columns))
    }

    /// A block and the eight round it. Those below may be past the last.
    fn neighbours(&self, index: usize) -> impl Iterator<Item = usize> {
        let (column, row) = (index % self.columns, index / self.columns);
        let columns = column.saturating_sub(1)..(column + 2).min(self.columns);
        (row.saturating_sub(1)..row + 2)
            .flat_map(move |row| columns.clone().map(move |column| row * self.columns + column))
    }
}

#[cfg(test)]
mod tests {
    use calibration::PictureSize;

    use super::*;

    #[test]
    fn burnt_and_dark_parts_are_found_but_crisp_print_is_neither() {
        let grey = |x: usize| [255, 15, if x % 8 < 4 { 255 } else { 0 }][x / 240];
        let luma: Vec<u8> = (0..720 * 360).map(|index| grey(index % 720)).collect();
        let lighting = Lighting::of(Picture::new(&luma, PictureSize::new(720, 360)), 24);
        let [highlight] = &lighting.highlights()[..] else { panic!("{:?}", lighting.highlights()) };
        assert_eq!((highlight.area(), highlight.centre()), (240.0 * 360.0, Pixel::new(119.5, 179.5)));
        let dark = [100.0, 360.0, 719.0, -5.0, 9e9].map(|x| lighting.is_dark(Pixel::new(x, 359.0)));
        assert_eq!(dark, [false, true, false, false, false]);
    }
}
