//! The lines of a battle's log. Their shapes are a stored format, which changes only with a tested migration.

use std::time::Duration;

use calibration::Camera;
use jiff::civil::DateTime;
use rules::{Action, Answer, Event, Phrase, Settings, SideId, ThrownDie};
use serde::{Deserialize, Serialize};
use tabletop::Build;

use crate::kept_dice::Die;
use crate::ledger::Patch;
use crate::orders_bookmarks::Bookmark;
use crate::{Fate, Photograph, Rig, StoryEdit, Tagging};

/// A transaction's number in its battle, from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct TransactionId(pub u32);

/// What brought a transaction about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Origin {
    /// The players gave an order.
    Order,
    /// The players changed something outright: an army, terrain, a name, a position.
    Edit,
    /// The camera saw a move.
    Camera,
    /// The camera found a piece, or saw it turn on the spot. This is no part of the story, and undo passes over it.
    Sighting,
    /// The players changed an earlier line. It has no events of its own, and is there for Undo to take back.
    Amendment,
}

/// The events of one order or edit, which are undone and redone together.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Transaction {
    /// Its number.
    pub id: TransactionId,
    /// When it was settled, on the battle's clock. The log keeps it on the line itself.
    #[serde(skip)]
    pub time: Duration,
    /// What brought it about.
    pub origin: Origin,
    /// What it was, in plain speech.
    pub caption: Phrase,
    /// Whether a player wrote the caption, which then stands alone.
    #[serde(skip)]
    pub captioned: bool,
    /// Its effects on the game.
    pub events: Vec<Event>,
    /// Its effects on tags and pins, which the rules know nothing of.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tagging: Vec<Tagging>,
    /// For an order or a move, what it was settled from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) basis: Option<Basis>,
    /// The fates that the players have overruled in it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) fates: Vec<Fate>,
}

/// What it takes to settle a transaction again, besides the dice and answers in its events.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Basis {
    pub(crate) action: Action,
    /// How many of the events went before the action's own.
    pub(crate) prelude: usize,
    /// Dice that were rolled for it, and that it did not use.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) spare_dice: Vec<Die>,
}

impl Transaction {
    /// A transaction with no number or time yet.
    pub(crate) fn new(origin: Origin, caption: Phrase, events: Vec<Event>) -> Self {
        Self {
            id: TransactionId(0),
            time: Duration::ZERO,
            origin,
            caption,
            captioned: false,
            events,
            tagging: Vec::new(),
            basis: None,
            fates: Vec::new(),
        }
    }

    /// The first of every battle.
    pub(crate) fn opening(settings: Settings) -> Self {
        Self::new(Origin::Edit, "The table is set".into(), vec![Event::Agreed { settings }])
    }
}

/// Something that the first camera did or kept. File names are relative to the battle's folder.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum CameraRecord {
    /// The camera was found, or found to have moved.
    Camera(Box<Camera>),
    /// A piece of footage starts; its own time 0 is now.
    Footage(String),
    /// A hands-free picture was kept.
    Still(String),
}

impl CameraRecord {
    /// The file that it names.
    pub fn file(&self) -> Option<&str> {
        match self {
            Self::Footage(name) | Self::Still(name) => Some(name),
            Self::Camera(_) => None,
        }
    }
}

/// An action as it was declared, with what was measured then.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Declaration {
    pub(crate) origin: Origin,
    pub(crate) action: Action,
    /// What goes before its own events: above all, where the camera had the pieces at that moment. Its throws follow.
    #[serde(rename = "measured")]
    pub(crate) prelude: Vec<Event>,
    /// The dice and answers that it has had. In the log, those that were known when it was declared.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) answers: Vec<Answer>,
}

impl Declaration {
    pub(crate) fn add_throw(&mut self, faces: Vec<u16>, dice: Vec<ThrownDie>) {
        self.answers.push(Answer::Faces(faces));
        self.prelude.push(Event::Thrown { dice });
    }

    pub(crate) fn has_dice(&self) -> bool {
        self.answers.iter().any(|answer| matches!(answer, Answer::Faces(_)))
    }
}

/// Several lines of the story, changed at once. It holds their new events, so that it too folds without the rules.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Revision {
    pub(crate) cause: Cause,
    put: Vec<Restated>,
    dropped: Vec<TransactionId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Cause {
    Amendment,
    Undo(TransactionId),
    Redo,
}

/// A transaction with what its own line in the log would otherwise say.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Restated {
    time_s: f64,
    captioned: bool,
    transaction: Transaction,
}

impl Revision {
    pub(crate) fn new(cause: Cause, patch: &Patch) -> Self {
        let restated = |line: &Transaction| Restated {
            time_s: seconds(line.time),
            captioned: line.captioned,
            transaction: line.clone(),
        };
        let dropped = patch.iter().filter(|(_, line)| line.is_none()).map(|(&id, _)| id).collect();
        Self { cause, put: patch.values().flatten().map(restated).collect(), dropped }
    }

