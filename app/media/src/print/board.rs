//! The page for calibrating a lens.

use vision::{Board, tag_cells};

use super::canvas::{BLACK, Canvas, Type};
use super::page::{MARGIN, Page, Paper, TOP};

const ADVICE: &str = "Do not cut this page. Tape it flat to a book and show it to the camera at a slant, in every corner of the picture.";

pub(super) fn page(paper: Paper) -> Page {
    let board = Board::PRINTED;
    let mut page = Page::new(format!("Lens board: {board}"), paper);
    let [width, height] = board.squares().map(|count| f32::from(count) * board.square().0 as f32);
    let origin = ((paper.size().0 - width) / 2.0, (TOP + paper.bottom() - height) / 2.0 - 3.0);
    page.canvas.within(origin, 1.0, |canvas| draw(board, canvas));
    page.canvas.text((MARGIN, origin.1 + height + 8.5), Type::BODY, ADVICE);
    page
}

fn draw(board: Board, canvas: &mut Canvas) {
    let ([columns, rows], square) = (board.squares(), board.square().0 as f32);
    for (column, row) in (0..rows).flat_map(|row| (0..columns).map(move |column| (column, row))) {
        let (x, y) = (f32::from(column) * square, f32::from(row) * square);
        let marker = board.marker().zip(board.marker_at(column, row));
        match marker.and_then(|((side, family), id)| Some((side.0 as f32, tag_cells(family, id)?))) {
            Some((side, cells)) => canvas.tag((x + (square - side) / 2.0, y + (square - side) / 2.0), side, cells),
            None => canvas.patch((x, y), (square, square), BLACK),
        }
    }
}
