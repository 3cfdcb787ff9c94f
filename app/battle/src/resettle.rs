//! Settles the later lines of the story again, once an earlier one has been changed.
//!
//! The story is walked twice in step: as it stood, and as it will. A line is rewritten only if the rules settle it
//! differently in the two, so a rule that has been corrected since still changes nothing that the players did not touch.

use std::collections::{BTreeMap, BTreeSet};

use rules::{Action, Event, Game, Order, Phrase, Piece, PieceId, Referee, Settings, verbs};

use crate::caption::caption;
use crate::kept_dice::KeptDice;
use crate::ledger::{Ledger, Patch};
use crate::reconcile::{is_elsewhere, is_followed};
use crate::record::Basis;
use crate::{Error, Fate, Origin, State, Tagging, Transaction, TransactionId, amendment};

/// A change to the story with all that follows from it.
pub(crate) struct Resettled {
    pub(crate) patch: Patch,
    /// The battle at the end of the changed story.
    pub(crate) state: State,
    /// How many dice each line needed that it had never rolled.
    pub(crate) newly_rolled: BTreeMap<TransactionId, usize>,
}

pub(crate) struct Resettler<'a> {
    ledger: &'a Ledger,
    /// The game as it stands, whose pieces and terrain keep their numbers.
    present: &'a Game,
    referee: Option<(Settings, Referee)>,
    newly_rolled: BTreeMap<TransactionId, usize>,
}

/// An order, settled.
#[derive(PartialEq)]
struct Settled {
    caption: Phrase,
    events: Vec<Event>,
    basis: Basis,
    newly_rolled: usize,
}

impl<'a> Resettler<'a> {
    pub(crate) fn new(ledger: &'a Ledger, present: &'a Game) -> Self {
        Self { ledger, present, referee: None, newly_rolled: BTreeMap::new() }
    }

    /// Adds to `patch` every later line that it alters.
    pub(crate) fn complete(mut self, mut patch: Patch) -> Result<Resettled, Error> {
        let first = patch.keys().next().copied().unwrap_or(self.ledger.next_id());
        let mut old = State::after(self.ledger.range(..first));
        let mut new = old.clone();
        let ids: BTreeSet<TransactionId> =
            self.ledger.range(first..).map(|line| line.id).chain(patch.keys().copied()).collect();
        for id in ids {
            let before = self.ledger.get(id);
            let after = match (patch.remove(&id), before) {
                (Some(given), _) => given,
                (None, Some(line)) if old != new => self.again(line, &old, &new)?,
                (None, _) => before.cloned(),
            };
            before.into_iter().for_each(|line| old.apply(line));
            after.iter().for_each(|line| new.apply(line));
            if after.as_ref() != before {
                patch.insert(id, after);
            }
        }
        Ok(Resettled { patch, state: new, newly_rolled: self.newly_rolled })
    }

    /// An undone line as it comes out at the end of the story, in `state`; none if it cannot happen there.
    pub(crate) fn afresh(&mut self, line: &Transaction, state: &State) -> Result<Option<Transaction>, Error> {
        let Some(basis) = &line.basis else { return Ok(Some(line.clone())) };
        let throws = line.events.iter().filter(|event| matches!(event, Event::Thrown { .. })).cloned().collect();
        match self.settle(line, basis, throws, &state.game)? {
            Some(settled) => self.rewritten(line, settled, state).map(Some),
            None => Ok(None),
        }
    }

    /// `line`, which follows `state`, with the players' word on a fate. Their second thoughts give the dice's word back.
    pub(crate) fn overruled(&mut self, line: &Transaction, fate: Fate, state: &State) -> Result<Transaction, Error> {
        let mut line = line.clone();
        if let Some(basis) = line.basis.clone()
            && let Some(earlier) = line.fates.iter().position(|earlier| earlier.piece == fate.piece)
        {
            line.fates.remove(earlier);
            let prelude = line.events.get(..basis.prelude).unwrap_or_default().to_vec();
            if let Some(settled) = self.settle(&line, &basis, prelude, &state.game)? {
                line = self.rewritten(&line, settled, state)?;
            }
            if line.fates().iter().all(|now| now.piece != fate.piece || *now == fate) {
                return Ok(line);
            }
        }
        let mut cup = self.ledger.dice.cup_for(line.id);
        let game = state.game.numbering_as(&[], self.present);
        amendment::with_fate(self.referee_for(&game)?, &game, &line, fate, &mut cup)
    }

