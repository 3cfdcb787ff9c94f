//! Where the anchors really lie. Every camera is fitted to the same layout, so a knock cannot shift the table.

use std::collections::BTreeMap;

use calibration::{Anchor, Table};
use tabletop::{Inches, Pose, TagId};

use super::Warning;
use super::bundle::Footing;

/// How far from its stated place an anchor must be for a warning, as a share of the table's diagonal.
const STRAYED: f64 = 0.015;

/// The anchors' places, as far as they have been surveyed.
#[derive(Debug, Default)]
pub(super) struct Layout {
    surveyed: BTreeMap<TagId, Pose>,
    /// The standard deviation of the stated places, once a camera has judged it.
    slip: Option<Inches>,
}

impl Layout {
    /// The table with its anchors where they were found.
    pub(super) fn applied_to(&self, table: &Table) -> Table {
        let found = |anchor: &Anchor| Anchor { pose: self.pose(anchor), ..*anchor };
        table.with_anchors(table.anchors().iter().map(found).collect()).unwrap_or_else(|_| table.clone())
    }

    pub(super) fn pose(&self, anchor: &Anchor) -> Pose {
        self.surveyed.get(&anchor.id).copied().unwrap_or(anchor.pose)
    }

    /// What is known of an anchor that seems to be at `seen`. One that is far from its place says nothing of where
    /// the table is.
    pub(super) fn footing(&self, table: &Table, anchor: &Anchor, seen: Pose) -> Footing {
        let (pose, known) = (self.pose(anchor), self.surveyed.contains_key(&anchor.id));
        let off = pose.at.plan_distance(seen.at);
        let usual = if known { Inches::ZERO } else { self.slip.unwrap_or_default() };
        Footing::Anchor { pose, slack: if off > strayed(table) { 3.0 * off.0 } else { usual.0 } }
    }

    /// Takes in a camera's survey. Anchors keep the places that they were first given, unless they have been moved.
    pub(super) fn record(&mut self, table: &Table, anchors: &[(TagId, Pose)], slip: Inches) {
        self.slip.get_or_insert(slip);
        for &(id, pose) in anchors {
            let known = self.surveyed.entry(id).or_insert(pose);
            if known.at.plan_distance(pose.at) > strayed(table) * 0.2 {
                *known = pose;
            }
        }
    }

    pub(super) fn move_anchor(&mut self, id: TagId, pose: Pose) {
        self.surveyed.insert(id, Pose { at: pose.at.at_height(Inches::ZERO), ..pose });
    }

    /// How far the whole survey may be from the true table, 95 times in 100.
    pub(super) fn doubt(&self) -> Inches {
        self.slip.unwrap_or_default() * 0.7
    }

    pub(super) fn warnings(&self, table: &Table) -> impl Iterator<Item = Warning> {
        let offsets = table.anchors().iter().map(|anchor| (anchor.id, self.pose(anchor).at.distance(anchor.pose.at)));
        offsets.filter(|&(_, by)| by > strayed(table)).map(|(id, by)| Warning::AnchorMoved { id, by })
    }
}

fn strayed(table: &Table) -> Inches {
    Inches(STRAYED * table.size().width.0.hypot(table.size().depth.0))
}
