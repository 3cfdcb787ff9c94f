//! Webcams: the buffers of the `webcam` crate's drivers, made into frames.

mod raw;

use std::time::Instant;

use webcam::{Camera, CameraChoice, LockWishes, ModeChoice};

use crate::{FeedStatus, Frame, SourceError, SourceSpec};

/// A picture's typical colour is taken from one pixel in so many. A prime, so that they fall in no column.
const SAMPLE_STEP: usize = 101;

/// An open webcam. Dropping it waits until the camera is as it was found.
pub(super) struct Webcam {
    camera: Camera,
    opened: Instant,
}

impl Webcam {
    pub(super) fn open(choice: &CameraChoice, mode: Option<ModeChoice>) -> Result<Self, SourceError> {
        Ok(Self { camera: Camera::open(choice, mode)?, opened: Instant::now() })
    }

    /// The next frame, if one comes within a moment.
    pub(super) fn poll(&mut self) -> Result<Option<Frame>, SourceError> {
        let pixels = self.camera.poll(|buffer| raw::decode(buffer.layout, &buffer.bytes))?;
        Ok(pixels.map(|pixels| Frame::new(pixels, self.opened.elapsed())))
    }

    /// The source that means this very camera, in the mode that it runs in.
    pub(super) fn spec(&self) -> SourceSpec {
        SourceSpec::of_webcam(CameraChoice::Id(self.camera.id().clone()), self.camera.mode().map(ModeChoice::from))
    }

    pub(super) fn damaged(&self) -> u64 {
        self.camera.damaged()
    }

    /// Moves the locks towards `wishes`, going by the newest `frame`, and says how the camera is.
    pub(super) fn adjust(&mut self, wishes: LockWishes, frame: &Frame) -> impl FnOnce(&mut FeedStatus) + use<> {
        let locks = self.camera.adjust(wishes, || typical_colour(frame));
        let (id, mode, passed_over) = (self.camera.id().clone(), self.camera.mode(), self.camera.passed_over());
        move |status| {
            status.camera = Some(id);
            status.mode = mode;
            status.locks = locks;
            // After a break it is opened in this mode at once, and the reason is still the first one.
            status.passed_over = status.passed_over.take().or(passed_over);
        }
    }
}

/// The median of each of red, green and blue, which a hand over the table hardly moves.
fn typical_colour(frame: &Frame) -> [u8; 3] {
    let picture = frame.rgba();
    [0, 1, 2].map(|channel| {
        let mut levels: Vec<u8> = picture.pixels().step_by(SAMPLE_STEP).map(|pixel| pixel[channel]).collect();
        levels.sort_unstable();
        levels.get(levels.len() / 2).copied().unwrap_or_default()
    })
}
