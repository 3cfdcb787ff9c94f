//! Watches one source during set-up, and looks for the table in it on a thread of its own.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::{Duration, Instant};

use calibration::{Camera, Lens, Pixel, Scale, SurveyError, Table, Tag, survey};
use tabletop::Millimetres;
use vision::{Feed, Frame, SourceSpec, detect};

use crate::Coverage;

/// The longest that a change of request waits on a still source.
const POLL: Duration = Duration::from_millis(50);
/// The rest between two searches of a moving picture.
const REST: Duration = Duration::from_millis(400);

/// Numbers pictures across all cameras, so that one view can show any of them.
static SERIAL: AtomicU64 = AtomicU64::new(1);

/// How the table is to be found.
#[derive(Clone, Debug, PartialEq)]
pub enum SearchMethod {
    /// From anchors that lie anywhere; the table gives only their ids and sizes.
    Discover(Table, Scale),
    /// From anchors that lie where the table says.
    Survey(Table),
    /// From its corners in the picture.
    Corners(Table, [Pixel; 4]),
}

/// What to look for in the picture.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SearchRequest {
    /// Whether its pictures must be flipped back.
    pub mirrored: bool,
    /// Its lens, if that has been calibrated.
    pub lens: Option<Lens>,
    /// With none, the camera only relays pictures.
    pub method: Option<SearchMethod>,
    /// The side of a figure's tag.
    pub tag: Millimetres,
}

/// A table, and how one camera sees it.
#[derive(Clone, Debug)]
pub struct FoundTable {
    /// The table, with its anchors where they were found.
    pub table: Table,
    /// The camera over it.
    pub camera: Camera,
    /// Where tags will read.
    pub coverage: Coverage,
    /// The anchors' measured size over their stated size, if the two plainly disagree.
    pub misprint: Option<f64>,
}

/// The outcome of one search.
#[derive(Debug)]
pub struct Findings {
    /// What was looked for.
    pub request: SearchRequest,
    /// Every tag that was read.
    pub tags: Vec<Tag>,
    /// Whether tags read only with left and right exchanged.
    pub looks_mirrored: bool,
    /// The table, or why it was not found.
    pub table: Result<FoundTable, SurveyError>,
}

#[derive(Default)]
struct Shared {
    request: SearchRequest,
    /// The newest picture and its number.
    picture: Option<(Frame, u64)>,
    findings: Option<Arc<Findings>>,
}

/// A source and the thread that studies it, which ends when this is dropped.
pub struct SetupCamera {
    feed: Arc<Feed>,
    shared: Arc<Mutex<Shared>>,
}

impl SetupCamera {
    /// Opens a source. `wake` is called, from another thread, when there is something new to show.
    pub fn start(spec: SourceSpec, wake: impl Fn() + Send + 'static) -> Self {
        let camera = Self { feed: Arc::new(Feed::start(spec)), shared: Arc::default() };
        let (feed, shared) = (Arc::downgrade(&camera.feed), Arc::clone(&camera.shared));
        std::thread::spawn(move || watch(&feed, &shared, &wake));
        camera
    }

    /// The source's feed.
    pub fn feed(&self) -> &Feed {
        &self.feed
    }

    /// Says what to look for from now on.
    pub fn search_for(&self, request: SearchRequest) {
        lock(&self.shared).request = request;
    }

    /// The newest picture, the right way round, with a number that changes when it does.
    pub fn picture(&self) -> Option<(Frame, u64)> {
        lock(&self.shared).picture.clone()
    }

    /// [`Self::picture`], for another thread.
    pub fn pictures(&self) -> impl Fn() -> Option<(Frame, u64)> + Send + use<> {
        let shared = Arc::clone(&self.shared);
        move || lock(&shared).picture.clone()
    }

    /// What the last search found, unless the request has changed since.
    pub fn findings(&self) -> Option<Arc<Findings>> {
        let shared = lock(&self.shared);
        shared.findings.clone().filter(|findings| findings.request == shared.request)
    }
}

fn lock(shared: &Mutex<Shared>) -> MutexGuard<'_, Shared> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

fn watch(feed: &Weak<Feed>, shared: &Mutex<Shared>, wake: &dyn Fn()) {
    let mut raw = None;
    let mut state = None;
    let mut request = SearchRequest::default();
    // The numbers of the newest picture and of the last that was searched.
    let (mut serial, mut searched) = (0, 0);
    let mut due = Instant::now();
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
        let asked = lock(shared).request.clone();
        if asked != request {
            due = Instant::now();
        }
        let changed = fresh.is_some() || asked != request;
        raw = fresh.or(raw);
        request = asked;
        if changed && let Some(raw) = &raw {
            serial = SERIAL.fetch_add(1, Ordering::Relaxed);
            let frame = if request.mirrored { raw.mirrored() } else { raw.clone() };
            lock(shared).picture = Some((frame, serial));
            wake();
        }
        let picture = lock(shared).picture.clone();
        if searched != serial
            && Instant::now() >= due
            && let (Some((frame, _)), Some(method)) = (picture, &request.method)
        {
            let findings = Arc::new(search(&frame, &request, method));
            lock(shared).findings = Some(findings);
            searched = serial;
            due = Instant::now() + REST;
            wake();
        }
    }
}

fn search(frame: &Frame, request: &SearchRequest, method: &SearchMethod) -> Findings {
    let (SearchMethod::Discover(table, _) | SearchMethod::Survey(table) | SearchMethod::Corners(table, _)) = method;
    let tags = detect(frame, table.family());
    let looks_mirrored = tags.len() < 3 && vision::looks_mirrored(frame, table);
    Findings { request: request.clone(), table: find(frame, &tags, request, method), tags, looks_mirrored }
}

fn find(
    frame: &Frame,
    tags: &[Tag],
    request: &SearchRequest,
    method: &SearchMethod,
) -> Result<FoundTable, SurveyError> {
    let (size, lens) = (frame.size(), request.lens.as_ref());
    let surveyed = |table: Table| survey(&table, tags, size, lens).map(|it| (table, it.misprint(), it.camera));
    let (table, misprint, camera) = match method {
        SearchMethod::Discover(template, scale) => surveyed(template.discover(tags, size, lens, *scale)?)?,
        SearchMethod::Survey(table) => surveyed(table.clone())?,
        SearchMethod::Corners(table, corners) => {
            (table.clone(), None, Camera::from_corners(*corners, table.size(), size, lens)?)
        }
    };
    let coverage = Coverage::judge(frame, &camera, table.size(), request.tag, table.family());
    Ok(FoundTable { table, camera, coverage, misprint })
}
