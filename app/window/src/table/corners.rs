//! Clicking a table's corners on a picture.

use calibration::{ClickedTable, Pixel};
use egui::{PointerButton, Pos2, Ui, vec2};

use super::Shown;
use crate::theme;

const NAMES: [&str; 4] = ["near left", "near right", "far right", "far left"];
/// A press this near a clicked corner, in points, takes hold of it.
const GRIP: f32 = 24.0;

#[derive(Default)]
pub(crate) struct CornerClicks {
    /// The corner that is being dragged.
    held: Option<usize>,
}

impl CornerClicks {
    /// The name of the corner that comes after these.
    pub(crate) fn next(corners: &[Pixel]) -> Option<&'static str> {
        NAMES.get(corners.len()).copied()
    }

    /// Takes the four clicks, and then lets each corner be dragged. Gives back any click after those.
    pub(crate) fn take(&mut self, ui: &Ui, shown: &Shown, corners: &mut Vec<Pixel>) -> Option<Pixel> {
        let mut spare = None;
        let on_screen: Vec<Pos2> = corners.iter().map(|&corner| shown.mapping.pixel_to_screen(corner)).collect();
        if shown.response.drag_started_by(PointerButton::Primary) {
            let pressed = ui.input(|input| input.pointer.press_origin());
            self.held = pressed.and_then(|pressed| on_screen.iter().position(|at| at.distance(pressed) < GRIP));
        } else if !shown.response.dragged() && self.held.take().is_some() {
            put_in_order(corners);
        }
        if let Some(pixel) = shown.pointer_position().map(|pointer| shown.mapping.screen_to_pixel(pointer)) {
            if let Some(corner) = self.held.and_then(|held| corners.get_mut(held)) {
                *corner = pixel;
            } else if shown.response.clicked() {
                if corners.len() < NAMES.len() {
                    corners.push(pixel);
                    put_in_order(corners);
                } else {
                    spare = Some(pixel);
                }
                ui.ctx().request_repaint();
            }
        }
        for (&at, name) in on_screen.iter().zip(NAMES) {
            shown.mark(at);
            shown.caption(at - vec2(0.0, 26.0), name, theme::ACCENT);
        }
        spare
    }
}

/// Once there are four.
fn put_in_order(corners: &mut [Pixel]) {
    if let Some(four) = corners.first_chunk_mut() {
        *four = ClickedTable::in_order(*four);
    }
}
