//! Orders that no rule governs and every ruleset takes: the players simply say what happens.

mod cards;
mod pieces;
mod sides;
mod table;
#[cfg(test)]
mod tests;

pub(crate) use cards::card;
pub(crate) use pieces::in_row;
pub(super) use sides::MARKS;

use text::Key;

use super::Referee;
use crate::kit::{Flow, Halt, Resolver};
use crate::model::{Aim, Condition, Game, Offer, Order, Part, Phrase, PieceId, Read, SideId, Verb, parts};

type Words = &'static [&'static str];

/// Each verb, its parts, its options, other words for it, and what it does.
const VERBS: &[(&str, &[Part], Words, Words, &str)] = &[
    ("kill", parts::TO_PIECE, &[], &["die", "destroy"], "Marks a piece as dead."),
    ("revive", parts::TO_PIECE, &[], &[], "Brings a piece back to life, or back to its feet."),
    ("down", parts::TO_PIECE, &[], &["knock-down"], "Knocks a piece down."),
    ("place", parts::PLACING, &[], &["deploy"], "Puts a piece somewhere, at no charge."),
    ("board", parts::AT_PIECE, &[], &[], "Puts a piece in or on another, at no charge."),
    ("leave", parts::PLACING, &[], &[], "Takes a piece out of what carries it, at no charge."),
    (
        "give",
        &[Part::Actor, Part::Piece, Part::Item],
        &["side"],
        &[],
        "Hands an item to another piece, or the piece and its riders to another side.",
    ),
    (
        "edit",
        parts::ALONE,
        &["name", "squad", "items"],
        &[],
        "Changes a piece's name, squad, items or figures for good.",
    ),
    (
        "spawn",
        &[Part::Piece, Part::Destination, Part::Facing],
        &["name", "unit", "items", "side", "squad", "count"],
        &["add"],
        "Adds a piece.",
    ),
    (
        "remove",
        &[Part::Subject, Part::Piece, Part::Terrain],
        &[],
        &[],
        "Takes a piece or a terrain feature out of the battle.",
    ),
    (
        "explode",
        &[Part::Subject, Part::Piece, Part::Spot, Part::Terrain, Part::Killing],
        &["radius", "damage"],
        &[],
        "Sets off a blast.",
    ),
    ("roll", parts::ALONE, &["dice", "text"], &[], "Rolls any dice."),
    (
        "contest",
        parts::AT_PIECE,
        &["dice", "against", "text"],
        &[],
        "Rolls a d6 against a d6, or any dice against any.",
    ),
    ("say", parts::NONE, &["text"], &[], "Adds a line to the story."),
    ("breach", parts::STROKE, &["width"], &[], "Opens a gap in terrain."),
    ("rubble", parts::STROKE, &["width"], &[], "Turns terrain to rubble."),
    ("finish", parts::NONE, &["side"], &[], "Ends the battle, with that side as the winner or as a draw."),
];

pub(crate) fn verbs() -> Vec<Verb> {
    VERBS
        .iter()
        .map(|(key, parts, options, aliases, help)| Verb::new(key, parts, options, help).also(aliases))
        .collect()
}

pub(crate) fn handles(order: &Order) -> bool {
    VERBS.iter().any(|verb| order.verb == verb.0)
}

/// Whether the order's options may also be figures of the piece.
pub(crate) fn takes_figures(order: &Order) -> bool {
    matches!(order.verb.as_str(), "spawn" | "edit")
}

pub(crate) fn resolve(referee: &Referee, resolver: &mut Resolver<'_>, order: &Order) -> Flow {
    match order.verb.as_str() {
        "kill" => pieces::set_condition(resolver, order, Condition::Dead),
        "revive" => pieces::set_condition(resolver, order, Condition::Standing),
        "down" => pieces::set_condition(resolver, order, Condition::Down),
        "place" => pieces::place(resolver, order),
        "board" => resolver.board(order),
        "leave" => pieces::leave(resolver, order),
        "give" => pieces::give(resolver, order),
        "edit" => pieces::edit(referee, resolver, order),
        "spawn" => pieces::spawn(referee, resolver, order),
        "remove" => pieces::remove(resolver, order),
        "explode" => table::explode(referee, resolver, order),
        "roll" => table::roll(resolver, order),
        "contest" => table::contest(resolver, order),
        "say" => table::say(resolver, order),
        "finish" => table::finish(resolver, order),
        _ => table::break_terrain(resolver, order),
    }
}

