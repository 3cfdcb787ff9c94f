//! Soft-decision decoding with erasures: reads an id from the shades of cells, some of which are hidden.
//!
//! The *odds* of a reading are how much likelier the cells are under that id than under coin tosses, each averaged
//! over what may be hiding them, times the id's share of the prior. So over random cells the odds of all ids together
//! have a mean of 1, and by Markov's inequality reach `N` at most once in `N` squares.

use tabletop::TagId;

use super::occlusion::{OcclusionMask, occlusion_masks};
use super::shades::{CellShades, SHADES};
use crate::fit::blurred_step;
use crate::pattern::{CellGrid, CellRole, TagCells};

/// The chance that a cell is spoilt by something that no mask accounts for. It caps what one cell can count for.
const OUTLIER_CHANCE: f32 = 0.03;
/// The probability density of a hidden cell's shade, which is about uniform over [`SHADES`].
const UNIFORM_DENSITY: f32 = 0.85;
/// The darkest shade that white has in a shadow that can be read through, and the chance that a cell by itself is
/// dimmed. Allowing more shadow makes a grey cell say less.
const DEEPEST_SHADOW: f32 = 0.25;
const DIMMED_CHANCE: f32 = 0.15;
/// The share of a dark thing that is not as dark as ink.
const GLINT_SHARE: f32 = 0.15;
/// Occlusions whose log probability is further than this below the best one's are left out of the sum, for speed.
const NEGLIGIBLE_LOG_ODDS: f32 = 6.0;
/// How many of the likeliest codes are weighed exactly. Each costs a sum over the occlusions.
const SHORTLIST: usize = 4;

/// What may be over a cell. It indexes the tables of a [`CellLikelihood`].
#[derive(Clone, Copy)]
enum Cover {
    /// A thing of any shade.
    Opaque,
    Shadow,
    /// A thing as dark as ink.
    Dark,
    Nothing,
}

const OCCLUDERS: [Cover; 3] = [Cover::Opaque, Cover::Shadow, Cover::Dark];
/// For each [`Cover`], a value for a black cell and one for a white.
type ByCover = [[f32; 2]; OCCLUDERS.len() + 1];

/// The likeliest id for a square.
#[derive(Clone, Copy, Debug)]
pub(super) struct Decoded {
    pub(super) id: TagId,
    /// Which of the square's corners is the tag's top-left.
    pub(super) turn: usize,
    /// The odds against both chance and the next best id, in bits.
    pub(super) bits: f32,
}

#[derive(Debug)]
struct CodeEntry {
    code: u64,
    id: TagId,
    turn: usize,
    /// The logarithm of its share of the prior.
    log_prior: f32,
}

/// The codes that may be on the table, in each of their turns.
#[derive(Debug)]
pub(super) struct SoftDecoder {
    grid: CellGrid,
    entries: Vec<CodeEntry>,
    masks: Vec<OcclusionMask>,
}

impl SoftDecoder {
    /// Each tag comes with its probability before looking; these must not add up to more than 1.
    pub(super) fn new(grid: CellGrid, tags: impl Iterator<Item = (TagId, TagCells, f32)>) -> Self {
        let entries = tags.flat_map(|(id, pattern, share)| {
            let turns = std::iter::successors(Some(pattern), |pattern| Some(pattern.turned()));
            (0..4).zip(turns).map(move |(turn, turned)| CodeEntry {
                code: turned.code,
                id,
                turn,
                log_prior: (share / 4.0).ln(),
            })
        });
        Self { grid, entries: entries.collect(), masks: occlusion_masks(grid) }
    }

    /// The likeliest id, or `None` if the outline is too broken for a tag's.
    pub(super) fn decode(&self, cells: &CellShades) -> Option<Decoded> {
        let square = self.likelihood(cells)?;
        let weighed = |entry: &'_ CodeEntry| square.odds(entry.code) * f64::from(entry.log_prior).exp();
        let odds: Vec<_> = self.shortlist(&square).into_iter().flatten().map(|entry| (weighed(entry), entry)).collect();
        let &(best, entry) = odds.iter().max_by(|a, b| a.0.total_cmp(&b.0))?;
        let rivals = odds.iter().map(|rival| rival.0).sum::<f64>() - best;
        Some(Decoded { id: entry.id, turn: entry.turn, bits: (best / (1.0 + rivals.max(0.0))).log2() as f32 })
    }

    /// The odds of one upright pattern against chance, in bits.
    pub(super) fn odds_of(&self, pattern: TagCells, cells: &CellShades) -> Option<f32> {
        Some(self.likelihood(cells)?.odds(pattern.code).log2() as f32)
    }

