//! Clicking a table's corners on the picture, and the ends of a baseplate's edge.

use calibration::{ClickedTable, Pixel};
use egui::{Color32, PointerButton, Pos2, Stroke, Ui, vec2};

use super::draft::DraftCamera;
use super::find_table::caption;
use super::lengths::Lengths;
use crate::table::Shown;
use crate::theme;

pub(super) const NAMES: [&str; 4] = ["near left", "near right", "far right", "far left"];
/// A press this near a clicked corner, in points, takes hold of it.
const GRIP: f32 = 24.0;

#[derive(Default)]
pub(super) struct CornerClicks {
    /// The corner that is being dragged.
    held: Option<usize>,
}

impl CornerClicks {
    /// Takes the four clicks, and then lets each corner be dragged. The first camera's picture also takes the `lengths`.
    pub(super) fn take(&mut self, ui: &Ui, shown: &Shown, view: &mut DraftCamera, mut lengths: Option<&mut Lengths>) {
        let on_screen: Vec<Pos2> = view.corners.iter().map(|&corner| shown.mapping.pixel_to_screen(corner)).collect();
        if shown.response.drag_started_by(PointerButton::Primary) {
            let pressed = ui.input(|input| input.pointer.press_origin());
            self.held = pressed.and_then(|pressed| on_screen.iter().position(|at| at.distance(pressed) < GRIP));
        } else if !shown.response.dragged() && self.held.take().is_some() {
            put_in_order(&mut view.corners);
        }
        if let Some(pixel) = shown.pointer_position().map(|pointer| shown.mapping.screen_to_pixel(pointer)) {
            if let Some(corner) = self.held.and_then(|held| view.corners.get_mut(held)) {
                *corner = pixel;
            } else if shown.response.clicked() {
                if view.corners.len() < NAMES.len() {
                    view.corners.push(pixel);
                    put_in_order(&mut view.corners);
                } else if let Some(lengths) = lengths.as_mut().filter(|lengths| lengths.wants_an_end()) {
                    lengths.ends.push(pixel);
                }
                ui.ctx().request_repaint();
            }
        }
        for (&at, name) in on_screen.iter().zip(NAMES) {
            mark(shown, at);
            caption(shown, at - vec2(0.0, 26.0), name, theme::ACCENT);
        }
        let ends = lengths.iter().flat_map(|lengths| &lengths.ends);
        let ends: Vec<Pos2> = ends.map(|&end| shown.mapping.pixel_to_screen(end)).collect();
        ends.iter().for_each(|&end| mark(shown, end));
        shown.painter.line(ends, Stroke::new(2.0, theme::ACCENT));
    }
}

/// Once there are four.
fn put_in_order(corners: &mut [Pixel]) {
    if let Some(four) = corners.first_chunk_mut() {
        *four = ClickedTable::in_order(*four);
    }
}

fn mark(shown: &Shown, at: Pos2) {
    shown.painter.circle(at, 9.0, Color32::TRANSPARENT, Stroke::new(2.5, theme::ACCENT));
    shown.painter.circle_filled(at, 1.5, theme::ACCENT);
}
