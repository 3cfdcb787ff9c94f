//! From one segment to a square: black inside, white outside, along as much of its outline as can be seen.

use calibration::linear_least_squares;
use multiversion::multiversion;
use nalgebra::Vector6;

use super::jacobians::TableJacobian;
use super::segments::Segment;
use super::template::moved;
use crate::fit::OpticsField;
use crate::grey::Picture;
use crate::pattern::CellGrid;
use crate::quad::Warp;
use crate::statistics::quantile;

/// How many binned pixels a rounded corner takes off the end of a segment.
const ROUNDING: f32 = 1.2;
/// The least share of a side that a segment may be. Less reads tags that are more hidden, and tries more squares.
const MIN_SEGMENT_SHARE: f32 = 0.36;
/// The least share of its segment that a side may be, which allows for the steps between the sizes that are tried.
const MIN_SIDE_SHARE: f32 = 0.9;
/// A segment that is over this share of a side is centred on it. A shorter one is tried at each end.
const WHOLE_SIDE_SHARE: f32 = 0.92;
/// Black and white are sampled at a segment's middle and this share of the way to each end. Each pair must show this
/// share of the least contrast.
const CONTRAST_PROBE: f32 = 0.7;
const MIN_PROBE_CONTRAST: f32 = 0.7;

/// Where along each side the outline is probed for its score, in tag coordinates.
const SCORING_PROBES: [f32; 6] = [-0.83, -0.5, -0.17, 0.17, 0.5, 0.83];
/// The most probes on the three other sides that may fail. More lets more of a tag be hidden, and costs decoding.
const MAX_FAILED_PROBES: usize = 12;
/// Black and white are first sampled this many standard deviations of the blur from a segment.
const SWELLING_PROBE: f32 = 1.3;

/// How much of an outline is asked for. Less reads more tags, and decodes more squares that are none.
#[derive(Clone, Copy)]
struct Strictness {
    /// A probe passes if its inside is within this share of the contrast of black, and its outside this much lighter.
    inside: f32,
    step: f32,
    /// The most squares that one segment proposes.
    proposals: usize,
}

/// Less can be asked where the picture is [soft](crate::fit::Optics::is_soft).
const CRISP: Strictness = Strictness { inside: 0.5, step: 0.35, proposals: 2 };
const SOFT: Strictness = Strictness { inside: 1.0, step: 0.12, proposals: 4 };

/// More than one data cell in this many must be lighter than black by this share of the contrast.
const WHITE_ONE_IN: usize = 8;
const WHITE_SHARE: f32 = 0.35;

/// Where along each side edges are sought to align a square, in tag coordinates.
const ALIGNING_PROBES: [f32; 8] = [-0.8, -0.57, -0.34, -0.11, 0.11, 0.34, 0.57, 0.8];
/// The spacing of a probe's samples, in cells. They reach a cell each way.
const PITCH: f32 = 0.25;
/// An edge must rise by more greys than this. One at this quantile of the rises, or above, has full weight.
const MIN_RISE: f32 = 1.0;
const STRONG_QUANTILE: f32 = 0.7;
/// The scale of the Geman-McClure loss in each round of reweighting, in cells. It narrows to shed wrong edges.
const LOSS_SCALES: [f32; 4] = [1.0, 0.35, 0.2, 0.15];
/// What holds the terms of an alignment at zero, in units of one edge's weight. Sliding, turning and scaling are
/// nearly free. Stretch and shear are stiff, since the camera already gives the square's shape.
const SIMILARITY_RIDGE: f32 = 0.02;
const SHAPE_RIDGE: f32 = 1.5;

/// A square that may be a tag, in any of its four turns.
#[derive(Clone, Copy, Debug)]
pub(super) struct Proposal {
    pub(super) warp: Warp,
    /// How much of its outline is there, up to 1.
    pub(super) score: f32,
    /// How many pixels inside that outline its edges seem to be.
    swelling: f32,
}

