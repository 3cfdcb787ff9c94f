//! The convolutional network. For every fourth pixel of a picture it says whether a die's top is there, and what it shows.

use std::ops::Range;

use nalgebra::DMatrix;

/// The pixels of a picture between one output and the next.
pub const STRIDE: usize = 4;
/// The length of a die's edge, in pixels, that it reads best, and those that it finds.
pub const EDGE: f32 = 17.0;
/// See [`EDGE`].
pub const EDGES: Range<f32> = 12.5..23.0;

/// The channels of the output.
pub mod channel {
    use std::ops::Range;

    /// The logit that the middle of a die's top is here.
    pub const PRESENCE: usize = 0;
    /// The logits of one to six pips, and of an emblem.
    pub const FACES: Range<usize> = 1..8;
    /// The step from here to the middle of the top, in strides.
    pub const TOP: Range<usize> = 8..10;
    /// The same to the middle of the whole cube.
    pub const CENTRE: Range<usize> = 10..12;
    /// The edge over [`EDGE`](super::EDGE), in half octaves.
    pub const SIZE: usize = 12;
    pub(super) const COUNT: usize = 13;
}

/// Each layer's kernel width, stride and channels. An output sees 37 pixels across.
const LAYERS: [(usize, usize, usize); 7] =
    [(5, 2, 24), (3, 1, 32), (3, 2, 64), (3, 1, 64), (3, 1, 64), (3, 1, 64), (1, 1, channel::COUNT)];
/// So many outputs are worked out at a time, which keeps their patches in the cache.
const BATCH: usize = 192;

/// A picture with any number of channels.
#[derive(Clone, Debug)]
pub struct Maps {
    /// In cells.
    pub width: usize,
    /// A column for each cell, row by row, with a value for each channel.
    pub values: DMatrix<f32>,
}

impl Maps {
    /// The level that the network takes as nothing.
    pub(crate) const GREY: f32 = 115.0;

    /// The network's input for a picture whose red, green and blue run from 0 to 255.
    pub fn of_colours(width: usize, colours: impl Iterator<Item = [f32; 3]>) -> Self {
        let values: Vec<f32> = colours.flatten().map(|level| (level - Self::GREY) / 70.0).collect();
        Self { width, values: DMatrix::from_vec(3, values.len() / 3, values) }
    }

    /// In cells.
    pub fn height(&self) -> usize {
        self.values.ncols() / self.width
    }

    /// The channels of the cell with this index.
    pub fn cell(&self, index: usize) -> &[f32] {
        &self.values.as_slice()[index * self.values.nrows()..][..self.values.nrows()]
    }
}

/// One convolution, padded with zeros.
#[derive(Clone, Debug)]
pub struct Layer {
    kernel: usize,
    stride: usize,
    /// A row for each output channel. It has the kernel's cells row by row, each with its channels, and then the bias.
    pub weights: DMatrix<f32>,
}

impl Layer {
    /// The indices of the outputs for an `input`, in batches.
    pub fn batches(&self, input: &Maps) -> impl Iterator<Item = Range<usize>> + use<> {
        let count = input.width.div_ceil(self.stride) * input.height().div_ceil(self.stride);
        (0..count).step_by(BATCH).map(move |first| first..count.min(first + BATCH))
    }

    /// Tells `each` of the runs of values that make up the patches of some `outputs`: where one starts among the
    /// patches' values, and where it lies among the input's.
    #[inline(always)]
    pub fn runs(&self, input: &Maps, outputs: Range<usize>, mut each: impl FnMut(usize, Range<usize>)) {
        let (width, height, channels, reach) = (input.width, input.height(), input.values.nrows(), self.kernel / 2);
        let across = width.div_ceil(self.stride);
        for (place, output) in outputs.enumerate() {
            let (x, y) = (output % across * self.stride, output / across * self.stride);
            let (left, right) = (x.saturating_sub(reach), width.min(x + reach + 1));
            for row in y.saturating_sub(reach)..height.min(y + reach + 1) {
                let in_kernel = (row + reach - y) * self.kernel + left + reach - x;
                let from = (row * width + left) * channels..(row * width + right) * channels;
                each(place * self.weights.ncols() + in_kernel * channels, from);
            }
        }
    }

    /// A column for each of some `outputs`, of the values that its weights are multiplied by.
    pub fn patches(&self, input: &Maps, outputs: Range<usize>) -> DMatrix<f32> {
        let mut patches = DMatrix::zeros(self.weights.ncols(), outputs.len());
        patches.row_mut(self.weights.ncols() - 1).fill(1.0);
        let (into, values) = (patches.as_mut_slice(), input.values.as_slice());
        self.runs(input, outputs, |start, from| into[start..][..from.len()].copy_from_slice(&values[from]));
        patches
    }

    /// Its output. Every layer but the last, which looks at one cell, is rectified.
    pub fn apply(&self, input: &Maps) -> Maps {
        let mut values = DMatrix::zeros(self.weights.nrows(), self.batches(input).last().map_or(0, |last| last.end));
        for batch in self.batches(input) {
            values.columns_range_mut(batch.clone()).gemm(1.0, &self.weights, &self.patches(input, batch), 0.0);
        }
        if self.kernel > 1 {
            values.as_mut_slice().iter_mut().for_each(|value| *value = value.max(0.0));
        }
        Maps { width: input.width.div_ceil(self.stride), values }
    }
}

/// The layers, in order.
#[derive(Clone, Debug)]
pub struct Network {
    /// Each takes the output of the last.
    pub layers: Vec<Layer>,
}

impl Network {
    /// One whose layers get their `weights` from their numbers of rows and columns.
    pub fn new(mut weights: impl FnMut(usize, usize) -> DMatrix<f32>) -> Self {
        let mut inputs = 3;
        let layer = |(kernel, stride, outputs): (usize, usize, usize)| {
            let columns = kernel * kernel * std::mem::replace(&mut inputs, outputs) + 1;
            Layer { kernel, stride, weights: weights(outputs, columns) }
        };
        Self { layers: LAYERS.map(layer).into() }
    }

    /// Reads what [`Self::to_bytes`] wrote.
    pub(crate) fn from_bytes(bytes: &[u8]) -> Self {
        let mut values = bytes.as_chunks().0.iter().copied().map(f32::from_le_bytes);
        Self::new(|rows, columns| DMatrix::from_iterator(rows, columns, values.by_ref().take(rows * columns)))
    }

    /// Every weight as a little-endian `f32`, layer by layer and column by column.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.layers.iter().flat_map(|layer| layer.weights.iter()).flat_map(|weight| weight.to_le_bytes()).collect()
    }

    /// Its output for a `picture`.
    pub fn run(&self, picture: Maps) -> Maps {
        self.layers.iter().fold(picture, |maps, layer| layer.apply(&maps))
    }
}

/// The probability that a logit stands for.
pub fn sigmoid(logit: f32) -> f32 {
    1.0 / (1.0 + (-logit).exp())
}

/// The probability of each face, from a cell of the output.
pub fn face_odds(cell: &[f32]) -> [f32; 7] {
    let logits = &cell[channel::FACES];
    let top = logits.iter().copied().fold(f32::MIN, f32::max);
    let weights: [f32; 7] = std::array::from_fn(|face| (logits[face] - top).exp());
    let total: f32 = weights.iter().sum();
    weights.map(|weight| weight / total)
}
