//! Too much, too often, too many, and nonsense.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;

use battle::Command;
use brikscope_tests::footage::PICTURE;
use rules::{Action, Order, verbs};
use serde_json::json;
use server::Guest;

use crate::host::{BLUE, Host, RED, SKIRMISH};

/// Opens a connection, and sends the head of a request that follows a guest's link.
fn begin(host: &Host, method: &str, guest: Guest, path: &str, headers: &str) -> TcpStream {
    let secret = host.url(guest).rsplit('/').next().unwrap().to_owned();
    let mut stream = TcpStream::connect(host.address()).unwrap();
    stream.write_all(format!("{method} /{secret}{path} HTTP/1.1\r\nHost: x\r\n{headers}\r\n").as_bytes()).ok();
    stream
}

fn status_line(stream: &TcpStream) -> String {
    let mut line = String::new();
    BufReader::new(stream).read_line(&mut line).ok();
    line
}

#[test]
fn a_body_over_the_limit_is_refused_before_it_is_sent() {
    let host = Host::after(SKIRMISH);
    for (guest, path, length, status) in [
        (RED, "/photo/close-up", 25_000_001, "413"),
        (RED, "/act", 4097, "413"),
        (Guest::Watcher, "/photo/close-up", 1000, "403"),
    ] {
        let line = status_line(&begin(&host, "POST", guest, path, &format!("Content-Length: {length}\r\n")));
        assert!(line.contains(status), "{path}: {line}");
    }
}

#[test]
fn nonsense_is_refused_and_the_seat_plays_on() {
    let host = Host::after(SKIRMISH);
    let mut red = host.page(RED);
    let (screen, story) = (red.screen, red.view["story"].clone());
    let wild = json!({ "size": [-5, 1e30], "zoom": 0, "pan": [1e300, -1e300] });
    for (id, at) in [[1e38, -1e38], [0.0, 0.0]].into_iter().enumerate() {
        let act = json!({ "screen": screen, "id": id, "story": story, "kind": "tap", "look": wild, "at": at });
        red.post("/act", act.to_string().as_bytes()).unwrap();
    }
    let look = json!({ "screen": screen, "id": 9, "story": story, "kind": "look", "look": wild, "steered": true });
    assert_eq!(red.post("/act", look.to_string().as_bytes()).unwrap().status, 200);
    let dice = json!({ "screen": screen, "id": 10, "story": story, "kind": "dice" }).to_string();
    for body in [b"{".as_slice(), b"[]", b"\xff", dice.as_bytes()] {
        assert!((400..500).contains(&red.post("/act", body).unwrap().status));
    }
    let refusal = red.post("/photo/close-up", b"no picture").unwrap();
    assert!(refusal.status == 422 && refusal.text().contains("photograph"), "{}", refusal.text());
    assert!(!host.battle().folder().join(media::CLOSE_UPS).exists());
    red.next_view().unwrap();
    assert_eq!(red.press("End turn").unwrap().status, 200);
}

#[test]
fn a_close_up_that_is_sent_twice_is_kept_once_and_a_flood_is_refused() {
    let host = Host::after(SKIRMISH);
    let (red, photo) = (host.page(RED), std::fs::read(PICTURE).unwrap());
    assert_eq!([0, 1].map(|_| red.post("/photo/close-up", &photo).unwrap().status), [200, 200]);
    let kept = std::fs::read_dir(host.battle().folder().join(media::CLOSE_UPS)).unwrap().count();
    assert_eq!((kept, host.battle().close_ups().len()), (1, 1));
    assert!((0..60).any(|_| red.post("/photo/close-up", b"").unwrap().status == 429));
    assert_eq!(host.page(BLUE).post("/photo/close-up", &photo).unwrap().status, 200);
}

#[test]
fn one_device_gets_only_so_many_connections() {
    let host = Host::after(SKIRMISH);
    let open = || begin(&host, "GET", Guest::Watcher, "/files/watch.js", "");
    let held: Vec<TcpStream> = (0..97).map(|_| open()).collect();
    assert!(held[..96].iter().all(|stream| status_line(stream).contains("200")));
    assert_eq!((&held[96]).read(&mut [0]).unwrap_or(0), 0);
}

#[test]
fn a_client_that_stops_reading_holds_up_nobody() {
    let host = Host::after(SKIRMISH);
    let mut stalled = begin(&host, "GET", Guest::Watcher, "/view?screen=0&after=0", "");
    // Far more than the system will buffer.
    let secret = host.url(Guest::Watcher).rsplit('/').next().unwrap().to_owned();
    stalled
        .write_all(format!("GET /{secret}/files/bold.otf HTTP/1.1\r\nHost: x\r\n\r\n").repeat(100).as_bytes())
        .unwrap();
    let mut watcher = host.page(Guest::Watcher);
    for side in ["Blue", "Red", "Blue"] {
        host.session.send(Command::Declare(Action::from(Order::new(verbs::END_TURN)).anyway())).wait().unwrap();
        watcher.next_view().unwrap();
        assert!(watcher.view["parts"]["top"].as_str().unwrap().contains(&format!("· {side}")));
    }
}
