//! A battle played by the wall clock, with its cameras and recording on threads of their own.
//!
//! ```text
//! window ── commands ──────────────────▶ owner ─▶ log on disk
//! capture ─▶ tracking ── observations ─▶   └────▶ snapshot ─▶ window, capture, tracking
//! ```
//!
//! One thread owns the battle, and the others read its latest snapshot. The capture thread shows and records every
//! frame. It hands the newest to the tracking thread, which may fall behind without delaying either. What they share is
//! behind one lock, which is held only to copy a value in or out.

mod capture;
mod health;
mod inspecting;
mod owner;
mod picture;
mod tracking;

use std::path::PathBuf;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError, mpsc};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use battle::{Battle, CameraRecord, Command, Home, SeenDie};
use calibration::Camera;
use vision::{FeedStatus, Warning};

pub use self::health::Health;
use self::inspecting::Inspections;
use self::owner::Message;
pub use self::owner::Reply;
pub use self::picture::Picture;
use self::tracking::FrameSet;
use crate::masking::{Keep, TableMask};
use crate::other_views::OtherView;
use crate::photographs::{NewPhotograph, is_folder};
use crate::source_of;

/// A tracked frame is shown in place of up to this many newer ones. More keeps a swaying picture steady through longer
/// delays in tracking, but freezes it for them.
const MAX_FRAMES_BEHIND: u64 = 3;

/// A running battle. It follows the battle's [`Rig`](battle::Rig) as that changes.
pub struct Session {
    shared: Arc<Shared>,
    camera_threads: Vec<JoinHandle<()>>,
    owner: Option<JoinHandle<()>>,
}

struct Shared {
    owner: mpsc::Sender<Message>,
    /// Knows the sources that this computer's player has set up. No other outside the battle's folder is opened.
    home: Home,
    /// The wall time at which the battle's clock showed the time beside it.
    epoch: (Instant, Duration),
    state: Mutex<SharedState>,
    work: Condvar,
    wake: Box<dyn Fn() + Send + Sync>,
}

struct SharedState {
    /// The latest snapshot.
    battle: Arc<Battle>,
    picture: Option<Picture>,
    /// The photograph that was last tracked. It stands in for a newer one, which may be from another spot.
    photograph: Option<Picture>,
    camera: Option<Camera>,
    /// The frame of a video that was last tracked, while the camera moves. Only then is its own pose known.
    swaying: Option<Picture>,
    others: Arc<[OtherView]>,
    inspections: Inspections,
    mask: Option<TableMask>,
    /// Whether the host has been through set-up since the battle was opened.
    is_set_up: bool,
    health: Health,
    /// The newest frames that the tracking thread has not taken.
    frame_set: Option<FrameSet>,
    /// A picture that the players want kept, for the tracking thread to save.
    wanted_still: Option<Picture>,
    /// The number of the throw that is wanted, and the dice of it that have been read.
    throw: Option<(u64, Vec<SeenDie>)>,
    /// The commands that wait for a time on the battle's clock.
    scheduled: Vec<(Duration, Command)>,
    /// The photographs that wait for the host: those that were offered, and those in the source folder.
    offered: Vec<NewPhotograph>,
    new_in_folder: Vec<PathBuf>,
    recording: bool,
    controls_locked: bool,
    /// Whether the cameras have been let go of.
    resting: bool,
    closing: bool,
}

impl SharedState {
    /// What the host agreed to for one picture with no table in it does not hold for the next.
    fn end_agreement(&mut self) {
        if self.health.keep == Keep::WholeUntilFound {
            self.health.keep = Keep::Table;
        }
    }
}

