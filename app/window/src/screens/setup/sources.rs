//! Step 1: which cameras, photographs or videos look at the table.

use calibration::{Lens, Pixel};
use egui::{Button, Color32, Label, Panel, Rect, Sense, Sides, Ui, pos2, vec2};
use live::NotFound;
use selection::words;
use vision::{CameraInfo, FeedState, ModeChoice, SourceSpec};

use super::draft::{DraftCamera, SetupDraft};
use super::{Preview, modes, mounts};
use crate::forms::{self, FileField, Wanted};
use crate::job::Job;
use crate::shell::Shell;
use crate::{theme, widgets};

/// The most sources on one table.
const MOST_CAMERAS: usize = 4;
const THUMBNAIL: egui::Vec2 = vec2(128.0, 72.0);

/// The sources on offer.
#[derive(Default)]
pub(super) struct Sources {
    /// The webcams, once they have been looked for.
    webcams: Option<Vec<CameraInfo>>,
    listing: Job<Vec<CameraInfo>>,
    /// Why they could not be listed, with the remedy.
    listing_failure: Option<String>,
    /// Webcams that are running, in a small mode, only to be previewed.
    previews: Vec<DraftCamera>,
    file: FileField,
    address: String,
    /// The source that was last removed, until the player has said whether the next one is the same camera.
    removed: Option<Removed>,
}

/// What was known of a camera whose source has been removed.
struct Removed {
    name: String,
    lens: Option<Lens>,
    mirrored: bool,
    corners: Vec<Pixel>,
    /// Where the next source will be among the draft's cameras.
    successor: usize,
}

impl Sources {
    pub(super) fn show(&mut self, ui: &mut Ui, shell: &mut Shell, draft: &mut SetupDraft, preview: &mut Preview) {
        self.find_webcams(ui);
        let mut has_offers = draft.cameras.is_empty();
        forms::side_panel(ui, "sources", |ui| {
            ui.label(theme::heading("What looks at the table?"));
            if let Some(view) = chosen(ui, shell, draft, self.webcams.as_deref().unwrap_or_default()) {
                self.note_removed(view, draft);
            }
            self.offer_removed(ui, draft);
            if draft.cameras.is_empty() {
                self.offers(ui, shell, draft);
            } else if draft.cameras.len() < MOST_CAMERAS {
                ui.collapsing("Add another camera", |ui| {
                    widgets::note(
                        ui,
                        "A second camera sees behind buildings. The first is the one shown and recorded.",
                    );
                    self.offers(ui, shell, draft);
                    has_offers = true;
                });
            }
        });
        if !has_offers {
            self.stop_previews();
        }
        if draft.cameras.is_empty() {
            forms::page(ui, 820.0, |ui| {
                ui.add_space((ui.available_height() - 460.0).max(0.0) / 2.0);
                ui.label(theme::heading("Three cheap places for a camera"));
                ui.label("Get the whole table into the picture, from as nearly overhead as you can.");
                ui.add_space(16.0);
                mounts::show(ui);
                ui.add_space(16.0);
                widgets::note(ui, "With no camera at all, you move the pieces on a map and everything else works.");
            });
        } else {
            preview.show(ui, draft);
        }
    }

    /// Stops the previews, which would take bandwidth from the chosen cameras.
    pub(super) fn stop_previews(&mut self) {
        self.previews.clear();
    }

    /// The webcams that are running only to be previewed.
    pub(super) fn previews(&self) -> &[DraftCamera] {
        &self.previews
    }

    fn note_removed(&mut self, DraftCamera { name, lens, mirrored, corners, .. }: DraftCamera, draft: &SetupDraft) {
        if lens.is_some() || mirrored || !corners.is_empty() {
            self.removed = Some(Removed { name, lens, mirrored, corners, successor: draft.cameras.len() });
        } else if let Some(removed) = &mut self.removed {
            removed.successor = draft.cameras.len();
        }
    }

