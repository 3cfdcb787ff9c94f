//! `--corners` and `--size`: a table with no anchors.

use calibration::{Camera, Lens, PictureSize, Pixel, SurveyError, Table};
use tabletop::{Inches, TableSize};

use crate::failure::Failure;

/// Reads `X,Y,X,Y,X,Y,X,Y`.
pub(super) fn pixels(typed: &str) -> Result<[Pixel; 4], String> {
    let parts = typed.split([',', ';', ' ']).filter(|part| !part.is_empty());
    let numbers: Vec<f64> = parts.map(number).collect::<Result<_, _>>()?;
    match numbers.as_chunks() {
        (&[a, b, c, d], []) => Ok([a, b, c, d].map(Pixel::from)),
        _ => Err(format!(
            "there are {} numbers, and four corners need eight, as in 40,700,1240,700,1080,60,200,60",
            numbers.len()
        )),
    }
}

/// Reads `48x36`.
pub(super) fn size(typed: &str) -> Result<TableSize, String> {
    let (width, depth) =
        typed.split_once(['x', 'X', '×']).ok_or("give the width and the depth in inches, as in 48x36")?;
    Ok(TableSize { width: Inches(number(width)?), depth: Inches(number(depth)?) })
}

fn number(typed: &str) -> Result<f64, String> {
    let number = typed.trim().parse().ok().filter(|number: &f64| number.is_finite());
    number.ok_or_else(|| format!("\"{}\" is not a number", text::excerpt(typed.trim())))
}

/// The table of this `size`, on which the usual tags are read, for so many `sources`.
pub(super) fn table(size: TableSize, sources: usize) -> Result<Table, Failure> {
    if sources > 1 {
        return Err(Failure::input("--corners are those of one picture; give one source, or use --table"));
    }
    let table = Table::standard(size);
    table.with_anchors(table.anchors().to_vec()).map_err(|why| Failure::input(format!("--size: {why}")))
}

/// The camera that sees a table of this `size` at `corners` in its `picture`.
pub(super) fn camera(
    corners: [Pixel; 4],
    size: TableSize,
    picture: PictureSize,
    lens: Option<&Lens>,
) -> Result<Camera, Failure> {
    Camera::from_corners(corners, size, picture, lens).map_err(|why| match why {
        SurveyError::Mirrored => {
            Failure::input("--corners run clockwise; give them in the order near left, near right, far right, far left")
        }
        SurveyError::BadCorners => Failure::input(
            "--corners do not fit a table of that --size; check the size, and which side is the near one",
        ),
        other => Failure::input(format!("--corners: {other}")),
    })
}