impl Session {
    /// Starts the battle's clock and cameras. `wake` is called, from another thread, when there is something new to
    /// show.
    pub fn new(mut battle: Battle, home: Home, wake: impl Fn() + Send + Sync + 'static) -> Self {
        crate::footage::catch_up(&mut battle);
        battle.date_by(|| jiff::ZonedDateTime::now().datetime());
        let epoch = (Instant::now(), battle.now());
        let state = Mutex::new(SharedState {
            battle: Arc::new(battle.snapshot()),
            picture: None,
            photograph: None,
            swaying: None,
            others: Arc::default(),
            camera: None,
            inspections: Inspections::default(),
            mask: None,
            is_set_up: false,
            health: Health::default(),
            frame_set: None,
            wanted_still: None,
            throw: None,
            scheduled: Vec::new(),
            offered: Vec::new(),
            new_in_folder: Vec::new(),
            recording: false,
            controls_locked: true,
            resting: false,
            closing: false,
        });
        let (owner, messages) = mpsc::channel();
        let shared = Arc::new(Shared { owner, home, epoch, state, work: Condvar::new(), wake: Box::new(wake) });
        let owner = shared.spawn("battle", move |shared| owner::run(shared, battle, &messages));
        let camera_threads = [shared.spawn("capture", capture::run), shared.spawn("tracking", tracking::run)];
        Self { shared, camera_threads: camera_threads.into_iter().flatten().collect(), owner }
    }

    /// The battle as it last stood. All that it shows is on disk, unless [`Health::unsaved`] says why not.
    pub fn snapshot(&self) -> Arc<Battle> {
        self.shared.snapshot()
    }

    /// Has a command carried out, after those that were sent before it. It does not wait.
    pub fn send(&self, command: Command) -> Reply {
        self.shared.ask(Box::new(|battle| battle.run(command)), true)
    }

    /// Has each command carried out after its delay, unless the battle is closed by then.
    pub fn schedule(&self, commands: impl IntoIterator<Item = (Duration, Command)>) {
        let now = self.shared.now();
        self.shared.state().scheduled.extend(commands.into_iter().map(|(delay, command)| (now + delay, command)));
    }

    /// The newest picture.
    pub fn picture(&self) -> Option<Picture> {
        let state = self.shared.state();
        let newest = state.picture.as_ref().or(state.photograph.as_ref())?;
        let swaying = state.swaying.as_ref().filter(|tracked| newest.serial <= tracked.serial + MAX_FRAMES_BEHIND);
        let picture = state.photograph.as_ref().or(swaying).unwrap_or(newest).clone();
        let camera = state.camera.clone().filter(|camera| camera.size() == picture.frame.size());
        Some(Picture {
            camera,
            keep: state.health.keep,
            mask: state.mask.clone(),
            others: Arc::clone(&state.others),
            ..picture
        })
    }

    /// How the cameras and the disk are doing.
    pub fn health(&self) -> Health {
        let mut health = self.shared.state().health.clone();
        // Advice on finding the table is no use to a camera that sends no picture.
        let is_down = |camera: usize| health.feeds.get(camera).is_some_and(FeedStatus::is_down);
        health.warnings.retain(|warning| !matches!(*warning, Warning::NoTable { camera, .. } if is_down(camera)));
        health.warnings.extend(health.feeds.iter().enumerate().filter_map(|(camera, feed)| feed.warning(camera)));
        health
    }

    /// Whether footage is being kept. It stops by itself if writing fails, and [`Health::trouble`] says why.
    pub fn is_recording(&self) -> bool {
        self.shared.state().recording
    }

    /// Starts or stops keeping footage.
    pub fn set_recording(&self, recording: bool) {
        if !recording {
            self.shared.change(|battle| {
                battle.log_end_of_recording();
                Ok(())
            });
        }
        let mut state = self.shared.state();
        state.recording = recording;
        state.health.trouble = None;
    }

    /// Says how much of the picture is saved from now on. More than the table is for the host to allow, on seeing it.
    pub fn set_keep(&self, keep: Keep) {
        self.shared.state().health.keep = keep;
    }

    /// Notes that the host has just seen the rig fit the cameras' pictures, so that its clicked corners are believed.
    pub fn note_set_up(&self) {
        self.shared.state().is_set_up = true;
    }

