//! The page for calibrating a lens.

use tabletop::TagId;
use vision::tag_cells;

use super::canvas::{BLACK, Type};
use super::page::{MARGIN, Page, Paper, TOP};

/// The printed ChArUco board, as `brikscope calibrate --board` takes it.
///
/// With an odd number of rows, OpenCV's older and newer layouts are the same.
pub const LENS_BOARD: &str = "charuco:7x9:24:18:aruco-5x5-100";
const COLUMNS: u16 = 7;
const ROWS: u16 = 9;
const SQUARE: f32 = 24.0;
const MARKER: f32 = 18.0;
const FAMILY: &str = "aruco-5x5-100";

pub(super) fn page(paper: Paper) -> Page {
    let mut page = Page::new(format!("Lens board: {LENS_BOARD}"), paper);
    let (width, height) = (f32::from(COLUMNS) * SQUARE, f32::from(ROWS) * SQUARE);
    let origin = ((paper.size().0 - width) / 2.0, (TOP + paper.bottom() - height) / 2.0 - 3.0);
    page.canvas.within(origin, 1.0, |canvas| {
        for square in 0..COLUMNS * ROWS {
            let (x, y) = (f32::from(square % COLUMNS) * SQUARE, f32::from(square / COLUMNS) * SQUARE);
            if square % 2 == 0 {
                canvas.patch((x, y), (SQUARE, SQUARE), BLACK);
            } else if let Some(cells) = FAMILY.parse().ok().and_then(|family| tag_cells(family, TagId(square / 2))) {
                let inset = (SQUARE - MARKER) / 2.0;
                canvas.tag((x + inset, y + inset), MARKER, cells);
            }
        }
    });
    let advice = "Do not cut this page. Tape it flat to a book and show it to the camera at a slant, in every corner of the picture.";
    page.canvas.text((MARGIN, origin.1 + height + 8.5), Type::BODY, advice);
    page
}
