use std::fs;
use std::io::{Read, Write};

use brikscope_vision::{Feed, FeedState, Source};
use tempfile::TempDir;

use crate::servers::{Transport, jpeg, mjpeg, request, rtsp, serve};
use crate::support::{PATIENCE, assert_card, card, encode, eventually, failure};

#[test]
fn bad_frames_in_an_mjpeg_stream_are_dropped_and_counted() {
    let good = jpeg(&card(320, 240));
    let bad = [b"not a picture".to_vec(), good[..good.len() / 2].to_vec(), Vec::new()];
    let mut parts = vec![good.clone(); 3];
    parts.extend(bad.into_iter().flat_map(|bad| [bad, good.clone()]));
    let mut source = Source::open(&serve("http://", move |client| mjpeg(client, &parts))).unwrap();
    let frames: Vec<_> = std::iter::from_fn(|| source.next_frame().unwrap()).collect();
    frames.iter().for_each(assert_card);
    assert_eq!((frames.len(), source.damaged()), (6, 3));
}

#[test]
fn each_camera_apps_dialect_of_mjpeg_is_understood() {
    for (content_type, part_header) in [
        ("multipart/x-mixed-replace;boundary=--cut", "--cut\r\nContent-type: image/jpeg\r\nContent-length: LENGTH"),
        ("multipart/x-mixed-replace", "--cut\r\nContent-Type: image/jpeg"),
        ("multipart/x-mixed-replace; boundary=another", "--cut\r\nContent-Type: image/jpeg"),
        ("multipart/x-mixed-replace; boundary=cut", "cut\r\nContent-Type: image/jpeg"),
        ("multipart/x-mixed-replace; boundary=cut", "--cut\r\nContent-Type: image/jpeg"),
        ("multipart/x-mixed-replace; boundary=\"cut\"", "\r\n--cut\r\nX-Timestamp: 1.5\r\nContent-Type: image/jpeg"),
    ] {
        let address = serve("http://", move |mut client| {
            request(client);
            write!(client, "HTTP/1.0 200 OK\r\nContent-Type: {content_type}\r\n\r\n")?;
            let picture = jpeg(&card(160, 96));
            let header = part_header.replace("LENGTH", &picture.len().to_string());
            client.write_all(&[header.as_bytes(), b"\r\n\r\n", &picture, b"\r\n"].concat().repeat(4))
        });
        let mut source = Source::open(&address).unwrap();
        (0..3).for_each(|_| assert_card(&source.next_frame().unwrap().expect(part_header)));
    }
}

#[test]
fn a_phone_that_is_turned_gives_frames_of_the_new_shape() {
    let parts = [(160, 96), (160, 96), (96, 160), (96, 160)].map(|(width, height)| jpeg(&card(width, height)));
    let mut source = Source::open(&serve("http://", move |client| mjpeg(client, &parts))).unwrap();
    let frames: Vec<_> = std::iter::from_fn(|| source.next_frame().unwrap()).collect();
    frames.iter().for_each(assert_card);
    assert_eq!(frames.iter().map(|frame| frame.size().width).collect::<Vec<_>>(), [160, 160, 96, 96]);
}

#[test]
fn a_stream_that_falls_silent_is_reported_and_rejoined() {
    let parts = vec![jpeg(&card(160, 96)); 10];
    let feed = Feed::start(serve("http://", move |mut client| {
        mjpeg(client, &parts)?;
        client.read(&mut [0]).map(drop)
    }));
    eventually(|| feed.status().state == FeedState::Stalled);
    let before = feed.next(PATIENCE).unwrap();
    eventually(|| matches!(feed.status().state, FeedState::Reconnecting(_)));
    eventually(|| feed.status().state == FeedState::Running);
    assert!(feed.next(PATIENCE).unwrap().time() > before.time());
}

#[test]
fn an_rtsp_stream_is_decoded_over_whichever_transport_it_has() {
    let folder = TempDir::new().unwrap();
    encode("-frames:v 60 -g 5 -bf 0 -pix_fmt yuv420p", &folder.path().join("phone.h264"));
    let h264 = fs::read(folder.path().join("phone.h264")).unwrap();
    for transport in [Transport::Tcp, Transport::Udp] {
        let h264 = h264.clone();
        let mut source = Source::open(&serve("rtsp://", move |client| rtsp(client, &h264, transport))).unwrap();
        (0..10).for_each(|_| assert_card(&source.next_frame().unwrap().unwrap()));
    }
}

#[test]
fn a_refusal_is_passed_on_without_the_password() {
    let address = serve("http://host:secret@", |mut client| {
        request(client);
        client.write_all(b"HTTP/1.1 404 Not Found\r\nContent-Length: 0\r\n\r\n")
    });
    let message = failure(&address);
    assert!(message.contains("404") && message.contains("127.0.0.1") && !message.contains("secret"), "{message}");
}

#[test]
fn a_server_that_repeats_the_address_cannot_put_it_in_a_message() {
    for scheme in ["http", "rtsp"] {
        let address = serve(&format!("{scheme}://me:secret@"), move |mut client| {
            let asked = request(client).join(" ");
            write!(client, "{}/1.0 403 {asked}\r\nCSeq: 1\r\nContent-Length: 0\r\n\r\n", scheme.to_uppercase())
        });
        let address = format!("{address}/secret?user=me@home&pwd=it's: secret");
        let message = failure(&address);
        assert!(message.contains("127.0.0.1") && !message.contains("secret"), "{message}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn the_address_reaches_the_camera_whole_and_is_in_no_programs_arguments() {
    let (sender, requests) = std::sync::mpsc::channel();
    let address = serve("rtsp://", move |mut client| {
        sender.send(request(client)).unwrap();
        client.read(&mut [0]).map(drop)
    });
    let query = format!("?pwd=it's-{}", rand::random::<u64>());
    let _source = Source::open(&format!("{address}{query}").parse().unwrap()).unwrap();
    assert_eq!(requests.recv_timeout(PATIENCE).unwrap()[0], format!("OPTIONS {address}{query} RTSP/1.0"));
    let threads = fs::read_dir("/proc/self/task").unwrap();
    let children: String =
        threads.filter_map(|thread| fs::read_to_string(thread.ok()?.path().join("children")).ok()).collect();
    let arguments = children.split_whitespace().filter_map(|id| fs::read_to_string(format!("/proc/{id}/cmdline")).ok());
    let arguments: String = arguments.collect();
    assert!(arguments.contains("ffmpeg") && !arguments.contains(&query), "{arguments}");
}
