//! One thing to cut out: a tag in its white margin, with a label along its front edge.

use calibration::{Table, TagRole};
use tabletop::{Inches, Millimetres, STUD_PITCH, TagId};
use vision::{TagCells, tag_cells};

use super::canvas::{At, BLACK, Canvas, HAIRLINE, MIDDLE, Type};
use super::font::Font;
use super::{Ids, Owner, PrintError, Sheets};
use crate::paint::Typesetter;

/// The distance from one stud to the next.
pub(super) const STUD: f32 = STUD_PITCH.0 as f32;
/// The narrowest side margin. Only white and a cut line come this near the paper's edge.
pub(super) const LEAST_MARGIN: f32 = 4.3;
/// Fits between two studs.
const TONGUE_WIDTH: f32 = 3.0;
/// Keeps the cut line out of the tag's white margin.
const CLEARANCE: f32 = 2.0 * HAIRLINE;
/// A label with the word "front" needs this width, and a paper base this: two studs for the feet and one for each flap.
const WORDY_WIDTH: f32 = 3.0 * STUD;
const PAPER_BASE_WIDTH: f32 = 4.0 * STUD;
/// The narrowest cut-out, which has room for an arrow and a number.
const LEAST_WIDTH: f32 = 2.0 * STUD;
const SMALLEST: Millimetres = Millimetres(8.0);

/// How a figure's tag is fixed to it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Base {
    /// It is stuck to a tile at the back of a plate.
    #[default]
    Tile,
    /// It has two tongues, which are pinned under a plate. So has a vehicle's.
    Card,
    /// It is its own base, with two flaps that fold up round the figure's legs.
    Paper,
}

pub(super) struct Cutout {
    pub(super) id: TagId,
    pub(super) role: TagRole,
    /// The side of the black square.
    pub(super) side: f32,
    cells: TagCells,
    caption: String,
    owner: Option<Owner>,
    pub(super) base: Base,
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
        let base = match (sheets.base, role) {
            (Base::Card, TagRole::Figure | TagRole::Vehicle) | (Base::Paper, TagRole::Figure) => sheets.base,
            _ => Base::Tile,
        };
        Ok(Self { id, role, side: size.0 as f32, cells, caption, owner: sheets.owners.get(&id).cloned(), base })
    }

    pub(super) fn size(&self) -> At {
        let (least, front) = match self.base {
            Base::Tile => (LEAST_WIDTH, 0.0),
            Base::Card => (WORDY_WIDTH, STUD),
            Base::Paper => (PAPER_BASE_WIDTH, STUD),
        };
        (self.square().max(least), front + self.label_height() + self.square())
    }

    /// The studs along each side of the tile that it fills.
    pub(super) fn studs(&self) -> u8 {
        (self.square() / STUD).round() as u8
    }

    /// Draws from the top left corner, but for the four straight cuts round it, which it shares with its neighbours.
    pub(super) fn draw(&self, canvas: &mut Canvas, typesetter: &Typesetter) {
        let (width, height) = self.size();
        let top = height - self.square() - self.label_height();
        match self.base {
            Base::Tile => {}
            Base::Card => {
                canvas.dashes(&[vec![(0.0, top)], tongues(width / 2.0).collect(), vec![(width, top)]].concat())
            }
            Base::Paper => flaps(canvas, width),
        }
        let scale = self.label_height() / STUD;
        canvas.within((0.0, top), scale, |canvas| match &self.owner {
            Some(owner) => self.named_label(canvas, width / scale, owner, typesetter),
            None => self.label(canvas, width / scale),
        });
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
        let digits = if width < WORDY_WIDTH { Type(Font::Bold, 4.6, BLACK) } else { digits };
        if width >= WORDY_WIDTH {
            canvas.text((inset + 4.0, baseline), small, "front");
        }
        canvas.ending_at((width - inset, baseline), digits, &number);
        let end = width - inset - digits.width(&number) - 2.0;
        if end - small.width(&self.caption) > inset + 12.0 {
            canvas.ending_at((end, baseline), small, &self.caption);
        }
    }

    /// A band of the side's colour with an arrow and the number, over the piece's name.
    fn named_label(&self, canvas: &mut Canvas, width: f32, owner: &Owner, typesetter: &Typesetter) {
        const INSET: f32 = 0.8;
        const NAME_SIZES: (f32, f32) = (2.2, 3.6);
        canvas.band((0.0, 0.0), (width, 3.4), owner.colour);
        canvas.arrow((INSET + 1.2, 0.4), 2.6);
        canvas.ending_at((width - INSET, 2.7), Type(Font::Bold, 2.8, BLACK), &self.id.to_string());
        let room = width - 2.0 * INSET;
        let size = (room / typesetter.width(&owner.name, 1.0)).max(NAME_SIZES.0).min(NAME_SIZES.1);
        let name = typesetter.line(&typesetter.fitted(&owner.name, size * 0.99, room));
        canvas.within((width / 2.0, 5.5), size, |canvas| canvas.outline(&name.outline));
    }
}

/// The front of a paper base of this `width`: a place for the feet, and to each side a flap to snip free and fold up.
pub(super) fn flaps(canvas: &mut Canvas, width: f32) {
    for (edge, fold) in [(0.0, width / 2.0 - STUD), (width, width / 2.0 + STUD)] {
        canvas.dashes(&[(edge, STUD), (fold, STUD)]);
        canvas.line(&[(fold, 0.0), (fold, STUD)], HAIRLINE, MIDDLE);
        canvas.centred(((edge + fold) / 2.0, 5.0), Type::NOTE, "fold");
    }
    canvas.centred((width / 2.0, 5.0), Type::NOTE, "feet");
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
