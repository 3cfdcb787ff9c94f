//! Kamikazes, who explode when they die (P-10.1, P-10.2).

use super::marks::EXPLODED;
use super::require;
use crate::kit::{Pausable, offer_if, titled};
use crate::model::{Aim, Card, Dice, Event, Part, Piece, PieceInfo};
use crate::rulesets::tome::blast::{Blast, OPTIONS};
use crate::rulesets::tome::context::{OrderContext, OrderKind, ReadContext, WriteContext};
use crate::rulesets::tome::marks::ATTACKED;
use crate::rulesets::tome::timing;
use crate::rulesets::tome::verb::Verb;

pub(super) const SPECIALTY: &str = "kamikaze-bomb";

pub(super) const ORDERS: &[OrderKind] =
    &[OrderKind::for_piece(Verb::Detonate, "A kamikaze holds his breath and explodes.")
        .parts(&[Part::Actor, Part::Killing])
        .options(&OPTIONS)
        .timing(timing::instead_of_attack)
        .offer(|view, piece, order| offer_if(view.profile(piece).has(SPECIALTY), "Detonate", order, Aim::Nothing))
        .check(|act, found| require(act, SPECIALTY, "P-10.2", found))
        .card(card)
        .unrolled(|act, play| {
            play.mark(act.actor.id, &EXPLODED, true);
            hold_breath(act, play)
        })
        .perform(|act, play| {
            hold_breath(act, play)?;
            settle(play)
        })];

fn hold_breath(act: OrderContext<'_>, play: &mut WriteContext<'_, '_>) -> Pausable {
    play.begin_combat(act.actor.side)?;
    play.mark(act.actor.id, &ATTACKED, true);
    play.kill(act.actor.id, None);
    Ok(())
}

fn blast(view: ReadContext<'_>, kamikaze: &Piece) -> Option<Blast> {
    let blast = Blast::of(view, kamikaze, Dice::new(3, 10) + Dice::new(1, 6), Some(kamikaze.id))?;
    Some(Blast { spared: vec![kamikaze.id], ..blast })
}

fn card(act: OrderContext<'_>) -> Card {
    let mut card = titled(format!("{} holds his breath", act.actor.id));
    blast(act.view, act.actor).into_iter().for_each(|blast| blast.preview(act.view, act.order, &mut card));
    card
}

/// Sets off each kamikaze who has just died, in the order that they died, and makes whole those who were revived.
pub(super) fn settle(play: &mut WriteContext<'_, '_>) -> Pausable {
    let mut next = play.settled;
    while let Some(event) = play.events.get(next) {
        next += 1;
        let Some(kamikaze) = (if let Event::Became { piece, .. } = event { play.game.piece(*piece) } else { None })
        else {
            continue;
        };
        let (id, is_primed) =
            (kamikaze.id, play.rules.profile(kamikaze).has(SPECIALTY) && !kamikaze.marks.get(&EXPLODED));
        if kamikaze.is_alive() {
            play.mark(id, &EXPLODED, false);
        } else if is_primed {
            let blast = blast(play.view(), kamikaze);
            play.mark(id, &EXPLODED, true);
            play.say(format!("{id} explodes."));
            play.pending.extend(blast);
            play.set_off_blasts()?;
        }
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
