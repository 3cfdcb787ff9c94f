//! `brikscope calibrate`: a lens file from pictures of a board.

use std::fmt;
use std::path::{Path, PathBuf};

use battle::files;
use calibration::Lens;
use serde::Serialize;
use vision::{Board, BoardAdvice, Frame, LensCalibration, LensFit, ViewOutcome};

use super::Output;
use crate::failure::Failure;

/// Doubt about the focal length beyond this share of it is worth a warning.
const NOTABLE_DOUBT: f64 = 0.01;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Pictures of the board from one camera, or folders of them
    #[arg(required = true, value_name = "PICTURE")]
    pictures: Vec<PathBuf>,
    /// chessboard:9x6:25 (inner corners, square in mm), or charuco:5x7:40:20:aruco-6x6-250 (squares, square and tag in
    /// mm, family). The default is the board that `brikscope print` makes
    #[arg(long, default_value_t = Board::PRINTED, value_name = "B")]
    board: Board,
    /// The lens file to write
    #[arg(long, value_name = "FILE.yml")]
    out: PathBuf,
}

#[derive(Serialize)]
struct Calibrated<'a> {
    fx: f64,
    fy: f64,
    cx: f64,
    cy: f64,
    distortion: &'a [f64],
    rms_px: f64,
    fx_sigma: f64,
    views: usize,
}

pub(crate) fn run(args: Args, output: Output) -> Result<(), Failure> {
    let earlier = earlier_lens(&args.out)?;
    let pictures = pictures(&args.pictures)?;
    let (mut calibration, mut left_out) = gather(args.board, &pictures)?;
    if let (0, Some(meant)) = (calibration.views(), args.board.recounted()) {
        let recounted = gather(meant, &pictures)?;
        if recounted.0.views() > 0 {
            output.warn(format!("the board is taken as {meant}: count a chessboard's inner corners, not its squares"));
            (calibration, left_out) = recounted;
        }
    }
    left_out.iter().for_each(|why| output.warn(why));
    let fit = calibration.solve().map_err(Failure::input)?;
    if fit.relative_focal_sigma > NOTABLE_DOUBT {
        let advice =
            Some(calibration.advice()).filter(|&advice| advice != BoardAdvice::Done).unwrap_or(BoardAdvice::Tilt);
        output.warn(format!(
            "the focal length is only sure to {:.0}%; take more pictures. {advice}",
            100.0 * fit.relative_focal_sigma
        ));
    }
    // A lens takes an evening's pictures to make again, and the new one may be the worse.
    if earlier.is_some_and(|lens| lens.to_yaml() != fit.lens.to_yaml()) {
        output.note(format_args!("The earlier lens is kept as {}", files::keep_copy(&args.out)?.display()));
    }
    let written = files::write(&args.out, fit.lens.to_yaml().as_bytes())?;
    written.note().into_iter().for_each(|note| output.warn(note));
    let calibrated = Calibrated::from(&fit);
    output.show(&calibrated, format_args!("{calibrated}\nwrote {}", written.path.display()))
}

/// The views of `board` among `pictures`, and why each other picture is left out.
fn gather(board: Board, pictures: &[PathBuf]) -> Result<(LensCalibration, Vec<String>), Failure> {
    let (mut calibration, mut left_out) = (LensCalibration::new(board), Vec::new());
    for path in pictures {
        let frame = Frame::read(path)?;
        let why = match calibration.add_photo(&frame) {
            ViewOutcome::Kept => continue,
            ViewOutcome::OtherSize(size) => format!("it is {}, not {size}", frame.size()),
            refusal => refusal.to_string(),
        };
        left_out.push(format!("{} is left out: {why}", path.display()));
    }
    Ok((calibration, left_out))
}

/// The lens that an earlier run left at `out`. Any other file there is refused.
fn earlier_lens(out: &Path) -> Result<Option<Lens>, Failure> {
    if !out.metadata().is_ok_and(|file| file.is_file() && file.len() > 0) {
        files::check(out)?;
        return Ok(None);
    }
    let other = |_| Failure::input(format!("{} exists and is not a lens file; choose another --out", out.display()));
    let lens = Lens::read(out).map_err(other)?;
    files::check(out)?;
    Ok(Some(lens))
}

fn pictures(paths: &[PathBuf]) -> Result<Vec<PathBuf>, Failure> {
    let within = |path: &PathBuf| if path.is_dir() { vision::pictures_in(path) } else { Ok(vec![path.clone()]) };
    Ok(paths.iter().map(within).collect::<Result<Vec<_>, _>>()?.concat())
}

impl<'a> From<&'a LensFit> for Calibrated<'a> {
    fn from(fit: &'a LensFit) -> Self {
        let ([fx, fy], centre, distortion) = (fit.lens.focal(), fit.lens.centre(), fit.lens.distortion());
        Self {
            fx,
            fy,
            cx: centre.x,
            cy: centre.y,
            distortion,
            rms_px: fit.rms_px,
            fx_sigma: fx * fit.relative_focal_sigma,
            views: fit.views,
        }
    }
}

impl fmt::Display for Calibrated<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "focal length  {:.1}, {:.1} px (give or take {:.1})", self.fx, self.fy, self.fx_sigma)?;
        writeln!(f, "centre        {:.1}, {:.1}", self.cx, self.cy)?;
        writeln!(f, "distortion    {:.4?}", self.distortion)?;
        write!(f, "fit           {:.2} px over {} pictures", self.rms_px, self.views)
    }
}
