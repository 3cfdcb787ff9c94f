//! From an offered order to a declared one: aiming it, sharing out a volley, and going ahead.

use battle::{Battle, Command};
use rules::{Action, Aim, AvailableOrder, Card, Event, Game, Order, PieceId, Role, Target, verbs};
use tabletop::Point;

use crate::{Aiming, Mode, PlayState, Proposal, Selection};

/// Acts on a pressed offer: aims it, shows its card, or where there is nothing to decide carries it out.
pub(crate) fn choose(play: &mut PlayState, offer: AvailableOrder) {
    let order = offer.order.clone();
    let aim = offer.aim;
    let selection =
        Selection { pieces: Vec::from_iter(order.actor), aiming: Some(Aiming::Order(offer.clone().into())) };
    if order.verb == verbs::MOVE && aim != Aim::Nothing {
        play.enter(Mode::Selected(Selection { pieces: play.mode.pieces().to_vec(), aiming: Some(Aiming::Move) }));
    } else if aim != Aim::Nothing {
        play.enter(Mode::Selected(selection));
    } else if order.verb == verbs::GIVE {
        play.enter(Mode::Proposing(changing_sides(play, order)));
    } else if is_plain(&play.battle, &order) {
        play.finish(declaration(for_all(play, offer)));
    } else {
        play.enter(Mode::Proposing(Proposal::new(selection, vec![order])));
    }
}

/// Declares orders with no card first. Any objection is waived, and logged.
pub(crate) fn declaration(orders: impl Into<Action>) -> Command {
    Command::Declare(orders.into().anyway())
}

/// Whether an order's card would have nothing on it but its title.
fn is_plain(battle: &Battle, order: &Order) -> bool {
    let card = battle.card(order);
    card.fields.is_empty() && card.objections.is_empty() && card.roll.is_none() && card.caught.is_empty()
}

/// The whole selection going over to the side that `order`'s card proposes.
fn changing_sides(play: &PlayState, mut order: Order) -> Proposal {
    order.options = play.battle.card(&order).fields.into_iter().map(|field| (field.key, field.value)).collect();
    let pieces = play.mode.pieces().to_vec();
    let orders = pieces.iter().map(|&piece| order.clone().by(piece)).collect();
    Proposal::new(Selection { pieces, aiming: None }, orders)
}

/// An offer's order, and if that gets a piece in or out of something, the same for the rest of the selection.
fn for_all(play: &PlayState, offer: AvailableOrder) -> Vec<Order> {
    let mut orders = vec![offer.order.clone()];
    if boarding(play.battle.referee(), play.game(), &offer.order).is_some() {
        let mates = play.mode.pieces().iter().filter(|&&mate| Some(mate) != offer.order.actor);
        let theirs = mates.flat_map(|&mate| play.battle.referee().offers(play.game(), Some(mate)));
        orders.extend(theirs.filter(|other| other.label == offer.label).map(|other| other.order));
    }
    orders
}

/// What an order would leave its actor aboard, if it changes that with no dice and no question.
pub(crate) fn boarding(referee: &rules::Referee, game: &rules::Game, order: &Order) -> Option<Option<PieceId>> {
    let tried = referee.resolve(game, &Action::from(order.clone()).anyway(), &[]).ok()?;
    if tried.need.is_some() {
        return None;
    }
    tried.events.iter().find_map(|event| match event {
        Event::Boarded { piece, carrier } if Some(*piece) == order.actor => Some(*carrier),
        _ => None,
    })
}

/// Puts a card up for the order in hand at `target`, which was clicked at `spot`. Several pieces fire a volley at the
/// target's squad.
pub(crate) fn aim(play: &mut PlayState, target: Target, spot: Option<Point>) {
    let (Some(selection), Some(offer)) = (play.mode.selection(), &play.info.to_aim) else { return };
    let mut orders = match target {
        Target::Piece(piece) if selection.pieces.len() > 1 && offer.aim == Aim::Enemy => {
            volley(&play.battle, &selection.pieces, &Selection::squad(play.game(), piece))
        }
        _ => Vec::new(),
    };
    if orders.is_empty() {
        orders.push(aimed(&offer.order, target, spot));
    }
    play.enter(Mode::Proposing(Proposal::new(selection.clone(), orders)));
}

/// An order at `target`. A ram heads for the `spot` of it that was clicked.
pub(crate) fn aimed(order: &Order, target: Target, spot: Option<Point>) -> Order {
    Order { towards: spot.filter(|_| order.verb == verbs::RAM), ..order.clone().at(target) }
}

/// Shots shared out over `targets` for the most kills. If nobody has a legal one, all aim at the first, so that the card
/// can say why not.
pub(crate) fn volley(battle: &Battle, shooters: &[PieceId], targets: &[PieceId]) -> Vec<Order> {
    let (game, referee) = (battle.game(), battle.referee());
    let orders = referee.share_out(game, shooters, targets);
    if orders.is_empty() { referee.volley(game, shooters, &targets[..targets.len().min(1)]) } else { orders }
}

/// Whom a card's order would catch. One who risks a counter or a crash is not caught by his own fire.
pub(crate) fn endangered(card: &Card, actor: Option<PieceId>) -> impl Iterator<Item = PieceId> {
    card.caught.iter().copied().filter(move |&piece| is_blast(card) || Some(piece) != actor)
}

pub(crate) fn is_blast(card: &Card) -> bool {
    card.guides.iter().any(|guide| guide.role == Role::Blast)
}

/// Whether `piece` is a friend to `actor`. A blast with no owner is seen from the side whose turn it is.
pub(crate) fn is_friend(game: &Game, actor: Option<PieceId>, piece: PieceId) -> bool {
    let side = actor.and_then(|actor| game.piece(actor)).map_or(game.turn().side, |actor| actor.side);
    game.piece(piece).is_some_and(|piece| game.are_allies(side, piece.side))
}

pub(crate) fn confirm(play: &mut PlayState) {
    if let Mode::Proposing(proposal) = &play.mode {
        play.finish(Command::Declare(proposal.action()));
    } else if let Some(answer) = play.answer() {
        play.send(Command::Answer(answer.clone()));
    }
}

/// Sends the command that gives the `dice`, after declaring the proposal if they are its first.
pub(crate) fn give_dice(play: &mut PlayState, dice: Command) {
    match &play.mode {
        Mode::Proposing(proposal) => play.finish(Command::All(vec![Command::Declare(proposal.action()), dice])),
        _ => play.send(dice),
    }
}
