//! What is drawn over the table: the part that changes with the battle, and the part that follows the pointer.

use battle::Whereabouts;
use battle::overlay::{Colour, Look, Overlay, Pen, Sight, Trace};
use rules::{Aim, Answer, Card, Form, Guide, Need, Order, Piece, PieceId, Question, Role, Shape, TargetView};
use tabletop::{Inches, Point, Pose, Reach};

use super::desk::Desk;
use super::drags::draw_step;
use super::memo::Memo;
use super::mode::{Aiming, Mode, Proposal, Selection};
use super::pointer::Pointer;
use super::{clicks, moving};
use crate::{formation, words};

/// Only this many ruled-out targets, the nearest and one to a squad, say why; the rest say it when pointed at.
const MOST_REASONS: usize = 6;

/// The card of the order that follows the pointer or the token, by the battle's revision.
pub(super) type Preview = Memo<(u64, Order), Card>;

/// Everything that depends only on the battle and the mode.
pub(super) fn settled(desk: &Desk<'_>) -> Overlay {
    let look = |piece: &Piece| Look {
        trace: Trace::of(desk.standing.of(piece.id), desk.watch.has_picture()),
        dim: false,
        selected: desk.mode.pieces().contains(&piece.id),
    };
    let mut overlay = Overlay::of(desk.game, desk.battle.referee(), look);
    if desk.looks.names {
        for piece in desk.game.pieces().filter(|piece| piece.is_alive() && piece.aboard.is_none()) {
            overlay.name(piece);
        }
    }
    if has_captions(desk) {
        draw_captions(&mut overlay, desk);
    }
    draw_unsettled_pieces(&mut overlay, desk);
    match (desk.mode, desk.battle.pending()) {
        (Mode::Proposing(proposal), _) => draw_proposal(&mut overlay, desk, proposal),
        (_, Some(pending)) => {
            overlay.moment(desk.game, &pending.progress.events, Overlay::SETTLED);
            if let Some(Need::Question(question)) = &pending.progress.need {
                draw_question(&mut overlay, question);
            }
        }
        (Mode::Selected(selection), None) => draw_selection(&mut overlay, desk, selection),
        _ => {}
    }
    overlay
}

fn has_captions(desk: &Desk<'_>) -> bool {
    desk.is_on_map() && *desk.mode == Mode::Rest && desk.tool.is_none() && desk.battle.pending().is_none()
}

/// A map has no models to know things by, so it names the terrain and each squad or machine.
fn draw_captions(overlay: &mut Overlay, desk: &Desk<'_>) {
    overlay.terrain_names(desk.game);
    for group in formation::groups(desk.game.pieces()).into_iter().filter(|_| !desk.looks.names) {
        let middle = group.members[group.members.len() / 2];
        overlay.note(middle, group.name, Colour::of(middle.side).towards(Colour::WHITE, 0.55));
    }
}

/// A question's guides, bold enough to find on any table, and the spot that it suggests.
fn draw_question(overlay: &mut Overlay, question: &Question) {
    overlay.guides(&question.guides);
    for guide in question.guides.iter().filter(|guide| guide.role == Role::Zone) {
        overlay.shape(&guide.shape, Pen::solid(Colour::WHITE, 3.0));
    }
    if let Answer::Spot(centre) = question.default {
        overlay.shape(&Shape::Ring { centre, radius: Inches(0.18) }, Pen::solid(Colour::AMBER, 1.0).filled(1.0));
    }
}

/// Ghosts and move rings for lifted pieces, arrows for those to put back, and tags that stand for nobody.
fn draw_unsettled_pieces(overlay: &mut Overlay, desk: &Desk<'_>) {
    for (&id, &known) in &desk.standing.whereabouts {
        let Some((piece, pose)) = desk.game.piece(id).and_then(|piece| Some((piece, piece.placement?.pose))) else {
            continue;
        };
        match known {
            Whereabouts::Lifted(now) if desk.game.turn().round > 0 => {
                let move_left = desk.battle.referee().sheet(desk.game, id).move_left;
                overlay.ghost(piece, pose, Colour::of(piece.side), "");
                draw_step(overlay, desk, id, now.unwrap_or(pose.at), move_left);
            }
            Whereabouts::PutBack(now) => {
                overlay.ghost(piece, pose, Colour::AMBER, &format!("Put {} here", piece.name));
                overlay.trail(&[now, pose.at], "", Colour::AMBER);
            }
            _ => {}
        }
    }
    if desk.panel == Some(super::panels::Panel::RollCall) {
        for tag in &desk.standing.strangers {
            overlay.label(tag.pose.at, &format!("Tag {}", tag.id), Colour::GREY);
        }
    }
}

