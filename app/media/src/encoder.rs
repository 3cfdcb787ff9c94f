//! Timed pictures into ffmpeg.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, Command, ExitStatus, Stdio};
use std::thread::JoinHandle;

use calibration::PictureSize;

use crate::Error;

/// What ffmpeg, x264 and the system say when the disk or the memory runs out.
const NO_SPACE: [&str; 3] = ["No space left", "quota exceeded", "File too large"];
const NO_MEMORY: [&str; 3] = ["malloc", "Cannot allocate memory", "Out of memory"];
/// ffmpeg exits with this after a signal that it could catch.
const INTERRUPTED: i32 = 255;

/// A running ffmpeg that takes I420 pictures, each with its own time. Dropping it unfinished stops it.
///
/// The pictures travel as IVF, the smallest container that carries times, so a picture that stays costs nothing.
pub(crate) struct Encoder {
    child: Child,
    input: Option<ChildStdin>,
    complaints: Option<JoinHandle<Vec<String>>>,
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
        let mut command = system::ffmpeg::command()?;
        command.args("-nostdin -y -loglevel error -probesize 32 -analyzeduration 0 -f ivf -i pipe:0".split(' '));
        output(&mut command);
        let spawned = command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped()).spawn();
        let mut child = spawned.map_err(|cause| Error::Encode { path: name.to_owned(), cause: cause.to_string() })?;
        let complaints = child.stderr.take().map(system::ffmpeg::complaints);
        let mut encoder = Self { input: child.stdin.take(), child, complaints, name: name.to_owned() };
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
        let status = self.child.wait().map_err(|cause| self.failure(cause.to_string()))?;
        let complaints = self.complaints.take().and_then(|reader| reader.join().ok()).unwrap_or_default();
        outcome(status, &complaints, self.name.clone())
    }

    fn failure(&self, cause: String) -> Error {
        Error::Encode { path: self.name.clone(), cause }
    }
}

/// Whether ffmpeg wrote `path` whole, and if not, what is to blame.
fn outcome(status: ExitStatus, complaints: &[String], path: PathBuf) -> Result<(), Error> {
    let says = |phrases: &[&str]| complaints.iter().any(|line| phrases.iter().any(|phrase| line.contains(phrase)));
    if says(&NO_SPACE) {
        Err(Error::DiskFull { path })
    } else if says(&NO_MEMORY) {
        Err(Error::OutOfMemory { path })
    } else if status.code().is_none_or(|code| code == INTERRUPTED) {
        Err(Error::Killed { path })
    } else if status.success() && !says(&["Error"]) {
        // ffmpeg 5 exits with 0 when only the end of the file cannot be written, but it does complain.
        Ok(())
    } else {
        Err(Error::Encode { path, cause: complaints.first().map_or("it stopped early", String::as_str).to_owned() })
    }
}

impl Drop for Encoder {
    fn drop(&mut self) {
        // Either fails only if ffmpeg has already gone.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::process::ExitStatusExt;

    use super::*;

    #[test]
    fn a_failure_is_blamed_on_its_cause() {
        let (exited, killed) = (|code: i32| ExitStatus::from_raw(code << 8), ExitStatus::from_raw(9));
        for (status, log, blame) in [
            (killed, "", "was stopped"),
            (exited(255), "", "was stopped"),
            (exited(1), "x264 [error]: malloc of size 44040192 failed\nError submitting video frame", "out of memory"),
            (exited(0), "Error writing trailer\nError closing file: No space left on device", "the disk is full"),
            (exited(1), "Unknown encoder 'libx264'", "(Unknown encoder 'libx264'); check that ffmpeg"),
        ] {
            let complaints: Vec<String> = log.lines().map(str::to_owned).collect();
            let message = outcome(status, &complaints, "a.mp4".into()).unwrap_err().to_string();
            assert!(message.contains(blame), "{message}");
        }
    }
}
