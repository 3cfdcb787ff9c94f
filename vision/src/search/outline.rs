//! From one segment to a square: black inside, white outside, along as much of its outline as can be seen.

use nalgebra::{Matrix6, Vector6};

use super::ground::Slant;
use super::segments::Segment;
use crate::cells::Grid;
use crate::fit::Warp;
use crate::grey::Picture;
use crate::statistics::quantile;

/// Where along each side the outline is probed, on the face.
const PROBES: [f32; 6] = [-0.83, -0.5, -0.17, 0.17, 0.5, 0.83];
/// The most probes on the three other sides that may fail.
const MISSES: usize = 12;
/// How many pixels a rounded corner takes off the end of a segment.
const ROUNDING: f32 = 1.2;
/// The least share of a side that a segment may be.
const SHORTEST: f32 = 0.36;

/// A square that may be a tag, in any of its four turns.
#[derive(Clone, Copy, Debug)]
pub(super) struct Proposal {
    pub(super) warp: Warp,
    /// How much of its outline is there, up to 1.
    pub(super) score: f32,
}

/// Tests outlines of one family's tags in one picture.
#[derive(Clone, Copy)]
pub(super) struct Outliner<'a> {
    pub(super) picture: Picture<'a>,
    pub(super) grid: Grid,
    /// The least difference between a tag's white and its black, in greys.
    pub(super) contrast: f32,
}

/// The point `along` side number `side` and `out` from the middle of the face.
fn on_side(side: usize, along: f32, out: f32) -> [f32; 2] {
    [[along, -out], [out, along], [-along, out], [-out, -along]][side % 4]
}

