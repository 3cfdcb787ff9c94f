//! LEGOWARS (1991), by E. O'Dell and T. Ogrin: alternating goes, two range bands, and fixed damage against points.
//!
//! Ids such as `L-6.4` name its rules. The number before the dot is a topic of `docs/rules-legowars.md`.

mod attack;
mod body;
mod collision;
mod crew;
mod criticals;
mod damage;
mod display;
mod inspect;
mod listings;
mod marks;
mod mechanix;
mod movement;
mod orders;
mod price;
mod profile;
mod sequence;
mod shot;
mod stats;
mod switches;
#[cfg(test)]
mod tests;

use tabletop::Point;
use text::Problem;

use self::body::Body;
use self::marks::TurnFlag;
use self::orders::Verb;
use self::sequence::Phase;
use self::stats::{Class, Stats};
use self::switches::Switches;
use crate::kit::{Blueprint, Bodies, Cache, EntryTable, OrderTables, Pausable, Resolver, Ruleset, RulesetInfo, ending};
use crate::model::{
    Army, AttackPreview, Bulk, Catalogue, Chance, Design, Game, Guide, Matter, Objection, OddsRequest, Order, Piece,
    PieceInfo, Points, Quote, Settings, Status,
};

pub(crate) const INFO: RulesetInfo = RulesetInfo {
    key: "legowars",
    name: "LEGOWARS",
    about: "The 1991 game that BrikWars grew from: one d6, hit points, and players alternating a unit at a time.",
    armies: &[include_str!("legowars/armies/strike-force.toml"), include_str!("legowars/armies/border-post.toml")],
    marks: &[marks::MARKS],
    open: Legowars::open,
};

struct Legowars {
    units: EntryTable<Stats>,
    items: EntryTable<Stats>,
    /// Stands in for a unit that a change of house rules has taken away.
    unknown: Stats,
    switches: Switches,
    /// The chance to hit, by the number needed.
    chances: Cache<i32, Chance>,
}

impl Legowars {
    fn open(settings: &Settings) -> Result<Box<dyn Ruleset>, Problem> {
        let (units, items) = stats::read(settings)?;
        let switches = Switches::new(&settings.switches);
        Ok(Box::new(Self { units, items, unknown: Stats::default(), switches, chances: Cache::default() }))
    }
}

impl Bodies for Legowars {
    fn bulk(&self, piece: &Piece) -> Option<Bulk> {
        let usual = Bulk::usual(piece)?;
        let is_gun = usual.matter == Matter::Building && self.class(piece) == Class::Emplacement;
        Some(if is_gun { Bulk { matter: Matter::Wall, ..usual } } else { usual })
    }

    fn feet(&self, _: &Game, piece: &Piece) -> Option<Point> {
        Body::of(piece).map(|body| body.at())
    }
}

impl Ruleset for Legowars {
    fn catalogue(&self) -> Catalogue {
        self.listings()
    }

    fn blueprint(&self, design: &Design) -> Result<Blueprint, String> {
        self.price(design)
    }

    fn inspect(&self, army: &Army, cost: Points) -> Vec<Objection> {
        self.inspect_army(army, cost)
    }

    fn quote(&self, query: &OddsRequest) -> Result<Quote, String> {
        self.quote_attack(query)
    }

    fn status(&self, game: &Game) -> Status {
        self.describe_battle(game)
    }

    fn piece_info(&self, game: &Game, piece: &Piece) -> PieceInfo {
        self.describe_piece(game, piece)
    }

    fn reach(&self, game: &Game, piece: &Piece) -> Option<Guide> {
        let left = self.shown_move(game, piece).filter(|_| Phase::of(game) != Phase::Fire)?;
        self.mover(game, piece).guide(left, left.to_string())
    }

    fn preview(&self, game: &Game, order: &Order) -> Option<AttackPreview> {
        let (_, act) = self.piece_order(game, order)?;
        if act.verb == Verb::Attack { self.attack_preview(game, order) } else { None }
    }

    fn spend(&self, resolver: &mut Resolver<'_>, order: &Order) -> Pausable {
        let (game, actor) = (resolver.game.clone(), resolver.piece(order.actor)?);
        match (self.piece_order(&game, order).map(|(_, act)| act.verb), self.shot(&game, order)) {
            (Some(Verb::Attack), Some(shot)) => self.charge(resolver, &game, &shot),
            (Some(Verb::Repair | Verb::Salvage), _) => {
                self.begin_go(resolver, &actor, Phase::Fire);
                marks::flag(resolver, actor.id, TurnFlag::Tinkered);
            }
            _ => self.begin_go(resolver, &actor, Phase::Movement),
        }
        Ok(())
    }

    fn settle(&self, resolver: &mut Resolver<'_>) -> Pausable {
        self.break_up(resolver);
        ending::settle(resolver, |piece| self.class(piece).is_trooper());
        self.keep_order(resolver);
        Ok(())
    }
}
