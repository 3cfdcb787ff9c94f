//! How the camera is doing, who it cannot see, and what to do about it.

use battle::Whereabouts;
use egui::{Label, RichText, Ui};
use live::Keep;
use rules::PieceId;

use crate::route::Route;
use crate::screens::play::desk::{Desk, Request};
use crate::screens::play::mode::Mode;
use crate::screens::play::{moving, parts};
use crate::{theme, widgets, words};

/// The most pieces listed under one heading.
const MOST_LISTED: usize = 40;

pub(super) fn show(ui: &mut Ui, desk: &Desk<'_>) {
    camera(ui, desk);
    let standing = desk.standing;
    let seen = standing.those(|known| matches!(known, Whereabouts::Seen | Whereabouts::PutBack(_))).len();
    let by_hand = standing.those(|known| known == Whereabouts::Pinned).len();
    ui.label(theme::strong(format!("{seen} of {} seen, {by_hand} placed by hand", standing.on_foot())));
    let unplaced = standing.those(|known| known == Whereabouts::Unplaced);
    let hidden = standing.those(|known| matches!(known, Whereabouts::Remembered(_) | Whereabouts::Lifted(None)));
    list(ui, desk, "Not on the table", &unplaced);
    list(ui, desk, "Out of sight", &hidden);
    if !hidden.is_empty() {
        widgets::note(
            ui,
            "Unseen never means dead: they play from where they were last. A tag may be behind its figure, in glare, or out of the picture.",
        );
    }
    if !standing.strangers.is_empty() {
        widgets::section(ui, "Tags that stand for nobody");
        parts::row(ui, |ui| {
            for tag in standing.strangers.iter().take(MOST_LISTED) {
                if widgets::chip(ui, &format!("Add tag {}", tag.id), false).clicked() {
                    desk.ask(Request::Leave(Route::Tags(Some(tag.id))));
                }
            }
        });
    }
}

fn camera(ui: &mut Ui, desk: &Desk<'_>) {
    let health = &desk.watch.health;
    if health.feeds.is_empty() {
        widgets::note(ui, "There is no camera, so the battle is played on the map.");
    }
    for (feed, number) in health.feeds.iter().zip(1..) {
        widgets::note(ui, words::sentence(&format!("Camera {number}: {feed}")));
    }
    health.warnings.iter().for_each(|warning| widgets::remark(ui, words::sentence(&warning.to_string()), theme::WARN));
    health
        .unsaved
        .iter()
        .chain(&health.trouble)
        .for_each(|trouble| widgets::remark(ui, words::sentence(trouble), theme::BAD));
    parts::row(ui, |ui| {
        if let Some(rig) = unmirrored(desk).filter(|_| widgets::primary(ui, "Flip the picture").clicked()) {
            desk.run(battle::Command::SetRig(rig));
        }
        for (door, name) in [(Route::Camera, "Camera and table"), (Route::Tags(None), "Tags")] {
            if ui.button(name).clicked() {
                desk.ask(Request::Leave(door));
            }
        }
    });
    if desk.watch.health.keep != Keep::Table {
        widgets::remark(ui, "Stills and footage show the whole picture, with the room.", theme::WARN);
        if ui.button("Keep only the table").clicked() {
            desk.ask(Request::KeepTableOnly);
        }
    } else if desk.watch.has_picture() {
        widgets::note(ui, "Stills and footage show only the table.");
        if ui.button("Keep the whole picture…").clicked() {
            desk.ask(Request::OfferWholePicture);
        }
    }
}

/// The rig with a camera flipped whose picture looks mirrored.
fn unmirrored(desk: &Desk<'_>) -> Option<battle::Rig> {
    let mirrored = |warning: &vision::Warning| {
        if let vision::Warning::Mirrored { camera } = warning { Some(*camera) } else { None }
    };
    let (index, mut rig) = (desk.watch.health.warnings.iter().find_map(mirrored)?, desk.battle.rig()?.clone());
    rig.cameras.get_mut(index)?.mirrored ^= true;
    Some(rig)
}

fn list(ui: &mut Ui, desk: &Desk<'_>, heading: &str, pieces: &[PieceId]) {
    if pieces.is_empty() {
        return;
    }
    widgets::section(ui, heading);
    for piece in pieces.iter().take(MOST_LISTED).filter_map(|&piece| desk.game.piece(piece)) {
        let left = |ui: &mut Ui| {
            widgets::emblem(ui, piece.side);
            let name = ui.add(Label::new(RichText::new(&piece.name).size(14.0)).truncate());
            name.on_hover_text(words::whereabouts(desk.standing.of(piece.id)));
        };
        let right = |ui: &mut Ui| {
            if ui.small_button("Place").accessible_name(format!("Place {}", piece.name)).clicked() {
                desk.enter(Mode::Placing(vec![vec![piece.id]]));
            }
        };
        egui::Sides::new().height(20.0).shrink_left().truncate().show(ui, left, right);
    }
    if pieces.len() > 1 && ui.button(format!("Click where these {} are", pieces.len())).clicked() {
        desk.enter(moving::placing(desk.game, pieces));
    }
}
