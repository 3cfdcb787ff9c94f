//! An open webcam: tries its modes and the ways to each, until one gives pictures.

use std::collections::VecDeque;
use std::fmt::Display;
use std::time::{Duration, Instant};

use crate::child::Child;
use crate::device::Device;
use crate::lease::Lease;
use crate::locks::Locker;
use crate::offers::{Offer, offers};
use crate::protocol::{Reply, Request, Way};
use crate::{Buffer, CameraChoice, CameraId, CameraMode, Error, Fault, LockWishes, Locks, ModeChoice, ffmpeg};

/// How long a camera may take over a frame. The first can take several seconds.
const FRAME_TIMEOUT: Duration = Duration::from_secs(10);
/// The longest that [`Camera::poll`] waits.
const POLL: Duration = Duration::from_millis(100);
/// An attempt is given up after this many bad frames in a row.
const MAX_BAD_FRAMES: u32 = 30;
/// A camera is given up after this many attempts that hang, since each takes so long.
const MAX_SILENT_ATTEMPTS: u32 = 3;

/// The one owner of a webcam. Dropping it waits until the camera is as it was found.
pub struct Camera {
    // These are dropped in order: the stream must stop before the camera is put back, and that before another takes it.
    stream: Option<Stream>,
    locker: Locker,
    _lease: Lease,
    device: Device,
    untried: VecDeque<(CameraMode, Way)>,
    /// The best mode and why it failed, if it has.
    passed_over: Option<(CameraMode, Fault)>,
    silent_attempts: u32,
    damaged: u64,
}

/// One attempt.
struct Stream {
    mode: CameraMode,
    driver: Child,
    last_frame: Instant,
    bad_run: u32,
    /// Once it has given a picture it is kept, since a lens and a pose may depend on its size.
    is_proven: bool,
}

impl Camera {
    /// Takes charge of a camera, to run in the best mode that `allowed` allows and that works.
    pub fn open(choice: &CameraChoice, allowed: Option<ModeChoice>) -> Result<Self, Error> {
        let device = Device::find(choice)?;
        let taken = || {
            let (lease, offers) = (Lease::take(&device.id)?, offers(&device)?);
            Ok((attempts(offers, allowed)?, Locker::start(&device)?, lease))
        };
        let (untried, locker, _lease) = taken().map_err(|fault| device.error(fault))?;
        Ok(Self { stream: None, locker, _lease, device, untried, passed_over: None, silent_attempts: 0, damaged: 0 })
    }

    /// The next frame as `decode` makes it, if one comes within a moment. A buffer that `decode` refuses is damaged.
    pub fn poll<T, E: Display>(&mut self, decode: impl FnOnce(Buffer) -> Result<T, E>) -> Result<Option<T>, Error> {
        let stream = match &mut self.stream {
            Some(stream) => stream,
            None => return self.start_next().map(|()| None).map_err(|fault| self.device.error(fault)),
        };
        let fault = match stream.driver.reply(POLL) {
            Ok(Some(Reply::Frame(buffer))) => {
                stream.last_frame = Instant::now();
                match decode(buffer) {
                    Ok(frame) => {
                        stream.bad_run = 0;
                        stream.is_proven = true;
                        return Ok(Some(frame));
                    }
                    Err(mismatch) if stream.bad_run >= MAX_BAD_FRAMES => {
                        Fault::BadFrames(format!("{}: {mismatch}", stream.mode))
                    }
                    Err(_) => {
                        stream.bad_run += 1;
                        self.damaged += 1;
                        return Ok(None);
                    }
                }
            }
            Ok(_) if stream.last_frame.elapsed() < FRAME_TIMEOUT => return Ok(None),
            Ok(_) => Fault::Silent,
            Err(fault) => fault,
        };
        let (mode, is_proven) = (stream.mode, stream.is_proven);
        self.stream = None;
        if is_proven {
            self.locker.note_loss(&self.device.id);
            return Err(self.device.error(fault));
        }
        self.give_up(mode, fault).map(|()| None).map_err(|fault| self.device.error(fault))
    }

    /// Moves the locks towards `wishes`. Call it after each frame; `colour` gives its typical red, green and blue.
    pub fn adjust(&mut self, wishes: LockWishes, colour: impl FnOnce() -> [u8; 3]) -> Locks {
        self.locker.adjust(wishes, colour)
    }

    /// What tells this camera from the others.
    pub fn id(&self) -> &CameraId {
        &self.device.id
    }

    /// The mode that is running.
    pub fn mode(&self) -> Option<CameraMode> {
        self.stream.as_ref().map(|stream| stream.mode)
    }

    /// Why it does not run in a better mode, with the remedy.
    pub fn passed_over(&self) -> Option<String> {
        let (best, fault) = self.passed_over.as_ref().filter(|(best, _)| Some(*best) != self.mode())?;
        Some(Error { name: format!("in {best}, the camera"), fault: fault.clone() }.to_string())
    }

    /// How many buffers were no frames.
    pub fn damaged(&self) -> u64 {
        self.damaged
    }

    fn start_next(&mut self) -> Result<(), Fault> {
        let Some((mode, way)) = self.untried.pop_front() else {
            return Err(self.passed_over.clone().map_or(Fault::NoModes, |(_, fault)| fault));
        };
        let started = match (way, &self.device.listed, &self.device.input) {
            (Way::Nokhwa | Way::V4l2, Some(listed), _) => Child::start(Request::Stream(listed.clone(), mode, way)),
            (_, _, Some(input)) => ffmpeg::stream(input, mode),
            // An ffmpeg that does not list the camera adds nothing to what nokhwa has said.
            _ if system::ffmpeg::command().is_ok() => return Ok(()),
            _ => Err(Fault::NeedsFfmpeg),
        };
        match started {
            Ok(driver) => {
                self.stream = Some(Stream { mode, driver, last_frame: Instant::now(), bad_run: 0, is_proven: false })
            }
            Err(fault) => self.give_up(mode, fault)?,
        }
        Ok(())
    }

    /// Notes that an attempt at `mode` has failed. It is an error if no other is worth making.
    fn give_up(&mut self, mode: CameraMode, fault: Fault) -> Result<(), Fault> {
        self.silent_attempts += u32::from(fault == Fault::Silent);
        if fault.is_final() || self.silent_attempts >= MAX_SILENT_ATTEMPTS {
            return Err(fault);
        }
        if fault == Fault::NoBandwidth {
            self.untried.retain(|(other, _)| *other != mode);
        }
        if self.passed_over.as_ref().is_none_or(|(best, _)| *best == mode) {
            self.passed_over = Some((mode, fault));
        }
        Ok(())
    }
}

/// What to try, in order: each way to the best allowed rate of each size and format.
fn attempts(offers: Vec<Offer>, allowed: Option<ModeChoice>) -> Result<VecDeque<(CameraMode, Way)>, Fault> {
    let mut attempts = VecDeque::<(CameraMode, Way)>::new();
    for Offer { mode, ways } in offers {
        let is_new = attempts.iter().all(|(tried, _)| (tried.size, tried.format) != (mode.size, mode.format));
        if is_new && allowed.is_none_or(|allowed| allowed.allows(&mode)) {
            attempts.extend(ways.iter().map(|&way| (mode, way)));
        }
    }
    match allowed {
        Some(allowed) if attempts.is_empty() => Err(Fault::NoSuchMode(allowed.to_string())),
        _ => Ok(attempts),
    }
}
