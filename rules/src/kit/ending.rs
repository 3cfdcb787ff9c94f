//! The end of a battle that is fought to the last piece.

use std::collections::BTreeSet;

use crate::kit::Resolver;
use crate::model::{Event, Mark, Piece, SideId, declare_marks};

declare_marks! {
    pub(crate) MARKS;

    /// Every side that has had a piece in the fight.
    CONTENDERS: BTreeSet<SideId> = Mark::new("contenders");
    /// Whether the battle ended so, rather than by agreement.
    WIPED_OUT: bool = Mark::new("wiped-out");
}

/// Ends a battle in which only allies have living pieces that `count`, and takes it up again if the fallen are revived.
pub(crate) fn settle(resolver: &mut Resolver<'_>, counts: impl Fn(&Piece) -> bool) {
    let game = resolver.game.clone();
    if !game.turn().has_begun() {
        return;
    }
    let is_left = |&side: &SideId| game.of_side(side).any(|piece| piece.is_alive() && counts(piece));
    let fighting: BTreeSet<SideId> =
        game.sides().filter(|(_, side)| !side.out).map(|(id, _)| id).filter(is_left).collect();
    let contenders = &game.marks.get(&CONTENDERS) | &fighting;
    let are_allies =
        |sides: &BTreeSet<SideId>| sides.iter().all(|&side| game.are_allies(Some(side), sides.first().copied()));
    let is_over = are_allies(&fighting) && !are_allies(&contenders);
    resolver.mark(None, &CONTENDERS, contenders);
    if is_over && game.winners().is_none() {
        let has_won = |side: &SideId| game.are_allies(Some(*side), fighting.first().copied());
        resolver.mark(None, &WIPED_OUT, true);
        resolver.emit(Event::Ended { winners: game.sides().map(|(id, _)| id).filter(has_won).collect() });
    } else if !is_over && game.marks.get(&WIPED_OUT) {
        resolver.mark(None, &WIPED_OUT, false);
        resolver.emit(Event::Turn { turn: game.turn().clone() });
    }
}
