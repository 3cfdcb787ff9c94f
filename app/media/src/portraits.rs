//! Small pictures of pieces, cut from the camera's.

use std::path::{Path, PathBuf};

use battle::files;
use calibration::Camera;
use image::{DynamicImage, RgbaImage, imageops};
use rules::{Piece, PieceId};
use tabletop::Inches;

/// The side of a portrait, in pixels.
const SIDE: u32 = 96;
/// From a minifig's feet to its chest.
const CHEST: Inches = Inches(0.7);
/// Half the ground that a figure's portrait shows.
const FIGURE_REACH: Inches = Inches(1.0);
/// The same for a machine, as a share of its longer side.
const HULL_REACH: f64 = 0.6;
/// A smaller cut, in pixels from its middle, would show nothing.
const LEAST_RADIUS: f64 = 8.0;

/// Where the battle in `folder` keeps a piece's portrait.
pub fn portrait_path(folder: &Path, piece: PieceId) -> Result<PathBuf, files::Error> {
    files::inside(folder, format!("portraits/{}.png", piece.0))
}

/// A piece's portrait, if it is in the `picture` that `camera` took.
pub fn cut_portrait(picture: &RgbaImage, camera: &Camera, piece: &Piece) -> Option<RgbaImage> {
    let feet = piece.at()?;
    let middle = feet.at_height(feet.z + piece.footprint.map_or(CHEST, |hull| hull.height / 2.0));
    let reach = piece.hull().map_or(FIGURE_REACH, |hull| hull.length.max(hull.width) * HULL_REACH);
    let centre = camera.project(middle).filter(|&centre| camera.size().contains(centre))?;
    let radius = (camera.pixels_per_inch(middle)? * reach.0).max(LEAST_RADIUS);
    let side = ((2.0 * radius) as u32).min(picture.width()).min(picture.height());
    let start = |middle: f64, length: u32| ((middle - radius) as u32).min(length - side);
    let (left, top) = (start(centre.x, picture.width()), start(centre.y, picture.height()));
    let cut = DynamicImage::from(imageops::crop_imm(picture, left, top, side, side).to_image());
    Some(if side > SIDE { cut.thumbnail_exact(SIDE, SIDE) } else { cut }.into_rgba8())
}
