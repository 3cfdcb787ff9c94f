//! Medix, their patients and their sickbeds (P-8.1 to P-8.6), and being unconscious (P-1.6).

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tabletop::Degrees;

use super::marks::{BED, PATIENT};
use super::{kamikaze, link, require, synthetik};
use crate::kit::{Objections, OrderTables, Orders, Outcomes, Pausable, Roller, titled, whole};
use crate::model::{
    AvailableOrder, Card, Condition, Dice, Event, Field, Kind, Note, Order, Piece, PieceId, PieceInfo, Placement, Role,
    Roll, SideId, Status, Tone, Verdict, options, parts, verbs,
};
use crate::rulesets::tome::context::{OrderContext, OrderKind, ReadContext, WriteContext};
use crate::rulesets::tome::display::badge;
use crate::rulesets::tome::marks::{ATTACKED, BUSY};
use crate::rulesets::tome::stats::TroopType;
use crate::rulesets::tome::verb::Verb;
use crate::rulesets::tome::{option_key, timing};

pub(super) const SPECIALTY: &str = "medikal-training";

/// A medik who walks up to a body stops at this share of his reach.
const BEDSIDE: f64 = 0.95;

/// A casualty's progress.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Patient {
    /// He can be treated in the field until his side's turn of this round ends.
    Fallen(u32),
    /// He turns unconscious as his side's next turn begins.
    Saved,
    Unconscious,
    /// He lives, but is out of this battle.
    Stable,
    Lost,
}

pub(super) const ORDERS: &[OrderKind] = &[
    OrderKind::for_piece(Verb::Treat, "A medik treats a fallen comrade, in place of his attack.")
        .aliases(&["heal"])
        .parts(parts::AT_PIECE)
        .options(&[option_key::SICKBED])
        .timing(timing::instead_of_attack)
        .offer(|view, piece, order| {
            [offer_for(view, piece, &order, "Treat"), offer_visits(view, piece, &order)].concat()
        })
        .check(check_visit)
        .card(treatment_card)
        .perform(treat),
    OrderKind::for_piece(Verb::GiveUp, "A medik gives up a stable patient, to free the bed.")
        .parts(parts::AT_PIECE)
        .timing(timing::own_turn)
        .offer(|view, piece, order| offer_for(view, piece, &order, "Give up"))
        .check(|act, found| {
            let is_stable = |body: &Piece| patient(body) == Some(Patient::Stable) && body.side == act.actor.side;
            found.when(!act.subject().is_some_and(is_stable), "P-8.6", || "pick a stable patient of this side");
        })
        .card(|act| titled(format!("{} gives up on {}", act.actor.id, act.target_name())))
        .perform(|act, play| act.needed().map(|body| lose(play, body.id))),
    OrderKind::for_piece(Verb::TakeConsole, "Takes the console of an enemy patient's sickbed, which kills him.")
        .parts(parts::AT_PIECE)
        .timing(timing::long_action)
        .offer(|view, piece, order| {
            let bedded =
                view.game.pieces().filter(|body| body.marks.get(&BED).is_some() && view.are_enemies(piece, body));
            bedded.map(|body| whole(format!("Take the console of {}", body.id), order.clone().at(body.id))).collect()
        })
        .check(|act, found| {
            let base =
                act.subject().filter(|body| act.are_enemies(act.actor, body)).and_then(|body| body.marks.get(&BED));
            found.when(
                !base.is_some_and(|base| act.touches(act.actor, base)),
                "P-8.6",
                || "touch an enemy patient's base",
            );
        })
        .card(|act| titled(format!("{} takes the console of {}", act.actor.id, act.target_name())))
        .perform(|act, play| {
            play.mark(act.actor.id, &BUSY, true);
            act.needed().map(|body| lose(play, body.id))
        }),
];

fn patient(piece: &Piece) -> Option<Patient> {
    piece.marks.get(&PATIENT)
}

pub(super) fn is_conscious(piece: &Piece) -> bool {
    patient(piece) != Some(Patient::Unconscious)
}

