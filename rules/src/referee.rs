//! The referee: one battle's rules, and all that rulesets have in common.

pub(crate) mod by_hand;
mod marks;
mod mending;
mod muster;
mod outfitting;
mod resolve;
mod settings;
mod sharing;
mod survivors;
mod targets;
mod volley;

use std::borrow::Cow;

use text::{Key, Problem};

pub use self::marks::MarkChecker;
pub use self::mending::Mend;
pub use self::outfitting::Fitting;
use crate::kit::{Ruleset, RulesetInfo, Space};
use crate::model::{
    AnyMark, AvailableOrder, Bounds, Card, Catalogue, Event, Game, Guide, Insignia, Kind, Need, Objection, OddsRequest,
    Order, PieceId, PieceInfo, Quote, Role, Settings, Status, limits,
};
use crate::rulesets;

/// Why the referee did nothing.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Refusal {
    /// The action breaks rules, and the players have not waived them. The text lists them.
    #[error("{1}")]
    Objections(Vec<Objection>, String),
    /// A die face or an answer was impossible.
    #[error("{0}")]
    BadAnswer(String),
    /// Something is unknown, missing or beyond a limit.
    #[error("{0}")]
    Invalid(String),
}

impl Refusal {
    /// The refusal of an action for these objections.
    pub fn objecting(game: &Game, objections: Vec<Objection>) -> Self {
        let text = objections.iter().map(|objection| objection.with_id(game)).collect::<Vec<_>>().join("; ");
        Self::Objections(objections, text)
    }
}

impl From<Problem> for Refusal {
    fn from(problem: Problem) -> Self {
        Self::Invalid(problem.to_string())
    }
}

/// How far an action has come.
#[derive(Clone, Debug, PartialEq)]
pub struct Progress {
    /// The events so far. They count only once nothing more is needed.
    pub events: Vec<Event>,
    /// What it is waiting for.
    pub need: Option<Need>,
}

/// A ruleset with one battle's switches and house rules.
///
/// A game that was read from a file must pass [`check_marks`](Self::check_marks) first. [`resolve`](Self::resolve)
/// refuses one that does not, and the methods that only describe a game panic rather than misread it.
pub struct Referee {
    info: &'static RulesetInfo,
    ruleset: Box<dyn Ruleset>,
    catalogue: Catalogue,
    marks: Vec<&'static dyn AnyMark>,
}

impl Referee {
    /// The referee for these settings. Make another whenever they change.
    pub fn new(settings: &Settings) -> Result<Self, Refusal> {
        let info = rulesets::find(&settings.rules).map_err(Refusal::Invalid)?;
        limits::check_objectives(settings).map_err(Refusal::Invalid)?;
        let ruleset = (info.open)(settings)?;
        let mut catalogue = ruleset.catalogue();
        catalogue.verbs = [ruleset.verbs(), by_hand::verbs()].concat();
        let referee = Self { info, ruleset, catalogue, marks: marks::declared(info) };
        settings.switches.iter().try_for_each(|(key, value)| referee.check_switch(key, value))?;
        Ok(referee)
    }

