//! What the camera sees: how many tags it reads, the one thing to change, and the work of each stage.

use std::sync::Arc;

use calibration::Pixel;
use egui::{
    Color32, ColorImage, Painter, Pos2, Rect, Role, Sense, TextureHandle, TextureOptions, Ui, WidgetInfo, pos2, vec2,
};
use media::inspection::{self, PictureView, Stage};
use selection::words;
use vision::{Frame, Inspection, Warning};

use crate::table::{Backdrop, TableView, paint_drawing};
use crate::{forms, theme, widgets};

/// The name of the view, wherever it is offered.
pub(crate) const TITLE: &str = "What the camera sees";

/// A close-up's width as a share of the picture's longer side, which holds a few tags, and its height over its width.
const CLOSE_UP_WIDTH: f64 = 0.11;
const CLOSE_UP_SHAPE: f64 = 0.4;

/// One camera's inspections, as they come.
#[derive(Default)]
pub(crate) struct CameraView {
    stage: Stage,
    view: TableView,
    /// The last inspection that was shown, and a number that changes when it does.
    shown: Option<Arc<Inspection>>,
    serial: u64,
    close_up: Option<CloseUp>,
}

/// A small part of a picture.
struct CloseUp {
    texture: TextureHandle,
    /// The column and row of its top-left pixel.
    corner: [usize; 2],
}

impl CameraView {
    /// Says how many tags read, and what to change with a picture of the spot. Returns whether it named a fault.
    pub(crate) fn verdict(&mut self, ui: &mut Ui, inspection: &Arc<Inspection>) -> bool {
        self.follow(inspection);
        ui.label(theme::strong(inspection.tally()));
        let half_read = inspection.half_read().next().map(|square| square.centre());
        let spot = match inspection.first_fault() {
            Some((fault, spot)) => {
                forms::warning(ui, format!("{fault}."));
                spot
            }
            None if half_read.is_some() => {
                widgets::note(
                    ui,
                    "A half-read tag is partly hidden, in a hard shadow, or cut inside its white margin.",
                );
                half_read
            }
            None => None,
        };
        if let Some(spot) = spot {
            self.show_close_up(ui, inspection, spot);
        }
        inspection.first_fault().is_some()
    }

    /// Offers the stages, and says how to read the chosen one.
    pub(crate) fn stages(&mut self, ui: &mut Ui, inspection: &Inspection) {
        let stages = Stage::ALL.into_iter().filter(|stage| stage.is_in(inspection));
        widgets::pick(ui, &mut self.stage, stages.map(|stage| (stage, stage.to_string())));
        widgets::note(ui, self.stage_of(inspection).key());
    }

    /// Fills the rest of `ui` with the picture that was read, and the chosen stage's marks.
    pub(crate) fn picture(&mut self, ui: &mut Ui, inspection: &Arc<Inspection>) {
        self.follow(inspection);
        let backdrop =
            Backdrop::Picture { frame: (&inspection.frame).into(), serial: self.serial, camera: None, table: None };
        let shown = self.view.show(ui, backdrop);
        paint(&shown.painter, inspection, self.stage_of(inspection), |pixel| shown.mapping.pixel_to_screen(pixel));
    }

    fn stage_of(&self, inspection: &Inspection) -> Stage {
        if self.stage.is_in(inspection) { self.stage } else { Stage::Squares }
    }

    fn follow(&mut self, inspection: &Arc<Inspection>) {
        if !self.shown.replace(Arc::clone(inspection)).is_some_and(|last| Arc::ptr_eq(&last, inspection)) {
            self.serial += 1;
            self.close_up = None;
        }
    }

    fn show_close_up(&mut self, ui: &mut Ui, inspection: &Inspection, spot: Pixel) {
        let CloseUp { texture, corner } = self.close_up.get_or_insert_with(|| CloseUp::of(ui, &inspection.frame, spot));
        let zoom = ui.available_width() / texture.resolution_vec2().x;
        let (response, painter) = ui.allocate_painter(texture.resolution_vec2() * zoom, Sense::hover());
        response.widget_info(|| WidgetInfo::labeled(Role::Image, true, "Close-up of the spot"));
        painter.image(texture.id(), response.rect, Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0)), Color32::WHITE);
        let to_screen = |pixel: Pixel| {
            let within = vec2(pixel.x as f32 - corner[0] as f32, pixel.y as f32 - corner[1] as f32);
            response.rect.min + (within + vec2(0.5, 0.5)) * zoom
        };
        paint(&painter, inspection, Stage::Squares, to_screen);
    }
}

impl CloseUp {
    fn of(ui: &Ui, frame: &Frame, spot: Pixel) -> Self {
        let (columns, rows) = (frame.size().width as usize, frame.size().height as usize);
        let width = CLOSE_UP_WIDTH * columns.max(rows) as f64;
        // The start and the length of the part that is about `middle`, and inside the picture.
        let span = |middle: f64, length: f64, limit: usize| {
            let length = (length as usize).max(1).min(limit);
            ((middle as usize).saturating_sub(length / 2).min(limit - length), length)
        };
        let ((left, width), (top, height)) = (span(spot.x, width, columns), span(spot.y, width * CLOSE_UP_SHAPE, rows));
        let rows = frame.luma().chunks(columns.max(1)).skip(top).take(height);
        let greys = rows.flat_map(|row| &row[left..left + width]).copied();
        let picture = ColorImage::from_gray_iter([width, height], greys);
        Self { texture: ui.ctx().load_texture("close-up", picture, TextureOptions::LINEAR), corner: [left, top] }
    }
}

/// Lists the tracker's warnings in small print: first those that need a look, and then what it has corrected.
pub(crate) fn warnings<'a>(ui: &mut Ui, warnings: impl IntoIterator<Item = &'a Warning>) {
    let mut warnings: Vec<_> = warnings.into_iter().collect();
    warnings.sort_by_key(|warning| warning.is_corrected());
    for warning in warnings {
        let colour = if warning.is_corrected() { theme::MUTED } else { theme::WARN };
        widgets::remark(ui, words::sentence(&format!("{warning}.")), colour);
    }
}

fn paint(painter: &Painter, inspection: &Inspection, stage: Stage, to_screen: impl Fn(Pixel) -> Pos2) {
    let width = |text: &str, size| painter.layout_no_wrap(text.to_owned(), theme::bold(size), Color32::WHITE).size().x;
    let view = PictureView { project: &|pixel| to_screen(pixel).into(), measure: &width, scale: 1.0 };
    paint_drawing(painter, inspection::draw(inspection, stage, &view));
}
