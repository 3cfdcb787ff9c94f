//! Reads an id from cells, some of which are hidden.
//!
//! The *odds* of a reading are how much likelier the cells are under that id than under coin tosses, each averaged
//! over what may be hiding them, times the id's share of the prior. So over random cells the odds of all ids together
//! have a mean of 1, and by Markov's inequality reach `N` at most once in `N` squares.

use tabletop::TagId;

use super::cells::Cells;
use super::screens::{Screen, screens};
use crate::cells::{Grid, Role, TagCells};
use crate::fit::blurred_step;

/// The chance that a cell is spoilt by something that no screen accounts for.
const SPOILT: f32 = 0.03;
/// The density of a hidden cell's shade, which may be anything.
const ANYTHING: f32 = 0.85;
/// The darkest that white is in a shadow that can be read through, and the chance that a cell by itself is dimmed.
const DEEPEST_SHADOW: f32 = 0.25;
const DIMMED: f32 = 0.15;
/// What may be over a cell: a thing of any shade, a shadow, a thing as dark as ink, or nothing.
const OPAQUE: usize = 0;
const SHADOW: usize = 1;
const DARK: usize = 2;
const NOTHING: usize = 3;
const COVERS: [usize; NOTHING] = [OPAQUE, SHADOW, DARK];
/// The share of a dark thing that is not as dark as ink.
const GLINTS: f32 = 0.15;
/// How many of the likeliest codes are weighed exactly.
const SHORTLIST: usize = 4;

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
struct Entry {
    code: u64,
    id: TagId,
    turn: usize,
    /// The logarithm of its share of the prior.
    prior: f32,
}

/// The codes that may be on the table, in each of their turns.
#[derive(Debug)]
pub(super) struct Decoder {
    grid: Grid,
    entries: Vec<Entry>,
    screens: Vec<Screen>,
}

impl Decoder {
    /// Each tag comes with its probability before looking; these must not add up to more than 1.
    pub(super) fn new(grid: Grid, tags: impl Iterator<Item = (TagId, TagCells, f32)>) -> Self {
        let entries = tags.flat_map(|(id, pattern, share)| {
            let turns = std::iter::successors(Some(pattern), |pattern| Some(pattern.turned()));
            (0..4).zip(turns).map(move |(turn, turned)| Entry {
                code: turned.code,
                id,
                turn,
                prior: (share / 4.0).ln(),
            })
        });
        Self { grid, entries: entries.collect(), screens: screens(grid) }
    }

    /// The likeliest id, or `None` if the outline is too broken for a tag's.
    pub(super) fn decode(&self, cells: &Cells) -> Option<Decoded> {
        let face = self.judge(cells)?;
        let weighed = |entry: &'_ Entry| face.odds(entry.code) * f64::from(entry.prior).exp();
        let odds: Vec<_> = self.shortlist(&face).into_iter().flatten().map(|entry| (weighed(entry), entry)).collect();
        let &(best, entry) = odds.iter().max_by(|a, b| a.0.total_cmp(&b.0))?;
        let rivals = odds.iter().map(|rival| rival.0).sum::<f64>() - best;
        Some(Decoded { id: entry.id, turn: entry.turn, bits: (best / (1.0 + rivals.max(0.0))).log2() as f32 })
    }

    /// The odds of one upright pattern against chance, in bits.
    pub(super) fn odds_of(&self, pattern: TagCells, cells: &Cells) -> Option<f32> {
        Some(self.judge(cells)?.odds(pattern.code).log2() as f32)
    }

    fn judge(&self, cells: &Cells) -> Option<Face> {
        let shades = cells.shades.iter().zip(self.grid.roles());
        let verdicts: Vec<Verdict> = shades.map(|(&shade, role)| Verdict::new(shade, role, cells.spread)).collect();
        let screens = self.likely_screens(&verdicts)?;
        let data = verdicts.iter().enumerate().filter(|(_, verdict)| verdict.is_data);
        Some(Face { bits: data.map(|(cell, verdict)| (cell, verdict.factors)).collect(), screens })
    }

    /// The screens that fit the cells.
    fn likely_screens(&self, verdicts: &[Verdict]) -> Option<Vec<Guess>> {
        let sums = Sums::new(verdicts.iter().map(|verdict| verdict.covered));
        let mut guesses = Vec::with_capacity(self.screens.len() * COVERS.len());
        for screen in &self.screens {
            let scores = sums.over(screen.cells);
            guesses.extend(COVERS.map(|kind| (screen.cells, kind, screen.prior + scores[kind])));
        }
        let best = guesses.iter().map(|guess| guess.2).fold(f32::MIN, f32::max);
        // The cells in view must look more like a tag's than like anything at all.
        if best <= sums.over(u128::MAX)[OPAQUE] {
            return None;
        }
        let likely = guesses.into_iter().filter(|guess| guess.2 > best - 6.0);
        let mut likely: Vec<_> =
            likely.map(|(cells, kind, score)| Guess { cells, kind, chance: (score - best).exp() }).collect();
        let total: f32 = likely.iter().map(|guess| guess.chance).sum();
        likely.iter_mut().for_each(|guess| guess.chance /= total);
        Some(likely)
    }

