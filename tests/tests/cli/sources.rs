//! Sources that are cut short, drop out, run at different rates or hold a password.

use std::fs;
use std::io::{BufRead, BufReader, Cursor, Write};
use std::net::TcpListener;
use std::process::Output;
use std::time::Duration;

use battle::{Battle, LOG_FILE};
use brikscope_tests::footage::convert;
use calibration::{Camera, PictureSize, Table};
use scenes::Scene;
use serde_json::Value;
use tabletop::{Degrees, Inches, Point, Pose, TableSize, TagId};
use vision::Frame;

use crate::program::Program;
use crate::staging::number;

pub(crate) const DUEL: &str = "rules freeplay\nside Red\nside Blue\nspawn Ann for Red\nspawn Bob for Blue\n\
    bind Ann to tag 20\nbind Bob to tag 21\nstart anyway\n";
pub(crate) const PLAY: [&str; 6] = ["play", "fight", "--orders", "a.orders", "--table", "table.toml"];

/// A small table on which Ann's tag is `x` inches from the left.
pub(crate) fn ann_at(x: f64) -> Scene {
    let size = TableSize { width: Inches(30.0), depth: Inches(20.0) };
    let mut scene = Scene::new(Table::standard(size), Camera::framing(size, PictureSize::new(960, 540), Degrees(15.0)));
    for (id, x) in [(20, x), (21, 25.0)] {
        scene.place(TagId(id), Pose { at: Point::new(x, 10.0, 0.26), heading: Degrees(90.0) });
    }
    scene
}

pub(crate) fn staged(orders: &str) -> Program {
    let program = Program::new();
    program.stage(&ann_at(5.0));
    fs::write(program.path("a.orders"), format!("{DUEL}{orders}")).unwrap();
    program
}

/// Nine seconds in which Ann stands at 5 in, then 9, then 13.
fn film(program: &Program, name: &str, options: &str) {
    for (index, x) in [5.0, 9.0, 13.0].into_iter().enumerate() {
        program.save(&format!("shots/{index}.bmp"), &ann_at(x).render());
    }
    let options = format!("-c:v mjpeg -q:v 2 {options}");
    convert("-framerate 1/3", program.path("shots/%d.bmp"), &options, &program.path(name)).unwrap();
}

pub(crate) fn ann_is_at(program: &Program, x: f64) -> bool {
    let battle = Battle::read(&program.path("fight")).unwrap();
    battle.game().pieces().next().unwrap().at().is_some_and(|at| (at.x.0 - x).abs() < 0.3)
}

fn run(program: &Program, arguments: &[&str]) -> (Option<i32>, String) {
    let Output { status, stderr, .. } = program.command(&[&PLAY, arguments].concat()).output().unwrap();
    (status.code(), String::from_utf8_lossy(&stderr).into_owned())
}

/// A phone that sends each connection in turn so many copies of a frame, and hangs up on any more. Returns its address.
fn phone(connections: Vec<(Frame, usize)>) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://me:SECRET@{}/SECRET?user=me@home&pwd=SECRET", listener.local_addr().unwrap());
    let part = |(frame, copies): (Frame, usize)| {
        let mut jpeg = Cursor::new(Vec::new());
        image::DynamicImage::from(frame.rgba()).into_rgb8().write_to(&mut jpeg, image::ImageFormat::Jpeg).unwrap();
        let header = format!("--frame\r\nContent-Type: image/jpeg\r\nContent-Length: {}\r\n\r\n", jpeg.get_ref().len());
        ([header.as_bytes(), jpeg.get_ref(), b"\r\n"].concat(), copies)
    };
    let mut parts = connections.into_iter().map(part).collect::<Vec<_>>().into_iter();
    std::thread::spawn(move || {
        for mut client in listener.incoming().flatten() {
            BufReader::new(&client).lines().map_while(Result::ok).find(String::is_empty);
            let Some((part, copies)) = parts.next() else { continue };
            let _ = client.write_all(b"HTTP/1.0 200 OK\r\nContent-Type: multipart/x-mixed-replace\r\n\r\n");
            let _ = (0..copies).try_for_each(|_| {
                std::thread::sleep(Duration::from_millis(200));
                client.write_all(&part)
            });
        }
    });
    address
}

