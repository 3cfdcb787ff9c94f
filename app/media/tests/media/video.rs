//! What the exported videos show, and when.

use std::fs;
use std::ops::ControlFlow;

use battle::Command;
use brikscope_media::{Clip, Error, MaskedFrame, Megabytes, Recorder, Request};
use image::{RgbaImage, imageops};
use rules::{Dice, Event, SeededDice};
use tabletop::{Degrees, Inches, Point};
use vision::Frame;

use crate::skirmish::{BOB, SIZE, SPOTS, Skirmish, camera, level_at, seconds};
use crate::watch::{backdrop, extract, frames, is_blast_ring, is_shot_line, length, shows};

fn along_the_shot() -> [Point; 3] {
    [0.25, 0.62, 0.8].map(|share| SPOTS[0].towards(SPOTS[1], share))
}

#[test]
fn the_shot_line_and_the_blast_rings_are_where_and_when_they_happened() {
    let (mut skirmish, centre) = (Skirmish::new(), Point::new(16.0, 22.0, 0.0));
    skirmish.film_for(0.0, 13);
    skirmish.shoot(2.5, true);
    skirmish.explode(8.0, centre);
    let seen = frames(&skirmish.video(), [2.45, 2.9, 6.0, 6.7, 7.95, 8.7, 11.5, 12.2]);
    for point in along_the_shot() {
        assert_eq!(
            seen.each_ref().map(|frame| shows(frame, point, is_shot_line)),
            [false, true, true, false, false, false, false, false]
        );
        assert!(!shows(&seen[1], point.stepped(Degrees(100.0), Inches(0.7)), is_shot_line));
    }
    for heading in [0.0, 60.0, 120.0, 180.0, 240.0, 300.0] {
        let out = |inches: f64| centre.stepped(Degrees(heading), Inches(inches));
        for radius in [3.0, 6.0] {
            assert_eq!(
                seen.each_ref().map(|frame| shows(frame, out(radius), is_blast_ring)),
                [false, false, false, false, false, true, true, false]
            );
        }
        assert!(!shows(&seen[5], out(5.2), is_blast_ring) && !shows(&seen[5], out(6.8), is_blast_ring));
    }
}

#[test]
fn undo_renames_and_captions_carry_into_the_picture_the_subtitles_and_the_chapters() {
    let mut skirmish = Skirmish::new();
    skirmish.film_for(0.0, 4);
    skirmish.shoot(2.0, true);
    skirmish.battle.run(Command::Undo).unwrap();
    // The second evening.
    skirmish.film_for(100.0, 6);
    skirmish.turn(100.5, 2);
    skirmish.shoot(102.5, false);
    let id = skirmish.explode(104.0, SPOTS[2]);
    skirmish.battle.run(Command::Caption { id, text: "Boom".into() }).unwrap();
    skirmish.happen(105.0, "", vec![Event::Renamed { piece: BOB, name: "Robert".into() }]);
    let video = skirmish.video();
    assert!((length(&video) - 10.0).abs() <= 0.2);
    assert_eq!(frames(&video, [3.0, 7.2]).map(|frame| shows(&frame, along_the_shot()[0], is_shot_line)), [false, true]);
    let subtitles = extract(&video, "srt");
    assert!(
        subtitles.contains("00:00:06,5")
            && subtitles.contains("Ann shoots Robert. Miss.")
            && subtitles.contains("Boom"),
        "{subtitles}"
    );
    assert!(!subtitles.contains("dies"));
    let chapters = extract(&video, "ffmetadata");
    assert_eq!(
        chapters.lines().filter_map(|line| line.strip_prefix("title=")).collect::<Vec<_>>(),
        ["Red against Blue", "Turn 1", "Turn 2"]
    );
    let last = |key: &str| chapters.lines().rev().find_map(|line| line.strip_prefix(key)?.parse::<f64>().ok()).unwrap();
    assert_eq!(last("START=") / last("TIMEBASE=1/"), 4.5, "{chapters}");
}

#[test]
fn typed_words_stay_text_in_subtitles_metadata_and_file_names() {
    let mut skirmish = Skirmish::new();
    skirmish.rename_with_malice();
    skirmish.film_for(0.0, 4);
    skirmish.shoot(2.0, true);
    let video = skirmish.path("-y 100%d \"é\".MP4".replace('"', if cfg!(windows) { "'" } else { "\"" }).as_str());
    skirmish.export(&Request { video: Some(video.clone()), ..Request::default() });
    let stored = String::from_utf8_lossy(&fs::read(&video).unwrap()).into_owned();
    for words in [
        "<script>document.title='owned'</script> shoots =1+1 [url=x]\"Зоя\"[/url]",
        "-y 100% ｛＼an8｝ ;#",
        "{\\an8} ;#../Ωμέγα & שלום \\",
    ] {
        assert!(stored.contains(words), "{words}");
    }
    assert!(extract(&video, "ffmetadata").contains("title=Turn 1"));
}

