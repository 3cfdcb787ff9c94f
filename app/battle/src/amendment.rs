//! What the players can change about an earlier line of the story.

use rules::{Action, Condition, Cup, Event, Game, Order, Phrase, PieceId, Referee};
use serde::{Deserialize, Serialize};

use crate::{Error, Origin, Transaction, TransactionId};

/// A change to one earlier line. The lines after it are settled again with their own dice.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Amendment {
    /// The line never happened.
    StrikeOut(TransactionId),
    /// The line ended otherwise for one piece.
    Fate(TransactionId, Fate),
}

impl Amendment {
    /// The line that it changes.
    pub fn line(self) -> TransactionId {
        match self {
            Self::StrikeOut(line) | Self::Fate(line, _) => line,
        }
    }
}

/// The players' word on whether a piece died, which overrules the dice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fate {
    /// The piece.
    pub piece: PieceId,
    /// Whether it died.
    pub dies: bool,
}

impl Fate {
    pub(crate) fn correction(self) -> Phrase {
        format!("Corrected: {} {}.", self.piece, if self.dies { "dies" } else { "lives" }).into()
    }
}

impl Transaction {
    /// Whether it brings in terms, a side or a turn. Those hold up all that follows, so only Undo takes them back.
    pub fn is_groundwork(&self) -> bool {
        let has = |is_wanted: fn(&Event) -> bool| self.events.iter().any(is_wanted);
        // A piece's move or shot may open the next phase or go, but so would the one after it.
        let is_by_a_piece = self.origin == Origin::Camera
            || self.basis.iter().flat_map(|basis| &basis.action.orders).any(|order| order.actor.is_some());
        has(|event| matches!(event, Event::Agreed { .. } | Event::Side { .. } | Event::Turn { .. }))
            && !has(|event| matches!(event, Event::Attack { .. }))
            && !is_by_a_piece
    }

    /// Whether it can be struck out.
    pub fn can_be_struck(&self) -> bool {
        self.origin != Origin::Amendment && !self.is_groundwork()
    }

    /// The pieces whose fate it decided, each with that fate.
    pub fn fates(&self) -> Vec<Fate> {
        let victim = |event: &Event| match event {
            Event::Attack { target: piece, .. } | Event::Outcome { piece, .. } => *piece,
            Event::Became { piece, .. } => Some(*piece),
            _ => None,
        };
        let corrected = self.fates.iter().map(|fate| fate.piece);
        let mut pieces: Vec<PieceId> = self.events.iter().filter_map(victim).chain(corrected).collect();
        pieces.sort();
        pieces.dedup();
        let fate = |piece| Fate { piece, dies: self.events.iter().any(|event| kills(event, piece)) };
        pieces.into_iter().map(fate).collect()
    }
}

fn kills(event: &Event, victim: PieceId) -> bool {
    matches!(event, Event::Became { piece, condition: Condition::Dead, .. } if *piece == victim)
}

/// `line`, which is settled in `game`, with one fate overruled. The rules draw the consequences, such as who has won.
pub(crate) fn with_fate(
    referee: &Referee,
    game: &Game,
    line: &Transaction,
    fate: Fate,
    cup: &mut Cup,
) -> Result<Transaction, Error> {
    let mut after = game.clone();
    after.extend(&line.events);
    let mut order = Order::new(if fate.dies { "kill" } else { "revive" }).at(fate.piece);
    if fate.dies {
        order.actor = killer(&line.events, fate.piece);
    }
    let has_fate_already = after.piece(fate.piece).is_none_or(|piece| piece.is_alive() != fate.dies);
    let mut consequences = Vec::new();
    if !has_fate_already {
        consequences = referee.play_out(&after, &Action::from(order), cup)?;
    }
    let was_ended = game.winners().is_some();
    after.extend(&consequences);
    let is_taken_up_again = !was_ended && after.winners().is_none() && line.events.iter().any(ends);

    let reversed = Event::Said { text: Fate { dies: !fate.dies, ..fate }.correction() };
    let correction = Event::Said { text: fate.correction() };
    let mut line = line.clone();
    line.events.retain(|event| *event != reversed && *event != correction);
    if !fate.dies {
        // The story tells of no death, and so of no revival; nor of an end, and so of no turn that follows one.
        line.events.retain(|event| !(kills(event, fate.piece) || is_taken_up_again && ends(event)));
        consequences.retain(|event| match event {
            Event::Became { piece, .. } => *piece != fate.piece,
            Event::Turn { .. } => !is_taken_up_again,
            _ => true,
        });
    }
    line.events.extend(consequences.into_iter().chain([correction]));
    line.fates.retain(|earlier| earlier.piece != fate.piece);
    line.fates.push(fate);
    Ok(line)
}

fn ends(event: &Event) -> bool {
    matches!(event, Event::Ended { .. })
}

fn killer(events: &[Event], victim: PieceId) -> Option<PieceId> {
    events.iter().find_map(|event| match event {
        Event::Attack { attacker, target, .. } if target.is_none_or(|target| target == victim) => Some(*attacker),
        _ => None,
    })
}
