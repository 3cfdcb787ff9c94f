//! The driver's side: every call that reaches a camera is made from here, in a child process.

mod keeper;
mod through_nokhwa;
#[cfg(target_os = "linux")]
mod v4l2;

use std::sync::mpsc::Receiver;

use crate::protocol::{Listed, Reply, Request, Way};
use crate::{Buffer, CameraMode, Fault};

/// Passes a reply on, and says whether anyone is still listening.
type Replier<'a> = &'a mut dyn FnMut(Reply) -> bool;
/// The same for a frame.
type FrameSink<'a> = &'a mut dyn FnMut(Buffer) -> bool;

/// Does the job that the first request names.
pub(crate) fn serve(requests: &Receiver<Request>, reply: Replier<'_>) {
    let outcome = match requests.recv() {
        Ok(Request::List) => through_nokhwa::list().map(|listed| _ = reply(Reply::Listed(listed))),
        Ok(Request::Modes(camera)) => modes(&camera).map(|modes| _ = reply(Reply::Modes(modes))),
        Ok(Request::Stream(camera, mode, way)) => stream(&camera, mode, way, &mut |buffer| reply(Reply::Frame(buffer))),
        Ok(Request::Keep(camera, left_over)) => keeper::keep(&camera, left_over, requests, reply),
        Ok(Request::Hold | Request::Darken | Request::LetGo(_)) | Err(_) => Ok(()),
    };
    if let Err(fault) = outcome {
        reply(Reply::Failed(fault));
    }
}

#[cfg(not(target_os = "linux"))]
use through_nokhwa::modes;
// nokhwa lists 7.5 frames a second as 15, and cannot open a camera that is set to it.
#[cfg(target_os = "linux")]
use v4l2::modes;

#[cfg(target_os = "linux")]
fn stream(camera: &Listed, mode: CameraMode, way: Way, sink: FrameSink<'_>) -> Result<(), Fault> {
    // nokhwa first reads the mode that the camera is in, and gives up on many. So it finds this one set already.
    let (device, layout) = v4l2::set_mode(camera, mode)?;
    if way == Way::V4l2 {
        return v4l2::stream(&device, layout, sink);
    }
    through_nokhwa::stream(camera, mode, &mut |buffer| sink(Buffer { layout, ..buffer }))
}

#[cfg(not(target_os = "linux"))]
fn stream(camera: &Listed, mode: CameraMode, _: Way, sink: FrameSink<'_>) -> Result<(), Fault> {
    through_nokhwa::stream(camera, mode, sink)
}