    fn likelihood(&self, cells: &CellShades) -> Option<SquareLikelihood> {
        let shades = cells.shades.iter().zip(self.grid.roles());
        let each: Vec<_> = shades.map(|(&shade, role)| CellLikelihood::new(shade, role, cells.sigma)).collect();
        let occlusions = self.likely_occlusions(&each)?;
        let data = each.iter().enumerate().filter(|(_, likelihood)| likelihood.is_data);
        Some(SquareLikelihood { bits: data.map(|(cell, likelihood)| (cell, likelihood.factors)).collect(), occlusions })
    }

    /// The posterior over what hides the cells.
    fn likely_occlusions(&self, cells: &[CellLikelihood]) -> Option<Vec<Occlusion>> {
        let sums = SubsetSums::new(cells.iter().map(|cell| cell.covered));
        let mut scored = Vec::with_capacity(self.masks.len() * OCCLUDERS.len());
        for mask in &self.masks {
            let scores = sums.over(mask.cells);
            scored.extend(OCCLUDERS.map(|cover| (mask.cells, cover, mask.log_prior + scores[cover as usize])));
        }
        let best = scored.iter().map(|&(_, _, score)| score).fold(f32::MIN, f32::max);
        // The cells in view must look more like a tag's than like anything at all.
        if best <= sums.over(u128::MAX)[Cover::Opaque as usize] {
            return None;
        }
        let likely = scored.into_iter().filter(|&(_, _, score)| score > best - NEGLIGIBLE_LOG_ODDS);
        let mut likely: Vec<_> =
            likely.map(|(cells, cover, score)| Occlusion { cells, cover, chance: (score - best).exp() }).collect();
        let total: f32 = likely.iter().map(|occlusion| occlusion.chance).sum();
        likely.iter_mut().for_each(|occlusion| occlusion.chance /= total);
        Some(likely)
    }

    /// The codes that score best when each cell is taken to be hidden or not by itself.
    fn shortlist(&self, SquareLikelihood { bits, occlusions }: &SquareLikelihood) -> [Option<&CodeEntry>; SHORTLIST] {
        let whiteness = SubsetSums::new(bits.iter().map(|(cell, factors)| {
            let mean =
                |bit: usize| occlusions.iter().map(|it| it.chance * factors[it.over(*cell) as usize][bit]).sum::<f32>();
            let (black, white) = (mean(0), mean(1));
            [(white / black).ln()]
        }));
        // The worst of them is kept first.
        let mut best = [(f32::MIN, None); SHORTLIST];
        for entry in &self.entries {
            let score = entry.log_prior + whiteness.over(entry.code.into())[0];
            if score > best[0].0 {
                best[0] = (score, Some(entry));
                best.sort_by(|a, b| a.0.total_cmp(&b.0));
            }
        }
        best.map(|(_, entry)| entry)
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

/// What one cell's shade says.
struct CellLikelihood {
    is_data: bool,
    /// The logarithm of how much likelier the shade is under each occluder than in the open.
    covered: [f32; OCCLUDERS.len()],
    /// How much likelier it is with each bit than with a coin toss. Each pair adds up to 2.
    factors: ByCover,
}

impl CellLikelihood {
    fn new(shade: Option<f32>, role: CellRole, sigma: f32) -> Self {
        let is_data = matches!(role, CellRole::Bit(_));
        let Some(shade) = shade else { return Self { is_data, covered: [0.0; _], factors: [[1.0; 2]; _] } };
        let normal = |off: f32| (-0.5 * (off / sigma).powi(2)).exp() / (sigma * std::f32::consts::TAU.sqrt());
        let dimmed = blurred_step((shade - DEEPEST_SHADOW) / sigma).0 / (SHADES.end - DEEPEST_SHADOW);
        let (black, white) = (normal(shade), normal(shade - 1.0));
        let mut densities: ByCover = [[UNIFORM_DENSITY; 2]; _];
        densities[Cover::Shadow as usize] = [black, dimmed];
        densities[Cover::Dark as usize] = [(1.0 - GLINT_SHARE) * black + GLINT_SHARE * UNIFORM_DENSITY; 2];
        densities[Cover::Nothing as usize] = [black, (1.0 - DIMMED_CHANCE) * white + DIMMED_CHANCE * dimmed];
        let with_outliers = |density: f32| (1.0 - OUTLIER_CHANCE) * density + OUTLIER_CHANCE * UNIFORM_DENSITY;
        let densities = densities.map(|pair| pair.map(with_outliers));
        let likelihood = |cover: Cover| match (role, densities[cover as usize]) {
            (CellRole::Margin, [_, white]) => white,
            (CellRole::Border, [black, _]) => black,
            (CellRole::Bit(_), [black, white]) => (black + white) / 2.0,
        };
        Self {
            is_data,
            covered: OCCLUDERS.map(|cover| (likelihood(cover) / likelihood(Cover::Nothing)).ln()),
            factors: densities.map(|[black, white]| [black, white].map(|density| 2.0 * density / (black + white))),
        }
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
fn added<const N: usize>(a: [f32; N], b: [f32; N]) -> [f32; N] {
    std::array::from_fn(|i| a[i] + b[i])
}
