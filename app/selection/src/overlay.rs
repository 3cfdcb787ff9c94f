//! What is drawn over the table: the part that changes with the battle, and the part that follows the pointer.

use std::time::Duration;

use battle::overlay::{Colour, Livery, Overlay, Pen, RingKind, RingStyle, Sight};
use battle::{TransactionId, Whereabouts};
use rules::{Aim, Answer, Card, Form, Guide, Order, Piece, PieceId, Placement, Question, Role, Shape};
use tabletop::{Inches, Point, Reach};

use crate::drags::draw_step;
use crate::targets::shown_odds;
use crate::tools::objectives;
use crate::{
    Aiming, Cache, Mode, PlayPanel, PlayState, Pointer, Proposal, Selection, Tool, clicks, formation, moving, orders,
    tutorial, words,
};

/// Only this many ruled-out targets, the nearest and one to a squad, say why; the rest say it when pointed at.
const MOST_REASONS: usize = 6;
/// The radius of the dot at the spot that a question suggests.
const SUGGESTED_SPOT: Inches = Inches(0.18);
/// The radius of the ring that follows the pointer while a spot is asked for.
const POINTED_SPOT: Inches = Inches(0.4);

/// The card of the order that follows the pointer or the token, by the battle's revision.
pub type CardCache = Cache<(u64, Order), Card>;

/// Everything that stays as it is until [`PlayState::version`] changes.
pub fn settled(play: &PlayState) -> Overlay {
    let attention = play.attention();
    let ring_style = |piece: &Piece| RingStyle {
        trace: RingKind::of(&play.battle, piece.id, play.camera.has_picture),
        dim: false,
        selected: play.mode.pieces().contains(&piece.id),
        recedes: attention.is_narrow && !attention.has(piece.id),
    };
    let mut overlay = Overlay::of(play.game(), play.battle.referee(), ring_style);
    if play.options.names {
        for piece in play.game().pieces().filter(|piece| piece.is_alive() && piece.aboard.is_none()) {
            overlay.name(play.game(), piece);
        }
    }
    if play.options.grid {
        overlay.grid(play.game());
    }
    if has_captions(play) {
        draw_captions(&mut overlay, play);
    }
    tutorial::pointed_out(play).into_iter().for_each(|piece| overlay.point_out(piece));
    draw_unsettled_pieces(&mut overlay, play);
    match (&play.mode, play.battle.pending()) {
        (Mode::Proposing(proposal), _) => draw_proposal(&mut overlay, play, proposal),
        (_, Some(pending)) => {
            overlay.moment(play.game(), &pending.progress.events, Overlay::SETTLED);
            if let Some(question) = play.question() {
                draw_question(&mut overlay, play, question);
            }
        }
        (Mode::Selected(selection), None) => draw_selection(&mut overlay, play, selection),
        _ if play.tool == Some(Tool::Orders) => draw_pasted_orders(&mut overlay, play),
        _ => {}
    }
    for (die, at) in play.throw.kept().filter_map(|die| Some((die, die.seen.at?))) {
        let (face, is_sure) = play.face_of(die);
        overlay.real_die(at, face, is_sure);
    }
    overlay
}

fn has_captions(play: &PlayState) -> bool {
    (play.options.map || !play.camera.has_table) && play.is_idle() && play.tool.is_none()
}

/// A map has no models to know things by, so it names the terrain and each squad or machine.
fn draw_captions(overlay: &mut Overlay, play: &PlayState) {
    overlay.terrain_names(play.game());
    if play.options.names {
        return;
    }
    for group in formation::groups(play.game().pieces()) {
        let middle = group.members[group.members.len() / 2];
        overlay.note(middle, group.name, Livery::of(play.game(), middle.side).colour.pale());
    }
}

/// A question's guides, bold enough to find on any table, the spot that it suggests, and the pieces picked for it.
fn draw_question(overlay: &mut Overlay, play: &PlayState, question: &Question) {
    overlay.guides(&question.guides);
    for guide in question.guides.iter().filter(|guide| guide.role == Role::Zone) {
        overlay.shape(&guide.shape, Pen::solid(Colour::WHITE, 3.0));
    }
    if let Answer::Spot(centre) = question.default {
        overlay.shape(&Shape::Ring { centre, radius: SUGGESTED_SPOT }, Pen::solid(Colour::AMBER, 1.0).filled(1.0));
    }
    if let Some(Answer::Pieces(chosen)) = play.answer() {
        for piece in chosen.iter().filter_map(|&piece| play.game().piece(piece)) {
            overlay.target(piece, Sight::Caught, &piece.name);
        }
    }
}

