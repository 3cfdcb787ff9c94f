//! Asks the host, beside the camera's whole picture, before any of the room is kept.

use egui::{Align2, Area, Context, Id, Image, Ui, vec2};
use live::{Keep, Picture, Session};

use super::context::CameraState;
use crate::route::Route;
use crate::shell::Shell;
use crate::table::FrameTexture;
use crate::{theme, widgets};

/// The table is missing for this many seconds before the host is asked, since arms hide it for less.
const PATIENCE_S: f64 = 3.0;
const WIDTH: f32 = 400.0;
const TALLEST_PICTURE: f32 = 225.0;
/// Below the bar at the top.
const CORNER: [f32; 2] = [12.0, 68.0];

#[derive(Default)]
pub(super) struct WholePictureQuestion {
    /// Whether the host has asked for it.
    is_open: bool,
    /// Whether the host has said to keep nothing while the table is missing.
    is_declined: bool,
    missing_since: Option<f64>,
    texture: FrameTexture,
}

impl WholePictureQuestion {
    pub(super) fn open(&mut self) {
        self.is_open = true;
    }

    /// Shows the question if it is due.
    pub(super) fn show(&mut self, context: &Context, shell: &mut Shell, session: &Session, cameras: &CameraState) {
        let is_missing = self.has_waited(context, cameras.health.keeps_nothing()) && !self.is_declined;
        let (Some(picture), true) = (&cameras.picture, self.is_open || is_missing) else {
            self.texture = FrameTexture::default();
            return;
        };
        Area::new(Id::unique("whole picture")).anchor(Align2::LEFT_TOP, CORNER).show(context, |ui| {
            theme::floating().show(ui, |ui| {
                ui.set_width(WIDTH);
                self.ask(ui, shell, session, picture);
            });
        });
    }

    fn has_waited(&mut self, context: &Context, is_missing: bool) -> bool {
        if !is_missing {
            self.missing_since = None;
            return false;
        }
        let now = context.input(|input| input.time);
        let left = *self.missing_since.get_or_insert(now) + PATIENCE_S - now;
        if left > 0.0 {
            context.request_repaint_after_secs(left as f32);
        }
        left <= 0.0
    }

    fn ask(&mut self, ui: &mut Ui, shell: &mut Shell, session: &Session, picture: &Picture) {
        self.texture.update(ui.ctx(), &picture.frame, picture.serial);
        // Nobody agrees to a picture that they have not seen.
        let Some(texture) = self.texture.id() else { return widgets::note(ui, "Fetching the picture") };
        let (heading, words, no, keep) = if self.is_open {
            let words = "Stills and footage will show all of this until the battle is closed, with the room and \
                         whoever is in it.";
            ("Keep the whole picture?", words, "Only the table", Keep::Whole)
        } else {
            let words = "The table is not found in this picture, so no stills or footage are being kept. Keep all of \
                         it until the table is found, with the room and whoever is in it?";
            ("Keep this picture?", words, "Keep nothing", Keep::WholeUntilFound)
        };
        ui.label(theme::heading(heading));
        let size = vec2(picture.frame.size().width as f32, picture.frame.size().height as f32);
        let size = size * (vec2(WIDTH, TALLEST_PICTURE) / size).min_elem();
        ui.add(Image::new((texture, size)).corner_radius(6).alt_text("The camera's whole picture"));
        ui.label(words);
        ui.horizontal(|ui| {
            if widgets::primary(ui, no).clicked() {
                self.is_declined |= !self.is_open;
                self.is_open = false;
            }
            if ui.button("Keep all of it").clicked() {
                self.is_open = false;
                session.set_keep(keep);
                session.keep_still();
            }
            if ui.button("Find the table").clicked() {
                self.is_open = false;
                shell.go_to(Route::Camera);
            }
        });
    }
}
