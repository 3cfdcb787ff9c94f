//! What a log's records add up to: which transactions stand, and everything kept beside them.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use rules::{Answer, Event, Phrase, PieceId};

use crate::calendar::Calendar;
use crate::record::{Declaration, Line, Record, duration};
use crate::{Origin, Rig, Take, Transaction, TransactionId};

#[derive(Default)]
pub(crate) struct Ledger {
    pub(crate) standing: BTreeMap<TransactionId, Transaction>,
    /// What redo can bring back, the next one last.
    pub(crate) undone: Vec<Transaction>,
    /// Pieces whose last move was undone, so that their models may still stand where it ended.
    pub(crate) taken_back: BTreeSet<PieceId>,
    next_id: u32,
    /// The action that waits for dice or answers, and those that it has had.
    pub(crate) open: Option<(Declaration, Vec<Answer>)>,
    pub(crate) seed: u64,
    /// Answers given under this seed. Each has its own stream of dice, so a reopened battle rolls as it would have.
    pub(crate) answers_given: u64,
    pub(crate) stars: Vec<Duration>,
    pub(crate) rigs: Vec<(Duration, Rig)>,
    pub(crate) reel: Vec<(Duration, Take)>,
    /// Whether footage has been started and not stopped.
    pub(crate) recording: bool,
    pub(crate) packed: bool,
    pub(crate) time: Duration,
    pub(crate) calendar: Calendar,
}

impl Ledger {
    pub(crate) fn next_id(&self) -> TransactionId {
        TransactionId(self.next_id)
    }

    /// What undo would take back. The first transaction makes the battle, and stays.
    pub(crate) fn undoable(&self) -> Option<&Transaction> {
        self.standing.values().skip(1).rfind(|transaction| transaction.origin != Origin::Sighting)
    }

    pub(crate) fn enter(&mut self, Line { time_s, record }: Line) {
        self.time = self.time.max(duration(time_s));
        match record {
            Record::Declared(declaration) => self.open = Some((declaration, Vec::new())),
            Record::Answered(answer) => {
                self.answers_given += 1;
                self.open.iter_mut().for_each(|(_, answers)| answers.push(answer.clone()));
            }
            Record::Cancelled => self.open = None,
            Record::Done(transaction) => self.settle(Transaction { time: duration(time_s), ..transaction }),
            Record::Undo(id) => {
                self.taken_back.extend(self.standing.get(&id).into_iter().flat_map(displaced));
                self.undone.extend(self.standing.remove(&id));
            }
            Record::Redo(id) => self.standing.extend(self.undone.pop_if(|last| last.id == id).map(|last| (id, last))),
            Record::Amend { id, events } => self.revise(id, |transaction| transaction.events = events),
            Record::Caption { id, text } => self.revise(id, |transaction| {
                (transaction.caption, transaction.captioned) = (Phrase::literal(&text), true);
            }),
            Record::Star { at_s, on } => {
                self.stars.retain(|&star| star.abs_diff(duration(at_s)) > Duration::from_millis(1));
                self.stars.extend(on.then(|| duration(at_s)));
                self.stars.sort();
            }
            Record::Seed(seed) => (self.seed, self.answers_given) = (seed, 0),
            Record::Rig(rig) => self.rigs.push((duration(time_s), *rig)),
            Record::Take(take) => {
                self.recording |= matches!(take, Take::Footage(_));
                self.reel.push((duration(time_s), take));
            }
            Record::StoppedRecording => self.recording = false,
            Record::Packed(packed) => self.packed = packed,
            Record::Dated(local) => self.calendar.tie(duration(time_s), local),
        }
    }

    fn settle(&mut self, transaction: Transaction) {
        if matches!(transaction.origin, Origin::Order | Origin::Camera) {
            self.open = None;
        }
        if matches!(transaction.origin, Origin::Order | Origin::Edit) {
            self.undone.clear();
        }
        displaced(&transaction).for_each(|piece| _ = self.taken_back.remove(&piece));
        self.next_id = self.next_id.max(transaction.id.0.saturating_add(1));
        self.standing.insert(transaction.id, transaction);
    }

    fn revise(&mut self, id: TransactionId, change: impl FnOnce(&mut Transaction)) {
        if let Some(transaction) = self.standing.get_mut(&id) {
            change(transaction);
        }
    }
}

fn displaced(transaction: &Transaction) -> impl Iterator<Item = PieceId> {
    transaction.events.iter().filter_map(|event| match event {
        Event::Moved { piece, .. } | Event::Placed { piece, .. } => Some(*piece),
        _ => None,
    })
}
