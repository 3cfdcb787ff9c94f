//! Finds and follows tagged pieces in camera frames.

mod board;
mod cells;
mod codes;
mod cv;
mod detect;
mod fit;
mod frame;
mod grey;
mod lighting;
mod search;
mod source;
mod statistics;
mod threads;
mod track;

pub use board::{Advice, Board, BoardError, LensCalibration, LensFit, Offer};
pub use calibration::Tag;
pub use cells::TagCells;
pub use codes::tag_cells;
pub use cv::planes;
pub use detect::{detect, looks_mirrored};
pub use frame::Frame;
pub use frame::jpeg::complete as complete_jpeg;
pub use lighting::{Light, Lighting};
pub use source::{
    CameraChoice, CameraId, CameraInfo, CameraMode, ExifTime, Feed, FeedState, FeedStatus, Locks, PixelFormat, Source,
    SourceError, SourceSpec, cameras, ffmpeg, pictures_in, redacted_address,
};
pub use threads::{ThreadsError, limit_threads};
pub use track::{Expectations, Report, Tracker, Warning};