#[test]
fn a_video_that_is_cut_short_is_played_and_filmed_and_then_named() {
    let program = staged("wait to the end\n");
    film(&program, "game.mov", "-vf fps=4 -movflags +faststart");
    let whole = fs::read(program.path("game.mov")).unwrap();
    fs::write(program.path("game.mov"), &whole[..whole.len() * 13 / 20]).unwrap();
    let (status, message) = run(&program, &["--source", "game.mov", "--record", "out.mp4"]);
    assert!(status == Some(2) && message.contains("game.mov is cut short") && message.contains("9.0 s"), "{message}");
    assert!(ann_is_at(&program, 9.0) && program.path("out.mp4").exists());
    assert!(program.refusal(&["track", "game.mov", "--table", "table.toml"]).contains("game.mov is cut short"));
}

#[test]
fn videos_of_different_rates_and_lengths_are_paired_by_time() {
    let program = staged("");
    film(&program, "fast.avi", "-vf fps=4");
    film(&program, "slow.avi", "-vf fps=2,hflip,vflip -t 5");
    for sources in [["fast.avi", "slow.avi"], ["slow.avi", "fast.avi"]] {
        let lines = program.json(&[&["track", "--table", "table.toml"], &sources[..]].concat());
        assert!((number(&lines.last().unwrap()["time_s"]) - 8.75).abs() < 0.01);
        for line in &lines {
            let time = number(&line["time_s"]);
            assert_eq!(line["warnings"], Value::Array(Vec::new()), "{line}");
            let expected = 5.0 + 4.0 * (time / 3.0).floor();
            assert!(time % 3.0 < 1.0 || (number(&line["markers"][0]["x"]) - expected).abs() < 0.3, "{line}");
        }
    }
}

#[test]
fn a_photograph_beside_a_video_neither_stops_it_nor_pins_its_pieces() {
    for [first, second] in [["game.avi", "frame.bmp"], ["frame.bmp", "game.avi"]] {
        let program = staged("");
        film(&program, "game.avi", "-vf fps=4");
        assert_eq!(run(&program, &["--source", first, "--source", second]), (Some(0), String::new()));
        assert!(ann_is_at(&program, 13.0));
    }
}

#[test]
fn photographs_taken_with_the_phone_on_its_side_are_measured_through_its_lens() {
    let program = staged("");
    let picture = |x| ann_at(x).render().rgba();
    let pictures = [picture(5.0), image::imageops::rotate90(&picture(9.0)), image::imageops::rotate270(&picture(13.0))];
    for (index, picture) in pictures.into_iter().enumerate() {
        program.save(&format!("photos/{index}.bmp"), &Frame::from_rgba(picture, Duration::ZERO));
    }
    let events = program.json(&[&PLAY[..], &["--source", "photos", "--lens", "lens.yml"]].concat());
    assert!(events.iter().filter(|line| line["event"] == "moved").count() == 2 && ann_is_at(&program, 13.0));
    let turned = program.track(&["photos/1.bmp", "--table", "table.toml", "--lens", "lens.yml"]);
    assert_eq!(turned[0].len(), 2);
}

#[test]
fn an_export_does_not_replace_a_source_even_if_brikscope_made_it() {
    let program = staged("");
    film(&program, "game.mp4", "-vf fps=1");
    battle::files::write(&program.path("made.mp4"), &fs::read(program.path("game.mp4")).unwrap()).unwrap();
    assert_eq!(run(&program, &["--source", "made.mp4"]).0, Some(0));
    assert!(program.refusal(&["export", "fight", "--video", "made.mp4"]).contains("source"));
}

