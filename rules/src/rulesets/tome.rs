//! The BrikWars Main Rules Tome, and the core that Military Professionals is played on.
//!
//! Figures are data (`book`), each family of rules has a module, and each kind of order is a [`Deed`]. What differs
//! between the two rulesets stands behind [`Edition`]. Rule ids are those of `docs/rules-tome.md`.

mod actions;
mod attack;
mod base;
mod blast;
mod book;
mod collision;
mod context;
mod crew;
mod deed;
mod deployment;
mod edition;
mod fall;
mod feat;
mod flight;
mod going;
mod handling;
mod harm;
mod inspect;
mod kerpow;
mod marks;
mod melee;
mod menu;
mod mind;
mod movement;
mod odds;
mod price;
mod professionals;
mod profile;
mod quote;
mod radio;
mod sequence;
mod sheet;
mod stages;
#[cfg(test)]
mod tests;
mod time_bomb;

use std::sync::{Arc, LazyLock};

use text::{Key, Problem};

use self::attack::Attack;
use self::book::Book;
use self::context::{Act, Play, View};
use self::deed::{Deed, Objections};
use self::edition::Edition;
pub(crate) use self::professionals::INFO as PROFESSIONALS;
use self::profile::Profile;
use crate::kit::{Blueprint, Cache, Flow, Halt, Resolver, Ruleset, RulesetInfo, target_view};
use crate::model::{
    Aim, Army, Card, Catalogue, Design, Figures, Game, Objection, Offer, Order, Piece, PieceId, Points, Prospect,
    Query, Quote, Read, Settings, Sheet, Status, TargetView,
};

pub(crate) const INFO: RulesetInfo = RulesetInfo {
    key: "tome",
    name: "Main Rules Tome",
    about: "The BrikWars Main Rules Tome: SpaceMen, vehicles, flyers and bases. One hit kills.",
    armies: &[
        include_str!("tome/armies/rifle-patrol.toml"),
        include_str!("tome/armies/raiders.toml"),
        include_str!("tome/armies/boarding-party.toml"),
        include_str!("tome/armies/armored-column.toml"),
        include_str!("tome/armies/air-wing.toml"),
        include_str!("tome/armies/garrison.toml"),
    ],
    marks: &[marks::MARKS],
    open: |settings| Tome::open(settings, &radio::Radios),
};

/// The orders that pieces take in every edition, in the order that they are offered.
const DEEDS: &[&[Deed]] = &[
    attack::DEEDS,
    movement::DEEDS,
    flight::DEEDS,
    collision::DEEDS,
    crew::DEEDS,
    handling::DEEDS,
    base::DEEDS,
    fall::DEEDS,
    actions::DEEDS,
    feat::DEEDS,
    deployment::DEEDS,
];

/// The rules of one battle.
struct Tome {
    book: Arc<Book>,
    edition: &'static dyn Edition,
    switches: Figures,
    limit: Option<f64>,
    tables: odds::Tables,
}

impl Tome {
    fn open(settings: &Settings, edition: &'static dyn Edition) -> Result<Box<dyn Ruleset>, Problem> {
        static PRINTED: LazyLock<Cache<Key, Result<Arc<Book>, Problem>>> = LazyLock::new(Cache::default);
        let read = || Book::read(edition.catalogue(), settings).map(Arc::new);
        let book =
            if settings.house_rules.texts().is_empty() { PRINTED.get_or(&settings.rules, read) } else { read() }?;
        let (switches, limit) = (settings.switches.clone(), settings.limit);
        Ok(Box::new(Self { book, edition, switches, limit, tables: odds::Tables::default() }))
    }

    fn is_on(&self, switch: &str) -> bool {
        self.switches.is_on(switch)
    }

    fn profile<'a>(&'a self, piece: &'a Piece) -> Profile<'a> {
        self.book.profile(&piece.design)
    }

    fn view<'a>(&'a self, game: &'a Game) -> View<'a> {
        View { tome: self, game }
    }

