//! Step 4: which tags read, where others will, the one thing to change, and holding the camera's focus.

use egui::{Color32, Mesh, Ui};
use live::{Coverage, Findings, Grade};
use selection::words;
use vision::Warning;

use super::Preview;
use super::draft::{DraftCamera, SetupDraft};
use crate::camera_view::{self, CameraView};
use crate::table::Shown;
use crate::{forms, theme, widgets};

const KEY: [(Color32, &str); 3] =
    [(theme::GOOD, "Tags read well"), (theme::WARN, "Some will be lost"), (theme::BAD, "They will not read")];

/// The check step's own state.
#[derive(Default)]
pub(super) struct CheckStep {
    view: CameraView,
    /// Whether the stages of vision are on show, in place of the coverage.
    is_inspecting: bool,
}

impl CheckStep {
    /// Shows the step. Returns whether the host asked to calibrate the lens.
    pub(super) fn show(&mut self, ui: &mut Ui, draft: &SetupDraft, preview: &mut Preview, locked: &mut bool) -> bool {
        let (coverage, view) = (draft.coverage(), draft.cameras.get(preview.shown));
        let findings = view.and_then(|view| view.findings.as_deref());
        let calibrate = forms::side_panel(ui, "check", |ui| {
            ui.label(theme::heading("Will tags read?"));
            widgets::pick(ui, &mut self.is_inspecting, [(false, "Where they will"), (true, camera_view::TITLE)]);
            self.verdict(ui, findings, coverage.as_ref());
            match findings {
                Some(findings) if self.is_inspecting => self.view.stages(ui, &findings.inspection),
                Some(Findings { table: Err(_), .. }) => {}
                _ => coverage.iter().for_each(|coverage| key(ui, coverage)),
            }
            let Some(view) = view else { return false };
            focus(ui, draft, view, locked);
            widgets::section(ui, "Lens");
            let mut warnings = findings.iter().flat_map(|findings| &findings.warnings);
            let lens = match view.lens {
                Some(_) if warnings.any(|warning| matches!(warning, Warning::LensSetAside { .. })) => {
                    "This camera's lens file does not fit, so the lens is estimated from the table."
                }
                Some(_) => "This camera's lens is calibrated.",
                None => "The lens is estimated from the table. Calibrating helps most with a wide-angle one.",
            };
            widgets::note(ui, lens);
            ui.button("Calibrate the lens").clicked()
        });
        match findings {
            Some(findings) if self.is_inspecting => forms::centre(ui, |ui| {
                preview.pick_camera(ui, draft);
                self.view.picture(ui, &findings.inspection);
            }),
            _ => preview.show(ui, draft).iter().zip(&coverage).for_each(|(shown, coverage)| shade(shown, coverage)),
        }
        calibrate
    }

    /// What is read now, and the one thing to change. A fault that was measured comes before one that is foreseen.
    fn verdict(&mut self, ui: &mut Ui, findings: Option<&Findings>, coverage: Option<&Coverage>) {
        let Some(findings) = findings else { return widgets::note(ui, "Looking for the table…") };
        let has_fault = self.view.verdict(ui, &findings.inspection);
        match (&findings.table, coverage.map(Coverage::instruction)) {
            (Err(why), _) => forms::warning(ui, why),
            _ if has_fault => {}
            (_, Some((Grade::Good, instruction))) => forms::good(ui, instruction),
            (_, Some((_, instruction))) => forms::warning(ui, instruction),
            (_, None) => {}
        }
        camera_view::warnings(ui, &findings.warnings);
    }
}

fn key(ui: &mut Ui, coverage: &Coverage) {
    for (colour, meaning) in KEY {
        let grades = coverage.patches().map(|(_, grade)| colour_of(grade) == colour);
        let (count, all) = grades.fold((0, 0), |(count, all), hit| (count + usize::from(hit), all + 1));
        ui.horizontal(|ui| {
            widgets::light(ui, colour);
            ui.label(format!("{meaning}: {}%", (100 * count + all / 2) / all.max(1)));
        });
    }
    widgets::note(ui, "A piece that cannot be read can always be moved by hand.");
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
        _ if !status.locks.is_tried => "Waiting for the camera to settle…",
        (_, true, true) => "Both are locked. Untick and tick again if the light has changed.",
        (_, true, false) => "Focus is locked. The exposure could not be held steady, so it stays automatic.",
        (_, false, true) => "Exposure is locked. This camera's focus is fixed, or cannot be locked.",
        _ if cfg!(target_os = "macos") => {
            "On a Mac, use the camera maker's program to lock them. Changes are corrected for."
        }
        (_, false, false) => "Neither could be locked. Changes are corrected for as they happen.",
    };
    widgets::note(ui, said);
    if status.locks.stops_darker > 0 {
        let stops = words::counted(status.locks.stops_darker.into(), "stop");
        forms::good(ui, format!("The camera has been darkened by {stops}. It is put back afterwards."));
    }
}

fn colour_of(grade: Grade) -> Color32 {
    match grade {
        Grade::Good => theme::GOOD,
        Grade::Marginal | Grade::Dark | Grade::Spoilt(_) => theme::WARN,
        Grade::OutOfView | Grade::TooSmall => theme::BAD,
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
