//! Looks into finished videos.

use std::path::Path;

use image::RgbaImage;
use tabletop::Point;
use vision::Source;

use crate::skirmish::{camera, seconds};

pub(crate) fn length(video: &Path) -> f64 {
    brikscope_media::footage_length(video).unwrap().as_secs_f64()
}

/// The frames that are on the screen at these times, which are in order.
pub(crate) fn frames<const N: usize>(video: &Path, times: [f64; N]) -> [RgbaImage; N] {
    let mut source = Source::open_at(video, seconds(0.0)).unwrap();
    let (mut shown, mut next) = (None, source.next_frame().unwrap());
    times.map(|time| {
        while let Some(frame) = next.take_if(|frame| frame.time() <= seconds(time)) {
            (shown, next) = (Some(frame), source.next_frame().unwrap());
        }
        shown.as_ref().unwrap().rgba()
    })
}

/// What ffmpeg makes of a video in another `format`: `ffmetadata` for its chapters, `srt` for its subtitles.
pub(crate) fn extract(video: &Path, format: &str) -> String {
    let output = system::ffmpeg::command().unwrap().arg("-i").arg(video).args(["-f", format, "-"]).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// Whether a pixel within one of where the camera sees `point` has such a colour.
pub(crate) fn shows(frame: &RgbaImage, point: Point, colour: fn([i32; 4]) -> bool) -> bool {
    let pixel = camera().project(point).unwrap();
    let (x, y) = (pixel.x.round() as u32, pixel.y.round() as u32);
    (x - 1..=x + 1).any(|x| (y - 1..=y + 1).any(|y| colour(frame[(x, y)].0.map(i32::from))))
}

pub(crate) fn is_shot_line([red, green, blue, _]: [i32; 4]) -> bool {
    red > 225 && green > 225 && blue > 225
}

pub(crate) fn is_blast_ring([red, green, blue, _]: [i32; 4]) -> bool {
    red > 175 && red > green + 45 && red > blue + 85
}

/// The brightness of the picture under the overlay, from a corner where nothing is drawn.
pub(crate) fn backdrop(frame: &RgbaImage) -> i32 {
    frame[(4, 60)][1].into()
}

/// Whether the dark plate of a caption is at the bottom.
pub(crate) fn has_caption(frame: &RgbaImage) -> bool {
    frame[(frame.width() / 2, frame.height() - 11)][1] < 45
}