    /// The changes, none of them later than the revision's own `time`.
    pub(crate) fn into_patch(self, time: Duration) -> Patch {
        let put = |Restated { time_s, captioned, transaction }| {
            (transaction.id, Some(Transaction { time: duration(time_s).min(time), captioned, ..transaction }))
        };
        self.put.into_iter().map(put).chain(self.dropped.into_iter().map(|id| (id, None))).collect()
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Record {
    /// An action is waiting for dice or answers.
    Declared(Declaration),
    Answered(Answer),
    /// The waiting action has had these `dice`, which were dealt to its rolls as these `faces`.
    Thrown {
        faces: Vec<u16>,
        dice: Vec<ThrownDie>,
    },
    /// No action is waiting any longer.
    Cancelled,
    /// The waiting action is undone, with the dice that it has had.
    SetAside,
    /// The action that was set aside is waiting again.
    TakenUp,
    /// A transaction. One from an order or the camera ends the wait.
    Done(Transaction),
    /// An undo that changes no other line.
    Undo(TransactionId),
    /// A redo that changes no other line.
    Redo(TransactionId),
    Revised(Revision),
    /// Version 1's amendment, which left the later lines as they were.
    Amend {
        id: TransactionId,
        events: Vec<Event>,
    },
    Caption {
        id: TransactionId,
        text: String,
    },
    Star {
        at_s: f64,
        on: bool,
    },
    Seed(u64),
    Rig(Box<Rig>),
    #[serde(rename = "take")]
    Camera(CameraRecord),
    /// The players have stopped recording. Footage that ends without this was cut off by closing or by a crash.
    StoppedRecording,
    /// The pieces are off the table, or back on it.
    Packed(bool),
    /// The local time, as the clocks in the room show it.
    Dated(DateTime),
    /// The close-up with this file name belongs here in the report.
    CloseUp(String),
    Photograph(Photograph),
    Story(StoryEdit),
}

impl Record {
    /// The oldest format that has such a record.
    pub(crate) fn version(&self) -> u8 {
        let is_newer = |event: &Event| match event {
            Event::Agreed { settings } => {
                let has_goals = !settings.objectives.is_empty() || settings.turns.is_some();
                has_goals
                    || settings.house_rules.texts().len() > 1
                    || !settings.team_names.is_empty()
                    || settings.campaign.is_some()
            }
            Event::Side { side, .. } => side.limit.is_some(),
            Event::Added { piece } => piece.footprint.is_some_and(|it| it.build != Build::Hull),
            Event::Resized { footprint, .. } => footprint.is_some_and(|it| it.build != Build::Hull),
            _ => false,
        };
        match self {
            Self::SetAside | Self::TakenUp | Self::Revised(_) | Self::StoppedRecording | Self::Thrown { .. } => 2,
            Self::CloseUp(_) | Self::Photograph(_) | Self::Story(_) => 2,
            Self::Declared(declaration) if declaration.action.by_handfuls => 2,
            Self::Done(done) if done.tagging.iter().any(|change| matches!(change, Tagging::Reserved(_))) => 2,
            _ if self.events().any(is_newer) => 2,
            _ => 1,
        }
    }

    /// The transactions that it holds.
    pub(crate) fn transactions(&self) -> Vec<&Transaction> {
        match self {
            Self::Done(transaction) => vec![transaction],
            Self::Revised(revision) => revision.put.iter().map(|line| &line.transaction).collect(),
            _ => Vec::new(),
        }
    }

    /// Every event that it holds.
    pub(crate) fn events(&self) -> impl Iterator<Item = &Event> {
        let own = match self {
            Self::Amend { events, .. } | Self::Declared(Declaration { prelude: events, .. }) => events.as_slice(),
            _ => &[],
        };
        self.transactions().into_iter().flat_map(|transaction| &transaction.events).chain(own)
    }
}

/// A record and its time.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Line {
    pub(crate) time_s: f64,
    pub(crate) record: Record,
    /// How far the orders file had got that brought it about.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) orders: Option<Bookmark>,
    /// The side whose phone brought it about.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) seat: Option<SideId>,
}

impl Line {
    pub(crate) fn new(time: Duration, record: Record) -> Self {
        Self { time_s: seconds(time), record, orders: None, seat: None }
    }
}

/// A time as it is stored, to the millisecond.
fn seconds(time: Duration) -> f64 {
    time.as_millis() as f64 / 1000.0
}

/// A stored time. A damaged one counts as the start.
pub(crate) fn duration(seconds: f64) -> Duration {
    Duration::try_from_secs_f64(seconds).unwrap_or_default()
}
