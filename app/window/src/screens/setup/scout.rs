//! Watches one source during set-up, and looks for the table in it away from the window's thread.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::{Duration, Instant};

use calibration::{Camera, Lens, Pixel, Scale, SurveyError, Table, Tag, survey};
use tabletop::Millimetres;
use vision::{Feed, Frame, SourceSpec, detect};

use super::coverage::Coverage;

/// The longest that a change of brief waits on a still source.
const POLL: Duration = Duration::from_millis(50);
/// The rest between two searches of a moving picture.
const REST: Duration = Duration::from_millis(400);

/// Numbers pictures across all scouts, so that one view can show any of them.
static SERIAL: AtomicU64 = AtomicU64::new(1);

/// How the table is to be found.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Method {
    /// From anchors that lie anywhere; the table gives only their ids and sizes.
    Discover(Table, Scale),
    /// From anchors that lie where the table says.
    Survey(Table),
    /// From its corners in the picture.
    Corners(Table, [Pixel; 4]),
}

/// What a scout is asked to do.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Brief {
    pub(super) mirrored: bool,
    pub(super) lens: Option<Lens>,
    /// With none, the scout only relays pictures.
    pub(super) method: Option<Method>,
    /// The side of a figure's tag.
    pub(super) tag: Millimetres,
}

/// A table, and how one camera sees it.
#[derive(Clone, Debug)]
pub(super) struct Found {
    pub(super) table: Table,
    pub(super) camera: Camera,
    pub(super) coverage: Coverage,
    /// The anchors' measured size over their stated size, if the two plainly disagree.
    pub(super) misprint: Option<f64>,
}

/// The outcome of one search.
#[derive(Debug)]
pub(super) struct Findings {
    pub(super) brief: Brief,
    pub(super) tags: Vec<Tag>,
    /// Whether tags read only with left and right exchanged.
    pub(super) looks_mirrored: bool,
    pub(super) table: Result<Found, SurveyError>,
}

#[derive(Default)]
struct Shared {
    brief: Brief,
    /// The newest picture and its number.
    picture: Option<(Frame, u64)>,
    findings: Option<Arc<Findings>>,
}

/// A source and the thread that studies it, which ends when this is dropped.
pub(super) struct Scout {
    feed: Arc<Feed>,
    shared: Arc<Mutex<Shared>>,
}

impl Scout {
    pub(super) fn start(spec: SourceSpec, wake: impl Fn() + Send + 'static) -> Self {
        let scout = Self { feed: Arc::new(Feed::start(spec)), shared: Arc::default() };
        let (feed, shared) = (Arc::downgrade(&scout.feed), Arc::clone(&scout.shared));
        std::thread::spawn(move || watch(&feed, &shared, &wake));
        scout
    }

    pub(super) fn feed(&self) -> &Feed {
        &self.feed
    }

    pub(super) fn brief(&self, brief: Brief) {
        lock(&self.shared).brief = brief;
    }

    /// The newest picture, the right way round, with a number that changes when it does.
    pub(super) fn picture(&self) -> Option<(Frame, u64)> {
        lock(&self.shared).picture.clone()
    }

    /// [`Self::picture`], for another thread.
    pub(super) fn pictures(&self) -> impl Fn() -> Option<(Frame, u64)> + Send + use<> {
        let shared = Arc::clone(&self.shared);
        move || lock(&shared).picture.clone()
    }

    /// What the last search found, unless the brief has changed since.
    pub(super) fn findings(&self) -> Option<Arc<Findings>> {
        let shared = lock(&self.shared);
        shared.findings.clone().filter(|findings| findings.brief == shared.brief)
    }
}

fn lock(shared: &Mutex<Shared>) -> MutexGuard<'_, Shared> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

fn watch(feed: &Weak<Feed>, shared: &Mutex<Shared>, wake: &dyn Fn()) {
    let (mut raw, mut state, mut brief) = (None, None, Brief::default());
    let (mut serial, mut searched, mut due) = (0, 0, Instant::now());
    while let Some(feed) = feed.upgrade() {
        let waiting = Instant::now();
        let fresh = feed.next(POLL);
        let new_state = Some(feed.status().state);
        drop(feed);
        if fresh.is_none() {
            std::thread::sleep(POLL.saturating_sub(waiting.elapsed()));
        }
        if std::mem::replace(&mut state, new_state) != state {
            wake();
        }
        let asked = lock(shared).brief.clone();
        if asked != brief {
            due = Instant::now();
        }
        let changed = fresh.is_some() || asked != brief;
        (raw, brief) = (fresh.or(raw), asked);
        if let Some(raw) = raw.as_ref().filter(|_| changed) {
            serial = SERIAL.fetch_add(1, Ordering::Relaxed);
            let frame = if brief.mirrored { raw.mirrored() } else { raw.clone() };
            lock(shared).picture = Some((frame, serial));
            wake();
        }
        let picture = lock(shared).picture.clone().filter(|_| searched != serial && Instant::now() >= due);
        if let (Some((frame, _)), Some(method)) = (picture, &brief.method) {
            let findings = Arc::new(search(&frame, &brief, method));
            lock(shared).findings = Some(findings);
            (searched, due) = (serial, Instant::now() + REST);
            wake();
        }
    }
}

fn search(frame: &Frame, brief: &Brief, method: &Method) -> Findings {
    let (Method::Discover(table, _) | Method::Survey(table) | Method::Corners(table, _)) = method;
    let tags = detect(frame, table.family());
    let looks_mirrored = tags.len() < 3 && vision::looks_mirrored(frame, table);
    Findings { brief: brief.clone(), table: find(frame, &tags, brief, method), tags, looks_mirrored }
}

fn find(frame: &Frame, tags: &[Tag], brief: &Brief, method: &Method) -> Result<Found, SurveyError> {
    let (size, lens) = (frame.size(), brief.lens.as_ref());
    let surveyed = |table: Table| survey(&table, tags, size, lens).map(|it| (table, it.misprint(), it.camera));
    let (table, misprint, camera) = match method {
        Method::Discover(template, scale) => surveyed(template.discover(tags, size, lens, *scale)?)?,
        Method::Survey(table) => surveyed(table.clone())?,
        Method::Corners(table, corners) => {
            (table.clone(), None, Camera::from_corners(*corners, table.size(), size, lens)?)
        }
    };
    let coverage = Coverage::judge(frame, &camera, table.size(), brief.tag, table.family());
    Ok(Found { table, camera, coverage, misprint })
}
