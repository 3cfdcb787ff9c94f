//! Finds and follows tagged pieces in camera frames.
//!
//! A [`Source`] gives [`Frame`]s, and a [`Tracker`] turns them into the places of pieces, in inches. [`detect()`] reads
//! tags with no table, and a [`LensCalibration`] measures a lens.

mod anchors;
mod board;
mod clarity;
mod codebook;
mod cv;
mod detect;
mod fit;
mod frame;
mod grey;
mod guided;
mod inspection;
mod lighting;
mod other_family;
mod pattern;
mod registration;
mod source;
pub mod statistics;
mod threads;
mod track;
mod verdict;

pub use anchors::read_anchors;
pub use board::{Board, BoardAdvice, BoardError, LensCalibration, LensFit, ViewOutcome};
/// The tables, lenses and cameras that this crate takes and gives.
pub use calibration;
pub use clarity::{Clarity, Fault, TagClarity};
pub use codebook::{CodebookError, check_family, tag_cells};
pub use cv::planes;
pub use detect::{detect, inspect_squares, looks_mirrored};
pub use frame::jpeg::complete as complete_jpeg;
pub use frame::{Frame, checksum_of};
pub use inspection::{Inspection, Placed};
pub use lighting::Highlight;
pub use other_family::other_family;
pub use pattern::TagCells;
pub use source::{
    ExifTime, Feed, FeedState, FeedStatus, Source, SourceError, SourceSpec, in_order_taken, is_local_ip, pictures_in,
    redacted_address,
};
/// The lengths, poses and sightings that this crate takes and gives.
pub use tabletop;
pub use threads::{ThreadsError, limit_threads};
pub use track::{Expectations, Report, Tracker, Warning};
pub use verdict::{JudgedSquare, Reader, Refusal};
pub use webcam::{CameraChoice, CameraId, CameraInfo, CameraMode, Locks, ModeChoice};
