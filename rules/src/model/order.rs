//! What players tell their pieces to do.

use derive_more::From;
use serde::{Deserialize, Serialize};
use tabletop::Point;
use text::Key;

use crate::model::{Game, Phrase, PieceId, Placement, Read, SideId, TerrainId, Values};

/// Verbs that every ruleset understands. Its catalogue lists the rest.
pub mod verbs {
    /// Ends deployment and begins the first turn.
    pub const START: &str = "start";
    /// Ends the present side's turn, or its go where sides alternate.
    pub const END_TURN: &str = "end-turn";
    /// Ends a phase for every side, whoever has yet to act.
    pub const END_PHASE: &str = "end-phase";
    /// Moves the actor by `via` to `to`, charging its allowance. During deployment it only places the actor.
    pub const MOVE: &str = "move";
    /// Attacks the target with the item, or with the actor's first fit weapon: a shot, a throw or a strike.
    pub const ATTACK: &str = "attack";
    /// Drives a vehicle into the target, under the rulesets that have collisions.
    pub const RAM: &str = "ram";
    /// Hands the item to the target; or with no item, the actor to another side.
    pub const GIVE: &str = "give";
    /// By hand: marks the target as dead, or with none the actor.
    pub const KILL: &str = "kill";
    /// By hand: brings the actor back to life, or back to its feet.
    pub const REVIVE: &str = "revive";
    /// By hand: puts the actor in or on the target, at no charge.
    pub const BOARD: &str = "board";
    /// By hand: takes the actor out of what carries it, at no charge.
    pub const LEAVE: &str = "leave";
    /// By hand: adds pieces.
    pub const SPAWN: &str = "spawn";
    /// By hand: sets off a blast at the target.
    pub const EXPLODE: &str = "explode";
    /// By hand: opens a gap in the terrain under `via`.
    pub const BREACH: &str = "breach";
    /// By hand: turns the terrain under `via` to rubble.
    pub const RUBBLE: &str = "rubble";
    /// By hand: a side leaves, and any [`HEIR`](super::options::HEIR) takes over its army.
    pub const DEPART: &str = "depart";
    /// By hand: a side comes back, and takes its army back.
    pub const REJOIN: &str = "rejoin";
    /// By hand: adds its [`TEXT`](super::options::TEXT) to the story.
    pub const SAY: &str = "say";
}

/// Options that mean the same in every ruleset that has them.
pub mod options {
    /// What the players say of the line of sight, which overrules the terrain: `clear`, `cover` or `blocked`.
    pub const SIGHT: &str = "sight";
    /// Whether a move takes the shortest way round what is in its path. One that the camera saw does by default.
    pub const GO_ROUND: &str = "go-round";
    /// The dice that a hit or a blast rolls against armor.
    pub const DAMAGE: &str = "damage";
    /// The side that the order is about, as the key of one of the choices on its card.
    pub const SIDE: &str = "side";
    /// The side that takes over an army, named in the same way.
    pub const HEIR: &str = "heir";
    /// The players' own words for what happens.
    pub const TEXT: &str = "text";
}

/// Stats that mean the same in every ruleset.
pub mod stats {
    /// The agreed price of a unit or an item, which replaces the printed one.
    pub const COST: &str = "cost";
    /// In free play, whatever else there is to know about a unit, in words.
    pub const NOTES: &str = "notes";
}

/// What an order is aimed at.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, From)]
#[serde(rename_all = "kebab-case")]
pub enum Target {
    /// A piece.
    Piece(PieceId),
    /// A spot on the table.
    Spot(Point),
    /// A terrain feature.
    Terrain(TerrainId),
}

impl Target {
    /// The piece, if it is one.
    pub(crate) fn piece(self) -> Option<PieceId> {
        if let Self::Piece(id) = self { Some(id) } else { None }
    }
}

/// One thing to do. Every ruleset's orders have this shape, so that the window and orders files need know none of them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Order {
    /// What to do.
    pub verb: Key,
    /// Who does it.
    pub actor: Option<PieceId>,
    /// With which weapon or other item.
    pub item: Option<Key>,
    /// To whom or what.
    pub target: Option<Target>,
    /// The part of a large target that it is aimed at, if not the nearest.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub towards: Option<Point>,
    /// The waypoints of a move.
    pub via: Vec<Point>,
    /// Where a move ends.
    pub to: Option<Placement>,
    /// Values for the fields of the order's card; those left out have their defaults.
    pub options: Values,
    /// Stats of the actor that are changed for this order alone.
    #[serde(rename = "figures")]
    pub stats: Values,
}

impl Order {
    /// An order with only its verb.
    pub fn new(verb: &str) -> Self {
        Self { verb: verb.into(), ..Self::default() }
    }

    /// Names who does it.
    pub fn by(self, actor: PieceId) -> Self {
        Self { actor: Some(actor), ..self }
    }

    /// Names the item.
    pub fn with(self, item: &str) -> Self {
        Self { item: Some(item.into()), ..self }
    }

    /// Names the target.
    pub fn at(self, target: impl Into<Target>) -> Self {
        Self { target: Some(target.into()), ..self }
    }

    /// Names where a move ends.
    pub fn to(self, placement: Placement) -> Self {
        Self { to: Some(placement), ..self }
    }

    /// Sets an option.
    pub fn option(mut self, key: &str, value: impl ToString) -> Self {
        self.options.insert(key.into(), value.to_string());
        self
    }

    /// Sets an option that names a side.
    pub fn naming(self, key: &str, side: SideId) -> Self {
        self.option(key, u16::from(side.0) + 1)
    }

    /// The side that its [`SIDE`](options::SIDE) option names.
    pub fn side(&self, game: &Game) -> Option<SideId> {
        game.side_named(self.options.text(options::SIDE)?).ok()?
    }

    /// The piece that it is aimed at.
    pub fn target_piece(&self) -> Option<PieceId> {
        self.target?.piece()
    }

    /// Whether a toggle is on, if the order says.
    pub(crate) fn toggle(&self, key: &str) -> Option<bool> {
        self.options.toggle(key)
    }
}

/// One order, or a volley of them, settled as one transaction.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Action {
    /// The orders, settled in turn. The first dice of them all are asked for together.
    pub orders: Vec<Order>,
    /// Whether the players go ahead despite objections.
    #[serde(default)]
    pub waive: bool,
    /// Who died, where the players settled it without entering dice.
    #[serde(default)]
    pub marked: Option<Vec<PieceId>>,
    /// Whether the later dice of them all are too, stage by stage, as players throw them. If not, they come order by order.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub by_handfuls: bool,
}

impl Action {
    /// Waives the objections.
    pub fn anyway(self) -> Self {
        Self { waive: true, ..self }
    }

    /// Settles the action with no dice: these pieces die.
    pub fn marking(self, dead: Vec<PieceId>) -> Self {
        Self { marked: Some(dead), ..self }
    }
}

impl From<Vec<Order>> for Action {
    fn from(orders: Vec<Order>) -> Self {
        Self { orders, ..Self::default() }
    }
}

impl From<Order> for Action {
    fn from(order: Order) -> Self {
        vec![order].into()
    }
}

/// A reason why an order or an army breaks the rules. Players may waive it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Objection {
    /// The rule's id, such as `T-5.2`; empty where no book is behind it.
    pub rule: String,
    /// What is wrong, briefly: `2.1 in too far`.
    pub reason: Phrase,
}

impl Objection {
    /// An objection under `rule`.
    pub fn new(rule: &str, reason: impl Into<Phrase>) -> Self {
        Self { rule: rule.to_owned(), reason: reason.into() }
    }
}
