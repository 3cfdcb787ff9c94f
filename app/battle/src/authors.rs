//! Who gave each order, and how far the story has come.

use std::collections::BTreeMap;

use rules::SideId;
use serde::{Deserialize, Serialize};

use crate::record::Record;
use crate::{Origin, TransactionId};

/// Where a command came from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Author {
    /// The host, who can do everything, or the host's camera.
    #[default]
    Host,
    /// A phone that plays this side.
    Seat(SideId),
}

impl Author {
    /// The side, if it is a seat.
    pub fn seat(self) -> Option<SideId> {
        match self {
            Self::Host => None,
            Self::Seat(side) => Some(side),
        }
    }
}

/// A number that changes with every order, throw, answer, edit and undo, and not when the camera only looks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct StoryVersion(pub u64);

/// The authors of an action are whoever declared it, and then whoever else gave it dice or answers.
#[derive(Clone, Default)]
pub(crate) struct Authors {
    pub(crate) version: StoryVersion,
    /// Those of the action that waits.
    pub(crate) open: Vec<Author>,
    /// Those of each transaction in which a seat had a hand.
    pub(crate) done: BTreeMap<TransactionId, Vec<Author>>,
}

impl Authors {
    pub(crate) fn enter(&mut self, author: Author, record: &Record) {
        match record {
            Record::Done(done) if done.origin == Origin::Sighting => return,
            Record::Done(done) => {
                let ends_the_wait = matches!(done.origin, Origin::Order | Origin::Camera);
                let mut authors = if ends_the_wait { std::mem::take(&mut self.open) } else { Vec::new() };
                add(&mut authors, author);
                if authors != [Author::Host] {
                    self.done.insert(done.id, authors);
                }
            }
            Record::Declared(_) | Record::TakenUp => self.open = vec![author],
            Record::Answered(_) | Record::Thrown { .. } => add(&mut self.open, author),
            Record::Cancelled | Record::SetAside => self.open.clear(),
            Record::Undo(_) | Record::Redo(_) | Record::Revised(_) | Record::Amend { .. } | Record::Packed(_) => {}
            _ => return,
        }
        self.version.0 += 1;
    }
}

fn add(authors: &mut Vec<Author>, author: Author) {
    if !authors.contains(&author) {
        authors.push(author);
    }
}
