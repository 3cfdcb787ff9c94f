//! How much guests may ask of the host's computer. The manual states each of these.

use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

pub(crate) const MOST_CONNECTIONS: usize = 256;
/// One device cannot take them all. A browser keeps up to six.
pub(crate) const MOST_CONNECTIONS_A_DEVICE: usize = 96;
/// The time to send a request's head, and so the longest that a connection lies idle.
pub(crate) const HEAD_TIME: Duration = Duration::from_secs(10);
pub(crate) const MOST_HEAD_BYTES: usize = 16 * 1024;
/// A connection takes no new request after this long, and is cut after twice as long.
pub(crate) const CONNECTION_TIME: Duration = Duration::from_mins(1);
pub(crate) const MOST_ACT_BYTES: usize = 4096;
/// A 50-megapixel JPEG is about half of this.
pub(crate) const MOST_PHOTOGRAPH_BYTES: usize = 25_000_000;
/// So many phones can hold one side's seat. A further one takes the place of the one that has been quiet the longest.
pub(crate) const MOST_SCREENS_A_SEAT: usize = 8;
/// From all phones together, in one battle.
pub(crate) const MOST_CLOSE_UPS: usize = 200;
/// Photographs of the table that the host has yet to check.
pub(crate) const MOST_WAITING_PHOTOGRAPHS: usize = 8;

/// For each link: requests of any kind, of which a page makes up to ten a second, and one for each portrait.
pub(crate) const REQUESTS: Rate = Rate { most: 1000, within: Duration::from_secs(1) };
/// Taps, presses and changes of view.
pub(crate) const ACTS: Rate = Rate { most: 40, within: Duration::from_secs(1) };
pub(crate) const PHOTOGRAPHS: Rate = Rate { most: 20, within: Duration::from_mins(1) };

#[derive(Clone, Copy)]
pub(crate) struct Rate {
    most: u32,
    within: Duration,
}

/// Counts against a rate, in fixed windows.
pub(crate) struct Meter {
    rate: Rate,
    window: Mutex<(Instant, u32)>,
}

impl Meter {
    pub(crate) fn new(rate: Rate) -> Self {
        Self { rate, window: Mutex::new((Instant::now(), 0)) }
    }

    /// Counts one more at `now`, and says whether that is within the rate.
    pub(crate) fn admits(&self, now: Instant) -> bool {
        let (began, count) = &mut *self.window.lock().unwrap_or_else(PoisonError::into_inner);
        if now.duration_since(*began) >= self.rate.within {
            (*began, *count) = (now, 0);
        }
        *count = count.saturating_add(1);
        *count <= self.rate.most
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_meter_refuses_what_is_over_its_rate_until_the_window_has_passed() {
        let (meter, now) = (Meter::new(ACTS), Instant::now());
        assert_eq!((0..100).filter(|_| meter.admits(now)).count(), 40);
        assert!(meter.admits(now + ACTS.within));
    }
}