impl Outliner<'_> {
    /// The best few squares that have `segment` at one end of a side. `sides` are their possible sizes, in inches.
    pub(super) fn propose(&self, segment: Segment, slant: Slant, sides: &[f32], bin: f32) -> Vec<Proposal> {
        let run = [segment.end[0] - segment.start[0], segment.end[1] - segment.start[1]];
        let [x, y] = slant.to_inches(run);
        let length = (x * x + y * y).sqrt();
        let lost = ROUNDING * bin * length / (run[0] * run[0] + run[1] * run[1]).sqrt();
        let (along, inwards) = (run.map(|part| part / length), slant.to_pixels([y / length, -x / length]));
        let whole = length + 2.0 * lost;
        let mut found = Vec::new();
        for &side in sides.iter().filter(|&&side| side > 0.9 * whole && SHORTEST * side < whole) {
            let square = |middle: f32| {
                let row = |axis: usize| {
                    let centre = segment.start[axis] + along[axis] * middle + inwards[axis] * side / 2.0;
                    [along[axis] * side / 2.0, inwards[axis] * side / 2.0, centre]
                };
                Warp([row(0), row(1), [0.0, 0.0, 1.0]])
            };
            let Some(levels) = self.levels(&square(length / 2.0), length / side) else { continue };
            let flush = [side / 2.0 - lost, length + lost - side / 2.0];
            let middles: &[f32] = if whole > 0.92 * side { &[length / 2.0] } else { &flush };
            found.extend(middles.iter().filter_map(|&middle| self.score(square(middle), levels)));
        }
        found.sort_by(|a, b| b.score.total_cmp(&a.score));
        found.truncate(2);
        found
    }

    /// The grey half a cell inside a side of a square that has no perspective, if it is below `limit`, and the grey as
    /// far outside.
    #[inline(always)]
    fn straddle(&self, Warp([x, y, _]): &Warp, side: usize, along: f32, limit: f32) -> Option<[f32; 2]> {
        let (on, out) = (on_side(side, along, 1.0), on_side(side, 0.0, 0.5 * self.grid.cell()));
        let at = [x[0] * on[0] + x[1] * on[1] + x[2], y[0] * on[0] + y[1] * on[1] + y[2]];
        let step = [x[0] * out[0] + x[1] * out[1], y[0] * out[0] + y[1] * out[1]];
        let inside = self.picture.nearest([at[0] - step[0], at[1] - step[1]]).filter(|&grey| grey < limit)?;
        Some([inside, self.picture.nearest([at[0] + step[0], at[1] + step[1]])?])
    }

    /// The black and white beside the middle `share` of the top side, if they are even enough for a tag's.
    fn levels(&self, warp: &Warp, share: f32) -> Option<[f32; 2]> {
        let probe = |along: f32| {
            self.straddle(warp, 0, along * share, 255.0).filter(|[black, white]| white - black > 0.7 * self.contrast)
        };
        let [a, b, c] = [probe(0.0)?, probe(-0.7)?, probe(0.7)?];
        let [black, white] = [0, 1].map(|shade| (a[shade] + b[shade] + c[shade]) / 3.0);
        (white - black > self.contrast).then_some([black, white])
    }

    fn score(&self, warp: Warp, [black, white]: [f32; 2]) -> Option<Proposal> {
        let contrast = white - black;
        let strength = |[inside, outside]: [f32; 2]| {
            let step = (outside - inside) / contrast;
            if step > 0.4 { step.min(1.0) } else { 0.0 }
        };
        let (mut misses, mut total) = (0, 0.0);
        for side in [1, 3, 2, 0] {
            for along in PROBES {
                let strength = self.straddle(&warp, side, along, black + 0.4 * contrast).map_or(0.0, strength);
                total += strength;
                misses += usize::from(strength == 0.0);
                if misses > MISSES + usize::from(side == 0) {
                    return None;
                }
            }
        }
        self.is_patterned(&warp, black, contrast).then_some(Proposal { warp, score: total / (4 * PROBES.len()) as f32 })
    }

    /// Whether there is white inside, if only in shadow, which a plain dark brick lacks.
    fn is_patterned(&self, warp: &Warp, black: f32, contrast: f32) -> bool {
        let middles = || (2..2 + self.grid.data).map(|index| self.grid.middle(index as f32));
        let greys = middles().flat_map(|y| middles().filter_map(move |x| self.picture.nearest(warp.map([x, y]))));
        greys.filter(|&grey| grey > black + 0.35 * contrast).nth(self.grid.data * self.grid.data / 8).is_some()
    }

    /// Slides, turns and scales a square by up to a cell, onto the edges near its outline.
    pub(super) fn align(&self, warp: &Warp) -> Option<Warp> {
        self.nudge(&self.nudge(warp, 0.25)?, 0.16)
    }

    fn nudge(&self, warp: &Warp, pitch: f32) -> Option<Warp> {
        const STIFFNESS: [f32; 6] = [0.02, 0.02, 0.02, 0.02, 1.5, 1.5];
        let cell = self.grid.cell();
        let probes =
            (0..4).flat_map(|side| [-0.8, -0.57, -0.34, -0.11, 0.11, 0.34, 0.57, 0.8].map(|along| (side, along)));
        let edges: Vec<_> = probes.filter_map(|(side, along)| self.edge(warp, side, along, pitch * cell)).collect();
        let strong = quantile(&mut edges.iter().map(|edge| edge.strength).collect::<Vec<_>>(), 0.7);
        let mut motion = Vector6::zeros();
        for tolerance in [1.0, 0.35, 0.2, 0.15] {
            let (mut normal, mut push) = (Matrix6::from_diagonal(&STIFFNESS.into()), Vector6::zeros());
            for edge in &edges {
                let miss = (edge.offset - edge.effects.dot(&motion)) / (tolerance * cell);
                let weight = (edge.strength / strong).min(1.0).powi(2) / (1.0 + miss * miss).powi(2);
                normal.syger(weight, &edge.effects, &edge.effects, 1.0);
                push += edge.effects * (weight * edge.offset);
            }
            motion = normal.cholesky()?.solve(&push);
        }
        let [x, y, turn, grow, stretch, shear] = motion.into();
        Some(Warp(warp.0.map(|[a, b, c]| {
            let across = a * (1.0 + grow + stretch) + b * (shear + turn);
            [across, a * (shear - turn) + b * (1.0 + grow - stretch), a * x + b * y + c]
        })))
    }

    /// The steepest rise from black to white on a short line across the outline.
    fn edge(&self, warp: &Warp, side: usize, along: f32, pitch: f32) -> Option<Edge> {
        let mut greys = [0.0; 9];
        for (step, grey) in (-4..).zip(&mut greys) {
            *grey = self.picture.sample(warp.map(on_side(side, along, 1.0 + step as f32 * pitch)))?;
        }
        let rises: [f32; 7] = std::array::from_fn(|i| greys[i + 2] - greys[i]);
        let peak = (0..7).max_by(|&a, &b| rises[a].total_cmp(&rises[b])).filter(|&peak| rises[peak] > 1.0)?;
        let (before, after) = (rises[peak.saturating_sub(1)], rises[(peak + 1).min(6)]);
        let between = 0.5 * (after - before) / (2.0 * rises[peak] - before - after).max(1e-3);
        let ([x, y], [right, down]) = (on_side(side, along, 1.0), on_side(side, 0.0, 1.0));
        let effects = [right, down, down * x - right * y, 1.0, right * x - down * y, right * y + down * x];
        Some(Edge { offset: (peak as f32 - 3.0 + between) * pitch, strength: rises[peak], effects: effects.into() })
    }
}

/// A point of edge near the outline.
struct Edge {
    /// How far outside the outline it is, on the face.
    offset: f32,
    strength: f32,
    /// How the outline moves outwards there with a slide along x and y, a turn, a growth, a stretch and a shear.
    effects: Vector6<f32>,
}