#[test]
fn with_footage_missing_stills_and_then_the_map_stand_in_and_a_note_says_so() {
    let mut skirmish = Skirmish::new();
    let footage = skirmish.film_for(0.0, 1);
    skirmish.photograph(0.0, 150);
    skirmish.shoot(0.5, true);
    fs::remove_file(footage).unwrap();
    let request = Request {
        clip: Some((Clip::Event(skirmish.shoot(0.6, false)), skirmish.path("clip.mp4"))),
        ..Request::default()
    };
    let exported = skirmish.export(&request);
    assert!(exported.notes[0].contains("footage/0.mp4 is missing"), "{:?}", exported.notes);
    let [shot] = frames(&exported.files[0], [1.5]);
    assert!(length(&exported.files[0]) < 4.0, "a clip of slides has more than its own event");
    assert!((backdrop(&shot) - 150).abs() <= 3 && shows(&shot, along_the_shot()[0], is_shot_line));

    fs::write(skirmish.battle.folder().join("stills/0.jpg"), "not a picture").unwrap();
    skirmish.battle.log_camera_record(seconds(0.0), battle::CameraRecord::Still("../outside.jpg".into()));
    brikscope_media::save_still(&skirmish.path("outside.jpg"), &crate::skirmish::grey(9, seconds(0.0))).unwrap();
    let exported = skirmish.export(&Request { report: Some(skirmish.path("report")), ..Request::default() });
    assert!(exported.notes[1].starts_with("2 of the stills"), "{:?}", exported.notes);
    let story = fs::read_to_string(skirmish.path("report/report.md")).unwrap();
    assert!(
        story.contains("map.png")
            && story.contains("scene.jpg")
            && !story.contains("table.jpg")
            && story.contains("are missing")
    );
}

#[test]
fn a_clip_is_fifteen_seconds_about_its_event_and_highlights_keep_a_star_live() {
    let mut skirmish = Skirmish::new();
    skirmish.film(0.0, (0..70).map(f64::from));
    let kill = skirmish.shoot(25.0, true);
    skirmish.battle.run(Command::StarAt { time: seconds(60.0), on: true }).unwrap();
    let request = Request {
        clip: Some((Clip::Event(kill), skirmish.path("clip.mp4"))),
        highlights: Some(skirmish.path("best.mp4")),
        ..Request::default()
    };
    let [clip, best] = &skirmish.export(&request).files[..] else { unreachable!() };
    assert!((length(clip) - 15.0).abs() <= 0.1);
    assert_eq!(frames(clip, [7.9, 8.5]).map(|frame| shows(&frame, along_the_shot()[0], is_shot_line)), [false, true]);
    // A title, the turn, the kill, the twenty seconds up to just after the star, and the score.
    let star_ends = length(best) - 4.0;
    assert!((30.0..32.0).contains(&length(best)), "{} s", length(best));
    let [kill, early, late] = frames(best, [6.0, star_ends - 14.5, star_ends - 7.5]);
    assert!(!shows(&kill, along_the_shot()[0], is_shot_line), "the kill is not zoomed");
    assert!(
        (backdrop(&early) - i32::from(level_at(48.0))).abs() <= 3
            && (backdrop(&late) - i32::from(level_at(55.0))).abs() <= 3
    );
}

#[test]
fn a_clip_is_trimmed_and_a_video_and_a_gif_keep_to_a_size() {
    let mut skirmish = Skirmish::new();
    let path = skirmish.battle.folder().join("footage/noise.mp4");
    let (mut recorder, mut dice) = (Recorder::start_lossless(&path, SIZE).unwrap(), SeededDice::new(1, 0));
    for frame in 0..40 {
        let noise = dice.roll(&Dice::new(100, 200));
        let luma = (0..SIZE.area()).map(|at| noise[(at / 5 * 7 + at / 3200 * 13) % 100] as u8).collect();
        recorder
            .push(&MaskedFrame::whole(Frame::from_luma(SIZE, luma, seconds(0.0))), seconds(f64::from(frame) / 10.0));
    }
    recorder.finish().unwrap();
    skirmish.battle.log_camera_record(seconds(0.0), battle::CameraRecord::Footage("footage/noise.mp4".into()));
    for name in ["a.mp4", "a.gif"] {
        let bytes = |size| {
            let clip = Some((Clip::Times(seconds(1.0)..seconds(3.0)), skirmish.path(name)));
            fs::metadata(&skirmish.export(&Request { clip, size, ..Request::default() }).files[0]).unwrap().len()
        };
        let limit = bytes(None) / 3;
        let held = bytes(Some(Megabytes(limit as f64 / 1e6)));
        assert!((limit / 3..=limit).contains(&held), "{name}: {held} of {limit} bytes");
    }
    assert!((length(&skirmish.path("a.mp4")) - 2.0).abs() < 0.1);
    let request = Request { video: Some(skirmish.path("b.mp4")), size: Some(Megabytes(0.001)), ..Request::default() };
    let refusal = brikscope_media::export(&skirmish.battle, &request, &mut |_, _| ControlFlow::Continue(()));
    assert!(refusal.unwrap_err().to_string().contains("that small") && !skirmish.path("b.mp4").exists());
}