    /// `line`, which followed `old`, as it comes out after `new`; none if nothing is left of it.
    fn again(&mut self, line: &Transaction, old: &State, new: &State) -> Result<Option<Transaction>, Error> {
        let basis = match (line.origin, &line.basis) {
            (Origin::Sighting, _) => return Ok(sighting_again(line, old, new)),
            (Origin::Edit | Origin::Amendment, _) => None,
            (Origin::Order | Origin::Camera, Some(basis)) => Some(basis.clone()),
            (Origin::Order | Origin::Camera, None) => self.infer_basis(line, &old.game)?,
        };
        let Some(basis) = basis else { return Ok(edit_again(line, old, new)) };
        let prelude = line.events.get(..basis.prelude).unwrap_or_default();
        let before = self.settle(line, &basis, prelude.to_vec(), &old.game)?;

        let mut basis = basis;
        basis.action.orders.retain(|order| can_still_be_given(order, line.origin, old, new));
        let prelude = prelude.iter().filter(|event| still_holds(event, old, new)).cloned().collect();
        match self.settle(line, &basis, prelude, &new.game)? {
            after if after == before => Ok(Some(line.clone())),
            Some(after) => self.rewritten(line, after, new).map(Some),
            None => Ok(None),
        }
    }

    fn rewritten(&mut self, line: &Transaction, settled: Settled, state: &State) -> Result<Transaction, Error> {
        let Settled { caption, events, basis, newly_rolled } = settled;
        self.newly_rolled.insert(line.id, newly_rolled);
        let mut rewritten = Transaction {
            caption: if line.captioned { line.caption.clone() } else { caption },
            tagging: state.pins_after(line.origin, &basis.action),
            basis: Some(basis),
            events,
            ..line.clone()
        };
        let mut cup = self.ledger.dice.cup_for(line.id);
        let game = state.game.numbering_as(&line.events, self.present);
        for &fate in &line.fates {
            rewritten = amendment::with_fate(self.referee_for(&game)?, &game, &rewritten, fate, &mut cup)?;
        }
        Ok(rewritten)
    }

    /// Settles a line's action in `game` after `prelude`, with the line's own dice and answers. Whatever the rules now
    /// object to is waived and recorded, as it is for a move on the table.
    fn settle(
        &mut self,
        line: &Transaction,
        basis: &Basis,
        prelude: Vec<Event>,
        game: &Game,
    ) -> Result<Option<Settled>, Error> {
        if basis.action.orders.is_empty() {
            return Ok(None);
        }
        let mut dice = KeptDice::new(&line.events, &basis.spare_dice, self.ledger.dice.cup_for(line.id));
        let mut measured = game.numbering_as(&line.events, self.present);
        measured.extend(&prelude);
        let referee = self.referee_for(game)?;
        let action = basis.action.clone().anyway();
        let Ok(progress) = referee.resolve_asking(&measured, &action, |need| Some(dice.answer(need))) else {
            return Ok(None);
        };
        let (prelude_length, newly_rolled) = (prelude.len(), dice.newly_rolled);
        let events = [prelude, progress.events].concat();
        let caption = caption(referee, game, &action);
        let basis = Basis { action, prelude: prelude_length, spare_dice: dice.spare(&events) };
        Ok(Some(Settled { caption, events, basis, newly_rolled }))
    }

