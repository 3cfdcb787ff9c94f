//! One battle: its log, and the game and tags that the log folds to.

mod actions;
mod belongings;
mod command;
mod editing;
mod following;
mod hints;
mod measuring;
mod observing;
mod orders_files;
mod photographs;
mod placing;
mod questions;
mod reserving;
mod revising;
mod seats;
mod sequel;
mod throwing;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use calibration::Camera;
use jiff::civil::DateTime;
use rules::{Game, PieceId, Referee, Settings};

pub use self::actions::Pending;
pub use self::command::Command;
pub use self::editing::StatChange;
pub use self::following::Lead;
use self::orders_files::OrdersFile;
pub use self::orders_files::{AlreadyRun, WouldDouble};
pub use self::photographs::{NextPhotograph, Photograph, PhotographId, Reading};
pub use self::questions::CameraQuestion;
pub use self::sequel::Sequel;
use crate::ledger::Ledger;
use crate::reconcile::Reconciler;
use crate::record::{Line, Record, duration};
use crate::store::{self, Contents, Store};
use crate::tag_history::TagHistory;
use crate::{
    Author, CameraRecord, Changes, Error, LOG_FILE, Observation, Rig, State, Tags, Transaction, TransactionId,
};

/// A battle and its folder. Every change is on disk before the call that made it returns.
///
/// Its larger parts are shared with its [snapshots](Self::snapshot), and copied only when they change.
pub struct Battle {
    folder: PathBuf,
    /// None where the battle was only read: changes then stay in memory.
    store: Option<Store>,
    ledger: Arc<Ledger>,
    state: Arc<State>,
    referee: Arc<Referee>,
    clock: Duration,
    pending: Option<Pending>,
    /// The action that opening the battle finished, until it has been told.
    recovered: Option<Transaction>,
    changes: Arc<Changes>,
    /// What the battle has had to do of its own accord, until it has been told.
    warnings: Vec<String>,
    orders_file: Option<OrdersFile>,
    /// Whose command is being carried out.
    author: Author,
    tag_history: TagHistory,
    /// The latest observation of each piece that came from no tag.
    untagged: BTreeMap<PieceId, Observation>,
    /// Those that the players have said are right, so that they are not asked again.
    dismissed: BTreeMap<PieceId, Observation>,
    reconciler: Reconciler,
    revision: u64,
    /// Tells the local time, if the battle is being played by the wall clock.
    wall_clock: Option<fn() -> DateTime>,
}

impl Battle {
    /// Starts a battle in `folder`. `seed` decides the dice that are rolled for the players.
    pub fn create(folder: &Path, settings: Settings, seed: u64) -> Result<Self, Error> {
        editing::check_settings(&settings)?;
        let opening = Transaction::opening(settings);
        Store::create(
            folder,
            &[Record::Seed(seed), Record::Done(opening)].map(|record| Line::new(Duration::ZERO, record)),
        )?;
        Self::open(folder)
    }

    /// Opens a battle to go on with it, down to any half-finished roll.
    pub fn open(folder: &Path) -> Result<Self, Error> {
        let (store, lines) = Store::open(folder)?;
        Self::fold(folder, Some(store), lines)
    }

    /// Reads a battle without touching its folder, even while it is open elsewhere.
    pub fn read(folder: &Path) -> Result<Self, Error> {
        Self::fold(folder, None, store::read(folder)?)
    }

    /// Reads a battle from the bytes of its log.
    pub fn from_log(bytes: &[u8]) -> Result<Self, Error> {
        let path = Path::new(LOG_FILE);
        Self::fold(Path::new(""), None, Contents::parse(path, bytes)?.undamaged(path)?.lines)
    }

    /// Keeps what can be read of a damaged log, so that the battle opens. Returns where the original is kept.
    pub fn salvage(folder: &Path) -> Result<PathBuf, Error> {
        Store::salvage(folder)
    }

    fn fold(folder: &Path, store: Option<Store>, lines: Vec<Line>) -> Result<Self, Error> {
        let clock = lines.iter().map(|line| duration(line.time_s)).max().unwrap_or_default();
        let mut ledger = Ledger::default();
        lines.into_iter().for_each(|line| ledger.enter(line));
        let state = State::after(ledger.range(..));
        let referee = Referee::new(state.game.settings())?;
        referee.check_marks(&state.game)?;
        let mut battle = Self {
            folder: folder.to_owned(),
            store,
            referee: Arc::new(referee),
            state: Arc::new(state),
            clock,
            reconciler: Reconciler::after(ledger.last_seen.clone()),
            ledger: Arc::new(ledger),
            pending: None,
            recovered: None,
            changes: Arc::default(),
            warnings: Vec::new(),
            orders_file: None,
            author: Author::Host,
            tag_history: TagHistory::default(),
            untagged: BTreeMap::new(),
            dismissed: BTreeMap::new(),
            revision: 0,
            wall_clock: None,
        };
        let next_id = battle.ledger.next_id();
        battle.resume_action();
        battle.recovered = battle.ledger.get(next_id).cloned();
        Ok(battle)
    }

    /// The battle as it stands, for another thread to read. Like one that was [read](Self::read), it writes nothing.
    pub fn snapshot(&self) -> Self {
        Self {
            folder: self.folder.clone(),
            store: None,
            ledger: Arc::clone(&self.ledger),
            state: Arc::clone(&self.state),
            referee: Arc::clone(&self.referee),
            pending: self.pending.clone(),
            recovered: None,
            changes: Arc::clone(&self.changes),
            warnings: Vec::new(),
            orders_file: None,
            tag_history: self.tag_history.clone(),
            untagged: self.untagged.clone(),
            dismissed: self.dismissed.clone(),
            reconciler: self.reconciler.clone(),
            ..*self
        }
    }

