//! Words and dice on a plate, tied to a spot on the table.

use serde::Serialize;
use tabletop::{Inches, Point};

use super::{Colour, Drawing, Overlay, Rect, Viewport};

/// Longer text is cut short.
const MOST_CHARACTERS: usize = 44;

/// A round patch of the table.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(super) struct Attachment {
    pub(super) at: Point,
    pub(super) radius: Inches,
}

impl From<Point> for Attachment {
    fn from(at: Point) -> Self {
        Self { at, radius: Inches::ZERO }
    }
}

/// Who gets the better place, from the first to choose. A label with no place left is not drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub(super) enum Rank {
    Outcome,
    /// A piece's number in the grid.
    Number,
    Measure,
    Dice,
    Target,
    Badge,
    Name,
    Guide,
    /// The name of a square of the grid.
    Square,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub(super) enum Span {
    Text(String, Colour),
    Die { sides: i32, face: u16 },
}

impl Span {
    /// One line of `text`, whatever was typed.
    pub(super) fn text(text: &str, colour: Colour) -> Self {
        let mut characters = text.trim().chars().map(|one| if one.is_control() { ' ' } else { one });
        let mut line: String = characters.by_ref().take(MOST_CHARACTERS).collect();
        line.extend(characters.next().map(|_| '…'));
        Self::Text(line, colour)
    }

    fn size(&self, em: f32, view: &Viewport<'_>) -> [f32; 2] {
        match self {
            Self::Text(text, _) => [(view.measure)(text, em), em * 1.2],
            Self::Die { .. } => [em * 1.9; 2],
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub(super) struct Label {
    pub(super) attachment: Attachment,
    pub(super) rank: Rank,
    pub(super) rows: Vec<Vec<Span>>,
    pub(super) plate: Colour,
    pub(super) opacity: f32,
    /// Enlarges it as it is painted, without moving its neighbours.
    pub(super) swell: f32,
}

impl Label {
    pub(super) fn new(attachment: impl Into<Attachment>, rank: Rank, rows: Vec<Vec<Span>>) -> Self {
        Self { attachment: attachment.into(), rank, rows, plate: Colour::INK.faded(0.9), opacity: 1.0, swell: 1.0 }
    }

    /// The size of its text at scale 1.
    fn em(&self) -> f32 {
        match self.rank {
            Rank::Outcome => 26.0,
            Rank::Measure => 15.0,
            Rank::Dice | Rank::Target => 14.0,
            Rank::Name | Rank::Badge | Rank::Guide | Rank::Number => 12.0,
            Rank::Square => 10.0,
        }
    }

    pub(super) fn size(&self, view: &Viewport<'_>) -> [f32; 2] {
        let em = self.em() * view.scale;
        let rows = self.rows.iter().map(|row| row_size(row, em, view));
        let [width, height] = rows.fold([0.0_f32; 2], |all, row| [all[0].max(row[0]), all[1] + row[1]]);
        [width + em * 0.8, height]
    }

    pub(super) fn paint(&self, place: Rect, view: &Viewport<'_>, drawing: &mut Drawing) {
        let em = self.em() * view.scale;
        let centre = place.centre();
        let swollen = |spot: [f32; 2]| [0, 1].map(|axis| centre[axis] + (spot[axis] - centre[axis]) * self.swell);
        let plate = Rect { min: swollen(place.min), max: swollen(place.max) };
        if self.rank == Rank::Outcome {
            drawing.plate(plate.grown(em * 0.07), em * 0.37, Colour::INK.faded(0.8 * self.opacity));
        }
        drawing.plate(plate, em * 0.3, self.plate.faded(self.opacity));
        let mut top = place.min[1];
        for row in &self.rows {
            let height = row_size(row, em, view)[1];
            let mut left = place.min[0] + em * 0.4;
            for span in row {
                let width = span.size(em, view)[0];
                let at = swollen([left + width / 2.0, top + height / 2.0]);
                match span {
                    Span::Text(text, colour) => drawing.text(at, text, em * self.swell, colour.faded(self.opacity)),
                    Span::Die { sides, face } => drawing.die(at, width * self.swell, *sides, *face, self.opacity),
                }
                left += width + em * GAP;
            }
            top += height;
        }
    }
}

/// Between spans, in ems.
const GAP: f32 = 0.35;

fn row_size(row: &[Span], em: f32, view: &Viewport<'_>) -> [f32; 2] {
    let spans = row.iter().map(|span| span.size(em, view));
    let [width, height] =
        spans.fold([-em * GAP, 0.0_f32], |all, span| [all[0] + span[0] + em * GAP, all[1].max(span[1])]);
    [width, height * 1.22]
}

impl Overlay {
    /// A few words beside a spot.
    pub fn label(&mut self, at: Point, text: &str, colour: Colour) -> &mut Self {
        self.say(at, Rank::Target, text, colour)
    }

    pub(super) fn say(
        &mut self,
        attachment: impl Into<Attachment>,
        rank: Rank,
        text: &str,
        colour: Colour,
    ) -> &mut Self {
        if !text.trim().is_empty() {
            self.labels.push(Label::new(attachment, rank, vec![vec![Span::text(text, colour)]]));
        }
        self
    }
}
