//! The small pictures in the library, made one at a time as they come into view.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use battle::Battle;
use calibration::PictureSize;
use egui::{ColorImage, Image, TextureHandle, TextureOptions, Ui, vec2};

use crate::job::Job;
use crate::theme;

/// In pixels; they are shown at half as many points.
const SIZE: PictureSize = PictureSize { width: 224, height: 136 };

#[derive(Default)]
pub(super) struct Thumbnails {
    /// None for a battle whose picture is on its way, or could not be made.
    textures: HashMap<PathBuf, Option<TextureHandle>>,
    making: Job<(PathBuf, TextureHandle)>,
}

impl Thumbnails {
    pub(super) fn show(&mut self, ui: &mut Ui, folder: &Path, title: &str) {
        if let Some(Ok((folder, texture))) = self.making.poll() {
            self.textures.insert(folder, Some(texture));
            ui.ctx().request_repaint();
        }
        let size = vec2(SIZE.width as f32, SIZE.height as f32) / 2.0;
        if let Some(Some(texture)) = self.textures.get(folder) {
            ui.add(Image::new((texture.id(), size)).corner_radius(6).alt_text(format!("Picture of {title}")));
            return;
        }
        let (_, rect) = ui.allocate_space(size);
        ui.painter().rect_filled(rect, 6, theme::BACKDROP);
        if ui.is_rect_visible(rect) && !self.making.is_running() && !self.textures.contains_key(folder) {
            self.textures.insert(folder.to_owned(), None);
            let (folder, context) = (folder.to_owned(), ui.ctx().clone());
            self.making = Job::start(ui.ctx(), "Drawing a battle", move |_| {
                let picture = media::poster(&Battle::read(&folder)?, SIZE)?;
                let size = [picture.width() as usize, picture.height() as usize];
                let pixels = ColorImage::from_rgba_unmultiplied(size, &picture);
                Ok((folder, context.load_texture("thumbnail", pixels, TextureOptions::LINEAR)))
            });
        }
    }
}
