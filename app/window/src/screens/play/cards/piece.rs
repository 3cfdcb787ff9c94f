//! The card of the selected piece or squad: what it can do, and what can be done to it.

use std::collections::BTreeMap;

use battle::overlay::Colour;
use battle::{Command, Whereabouts};
use egui::{Button, Key, Label, RichText, Ui};
use rules::{Aim, Event, Kind, Offer, Piece, PieceId, verbs};
use tabletop::{Degrees, Inches};

use super::{Drafts, figures};
use crate::route::Route;
use crate::screens::play::controls::struck;
use crate::screens::play::desk::{Desk, Request};
use crate::screens::play::mode::{Aiming, Mode, Proposal, Selection};
use crate::screens::play::{moving, parts};
use crate::table::colour;
use crate::{theme, widgets, words};

/// More offers than this are folded away.
const MOST_OFFERS: usize = 7;
/// Six bricks and a plate, in inches.
const STOREY: f64 = 2.4;
/// The heights that are one click away.
const LEVELS: [(f64, &str); 4] = [(0.0, "Ground"), (STOREY, "Floor 1"), (2.0 * STOREY, "Floor 2"), (6.0, "Flying")];
const TURN_STEP: Degrees = Degrees(45.0);

pub(super) fn show(ui: &mut Ui, desk: &Desk<'_>, selection: &Selection, drafts: &mut Drafts) {
    let Some(piece) = selection.lead().and_then(|lead| desk.game.piece(lead)) else { return };
    if parts::header(ui, &words::group(desk.game, &selection.pieces), "Deselect") {
        desk.enter(Mode::Rest);
    }
    identity(ui, desk, piece, selection);
    if let Some(objection) = desk.advice.hindrance() {
        widgets::remark(ui, format!("{}. You can still attack.", words::objection(desk.game, objection)), theme::WARN);
    } else if let Some(armed) = &desk.advice.armed {
        let hint = match armed.aim {
            Aim::Spot => "Click where to aim.",
            _ if selection.pieces.len() > 1 => "Click an enemy to fire a volley.",
            _ => "Click an enemy to attack.",
        };
        ui.label(theme::strong(hint).color(theme::ACCENT));
        let has_odds =
            desk.advice.targets.iter().any(|view| {
                view.objections.is_empty() && view.prospect.as_ref().is_some_and(|shot| shot.odds.is_some())
            });
        if has_odds && !desk.looks.hide_odds && armed.aim == Aim::Enemy {
            ui.add_space(-6.0);
            widgets::note(ui, "Each percentage is one shot's chance to kill.");
        }
    }
    ui.spacing_mut().button_padding.y = 4.0;
    ui.spacing_mut().interact_size.y = 26.0;
    company(ui, desk, piece, selection);
    let others = orders(ui, desk, piece, selection);
    passengers(ui, desk, piece);
    ui.separator();
    stats(ui, desk, piece);
    ui.spacing_mut().item_spacing.y = 3.0;
    ui.spacing_mut().interact_size.y = 22.0;
    if !others.is_empty() {
        parts::fold(ui, "More orders", |ui| parts::row(ui, |ui| offer_buttons(ui, desk, &others)));
    }
    parts::fold(ui, "Place and height", |ui| place(ui, desk, piece));
    parts::fold(ui, "Change figures", |ui| figures::show(ui, desk, piece, None, &mut drafts.scope));
    parts::fold(ui, "By hand", |ui| parts::row(ui, |ui| offer_buttons(ui, desk, &desk.advice.by_hand)));
    for (key, by) in [(Key::OpenBracket, TURN_STEP), (Key::CloseBracket, -TURN_STEP)] {
        if struck(ui, key) {
            moving::turn(desk, piece, by);
        }
    }
}

