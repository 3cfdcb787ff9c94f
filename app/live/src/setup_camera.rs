//! Watches one source during set-up, and looks for the table in it on a thread of its own.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::{Duration, Instant};

use battle::SourceKind;
use vision::{Feed, FeedState, FeedStatus, Frame, SourceSpec};

use crate::frames::source_kind;
use crate::table_search::{Findings, SearchRequest, TableSearch};

/// The longest that a change of request waits on a still source.
const POLL: Duration = Duration::from_millis(50);
/// The rest between two searches of a moving picture.
const REST: Duration = Duration::from_millis(400);

/// Numbers pictures across all cameras, so that one view can show any of them.
static SERIAL: AtomicU64 = AtomicU64::new(1);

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
        let kind = source_kind(std::slice::from_ref(&spec));
        // A battle starts from a folder's first photograph.
        let first = |path: &std::path::Path| vision::pictures_in(path).ok()?.into_iter().next().map(SourceSpec::File);
        let spec = match &spec {
            SourceSpec::File(path) if path.is_dir() => first(path).unwrap_or(spec),
            _ => spec,
        };
        let camera = Self { feed: Arc::new(Feed::start(spec)), shared: Arc::default() };
        let (feed, shared) = (Arc::downgrade(&camera.feed), Arc::clone(&camera.shared));
        std::thread::spawn(move || watch(&feed, kind, &shared, &wake));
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

    /// For another thread: a function that gives the feed's state, and the picture if that is new.
    pub fn observer(&self) -> impl FnMut() -> (FeedStatus, Option<Frame>) + Send + use<> {
        let (feed, pictures, mut last) = (Arc::downgrade(&self.feed), self.pictures(), None);
        move || {
            let ended = || FeedStatus { state: FeedState::Ended, ..FeedStatus::default() };
            let fresh = pictures().filter(|(_, serial)| last.replace(*serial) != Some(*serial));
            (feed.upgrade().map_or_else(ended, |feed| feed.status()), fresh.map(|(frame, _)| frame))
        }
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

fn watch(feed: &Weak<Feed>, kind: SourceKind, shared: &Mutex<Shared>, wake: &dyn Fn()) {
    let mut raw = None;
    let mut state = None;
    let mut request = SearchRequest::default();
    let mut search: Option<TableSearch> = None;
    let (mut picture, mut is_searched) = (None, false);
    let mut due = Instant::now();
    while let Some(feed) = feed.upgrade() {
        feed.darken(search.as_ref().is_some_and(TableSearch::is_overexposed));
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
            search = TableSearch::new(&asked);
            due = Instant::now();
        }
        let changed = fresh.is_some() || asked != request;
        raw = fresh.or(raw);
        request = asked;
        if changed && let Some(raw) = &raw {
            let frame = if request.mirrored { raw.mirrored() } else { raw.clone() };
            picture = Some((frame, SERIAL.fetch_add(1, Ordering::Relaxed)));
            is_searched = false;
        }
        // A photograph waits for its findings, since those of the last one would not fit it.
        let is_held_back = kind == SourceKind::Photograph && search.is_some();
        if changed && !is_held_back {
            lock(shared).picture.clone_from(&picture);
            wake();
        }
        let (Some((frame, _)), Some(search)) = (&picture, &mut search) else { continue };
        if !is_searched && (is_held_back || Instant::now() >= due) {
            let findings = Some(Arc::new(search.search(frame)));
            let mut shared = lock(shared);
            shared.findings = findings;
            shared.picture.clone_from(&picture);
            drop(shared);
            is_searched = true;
            due = Instant::now() + REST;
            wake();
        } else if changed {
            search.follow(frame);
        }
    }
}
