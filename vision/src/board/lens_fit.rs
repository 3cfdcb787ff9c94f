//! A lens fitted to views of a board, and the checks that keep a wrong one from being believed.

use calibration::{Lens, PictureSize};

use super::{BoardCorner, BoardCorners};
use crate::statistics::median;
use crate::{CodebookError, cv};

/// The fewest views that can fix a lens.
const MIN_VIEWS: usize = 3;
/// The worst RMS reprojection error of a sound fit, in picture diagonals.
const WORST_RMS: f64 = 0.0015;
/// The widest standard deviation of the focal length that a fit may have, as a share of it.
const MAX_FOCAL_SIGMA: f64 = 0.15;
/// A view is left out if its error is over this many times the median view's, and this many pixels more.
const OUTLIER_RATIO: f64 = 3.0;
const OUTLIER_MARGIN: f64 = 0.3;
/// How far the board must have moved in some view, in picture diagonals.
const MIN_MOVEMENT: f64 = 0.01;

/// Why a lens was not calibrated.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum BoardError {
    /// The text describes no board.
    #[error("{0}")]
    Description(String),
    /// The board was found in too few pictures.
    #[error(
        "the board was found in {0} of the pictures, and {MIN_VIEWS} are needed; \
         check the board's description, and take a dozen sharp pictures of it"
    )]
    TooFewViews(usize),
    /// The views do not fix the focal length.
    #[error(
        "the pictures are too much alike to fix the lens; tilt the board by about 30 degrees, a different way in each"
    )]
    TooAlike,
    /// No lens explains the corners.
    #[error(
        "no lens fits these pictures (the corners miss by {0:.1} px); check the board's description, keep it flat, and lock the focus"
    )]
    Misfit(f64),
    /// The board's tags cannot be read at all.
    #[error(transparent)]
    Codebook(#[from] CodebookError),
}

/// A calibrated lens, and how well it fits.
#[derive(Clone, Debug, PartialEq)]
pub struct LensFit {
    /// The lens, with five distortion coefficients.
    pub lens: Lens,
    /// The root mean square distance of the corners from where the lens puts them, in pixels.
    pub rms_px: f64,
    /// The standard deviation of the focal length, as a share of it.
    pub relative_focal_sigma: f64,
    /// How many views were used. One that fits far worse than the rest is left out.
    pub views: usize,
}

pub(super) fn fit(views: &[BoardCorners], size: PictureSize) -> Result<LensFit, BoardError> {
    if views.len() < MIN_VIEWS {
        return Err(BoardError::TooFewViews(views.len()));
    }
    let calibrate = |views: &[&[_]]| cv::calibrate(views, size).map_err(|_| BoardError::TooAlike);
    let mut views: Vec<&[_]> = views.iter().map(Vec::as_slice).collect();
    let mut found = calibrate(&views)?;
    let limit = OUTLIER_RATIO * f64::from(median(found.view_rms.iter().map(|&rms| rms as f32))) + OUTLIER_MARGIN;
    let sound: Vec<_> =
        views.iter().zip(&found.view_rms).filter(|(_, rms)| **rms <= limit).map(|(view, _)| *view).collect();
    if (MIN_VIEWS..views.len()).contains(&sound.len()) {
        found = calibrate(&sound)?;
        views = sound;
    }
    if found.rms > WORST_RMS * size.diagonal() {
        return Err(BoardError::Misfit(found.rms));
    }
    let relative_focal_sigma = found.focal_sigma / found.focal[0];
    let lens = Lens::new(Some(size), found.focal, found.centre, &found.distortion).ok();
    let lens = lens
        .filter(|lens| relative_focal_sigma < MAX_FOCAL_SIGMA && size.contains(lens.centre()) && differ(&views, size));
    Ok(LensFit { lens: lens.ok_or(BoardError::TooAlike)?, rms_px: found.rms, relative_focal_sigma, views: views.len() })
}

/// Whether the board moved at all. Copies of one view fit perfectly and prove nothing.
fn differ(views: &[&[BoardCorner]], size: PictureSize) -> bool {
    views.iter().any(|view| super::views::movement(views[0], view) > MIN_MOVEMENT * size.diagonal())
}
