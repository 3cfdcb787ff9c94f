//! Stand-ins for a phone's camera app, on the loopback interface.

use std::io::{self, BufRead, BufReader, Cursor, Read, Write};
use std::net::{TcpListener, TcpStream, UdpSocket};
use std::thread;
use std::time::Duration;

use brikscope_vision::SourceSpec;
use image::{DynamicImage, ImageFormat, RgbaImage};

const INTERVAL: Duration = Duration::from_millis(40);
const OK: &str = "200 OK";
const SDP: &str = "v=0\r\no=- 0 0 IN IP4 127.0.0.1\r\ns=phone\r\nt=0 0\r\nm=video 0 RTP/AVP 96\r\n\
                   a=rtpmap:96 H264/90000\r\na=control:video\r\n";

pub(crate) fn jpeg(picture: &RgbaImage) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    DynamicImage::from(picture.clone()).into_rgb8().write_to(&mut bytes, ImageFormat::Jpeg).unwrap();
    bytes.into_inner()
}

/// Serves each client in turn, at an address that begins with `prefix`.
pub(crate) fn serve(prefix: &str, talk: impl Fn(&TcpStream) -> io::Result<()> + Send + 'static) -> SourceSpec {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("{prefix}{}/video", listener.local_addr().unwrap());
    // An error here is the client hanging up.
    thread::spawn(move || listener.incoming().for_each(|client| _ = client.and_then(|client| talk(&client))));
    address.parse().unwrap()
}

pub(crate) fn request(client: impl Read) -> Vec<String> {
    BufReader::new(client).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect()
}

/// Sends each part once, as HTTP MJPEG.
pub(crate) fn mjpeg(client: &TcpStream, parts: &[Vec<u8>]) -> io::Result<()> {
    request(client);
    answer_with_mjpeg(client, parts)
}

pub(crate) fn answer_with_mjpeg(mut client: impl Write, parts: &[Vec<u8>]) -> io::Result<()> {
    client.write_all(b"HTTP/1.1 200 OK\r\nContent-Type: multipart/x-mixed-replace; boundary=frame\r\n\r\n")?;
    for part in parts {
        let header = format!("--frame\r\nContent-Type: image/jpeg\r\nContent-Length: {}\r\n\r\n", part.len());
        client.write_all(&[header.as_bytes(), part, b"\r\n"].concat())?;
        thread::sleep(INTERVAL);
    }
    Ok(())
}

/// The only way in which a server will send its packets.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Transport {
    Tcp,
    Udp,
}

/// Answers RTSP up to PLAY, then sends an H.264 stream, one unit a packet.
pub(crate) fn rtsp(mut client: &TcpStream, h264: &[u8], transport: Transport) -> io::Result<()> {
    let socket = UdpSocket::bind("127.0.0.1:0")?;
    loop {
        let lines = request(client);
        let sequence = lines.iter().find(|line| line.starts_with("CSeq")).ok_or(io::ErrorKind::UnexpectedEof)?;
        let ports = lines.iter().find_map(|line| line.split_once("client_port=")).map(|(_, ports)| ports);
        let (status, rest) = match (lines[0].split(' ').next(), transport, ports) {
            (Some("DESCRIBE"), ..) => (OK, format!("Content-Length: {}\r\n\r\n{SDP}", SDP.len())),
            (Some("SETUP"), Transport::Tcp, None) => {
                (OK, "Transport: RTP/AVP/TCP;unicast;interleaved=0-1\r\n\r\n".to_owned())
            }
            (Some("SETUP"), Transport::Udp, Some(ports)) => {
                socket.connect(format!("127.0.0.1:{}", ports.split('-').next().unwrap()))?;
                let own = socket.local_addr()?.port();
                (OK, format!("Transport: RTP/AVP;unicast;client_port={ports};server_port={own}-{own}\r\n\r\n"))
            }
            (Some("SETUP"), ..) => ("461 Unsupported Transport", "\r\n".to_owned()),
            _ => (OK, "\r\n".to_owned()),
        };
        client.write_all(format!("RTSP/1.0 {status}\r\n{sequence}\r\nSession: 1\r\n{rest}").as_bytes())?;
        if lines[0].starts_with("PLAY") {
            break;
        }
    }
    let starts: Vec<usize> = (3..h264.len()).filter(|&at| h264[at - 3..at] == [0, 0, 1]).collect();
    let ends = starts[1..].iter().map(|start| start - 3).chain([h264.len()]);
    let mut clock = 0_u32;
    for (number, unit) in (0_u16..).zip(starts.iter().zip(ends).map(|(&start, end)| &h264[start..end])) {
        let picture = unit[0] & 31 <= 5;
        let length = (12 + unit.len() as u16).to_be_bytes();
        let kind = [0x80, 96 | u8::from(picture) << 7];
        let packet = [&kind[..], &number.to_be_bytes(), &clock.to_be_bytes(), b"test", unit].concat();
        match transport {
            Transport::Tcp => client.write_all(&[b"$\0", &length[..], &packet].concat())?,
            Transport::Udp => _ = socket.send(&packet)?,
        }
        if picture {
            clock += 90 * INTERVAL.as_millis() as u32;
            thread::sleep(INTERVAL);
        }
    }
    Ok(())
}