/// P-8.1, P-8.3, P-2.6: whether a medik could do anything for it.
fn is_mendable(view: ReadContext<'_>, piece: &Piece) -> bool {
    let profile = view.profile(piece);
    piece.kind == Kind::Figure
        && synthetik::is_human(profile)
        && !profile.has(kamikaze::SPECIALTY)
        && !profile.counts_as(TroopType::Timmy)
}

/// How many of his side's turns are left for treating a body in the field, this one included.
fn turns_left(view: ReadContext<'_>, body: &Piece) -> Option<u32> {
    let Some(Patient::Fallen(last)) = patient(body) else { return None };
    let first = view.next_round_of(body.side) - u32::from(body.side == view.game.turn().side);
    Some((last + 1).saturating_sub(first))
}

fn offer_for(view: ReadContext<'_>, piece: &Piece, order: &Order, verb: &str) -> Vec<AvailableOrder> {
    let bodies = view.profile(piece).has(SPECIALTY).then(|| view.touched_by(piece).filter(|body| !body.is_alive()));
    bodies.into_iter().flatten().map(|body| whole(format!("{verb} {}", body.id), order.clone().at(body.id))).collect()
}

/// P-8.4, P-8.5: a base of his own side that the body is in or at, with a free bed.
fn free_bed<'a>(view: ReadContext<'a>, body: &'a Piece) -> Option<&'a Piece> {
    let taken = |base: &Piece| view.game.pieces().filter(|other| other.marks.get(&BED) == Some(base.id)).count();
    let has_room =
        |base: &&'a Piece| view.profile(base).carries("sickbay") && view.profile(base).count("sickbed") > taken(base);
    view.game.buildings().filter(|base| base.side == body.side && view.touches(body, base.id)).find(has_room)
}

fn bed(act: OrderContext<'_>) -> Option<&Piece> {
    if act.order.toggle(option_key::SICKBED) == Some(false) { None } else { free_bed(act.view, act.subject()?) }
}

/// Treatment for each casualty whom the medik can walk up to, from the nearest side.
fn offer_visits(view: ReadContext<'_>, medik: &Piece, order: &Order) -> Vec<AvailableOrder> {
    let visit = |(body, _): (&Piece, u32)| {
        let (from, at) = (medik.at()?, body.at()?);
        let reach = view.reach(medik, body.id.into()) * BEDSIDE;
        let spots =
            [0.0, 45.0, -45.0, 90.0, -90.0, 180.0].map(|turn| at.stepped(at.heading_to(from) + Degrees(turn), reach));
        let spot = spots.into_iter().find(|&spot| view.space().has_room(body, spot))?;
        let order = order.clone().at(body.id).to(Placement::exact(spot, spot.heading_to(at)));
        let is_in_reach = !view.touches(medik, body.id) && from.plan_distance(spot) <= view.move_left(medik);
        is_in_reach.then(|| whole(format!("Go and treat {}", body.id), order))
    };
    let bodies = if view.profile(medik).has(SPECIALTY) { casualties(view, medik.side) } else { Vec::new() };
    bodies.into_iter().filter_map(visit).collect()
}

/// The move that a treatment begins with, if it has one.
fn walk(act: OrderContext<'_>) -> Option<Order> {
    Some(Order::new(verbs::MOVE).by(act.actor.id).to(act.order.to?).option(options::GO_ROUND, "on"))
}

fn check_visit(act: OrderContext<'_>, found: &mut Objections) {
    let Some(walk) = walk(act) else { return check_treatment(act, found) };
    found.extend(act.rules.objections(act.game, &walk));
    let mut after = act.game.clone();
    after.extend(&[
        Event::Boarded { piece: act.actor.id, carrier: None },
        Event::Placed { piece: act.actor.id, to: walk.to },
    ]);
    if let Some((_, arrived)) = act.rules.piece_order(&after, act.order) {
        check_treatment(arrived, found);
    }
}

