//! The column on the right: the cards or an open panel, and the score at its foot.

use egui::{Area, Context, Id, Rect, ScrollArea, Ui, UiBuilder, pos2, vec2};
use selection::PlayView;

use super::context::PlayContext;
use super::{blocks, panels, score};
use crate::theme;

/// Margins included.
pub(super) const WIDTH: f32 = 330.0;
const MARGIN: f32 = 10.0;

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
    if !view.score.is_empty() {
        let free = Rect::from_min_max(pos2(corner.x, cards.response.rect.bottom() + MARGIN), corner + size);
        score::show(context, free, &view.score);
    }
}

fn card(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    theme::card().show(ui, |ui| {
        ui.set_width(ui.available_width());
        contents(ui);
    });
}
