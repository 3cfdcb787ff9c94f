//! What an action is, in plain speech.

use rules::{Action, Game, Order, Phrase, Referee, Target, verbs};

/// The caption of an action that is about to be settled in `game`.
pub(crate) fn caption(referee: &Referee, game: &Game, action: &Action) -> Phrase {
    let Some((first, rest)) = action.orders.split_first() else { return Phrase::default() };
    let title = || referee.card(game, first).title;
    if rest.is_empty() {
        return title();
    }
    let squad = |order: &Order| game.piece(order.actor?)?.squad.as_deref();
    let count = action.orders.len();
    let who = squad(first).filter(|&name| rest.iter().all(|order| squad(order) == Some(name)));
    let mark = |order: &Order| {
        let Some(Target::Piece(target)) = order.target else { return None };
        game.piece(target).map(|target| target.squad.as_deref().unwrap_or(&target.name))
    };
    let at = mark(first).filter(|&name| rest.iter().all(|order| mark(order) == Some(name)));
    let at = at.map(|name| format!(" at {name}")).unwrap_or_default();
    Phrase::literal(&match (who, first.verb.as_str()) {
        (Some(name), verbs::MOVE) => format!("{name} moves"),
        (Some(name), verbs::ATTACK) => format!("{name} fires a volley of {count}{at}"),
        (None, verbs::MOVE) => format!("{count} pieces move"),
        (None, verbs::ATTACK) => format!("A volley of {count}{at}"),
        _ => format!("{}, and {} more likewise", game.say(&title()), rest.len()),
    })
}
