//! One thing to cut out: a tag in its white margin, with a label along its front edge.

use calibration::{Table, TagRole};
use tabletop::{Inches, Millimetres, TagId};
use vision::{TagCells, tag_cells};

use super::canvas::{At, BLACK, Canvas, HAIRLINE, Type};
use super::font::Font;
use super::{Ids, PrintError, Sheets};

/// The distance from one stud to the next.
pub(super) const STUD: f32 = 8.0;
/// The narrowest side margin. Only white and a cut line come this near the paper's edge.
pub(super) const LEAST_MARGIN: f32 = 4.3;
/// Fits between two studs.
const TONGUE_WIDTH: f32 = 3.0;
/// Keeps the cut line out of the tag's white margin.
const CLEARANCE: f32 = 2.0 * HAIRLINE;
/// Leaves room for a label.
const LEAST_WIDTH: f32 = 3.0 * STUD;
const SMALLEST: Millimetres = Millimetres(8.0);

pub(super) struct Cutout {
    pub(super) id: TagId,
    pub(super) role: TagRole,
    /// The side of the black square.
    pub(super) side: f32,
    cells: TagCells,
    caption: String,
    tongues: bool,
}

impl Cutout {
    pub(super) fn new(id: TagId, sheets: &Sheets) -> Result<Self, PrintError> {
        let table = &sheets.table;
        let (Some(size), Some(cells)) = (table.tag_size(id), tag_cells(table.family(), id)) else {
            return Err(PrintError::UnknownId { id, known: Ids::of(table) });
        };
        let room = sheets.paper.size().0.min(210.0) - 2.0 * (LEAST_MARGIN + CLEARANCE);
        let largest = Millimetres((f64::from(room) * (cells.side() - 2) as f64 / cells.side() as f64).floor());
        if !(SMALLEST..=largest).contains(&size) {
            return Err(PrintError::Size { id, size, smallest: SMALLEST, largest });
        }
        let role = TagRole::of(id, table);
        let caption = match role {
            TagRole::Anchor => place(id, table),
            TagRole::Token => "blast".to_owned(),
            TagRole::Figure | TagRole::Vehicle => String::new(),
        };
        Ok(Self { id, role, side: size.0 as f32, cells, caption, tongues: sheets.cards && role >= TagRole::Figure })
    }

    pub(super) fn size(&self) -> At {
        let tongues = if self.tongues { STUD } else { 0.0 };
        (self.square().max(LEAST_WIDTH), tongues + self.label_height() + self.square())
    }

    /// Draws from the top left corner.
    pub(super) fn draw(&self, canvas: &mut Canvas) {
        let (width, height) = self.size();
        let top = height - self.square() - self.label_height();
        let mut outline = vec![(0.0, top)];
        if self.tongues {
            outline.extend(tongues(width / 2.0));
        }
        outline.extend([(width, top), (width, height), (0.0, height), (0.0, top)]);
        canvas.dashes(&outline);
        let scale = self.label_height() / STUD;
        canvas.within((0.0, top), scale, |canvas| self.label(canvas, width / scale));
        canvas.tag(((width - self.side) / 2.0, height - (self.square() + self.side) / 2.0), self.side, self.cells);
    }

    /// The side of the tag with its white margin and the clearance.
    fn square(&self) -> f32 {
        self.side * self.cells.side() as f32 / (self.cells.side() - 2) as f32 + 2.0 * CLEARANCE
    }

    /// On a base, the label covers the empty row of studs between the tag and the figure.
    fn label_height(&self) -> f32 {
        if self.role == TagRole::Anchor && self.side >= 50.0 { 1.5 * STUD } else { STUD }
    }

    /// An arrow, a number and a caption, on a strip one stud high.
    fn label(&self, canvas: &mut Canvas, width: f32) {
        let (number, small, baseline) = (self.id.to_string(), Type::NOTE, 6.3);
        let (digits, inset) = (Type(Font::Bold, 6.4, BLACK), if width > 60.0 { 6.7 } else { 1.6 });
        canvas.arrow((inset + 1.8, 1.6), baseline - 1.6);
        canvas.text((inset + 4.0, baseline), small, "front");
        canvas.ending_at((width - inset, baseline), digits, &number);
        let end = width - inset - digits.width(&number) - 2.0;
        if end - small.width(&self.caption) > inset + 12.0 {
            canvas.ending_at((end, baseline), small, &self.caption);
        }
    }
}

/// The edge of two tongues that reach a stud's length up the page, a stud to each side of `centre`.
pub(super) fn tongues(centre: f32) -> impl Iterator<Item = At> {
    [centre - STUD, centre + STUD].into_iter().flat_map(|middle| {
        let (left, right) = (middle - TONGUE_WIDTH / 2.0, middle + TONGUE_WIDTH / 2.0);
        [(left, STUD), (left, 0.0), (right, 0.0), (right, STUD)]
    })
}

/// Where an anchor lies, in words.
fn place(id: TagId, table: &Table) -> String {
    let at = table.anchor(id).map(|anchor| anchor.pose.at).unwrap_or_default();
    let third = |at: Inches, side: Inches| ((3.0 * at.0 / side.0) as usize).min(2);
    let places = [
        ["near left corner", "near edge", "near right corner"],
        ["left edge", "middle", "right edge"],
        ["far left corner", "far edge", "far right corner"],
    ];
    format!("anchor, {}", places[third(at.y, table.size().depth)][third(at.x, table.size().width)])
}
