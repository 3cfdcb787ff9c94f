//! Hard-decision decoding: each cell is rounded to black or white, and a code is sought within a Hamming distance.

use calibration::TAG_CORNERS;
use tabletop::TagId;

use super::acceptance::is_convincing;
use super::sampler::QuadSampler;
use crate::codebook::Codebook;
use crate::pattern::{MAX_CELLS, SAMPLE_OFFSET};

/// As many bits are corrected as keep the chance of random cells passing for some tag below this, up to this many.
const MAX_FALSE_MATCH: f64 = 3e-3;
const MAX_CORRECTED_BITS: u32 = 4;
/// Blur drags a lone cell towards its neighbours' grey. These amounts of unsharp mask are tried in turn to undo it.
const DEBLURRINGS: [f64; 3] = [0.0, 0.25, 0.7];
/// Cells that are more pixels wide than this are sampled at four spots.
const LARGE_CELL: f64 = 4.0;
/// The rounds of k-means that split the data cells into dark and light.
const CLUSTERING_ROUNDS: usize = 3;
/// The two must be further apart than this share of the contrast between the border and the margin.
const MIN_DATA_CONTRAST: f64 = 0.35;

pub(super) struct HammingDecoder {
    pub(super) book: &'static Codebook,
    /// The most bits that may be corrected.
    max_distance: u32,
    /// How often random cells are exactly some tag.
    chance: f64,
}

impl HammingDecoder {
    pub(super) fn new(book: &'static Codebook) -> Self {
        let bits = book.family.cells().pow(2) as u32;
        let chance = 4.0 * book.codes.len() as f64 / 2_f64.powi(bits as i32);
        let ways = |wrong: u32| (0..wrong).map(|i| f64::from(bits - i) / f64::from(i + 1)).product::<f64>();
        let within = |most: u32| (0..=most).map(ways).sum::<f64>();
        let distances = (1..=MAX_CORRECTED_BITS).take_while(|&most| chance * within(most) < MAX_FALSE_MATCH);
        Self { book, max_distance: distances.count() as u32, chance }
    }

    /// The id that a quad shows, if any, and which of its corners is the tag's top left.
    pub(super) fn decode(&self, sampler: &QuadSampler) -> Option<(TagId, usize)> {
        let cells = CellLightness::of(sampler)?;
        DEBLURRINGS.into_iter().find_map(|deblurring| self.identify(&cells, deblurring))
    }

    fn identify(&self, cells: &CellLightness, deblurring: f64) -> Option<(TagId, usize)> {
        let n = self.book.family.cells();
        let mut data = cells.data(deblurring)?;
        for first_corner in 0..4 {
            let seen = data.iter().rev().fold(0_u64, |code, &cell| code << 1 | u64::from(cell > 0.0));
            let differences = self.book.codes.iter().zip(0..).map(|(code, id)| (code ^ seen, id));
            for (wrong, id) in differences.filter(|(wrong, _)| wrong.count_ones() <= self.max_distance) {
                let ways: f64 = (0..wrong.count_ones()).map(|i| data.len() as f64 / f64::from(i + 1)).product();
                if is_convincing(&data, wrong, self.chance * ways, cells.border_errors(), deblurring) {
                    return Some((TagId(id), first_corner));
                }
            }
            data = (0..n * n).map(|bit| data[bit % n * n + n - 1 - bit / n]).collect();
        }
        None
    }
}

/// The lightness of each cell of a quad, margin included, from -1 to 1.
struct CellLightness {
    lightness: [[f64; MAX_CELLS]; MAX_CELLS],
    /// Cells along the black square.
    side: usize,
}

impl CellLightness {
    fn of(sampler: &QuadSampler) -> Option<Self> {
        let grey_model = sampler.grey_model()?;
        let four = TAG_CORNERS.map(|corner| corner.map(|way| f64::from(way) * SAMPLE_OFFSET));
        let spots: &[[f64; 2]] = if sampler.cell_length() > LARGE_CELL { &four } else { &[[0.0; 2]] };
        let mut lightness = [[1.0; MAX_CELLS]; MAX_CELLS];
        for (row, line) in lightness.iter_mut().enumerate().take(sampler.side + 2) {
            for (column, cell) in line.iter_mut().enumerate().take(sampler.side + 2) {
                let [x, y] = [column as f64 - 0.5, row as f64 - 0.5];
                if let Some(sum) =
                    spots.iter().map(|spot| sampler.grey([x + spot[0], y + spot[1]])).sum::<Option<f64>>()
                {
                    *cell = grey_model.lightness([x, y], sum / spots.len() as f64);
                }
            }
        }
        Some(Self { lightness, side: sampler.side })
    }

    /// The data cells, row by row, rescaled so that their own dark and light groups lie at -1 and 1.
    fn data(&self, deblurring: f64) -> Option<Vec<f64>> {
        let (at, inside) = (&self.lightness, 2..self.side);
        let deblurred = |(row, column): (usize, usize)| {
            let around = at[row - 1][column] + at[row + 1][column] + at[row][column - 1] + at[row][column + 1];
            at[row][column] + deblurring * (at[row][column] - around / 4.0) * 2.0
        };
        let data: Vec<f64> =
            inside.clone().flat_map(|row| inside.clone().map(move |column| (row, column))).map(deblurred).collect();
        let (mut middle, mut half) = (0.0, 1.0);
        for _ in 0..CLUSTERING_ROUNDS {
            let mean = |light: bool| {
                let group = data.iter().filter(|&&cell| (cell > middle) == light);
                Some(group.clone().sum::<f64>() / group.count() as f64).filter(|mean| mean.is_finite())
            };
            let (dark, light) = (mean(false)?, mean(true)?);
            middle = (light + dark) / 2.0;
            half = (light - dark) / 2.0;
        }
        (half > MIN_DATA_CONTRAST).then(|| data.iter().map(|cell| (cell - middle) / half).collect())
    }

    /// Border cells that are light, and margin cells beside them that are dark.
    fn border_errors(&self) -> usize {
        let (at, last) = (&self.lightness, self.side);
        let ring =
            |near: usize, far: usize| (1..=last).flat_map(move |i| [at[near][i], at[far][i], at[i][near], at[i][far]]);
        ring(1, last).filter(|&cell| cell > 0.0).count() + ring(0, last + 1).filter(|&cell| cell < 0.0).count()
    }
}
