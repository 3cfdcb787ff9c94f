//! Whether a lens file is used as it was given, read another way, or set aside.
//!
//! A file does not say which way up its camera is now held, and OpenCV writes a fisheye's four coefficients just as it
//! writes an ordinary lens's. So a file that does not fit is tried in each such way, and beside having no file.

use super::CameraEstimate;
use crate::bundle::{Bundle, CameraModel};
use crate::{Lens, LensError, PictureSize};

/// The odds, against the file as it was given, that it is upside down, that it is a fisheye's, and that it is of no
/// use.
const UPSIDE_DOWN_ODDS: f64 = 0.1;
const FISHEYE_ODDS: f64 = 0.2;
const SET_ASIDE_ODDS: f64 = 0.05;

/// What a survey has made of a camera's lens file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LensUse {
    /// It is used as it is, or there is none.
    AsGiven,
    /// It is turned by half a turn.
    UpsideDown,
    /// Its four coefficients are taken to be a fisheye's.
    Fisheye,
    /// It does not fit the picture, so the lens is estimated.
    SetAside,
}

/// A lens file, fitted to a picture.
#[derive(Clone, Debug)]
pub(super) struct LensFile {
    pub(super) lens: Lens,
    /// The same as a fisheye's, if it could be one.
    fisheye: Option<Lens>,
    /// Whether the picture is on its side, and so may have been turned either way.
    is_turned: bool,
}

/// `lens` for a picture of this `size`, turned a quarter if the picture is on its side.
pub(super) fn as_held(lens: &Lens, size: PictureSize) -> Result<LensFile, LensError> {
    let is_turned = lens.fitted_to(size).is_err() && lens.fitted_to(size.turned()).is_ok();
    let held =
        |lens: &Lens| if is_turned { Ok(lens.fitted_to(size.turned())?.turned(1)) } else { lens.fitted_to(size) };
    Ok(LensFile { lens: held(lens)?, fisheye: lens.as_fisheye().and_then(|lens| held(&lens).ok()), is_turned })
}

/// The `bundle` with the use of a camera's lens file that makes its pictures likeliest, if that is not the present one.
pub(super) fn reconsidered<'a>(
    bundle: &Bundle<'a>,
    index: usize,
    camera: &CameraEstimate,
) -> Option<(Bundle<'a>, LensUse)> {
    let file = camera.lens_file.as_ref()?;
    if camera.lens_use == LensUse::AsGiven && bundle.is_lens_file_good(index) && !file.is_turned {
        return None;
    }
    let upside_down = file.lens.turned(2);
    let uses = [
        (LensUse::AsGiven, Some(&file.lens), 1.0),
        (LensUse::UpsideDown, Some(&upside_down), if file.is_turned { 1.0 } else { UPSIDE_DOWN_ODDS }),
        (LensUse::SetAside, None, SET_ASIDE_ODDS),
    ];
    let fisheye = file.fisheye.as_ref().map(|lens| (LensUse::Fisheye, Some(lens), FISHEYE_ODDS));
    let trials = uses.into_iter().chain(fisheye).filter_map(|(lens_use, lens, odds)| {
        let is_present = lens_use == camera.lens_use;
        let model = if is_present { camera.model.clone() } else { CameraModel::new(&camera.model.camera, lens) };
        let mut trial = bundle.with_camera(index, model);
        let log_evidence = trial.log_evidence()? + f64::ln(odds);
        (lens.is_none() || !trial.is_lens_file_wrong(index)).then_some((log_evidence, trial, lens_use))
    });
    let (_, best, lens_use) = trials.max_by(|a, b| a.0.total_cmp(&b.0))?;
    (lens_use != camera.lens_use).then_some((best, lens_use))
}
