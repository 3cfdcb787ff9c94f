//! A test card, and ways to wait and compare.

use std::path::Path;
use std::thread;
use std::time::{Duration, Instant};

use brikscope_vision::{Frame, Source, SourceError, SourceSpec};
use image::{Rgba, RgbaImage};

/// Long enough for a busy machine. No test passes by waiting it out.
pub(crate) const PATIENCE: Duration = Duration::from_secs(60);
const STRIPES: [[u8; 3]; 4] = [[0, 0, 0], [40, 180, 60], [200, 40, 40], [255, 255, 255]];

/// Black, green, red and white stripes, from left to right.
pub(crate) fn card(width: u32, height: u32) -> RgbaImage {
    RgbaImage::from_fn(width, height, |x, _| {
        let [red, green, blue] = STRIPES[(x * 4 / width) as usize];
        Rgba([red, green, blue, 255])
    })
}

/// Asserts that a frame shows the card in its true colours, with black at 0 and white at 255.
#[track_caller]
pub(crate) fn assert_card(frame: &Frame) {
    let (picture, size) = (frame.rgba(), frame.size());
    for (stripe, expected) in (0..).zip(STRIPES) {
        let (x, y) = (size.width * (2 * stripe + 1) / 8, size.height / 2);
        let found = picture.get_pixel(x, y).0;
        assert!(found.iter().zip(expected).all(|(a, b)| a.abs_diff(b) <= 5), "{found:?} for {expected:?}");
        let luma = frame.luma()[(y * size.width + x) as usize];
        assert!(expected[0] != expected[1] || luma.abs_diff(expected[0]) <= 1, "{luma} for {expected:?}");
    }
}

pub(crate) fn frames(path: &Path) -> Result<Vec<Frame>, SourceError> {
    let mut source = Source::open(&SourceSpec::File(path.to_owned()))?;
    std::iter::from_fn(|| source.next_frame().transpose()).collect()
}

/// Why a source gives no first frame.
pub(crate) fn failure(source: impl ToString) -> String {
    let first = Source::open(&source.to_string().parse().unwrap()).and_then(|mut source| source.next_frame());
    first.unwrap_err().to_string()
}

/// Encodes the card, repeated ten times a second, with these output options.
pub(crate) fn encode(options: &str, video: &Path) {
    let still = video.with_file_name("card.png");
    card(160, 96).save(&still).unwrap();
    let mut command = system::ffmpeg::command().unwrap();
    command.args(["-v", "error", "-y", "-loop", "1", "-framerate", "10", "-i"]).arg(still);
    assert!(command.args(options.split_whitespace()).arg(video).status().unwrap().success());
}

#[track_caller]
pub(crate) fn eventually(mut condition: impl FnMut() -> bool) {
    let started = Instant::now();
    while !condition() {
        assert!(started.elapsed() < PATIENCE, "it never happened");
        thread::sleep(Duration::from_millis(20));
    }
}
