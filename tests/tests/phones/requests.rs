//! What the server shows and does, request by request.

use std::fs;
use std::io::{Read, Write};
use std::net::TcpStream;

use battle::{Command, Rig, RigCamera};
use brikscope_tests::page::Page;
use brikscope_tests::room::{self, HEADROOM_SHARE, NEAR_SIDE};
use live::Keep;
use rules::{Action, Event, Order, SideId, verbs};
use selection::DisplayOptions;
use server::Guest;
use vision::Frame;

use crate::host::{BLUE, Host, RED, SKIRMISH, eventually};

/// Presses a control, and takes the view that follows.
#[track_caller]
fn press(page: &mut Page, words: &str) {
    let answer = page.press(words).unwrap();
    assert_eq!(answer.status, 200, "{}", answer.text());
    page.next_view().unwrap();
}

fn sheet(page: &Page) -> &str {
    page.view["parts"]["sheet"].as_str().unwrap()
}

#[test]
fn nothing_is_served_without_a_secret_and_no_secret_is_stored() {
    let host = Host::after(SKIRMISH);
    let urls = [RED, BLUE, Guest::Watcher].map(|guest| host.url(guest));
    let secrets = urls.each_ref().map(|url| url.rsplit('/').next().unwrap());
    assert!(secrets.iter().all(|secret| secret.len() == 22) && secrets[0] != secrets[1] && secrets[1] != secrets[2]);
    let origin = format!("http://{}", host.address());
    for base in [origin.clone(), format!("{origin}/{}", &secrets[0][..21]), format!("{}x", urls[0])] {
        let stranger = Page::new(&base, 0);
        for path in
            ["/", "/files/seat.js", "/files/page.css", "/view?screen=0&after=0", "/picture?after=0", "/portrait/1"]
        {
            assert_eq!(stranger.get(path).unwrap().status, 404, "{base}{path}");
        }
        assert_eq!(stranger.post("/act", b"").unwrap().status, 404);
    }

    let mut stream = TcpStream::connect(host.address()).unwrap();
    write!(stream, "GET /{} HTTP/1.1\r\nHost: x\r\nConnection: close\r\n\r\n", secrets[2]).unwrap();
    let mut page = String::new();
    stream.read_to_string(&mut page).unwrap();
    for header in ["referrer-policy: no-referrer", "cache-control: no-store", "default-src 'none'"] {
        assert!(page.contains(header), "{page}");
    }
    let mut red = host.page(RED);
    press(&mut red, "End turn");
    let log = fs::read_to_string(host.battle().folder().join(battle::LOG_FILE)).unwrap();
    assert!(log.contains("\"seat\":0") && secrets.iter().all(|secret| !log.contains(secret)));
    assert!(!page.contains(secrets[0]) && !page.contains(secrets[1]));
}

#[test]
fn a_repeated_act_counts_once_and_one_from_a_stale_view_is_refused() {
    let host = Host::after(SKIRMISH);
    let mut red = host.page(RED);
    for words in ["Ann", "Bob", "Tap in dice"] {
        press(&mut red, words);
    }
    let (six, late) = (red.pressing("Die 6", 1).unwrap(), red.pressing("Die 6", 2).unwrap());
    let statuses = [&six, &six, &late].map(|act| red.post("/act", act).unwrap().status);
    assert_eq!(statuses, [200, 200, 409]);
    assert!(host.battle().pending().is_some(), "the second six would have been the damage");

    host.session.send(Command::Finish).wait().unwrap();
    let red = host.page(RED);
    let end_turn = Command::Declare(Action::from(Order::new(verbs::END_TURN)).anyway());
    host.session.send(Command::All(vec![end_turn.clone(), end_turn])).wait().unwrap();
    assert_eq!(red.press("End turn").unwrap().status, 409);
    assert_eq!((host.battle().game().turn().round, host.battle().game().turn().side), (2, Some(SideId(0))));
}

