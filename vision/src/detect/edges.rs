//! Moves a quad onto the edges in the picture.
//!
//! Blur makes white swell, so a black square's outline always looks too small. The edges inside a tag face both ways,
//! which tells that swell apart from the tag's size.

use nalgebra::{SMatrix, SVector};

use super::face::Face;
use super::quads::{self, distance, twice_area};
use crate::TagCells;

/// A homography's eight parameters, and the swell.
type Row = SVector<f64, 9>;

/// A spot on the line between a black cell and a white one.
struct Edge {
    place: [f64; 2],
    /// The axis that crosses the line.
    axis: usize,
    /// 1 if white lies further along that axis, and -1 if black does.
    towards_white: f64,
}

/// The face moved onto the outline of its black square.
pub(super) fn fit_outline<'a>(face: &Face<'a>) -> Option<Face<'a>> {
    let inside = 1..=face.side;
    fit(face, &edges(face, |column, row| !(inside.contains(&column) && inside.contains(&row)), 1), 1e6)
}

/// The face moved onto every edge of its pattern, free of swell.
pub(super) fn fit_pattern<'a>(face: &Face<'a>, cells: TagCells) -> Option<Face<'a>> {
    let spots = (face.cell_length() / 3.0).clamp(1.0, 4.0) as usize;
    fit(face, &edges(face, |column, row| cells.is_white(column, row), spots), 0.01)
}

fn edges(face: &Face, is_white: impl Fn(usize, usize) -> bool, spots: usize) -> Vec<Edge> {
    let mut edges = Vec::new();
    for (line, cell) in (0..=face.side).flat_map(|line| (0..face.side).map(move |cell| (line, cell))) {
        let sides = [
            [is_white(line, cell + 1), is_white(line + 1, cell + 1)],
            [is_white(cell + 1, line), is_white(cell + 1, line + 1)],
        ];
        for (axis, [_, after]) in sides.into_iter().enumerate().filter(|(_, [before, after])| before != after) {
            edges.extend((0..spots).map(|spot| {
                let mut place = [cell as f64 + 0.2 + 0.6 * (spot as f64 + 0.5) / spots as f64; 2];
                place[axis] = line as f64;
                Edge { place, axis, towards_white: if after { 1.0 } else { -1.0 } }
            }));
        }
    }
    edges
}

/// `swell_stiffness` holds the swell at zero, in units of one edge's weight.
fn fit<'a>(face: &Face<'a>, edges: &[Edge], swell_stiffness: f64) -> Option<Face<'a>> {
    let measured: Vec<(Row, f64)> = edges.iter().filter_map(|edge| measure(face, edge)).collect();
    if measured.len() * 5 < edges.len() * 3 {
        return None;
    }
    let mut step = Row::zeros();
    for tolerance in [1.0 + 0.2 * face.cell_length(), 0.5 + 0.03 * face.cell_length(), 0.3 + 0.02 * face.cell_length()]
    {
        let (mut normal, mut right) = (SMatrix::<f64, 9, 9>::identity() * 1e-3, Row::zeros());
        normal[(8, 8)] += swell_stiffness;
        for (row, miss) in &measured {
            let weight = 1.0 / (1.0 + ((miss - row.dot(&step)) / tolerance).powi(2));
            normal += row * (row.transpose() * weight);
            right += row * (miss * weight);
        }
        step = normal.cholesky()?.solve(&right);
    }
    let side = face.side as f64;
    let moved = |place: [f64; 2]| face.pixel([0, 1].map(|axis| place[axis] + motion(place, axis, side).dot(&step)));
    let quad = [[0.0, 0.0], [side, 0.0], [side, side], [0.0, side]].map(moved);
    Face::new(face.picture, quad, face.side).filter(|_| quads::is_plausible(&quad))
}

/// How far each parameter moves `place` along `axis`, in cells.
fn motion(place: [f64; 2], axis: usize, side: f64) -> Row {
    let [x, y] = place.map(|cells| 2.0 * cells / side - 1.0);
    match axis {
        0 => [1.0, x, y, 0.0, 0.0, 0.0, x * x, x * y, 0.0].into(),
        _ => [0.0, 0.0, 0.0, 1.0, x, y, x * y, y * y, 0.0].into(),
    }
}

/// How many pixels the edge lies from where `face` puts it, and how the parameters would move it.
fn measure(face: &Face, edge: &Edge) -> Option<(Row, f64)> {
    const SAMPLES: usize = 9;
    let stepped = |axis: usize, cells: f64| {
        let mut place = edge.place;
        place[axis] += cells;
        face.pixel(place)
    };
    let (here, across, along) = (face.pixel(edge.place), stepped(edge.axis, 0.1), stepped(1 - edge.axis, 0.1));
    let pixels_per_cell = 10.0 * twice_area(here, across, along).abs() / distance(here, along);
    // In cells, to the middle of the cell on each side, or short of it where cells are large.
    let reach = (0.25 + 1.2 / pixels_per_cell).min(0.7);
    let offset = |sample: f64| edge.towards_white * reach * (2.0 * sample / (SAMPLES - 1) as f64 - 1.0);
    let grey = |sample: f64| face.sample([0, 1].map(|i| here[i] + (across[i] - here[i]) * 10.0 * offset(sample)));
    let mut greys = [0.0; SAMPLES];
    for (sample, slot) in greys.iter_mut().enumerate() {
        *slot = grey(sample as f64)?;
    }
    // In a large tag a sharp edge may lie anywhere between two samples.
    let is_coarse = 2.0 * reach * pixels_per_cell > 1.5 * (SAMPLES - 1) as f64;
    let found = if is_coarse { halfway(grey, rise(&greys)?)? } else { rise(&greys)? };
    let mut row = motion(edge.place, edge.axis, face.side as f64) * pixels_per_cell;
    row[8] = -edge.towards_white;
    Some((row, offset(found) * pixels_per_cell))
}

/// Where a profile from black to white rises, in samples: the centre of its steepest climb.
fn rise(greys: &[f64]) -> Option<f64> {
    let climbs = greys.windows(2).zip(0..).map(|(pair, index)| ((pair[1] - pair[0]).max(0.0), f64::from(index) + 0.5));
    let (total, weight, moment) = climbs.fold((0.0, 0.0, 0.0), |(total, weight, moment), (climb, at)| {
        (total + climb, weight + climb * climb, moment + climb * climb * at)
    });
    (total > 5.0).then(|| moment / weight)
}

/// Where a profile is halfway from black to white, within a sample and a half of `near`.
fn halfway(grey: impl Fn(f64) -> Option<f64>, near: f64) -> Option<f64> {
    let middle = (grey(near - 1.5)? + grey(near + 1.5)?) / 2.0;
    (0..10).try_fold(near, |at, halving| Some(at + 0.75 * 0.5_f64.powi(halving) * (middle - grey(at)?).signum()))
}
