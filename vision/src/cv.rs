//! Every call into OpenCV, written so that 4.6, later 4.x and 5.x all build.
//!
//! Call the `_def` forms, since later versions add arguments, and keep OpenCV's types inside this module.

pub(crate) mod colour;
pub mod planes;

use calibration::{Family, PictureSize, Pixel};
use opencv::Result;
use opencv::boxed_ref::BoxedRef;
use opencv::core::{self, Mat, Point2f, Point3f, Size, TermCriteria, Vector};
use opencv::imgproc;
use opencv::prelude::*;

opencv::opencv_branch_5! {
    use opencv::calib::calibrate_camera_extended_def;
    use opencv::objdetect::{CALIB_CB_ADAPTIVE_THRESH, CALIB_CB_FAST_CHECK, CALIB_CB_NORMALIZE_IMAGE, find_chessboard_corners};
}
opencv::not_opencv_branch_5! {
    use opencv::calib3d::calibrate_camera_extended_def;
    use opencv::calib3d::{CALIB_CB_ADAPTIVE_THRESH, CALIB_CB_FAST_CHECK, CALIB_CB_NORMALIZE_IMAGE, find_chessboard_corners};
}

/// Caps OpenCV's own worker threads.
pub(crate) fn limit_threads(count: usize) -> Result<()> {
    // To OpenCV, 0 means no pool at all.
    core::set_num_threads(if count == 1 { 0 } else { i32::try_from(count).unwrap_or(i32::MAX) })
}

/// Each tag of `family` as OpenCV draws it: a byte a cell, row by row, with the black border.
pub(crate) fn draw_tags(family: Family) -> Result<Vec<Vec<u8>>> {
    #[cfg(contrib_aruco)]
    let dictionary = opencv::aruco::get_predefined_dictionary_i32(dictionary_number(family))?;
    #[cfg(not(contrib_aruco))]
    let dictionary = opencv::objdetect::get_predefined_dictionary_i32(dictionary_number(family))?;
    let draw = |id: u16| {
        let (side, mut cells) = (family.cells() as i32 + 2, Mat::default());
        #[cfg(contrib_aruco)]
        opencv::aruco::draw_marker_def(&dictionary, id.into(), side, &mut cells)?;
        #[cfg(not(contrib_aruco))]
        opencv::objdetect::generate_image_marker_def(&dictionary, id.into(), side, &mut cells)?;
        Ok(cells.data_bytes()?.to_vec())
    };
    (0..family.count()).map(draw).collect()
}

/// The value of `DICT_...`, whose Rust type differs between versions.
fn dictionary_number(family: Family) -> i32 {
    match family {
        Family::Aruco { cells, count } => {
            4 * (i32::from(cells) - 4) + [50, 100, 250].map(|smaller| i32::from(count > smaller)).iter().sum::<i32>()
        }
        Family::ArucoOriginal => 16,
        Family::Tag16h5 => 17,
        Family::Tag25h9 => 18,
        Family::Tag36h11 => 20,
    }
}

fn cv_size(size: PictureSize) -> Size {
    Size::new(size.width as i32, size.height as i32)
}

fn picture(luma: &[u8], size: PictureSize) -> Result<BoxedRef<'_, Mat>> {
    Mat::new_rows_cols_with_data(size.height as i32, size.width as i32, luma)
}

fn points(pixels: impl IntoIterator<Item = Pixel>) -> Vector<Point2f> {
    pixels.into_iter().map(|pixel| Point2f::new(pixel.x as f32, pixel.y as f32)).collect()
}

fn pixels(points: &Vector<Point2f>) -> Vec<Pixel> {
    points.iter().map(|point| Pixel::new(point.x.into(), point.y.into())).collect()
}

