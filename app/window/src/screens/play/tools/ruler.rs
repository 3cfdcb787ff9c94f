//! The tape measure.

use battle::overlay::{Colour, Overlay};
use egui::Ui;
use rules::Game;
use tabletop::{Inches, Measured, Point};

use crate::screens::play::desk::Desk;
use crate::screens::play::pointer::Pointer;
use crate::{theme, widgets, words};

/// Its ends stay on the pieces that they were put on.
#[derive(Default)]
pub(super) struct Ruler {
    from: Option<Pointer>,
    to: Option<Pointer>,
}

impl Ruler {
    pub(super) fn between(from: &Pointer, to: &Pointer) -> Self {
        Self { from: Some(*from), to: Some(*to) }
    }

    pub(super) fn click(&mut self, pointer: &Pointer) {
        match (self.from, self.to) {
            (Some(_), None) => self.to = Some(*pointer),
            _ => *self = Self { from: Some(*pointer), to: None },
        }
    }

    pub(super) fn draw(&self, overlay: &mut Overlay, desk: &Desk<'_>, pointer: &Pointer) {
        if let Some((from, to, length)) =
            self.from.and_then(|from| measure(desk.game, &from, self.to.as_ref().unwrap_or(pointer)))
        {
            overlay.ruler(from, to, &desk.length(length.value), Colour::WHITE);
        }
    }

    pub(super) fn card(&self, ui: &mut Ui, desk: &Desk<'_>) {
        if let Some((from, to, length)) = self.from.zip(self.to).and_then(|(from, to)| measure(desk.game, &from, &to)) {
            ui.add(
                egui::Label::new(theme::heading(words::measured(desk.game, length)).size(23.0).color(theme::ACCENT))
                    .wrap(),
            );
            if (from.z - to.z).abs() > Inches(0.5) {
                widgets::remark(ui, format!("{} along the ground", desk.length(from.plan_distance(to))), theme::TEXT);
            }
        }
        widgets::note(
            ui,
            "Click or drag from one end to the other. An end on a piece measures from its feet or its hull.",
        );
    }
}

/// The ends of the line between two things, and its length.
fn measure(game: &Game, from: &Pointer, to: &Pointer) -> Option<(Point, Point, Measured)> {
    let [first, second] = [from, to].map(|end| end.piece.and_then(|piece| game.piece(piece)));
    let (start, end) = match (first, second) {
        (Some(first), Some(second)) if first.id != second.id => first.line_to(second)?,
        (Some(first), None) => (first.nearest(to.spot?)?, to.spot?),
        (None, Some(second)) => (from.spot?, second.nearest(from.spot?)?),
        _ => (from.spot?, to.spot?),
    };
    let [own, other] =
        [first, second].map(|piece| piece.and_then(|piece| piece.placement).map_or(0.0, |place| place.error.0));
    Some((start, end, Measured { value: start.distance(end), error: Inches(own.hypot(other)) }))
}