#[test]
fn a_time_lapse_loses_no_move() {
    let program = staged("");
    let lapse = "-vf fps=1,settb=1/30,setpts=N -r 30 -movflags use_metadata_tags -metadata com.android.capture.fps=1";
    film(&program, "lapse.mov", lapse);
    let events = program.json(&[&PLAY[..], &["--source", "lapse.mov"]].concat());
    assert_eq!(events.iter().filter(|line| line["event"] == "moved").count(), 2, "{events:?}");
}

#[test]
fn a_stream_that_drops_is_rejoined_and_its_password_is_kept_nowhere_in_the_battle() {
    let program = staged("wait 8\n");
    let address = phone(vec![(ann_at(5.0).render(), 10), (ann_at(9.0).render(), usize::MAX)]);
    let (status, message) = run(&program, &["--source", &address]);
    assert!(status == Some(0) && message.contains("reconnecting") && message.contains("is back"), "{message}");
    assert!(ann_is_at(&program, 9.0));
    let log = fs::read_to_string(program.path("fight").join(LOG_FILE)).unwrap();
    assert!(log.contains("127.0.0.1") && !log.contains("SECRET") && !message.contains("SECRET"));
}

#[test]
fn a_stream_that_never_comes_back_stops_the_orders() {
    let program = staged("wait 8\nsay Too late\n");
    let (status, message) = run(&program, &["--source", &phone(vec![(ann_at(5.0).render(), 3)])]);
    assert!(status == Some(1) && message.contains("had not come back"), "{message}");
    assert!(!fs::read_to_string(program.path("fight").join(LOG_FILE)).unwrap().contains("Too late"));
}

#[test]
fn no_message_repeats_a_password_however_the_address_is_mistyped_or_misplaced() {
    let (program, address) = (staged(""), phone(Vec::new()));
    let bare = address.strip_prefix("http://").unwrap();
    for typed in ["http://", "rtsp://", "rtmp://", "http:/", "http//", ""].map(|scheme| format!("{scheme}{bare}")) {
        let flag = format!("--source={typed}");
        for arguments in [
            &["track", &typed, "--table", "table.toml"][..],
            &["track", "frame.bmp", "--table", &typed],
            &["play", "fight", "--orders", "a.orders", &flag],
            &["play", "fight", &typed],
            &["detect", &typed],
        ] {
            let message = program.refusal(arguments);
            assert!(message.contains("127.0.0.1") && !message.contains("SECRET"), "{message}");
        }
    }
}

#[cfg(unix)]
#[test]
fn the_users_folders_stay_out_of_the_log_and_of_messages() {
    use std::os::unix::fs::PermissionsExt;

    let program = staged("");
    let user = program.path("frame.bmp").parent().unwrap().to_str().unwrap().to_owned();
    assert_eq!(run(&program, &["--source", "frame.bmp"]).0, Some(0));
    assert!(!fs::read_to_string(program.path("fight").join(LOG_FILE)).unwrap().contains(&user));
    let [kept] = &crate::staging::entries(&program.path("home/sources"))[..] else { panic!("one source was given") };
    assert_eq!(fs::metadata(kept).unwrap().permissions().mode() & 0o777, 0o600);

    let mut missing = program.command(&["track", &format!("{user}/gone.mp4"), "--table", "table.toml"]);
    assert!(crate::program::refusal(missing.env("HOME", &user)).contains("cannot read ~/gone.mp4"));
}

#[cfg(unix)]
#[test]
fn a_reader_that_is_killed_is_not_blamed_on_the_file_or_the_orders() {
    use std::os::unix::fs::PermissionsExt;

    let program = staged("wait to the end\n");
    film(&program, "game.avi", "-vf fps=1");
    fs::write(program.path("doomed"), "#!/bin/sh\nffmpeg \"$@\"\nkill -9 $$\n").unwrap();
    fs::set_permissions(program.path("doomed"), fs::Permissions::from_mode(0o755)).unwrap();
    let mut play = program.command(&[&PLAY[..], &["--source", "game.avi"]].concat());
    let output = play.env("BRIKSCOPE_FFMPEG", program.path("doomed")).output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(1) && message.contains("ffmpeg was killed"), "{message}");
}