    /// Lets go of the cameras, so that set-up can open them, or takes them up again. The battle's rig is unchanged.
    pub fn set_watching(&self, watching: bool) {
        self.shared.state().resting = !watching;
    }

    /// Holds the webcams' focus and exposure once the table is found, as it does at first, or lets them go.
    pub fn lock_controls(&self, locked: bool) {
        self.shared.state().controls_locked = locked;
    }

    /// Looks for the dice of the throw with this number, or for none. Gives those that have landed since it was first
    /// wanted, in the order of their coming.
    pub fn want_throw(&self, wanted: Option<u64>) -> Vec<SeenDie> {
        let throw = &mut self.shared.state().throw;
        throw.take_if(|(number, _)| Some(*number) != wanted);
        wanted.map_or(Vec::new(), |number| throw.get_or_insert((number, Vec::new())).1.clone())
    }

    /// The photographs that wait for the host to accept them, the next one first.
    pub fn new_photographs(&self) -> Vec<NewPhotograph> {
        let state = self.shared.state();
        state.new_in_folder.iter().cloned().map(NewPhotograph::InFolder).chain(state.offered.iter().cloned()).collect()
    }

    /// Adds one to those.
    pub fn offer_photograph(&self, photograph: NewPhotograph) {
        let mut state = self.shared.state();
        if !state.offered.contains(&photograph) {
            state.offered.push(photograph);
        }
        drop(state);
        (self.shared.wake)();
    }

    /// Takes one out. One in the source folder comes back unless the battle has had it.
    pub fn withdraw_photograph(&self, photograph: &NewPhotograph) {
        let mut state = self.shared.state();
        state.offered.retain(|other| other != photograph);
        state.new_in_folder.retain(|path| !matches!(photograph, NewPhotograph::InFolder(it) if it == path));
    }

    /// Whether the battle's source is a folder of photographs.
    pub fn watches_folder(&self) -> bool {
        let battle = self.snapshot();
        let first = battle.rig().and_then(|rig| rig.cameras.first());
        first.and_then(|it| source_of(it, battle.folder(), &self.shared.home).ok()).is_some_and(|it| is_folder(&it))
    }

    /// Keeps the newest picture with the battle, if any of it may be saved. A failure becomes [`Health::trouble`].
    pub fn keep_still(&self) {
        let picture = self.picture();
        self.shared.state().wanted_still = picture;
        self.shared.work.notify_all();
    }
}

/// Closes the footage and lets go of the battle. A camera that is stuck in a read does not hold this up.
impl Drop for Session {
    fn drop(&mut self) {
        self.shared.state().closing = true;
        self.shared.work.notify_all();
        // A thread that panicked has said so on standard error, and the log is already on disk.
        for thread in self.camera_threads.drain(..) {
            thread.join().ok();
        }
        self.shared.owner.send(Message::Close).ok();
        self.owner.take().map(JoinHandle::join);
    }
}

impl Shared {
    fn spawn(self: &Arc<Self>, name: &str, work: impl FnOnce(&Self) + Send + 'static) -> Option<JoinHandle<()>> {
        let own = Arc::clone(self);
        let started = thread::Builder::new().name(name.to_owned()).spawn(move || work(&own));
        started
            .map_err(|cause| self.report(format!("cannot start the {name} thread ({cause}); close other programs")))
            .ok()
    }

    fn now(&self) -> Duration {
        self.epoch.1 + self.epoch.0.elapsed()
    }

    fn snapshot(&self) -> Arc<Battle> {
        Arc::clone(&self.state().battle)
    }

    fn state(&self) -> MutexGuard<'_, SharedState> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn report(&self, trouble: impl ToString) {
        self.state().health.trouble = Some(trouble.to_string());
        (self.wake)();
    }

    fn check(&self, outcome: Result<(), battle::Error>) {
        if let Err(error) = outcome {
            self.report(error);
        }
    }

    fn log_camera_record(&self, time: Duration, record: CameraRecord) -> Reply {
        self.change(move |battle| {
            battle.log_camera_record(time, record);
            Ok(())
        })
    }
}
