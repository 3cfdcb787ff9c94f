//! Finds and follows tagged pieces in camera frames.

mod frame;
mod source;

pub use frame::Frame;
pub use source::{
    CameraChoice, CameraId, CameraInfo, CameraMode, Feed, FeedState, FeedStatus, Locks, PixelFormat, Source,
    SourceError, SourceSpec, cameras, ffmpeg, pictures_in,
};
