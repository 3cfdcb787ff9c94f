//! LEGOWARS (1991), by E. O'Dell and T. Ogrin: alternating goes, two range bands, and fixed damage against points.
//!
//! Ids such as `L-6.4` name its rules, as `docs/rules-legowars.md` lists them.

mod body;
mod collision;
mod crew;
mod criticals;
mod damage;
mod fire;
mod inspect;
mod marks;
mod mechanix;
mod menu;
mod movement;
mod price;
mod profile;
mod sequence;
mod shot;
mod stats;
mod switches;
#[cfg(test)]
mod tests;
mod view;

use text::Problem;

use self::marks::{Deed, GO};
use self::sequence::{Phase, side_name};
use self::stats::{Class, Stats};
use self::switches::Switches;
use crate::kit::{Blueprint, Cache, EntryTable, Flow, Resolver, Ruleset, RulesetInfo, ending};
use crate::model::{
    Army, Card, Catalogue, Chance, Design, Event, Field, Game, Guide, Input, Objection, Offer, Order, Piece, PieceId,
    Points, Prospect, Query, Quote, Role, Settings, Shape, Sheet, Status, verbs,
};

pub(crate) const INFO: RulesetInfo = RulesetInfo {
    key: "legowars",
    name: "LEGOWARS",
    about: "The 1991 game that BrikWars grew from: one d6, hit points, and players alternating a unit at a time.",
    armies: &[include_str!("legowars/armies/strike-force.toml"), include_str!("legowars/armies/border-post.toml")],
    marks: &[marks::MARKS],
    open: Legowars::open,
};

/// The verbs that are this ruleset's own.
mod words {
    pub(super) const END_PHASE: &str = "end-phase";
    pub(super) const HOLD: &str = "hold";
    pub(super) const LINE: &str = "line";
    pub(super) const EMBARK: &str = "embark";
    pub(super) const RAM: &str = "ram";
    pub(super) const REPAIR: &str = "repair";
    pub(super) const SALVAGE: &str = "salvage";
    pub(super) const COMM_OP: &str = "comm-op";
    pub(super) const JOIN: &str = "join";
    pub(super) const CHALLENGE: &str = "challenge";
    pub(super) const WITHDRAW: &str = "withdraw";
    pub(super) const POINTS: &str = "points";
}

struct Legowars {
    units: EntryTable<Stats>,
    items: EntryTable<Stats>,
    /// Stands in for a unit that a change of house rules has taken away.
    unknown: Stats,
    switches: Switches,
    /// The chance to hit, by the number needed.
    chances: Cache<i32, Chance>,
}

/// An objection for each check, given as whether it fails, its rule and its reason.
fn broken<const N: usize>(checks: [(bool, &'static str, &'static str); N]) -> impl Iterator<Item = Objection> {
    checks.into_iter().filter(|check| check.0).map(|(_, rule, reason)| Objection::new(rule, reason))
}

impl Legowars {
    fn open(settings: &Settings) -> Result<Box<dyn Ruleset>, Problem> {
        let (units, items) = stats::read(settings)?;
        let switches = Switches::new(&settings.switches);
        Ok(Box::new(Self { units, items, unknown: Stats::default(), switches, chances: Cache::default() }))
    }

    fn plain_card(&self, game: &Game, order: &Order) -> Card {
        let named = |piece: Option<PieceId>| piece.map_or("something".to_owned(), |id| id.to_string());
        let (actor, target) = (named(order.actor), named(order.target_piece()));
        let (side, zone) = (side_name(game, game.turn().side), sequence::zone(game, order));
        let title = match (order.verb.as_str(), Phase::of(game)) {
            (verbs::START, _) | (verbs::END_TURN | words::END_PHASE, Phase::Deployment) => {
                "The battle begins".to_owned()
            }
            (verbs::END_TURN, _) if game.marks.get(&GO).unit.is_some() => {
                format!("{} go ends", sequence::possessive(&side))
            }
            (verbs::END_TURN, _) => format!("{side} passes"),
            (words::END_PHASE, Phase::Movement) => "The movement phase ends".to_owned(),
            (words::END_PHASE, _) => "The fire phase ends".to_owned(),
            (words::LINE, _) => {
                format!("The deployment line is drawn for {}", side_name(game, zone.as_ref().map(|zone| zone.0)))
            }
            (words::HOLD, _) => format!("{actor} holds"),
            (words::EMBARK, _) => format!("{actor} boards {target}"),
            (words::REPAIR, _) => format!("{actor} works on {target}"),
            (words::SALVAGE, _) => format!("{actor} picks over {target}"),
            (words::COMM_OP, _) => format!("{actor} changes its radio duty"),
            (words::JOIN, _) => format!("{actor} joins a new squad"),
            (words::CHALLENGE, _) => format!("{} is challenged", named(order.target_piece().or(order.actor))),
            (words::WITHDRAW, _) => format!("{actor} withdraws"),
            (words::POINTS, _) => format!("{actor}'s points are set by hand"),
            _ => order.verb.title(),
        };
        let guides = zone.map(|(_, zone)| Guide::new(Role::Zone, Shape::Area(zone), "")).into_iter().collect();
        let left = order.actor.and_then(|id| game.piece(id)).filter(|_| order.verb == words::POINTS).map(|piece| {
            let left = order.options.get("left").cloned().unwrap_or_else(|| self.points_left(piece).to_string());
            Field::new("left", "Points left", Input::Number, left)
        });
        Card { title: title.into(), guides, fields: left.into_iter().collect(), ..Card::default() }
    }
}

impl Ruleset for Legowars {
    fn catalogue(&self) -> Catalogue {
        self.menu()
    }