/// Ghosts and move rings for lifted pieces, arrows for those to put back, marks on those in doubt, and tags that stand for nobody.
fn draw_unsettled_pieces(overlay: &mut Overlay, play: &PlayState) {
    for (&id, &known) in &play.summary.whereabouts {
        let Some((piece, pose)) = play.game().piece(id).and_then(|piece| Some((piece, piece.placement?.pose))) else {
            continue;
        };
        match known {
            Whereabouts::Lifted(now) if play.game().turn().has_begun() && !play.battle.is_followed_by_looks(id) => {
                let reach = play.battle.referee().reach(play.game(), id);
                overlay.ghost(piece, pose, Livery::of(play.game(), piece.side).colour, "");
                draw_step(overlay, play, id, now.unwrap_or(pose.at), reach.as_ref());
            }
            Whereabouts::PutBack(now) => {
                overlay.ghost(piece, pose, Colour::AMBER, &format!("Put {} here", piece.name));
                overlay.trail(&[now, pose.at], "", Colour::AMBER);
            }
            _ => {}
        }
    }
    let doubted = play.summary.questions.iter().flat_map(|question| &question.pieces);
    for piece in doubted.filter_map(|&piece| play.game().piece(piece)) {
        overlay.target(piece, Sight::Caught, &format!("{}?", piece.name));
    }
    if play.panel == Some(PlayPanel::RollCall) {
        for tag in &play.summary.unbound_tags {
            overlay.label(tag.pose.at, &format!("Tag {}", tag.id), Colour::GREY);
        }
    }
}

fn draw_selection(overlay: &mut Overlay, play: &PlayState, selection: &Selection) {
    if let Some(lead) = selection.lead().and_then(|lead| play.game().piece(lead))
        && !play.options.names
        && tutorial::pointed_out(play) != Some(lead)
    {
        overlay.name(play.game(), lead);
    }
    if play.tool.is_none() {
        overlay.guides(&guides_in_use(play, selection));
    }
    if play.info.to_aim.as_ref().is_none_or(|offer| offer.aim == Aim::Spot)
        || play.info.shared_objection().is_some()
        || play.tool.is_some() && selection.aiming.is_none()
    {
        return;
    }
    let mut explained: Vec<&Piece> = Vec::new();
    for target in &play.info.targets {
        let Some(piece) = play.game().piece(target.view.piece).filter(|piece| piece.aboard.is_none()) else { continue };
        let mut label = target.label.as_str();
        if target.sight == Sight::Barred {
            if explained.len() == MOST_REASONS || explained.iter().any(|other| formation::are_mates(other, piece)) {
                label = "";
            } else {
                explained.push(piece);
            }
        }
        overlay.target(piece, target.sight, label);
    }
}

/// The selected piece's guides, less the ranges that do not bear on what is being aimed.
fn guides_in_use(play: &PlayState, selection: &Selection) -> Vec<Guide> {
    let mut guides = play.info.piece.guides.clone();
    let weapon = play.info.targets.iter().find_map(|target| Some(target.view.preview.as_ref()?.weapon.as_str()));
    // A range's label starts with its weapon's name.
    let is_for_it = |guide: &Guide| weapon.is_some_and(|weapon| guide.label.starts_with(weapon));
    match selection.aiming {
        Some(Aiming::Move) => guides.retain(|guide| !matches!(guide.role, Role::Range | Role::ShortRange)),
        Some(Aiming::Order(_)) if guides.iter().any(is_for_it) => guides.retain(is_for_it),
        _ => {}
    }
    guides
}

fn draw_pasted_orders(overlay: &mut Overlay, play: &PlayState) {
    for (number, line) in (1..).zip(&play.tools.orders.lines) {
        let orders = line.orders.as_deref().unwrap_or_default();
        orders.iter().for_each(|(order, card)| draw_card(overlay, play, order, card, false));
        let end =
            |(order, card): &(Order, Card)| order.to.map(|to| to.pose.at).or(card.preview.as_ref().map(|it| it.line.1));
        if let Some(spot) = orders.first().and_then(end) {
            overlay.label(spot, &format!("Order {number}"), Colour::WHITE);
        }
    }
}

