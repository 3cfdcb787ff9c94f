//! The threads behind the window, run without it.

use std::time::{Duration, Instant};
use std::{fs, thread};

use battle::{Battle, CameraRecord, Command, Home, Rig, RigCamera};
use brikscope_tests::footage::{PICTURE, convert};
use live::Session;
use rules::Settings;
use tempfile::TempDir;
use vision::FeedState;

/// A new battle that watches `table.mp4`: a quarter of an hour of the sample table, if it is `filmed`.
fn session(filmed: bool) -> (TempDir, Session) {
    let folder = TempDir::new().unwrap();
    let mut battle = Battle::create(folder.path(), Settings::new("freeplay"), 0).unwrap();
    if filmed {
        let second = folder.path().join("second.mp4");
        convert("-loop 1 -r 2", PICTURE, "-t 1 -vf scale=960:-2 -preset ultrafast -pix_fmt yuv420p", &second).unwrap();
        convert("-stream_loop 900", second, "-c copy", &folder.path().join("table.mp4")).unwrap();
    }
    let cameras = vec![RigCamera { source: "table.mp4".to_owned(), ..RigCamera::default() }];
    battle.run(Command::SetRig(Rig { cameras, ..live::rig_for(&battle, None, None).unwrap() })).unwrap();
    (folder, start(battle))
}

fn start(battle: Battle) -> Session {
    let home = Home::at(battle.folder().join("home"));
    Session::new(battle, home, || ())
}

fn wait_until(what: &str, holds: impl Fn() -> bool) {
    let began = Instant::now();
    while !holds() {
        assert!(began.elapsed() < Duration::from_mins(2), "gave up waiting until {what}");
        thread::sleep(Duration::from_millis(20));
    }
}

fn footage(battle: &Battle) -> Vec<(Duration, String)> {
    let files = battle.camera_records().iter().filter_map(|(start, take)| match take {
        CameraRecord::Footage(file) => Some((*start, file.clone())),
        _ => None,
    });
    files.collect()
}

fn record_a_little(session: &Session) {
    let files = footage(&session.snapshot()).len();
    session.set_recording(true);
    wait_until("footage starts", || footage(&session.snapshot()).len() > files);
    let serial = session.picture().map_or(0, |picture| picture.serial);
    wait_until("more frames come", || session.picture().is_some_and(|picture| picture.serial > serial + 2));
}

#[test]
fn footage_of_two_evenings_lies_end_to_end_on_the_logs_clock() {
    let (folder, first) = session(true);
    wait_until("the table is found", || first.snapshot().camera().is_some());
    record_a_little(&first);
    drop(first);
    record_a_little(&start(Battle::open(folder.path()).unwrap()));

    let files = footage(&Battle::open(folder.path()).unwrap());
    let lengths: Vec<_> =
        files.iter().map(|(_, file)| media::footage_length(&folder.path().join(file)).unwrap()).collect();
    assert!(files.len() == 2 && lengths.iter().all(|length| !length.is_zero()), "{files:?}");
    assert!(files[0].0 + lengths[0] <= files[1].0 + Duration::from_millis(1), "{files:?} {lengths:?}");
}

#[test]
fn a_recording_that_cannot_be_written_says_so_and_play_goes_on() {
    let (folder, session) = session(true);
    fs::write(folder.path().join("footage"), "in the way").unwrap();
    session.set_recording(true);
    wait_until("the failure is shown", || session.health().trouble.is_some());
    assert!(!session.is_recording() && session.health().trouble.unwrap().starts_with("Recording has stopped"));

    let serial = session.picture().map_or(0, |picture| picture.serial);
    wait_until("more frames come", || session.picture().is_some_and(|picture| picture.serial > serial));
    session.send(Command::Star).wait().unwrap();
    assert_eq!(Battle::read(folder.path()).unwrap().stars().len(), 1);
}

#[test]
fn a_source_that_has_gone_is_named_and_play_goes_on() {
    let (folder, session) = session(false);
    let names_it = |state: &FeedState| matches!(state, FeedState::Failed(why) if why.contains("table.mp4"));
    wait_until("the source is named", || session.health().feeds.iter().any(|feed| names_it(&feed.state)));
    session.send(Command::Star).wait().unwrap();
    assert_eq!(Battle::read(folder.path()).unwrap().stars().len(), 1);
}