fn stats(ui: &mut Ui, desk: &Desk<'_>, piece: &Piece) {
    let unit = words::listed(&desk.battle.referee().catalogue().units, &piece.design.unit);
    ui.spacing_mut().interact_size.y = 17.0;
    egui::Grid::new("stats").num_columns(2).spacing([12.0, 2.0]).show(ui, |ui| {
        for (label, value) in desk.advice.sheet.stats.iter().filter(|(_, value)| *value != unit) {
            ui.label(theme::muted(label));
            ui.add(Label::new(RichText::new(value).size(13.0)).wrap());
            ui.end_row();
        }
    });
}

fn identity(ui: &mut Ui, desk: &Desk<'_>, piece: &Piece, selection: &Selection) {
    ui.horizontal(|ui| {
        parts::portrait(ui, desk, piece.id, 48.0);
        ui.vertical(|ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            let side = words::side(desk.game, piece.side);
            let who = if selection.pieces.len() > 1 { format!("{}, {side}", piece.name) } else { side.to_owned() };
            ui.add(Label::new(RichText::new(who).size(14.0)).truncate());
            let state = match piece.aboard {
                _ if !piece.is_alive() => "dead".to_owned(),
                Some(carrier) => format!("aboard {}", desk.game.name(carrier)),
                None => words::whereabouts(desk.standing.of(piece.id)),
            };
            let unit = words::listed(&desk.battle.referee().catalogue().units, &piece.design.unit);
            widgets::note(ui, format!("{unit}, {state}"));
            for badge in &desk.advice.sheet.badges {
                widgets::remark(ui, &badge.text, colour(Colour::from(badge.tone)));
            }
        });
    });
}

/// Returns whether it was clicked.
pub(in crate::screens::play) fn offer_button(ui: &mut Ui, desk: &Desk<'_>, offer: &Offer) -> bool {
    ui.add(Button::new(RichText::new(desk.say(&offer.label)).size(14.0)).truncate()).clicked()
}

fn offer_buttons(ui: &mut Ui, desk: &Desk<'_>, offers: &[Offer]) {
    for offer in offers {
        if offer_button(ui, desk, offer) {
            desk.take(offer);
        }
    }
}

/// Shows the orders that are most likely wanted, and returns the rest.
fn orders(ui: &mut Ui, desk: &Desk<'_>, piece: &Piece, selection: &Selection) -> Vec<Offer> {
    let offers = &desk.advice.offers;
    let (minor, mut first): (Vec<Offer>, Vec<Offer>) = offers.iter().cloned().partition(|offer| offer.is_minor);
    let rest = first.split_off(first.len().min(MOST_OFFERS));
    let can_move =
        piece.is_alive() && piece.aboard.is_none() && piece.placement.is_some() && piece.kind != Kind::Building;
    parts::row(ui, |ui| {
        offer_buttons(ui, desk, &first);
        let button = |ui: &mut Ui, text: &str, help: &str| {
            ui.button(RichText::new(text).size(14.0)).on_hover_text(help).clicked()
        };
        let is_offered = offers.iter().any(|offer| offer.order.verb == verbs::MOVE);
        if can_move && !is_offered && button(ui, "Move", "Move by way of waypoints") {
            desk.enter(Mode::Selected(Selection { intent: Some(Aiming::Move), ..selection.clone() }));
        }
        if let Some(route) =
            last_route(desk, piece).filter(|_| button(ui, "Add waypoints", "Say which way it just went"))
        {
            desk.run(Command::Undo);
            desk.enter(Mode::Proposing(route));
        }
        let unarmed = desk.advice.armed.is_none() && offers.iter().all(|offer| offer.order.verb != verbs::ATTACK);
        if unarmed
            && piece.is_alive()
            && desk.game.turn().round > 0
            && button(ui, "Attack anyway", "Whatever the rules say")
        {
            desk.take(&Offer::new("Attack", rules::Order::new(verbs::ATTACK).by(piece.id), Aim::Enemy));
        }
    });
    [rest, minor].concat()
}

