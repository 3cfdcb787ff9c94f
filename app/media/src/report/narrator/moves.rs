//! A run of moves, told by where each squad was making for. Small ones are left out.

use rules::{Game, Kind, Piece, PieceId, SideId};
use tabletop::{Inches, Point};

use super::wordings::{self, Wordings};
use super::{Narrator, Subject};
use crate::story::{Step, journeys};

/// A move that ends this near an enemy has reached it.
const CONTACT: Inches = Inches(1.5);
const MOST_SENTENCES: usize = 4;

/// Pieces of one side that went the same way.
struct Party {
    side: Option<SideId>,
    wordings: Wordings,
    /// The enemy or the terrain that they went towards or away from.
    object: String,
    pieces: Vec<PieceId>,
}

impl Narrator<'_> {
    pub(super) fn moves(&mut self, steps: &[&Step]) -> Vec<String> {
        let (game, mut parties) = (&self.state.game, Vec::<Party>::new());
        for (id, from, to) in journeys(steps.iter().flat_map(|step| step.events())) {
            let Some(piece) = game.piece(id).filter(|piece| piece.aboard.is_none()) else { continue };
            let (wordings, object) = manner(game, piece, from, to);
            let is_mate =
                |&other: &PieceId| game.piece(other).is_some_and(|it| it.squad.is_some() && it.squad == piece.squad);
            let of_side = || parties.iter().enumerate().filter(|(_, party)| party.side == piece.side);
            let own = of_side().find(|(_, party)| party.pieces.iter().any(is_mate));
            let alike = || of_side().find(|(_, party)| party.wordings == wordings && party.object == object);
            match own.or_else(alike).map(|(index, _)| index) {
                Some(index) => parties[index].pieces.push(id),
                None => parties.push(Party { side: piece.side, wordings, object, pieces: vec![id] }),
            }
        }
        if parties.len() > MOST_SENTENCES {
            let pieces = parties.split_off(MOST_SENTENCES - 1).into_iter().flat_map(|party| party.pieces).collect();
            parties.push(Party { side: None, wordings: wordings::OTHER_MOVES, object: String::new(), pieces });
        }
        let tell = |Party { wordings, object, pieces, .. }| {
            self.say(wordings, &Subject::of(&self.state.game, &pieces), &[("whom", &object), ("what", &object)])
        };
        parties.into_iter().map(tell).collect()
    }
}

/// How to tell of one piece's move, and whom or what to name with it.
fn manner(game: &Game, piece: &Piece, from: Point, to: Point) -> (Wordings, String) {
    let is_enemy =
        |other: &&Piece| other.is_alive() && other.side.is_some() && !game.are_allies(piece.side, other.side);
    let nearest = |spot: Point| {
        let enemies =
            game.pieces().filter(is_enemy).filter(|enemy| enemy.aboard.is_none() && enemy.kind != Kind::Object);
        let placed = enemies.filter_map(|enemy| Some((enemy, enemy.at()?)));
        placed.min_by(|a, b| a.1.distance(spot).0.total_cmp(&b.1.distance(spot).0))
    };
    let name = |enemy: &Piece| game.squad_name(enemy).unwrap_or_else(|| enemy.name.clone());
    let (half, gain) = (from.distance(to) / 2.0, |at: Point| from.distance(at) - to.distance(at));
    let entered = game.terrain().values().find(|it| it.outline.contains(to) && !it.outline.contains(from));
    match (nearest(to), entered, nearest(from)) {
        (Some((enemy, at)), ..) if piece.kind == Kind::Figure && to.distance(at) <= CONTACT => {
            (wordings::CONTACT, enemy.name.clone())
        }
        (_, Some(terrain), _) if piece.kind != Kind::Flyer => (wordings::OCCUPY, terrain.name.clone()),
        (Some((enemy, at)), ..) if gain(at) >= half => match piece.kind {
            Kind::Vehicle => (wordings::DRIVE, name(enemy)),
            Kind::Flyer => (wordings::FLY, name(enemy)),
            _ => (wordings::ADVANCE, name(enemy)),
        },
        (.., Some((enemy, at))) if -gain(at) >= half => (wordings::RETREAT, name(enemy)),
        _ => (wordings::SIDESTEP, String::new()),
    }
}
