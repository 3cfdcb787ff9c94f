//! The battle's terms, which can change in mid-game: close calls, sides and house-rule switches.

use egui::Ui;
use rules::{Event, Phrase, Side, SideId, Turn};

use crate::route::Route;
use crate::screens::play::desk::{Desk, Request};
use crate::screens::play::parts;
use crate::{widgets, words};

pub(super) fn show(ui: &mut Ui, desk: &Desk<'_>) {
    let (referee, mut settings) = (desk.battle.referee(), desk.game.settings().clone());
    let mut caption = None;
    if let Some(title) = widgets::edit_box(ui, "Battle's name", &settings.title, f32::INFINITY) {
        caption = Some(format!("The battle is called {title}"));
        settings.title = title;
    }
    widgets::note(ui, referee.ruleset().name);
    if widgets::close_calls(ui, &mut settings.close_calls) {
        caption = Some(format!("Close calls: {}", words::policy(settings.close_calls).to_lowercase()));
    }
    widgets::section(ui, "Sides");
    desk.game.sides().for_each(|(id, side)| drop(ui.push_id(id.0, |ui| edit_side(ui, desk, id, side))));
    if ui.button("Another side, or a house-rule file").clicked() {
        desk.ask(Request::Leave(Route::Terms));
    }
    let switches = &referee.catalogue().switches;
    if !switches.is_empty() {
        widgets::section(ui, "House rules");
    }
    if let Some((switch, value)) = widgets::switches(ui, switches, &mut settings.switches) {
        caption = Some(format!("House rule: {} is {value}", switch.label));
    }
    if let Some(caption) = caption {
        desk.edit(Phrase::literal(&caption), referee.agree(desk.game, settings));
    }
}

fn edit_side(ui: &mut Ui, desk: &Desk<'_>, id: SideId, shown: &Side) {
    let mut side = shown.clone();
    ui.horizontal(|ui| {
        widgets::emblem(ui, Some(id));
        let typed = widgets::edit_box(ui, &format!("Side {}'s name", id.0 + 1), &shown.name, f32::INFINITY);
        side.name = typed.filter(|name| !name.trim().is_empty()).unwrap_or_else(|| shown.name.clone());
    });
    parts::row(ui, |ui| {
        widgets::team(ui, &mut side);
        side.out ^= widgets::chip(ui, "Out", side.out)
            .on_hover_text("Its turns are skipped")
            .accessible_name(format!("{} is out", shown.name))
            .clicked();
        let turn = desk.game.turn();
        if turn.side.is_some_and(|active| active != id)
            && ui.button("Its go").on_hover_text("Hand it the turn, out of order").clicked()
        {
            let turn = Turn { side: Some(id), ..turn.clone() };
            desk.edit(Phrase::literal(&format!("{} goes next", shown.name)), vec![Event::Turn { turn }]);
        }
    });
    if side != *shown {
        desk.edit(Phrase::literal(&format!("{} is changed", side.name)), vec![Event::Side { id, side }]);
    }
}