    /// Asks whether the source that took a removed one's place is from the same camera, as the next photo is.
    fn offer_removed(&mut self, ui: &mut Ui, draft: &mut SetupDraft) {
        let Some(removed) = &self.removed else { return };
        let Some(view) = draft.cameras.get_mut(removed.successor) else { return };
        let name = &removed.name;
        forms::warning(ui, format!("Is this the same camera as {name}? If so, its lens, flip and corners still hold."));
        let buttons = |ui: &mut Ui| [widgets::primary(ui, "Same camera").clicked(), ui.button("Another").clicked()];
        let [same, another] = ui.horizontal(buttons).inner;
        if same {
            view.lens = removed.lens.clone().or(view.lens.take());
            view.mirrored = removed.mirrored;
            view.corners.clone_from(&removed.corners);
            draft.forget();
        }
        if same || another {
            self.removed = None;
        }
    }

    fn find_webcams(&mut self, ui: &Ui) {
        if let Some(listed) = self.listing.poll() {
            self.listing_failure = listed.as_ref().err().cloned();
            self.webcams = Some(listed.unwrap_or_default());
        }
        if self.webcams.is_none() && !self.listing.is_running() {
            self.listing = Job::start(ui.ctx(), "Looking", |_| Ok(webcam::webcams()?));
        }
    }

    /// Keeps a preview running of each webcam that is not chosen.
    fn start_previews(&mut self, shell: &Shell, draft: &SetupDraft) {
        for webcam in self.webcams.iter().flatten() {
            let shows_it = |view: &DraftCamera| view.spec.webcam().is_some_and(|(choice, _)| webcam.is(choice));
            if let (Some(mode), false) =
                (webcam.preview_mode(), draft.cameras.iter().chain(&self.previews).any(shows_it))
            {
                let spec = SourceSpec::CameraInMode(webcam.choice(), ModeChoice::from(mode));
                self.previews.push(DraftCamera::start(spec, shell));
            }
        }
    }

    fn offers(&mut self, ui: &mut Ui, shell: &mut Shell, draft: &mut SetupDraft) {
        widgets::section(ui, "A webcam");
        self.start_previews(shell, draft);
        // In a scope, the list can change without the boxes below it getting new ids, and so losing the keyboard.
        let mut picked = ui.scope(|ui| self.webcams(ui)).inner.map(|spec| DraftCamera::start(spec, shell));
        widgets::section(ui, "A photo, a folder of photos or a video");
        if let Some(path) = self.file.show(ui, "Photo or video", Wanted::File, Some("Use this file")) {
            picked = Some(DraftCamera::start(SourceSpec::File(std::path::absolute(&path).unwrap_or(path)), shell));
            self.file.typed.clear();
        }
        widgets::section(ui, "A phone");
        widgets::note(ui, "Run an IP-camera app on it, and type the address that the app shows.");
        let address =
            widgets::text_box(ui, "Stream address", "Such as 192.168.1.20:8080", &mut self.address, f32::INFINITY);
        let connect = ui.add_enabled(!self.address.trim().is_empty(), Button::new("Connect"));
        if connect.clicked() || widgets::entered(&address) {
            let typed = self.address.trim();
            let address = if typed.contains("://") { typed.to_owned() } else { format!("http://{typed}") };
            picked = shell.notices.check(address.parse()).map(|spec| DraftCamera::start(spec, shell));
        }
        if let Some(view) = picked {
            draft.cameras.push(view);
            draft.forget();
        }
    }

    /// A live preview of each webcam. Returns the one that is picked, to be started again in its best mode.
    fn webcams(&mut self, ui: &mut Ui) -> Option<SourceSpec> {
        let Some(webcams) = &self.webcams else {
            widgets::note(ui, "Looking for webcams…");
            return None;
        };
        let mut picked = None;
        for (index, view) in self.previews.iter_mut().enumerate() {
            ui.push_id(index, |ui| {
                summary(ui, view, false, |ui, view| {
                    let button = ui.button("Use this camera").accessible_name(format!("Use {}", view.name));
                    picked = picked.or(button.clicked().then_some(index));
                });
            });
        }
        let problems = webcams.iter().flat_map(|webcam| &webcam.problem).chain(&self.listing_failure);
        problems.for_each(|problem| forms::warning(ui, problem));
        let none = if webcams.is_empty() && self.listing_failure.is_none() { "No webcam is plugged in." } else { "" };
        if Sides::new().show(ui, |ui| ui.label(theme::muted(none)), |ui| ui.button("Look again")).1.clicked() {
            self.webcams = None;
            self.stop_previews();
        }
        let preview = self.previews.remove(picked?);
        preview.spec.webcam().map(|(choice, _)| SourceSpec::Camera(choice.clone()))
    }
}

