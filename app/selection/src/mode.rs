//! What the players are in the middle of.

use rules::{Action, AvailableOrder, Game, Order, PieceId, Placement, Target, verbs};
use serde::{Deserialize, Serialize};
use tabletop::{Inches, Point};

use crate::formation;

/// How far an order has come before it is declared. From then on it is the battle's pending action.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Mode {
    /// Nothing is picked.
    #[default]
    Rest,
    /// Pieces are picked, and perhaps an order that still needs its target.
    Selected(Selection),
    /// Whole orders are on a card.
    Proposing(Proposal),
    /// Each click puts down the first of these groups.
    Placing(Vec<Vec<PieceId>>),
}

impl Mode {
    /// The mode in which a click puts down each group of `pieces`.
    pub fn placing(game: &Game, pieces: &[PieceId]) -> Self {
        let groups = formation::groups(pieces.iter().filter_map(|&piece| game.piece(piece)));
        Self::Placing(groups.iter().map(formation::PieceGroup::ids).collect())
    }

    pub(crate) fn selection(&self) -> Option<&Selection> {
        match self {
            Self::Selected(selection) | Self::Proposing(Proposal { selection, .. }) => Some(selection),
            Self::Rest | Self::Placing(_) => None,
        }
    }

    /// The pieces that are picked.
    pub(crate) fn pieces(&self) -> &[PieceId] {
        match self {
            Self::Rest => &[],
            Self::Selected(selection) | Self::Proposing(Proposal { selection, .. }) => &selection.pieces,
            Self::Placing(groups) => groups.first().map_or(&[], Vec::as_slice),
        }
    }

    /// Lets go of pieces that have left the battle, and follows the blast token.
    pub(crate) fn keep_up(&mut self, game: &Game, token: Option<Point>) {
        if self.pieces().iter().any(|&piece| game.piece(piece).is_none()) {
            *self = Self::Rest;
        }
        if let (Self::Proposing(proposal @ Proposal { at_token: true, .. }), Some(token)) = (self, token) {
            proposal.retarget(token.into());
        }
    }

    pub(crate) fn select(pieces: Vec<PieceId>) -> Self {
        if pieces.is_empty() { Self::Rest } else { Self::Selected(Selection { pieces, aiming: None }) }
    }
}

/// The pieces that are picked, and what they are about to do.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Selection {
    /// The piece that was clicked comes first.
    pub(crate) pieces: Vec<PieceId>,
    /// What the next click aims. With none, a click on an enemy is the main attack.
    pub aiming: Option<Aiming>,
}

/// An order that waits for a click on the table.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Aiming {
    /// One that the rules offer, or a tool.
    Order(Box<AvailableOrder>),
    /// A move, by way of any waypoints.
    Move,
}

impl Selection {
    pub(crate) fn lead(&self) -> Option<PieceId> {
        self.pieces.first().copied()
    }

    /// `piece` and then the rest of its squad that is up and on the same ground.
    pub(crate) fn squad(game: &Game, piece: PieceId) -> Vec<PieceId> {
        let Some(lead) = game.piece(piece).filter(|lead| lead.is_alive()) else { return vec![piece] };
        let mates = game.squad_of(lead).filter(|mate| {
            mate.id != piece && mate.is_alive() && mate.placement.is_some() && mate.aboard == lead.aboard
        });
        std::iter::once(piece).chain(mates.map(|mate| mate.id)).collect()
    }
}

/// Orders on a card, not yet declared.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Proposal {
    /// Where it came from, so that another click can aim it anew.
    pub(crate) selection: Selection,
    pub(crate) orders: Vec<Order>,
    /// Who has been marked as dead, once the players choose to enter no dice.
    pub(crate) marked: Option<Vec<PieceId>>,
    /// Whether the target is wherever the blast token lies.
    pub(crate) at_token: bool,
    /// Whether a move's end is fixed, so that clicks add waypoints on the way to it.
    pub(crate) end_is_fixed: bool,
}

impl Proposal {
    pub(crate) fn new(selection: Selection, orders: Vec<Order>) -> Self {
        Self { selection, orders, ..Self::default() }
    }

    /// The card has shown every objection, so going on waives them.
    pub(crate) fn action(&self) -> Action {
        let action = Action { by_handfuls: self.orders.len() > 1, ..Action::from(self.orders.clone()).anyway() };
        match &self.marked {
            Some(dead) => action.marking(dead.clone()),
            None => action,
        }
    }

    pub(crate) fn actors(&self) -> Vec<PieceId> {
        self.orders.iter().filter_map(|order| order.actor).collect()
    }

    pub(crate) fn targets(&self) -> Vec<PieceId> {
        distinct(self.orders.iter().filter_map(Order::target_piece))
    }

    pub(crate) fn retarget(&mut self, target: Target) {
        self.orders.iter_mut().for_each(|order| order.target = Some(target));
    }

    pub(crate) fn is_move(&self) -> bool {
        self.orders.iter().all(|order| order.verb == verbs::MOVE && order.to.is_some())
    }

    /// Whether it is the fire of a selection of several, though only one may have a shot.
    pub(crate) fn is_volley(&self) -> bool {
        let is_shot = |order: &Order| order.verb == verbs::ATTACK && order.target_piece().is_some();
        self.selection.pieces.len() > 1 && self.selection.aiming.is_none() && self.orders.iter().all(is_shot)
    }

    pub(crate) fn changes_sides(&self) -> bool {
        self.orders.iter().all(|order| order.verb == verbs::GIVE && order.item.is_none())
    }

    /// Takes a move by way of `spot`, or on to it, with everyone keeping their place beside the first.
    pub(crate) fn extend_route(&mut self, spot: Point) {
        let Some(end) = self.orders.first().and_then(|order| order.to).map(|to| to.pose.at) else { return };
        for order in &mut self.orders {
            let Some(to) = order.to.map(|to| to.pose.at) else { continue };
            let next = abreast(to, end, spot);
            if self.end_is_fixed {
                order.via.push(next);
            } else {
                order.via.push(to);
                order.to = Some(Placement::exact(next, to.heading_to(next)));
            }
        }
    }
}

/// Where `point` goes when `from` is carried to `to`.
pub(crate) fn abreast(point: Point, from: Point, to: Point) -> Point {
    Point { x: point.x + to.x - from.x, y: point.y + to.y - from.y, z: (point.z + to.z - from.z).max(Inches::ZERO) }
}

/// `pieces` with `piece` added, or taken out if it is there.
pub(crate) fn toggled(pieces: &[PieceId], piece: PieceId) -> Vec<PieceId> {
    let mut others: Vec<PieceId> = pieces.iter().copied().filter(|&one| one != piece).collect();
    if others.len() == pieces.len() {
        others.push(piece);
    }
    others
}

/// The first of each that is equal, in their order.
pub(crate) fn distinct<T: PartialEq>(all: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut kept = Vec::new();
    for one in all {
        if !kept.contains(&one) {
            kept.push(one);
        }
    }
    kept
}
