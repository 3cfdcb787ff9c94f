//! The chain of command, and mending it when an officer falls (P-12.6 to P-12.8).

use serde::{Deserialize, Serialize};
use text::Key;

use super::contact::{Organisation, is_cut_off};
use super::design::rank;
use super::marks::{ALLEGIANCE, CUT_OFF, LAST_ORDER};
use crate::kit::{Objections, Pausable, offer_if, titled, whole};
use crate::model::{Aim, AvailableOrder, Card, Field, Input, Order, Phrase, Piece, PieceId, parts};
use crate::rulesets::tome::context::{OrderContext, OrderKind, ReadContext, WriteContext};
use crate::rulesets::tome::radio::squad_name;
use crate::rulesets::tome::verb::Verb;
use crate::rulesets::tome::{option_key, timing};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Allegiance {
    To(PieceId),
    Independent,
}

pub(super) const ORDERS: &[OrderKind] = &[
    OrderKind::for_piece(Verb::Signal, "A runner, a pigeon or a wire puts a squad back in contact for the turn.")
        .timing(timing::own_turn)
        .offer(|_, _, order| vec![whole("A message gets through", order)])
        .check(|act, found| found.when(!is_cut_off(act.view, act.actor), "P-12.5", || "is in contact"))
        .card(|act| titled(format!("A message reaches {}", squad_name(act.actor))))
        .perform(|act, play| {
            act.squad(act.actor).for_each(|member| play.mark(member.id, &CUT_OFF, false));
            Ok(())
        }),
    OrderKind::for_piece(Verb::Brief, "Notes the order that a squad keeps to if it is cut off.")
        .options(&[option_key::WHAT])
        .timing(timing::own_turn)
        .offer(|view, piece, order| {
            offer_if(has_chain(view) && commander(view, piece).is_some(), "Note its orders", order, Aim::Nothing)
        })
        .check(|act, found| found.when(is_cut_off(act.view, act.actor), "P-12.7", || "no order can reach it"))
        .card(|act| Card {
            fields: vec![Field::new(
                option_key::WHAT,
                "Its orders",
                Input::Words,
                act.words(option_key::WHAT).unwrap_or_default(),
            )],
            ..titled(format!(
                "{} is told: {}",
                squad_name(act.actor),
                Phrase::escape(act.words(option_key::WHAT).unwrap_or("carry on"))
            ))
        })
        .perform(|act, play| {
            let order = act.words(option_key::WHAT).unwrap_or_default();
            act.squad(act.actor).for_each(|member| play.mark(member.id, &LAST_ORDER, order.to_owned()));
            Ok(())
        }),
    OrderKind::for_piece(Verb::Succeed, "An officer takes over the units of a fallen one.")
        .aliases(&["relieve"])
        .parts(parts::AT_PIECE)
        .options(&[option_key::BY_MESSAGE])
        .timing(timing::own_turn)
        .offer(offer_succession)
        .check(check_succession)
        .card(|act| Card {
            fields: vec![Field::toggle(option_key::BY_MESSAGE, "Appointed, or by messenger", is_by_message(act))],
            ..titled(format!("{} takes over from {}", act.actor.id, act.target_name()))
        })
        .perform(succeed),
    OrderKind::for_piece(Verb::GoItAlone, "A squad that hears of its commander's death turns independent.")
        .timing(timing::own_turn)
        .offer(|view, _, order| offer_if(has_chain(view), "Turn independent", order, Aim::Nothing))
        .check(|act, found| {
            let is_bereft = commander(act.view, act.actor).is_some_and(|commander| !commander.is_alive());
            found.when(!is_bereft, "P-12.8", || "its commander has not fallen");
        })
        .card(|act| titled(format!("{} seeks word of its commander", squad_name(act.actor))))
        .perform(|act, play| {
            if is_known(act.actor, play)? {
                pledge(act.view, act.actor, Allegiance::Independent, play);
                play.say(format!("{} now acts on its own.", squad_name(act.actor)));
            }
            Ok(())
        }),
];

