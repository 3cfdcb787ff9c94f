//! Four-sided dark shapes, which may be tags.

use calibration::{Pixel, Quad};

use super::acceptance::is_plausible;
use super::threshold::Run;

/// The fewest pixels across a shape that could be a tag.
const MIN_SIDE: u32 = 7;
/// How much of a shape's convex hull its quad must fill. A disc's fills 0.64.
const MIN_FILL: f64 = 0.78;

/// The quad of each connected shape whose outline is near enough to one.
pub(super) fn quads(runs: &[Run]) -> Vec<Quad> {
    let mut components = Components::connect(runs);
    let mut last_row = vec![0; runs.len()];
    // Each shape's runs as a list that starts at its first run.
    let mut next = vec![0; runs.len()];
    for index in (0..runs.len()).rev() {
        let first = components.first(index);
        last_row[first] = runs[index].row.max(last_row[first]);
        if first != index {
            next[index] = std::mem::replace(&mut next[first], index as u32);
        }
    }
    let tall = (0..runs.len()).filter(|&first| last_row[first] + 1 >= runs[first].row + MIN_SIDE);
    let members =
        |first| std::iter::successors(Some(first), |&at: &usize| Some(next[at] as usize).filter(|&at| at != 0));
    let mut hull = Hull::default();
    tall.filter_map(|first| largest_quad(hull.around(members(first).map(|index| runs[index])))).collect()
}

/// Connected components, by union-find over runs. A shape is known by its first run.
struct Components(Vec<u32>);

impl Components {
    /// Joins runs that share a column in adjacent rows. Shapes that meet only at a corner stay apart.
    fn connect(runs: &[Run]) -> Self {
        let mut components = Self((0..runs.len() as u32).collect());
        let mut above = 0;
        for (index, run) in runs.iter().enumerate() {
            while (runs[above].row + 1, runs[above].end) <= (run.row, run.start) {
                above += 1;
            }
            let touching = (above..index).take_while(|&other| runs[other].row < run.row && runs[other].start < run.end);
            for other in touching {
                let (a, b) = (components.first(index), components.first(other));
                components.0[a.max(b)] = a.min(b) as u32;
            }
        }
        components
    }

    fn first(&mut self, mut run: usize) -> usize {
        while self.0[run] as usize != run {
            self.0[run] = self.0[self.0[run] as usize];
            run = self.0[run] as usize;
        }
        run
    }
}

/// Buffers for convex hulls.
#[derive(Default)]
struct Hull {
    rows: Vec<Run>,
    corners: Vec<Pixel>,
}

impl Hull {
    /// The convex hull of runs that come in reading order, clockwise, by the monotone chain.
    fn around(&mut self, runs: impl Iterator<Item = Run>) -> &[Pixel] {
        self.rows.clear();
        for run in runs {
            match self.rows.last_mut() {
                Some(last) if last.row == run.row => last.end = run.end,
                _ => self.rows.push(run),
            }
        }
        self.corners.clear();
        let right = self.rows.iter().map(|run| Pixel::new(f64::from(run.end) - 0.5, f64::from(run.row)));
        let left = self.rows.iter().rev().map(|run| Pixel::new(f64::from(run.start) - 0.5, f64::from(run.row)));
        for corner in right.chain(left) {
            while matches!(self.corners[..], [.., a, b] if Pixel::twice_area(a, b, corner) <= 0.0) {
                self.corners.pop();
            }
            self.corners.push(corner);
        }
        &self.corners
    }
}

/// The largest quad on the corners of a hull, if it fills the hull and could be a square seen at a slant.
fn largest_quad(hull: &[Pixel]) -> Option<Quad> {
    let twice_area = Pixel::twice_area;
    let best = |score: &dyn Fn(Pixel) -> f64| {
        hull.iter().map(|&corner| (score(corner), corner)).max_by(|a, b| a.0.total_cmp(&b.0)).map(|best| best.1)
    };
    let furthest_from = |from: Pixel| best(&|corner| from.distance(corner));
    let either_side = |a, c| Some((best(&|b| twice_area(a, b, c))?, best(&|d| twice_area(c, d, a))?));
    let a = furthest_from(*hull.first()?)?;
    let (b, d) = either_side(a, furthest_from(a)?)?;
    let (c, a) = either_side(b, d)?;
    let (b, d) = either_side(a, c)?;
    let quad = Quad::new([a, b, c, d]);
    let area = twice_area(a, b, c) + twice_area(c, d, a);
    let hull_area: f64 = hull.windows(2).map(|side| twice_area(hull[0], side[0], side[1])).sum();
    (area > MIN_FILL * hull_area && is_plausible(&quad)).then_some(quad)
}
