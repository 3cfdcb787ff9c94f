//! Orders that no rule governs and every ruleset takes: the players simply say what happens.

use crate::resolver::{Flow, Resolver};
use crate::{Card, Game, Order, Referee, Verb};

pub(crate) fn verbs() -> Vec<Verb> {
    vec![Verb::new("kill", &[], "Marks a piece as dead.")]
}

pub(crate) fn handles(order: &Order) -> bool {
    order.verb == "kill"
}

pub(crate) fn card(game: &Game, order: &Order) -> Card {
    let name = order.actor.map_or("someone", |id| game.name(id));
    Card { title: crate::Phrase::literal(&format!("{name} dies")), ..Card::default() }
}

pub(crate) fn resolve(_: &Referee, resolver: &mut Resolver<'_>, order: &Order) -> Flow {
    resolver.kill(resolver.piece(order.actor)?.id, None);
    Ok(())
}