fn check_treatment(act: OrderContext<'_>, found: &mut Objections) {
    require(act, SPECIALTY, "P-8.1", found);
    found.when(act.own().hands() > 0, "P-8.1", || "needs both hands empty");
    let Some(body) = act.touched("P-8.2", found) else { return };
    found.when(body.side != act.actor.side, "P-8.1", || "treats only his own side");
    found.when(body.is_alive() || !is_mendable(act.view, body), "P-8.1", || "that is no patient");
    let is_tried = !matches!(patient(body), None | Some(Patient::Fallen(_)));
    found.when(is_tried, "P-8.3", || "he has had his one try");
    found.when(
        turns_left(act.view, body) == Some(0) && bed(act).is_none(),
        "P-8.2",
        || "it is too late, but for a sickbed",
    );
}

/// P-8.3, P-8.5: 5 or more on a d10 saves him. On a sickbed only a 1 loses him, and there is a second try.
pub(super) fn operate(roller: &mut dyn Roller, on_bed: bool, medik: Option<PieceId>) -> Pausable<Patient> {
    for _ in 0..=u8::from(on_bed) {
        match roller.roll(Dice::new(1, 10), &|| Roll::new("treatment", medik).needing(5))?.total {
            5.. => return Ok(Patient::Saved),
            2.. if on_bed => {}
            _ => return Ok(Patient::Lost),
        }
    }
    Ok(Patient::Stable)
}

fn treatment_card(act: OrderContext<'_>) -> Card {
    let mut card = titled(format!("{} treats {}", act.actor.id, act.target_name()));
    card.guides.extend(walk(act).into_iter().flat_map(|walk| act.rules.card(act.game, &walk).guides));
    let saved = Outcomes::of(|roller| operate(roller, bed(act).is_some(), None)).chance(|&end| end == Patient::Saved);
    card.notes.push(Note::default().with_chance(saved, "to save him"));
    let is_near = act.subject().is_some_and(|body| free_bed(act.view, body).is_some());
    card.fields.extend(is_near.then(|| Field::toggle(option_key::SICKBED, "On a sickbed", bed(act).is_some())));
    card
}

fn treat(act: OrderContext<'_>, play: &mut WriteContext<'_, '_>) -> Pausable {
    let (body, bed) = (act.needed()?.id, bed(act).map(|base| base.id));
    walk(act).map_or(Ok(()), |walk| act.rules.resolve(play.roller(), &walk))?;
    if !play.is_alive(act.actor.id) {
        return Ok(());
    }
    play.mark(act.actor.id, &ATTACKED, true);
    let end = operate(play.roller(), bed.is_some(), Some(act.actor.id))?;
    if end == Patient::Lost {
        lose(play, body);
        return Ok(());
    }
    if play.view().carrier(&play.piece(body)?).is_some_and(|bearer| bearer.kind == Kind::Figure) {
        play.set_down(body, None);
    }
    play.mark(body, &PATIENT, Some(end));
    play.mark(body, &BED, bed);
    let is_saved = end == Patient::Saved;
    play.outcome(Some(body), Verdict::Other, if is_saved { "Saved" } else { "Stable" });
    play.say(format!("{body} {}.", if is_saved { "will come round" } else { "will live, but is out of this battle" }));
    Ok(())
}

fn lose(play: &mut WriteContext<'_, '_>, body: PieceId) {
    play.kill(body, None);
    play.mark(body, &PATIENT, Some(Patient::Lost));
    play.mark(body, &BED, None);
    play.say(format!("{body} is lost for good."));
}

pub(super) fn begin_turn(play: &mut WriteContext<'_, '_>, side: SideId) {
    for piece in play.game.clone().pieces().filter(|piece| piece.side == Some(side)) {
        match patient(piece) {
            Some(Patient::Saved) => {
                play.emit(Event::Became { piece: piece.id, condition: Condition::Down, by: None });
                play.mark(piece.id, &PATIENT, Some(Patient::Unconscious));
                play.say(format!("{} is alive, but unconscious.", piece.id));
            }
            Some(Patient::Unconscious) => {
                play.mark(piece.id, &PATIENT, None);
                play.mark(piece.id, &BED, None);
                play.say(format!("{} wakes, and may stand.", piece.id));
            }
            _ => {}
        }
    }
}

