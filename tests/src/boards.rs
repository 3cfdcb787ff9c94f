//! Rendered views of a calibration board, through a lens that is known.

#![allow(clippy::unwrap_used, reason = "a test's helpers fail by panicking")]

use calibration::{Camera, Lens, PictureSize, Pixel, Table};
use scenes::{Cover, Piece, Scene};
use tabletop::{Degrees, Inches, Outline, Point, Pose, TableSize};
use vision::{Board, Frame};

/// The size of every view.
pub const SIZE: PictureSize = PictureSize::new(640, 480);
/// The lens's true focal length, in pixels.
pub const FOCAL: f64 = 560.0;

/// A board of one-inch squares through a barrel lens, from the `view`th of a ring of places.
pub fn photograph(board: Board, view: u32) -> Frame {
    board_scene(board, view).render()
}

/// The scene of [`photograph`], to change before it is rendered.
pub fn board_scene(board: Board, view: u32) -> Scene {
    let (standard, [across, down]) = (Table::standard(TableSize::default()), board.squares());
    let family = board.marker().map(|(_, family)| family).unwrap_or_default();
    let table = Table::new(family, standard.size(), standard.anchors().to_vec(), Vec::new()).unwrap();
    let (middle, way) =
        (Point::new(f64::from(across) / 2.0, -f64::from(down) / 2.0, 0.0), Degrees(67.0 * f64::from(view)));
    let from = middle.stepped(way, Inches(6.0)).at_height(Inches(12.0));
    let lens = Lens::new(Some(SIZE), [FOCAL; 2], Pixel::new(325.0, 236.0), &[-0.2, 0.05, 0.0, 0.0]).unwrap();
    let camera = Camera::looking_at(from, middle.stepped(way * 3.0, Inches(0.8)), FOCAL, SIZE).with_lens(lens);
    // Without a roll, the board would lean the same way in every picture.
    let camera = camera.nudged([0.0, 0.0, way.radians()], [0.0; 3]);
    let mut scene = Scene { anchors: Vec::new(), ground: 0.8, ..Scene::new(table, camera) };
    for (column, row) in (0..across).flat_map(|column| (0..down).map(move |row| (column, row))) {
        let at = |step: f64| Point::new(f64::from(column) + step, -f64::from(row) - step, 0.0);
        if (column + row) % 2 == 0 {
            scene.covers.push(Cover { outline: Outline::rectangle(at(0.0), at(1.0)), brightness: 0.04 });
        } else if let Some((id, (size, _))) = board.marker_at(column, row).zip(board.marker()) {
            scene.pieces.push(Piece { id, pose: Pose { at: at(0.5), heading: Degrees(90.0) }, size });
        }
    }
    scene
}