    fn deeds(&self) -> impl Iterator<Item = &'static Deed> {
        DEEDS.iter().copied().flatten().chain(self.edition.deeds().iter().copied().flatten())
    }

    /// The deed that an order asks of a piece; none for an order to the sides, or one that names no piece.
    fn act<'a>(&'a self, game: &'a Game, order: &'a Order) -> Option<(&'static Deed, Act<'a>)> {
        let deed = self.deeds().find(|deed| order.verb == deed.key)?;
        Some((deed, Act { view: self.view(game), actor: game.piece(order.actor?)?, order }))
    }

    fn attack<'a>(&'a self, game: &'a Game, order: &'a Order) -> Option<Attack<'a>> {
        Attack::plan(self.act(game, order).filter(|_| attack::handles(order))?.1).ok()
    }
}

const MINOR: [&str; 7] = ["act", "work", "face", "put-down", "undress", "fall", "swap"];
const NO_ACTOR: &str = "the order needs a piece that is in the battle; name one";

impl Ruleset for Tome {
    fn catalogue(&self) -> Catalogue {
        menu::catalogue(self)
    }

    fn blueprint(&self, design: &Design) -> Result<Blueprint, String> {
        price::blueprint(self, design)
    }

    fn inspect(&self, army: &Army, cost: Points) -> Vec<Objection> {
        inspect::inspect(self, army, cost)
    }

    fn quote(&self, query: &Query) -> Result<Quote, String> {
        quote::quote(self, query)
    }

    fn status(&self, game: &Game) -> Status {
        sheet::status(self.view(game))
    }

    fn sheet(&self, game: &Game, piece: &Piece) -> Sheet {
        sheet::sheet(self.view(game), piece)
    }

    fn offers(&self, game: &Game, piece: Option<&Piece>) -> Vec<Offer> {
        let view = self.view(game);
        let mut offers = match piece {
            Some(piece) if piece.is_alive() => self.deeds().flat_map(|deed| deed.offers(view, piece)).collect(),
            Some(_) => Vec::new(),
            None => sequence::offers(view),
        };
        offers.retain(|offer| offer.aim != Aim::Nothing || self.objections(game, &offer.order).is_empty());
        offers.iter_mut().for_each(|offer| offer.is_minor |= MINOR.contains(&offer.order.verb.as_str()));
        offers
    }

    fn objections(&self, game: &Game, order: &Order) -> Vec<Objection> {
        let mut found = Objections::default();
        match self.act(game, order) {
            Some((deed, act)) => deed.check(act, &mut found),
            None if sequence::handles(order) => sequence::check(self.view(game), order, &mut found),
            None => found.add("", NO_ACTOR),
        }
        found.into_vec()
    }

    fn prospect(&self, game: &Game, order: &Order) -> Option<Prospect> {
        self.attack(game, order).map(|attack| attack.prospect())
    }

    fn survey(&self, game: &Game, mut order: Order, targets: &[PieceId]) -> Vec<TargetView> {
        match self.act(game, &order).filter(|_| attack::handles(&order)) {
            Some((_, act)) => attack::survey(act, targets),
            None => targets.iter().map(|&piece| target_view(self, game, &mut order, piece)).collect(),
        }
    }

    fn card(&self, game: &Game, order: &Order) -> Card {
        match self.act(game, order) {
            Some((deed, act)) => {
                let mut card = (deed.card)(act);
                card.fields.extend(self.edition.questions(act));
                card
            }
            None => sequence::card(self.view(game), order),
        }
    }

    fn resolve(&self, resolver: &mut Resolver<'_>, order: &Order) -> Flow {
        let before = resolver.game.clone();
        let mut play = Play::new(self, resolver, order);
        match self.act(&before, order) {
            Some((deed, act)) => (deed.perform)(act, &mut play)?,
            None if sequence::handles(order) => sequence::perform(&mut play, order)?,
            None => return Err(Halt::Impossible(NO_ACTOR.into())),
        }
        play.set_off_blasts()
    }

    fn spend(&self, resolver: &mut Resolver<'_>, order: &Order) -> Flow {
        let before = resolver.game.clone();
        self.attack(&before, order).map_or(Ok(()), |attack| attack.spend(&mut Play::new(self, resolver, order)))
    }

    fn settle(&self, resolver: &mut Resolver<'_>) -> Flow {
        let mut play = Play::new(self, resolver, &Order::default());
        self.edition.settle(&mut play)?;
        crew::abandon_wrecks(&mut play);
        sequence::see_who_is_left(&mut play);
        Ok(())
    }
}