    /// Version 1 logged no action that needed no dice. A move or the end of a turn is known by settling as it did.
    fn infer_basis(&mut self, line: &Transaction, game: &Game) -> Result<Option<Basis>, Error> {
        let moves: Vec<Order> = line.events.iter().filter_map(move_order).collect();
        let offers = self.referee_for(game)?.offers(game, None).into_iter().map(|offer| offer.order);
        let others = offers.chain([Order::new(verbs::END_TURN)]).map(Action::from);
        for action in std::iter::once(Action::from(moves)).chain(others) {
            let basis = Basis { action, prelude: 0, spare_dice: Vec::new() };
            if self.settle(line, &basis, Vec::new(), game)?.is_some_and(|settled| settled.events == line.events) {
                return Ok(Some(basis));
            }
        }
        Ok(None)
    }

    fn referee_for(&mut self, game: &Game) -> Result<&Referee, Error> {
        let kept = match self.referee.take() {
            Some(kept) if kept.0 == *game.settings() => kept,
            _ => (game.settings().clone(), Referee::new(game.settings())?),
        };
        Ok(&self.referee.insert(kept).1)
    }
}

fn move_order(event: &Event) -> Option<Order> {
    let Event::Moved { piece, path, to, .. } = event else { return None };
    let mut order = Order::new(verbs::MOVE).by(*piece).to(*to);
    order.via = path.get(1..path.len().saturating_sub(1)).unwrap_or_default().to_vec();
    Some(order)
}

/// An order falls away with the piece that gave it or was its target, and a move with nowhere left to go.
fn can_still_be_given(order: &Order, origin: Origin, old: &State, new: &State) -> bool {
    let is_alive = |state: &State, piece: PieceId| state.game.piece(piece).is_some_and(Piece::is_alive);
    let is_there = |piece: PieceId| new.game.piece(piece).is_some() && (is_alive(new, piece) || !is_alive(old, piece));
    if !order.actor.into_iter().chain(order.target_piece()).all(is_there) {
        return false;
    }
    match (origin, order.actor.and_then(|actor| new.game.piece(actor)), order.to) {
        (Origin::Camera, Some(mover), Some(to)) => {
            is_followed(mover) && mover.placement.is_some_and(|from| is_elsewhere(from, to))
        }
        _ => true,
    }
}

/// The camera's free placements only correct where a piece stands. One falls away if the piece no longer stands there.
fn still_holds(event: &Event, old: &State, new: &State) -> bool {
    let &Event::Placed { piece, .. } = event else { return true };
    let (Some(was), Some(is)) = (old.game.piece(piece), new.game.piece(piece)) else { return false };
    let is_deploying = !new.game.turn().has_begun();
    let has_stayed = match (was.placement, is.placement) {
        (Some(was), Some(is)) => is_deploying || !is_elsewhere(was, is),
        (_, is) => is.is_none(),
    };
    has_stayed && is_followed(is) && old.tags.binding(piece) == new.tags.binding(piece)
}

fn sighting_again(line: &Transaction, old: &State, new: &State) -> Option<Transaction> {
    let mut line = line.clone();
    line.events.retain(|event| still_holds(event, old, new));
    let is_placed =
        |id: PieceId| line.events.iter().any(|event| matches!(event, Event::Placed { piece, .. } if *piece == id));
    line.tagging.retain(|change| !matches!(change, Tagging::Unpinned(piece) if !is_placed(*piece)));
    (!line.events.is_empty()).then_some(line)
}

/// An edit stands unless it is about a piece that has gone. It brings back no item that it did not itself change.
fn edit_again(line: &Transaction, old: &State, new: &State) -> Option<Transaction> {
    let mut gone = old.game.pieces().map(|piece| piece.id).filter(|&piece| new.game.piece(piece).is_none());
    if gone.any(|piece| line.caption.mentions(piece)) {
        return None;
    }
    let mut line = line.clone();
    for event in &mut line.events {
        if let Event::Redesigned { piece, design } = event
            && let (Some(was), Some(is)) = (old.game.piece(*piece), new.game.piece(*piece))
            && design.items == was.design.items
        {
            design.items.clone_from(&is.design.items);
        }
    }
    Some(line)
}