#[test]
fn a_seat_has_no_control_of_another_sides_and_cannot_borrow_one() {
    let host = Host::after(SKIRMISH);
    let (mut red, blue) = (host.page(RED), host.page(BLUE));
    assert!(blue.control("End turn").is_none() && blue.control("Ann").is_none());
    for words in ["End turn", "Ann"] {
        assert_eq!(blue.post("/act", &red.pressing(words, rand::random()).unwrap()).unwrap().status, 409);
    }
    press(&mut red, "Ann");
    assert!(!sheet(&red).contains("By hand") && !sheet(&red).contains("Change stats"));
    press(&mut red, "Bob");
    assert!(!sheet(&red).contains("mark the result") && sheet(&red).contains("to kill"));
    host.server.set_options(DisplayOptions { hide_odds: true, ..DisplayOptions::default() });
    red.next_view().unwrap();
    assert!(!sheet(&red).contains("to kill"));
    assert_eq!(host.count(|event| matches!(event, Event::Attack { .. })), 0);
}

#[test]
fn dice_that_were_tapped_in_for_one_roll_do_not_count_for_the_next() {
    let squads = "side Red\nside Blue\nspawn Red for Red with gyro-rifle at 20,14 count=3 squad=Alpha\n\
                  spawn Blue for Blue at 20,20 count=3 squad=Zulu\ninitiative dice 6 1\nstart anyway";
    let host = Host::after(squads);
    let mut red = host.page(RED);
    for words in ["Alpha", "Blue 1", "Tap in dice", "Die 6", "Die 6", "Die 6", "Die 2"] {
        press(&mut red, words);
    }
    assert!(sheet(&red).contains("2 more"));
    // The host takes the roll back, and rolls the first throw again.
    let action = host.battle().pending().unwrap().action.clone();
    host.session.send(Command::All(vec![Command::Undo, Command::Declare(action)])).wait().unwrap();
    red.next_view().unwrap();
    assert!(sheet(&red).contains("to hit") && !sheet(&red).contains("2 more"), "{}", sheet(&red));
}

#[test]
fn pages_show_the_table_and_not_the_room_even_when_the_host_keeps_it() {
    let host = Host::after(&format!("{SKIRMISH}\nbind Ann to tag 10"));
    host.session.set_keep(Keep::Whole);
    let (battle, watcher) = (host.battle(), host.page(Guest::Watcher));
    let watch = |name: &str, picture: image::RgbaImage| {
        picture.save(battle.folder().join(name)).unwrap();
        let cameras = vec![RigCamera { source: name.to_owned(), ..RigCamera::default() }];
        host.session
            .send(Command::SetRig(Rig { cameras, ..live::rig_for(&battle, None, None).unwrap() }))
            .wait()
            .unwrap();
    };
    let picture = || Some(watcher.get("/picture?after=0").unwrap()).filter(|answer| answer.status == 200);
    watch("table.png", room::picture(&room::scene(NEAR_SIDE)));
    let share =
        room::share(&Frame::decode("the page's", &eventually(picture, || "no picture".to_owned()).bytes).unwrap());
    assert!(share > 0.005 && share < HEADROOM_SHARE, "{share}");
    eventually(|| (watcher.get("/portrait/1").unwrap().status == 200).then_some(()), || "no portrait".to_owned());

    watch("room.png", room::without_table());
    eventually(|| picture().is_none().then_some(()), || "the picture stays".to_owned());
    eventually(|| host.page(Guest::Watcher).view["picture"].is_null().then_some(()), || "no map".to_owned());
}

#[test]
fn closing_ends_the_connections_that_are_open() {
    let host = Host::after(SKIRMISH);
    let mut stream = TcpStream::connect(host.address()).unwrap();
    let path = host.url(Guest::Watcher).replace(&format!("http://{}", host.address()), "");
    let after = host.page(Guest::Watcher).get("/view?screen=0&after=0").unwrap().number.unwrap();
    write!(stream, "GET {path}/view?screen=0&after={after} HTTP/1.1\r\nHost: x\r\n\r\n").unwrap();
    drop(host.server);
    let mut answer = String::new();
    stream.read_to_string(&mut answer).ok();
    assert!(!answer.contains("200 OK") && !answer.contains("204"), "{answer}");
    assert_eq!(std::sync::Arc::strong_count(&host.session), 1);
}
