//! What a click on the table means.

use battle::Command;
use rules::{Aim, Answer, Form, Need, Offer, PieceId, Question, Target};

use super::cards::Drafts;
use super::desk::Desk;
use super::mode::{Aiming, Mode, Proposal, Selection, toggle};
use super::moving;
use super::pointer::Pointer;
use super::tools::Kit;

/// Acts on a click. With `adding`, Shift was held.
pub(super) fn click(desk: &Desk<'_>, pointer: &Pointer, adding: bool, kit: &mut Kit, drafts: &mut Drafts) {
    if let Some(pending) = desk.battle.pending() {
        if let Some(Need::Question(question)) = &pending.progress.need {
            answer(desk, question, pointer, drafts);
        }
        if !matches!(desk.mode, Mode::Proposing(_)) {
            return;
        }
    }
    match desk.mode {
        Mode::Placing(groups) => moving::put_down(desk, groups, pointer),
        Mode::Proposing(proposal) => adjust(desk, proposal, pointer),
        Mode::Selected(selection) if adding => {
            let mut pieces = selection.pieces.clone();
            pointer.piece.into_iter().for_each(|piece| toggle(&mut pieces, piece));
            desk.select(pieces);
        }
        Mode::Selected(selection) if selection.intent.is_some() || desk.tool.is_none() => {
            direct(desk, selection, pointer);
        }
        Mode::Rest | Mode::Selected(_) => match desk.tool {
            Some(tool) => kit.click(tool, desk, pointer),
            None if adding => desk.select(pointer.piece.into_iter().collect()),
            None => pick(desk, pointer.piece),
        },
    }
}

fn answer(desk: &Desk<'_>, question: &Question, pointer: &Pointer, drafts: &mut Drafts) {
    match (&question.form, pointer.spot, pointer.piece) {
        (Form::Spot, Some(spot), _) => desk.run(Command::Answer(Answer::Spot(spot))),
        (Form::Pieces(among), _, Some(piece)) if among.contains(&piece) => toggle(drafts.chosen(question), piece),
        _ => {}
    }
}

/// A first click picks a piece with its squad, and a second picks it alone.
fn pick(desk: &Desk<'_>, piece: Option<PieceId>) {
    desk.select(match (piece, desk.mode.pieces()) {
        (None, _) => Vec::new(),
        (Some(piece), held) if held.len() > 1 && held.contains(&piece) => vec![piece],
        (Some(piece), _) => Selection::squad(desk.game, piece),
    });
}

/// A click while pieces are selected.
fn direct(desk: &Desk<'_>, selection: &Selection, pointer: &Pointer) {
    if selection.intent == Some(Aiming::Move) {
        if let Some(orders) = pointer.spot.map(|spot| moving::orders(desk.game, &selection.pieces, spot)) {
            desk.enter(Mode::Proposing(Proposal::new(selection.clone(), orders)));
        }
        return;
    }
    let aimed = desk.advice.armed.as_ref().and_then(|offer| Some((offer, target(desk, selection, offer, pointer)?)));
    match aimed {
        Some((offer, target)) => desk.aim(selection, offer, target),
        None if selection.intent.is_none() => pick(desk, pointer.piece),
        None => {}
    }
}

/// What `offer` would be aimed at. A weapon that the player picked can be aimed at anything, friends included.
pub(super) fn target(desk: &Desk<'_>, selection: &Selection, offer: &Offer, pointer: &Pointer) -> Option<Target> {
    let side = offer.order.actor.and_then(|actor| desk.game.piece(actor)?.side);
    let is_enemy = |piece: &PieceId| {
        desk.game.piece(*piece).is_some_and(|piece| piece.is_alive() && !desk.game.are_allies(side, piece.side))
    };
    let other = pointer.piece.filter(|&piece| Some(piece) != offer.order.actor);
    match offer.aim {
        _ if selection.intent.is_none() && pointer.piece.is_some() => other.filter(is_enemy).map(Target::Piece),
        Aim::Spot => other.map(Target::Piece).or(pointer.spot.map(Target::Spot)),
        _ if selection.intent.is_none() => None,
        Aim::Piece => pointer.piece.map(Target::Piece),
        Aim::Terrain => pointer.terrain.map(Target::Terrain),
        _ => Pointer { piece: other, ..*pointer }.target(desk.game),
    }
}

/// A click while a card is up: it marks a casualty, adds a waypoint, or aims anew.
fn adjust(desk: &Desk<'_>, proposal: &Proposal, pointer: &Pointer) {
    let mut changed = proposal.clone();
    if let Some(dead) = &mut changed.marked {
        let living = pointer.piece.filter(|&piece| desk.game.piece(piece).is_some_and(rules::Piece::is_alive));
        living.into_iter().for_each(|piece| toggle(dead, piece));
    } else if proposal.is_move() {
        pointer.spot.into_iter().for_each(|spot| changed.extend_route(spot));
    } else {
        let offer = desk.advice.armed.as_ref().filter(|offer| offer.aim != Aim::Nothing);
        match (offer, offer.and_then(|offer| target(desk, &proposal.selection, offer, pointer))) {
            // One order keeps its chips and figures when it is pointed elsewhere.
            (_, Some(target)) if proposal.selection.pieces.len() <= 1 => {
                changed.orders.iter_mut().for_each(|order| order.target = Some(target));
                changed.at_token = false;
            }
            (Some(offer), Some(target)) => return desk.aim(&proposal.selection, offer, target),
            _ if proposal.selection.intent.is_none() && pointer.piece.is_some() => return pick(desk, pointer.piece),
            _ => {}
        }
    }
    desk.enter(Mode::Proposing(changed));
}
