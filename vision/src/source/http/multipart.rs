//! The parts of an MJPEG stream, in each camera app's dialect.

use std::io::{self, BufRead, Read};

/// The most bytes in one picture from a network camera.
pub(super) const LARGEST_PICTURE: u64 = 64 << 20;

pub(super) struct Parts<R> {
    body: R,
    /// With no dashes before it, since apps disagree on how many there are. It is empty if none was stated.
    boundary: Vec<u8>,
    /// Whether a boundary has come. The first is believed over the stated one, which some apps get wrong.
    has_begun: bool,
    /// Whether the last thing read was a boundary.
    is_at_headers: bool,
}

impl<R: BufRead> Parts<R> {
    pub(super) fn new(body: R, boundary: &str) -> Self {
        let boundary = boundary.trim_matches(['"', ' ']).trim_start_matches('-').into();
        Self { body, boundary, has_begun: false, is_at_headers: false }
    }

    /// The next part's bytes, or `None` at the end.
    pub(super) fn next(&mut self) -> io::Result<Option<Vec<u8>>> {
        if !self.is_at_headers {
            self.until_boundary()?;
        }
        self.is_at_headers = false;
        let mut length = None;
        loop {
            let mut line = Vec::new();
            if (&mut self.body).take(LARGEST_PICTURE).read_until(b'\n', &mut line)? == 0 {
                return Ok(None);
            }
            match String::from_utf8_lossy(&line).split_once(':') {
                Some((name, value)) if name.eq_ignore_ascii_case("content-length") => {
                    length = value.trim().parse().ok()
                }
                Some(_) => {}
                None => break,
            }
        }
        let Some(length) = length else { return self.until_boundary().map(Some) };
        let mut part = Vec::new();
        (&mut self.body).take(LARGEST_PICTURE.min(length)).read_to_end(&mut part)?;
        Ok(Some(part))
    }

    /// Reads up to the end of the next boundary's line. Some apps put no line break before it.
    fn until_boundary(&mut self) -> io::Result<Vec<u8>> {
        let (mut bytes, mut body) = (Vec::new(), (&mut self.body).take(LARGEST_PICTURE));
        while !self.is_at_headers {
            let start = bytes.len();
            if body.read_until(b'\n', &mut bytes)? == 0 {
                break;
            }
            let line = bytes[start..].trim_ascii_end();
            if !self.has_begun && line.starts_with(b"--") && line.is_ascii() {
                self.boundary = line.to_vec();
            }
            self.is_at_headers = !self.boundary.is_empty() && line.ends_with(&self.boundary);
        }
        self.has_begun = true;
        Ok(bytes)
    }
}
