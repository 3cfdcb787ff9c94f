//! The column on the right: the cards or an open panel, and the score at its foot.

use battle::overlay::Colour;
use egui::{Align2, Area, Context, Frame, Id, Label, ProgressBar, Rect, ScrollArea, Sides, Ui, UiBuilder, pos2, vec2};
use selection::{PlayView, SideScore};

use super::context::PlayContext;
use super::{blocks, panels};
use crate::table::colour;
use crate::{theme, widgets};

/// Margins included.
pub(super) const WIDTH: f32 = 330.0;
const MARGIN: f32 = 10.0;
const SCORE_PADDING: f32 = 14.0;
/// The height of one side's name and bar in the score.
const SCORE_LINE: f32 = 35.0;

/// Shows the column over the right of `room`.
pub(super) fn show(context: &Context, room: Rect, cx: &mut PlayContext<'_>, view: &PlayView<'_>) {
    let play = cx.play;
    if let Some(panel) = play.panel().filter(|&panel| panels::is_wide(panel)) {
        return panels::float(context, room, cx, panel);
    }
    let corner = pos2(room.right() - WIDTH + MARGIN, room.top() + MARGIN);
    let size = vec2(WIDTH - 2.0 * MARGIN, room.height() - 2.0 * MARGIN);
    let cards = Area::new(Id::unique("cards")).fixed_pos(corner).constrain(false).fade_in(false).show(context, |ui| {
        ui.scope_builder(UiBuilder::new().max_rect(Rect::from_min_size(corner, size)), |ui| {
            // The bar stays in sight, since it is the only sign that a card goes on below.
            ui.spacing_mut().scroll.dormant_handle_opacity = 0.5;
            let scroll = ScrollArea::vertical().max_height(size.y).min_scrolled_height(0.0);
            scroll.id_salt((std::mem::discriminant(play.mode()), play.panel(), play.tool())).show(ui, |ui| {
                if let Some(panel) = play.panel() {
                    card(ui, |ui| panels::show(ui, cx, panel));
                }
                view.cards.iter().for_each(|blocks| card(ui, |ui| blocks::paint(ui, cx, blocks)));
            });
        });
    });
    let score_height = 2.0 * (MARGIN + SCORE_PADDING) + SCORE_LINE * view.score.len() as f32;
    if !view.score.is_empty() && cards.response.rect.bottom() + score_height < room.bottom() {
        score(context, room, &view.score);
    }
}

fn card(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    theme::card().show(ui, |ui| {
        ui.set_width(ui.available_width());
        contents(ui);
    });
}

fn score(context: &Context, room: Rect, sides: &[SideScore]) {
    let area = Area::new(Id::unique("score")).pivot(Align2::RIGHT_BOTTOM).fade_in(false);
    area.fixed_pos(room.right_bottom() - vec2(MARGIN, MARGIN)).show(context, |ui| {
        Frame::new().fill(theme::PANEL).corner_radius(12).inner_margin(SCORE_PADDING).show(ui, |ui| {
            ui.set_width(WIDTH - 2.0 * (MARGIN + SCORE_PADDING));
            ui.spacing_mut().item_spacing.y = 5.0;
            ui.spacing_mut().interact_size.y = 20.0;
            sides.iter().for_each(|side| side_score(ui, side));
        });
    });
}

fn side_score(ui: &mut Ui, &SideScore { side, ref name, left, all }: &SideScore) {
    let start = |ui: &mut Ui| {
        widgets::emblem(ui, Some(side));
        ui.add(Label::new(theme::strong(name)).truncate());
    };
    Sides::new().shrink_left().truncate().show(ui, start, |ui| ui.label(theme::muted(format!("{left} of {all} left"))));
    let bar =
        ProgressBar::new(left as f32 / all.max(1) as f32).desired_height(5.0).fill(colour(Colour::of(Some(side))));
    ui.add(bar).accessible_name(format!("What is left of {name}"));
}
