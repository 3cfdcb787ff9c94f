//! Checks a computer and its cameras, and saves a set-up for someone else to replay.
//!
//! ```
//! use brikscope_doctor::Report;
//!
//! let folder = tempfile::tempdir()?;
//! // No camera is started here, so each is only listed.
//! let report = Report::of(&battle::Home::at(folder.path()), |_| None);
//! assert!(report.to_string().contains("no table has been set up yet"));
//! # Ok::<(), std::io::Error>(())
//! ```

mod bundle;
mod checks;
mod redaction;
mod report;

pub use bundle::{Bundle, BundleError, Setup, sample_frames};
pub use checks::{Check, Severity, trial};
pub use redaction::redacted;
pub use report::Report;