/// Tests outlines of one family's tags in one picture.
#[derive(Clone, Copy)]
pub(super) struct Proposer<'a> {
    pub(super) picture: Picture<'a>,
    pub(super) grid: CellGrid,
    /// The least difference between a tag's white and its black, in greys.
    pub(super) contrast: f32,
    pub(super) optics: &'a OpticsField,
}

/// The point `along` side number `side` and `out` from the middle, in tag coordinates.
const fn on_side(side: usize, along: f32, out: f32) -> [f32; 2] {
    [[along, -out], [out, along], [-along, out], [-out, -along]][side % 4]
}

impl Proposer<'_> {
    /// The best few squares that have `segment` at one end of a side. `sides` are their possible sizes, in inches.
    pub(super) fn propose(&self, segment: Segment, jacobian: TableJacobian, sides: &[f32], bin: f32) -> Vec<Proposal> {
        let optics = self.optics.at(segment.behind());
        let reach = (SWELLING_PROBE * optics.blur).max(bin);
        let [Some(black), Some(white)] = [-reach, reach].map(|out| self.picture.nearest(segment.beside(out))) else {
            return Vec::new();
        };
        if white - black < MIN_PROBE_CONTRAST * self.contrast {
            return Vec::new();
        }
        let swelling = optics.swelling(black, white);
        let cell = sides.first().map_or(0.0, |side| side * jacobian.resolution() * self.grid.cell() / 2.0);
        let strictness = if optics.is_soft(cell) { SOFT } else { CRISP };
        let segment = segment.grown(swelling);
        let run = [segment.end[0] - segment.start[0], segment.end[1] - segment.start[1]];
        let [x, y] = jacobian.to_inches(run);
        let length = (x * x + y * y).sqrt();
        let lost = ROUNDING * bin * length / (run[0] * run[0] + run[1] * run[1]).sqrt();
        let (along, inwards) = (run.map(|part| part / length), jacobian.to_pixels([y / length, -x / length]));
        let whole = length + 2.0 * lost;
        let mut found = Vec::new();
        for &side in sides.iter().filter(|&&side| side > MIN_SIDE_SHARE * whole && MIN_SEGMENT_SHARE * side < whole) {
            let square = |middle: f32| {
                let row = |axis: usize| {
                    let centre = segment.start[axis] + along[axis] * middle + inwards[axis] * side / 2.0;
                    [along[axis] * side / 2.0, inwards[axis] * side / 2.0, centre]
                };
                Warp([row(0), row(1), [0.0, 0.0, 1.0]])
            };
            let Some(black_and_white) = self.black_and_white(&square(length / 2.0), length / side) else { continue };
            let flush = [side / 2.0 - lost, length + lost - side / 2.0];
            let middles: &[f32] = if whole > WHOLE_SIDE_SHARE * side { &[length / 2.0] } else { &flush };
            for warp in middles.iter().map(|&middle| square(middle)) {
                let score = self.score(&warp, black_and_white, strictness);
                found.extend(score.map(|score| Proposal { warp, score, swelling }));
            }
        }
        found.sort_by(|a, b| b.score.total_cmp(&a.score));
        found.truncate(strictness.proposals);
        found
    }

    /// The black and white beside the middle `share` of the top side, if they are even enough for a tag's. The square
    /// has no perspective.
    fn black_and_white(&self, Warp([x, y, _]): &Warp, share: f32) -> Option<[f32; 2]> {
        let probe = |along: f32| {
            let grey =
                |out: f32| self.picture.nearest([x, y].map(|row| row[0] * along * share - row[1] * out + row[2]));
            let (black, white) = (grey(1.0 - self.grid.cell() / 2.0)?, grey(1.0 + self.grid.cell() / 2.0)?);
            (white - black > MIN_PROBE_CONTRAST * self.contrast).then_some([black, white])
        };
        let [a, b, c] = [probe(0.0)?, probe(-CONTRAST_PROBE)?, probe(CONTRAST_PROBE)?];
        let [black, white] = [0, 1].map(|shade| (a[shade] + b[shade] + c[shade]) / 3.0);
        (white - black > self.contrast).then_some([black, white])
    }

    fn score(&self, warp: &Warp, [black, white]: [f32; 2], strictness: Strictness) -> Option<f32> {
        let score = outline_score(self.picture, warp, self.grid.cell(), [black, white], strictness)?;
        self.is_patterned(warp, black, white - black).then_some(score)
    }

    /// Whether there is white inside, if only in shadow, which a plain dark brick lacks.
    fn is_patterned(&self, warp: &Warp, black: f32, contrast: f32) -> bool {
        let middles = || (2..2 + self.grid.data).map(|index| self.grid.middle(index as f32));
        let greys = middles().flat_map(|y| middles().filter_map(move |x| self.picture.nearest(warp.map([x, y]))));
        greys.filter(|&grey| grey > black + WHITE_SHARE * contrast).nth(self.grid.data.pow(2) / WHITE_ONE_IN).is_some()
    }

    /// Slides, turns and scales a square by up to a cell, onto the edges near its outline: one step of an affine map,
    /// by iteratively reweighted least squares.
    pub(super) fn align(&self, Proposal { warp, swelling, .. }: &Proposal) -> Option<Warp> {
        let inset = warp.spans().map(|span| 2.0 * swelling / span);
        let cell = self.grid.cell();
        let edges: Vec<_> = (0..4).flat_map(|side| self.edges(warp, side, 1.0 - inset[1 - side % 2])).collect();
        let strong = quantile(&mut edges.iter().map(|edge| edge.strength).collect::<Vec<_>>(), STRONG_QUANTILE);
        let ridge = Vector6::from_iterator([SIMILARITY_RIDGE; 4].into_iter().chain([SHAPE_RIDGE; 2]));
        let mut motion = Vector6::zeros();
        for scale in LOSS_SCALES {
            let weighted = |edge: &EdgePoint| {
                let residual = (edge.offset - edge.jacobian.dot(&motion)) / (scale * cell);
                let weight = (edge.strength / strong).min(1.0).powi(2) / (1.0 + residual * residual).powi(2);
                (edge.jacobian, edge.offset, weight)
            };
            motion = linear_least_squares(ridge, edges.iter().map(weighted))?;
        }
        Some(moved(warp, motion.into()))
    }

    /// The edges that short lines across one side meet. That side seems to be so far `out` from the middle.
    fn edges(&self, warp: &Warp, side: usize, out: f32) -> impl Iterator<Item = EdgePoint> {
        let pitch = PITCH * self.grid.cell();
        let (greys, present) = profiles(self.picture, warp, side, out, pitch);
        let probes = ALIGNING_PROBES.into_iter().enumerate().filter(move |&(probe, _)| present[probe] > 0.0);
        probes.filter_map(move |(probe, along)| EdgePoint::steepest(greys.map(|step| step[probe]), side, along, pitch))
    }
}

