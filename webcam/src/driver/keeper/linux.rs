//! A camera's controls on Linux. Each is asked for by its number, since listing them panics on newer kinds.

use std::thread;
use std::time::{Duration, Instant};

use v4l::control::Value;
use v4l::video::Capture;
use v4l::video::capture::Parameters;
use v4l::{Device, Format};

use super::Controls;
use crate::Fault;
use crate::driver::v4l2;
use crate::protocol::{Automatic, Change, Listed, Setting};

/// A V4L2 switch, its position for manual, and the control that holds its level.
struct Switch {
    id: u32,
    manual: i64,
    level: Option<u32>,
}

/// The exposure time, in tenths of a millisecond.
const EXPOSURE_TIME: u32 = 0x009a_0902;
/// The mains frequency that the camera has been told: 1 for 50 Hz, and 2 for 60 Hz.
const POWER_LINE_FREQUENCY: u32 = 0x0098_0918;
const FOCUS: Switch = Switch { id: 0x009a_090c, manual: 0, level: Some(0x009a_090a) };
const EXPOSURE: Switch = Switch { id: 0x009a_0901, manual: 1, level: Some(EXPOSURE_TIME) };
const GAIN: Switch = Switch { id: 0x0098_0912, manual: 0, level: Some(0x0098_0913) };
const DYNAMIC_FRAME_RATE: Switch = Switch { id: 0x009a_0903, manual: 0, level: None };
const WHITE_BALANCE: Switch = Switch { id: 0x0098_090c, manual: 0, level: Some(0x0098_091a) };

/// How long the stream may take to end, when the game has died and both are ending at once.
const STREAM_ENDING: Duration = Duration::from_secs(1);
const BUSY_POLL: Duration = Duration::from_millis(20);

/// Dropping it puts back the mode that the camera was in.
pub(super) struct V4l2Controls {
    device: Device,
    found_format: Option<Format>,
    found_rate: Option<Parameters>,
}

impl V4l2Controls {
    pub(super) fn open(camera: &Listed) -> Result<Self, Fault> {
        let device = v4l2::open(camera)?;
        Ok(Self { found_format: device.format().ok(), found_rate: device.params().ok(), device })
    }

    fn get(&self, id: u32) -> Option<i64> {
        match self.device.control(id).ok()?.value {
            Value::Integer(value) => Some(value),
            Value::Boolean(value) => Some(value.into()),
            _ => None,
        }
    }

    fn set(&self, id: u32, value: i64) -> bool {
        self.device.set_control(v4l::Control { id, value: Value::Integer(value) }).is_ok()
    }

    /// Returns the id and the old value of each control that it has changed.
    fn switch_to_manual(&self, switch: &Switch) -> Vec<Setting> {
        let level = switch.level.and_then(|id| Some((id, self.get(id)?)));
        let Some(position) = self.get(switch.id) else { return Vec::new() };
        if !self.set(switch.id, switch.manual) {
            return Vec::new();
        }
        if let Some((id, level)) = level {
            // Some cameras jump to their last manual level. An exposure that the player has set stays exactly so.
            let is_ours_to_choose = id == EXPOSURE_TIME && position != switch.manual;
            self.set(id, if is_ours_to_choose { flicker_free(level, self.mains_hertz(), f64::round) } else { level });
        }
        [(switch.id, position)].into_iter().chain(level).map(|(id, value)| [id.into(), value]).collect()
    }

    fn mains_hertz(&self) -> Option<f64> {
        match self.get(POWER_LINE_FREQUENCY)? {
            1 => Some(50.0),
            2 => Some(60.0),
            _ => None,
        }
    }

    fn has_found_mode(&self) -> bool {
        let shape = |format: Format| (format.width, format.height, format.fourcc);
        let interval = |rate: Parameters| (rate.interval.numerator, rate.interval.denominator);
        self.device.format().ok().map(shape) == self.found_format.map(shape)
            && self.device.params().ok().map(interval) == self.found_rate.map(interval)
    }
}

impl Controls for V4l2Controls {
    fn hold(&mut self, automatic: Automatic) -> Vec<Setting> {
        let mut found = self.switch_to_manual(match automatic {
            Automatic::Focus => &FOCUS,
            Automatic::Exposure => &EXPOSURE,
            Automatic::Colour => &WHITE_BALANCE,
        });
        if automatic == Automatic::Exposure && !found.is_empty() {
            // A camera that has these would make up for the held time with them.
            found.extend([GAIN, DYNAMIC_FRAME_RATE].iter().flat_map(|switch| self.switch_to_manual(switch)));
        }
        found
    }

    fn put_back(&mut self, Change { found: [id, value], .. }: Change) {
        self.set(id as u32, value);
    }

    fn darken(&mut self) -> bool {
        let shorter = self.get(EXPOSURE_TIME).map(|time| flicker_free(time / 2, self.mains_hertz(), f64::floor));
        shorter.is_some_and(|time| time > 0 && self.set(EXPOSURE_TIME, time))
    }
}

impl Drop for V4l2Controls {
    fn drop(&mut self) {
        let (Some(format), false) = (self.found_format, self.has_found_mode()) else { return };
        let is_busy = |cause: std::io::Error| cause.kind() == std::io::ErrorKind::ResourceBusy;
        let asked = Instant::now();
        while self.device.set_format(&format).is_err_and(is_busy) && asked.elapsed() < STREAM_ENDING {
            thread::sleep(BUSY_POLL);
        }
        let _ = self.found_rate.map(|rate| self.device.set_params(&rate));
    }
}

/// An exposure time made a whole number of a lamp's flickers, which shows no bands. A shorter one stays as it is.
fn flicker_free(time: i64, mains_hertz: Option<f64>, round: fn(f64) -> f64) -> i64 {
    // A lamp flickers twice in each cycle of the mains.
    match mains_hertz.map(|hertz| 10_000.0 / (2.0 * hertz)) {
        Some(flicker) if time as f64 >= flicker.floor() => {
            (round((time + 1) as f64 / flicker) * flicker).round() as i64
        }
        _ => time,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exposures_are_whole_flickers_where_they_can_be() {
        assert_eq!([312, 100, 99].map(|time| flicker_free(time, Some(50.0), f64::round)), [300, 100, 99]);
        assert_eq!([166, 125, 83].map(|time| flicker_free(time, Some(60.0), f64::floor)), [167, 83, 83]);
        assert_eq!(flicker_free(312, None, f64::round), 312);
    }
}
