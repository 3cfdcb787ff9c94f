//! The tutorial's lesson, in a strip under the table.

use egui::{Align, Label, Layout, Panel, RichText, Sense, Ui, vec2};
use selection::TutorialView;
use selection::card_parts::Block;

use super::blocks;
use super::context::PlayContext;
use crate::{bricks, theme};

const HEIGHT: f32 = 62.0;
const TITLE_WIDTH: f32 = 190.0;

pub(super) fn show(ui: &mut Ui, cx: &mut PlayContext<'_>, lesson: &TutorialView) {
    let strip = Panel::bottom("lesson").exact_size(HEIGHT).frame(theme::bar().fill(theme::CONTROL));
    strip.show(ui, |ui| {
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            ui.vertical(|ui| {
                ui.set_width(TITLE_WIDTH);
                ui.label(theme::heading(lesson.title));
                progress(ui, lesson.progress);
            });
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                blocks::paint(ui, cx, &Vec::from_iter(lesson.buttons.iter().rev().cloned().map(Block::from)));
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                    ui.add(Label::new(RichText::new(lesson.text).size(16.0)).wrap());
                });
            });
        });
    });
}

/// A row of bricks, one for each lesson, that is built up as they are done.
fn progress(ui: &mut Ui, (number, count): (usize, usize)) {
    let (rect, response) = ui.allocate_exact_size(vec2(24.0 * count as f32, 12.0), Sense::hover());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Label, true, format!("Lesson {number} of {count}")));
    for index in 0..count {
        let brick = egui::Rect::from_min_size(rect.min + vec2(24.0 * index as f32, 3.0), vec2(22.0, 9.0));
        let colour = if index < number { theme::TEXT } else { theme::PANEL };
        ui.painter().rect_filled(brick, 1.0, colour);
        bricks::studs(ui.painter(), brick, colour);
    }
}
