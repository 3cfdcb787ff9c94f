//! A first camera from the shapes of tags alone: which way is up, and how far down the table is.
//!
//! Level squares look square from only one tilt of the camera, and those on one plane look their stated size from only
//! one height. Nothing here depends on where a tag was meant to lie.

use std::f64::consts::TAU;

use nalgebra::{Rotation3, Vector2, Vector3};
use tabletop::{Inches, Point};

use crate::lens::USUAL_FOCAL;
use crate::{Camera, Lens, PictureSize, Quad};

/// The focal lengths that are tried, as multiples of the usual one, and the standard deviation of their logarithm.
const ZOOMS: [f64; 5] = [0.55, 0.75, 1.0, 1.4, 2.1];
const ZOOM_SIGMA: f64 = 0.35;
/// The cost, as a chi-squared, of doing without a lens file that was given.
const UNCALIBRATED_COST: f64 = 12.0;
/// Tilts are tried on rings this many radians apart, up to so many, and the best is then refined by halving the step.
const TILT_STEP: f64 = 0.3;
const TILT_RINGS: u32 = 4;
const REFINEMENTS: u32 = 5;
/// How far a tag may be from square, and from the size of the others, as shares. They allow for distortion.
const SHAPE_SIGMA: f64 = 0.025;
const SIZE_SIGMA: f64 = 0.03;
/// The same for a tag whose height is not known.
const RAISED_SIZE_SIGMA: f64 = 0.08;
/// The most tags that are judged, those of known height first.
const MAX_SHAPES: usize = 12;

/// A level rectangle in a picture.
#[derive(Clone, Copy)]
pub(super) struct Shape {
    pub(super) quad: Quad,
    /// Its width and height.
    pub(super) sides: [Inches; 2],
    /// How high above the table it is, if that is known.
    pub(super) height: Option<Inches>,
}

/// A camera straight above the origin, facing any way, that sees the `shapes` as they are.
pub(super) fn levelled(shapes: &[Shape], size: PictureSize, lens: Option<&Lens>) -> Option<Camera> {
    let mut shapes = shapes.to_vec();
    shapes.sort_by_key(|shape| shape.height.is_none());
    shapes.truncate(MAX_SHAPES);
    let penalty = if lens.is_some() { UNCALIBRATED_COST } else { 0.0 };
    let usual = ZOOMS.map(|zoom| {
        (Lens::pinhole(zoom * USUAL_FOCAL * size.diagonal(), size), penalty + (zoom.ln() / ZOOM_SIGMA).powi(2))
    });
    let fits = usual.into_iter().chain(lens.map(|lens| (lens.clone(), 0.0))).filter_map(|(lens, penalty)| {
        let fit = best_tilt(&shapes, &lens)?;
        Some((fit.cost + penalty, fit, lens))
    });
    let (_, fit, lens) = fits.min_by(|a, b| a.0.total_cmp(&b.0))?;
    Some(Camera::new(lens, (*to_table(fit.tilt).matrix()).into(), Point::new(0.0, 0.0, fit.height)))
}

/// How well one tilt of the camera explains the shapes.
struct TiltFit {
    /// A rotation vector from looking straight down, in radians.
    tilt: Vector2<f64>,
    /// The camera's height above the table, in inches.
    height: f64,
    cost: f64,
}

fn best_tilt(shapes: &[Shape], lens: &Lens) -> Option<TiltFit> {
    let rays = |shape: &Shape| {
        let [a, b, c, d] = shape.quad.corners().map(|corner| lens.ray(corner).map(|[x, y]| Vector3::new(x, y, 1.0)));
        Some((*shape, [a?, b?, c?, d?]))
    };
    let seen: Vec<_> = shapes.iter().map(rays).collect::<Option<_>>()?;
    let best_of = |tilts: &mut dyn Iterator<Item = Vector2<f64>>| {
        tilts.filter_map(|tilt| judge(&seen, tilt)).min_by(|a, b| a.cost.total_cmp(&b.cost))
    };
    let mut rings = (0..=TILT_RINGS).flat_map(|ring| circle(TILT_STEP * f64::from(ring), (6 * ring).max(1)));
    let mut best = best_of(&mut rings)?;
    for refinement in 1..=REFINEMENTS {
        let around = circle(TILT_STEP / f64::from(1 << refinement), 6).map(|step| best.tilt + step);
        best = best_of(&mut around.chain([best.tilt]))?;
    }
    Some(best)
}

fn circle(radius: f64, count: u32) -> impl Iterator<Item = Vector2<f64>> {
    let angles = (0..count).map(move |step| TAU * f64::from(step) / f64::from(count));
    angles.map(move |angle| Vector2::new(angle.cos(), angle.sin()) * radius)
}

/// The rotation from the camera's frame to the table's.
fn to_table(tilt: Vector2<f64>) -> Rotation3<f64> {
    Rotation3::from_axis_angle(&Vector3::x_axis(), TAU / 2.0) * Rotation3::new(tilt.push(0.0))
}

/// `None` if some shape would be above the horizon.
fn judge(seen: &[(Shape, [Vector3<f64>; 4])], tilt: Vector2<f64>) -> Option<TiltFit> {
    // Cauchy's loss, so that a fallen or a flying piece counts for little.
    let loss = |squares: f64, sigma: f64| 3.0 * (1.0 + squares / (3.0 * sigma * sigma)).ln();
    let rotation = to_table(tilt);
    let (mut cost, mut heights) = (0.0, Vec::with_capacity(seen.len()));
    for (shape, rays) in seen {
        let rays = rays.map(|ray| rotation * ray);
        if rays.iter().any(|ray| ray.z >= 0.0) {
            return None;
        }
        let [a, b, c, d] = rays.map(|ray| ray.xy() / -ray.z);
        let [width, depth] = shape.sides.map(|side| 2.0 * side.0);
        let (across, down) = ((b - a + c - d) / width, (d - a + c - b) / depth);
        let scale = across.perp(&down).abs().sqrt();
        let keystone = (a - b + c - d).norm_squared() / (width * depth);
        cost += loss(
            ((across - Vector2::new(-down.y, down.x)).norm_squared() / 4.0 + keystone) / (scale * scale),
            SHAPE_SIGMA,
        );
        heights.push((1.0 / scale + shape.height.unwrap_or_default().0, shape.height.is_some()));
    }
    let mut known: Vec<f64> = heights.iter().filter(|(_, is_known)| *is_known).map(|&(height, _)| height).collect();
    known.sort_by(f64::total_cmp);
    let height = (known.get(known.len() / 2)? + known.get((known.len() - 1) / 2)?) / 2.0;
    for (own, is_known) in heights {
        cost += loss((own / height).ln().powi(2), if is_known { SIZE_SIGMA } else { RAISED_SIZE_SIGMA });
    }
    cost.is_finite().then_some(TiltFit { tilt, height, cost })
}