fn draw_proposal(overlay: &mut Overlay, play: &PlayState, proposal: &Proposal) {
    for (order, card) in proposal.orders.iter().zip(&play.info.cards) {
        draw_card(overlay, play, order, card, proposal.orders.len() == 1);
    }
    for piece in proposal.marked.iter().flatten().filter_map(|&piece| play.game().piece(piece)) {
        overlay.target(piece, Sight::Friend, "dies");
    }
}

/// An order's line, rings and victims. With `measured`, its line says how long it is.
fn draw_card(overlay: &mut Overlay, play: &PlayState, order: &Order, card: &Card, measured: bool) {
    let actor = order.actor.and_then(|actor| play.game().piece(actor));
    let is_clean = card.objections.is_empty();
    overlay.guides(&card.guides);
    if let Some(preview) = &card.preview {
        let colour = if is_clean && preview.reach() != Reach::TooCloseToCall { Colour::WHITE } else { Colour::AMBER };
        let text = if measured { play.length(preview.distance.value) } else { String::new() };
        overlay.trail(&[preview.line.0, preview.line.1], &text, colour);
    }
    if let (Some(piece), Some(to)) = (actor, order.to) {
        let typed = || piece.at().into_iter().chain(order.via.iter().copied()).chain([to.pose.at]).collect();
        let ruled = card.guides.iter().find_map(|guide| match &guide.shape {
            Shape::Path(path) if guide.role == Role::Move => Some(path.clone()),
            _ => None,
        });
        let path: Vec<Point> = ruled.unwrap_or_else(typed);
        let length = path.windows(2).map(|leg| leg[0].distance(leg[1])).sum();
        let colour = if is_clean { Colour::MOVE } else { Colour::AMBER };
        overlay.ghost(piece, to.pose, Livery::of(play.game(), piece.side).colour, "").trail(
            &path,
            &play.length(length),
            colour,
        );
    }
    for piece in orders::endangered(card, order.actor).filter_map(|piece| play.game().piece(piece)) {
        let is_friend = orders::is_friend(play.game(), order.actor, piece.id);
        let sight = if is_friend {
            Sight::Friend
        } else if orders::is_blast(card) {
            Sight::Caught
        } else {
            Sight::Legal
        };
        overlay.target(piece, sight, if is_friend && measured { "friend" } else { "" });
    }
}

/// The last transaction, as far as it has played out, and how soon it will look different, if ever.
pub fn animation(play: &PlayState) -> (Overlay, Option<Duration>) {
    let mut overlay = Overlay::new();
    let wait = play.last_action.draw(&mut overlay, &play.battle);
    (overlay, wait)
}

/// The whole overlay, for a screen with no pointer that cannot animate. It changes with the [`still_key`].
pub fn still(play: &PlayState) -> Overlay {
    let mut overlay = settled(play);
    for shown in play.last_action.on_show().into_iter().flatten().filter_map(|id| play.battle.transaction(id)) {
        overlay.moment(play.game(), &shown.events, Overlay::SETTLED);
    }
    follow_pointer(&mut overlay, play, &Pointer::default(), &mut CardCache::default());
    overlay
}

/// A value that changes whenever the [`still`] overlay or the view may have.
pub fn still_key(play: &PlayState) -> StillKey {
    StillKey(play.version(), play.last_action.on_show())
}

/// What [`still_key`] gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StillKey(u64, [Option<TransactionId>; 2]);

