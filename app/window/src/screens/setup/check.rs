//! Step 4: where tags will read, and holding the camera's focus.

use egui::{Color32, Mesh, Ui};
use live::{Coverage, Grade};

use super::Preview;
use super::draft::{DraftCamera, SetupDraft};
use crate::table::Shown;
use crate::{forms, theme, widgets};

const KEY: [(Color32, &str); 3] = [
    (theme::GOOD, "Tags read well"),
    (theme::WARN, "They read when clear and lit"),
    (theme::BAD, "They will not read"),
];

/// Shows the step. Returns whether the host asked to calibrate the lens.
pub(super) fn show(ui: &mut Ui, draft: &SetupDraft, preview: &mut Preview, locked: &mut bool) -> bool {
    let coverage = draft.coverage();
    let calibrate = forms::side_panel(ui, "check", |ui| {
        ui.label(theme::heading("Where will tags read?"));
        match coverage.as_ref().map(Coverage::instruction) {
            Some((Grade::Good, instruction)) => forms::good(ui, instruction),
            Some((_, instruction)) => forms::warning(ui, instruction),
            None => forms::warning(ui, "The camera has not found the table. Go back a step."),
        }
        for (colour, meaning) in KEY {
            let grades = coverage.iter().flat_map(Coverage::patches).map(|(_, grade)| colour_of(grade) == colour);
            let (count, all) = grades.fold((0, 0), |(count, all), hit| (count + usize::from(hit), all + 1));
            ui.horizontal(|ui| {
                widgets::light(ui, colour);
                ui.label(format!("{meaning}: {}%", (100 * count + all / 2) / all.max(1)));
            });
        }
        widgets::note(ui, "A piece that cannot be read can always be moved by hand.");
        let Some(view) = draft.cameras.get(preview.shown) else { return false };
        focus(ui, draft, view, locked);
        widgets::section(ui, "Lens");
        let lens = match view.lens {
            Some(_) => "This camera's lens is calibrated.",
            None => "The lens is estimated from the table. Calibrating helps most with a wide-angle one.",
        };
        widgets::note(ui, lens);
        ui.button("Calibrate the lens").clicked()
    });
    if let (Some(shown), Some(coverage)) = (preview.show(ui, draft), coverage) {
        shade(&shown, &coverage);
    }
    calibrate
}

fn focus(ui: &mut Ui, draft: &SetupDraft, view: &DraftCamera, locked: &mut bool) {
    draft.cameras.iter().for_each(|view| view.camera.feed().lock_controls(*locked));
    let status = view.camera.feed().status();
    if status.camera.is_none() {
        return;
    }
    widgets::section(ui, "Focus");
    ui.checkbox(locked, "Lock focus and exposure");
    let said = match (*locked, status.locks.focus, status.locks.exposure) {
        (false, ..) => "The picture may zoom and flicker as hands pass.",
        (_, true, true) => "Both are locked. Untick and tick again if the light has changed.",
        (_, true, false) => "Focus is locked. This camera keeps control of its exposure.",
        (_, false, true) => "Exposure is locked. This camera's focus is fixed, or cannot be locked.",
        (_, false, false) => "This camera allows neither. Changes are corrected for as they happen.",
    };
    widgets::note(ui, said);
}

fn colour_of(grade: Grade) -> Color32 {
    match grade {
        Grade::Good => theme::GOOD,
        Grade::Marginal | Grade::Dark => theme::WARN,
        Grade::OutOfView | Grade::TooSmall | Grade::Glare => theme::BAD,
    }
}

fn shade(shown: &Shown, coverage: &Coverage) {
    let mut mesh = Mesh::default();
    for (patch, grade) in coverage.patches() {
        let corners: Vec<_> = patch.0.iter().filter_map(|&corner| shown.mapping.to_screen(corner)).collect();
        let (first, opacity) = (mesh.vertices.len() as u32, if grade == Grade::Good { 0.22 } else { 0.45 });
        if corners.len() == 4 {
            corners
                .into_iter()
                .for_each(|corner| mesh.colored_vertex(corner, colour_of(grade).gamma_multiply(opacity)));
            mesh.indices.extend([0, 1, 2, 0, 2, 3].map(|corner| first + corner));
        }
    }
    shown.painter.add(mesh);
}