fn draw_selection(overlay: &mut Overlay, desk: &Desk<'_>, selection: &Selection) {
    if let Some(lead) = selection.lead().and_then(|lead| desk.game.piece(lead)).filter(|_| !desk.looks.names) {
        overlay.name(lead);
    }
    if desk.tool.is_none() {
        overlay.guides(&desk.advice.sheet.guides);
    }
    if desk.advice.armed.as_ref().is_none_or(|offer| offer.aim == Aim::Spot)
        || desk.advice.hindrance().is_some()
        || desk.tool.is_some() && selection.intent.is_none()
    {
        return;
    }
    let distance = |view: &&TargetView| view.prospect.as_ref().map_or(f64::MAX, |shot| shot.distance.value.0);
    let mut targets: Vec<&TargetView> = desk.advice.targets.iter().collect();
    targets.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
    let mut explained: Vec<&Piece> = Vec::new();
    for view in targets {
        let Some(piece) = desk.game.piece(view.piece).filter(|piece| piece.aboard.is_none()) else { continue };
        let (sight, text) = verdict(desk, view, false);
        let is_repeat =
            explained.len() == MOST_REASONS || explained.iter().any(|other| formation::are_mates(other, piece));
        explained.extend((sight == Sight::Barred && !is_repeat).then_some(piece));
        overlay.target(piece, sight, if sight == Sight::Barred && is_repeat { "" } else { &text });
    }
}

/// How a target is marked, and its odds or the reason against it.
pub(super) fn verdict(desk: &Desk<'_>, view: &TargetView, in_full: bool) -> (Sight, String) {
    if let Some(objection) = view.objections.first() {
        return (Sight::Barred, desk.say(&objection.reason));
    }
    let Some(prospect) = &view.prospect else { return (Sight::Legal, String::new()) };
    let text = match prospect.odds.as_ref().filter(|_| !desk.looks.hide_odds) {
        Some(odds) if in_full => words::odds(odds),
        Some(odds) => words::percent(&odds.kill),
        None => desk.length(prospect.distance.value),
    };
    if prospect.is_probably_too_far(desk.game.settings().close_calls) {
        (Sight::Close, format!("{}, probably too far", desk.length(prospect.distance.value)))
    } else if prospect.reach() == Reach::TooCloseToCall {
        (Sight::Close, format!("{text}, too close to call"))
    } else {
        (Sight::Legal, text)
    }
}

fn draw_proposal(overlay: &mut Overlay, desk: &Desk<'_>, proposal: &Proposal) {
    for (order, card) in proposal.orders.iter().zip(&desk.advice.cards) {
        draw_card(overlay, desk, order, card, proposal.orders.len() == 1);
    }
    for piece in proposal.marked.iter().flatten().filter_map(|&piece| desk.game.piece(piece)) {
        overlay.target(piece, Sight::Friend, "dies");
    }
}

/// An order's line, rings and victims. With `measured`, its line says how long it is.
pub(super) fn draw_card(overlay: &mut Overlay, desk: &Desk<'_>, order: &Order, card: &Card, measured: bool) {
    let actor = order.actor.and_then(|actor| desk.game.piece(actor));
    let is_clean = card.objections.is_empty();
    overlay.guides(&card.guides);
    if let Some(prospect) = &card.prospect {
        let colour = if is_clean && prospect.reach() != Reach::TooCloseToCall { Colour::SHOT } else { Colour::AMBER };
        let text = if measured { desk.length(prospect.distance.value) } else { String::new() };
        overlay.trail(&[prospect.line.0, prospect.line.1], &text, colour);
    }
    if let (Some(piece), Some(to)) = (actor, order.to) {
        let path: Vec<Point> = piece.at().into_iter().chain(order.via.iter().copied()).chain([to.pose.at]).collect();
        let length = path.windows(2).map(|leg| leg[0].distance(leg[1])).sum();
        let colour = if is_clean { Colour::MOVE } else { Colour::AMBER };
        overlay.ghost(piece, to.pose, Colour::of(piece.side), "").trail(&path, &desk.length(length), colour);
    }
    // A blast with no owner is seen from the side whose turn it is.
    let side = actor.map_or(desk.game.turn().side, |actor| actor.side);
    let is_blast = card.guides.iter().any(|guide| guide.role == Role::Blast);
    for piece in card.caught.iter().filter_map(|&piece| desk.game.piece(piece)) {
        let is_friend = desk.game.are_allies(side, piece.side);
        let sight = if is_friend {
            Sight::Friend
        } else if is_blast {
            Sight::Caught
        } else {
            Sight::Legal
        };
        overlay.target(piece, sight, if is_friend && measured { "friend" } else { "" });
    }
}

