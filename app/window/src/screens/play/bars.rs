//! The bars above and below the table.

use battle::{Sequel, Whereabouts};
use egui::{Align, Button, Color32, Label, Layout, RichText, Sense, Ui, vec2};
use live::Keep;
use selection::card_parts::ButtonKind;
use selection::{Banner, Intent, PlayPanel, Tool, words};

use super::context::{Ask, PlayContext};
use super::controls::Control;
use crate::route::Route;
use crate::{camera_view, input_queue, theme, widgets};

/// The height of the top bar's buttons.
const HEIGHT: f32 = 38.0;

/// Whose go it is, who is waiting, the camera's light, recording and End turn.
pub(super) fn top(ui: &mut Ui, cx: &mut PlayContext<'_>, banner: &Banner) {
    ui.horizontal(|ui| {
        ui.set_height(HEIGHT);
        ui.menu_button("☰", |ui| menu(ui, cx)).response.on_hover_text("Menu").accessible_name("Menu");
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            turn_buttons(ui, cx, banner);
            if cx.cameras.is_recording || (cx.cameras.picture.is_some() && cx.cameras.health.is_live()) {
                record_button(ui, cx);
            } else {
                cx.on_click(ui.button("Post").on_hover_text("Write up a turn. Key: F5"), Control::Post);
            }
            if !cx.cameras.health.is_live() || cx.cameras.new_photographs > 0 {
                next_photograph_button(ui, cx);
            }
            if cx.cameras.health.keep != Keep::Table {
                let button = Button::new(RichText::new("Keeping the room too").color(theme::WARN));
                cx.on_click(ui.add(button).on_hover_text("Keep only the table"), Ask::KeepTableOnly);
            }
            invite_button(ui, cx);
            let (colour, text) = camera_light(cx);
            let light = Button::new((RichText::new("●").color(colour), text.as_str())).frame_when_inactive(false);
            let light = ui.add(light).on_hover_text("Roll call and camera").accessible_name(format!("Camera: {text}"));
            cx.on_click(light, Control::Panel(PlayPanel::RollCall));
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                if banner.side.is_some() {
                    widgets::emblem(ui, banner.side);
                }
                ui.add(Label::new(theme::heading(&banner.text).size(21.0)).truncate());
            });
        });
    });
}

fn menu(ui: &mut Ui, cx: &mut PlayContext<'_>) {
    const ROUTES: [(Route, &str); 9] = [
        (Route::Figures, "Add figures"),
        (Route::Armies, "Armies and tags"),
        (Route::PrintTags, "Print tags"),
        (Route::Camera, "Camera and table"),
        (Route::Replay, "Replay and export"),
        (Route::PackUp, "Pack up"),
        (Route::Sequel(Sequel::Survivors), "Go on with the survivors"),
        (Route::Sequel(Sequel::Rematch), "Start a rematch"),
        (Route::Home, "Home"),
    ];
    const VIEW: [Control; 9] = [
        Control::Map,
        Control::WatchWindow,
        Control::Grid,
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
        for panel in [PlayPanel::Log, PlayPanel::RollCall, PlayPanel::Settings, PlayPanel::Help] {
            Control::Panel(panel).button(battle, cx);
        }
        battle.separator();
        for (route, name) in ROUTES {
            cx.on_click(battle.button(name), Ask::Leave(route));
        }
        widgets::section(view, "View");
        VIEW.iter().for_each(|control| control.button(view, cx));
        let inspect = view.add_enabled(cx.cameras.picture.is_some(), Button::new(camera_view::TITLE));
        cx.on_click(inspect, Ask::Leave(Route::Inspect));
        widgets::section(view, "Playing by post");
        for control in [Control::NextPhotograph, Control::Tool(Tool::Orders), Control::Post] {
            control.button(view, cx);
        }
        cx.on_click(view.button("Maps for the players"), Ask::Leave(Route::Maps));
    });
}

/// From the right: the buttons with a frame, the menu of other orders, and who is still to act.
fn turn_buttons(ui: &mut Ui, cx: &mut PlayContext<'_>, banner: &Banner) {
    let (quiet, framed): (Vec<_>, Vec<_>) = banner.buttons.iter().partition(|button| button.kind == ButtonKind::Quiet);
    let mut show = |ui: &mut Ui, button: &selection::card_parts::Button, widget: Button<'_>| {
        let response = widgets::helped(ui.add(widget), button.help);
        // A double click moves the battle on once. Quick clicks on the quiet button step through the pieces.
        if button.kind == ButtonKind::Quiet || !input_queue::is_repeat(ui.ctx()) {
            cx.on_click(response, Intent::clone(&button.intent));
        }
    };
    for button in framed {
        let widget = match button.kind {
            ButtonKind::Primary => widgets::primary_button(&button.label).min_size(vec2(132.0, HEIGHT)),
            _ => Button::new(&button.label).min_size(vec2(0.0, HEIGHT)),
        };
        show(ui, button, widget);
    }
    if !banner.menu.is_empty() {
        let list = |ui: &mut Ui| banner.menu.iter().for_each(|button| show(ui, button, Button::new(&button.label)));
        ui.menu_button("⋯", list).response.on_hover_text("Other orders").accessible_name("Other orders");
    }
    for button in quiet {
        show(ui, button, Button::new(RichText::new(&button.label).color(theme::ACCENT)).frame_when_inactive(false));
    }
}

