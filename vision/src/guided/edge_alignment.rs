//! Moves a proposed square onto the edges near its outline, which needs no guess at its id.

use calibration::{Warp, linear_least_squares};
use multiversion::multiversion;
use nalgebra::Vector6;

use super::proposals::{Proposal, Proposer, on_side};
use super::template::moved;
use crate::grey::Picture;
use crate::statistics::quantile;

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

impl Proposer<'_> {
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

/// A point of edge near the outline.
struct EdgePoint {
    /// How far outside the outline it is, in tag coordinates.
    offset: f32,
    strength: f32,
    /// How the outline moves outwards there with a slide along x and y, a turn, a growth, a stretch and a shear.
    jacobian: Vector6<f32>,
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