/// A grey picture at another size.
pub(crate) fn resize(luma: &[u8], from: PictureSize, to: PictureSize) -> Result<Vec<u8>> {
    let filter = if to.width < from.width { imgproc::INTER_AREA } else { imgproc::INTER_CUBIC };
    let mut resized = Mat::default();
    imgproc::resize(&picture(luma, from)?, &mut resized, cv_size(to), 0.0, 0.0, filter)?;
    Ok(resized.data_bytes()?.to_vec())
}

/// The inner corners of a whole chessboard, row by row, to about a pixel. `fast_check` gives up early if it sees none.
pub(crate) fn chessboard_corners(
    luma: &[u8],
    size: PictureSize,
    [across, down]: [u16; 2],
    fast_check: bool,
) -> Result<Option<Vec<Pixel>>> {
    let flags = CALIB_CB_ADAPTIVE_THRESH | CALIB_CB_NORMALIZE_IMAGE | if fast_check { CALIB_CB_FAST_CHECK } else { 0 };
    let mut corners = Vector::new();
    let found =
        find_chessboard_corners(&picture(luma, size)?, Size::new(across.into(), down.into()), &mut corners, flags)?;
    Ok(found.then(|| pixels(&corners)))
}

/// The meeting of four squares nearest to `corner`, from the pixels within `reach` of it.
pub(crate) fn refine_corner(luma: &[u8], size: PictureSize, corner: Pixel, reach: i32) -> Result<Pixel> {
    /// `cornerSubPix` stops after this many steps, or one of less than this many pixels.
    const MAX_STEPS: i32 = 40;
    const CONVERGED: f64 = 0.005;
    let mut corners = points([corner]);
    let until = TermCriteria::new(core::TermCriteria_COUNT + core::TermCriteria_EPS, MAX_STEPS, CONVERGED)?;
    imgproc::corner_sub_pix(&picture(luma, size)?, &mut corners, Size::new(reach, reach), Size::new(-1, -1), until)?;
    Ok(pixels(&corners).first().copied().unwrap_or(corner))
}

/// What `calibrateCamera` finds, in pixels.
pub(crate) struct Intrinsics {
    pub(crate) focal: [f64; 2],
    pub(crate) centre: Pixel,
    pub(crate) distortion: Vec<f64>,
    pub(crate) rms: f64,
    pub(crate) focal_sigma: f64,
    pub(crate) view_rms: Vec<f64>,
}

/// Fits a five-coefficient lens to views of a flat board: each is places on the board and where they appear.
pub(crate) fn calibrate(views: &[&[([f64; 2], Pixel)]], size: PictureSize) -> Result<Intrinsics> {
    let on_board =
        |view: &&[([f64; 2], Pixel)]| view.iter().map(|&([x, y], _)| Point3f::new(x as f32, y as f32, 0.0)).collect();
    let board: Vector<Vector<Point3f>> = views.iter().map(on_board).collect();
    let seen: Vector<Vector<Point2f>> = views.iter().map(|view| points(view.iter().map(|pair| pair.1))).collect();
    let [mut matrix, mut distortion, mut sigmas, mut pose_sigmas, mut view_rms] =
        std::array::from_fn(|_| Mat::default());
    let (mut turns, mut shifts) = (Vector::<Mat>::new(), Vector::<Mat>::new());
    let rms = calibrate_camera_extended_def(
        &board,
        &seen,
        cv_size(size),
        &mut matrix,
        &mut distortion,
        &mut turns,
        &mut shifts,
        &mut sigmas,
        &mut pose_sigmas,
        &mut view_rms,
    )?;
    Ok(Intrinsics {
        focal: [*matrix.at_2d(0, 0)?, *matrix.at_2d(1, 1)?],
        centre: Pixel::new(*matrix.at_2d(0, 2)?, *matrix.at_2d(1, 2)?),
        distortion: distortion.data_typed()?.to_vec(),
        rms,
        focal_sigma: sigmas.data_typed()?.first().copied().unwrap_or(f64::NAN),
        view_rms: view_rms.data_typed()?.to_vec(),
    })
}
