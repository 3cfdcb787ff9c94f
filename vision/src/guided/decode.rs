//! Soft-decision decoding with erasures: reads an id from the shades of cells, some of which are hidden.
//!
//! The *odds* of a reading are how much likelier the cells are under that id than under coin tosses, each averaged
//! over what may be hiding them, times the id's share of the prior. So over random cells the odds of all ids together
//! have a mean of 1, and by Markov's inequality reach `N` at most once in `N` squares.

use tabletop::TagId;

use super::cell_likelihood::{ByCover, CellLikelihood, Cover, OCCLUDERS};
use super::codes::{Code, Codes};
use super::occlusion::{OcclusionMask, occlusion_masks};
use super::shades::CellShades;
use crate::pattern::{CellGrid, CellRole, TagCells};

/// A square is no tag if its cells are likelier to be anything at all, by this logarithm of the odds. More reads tags
/// whose outline is more spoilt, and weighs the codes for more squares.
const OUTLINE_ALLOWANCE: f32 = 12.0;
/// Occlusions whose log probability is further than this below the best one's are left out of the sum, for speed.
const NEGLIGIBLE_LOG_ODDS: f32 = 5.0;
/// How many of the likeliest codes are weighed exactly. Each costs a sum over the occlusions.
const SHORTLIST: usize = 4;
/// The logarithm of the odds that a perfect correlation counts for, against the priors of the codes.
const CORRELATION_WORTH: f32 = 40.0;

/// The likeliest code for a square.
#[derive(Clone, Copy, Debug)]
pub(super) struct Decoded {
    pub(super) code: Code,
    /// The odds against both chance and the next best id, in bits.
    pub(super) bits: f32,
}

/// Weighs the codes that may be on the table, behind all that may hide them.
#[derive(Debug)]
pub(super) struct SoftDecoder {
    roles: Vec<CellRole>,
    codes: Codes,
    masks: Vec<OcclusionMask>,
}

impl SoftDecoder {
    /// Each tag comes with its probability before looking; these must not add up to more than 1.
    pub(super) fn new(grid: CellGrid, tags: impl Iterator<Item = (TagId, TagCells, f32)>) -> Self {
        Self { roles: grid.roles().collect(), codes: Codes::new(grid, tags), masks: occlusion_masks(grid) }
    }

    /// The likeliest id, or `None` if the outline is too broken for a tag's.
    pub(super) fn decode(&self, cells: &CellShades) -> Option<Decoded> {
        let square = self.likelihood(cells)?;
        let weighed = |code: &Code| square.odds(code.pattern.code) * f64::from(code.prior);
        let odds: Vec<_> = self.shortlist(&square).into_iter().flatten().map(|code| (weighed(code), *code)).collect();
        let &(best, code) = odds.iter().max_by(|a, b| a.0.total_cmp(&b.0))?;
        let rivals = odds.iter().map(|rival| rival.0).sum::<f64>() - best;
        Some(Decoded { code, bits: (best / (1.0 + rivals.max(0.0))).log2() as f32 })
    }

    /// The pattern that correlates best with the data cells, and how well. This asks nothing of the outline, or of how
    /// crisp the cells are, so it bears a poor alignment.
    pub(super) fn most_alike(&self, cells: &CellShades) -> Option<(TagCells, f32)> {
        let data: Vec<f32> = self.data_cells().map(|cell| cells.0[cell].unwrap_or(0.5).clamp(0.0, 1.0)).collect();
        let count = data.len() as f32;
        let mean = data.iter().sum::<f32>() / count;
        let spread = (data.iter().map(|shade| (shade - mean).powi(2)).sum::<f32>() * count).sqrt() / 2.0;
        let parts = data.iter().map(|shade| (shade - mean) / spread);
        let [best] = self.codes.best(parts.clone().map(|part| part * CORRELATION_WORTH));
        let pattern = best?.pattern;
        Some((pattern, parts.enumerate().filter(|(bit, _)| pattern.code >> bit & 1 == 1).map(|(_, part)| part).sum()))
    }

    /// The odds of one upright pattern against chance, in bits.
    pub(super) fn odds_of(&self, pattern: TagCells, cells: &CellShades) -> Option<f32> {
        Some(self.likelihood(cells)?.odds(pattern.code).log2() as f32)
    }

    fn likelihood(&self, cells: &CellShades) -> Option<SquareLikelihood> {
        let each: Vec<_> =
            cells.0.iter().zip(&self.roles).map(|(&shade, &role)| CellLikelihood::of(shade, role)).collect();
        let occlusions = self.likely_occlusions(&each)?;
        Some(SquareLikelihood { bits: self.data_cells().map(|cell| (cell, each[cell].factors)).collect(), occlusions })
    }

