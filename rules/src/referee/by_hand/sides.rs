//! Pieces that go over to another side.

use serde::{Deserialize, Serialize};

use crate::kit::Resolver;
use crate::model::{Event, Game, Mark, Piece, SideId, declare_marks};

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
