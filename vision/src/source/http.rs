//! Phones and network cameras over HTTP, by whatever address their app shows: a stream, a snapshot or a front page.

mod client;
mod front_page;
mod multipart;

use std::io::BufReader;
use std::thread;
use std::time::{Duration, Instant};

use ureq::BodyReader;

use self::client::{Answer, Client, Refusal};
use self::multipart::Parts;
use super::local_network::{is_local, parts};
use super::video::STREAM_TIMEOUT;
use crate::frame::jpeg;
use crate::frame::pixels::Pixels;
use crate::{Frame, SourceError, SourceSpec};

/// The least time from one snapshot to the next. Less would follow hands better, and heat the phone.
const SNAPSHOT_INTERVAL: Duration = Duration::from_millis(200);
/// A picture on a front page that is narrower than this, in pixels, is a logo.
const NARROWEST_SNAPSHOT: u32 = 320;

/// What an address turns out to be.
pub(super) enum Opened {
    Camera(Box<HttpCamera>),
    /// RTSP, H.264, a login by digest, a certificate that must be checked, or anything else.
    ForFfmpeg,
}

/// A camera that sends JPEG pictures.
pub(super) struct HttpCamera {
    /// The source as messages show it.
    name: String,
    client: Client,
    pictures: Pictures,
    opened: Instant,
    damaged: u64,
}

enum Pictures {
    Stream(Parts<BufReader<BodyReader<'static>>>),
    Snapshots { address: String, due: Instant },
}

/// Finds out what `address` is, and starts reading it if it is a camera.
pub(super) fn open(address: &str) -> Result<Opened, SourceError> {
    let (scheme, _, _, path) = parts(address);
    if !(scheme == "http" || (scheme == "https" && is_local(address))) {
        return Ok(Opened::ForFfmpeg);
    }
    let name = SourceSpec::Stream(address.to_owned()).name();
    let (mut client, address) = Client::for_address(address);
    let pictures = match client.get(&address) {
        Ok(Answer::Stream(stream)) => Pictures::Stream(stream),
        Ok(Answer::Picture(_)) => Pictures::Snapshots { address, due: Instant::now() },
        Ok(Answer::Page { address, text }) => {
            search(&mut client, &address, &text).map_err(|refusal| match refusal {
                Refusal::Login => refusal.error(&name),
                _ => SourceError::NoStreamOnPage { name: name.clone() },
            })?
        }
        Ok(Answer::Other) | Err(Refusal::Unsupported) => return Ok(Opened::ForFfmpeg),
        // Some apps have no front page at all.
        Err(refusal @ Refusal::Status(_)) if path.len() <= 1 => {
            search(&mut client, &address, "").map_err(|_| refusal.error(&name))?
        }
        Err(refusal) => return Err(refusal.error(&name)),
    };
    Ok(Opened::Camera(Box::new(HttpCamera { name, client, pictures, opened: Instant::now(), damaged: 0 })))
}

/// The first stream that a front page leads to, or else its largest snapshot.
fn search(client: &mut Client, page: &str, text: &str) -> Result<Pictures, Refusal> {
    let (mut snapshots, mut refusal) = (Vec::new(), Refusal::Unsupported);
    for address in front_page::leads(page, text) {
        match client.get(&address) {
            Ok(Answer::Stream(stream)) => return Ok(Pictures::Stream(stream)),
            Ok(Answer::Picture(bytes)) => {
                snapshots.extend(Frame::decode("", &bytes).ok().map(|frame| (frame.size().width, address)));
            }
            Err(Refusal::Login) => refusal = Refusal::Login,
            Ok(Answer::Page { .. } | Answer::Other) | Err(_) => {}
        }
    }
    let largest = snapshots.into_iter().filter(|(width, _)| *width >= NARROWEST_SNAPSHOT).max();
    largest.map(|(_, address)| Pictures::Snapshots { address, due: Instant::now() }).ok_or(refusal)
}

impl HttpCamera {
    /// The next frame, or `None` when a stream ends.
    pub(super) fn next_frame(&mut self) -> Result<Option<Frame>, SourceError> {
        let asked = Instant::now();
        while asked.elapsed() < STREAM_TIMEOUT {
            let frame = match &mut self.pictures {
                Pictures::Stream(stream) => {
                    match stream.next().map_err(|cause| Refusal::from(cause).error(&self.name))? {
                        Some(part) => streamed_frame(&part),
                        None => return Ok(None),
                    }
                }
                Pictures::Snapshots { address, due } => {
                    thread::sleep(due.saturating_duration_since(Instant::now()));
                    *due = Instant::now() + SNAPSHOT_INTERVAL;
                    match self.client.get(address).map_err(|refusal| refusal.error(&self.name))? {
                        Answer::Picture(bytes) => Frame::decode(&self.name, &bytes).ok(),
                        _ => None,
                    }
                }
            };
            match frame {
                Some(frame) => return Ok(Some(frame.at(self.opened.elapsed()))),
                None => self.damaged += 1,
            }
        }
        Err(SourceError::Stream { name: self.name.clone(), cause: "it sends no pictures".to_owned() })
    }

    pub(super) fn damaged(&self) -> u64 {
        self.damaged
    }
}

fn streamed_frame(part: &[u8]) -> Option<Frame> {
    let part = part.trim_ascii_start();
    let picture = jpeg::complete(part).map(<[u8]>::to_vec).or_else(|| jpeg::with_end_marker(part))?;
    Some(Frame::new(Pixels::from_jpeg(picture)?, Duration::ZERO))
}