fn has_chain(view: ReadContext<'_>) -> bool {
    Organisation::of(view.rules) == Organisation::Battalions
}

/// The officer, alive or dead, whom a trooper's squad answers to.
pub(super) fn commander<'a>(view: ReadContext<'a>, trooper: &'a Piece) -> Option<&'a Piece> {
    match trooper.marks.get(&ALLEGIANCE) {
        Some(Allegiance::To(officer)) => view.game.piece(officer),
        Some(Allegiance::Independent) => None,
        None => {
            let name = Key::new(view.game.squad_of(trooper).find_map(|mate| mate.design.stats.get("commander"))?);
            view.game.pieces().find(|officer| officer.side == trooper.side && Key::new(&officer.name) == name)
        }
    }
}

pub(super) fn last_order(view: ReadContext<'_>, trooper: &Piece) -> Option<String> {
    view.squad(trooper)
        .map(|mate| mate.marks.get(&LAST_ORDER))
        .find(|order| !order.is_empty())
        .map(|it| Phrase::escape(&it))
}

fn subordinates<'a>(view: ReadContext<'a>, officer: &'a Piece) -> impl Iterator<Item = &'a Piece> {
    let own = view.troopers().filter(move |trooper| trooper.side == officer.side);
    own.filter(move |trooper| commander(view, trooper).is_some_and(|commander| commander.id == officer.id))
}

fn pledge(view: ReadContext<'_>, trooper: &Piece, allegiance: Allegiance, play: &mut WriteContext<'_, '_>) {
    for member in view.squad(trooper) {
        play.mark(member.id, &ALLEGIANCE, Some(allegiance));
        play.mark(member.id, &CUT_OFF, false);
    }
}

fn is_known(hearer: &Piece, play: &mut WriteContext<'_, '_>) -> Pausable<bool> {
    play.confirm("P-12.8", format!("Has word of the death reached {} from a witness?", hearer.id), true)
}

fn is_by_message(act: OrderContext<'_>) -> bool {
    act.order.toggle(option_key::BY_MESSAGE) == Some(true)
}

fn offer_succession(view: ReadContext<'_>, piece: &Piece, order: Order) -> Vec<AvailableOrder> {
    let is_officer = |it: &Piece| has_chain(view) && rank(view.profile(it)) > 0;
    let fallen =
        view.game.pieces().filter(|it| !it.is_alive() && it.side == piece.side && is_officer(piece) && is_officer(it));
    let offer = |officer: &Piece| {
        let order = order.clone().at(officer.id);
        let order = if view.touches(piece, officer.id) { order } else { order.option(option_key::BY_MESSAGE, "on") };
        whole(format!("Take over from {}", officer.id), order)
    };
    fallen.map(offer).collect()
}

fn check_succession(act: OrderContext<'_>, found: &mut Objections) {
    let is_fallen = |officer: &&Piece| !officer.is_alive() && officer.side == act.actor.side;
    let Some(fallen) = act.subject().filter(is_fallen).filter(|it| subordinates(act.view, it).next().is_some()) else {
        return found.add("P-12.8", "pick a fallen officer of this side whose units are leaderless");
    };
    found.when(rank(act.own()) < rank(act.profile(fallen)), "P-12.8", || "it takes an officer of at least his rank");
    let has_radio = is_by_message(act) || act.touches(act.actor, fallen.id);
    found.when(!has_radio, "P-12.8", || "he must pick up the fallen one's radio, or send a messenger");
}

fn succeed(act: OrderContext<'_>, play: &mut WriteContext<'_, '_>) -> Pausable {
    let fallen = act.needed()?;
    if !is_by_message(act) || is_known(act.actor, play)? {
        for trooper in subordinates(act.view, fallen) {
            let is_himself = act.squad(trooper).any(|mate| mate.id == act.actor.id);
            pledge(
                act.view,
                trooper,
                if is_himself { Allegiance::Independent } else { Allegiance::To(act.actor.id) },
                play,
            );
        }
    }
    Ok(())
}