#[test]
fn subtitles_are_off_until_chosen_and_the_colours_are_tagged() {
    let mut skirmish = Skirmish::new();
    skirmish.film_for(0.0, 2);
    skirmish.shoot(0.5, true);
    let about = system::ffmpeg::command().unwrap().arg("-i").arg(skirmish.video()).output().unwrap().stderr;
    let about = String::from_utf8(about).unwrap();
    assert!(about.lines().any(|line| line.contains("Subtitle: mov_text") && !line.contains("default")), "{about}");
    assert!(about.contains("tv, smpte170m/bt709/iec61966-2-1"), "{about}");
}

#[test]
fn an_export_counts_its_files_and_when_cancelled_says_which_were_made() {
    let skirmish = Skirmish::new();
    let request =
        Request { map: Some(skirmish.path("a.png")), video: Some(skirmish.path("a.mp4")), ..Request::default() };
    let mut stop =
        |stage: &str, _| if stage.ends_with("(2 of 2)") { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
    let outcome = brikscope_media::export(&skirmish.battle, &request, &mut stop);
    assert_eq!(outcome, Err(Error::CancelledAfter(vec![skirmish.path("a.png")])));
}

#[test]
fn a_video_is_masked_and_cropped_to_the_table_with_the_overlay_in_its_place() {
    let mut skirmish = Skirmish::new();
    skirmish.film_for(0.0, 4);
    skirmish.shoot(2.5, true);
    let request = Request { video: Some(skirmish.path("masked.mp4")), ..Request::default() };
    let [cropped] = frames(&skirmish.export_as_asked(&request).files[0], [2.9]);
    let pixel = |x: f64, y: f64, z: f64| camera().project(Point::new(x, y, z)).unwrap();
    let (left, right, top) = (pixel(-0.25, -0.25, 2.0).x, pixel(48.25, -0.25, 2.0).x, pixel(0.0, 36.25, 2.0).y);
    assert!((f64::from(cropped.width()) - (right - left)).abs() <= 4.0 && cropped.height() < SIZE.height);
    let mut whole = RgbaImage::new(SIZE.width, SIZE.height);
    imageops::replace(&mut whole, &cropped, (left / 2.0).round() as i64 * 2, (top / 2.0).round() as i64 * 2);
    assert!(along_the_shot().into_iter().all(|point| shows(&whole, point, is_shot_line)));
    assert!(shows(&whole, Point::new(2.0, 24.0, 0.0), |[_, green, ..]| (green - i32::from(level_at(2.9))).abs() <= 3));
    assert!(!shows(&whole, Point::new(-3.0, 24.0, 0.0), |[_, green, ..]| green > 30));
}

#[test]
fn a_cancelled_or_refused_export_leaves_what_was_there() {
    let mut skirmish = Skirmish::new();
    let footage = skirmish.film_for(0.0, 3);
    skirmish.shoot(1.0, true);
    fs::create_dir(skirmish.path("out")).unwrap();
    let (video, page) = (skirmish.path("out/battle.mp4"), skirmish.path("out/report.html"));
    [&video, &page].into_iter().for_each(|path| fs::write(path, "good").unwrap());
    let mut half_way =
        |_: &str, share: f32| if share > 0.5 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
    for request in [
        Request { video: Some(video.clone()), ..Request::default() },
        Request { report: Some(skirmish.path("out")), ..Request::default() },
    ] {
        assert_eq!(brikscope_media::export(&skirmish.battle, &request, &mut half_way), Err(Error::Cancelled));
    }
    assert_eq!([&video, &page].map(|path| fs::read_to_string(path).unwrap()), ["good"; 2]);
    assert_eq!(fs::read_dir(skirmish.path("out")).unwrap().count(), 2);
    for (path, cause) in [
        (footage, "own footage"),
        (skirmish.path("a.avi"), ".mp4"),
        (skirmish.path("out"), "a folder"),
        (page.join("a.mp4"), "in the way"),
    ] {
        let error = brikscope_media::export(
            &skirmish.battle,
            &Request { video: Some(path), ..Request::default() },
            &mut half_way,
        )
        .unwrap_err();
        assert!(error.is_input() && error.to_string().contains(cause), "{error}");
    }
}
