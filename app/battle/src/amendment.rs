//! What the players can change about an earlier line of the story.

use rules::{Action, Condition, Event, Game, Order, Phrase, PieceId, Referee, SeededDice, Verdict, verbs};
use serde::{Deserialize, Serialize};

use crate::{Error, Origin, Transaction, TransactionId};

/// A change to one earlier line. The lines after it are settled again with their own dice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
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
    cup: &mut SeededDice,
) -> Result<Transaction, Error> {
    let mut line = line.clone();
    line.events = without_last_blow(&line.events, fate);
    let mut after = game.clone();
    after.extend(&line.events);
    if after.piece(fate.piece).is_some() {
        let mut order = Order::new(if fate.dies { verbs::KILL } else { verbs::REVIVE }).at(fate.piece);
        if fate.dies {
            order.actor = killer(&line.events, fate.piece);
        }
        let mut consequences = referee.play_out(&after, &Action::from(order), cup)?;
        after.extend(&consequences);
        if after.winners().is_none() && line.events.iter().any(ends) {
            // The story tells of no end, and so of no turn that follows one.
            line.events.retain(|event| !ends(event));
            consequences.retain(|event| !matches!(event, Event::Turn { .. }));
        }
        line.events.extend(consequences);
    }
    line.events.push(Event::Said { text: fate.correction(), aside: false });
    line.fates.retain(|earlier| earlier.piece != fate.piece);
    line.fates.push(fate);
    Ok(line)
}

/// `events` less what they tell of the last blow at a piece. One that is spared is also left as that blow found it.
fn without_last_blow(events: &[Event], Fate { piece: victim, dies }: Fate) -> Vec<Event> {
    let death = events.iter().position(|event| kills(event, victim));
    if death.is_some() == dies {
        return events.to_vec();
    }
    let is_blow = |event: &Event| match event {
        Event::Attack { target, .. } => *target == Some(victim),
        other => matches!(other, Event::Blast { .. }),
    };
    let blow = events[..death.unwrap_or(events.len())].iter().rposition(is_blow).unwrap_or(0);
    let is_attacker = events.iter().any(|event| matches!(event, Event::Attack { attacker, .. } if *attacker == victim));
    let is_overruled = |event: &Event| match event {
        Event::Said { text, .. } => text.mentions(victim),
        Event::Outcome { piece, verdict: Verdict::Harmed | Verdict::Unharmed, .. } => *piece == Some(victim),
        Event::Marked { piece, .. } => !dies && !is_attacker && *piece == Some(victim),
        other => kills(other, victim),
    };
    let (before, after) = events.split_at(blow);
    before.iter().chain(after.iter().filter(|event| !is_overruled(event))).cloned().collect()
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
