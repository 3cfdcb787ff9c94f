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
        let measured = self.measured(draft);
        forms::side_panel(ui, "tape", |ui| {
            ui.label(theme::heading("Check it against a tape"));
            ui.label("Lay a real tape flat on the table, as long as you like, and click both its ends in the picture.");
            widgets::note(ui, "Scroll to zoom in. A third click starts again.");
            if let Some(measured) = measured {
                ui.label(theme::title(measured.to_string()).size(44.0));
                forms::text_row(ui, "The tape says", "inches", &mut self.typed);
                self.compare(ui, shell, draft, measured);
            }
        });
        if let Some(shown) = preview.show(ui, draft) {
            self.take_click(ui, &shown);
            self.paint(&shown, measured);
        }
    }

    fn measured(&self, draft: &SetupDraft) -> Option<Inches> {
        let camera = &draft.cameras.get(self.camera)?.found.as_ref()?.camera;
        let [from, to] = self.ends[..] else { return None };
        Some(camera.locate(from, Inches::ZERO)?.distance(camera.locate(to, Inches::ZERO)?))
    }

    fn compare(&self, ui: &mut Ui, shell: &mut Shell, draft: &mut SetupDraft, measured: Inches) {
        let typed = self.typed.trim().trim_end_matches(['i', 'n', '"', ' ']).replace(',', ".");
        if typed.is_empty() {
            return;
        }
        let Some(real) = typed.parse().ok().filter(|real: &f64| real.is_finite() && *real > 0.0).map(Inches) else {
            return forms::warning(ui, "Type the length in inches, such as 24 or 23.5.");
        };
        let (gap, factor) = ((real - measured).abs(), real.0 / measured.0);
        // Compared as it is shown, to a tenth.
        if gap < SLACK + Inches(0.05) {
            forms::good(ui, format!("They agree, to within {SLACK}."));
        } else if (factor - 1.0).abs() > MOST_CORRECTION {
            forms::problem(
                ui,
                format!("They are {gap} apart. Check the clicks, the table's size, and that these are inches."),
            );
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

    fn paint(&self, shown: &Shown, measured: Option<Inches>) {
        let ends: Vec<_> = self.ends.iter().map(|&end| shown.mapping.pixel_to_screen(end)).collect();
        if let (Some(&from), Some(to)) = (ends.first(), ends.get(1).copied().or(shown.pointer_position())) {
            shown.painter.line_segment([from, to], Stroke::new(5.0, Color32::from_black_alpha(140)));
            shown.painter.line_segment([from, to], Stroke::new(2.0, theme::ACCENT));
            if let Some(measured) = measured {
                shown.caption(from.lerp(to, 0.5) - vec2(0.0, 20.0), &measured.to_string(), theme::ACCENT);
            }
        }
        for end in ends {
            shown.painter.circle_stroke(end, 7.0, Stroke::new(2.0, theme::ACCENT));
        }
    }
}
