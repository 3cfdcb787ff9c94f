//! Every code that may be on the table, laid out so that all can be scored at once.

use multiversion::multiversion;
use tabletop::TagId;

use crate::pattern::{CellGrid, TagCells};

/// Codes are scored this many at a time.
const BLOCK: usize = 64;
/// Scores are whole numbers of this many parts of 1. Bits count for under 5 each, so the sums fit in 16 bits.
const PARTS: f32 = 100.0;

/// One tag in one of its turns.
#[derive(Clone, Copy, Debug)]
pub(super) struct Code {
    /// As it lies.
    pub(super) pattern: TagCells,
    pub(super) id: TagId,
    /// Which of the square's corners is the tag's top-left.
    pub(super) turn: usize,
    /// Its probability before looking.
    pub(super) prior: f32,
}

#[derive(Debug)]
pub(super) struct Codes {
    codes: Vec<Code>,
    /// For each block of codes and each bit, all ones for the codes in which that bit is white.
    whites: Vec<[i16; BLOCK]>,
    /// For each block, the logarithms of its priors.
    log_priors: Vec<[i16; BLOCK]>,
}

impl Codes {
    /// Each tag comes with its probability before looking, which its four turns share.
    pub(super) fn new(grid: CellGrid, tags: impl Iterator<Item = (TagId, TagCells, f32)>) -> Self {
        let codes = tags.flat_map(|(id, upright, share)| {
            let turns = std::iter::successors(Some(upright), |pattern| Some(pattern.turned()));
            (0..4).zip(turns).map(move |(turn, pattern)| Code { pattern, id, turn, prior: share / 4.0 })
        });
        let codes: Vec<Code> = codes.collect();
        let each = |block: &[Code], of: &dyn Fn(&Code) -> i16| std::array::from_fn(|at| block.get(at).map_or(0, of));
        let whites = codes.chunks(BLOCK).flat_map(|block| {
            (0..grid.data.pow(2)).map(move |bit| each(block, &|code| -((code.pattern.code >> bit & 1) as i16)))
        });
        let log_priors = codes.chunks(BLOCK).map(|block| each(block, &|code| (code.prior.ln() * PARTS) as i16));
        Self { whites: whites.collect(), log_priors: log_priors.collect(), codes }
    }

    /// The `N` codes with the highest scores, best last. A code's score is the logarithm of its prior, and the
    /// `whiteness` of each of its white bits.
    pub(super) fn best<const N: usize>(&self, whiteness: impl Iterator<Item = f32>) -> [Option<&Code>; N] {
        let whiteness: Vec<i16> = whiteness.map(|score| (score * PARTS) as i16).collect();
        let mut best = [(i16::MIN, None); N];
        let blocks = self.codes.chunks(BLOCK).zip(self.whites.chunks(whiteness.len()).zip(&self.log_priors));
        for (codes, (whites, log_priors)) in blocks {
            let (scores, highest) = scores(whites, &whiteness, log_priors);
            if highest <= best[0].0 {
                continue;
            }
            for (code, score) in codes.iter().zip(scores) {
                if score > best[0].0 {
                    best[0] = (score, Some(code));
                    best.sort_by_key(|&(score, _)| score);
                }
            }
        }
        best.map(|(_, code)| code)
    }
}

/// The scores of one block, and the highest of them.
#[multiversion(targets("x86_64+avx2"))]
fn scores(whites: &[[i16; BLOCK]], whiteness: &[i16], log_priors: &[i16; BLOCK]) -> ([i16; BLOCK], i16) {
    let mut sums = *log_priors;
    for (whites, &whiteness) in whites.iter().zip(whiteness) {
        for at in 0..BLOCK {
            sums[at] = sums[at].saturating_add(whites[at] & whiteness);
        }
    }
    (sums, sums.iter().copied().fold(i16::MIN, i16::max))
}
