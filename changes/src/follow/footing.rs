//! How high the ground is under a piece. One picture cannot tell a figure on a roof from one on the floor behind it.

use tabletop::{Inches, Outline, Point};

use super::body::Body;
use crate::plan::{Colour, Perspective};
use crate::plane::{Plane, Spot};
use crate::studs;

/// Studs that seem less high than this are on a baseplate. Less would take a table's size that is 2% out for a step.
const LOWEST_ROOF: Inches = Inches(0.9);
/// Studs that seem this near to a known height are at that height.
const SAME_LEVEL: Inches = Inches(0.5);

/// What is known of the surfaces above the table.
pub(super) struct Surfaces<'a> {
    /// The outline and height of each thing that the players have drawn.
    pub(super) tops: &'a [(Outline, Inches)],
    /// The heights that pieces have stood at.
    pub(super) levels: Vec<Inches>,
}

impl Surfaces<'_> {
    /// Where a body stands that appears as this one does. The `colours` show the ground there before it came.
    pub(super) fn feet(&self, body: &Body, colours: &Plane<Colour>, view: &Perspective) -> Point {
        let spot = view.spot(body.pose.at);
        // The studs where a hull now stands may have been its own.
        let by_studs = || if body.shape.is_hull() { None } else { self.by_studs(spot, colours, view) };
        view.point(spot, self.drawn(spot, view).or_else(by_studs).unwrap_or(Inches::ZERO))
    }

    /// The height of the highest drawn top that appears at `spot`.
    pub(super) fn drawn(&self, spot: Spot, view: &Perspective) -> Option<Inches> {
        let there = self.tops.iter().filter(|(outline, height)| outline.contains(view.point(spot, *height)));
        there.map(|&(_, height)| height).reduce(Inches::max)
    }

    /// The height of the studs that appear at `spot`, if they are above the table.
    pub(super) fn by_studs(&self, spot: Spot, colours: &Plane<Colour>, view: &Perspective) -> Option<Inches> {
        let height = view.eye.z * (1.0 - 1.0 / f64::from(studs::magnification(colours, view.grid, spot)?));
        let miss = |level: &Inches| (*level - height).abs();
        let known = self
            .levels
            .iter()
            .copied()
            .filter(|level| miss(level) < SAME_LEVEL)
            .min_by(|a, b| miss(a).0.total_cmp(&miss(b).0));
        (height > LOWEST_ROOF).then(|| known.unwrap_or(height))
    }
}
