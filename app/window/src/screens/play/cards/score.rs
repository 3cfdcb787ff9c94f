//! How much is left of each side, at the foot of the column while nothing is in hand.

use battle::overlay::Colour;
use egui::{Align2, Area, Context, Frame, Id, Label, ProgressBar, Rect, Sides, Ui, vec2};
use rules::{Game, Kind, Side, SideId};

use super::{COLUMN, MARGIN};
use crate::table::colour;
use crate::{theme, widgets};

const PADDING: f32 = 14.0;

pub(super) fn height(game: &Game) -> f32 {
    2.0 * (MARGIN + PADDING) + 35.0 * game.sides().count() as f32
}

pub(super) fn show(context: &Context, room: Rect, game: &Game) {
    let area = Area::new(Id::unique("score")).pivot(Align2::RIGHT_BOTTOM).fade_in(false);
    area.fixed_pos(room.right_bottom() - vec2(MARGIN, MARGIN)).show(context, |ui| {
        Frame::new().fill(theme::PANEL).corner_radius(12).inner_margin(PADDING).show(ui, |ui| {
            ui.set_width(COLUMN - 2.0 * (MARGIN + PADDING));
            ui.spacing_mut().item_spacing.y = 5.0;
            ui.spacing_mut().interact_size.y = 20.0;
            game.sides().for_each(|(id, side)| line(ui, game, id, side));
        });
    });
}

fn line(ui: &mut Ui, game: &Game, id: SideId, side: &Side) {
    let pieces = || game.pieces().filter(|piece| piece.side == Some(id) && piece.kind != Kind::Object);
    let (left, all) = (pieces().filter(|piece| piece.is_alive()).count(), pieces().count());
    let name = |ui: &mut Ui| {
        widgets::emblem(ui, Some(id));
        ui.add(Label::new(theme::strong(&side.name)).truncate());
    };
    Sides::new().shrink_left().truncate().show(ui, name, |ui| ui.label(theme::muted(format!("{left} of {all} left"))));
    let bar = ProgressBar::new(left as f32 / all.max(1) as f32).desired_height(5.0).fill(colour(Colour::of(Some(id))));
    ui.add(bar).accessible_name(format!("What is left of {}", side.name));
}
