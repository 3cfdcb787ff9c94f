//! Adaptive thresholding: splits a picture into dark and light by the greys nearby.

use crate::grey::Picture;

/// The side of the square of pixels that share a threshold. A smaller one follows shadows, but sees less of an edge.
const TILE: usize = 4;
/// Where the greys nearby span less than this, there is only noise and nothing is dark.
const MIN_CONTRAST: u8 = 18;

/// A stretch of dark pixels in one row, from `start` up to but not including `end`.
#[derive(Clone, Copy)]
pub(super) struct Run {
    pub(super) row: u32,
    pub(super) start: u32,
    pub(super) end: u32,
}

/// The darkest and lightest grey in each tile and the eight round it.
pub(super) struct TileExtremes {
    columns: usize,
    darkest: Vec<u8>,
    lightest: Vec<u8>,
}

impl TileExtremes {
    pub(super) fn of(picture: Picture) -> Self {
        let columns = picture.width.div_ceil(TILE);
        let darkest = dilate(&tiles(picture, u8::min), columns, u8::min);
        Self { columns, darkest, lightest: dilate(&tiles(picture, u8::max), columns, u8::max) }
    }

    /// The runs of pixels that are less than `level` of the way from the darkest grey nearby to the lightest.
    pub(super) fn dark_runs(&self, picture: Picture, level: f32) -> Vec<Run> {
        let level = (level * 256.0) as u16;
        let mut limits = vec![[0; TILE]; self.columns];
        // Whole words, with at least one light pixel after the row to end its last run.
        let mut dark = vec![0; (picture.width + 1).next_multiple_of(64)];
        let mut runs = Vec::new();
        let bands = self.darkest.chunks(self.columns).zip(self.lightest.chunks(self.columns));
        for (band, (darkest, lightest)) in bands.enumerate() {
            for (limit, (&low, &high)) in limits.iter_mut().zip(darkest.iter().zip(lightest)) {
                let between = low + ((u16::from(high - low) * level) >> 8) as u8;
                *limit = [if high - low < MIN_CONTRAST { 0 } else { between }; TILE];
            }
            for row in band * TILE..picture.height.min((band + 1) * TILE) {
                for (dark, (grey, limit)) in dark.iter_mut().zip(picture.row(row).iter().zip(limits.as_flattened())) {
                    *dark = u8::from(grey < limit);
                }
                push_runs(&dark, row as u32, &mut runs);
            }
        }
        runs
    }
}

/// Finds the changes in a row of zeros and ones, 64 pixels at a time.
fn push_runs(dark: &[u8], row: u32, runs: &mut Vec<Run>) {
    // The multiplication gathers the low bit of each of eight bytes into the top byte.
    let pack = |bytes: &[u8; 8]| u64::from_le_bytes(*bytes).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    let (mut start, mut carry) = (None, 0);
    for (pixels, first) in dark.as_chunks::<64>().0.iter().zip((0..).step_by(64)) {
        let word = pixels.as_chunks().0.iter().rev().fold(0, |word, bytes| word << 8 | pack(bytes));
        let mut changes = word ^ (word << 1 | carry);
        carry = word >> 63;
        while changes != 0 {
            let at = first + changes.trailing_zeros();
            changes &= changes - 1;
            match start.take() {
                Some(start) => runs.push(Run { row, start, end: at }),
                None => start = Some(at),
            }
        }
    }
}

fn tiles(picture: Picture, pick: impl Fn(u8, u8) -> u8) -> Vec<u8> {
    let mut picked = Vec::with_capacity(picture.pixels.len() / (TILE * TILE));
    let mut line = vec![0; picture.width.next_multiple_of(TILE)];
    for band in picture.pixels.chunks(TILE * picture.width) {
        line[..picture.width].copy_from_slice(&band[..picture.width]);
        line[picture.width..].fill(band[picture.width - 1]);
        for row in band.chunks(picture.width).skip(1) {
            line.iter_mut().zip(row).for_each(|(kept, &grey)| *kept = pick(*kept, grey));
        }
        picked.extend(line.as_chunks::<TILE>().0.iter().map(|&[a, b, c, d]| pick(pick(a, b), pick(c, d))));
    }
    picked
}

/// Gives each tile the pick of itself and its eight neighbours.
fn dilate(tiles: &[u8], columns: usize, pick: impl Fn(u8, u8) -> u8) -> Vec<u8> {
    let merge = |into: &mut [u8], from: &[u8]| into.iter_mut().zip(from).for_each(|(a, &b)| *a = pick(*a, b));
    let mut across = tiles.to_vec();
    for (into, from) in across.chunks_mut(columns).zip(tiles.chunks(columns)) {
        merge(into, &from[1..]);
        merge(&mut into[1..], from);
    }
    let mut both = across.clone();
    merge(&mut both, &across[columns..]);
    merge(&mut both[columns..], &across);
    both
}
