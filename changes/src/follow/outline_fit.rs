//! Fits a figure's place and size to the cells that show it.

use tabletop::Inches;

use super::body::{Body, Shape};
use crate::plan::Perspective;
use crate::plane::{Cell, cells_around};

/// The sizes that are tried, as multiples of the known ones.
const RADII: [f64; 5] = [0.8, 1.0, 1.3, 1.7, 2.2];
const HEIGHTS: [f64; 4] = [0.4, 1.0, 1.35, 1.8];
/// No figure is thinner or wider than this.
const RADIUS_LIMITS: (Inches, Inches) = (Inches(0.28), Inches(1.0));
/// The share of its evidence that another size loses for each unit of the square of its ratio's logarithm, and another
/// place for each square inch that it is away. More keeps a clicked guess; less takes in shadows and rifles.
const RESIZE_COST: f32 = 0.2;
const SHIFT_COST: f32 = 0.8;
/// Places are tried this far apart, on about this many cells of the body.
const CELLS: usize = 150;
const STEP: Inches = Inches(0.1);

/// The body within `reach` of `guess` whose cells have most `evidence`, which is positive for a cell that shows it. As
/// in a matched filter, the sum is over the root of the area, so a body grows only by cells half as good as its own.
pub(super) fn fitted(guess: Body, reach: Inches, view: &Perspective, evidence: impl Fn(Cell) -> f32) -> Body {
    let (Shape::Figure { height, radius }, None) = (guess.shape, guess.fallen) else { return guess };
    let square_inch = view.grid.span(Inches(1.0)).powi(2);
    let (step, mut best) = (view.grid.steps(STEP), (0.0, guess));
    for (wider, taller) in RADII.into_iter().flat_map(|wider| HEIGHTS.map(|taller| (wider, taller))) {
        let radius = (radius * wider).max(RADIUS_LIMITS.0).min(RADIUS_LIMITS.1);
        let body = Body { shape: Shape::Figure { height: height * taller, radius }, ..guess };
        let whole = body.silhouette(view);
        let outline = whole.thinned(CELLS);
        let side = (whole.steps.len() as f32 / square_inch).sqrt();
        let resizing = RESIZE_COST * (wider.ln().powi(2) + taller.ln().powi(2)) as f32;
        for shift in cells_around(Cell::zeros(), view.grid.steps(reach) / step, 1).map(|shift| shift * step) {
            let gain = outline.cells().map(|cell| evidence(cell + shift)).sum::<f32>()
                / outline.steps.len().max(1) as f32
                * side;
            let value = gain * (-resizing - SHIFT_COST * shift.cast::<f32>().norm_squared() / square_inch).exp();
            if value > best.0 {
                best = (value, body.shifted(shift, view));
            }
        }
    }
    best.1
}