impl Referee {
    /// What players can do to a piece by saying so; or with no piece, to the table. No rule objects to any of it.
    ///
    /// Each order's card has its fields. Breach and Rubble also take a swipe, as the order's `via`.
    pub fn by_hand(&self, game: &Game, piece: Option<PieceId>) -> Vec<Offer> {
        let offer = |label: &str, verb, aim| Offer::new(label, Order { actor: piece, ..Order::new(verb) }, aim);
        let Some(id) = piece else {
            let mut offers = vec![
                offer("Say", "say", Aim::Nothing),
                offer("Roll dice", "roll", Aim::Nothing),
                offer("d6 against d6", "contest", Aim::Nothing),
                offer("Add a piece", "spawn", Aim::Spot),
                offer("Explode", "explode", Aim::Spot),
            ];
            if !game.terrain().is_empty() {
                offers.extend([offer("Breach", "breach", Aim::Spot), offer("Rubble", "rubble", Aim::Spot)]);
                offers.push(offer("Remove terrain", "remove", Aim::Terrain));
            }
            offers.extend(game.winners().is_none().then(|| offer("End the battle", "finish", Aim::Nothing)));
            return offers;
        };
        let Some(piece) = game.piece(id) else { return Vec::new() };
        let is_standing = piece.condition == Condition::Standing;
        let offers = [
            (piece.is_alive(), offer("Kill", "kill", Aim::Nothing)),
            (!is_standing, offer(if piece.is_alive() { "Stand up" } else { "Revive" }, "revive", Aim::Nothing)),
            (is_standing, offer("Knock down", "down", Aim::Nothing)),
            (true, offer("Place", "place", Aim::Spot)),
            (piece.aboard.is_none(), offer("Put aboard", "board", Aim::Piece)),
            (piece.aboard.is_some(), offer("Take out", "leave", Aim::Spot)),
            (true, offer("d6 against d6", "contest", Aim::Piece)),
            (piece.placement.is_some(), offer("Explode", "explode", Aim::Nothing)),
            (true, offer("Change sides", "give", Aim::Nothing)),
            (true, offer("Edit", "edit", Aim::Nothing)),
            (true, offer("Remove", "remove", Aim::Nothing)),
        ];
        let mut keys: Vec<&Key> = piece.design.items.iter().map(|item| &item.key).collect();
        keys.sort();
        keys.dedup();
        let gifts = keys.into_iter().map(|key| {
            let label = Phrase::literal(&format!("Hand over the {}", key.title()));
            Offer::new(label, Order::new("give").by(id).with(key), Aim::Piece)
        });
        offers.into_iter().filter(|(fits, _)| *fits).map(|(_, offer)| offer).chain(gifts).collect()
    }
}

/// The piece that an order is done to: its target, as in "Ann kills Bob", or else its actor.
fn subject(order: &Order) -> Option<PieceId> {
    order.target_piece().or(order.actor)
}

fn impossible(why: impl ToString) -> Halt {
    Halt::Impossible(Phrase::literal(&why.to_string()))
}

/// The side that an order names, or else its default: the next side for a gift, and the side to act for a new piece.
fn side(game: &Game, order: &Order) -> Result<Option<SideId>, String> {
    if let Some(typed) = order.options.text("side") {
        return game.side_named(typed);
    }
    let own = order.actor.and_then(|id| game.piece(id)?.side);
    let sides = || game.sides().map(|(id, _)| id);
    Ok(match order.verb.as_str() {
        "give" => sides().find(|&side| Some(side) > own).or_else(|| sides().next()),
        "spawn" => game.turn().side.or_else(|| sides().next()),
        _ => None,
    })
}
