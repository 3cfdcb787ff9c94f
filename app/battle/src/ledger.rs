//! What a log's records add up to: which transactions stand, and everything kept beside them.

use std::collections::BTreeMap;
use std::ops::RangeBounds;
use std::sync::Arc;
use std::time::Duration;

use rules::Phrase;

use crate::authors::Authors;
use crate::clock_sync::ClockSync;
use crate::dice_streams::DiceStreams;
use crate::last_seen::LastSeen;
use crate::orders_bookmarks::OrdersRuns;
use crate::record::{Basis, Cause, Declaration, Line, Record, duration};
use crate::{Author, CameraRecord, Origin, Photograph, Rig, StoryEdits, Transaction, TransactionId};

/// Changes to the story: what each of these lines becomes, if it stands at all.
pub(crate) type Patch = BTreeMap<TransactionId, Option<Transaction>>;

/// Something that redo can bring back.
#[derive(Clone)]
pub(crate) enum Undone {
    /// A transaction, with the patch that puts back all that its undo changed.
    Line { id: TransactionId, restoring: Patch },
    /// An action that was waiting, with its dice so far.
    Action(Declaration),
}

#[derive(Clone, Default)]
pub(crate) struct Ledger {
    /// The transactions that have not been undone or struck out. They are shared, so that a copy costs little.
    active: BTreeMap<TransactionId, Arc<Transaction>>,
    /// What redo can bring back, the next one last.
    pub(crate) undone: Vec<Undone>,
    /// For each amendment that stands, the patch that takes it back.
    reverting: BTreeMap<TransactionId, Patch>,
    next_id: u32,
    /// The action that waits for dice or answers.
    pub(crate) open: Option<Declaration>,
    pub(crate) dice: DiceStreams,
    pub(crate) last_seen: LastSeen,
    pub(crate) orders: OrdersRuns,
    pub(crate) authors: Authors,
    pub(crate) close_ups: Vec<(Duration, String)>,
    pub(crate) photographs: Vec<Photograph>,
    pub(crate) story_edits: Arc<StoryEdits>,
    pub(crate) stars: Vec<Duration>,
    pub(crate) rigs: Vec<(Duration, Rig)>,
    pub(crate) camera_records: Vec<(Duration, CameraRecord)>,
    /// Whether footage has been started and not stopped.
    pub(crate) recording: bool,
    pub(crate) packed: bool,
    pub(crate) clock_sync: ClockSync,
}

impl Ledger {
    pub(crate) fn next_id(&self) -> TransactionId {
        TransactionId(self.next_id)
    }

    pub(crate) fn get(&self, id: TransactionId) -> Option<&Transaction> {
        self.active.get(&id).map(Arc::as_ref)
    }

    /// The transactions that stand with numbers in `ids`, oldest first.
    pub(crate) fn range(&self, ids: impl RangeBounds<TransactionId>) -> impl DoubleEndedIterator<Item = &Transaction> {
        self.active.range(ids).map(|(_, transaction)| transaction.as_ref())
    }

    /// What undo would take back. The first transaction makes the battle, and stays.
    pub(crate) fn undoable(&self) -> Option<&Transaction> {
        self.range(TransactionId(1)..).rfind(|transaction| transaction.origin != Origin::Sighting)
    }

    /// The patch that takes back a transaction, before the lines after it are settled again.
    pub(crate) fn undoing(&self, id: TransactionId) -> Patch {
        self.reverting.get(&id).cloned().unwrap_or_else(|| Patch::from([(id, None)]))
    }

