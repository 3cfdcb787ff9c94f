//! Moving, correcting, deploying and boarding pieces by hand.

use battle::{Command, Transaction, Whereabouts};
use rules::{Event, Game, Kind, Order, Piece, PieceId, Placement, verbs};
use tabletop::{Degrees, Inches, Point};

use super::desk::{Desk, Request};
use super::mode::{Mode, abreast};
use super::pointer::Pointer;
use crate::{formation, words};

/// From the middle of a melee to each figure in it, so that all are within an inch of each other.
const MELEE_RADIUS: Inches = Inches(0.45);

/// Where each of `pieces` ends up when the first goes to `spot`. Whatever flies keeps its height.
pub(super) fn carried(game: &Game, pieces: &[PieceId], spot: Point) -> Vec<(PieceId, Placement)> {
    let Some((lead, from)) = pieces.first().and_then(|&lead| Some((game.piece(lead)?, game.piece(lead)?.at()?))) else {
        return Vec::new();
    };
    if lead.aboard.is_some() {
        return formation::around(game, pieces, spot);
    }
    let spot = if lead.kind == Kind::Flyer { spot.at_height(spot.z.max(from.z)) } else { spot };
    let place = |&id: &PieceId| {
        let pose = game.piece(id)?.placement?.pose;
        Some((id, Placement::exact(abreast(pose.at, from, spot), pose.heading)))
    };
    pieces.iter().filter_map(place).collect()
}

/// The move orders that take the first of `pieces` to `spot`, with the rest beside it. They end facing the way they went.
pub(super) fn orders(game: &Game, pieces: &[PieceId], spot: Point) -> Vec<Order> {
    let order = |(id, to): (PieceId, Placement)| {
        let heading = game.piece(id).and_then(Piece::at).map_or(to.pose.heading, |from| from.heading_to(to.pose.at));
        Order::new(verbs::MOVE).by(id).to(Placement::exact(to.pose.at, heading))
    };
    carried(game, pieces, spot).into_iter().map(order).collect()
}

/// What letting go of a dragged piece would do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Landing {
    /// Charge it a move.
    Move,
    /// Put it there at no charge.
    Correct,
    /// Put it aboard this piece.
    Board(PieceId),
}

impl Landing {
    /// A piece that a live camera can see moves on the table, so dragging it only corrects it. Any other is moved by
    /// being dragged. `swapped` asks for the other meaning.
    pub(super) fn of(desk: &Desk<'_>, pieces: &[PieceId], pointer: &Pointer, swapped: bool) -> Self {
        let Some(lead) = pieces.first().and_then(|&lead| desk.game.piece(lead)) else { return Self::Correct };
        let can_carry = |&hull: &PieceId| {
            let carries = |hull: &Piece| hull.is_alive() && hull.kind != Kind::Object;
            lead.kind == Kind::Figure && !pieces.contains(&hull) && desk.game.piece(hull).is_some_and(carries)
        };
        if let Some(hull) = pointer.hull.filter(can_carry).filter(|_| !swapped) {
            return Self::Board(hull);
        }
        let is_watched =
            desk.watch.is_live() && matches!(desk.standing.of(lead.id), Whereabouts::Seen | Whereabouts::PutBack(_));
        let is_free = desk.game.turn().round == 0 || !lead.is_alive();
        if is_free || is_watched != swapped { Self::Correct } else { Self::Move }
    }

    pub(super) fn carry_out(self, desk: &Desk<'_>, pieces: &[PieceId], spot: Point) {
        match self {
            Self::Move => desk.run(Command::Declare(rules::Action::from(orders(desk.game, pieces, spot)).anyway())),
            Self::Correct => desk.run(Command::PinAll(carried(desk.game, pieces, spot))),
            Self::Board(carrier) => board(desk, pieces, carrier),
        }
    }
}

/// What the rules had against a move. A drag or a hand moves a piece with no card to say so.
pub(super) fn objections_passed(game: &Game, line: &Transaction) -> Option<String> {
    let is_move = line.events.iter().any(|event| matches!(event, Event::Moved { .. }))
        && !line.events.iter().any(|event| matches!(event, Event::Attack { .. }));
    let objection = line.events.iter().find_map(|event| match event {
        Event::Waived { objection } if is_move => Some(words::objection(game, objection)),
        _ => None,
    })?;
    Some(format!("{}. {objection}. The move stands; Undo takes it back.", game.say(&line.caption)))
}

