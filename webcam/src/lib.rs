//! Finds webcams and reads them, with their drivers in processes of their own.
//!
//! A driver that crashes or hangs costs one child process, and the next way to the camera is tried. nokhwa is the first
//! way on every system. Where it cannot be trusted, the second is V4L2 itself on Linux and ffmpeg elsewhere.
//!
//! ```no_run
//! use brikscope_webcam::{Camera, CameraChoice};
//!
//! brikscope_webcam::host_drivers();
//! let mut camera = Camera::open(&CameraChoice::Index(0), None)?;
//! while camera.poll(|buffer| buffer.bytes.first().copied().ok_or("they are empty"))?.is_none() {}
//! println!("{} runs in {:?}", camera.id(), camera.mode());
//! # Ok::<(), brikscope_webcam::Error>(())
//! ```

mod camera;
mod child;
mod device;
mod driver;
mod error;
mod ffmpeg;
mod lease;
mod locks;
mod mode;
mod offers;
mod protocol;

pub use camera::Camera;
pub use child::{host_drivers, host_drivers_with};
pub use device::{CameraChoice, CameraId};
pub use error::{Error, Fault};
pub use lease::await_webcams;
pub use locks::{LockWishes, Locks};
pub use mode::{CameraMode, FrameRate, ModeChoice, PixelFormat};
pub use offers::{CameraInfo, webcams};
pub use protocol::{Buffer, Layout};
