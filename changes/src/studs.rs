//! Measures the spacing of studs, which tells how high a brick surface is: a roof's look further apart than the floor's.

use std::f32::consts::{FRAC_PI_2, TAU};

use nalgebra::Complex;
use tabletop::{Inches, STUD_PITCH};

use crate::plan::{Colour, Grid, brightness};
use crate::plane::{Cell, Plane, Spot, cell_of};

/// The standard deviation of the window that they are measured in. A wider one is more exact, and takes in the floor
/// beside a small roof.
const WINDOW: Inches = Inches(0.65);
/// Cells count the less the more their colour differs from that underfoot: by this share of its brightness, little.
const OTHER_SURFACE: f32 = 0.3;
/// The window is taken to have at least this share of its weight left, so that a scrap of it cannot pass for studs.
const LEAST_SUPPORT: f32 = 0.4;
/// The magnifications that are tried first, and the number of directions in a quarter turn. The peak is broad enough to
/// be climbed from the nearest.
const MAGNIFICATIONS: [f32; 3] = [0.99, 1.07, 1.16];
const DIRECTIONS: usize = 18;
const STEPS: [f32; 6] = [0.03, 0.015, 0.015, 0.008, 0.004, 0.002];
const MAGNIFICATION_LIMITS: std::ops::Range<f32> = 0.9..1.3;
/// The share of the fine detail that must lie in the rows of studs, each way. Studs have up to a half; walls, wood and
/// print stay under a fifth.
const MIN_COHERENCE: f32 = 0.24;
const FAINT_COHERENCE: f32 = 0.15;
const CLEAR_COHERENCE: f32 = 0.4;
/// Detail fainter than this many greys is noise.
const FAINT: f32 = 0.4;

/// How many times further apart than real ones the studs round `spot` appear, if there are any.
pub(crate) fn magnification(colours: &Plane<Colour>, grid: Grid, spot: Spot) -> Option<f32> {
    let feet = cell_of(spot);
    let mut best = Patch::cut(colours, grid, feet, feet).lattice(grid)?;
    // A wall or a seam in the window bends the figure, so a better view of the same surface is looked for.
    if (FAINT_COHERENCE..CLEAR_COHERENCE).contains(&best.coherence) {
        let aside = [Cell::x(), -Cell::x(), Cell::y(), -Cell::y()].map(|way| feet + way * grid.steps(WINDOW));
        best = aside
            .into_iter()
            .filter_map(|middle| Patch::cut(colours, grid, middle, feet).lattice(grid))
            .fold(best, Lattice::clearer);
    }
    (best.coherence > MIN_COHERENCE && MAGNIFICATION_LIMITS.contains(&best.magnification)).then_some(best.magnification)
}

/// A square lattice, and how plainly a patch shows it.
#[derive(Clone, Copy)]
struct Lattice {
    magnification: f32,
    /// In radians.
    angle: f32,
    coherence: f32,
}

impl Lattice {
    fn clearer(self, other: Self) -> Self {
        if other.coherence > self.coherence { other } else { self }
    }
}

/// The fine detail round a spot, at one contrast all over, faded out by a window whose weights add up to 1.
struct Patch {
    details: Plane<f32>,
}

impl Patch {
    /// Round `middle`, of the surface that `feet` are on.
    fn cut(colours: &Plane<Colour>, grid: Grid, middle: Cell, feet: Cell) -> Self {
        let (sigma, reach, stud) =
            (grid.span(WINDOW), grid.steps(WINDOW * 2.2), grid.steps(Inches::from(STUD_PITCH) * 0.5));
        let near = Plane::from_fn(Cell::repeat(2 * reach + 1), |cell| colours.at(middle + cell.add_scalar(-reach)));
        let near = near.map(|colour| if colour.x.is_nan() { Colour::zeros() } else { colour });
        let coarse = [0, 1, 2].map(|channel| near.map(|colour| colour[channel]).means(stud, 1));
        let coarse = Plane::from_fn(near.size(), |cell| Colour::from_fn(|channel, _| coarse[channel].at(cell)));
        let fine = near.with(&coarse, |colour, coarse| brightness(colour - coarse));
        let even = fine.with(&fine.map(f32::abs).means(stud, 1), |grey, contrast| grey / (contrast + FAINT));
        let underfoot = coarse.at((feet - middle).add_scalar(reach));
        let weights = Plane::from_fn(near.size(), |cell| {
            let away = cell.add_scalar(-reach).cast::<f32>().norm() / sigma;
            let unlike = (coarse.at(cell) - underfoot).norm() / (OTHER_SURFACE * (brightness(underfoot) + 20.0));
            (-(away * away + unlike * unlike) / 2.0).exp()
        });
        let total = weights.values().iter().sum::<f32>().max(LEAST_SUPPORT * TAU * sigma * sigma);
        Self { details: even.with(&weights, |detail, weight| detail * weight / total) }
    }

    /// The lattice that it shows most plainly, by a coarse search and then hill climbing.
    fn lattice(&self, grid: Grid) -> Option<Lattice> {
        let frequency = TAU / grid.span(STUD_PITCH.into());
        let rated = |magnification: f32, angle: f32| {
            let wave = Spot::new(angle.cos(), angle.sin()) * frequency / magnification;
            let coherence = (self.amplitude(wave) * self.amplitude(Spot::new(-wave.y, wave.x))).sqrt();
            Lattice { magnification, angle, coherence }
        };
        let angles = (0..DIRECTIONS).map(|turn| FRAC_PI_2 * turn as f32 / DIRECTIONS as f32);
        let mut best = angles.flat_map(|angle| MAGNIFICATIONS.map(|by| rated(by, angle))).reduce(Lattice::clearer)?;
        for step in STEPS {
            for (along, round) in [(step, 0.0), (-step, 0.0), (0.0, step), (0.0, -step)] {
                best = best.clearer(rated(best.magnification + along, best.angle + round));
            }
        }
        Some(best)
    }

    /// Of one `wave`, whose frequency along each axis is in radians a cell.
    fn amplitude(&self, wave: Spot) -> f32 {
        let phases = |frequency: f32| -> Vec<Complex<f32>> {
            (0..self.details.size().x)
                .map(|at| (frequency * at as f32).sin_cos())
                .map(|(sin, cos)| Complex::new(cos, sin))
                .collect()
        };
        let (across, down) = (phases(wave.x), phases(wave.y));
        let row_sum = |row: &[f32]| row.iter().zip(&across).map(|(grey, phase)| phase * grey).sum::<Complex<f32>>();
        let rows = self.details.values().chunks(across.len()).zip(down);
        rows.map(|(row, phase)| row_sum(row) * phase).sum::<Complex<f32>>().norm_sqr().sqrt()
    }
}
