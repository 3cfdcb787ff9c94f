//! How an export tells of its progress and its results.

use std::ops::ControlFlow;
use std::path::PathBuf;

use battle::files::Written;

use crate::Error;

/// What an export made.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Exported {
    /// The videos, the map and the report's documents.
    pub files: Vec<PathBuf>,
    /// What was missing and what stands in for it, and which files had to take another name.
    pub notes: Vec<String>,
}

impl Exported {
    pub(crate) fn add(&mut self, file: Written) {
        self.notes.extend(file.note());
        self.files.push(file.path);
    }
}

/// Is told what is being made and what share of that is done, and breaks to cancel.
pub type Progress<'a> = dyn FnMut(&str, f32) -> ControlFlow<()> + 'a;

/// Reports one file's progress.
pub(crate) struct ProgressReporter<'a> {
    pub(crate) stage: &'static str,
    pub(crate) progress: &'a mut Progress<'a>,
}

impl ProgressReporter<'_> {
    pub(crate) fn reach(&mut self, share: f32) -> Result<(), Error> {
        (self.progress)(self.stage, share).continue_value().ok_or(Error::Cancelled)
    }

    pub(crate) fn begin(&mut self, stage: &'static str) -> &mut Self {
        self.stage = stage;
        self
    }
}
