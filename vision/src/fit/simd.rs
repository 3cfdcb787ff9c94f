//! Loops over whole planes of pixels, compiled for each instruction set and chosen at run time.

use multiversion::multiversion;

/// Planes are padded to a multiple of this many values.
pub(super) const LANES: usize = 8;
/// The most taps on each side of a blur's centre.
const MAX_REACH: usize = 7;
/// A Gaussian is cut off at this many standard deviations, where under 1% of it is left.
const TRUNCATION: f32 = 2.6;
/// A chunk of pixels whose weights add up to no more than this is skipped.
const NEGLIGIBLE_WEIGHT: f32 = 0.01;

/// The weighted sum of products of each of `planes` with itself and every earlier one.
#[multiversion(targets("x86_64+avx2"))]
pub(crate) fn products(planes: &[&[f32]], weight: &[f32], mut each: impl FnMut(usize, usize, f32)) {
    /// The chunks that are taken at a time, so that they stay in the cache.
    const BATCH: usize = 32;
    let count = planes.len().next_multiple_of(4);
    let mut sums = vec![[0.0f32; LANES]; count * count];
    let mut batch = vec![[[0.0f32; LANES]; BATCH]; count];
    let weights = weight.as_chunks::<LANES>().0;
    let counted: Vec<usize> =
        (0..weights.len()).filter(|&at| weights[at].iter().sum::<f32>() > NEGLIGIBLE_WEIGHT).collect();
    for chunks in counted.chunks(BATCH) {
        for (plane, batch) in planes.iter().zip(&mut batch) {
            let plane = plane.as_chunks::<LANES>().0;
            batch.iter_mut().zip(chunks).for_each(|(values, &at)| *values = plane[at]);
        }
        for (i, own) in batch.iter().enumerate().take(planes.len()) {
            let mut weighted = [[0.0f32; LANES]; BATCH];
            for ((weighted, own), &at) in weighted.iter_mut().zip(own).zip(chunks) {
                for lane in 0..LANES {
                    weighted[lane] = own[lane] * weights[at][lane];
                }
            }
            let fours = batch.as_chunks::<4>().0.iter().zip(sums[i * count..].as_chunks_mut::<4>().0);
            for (others, sums) in fours.take(i / 4 + 1) {
                let mut running = *sums;
                for (at, weighted) in weighted.iter().enumerate().take(chunks.len()) {
                    for other in 0..4 {
                        for lane in 0..LANES {
                            running[other][lane] += weighted[lane] * others[other][at][lane];
                        }
                    }
                }
                *sums = running;
            }
        }
    }
    for i in 0..planes.len() {
        (0..=i).for_each(|j| each(i, j, sums[i * count + j].iter().sum()));
    }
}

/// The sum of the products of two planes.
#[multiversion(targets("x86_64+avx2"))]
pub(super) fn dot(a: &[f32], b: &[f32]) -> f32 {
    let mut sums = [0.0; LANES];
    for (a, b) in a.as_chunks::<LANES>().0.iter().zip(b.as_chunks::<LANES>().0) {
        for lane in 0..LANES {
            sums[lane] += a[lane] * b[lane];
        }
    }
    sums.iter().sum()
}

/// A Gaussian blur of planes that are `stride` values wide. Rows wrap into each other, so a plane's rim is spoilt.
pub(super) struct Blur {
    taps: Vec<f32>,
    stride: usize,
}

impl Blur {
    pub(super) fn new(sigma: f32, stride: usize) -> Self {
        let reach = ((TRUNCATION * sigma).ceil() as usize).clamp(1, MAX_REACH);
        let taps: Vec<f32> = (0..=reach).map(|tap| (-0.5 * (tap as f32 / sigma).powi(2)).exp()).collect();
        let total = 2.0 * taps.iter().sum::<f32>() - taps[0];
        Self { taps: taps.into_iter().map(|tap| tap / total).collect(), stride }
    }

    /// Blurs `plane` into `out`. `spare` is working space. A plane must have more rows than the most taps.
    pub(super) fn apply(&self, plane: &[f32], out: &mut [f32], spare: &mut Vec<f32>) {
        let (length, reach) = (plane.len(), self.taps.len() - 1);
        let pad = reach * self.stride;
        if spare.len() < length + 2 * pad {
            spare.resize(length + 2 * pad, 0.0);
        }
        // The rows are blurred into the middle of `spare`, all but a chunk at each end, and its ends are repeated.
        let across = &mut spare[pad..pad + length];
        across[..LANES].copy_from_slice(&plane[..LANES]);
        across[length - LANES..].copy_from_slice(&plane[length - LANES..]);
        convolve(&plane[LANES - reach..], &self.taps, 1, &mut across[LANES..length - LANES]);
        spare.copy_within(pad..2 * pad, 0);
        spare.copy_within(length..length + pad, length + pad);
        convolve(spare, &self.taps, self.stride, out);
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn convolve(padded: &[f32], taps: &[f32], step: usize, out: &mut [f32]) {
    match taps.len() - 1 {
        1 => convolve_by::<1>(padded, taps, step, out),
        2 => convolve_by::<2>(padded, taps, step, out),
        3 => convolve_by::<3>(padded, taps, step, out),
        4 => convolve_by::<4>(padded, taps, step, out),
        5 => convolve_by::<5>(padded, taps, step, out),
        6 => convolve_by::<6>(padded, taps, step, out),
        _ => convolve_by::<MAX_REACH>(padded, taps, step, out),
    }
}

/// A known reach lets each sum stay in a register.
#[inline(always)]
fn convolve_by<const REACH: usize>(padded: &[f32], taps: &[f32], step: usize, out: &mut [f32]) {
    let (out, taps) = (out.as_chunks_mut::<LANES>().0, &taps[..=REACH]);
    let length = out.len();
    let shifted = |steps: usize| &padded[steps * step..].as_chunks::<LANES>().0[..length];
    let middle = shifted(REACH);
    let pairs: [_; REACH] = std::array::from_fn(|tap| [shifted(REACH - 1 - tap), shifted(REACH + 1 + tap)]);
    for (at, out) in out.iter_mut().enumerate() {
        let mut sums = [0.0; LANES];
        for lane in 0..LANES {
            sums[lane] = taps[0] * middle[at][lane];
        }
        for (tap, [before, after]) in taps[1..].iter().zip(&pairs) {
            for lane in 0..LANES {
                sums[lane] += tap * (before[at][lane] + after[at][lane]);
            }
        }
        *out = sums;
    }
}

/// The sum of a plane.
#[multiversion(targets("x86_64+avx2"))]
pub(super) fn total(plane: &[f32]) -> f32 {
    let add = |sums: [f32; LANES], chunk: &[f32; LANES]| std::array::from_fn(|lane| sums[lane] + chunk[lane]);
    plane.as_chunks().0.iter().fold([0.0; LANES], add).iter().sum()
}

/// Sets `out` to the product of two planes.
#[multiversion(targets("x86_64+avx2"))]
pub(super) fn multiply(a: &[f32], b: &[f32], out: &mut [f32]) {
    for (out, (a, b)) in out.iter_mut().zip(a.iter().zip(b)) {
        *out = a * b;
    }
}

/// Pushes `plane` away from its `blurred` self by `amount`.
#[multiversion(targets("x86_64+avx2"))]
pub(super) fn unsharp(plane: &mut [f32], blurred: &[f32], amount: f32) {
    for (value, blurred) in plane.iter_mut().zip(blurred) {
        *value += amount * (*value - blurred);
    }
}
