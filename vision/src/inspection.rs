//! All that one camera makes of one frame, to be drawn and explained.

use calibration::{Camera, Pixel, Quad, Table};
use tabletop::{Sighting, TagId};

use crate::{Clarity, Fault, Frame, JudgedSquare};

/// The work of each stage on one frame. [`Tracker::inspect`](crate::Tracker::inspect) makes one.
#[derive(Clone, Debug)]
pub struct Inspection {
    /// The picture, in the greys that tags are read from.
    pub frame: Frame,
    /// The table that was looked for.
    pub table: Table,
    /// Every spot that looks like a tag, and why it was taken or refused.
    pub squares: Vec<JudgedSquare>,
    /// What is known only once the picture has been placed on the table.
    pub placed: Option<Placed>,
}

/// The stages that need the camera.
#[derive(Clone, Debug)]
pub struct Placed {
    /// Where the picture was taken from.
    pub camera: Camera,
    /// Its light and its blur.
    pub clarity: Clarity,
    /// The faults that the tracker warns of, in the order in which to mend them, each with the spot where it is worst.
    pub faults: Vec<(Fault, Option<Pixel>)>,
    /// The straight edges that squares are proposed from.
    pub edges: Vec<[Pixel; 2]>,
    /// The pieces in view.
    pub sightings: Vec<Sighting>,
}

impl Inspection {
    /// The id of each tag that was read, anchors included.
    pub fn read(&self) -> impl Iterator<Item = TagId> {
        self.squares.iter().filter_map(|square| square.verdict.ok())
    }

    /// The squares that are very probably tags, but did not read.
    pub fn half_read(&self) -> impl Iterator<Item = &JudgedSquare> {
        self.squares.iter().filter(|square| square.is_half_read())
    }

    /// The half-read square at `pixel`.
    pub fn half_read_at(&self, pixel: Pixel) -> Option<&JudgedSquare> {
        self.half_read().find(|square| Quad::new(square.corners).contains(pixel))
    }

    /// The one thing to change, and where to look.
    pub fn first_fault(&self) -> Option<(Fault, Option<Pixel>)> {
        let Placed { faults, clarity, .. } = self.placed.as_ref()?;
        let &(fault, worst) = faults.first()?;
        // A tag that the fault has cost shows it best.
        let mut lost =
            self.half_read().filter(|square| clarity.fault_near(square.centre(), square.side()) == Some(fault));
        Some((fault, lost.next().map(JudgedSquare::centre).or(worst)))
    }

    /// How many anchors and other tags read, and how many half read, as in `8 of 8 anchors and 40 other tags read`.
    /// Spare tags are counted apart, so that the rest can be compared with the pieces.
    pub fn tally(&self) -> String {
        let anchors = self.table.anchors();
        let seen = anchors.iter().filter(|anchor| self.read().any(|id| id == anchor.id)).count();
        let spares = self.placed.as_ref().map_or(0, |placed| self.table.spare_tags(&placed.sightings).len());
        let others = self.read().filter(|&id| self.table.anchor(id).is_none()).count().saturating_sub(spares);
        let tags = if others == 1 { "tag" } else { "tags" };
        let read = match seen {
            0 => format!("{others} {tags} read"),
            _ => format!("{seen} of {} anchors and {others} other {tags} read", anchors.len()),
        };
        let counts = [(self.half_read().count(), "half read"), (spares, "more on a sheet of spares")];
        let more = counts.into_iter().filter(|&(count, _)| count > 0);
        more.fold(read, |said, (count, what)| format!("{said}, {count} {what}"))
    }
}
