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

/// Reports the progress of one thing after another.
pub(crate) struct ProgressReporter<'a> {
    stage: String,
    /// How many things have been begun, and how many there are.
    count: (usize, usize),
    progress: &'a mut Progress<'a>,
}

impl<'a> ProgressReporter<'a> {
    pub(crate) fn new(progress: &'a mut Progress<'a>, things: usize) -> Self {
        Self { stage: "Reading the footage".to_owned(), count: (0, things), progress }
    }

    pub(crate) fn reach(&mut self, share: f32) -> Result<(), Error> {
        (self.progress)(&self.stage, share).continue_value().ok_or(Error::Cancelled)
    }

    pub(crate) fn begin(&mut self, stage: &str) -> &mut Self {
        let (begun, all) = (self.count.0 + 1, self.count.1);
        self.stage = if all > 1 { format!("{stage} ({begun} of {all})") } else { stage.to_owned() };
        self.count.0 = begun;
        self
    }
}
