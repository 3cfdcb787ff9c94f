//! The tape measure.

use battle::overlay::{Colour, Overlay};
use rules::Game;
use tabletop::{Inches, Measured, Point};

use crate::card_parts::{Block, Ink, TextSize, note, text};
use crate::{PlayState, Pointer, words};

/// Ends that differ in height by more than this are measured along the ground too.
const NOTICEABLE_RISE: Inches = Inches(0.5);

/// Its ends stay on the pieces that they were put on.
#[derive(Default)]
pub(crate) struct Ruler {
    from: Option<Pointer>,
    to: Option<Pointer>,
}

impl Ruler {
    pub(crate) fn between(from: &Pointer, to: &Pointer) -> Self {
        Self { from: Some(*from), to: Some(*to) }
    }

    pub(crate) fn click(&mut self, pointer: &Pointer) {
        match (self.from, self.to) {
            (Some(_), None) => self.to = Some(*pointer),
            _ => *self = Self { from: Some(*pointer), to: None },
        }
    }

    pub(crate) fn draw(&self, overlay: &mut Overlay, play: &PlayState, pointer: &Pointer) {
        if let Some((from, to, length)) =
            self.from.and_then(|from| measure(play.game(), &from, self.to.as_ref().unwrap_or(pointer)))
        {
            overlay.ruler(from, to, &play.length(length.value), Colour::WHITE);
        } else if let Some(start) = self.from.and_then(|from| from.spot) {
            overlay.label(start, "From here", Colour::WHITE);
        }
    }

    pub(super) fn card(&self, play: &PlayState) -> Vec<Block> {
        let mut card = Vec::new();
        if let Some((from, to, length)) = self.from.zip(self.to).and_then(|(from, to)| measure(play.game(), &from, &to))
        {
            card.push(text(TextSize::Large, Ink::Accent, words::measured(play.game(), length)));
            if (from.z - to.z).abs() > NOTICEABLE_RISE {
                let level = format!("{} along the ground", play.length(from.plan_distance(to)));
                card.push(text(TextSize::Small, Ink::Plain, level));
            }
        }
        let how = if play.seat().is_some() {
            "Tap one end, and then the other."
        } else {
            "Click or drag from one end to the other."
        };
        card.push(note(format!("{how} An end on a piece measures from its feet or its hull.")));
        card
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