    /// Which ruleset this is.
    pub fn ruleset(&self) -> &'static RulesetInfo {
        self.info
    }

    /// What can be bought, switched and ordered.
    pub fn catalogue(&self) -> &Catalogue {
        &self.catalogue
    }

    /// Where the battle stands.
    pub fn status(&self, game: &Game) -> Status {
        self.ruleset.status(game)
    }

    /// What there is to know about a piece.
    pub fn piece_info(&self, game: &Game, piece: PieceId) -> PieceInfo {
        let Some(piece) = game.piece(piece) else { return PieceInfo::default() };
        let mut info = self.ruleset.piece_info(game, piece);
        let is_laden = game.aboard(piece.id).any(|load| piece.kind == Kind::Figure || load.kind == Kind::Object);
        info.insignia
            .extend(Insignia::among([(piece.kind == Kind::Flyer, Insignia::Flyer), (is_laden, Insignia::Load)]));
        info.insignia.sort();
        let ranges = info.guides.iter_mut().filter(|guide| matches!(guide.role, Role::Range | Role::ShortRange));
        ranges.for_each(|guide| guide.shape.lay_on_the_table());
        info
    }

    /// The ground that a piece can reach with the move that it has left. This takes far longer than its info.
    pub fn reach(&self, game: &Game, piece: PieceId) -> Option<Guide> {
        self.ruleset.reach(game, game.piece(piece).filter(|piece| piece.is_alive())?)
    }

    pub(crate) fn space<'a>(&'a self, game: &'a Game) -> Space<'a> {
        Space::new(game, self.ruleset.as_ref())
    }

    /// What a piece could do now, its main attack first; or with no piece, what the sides could do.
    pub fn offers(&self, game: &Game, piece: Option<PieceId>) -> Vec<AvailableOrder> {
        match piece {
            Some(id) => game.piece(id).map(|piece| self.ruleset.offers(game, Some(piece))).unwrap_or_default(),
            None => self.ruleset.offers(game, None),
        }
    }

    /// Whether the players simply say what happens in an order, so that no rule governs it.
    pub fn is_by_hand(&self, order: &Order) -> bool {
        by_hand::handles(order)
    }

    /// Every reason why an order breaks the rules. The overlay and [`resolve`](Self::resolve) both ask this.
    pub fn objections(&self, game: &Game, order: &Order) -> Vec<Objection> {
        if by_hand::handles(order) { Vec::new() } else { self.ruleset.objections(&adjusted(game, order), order) }
    }

    /// Everything that players need to decide on an order.
    pub fn card(&self, game: &Game, order: &Order) -> Card {
        let adjusted = adjusted(game, order);
        let card = if let Some(verb) = by_hand::verb(order) {
            by_hand::card(self, game, verb, order)
        } else {
            Card { preview: self.ruleset.preview(&adjusted, order), ..self.ruleset.card(&adjusted, order) }
        };
        Card { objections: self.objections(game, order), roll: self.trial(game, order, Default::default()).0, ..card }
    }

    /// Exact odds away from any table.
    pub fn quote(&self, query: &OddsRequest) -> Result<Quote, Refusal> {
        if !(0.0..=f64::MAX).contains(&query.distance.0) {
            return Err(Refusal::Invalid(format!("the distance is {}; give inches, 0 or more", query.distance.0)));
        }
        for design in query.attacker.iter().chain([&query.target]) {
            self.ruleset.blueprint(design).map_err(Refusal::Invalid)?;
        }
        self.ruleset.quote(query).map_err(Refusal::Invalid)
    }

    fn check_switch(&self, key: &Key, value: &str) -> Result<(), Refusal> {
        let switches = &self.catalogue.switches;
        let switch = switches.iter().find(|switch| switch.key == *key);
        let switch = switch.ok_or_else(|| unknown("switch", key, switches.iter().map(|switch| &switch.key)))?;
        // Stored battles hold numbers of any size here, which the rules bring within bounds as they read them.
        switch.clone().within(Bounds::ANY).check(value).map_err(Refusal::Invalid)
    }
}

fn unknown<T: AsRef<str>>(what: &str, typed: &str, known: impl IntoIterator<Item = T>) -> Refusal {
    Refusal::Invalid(text::unknown(what, typed, known))
}

/// The game as one order sees it: with the stats that were changed for that order alone.
fn adjusted<'a>(game: &'a Game, order: &Order) -> Cow<'a, Game> {
    let actor = match order.actor.and_then(|id| game.piece(id)) {
        Some(actor) if !order.stats.is_empty() => actor,
        _ => return Cow::Borrowed(game),
    };
    let mut design = actor.design.clone();
    design.stats.extend(order.stats.clone());
    let mut game = game.clone();
    game.apply(&Event::Redesigned { piece: actor.id, design });
    Cow::Owned(game)
}
