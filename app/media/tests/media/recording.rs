//! Footage keeps time, and survives what goes wrong.

use std::fs;

use brikscope_media::{Error, MaskedFrame, Recorder};
use calibration::PictureSize;
use vision::Frame;

use crate::skirmish::{SIZE, Skirmish, grey, level_at, seconds};
use crate::watch::{backdrop, frames, has_caption, length};

#[test]
fn a_source_that_varies_between_7_and_30_fps_gives_a_video_of_its_length_with_captions_on_time() {
    let mut skirmish = Skirmish::new();
    let rate = |time: f64| [30.0, 7.0, 18.0, 30.0, 7.0][(time / 2.0) as usize % 5];
    let footage = skirmish.film(
        0.0,
        std::iter::successors(Some(0.0), |time| Some(time + 1.0 / rate(*time))).take_while(|time| *time < 10.0),
    );
    skirmish.shoot(3.0, false);
    let video = skirmish.video();
    for file in [&footage, &video] {
        assert!((length(file) - 10.0).abs() <= 0.2, "{} s", length(file));
    }
    let times = [2.9, 3.1, 6.5, 7.1, 9.5];
    let seen = frames(&video, times);
    assert_eq!(seen.each_ref().map(has_caption), [false, true, true, false, false]);
    for (frame, time) in seen.iter().zip(times) {
        assert!((backdrop(frame) - i32::from(level_at(time))).abs() <= 3, "the wrong frame at {time} s");
    }
}

#[test]
fn a_live_recording_that_cannot_keep_up_drops_frames_and_keeps_time() {
    let skirmish = Skirmish::new();
    let (path, frame) = (skirmish.path("live.mp4"), grey(90, seconds(0.0)));
    let mut recorder = Recorder::start(&path, SIZE).unwrap();
    (0..3000).for_each(|count| recorder.push(&frame, seconds(f64::from(count) / 30.0)));
    recorder.finish().unwrap();
    assert!((length(&path) - 100.0).abs() <= 1.1, "{} s", length(&path));
    let mut source = vision::Source::open_at(&path, seconds(0.0)).unwrap();
    assert!(std::iter::from_fn(|| source.next_frame().unwrap()).count() < 3000);
}

#[test]
fn odd_and_changing_sizes_are_fitted_and_old_footage_is_never_replaced() {
    let skirmish = Skirmish::new();
    let path = skirmish.path("-odd: 100%.mp4");
    let mut recorder = Recorder::start_lossless(&path, PictureSize::new(321, 181)).unwrap();
    for (time, size) in [(0.0, PictureSize::new(321, 181)), (1.0, PictureSize::new(100, 100))] {
        recorder.push(&MaskedFrame::whole(Frame::from_luma(size, vec![200; size.area()], seconds(0.0))), seconds(time));
    }
    recorder.finish().unwrap();
    let [first, second] = frames(&path, [0.5, 1.5]);
    assert_eq!(second.dimensions(), (320, 180));
    assert!(first[(4, 90)][1] > 190 && second[(4, 90)][1] < 40 && second[(160, 90)][1] > 190);
    let kept = fs::read(&path).unwrap();
    assert!(matches!(Recorder::start(&path, SIZE), Err(Error::Destination { .. })));
    assert_eq!(fs::read(&path).unwrap(), kept);
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_reported() {
    let skirmish = Skirmish::new();
    let path = skirmish.path("full.mp4");
    std::os::unix::fs::symlink("/dev/full", &path).unwrap();
    let mut recorder = Recorder::start_lossless(&path, SIZE).unwrap();
    (0..200).for_each(|count| recorder.push(&grey(90, seconds(0.0)), seconds(f64::from(count) / 30.0)));
    assert_eq!(recorder.error(), Some(Error::DiskFull { path }));
}

#[cfg(unix)]
mod killed {
    use std::io::{BufRead, BufReader};
    use std::os::unix::fs::PermissionsExt;
    use std::path::{Path, PathBuf};
    use std::process::{Command, Stdio};
    use std::{env, thread};

    use battle::{Battle, CameraRecord};
    use tempfile::TempDir;

    use super::*;

    const VICTIM: &str = "BRIKSCOPE_TEST_VICTIM";

    /// Plays and records until it is killed, saying the time of each frame.
    fn record_for_ever(folder: &Path) {
        let mut skirmish = Skirmish::within(&folder.join("battle"), TempDir::new_in(folder).unwrap());
        let mut recorder = Recorder::start_lossless(&folder.join("battle/footage.mp4"), SIZE).unwrap();
        skirmish.battle.log_camera_record(seconds(0.0), CameraRecord::Footage("footage.mp4".into()));
        skirmish.shoot(2.0, true);
        for time in (0..900).map(|count| f64::from(count) / 30.0) {
            recorder.push(&grey(level_at(time), seconds(0.0)), seconds(time));
            println!("\nrecorded {time}");
            thread::sleep(seconds(0.01));
        }
    }

    /// An ffmpeg that notes its process id, so that the test can kill it too.
    fn noting_ffmpeg(folder: &Path) -> PathBuf {
        let (script, real) = (folder.join("ffmpeg"), system::ffmpeg::command().unwrap());
        fs::write(&script, format!("#!/bin/sh\necho $$ > \"$0.pid\"\nexec {:?} \"$@\"\n", real.get_program())).unwrap();
        fs::set_permissions(&script, fs::Permissions::from_mode(0o755)).unwrap();
        script
    }

    #[test]
    fn the_video_plays_up_to_the_last_two_seconds_and_the_battle_reopens() {
        if let Some(folder) = env::var_os(VICTIM) {
            return record_for_ever(Path::new(&folder));
        }
        let folder = TempDir::new().unwrap();
        let mut victim = Command::new(env::current_exe().unwrap());
        victim
            .args(["recording::killed", "--nocapture"])
            .env(VICTIM, folder.path())
            .env("BRIKSCOPE_FFMPEG", noting_ffmpeg(folder.path()));
        let mut victim = victim.stdout(Stdio::piped()).spawn().unwrap();
        let mut said = BufReader::new(victim.stdout.take().unwrap()).lines();
        let mut times = said.by_ref().filter_map(|line| line.ok()?.strip_prefix("recorded ")?.parse::<f64>().ok());
        let reached = times.find(|time| *time >= 6.3).unwrap();
        let ids = format!("{} {}", victim.id(), fs::read_to_string(folder.path().join("ffmpeg.pid")).unwrap());
        assert!(Command::new("sh").args(["-c", &format!("kill -9 {ids}")]).status().unwrap().success());
        assert!(!victim.wait().unwrap().success());
        let reached = times.last().unwrap_or(reached);

        let battle = Battle::open(&folder.path().join("battle")).unwrap();
        assert!(!battle.game().piece(crate::skirmish::BOB).unwrap().is_alive());
        let footage = battle.folder().join("footage.mp4");
        let [last] = frames(&footage, [reached]);
        assert!(
            backdrop(&last) >= i32::from(level_at(reached - 2.0)),
            "killed at {reached} s, with {} s kept",
            length(&footage)
        );
        let request = brikscope_media::Request { video: Some(folder.path().join("after.mp4")), ..Default::default() };
        let exported =
            brikscope_media::export(&battle, &request, &mut |_, _| std::ops::ControlFlow::Continue(())).unwrap();
        assert!(exported.notes.is_empty() && length(&exported.files[0]) > reached - 2.0);
    }
}
