//! Timed pictures into ffmpeg.

use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::thread::{self, JoinHandle};

use calibration::PictureSize;

use crate::Error;

/// H.264 that says its colours are BT.601 in the video range; browsers assume otherwise.
pub(crate) const H264: &str = "-c:v libx264 -pix_fmt yuv420p -colorspace smpte170m -color_primaries bt709 \
                               -color_trc iec61966-2-1 -color_range tv -fps_mode passthrough";

/// `path` as an argument that ffmpeg takes for neither an option nor a protocol.
pub(crate) fn file_argument(path: &Path) -> OsString {
    let mut argument = OsString::from("file:");
    argument.push(path);
    argument
}

/// A running ffmpeg that takes I420 pictures, each with its own time. Dropping it unfinished stops it.
///
/// The pictures travel as IVF, the smallest container that carries times, so a picture that stays costs nothing.
pub(crate) struct Encoder {
    child: Child,
    input: Option<ChildStdin>,
    complaint: Option<JoinHandle<Option<String>>>,
    /// The file as the user knows it.
    name: PathBuf,
}

impl Encoder {
    /// Starts ffmpeg with the pictures as its first input. `output` adds the rest of its arguments.
    pub(crate) fn start(
        name: &Path,
        size: PictureSize,
        ticks_a_second: u32,
        output: impl FnOnce(&mut Command),
    ) -> Result<Self, Error> {
        let mut command = vision::ffmpeg()?;
        command.args("-nostdin -y -loglevel error -probesize 32 -analyzeduration 0 -f ivf -i pipe:0".split(' '));
        output(&mut command);
        let spawned = command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped()).spawn();
        let mut child = spawned.map_err(|cause| Error::Encode { path: name.to_owned(), cause: cause.to_string() })?;
        let complaint = child.stderr.take().map(|log| {
            thread::spawn(|| {
                BufReader::new(log)
                    .split(b'\n')
                    .map_while(Result::ok)
                    .reduce(|first, _| first)
                    .map(|line| String::from_utf8_lossy(&line).trim().to_owned())
            })
        });
        let mut encoder = Self { input: child.stdin.take(), child, complaint, name: name.to_owned() };
        let sides = [size.width as u16, size.height as u16].map(u16::to_le_bytes).concat();
        let clock = [ticks_a_second, 1, 0, 0].map(u32::to_le_bytes).concat();
        encoder.send(&[b"DKIF\0\0\x20\0I420", &sides, &clock])?;
        Ok(encoder)
    }

    /// Adds a picture. Each `tick` must be later than the last.
    pub(crate) fn write(&mut self, planes: &[u8], tick: u64) -> Result<(), Error> {
        let header = [&(planes.len() as u32).to_le_bytes()[..], &tick.to_le_bytes()].concat();
        self.send(&[&header, planes])
    }

    /// Waits for the file to be whole.
    pub(crate) fn finish(mut self) -> Result<(), Error> {
        self.wait()
    }

    fn send(&mut self, parts: &[&[u8]]) -> Result<(), Error> {
        let input = self.input.as_mut().ok_or_else(|| io::Error::from(io::ErrorKind::BrokenPipe));
        match input.and_then(|input| parts.iter().try_for_each(|part| input.write_all(part))) {
            Ok(()) => Ok(()),
            Err(_) => self.wait().and(Err(self.failure("it stopped early".to_owned()))),
        }
    }

    fn wait(&mut self) -> Result<(), Error> {
        self.input = None;
        let succeeded = self.child.wait().is_ok_and(|status| status.success());
        // ffmpeg 5 exits with 0 when only the end of the file cannot be written, but it does complain.
        match self.complaint.take().and_then(|reader| reader.join().ok()).flatten() {
            Some(complaint) if complaint.contains("No space left") => Err(Error::DiskFull { path: self.name.clone() }),
            Some(complaint) if !succeeded || complaint.contains("Error") => Err(self.failure(complaint)),
            None if !succeeded => Err(self.failure("it stopped early".to_owned())),
            _ => Ok(()),
        }
    }

    fn failure(&self, cause: String) -> Error {
        Error::Encode { path: self.name.clone(), cause }
    }
}

impl Drop for Encoder {
    fn drop(&mut self) {
        // Either fails only if ffmpeg has already gone.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
