//! Cameras through ffmpeg's device inputs: `dshow` on Windows, `avfoundation` on macOS and `v4l2` on Linux.

mod listings;

use std::process::Stdio;

use calibration::PictureSize;
use system::{System, ffmpeg};

use crate::child::Child;
use crate::offers::ANSWER_PATIENCE;
use crate::protocol::{Listed, Reply, read_exactly};
use crate::{Buffer, CameraMode, Fault, Layout, PixelFormat};

/// ffmpeg's name for each format, and whether it counts that as a codec.
const FORMATS: [(PixelFormat, &str, bool); 8] = [
    (PixelFormat::Yuyv, "yuyv422", false),
    (PixelFormat::Mjpeg, "mjpeg", true),
    (PixelFormat::Nv12, "nv12", false),
    (PixelFormat::I420, "yuv420p", false),
    (PixelFormat::Bgr, "bgr24", false),
    (PixelFormat::Rgb, "rgb24", false),
    (PixelFormat::Grey, "gray", false),
    (PixelFormat::H264, "h264", true),
];

/// A camera as ffmpeg knows it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Input {
    pub(crate) name: String,
    /// What follows `-i`.
    pub(crate) argument: String,
}

impl Input {
    pub(crate) fn video_node(index: u32) -> Self {
        Self { name: String::new(), argument: format!("/dev/video{index}") }
    }

    /// Whether this is the camera that nokhwa lists so.
    pub(crate) fn is(&self, system: System, listed: &Listed) -> bool {
        match (system, listed.unique.split_once("#{")) {
            // Both know it by its path, and differ in the class that follows.
            (System::Windows, Some((path, _))) => {
                self.argument.to_lowercase().contains(&format!("{}#{{", path.to_lowercase()))
            }
            _ => self.name == listed.name.trim(),
        }
    }
}

/// The cameras that ffmpeg knows. On Linux it knows none that nokhwa does not.
pub(crate) fn inputs() -> Vec<Input> {
    match System::HERE {
        System::Linux => Vec::new(),
        System::Mac => {
            listings::avfoundation_inputs(&log_of(&["-f", "avfoundation", "-list_devices", "true", "-i", ""]))
        }
        System::Windows => listings::dshow_inputs(&log_of(&["-f", "dshow", "-list_devices", "true", "-i", "none"])),
    }
}

/// A camera's modes. On Linux the driver has listed them all.
pub(crate) fn modes(Input { argument, .. }: &Input) -> Vec<CameraMode> {
    match System::HERE {
        System::Linux => Vec::new(),
        // It lists them only when it is asked for one that is not there.
        System::Mac => {
            listings::avfoundation_modes(&log_of(&["-f", "avfoundation", "-video_size", "2x2", "-i", argument]))
        }
        System::Windows => listings::dshow_modes(&log_of(&["-f", "dshow", "-list_options", "true", "-i", argument])),
    }
}

/// Starts the camera. Its frames come as I420, whatever the mode.
pub(crate) fn stream(input: &Input, mode: CameraMode) -> Result<Child, Fault> {
    let size = PictureSize::new(mode.size.width & !1, mode.size.height & !1);
    let filters = format!("scale={}:{}:out_range=tv:out_color_matrix=bt601,format=yuv420p", size.width, size.height);
    let mut command = ffmpeg::command().map_err(|_| Fault::NeedsFfmpeg)?;
    command.args(["-nostdin", "-loglevel", "error", "-probesize", "32", "-flags", "low_delay"]);
    command.args(input_arguments(System::HERE, input, mode));
    command.args(["-an", "-vf", &filters, "-fps_mode", "passthrough", "-f", "rawvideo", "pipe:1"]);
    let mut process = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().map_err(|_| Fault::NeedsFfmpeg)?;
    let (Some(mut planes), Some(log)) = (process.stdout.take(), process.stderr.take()) else {
        return Err(Fault::Crashed);
    };
    let (layout, complaints) = (Layout::plain(size, PixelFormat::I420), ffmpeg::complaints(log));
    Ok(Child::reading(process, move |replies| {
        while let Some(bytes) = read_exactly(&mut planes, size.area() * 3 / 2) {
            if replies.send(Reply::Frame(Buffer { layout, bytes })).is_err() {
                return;
            }
        }
        let complaints = complaints.join().unwrap_or_default().join("; ");
        let _ =
            replies.send(Reply::Failed(if complaints.is_empty() { Fault::Crashed } else { Fault::worded(complaints) }));
    }))
}

fn input_arguments(system: System, input: &Input, CameraMode { size, format, fps }: CameraMode) -> Vec<String> {
    let (_, name, is_codec) = FORMATS.into_iter().find(|known| known.0 == format).unwrap_or(FORMATS[0]);
    let (device, option, name) = match system {
        System::Linux => ("v4l2", "-input_format", name),
        // macOS converts every format to this one.
        System::Mac => ("avfoundation", "-pixel_format", "yuyv422"),
        System::Windows => ("dshow", if is_codec { "-vcodec" } else { "-pixel_format" }, name),
    };
    // DirectShow's own buffer is smaller than one raw 1080p frame.
    let buffer = if system == System::Windows { "-rtbufsize 64M" } else { "" };
    let options =
        format!("-f {device} {buffer} {option} {name} -video_size {}x{} -framerate {fps} -i", size.width, size.height);
    options.split_whitespace().map(str::to_owned).chain([input.argument.clone()]).collect()
}

/// What ffmpeg prints with these arguments; nothing if there is none, or it hangs.
fn log_of(arguments: &[&str]) -> String {
    let started = ffmpeg::command().ok().and_then(|mut command| {
        command.arg("-nostdin").args(arguments).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().ok()
    });
    let Some((Some(mut log), process)) = started.map(|mut process| (process.stderr.take(), process)) else {
        return String::new();
    };
    let (sender, printed) = std::sync::mpsc::channel();
    let _child = Child::reading(process, move |_| {
        let mut bytes = Vec::new();
        let _ = std::io::Read::read_to_end(&mut log, &mut bytes);
        let _ = sender.send(String::from_utf8_lossy(&bytes).into_owned());
    });
    printed.recv_timeout(ANSWER_PATIENCE).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::mode::mode;

    #[test]
    fn each_system_is_asked_for_a_mode_in_its_own_words() {
        let input = Input { name: String::new(), argument: "a camera".to_owned() };
        let asked = |system, format| input_arguments(system, &input, mode(1280, 720, format, 29.97)).join("|");
        let rest = "-video_size|1280x720|-framerate|29.97|-i|a camera";
        assert_eq!(asked(System::Windows, PixelFormat::Mjpeg), format!("-f|dshow|-rtbufsize|64M|-vcodec|mjpeg|{rest}"));
        assert!(asked(System::Windows, PixelFormat::Nv12).contains("|-pixel_format|nv12|"));
        assert_eq!(asked(System::Mac, PixelFormat::Mjpeg), format!("-f|avfoundation|-pixel_format|yuyv422|{rest}"));
    }
}
