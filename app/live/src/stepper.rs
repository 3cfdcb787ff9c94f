//! The cameras over one table, read together on one clock.

use std::time::{Duration, Instant};
use std::{fmt, mem};

use battle::SourceKind;
use calibration::PictureSize;
use vision::{Feed, FeedState, Frame, Source, SourceError, SourceSpec, Warning};

use crate::frames::source_kind;

/// How long a live source may be away. Longer outlasts a worse network, and keeps an unattended run waiting.
const LONGEST_OUTAGE: Duration = Duration::from_secs(30);
/// How often a live source that sends nothing is looked in on.
const POLL: Duration = Duration::from_millis(100);
/// Frames this close are of one moment. Containers round their times differently.
const SAME_MOMENT: Duration = Duration::from_millis(8);
/// Long enough for the pieces in a photograph to be taken as at rest by the rules for video.
const PHOTOGRAPH_BESIDE_VIDEO: Duration = Duration::from_secs(2);

/// How long a photograph counts while other sources move on. Until then it holds its pieces where it shows them.
pub(crate) fn photograph_lasts(kind: SourceKind) -> Duration {
    match kind {
        SourceKind::Video => PHOTOGRAPH_BESIDE_VIDEO,
        SourceKind::Photograph => SAME_MOMENT,
    }
}

/// What the cameras show at one time.
#[derive(Clone, Debug)]
pub struct Moment {
    /// The time since the sources began.
    pub time: Duration,
    /// Each camera's frame, with that time. A source that has ended or is away has none.
    pub frames: Vec<Option<Frame>>,
    /// What is amiss with the sources, which no one frame shows.
    pub warnings: Vec<Warning>,
}

/// A live source has gone away, or come back. It displays as a warning.
#[derive(Clone, Debug)]
pub struct Outage {
    name: String,
    /// The time of its last frame before.
    pub began: Duration,
    /// The time of its first frame after, once it is back.
    pub ended: Option<Duration>,
}

impl fmt::Display for Outage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (name, began) = (&self.name, self.began.as_secs_f64());
        match self.ended {
            None => write!(f, "{name} stopped sending pictures at {began:.1} s; reconnecting"),
            Some(ended) => write!(f, "{name} is back at {:.1} s", ended.as_secs_f64()),
        }
    }
}

/// What happens next.
#[derive(Clone, Debug)]
pub enum Tick {
    /// There are new frames.
    Frames(Moment),
    /// A live source has gone or come back.
    Outage(Outage),
}

/// Steps through several sources by their times.
///
/// One source sets the pace: the first live one, or else the first video or folder that has not ended. Each of its
/// frames is paired with the others' latest by that time. Live sources are read by a [`Feed`], as in the window.
pub struct Stepper {
    cameras: Vec<SteppedSource>,
    time: Duration,
    /// The first fault in a file. The other cameras are read on.
    failure: Option<SourceError>,
}

struct SteppedSource {
    first_size: PictureSize,
    reader: Reader,
}

enum Reader {
    FileSource(FileSource),
    Live(Live),
}

struct FileSource {
    source: Source,
    current: Option<Frame>,
    next: Option<Frame>,
    /// How long the last frame counts once there is no next.
    lasts: Duration,
}

struct Live {
    feed: Feed,
    name: String,
    /// The feed's time for its first frame.
    origin: Duration,
    current: Frame,
    is_unread: bool,
    arrived: Instant,
    /// How many of the feed's breaks have been told.
    breaks: u64,
    /// The time of the last frame before an outage, until its end has been told.
    away_since: Option<Duration>,
}

impl Stepper {
    /// Opens the sources, each of which must give a first frame.
    pub fn open(specs: &[SourceSpec]) -> Result<Self, SourceError> {
        let lasts = photograph_lasts(source_kind(specs));
        let cameras = specs.iter().map(|spec| SteppedSource::open(spec, lasts)).collect::<Result<_, _>>()?;
        Ok(Self { cameras, time: Duration::ZERO, failure: None })
    }

    /// The size of each source's first frame.
    pub fn first_sizes(&self) -> impl Iterator<Item = PictureSize> {
        self.cameras.iter().map(|camera| camera.first_size)
    }

    /// Whether every source is a single picture.
    pub fn is_still(&self) -> bool {
        self.cameras.iter().all(|camera| matches!(&camera.reader, Reader::FileSource(file) if file.source.is_still()))
    }

    /// What happens next, or `None` once every file has ended. It waits for a live source, but not for ever.
    pub fn next_tick(&mut self) -> Result<Option<Tick>, SourceError> {
        if let Some(outage) = self.await_live()? {
            return Ok(Some(Tick::Outage(outage)));
        }
        let Some((leader, time)) = self.pace() else { return self.finish().map(|()| None) };
        self.time = self.time.max(time);
        let (mut frames, mut warnings) = (Vec::new(), Vec::new());
        for (index, camera) in self.cameras.iter_mut().enumerate() {
            let frame = match &mut camera.reader {
                Reader::Live(live) => {
                    warnings.extend(live.feed.status().warning(index));
                    live.take()
                }
                Reader::FileSource(file) => {
                    let read = if index == leader { file.advance() } else { file.advance_to(self.time) };
                    self.failure = self.failure.take().or(read.err());
                    file.frame_at(time)
                }
            };
            frames.push(frame.map(|frame| frame.at(self.time)));
        }
        Ok(Some(Tick::Frames(Moment { time: self.time, frames, warnings })))
    }

