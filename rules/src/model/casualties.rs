//! Who has died, whose kill it was, and who is left.

use crate::model::{Condition, Event, Game, Kind, PieceId, SideId};

/// The death of a piece that is still dead. Loose objects, such as a spent time bomb, are no casualties.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Casualty {
    /// Who died.
    pub piece: PieceId,
    /// Whose doing it was, friend or foe.
    pub by: Option<PieceId>,
    /// Who is credited with a kill: the same piece, unless it is the casualty itself or its ally.
    pub killer: Option<PieceId>,
    /// The round of the last turn that began before it among the events; 0 if none did.
    pub round: u32,
}

impl Game {
    /// The casualties of `events`, which have been folded into this game. Of a piece's deaths only the last counts.
    pub fn casualties<'a>(&self, events: impl IntoIterator<Item = &'a Event>) -> Vec<Casualty> {
        let side = |id| self.last_known(id)?.side;
        let is_casualty = |id| self.last_known(id).is_some_and(|piece| !piece.is_alive() && piece.kind != Kind::Object);
        let mut casualties: Vec<Casualty> = Vec::new();
        let mut round = 0;
        for event in events {
            match *event {
                Event::Turn { ref turn } => round = turn.round,
                Event::Became { piece, condition: Condition::Dead, by } if is_casualty(piece) => {
                    let killer = by.filter(|&by| by != piece && !self.are_allies(side(by), side(piece)));
                    casualties.retain(|earlier| earlier.piece != piece);
                    casualties.push(Casualty { piece, by, killer, round });
                }
                _ => {}
            }
        }
        casualties
    }

    /// How many of a side's pieces are alive, and how many it has. Loose objects do not count.
    pub fn head_count(&self, side: SideId) -> (usize, usize) {
        let pieces = || self.pieces().filter(|piece| piece.side == Some(side) && piece.kind != Kind::Object);
        (pieces().filter(|piece| piece.is_alive()).count(), pieces().count())
    }
}

impl Casualty {
    /// Each piece that has kills among `casualties`, with how many: the most first, and of equals the first to join.
    pub fn killers(casualties: &[Self]) -> Vec<(PieceId, usize)> {
        let mut killers: Vec<PieceId> = casualties.iter().filter_map(|casualty| casualty.killer).collect();
        killers.sort();
        let mut kills: Vec<_> = killers.chunk_by(PieceId::eq).map(|own| (own[0], own.len())).collect();
        kills.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        kills
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Bench;

    #[test]
    fn a_kill_is_an_enemy_that_is_still_dead() {
        let sides =
            "side Red\nside Blue\nspawn Ann\nspawn Al\nspawn Foe for Blue count=4\nspawn Bomb as object for Blue";
        let mut bench = Bench::new("freeplay", sides);
        let mut log = Vec::new();
        let orders = "start; Ann kills Al; Ann kills Foe 1; revive Foe 1; Al kills Foe 1; Ann kills Foe 2; revive Foe 2; \
                      Ann kills Foe 3; remove Foe 3; Ann kills Bomb; remove Bomb; Ann kills Foe 4";
        for order in orders.split("; ") {
            log.append(&mut bench.run(order).events);
        }
        let game = &bench.game;
        let casualties = game.casualties(&log);
        let told = |it: &Casualty| (game.name(it.piece), it.killer.map(|killer| game.name(killer)), it.round);
        assert_eq!(
            casualties.iter().map(told).collect::<Vec<_>>(),
            [("Al", None, 1), ("Foe 1", Some("Al"), 1), ("Foe 3", Some("Ann"), 1), ("Foe 4", Some("Ann"), 1)]
        );
        assert_eq!(Casualty::killers(&casualties), [(bench.piece("Ann").id, 2), (bench.piece("Al").id, 1)]);
    }
}
