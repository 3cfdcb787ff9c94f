//! A finished picture, shown small, that can be copied whole to the clipboard.

use std::sync::Arc;

use egui::{ColorImage, Context, Image, Response, Sense, TextureHandle, TextureOptions, Ui};
use image::{DynamicImage, ImageResult};

use crate::notices::Notices;

pub(crate) struct Picture {
    file: Arc<[u8]>,
    texture: TextureHandle,
}

impl Picture {
    /// Decodes a `file`, which is slow enough for a job, and keeps it no more than `side` pixels across.
    pub(crate) fn new(context: &Context, file: Arc<[u8]>, side: u32) -> ImageResult<Self> {
        let small = pixels(&image::load_from_memory(&file)?.thumbnail(side, side));
        Ok(Self { file, texture: context.load_texture("picture", small, TextureOptions::LINEAR) })
    }

    /// Shows it under this `name`, with its Copy button, and gives the picture's own response.
    pub(crate) fn show(&self, ui: &mut Ui, name: &str, notices: &mut Notices) -> Response {
        let image = Image::new(&self.texture).max_width(ui.available_width()).corner_radius(6).sense(Sense::click());
        let response = ui.add(image.alt_text(name));
        ui.horizontal(|ui| {
            if ui.small_button("Copy picture").accessible_name(format!("Copy {name}")).clicked()
                && let Some(whole) = notices.check(image::load_from_memory(&self.file))
            {
                ui.ctx().copy_image(pixels(&whole));
                notices.info("The picture is on the clipboard");
            }
            ui.add(egui::Label::new(crate::theme::muted(name)).truncate());
        });
        response
    }
}

fn pixels(picture: &DynamicImage) -> ColorImage {
    ColorImage::from_rgba_unmultiplied([picture.width() as usize, picture.height() as usize], &picture.to_rgba8())
}
