use std::fs;
use std::time::{Duration, Instant};

use brikscope_vision::{Feed, FeedState, Frame, Source, SourceError, SourceSpec};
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
        ("untagged hd.mp4", "-vf scale=1280:720:out_color_matrix=bt709,format=yuv420p,setparams=colorspace=unknown"),
        ("rgb hd.mov", "-vf scale=1280:720 -c:v png"),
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
        assert!(frames[1].i420()[frames[1].size().width as usize - 10].abs_diff(235) <= 1);
    }
}

#[test]
fn a_phones_hdr_video_keeps_its_colours() {
    let folder = TempDir::new().unwrap();
    let video = folder.path().join("hdr.mov");
    let widened = "hue=s=0.4,format=rgb24,scale=out_color_matrix=bt709,format=yuv444p,colorspace=all=bt2020:iall=bt709";
    encode(&format!("-frames:v 1 -vf {widened},setparams=color_trc=arib-std-b67 -pix_fmt yuv420p10le"), &video);
    encode("-frames:v 1 -vf hue=s=0.4 -pix_fmt yuv420p", &folder.path().join("plain.mov"));
    let [hdr, plain] = [video, folder.path().join("plain.mov")].map(|path| frames(&path).unwrap()[0].rgba());
    for x in [60, 100] {
        let (found, expected) = (hdr.get_pixel(x, 48).0, plain.get_pixel(x, 48).0);
        assert!(found.iter().zip(expected).all(|(a, b)| a.abs_diff(b) <= 7), "{found:?} for {expected:?}");
    }
}

#[test]
fn pixels_that_are_not_square_are_stretched_and_none_is_lost() {
    let folder = TempDir::new().unwrap();
    for (aspect, size) in [("2/1", (320, 96)), ("1/2", (160, 192))] {
        encode(&format!("-frames:v 1 -vf setsar={aspect} -pix_fmt yuv420p"), &folder.path().join("wide.mp4"));
        assert_eq!(frames(&folder.path().join("wide.mp4")).unwrap()[0].rgba().dimensions(), size);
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

/// Four seconds of picture over six of sound.
const LONGER_SOUND: &str = "-f lavfi -i sine=d=6 -vf trim=end=4,noise=alls=30:allf=t -pix_fmt yuv420p";

#[test]
fn a_file_that_is_cut_short_is_read_and_then_named_and_a_whole_one_is_not() {
    let folder = TempDir::new().unwrap();
    for (name, options) in [
        ("a.mp4", "-preset ultrafast -movflags +faststart"),
        ("a.mov", "-c:v mjpeg -movflags +faststart"),
        ("a.mkv", "-preset ultrafast"),
        ("a.avi", "-c:v mjpeg"),
        ("a.flv", ""),
        ("a.wmv", ""),
    ] {
        let video = folder.path().join(name);
        encode(&format!("{LONGER_SOUND} {options}"), &video);
        assert_eq!(frames(&video).unwrap().len(), 40, "{name}");

        let whole = fs::read(&video).unwrap();
        fs::write(&video, &whole[..whole.len() / 2]).unwrap();
        let mut source = Source::open(&SourceSpec::File(video.clone())).unwrap();
        (0..3).for_each(|_| _ = source.next_frame().unwrap().expect(name));
        let error = frames(&video).expect_err(name);
        let SourceError::CutShort { end, stated, .. } = error else { panic!("{error}") };
        assert!(end.as_secs() < 4 && (4..=6).contains(&stated.as_secs()), "{error}");
        assert!(error.is_input() && error.to_string().contains(name));
    }
}

#[test]
fn a_copy_that_left_its_second_half_blank_is_cut_short() {
    let folder = TempDir::new().unwrap();
    for (name, options) in [("a.mp4", "-movflags +faststart"), ("a.mkv", "")] {
        let video = folder.path().join(name);
        encode(&format!("{LONGER_SOUND} -preset ultrafast {options}"), &video);
        let mut bytes = fs::read(&video).unwrap();
        let half = bytes.len() / 2;
        bytes[half..].fill(0);
        fs::write(&video, bytes).unwrap();
        assert!(matches!(frames(&video), Err(SourceError::CutShort { .. })), "{name}");
    }
}

#[test]
fn a_time_lapse_and_slow_motion_run_on_the_tables_clock() {
    let folder = TempDir::new().unwrap();
    let video = folder.path().join("phone.mp4");
    for (captured, times) in
        [("0.500000", [0, 2000, 4000]), ("125", [0, 8, 16]), ("30", [0, 100, 200]), ("0", [0, 100, 200])]
    {
        encode(
            &format!("-frames:v 3 -movflags use_metadata_tags -metadata com.android.capture.fps={captured}"),
            &video,
        );
        assert_eq!(milliseconds(&frames(&video).unwrap()), times, "{captured}");
    }
}

#[test]
fn a_file_cannot_lead_to_other_files() {
    let folder = TempDir::new().unwrap();
    encode("-frames:v 2", &folder.path().join("other.ts"));
    encode("-frames:v 1 -update 1", &folder.path().join("other1.ppm"));
    for (name, text) in [
        ("list.mp4", "ffconcat version 1.0\nfile other.ts\n"),
        ("list.m3u8", "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\nother.ts\n#EXT-X-ENDLIST\n"),
        ("other%d.ppm", "a pattern"),
    ] {
        fs::write(folder.path().join(name), text).unwrap();
        assert!(matches!(frames(&folder.path().join(name)), Err(SourceError::NotAVideo { .. })), "{name}");
    }
}
