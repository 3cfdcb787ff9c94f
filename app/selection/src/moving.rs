//! Moving, correcting, deploying and boarding pieces by hand.

use battle::{Command, Transaction, Whereabouts};
use rules::{Action, Event, Game, Kind, Order, Piece, PieceId, Placement, Referee, options, verbs};
use tabletop::{Degrees, Inches, Point};

use crate::mode::abreast;
use crate::orders::{boarding, declaration};
use crate::{Mode, PlayState, Pointer, formation, words};

/// From the middle of a melee to each figure in it, so that all are within an inch of each other.
const MELEE_RADIUS: Inches = Inches(0.45);

/// How the notice of a move against the rules begins, so that an undo can take it down.
pub(crate) const MOVE_STANDS: &str = "The move stands";

/// How far from a hull a figure stands to board it.
const DOORSTEP: Inches = Inches(0.4);

/// Where each of `pieces` ends up when the first goes to `spot`. Whatever flies keeps its height.
pub(crate) fn carried(game: &Game, pieces: &[PieceId], spot: Point) -> Vec<(PieceId, Placement)> {
    let Some(lead) = pieces.first().and_then(|&lead| game.piece(lead)) else { return Vec::new() };
    let Some(from) = lead.at() else { return Vec::new() };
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

/// The move orders that take the first of `pieces` to `spot`, with the rest beside it, by the shortest way round.
pub(crate) fn orders(game: &Game, pieces: &[PieceId], spot: Point) -> Vec<Order> {
    let order = |(id, to): (PieceId, Placement)| {
        let heading = game.piece(id).and_then(Piece::at).map_or(to.pose.heading, |from| from.heading_to(to.pose.at));
        Order::new(verbs::MOVE).by(id).to(Placement::exact(to.pose.at, heading)).option(options::GO_ROUND, "on")
    };
    carried(game, pieces, spot).into_iter().map(order).collect()
}

/// What letting go of a dragged piece would do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Landing {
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
    pub(crate) fn of(play: &PlayState, pieces: &[PieceId], pointer: &Pointer, swapped: bool) -> Self {
        let Some(lead) = pieces.first().and_then(|&lead| play.game().piece(lead)) else { return Self::Correct };
        let can_carry = |&hull: &PieceId| {
            let is_foe = |it: &Piece| it.is_alive() && !play.game().are_allies(it.side, lead.side);
            let is_defended = |hull: &Piece| hull.kind != Kind::Building && play.game().aboard(hull.id).any(is_foe);
            let carries = |hull: &Piece| hull.is_alive() && hull.kind != Kind::Object && !is_defended(hull);
            lead.kind == Kind::Figure && !pieces.contains(&hull) && play.game().piece(hull).is_some_and(carries)
        };
        if let Some(hull) = pointer.hull.filter(can_carry)
            && !swapped
        {
            return Self::Board(hull);
        }
        let is_watched =
            play.camera.is_live && matches!(play.summary.of(lead.id), Whereabouts::Seen | Whereabouts::PutBack(_));
        let is_free = !play.game().turn().has_begun() || !lead.is_alive();
        if is_free || is_watched != swapped { Self::Correct } else { Self::Move }
    }

    pub(crate) fn carry_out(self, play: &mut PlayState, pieces: &[PieceId], spot: Point) {
        match self {
            Self::Move => play.send(declaration(orders(play.game(), pieces, spot))),
            Self::Correct => play.send(Command::PinAll(carried(play.game(), pieces, spot))),
            Self::Board(carrier) => play.finish(walk_aboard(play, pieces, carrier)),
        }
    }
}

/// What the rules had against a move. A drag or a hand moves a piece with no card to say so.
pub(crate) fn objections_passed(game: &Game, line: &Transaction) -> Option<String> {
    let is_move = line.events.iter().any(|event| matches!(event, Event::Moved { .. }))
        && !line.events.iter().any(|event| matches!(event, Event::Attack { .. }));
    let objection = line.events.iter().find_map(|event| match event {
        Event::Waived { objection } if is_move => Some(objection.with_verse(game)),
        _ => None,
    })?;
    Some(format!(
        "{MOVE_STANDS}, though it breaks a rule. {}: {objection}. Undo takes it back.",
        game.say(&line.caption)
    ))
}