    /// The cell that holds each bit.
    fn data_cells(&self) -> impl Iterator<Item = usize> {
        (0..self.roles.len()).filter(|&cell| matches!(self.roles[cell], CellRole::Bit(_)))
    }

    /// The posterior over what hides the cells.
    fn likely_occlusions(&self, cells: &[&CellLikelihood]) -> Option<Vec<Occlusion>> {
        let sums = SubsetSums::new(cells.iter().map(|cell| cell.covered));
        let scores: Vec<_> =
            self.masks.iter().map(|mask| sums.over(mask.cells).map(|sum| sum + mask.log_prior)).collect();
        let highest = scores.iter().fold([f32::MIN; _], |best, scores| larger(best, *scores));
        let best = OCCLUDERS.map(|cover| highest[cover as usize]).into_iter().fold(f32::MIN, f32::max);
        if best <= sums.over(u128::MAX)[Cover::Opaque as usize] - OUTLINE_ALLOWANCE {
            return None;
        }
        let mut likely = Vec::new();
        for (mask, scores) in self.masks.iter().zip(&scores) {
            for cover in OCCLUDERS.into_iter().filter(|&cover| scores[cover as usize] > best - NEGLIGIBLE_LOG_ODDS) {
                likely.push(Occlusion { cells: mask.cells, cover, chance: (scores[cover as usize] - best).exp() });
            }
        }
        let total: f32 = likely.iter().map(|occlusion| occlusion.chance).sum();
        likely.iter_mut().for_each(|occlusion| occlusion.chance /= total);
        Some(likely)
    }

    /// The codes that score best when each cell is taken to be hidden or not by itself.
    fn shortlist(&self, SquareLikelihood { bits, occlusions }: &SquareLikelihood) -> [Option<&Code>; SHORTLIST] {
        self.codes.best(bits.iter().map(|(cell, factors)| {
            // The two factors add up to 2.
            let white: f32 = occlusions.iter().map(|it| it.chance * factors[it.over(*cell) as usize][1]).sum();
            (white / (2.0 - white)).ln()
        }))
    }
}

/// What a square's cells say, before any id is tried.
struct SquareLikelihood {
    /// Each data bit's cell and its [`CellLikelihood::factors`].
    bits: Vec<(usize, ByCover)>,
    occlusions: Vec<Occlusion>,
}

impl SquareLikelihood {
    /// The Bayes factor of `code` against coin tosses.
    fn odds(&self, code: u64) -> f64 {
        let given = |occlusion: &Occlusion| -> f64 {
            let pairs = self.bits.iter().map(|(cell, factors)| factors[occlusion.over(*cell) as usize]);
            pairs.enumerate().map(|(bit, pair)| f64::from(pair[(code >> bit & 1) as usize])).product()
        };
        self.occlusions.iter().map(|occlusion| f64::from(occlusion.chance) * given(occlusion)).sum()
    }
}

/// Some cells that may be covered, by what, and how likely that is.
struct Occlusion {
    cells: u128,
    cover: Cover,
    chance: f32,
}

impl Occlusion {
    fn over(&self, cell: usize) -> Cover {
        if self.cells >> cell & 1 == 1 { self.cover } else { Cover::Nothing }
    }
}

/// Sums of any subset of some rows of `N` values, a byte of the subset at a time.
struct SubsetSums<const N: usize>(Vec<[[f32; N]; 256]>);

impl<const N: usize> SubsetSums<N> {
    fn new(rows: impl Iterator<Item = [f32; N]>) -> Self {
        let rows: Vec<_> = rows.collect();
        let mut tables = vec![[[0.0; N]; 256]; rows.len().div_ceil(8)];
        for (sums, eight) in tables.iter_mut().zip(rows.chunks(8)) {
            for bit in 0..8 {
                let (without, with) = sums.split_at_mut(1 << bit);
                let row = eight.get(bit).copied().unwrap_or([0.0; N]);
                with.iter_mut().zip(without).for_each(|(with, without)| *with = added(*without, row));
            }
        }
        Self(tables)
    }

    #[inline]
    fn over(&self, subset: u128) -> [f32; N] {
        let parts = self.0.iter().zip(subset.to_le_bytes()).map(|(sums, byte)| sums[usize::from(byte)]);
        parts.fold([0.0; N], added)
    }
}

#[inline(always)]
fn larger<const N: usize>(a: [f32; N], b: [f32; N]) -> [f32; N] {
    std::array::from_fn(|i| if b[i] > a[i] { b[i] } else { a[i] })
}

#[inline(always)]
fn added<const N: usize>(a: [f32; N], b: [f32; N]) -> [f32; N] {
    std::array::from_fn(|i| a[i] + b[i])
}