fn next_photograph_button(ui: &mut Ui, cx: &mut PlayContext<'_>) {
    let button = match cx.cameras.new_photographs {
        0 => Button::new("Next photo"),
        count => Button::new(RichText::new(words::counted(count, "new photo")).color(theme::ACCENT)),
    };
    cx.on_click(ui.add(button).on_hover_text("Or drop or paste it here. Key: F3"), Control::NextPhotograph);
}

fn invite_button(ui: &mut Ui, cx: &mut PlayContext<'_>) {
    let button = match cx.sharing.invite() {
        Some(_) => Button::new((RichText::new("●").color(theme::GOOD), "Sharing")),
        None => Button::new("Invite"),
    };
    let response = ui.add(button).on_hover_text("Phones as remotes, and a view for a TV. Key: F2");
    cx.on_click(response.accessible_name("Invite"), Control::Panel(PlayPanel::Invite));
}

fn record_button(ui: &mut Ui, cx: &mut PlayContext<'_>) {
    let (dot, colour, text, name) = match cx.cameras.is_recording {
        true if cx.cameras.health.keeps_nothing() => ("●", theme::WARN, "Recording paused", "Stop recording"),
        true => ("●", theme::BAD, "Recording", "Stop recording"),
        false => ("○", theme::MUTED, "Record", "Record"),
    };
    let button = Button::new((RichText::new(dot).color(colour), text)).frame_when_inactive(cx.cameras.is_recording);
    cx.on_click(ui.add(button).accessible_name(name), Control::Record);
}

fn camera_light(cx: &PlayContext<'_>) -> (Color32, String) {
    let health = &cx.cameras.health;
    if cx.cameras.is_lost() {
        return (theme::BAD, "Camera lost".to_owned());
    }
    if let Some(lost) = cx.cameras.partly_lost() {
        return (theme::WARN, format!("{lost} lost"));
    }
    if cx.cameras.picture.is_none() {
        return (theme::MUTED, if health.feeds.is_empty() { "No camera" } else { "Connecting" }.to_owned());
    }
    if !cx.cameras.has_table() {
        return (theme::WARN, "Table not found".to_owned());
    }
    if health.feeds.iter().any(|feed| feed.is_frozen) {
        return (theme::WARN, "Picture frozen".to_owned());
    }
    if health.is_video_over {
        return (theme::MUTED, "Video ended".to_owned());
    }
    let seen = cx.play.summary().those(|known| matches!(known, Whereabouts::Seen | Whereabouts::PutBack(_))).len();
    let hidden = cx.play.summary().those(|known| matches!(known, Whereabouts::Remembered(_))).len();
    let text = if hidden == 0 { format!("{seen} seen") } else { format!("{seen} seen, {hidden} remembered") };
    (if health.troubling().next().is_none() && hidden <= seen { theme::GOOD } else { theme::WARN }, text)
}

/// The tools, Star, Undo and Redo, beside the last lines of the log.
pub(super) fn bottom(ui: &mut Ui, cx: &mut PlayContext<'_>) {
    ui.horizontal(|ui| {
        ui.set_height(48.0);
        ui.spacing_mut().item_spacing.x = 6.0;
        ui.spacing_mut().button_padding = vec2(10.0, 10.0);

        let tools = [Tool::Ruler, Tool::Blast, Tool::Terrain, Tool::Objectives, Tool::Anything].map(Control::Tool);
        for control in tools.into_iter().chain([Control::Star, Control::Undo, Control::Redo]) {
            control.button(ui, cx);
        }
        ui.add_space(8.0);
        recent_lines(ui, cx);
    });
}

fn recent_lines(ui: &mut Ui, cx: &mut PlayContext<'_>) {
    let whole = ui.interact(ui.available_rect_before_wrap(), ui.scope_id().with("log"), Sense::click());
    whole.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, "Log"));
    cx.on_click(whole.on_hover_cursor(egui::CursorIcon::PointingHand), Control::Panel(PlayPanel::Log));
    ui.vertical(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        for (age, (id, line)) in cx.play.summary().recent.iter().rev().enumerate().rev() {
            let line = words::attributed(cx.play.battle(), *id, line);
            let colour = if age == 0 { theme::TEXT } else { theme::MUTED };
            ui.add(Label::new(RichText::new(line).size(13.0).color(colour)).truncate().show_tooltip_when_elided(false));
        }
    });
}
