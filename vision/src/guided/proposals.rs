//! From one segment to a square: black inside, white outside, along as much of its outline as can be seen.

use calibration::Warp;
use multiversion::multiversion;

use super::jacobians::TableJacobian;
use super::segments::Segment;
use crate::fit::OpticsField;
use crate::grey::Picture;
use crate::pattern::CellGrid;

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

/// A square that may be a tag, in any of its four turns.
#[derive(Clone, Copy, Debug)]
pub(super) struct Proposal {
    pub(super) warp: Warp,
    /// How much of its outline is there, up to 1.
    pub(super) score: f32,
    /// How many pixels inside that outline its edges seem to be.
    pub(super) swelling: f32,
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
pub(super) const fn on_side(side: usize, along: f32, out: f32) -> [f32; 2] {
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