    /// The codes that score best when each cell is taken to be hidden or not by itself.
    fn shortlist(&self, Face { bits, screens }: &Face) -> [Option<&Entry>; SHORTLIST] {
        let whiteness = Sums::new(bits.iter().map(|(cell, factors)| {
            let mean =
                |bit: usize| screens.iter().map(|guess| guess.chance * factors[guess.over(*cell)][bit]).sum::<f32>();
            let (black, white) = (mean(0), mean(1));
            [(white / black).ln()]
        }));
        let mut best = [(f32::MIN, None); SHORTLIST];
        for entry in &self.entries {
            let score = entry.prior + whiteness.over(entry.code.into())[0];
            if score > best[0].0 {
                best[0] = (score, Some(entry));
                best.sort_by(|a, b| a.0.total_cmp(&b.0));
            }
        }
        best.map(|(_, entry)| entry)
    }
}

/// What a square's cells say, before any id is tried.
struct Face {
    /// Each data bit's cell and its [`Verdict::factors`].
    bits: Vec<(usize, [[f32; 2]; NOTHING + 1])>,
    screens: Vec<Guess>,
}

impl Face {
    fn odds(&self, code: u64) -> f64 {
        let given = |guess: &Guess| -> f64 {
            let bits = self.bits.iter().enumerate();
            bits.map(|(bit, (cell, factors))| f64::from(factors[guess.over(*cell)][(code >> bit & 1) as usize]))
                .product()
        };
        self.screens.iter().map(|guess| f64::from(guess.chance) * given(guess)).sum()
    }
}

/// Some cells that may be covered, by what, and how likely that is.
struct Guess {
    cells: u128,
    kind: usize,
    chance: f32,
}

impl Guess {
    fn over(&self, cell: usize) -> usize {
        if self.cells >> cell & 1 == 1 { self.kind } else { NOTHING }
    }
}

/// What one cell's shade says.
struct Verdict {
    is_data: bool,
    /// The logarithm of how much likelier the shade is under each kind of cover than in the open.
    covered: [f32; NOTHING],
    /// Under each kind of cover, how much likelier it is with a black bit, and with a white, than with a coin toss.
    /// Each pair adds up to 2.
    factors: [[f32; 2]; NOTHING + 1],
}

impl Verdict {
    fn new(shade: Option<f32>, role: Role, spread: f32) -> Self {
        let is_data = matches!(role, Role::Bit(_));
        let Some(shade) = shade else {
            return Self { is_data, covered: [0.0; NOTHING], factors: [[1.0; 2]; NOTHING + 1] };
        };
        let bell = |off: f32| (-0.5 * (off / spread).powi(2)).exp() / (spread * std::f32::consts::TAU.sqrt());
        let dimmed = blurred_step((shade - DEEPEST_SHADOW) / spread).0 / (1.05 - DEEPEST_SHADOW);
        let (black, white) = (bell(shade), bell(shade - 1.0));
        let mut densities = [[ANYTHING; 2]; NOTHING + 1];
        densities[SHADOW] = [black, dimmed];
        densities[DARK] = [(1.0 - GLINTS) * black + GLINTS * ANYTHING; 2];
        densities[NOTHING] = [black, (1.0 - DIMMED) * white + DIMMED * dimmed];
        let densities = densities.map(|pair| pair.map(|density| (1.0 - SPOILT) * density + SPOILT * ANYTHING));
        let likelihood = |kind: usize| match (role, densities[kind]) {
            (Role::Margin, [_, white]) => white,
            (Role::Border, [black, _]) => black,
            (Role::Bit(_), [black, white]) => (black + white) / 2.0,
        };
        Self {
            is_data,
            covered: COVERS.map(|kind| (likelihood(kind) / likelihood(NOTHING)).ln()),
            factors: densities.map(|[black, white]| [black, white].map(|density| 2.0 * density / (black + white))),
        }
    }
}

/// Sums of any subset of some rows of `N` values, a byte of the subset at a time.
struct Sums<const N: usize>(Vec<[[f32; N]; 256]>);

impl<const N: usize> Sums<N> {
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