/// How much of the outline of a square that has no perspective is there, or `None` if too little is.
#[multiversion(targets("x86_64+avx2"))]
fn outline_score(
    picture: Picture,
    warp: &Warp,
    cell: f32,
    [black, white]: [f32; 2],
    strictness: Strictness,
) -> Option<f32> {
    const COUNT: usize = 4 * SCORING_PROBES.len();
    /// The outward normal of each probe's side, and how far along that side it is.
    const PROBES: [[f32; COUNT]; 3] = {
        let (mut probes, mut at) = ([[0.0; COUNT]; 3], 0);
        while at < COUNT {
            [probes[0][at], probes[1][at]] = on_side(at / SCORING_PROBES.len(), 0.0, 1.0);
            probes[2][at] = SCORING_PROBES[at % SCORING_PROBES.len()];
            at += 1;
        }
        probes
    };
    let (Warp([x, y, _]), [rights, downs, alongs]) = (warp, &PROBES);
    let mut greys = [[0.0; COUNT]; 2];
    let mut strengths = [1.0; COUNT];
    // Most squares are ruled out by the inside of their border alone.
    for (ring, out) in [1.0 - cell / 2.0, 1.0 + cell / 2.0].into_iter().enumerate() {
        let (mut xs, mut ys) = ([0.0; COUNT], [0.0; COUNT]);
        for at in 0..COUNT {
            let (across, down) = (rights[at] * out - downs[at] * alongs[at], downs[at] * out + rights[at] * alongs[at]);
            xs[at] = x[0] * across + x[1] * down + x[2];
            ys[at] = y[0] * across + y[1] * down + y[2];
        }
        greys[ring] = picture.nearest_all(&xs, &ys);
        for at in 0..COUNT {
            let step = if ring == 0 { 1.0 } else { (greys[1][at] - greys[0][at]) / (white - black) };
            let passes = (greys[0][at] < black + strictness.inside * (white - black)) & (step > strictness.step);
            strengths[at] = if passes { step.min(1.0) } else { 0.0 };
        }
        let failures = |strengths: &[f32]| strengths.iter().filter(|&&strength| strength == 0.0).count();
        let (own, others) = strengths.split_at(SCORING_PROBES.len());
        if failures(others) + failures(own).saturating_sub(1) > MAX_FAILED_PROBES {
            return None;
        }
    }
    Some(strengths.iter().sum::<f32>() / COUNT as f32)
}