/// The piece's last move, ready for waypoints, if that is the last thing that happened.
fn last_route(desk: &Desk<'_>, piece: &Piece) -> Option<Proposal> {
    let mut moves = desk.battle.undoable()?.events.iter().filter(|event| matches!(event, Event::Moved { .. }));
    let (Some(&Event::Moved { piece: mover, to, .. }), None) = (moves.next(), moves.next()) else { return None };
    let selection = Selection { pieces: vec![mover], intent: Some(Aiming::Move) };
    let order = rules::Order::new(verbs::MOVE).by(mover).to(to);
    (mover == piece.id).then(|| Proposal { end_is_fixed: true, ..Proposal::new(selection, vec![order]) })
}

/// The choice between a squad and one of it, and what a mixed selection can do.
fn company(ui: &mut Ui, desk: &Desk<'_>, piece: &Piece, selection: &Selection) {
    let squad = Selection::squad(desk.game, piece.id);

    if squad.len() > 1 {
        let mut whole = selection.pieces.len() > 1;
        if widgets::pick(
            ui,
            &mut whole,
            [(true, format!("Squad of {}", squad.len())), (false, format!("Just {}", piece.name))],
        ) {
            desk.select(if whole { squad } else { vec![piece.id] });
        }
    }
    let figures =
        || selection.pieces.iter().filter_map(|&one| desk.game.piece(one)).filter(|one| one.kind == Kind::Figure);
    if figures().any(|other| !desk.game.are_allies(piece.side, other.side) && other.id != piece.id)
        && ui.button("Gather into a melee").on_hover_text("Off their bases, all touching, and pinned there").clicked()
    {
        moving::gather(desk, &figures().map(|figure| figure.id).collect::<Vec<_>>());
    }
}

/// Who is aboard or inside, or else the carrier: each a click from being selected.
fn passengers(ui: &mut Ui, desk: &Desk<'_>, piece: &Piece) {
    let chips = |ui: &mut Ui, pieces: &[PieceId]| {
        for &other in pieces {
            let name = desk.game.name(other);
            if widgets::chip(ui, name, false).accessible_name(format!("Select {name}")).clicked() {
                desk.select(vec![other]);
            }
        }
    };
    let mut floors: BTreeMap<u32, Vec<PieceId>> = BTreeMap::new();
    for rider in desk.game.aboard(piece.id).filter(|rider| rider.is_alive()) {
        let rise = rider.at().zip(piece.at()).map_or(0.0, |(rider, ground)| (rider.z - ground.z).0);
        floors.entry((rise / STOREY).round() as u32).or_default().push(rider.id);
    }
    for (floor, riders) in floors {
        let heading = match (piece.kind, floor) {
            (Kind::Building, 0) => "Inside, on the ground floor".to_owned(),
            (Kind::Building, _) => format!("Inside, on floor {floor}"),
            _ => "Aboard".to_owned(),
        };
        widgets::section(ui, &heading);
        parts::row(ui, |ui| chips(ui, &riders));
    }
    if let Some(carrier) = piece.aboard {
        widgets::section(ui, "Is in");
        parts::row(ui, |ui| chips(ui, &[carrier]));
    }
}

