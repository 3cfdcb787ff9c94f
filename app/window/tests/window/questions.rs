//! Opening a battle that names a source, or that was being recorded.

use std::fs;
use std::io::Write;
use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use battle::{Battle, CameraRecord, Command, LOG_FILE, Rig, RigCamera};
use brikscope_window::Start;
use calibration::Table;

use crate::host::{House, TABLE, bare_table, scripted};
use crate::player::Player;

const ASKED: &str = "was not set up on this computer";

/// A phone that streams the bare table behind a password. Returns its address, and a count of its connections.
fn phone() -> (String, Arc<AtomicUsize>) {
    let (listener, connections) = (TcpListener::bind("127.0.0.1:0").unwrap(), Arc::new(AtomicUsize::new(0)));
    let address = format!("http://me:SECRET@{}/video?pwd=SECRET", listener.local_addr().unwrap());
    let (mut jpeg, counted) = (std::io::Cursor::new(Vec::new()), Arc::clone(&connections));
    let picture = image::DynamicImage::from(bare_table(10.0).render().rgba()).into_rgb8();
    picture.write_to(&mut jpeg, image::ImageFormat::Jpeg).unwrap();
    let part = [b"--frame\r\nContent-Type: image/jpeg\r\n\r\n", &jpeg.into_inner()[..], b"\r\n"].concat();
    std::thread::spawn(move || {
        for mut client in listener.incoming().flatten() {
            counted.fetch_add(1, Ordering::SeqCst);
            let mut sent = client.write_all(b"HTTP/1.0 200 OK\r\nContent-Type: multipart/x-mixed-replace\r\n\r\n");
            while sent.is_ok() {
                sent = client.write_all(&part);
                std::thread::sleep(Duration::from_millis(200));
            }
        }
    });
    (address, connections)
}

/// A battle under way whose log names `source` whole, as version 0.1.0 did.
fn naming(house: &House, source: &str) -> PathBuf {
    let folder = house.path("battle");
    let mut battle = scripted(&folder, "freeplay", "side Red\nspawn Ann for Red at 5,5\n");
    let cameras = vec![RigCamera { source: source.to_owned(), ..RigCamera::default() }];
    battle.run(Command::SetRig(Rig::new(Table::standard(TABLE), cameras))).unwrap();
    folder
}

fn open(home: &Path, battle: &Path) -> Player {
    let start = Start { home: Some(home.to_owned()), battle: Some(battle.to_owned()), ..Start::default() };
    Player::open(start, egui::vec2(1280.0, 720.0))
}

fn sees_table(player: &mut Player, battle: &Path) {
    player.wait_until("the table", |_| Battle::read(battle).unwrap().camera().is_some());
}

#[test]
fn a_received_battle_connects_only_once_the_player_agrees() {
    let (house, (address, connections)) = (House::new(), phone());
    let (home, battle) = (house.path("home"), naming(&house, &address));
    let mut player = open(&home, &battle);
    assert!(player.sees(ASKED) && player.sees("http://127.0.0.1:") && !player.sees("SECRET"));
    player.press(egui::Key::U);
    assert_eq!(Battle::read(&battle).unwrap().game().pieces().count(), 1, "keys do not play on behind the question");
    player.click("Set up a camera");
    player.expect("What looks at the table?");
    player.expect("No webcam is plugged in");
    assert!(!player.sees("Remove"));
    drop(player);
    assert_eq!(connections.load(Ordering::SeqCst), 0);

    let mut player = open(&home, &battle);
    player.click("Open it");
    sees_table(&mut player, &battle);
    drop(player);
    assert!(!open(&home, &battle).sees(ASKED));
}

#[test]
fn a_players_own_stream_goes_on_unasked_and_its_password_stays_at_home() {
    let (house, (address, _)) = (House::new(), phone());
    let mut player = house.start();
    player.begin_battle("freeplay");
    player.type_in("Stream address", &address);
    player.click("Next: print");
    player.click("Next: table");
    player.expect("Found a table");
    player.vouch_for_the_printer();
    for button in ["Next: check", "Next: tape", "Next: armies"] {
        player.click(button);
    }
    let battle = house.battle().folder().to_owned();
    sees_table(&mut player, &battle);
    drop(player);
    assert!(!fs::read_to_string(battle.join(LOG_FILE)).unwrap().contains("SECRET"));
    assert!(!open(&house.path("home"), &battle).sees(ASKED));

    let guest = open(&house.path("guest"), &battle);
    assert!(guest.sees("This battle's camera is elsewhere") && !guest.sees("Open it"));
}

#[cfg(unix)]
#[test]
fn no_way_out_of_a_battles_folder_is_taken_unasked() {
    for (source, is_asked) in
        [("../room.png", true), ("link.png", true), ("album", true), ("camera:0", true), ("table.png", false)]
    {
        let house = House::new();
        let (battle, room) = (naming(&house, source), house.photo("room.png", &bare_table(10.0).render()));
        fs::create_dir(battle.join("album")).unwrap();
        for link in ["link.png", "album/1.png"] {
            std::os::unix::fs::symlink(&room, battle.join(link)).unwrap();
        }
        fs::copy(&room, battle.join("table.png")).unwrap();
        let mut player = open(&house.path("home"), &battle);
        assert_eq!(player.sees(ASKED), is_asked, "{source}");
        if is_asked {
            player.click("Go on without it");
            player.expect("The camera is lost");
            assert!(Battle::read(&battle).unwrap().camera_records().is_empty());
        } else {
            sees_table(&mut player, &battle);
        }
    }
}

#[test]
fn a_battle_that_was_closed_while_recording_offers_to_go_on() {
    let (house, (address, _)) = (House::new(), phone());
    let (home, battle) = (house.path("home"), naming(&house, &address));
    let filmed = || {
        Battle::read(&battle)
            .unwrap()
            .camera_records()
            .iter()
            .filter(|it| matches!(it.1, CameraRecord::Footage(_)))
            .count()
    };
    let mut player = open(&home, &battle);
    player.click("Open it");
    sees_table(&mut player, &battle);
    player.expect("Record");
    player.click("Record");
    player.wait_until("footage", |_| filmed() == 1);
    drop(player);

    let mut player = open(&home, &battle);
    player.click("Go on recording");
    player.wait_until("more footage", |_| filmed() == 2);
    player.click("Stop recording");
    drop(player);
    assert!(!open(&home, &battle).sees("Go on recording"));
}
