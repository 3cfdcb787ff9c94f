//! Holds the table still on the screen while its camera sways: each frame is bent to look as if one camera took them
//! all.

use calibration::{Camera, PictureSize, Pixel};
use egui::epaint::Vertex;
use egui::{Color32, Mesh, TextureId, pos2};
use tabletop::{Degrees, Inches};

use super::{Backdrop, Mapping};

/// Frames are bent to the view's camera while theirs is this near to it. From further off, tall pieces would lean away
/// from their rings, and the picture's edge would come into view.
const MAX_STEP: Inches = Inches(0.2);
const MAX_TURN: Degrees = Degrees(2.0);
/// The picture is drawn in this many flat tiles each way. More follow a lens's bend more closely.
const TILES: u32 = 8;

#[derive(Default)]
pub(super) struct SteadyView {
    /// The camera that the overlay is laid out for, while the view is cropped to a table.
    camera: Option<Camera>,
}

impl SteadyView {
    /// `backdrop` as the view's own camera sees it.
    pub(super) fn hold<'a>(&'a mut self, backdrop: Backdrop<'a>) -> Backdrop<'a> {
        let Backdrop::Picture { frame, serial, camera: Some(camera), table: table @ Some(_) } = backdrop else {
            self.camera = None;
            return backdrop;
        };
        self.camera.take_if(|held| !is_near(held, camera));
        Backdrop::Picture { frame, serial, camera: Some(self.camera.get_or_insert_with(|| camera.clone())), table }
    }

    /// A `texture` of a picture of this `size`, which `camera` took, where it belongs on the screen.
    pub(super) fn picture(
        &self,
        texture: TextureId,
        size: PictureSize,
        camera: Option<&Camera>,
        mapping: &Mapping,
    ) -> Mesh {
        let mut mesh = Mesh::with_texture(texture);
        for (row, column) in (0..=TILES).flat_map(|row| (0..=TILES).map(move |column| (row, column))) {
            let uv = pos2(column as f32 / TILES as f32, row as f32 / TILES as f32);
            let pixel =
                Pixel::new(f64::from(uv.x * size.width as f32) - 0.5, f64::from(uv.y * size.height as f32) - 0.5);
            let pos = mapping.pixel_to_screen(camera.and_then(|camera| self.steadied(pixel, camera)).unwrap_or(pixel));
            mesh.vertices.push(Vertex { pos, uv, color: Color32::WHITE });
            if row > 0 && column > 0 {
                let here = row * (TILES + 1) + column;
                let above = here - TILES - 1;
                mesh.indices.extend([here, here - 1, above, above, here - 1, above - 1]);
            }
        }
        mesh
    }

    /// Where the view's camera sees the spot of the table that `camera` sees at `pixel`.
    fn steadied(&self, pixel: Pixel, camera: &Camera) -> Option<Pixel> {
        let held = self.camera.as_ref().filter(|held| *held != camera && is_near(held, camera))?;
        held.project(camera.locate(pixel, Inches::ZERO)?)
    }
}

fn is_near(one: &Camera, other: &Camera) -> bool {
    one.size() == other.size() && one.is_within(MAX_STEP, MAX_TURN, other)
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use tabletop::TableSize;
    use vision::Frame;

    use super::*;

    #[test]
    fn the_table_holds_still_under_sway_and_the_view_follows_a_camera_that_is_moved() {
        let (table, size) = (TableSize::default(), PictureSize::new(1920, 1080));
        let (first, frame) =
            (Camera::framing(table, size, Degrees(20.0)), Frame::from_luma(size, Vec::new(), Duration::ZERO));
        let (swayed, moved) = (first.nudged([0.004, 0.002, 0.003], [0.0; 3]), first.nudged([0.0; 3], [3.0, 0.0, 0.0]));
        let mut view = SteadyView::default();
        for (camera, shown) in [(&first, &first), (&swayed, &first), (&moved, &moved)] {
            view.hold(Backdrop::Picture {
                frame: (&frame).into(),
                serial: 0,
                camera: Some(camera),
                table: Some(table),
            });
            assert_eq!(view.camera.as_ref(), Some(shown));
            let pixel = camera.project(table.corners()[0]).unwrap();
            let drawn = view.steadied(pixel, camera).unwrap_or(pixel);
            assert!(drawn.distance(shown.project(table.corners()[0]).unwrap()) < 0.01);
        }
    }
}
