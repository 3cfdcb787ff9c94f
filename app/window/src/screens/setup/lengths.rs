//! The length that gives a size to a table whose corners are clicked. Nothing is assumed until one is typed.

use calibration::{ClickedTable, Pixel};
use egui::Ui;
use rules::Measure;
use tabletop::{Inches, TableSize};

use crate::{forms, widgets};

/// No side of a table is shorter or longer.
const SIDES: std::ops::RangeInclusive<f64> = 4.0..=1200.0;
/// A depth that is judged afresh, and comes out this near to what it was, is what it was.
const SAME_DEPTH: Inches = Inches(0.25);

/// What the length is of.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Along {
    #[default]
    NearEdge,
    /// A line between two clicks, whose studs are counted.
    Baseplate,
}

#[derive(Default)]
pub(super) struct Lengths {
    /// The unit of a bare number, and of all that set-up shows.
    pub(super) measure: Measure,
    along: Along,
    /// As typed.
    near_edge: String,
    side_edge: String,
    studs: String,
    /// The ends of the baseplate's edge that have been clicked so far.
    pub(super) ends: Vec<Pixel>,
    /// The size that the table had, and the edges as they were shown for it. It stands while those do, unrounded.
    before: Option<(TableSize, [String; 2])>,
}

impl Lengths {
    /// Takes a `click` on the first camera's picture for an end of the baseplate's edge, and draws the ends.
    pub(super) fn take_end(&mut self, shown: &crate::table::Shown, click: Option<Pixel>) {
        self.ends.extend(click.filter(|_| self.wants_an_end()));
        let ends: Vec<egui::Pos2> = self.ends.iter().map(|&end| shown.mapping.pixel_to_screen(end)).collect();
        ends.iter().for_each(|&end| shown.mark(end));
        shown.painter.line(ends, egui::Stroke::new(2.0, crate::theme::ACCENT));
    }

    /// Makes them those of a table of this `size`, whose depth may have been taped too.
    pub(super) fn set(&mut self, size: TableSize, is_depth_taped: bool) {
        let measure = self.measure;
        let typed = |side: Inches| format!("{} {}", measure.count(side), measure.symbol());
        let side_edge = if is_depth_taped { typed(size.depth) } else { String::new() };
        let (near_edge, before) = (typed(size.width), Some((size, [typed(size.width), side_edge.clone()])));
        *self = Self { measure, near_edge, side_edge, before, ..Self::default() };
    }

    /// Whether a click on the picture now means an end of the baseplate's edge.
    pub(super) fn wants_an_end(&self) -> bool {
        self.along == Along::Baseplate && self.ends.len() < 2
    }

    /// The table's size, and how far out its depth may be if that is only judged from its `shape`.
    pub(super) fn size(&self, shape: &ClickedTable) -> Option<(TableSize, Option<Inches>)> {
        let width = match self.along {
            Along::NearEdge => self.measure.taped(&self.near_edge)?,
            Along::Baseplate => shape.width(self.ends.as_slice().try_into().ok()?, self.counted()?)?,
        };
        let (depth, error) = match self.side_edge.trim() {
            "" => (shape.depth(width).value, Some(shape.depth(width).error)),
            typed => (self.measure.taped(typed)?, None),
        };
        let is_as_before = |(size, edges): &&(TableSize, [String; 2])| {
            self.along == Along::NearEdge
                && edges.each_ref() == [&self.near_edge, &self.side_edge]
                && (size.depth - depth).abs() < SAME_DEPTH
        };
        let TableSize { width, depth } =
            self.before.as_ref().filter(is_as_before).map_or(TableSize { width, depth }, |(size, _)| *size);
        [width, depth].iter().all(|side| SIDES.contains(&side.0)).then_some((TableSize { width, depth }, error))
    }

    fn counted(&self) -> Option<Inches> {
        self.measure.taped(&format!("{} studs", self.studs)).or_else(|| self.measure.taped(&self.studs))
    }

    pub(super) fn show(&mut self, ui: &mut Ui) {
        widgets::section(ui, "One length");
        if widgets::pick(
            ui,
            &mut self.along,
            [(Along::NearEdge, "Tape the near edge"), (Along::Baseplate, "Count studs")],
        ) {
            self.ends.clear();
        }
        match self.along {
            Along::NearEdge => side_row(ui, self.measure, "Near edge", "48 in, 120 cm or 4 ft", &mut self.near_edge),
            Along::Baseplate if self.wants_an_end() => {
                let end = if self.ends.is_empty() { "one end" } else { "the other end" };
                ui.label(format!("Click {end} of a baseplate's edge. The longer it is, the better."));
            }
            Along::Baseplate => {
                forms::text_row(ui, "Studs along it", "Most have 32 or 48", &mut self.studs);
                if ui.button("Click its ends again").clicked() {
                    self.ends.clear();
                }
            }
        }
        side_row(ui, self.measure, "Side edge", "Optional", &mut self.side_edge);
    }
}

/// A box for one side of the table, and under it how that was read.
fn side_row(ui: &mut Ui, measure: Measure, label: &str, hint: &str, typed: &mut String) {
    forms::text_row(ui, label, hint, typed);
    match measure.taped(typed) {
        Some(length) if SIDES.contains(&length.0) => {
            widgets::note(ui, format!("That is {length:.1}, or {:.0} cm.", Measure::Centimetres.count(length)));
        }
        _ if typed.trim().is_empty() => {}
        _ => forms::warning(
            ui,
            format!(
                "Give a length from {} to {} {}, such as 48 in or 120 cm.",
                measure.count(Inches(*SIDES.start())),
                measure.count(Inches(*SIDES.end())),
                measure.symbol()
            ),
        ),
    }
}