    pub(crate) fn enter(&mut self, Line { time_s, record, orders, seat }: Line) {
        self.authors.enter(seat.map_or(Author::Host, Author::Seat), &record);
        self.orders.enter(orders, &record);
        match record {
            Record::Declared(declaration) => {
                self.dice.count_answers(declaration.answers.len());
                self.open = Some(declaration);
            }
            Record::Answered(answer) => {
                self.dice.count_answers(1);
                self.open.iter_mut().for_each(|open| open.answers.push(answer.clone()));
            }
            Record::Thrown { faces, dice } => {
                self.dice.count_answers(1);
                self.open.iter_mut().for_each(|open| open.add_throw(faces.clone(), dice.clone()));
            }
            Record::Cancelled => self.open = None,
            Record::SetAside => self.undone.extend(self.open.take().map(Undone::Action)),
            Record::TakenUp => {
                if let Some(Undone::Action(declaration)) = self.undone.pop() {
                    self.open = Some(declaration);
                }
            }
            Record::Done(transaction) => self.settle(Transaction { time: duration(time_s), ..transaction }),
            Record::Undo(id) if self.active.contains_key(&id) => self.revise(Cause::Undo(id), self.undoing(id)),
            Record::Undo(_) => {}
            Record::Redo(id) => {
                if let Some(Undone::Line { id: last, restoring }) = self.undone.last()
                    && *last == id
                {
                    self.revise(Cause::Redo, restoring.clone());
                }
            }
            Record::Revised(revision) => self.revise(revision.cause, revision.into_patch(duration(time_s))),
            Record::Amend { id, events } => self.change(id, |transaction| {
                transaction.events = events;
                transaction.basis = None;
            }),
            Record::Caption { id, text } => self.change(id, |transaction| {
                transaction.caption = Phrase::literal(&text);
                transaction.captioned = true;
            }),
            Record::Star { at_s, on } => {
                self.stars.retain(|&star| star.abs_diff(duration(at_s)) > Duration::from_millis(1));
                if on {
                    self.stars.push(duration(at_s));
                    self.stars.sort();
                }
            }
            Record::Seed(seed) => self.dice.seed = seed,
            Record::Rig(rig) => self.rigs.push((duration(time_s), *rig)),
            Record::Camera(record) => {
                self.recording |= matches!(record, CameraRecord::Footage(_));
                let time = duration(time_s);
                let place = self.camera_records.partition_point(|(earlier, _)| *earlier <= time);
                self.camera_records.insert(place, (time, record));
            }
            Record::StoppedRecording => self.recording = false,
            Record::Packed(packed) => self.packed = packed,
            Record::CloseUp(file) => self.close_ups.push((duration(time_s), file)),
            Record::Photograph(photograph) => self.photographs.push(photograph),
            Record::Story(edit) => Arc::make_mut(&mut self.story_edits).enter(edit),
            Record::Dated(local) => self.clock_sync.tie(duration(time_s), local),
        }
    }

    fn settle(&mut self, mut transaction: Transaction) {
        if matches!(transaction.origin, Origin::Order | Origin::Camera)
            && let Some(Declaration { action, prelude, .. }) = self.open.take()
            && transaction.basis.is_none()
        {
            // Version 1 logged an action only in its declaration.
            transaction.basis = Some(Basis { action, prelude: prelude.len(), spare_dice: Vec::new() });
        }
        if matches!(transaction.origin, Origin::Order | Origin::Edit) {
            self.undone.clear();
        }
        self.last_seen.note(&transaction);
        self.put(transaction);
    }

    fn revise(&mut self, cause: Cause, patch: Patch) {
        let is_new_amendment =
            |line: &&Transaction| line.origin == Origin::Amendment && !self.active.contains_key(&line.id);
        let amendment = patch.values().flatten().find(is_new_amendment).map(|line| line.id);
        let replace = |(id, line)| match line {
            Some(line) => (id, self.put(line)),
            None => (id, self.active.remove(&id).map(Arc::unwrap_or_clone)),
        };
        let inverse: Patch = patch.into_iter().map(replace).collect();
        match cause {
            Cause::Undo(id) => return self.undone.push(Undone::Line { id, restoring: inverse }),
            Cause::Redo => {
                self.undone.pop();
            }
            Cause::Amendment => self.undone.clear(),
        }
        self.reverting.extend(amendment.map(|id| (id, inverse)));
    }

    /// Makes a transaction stand, and returns any that it replaces. A caption that a player wrote stays.
    fn put(&mut self, mut transaction: Transaction) -> Option<Transaction> {
        if let Some(old) = self.active.get(&transaction.id).filter(|old| old.captioned) {
            transaction.caption = old.caption.clone();
            transaction.captioned = true;
        }
        self.next_id = self.next_id.max(transaction.id.0.saturating_add(1));
        self.active.insert(transaction.id, Arc::new(transaction)).map(Arc::unwrap_or_clone)
    }

    fn change(&mut self, id: TransactionId, change: impl FnOnce(&mut Transaction)) {
        if let Some(transaction) = self.active.get_mut(&id) {
            change(Arc::make_mut(transaction));
        }
    }
}
