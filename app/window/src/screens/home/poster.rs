//! The program's name over the sample battle's table: the first thing that a new player sees.

use egui::{ColorImage, Context, Image, Rect, TextureHandle, TextureOptions, Ui, Vec2, pos2, vec2};
use vision::Frame;

use crate::job::Job;
use crate::table::FrameTexture;
use crate::theme;

/// The part of the picture's width that is shown, and the middle of what is shown of its height.
const BAND: (f32, f32, f32) = (0.2, 0.8, 0.46);
const PICTURE_SHAPE: f32 = 16.0 / 9.0;

pub(super) struct Poster {
    decoding: Job<Option<Frame>>,
    texture: FrameTexture,
    icon: TextureHandle,
}

impl Poster {
    pub(super) fn new(context: &Context) -> Self {
        Self {
            decoding: Job::start(context, "Decoding", |_| Ok(live::sample_picture())),
            texture: FrameTexture::default(),
            icon: context.load_texture("icon", ColorImage::from(&theme::icon()), TextureOptions::LINEAR),
        }
    }

    /// Shows the name, and under it a band of the picture `height` high.
    pub(super) fn show(&mut self, ui: &mut Ui, height: f32) {
        self.masthead(ui);
        if let Some(Ok(Some(frame))) = self.decoding.poll() {
            self.texture.update(ui.ctx(), &frame, 0);
        }
        let ((left, right, middle), (_, rect)) = (BAND, ui.allocate_space(vec2(ui.available_width(), height)));
        let half = (right - left) * PICTURE_SHAPE / rect.aspect_ratio() / 2.0;
        if let Some(texture) = self.texture.id() {
            let band = Rect::from_min_max(pos2(left, middle - half), pos2(right, middle + half));
            Image::new((texture, rect.size())).uv(band).corner_radius(12).paint_at(ui, rect);
        }
    }

    fn masthead(&self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            let (_, rect) = ui.allocate_space(Vec2::splat(72.0));
            Image::new((self.icon.id(), rect.size())).paint_at(ui, rect);
            ui.vertical(|ui| {
                ui.spacing_mut().item_spacing.y = 0.0;
                ui.label(theme::title("brikscope").size(38.0));
                ui.label("Point a camera at the table and fight. It measures, knows the odds and writes the report.");
            });
        });
        ui.add_space(6.0);
    }
}
