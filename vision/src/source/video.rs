//! Video files and network streams, decoded by ffmpeg.

use std::ffi::OsString;
use std::io::Read;
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use super::video_log::{self, Note, Stamp};
use crate::frame::pixels::{Pixels, within_limits};
use crate::{Frame, SourceError, SourceSpec, ffmpeg};

/// Square pixels, an even size, I420 in the source's own range, and times in microseconds.
const FILTERS: &str = "crop=trunc(iw/2)*2:trunc(ih/2)*2:0:0,scale=trunc(iw*sar/2)*2:ih,format=yuv420p|yuvj420p,\
                       settb=AVTB,showinfo=checksum=0";
/// What a file may be. ffmpeg would also play a text file as a teletype, and follow a playlist to other files.
const CONTAINERS: &str = "apng,asf,avi,dv,flv,gif,h264,hevc,image2,ivf,jpeg_pipe,m4v,matroska,mjpeg,mov,mpeg,mpegts,\
                          mpegvideo,mpjpeg,mxf,nut,ogg,pgm_pipe,ppm_pipe,yuv4mpegpipe";
/// Each decoding thread holds frames of its own, and more than this many gain nothing.
const MOST_THREADS: usize = 8;
/// How long a stream may be silent, in microseconds as ffmpeg wants it.
const NETWORK_TIMEOUT: &str = "5000000";
/// How long a stream may talk without sending a picture. Joining H.264 means waiting for a key frame.
const STREAM_PATIENCE: Duration = Duration::from_secs(20);

/// A running ffmpeg, which ends with this value.
pub(super) struct Video {
    spec: SourceSpec,
    child: Child,
    planes: ChildStdout,
    notes: Receiver<Note>,
    start: Duration,
    /// The time of the last frame, once there has been one.
    time: Option<Duration>,
    first_error: Option<String>,
    damaged: u64,
}

impl Video {
    pub(super) fn file(path: &Path, start: Duration) -> Result<Self, SourceError> {
        let mut command = ffmpeg()?;
        command.args(["-threads", &rayon::current_num_threads().min(MOST_THREADS).to_string()]);
        command.args(["-protocol_whitelist", "file", "-format_whitelist", CONTAINERS]);
        if !start.is_zero() {
            command.args(["-ss", &format!("{}us", start.as_micros())]);
        }
        // A name with a colon in it must not be taken for a protocol.
        let mut input = OsString::from("file:");
        input.push(path);
        command.arg("-i").arg(input);
        Self::run(command, SourceSpec::File(path.to_owned()), start)
    }

    pub(super) fn stream(address: &str) -> Result<Self, SourceError> {
        let mut command = ffmpeg()?;
        command.args(["-protocol_whitelist", "http,https,rtp,rtsp,tcp,tls,udp", "-flags", "low_delay"]);
        // The camera is in the room, where the internet's proxy cannot reach it.
        command.env_remove("http_proxy");
        if address.starts_with("rtsp") {
            command.args(["-rtsp_transport", "tcp", "-timeout", NETWORK_TIMEOUT, "-analyzeduration", "500000"]);
        } else {
            // MJPEG carries no times, and ffmpeg would invent 25 frames a second.
            command.args(["-use_wallclock_as_timestamps", "1", "-rw_timeout", NETWORK_TIMEOUT]);
            command.args(["-probesize", "32", "-analyzeduration", "0", "-err_detect", "explode"]);
        }
        command.args(["-i", address]);
        Self::run(command, SourceSpec::Stream(address.to_owned()), Duration::ZERO)
    }

    fn run(mut command: Command, spec: SourceSpec, start: Duration) -> Result<Self, SourceError> {
        let not_started = |cause: String| SourceError::NoFfmpeg { cause: format!("it did not start ({cause})") };
        command.args(["-nostdin", "-nostats", "-loglevel", "repeat+level+info", "-map", "0:V:0", "-vf", FILTERS]);
        command.args(["-fps_mode", "passthrough", "-noautoscale", "-threads", "1", "-f", "rawvideo", "pipe:1"]);
        command.stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().map_err(|cause| not_started(cause.to_string()))?;
        let (Some(planes), Some(log)) = (child.stdout.take(), child.stderr.take()) else {
            return Err(not_started("no pipes".to_owned()));
        };
        let (sender, notes) = mpsc::channel();
        let video = Self { spec, child, planes, notes, start, time: None, first_error: None, damaged: 0 };
        let follower = thread::Builder::new().name("ffmpeg log".to_owned());
        follower.spawn(move || video_log::follow(log, &sender)).map_err(|cause| not_started(cause.to_string()))?;
        Ok(video)
    }

    pub(super) fn next_frame(&mut self) -> Result<Option<Frame>, SourceError> {
        let Some(Stamp { time, size, coding }) = self.next_stamp()? else { return self.end() };
        if !within_limits(size) {
            return Err(SourceError::TooLarge { name: self.spec.name(), size });
        }
        let length = size.area() * 3 / 2;
        let mut planes = Vec::with_capacity(length);
        if !(&mut self.planes).take(length as u64).read_to_end(&mut planes).is_ok_and(|read| read == length) {
            return self.end();
        }
        let time = time.map(|time| self.start + time).max(self.time).unwrap_or(self.start);
        self.time = Some(time);
        Ok(Some(Frame::new(Pixels::from_i420(size, planes, coding), time)))
    }

    pub(super) fn damaged(&self) -> u64 {
        self.damaged
    }

    fn next_stamp(&mut self) -> Result<Option<Stamp>, SourceError> {
        let asked = Instant::now();
        let patience = if self.spec.is_live() { STREAM_PATIENCE } else { Duration::MAX };
        loop {
            match self.notes.recv_timeout(patience.saturating_sub(asked.elapsed())) {
                Ok(Note::Frame(stamp)) => return Ok(Some(stamp)),
                Ok(Note::Damaged) => self.damaged += 1,
                Ok(Note::Error(message)) => _ = self.first_error.get_or_insert(message),
                Err(RecvTimeoutError::Timeout) => return Err(self.failure("it sends no pictures")),
                Err(RecvTimeoutError::Disconnected) => return Ok(None),
            }
        }
    }

    /// Whether the lack of another frame is the end or a failure.
    fn end(&mut self) -> Result<Option<Frame>, SourceError> {
        let succeeded = self.child.wait().is_ok_and(|status| status.success());
        let had_none = self.time.is_none() && self.start.is_zero();
        match &self.first_error {
            Some(message) if message.contains("fps_mode") => {
                Err(SourceError::NoFfmpeg { cause: "this one is older than version 5.1".to_owned() })
            }
            Some(message) if ["matches no streams", "not on whitelist"].iter().any(|words| message.contains(words)) => {
                Err(self.failure("it holds no video"))
            }
            // ffmpeg's messages begin with the address, password and all.
            Some(message) if had_none || !succeeded => {
                Err(self.failure(message.rsplit(": ").next().unwrap_or(message)))
            }
            None if had_none => Err(self.failure("it holds no frames")),
            None if !succeeded => Err(self.failure("ffmpeg stopped early")),
            _ => Ok(None),
        }
    }

    fn failure(&self, cause: &str) -> SourceError {
        let (name, cause) = (self.spec.name(), cause.to_owned());
        match self.time {
            _ if self.spec.is_live() => SourceError::Stream { name, cause },
            Some(_) => SourceError::Damaged { name, cause },
            None => SourceError::NotAVideo { name, cause },
        }
    }
}

impl Drop for Video {
    fn drop(&mut self) {
        // Either fails only if ffmpeg has already gone.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
