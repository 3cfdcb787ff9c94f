//! Four-sided dark shapes, which may be tags.

use super::threshold::Run;

/// Four corners in pixels, clockwise in the picture.
pub(super) type Quad = [[f64; 2]; 4];

/// The fewest pixels across a shape that could be a tag.
const LEAST_SIDE: u32 = 7;
/// How much of a shape's convex hull its quad must fill. A disc's fills 0.64.
const LEAST_FILL: f64 = 0.78;

/// The quad of each connected shape whose outline is near enough to one.
pub(super) fn quads(runs: &[Run]) -> Vec<Quad> {
    let mut shapes = Shapes::connect(runs);
    let mut last_row = vec![0; runs.len()];
    // Each shape's runs as a list that starts at its first run.
    let mut next = vec![0; runs.len()];
    for index in (0..runs.len()).rev() {
        let first = shapes.first(index);
        last_row[first] = runs[index].row.max(last_row[first]);
        if first != index {
            next[index] = std::mem::replace(&mut next[first], index as u32);
        }
    }
    let tall = (0..runs.len()).filter(|&first| last_row[first] + 1 >= runs[first].row + LEAST_SIDE);
    let members =
        |first| std::iter::successors(Some(first), |&at: &usize| Some(next[at] as usize).filter(|&at| at != 0));
    let mut hull = Hull::default();
    tall.filter_map(|first| largest_quad(hull.around(members(first).map(|index| runs[index])))).collect()
}

/// Union-find over runs. A shape is known by its first run.
struct Shapes(Vec<u32>);

impl Shapes {
    /// Joins runs that share a column in adjacent rows. Shapes that meet only at a corner stay apart.
    fn connect(runs: &[Run]) -> Self {
        let mut shapes = Self((0..runs.len() as u32).collect());
        let mut above = 0;
        for (index, run) in runs.iter().enumerate() {
            while (runs[above].row + 1, runs[above].end) <= (run.row, run.start) {
                above += 1;
            }
            let touching = (above..index).take_while(|&other| runs[other].row < run.row && runs[other].start < run.end);
            for other in touching {
                let (a, b) = (shapes.first(index), shapes.first(other));
                shapes.0[a.max(b)] = a.min(b) as u32;
            }
        }
        shapes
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
    corners: Vec<[f64; 2]>,
}

impl Hull {
    /// The convex hull of runs that come in reading order, clockwise.
    fn around(&mut self, runs: impl Iterator<Item = Run>) -> &[[f64; 2]] {
        self.rows.clear();
        for run in runs {
            match self.rows.last_mut() {
                Some(last) if last.row == run.row => last.end = run.end,
                _ => self.rows.push(run),
            }
        }
        self.corners.clear();
        let right = self.rows.iter().map(|run| [f64::from(run.end) - 0.5, f64::from(run.row)]);
        let left = self.rows.iter().rev().map(|run| [f64::from(run.start) - 0.5, f64::from(run.row)]);
        for corner in right.chain(left) {
            while matches!(self.corners[..], [.., a, b] if twice_area(a, b, corner) <= 0.0) {
                self.corners.pop();
            }
            self.corners.push(corner);
        }
        &self.corners
    }
}

/// Positive for a triangle that runs clockwise in the picture.
pub(super) fn twice_area(a: [f64; 2], b: [f64; 2], c: [f64; 2]) -> f64 {
    (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])
}

pub(super) fn distance(a: [f64; 2], b: [f64; 2]) -> f64 {
    ((a[0] - b[0]).powi(2) + (a[1] - b[1]).powi(2)).sqrt()
}

/// The largest quad on the corners of a hull, if it fills the hull and could be a square seen at a slant.
fn largest_quad(hull: &[[f64; 2]]) -> Option<Quad> {
    let best = |score: &dyn Fn([f64; 2]) -> f64| {
        hull.iter().map(|&corner| (score(corner), corner)).max_by(|a, b| a.0.total_cmp(&b.0)).map(|best| best.1)
    };
    let furthest_from = |from| best(&|corner| distance(from, corner));
    let either_side = |a, c| Some((best(&|b| twice_area(a, b, c))?, best(&|d| twice_area(c, d, a))?));
    let a = furthest_from(*hull.first()?)?;
    let (b, d) = either_side(a, furthest_from(a)?)?;
    let (c, a) = either_side(b, d)?;
    let (b, d) = either_side(a, c)?;
    let quad = [a, b, c, d];
    let area = twice_area(a, b, c) + twice_area(c, d, a);
    let hull_area: f64 = hull.windows(2).map(|side| twice_area(hull[0], side[0], side[1])).sum();
    (area > LEAST_FILL * hull_area && is_plausible(&quad)).then_some(quad)
}

/// Whether a quad is convex, large enough, and no more than about 78 degrees from facing the camera.
pub(super) fn is_plausible(quad: &Quad) -> bool {
    let longest = (0..4).map(|i| distance(quad[i], quad[(i + 1) % 4])).fold(0.0, f64::max);
    let corner_area = |i: usize| twice_area(quad[i], quad[(i + 1) % 4], quad[(i + 2) % 4]);
    (0..4).all(|i| corner_area(i) > longest * (0.2 * longest).max(f64::from(LEAST_SIDE) - 1.5))
}
