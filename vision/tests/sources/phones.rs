//! Phones as cameras, by the address that their app shows.

use std::io::{self, Read, Write};
use std::process::Command;
use std::sync::atomic::{AtomicBool, AtomicU8, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use brikscope_vision::{Feed, FeedState, Frame, Source};
use image::{Rgba, RgbaImage};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::{ServerConfig, ServerConnection, StreamOwned};

use crate::servers::{answer_with_mjpeg, jpeg, request, serve};
use crate::support::{PATIENCE, assert_card, card, eventually, failure};

fn answer(mut client: impl Write, status: &str, headers: &str, body: &[u8]) -> io::Result<()> {
    write!(client, "HTTP/1.1 {status}\r\n{headers}\r\nConnection: close\r\nContent-Length: {}\r\n\r\n", body.len())?;
    client.write_all(body)
}

/// An app with this front page, if any, and a stream at this path. Returns the request's lines.
fn app(mut client: impl Read + Write, page: Option<&str>, stream: &str) -> io::Result<Vec<String>> {
    let lines = request(&mut client);
    match (lines.first().and_then(|line| line.split(' ').nth(1)).unwrap_or_default(), page) {
        ("/", Some(page)) => answer(client, "200 OK", "Content-Type: text/html; charset=utf-8", page.as_bytes()),
        ("/logo.jpg", _) => answer(client, "200 OK", "Content-Type: image/jpeg", &jpeg(&card(64, 64))),
        ("/still.jpg", _) => answer(client, "200 OK", "Content-Type: image/jpeg", &jpeg(&card(640, 480))),
        (path, _) if path == stream => answer_with_mjpeg(client, &vec![jpeg(&card(160, 96)); 3]),
        _ => answer(client, "404 Not Found", "Content-Type: text/plain", b""),
    }?;
    Ok(lines)
}

fn front_page(stream: impl ToString) -> String {
    stream.to_string().replace("/video", "")
}

fn first_frame(address: &str) -> Frame {
    Source::open(&address.parse().unwrap()).unwrap().next_frame().unwrap().unwrap()
}

#[test]
fn a_front_page_is_searched_for_its_stream_and_else_for_its_snapshot() {
    for (page, stream, width) in [
        (Some("<img src='logo.jpg'><img src='/still.jpg'><img src=\"cam/1?size=hd\">"), "/cam/1?size=hd", 160),
        (Some("<script>show('/feeds/rear.mjpg')</script>"), "/feeds/rear.mjpg", 160),
        (Some("<h1>The camera is running</h1>"), "/videofeed", 160),
        (None, "/video", 160),
        (Some("<img src='logo.jpg'><img src='/still.jpg'>"), "none", 640),
    ] {
        let frame = first_frame(&front_page(serve("", move |client| app(client, page, stream).map(drop))));
        assert_card(&frame);
        assert_eq!(frame.size().width, width, "{page:?}");
    }
}

#[test]
fn a_page_with_no_stream_is_named_and_none_of_its_switches_is_touched() {
    let asked = Arc::new(Mutex::new(String::new()));
    let noted = Arc::clone(&asked);
    let address = serve("http://", move |client| {
        let lines = app(client, Some("<img src=logo.jpg><a href='/startvideo'>Record</a>"), "none")?;
        noted.lock().unwrap().push_str(&lines[0]);
        Ok(())
    });
    assert!(failure(front_page(address)).contains("is a web page with no stream"));
    assert!(asked.lock().unwrap().contains("logo.jpg") && !asked.lock().unwrap().contains("startvideo"));
}

#[test]
fn a_snapshot_address_is_polled_on_a_clock_that_starts_at_nought() {
    let shade = AtomicU8::new(0);
    let feed = Feed::start(serve("http://", move |client| {
        request(client);
        let shade = shade.fetch_add(10, Ordering::Relaxed);
        answer(client, "200 OK", "Content-Type: image/jpeg", &jpeg(&RgbaImage::from_pixel(64, 48, Rgba([shade; 4]))))
    }));
    let frames = [(); 4].map(|()| feed.next(PATIENCE).unwrap());
    assert!(frames.is_sorted_by(|one, next| one.time() < next.time() && one.luma()[0] < next.luma()[0]));
    assert!(frames[0].time() < PATIENCE);
    assert_eq!((feed.status().state, feed.status().breaks), (FeedState::Running, 0));
}

#[test]
fn a_phone_that_signs_its_own_certificate_is_trusted_on_the_local_network() {
    let making = "req -x509 -newkey rsa:2048 -nodes -subj /CN=phone -days 1 -keyout -";
    let pem = Command::new("openssl").args(making.split(' ')).output().unwrap().stdout;
    let (certificate, key) =
        (CertificateDer::from_pem_slice(&pem).unwrap(), PrivateKeyDer::from_pem_slice(&pem).unwrap());
    #[expect(deprecated, reason = "it is the one that the product has")]
    let crypto = Arc::new(rustls::crypto::ring::default_provider());
    let config = Arc::new(
        ServerConfig::builder_with_provider(crypto)
            .with_safe_default_protocol_versions()
            .unwrap()
            .with_no_client_auth()
            .with_single_cert(vec![certificate], key)
            .unwrap(),
    );
    let address = serve("https://", move |client| {
        let mut client = StreamOwned::new(ServerConnection::new(Arc::clone(&config)).unwrap(), client);
        match request(&mut client).first() {
            // ffmpeg reads this one, since its type is not stated.
            Some(line) if line.contains("/raw") => {
                answer(client, "200 OK", "Server: phone", &jpeg(&card(160, 96)).repeat(9))
            }
            Some(line) if line.contains("/video") => answer_with_mjpeg(client, &[jpeg(&card(160, 96))]),
            _ => answer(client, "200 OK", "Content-Type: text/html", b"<img src=/video>"),
        }
    });
    for path in ["/", "/video", "/raw"] {
        assert_card(&first_frame(&(front_page(&address) + path)));
    }
    // The same server, by a spelling that does not count as local.
    assert!(failure(address.to_string().replace("127.0.0.1", "127.1")).contains("no picture from"));
}

#[test]
fn a_password_is_sent_only_in_the_way_that_the_camera_asks() {
    for (challenge, login) in
        [("Basic realm=\"a\"", "Basic bWU6cEBzcw=="), ("Digest realm=\"a\", nonce=\"1\"", "Digest ")]
    {
        let address = serve("http://", move |client| {
            match request(client)
                .iter()
                .find_map(|line| line.get(..15)?.eq_ignore_ascii_case("authorization: ").then(|| &line[15..]))
            {
                Some(given) if given.starts_with(login) => answer_with_mjpeg(client, &vec![jpeg(&card(160, 96)); 9]),
                given => {
                    assert!(given.is_none() || login.starts_with("Basic"), "the password went in the clear");
                    answer(client, "401 Unauthorized", &format!("WWW-Authenticate: {challenge}"), b"")
                }
            }
        });
        assert!(failure(&address).contains("wants a user name and password"));
        assert_card(&first_frame(&address.to_string().replace("://", "://me:p%40ss@")));
    }
}

#[test]
fn a_picture_that_stops_changing_is_frozen_until_it_changes() {
    let is_awake = Arc::new(AtomicBool::new(false));
    let seen_awake = Arc::clone(&is_awake);
    let feed = Feed::start(serve("http://", move |mut client| {
        request(client);
        answer_with_mjpeg(client, &[])?;
        for shade in (0..250).step_by(10).cycle() {
            let shade = if seen_awake.load(Ordering::Relaxed) { shade } else { 0 };
            let picture = jpeg(&RgbaImage::from_pixel(64, 48, Rgba([shade; 4])));
            client.write_all(&[b"--frame\r\nContent-Type: image/jpeg\r\n\r\n", &picture[..]].concat())?;
            std::thread::sleep(Duration::from_millis(40));
        }
        Ok(())
    }));
    eventually(|| feed.status().is_frozen);
    assert!(feed.latest().unwrap().time() >= Duration::from_secs(5));
    assert!(feed.status().warning(0).unwrap().to_string().contains("frozen"));
    is_awake.store(true, Ordering::Relaxed);
    eventually(|| !feed.status().is_frozen);
    assert_eq!(feed.status().breaks, 0);
}
