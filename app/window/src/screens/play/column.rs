//! The column of cards, or an open panel. It floats over the table, on the side where it hides least.

use battle::overlay::Livery;
use egui::{Area, Color32, Context, Id, Rect, ScrollArea, Stroke, Ui, UiBuilder, pos2, vec2};
use rules::Piece;
use selection::{Cache, PlayState, PlayView};

use super::context::PlayContext;
use super::{blocks, panels};
use crate::table::{Mapping, colour};
use crate::{bricks, theme};

/// Margins included.
pub(super) const WIDTH: f32 = 330.0;
const MARGIN: f32 = 8.0;
/// How much worse it is to hide a piece that acts, and one that could be attacked, than any other.
const WEIGHTS: [u32; 2] = [1000, 20];

#[derive(Default)]
pub(super) struct Column {
    is_left: bool,
    /// Where it was in the last frame.
    rect: Option<Rect>,
    /// How much it would hide on the right and on the left.
    hidden: Cache<(u64, Mapping), [u32; 2]>,
}

impl Column {
    /// Shows it over `room`, and returns what it covers.
    pub(super) fn show(
        &mut self,
        context: &Context,
        (room, mapping): (Rect, Option<&Mapping>),
        cx: &mut PlayContext<'_>,
        view: &PlayView<'_>,
    ) -> Option<Rect> {
        let play = cx.play;
        if let Some(panel) = play.panel().filter(|&panel| panels::is_wide(panel)) {
            return Some(panels::float(context, room, cx, panel));
        }
        if view.cards.is_empty() && play.panel().is_none() {
            (self.is_left, self.rect) = (false, None);
            return None;
        }
        // It never moves from under the pointer.
        let is_pointed_at = self.rect.zip(context.pointer_hover_pos()).is_some_and(|(rect, at)| rect.contains(at));
        if let Some(mapping) = mapping.filter(|_| !is_pointed_at) {
            let costs = || [false, true].map(|is_left| hidden(play, mapping, place(room, is_left)));
            let hidden = self.hidden.get((play.version(), mapping.clone()), costs);
            self.is_left ^= hidden[usize::from(!self.is_left)] < hidden[usize::from(self.is_left)];
        }
        let place = place(room, self.is_left);
        let edge =
            if view.breaks_rules { theme::WARN } else { colour(Livery::of(play.game(), play.side_in_hand()).colour) };
        let area = Area::new(Id::unique("cards")).fixed_pos(place.min).constrain(false).fade_in(false);
        let cards = area.show(context, |ui| {
            ui.scope_builder(UiBuilder::new().max_rect(place), |ui| {
                // The bar stays in sight, since it is the only sign that a card goes on below.
                ui.spacing_mut().scroll.dormant_handle_opacity = 0.5;
                let scroll = ScrollArea::vertical().max_height(place.height()).min_scrolled_height(0.0);
                scroll.id_salt((std::mem::discriminant(play.mode()), play.panel(), play.tool())).show(ui, |ui| {
                    if let Some(panel) = play.panel() {
                        card(ui, theme::LINE, |ui| panels::show(ui, cx, panel));
                    }
                    view.cards.iter().for_each(|blocks| card(ui, edge, |ui| blocks::paint(ui, cx, blocks)));
                });
            });
        });
        self.rect = Some(cards.response.rect);
        self.rect
    }
}

fn place(room: Rect, is_left: bool) -> Rect {
    let left = if is_left { room.left() } else { room.right() - WIDTH };
    Rect::from_min_size(pos2(left, room.top()), vec2(WIDTH, room.height())).shrink(MARGIN)
}

fn hidden(play: &PlayState, mapping: &Mapping, place: Rect) -> u32 {
    let (attention, place) = (play.attention(), place.expand(2.0 * MARGIN));
    let is_under =
        |piece: &&Piece| piece.at().and_then(|at| mapping.to_screen(at)).is_some_and(|at| place.contains(at));
    let weight =
        |piece: &Piece| match [&attention.cast, &attention.targets].iter().position(|it| it.contains(&piece.id)) {
            Some(rank) => WEIGHTS[rank],
            None => piece.is_alive().into(),
        };
    play.game().pieces().filter(is_under).map(weight).sum()
}

/// A brick with an `edge` and studs of this colour.
fn card(ui: &mut Ui, edge: Color32, contents: impl FnOnce(&mut Ui)) {
    ui.add_space(bricks::STUD_HEIGHT);
    let card = theme::card().stroke(Stroke::new(2.0, edge)).inner_margin(13).show(ui, |ui| {
        ui.set_width(ui.available_width());
        contents(ui);
    });
    bricks::studs(ui.painter(), card.response.rect, edge);
}
