//! What the players are in the middle of.

use rules::{Action, Game, Offer, Order, PieceId, Placement, verbs};
use tabletop::{Inches, Point};

/// How far an order has come before it is declared. From then on it is the battle's pending action.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) enum Mode {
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
    /// The pieces that are picked.
    pub(super) fn pieces(&self) -> &[PieceId] {
        match self {
            Self::Rest => &[],
            Self::Selected(selection) | Self::Proposing(Proposal { selection, .. }) => &selection.pieces,
            Self::Placing(groups) => groups.first().map_or(&[], Vec::as_slice),
        }
    }

    /// Lets go of pieces that have left the battle, and follows the blast token.
    pub(super) fn keep_up(&mut self, game: &Game, token: Option<Point>) {
        if self.pieces().iter().any(|&piece| game.piece(piece).is_none()) {
            *self = Self::Rest;
        }
        if let (Self::Proposing(Proposal { orders, at_token: true, .. }), Some(token)) = (self, token) {
            orders.iter_mut().for_each(|order| order.target = Some(token.into()));
        }
    }

    pub(super) fn select(pieces: Vec<PieceId>) -> Self {
        if pieces.is_empty() { Self::Rest } else { Self::Selected(Selection { pieces, intent: None }) }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Selection {
    /// The piece that was clicked comes first.
    pub(super) pieces: Vec<PieceId>,
    /// What the next click aims. With none, a click on an enemy is the main attack.
    pub(super) intent: Option<Aiming>,
}

/// An order that waits for a click on the table.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Aiming {
    Offer(Box<Offer>),
    Move,
}

impl Selection {
    pub(super) fn lead(&self) -> Option<PieceId> {
        self.pieces.first().copied()
    }

    /// `piece` and then the rest of its squad that is up and on the same ground.
    pub(super) fn squad(game: &Game, piece: PieceId) -> Vec<PieceId> {
        let Some(lead) = game.piece(piece).filter(|lead| lead.is_alive()) else { return vec![piece] };
        let mates = game.squad_of(lead).filter(|mate| {
            mate.id != piece && mate.is_alive() && mate.placement.is_some() && mate.aboard == lead.aboard
        });
        std::iter::once(piece).chain(mates.map(|mate| mate.id)).collect()
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Proposal {
    /// Where it came from, so that another click can aim it anew.
    pub(super) selection: Selection,
    pub(super) orders: Vec<Order>,
    /// Who has been marked as dead, once the players choose to enter no dice.
    pub(super) marked: Option<Vec<PieceId>>,
    /// Whether the target is wherever the blast token lies.
    pub(super) at_token: bool,
    /// Whether a move's end is fixed, so that clicks add waypoints on the way to it.
    pub(super) end_is_fixed: bool,
}

impl Proposal {
    pub(super) fn new(selection: Selection, orders: Vec<Order>) -> Self {
        Self { selection, orders, ..Self::default() }
    }

    /// The card has shown every objection, so going on waives them.
    pub(super) fn action(&self) -> Action {
        let action = Action::from(self.orders.clone()).anyway();
        match &self.marked {
            Some(dead) => action.marking(dead.clone()),
            None => action,
        }
    }

    pub(super) fn is_move(&self) -> bool {
        self.orders.iter().all(|order| order.verb == verbs::MOVE && order.to.is_some())
    }

    pub(super) fn changes_sides(&self) -> bool {
        self.orders.iter().all(|order| order.verb == verbs::GIVE && order.item.is_none())
    }

    /// Takes a move by way of `spot`, or on to it, with everyone keeping their place beside the first.
    pub(super) fn extend_route(&mut self, spot: Point) {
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
pub(super) fn abreast(point: Point, from: Point, to: Point) -> Point {
    Point { x: point.x + to.x - from.x, y: point.y + to.y - from.y, z: (point.z + to.z - from.z).max(Inches::ZERO) }
}

/// Adds `piece` to `pieces`, or takes it out.
pub(super) fn toggle(pieces: &mut Vec<PieceId>, piece: PieceId) {
    match pieces.iter().position(|&one| one == piece) {
        Some(index) => drop(pieces.remove(index)),
        None => pieces.push(piece),
    }
}
