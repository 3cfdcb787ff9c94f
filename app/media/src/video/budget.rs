//! The bit rate and the frame size at which a video should come out under a limit.

use std::time::Duration;

use calibration::PictureSize;

use super::Format;
use crate::Megabytes;

/// Each try aims this far under the limit, for the container and for the encoder's overshoot.
const AIM: f64 = 0.92;
/// Under each of these bits a second, a smaller frame looks better than a starved one.
const SIDES_PX: [(f64, u32); 3] = [(120e3, 640), (250e3, 854), (1200e3, 1280)];
/// Nothing can be made out below these.
const LEAST_BIT_RATE: f64 = 20e3;
const LEAST_SIDE_PX: u32 = 160;

#[derive(Clone, Copy)]
pub(super) struct Budget {
    pub(super) format: Format,
    /// The limit in bytes, and the bits a second to aim at.
    limit: Option<(f64, f64)>,
}

impl Budget {
    /// None if a video of that `length` cannot keep to it.
    pub(super) fn new(format: Format, limit: Option<Megabytes>, length: Duration) -> Option<Self> {
        let limit = limit.map(|limit| (limit.bytes(), limit.bytes() * 8.0 * AIM / length.as_secs_f64().max(1.0)));
        Self { format, limit }.if_enough()
    }

    fn if_enough(self) -> Option<Self> {
        let has_bits = self.limit.is_none_or(|(_, rate)| rate >= LEAST_BIT_RATE);
        (has_bits && self.longest_side() >= LEAST_SIDE_PX).then_some(self)
    }

    pub(super) fn bit_rate(self) -> Option<usize> {
        self.limit.map(|(_, rate)| rate as usize)
    }

    pub(super) fn longest_side(self) -> u32 {
        match self.format {
            Format::Gif(side) => side,
            Format::Mp4(side) => {
                let starved = SIDES_PX.into_iter().find(|&(under, _)| self.limit.is_some_and(|(_, rate)| rate < under));
                starved.map_or(side, |(_, smaller)| smaller.min(side))
            }
        }
    }

    /// Publishing adds a few bytes to a file.
    pub(super) fn holds(self, bytes: u64) -> bool {
        self.limit.is_none_or(|(limit, _)| bytes as f64 + 1000.0 <= limit)
    }

    /// The next to try, after frames of this `size` came to so many `bytes`.
    pub(super) fn after(self, bytes: u64, size: PictureSize) -> Option<Self> {
        let (limit, rate) = self.limit?;
        let share = (AIM * limit / bytes as f64).min(AIM);
        match self.format {
            Format::Mp4(_) => Self { limit: Some((limit, rate * share)), ..self },
            Format::Gif(_) => {
                Self { format: Format::Gif((f64::from(size.width.max(size.height)) * share.sqrt()) as u32), ..self }
            }
        }
        .if_enough()
    }
}