fn place(ui: &mut Ui, desk: &Desk<'_>, piece: &Piece) {
    let binding = desk.battle.tags().binding(piece.id);
    let height = piece.at().map_or(Inches::ZERO, |at| at.z);
    let is_measured =
        binding.is_some_and(|binding| binding.level.is_none()) && desk.standing.of(piece.id) != Whereabouts::Pinned;
    parts::row(ui, |ui| {
        if binding.is_some() && widgets::chip(ui, "Measured", is_measured).clicked() {
            moving::set_level(desk, piece, None);
        }
        for (level, name) in LEVELS {
            if widgets::chip(ui, name, !is_measured && (height.0 - level).abs() < 0.05).clicked() {
                moving::set_level(desk, piece, Some(Inches(level)));
            }
        }
    });
    parts::row(ui, |ui| {
        ui.label(theme::muted("Inches up"));
        match widgets::edit_box(ui, "Inches up", &format!("{:.1}", height.0), 48.0).map(|typed| typed.trim().parse()) {
            Some(Ok(level @ 0.0..=240.0)) => moving::set_level(desk, piece, Some(Inches(level))),
            Some(_) => desk.ask(Request::Warn("a height is a number of inches from 0 to 240".to_owned())),
            None => {}
        }
        for (sign, name, by) in [("↺", "Turn left", TURN_STEP), ("↻", "Turn right", -TURN_STEP)] {
            if widgets::icon_button(ui, sign, name).clicked() {
                moving::turn(desk, piece, by);
            }
        }
    });
    parts::row(ui, |ui| tag_buttons(ui, desk, piece));
}

fn tag_buttons(ui: &mut Ui, desk: &Desk<'_>, piece: &Piece) {
    let binding = desk.battle.tags().binding(piece.id);
    match (binding, piece.placement.filter(|_| piece.is_alive() && piece.aboard.is_none())) {
        (Some(binding), Some(_)) if desk.standing.of(piece.id) == Whereabouts::Pinned => {
            let follow = ui.button(format!("Follow tag {}", binding.tag));
            if follow.clicked() {
                desk.run(Command::Unpin(piece.id));
            }
        }
        (Some(_), Some(at)) if ui.button("Pin here").on_hover_text("Until its tag is seen to move").clicked() => {
            desk.run(Command::Pin { piece: piece.id, at });
        }
        _ => {}
    }
    if binding.is_some() && ui.button("Drop its tag").clicked() {
        desk.run(Command::Unbind(piece.id));
    }
    if desk.watch.has_picture() && ui.button("Tags").on_hover_text("Give it a tag, or another one").clicked() {
        desk.ask(Request::Leave(Route::Tags(None)));
    }
}

/// The card of an order that waits for a click on the table.
pub(super) fn aiming(ui: &mut Ui, desk: &Desk<'_>, selection: &Selection) {
    let armed = desk.advice.armed.as_ref();
    let label = armed.map_or_else(|| "Move".to_owned(), |offer| desk.say(&offer.label));
    let title = if selection.pieces.is_empty() {
        label
    } else {
        format!("{}: {label}", words::group(desk.game, &selection.pieces))
    };
    if parts::header(ui, &title, "Cancel") {
        desk.select(selection.pieces.clone());
    }
    let hint = match armed.map(|offer| offer.aim) {
        None => "Click where it goes.",
        Some(Aim::Spot) => "Click a spot on the table.",
        Some(Aim::Piece) => "Click a piece.",
        Some(Aim::Terrain) => "Click some terrain.",
        Some(_) => "Click a target: an enemy, a friend, a wall or bare ground.",
    };
    ui.add(Label::new(theme::strong(hint).color(theme::ACCENT)).wrap());
    let Some(offer) = armed else { return };
    if let Some(token) =
        desk.standing.token.filter(|_| offer.aim == Aim::Spot && parts::finish(ui, "At the blast token"))
    {
        let proposal = Proposal::new(selection.clone(), vec![offer.order.clone().at(token)]);
        desk.enter(Mode::Proposing(Proposal { at_token: true, ..proposal }));
    }
    // Passengers have no ring of their own to click.
    let is_hidden = |piece: &PieceId| desk.game.piece(*piece).is_some_and(|piece| piece.aboard.is_some());
    let hidden = desk.advice.targets.iter().filter(|view| view.objections.is_empty() && offer.aim != Aim::Spot);
    parts::row(ui, |ui| {
        for piece in hidden.map(|view| view.piece).filter(is_hidden).take(12) {
            if widgets::chip(ui, desk.game.name(piece), false).clicked() {
                desk.aim(selection, offer, piece.into());
            }
        }
    });
}