/// Adds whatever follows the pointer or the blast token.
pub fn follow_pointer(overlay: &mut Overlay, play: &PlayState, pointer: &Pointer, preview: &mut CardCache) {
    if let Some(piece) = pointer.piece.and_then(|piece| play.game().piece(piece)) {
        draw_pointed_at(overlay, play, piece);
    }
    let spot = pointer.spot.or(play.summary.token);
    match (&play.mode, play.tool) {
        _ if play.battle.pending().is_some() => {
            if let (Some(Form::Spot), Some(spot)) = (play.question().map(|question| &question.form), spot) {
                overlay.guides(&[Guide::ring(Role::Blast, spot, POINTED_SPOT, "here?")]);
            }
        }
        (Mode::Placing(groups), _) => {
            if let (Some(group), Some(spot)) = (groups.first(), pointer.spot) {
                draw_ghosts(overlay, play, formation::around(play.game(), group, spot));
            }
        }
        (Mode::Selected(selection), _) => draw_aim(overlay, play, selection, pointer, preview),
        (Mode::Proposing(_), _) | (Mode::Rest, Some(Tool::Anything | Tool::Orders)) => {}
        (Mode::Rest, Some(Tool::Ruler)) => play.tools.ruler.draw(overlay, play, pointer),
        (Mode::Rest, Some(Tool::Objectives)) => objectives::draw(overlay, play, pointer),
        (Mode::Rest, Some(Tool::Terrain)) => play.tools.brush.draw(overlay, play, pointer),
        (Mode::Rest, Some(Tool::Blast) | None) => {
            // The printed token has its rings even with no tool in hand.
            if let Some(spot) = if play.tool.is_some() { spot } else { play.summary.token } {
                draw_preview(overlay, play, &play.tools.blast.order().at(spot), preview);
            }
        }
    }
}

fn draw_preview<'a>(overlay: &mut Overlay, play: &PlayState, order: &Order, preview: &'a mut CardCache) -> &'a Card {
    let card = preview.get((play.battle.revision(), order.clone()), || play.battle.referee().card(play.game(), order));
    draw_card(overlay, play, order, card, true);
    card
}

fn draw_ghosts(overlay: &mut Overlay, play: &PlayState, places: Vec<(PieceId, Placement)>) {
    for (piece, to) in places.into_iter().filter_map(|(piece, to)| Some((play.game().piece(piece)?, to))) {
        overlay.ghost(piece, to.pose, Livery::of(play.game(), piece.side).colour, "");
    }
}

fn draw_pointed_at(overlay: &mut Overlay, play: &PlayState, piece: &Piece) {
    let known = play.summary.of(piece.id);
    let has_caption = has_captions(play) && piece.is_alive() && formation::squad(piece).is_none();
    let has_name = play.options.names || matches!(&play.mode, Mode::Selected(held) if held.lead() == Some(piece.id));
    if let Some(target) = play.info.target(piece.id).filter(|target| !target.description.is_empty()) {
        overlay.note(piece, &format!("{}: {}", piece.name, target.description), Colour::WHITE);
    } else if let Whereabouts::Remembered(_) = known {
        overlay.note(piece, &format!("{}, {}", piece.name, words::whereabouts(known)), Colour::WHITE);
    } else if !has_caption && !has_name && tutorial::pointed_out(play) != Some(piece) {
        overlay.name(play.game(), piece);
    }
}

fn draw_aim(
    overlay: &mut Overlay,
    play: &PlayState,
    selection: &Selection,
    pointer: &Pointer,
    preview: &mut CardCache,
) {
    if let (Some(Aiming::Move), Some(spot)) = (&selection.aiming, pointer.spot) {
        let places = moving::carried(play.game(), &selection.pieces, spot);
        if let Some(lead) = selection.lead() {
            draw_step(overlay, play, lead, spot, play.info.piece.guides.iter().find(|guide| guide.role == Role::Move));
        }
        return draw_ghosts(overlay, play, places);
    }
    let Some(offer) = &play.info.to_aim else { return };
    if play.tool.is_some() && selection.aiming.is_none() {
        return;
    }
    let follows_token = offer.aim == Aim::Spot && pointer.spot.is_none();
    let token = if follows_token { play.summary.token.map(Into::into) } else { None };
    let Some(target) = clicks::target(play.game(), selection, offer, pointer).or(token) else { return };
    let card = draw_preview(overlay, play, &orders::aimed(&offer.order, target, pointer.spot), preview);
    if let (Aim::Spot, Some(preview)) = (offer.aim, &card.preview) {
        if let Some(objection) = card.objections.first() {
            overlay.label(preview.line.1, &play.say(&objection.reason), Colour::AMBER);
        } else if let Some(odds) = shown_odds(play, Some(preview)) {
            overlay.label(preview.line.1, &words::odds_on_spot(odds), Colour::WHITE);
        }
    }
}
