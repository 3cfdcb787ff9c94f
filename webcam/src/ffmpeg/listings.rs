//! Reading ffmpeg's lists of cameras and modes, which it gives only as lines of its log.

use calibration::PictureSize;

use super::{FORMATS, Input};
use crate::{CameraMode, PixelFormat};

/// A camera's line is followed by one with the name that tells it from its twins.
pub(super) fn dshow_inputs(log: &str) -> Vec<Input> {
    let lines: Vec<&str> = messages(log).collect();
    let input = |pair: &[&str]| {
        let (name, kinds) = pair[0].strip_prefix('"')?.rsplit_once("\" (")?;
        let unique = pair[1].strip_prefix("Alternative name \"")?.strip_suffix('"')?;
        // Some virtual cameras are of the kind "none".
        (kinds != "audio)").then(|| Input { name: name.to_owned(), argument: format!("video={unique}") })
    };
    lines.windows(2).filter_map(input).collect()
}

pub(super) fn dshow_modes(log: &str) -> Vec<CameraMode> {
    let mode = |line: &str| {
        let name = line.strip_prefix("pixel_format=").or(line.strip_prefix("vcodec="))?.split(' ').next()?;
        let (size, fps) = line.split_once("max s=")?.1.split_once(" fps=")?;
        let format = FORMATS.iter().find(|known| known.1 == name)?.0;
        Some(CameraMode { size: picture_size(size)?, format, fps: fps.split(' ').next()?.parse::<f64>().ok()?.into() })
    };
    messages(log).filter_map(mode).collect()
}

/// The screens are listed among the cameras, and the microphones after them.
pub(super) fn avfoundation_inputs(log: &str) -> Vec<Input> {
    fn numbered(line: &str) -> Option<(u32, &str)> {
        let (number, name) = line.strip_prefix('[')?.split_once("] ")?;
        Some((number.parse().ok()?, name.split("  [uid:").next()?.trim()))
    }
    let listed: Vec<_> =
        messages(log).take_while(|line| !line.contains("audio devices")).filter_map(numbered).collect();
    let input = |&(number, name): &(u32, &str)| {
        // A name is safer, since an unplugged camera's number passes to a screen. ffmpeg takes it as a prefix.
        let is_clear = name.starts_with(char::is_alphabetic)
            && !name.contains(':')
            && listed.iter().filter(|(_, other)| other.starts_with(name)).count() == 1;
        let argument = if is_clear { format!("{name}:none") } else { format!("{number}:none") };
        Input { name: name.to_owned(), argument }
    };
    listed.iter().filter(|(_, name)| !name.starts_with("Capture screen")).map(input).collect()
}

/// Of a range of rates, ffmpeg takes only the highest.
pub(super) fn avfoundation_modes(log: &str) -> Vec<CameraMode> {
    let mode = |line: &str| {
        let (size, rates) = line.strip_suffix("]fps")?.split_once("@[")?;
        let fps = rates.split(' ').next_back()?.parse::<f64>().ok()?.into();
        Some(CameraMode { size: picture_size(size)?, format: PixelFormat::Yuyv, fps })
    };
    messages(log).filter_map(mode).collect()
}

/// Each line, less the name and address of the part of ffmpeg that wrote it.
fn messages(log: &str) -> impl Iterator<Item = &str> {
    log.lines().filter_map(|line| Some(line.split_once("] ")?.1.trim()))
}

fn picture_size(text: &str) -> Option<PictureSize> {
    let (width, height) = text.split_once('x')?;
    Some(PictureSize::new(width.parse().ok()?, height.parse().ok()?))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::mode::mode;

    fn logged(lines: &[&str]) -> String {
        lines.iter().map(|line| format!("[in#0 @ 000001] {line}\r\n")).collect::<String>() + "Error opening input"
    }

    #[test]
    fn directshows_cameras_and_modes_are_read() {
        let inputs = dshow_inputs(&logged(&[
            r#""Desk "HD" (rear)" (video)"#,
            r#"  Alternative name "@device_pnp_\\?\usb#1""#,
            r#""Microphone" (audio)"#,
            r#"  Alternative name "@device_cm_{2}""#,
        ]));
        let desk =
            Input { name: r#"Desk "HD" (rear)"#.to_owned(), argument: r"video=@device_pnp_\\?\usb#1".to_owned() };
        assert_eq!(inputs, [desk]);
        let modes = dshow_modes(&logged(&[
            r#" Pin "Capture" (alternative pin name "0")"#,
            "  pixel_format=yuyv422  min s=640x480 fps=5 max s=640x480 fps=30 (tv, bt470bg/bt709/unknown, topleft)",
            "  vcodec=mjpeg  min s=1920x1080 fps=29.97 max s=1920x1080 fps=29.97",
            "  unknown compression type 0x1  min s=640x480 fps=5 max s=640x480 fps=30",
        ]));
        assert_eq!(modes, [mode(640, 480, PixelFormat::Yuyv, 30.0), mode(1920, 1080, PixelFormat::Mjpeg, 29.97)]);
    }

    #[test]
    fn a_macs_cameras_and_modes_are_read_and_its_screen_and_microphone_are_not() {
        let inputs = avfoundation_inputs(&logged(&[
            "AVFoundation video devices:",
            "[0] FaceTime HD Camera",
            "[1] C920",
            "[2] C920",
            "[3] Capture screen 0",
            "AVFoundation audio devices:",
            "[0] MacBook Microphone",
        ]));
        let arguments: Vec<_> = inputs.iter().map(|input| &input.argument).collect();
        assert_eq!(arguments, ["FaceTime HD Camera:none", "1:none", "2:none"]);
        let modes = avfoundation_modes(&logged(&["Supported modes:", "  1920x1080@[15.000000 30.000030]fps"]));
        assert_eq!(modes, [mode(1920, 1080, PixelFormat::Yuyv, 30.0)]);
    }
}
