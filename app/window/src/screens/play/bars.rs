//! The bars above and below the table.

use battle::Whereabouts;
use egui::{Align, Align2, Area, Button, Color32, Context, Id, Label, Layout, Rect, RichText, Sense, Ui, vec2};
use live::Keep;
use rules::{Offer, verbs};

use super::controls::Control;
use super::desk::{Desk, Request};
use super::panels::Panel;
use super::tools::Tool;
use crate::route::Route;
use crate::{theme, widgets, words};

/// Whose go it is, who is waiting, the camera's light, recording and End turn.
pub(super) fn top(ui: &mut Ui, desk: &Desk<'_>) {
    ui.horizontal(|ui| {
        ui.set_height(38.0);
        ui.menu_button("☰", |ui| menu(ui, desk)).response.on_hover_text("Menu").accessible_name("Menu");
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            turn_buttons(ui, desk);
            if desk.watch.has_picture() {
                record_button(ui, desk);
            }
            if desk.watch.health.keep != Keep::Table {
                let button = Button::new(RichText::new("Keeping the room too").color(theme::WARN));
                if ui.add(button).on_hover_text("Keep only the table").clicked() {
                    desk.ask(Request::KeepTableOnly);
                }
            }
            let (colour, text) = camera_light(desk);
            let light = Button::new((RichText::new("●").color(colour), text.as_str())).frame_when_inactive(false);
            let light = ui.add(light).on_hover_text("Roll call and camera").accessible_name(format!("Camera: {text}"));
            Control::Panel(Panel::RollCall).answer(light, desk);
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                if desk.game.turn().side.is_some() && desk.game.winners().is_none() {
                    widgets::emblem(ui, desk.game.turn().side);
                }
                ui.add(Label::new(theme::heading(words::turn(desk.game)).size(21.0)).truncate());
            });
        });
    });
}

fn menu(ui: &mut Ui, desk: &Desk<'_>) {
    const VIEW: [Control; 8] = [
        Control::Map,
        Control::Television,
        Control::Names,
        Control::Odds,
        Control::TurnView,
        Control::ZoomIn,
        Control::ZoomOut,
        Control::Fit,
    ];
    ui.spacing_mut().item_spacing.y = 2.0;
    ui.spacing_mut().button_padding.x = 8.0;
    ui.set_width(400.0);
    ui.columns(2, |columns| {
        let [battle, view] = columns else { return };
        widgets::section(battle, "Battle");
        for panel in [Panel::Log, Panel::RollCall, Panel::Settings, Panel::Help] {
            Control::Panel(panel).button(battle, desk);
        }
        battle.separator();
        for (door, name) in [
            (Route::Armies, "Armies and tags"),
            (Route::Camera, "Camera and table"),
            (Route::Replay, "Replay and export"),
            (Route::PackUp, "Pack up"),
            (Route::Home, "Home"),
        ] {
            if battle.button(name).clicked() {
                desk.ask(Request::Leave(door));
            }
        }
        widgets::section(view, "View");
        VIEW.iter().for_each(|control| control.button(view, desk));
    });
}

fn is_main(offer: &Offer) -> bool {
    offer.order.verb == verbs::START || offer.order.verb == verbs::END_TURN
}

fn turn_buttons(ui: &mut Ui, desk: &Desk<'_>) {
    if desk.game.winners().is_some() {
        if widgets::primary(ui, "Replay and export").clicked() {
            desk.ask(Request::Leave(Route::Replay));
        }
        return;
    }
    let usual = if desk.game.turn().round == 0 { "Start" } else { "End turn" };
    let label = desk.standing.offers.iter().find(|offer| is_main(offer)).map(|offer| desk.say(&offer.label));
    let button = widgets::primary_button(label.as_deref().unwrap_or(usual)).min_size(vec2(132.0, 38.0));
    Control::EndTurn.answer(ui.add(button).on_hover_text("Key: E"), desk);
    let mut others: Vec<&Offer> = desk.standing.offers.iter().filter(|offer| !is_main(offer)).collect();
    if let Some(second) = others.iter().position(|offer| !offer.is_minor).map(|index| others.remove(index))
        && ui.add(Button::new(desk.say(&second.label)).min_size(vec2(0.0, 38.0))).clicked()
    {
        desk.take(second);
    }
    if !others.is_empty() {
        let list = |ui: &mut Ui| {
            others
                .iter()
                .filter(|offer| ui.button(desk.say(&offer.label)).clicked())
                .for_each(|offer| desk.take(offer));
        };
        ui.menu_button("⋯", list).response.on_hover_text("Other orders").accessible_name("Other orders");
    }
    let waiting = desk.standing.status.waiting.len();
    if waiting > 0 && desk.game.turn().round > 0 {
        let text = format!("{waiting} {} not acted", if waiting == 1 { "has" } else { "have" });
        let button = Button::new(RichText::new(text).color(theme::ACCENT)).frame_when_inactive(false);
        Control::NextPiece.answer(ui.add(button).on_hover_text("Select the next of them. Key: W"), desk);
    }
}

