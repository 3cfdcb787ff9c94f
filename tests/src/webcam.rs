//! Emulated webcams, which the real nokhwa and V4L2 code opens as `camera:N`. Linux only; `v4l2.c` is the device.
#![allow(clippy::expect_used, clippy::unwrap_used, reason = "a failed step should fail its test")]

use std::path::PathBuf;
use std::process::Command;
use std::{env, fs, thread};

use image::codecs::jpeg::JpegEncoder;
use image::{DynamicImage, RgbaImage, imageops};
use tempfile::TempDir;

const FOLDER: &str = "EMULATED_WEBCAMS";
/// The file of the switch for autofocus.
pub const AUTOFOCUS: &str = "control-9a090c";
/// That of the switch for automatic exposure, which is 1 for manual.
pub const AUTO_EXPOSURE: &str = "control-9a0901";
/// That of the exposure time, in tenths of a millisecond.
pub const EXPOSURE: &str = "control-9a0902";
/// That of the switch for automatic white balance.
pub const AUTO_WHITE_BALANCE: &str = "control-98090c";
/// That of the switch that lets the rate drop in dim light.
pub const DYNAMIC_FRAME_RATE: &str = "control-9a0903";
/// Those switches, their levels, and mains of 50 Hz.
const AUTOMATIC: [(&str, &str); 8] = [
    (AUTOFOCUS, "1"),
    ("control-9a090a", "35"),
    (AUTO_EXPOSURE, "3"),
    (EXPOSURE, "612"),
    (AUTO_WHITE_BALANCE, "1"),
    ("control-98091a", "4000"),
    (DYNAMIC_FRAME_RATE, "1"),
    ("control-980918", "1"),
];

/// A computer's USB sockets, with no camera in them at first.
pub struct Webcams {
    folder: PathBuf,
    _cleanup: Option<TempDir>,
}

/// One emulated camera. It may be changed while a program is reading it.
pub struct Webcam {
    folder: PathBuf,
}

impl Webcams {
    /// Compiles the emulator with `cc`.
    pub fn build() -> Self {
        let folder = TempDir::new().unwrap();
        fs::write(folder.path().join("v4l2.c"), include_str!("webcam/v4l2.c")).unwrap();
        let arguments = ["-shared", "-fPIC", "-U_FORTIFY_SOURCE", "-o", "v4l2.so", "v4l2.c", "-ldl"];
        let status = Command::new("cc").args(arguments).current_dir(&folder).status().expect("a C compiler");
        assert!(status.success(), "the emulated webcam does not compile");
        Self { folder: folder.path().to_owned(), _cleanup: Some(folder) }
    }