/// The greys at each step outwards along each of a side's probes, and 1 for the probes that are all in the picture.
#[multiversion(targets("x86_64+avx2"))]
fn profiles(picture: Picture, warp: &Warp, side: usize, out: f32, pitch: f32) -> ([[f32; 8]; 9], [f32; 8]) {
    let ([right, down], mut greys, mut whole) = (on_side(side, 0.0, 1.0), [[0.0; _]; _], [1.0; _]);
    for (step, greys) in (-4..).zip(&mut greys) {
        let (out, mut xs, mut ys, mut present) = (out + step as f32 * pitch, [0.0; 8], [0.0; 8], [0.0; 8]);
        for (probe, along) in ALIGNING_PROBES.into_iter().enumerate() {
            [xs[probe], ys[probe]] = warp.map([right * out - down * along, down * out + right * along]);
        }
        picture.sample_all(&xs, &ys, xs.len(), greys, &mut present);
        whole.iter_mut().zip(present).for_each(|(whole, present)| *whole *= present);
    }
    (greys, whole)
}

impl EdgePoint {
    /// The steepest rise from black to white among `greys` that are `pitch` apart, at the vertex of a parabola.
    fn steepest(greys: [f32; 9], side: usize, along: f32, pitch: f32) -> Option<Self> {
        /// In greys. It keeps the vertex of a flat peak finite.
        const MIN_CURVATURE: f32 = 1e-3;
        let rises: [f32; 7] = std::array::from_fn(|i| greys[i + 2] - greys[i]);
        let peak = (0..7).max_by(|&a, &b| rises[a].total_cmp(&rises[b])).filter(|&peak| rises[peak] > MIN_RISE)?;
        let (before, after) = (rises[peak.saturating_sub(1)], rises[(peak + 1).min(6)]);
        let between = 0.5 * (after - before) / (2.0 * rises[peak] - before - after).max(MIN_CURVATURE);
        let ([x, y], [right, down]) = (on_side(side, along, 1.0), on_side(side, 0.0, 1.0));
        let jacobian = [right, down, down * x - right * y, 1.0, right * x - down * y, right * y + down * x];
        Some(Self { offset: (peak as f32 - 3.0 + between) * pitch, strength: rises[peak], jacobian: jacobian.into() })
    }
}

/// A point of edge near the outline.
struct EdgePoint {
    /// How far outside the outline it is, in tag coordinates.
    offset: f32,
    strength: f32,
    /// How the outline moves outwards there with a slide along x and y, a turn, a growth, a stretch and a shear.
    jacobian: Vector6<f32>,
}
