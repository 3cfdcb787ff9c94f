//! Orders that no rule governs and every ruleset takes: the players simply say what happens.

mod cards;
mod pieces;
mod sides;
mod table;
#[cfg(test)]
mod tests;

pub(crate) use cards::card;
pub(crate) use pieces::in_row;
pub(super) use sides::{MARKS, ORIGIN, see_off};

use strum::{AsRefStr, EnumString};
use text::Key;

use self::pieces::{ITEMS, NAME, PLAIN_OPTIONS, SQUAD};
use self::table::{AGAINST, DAMAGE, DICE, RADIUS, TEXT, WIDTH};
use super::Referee;
use crate::kit::{Pausable, Remains, Resolver};
use crate::model::{
    Aim, AvailableOrder, Condition, Game, Order, Part, Phrase, PieceId, Read, SideId, VerbInfo, options, parts, verbs,
};

type Words = &'static [&'static str];

#[derive(Clone, Copy, PartialEq, Eq, AsRefStr, EnumString)]
#[strum(serialize_all = "kebab-case")]
pub(crate) enum Verb {
    Kill,
    Revive,
    Down,
    Place,
    Board,
    Leave,
    Give,
    Edit,
    Spawn,
    Remove,
    Explode,
    Roll,
    Contest,
    Say,
    Breach,
    Rubble,
    Depart,
    Rejoin,
    Finish,
}

/// Each verb, its parts, its options, other words for it, and what it does.
const VERBS: &[(Verb, &[Part], Words, Words, &str)] = &[
    (Verb::Kill, parts::TO_PIECE, &[], &["die", "destroy"], "Marks a piece as dead."),
    (Verb::Revive, parts::TO_PIECE, &[], &[], "Brings a piece back to life, or back to its feet."),
    (Verb::Down, parts::TO_PIECE, &[], &["knock-down"], "Knocks a piece down."),
    (Verb::Place, parts::PLACING, &[], &["deploy"], "Puts a piece somewhere, at no charge."),
    (Verb::Board, parts::AT_PIECE, &[], &[], "Puts a piece in or on another, at no charge."),
    (Verb::Leave, parts::PLACING, &[], &[], "Takes a piece out of what carries it, at no charge."),
    (
        Verb::Give,
        &[Part::Actor, Part::Piece, Part::Item],
        &[options::SIDE],
        &[],
        "Hands an item to another piece, or the piece and its riders to another side.",
    ),
    (
        Verb::Edit,
        parts::ALONE,
        &[NAME.key, SQUAD.key, ITEMS.key],
        &[],
        "Changes a piece's name, squad, items or stats for good.",
    ),
    (Verb::Spawn, &[Part::Piece, Part::Destination, Part::Facing], PLAIN_OPTIONS, &["add"], "Adds a piece."),
    (
        Verb::Remove,
        &[Part::Subject, Part::Piece, Part::Terrain],
        &[],
        &[],
        "Takes a piece or a terrain feature out of the battle.",
    ),
    (
        Verb::Explode,
        &[Part::Subject, Part::Piece, Part::Spot, Part::Terrain, Part::Killing],
        &[RADIUS.key, DAMAGE.key],
        &[],
        "Sets off a blast.",
    ),
    (Verb::Roll, parts::ALONE, &[DICE.key, TEXT.key], &[], "Rolls any dice."),
    (
        Verb::Contest,
        parts::AT_PIECE,
        &[DICE.key, AGAINST.key, TEXT.key],
        &[],
        "Rolls a d6 against a d6, or any dice against any.",
    ),
    (Verb::Say, parts::NONE, &[TEXT.key], &[], "Adds a line to the story."),
    (Verb::Breach, parts::STROKE, &[WIDTH.key], &[], "Opens a gap in terrain."),
    (Verb::Rubble, parts::STROKE, &[WIDTH.key], &[], "Turns terrain to rubble."),
    (
        Verb::Depart,
        parts::NONE,
        &[options::SIDE, options::HEIR],
        &[],
        "Has a side leave, and hand its army to an heir.",
    ),
    (Verb::Rejoin, parts::NONE, &[options::SIDE], &[], "Has a side come back, to the army that it left."),
    (Verb::Finish, parts::NONE, &[options::SIDE], &[], "Ends the battle, with that side as the winner or as a draw."),
];

pub(crate) fn verbs() -> Vec<VerbInfo> {
    VERBS
        .iter()
        .map(|(verb, parts, options, aliases, help)| VerbInfo::new(verb.as_ref(), aliases, parts, options, help))
        .collect()
}

/// The order's verb, if it is given by hand.
pub(crate) fn verb(order: &Order) -> Option<Verb> {
    order.verb.parse().ok()
}

pub(crate) fn handles(order: &Order) -> bool {
    verb(order).is_some()
}

/// Whether the order's options may also be stats of the piece.
pub(crate) fn takes_stats(order: &Order) -> bool {
    matches!(verb(order), Some(Verb::Spawn | Verb::Edit))
}

