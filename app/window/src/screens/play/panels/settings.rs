//! The battle's terms, which can change in mid-game: close calls, sides and house-rule switches.

use battle::Command;
use egui::Ui;
use rules::{Order, Side, SideId, options, verbs};
use selection::Intent;

use crate::route::Route;
use crate::screens::play::context::{Ask, PlayContext};
use crate::widgets;

pub(super) fn show(ui: &mut Ui, cx: &mut PlayContext<'_>) {
    let (game, referee) = (cx.play.game(), cx.play.battle().referee());
    let mut settings = game.settings().clone();
    if let Some(title) = widgets::edit_box(ui, "Battle's name", &settings.title, f32::INFINITY) {
        settings.title = title;
    }
    widgets::note(ui, referee.ruleset().name);
    let switches = &referee.catalogue().switches;
    widgets::units(ui, switches, &mut settings.switches);
    widgets::close_calls(ui, &mut settings.close_calls);
    widgets::section(ui, "Sides");
    let mut sides = Vec::new();
    for (id, shown) in game.sides() {
        let mut side = shown.clone();
        ui.push_id(id.0, |ui| edit_side(ui, cx, id, &mut side));
        if side != *shown {
            sides.push((id, side));
        }
    }
    widgets::team_names(ui, game.sides().map(|(_, side)| side), &mut settings);
    cx.on_click(ui.button("Another side, or a house-rule file"), Ask::Leave(Route::Terms));
    if !switches.is_empty() {
        widgets::section(ui, "House rules");
    }
    widgets::switches(ui, switches, &mut settings.switches);
    if settings != *game.settings() || !sides.is_empty() {
        cx.ask(Intent::Send(Command::Agree { settings, sides }));
    }
}

fn edit_side(ui: &mut Ui, cx: &mut PlayContext<'_>, id: SideId, side: &mut Side) {
    ui.horizontal(|ui| {
        widgets::colour_menu(ui, cx.play.game(), id, side);
        let typed = widgets::edit_box(ui, &format!("Side {}'s name", id.0 + 1), &side.name, f32::INFINITY);
        if let Some(name) = typed.filter(|name| !name.trim().is_empty()) {
            side.name = name;
        }
    });
    widgets::wrapping_row(ui, |ui| {
        widgets::team(ui, cx.play.game().settings(), side);
        if side.out {
            let back = Order::new(verbs::REJOIN).naming(options::SIDE, id);
            cx.on_click(ui.button("Comes back").accessible_name(format!("{} comes back", side.name)), declaring(back));
        } else {
            ui.menu_button("Leaves…", |ui| heirs(ui, cx, id)).response.accessible_name(format!("{} leaves", side.name));
        }
        if !side.out && cx.play.game().turn().side.is_some_and(|active| active != id) {
            let go = ui.button("Give it the go").on_hover_text("Hand it the turn, out of order");
            cx.on_click(go, Intent::Send(Command::GiveTurn(id)));
        }
    });
}

/// The ways in which a side can leave, with its allies first as heirs.
fn heirs(ui: &mut Ui, cx: &mut PlayContext<'_>, id: SideId) {
    let (game, leaving) = (cx.play.game(), Order::new(verbs::DEPART).naming(options::SIDE, id));
    let mut heirs: Vec<(SideId, &Side)> = game.sides().filter(|&(other, side)| other != id && !side.out).collect();
    heirs.sort_by_key(|&(heir, _)| !game.are_allies(Some(heir), Some(id)));
    for (heir, side) in heirs {
        let ally = if game.are_allies(Some(heir), Some(id)) { ", an ally" } else { "" };
        let handing = declaring(leaving.clone().naming(options::HEIR, heir));
        cx.on_click(ui.button(format!("Hand the army to {}{ally}", side.name)), handing);
    }
    cx.on_click(ui.button("Leave the army where it stands"), declaring(leaving));
}

fn declaring(order: Order) -> Intent {
    Intent::Send(Command::Declare(order.into()))
}
