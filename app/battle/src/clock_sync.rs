//! Ties the battle's clock, which runs only while it is open, to the time of day that cameras stamp on pictures.

use std::time::Duration;

use jiff::civil::DateTime;

/// The two clocks may drift this far apart before they are tied again.
const DRIFT: Duration = Duration::from_secs(5);

/// Times on the battle's clock, each with the local time that it was then.
#[derive(Clone, Default)]
pub(crate) struct ClockSync(Vec<(Duration, DateTime)>);

impl ClockSync {
    pub(crate) fn tie(&mut self, time: Duration, local: DateTime) {
        self.0.push((time, local));
    }

    /// Whether the latest tie already says that it is `local` at `time`.
    pub(crate) fn agrees(&self, time: Duration, local: DateTime) -> bool {
        let drift = |&(since, then): &(Duration, DateTime)| {
            (local.duration_since(then).as_secs_f64() - time.saturating_sub(since).as_secs_f64()).abs()
        };
        self.0.last().is_some_and(|tie| drift(tie) <= DRIFT.as_secs_f64())
    }

    /// What the battle's clock showed at a local time. Between two evenings, it stands where the later one begins.
    pub(crate) fn time_at(&self, local: DateTime) -> Option<Duration> {
        let Some(last) = self.0.iter().rposition(|&(_, then)| then <= local) else {
            return self.0.first().map(|&(since, _)| since);
        };
        let (since, then) = self.0[last];
        let until = self.0.get(last + 1).map_or(Duration::MAX, |&(next, _)| next);
        Some(since.saturating_add(local.duration_since(then).unsigned_abs()).min(until))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_of_day_falls_in_its_own_evening() {
        let on = |text: &str| format!("2026-03-{text}").parse().unwrap();
        let mut clock_sync = ClockSync::default();
        assert_eq!(clock_sync.time_at(on("07T18:00")), None);
        clock_sync.tie(Duration::from_mins(1), on("07T18:00"));
        clock_sync.tie(Duration::from_mins(120), on("14T17:00"));
        let minutes = ["01T12:00", "07T18:30", "10T09:00", "14T17:05"].map(|day| clock_sync.time_at(on(day)).unwrap());
        assert_eq!(minutes, [1, 31, 120, 125].map(Duration::from_mins));

        assert!(clock_sync.agrees(Duration::from_mins(130), on("14T17:10:03")));
        assert!(!clock_sync.agrees(Duration::from_mins(130), on("14T17:40")), "the computer has slept");
    }
}