pub(crate) fn resolve(referee: &Referee, resolver: &mut Resolver<'_>, verb: Verb, order: &Order) -> Pausable {
    match verb {
        Verb::Kill => pieces::set_condition(resolver, order, Condition::Dead),
        Verb::Revive => pieces::set_condition(resolver, order, Condition::Standing),
        Verb::Down => pieces::set_condition(resolver, order, Condition::Down),
        Verb::Place => pieces::place(resolver, order),
        Verb::Board => resolver.board(order),
        Verb::Leave => pieces::leave(resolver, order),
        Verb::Give => pieces::give(resolver, order),
        Verb::Edit => pieces::edit(referee, resolver, order),
        Verb::Spawn => pieces::spawn(referee, resolver, order),
        Verb::Remove => pieces::remove(resolver, order),
        Verb::Explode => table::explode(referee, resolver, order),
        Verb::Roll => table::roll(resolver, order),
        Verb::Contest => table::contest(resolver, order),
        Verb::Say => table::say(resolver, order),
        Verb::Depart => sides::depart(referee, resolver, order),
        Verb::Rejoin => sides::rejoin(resolver, order),
        Verb::Finish => table::finish(resolver, order),
        Verb::Breach => table::break_terrain(resolver, order, Remains::Gap),
        Verb::Rubble => table::break_terrain(resolver, order, Remains::Rubble),
    }
}

impl Referee {
    /// What players can do to a piece by saying so; or with no piece, to the table. No rule objects to any of it.
    ///
    /// Each order's card has its fields. Breach and Rubble also take a swipe, as the order's `via`.
    pub fn by_hand(&self, game: &Game, piece: Option<PieceId>) -> Vec<AvailableOrder> {
        let offer = |label: &str, verb: Verb, aim| {
            AvailableOrder::new(label, Order { actor: piece, ..Order::new(verb.as_ref()) }, aim)
        };
        let Some(id) = piece else {
            let mut offers = vec![
                offer("Say", Verb::Say, Aim::Nothing),
                offer("Roll dice", Verb::Roll, Aim::Nothing),
                offer("d6 against d6", Verb::Contest, Aim::Nothing),
                offer("Add a piece", Verb::Spawn, Aim::Spot),
                offer("Explode", Verb::Explode, Aim::Spot),
            ];
            if !game.terrain().is_empty() || game.buildings().any(|building| building.is_alive()) {
                offers.extend([offer("Breach", Verb::Breach, Aim::Spot), offer("Rubble", Verb::Rubble, Aim::Spot)]);
            }
            offers.extend((!game.terrain().is_empty()).then(|| offer("Remove terrain", Verb::Remove, Aim::Terrain)));
            offers.extend(game.winners().is_none().then(|| offer("End the battle", Verb::Finish, Aim::Nothing)));
            return offers;
        };
        let Some(piece) = game.piece(id) else { return Vec::new() };
        let is_standing = piece.condition == Condition::Standing;
        let offers = [
            (piece.is_alive(), offer("Kill", Verb::Kill, Aim::Nothing)),
            (!is_standing, offer(if piece.is_alive() { "Stand up" } else { "Revive" }, Verb::Revive, Aim::Nothing)),
            (is_standing, offer("Knock down", Verb::Down, Aim::Nothing)),
            (true, offer("Place", Verb::Place, Aim::Spot)),
            (piece.aboard.is_none(), offer("Put aboard", Verb::Board, Aim::Piece)),
            (piece.aboard.is_some(), offer("Take out", Verb::Leave, Aim::Spot)),
            (true, offer("d6 against d6", Verb::Contest, Aim::Piece)),
            (piece.placement.is_some(), offer("Explode", Verb::Explode, Aim::Nothing)),
            (true, offer("Change sides", Verb::Give, Aim::Nothing)),
            (true, offer("Edit", Verb::Edit, Aim::Nothing)),
            (true, offer("Remove", Verb::Remove, Aim::Nothing)),
        ];
        let mut keys: Vec<&Key> = piece.design.items.iter().map(|item| &item.key).collect();
        keys.sort();
        keys.dedup();
        let gifts = keys.into_iter().map(|key| {
            let label = Phrase::literal(&format!("Hand over the {}", key.title()));
            AvailableOrder::new(label, Order::new(verbs::GIVE).by(id).with(key), Aim::Piece)
        });
        offers.into_iter().filter(|(fits, _)| *fits).map(|(_, offer)| offer).chain(gifts).collect()
    }
}

/// The piece that an order is done to: its target, as in "Ann kills Bob", or else its actor.
fn subject(order: &Order) -> Option<PieceId> {
    order.target_piece().or(order.actor)
}

/// The side that an order names, or else its default: an ally or the next side for a gift, and the side to act for a new piece.
fn side(game: &Game, order: &Order) -> Result<Option<SideId>, String> {
    if let Some(typed) = order.options.text(options::SIDE) {
        return game.side_named(typed);
    }
    let own = order.actor.and_then(|id| game.piece(id)?.side);
    let sides = || game.sides().map(|(id, _)| id);
    Ok(match verb(order) {
        Some(Verb::Give) => {
            let others = game.sides().filter(|&(id, side)| Some(id) != own && !side.out).map(|(id, _)| Some(id));
            others.min_by_key(|&id| (!game.are_allies(id, own), id < own)).unwrap_or(own)
        }
        Some(Verb::Rejoin) => game.sides().find(|(_, side)| side.out).map(|(id, _)| id),
        Some(Verb::Spawn | Verb::Depart) => game.turn().side.or_else(|| sides().next()),
        _ => None,
    })
}

/// The side that takes over from one that departs.
fn heir(game: &Game, order: &Order) -> Result<Option<SideId>, String> {
    order.options.text(options::HEIR).map_or(Ok(None), |typed| game.side_named(typed))
}
