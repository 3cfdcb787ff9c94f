//! The BrikWars Main Rules Tome, and the core that Military Professionals is played on.
//!
//! Stats are data (`stats`), and each family of rules has a module with its table of orders. What differs between the
//! two rulesets stands behind [`Edition`]. In an id such as `T-5.2`, the 5 is a topic of `docs/rules-tome.md`;
//! the rule itself is stated where the id is used, and by the test that is named for it.

mod actions;
mod attack;
mod base;
mod blast;
mod carrying;
mod civilians;
mod collision;
mod context;
mod crew;
mod debris;
mod deployment;
mod display;
mod duties;
mod edition;
mod fall;
mod feat;
mod flight;
mod harm;
mod inspect;
mod kerpow;
mod listings;
mod marks;
mod melee;
mod movement;
mod odds;
mod option_key;
mod price;
mod professionals;
mod profile;
mod quote;
mod radio;
mod reach;
mod rolls;
mod sequence;
mod stats;
mod terrain_cost;
#[cfg(test)]
mod tests;
mod time_bomb;
mod timing;
mod verb;

use std::collections::VecDeque;
use std::sync::{Arc, LazyLock};

use tabletop::{Inches, Point};
use text::{Key, Problem};

use self::attack::Attack;
use self::blast::Blast;
use self::context::{OrderContext, OrderKind, WriteContext};
use self::edition::Edition;
pub(crate) use self::professionals::INFO as PROFESSIONALS;
use self::profile::{Cabin, Profile};
use self::stats::{Book, Build};
use self::verb::Verb;
use crate::kit::{
    Blueprint, Bodies, Cache, Objections, OrderTables, Pausable, Resolver, Ruleset, RulesetInfo, Sides, target_view,
};
use crate::model::{
    Army, AttackPreview, Bulk, Catalogue, Chance, Design, Field, Game, Guide, Kind, Matter, Objection, OddsRequest,
    Order, Piece, PieceId, PieceInfo, Points, Quote, Read, Settings, SideId, Status, TargetView, Values,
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
const ORDERS: &[&[OrderKind]] = &[
    attack::ORDERS,
    movement::ORDERS,
    flight::ORDERS,
    collision::ORDERS,
    crew::ORDERS,
    carrying::ORDERS,
    debris::ORDERS,
    base::ORDERS,
    fall::ORDERS,
    actions::ORDERS,
    feat::ORDERS,
    deployment::ORDERS,
];

/// The bodywork of an open vehicle whose height is not given: a minifig's waist.
const OPEN_BODY: Inches = Inches(1.0);

/// The rules of one battle.
struct Tome {
    book: Arc<Book>,
    edition: &'static dyn Edition,
    switches: Values,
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

    fn attack<'a>(&'a self, game: &'a Game, order: &'a Order) -> Option<Attack<'a>> {
        Attack::plan(self.attack_order(game, order)?).ok()
    }

    fn attack_order<'a>(&'a self, game: &'a Game, order: &'a Order) -> Option<OrderContext<'a>> {
        self.piece_order(game, order).map(|(_, act)| act).filter(|act| act.verb.is_attack())
    }
}

impl Bodies for Tome {
    fn bulk(&self, piece: &Piece) -> Option<Bulk> {
        let (profile, height) = (self.profile(piece), piece.footprint?.height);
        let is_open = profile.cabin() == Cabin::Open && piece.design.stats.text("height").is_none();
        match piece.kind {
            _ if !piece.is_alive() => Bulk::usual(piece),
            Kind::Flyer if flight::is_airborne(piece) => None,
            Kind::Vehicle | Kind::Flyer => {
                Some(Bulk { matter: Matter::Vehicle, height: if is_open { height.min(OPEN_BODY) } else { height } })
            }
            Kind::Building if profile.build() != Build::Building => Some(Bulk { matter: Matter::Wall, height }),
            _ => Bulk::usual(piece),
        }
    }

    fn feet(&self, game: &Game, piece: &Piece) -> Option<Point> {
        self.view(game).position(piece)
    }
}

impl OrderTables for Tome {
    type Verb = Verb;
    /// Blasts that go off once the present one is settled.
    type Pending = VecDeque<Blast>;

    const SIDE_ORDERS: &[OrderKind<Sides>] = sequence::ORDERS;

    fn piece_orders(&self) -> impl Iterator<Item = &'static OrderKind> {
        ORDERS.iter().chain(self.edition.orders()).copied().flatten()
    }

    fn check_any(act: OrderContext<'_>, found: &mut Objections) {
        act.rules.edition.check(act, found);
    }

    fn fields_of_any(act: OrderContext<'_>) -> Vec<Field> {
        act.rules.edition.questions(act)
    }

    fn finish(play: &mut WriteContext<'_, '_>) -> Pausable {
        play.set_off_blasts()
    }
}

impl Ruleset for Tome {
    fn catalogue(&self) -> Catalogue {
        listings::catalogue(self)
    }

    fn blueprint(&self, design: &Design) -> Result<Blueprint, String> {
        price::blueprint(self, design)
    }

    fn inspect(&self, army: &Army, cost: Points) -> Vec<Objection> {
        inspect::inspect(self, army, cost)
    }

    fn quote(&self, query: &OddsRequest) -> Result<Quote, String> {
        quote::quote(self, query)
    }

    fn status(&self, game: &Game) -> Status {
        display::status(self.view(game))
    }

    fn has_had_its_go(&self, game: &Game, side: SideId) -> bool {
        game.turn().side != Some(side) && self.view(game).next_round_of(Some(side)) > game.turn().round
    }

    fn piece_info(&self, game: &Game, piece: &Piece) -> PieceInfo {
        display::piece_info(self.view(game), piece)
    }

    fn reach(&self, game: &Game, piece: &Piece) -> Option<Guide> {
        reach::guide(self.view(game), piece)
    }

    fn volley_kill(&self, game: &Game, orders: &[&Order]) -> Option<Chance> {
        attack::volley_kill(&orders.iter().map(|order| self.attack(game, order)).collect::<Option<Vec<_>>>()?)
    }

    fn preview(&self, game: &Game, order: &Order) -> Option<AttackPreview> {
        self.attack(game, order).map(|attack| attack.preview())
    }

    fn survey(&self, game: &Game, mut order: Order, targets: &[PieceId]) -> Vec<TargetView> {
        match self.attack_order(game, &order) {
            Some(act) => attack::survey(act, targets),
            None => targets.iter().map(|&piece| target_view(self, game, &mut order, piece)).collect(),
        }
    }

    fn spend(&self, resolver: &mut Resolver<'_>, order: &Order) -> Pausable {
        let before = resolver.game.clone();
        self.attack(&before, order).map_or(Ok(()), |attack| attack.spend(&mut WriteContext::new(self, resolver, order)))
    }

    fn settle(&self, resolver: &mut Resolver<'_>) -> Pausable {
        let no_order = Order::default();
        let mut play = WriteContext::new(self, resolver, &no_order);
        self.edition.settle(&mut play)?;
        crew::abandon_wrecks(&mut play);
        sequence::see_who_is_left(&mut play);
        Ok(())
    }
}
