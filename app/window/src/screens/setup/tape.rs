//! Step 5: proof against a real tape, without which no guest trusts a ruling.

use calibration::Pixel;
use egui::{Color32, Stroke, Ui, vec2};
use tabletop::Inches;

use super::Preview;
use super::draft::SetupDraft;
use crate::shell::Shell;
use crate::table::Shown;
use crate::{forms, theme, widgets};

/// Two clicks and a tape's own slack account for this much.
const SLACK: Inches = Inches(0.2);
/// A reading that is further off than this share is a slip, not a printer's doing.
const MOST_CORRECTION: f64 = 0.25;

/// The tape step's own state.
#[derive(Default)]
pub(super) struct Tape {
    /// The ends that have been clicked, and in which camera's picture.
    ends: Vec<Pixel>,
    camera: usize,
    /// What the real tape says.
    typed: String,
}

impl Tape {
    pub(super) fn show(&mut self, ui: &mut Ui, shell: &mut Shell, draft: &mut SetupDraft, preview: &mut Preview) {
        if std::mem::replace(&mut self.camera, preview.shown) != preview.shown {
            self.ends.clear();
        }
        let (measured, measure) = (self.measured(draft), draft.lengths.measure);
        forms::side_panel(ui, "tape", |ui| {
            ui.label(theme::heading("Check it against a tape"));
            ui.label("Lay a real tape flat on the table, as long as you like, and click both its ends in the picture.");
            widgets::note(ui, "Scroll to zoom in. A third click starts again.");
            if let Some(measured) = measured {
                ui.label(theme::title(measure.show(measured)).size(44.0));
                forms::text_row(ui, "The tape says", measure.name(), &mut self.typed);
                self.compare(ui, shell, draft, measured);
            }
        });
        if let Some(shown) = preview.show(ui, draft) {
            self.take_click(ui, &shown);
            self.paint(&shown, measured.map(|length| measure.show(length)));
        }
    }

    fn measured(&self, draft: &SetupDraft) -> Option<Inches> {
        let camera = &draft.cameras.get(self.camera)?.found.as_ref()?.camera;
        let [from, to] = self.ends[..] else { return None };
        Some(camera.locate(from, Inches::ZERO)?.distance(camera.locate(to, Inches::ZERO)?))
    }

    fn compare(&self, ui: &mut Ui, shell: &mut Shell, draft: &mut SetupDraft, measured: Inches) {
        let measure = draft.lengths.measure;
        if self.typed.trim().is_empty() {
            return;
        }
        let Some(real) = measure.taped(&self.typed).filter(|&real| real > Inches::ZERO) else {
            return forms::warning(ui, "Type a length, such as 24 in or 60 cm.");
        };
        let (gap, factor) = ((real - measured).abs(), real.0 / measured.0);
        // Compared as it is shown, to a tenth.
        let (is_near, gap) = (gap < SLACK + measure.inches(0.05), measure.show(gap));
        if is_near {
            forms::good(ui, format!("They agree, to within {}.", measure.show(SLACK)));
        } else if (factor - 1.0).abs() > MOST_CORRECTION {
            forms::problem(ui, format!("They are {gap} apart. Check the clicks, the table's size, and the unit."));
        } else {
            forms::warning(ui, format!("They are {gap} apart. The printer may have scaled the sheets."));
            if widgets::primary(ui, "Go by the tape").clicked() {
                shell.notices.check(draft.rescale(factor));
            }
        }
    }

    fn take_click(&mut self, ui: &Ui, shown: &Shown) {
        if let Some(pointer) = shown.click() {
            if self.ends.len() == 2 {
                self.ends.clear();
            }
            self.ends.push(shown.mapping.screen_to_pixel(pointer));
            ui.ctx().request_repaint();
        }
    }

    fn paint(&self, shown: &Shown, measured: Option<String>) {
        let ends: Vec<_> = self.ends.iter().map(|&end| shown.mapping.pixel_to_screen(end)).collect();
        if let (Some(&from), Some(to)) = (ends.first(), ends.get(1).copied().or(shown.pointer_position())) {
            shown.painter.line_segment([from, to], Stroke::new(5.0, Color32::from_black_alpha(140)));
            shown.painter.line_segment([from, to], Stroke::new(2.0, theme::ACCENT));
            if let Some(measured) = measured {
                shown.caption(from.lerp(to, 0.5) - vec2(0.0, 20.0), &measured, theme::ACCENT);
            }
        }
        for end in ends {
            shown.painter.circle_stroke(end, 7.0, Stroke::new(2.0, theme::ACCENT));
        }
    }
}
