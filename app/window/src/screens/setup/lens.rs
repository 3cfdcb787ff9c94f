//! Calibrating a lens from the printed board, or taking one from a file.

use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use calibration::{Lens, Pixel};
use egui::Ui;
use selection::words;
use vision::{Board, BoardAdvice, Frame, LensCalibration, LensFit, ViewOutcome};

use super::Preview;
use super::draft::{DraftCamera, SetupDraft};
use crate::forms::{self, FileField, Wanted};
use crate::job::{Job, JobProgress, JobResult};
use crate::shell::Shell;
use crate::{theme, widgets};

/// The pause between two looks for the board. A shorter one follows the hand better, and takes more of a core.
const LOOK_INTERVAL: Duration = Duration::from_millis(120);

/// How the gathering of views stands, for the window to show.
#[derive(Clone, Default)]
struct Gathered {
    advice: String,
    covered: Vec<Pixel>,
    latest: Vec<Pixel>,
}

/// The lens step's own state.
#[derive(Default)]
pub(super) struct LensStep {
    calibrating: Job<LensFit>,
    /// Which camera that is for.
    camera: usize,
    gathered: Arc<Mutex<Gathered>>,
    file: FileField,
}

impl LensStep {
    pub(super) fn show(&mut self, ui: &mut Ui, shell: &mut Shell, draft: &mut SetupDraft, preview: &mut Preview) {
        let gathered = self.gathered.lock().unwrap_or_else(PoisonError::into_inner).clone();
        if self.calibrating.is_running() {
            preview.shown = self.camera;
        }
        self.camera = preview.shown;
        forms::side_panel(ui, "lens", |ui| {
            ui.label(theme::heading("Calibrate the lens"));
            let Some(view) = draft.cameras.get_mut(preview.shown) else { return };
            if let Some(fit) = self.calibrating.finished(&mut shell.notices) {
                shell.notices.info(format!("{} views fit to {:.2} of a pixel", fit.views, fit.rms_px));
                adopt(shell, view, Some(fit.lens));
            }
            if self.calibrating.is_running() {
                ui.label(theme::heading(&gathered.advice).color(theme::ACCENT));
                self.calibrating.show(ui);
            } else {
                self.gathered = Arc::default();
                self.offers(ui, shell, view);
            }
        });
        let Some(shown) = preview.show(ui, draft) else { return };
        for (corners, colour) in [(gathered.covered, theme::GOOD), (gathered.latest, theme::ACCENT)] {
            for corner in corners {
                shown.painter.circle_filled(shown.mapping.pixel_to_screen(corner), 2.5, colour);
            }
        }
    }

    fn offers(&mut self, ui: &mut Ui, shell: &mut Shell, view: &mut DraftCamera) {
        if view.lens.is_some() {
            forms::good(ui, "This camera's lens is calibrated.");
            if ui.button("Forget the lens").clicked() {
                adopt(shell, view, None);
            }
        }
        ui.label("The chequered board is the last page of the printed sheets. Fix it to something flat and stiff.");
        if view.spec.is_live() {
            ui.label("Hold it in front of the camera, and pause wherever you are asked. It takes about a minute.");
            if widgets::primary(ui, "Start calibrating").clicked() {
                let (pictures, gathered) = (view.camera.pictures(), Arc::clone(&self.gathered));
                let work = move |progress: &JobProgress| from_camera(&pictures, &gathered, progress);
                self.calibrating = Job::start(ui.ctx(), "Calibrating", work);
            }
        }
        widgets::section(ui, "From files");
        widgets::note(ui, "A folder of a dozen photos of the board from this camera, or an OpenCV or ROS lens file.");
        match self.file.show(ui, "Board photos or lens file", Wanted::Folder, Some("Use these")) {
            Some(path) if path.is_dir() => {
                let mirrored = view.mirrored;
                let work = move |progress: &JobProgress| from_photos(&path, mirrored, progress);
                self.calibrating = Job::start(ui.ctx(), "Calibrating", work);
            }
            Some(path) => {
                if let Some(lens) = shell.notices.check(Lens::read(&path)) {
                    adopt(shell, view, Some(lens));
                }
            }
            None => {}
        }
    }
}

/// Gives the camera this lens, now and on later evenings, unless it does not suit the picture.
fn adopt(shell: &mut Shell, view: &mut DraftCamera, lens: Option<Lens>) {
    let fitted = lens.as_ref().zip(view.camera.picture()).map(|(lens, (frame, _))| lens.fitted_to(frame.size()));
    if shell.notices.check(fitted.transpose()).is_some() {
        shell.notices.check(shell.home.remember(|last| last.set_lens(&view.source(), lens.clone())));
        view.lens = lens;
    }
}

fn from_camera(
    pictures: &dyn Fn() -> Option<(Frame, u64)>,
    gathered: &Mutex<Gathered>,
    progress: &JobProgress,
) -> JobResult<LensFit> {
    let (mut calibration, mut offered) = (LensCalibration::new(Board::PRINTED), None);
    while calibration.advice() != BoardAdvice::Done && !progress.is_cancelled() {
        std::thread::sleep(LOOK_INTERVAL);
        let Some((frame, serial)) = pictures().filter(|(_, serial)| offered != Some(*serial)) else { continue };
        offered = Some(serial);
        let offer = calibration.add_live(&frame);
        if offer == ViewOutcome::Full {
            break;
        }
        *gathered.lock().unwrap_or_else(PoisonError::into_inner) = Gathered {
            advice: calibration.advice().to_string(),
            covered: calibration.covered().collect(),
            latest: calibration.latest().collect(),
        };
        progress.report(calibration.progress(), &words::sentence(&offer.to_string()));
    }
    solved(&calibration, progress)
}

fn from_photos(folder: &Path, mirrored: bool, progress: &JobProgress) -> JobResult<LensFit> {
    let photos = vision::pictures_in(folder)?;
    let mut calibration = LensCalibration::new(Board::PRINTED);
    for (index, photo) in photos.iter().enumerate().take_while(|_| !progress.is_cancelled()) {
        progress.report(index as f32 / photos.len() as f32, "Finding the board");
        let frame = Frame::read(photo)?;
        calibration.add_photo(&if mirrored { frame.mirrored() } else { frame });
    }
    solved(&calibration, progress)
}

fn solved(calibration: &LensCalibration, progress: &JobProgress) -> JobResult<LensFit> {
    if progress.is_cancelled() {
        return Err("the calibration was cancelled".into());
    }
    progress.report(1.0, "Fitting the lens");
    Ok(calibration.solve()?)
}
