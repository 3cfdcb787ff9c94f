//! Moves a quad onto the edges in the picture, to a fraction of a pixel.
//!
//! Blur spreads white into black, so a black square's outline always looks too small. The edges inside a tag face both
//! ways, which tells that *edge bias* apart from the tag's size.

use calibration::{Pixel, Quad, linear_least_squares};
use nalgebra::SVector;

use super::acceptance::is_plausible;
use super::sampler::QuadSampler;
use crate::TagCells;

/// A homography's eight parameters, and the edge bias.
type Parameters = SVector<f64, 9>;
const EDGE_BIAS: usize = 8;

/// What holds each parameter at zero, in units of one edge's weight. An outline cannot show the bias, so there it is
/// held fast.
const RIDGE: f64 = 1e-3;
const FIXED_BIAS: f64 = 1e6;
const FREE_BIAS: f64 = 0.01;
/// The scale of the Cauchy loss in each round of reweighting: this many pixels, and this share of a cell more.
/// It starts wide enough to pull in a rough quad, and ends narrow enough to ignore a wrong edge.
const LOSS_SCALES: [(f64, f64); 3] = [(1.0, 0.2), (0.5, 0.03), (0.3, 0.02)];
/// The percentage of the probes that must find an edge.
const MIN_FOUND_PERCENT: usize = 60;
/// A cell's side has a probe for each this many pixels, up to this many.
const PROBE_SPACING: f64 = 3.0;
const MAX_PROBES: f64 = 4.0;
/// They cover this middle share of it, and leave this much at each end, where blur rounds the corners.
const PROBED_SHARE: f64 = 0.6;
const PROBE_INSET: f64 = 0.2;
/// A probe reaches this share of a cell and this many pixels more to each side, but no more than this share. Further
/// finds an edge that is further off, but may meet the next one.
const REACH_SHARE: f64 = 0.25;
const REACH_PIXELS: f64 = 1.2;
const MAX_REACH: f64 = 0.7;
/// The greys that are sampled along a probe.
const SAMPLES: usize = 9;
/// If they are more pixels apart than this, a sharp edge may lie anywhere between two, and is found by bisection.
const COARSE_SPACING: f64 = 1.5;
/// A profile must climb by more greys than this to be an edge and not noise.
const MIN_RISE: f64 = 5.0;

/// A spot on the line between a black cell and a white one.
struct EdgeProbe {
    place: [f64; 2],
    /// The axis that crosses the line.
    axis: usize,
    /// 1 if white lies further along that axis, and -1 if black does.
    towards_white: f64,
}

/// The quad moved onto the outline of its black square.
pub(super) fn to_outline<'a>(sampler: &QuadSampler<'a>) -> Option<QuadSampler<'a>> {
    let inside = 1..=sampler.side;
    let is_white = |column, row| !(inside.contains(&column) && inside.contains(&row));
    fit_edges(sampler, &probes(sampler.side, is_white, 1), FIXED_BIAS)
}

/// The quad moved onto every edge of its pattern, free of edge bias.
pub(super) fn to_pattern<'a>(sampler: &QuadSampler<'a>, cells: TagCells) -> Option<QuadSampler<'a>> {
    let spots = (sampler.cell_length() / PROBE_SPACING).clamp(1.0, MAX_PROBES) as usize;
    fit_edges(sampler, &probes(sampler.side, |column, row| cells.is_white(column, row), spots), FREE_BIAS)
}

fn probes(side: usize, is_white: impl Fn(usize, usize) -> bool, spots: usize) -> Vec<EdgeProbe> {
    let mut probes = Vec::new();
    for (line, cell) in (0..=side).flat_map(|line| (0..side).map(move |cell| (line, cell))) {
        let sides = [
            [is_white(line, cell + 1), is_white(line + 1, cell + 1)],
            [is_white(cell + 1, line), is_white(cell + 1, line + 1)],
        ];
        for (axis, [_, after]) in sides.into_iter().enumerate().filter(|(_, [before, after])| before != after) {
            probes.extend((0..spots).map(|spot| {
                let mut place = [cell as f64 + PROBE_INSET + PROBED_SHARE * (spot as f64 + 0.5) / spots as f64; 2];
                place[axis] = line as f64;
                EdgeProbe { place, axis, towards_white: if after { 1.0 } else { -1.0 } }
            }));
        }
    }
    probes
}