/// Whatever follows the pointer or the blast token.
pub(super) fn live(overlay: &mut Overlay, desk: &Desk<'_>, pointer: &Pointer, preview: &mut Preview) {
    if let Some(piece) = pointer.piece.and_then(|piece| desk.game.piece(piece)) {
        draw_pointed_at(overlay, desk, piece);
    }
    let spot = pointer.spot.or(desk.standing.token);
    match (desk.battle.pending().and_then(|pending| pending.progress.need.as_ref()), desk.mode) {
        (Some(Need::Question(question)), _) if question.form == Form::Spot => {
            if let Some(spot) = spot {
                overlay.guides(&[Guide::ring(Role::Blast, spot, Inches(0.4), "here?")]);
            }
        }
        (Some(_), _) => {}
        (None, Mode::Placing(groups)) => {
            let places =
                groups.first().zip(pointer.spot).map(|(group, spot)| formation::around(desk.game, group, spot));
            draw_ghosts(overlay, desk, places.unwrap_or_default().into_iter().map(|(piece, to)| (piece, to.pose)));
        }
        (None, Mode::Selected(selection)) => draw_aim(overlay, desk, selection, pointer, preview),
        _ => {}
    }
}

fn draw_ghosts(overlay: &mut Overlay, desk: &Desk<'_>, places: impl Iterator<Item = (PieceId, Pose)>) {
    for (piece, pose) in places.filter_map(|(piece, pose)| Some((desk.game.piece(piece)?, pose))) {
        overlay.ghost(piece, pose, Colour::of(piece.side), "");
    }
}

fn draw_pointed_at(overlay: &mut Overlay, desk: &Desk<'_>, piece: &Piece) {
    let view = desk.advice.targets.iter().find(|view| view.piece == piece.id);
    match (view, desk.standing.of(piece.id)) {
        (Some(view), _) => {
            overlay.note(piece, &format!("{}: {}", piece.name, verdict(desk, view, true).1), Colour::WHITE)
        }
        (None, known @ Whereabouts::Remembered(_)) => {
            overlay.note(piece, &format!("{}, {}", piece.name, words::whereabouts(known)), Colour::WHITE)
        }
        _ if has_captions(desk) && piece.is_alive() && formation::squad(piece).is_none() => return,
        _ if desk.looks.names || matches!(desk.mode, Mode::Selected(held) if held.lead() == Some(piece.id)) => return,
        _ => overlay.name(piece),
    };
}

fn draw_aim(overlay: &mut Overlay, desk: &Desk<'_>, selection: &Selection, pointer: &Pointer, preview: &mut Preview) {
    if let (Some(Aiming::Move), Some(spot)) = (&selection.intent, pointer.spot) {
        let places = moving::carried(desk.game, &selection.pieces, spot);
        if let Some(lead) = selection.lead() {
            draw_step(overlay, desk, lead, spot, desk.advice.sheet.move_left);
        }
        return draw_ghosts(overlay, desk, places.into_iter().map(|(piece, to)| (piece, to.pose)));
    }
    let Some(offer) = desk.advice.armed.as_ref().filter(|_| desk.tool.is_none() || selection.intent.is_some()) else {
        return;
    };
    let pointed = clicks::target(desk, selection, offer, pointer);
    let token = desk.standing.token.filter(|_| offer.aim == Aim::Spot && pointer.spot.is_none());
    let Some(target) = pointed.or(token.map(Into::into)) else { return };
    let order = offer.order.clone().at(target);
    let card = preview.get((desk.battle.revision(), order.clone()), || desk.battle.referee().card(desk.game, &order));
    draw_card(overlay, desk, &order, card, true);
    if let (Aim::Spot, Some(prospect)) = (offer.aim, &card.prospect) {
        let odds = prospect.odds.as_ref().filter(|_| !desk.looks.hide_odds);
        match (card.objections.first(), odds) {
            (Some(objection), _) => overlay.label(prospect.line.1, &desk.say(&objection.reason), Colour::AMBER),
            (None, Some(odds)) => {
                overlay.label(prospect.line.1, &format!("{} on target", words::percent(&odds.hit)), Colour::WHITE)
            }
            (None, None) => overlay,
        };
    }
}
