//! The layout that the screens round a battle share: their header, side panel, rows and cards.

mod file;

use std::fmt::Display;
use std::path::Path;
use std::process::{Command, Stdio};

use egui::{Align, CentralPanel, Frame, Label, Layout, Panel, RichText, ScrollArea, Stroke, Ui, vec2};
use selection::words;

pub(crate) use file::{FileField, Wanted, dropped_file, typed_path};

use crate::bricks::Baseplate;
use crate::{theme, widgets};

const LABEL_WIDTH: f32 = 104.0;

/// Which of a header's own buttons was pressed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum HeaderButton {
    Back,
    Next,
}

/// The bar at the top of a screen.
pub(crate) struct HeaderBar<'a> {
    /// The label of the button that goes back.
    pub(crate) back: &'a str,
    pub(crate) title: &'a str,
    /// The label of the button that goes on; empty for none.
    pub(crate) next: &'a str,
    /// Why that button cannot be pressed, if it cannot.
    pub(crate) why_disabled: Option<&'a str>,
}

impl HeaderBar<'_> {
    /// Shows it, with `middle` after the title.
    pub(crate) fn show(&self, ui: &mut Ui, middle: impl FnOnce(&mut Ui)) -> Option<HeaderButton> {
        let mut pressed = None;
        Panel::top("header").frame(theme::bar()).show(ui, |ui| {
            ui.allocate_ui_with_layout(vec2(ui.available_width(), 34.0), Layout::right_to_left(Align::Center), |ui| {
                if !self.next.is_empty() {
                    let next = ui.add_enabled(self.why_disabled.is_none(), widgets::primary_button(self.next));
                    pressed = next
                        .on_disabled_hover_text(self.why_disabled.unwrap_or_default())
                        .clicked()
                        .then_some(HeaderButton::Next);
                }
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                    if widgets::quiet(ui, &format!("‹ {}", self.back)).accessible_name(self.back).clicked() {
                        pressed = Some(HeaderButton::Back);
                    }
                    ui.label(theme::heading(self.title));
                    ui.add_space(12.0);
                    middle(ui);
                });
            });
        });
        pressed
    }
}

/// The panel beside the table.
pub(crate) fn side() -> Panel {
    Panel::right("side").resizable(false).exact_size(400.0).frame(theme::bar().inner_margin(16))
}

/// The panel beside the table, scrolling.
pub(crate) fn side_panel<R>(ui: &mut Ui, name: &str, contents: impl FnOnce(&mut Ui) -> R) -> R {
    side().show(ui, |ui| ScrollArea::vertical().id_salt(name).auto_shrink(false).show(ui, contents).inner).inner
}

/// The rest of the window, with no margin: the place for the table.
pub(crate) fn centre<R>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> R) -> R {
    let on_baseplate = |ui: &mut Ui| {
        Baseplate::backdrop(ui.ctx()).fill(ui.painter(), ui.max_rect());
        contents(ui)
    };
    CentralPanel::no_frame().show(ui, on_baseplate).inner
}

/// The rest of the window, as a scrolling column in the middle that is no wider than `width`.
pub(crate) fn page<R>(ui: &mut Ui, width: f32, contents: impl FnOnce(&mut Ui) -> R) -> R {
    let column = |ui: &mut Ui| {
        let side = ((ui.available_width() - width) / 2.0).max(24.0);
        let inner = egui::UiBuilder::new().max_rect(ui.available_rect_before_wrap().shrink2(vec2(side, 0.0)));
        let padded = |ui: &mut Ui| Frame::new().inner_margin(egui::Margin::symmetric(0, 20)).show(ui, contents).inner;
        ui.scope_builder(inner, padded).inner
    };
    centre(ui, |ui| ScrollArea::vertical().auto_shrink(false).show(ui, column).inner)
}

/// A card as wide as its column, with a bright edge when it is `chosen`.
pub(crate) fn card<R>(ui: &mut Ui, chosen: bool, contents: impl FnOnce(&mut Ui) -> R) -> R {
    let edge = Stroke::new(1.0, if chosen { theme::TEXT } else { theme::LINE });
    let wide = |ui: &mut Ui| {
        ui.take_available_width();
        ui.vertical(contents).inner
    };
    theme::card().stroke(edge).inner_margin(12).show(ui, wide).inner
}

/// One of several things to pick, with a sentence about it. Returns whether it was picked.
pub(crate) fn option(ui: &mut Ui, chosen: bool, name: &str, about: &str) -> bool {
    let contents = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        let clicked = ui.radio(chosen, theme::strong(name)).clicked();
        ui.add(Label::new(theme::muted(about)).wrap().selectable(false));
        clicked
    };
    let whole = ui.scope(|ui| card(ui, chosen, contents));
    whole.inner || (ui.rect_contains_pointer(whole.response.rect) && ui.input(|input| input.pointer.primary_clicked()))
}

/// A label, and beside it the controls that it names.
pub(crate) fn row<R>(ui: &mut Ui, label: &str, contents: impl FnOnce(&mut Ui) -> R) -> R {
    let row = |ui: &mut Ui| {
        ui.allocate_ui_with_layout(vec2(LABEL_WIDTH, 30.0), Layout::left_to_right(Align::Center), |ui| {
            ui.set_min_width(LABEL_WIDTH);
            ui.label(theme::muted(label));
        });
        ui.name_inputs(label, contents)
    };
    ui.horizontal(row).inner
}

/// A labelled line of text that fills its row.
pub(crate) fn text_row(ui: &mut Ui, label: &str, hint: &str, text: &mut String) -> egui::Response {
    row(ui, label, |ui| widgets::text_box(ui, label, hint, text, ui.available_width().min(320.0)))
}

/// Says that all is well.
pub(crate) fn good(ui: &mut Ui, text: impl Display) {
    say(ui, text, theme::GOOD);
}

/// Says that something needs a look.
pub(crate) fn warning(ui: &mut Ui, text: impl Display) {
    say(ui, text, theme::WARN);
}

/// Says what is wrong.
pub(crate) fn problem(ui: &mut Ui, text: impl Display) {
    say(ui, text, theme::BAD);
}

fn say(ui: &mut Ui, text: impl Display, colour: egui::Color32) {
    ui.add(Label::new(RichText::new(words::sentence(&text.to_string())).color(colour)).wrap());
}

/// Opens a file or a folder in the program that the system keeps for it.
pub(crate) fn reveal(path: &Path) -> Result<(), String> {
    let opener = match std::env::consts::OS {
        "macos" => "open",
        "windows" => "explorer",
        _ => "xdg-open",
    };
    let failed = |cause| format!("{opener} could not be run ({cause}); open {} yourself", path.display());
    let whole = std::path::absolute(path).map_err(failed)?;
    let mut child = Command::new(opener).arg(whole).stdin(Stdio::null()).spawn().map_err(failed)?;
    std::thread::spawn(move || child.wait());
    Ok(())
}
