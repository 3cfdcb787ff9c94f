//! Long work on a thread of its own, with progress and Cancel.

use std::error::Error;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, TryRecvError, channel};
use std::sync::{Arc, Mutex, PoisonError};

use egui::{Context, ProgressBar, Ui};

use crate::notices::Notices;
use crate::theme;

/// The worker's side of a [`Job`].
pub(crate) struct JobProgress {
    context: Context,
    cancelled: AtomicBool,
    state: Mutex<(Option<f32>, String)>,
}

impl JobProgress {
    /// Reports the `share` that is done, from 0 to 1, and what is going on.
    pub(crate) fn report(&self, share: f32, doing: &str) {
        *self.state.lock().unwrap_or_else(PoisonError::into_inner) = (Some(share), doing.to_owned());
        self.context.request_repaint_after_secs(0.1);
    }

    /// Reports as an export does, and tells it whether to go on.
    pub(crate) fn step(&self, stage: &str, share: f32) -> ControlFlow<()> {
        self.report(share, stage);
        if self.is_cancelled() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    /// Whether the work should stop: Cancel was pressed, or the job was dropped.
    pub(crate) fn is_cancelled(&self) -> bool {
        self.cancelled.load(Ordering::Relaxed)
    }
}

/// What a job's work comes to.
pub(crate) type JobResult<T> = Result<T, Box<dyn Error>>;

/// Work in progress, or none. Dropping it cancels the work.
pub(crate) struct Job<T>(Option<Running<T>>);

struct Running<T> {
    name: &'static str,
    progress: Arc<JobProgress>,
    result: Receiver<Result<T, String>>,
}

impl<T> Default for Job<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T: Send + 'static> Job<T> {
    /// Starts `work`. Its `name` is what players read: `Making the video`.
    pub(crate) fn start(
        context: &Context,
        name: &'static str,
        work: impl FnOnce(&JobProgress) -> JobResult<T> + Send + 'static,
    ) -> Self {
        let state = Mutex::new((None, name.to_owned()));
        let progress = Arc::new(JobProgress { context: context.clone(), cancelled: AtomicBool::new(false), state });
        let (sender, result) = channel();
        let shared = Arc::clone(&progress);
        // A thread that cannot start drops its sender, which `poll` reports.
        let _ = std::thread::Builder::new().name("job".to_owned()).spawn(move || {
            let _ = sender.send(work(&shared).map_err(|why| why.to_string()));
            shared.context.request_repaint();
        });
        Self(Some(Running { name, progress, result }))
    }

    pub(crate) fn is_running(&self) -> bool {
        self.0.is_some()
    }

    /// How it ended, in the one call that finds it over.
    pub(crate) fn poll(&mut self) -> Option<Result<T, String>> {
        let running = self.0.as_ref()?;
        let result = match running.result.try_recv() {
            Ok(result) => result,
            Err(TryRecvError::Empty) => return None,
            Err(TryRecvError::Disconnected) => Err(format!("{} stopped unexpectedly; try again", running.name)),
        };
        self.0 = None;
        Some(result)
    }

    /// [`Self::poll`], with a failure made into a notice.
    pub(crate) fn finished(&mut self, notices: &mut Notices) -> Option<T> {
        notices.check(self.poll()?)
    }

    /// Shows its progress and a Cancel button, if it is running. Returns whether it was cancelled just now.
    pub(crate) fn show(&mut self, ui: &mut Ui) -> bool {
        let is_cancelled = self.show_until_it_stops(ui);
        if is_cancelled {
            self.0 = None;
        }
        is_cancelled
    }

    /// The same, but work that is cancelled still gives its outcome.
    pub(crate) fn show_until_it_stops(&mut self, ui: &mut Ui) -> bool {
        let Some(running) = &self.0 else { return false };
        let (share, doing) = running.progress.state.lock().unwrap_or_else(PoisonError::into_inner).clone();
        ui.label(format!("{doing}…"));
        if let Some(share) = share {
            ui.add(ProgressBar::new(share).desired_height(10.0).fill(theme::ACCENT)).accessible_name(running.name);
        }
        let is_cancelled = ui.button("Cancel").clicked();
        if is_cancelled {
            running.progress.cancelled.store(true, Ordering::Relaxed);
            ui.ctx().request_repaint();
        }
        is_cancelled
    }
}

impl<T> Drop for Running<T> {
    fn drop(&mut self) {
        self.progress.cancelled.store(true, Ordering::Relaxed);
    }
}
