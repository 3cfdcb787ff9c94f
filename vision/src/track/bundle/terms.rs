//! A camera as the terms that the bundle moves, each a step from where it started.

use calibration::{Camera, Lens, Pixel};
use nalgebra::{SMatrix, SVector};
use tabletop::Inches;

use crate::fit::{Quad, Stance, project};

/// Turn (3), shift (3), then those that are named below.
pub(super) const TERMS: usize = 16;
/// The logarithm of the focal length, and of its change from x to y.
const ZOOM: usize = 6;
/// The principal point, in picture diagonals.
const CENTRE: usize = 8;
/// k1, k2, p1 and p2.
pub(super) const DISTORTION: usize = 10;
/// The logarithm of the tags' printed size over their stated size.
pub(super) const PRINTED: usize = 14;
/// The height of the level that most pieces share, in inches.
pub(super) const FLOOR: usize = 15;
const NUDGE: f64 = 1e-6;

pub(super) type Terms = SVector<f64, TERMS>;
pub(super) type Covariance = SMatrix<f64, TERMS, TERMS>;

/// The camera at `terms` from `start`, and the same nudged by each of its terms in turn.
pub(super) fn cameras(start: &Camera, terms: &Terms) -> Option<(Camera, Vec<Camera>)> {
    let nudged = (0..PRINTED).map(|term| camera(start, &(terms + Terms::ith(term, NUDGE))));
    Some((camera(start, terms)?, nudged.collect::<Option<_>>()?))
}

fn camera(start: &Camera, terms: &Terms) -> Option<Camera> {
    let (lens, diagonal) = (start.lens(), start.size().diagonal());
    let focal = [lens.focal()[0] * terms[ZOOM].exp(), lens.focal()[1] * (terms[ZOOM] + terms[ZOOM + 1]).exp()];
    let centre = Pixel::new(lens.centre().x + terms[CENTRE] * diagonal, lens.centre().y + terms[CENTRE + 1] * diagonal);
    let mut distortion = lens.distortion().to_vec();
    distortion.iter_mut().zip(terms.fixed_rows::<4>(DISTORTION)).for_each(|(own, change)| *own += change);
    // The camera backs away as it zooms and turns about the spot it looks at, which keeps the problem straight.
    let turned = start.nudged([terms[0], terms[1], terms[2]], [0.0; 3]);
    let (was, now) = (start.rotation()[2], turned.rotation()[2]);
    let depth = start.position().z.0 / was[2].abs().max(0.2);
    let shift = std::array::from_fn(|axis| terms[3 + axis] + depth * (was[axis] - now[axis] * terms[ZOOM].exp()));
    Some(turned.nudged([0.0; 3], shift).with_lens(Lens::new(lens.size(), focal, centre, &distortion).ok()?))
}

pub(super) fn lens_terms(lens: &Lens, diagonal: f64) -> Terms {
    let ([x, y], centre) = (lens.focal(), lens.centre());
    let intrinsics = [x.ln(), (y / x).ln(), centre.x / diagonal, centre.y / diagonal];
    let terms = [0.0; ZOOM].into_iter().chain(intrinsics).chain(lens.distortion().iter().copied().take(4));
    Terms::from_iterator(terms.chain(std::iter::repeat(0.0)))
}

/// How a tag's corners move with each of the camera's terms and with the printed size.
pub(super) fn camera_slopes(
    camera: &Camera,
    nudged: &[Camera],
    stance: &Stance,
    side: Inches,
) -> Option<SMatrix<f64, 8, TERMS>> {
    let (corners, mut slopes) = (stance.corners(side), SMatrix::<f64, 8, TERMS>::zeros());
    let quad = project(camera, corners)?;
    let slope = |moved: Quad| (moved.0 - quad.0) / NUDGE;
    for (term, camera) in nudged.iter().enumerate() {
        slopes.set_column(term, &slope(project(camera, corners)?));
    }
    slopes.set_column(PRINTED, &slope(stance.seen_by(camera, side * NUDGE.exp())?));
    Some(slopes)
}
