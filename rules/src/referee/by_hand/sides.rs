//! Pieces that go over to another side, and sides that leave and come back.

use serde::{Deserialize, Serialize};

use super::{heir, side};
use crate::kit::{Pausable, Pause, Resolver};
use crate::model::{Event, Game, Mark, Order, Piece, Side, SideId, declare_marks, verbs};
use crate::referee::Referee;

declare_marks! {
    pub(crate) MARKS;

    /// Where a piece that has changed sides came from.
    ORIGIN: Option<Origin> = Mark::new("came-from");
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Origin {
    side: Option<SideId>,
    squad: Option<String>,
}

impl Origin {
    fn of(piece: &Piece) -> Self {
        piece.marks.get(&ORIGIN).unwrap_or_else(|| Self { side: piece.side, squad: piece.squad.clone() })
    }
}

/// Hands `piece` to `side`, with whoever of its own side rides in or on it. Squad mates who follow are together again.
pub(super) fn change_sides(resolver: &mut Resolver<'_>, piece: &Piece, side: Option<SideId>) {
    if piece.side == side {
        return;
    }
    let origin = Origin::of(piece);
    let squad = squad_on(&resolver.game, side, &origin);
    resolver.emit(Event::Assigned { piece: piece.id, side, squad });
    resolver.mark(piece.id, &ORIGIN, (origin.side != side).then_some(origin));
    let riders: Vec<Piece> = resolver.game.aboard(piece.id).filter(|rider| rider.side == piece.side).cloned().collect();
    for rider in &riders {
        change_sides(resolver, rider, side);
    }
}

/// Takes a side out of the turns, and hands its living pieces to any heir.
pub(super) fn depart(referee: &Referee, resolver: &mut Resolver<'_>, order: &Order) -> Pausable {
    let game = resolver.game.clone();
    let (id, side) = named(&game, order)?;
    if let Some(heir) = heir(&game, order).map_err(Pause::impossible)? {
        if heir == id || game.side(heir).is_none_or(|heir| heir.out) {
            return Err(Pause::impossible("an army goes to a side that stays; name another"));
        }
        for piece in game.of_side(id).filter(|piece| piece.is_alive()) {
            change_sides(resolver, &resolver.piece(piece.id)?, Some(heir));
        }
    }
    resolver.emit(Event::Side { id, side: Side { out: true, ..side } });
    let is_on = game.winners().is_none()
        && resolver
            .game
            .teams()
            .iter()
            .filter(|team| team.sides.iter().any(|side| resolver.game.sides_in_play().contains(side)))
            .count()
            > 1;
    if is_on && game.turn().side == Some(id) {
        referee.carry_out(resolver, &Order::new(verbs::END_TURN))
    } else {
        Ok(())
    }
}

/// Has a side take turns again, with the living pieces that were its own.
pub(super) fn rejoin(resolver: &mut Resolver<'_>, order: &Order) -> Pausable {
    let game = resolver.game.clone();
    let (id, side) = named(&game, order)?;
    resolver.emit(Event::Side { id, side: Side { out: false, ..side } });
    for piece in game.pieces().filter(|piece| piece.is_alive() && Origin::of(piece).side == Some(id)) {
        change_sides(resolver, &resolver.piece(piece.id)?, Some(id));
    }
    Ok(())
}

fn named(game: &Game, order: &Order) -> Pausable<(SideId, Side)> {
    let id = side(game, order).map_err(Pause::impossible)?;
    id.and_then(|id| Some((id, game.side(id)?.clone())))
        .ok_or_else(|| Pause::impossible("the side is missing; name one"))
}

/// What a squad from `origin` is called on `side`: as it was, unless another squad there has that name.
fn squad_on(game: &Game, side: Option<SideId>, origin: &Origin) -> Option<String> {
    let name = origin.squad.as_ref()?;
    let is_namesake = |other: &Piece| {
        other.side == side && other.squad.as_ref() == Some(name) && Origin::of(other).side != origin.side
    };
    if origin.side != side && game.pieces().any(is_namesake) {
        let home = origin.side.and_then(|home| game.side(home));
        Some(format!("{} {name}", home.map_or("Neutral", |home| &home.name)))
    } else {
        Some(name.clone())
    }
}
