//! What is left of an army, made ready for another battle.

use text::Key;

use super::Referee;
use super::by_hand::ORIGIN;
use crate::model::{Army, Design, Game, Kind, Listing, Piece, Recruit, SideId, Values};

impl Referee {
    /// The living pieces of `game` that a side owns, healed, off the table, and with what they carry now.
    pub fn survivors(&self, game: &Game) -> Vec<Piece> {
        let survives = |piece: &Piece| piece.is_alive() && piece.side.is_some() && piece.kind != Kind::Object;
        let rested = |piece: &Piece| {
            let is_own =
                |carrier: &&Piece| survives(carrier) && carrier.side == piece.side && carrier.kind != Kind::Figure;
            let aboard = piece.aboard.and_then(|id| game.piece(id)).filter(is_own).map(|carrier| carrier.id);
            let mut marks = piece.marks.clone();
            marks.0.retain(|name, _| name == ORIGIN.name);
            let design = self.mended(piece.design.clone());
            Piece { design, aboard, marks, placement: None, condition: Default::default(), ..piece.clone() }
        };
        game.pieces().filter(|piece| survives(piece)).map(rested).collect()
    }

    /// One side's survivors as an army, each under its own name.
    pub fn surviving_army(&self, game: &Game, side: SideId) -> Army {
        let recruit = |piece: Piece| Recruit {
            aboard: piece.aboard.map(|carrier| game.name(carrier).to_owned()),
            squad: piece.squad,
            ..Recruit::new(piece.name, piece.design)
        };
        let mut army = Army::new(game.side(side).map_or("", |side| &side.name), self.info.key);
        army.switches.clone_from(&game.settings().switches);
        army.units = self.survivors(game).into_iter().filter(|piece| piece.side == Some(side)).map(recruit).collect();
        self.name_army_unit(&mut army);
        army
    }

    /// A design without the stats that only a battle sets, such as that a weapon is wrecked.
    fn mended(&self, mut design: Design) -> Design {
        let keep_typed = |listings: &[Listing], key: &Key, stats: &mut Values| {
            let fields = Listing::lookup(listings, key).map_or(&[][..], |listing| &listing.fields);
            stats.retain(|key, _| fields.iter().any(|field| field.key == *key));
        };
        keep_typed(&self.catalogue.units, &design.unit, &mut design.stats);
        design.items.iter_mut().for_each(|item| keep_typed(&self.catalogue.items, &item.key, &mut item.stats));
        design
    }
}