/// One step of the homography, by iteratively reweighted least squares.
fn fit_edges<'a>(sampler: &QuadSampler<'a>, probes: &[EdgeProbe], bias_ridge: f64) -> Option<QuadSampler<'a>> {
    let measured: Vec<(Parameters, f64)> = probes.iter().filter_map(|probe| measure(sampler, probe)).collect();
    if 100 * measured.len() < MIN_FOUND_PERCENT * probes.len() {
        return None;
    }
    let ridge = Parameters::repeat(RIDGE) + Parameters::ith(EDGE_BIAS, bias_ridge);
    let mut step = Parameters::zeros();
    for (pixels, share) in LOSS_SCALES {
        let scale = pixels + share * sampler.cell_length();
        let weighted = |&(row, offset): &(Parameters, f64)| {
            (row, offset, 1.0 / (1.0 + ((offset - row.dot(&step)) / scale).powi(2)))
        };
        step = linear_least_squares(ridge, measured.iter().map(weighted))?;
    }
    let side = sampler.side as f64;
    let moved =
        |place: [f64; 2]| sampler.pixel([0, 1].map(|axis| place[axis] + jacobian(place, axis, side).dot(&step)));
    let quad = Quad::new([[0.0, 0.0], [side, 0.0], [side, side], [0.0, side]].map(moved));
    if is_plausible(&quad) { QuadSampler::new(sampler.picture, quad, sampler.side) } else { None }
}

/// How far each parameter moves `place` along `axis`, in cells.
fn jacobian(place: [f64; 2], axis: usize, side: f64) -> Parameters {
    let [x, y] = place.map(|cells| 2.0 * cells / side - 1.0);
    match axis {
        0 => [1.0, x, y, 0.0, 0.0, 0.0, x * x, x * y, 0.0].into(),
        _ => [0.0, 0.0, 0.0, 1.0, x, y, x * y, y * y, 0.0].into(),
    }
}

/// How the parameters would move an edge, and how many pixels it lies from where the quad puts it.
fn measure(sampler: &QuadSampler, probe: &EdgeProbe) -> Option<(Parameters, f64)> {
    /// A finite difference takes one such step.
    const STEPS_A_CELL: f64 = 10.0;
    let stepped = |axis: usize| {
        let mut place = probe.place;
        place[axis] += 1.0 / STEPS_A_CELL;
        sampler.pixel(place)
    };
    let (here, across, along) = (sampler.pixel(probe.place), stepped(probe.axis), stepped(1 - probe.axis));
    let pixels_per_cell = STEPS_A_CELL * Pixel::twice_area(here, across, along).abs() / here.distance(along);
    let reach = (REACH_SHARE + REACH_PIXELS / pixels_per_cell).min(MAX_REACH);
    let offset = |sample: f64| probe.towards_white * reach * (2.0 * sample / (SAMPLES - 1) as f64 - 1.0);
    let grey = |sample: f64| {
        let towards = |from: f64, to: f64| from + (to - from) * STEPS_A_CELL * offset(sample);
        sampler.sample(Pixel::new(towards(here.x, across.x), towards(here.y, across.y)))
    };
    let mut greys = [0.0; SAMPLES];
    for (sample, slot) in greys.iter_mut().enumerate() {
        *slot = grey(sample as f64)?;
    }
    let is_coarse = 2.0 * reach * pixels_per_cell > COARSE_SPACING * (SAMPLES - 1) as f64;
    let found = if is_coarse { halfway(grey, rise(&greys)?)? } else { rise(&greys)? };
    let mut row = jacobian(probe.place, probe.axis, sampler.side as f64) * pixels_per_cell;
    row[EDGE_BIAS] = -probe.towards_white;
    Some((row, offset(found) * pixels_per_cell))
}

/// Where a profile from black to white rises, in samples: the centroid of its squared gradient.
fn rise(greys: &[f64]) -> Option<f64> {
    let climbs = greys.windows(2).zip(0..).map(|(pair, index)| ((pair[1] - pair[0]).max(0.0), f64::from(index) + 0.5));
    let (total, weight, moment) = climbs.fold((0.0, 0.0, 0.0), |(total, weight, moment), (climb, at)| {
        (total + climb, weight + climb * climb, moment + climb * climb * at)
    });
    (total > MIN_RISE).then(|| moment / weight)
}

/// Where a profile is halfway from black to white, by bisection around `near`.
fn halfway(grey: impl Fn(f64) -> Option<f64>, near: f64) -> Option<f64> {
    /// How many samples to each side are searched, and how often that is halved.
    const SPAN: f64 = 1.5;
    const HALVINGS: i32 = 10;
    let middle = (grey(near - SPAN)? + grey(near + SPAN)?) / 2.0;
    (1..=HALVINGS).try_fold(near, |at, halving| Some(at + SPAN * 0.5_f64.powi(halving) * (middle - grey(at)?).signum()))
}
