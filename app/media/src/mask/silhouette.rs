//! From a flat polygon in the room to the blocks of a picture that it covers.
//!
//! A photograph from close by has parts of the table behind it and far to its sides, and a lens bends straight edges.
//! So a polygon is clipped at the camera's plane, and its edges are followed in short steps.

use std::ops::Range;

use calibration::{Camera, Lens, Pixel};
use nalgebra::Vector3;
use tabletop::Point;

use super::BLOCK;

/// Only what is at least this far ahead of the camera is projected, in inches.
const NEAR: f64 = 0.01;
/// The longest step along an edge, in radians. The chord of a wide lens's bend is then well within a pixel of it.
const STEP: f64 = 0.03;
/// Enough halvings to bring half a turn down to one step.
const MOST_HALVINGS: u32 = 7;

/// Right, down and ahead of the camera.
type Vector = Vector3<f64>;

/// The outline of `polygon` as `camera` sees it. It may reach far outside the picture.
pub(super) fn outline(camera: &Camera, polygon: &[Point]) -> Vec<Pixel> {
    let corners = clipped(&polygon.iter().map(|&corner| camera.to_camera_frame(corner).into()).collect::<Vec<_>>());
    let mut directions = Vec::new();
    for (from, to) in edges(&corners) {
        follow(from.normalize(), to.normalize(), MOST_HALVINGS, &mut directions);
    }
    directions.into_iter().filter_map(|direction| pixel(camera.lens(), direction.into())).collect()
}

/// Adds the runs of blocks whose centres are inside `outline` to each of `rows`, which are `width` blocks long.
pub(super) fn fill(outline: &[Pixel], width: usize, rows: &mut [Vec<Range<usize>>]) {
    let in_blocks = |at: f64| (at + 0.5) / BLOCK as f64 - 0.5;
    let first_beyond = |at: f64, count: usize| (at.ceil() as usize).min(count);
    let mut crossings = Vec::new();
    for (from, to) in edges(outline) {
        let [x0, y0, x1, y1] = [from.x, from.y, to.x, to.y].map(in_blocks);
        for row in first_beyond(y0.min(y1), rows.len())..first_beyond(y0.max(y1), rows.len()) {
            crossings.push((row, first_beyond(x0 + (x1 - x0) * (row as f64 - y0) / (y1 - y0), width)));
        }
    }
    crossings.sort_unstable();
    for &[(row, start), (_, end)] in crossings.as_chunks().0 {
        if start < end {
            rows[row].push(start..end);
        }
    }
}

fn edges<T: Copy>(corners: &[T]) -> impl Iterator<Item = (T, T)> {
    corners.iter().copied().zip(corners.iter().copied().cycle().skip(1))
}

/// The part of a polygon that is ahead of the camera (Sutherland-Hodgman).
fn clipped(corners: &[Vector]) -> Vec<Vector> {
    let mut kept = Vec::new();
    for (from, to) in edges(corners) {
        if from.z >= NEAR {
            kept.push(from);
        }
        if (from.z >= NEAR) != (to.z >= NEAR) {
            kept.push(from.lerp(&to, (NEAR - from.z) / (to.z - from.z)));
        }
    }
    kept
}

/// Adds the directions from `from` up to, but without, `to`.
fn follow(from: Vector, to: Vector, halvings: u32, directions: &mut Vec<Vector>) {
    if halvings == 0 || from.dot(&to) >= STEP.cos() {
        return directions.push(from);
    }
    let middle = (from + to).normalize();
    follow(from, middle, halvings - 1, directions);
    follow(middle, to, halvings - 1, directions);
}

/// Where a direction lands. One that is wider than the lens's model holds for lands on the rim of those that are not.
fn pixel(lens: &Lens, [x, y, z]: [f64; 3]) -> Option<Pixel> {
    const HALVINGS: u32 = 24;
    let towards = |share: f64| lens.project([x / z * share, y / z * share]);
    let rim = || {
        let (mut inside, mut outside) = (0.0, 1.0);
        for _ in 0..HALVINGS {
            let middle = f64::midpoint(inside, outside);
            if towards(middle).is_some() {
                inside = middle;
            } else {
                outside = middle;
            }
        }
        towards(inside)
    };
    towards(1.0).or_else(rim).filter(|pixel| pixel.x.is_finite() && pixel.y.is_finite())
}
