//! Long work on a thread of its own, with progress and Cancel.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, TryRecvError, channel};
use std::sync::{Arc, Mutex, PoisonError};

use egui::{Context, ProgressBar, Ui};

use crate::theme;

/// The worker's side of a [`Job`].
pub(crate) struct Progress {
    context: Context,
    cancelled: AtomicBool,
    state: Mutex<(Option<f32>, String)>,
}

impl Progress {
    /// Reports the `share` that is done, from 0 to 1, and what is going on.
    pub(crate) fn report(&self, share: f32, doing: &str) {
        *self.state.lock().unwrap_or_else(PoisonError::into_inner) = (Some(share), doing.to_owned());
        self.context.request_repaint_after_secs(0.1);
    }

    /// Whether the work should stop: Cancel was pressed, or the job was dropped.
    pub(crate) fn is_cancelled(&self) -> bool {
        self.cancelled.load(Ordering::Relaxed)
    }
}

/// How a [`Job`] ended.
pub(crate) enum Ended<T> {
    Done(T),
    Cancelled,
    /// Its thread died; this says so to the player.
    Failed(String),
}

impl<T> Ended<T> {
    pub(crate) fn done(self) -> Option<T> {
        if let Self::Done(value) = self { Some(value) } else { None }
    }
}

/// Work in progress. Dropping it cancels the work.
pub(crate) struct Job<T> {
    name: String,
    progress: Arc<Progress>,
    result: Receiver<T>,
}

impl<T: Send + 'static> Job<T> {
    /// Starts `work`. Its `name` is what players read: `Making the video`.
    pub(crate) fn start(context: &Context, name: &str, work: impl FnOnce(&Progress) -> T + Send + 'static) -> Self {
        let state = Mutex::new((None, name.to_owned()));
        let progress = Arc::new(Progress { context: context.clone(), cancelled: AtomicBool::new(false), state });
        let (sender, result) = channel();
        let shared = Arc::clone(&progress);
        // A thread that cannot start drops its sender, which `poll` reports.
        let _ = std::thread::Builder::new().name("job".to_owned()).spawn(move || {
            let _ = sender.send(work(&shared));
            shared.context.request_repaint();
        });
        Self { name: name.to_owned(), progress, result }
    }

    /// How it ended, once it has. Drop the job then.
    pub(crate) fn poll(&self) -> Option<Ended<T>> {
        if self.progress.is_cancelled() {
            return Some(Ended::Cancelled);
        }
        match self.result.try_recv() {
            Ok(value) => Some(Ended::Done(value)),
            Err(TryRecvError::Empty) => None,
            Err(TryRecvError::Disconnected) => {
                Some(Ended::Failed(format!("{} stopped unexpectedly; try again", self.name)))
            }
        }
    }

    /// Shows its progress and a Cancel button, and then polls it.
    pub(crate) fn show(&self, ui: &mut Ui) -> Option<Ended<T>> {
        let (share, doing) = self.progress.state.lock().unwrap_or_else(PoisonError::into_inner).clone();
        ui.vertical(|ui| {
            ui.label(format!("{doing}…"));
            if let Some(share) = share {
                ui.add(ProgressBar::new(share).desired_height(10.0).fill(theme::ACCENT)).accessible_name(&self.name);
            }
            if ui.button("Cancel").clicked() {
                self.progress.cancelled.store(true, Ordering::Relaxed);
            }
        });
        self.poll()
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        self.progress.cancelled.store(true, Ordering::Relaxed);
    }
}
