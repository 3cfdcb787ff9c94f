//! The ruler on the printed sheets, which is the only way to tell that a printer has scaled them.

use calibration::Table;
use egui::Ui;

use super::draft::SetupDraft;
use crate::{forms, theme, widgets};

/// The ruler's printed length in each unit that it may be measured in. It has a scale of 100 mm and one of 4 in.
const LENGTHS: [(f64, &[&str]); 3] = [(100.0, &["mm"]), (10.0, &["cm"]), (4.0, &["in", "inches", "\""])];

/// The question's own state.
#[derive(Default)]
pub(super) struct PrintScaleQuestion {
    typed: String,
}

impl PrintScaleQuestion {
    /// Asks for the ruler's length until it is known. After that the question is folded away.
    pub(super) fn show(&mut self, ui: &mut Ui, draft: &mut SetupDraft) {
        if draft.needs_ruler() {
            ui.label(theme::strong("How long is the ruler at the foot of a printed sheet?").color(theme::ACCENT));
            self.ask(ui, draft);
            ui.separator();
        } else if draft.goes_by_print() {
            let printed = format!("Sheets printed at {:.0}%", draft.print_scale * 100.0);
            egui::CollapsingHeader::new(printed).id_salt("ruler").show(ui, |ui| self.ask(ui, draft));
        }
    }

    fn ask(&mut self, ui: &mut Ui, draft: &mut SetupDraft) {
        let how = "Printers often shrink a page. Hold a real ruler against its 100 mm, or its 4 in. The one down the \
                   side should measure the same.";
        widgets::note(ui, how);
        if ui.button("It is exact").clicked() {
            self.typed.clear();
            draft.set_print_scale(1.0);
        }
        let field = forms::text_row(ui, "It measures", "mm or inches", &mut self.typed);
        match print_scale(&self.typed) {
            Some(scale) if ui.button("Go by the ruler").clicked() || widgets::entered(&field) => {
                draft.set_print_scale(scale);
            }
            None if !self.typed.trim().is_empty() && !field.has_focus() => {
                forms::warning(ui, "Type what the 100 mm or the 4 in measure, such as 94 mm or 3.75 in.");
            }
            _ => {}
        }
    }
}

/// The scale of a sheet whose ruler has the `typed` length. No length that a printer could give suits two units.
fn print_scale(typed: &str) -> Option<f64> {
    let typed = typed.trim().to_lowercase().replace(',', ".");
    let number = typed.trim_end_matches(|letter: char| !letter.is_ascii_digit());
    let (length, unit): (f64, _) = (number.parse().ok()?, typed[number.len()..].trim());
    let rulers = LENGTHS.iter().filter(|(_, names)| unit.is_empty() || names.contains(&unit));
    rulers.map(|(printed, _)| length / printed).find(|scale| Table::PRINT_SCALES.contains(scale))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_length_is_read_in_any_unit_that_suits_it() {
        for typed in ["94", " 94 MM", "9,4 cm", "3.76", "3.76in", "3.76\""] {
            assert!((print_scale(typed).unwrap() - 0.94).abs() < 1e-9, "{typed}");
        }
        for typed in ["", "94 in", "50", "-94", "3 3/4", "94 furlongs"] {
            assert_eq!(print_scale(typed), None, "{typed}");
        }
    }
}
