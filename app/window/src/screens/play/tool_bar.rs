//! The bar under the table: the tools, the last lines of the log, and the score.

use battle::overlay::Icon;
use egui::{Align, CursorIcon, Label, Layout, RichText, Sense, Ui};
use selection::{PlayPanel, TeamScore, Tool, words};

use super::context::PlayContext;
use super::controls::Control;
use super::score;
use crate::theme;

const BUTTONS: [(Control, Icon); 10] = [
    (Control::Tool(Tool::Ruler), Icon::Ruler),
    (Control::Tool(Tool::Blast), Icon::Bomb),
    (Control::Tool(Tool::Terrain), Icon::Hills),
    (Control::Tool(Tool::Objectives), Icon::Flag),
    (Control::Tool(Tool::Anything), Icon::Wand),
    (Control::Star, Icon::Star),
    (Control::Undo, Icon::Undo),
    (Control::Redo, Icon::Redo),
    (Control::Panel(PlayPanel::Rules), Icon::Book),
    (Control::Panel(PlayPanel::Log), Icon::Scroll),
];

pub(super) fn show(ui: &mut Ui, cx: &mut PlayContext<'_>, teams: &[TeamScore]) {
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        BUTTONS.into_iter().for_each(|(control, icon)| control.bar_button(ui, cx, icon));
        ui.add_space(10.0);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.spacing_mut().item_spacing.x = 6.0;
            score::show(ui, cx.play.game(), teams);
            ui.with_layout(Layout::top_down(Align::Min), |ui| recent_lines(ui, cx));
        });
    });
}

fn recent_lines(ui: &mut Ui, cx: &mut PlayContext<'_>) {
    ui.spacing_mut().item_spacing.y = 0.0;
    for (age, (id, line)) in cx.play.summary().recent.iter().rev().enumerate().rev() {
        let line = words::attributed(cx.play.battle(), *id, line);
        let text = RichText::new(line).size(11.5).color(if age == 0 { theme::TEXT } else { theme::MUTED });
        let line = ui.add(Label::new(text).truncate().sense(Sense::CLICK));
        cx.on_click(line.on_hover_cursor(CursorIcon::PointingHand), Control::Panel(PlayPanel::Log));
    }
}
