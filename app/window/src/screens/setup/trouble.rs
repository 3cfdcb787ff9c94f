//! Saving a set-up that fails, as one file that can be sent to brikscope's makers.

use std::path::PathBuf;

use battle::files;
use doctor::{Bundle, Report, Setup, Severity};
use egui::{Id, Key, Modal, ScrollArea, Ui};
use vision::{CameraInfo, FeedStatus, Frame};

use super::draft::{AnchorLayout, DraftCamera, SetupDraft};
use crate::job::Job;
use crate::shell::Shell;
use crate::table::FrameTexture;
use crate::{forms, theme, widgets};

const WIDTH: f32 = 720.0;
const PICTURE_WIDTH: f32 = 280.0;
/// GitHub takes attachments of up to 25 MB.
const LARGEST_FILE_BYTES: usize = 24_000_000;

/// The button, and the box that it opens.
#[derive(Default)]
pub(super) struct Trouble {
    saving: Job<(PathBuf, Bundle)>,
    saved: Option<Saved>,
    whole_picture: bool,
}

struct Saved {
    path: PathBuf,
    bundle: Bundle,
    /// The bundle's first frames, as they are saved.
    pictures: Vec<(Frame, FrameTexture)>,
}

impl Trouble {
    /// Saves the set-up as it is. The chosen cameras and the `previews` run on, and no other is started.
    pub(super) fn save(&mut self, shell: &Shell, draft: &SetupDraft, previews: &[DraftCamera], whole_picture: bool) {
        let running = draft.cameras.iter().chain(previews);
        let running = running.filter_map(|view| Some((view.spec.webcam()?.0.clone(), view.camera.feed().status())));
        let running: Vec<(_, FeedStatus)> = running.collect();
        let is_clicked = draft.layout == AnchorLayout::Corners;
        let watched = |view: &DraftCamera| (view.for_rig(is_clicked), view.name.clone(), view.camera.observer());
        let cameras: Vec<_> = draft.cameras.iter().map(watched).collect();
        let (home, table) = (shell.home.clone(), draft.table());
        self.saved = None;
        self.whole_picture = whole_picture;
        self.saving = Job::start(shell.context(), "Checking the computer and saving the set-up", move |_| {
            let status_of =
                |camera: &CameraInfo| running.iter().find(|(choice, _)| camera.is(choice)).map(|it| it.1.clone());
            let cameras = cameras.into_iter().map(|(camera, name, look)| (camera, doctor::sample_frames(&name, look)));
            let whole_picture_switch = "The button below";
            let setup = Setup { table, cameras: cameras.collect(), whole_picture, whole_picture_switch };
            let mut bundle = Bundle::new("the file", &setup, Report::of(&home, status_of))?;
            bundle.shrink_to(LARGEST_FILE_BYTES);
            let name = if whole_picture { "brikscope-set-up-with-the-room.zip" } else { "brikscope-set-up.zip" };
            let path = files::unused(&home.folder().join("doctor").join(name));
            files::create(&path, &bundle.zip()?)?;
            Ok((path, bundle))
        });
    }

    pub(super) fn show(&mut self, ui: &Ui, shell: &mut Shell, draft: &SetupDraft, previews: &[DraftCamera]) {
        if let Some((path, bundle)) = self.saving.finished(&mut shell.notices) {
            let pictures = bundle.first_frames.iter().map(|it| (it.to_frame(), FrameTexture::default())).collect();
            self.saved = Some(Saved { path, bundle, pictures });
        }
        if self.saved.is_none() && !self.saving.is_running() {
            return;
        }
        let modal = Modal::new(Id::unique("trouble")).frame(theme::floating().inner_margin(20));
        modal.show(ui.ctx(), |ui| {
            ui.set_width(WIDTH);
            let Some(saved) = &mut self.saved else {
                self.saving.show(ui);
                return;
            };
            ui.label(theme::heading("Your set-up is saved"));
            ui.label("Nothing has been sent. To get help, attach this file to an issue where you got brikscope.");
            widgets::note(ui, format!("{} ({:.1} MB)", saved.path.display(), saved.bundle.size() as f64 / 1e6));
            if self.whole_picture {
                forms::warning(ui, "This one shows the room, and whoever is in it.");
            }
            let height = ui.ctx().content_rect().height() - 260.0;
            ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| saved.contents(ui));
            let can_add_room = !self.whole_picture && !draft.cameras.is_empty();
            let buttons = |ui: &mut Ui| {
                let show = widgets::primary(ui, "Show the file").clicked();
                let whole = can_add_room && widgets::secondary(ui, "Save another, with the room").clicked();
                [
                    show,
                    whole,
                    widgets::secondary(ui, "Close").clicked() || ui.input(|input| input.key_pressed(Key::Escape)),
                ]
            };
            match ui.horizontal(buttons).inner {
                [true, ..] => _ = shell.notices.check(forms::reveal(saved.path.parent().unwrap_or(&saved.path))),
                [_, true, _] => self.save(shell, draft, previews, true),
                [.., true] => self.saved = None,
                _ => {}
            }
        });
    }
}

impl Saved {
    fn contents(&mut self, ui: &mut Ui) {
        widgets::section(ui, "Files in it");
        widgets::note(ui, self.bundle.files.iter().map(|(path, _)| path.as_str()).collect::<Vec<_>>().join(", "));
        widgets::section(ui, "Pictures in it");
        if self.pictures.is_empty() {
            widgets::note(ui, "None. Only the table is saved, so a picture in which it is not found is left out.");
        }
        widgets::wrapping_row(ui, |ui| {
            for (frame, texture) in &mut self.pictures {
                texture.update(ui.ctx(), frame, 1);
                let size = egui::vec2(frame.size().width as f32, frame.size().height as f32);
                texture.id().into_iter().for_each(|id| _ = ui.image((id, size * (PICTURE_WIDTH / size.max_elem()))));
            }
        });
        widgets::section(ui, "What it says");
        for check in &self.bundle.report.checks {
            let line = format!("{}: {}", check.subject, check.finding);
            match check.verdict {
                Severity::Ok => widgets::note(ui, selection::words::sentence(&line)),
                Severity::Warning => forms::warning(ui, line),
                Severity::Problem => forms::problem(ui, line),
            }
        }
    }
}
