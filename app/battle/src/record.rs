//! The lines of a battle's log. Their shapes are a stored format: add to them, and never change them.

use std::time::Duration;

use calibration::Camera;
use jiff::civil::DateTime;
use rules::{Action, Answer, Event, Phrase, Settings};
use serde::{Deserialize, Serialize};

use crate::{Rig, Tagging};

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
}

impl Transaction {
    /// The first of every battle.
    pub(crate) fn opening(settings: Settings) -> Self {
        Self {
            id: TransactionId(0),
            time: Duration::ZERO,
            origin: Origin::Edit,
            caption: "The table is set".into(),
            captioned: false,
            events: vec![Event::Agreed { settings }],
            tagging: Vec::new(),
        }
    }
}

/// Something that the first camera did or kept. File names are relative to the battle's folder.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Take {
    /// The camera was found, or found to have moved.
    Camera(Box<Camera>),
    /// A piece of footage starts; its own time 0 is now.
    Footage(String),
    /// A hands-free picture was kept.
    Still(String),
}

impl Take {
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
    /// Where the pieces involved stood at that moment, nudges included.
    pub(crate) measured: Vec<Event>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Record {
    /// An action is waiting for dice or answers.
    Declared(Declaration),
    Answered(Answer),
    Cancelled,
    /// A transaction. One from an order or the camera ends the wait.
    Done(Transaction),
    Undo(TransactionId),
    Redo(TransactionId),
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
    Take(Take),
    /// The players have stopped recording. Footage that ends without this was cut off by closing or by a crash.
    StoppedRecording,
    /// The pieces are off the table, or back on it.
    Packed(bool),
    /// The local time, as the clocks in the room show it.
    Dated(DateTime),
}

/// A record and its time.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Line {
    pub(crate) time_s: f64,
    pub(crate) record: Record,
}

/// A stored time. A damaged one counts as the start.
pub(crate) fn duration(seconds: f64) -> Duration {
    Duration::try_from_secs_f64(seconds).unwrap_or_default()
}