fn record_button(ui: &mut Ui, desk: &Desk<'_>) {
    let (dot, colour, text, name) = match desk.watch.is_recording {
        true if desk.watch.health.keeps_nothing() => ("●", theme::WARN, "Recording paused", "Stop recording"),
        true => ("●", theme::BAD, "Recording", "Stop recording"),
        false => ("○", theme::MUTED, "Record", "Record"),
    };
    let button = Button::new((RichText::new(dot).color(colour), text)).frame_when_inactive(desk.watch.is_recording);
    Control::Record.answer(ui.add(button).accessible_name(name), desk);
}

fn camera_light(desk: &Desk<'_>) -> (Color32, String) {
    let health = &desk.watch.health;
    if desk.watch.is_lost() {
        return (theme::BAD, "Camera lost".to_owned());
    }
    if !desk.watch.has_picture() {
        return (theme::MUTED, if health.feeds.is_empty() { "No camera" } else { "Connecting" }.to_owned());
    }
    if desk.watch.table().is_none() {
        return (theme::WARN, "Table not found".to_owned());
    }
    let seen = desk.standing.those(|known| matches!(known, Whereabouts::Seen | Whereabouts::PutBack(_))).len();
    let hidden = desk.standing.those(|known| matches!(known, Whereabouts::Remembered(_))).len();
    let text = if hidden == 0 { format!("{seen} seen") } else { format!("{seen} seen, {hidden} remembered") };
    (if health.warnings.is_empty() && hidden <= seen { theme::GOOD } else { theme::WARN }, text)
}

/// The tools, Star, Undo and Redo, beside the last lines of the log.
pub(super) fn bottom(ui: &mut Ui, desk: &Desk<'_>) {
    ui.horizontal(|ui| {
        ui.set_height(48.0);
        ui.spacing_mut().item_spacing.x = 6.0;
        ui.spacing_mut().button_padding = vec2(10.0, 10.0);

        let tools = [Tool::Ruler, Tool::Blast, Tool::Terrain, Tool::Anything].map(Control::Tool);
        for control in tools.into_iter().chain([Control::Star, Control::Undo, Control::Redo]) {
            control.button(ui, desk);
        }
        ui.add_space(8.0);
        recent_lines(ui, desk);
    });
}

/// In TV mode, the last line of the log, large, over the foot of the table.
pub(super) fn subtitle(context: &Context, room: Rect, desk: &Desk<'_>) {
    let Some((_, line)) = desk.standing.recent.last() else { return };
    let area = Area::new(Id::unique("subtitle")).pivot(Align2::LEFT_BOTTOM).interactable(false).fade_in(false);
    area.fixed_pos(room.left_bottom() + vec2(10.0, -6.0)).show(context, |ui| {
        ui.set_max_width(room.width() - 44.0);
        let plate = theme::bar().fill(theme::BACKDROP.gamma_multiply(0.85)).corner_radius(10);
        plate.show(ui, |ui| ui.add(Label::new(theme::heading(line).size(22.0)).truncate()));
    });
}

fn recent_lines(ui: &mut Ui, desk: &Desk<'_>) {
    let whole = ui.interact(ui.available_rect_before_wrap(), ui.scope_id().with("log"), Sense::click());
    whole.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, "Log"));
    Control::Panel(Panel::Log).answer(whole.on_hover_cursor(egui::CursorIcon::PointingHand), desk);
    ui.vertical(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        for (age, (_, line)) in desk.standing.recent.iter().rev().enumerate().rev() {
            let colour = if age == 0 { theme::TEXT } else { theme::MUTED };
            ui.add(Label::new(RichText::new(line).size(13.0).color(colour)).truncate().show_tooltip_when_elided(false));
        }
    });
}
