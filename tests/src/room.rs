//! A table in a room that is magenta all over, so that any of it is easy to find in a picture.

use std::path::Path;

use calibration::{Camera, PictureSize, Table};
use image::{Rgba, RgbaImage};
use scenes::Scene;
use tabletop::{Degrees, Point, Pose, TableSize, TagId};
use vision::Frame;

/// The room's colour.
pub const COLOUR: Rgba<u8> = Rgba([200, 0, 200, 255]);
/// The size of the pictures.
pub const SIZE: PictureSize = PictureSize::new(1280, 720);
/// A tripod at the table's near side.
pub const NEAR_SIDE: Point = Point::new(24.0, -22.0, 44.0);
/// A camera in the hand, off the far-right corner.
pub const FAR_CORNER: Point = Point::new(62.0, 50.0, 48.0);
/// The most of a picture that the room may fill behind the headroom for figures. It fills over half of a whole one.
pub const HEADROOM_SHARE: f64 = 0.1;

/// The standard table with tags 10 and 11 on it, seen `from` a spot.
pub fn scene(from: Point) -> Scene {
    let size = TableSize::default();
    let mut scene = Scene::new(Table::standard(size), Camera::looking_at(from, size.centre(), 950.0, SIZE));
    for (id, x) in [(10, 20.0), (11, 28.0)] {
        scene.place(TagId(id), Pose { at: Point::new(x, 16.0, 0.26), heading: Degrees(90.0) });
    }
    scene
}

/// The scene's picture, with the room round its table. Its lens must be free of distortion.
pub fn picture(scene: &Scene) -> RgbaImage {
    let corners: Vec<_> = scene.table.size().corners().into_iter().filter_map(|at| scene.camera.project(at)).collect();
    let mut picture = scene.render().rgba();
    for (a, b) in corners.iter().zip(corners.iter().cycle().skip(1)) {
        for (x, y, colour) in picture.enumerate_pixels_mut() {
            if (b.x - a.x) * (f64::from(y) - a.y) > (b.y - a.y) * (f64::from(x) - a.x) {
                *colour = COLOUR;
            }
        }
    }
    picture
}

/// What a camera that faces away from the table sees.
pub fn without_table() -> RgbaImage {
    RgbaImage::from_pixel(SIZE.width, SIZE.height, COLOUR)
}

/// The share of a frame that shows the room, even dimly behind a title.
pub fn share(frame: &Frame) -> f64 {
    let picture = frame.rgba();
    let is_room = |&&[red, green, blue, _]: &&[u8; 4]| red.min(blue) > green.saturating_add(40);
    let samples = picture.as_chunks().0.iter().step_by(37);
    samples.clone().filter(is_room).count() as f64 / samples.len() as f64
}

/// The same for a picture file; NaN, which fails every comparison, if it cannot be read.
pub fn share_in(path: &Path) -> f64 {
    Frame::read(path).map_or(f64::NAN, |frame| share(&frame))
}
