use std::fs;
use std::time::{Duration, Instant};

use brikscope_vision::{Feed, FeedState, Frame, Source, SourceSpec};
use tempfile::TempDir;

use crate::support::{assert_card, encode, eventually, frames};

fn milliseconds(frames: &[Frame]) -> Vec<u128> {
    frames.iter().map(|frame| frame.time().as_millis()).collect()
}

#[test]
fn every_range_and_colour_standard_gives_the_same_picture() {
    let folder = TempDir::new().unwrap();
    for (name, options) in [
        ("601: it's -a [clip] 5%d.MP4", "-pix_fmt yuv420p"),
        ("709.mp4", "-vf scale=out_color_matrix=bt709 -colorspace bt709 -pix_fmt yuv420p"),
        ("2020.mov", "-vf scale=out_color_matrix=bt2020 -colorspace bt2020nc -pix_fmt yuv420p10le"),
        ("full.mkv", "-vf scale=out_range=pc -color_range pc -pix_fmt yuv420p -c:v ffv1"),
        ("mjpeg.avi", "-c:v mjpeg -q:v 2 -pix_fmt yuvj422p"),
        ("odd rgb.mov", "-vf crop=159:95 -c:v png"),
    ] {
        encode(&format!("-frames:v 2 {options}"), &folder.path().join(name));
        let frames = frames(&folder.path().join(name)).unwrap();
        println!("{name}");
        assert_eq!(milliseconds(&frames), [0, 100]);
        assert_card(&frames[1]);
        assert_card(&frames[1].mirrored().mirrored());
        assert!(frames[1].i420()[150].abs_diff(235) <= 1);
    }
}

#[test]
fn a_varying_rate_keeps_its_frames_and_its_clock() {
    let folder = TempDir::new().unwrap();
    let video = folder.path().join("uneven.mp4");
    encode("-frames:v 5 -vf setpts=N*N/10/TB -fps_mode passthrough -pix_fmt yuv420p", &video);
    assert_eq!(milliseconds(&frames(&video).unwrap()), [0, 100, 400, 900, 1600]);

    let mut source = Source::open_at(&video, Duration::from_millis(300)).unwrap();
    let rest: Vec<_> = std::iter::from_fn(|| source.next_frame().unwrap()).collect();
    assert_eq!(milliseconds(&rest), [400, 900, 1600]);
    assert!(Source::open_at(&video, Duration::from_secs(9)).unwrap().next_frame().unwrap().is_none());
}

#[test]
fn a_feed_plays_a_video_no_faster_than_its_clock() {
    let folder = TempDir::new().unwrap();
    encode("-frames:v 11 -pix_fmt yuv420p", &folder.path().join("second.mp4"));
    let (started, feed) = (Instant::now(), Feed::start(SourceSpec::File(folder.path().join("second.mp4"))));
    eventually(|| feed.status().state == FeedState::Ended);
    assert!(started.elapsed() >= Duration::from_secs(1));
    assert_eq!((feed.latest().unwrap().time(), feed.status().skipped), (Duration::from_secs(1), 10));
}

#[test]
fn what_is_not_a_video_is_refused_by_name() {
    let folder = TempDir::new().unwrap();
    encode("-frames:v 30 -pix_fmt yuv420p", &folder.path().join("whole.mp4"));
    let whole = fs::read(folder.path().join("whole.mp4")).unwrap();
    let cases: [(&str, &[u8]); 4] = [
        ("empty.mp4", b""),
        ("half.mp4", &whole[..whole.len() / 2]),
        ("table.toml", b"width = 48\n"),
        ("notes.txt", &b"Red moved first, and Blue was late.\n".repeat(40)),
    ];
    for (name, bytes) in cases {
        fs::write(folder.path().join(name), bytes).unwrap();
        let error = frames(&folder.path().join(name)).unwrap_err();
        assert!(
            error.is_input() && error.to_string().contains(&format!("{name} is not a picture or video")),
            "{error}"
        );
    }
}