    /// The fault that was met in a file while other cameras ran on, if there was one.
    pub fn finish(&mut self) -> Result<(), SourceError> {
        self.failure.take().map_or(Ok(()), Err)
    }

    /// Waits until the first live source has a new frame, unless there is an outage to tell of first.
    fn await_live(&mut self) -> Result<Option<Outage>, SourceError> {
        let mut sources: Vec<&mut Live> = Vec::new();
        for camera in &mut self.cameras {
            if let Reader::Live(live) = &mut camera.reader {
                sources.push(live);
            }
        }
        loop {
            for (index, live) in sources.iter_mut().enumerate() {
                if let Some(outage) = live.poll(if index == 0 { POLL } else { Duration::ZERO })? {
                    return Ok(Some(outage));
                }
            }
            if sources.first().is_none_or(|first| first.is_unread) {
                return Ok(None);
            }
        }
    }

    /// The camera that sets the pace, and the time of its next frame.
    fn pace(&self) -> Option<(usize, Duration)> {
        let candidate = |(index, camera): (usize, &SteppedSource)| match &camera.reader {
            Reader::Live(live) => Some((0, index, live.time())),
            Reader::FileSource(file) => {
                Some((if file.source.is_still() { 2 } else { 1 }, index, file.next.as_ref()?.time()))
            }
        };
        self.cameras.iter().enumerate().filter_map(candidate).min().map(|(_, index, time)| (index, time))
    }
}

impl SteppedSource {
    fn open(spec: &SourceSpec, photograph_lasts: Duration) -> Result<Self, SourceError> {
        if spec.is_live() {
            let live = Live::open(spec)?;
            return Ok(Self { first_size: live.current.size(), reader: Reader::Live(live) });
        }
        let mut source = Source::open(spec)?;
        let empty = || SourceError::NotAVideo { name: spec.name(), cause: "it holds no frames".to_owned() };
        let first = source.next_frame()?.ok_or_else(empty)?;
        let first_size = first.size();
        let file = FileSource { source, current: None, next: Some(first), lasts: photograph_lasts };
        Ok(Self { first_size, reader: Reader::FileSource(file) })
    }
}

impl FileSource {
    /// Moves on one frame. The error is that of the frame after it.
    fn advance(&mut self) -> Result<(), SourceError> {
        let before = mem::replace(&mut self.current, self.next.take());
        if let (Some(before), Some(current)) = (before, &self.current) {
            self.lasts = current.time().saturating_sub(before.time()).max(SAME_MOMENT);
        }
        self.next = self.source.next_frame()?;
        Ok(())
    }

    fn advance_to(&mut self, time: Duration) -> Result<(), SourceError> {
        while self.next.as_ref().is_some_and(|next| next.time() <= time + SAME_MOMENT) {
            self.advance()?;
        }
        Ok(())
    }

    fn frame_at(&self, time: Duration) -> Option<&Frame> {
        self.current.as_ref().filter(|current| self.next.is_some() || time < current.time() + self.lasts)
    }
}

impl Live {
    /// A source that is not there at the start is an error, since its address is more likely wrong than its network.
    fn open(spec: &SourceSpec) -> Result<Self, SourceError> {
        let (feed, name) = (Feed::start(spec.clone()), spec.name());
        let current = loop {
            let has_failed = matches!(feed.status().state, FeedState::Reconnecting(_) | FeedState::Failed(_));
            if let Some(first) = feed.next(POLL) {
                break first;
            }
            if has_failed {
                let silent = SourceError::Stream { name, cause: "it sends no pictures".to_owned() };
                return Err(feed.last_failure().unwrap_or(silent));
            }
        };
        let (origin, arrived) = (current.time(), Instant::now());
        Ok(Self { feed, name, origin, current, is_unread: true, arrived, breaks: 0, away_since: None })
    }

    fn time(&self) -> Duration {
        self.current.time().saturating_sub(self.origin)
    }

    /// Takes in the newest frame, waiting up to `patience` if there is none unread. Returns any news of an outage.
    fn poll(&mut self, patience: Duration) -> Result<Option<Outage>, SourceError> {
        if !self.is_unread
            && let Some(outage) = self.departure()
        {
            return Ok(Some(outage));
        }
        let Some(frame) = self.feed.next(if self.is_unread { Duration::ZERO } else { patience }) else {
            if self.away_since.is_some() && self.arrived.elapsed() > LONGEST_OUTAGE {
                return Err(SourceError::Lost { name: self.name.clone(), waited: LONGEST_OUTAGE });
            }
            return Ok(None);
        };
        self.current = frame;
        self.is_unread = true;
        self.arrived = Instant::now();
        Ok(self.away_since.take().map(|began| Outage { name: self.name.clone(), began, ended: Some(self.time()) }))
    }

    /// The outage that has just begun, or that came and went while the caller was busy.
    fn departure(&mut self) -> Option<Outage> {
        let status = self.feed.status();
        let is_running = status.state == FeedState::Running;
        // The last frame before a break is no sign of a return.
        if !is_running && self.feed.latest().is_some_and(|latest| latest.time() > self.current.time()) {
            return None;
        }
        let has_broken = mem::replace(&mut self.breaks, status.breaks) != status.breaks;
        if self.away_since.is_some() || (is_running && !has_broken) {
            return None;
        }
        self.away_since = Some(self.time());
        Some(Outage { name: self.name.clone(), began: self.time(), ended: None })
    }

    fn take(&mut self) -> Option<&Frame> {
        self.is_unread = false;
        self.away_since.is_none().then_some(&self.current)
    }
}
