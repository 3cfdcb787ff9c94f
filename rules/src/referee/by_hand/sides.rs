//! Pieces that go over to another side, and sides that leave and come back.

use serde::{Deserialize, Serialize};

use super::{heir, side};
use crate::kit::{Pausable, Pause, Resolver};
use crate::model::{Event, Game, Mark, Order, Phrase, Piece, Side, SideId, declare_marks, verbs};
use crate::referee::Referee;

declare_marks! {
    pub(crate) MARKS;

    /// Where a piece that has changed sides came from.
    ORIGIN: Option<Origin> = Mark::new("came-from");
    /// The sides that leave once this round is over, each with its heir and that round.
    LEAVING: Vec<(SideId, SideId, u32)> = Mark::new("leaving");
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

/// Has a side leave. Where handing its army over now would cost that a go or give it two, this waits for the round's end.
pub(super) fn depart(referee: &Referee, resolver: &mut Resolver<'_>, order: &Order) -> Pausable {
    let game = resolver.game.clone();
    let ((id, side), turn) = (named(&game, order)?, game.turn());
    let Some(heir) = heir(&game, order).map_err(Pause::impossible)? else { return leave(referee, resolver, id, None) };
    let staying = game.side(heir).filter(|staying| heir != id && !staying.out);
    let staying = staying.ok_or_else(|| Pause::impossible("an army goes to a side that stays; name another"))?;
    let [own, heirs] = [id, heir].map(|side| referee.ruleset.has_had_its_go(&game, side));
    if !turn.has_begun() || game.winners().is_some() || (turn.side != Some(id) && own == heirs) {
        return leave(referee, resolver, id, Some(heir));
    }
    stay(resolver, id);
    let leaving = [resolver.game.marks.get(&LEAVING), vec![(id, heir, turn.round)]].concat();
    resolver.mark(None, &LEAVING, leaving);
    let meanwhile = if own {
        String::new()
    } else {
        format!(" Until then {} plays {} go.", staying.name, text::possessive(&side.name))
    };
    resolver.say(Phrase::literal(&format!("The army changes hands when turn {} is over.{meanwhile}", turn.round)));
    Ok(())
}

/// Lets go the sides whose last round is over.
pub(crate) fn see_off(referee: &Referee, resolver: &mut Resolver<'_>) -> Pausable {
    for (id, heir, round) in resolver.game.marks.get(&LEAVING) {
        if resolver.game.turn().round > round || resolver.game.winners().is_some() {
            let is_staying = resolver.game.side(heir).is_some_and(|heir| !heir.out);
            leave(referee, resolver, id, is_staying.then_some(heir))?;
        }
    }
    Ok(())
}

/// Calls off any leaving that waits.
fn stay(resolver: &mut Resolver<'_>, side: SideId) {
    let (own, others): (Vec<_>, Vec<_>) =
        resolver.game.marks.get(&LEAVING).into_iter().partition(|leaving| leaving.0 == side);
    if !own.is_empty() {
        resolver.mark(None, &LEAVING, others);
    }
}

/// Takes a side out of the turns, and hands its living pieces to any heir.
fn leave(referee: &Referee, resolver: &mut Resolver<'_>, id: SideId, heir: Option<SideId>) -> Pausable {
    let game = resolver.game.clone();
    stay(resolver, id);
    for piece in game.of_side(id).filter(|piece| heir.is_some() && piece.is_alive()) {
        change_sides(resolver, &resolver.piece(piece.id)?, heir);
    }
    resolver.emit(Event::Side { id, side: Side { out: true, ..game.side(id).cloned().unwrap_or_default() } });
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
    stay(resolver, id);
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
