//! How the camera is doing, who it cannot see, and what to do about it.

use battle::Whereabouts;
use egui::{Label, RichText, Ui};
use live::Keep;
use rules::PieceId;
use selection::{Intent, Mode, words};

use crate::route::Route;
use crate::screens::play::context::{Ask, PlayContext};
use crate::{camera_view, theme, widgets};

/// The most pieces listed under one heading.
const MOST_LISTED: usize = 40;

pub(super) fn show(ui: &mut Ui, cx: &mut PlayContext<'_>) {
    camera(ui, cx);
    let summary = cx.play.summary();
    let seen = summary.those(|known| matches!(known, Whereabouts::Seen | Whereabouts::PutBack(_))).len();
    let by_hand = summary.those(|known| known == Whereabouts::Pinned).len();
    ui.label(theme::strong(format!("{seen} of {} seen, {by_hand} placed by hand", summary.on_foot())));
    let unplaced = summary.those(|known| known == Whereabouts::Unplaced);
    let hidden = summary.those(|known| matches!(known, Whereabouts::Remembered(_) | Whereabouts::Lifted(None)));
    list(ui, cx, "Not on the table", &unplaced);
    list(ui, cx, "Out of sight", &hidden);
    if !hidden.is_empty() {
        widgets::note(
            ui,
            "Unseen never means dead: they play from where they were last. \
             A tag may be behind its figure, in glare, or out of the picture.",
        );
    }
    if !summary.unbound_tags.is_empty() {
        widgets::section(ui, "Tags that stand for nobody");
        widgets::wrapping_row(ui, |ui| {
            for tag in summary.unbound_tags.iter().take(MOST_LISTED) {
                if widgets::chip(ui, &format!("Add tag {}", tag.id), false).clicked() {
                    cx.ask(Ask::Leave(Route::Tags(Some(tag.id))));
                }
            }
        });
    }
}

fn camera(ui: &mut Ui, cx: &mut PlayContext<'_>) {
    let health = &cx.cameras.health;
    if health.feeds.is_empty() {
        widgets::note(ui, "There is no camera, so the battle is played on the map.");
    }
    for (feed, number) in health.feeds.iter().zip(1..) {
        widgets::note(ui, words::sentence(&format!("Camera {number}: {feed}")));
    }
    camera_view::warnings(ui, &health.warnings);
    for trouble in health.unsaved.iter().chain(&health.trouble) {
        widgets::remark(ui, words::sentence(trouble), theme::BAD);
    }
    widgets::wrapping_row(ui, |ui| {
        if let Some(rig) = unmirrored(cx) {
            cx.on_click(widgets::primary(ui, "Flip the picture"), Intent::Send(battle::Command::SetRig(rig)));
        }
        if cx.cameras.picture.is_some() {
            cx.on_click(ui.button(camera_view::TITLE), Ask::Leave(Route::Inspect));
        }
        for (route, name) in [(Route::Camera, "Camera and table"), (Route::Tags(None), "Tags")] {
            cx.on_click(ui.button(name), Ask::Leave(route));
        }
    });
    if cx.cameras.health.keep != Keep::Table {
        widgets::remark(ui, "Stills and footage show the whole picture, with the room.", theme::WARN);
        cx.on_click(ui.button("Keep only the table"), Ask::KeepTableOnly);
    } else if cx.cameras.picture.is_some() {
        widgets::note(ui, "Stills and footage show only the table.");
        cx.on_click(ui.button("Keep the whole picture…"), Ask::OfferWholePicture);
    }
}

/// The rig with a camera flipped whose picture looks mirrored.
fn unmirrored(cx: &PlayContext<'_>) -> Option<battle::Rig> {
    let mirrored = |warning: &vision::Warning| {
        if let vision::Warning::Mirrored { camera } = warning { Some(*camera) } else { None }
    };
    let (index, mut rig) = (cx.cameras.health.warnings.iter().find_map(mirrored)?, cx.play.battle().rig()?.clone());
    rig.cameras.get_mut(index)?.mirrored ^= true;
    Some(rig)
}

fn list(ui: &mut Ui, cx: &mut PlayContext<'_>, heading: &str, pieces: &[PieceId]) {
    if pieces.is_empty() {
        return;
    }
    widgets::section(ui, heading);
    for piece in pieces.iter().take(MOST_LISTED).filter_map(|&piece| cx.play.game().piece(piece)) {
        let left = |ui: &mut Ui| {
            widgets::emblem(ui, cx.play.game(), piece.side);
            let name = ui.add(Label::new(RichText::new(&piece.name).size(14.0)).truncate());
            name.on_hover_text(words::whereabouts(cx.play.summary().of(piece.id)));
        };
        let right = |ui: &mut Ui| {
            if ui.small_button("Place").accessible_name(format!("Place {}", piece.name)).clicked() {
                cx.ask(Intent::Enter(Mode::Placing(vec![vec![piece.id]])));
            }
        };
        egui::Sides::new().height(20.0).shrink_left().truncate().show(ui, left, right);
    }
    if pieces.len() > 1 && ui.button(format!("Click where these {} are", pieces.len())).clicked() {
        cx.ask(Intent::Enter(Mode::placing(cx.play.game(), pieces)));
    }
}
