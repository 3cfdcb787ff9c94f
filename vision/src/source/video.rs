//! Video files and network streams, decoded by ffmpeg.

mod ffmpeg_log;
mod stated_length;

use std::io::{Read, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use system::ffmpeg::{self, Missing, file_argument};

use self::ffmpeg_log::{FrameInfo, LogLine};
use self::stated_length::StatedLength;
use super::local_network::is_local;
use crate::frame::pixels::{Pixels, within_limits};
use crate::{Frame, SourceError, SourceSpec};

/// Square pixels by stretching, an even size, I420 in the source's own range, and times in microseconds.
const FILTERS: &str = "crop=trunc(iw/2)*2:trunc(ih/2)*2:0:0,\
                       scale='trunc(iw*max(sar,1)/2)*2':'trunc(ih/min(sar,1)/2)*2',\
                       format=yuv420p|yuvj420p,settb=AVTB,showinfo=checksum=0";
/// What a file may be. ffmpeg would also play a text file as a teletype, and follow a playlist or a
/// numbered pattern to other files.
const CONTAINERS: &str = "apng,asf,avi,dv,flv,gif,h264,hevc,ivf,jpeg_pipe,m4v,matroska,mjpeg,mov,mpeg,mpegts,\
                          mpegvideo,mpjpeg,mxf,nut,ogg,pgm_pipe,ppm_pipe,yuv4mpegpipe";
/// Each decoding thread holds frames of its own, and more than this many gain nothing.
const MAX_THREADS: usize = 8;
/// How long a stream may be silent, in microseconds as ffmpeg wants it.
const NETWORK_TIMEOUT: &str = "5000000";
/// How long a stream may talk without sending a picture. Joining H.264 means waiting for a key frame.
pub(super) const STREAM_TIMEOUT: Duration = Duration::from_secs(20);
/// ffmpeg's exit status when a signal has asked it to stop.
const EXIT_ON_SIGNAL: i32 = 255;
/// How many frames may still come out of the decoder after ffmpeg has met the place where a file breaks off.
const FRAMES_IN_FLIGHT: u64 = 48;
/// A file that lacks no more than this of its stated length has lost nothing that matters.
const NEGLIGIBLE_LOSS: Duration = Duration::from_millis(100);
/// Playing rate over capture rate in a time-lapse. Ordinary video states a capture rate too, a little off its own.
const LAPSE_SPEEDS: std::ops::RangeInclusive<f64> = 1.2..=100_000.0;
/// The lowest capture rate of slow motion. Below it, fewer frames than stated mean only that the light was dim.
const SLOW_MOTION_FPS: f64 = 100.0;

/// A running ffmpeg, which ends with this value.
pub(super) struct Video {
    spec: SourceSpec,
    child: Child,
    planes: ChildStdout,
    log_lines: Receiver<LogLine>,
    start: Duration,
    /// Whether frames get the times at which they were taken, rather than those at which they are played.
    in_capture_time: bool,
    header: FileHeader,
    frames: u64,
    /// The playing time of the last frame, once there has been one, and how long after the one before it came.
    time: Option<Duration>,
    interval: Duration,
    first_error: Option<String>,
    last_error: Option<String>,
    damaged: u64,
    /// How many frames had come when the container or a frame was last found broken.
    broken_at: Option<u64>,
}

/// What a file says of itself.
#[derive(Default)]
struct FileHeader {
    duration: Option<Duration>,
    capture_rate: Option<f64>,
    playing_rate: Option<f64>,
}

impl FileHeader {
    /// The seconds at the table for each second of playing.
    fn speed(&self) -> f64 {
        let (Some(playing), Some(capture)) = (self.playing_rate, self.capture_rate) else { return 1.0 };
        let speed = playing / capture;
        let is_slow_motion = capture >= SLOW_MOTION_FPS && speed > 0.0 && LAPSE_SPEEDS.contains(&speed.recip());
        if LAPSE_SPEEDS.contains(&speed) || is_slow_motion { speed } else { 1.0 }
    }
}

impl Video {
    pub(super) fn file(path: &Path, start: Duration) -> Result<Self, SourceError> {
        let mut command = ffmpeg::command()?;
        command.args(["-threads", &rayon::current_num_threads().min(MAX_THREADS).to_string()]);
        command.args(["-protocol_whitelist", "file", "-format_whitelist", CONTAINERS]);
        if !start.is_zero() {
            command.args(["-ss", &format!("{}us", start.as_micros())]);
        }
        command.arg("-i").arg(file_argument(path));
        Self::run(command, SourceSpec::File(path.to_owned()), start)
    }

    pub(super) fn in_capture_time(mut self) -> Self {
        self.in_capture_time = true;
        self
    }

    /// Any user can read a program's arguments, so the address goes down a pipe, as a playlist of one entry.
    pub(super) fn stream(address: &str) -> Result<Self, SourceError> {
        let spec = SourceSpec::Stream(address.to_owned());
        let mut command = ffmpeg::command()?;
        command.args(["-protocol_whitelist", "pipe,http,https,rtp,rtsp,tcp,tls,udp", "-flags", "low_delay"]);
        // The camera is in the room, where the internet's proxy cannot reach it. A report would hold the address.
        command.env_remove("http_proxy").env_remove("FFREPORT");
        let options: &[[&str; 2]] = if address.starts_with("rtsp") {
            &[["rtsp_flags", "prefer_tcp"], ["timeout", NETWORK_TIMEOUT], ["analyzeduration", "500000"]]
        } else {
            command.args(["-err_detect", "explode"]);
            // MJPEG carries no times, and ffmpeg would invent 25 frames a second.
            &[["use_wallclock_as_timestamps", "1"], ["rw_timeout", NETWORK_TIMEOUT], ["probesize", "32"]]
        };
        let mut playlist = format!("file '{}'\n", address.replace('\'', r"'\''"));
        // A camera in the room signs its own certificate. ffmpeg's default differs from version to version.
        let trust = ["tls_verify", if is_local(address) { "0" } else { "1" }];
        playlist.extend(options.iter().chain([&trust]).map(|[name, value]| format!("option {name} {value}\n")));
        command.args(["-probesize", "32", "-f", "concat", "-safe", "0", "-i", "pipe:0"]).stdin(Stdio::piped());
        let mut video = Self::run(command, spec, Duration::ZERO)?;
        if let Some(mut input) = video.child.stdin.take() {
            // This fails only if ffmpeg has already gone, and then its log says why.
            let _ = input.write_all(playlist.as_bytes());
        }
        Ok(video)
    }

    fn run(mut command: Command, spec: SourceSpec, start: Duration) -> Result<Self, SourceError> {
        let not_started = |cause: String| SourceError::from(Missing { cause: format!("it did not start ({cause})") });
        command.args(["-nostdin", "-nostats", "-loglevel", "repeat+level+info", "-map", "0:V:0", "-vf", FILTERS]);
        command.args(["-fps_mode", "passthrough", "-noautoscale", "-threads", "1", "-f", "rawvideo", "pipe:1"]);
        command.stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().map_err(|cause| not_started(cause.to_string()))?;
        let (Some(planes), Some(log)) = (child.stdout.take(), child.stderr.take()) else {
            return Err(not_started("no pipes".to_owned()));
        };
        let (sender, log_lines) = mpsc::channel();
        let video = Self {
            spec,
            child,
            planes,
            log_lines,
            start,
            in_capture_time: false,
            header: FileHeader::default(),
            frames: 0,
            time: None,
            interval: Duration::ZERO,
            first_error: None,
            last_error: None,
            damaged: 0,
            broken_at: None,
        };
        let follower = thread::Builder::new().name("ffmpeg log".to_owned());
        follower.spawn(move || ffmpeg_log::follow(log, &sender)).map_err(|cause| not_started(cause.to_string()))?;
        Ok(video)
    }

    pub(super) fn next_frame(&mut self) -> Result<Option<Frame>, SourceError> {
        let Some(FrameInfo { time, size, coding }) = self.next_frame_info()? else { return self.end() };
        if !within_limits(size) {
            return Err(SourceError::TooLarge { name: self.spec.name(), size });
        }
        let length = size.area() * 3 / 2;
        let mut planes = Vec::with_capacity(length);
        if !(&mut self.planes).take(length as u64).read_to_end(&mut planes).is_ok_and(|read| read == length) {
            return self.end();
        }
        let time = time.map(|time| self.start + time).max(self.time).unwrap_or(self.start);
        self.interval = time - self.time.unwrap_or(time);
        self.time = Some(time);
        self.frames += 1;
        let speed = if self.in_capture_time { self.header.speed() } else { 1.0 };
        Ok(Some(Frame::new(Pixels::from_i420(size, planes, coding), time.mul_f64(speed))))
    }

    pub(super) fn damaged(&self) -> u64 {
        self.damaged
    }

    fn next_frame_info(&mut self) -> Result<Option<FrameInfo>, SourceError> {
        let asked = Instant::now();
        let timeout = if self.spec.is_live() { STREAM_TIMEOUT } else { Duration::MAX };
        loop {
            match self.log_lines.recv_timeout(timeout.saturating_sub(asked.elapsed())) {
                Ok(LogLine::Frame(info)) => return Ok(Some(info)),
                Ok(LogLine::Damaged) => {
                    self.damaged += 1;
                    self.broken_at = Some(self.frames);
                }
                Ok(LogLine::Broken(message)) => {
                    self.broken_at = Some(self.frames);
                    self.record_error(message);
                }
                Ok(LogLine::Error(message)) => self.record_error(message),
                // The input is described first, and then the output in the same words.
                Ok(LogLine::Duration(duration)) => _ = self.header.duration.get_or_insert(duration),
                Ok(LogLine::CaptureRate(rate)) => _ = self.header.capture_rate.get_or_insert(rate),
                Ok(LogLine::PlayingRate(rate)) => _ = self.header.playing_rate.get_or_insert(rate),
                Err(RecvTimeoutError::Timeout) => return Err(self.failure("it sends no pictures")),
                Err(RecvTimeoutError::Disconnected) => return Ok(None),
            }
        }
    }

    fn record_error(&mut self, message: String) {
        self.first_error.get_or_insert_with(|| message.clone());
        self.last_error = Some(message);
    }

    /// Whether the lack of another frame is the end or a failure.
    fn end(&mut self) -> Result<Option<Frame>, SourceError> {
        let code = self.child.wait().ok().and_then(|status| status.code());
        if code.is_none_or(|code| code == EXIT_ON_SIGNAL) {
            return Err(SourceError::Interrupted { name: self.spec.name() });
        }
        if let Some(error) = self.cut_short() {
            return Err(error);
        }
        let succeeded = code == Some(0);
        let had_none = self.time.is_none() && self.start.is_zero();
        match &self.first_error {
            Some(message) if message.contains("fps_mode") => {
                Err(Missing { cause: "this one is older than version 5.1".to_owned() }.into())
            }
            Some(message) if ["matches no streams", "not on whitelist"].iter().any(|words| message.contains(words)) => {
                Err(self.failure("it holds no video"))
            }
            Some(_) if self.spec.is_live() && (had_none || !succeeded) => Err(self.failure(self.stream_fault())),
            Some(message) if had_none || !succeeded => Err(self.failure(reason(message))),
            None if had_none => Err(self.failure("it holds no frames")),
            None if !succeeded => Err(self.failure("ffmpeg stopped early")),
            _ => Ok(None),
        }
    }

    /// The error for a file that ends before its stated length, and is broken there.
    ///
    /// Ending early is not enough: a sound track may run on, and at a varying rate the last frame may last long.
    fn cut_short(&self) -> Option<SourceError> {
        let SourceSpec::File(path) = &self.spec else { return None };
        let end = self.time? + self.interval;
        let stated = match StatedLength::if_unmet(path) {
            Some(length) => length.duration.or(self.header.duration)?,
            None if self.frames - self.broken_at? <= FRAMES_IN_FLIGHT => self.header.duration?,
            None => return None,
        };
        (end + NEGLIGIBLE_LOSS < stated).then(|| SourceError::CutShort { name: self.spec.name(), end, stated })
    }

    /// ffmpeg's closing words, if they are only words. Its earlier ones quote the address and the server's answer.
    fn stream_fault(&self) -> &str {
        let is_plain = |reason: &&str| !reason.contains(['@', '=', '?', ':', '\'']);
        self.last_error.as_deref().map(reason).filter(is_plain).unwrap_or("the connection failed")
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

/// What follows the names that one of ffmpeg's messages begins with.
fn reason(message: &str) -> &str {
    message.rsplit(": ").next().unwrap_or(message)
}

impl Drop for Video {
    fn drop(&mut self) {
        // Either fails only if ffmpeg has already gone.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