    fn blueprint(&self, design: &Design) -> Result<Blueprint, String> {
        self.price(design)
    }

    fn inspect(&self, army: &Army, cost: Points) -> Vec<Objection> {
        self.inspect_army(army, cost)
    }

    fn quote(&self, query: &Query) -> Result<Quote, String> {
        self.quote_attack(query)
    }

    fn status(&self, game: &Game) -> Status {
        self.survey(game)
    }

    fn sheet(&self, game: &Game, piece: &Piece) -> Sheet {
        self.describe_piece(game, piece)
    }

    fn offers(&self, game: &Game, piece: Option<&Piece>) -> Vec<Offer> {
        piece.map_or_else(|| self.side_offers(game), |piece| self.piece_offers(game, piece))
    }

    fn objections(&self, game: &Game, order: &Order) -> Vec<Objection> {
        let phase = Phase::of(game);
        let only = match (order.verb.as_str(), order.actor.and_then(|id| game.piece(id))) {
            (verbs::START, _) => {
                (phase != Phase::Deployment).then(|| Objection::new("L-4.3", "the battle has begun already"))
            }
            (verbs::END_TURN | words::END_PHASE, _) => {
                game.winners().map(|_| Objection::new("L-4.8", "the battle is over"))
            }
            (words::LINE, _) => (phase != Phase::Deployment).then(|| Objection::new("L-4.1", "deployment is over")),
            (words::CHALLENGE | words::WITHDRAW | words::POINTS, _) => None,
            (_, None) => Some(Objection::new("", "say which piece does it")),
            (verbs::MOVE, Some(piece)) => return self.move_objections(game, piece, order),
            (verbs::ATTACK, Some(piece)) => return self.attack_objections(game, piece, order),
            (words::EMBARK, Some(piece)) => return self.embark_objections(game, piece, order),
            (words::RAM, Some(piece)) => return self.ram_objections(game, piece, order),
            (words::REPAIR | words::SALVAGE, Some(piece)) => return self.work_objections(game, piece, order),
            (words::COMM_OP, Some(piece)) => self.comm_op_objection(game, piece),
            (words::JOIN, Some(piece)) => self
                .host(game, piece)
                .is_none()
                .then(|| Objection::new("L-14.5", "only an android with no humans joins a squad, from within 1 in")),
            (_, Some(piece)) if self.class(piece) == Class::Base => Some(Objection::new("L-2.4", "a base never acts")),
            (_, Some(piece)) => {
                self.go_objection(game, piece, if phase == Phase::Fire { phase } else { Phase::Movement })
            }
        };
        only.into_iter().collect()
    }

    fn prospect(&self, game: &Game, order: &Order) -> Option<Prospect> {
        (order.verb == verbs::ATTACK).then(|| self.attack_prospect(game, order))?
    }

    fn card(&self, game: &Game, order: &Order) -> Card {
        match (order.verb.as_str(), order.actor.and_then(|id| game.piece(id))) {
            (verbs::MOVE, Some(piece)) => self.move_card(game, piece, order),
            (verbs::ATTACK, Some(piece)) => self.attack_card(game, piece, order),
            (words::RAM, Some(piece)) => self.ram_card(game, piece, order),
            _ => self.plain_card(game, order),
        }
    }

    fn resolve(&self, resolver: &mut Resolver<'_>, order: &Order) -> Flow {
        match order.verb.as_str() {
            verbs::START => self.start(resolver),
            verbs::END_TURN => self.end_go(resolver),
            verbs::MOVE => self.travel(resolver, order),
            verbs::ATTACK => self.attack(resolver, order),
            words::END_PHASE => self.end_phase(resolver),
            words::HOLD => self.hold(resolver, order),
            words::LINE => sequence::draw_line(resolver, order),
            words::EMBARK => self.embark(resolver, order),
            words::RAM => self.ram(resolver, order),
            words::REPAIR => self.repair(resolver, order),
            words::SALVAGE => self.salvage(resolver, order),
            words::COMM_OP => self.choose_comm_op(resolver, order),
            words::JOIN => self.join(resolver, order),
            words::CHALLENGE => self.challenge(resolver, order),
            words::POINTS => self.set_points(resolver, order),
            _ => withdraw(resolver, order),
        }
    }

    fn spend(&self, resolver: &mut Resolver<'_>, order: &Order) -> Flow {
        let (game, actor) = (resolver.game.clone(), resolver.piece(order.actor)?);
        match (order.verb.as_str(), self.shot(&game, order)) {
            (verbs::ATTACK, Some(shot)) => self.charge(resolver, &game, &shot),
            (words::REPAIR | words::SALVAGE, _) => {
                self.begin_go(resolver, &actor, Phase::Fire);
                marks::flag(resolver, actor.id, Deed::Tinkered);
            }
            _ => self.begin_go(resolver, &actor, Phase::Movement),
        }
        Ok(())
    }

    fn settle(&self, resolver: &mut Resolver<'_>) -> Flow {
        self.break_up(resolver);
        ending::settle(resolver, |piece| self.class(piece).is_trooper());
        self.keep_order(resolver);
        Ok(())
    }
}

/// Takes a piece out of the battle, with everyone aboard.
fn withdraw(resolver: &mut Resolver<'_>, order: &Order) -> Flow {
    let piece = resolver.piece(order.actor)?.id;
    let leaving: Vec<PieceId> = resolver.game.aboard(piece).map(|rider| rider.id).chain([piece]).collect();
    leaving.into_iter().for_each(|piece| resolver.emit(Event::Removed { piece }));
    Ok(())
}