/// Walks up to a carrier, which is a move like any other, and boards it. A walk that needs dice goes no further.
fn walk_aboard(play: &PlayState, pieces: &[PieceId], carrier: PieceId) -> Command {
    let (referee, mut game) = (play.battle.referee(), play.game().clone());
    let hull = game.piece(carrier).and_then(Piece::outline).filter(|_| game.turn().has_begun());
    let approach = |&id: &PieceId| {
        let from = game.piece(id).filter(|piece| piece.aboard.is_none())?.at()?;
        let door = hull.as_ref()?.nearest(from).at_height(from.z);
        let spot = door.stepped(door.heading_to(from), DOORSTEP);
        (from.plan_distance(door) > DOORSTEP * 2.0).then(|| orders(&game, &[id], spot))
    };
    let walks: Vec<Order> = pieces.iter().filter_map(approach).flatten().collect();
    if walks.is_empty() {
        return declaration(boarding_orders(referee, &game, pieces, carrier));
    }
    let walk = Action::from(walks).anyway();
    let tried = referee.resolve(&game, &walk, &[]).ok().filter(|tried| tried.need.is_none());
    let boards = tried.map(|tried| {
        game.extend(&tried.events);
        declaration(boarding_orders(referee, &game, pieces, carrier))
    });
    Command::All(std::iter::once(Command::Declare(walk)).chain(boards).collect())
}

/// Boards by the ruleset's own order where it offers one, and otherwise by hand.
fn boarding_orders(referee: &Referee, game: &Game, pieces: &[PieceId], carrier: PieceId) -> Vec<Order> {
    let boards = |order: &Order| boarding(referee, game, order) == Some(Some(carrier));
    let order = |&piece: &PieceId| {
        let offers = referee.offers(game, Some(piece)).into_iter().chain(referee.by_hand(game, Some(piece)));
        let aimed = |offer: rules::AvailableOrder| {
            if offer.aim == rules::Aim::Piece { offer.order.at(carrier) } else { offer.order }
        };
        offers.filter(|offer| offer.order.verb != verbs::ATTACK).map(aimed).find(boards)
    };
    pieces.iter().filter_map(order).collect()
}

/// Puts the first of `groups` down at the pointer, and goes on to the next.
pub(crate) fn put_down(play: &mut PlayState, groups: &[Vec<PieceId>], pointer: &Pointer) {
    let (Some((group, rest)), Some(spot)) = (groups.split_first(), pointer.spot) else { return };
    play.send(Command::PinAll(formation::around(play.game(), group, spot)));
    play.enter(if rest.is_empty() { Mode::Rest } else { Mode::Placing(rest.to_vec()) });
}

/// Takes figures off their bases into one knot where they all touch. The camera leaves them there until a tag moves.
pub(crate) fn gathering(figures: &[&Piece]) -> Command {
    let middle = tabletop::Outline(figures.iter().filter_map(|figure| figure.at()).collect()).centre();
    let place = |(index, figure): (usize, &&Piece)| {
        let heading = Degrees(360.0 * index as f64 / figures.len() as f64);
        (figure.id, Placement::exact(middle.stepped(heading, MELEE_RADIUS), (heading + Degrees(180.0)).normalised()))
    };
    Command::PinAll(figures.iter().enumerate().map(place).collect())
}

/// What the ghost of a dragged piece says.
pub(crate) fn caption(play: &PlayState, landing: Landing, pieces: &[PieceId]) -> String {
    match landing {
        Landing::Board(carrier) => format!("Aboard {}", play.game().name(carrier)),
        Landing::Correct if play.game().turn().has_begun() => "Correct, at no charge".to_owned(),
        _ => words::group(play.game(), pieces),
    }
}