    /// The battle's folder.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The game as it stands.
    pub fn game(&self) -> &Game {
        &self.state.game
    }

    /// The rules in force.
    pub fn referee(&self) -> &Referee {
        &self.referee
    }

    /// Which tag stands for which piece.
    pub fn tags(&self) -> &Tags {
        &self.state.tags
    }

    /// The table and cameras last set up.
    pub fn rig(&self) -> Option<&Rig> {
        self.rigs().last().map(|(_, rig)| rig)
    }

    /// Each set-up of the table and cameras, in order of time.
    pub fn rigs(&self) -> &[(Duration, Rig)] {
        &self.ledger.rigs
    }

    /// The transactions that stand, oldest first. Their events fold to [`game`](Self::game).
    pub fn history(&self) -> impl DoubleEndedIterator<Item = &Transaction> {
        self.ledger.range(..)
    }

    /// The transaction of this number, if it stands.
    pub fn transaction(&self, id: TransactionId) -> Option<&Transaction> {
        self.ledger.get(id)
    }

    /// The starred moments, in order.
    pub fn stars(&self) -> &[Duration] {
        &self.ledger.stars
    }

    /// What the host has made of the report's story.
    pub fn story_edits(&self) -> &crate::StoryEdits {
        &self.ledger.story_edits
    }

    /// The seed that it rolls from.
    pub fn seed(&self) -> u64 {
        self.ledger.dice.seed
    }

    /// The close-ups that belong to a moment of the battle, by their file names.
    pub fn close_ups(&self) -> &[(Duration, String)] {
        &self.ledger.close_ups
    }

    /// The first camera's poses, footage and stills, in order of time.
    pub fn camera_records(&self) -> &[(Duration, CameraRecord)] {
        &self.ledger.camera_records
    }

    /// Where the first camera last was.
    pub fn camera(&self) -> Option<&Camera> {
        self.camera_records().iter().rev().find_map(|(_, record)| match record {
            CameraRecord::Camera(camera) => Some(camera.as_ref()),
            CameraRecord::Footage(_) | CameraRecord::Still(_) => None,
        })
    }

    /// Whether the pieces have been packed away. Until [`Command::Resume`] the camera moves nobody.
    pub fn is_packed(&self) -> bool {
        self.ledger.packed
    }

    /// The battle's clock, which runs only while the battle is open.
    pub fn now(&self) -> Duration {
        self.clock
    }

    /// Sets the clock. It never runs backwards.
    pub fn advance_to(&mut self, time: Duration) {
        self.clock = self.clock.max(time);
    }

    /// Notes the local time from now on, so that [`time_at`](Self::time_at) can place a photograph.
    pub fn date_by(&mut self, wall_clock: fn() -> DateTime) {
        self.wall_clock = Some(wall_clock);
    }

    /// What the battle's clock showed at a local time; none if it has never been played by the wall clock.
    pub fn time_at(&self, local: DateTime) -> Option<Duration> {
        self.ledger.clock_sync.time_at(local)
    }

    /// A number that changes whenever anything worth drawing again does.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Why the latest changes are not on disk. They are held in memory, and each later change tries again.
    pub fn write_failure(&self) -> Option<&Error> {
        self.store.as_ref()?.failure()
    }

    /// What the battle has had to do of its own accord since this was last asked, and why.
    pub fn take_warnings(&mut self) -> Vec<String> {
        std::mem::take(&mut self.warnings)
    }

    /// Tries again to write what [`write_failure`](Self::write_failure) is about.
    pub fn save(&mut self) {
        if let Some(store) = &mut self.store {
            store.save();
        }
    }

    /// Logs something that the first camera did or kept, as of `time`.
    pub fn log_camera_record(&mut self, time: Duration, record: CameraRecord) {
        self.log_at(time, Record::Camera(record));
    }

    /// Whether footage was started and the players have not stopped it since.
    pub fn was_recording(&self) -> bool {
        self.ledger.recording
    }

    /// Logs that the players have stopped recording, if they were.
    pub fn log_end_of_recording(&mut self) {
        if self.was_recording() {
            self.log(Record::StoppedRecording);
        }
    }

    fn log(&mut self, record: Record) {
        self.log_at(self.now(), record);
    }

    fn log_at(&mut self, time: Duration, record: Record) {
        let orders = self.orders_file.as_mut().map(OrdersFile::bookmark);
        let line = Line { orders, seat: self.author.seat(), ..Line::new(time, record) };
        if let Some(store) = &mut self.store {
            store.append(&line);
        }
        self.advance_to(duration(line.time_s));
        Arc::make_mut(&mut self.ledger).enter(line);
        self.revision += 1;
    }

    /// Gives a transaction its number and time, and makes it the story's last.
    fn commit(&mut self, transaction: Transaction) {
        let local = self.wall_clock.map(|read| read());
        if let Some(local) = local.filter(|&local| !self.ledger.clock_sync.agrees(self.now(), local)) {
            self.log(Record::Dated(local));
        }
        Arc::make_mut(&mut self.state).apply(&transaction);
        self.log(Record::Done(Transaction { id: self.ledger.next_id(), time: self.now(), ..transaction }));
    }
}
