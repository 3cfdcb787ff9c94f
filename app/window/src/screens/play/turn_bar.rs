//! The bar above the table.

use battle::overlay::Icon;
use battle::{Sequel, Whereabouts};
use egui::containers::menu::MenuButton;
use egui::{Align, Button, Color32, Label, Layout, Response, RichText, Ui, vec2};
use live::Keep;
use selection::card_parts::ButtonKind;
use selection::{Banner, Intent, PlayPanel, PlayView, Tool, words};

use super::context::{Ask, PlayContext};
use super::controls::{Control, key_hint};
use crate::bricks::Brick;
use crate::route::Route;
use crate::{camera_view, input_queue, theme, widgets};

const HEIGHT: f32 = 42.0;

/// Whose go it is and what can be done next, the camera's light, recording and End turn.
pub(super) fn show(ui: &mut Ui, cx: &mut PlayContext<'_>, view: &PlayView<'_>) {
    let banner = &view.banner;
    ui.horizontal(|ui| {
        ui.set_height(HEIGHT);
        icon_menu(ui, Icon::Menu, "Menu", |ui| menu(ui, cx));
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            turn_buttons(ui, cx, banner);
            ui.spacing_mut().item_spacing.x = 2.0;
            if cx.cameras.is_recording || (cx.cameras.picture.is_some() && cx.cameras.health.is_live()) {
                record_button(ui, cx);
            } else {
                Control::Post.bar_button(ui, cx, Icon::Speech);
            }
            if !cx.cameras.health.is_live() || cx.cameras.new_photographs > 0 {
                next_photograph_button(ui, cx);
            }
            if cx.cameras.health.keep != Keep::Table {
                let button = widgets::bar_button(ui, Icon::Alert, "Keeping the room too", theme::WARN, false);
                cx.on_click(button.on_hover_text("Keep only the table"), Ask::KeepTableOnly);
            }
            invite_button(ui, cx);
            if Control::NextCamera.is_possible(cx) {
                let button = widgets::bar_button(
                    ui,
                    Icon::OtherCamera,
                    &format!("Camera {}", cx.camera + 1),
                    theme::TEXT,
                    false,
                );
                cx.on_click(button.on_hover_text("Show the next camera's picture. Key: F6"), Control::NextCamera);
            }
            let (colour, text) = camera_light(cx);
            let light = widgets::bar_button(ui, Icon::Eye, &text, colour, false);
            let light = light.on_hover_text("Roll call and camera").accessible_name(format!("Camera: {text}"));
            cx.on_click(light, Control::Panel(PlayPanel::RollCall));
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                if banner.side.is_some() {
                    widgets::sized_emblem(ui, cx.play.game(), banner.side, 34.0);
                }
                ui.add_space(6.0);
                ui.vertical(|ui| {
                    ui.spacing_mut().item_spacing.y = 0.0;
                    ui.add(Label::new(theme::heading(&banner.text)).truncate());
                    // One instruction at a time.
                    let next =
                        if view.tutorial.is_some() { "Follow the tutorial, under the table." } else { &banner.next };
                    ui.add(Label::new(RichText::new(next).size(13.5).color(theme::ACCENT)).truncate());
                });
            });
        });
    });
}

fn icon_menu(ui: &mut Ui, icon: Icon, name: &str, contents: impl FnOnce(&mut Ui)) {
    let button = Button::new(RichText::new(icon.to_string()).size(22.0)).frame_when_inactive(false);
    MenuButton::from_button(button).ui(ui, contents).0.on_hover_text(name).accessible_name(name);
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
    const VIEW: [Control; 10] = [
        Control::Map,
        Control::WatchWindow,
        Control::Grid,
        Control::Names,
        Control::Odds,
        Control::Tags,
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
        for panel in [PlayPanel::RollCall, PlayPanel::Settings, PlayPanel::Help] {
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
    let brick = if quiet.is_empty() && cx.play.is_idle() { Brick::new } else { Brick::waiting };
    let mut heed = |response: Response, button: &selection::card_parts::Button| {
        // A double click moves the battle on once. Quick clicks on the quiet button step through the pieces.
        if button.kind == ButtonKind::Quiet || !input_queue::is_repeat(&response.ctx) {
            cx.on_click(widgets::helped(response, button.help), Intent::clone(&button.intent));
        }
    };
    for button in framed {
        let response = match button.kind {
            ButtonKind::Primary => {
                let key = if *button.intent == Intent::EndTurn { Control::EndTurn.legend() } else { "" };
                ui.add(brick(theme::strong(&button.label)).min_size(vec2(128.0, 34.0)).key(key_hint(key)))
                    .accessible_name(&button.label)
            }
            _ => widgets::secondary(ui, &button.label),
        };
        heed(response, button);
    }
    ui.spacing_mut().item_spacing.x = 0.0;
    ui.spacing_mut().button_padding.x = 8.0;
    if !banner.menu.is_empty() {
        icon_menu(ui, Icon::More, "Other orders", |ui| {
            banner.menu.iter().for_each(|button| heed(ui.button(&button.label), button))
        });
    }
    quiet.into_iter().for_each(|button| heed(widgets::quiet(ui, &button.label), button));
}

fn next_photograph_button(ui: &mut Ui, cx: &mut PlayContext<'_>) {
    let (name, colour) = match cx.cameras.new_photographs {
        0 => ("Next photo".to_owned(), theme::TEXT),
        count => (words::counted(count, "new photo"), theme::ACCENT),
    };
    let button = widgets::bar_button(ui, Icon::Camera, &name, colour, false);
    cx.on_click(button.on_hover_text("Or drop or paste it here. Key: F3"), Control::NextPhotograph);
}

fn invite_button(ui: &mut Ui, cx: &mut PlayContext<'_>) {
    let (text, colour) = if cx.sharing.invite().is_some() { ("Sharing", theme::GOOD) } else { ("Invite", theme::TEXT) };
    let response = widgets::bar_button(ui, Icon::Phone, text, colour, false);
    let response = response.on_hover_text("Phones as remotes, and a view for a TV. Key: F2");
    cx.on_click(response.accessible_name("Invite"), Control::Panel(PlayPanel::Invite));
}

fn record_button(ui: &mut Ui, cx: &mut PlayContext<'_>) {
    let (colour, text, name) = match cx.cameras.is_recording {
        true if cx.cameras.health.keeps_nothing() => (theme::WARN, "Recording paused", "Stop recording"),
        true => (theme::BAD, "Recording", "Stop recording"),
        false => (theme::TEXT, "Record", "Record"),
    };
    cx.on_click(widgets::bar_button(ui, Icon::Record, text, colour, false).accessible_name(name), Control::Record);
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