/// Boards by the ruleset's own order where it offers one, and otherwise by hand.
fn board(desk: &Desk<'_>, pieces: &[PieceId], carrier: PieceId) {
    let boards = |order: &Order| desk.boarding(order) == Some(Some(carrier));
    let order = |&piece: &PieceId| {
        let (game, referee) = (desk.game, desk.battle.referee());
        let offers = referee.offers(game, Some(piece)).into_iter().chain(referee.by_hand(game, Some(piece)));
        let aimed =
            |offer: rules::Offer| if offer.aim == rules::Aim::Piece { offer.order.at(carrier) } else { offer.order };
        offers.filter(|offer| offer.order.verb != verbs::ATTACK).map(aimed).find(boards)
    };
    desk.declare(pieces.iter().filter_map(order).collect::<Vec<_>>());
}

/// The mode in which a click puts down each group of `pieces`.
pub(super) fn placing(game: &Game, pieces: &[PieceId]) -> Mode {
    let groups = formation::groups(pieces.iter().filter_map(|&piece| game.piece(piece)));
    Mode::Placing(groups.iter().map(formation::Group::ids).collect())
}

/// Puts the first of `groups` down at the pointer, and goes on to the next.
pub(super) fn put_down(desk: &Desk<'_>, groups: &[Vec<PieceId>], pointer: &Pointer) {
    let (Some((group, rest)), Some(spot)) = (groups.split_first(), pointer.spot) else { return };
    desk.run(Command::PinAll(formation::around(desk.game, group, spot)));
    desk.enter(if rest.is_empty() { Mode::Rest } else { Mode::Placing(rest.to_vec()) });
}

/// Takes figures off their bases into one knot where they all touch. The camera leaves them there until a tag moves.
pub(super) fn gather(desk: &Desk<'_>, pieces: &[PieceId]) {
    let places: Vec<Point> = pieces.iter().filter_map(|&piece| desk.game.piece(piece)?.at()).collect();
    let middle = tabletop::Outline(places).centre();
    let place = |(index, &piece): (usize, &PieceId)| {
        let heading = Degrees(360.0 * index as f64 / pieces.len() as f64);
        (piece, Placement::exact(middle.stepped(heading, MELEE_RADIUS), (heading + Degrees(180.0)).normalised()))
    };
    desk.ask(Request::Settle(vec![Command::PinAll(pieces.iter().enumerate().map(place).collect())]));
}

/// Turns a piece on the spot, which is no move.
pub(super) fn turn(desk: &Desk<'_>, piece: &Piece, by: Degrees) {
    if let Some(pose) = piece.placement.map(|placement| placement.pose) {
        desk.run(Command::Pin { piece: piece.id, at: Placement::exact(pose.at, (pose.heading + by).normalised()) });
    }
}

/// Sets the height that a piece stands at; with none the camera measures it.
pub(super) fn set_level(desk: &Desk<'_>, piece: &Piece, level: Option<Inches>) {
    let binding = desk.battle.tags().binding(piece.id).filter(|_| desk.standing.of(piece.id) != Whereabouts::Pinned);
    if let Some(&binding) = binding {
        desk.run(Command::Bind(vec![battle::Binding { level, ..binding }]));
    }
    // A piece that is in view is measured afresh at its new height; any other is lifted where it stands.
    let unseen = piece.placement.filter(|_| desk.standing.of(piece.id) != Whereabouts::Seen);
    if let (Some(mut to), Some(level)) = (unseen, level) {
        to.pose.at.z = level;
        let caption = format!("{} is {} up", piece.id, desk.length(level));
        desk.edit(caption, vec![Event::Placed { piece: piece.id, to: Some(to) }]);
    }
}

/// What the ghost of a dragged piece says.
pub(super) fn caption(desk: &Desk<'_>, landing: Landing, pieces: &[PieceId]) -> String {
    match landing {
        Landing::Board(carrier) => format!("Aboard {}", desk.game.name(carrier)),
        Landing::Correct if desk.game.turn().round > 0 => "Correct, at no charge".to_owned(),
        _ => words::group(desk.game, pieces),
    }
}
