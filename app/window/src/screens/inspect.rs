//! What the cameras see in mid-battle. They go on watching meanwhile.

use egui::{Key, Ui};
use vision::Warning;

use crate::camera_view::{self, CameraView};
use crate::forms::{self, HeaderBar};
use crate::route::Route;
use crate::shell::{OpenBattle, Shell};
use crate::widgets;

/// The screen's state.
#[derive(Default)]
pub(crate) struct Inspect {
    /// Which camera is on show.
    camera: usize,
    view: CameraView,
}

impl Inspect {
    pub(crate) fn show(&mut self, ui: &mut Ui, shell: &mut Shell, OpenBattle { session, .. }: &OpenBattle) {
        let (inspections, health) = (session.inspections(), session.health());
        let header = HeaderBar { back: "Battle", title: camera_view::TITLE, next: "", why_disabled: None };
        let pressed = header.show(ui, |ui| {
            if health.feeds.len() > 1 {
                let cameras = (0..health.feeds.len()).map(|index| (index, format!("Camera {}", index + 1)));
                widgets::pick(ui, &mut self.camera, cameras);
            }
        });
        if pressed.is_some() || ui.input(|input| input.key_pressed(Key::Escape)) {
            shell.go_to(Route::Play);
        }
        let Some(Some(inspection)) = inspections.get(self.camera) else {
            forms::centre(ui, |ui| ui.centered_and_justified(|ui| ui.label("Waiting for a picture…")));
            return;
        };
        forms::side_panel(ui, "inspect", |ui| {
            self.view.verdict(ui, inspection);
            let others = health.warnings.iter().filter(|warning| !matches!(warning, Warning::Unclear { .. }));
            camera_view::warnings(ui, others);
            widgets::section(ui, "Stage");
            self.view.stages(ui, inspection);
        });
        forms::centre(ui, |ui| self.view.picture(ui, inspection));
    }
}