/// Starts the clock on each new casualty of a side with a medik, and sees who has been moved from a sickbed.
pub(super) fn settle(play: &mut WriteContext<'_, '_>) {
    let game = play.game.clone();
    let view = play.rules.view(&game);
    let is_medik = |piece: &Piece| view.profile(piece).has(SPECIALTY);
    let mut tended = BTreeMap::new();
    let mut is_tended =
        |side| *tended.entry(side).or_insert_with(|| game.pieces().any(|it| it.side == side && is_medik(it)));
    let is_hurt = |piece: &&Piece| !piece.is_alive() || patient(piece).is_some() || piece.marks.get(&BED).is_some();
    let hurt = play.unsettled().into_iter().filter_map(|id| game.piece(id)).filter(is_hurt);
    for piece in hurt.filter(|piece| is_mendable(view, piece) && is_tended(piece.side)) {
        let is_manhandled = view.carrier(piece).is_some_and(|bearer| bearer.kind == Kind::Figure && !is_medik(bearer));
        let now = match (patient(piece), piece.condition) {
            _ if is_manhandled && piece.marks.get(&BED).is_some() => {
                lose(play, piece.id);
                continue;
            }
            (None | Some(Patient::Unconscious), Condition::Dead) => {
                Some(Patient::Fallen(view.next_round_of(piece.side) + 2))
            }
            (Some(Patient::Unconscious), Condition::Down) | (Some(_), Condition::Dead) | (None, _) => continue,
            // He was stood up by hand.
            (Some(_), _) => None,
        };
        play.mark(piece.id, &PATIENT, now);
        play.mark(piece.id, &BED, None);
    }
}

pub(super) fn check(act: OrderContext<'_>, found: &mut Objections) {
    found.when(!is_conscious(act.actor), "P-1.6", || "is unconscious");
}

fn turns(left: u32) -> String {
    if left == 1 { "last turn".to_owned() } else { format!("{left} turns") }
}

/// The bodies of a side that can still be treated where they lie.
fn casualties(view: ReadContext<'_>, side: Option<SideId>) -> Vec<(&Piece, u32)> {
    let has_medik = view.troopers().any(|medik| medik.side == side && view.profile(medik).has(SPECIALTY));
    let bodies = view.game.pieces().filter(|body| has_medik && body.side == side);
    bodies.filter_map(|body| Some((body, turns_left(view, body).filter(|&left| left > 0)?))).collect()
}

pub(super) fn describe(view: ReadContext<'_>, piece: &Piece, info: &mut PieceInfo) {
    info.badges.extend(match patient(piece) {
        Some(Patient::Fallen(_)) => {
            turns_left(view, piece).filter(|&left| left > 0).map(|left| badge(turns(left), Tone::Plain))
        }
        Some(Patient::Saved) => Some(badge("saved", Tone::Good)),
        Some(Patient::Unconscious) => Some(badge("unconscious", Tone::Bad)),
        Some(Patient::Stable) => Some(badge("stable", Tone::Plain)),
        Some(Patient::Lost) | None => None,
    });
    if piece.is_alive() && view.profile(piece).has(SPECIALTY) {
        for (body, left) in casualties(view, piece.side) {
            let is_near =
                view.is_within(piece, body, info.move_left.unwrap_or_default() + view.reach(piece, body.id.into()));
            let (role, label) =
                if is_near { (Role::Link, "in reach".to_owned()) } else { (Role::Warning, turns(left)) };
            info.guides.extend(link(role, piece, body, label));
        }
    }
}

pub(super) fn remind(view: ReadContext<'_>, status: &mut Status) {
    let waiting = casualties(view, view.game.turn().side).into_iter();
    status.reminders.extend(waiting.map(|(body, left)| format!("{} needs a medik: {}", body.id, turns(left)).into()));
}
