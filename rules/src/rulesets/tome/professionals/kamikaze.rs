//! Kamikazes, who explode when they die (P-10.1, P-10.2).

use super::marks::EXPLODED;
use super::require;
use crate::kit::{Pausable, offer_if, titled};
use crate::model::{Aim, Card, Condition, Dice, Event, Part, Piece, PieceInfo};
use crate::rulesets::tome::blast::Blast;
use crate::rulesets::tome::context::{OrderContext, OrderKind, ReadContext, WriteContext};
use crate::rulesets::tome::marks::ATTACKED;
use crate::rulesets::tome::verb::Verb;
use crate::rulesets::tome::{option_key, timing};

pub(super) const SPECIALTY: &str = "kamikaze-bomb";

pub(super) const ORDERS: &[OrderKind] =
    &[OrderKind::for_piece(Verb::Detonate, "A kamikaze holds his breath and explodes.")
        .parts(&[Part::Actor, Part::Killing])
        .options(&[option_key::WALLS, option_key::KNOCKBACK, option_key::CHAIN])
        .timing(timing::instead_of_attack)
        .offer(|view, piece, order| offer_if(view.profile(piece).has(SPECIALTY), "Detonate", order, Aim::Nothing))
        .check(|act, found| require(act, SPECIALTY, "P-10.2", found))
        .card(card)
        .perform(|act, play| {
            play.begin_combat(act.actor.side)?;
            play.mark(act.actor.id, &ATTACKED, true);
            play.kill(act.actor.id, None);
            settle(play)
        })];

fn blast(view: ReadContext<'_>, kamikaze: &Piece) -> Option<Blast> {
    let blast = Blast::new(view.position(kamikaze)?, Dice::new(3, 10) + Dice::new(1, 6), Some(kamikaze.id));
    Some(Blast { spared: vec![kamikaze.id], ..blast })
}

fn card(act: OrderContext<'_>) -> Card {
    let mut card = titled(format!("{} holds his breath", act.actor.id));
    blast(act.view, act.actor).into_iter().for_each(|blast| blast.preview(act.view, act.order, &mut card));
    card
}

/// The kamikaze who died first of those who have not gone off.
fn next_to_explode(play: &WriteContext<'_, '_>) -> Option<Piece> {
    let died = |event: &Event| match event {
        Event::Became { piece, condition: Condition::Dead, .. } => play.game.piece(*piece),
        _ => None,
    };
    let is_primed =
        |body: &&Piece| !body.is_alive() && play.rules.profile(body).has(SPECIALTY) && !body.marks.get(&EXPLODED);
    play.events.iter().filter_map(died).find(is_primed).cloned()
}

pub(super) fn settle(play: &mut WriteContext<'_, '_>) -> Pausable {
    let revived: Vec<_> = play.view().living().filter(|piece| piece.marks.get(&EXPLODED)).map(|it| it.id).collect();
    revived.into_iter().for_each(|kamikaze| play.mark(kamikaze, &EXPLODED, false));
    while let Some(kamikaze) = next_to_explode(play) {
        play.mark(kamikaze.id, &EXPLODED, true);
        play.say(format!("{} explodes.", kamikaze.id));
        let blast = blast(play.view(), &kamikaze);
        play.pending.extend(blast);
        play.set_off_blasts()?;
    }
    Ok(())
}

pub(super) fn describe(view: ReadContext<'_>, piece: &Piece, info: &mut PieceInfo) {
    if view.profile(piece).has(SPECIALTY)
        && let Some(blast) = blast(view, piece)
    {
        info.guides.extend(blast.guides(view.rules));
    }
}