/// Shows the chosen sources. Returns the one that is removed.
fn chosen(ui: &mut Ui, shell: &Shell, draft: &mut SetupDraft, webcams: &[CameraInfo]) -> Option<DraftCamera> {
    let (mut dropped, mut has_restarted) = (None, false);
    for (index, view) in draft.cameras.iter_mut().enumerate() {
        ui.push_id(index, |ui| {
            summary(ui, view, true, |ui, view| {
                if ui.button("Remove").accessible_name(format!("Remove {}", view.name)).clicked() {
                    dropped = Some(index);
                }
                if ui.checkbox(&mut view.mirrored, "Flip").on_hover_text("Swap left and right").changed() {
                    view.found = None;
                    view.corners.clear();
                }
            });
            if let Some(spec) = modes::pick(ui, view, webcams) {
                *view = DraftCamera { mirrored: view.mirrored, ..DraftCamera::start(spec, shell) };
                has_restarted = true;
            }
            mirror_offer(ui, view);
        });
    }
    if has_restarted {
        draft.forget();
    }
    let removed = draft.cameras.remove(dropped?);
    draft.forget();
    Some(removed)
}

/// A bar for each camera whose picture is not of the table as it is now: it is frozen or, `with_failures`, has stopped.
pub(super) fn alarms(ui: &mut Ui, draft: &SetupDraft, with_failures: bool) {
    for (index, view) in draft.cameras.iter().enumerate() {
        let status = view.camera.feed().status();
        let alarm = match status.warning(index) {
            _ if with_failures && status.is_down() => status.to_string(),
            Some(warning) => format!("{warning}."),
            None => continue,
        };
        Panel::top(egui::Id::unique(("alarm", index))).frame(theme::bar()).show(ui, |ui| forms::problem(ui, alarm));
    }
}

/// Offers to correct a picture whose tags read only in a mirror.
pub(super) fn mirror_offer(ui: &mut Ui, view: &mut DraftCamera) {
    if view.findings.as_ref().is_some_and(|findings| findings.looks_mirrored()) {
        forms::warning(ui, format!("{}.", NotFound::Mirrored));
        if widgets::primary(ui, "Correct the mirrored picture").clicked() {
            view.mirrored = !view.mirrored;
            view.findings = None;
        }
    }
}

/// A source's small picture, name and state, with `buttons` under them.
fn summary(ui: &mut Ui, view: &mut DraftCamera, chosen: bool, buttons: impl FnOnce(&mut Ui, &mut DraftCamera)) {
    forms::card(ui, chosen, |ui| {
        ui.horizontal_top(|ui| {
            thumbnail(ui, view);
            ui.vertical(|ui| {
                ui.spacing_mut().item_spacing.y = 4.0;
                ui.add(Label::new(theme::strong(&view.name)).truncate());
                let status = view.camera.feed().status();
                match (&status.state, status.size) {
                    (FeedState::Failed(_) | FeedState::Reconnecting(_), _) => forms::problem(ui, &status),
                    (FeedState::Ended, Some(size)) => widgets::note(ui, size),
                    // A preview's small mode says nothing of the camera.
                    (FeedState::Running, _) if !chosen => {}
                    _ => widgets::note(ui, words::sentence(&status.to_string())),
                }
                ui.horizontal(|ui| buttons(ui, view));
            });
        });
    });
}

fn thumbnail(ui: &mut Ui, view: &mut DraftCamera) {
    let (rect, _) = ui.allocate_exact_size(THUMBNAIL, Sense::hover());
    ui.painter().rect_filled(rect, 4.0, theme::BACKDROP);
    let Some((frame, serial)) = view.camera.picture() else { return };
    view.thumbnail.update(ui.ctx(), &frame, serial);
    let size = vec2(frame.size().width as f32, frame.size().height as f32);
    let fitted = Rect::from_center_size(rect.center(), size * (THUMBNAIL / size).min_elem());
    if let Some(texture) = view.thumbnail.id() {
        ui.painter().image(texture, fitted, Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)), Color32::WHITE);
    }
}
