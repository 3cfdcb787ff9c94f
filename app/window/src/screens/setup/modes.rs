//! Choosing a webcam's mode.

use std::cmp::Reverse;

use egui::{ComboBox, Ui};
use vision::{CameraInfo, CameraMode, ModeChoice, SourceSpec};

use super::draft::DraftCamera;
use crate::forms;

const AUTOMATIC: &str = "The best that works";

/// Offers a webcam's modes, and then the rates of the chosen one. Returns its new source if the player picks another.
pub(super) fn pick(ui: &mut Ui, view: &DraftCamera, webcams: &[CameraInfo]) -> Option<SourceSpec> {
    let (choice, allowed) = view.spec.webcam()?;
    let modes = &webcams.iter().find(|webcam| webcam.is(choice))?.modes;
    let chosen = allowed.and_then(|allowed| modes.iter().copied().find(|mode| allowed.allows(mode)));
    let mut picked = None;
    forms::row(ui, "Mode", |ui| {
        let shown = match (chosen, allowed) {
            (Some(mode), _) => picture(mode),
            (None, Some(not_on_offer)) => not_on_offer.to_string(),
            (None, None) => AUTOMATIC.to_owned(),
        };
        ComboBox::from_id_salt("mode").selected_text(shown).width(220.0).show_ui(ui, |ui| {
            if ui.selectable_label(allowed.is_none(), AUTOMATIC).clicked() {
                picked = Some(None);
            }
            let mut largest_first = modes.clone();
            largest_first.sort_by_key(|mode| (Reverse(mode.size.area()), mode.size.width, mode.format));
            // The best rate of each is left.
            largest_first.dedup_by(|one, other| is_alike(*one, *other));
            for mode in largest_first {
                if ui.selectable_label(chosen.is_some_and(|it| is_alike(it, mode)), picture(mode)).clicked() {
                    picked = Some(Some(mode));
                }
            }
        });
    });
    if let Some(chosen) = chosen {
        let mut rates: Vec<CameraMode> = modes.iter().copied().filter(|&mode| is_alike(mode, chosen)).collect();
        rates.sort_by_key(|mode| mode.fps);
        forms::row(ui, "Rate", |ui| {
            ComboBox::from_id_salt("rate").selected_text(format!("{} fps", chosen.fps)).width(220.0).show_ui(
                ui,
                |ui| {
                    for mode in rates {
                        if ui.selectable_label(mode == chosen, format!("{} fps", mode.fps)).clicked() {
                            picked = Some(Some(mode));
                        }
                    }
                },
            );
        });
    }
    if let Some(why) = view.camera.feed().status().passed_over {
        forms::warning(ui, format!("A lesser mode is in use: {why}."));
    }
    let spec = SourceSpec::of_webcam(choice.clone(), picked?.map(ModeChoice::from));
    (spec != view.spec).then_some(spec)
}

fn is_alike(one: CameraMode, other: CameraMode) -> bool {
    (one.size, one.format) == (other.size, other.format)
}

fn picture(CameraMode { size, format, .. }: CameraMode) -> String {
    format!("{} x {} {format}", size.width, size.height)
}
