//! The sample battle's table, as the first thing that a new player sees.

use egui::{Image, Rect, Ui, pos2, vec2};
use vision::Frame;

use crate::job::{Ended, Job};
use crate::table::FrameTexture;

/// The band of the picture that is shown, in shares of its width and height.
const BAND: Rect = Rect::from_min_max(pos2(0.14, 0.42), pos2(0.88, 0.9));
const PICTURE_SHAPE: f32 = 16.0 / 9.0;

#[derive(Default)]
pub(super) struct Poster {
    decoding: Option<Job<Option<Frame>>>,
    texture: FrameTexture,
}

impl Poster {
    pub(super) fn show(&mut self, ui: &mut Ui) {
        let decoding =
            self.decoding.get_or_insert_with(|| Job::start(ui.ctx(), "Decoding", |_| live::sample_picture()));
        if let Some(Ended::Done(Some(frame))) = decoding.poll() {
            self.texture.update(ui.ctx(), &frame, 0);
        }
        let size = vec2(1.0, 1.0 / (BAND.aspect_ratio() * PICTURE_SHAPE)) * ui.available_width();
        let (_, rect) = ui.allocate_space(size);
        if let Some(texture) = self.texture.id() {
            Image::new((texture, size)).uv(BAND).corner_radius(12).paint_at(ui, rect);
        }
    }
}