    /// Makes these the only cameras that a program will find.
    pub fn attach<'a>(&self, program: &'a mut Command) -> &'a mut Command {
        program.env("LD_PRELOAD", self.folder.join("v4l2.so")).env(FOLDER, &self.folder)
    }

    /// Runs the calling test again in a process of its own, where `body` itself finds the emulated cameras.
    pub fn in_this_test(body: impl FnOnce(&Self)) {
        let this_test = thread::current();
        let arguments = ["--exact", this_test.name().unwrap()];
        if let Some(folder) = env::var_os(FOLDER) {
            // A driver's process comes this far in the same test, and then serves.
            webcam::host_drivers_with(&arguments);
            return body(&Self { folder: folder.into(), _cleanup: None });
        }
        let (webcams, mut test) = (Self::build(), Command::new(env::current_exe().unwrap()));
        let output = webcams.attach(&mut test).args(arguments).output().unwrap();
        let report = String::from_utf8_lossy(&output.stdout);
        assert!(report.contains(" 1 passed;"), "{report}{}", String::from_utf8_lossy(&output.stderr));
    }

    /// Plugs in a camera that shows `picture` as MJPEG at 15 frames a second.
    pub fn serve(&self, index: u32, picture: &RgbaImage) -> Webcam {
        let webcam = self.camera(&format!("EMULATED{index}"));
        webcam.offer("MJPG", picture.dimensions(), 15, &[jpeg(picture)]);
        self.plug(index, &webcam);
        webcam
    }

    /// A camera with no modes yet, not plugged in. All are of one model.
    pub fn camera(&self, serial: &str) -> Webcam {
        let webcam = Webcam { folder: self.folder.join(serial) };
        fs::create_dir_all(webcam.folder.join("device")).unwrap();
        for (file, text) in [("name", "Emulated Webcam"), ("serial", serial), ("modes", "")] {
            webcam.set(file, text);
        }
        webcam
    }

    /// Plugs in a camera with modes like a C920's, one of them at 7.5 frames a second. MJPEG shows `picture`.
    pub fn serve_like_a_c920(&self, index: u32, picture: &RgbaImage) -> Webcam {
        let (webcam, (width, height)) = (self.camera(&format!("EMULATED{index}")), picture.dimensions());
        for (fourcc, eighths, interval) in
            [("YUYV", 2, "1/30"), ("YUYV", 8, "1/5"), ("YUYV", 6, "2/15"), ("YUYV", 4, "1/24")]
        {
            let size = (width * eighths / 16 * 2, height * eighths / 8);
            webcam.offer_interval(fourcc, size, interval, &[vec![128; (size.0 * size.1 * 2) as usize]]);
        }
        for eighths in [3, 7, 8] {
            let size = (width * eighths / 8, height * eighths / 8);
            webcam.offer("MJPG", size, 5, &[jpeg(&imageops::thumbnail(picture, size.0, size.1))]);
            webcam.offer("MJPG", size, 15, &[]);
        }
        self.plug(index, &webcam);
        webcam
    }

    /// Makes a camera `camera:index`.
    pub fn plug(&self, index: u32, webcam: &Webcam) {
        std::os::unix::fs::symlink(&webcam.folder, self.folder.join(format!("video{index}"))).unwrap();
    }

    /// Pulls out `camera:index`.
    pub fn unplug(&self, index: u32) {
        fs::remove_file(self.folder.join(format!("video{index}"))).unwrap();
    }
}

impl Webcam {
    /// Adds a mode, in which the camera sends these buffers over and over.
    pub fn offer(&self, fourcc: &str, size: (u32, u32), fps: u32, frames: &[Vec<u8>]) {
        self.offer_interval(fourcc, size, &format!("1/{fps}"), frames);
    }

    /// The same with the seconds from frame to frame as a fraction, such as `2/15`.
    pub fn offer_interval(&self, fourcc: &str, (width, height): (u32, u32), interval: &str, frames: &[Vec<u8>]) {
        self.set("modes", format!("{}\n{fourcc} {width} {height} {interval}", self.get("modes")));
        for (number, frame) in frames.iter().enumerate() {
            self.set(&format!("{fourcc}-{width}x{height}.{number}"), frame);
        }
    }

    /// Changes the picture of a camera from [`Webcams::serve`] to another of the same size.
    pub fn show(&self, picture: &RgbaImage) {
        self.set(&format!("MJPG-{}x{}.0", picture.width(), picture.height()), jpeg(picture));
    }

    /// Replaces one of the files that `v4l2.c` describes.
    pub fn set(&self, file: &str, content: impl AsRef<[u8]>) {
        fs::write(self.folder.join("new"), content).unwrap();
        fs::rename(self.folder.join("new"), self.folder.join(file)).unwrap();
    }

    /// Reads one of those files.
    pub fn get(&self, file: &str) -> String {
        fs::read_to_string(self.folder.join(file)).unwrap().trim().to_owned()
    }

    /// Gives it automatic focus, exposure and white balance, as a webcam has when it is plugged in.
    pub fn add_controls(&self) {
        AUTOMATIC.into_iter().for_each(|(control, value)| self.set(control, value));
    }

    /// Whether those are as they were added.
    pub fn is_automatic(&self) -> bool {
        AUTOMATIC.into_iter().all(|(control, value)| self.get(control) == value)
    }

    /// Removes one of those files.
    pub fn clear(&self, file: &str) {
        fs::remove_file(self.folder.join(file)).unwrap();
    }
}

/// A picture compressed as a webcam would.
pub fn jpeg(picture: &RgbaImage) -> Vec<u8> {
    let mut bytes = Vec::new();
    JpegEncoder::new_with_quality(&mut bytes, 90)
        .encode_image(&DynamicImage::from(picture.clone()).into_rgb8())
        .unwrap();
    bytes
}
