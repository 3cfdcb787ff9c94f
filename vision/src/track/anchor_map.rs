//! Where the anchors really lie. Every camera is fitted to the same map, so a knock cannot shift the table.

use std::collections::BTreeMap;

use calibration::{Anchor, Table};
use tabletop::{Inches, Pose, TagId};

use super::Warning;
use super::bundle::PosePrior;

/// How far from its stated place an anchor must be for a warning, as a share of the table's diagonal.
const MAX_OFFSET: f64 = 0.015;
/// An anchor that is further off gets a standard deviation of this many times its offset, and so hardly counts.
const OUTLIER_SIGMA: f64 = 3.0;
/// An anchor that a later survey finds this share of [`MAX_OFFSET`] away has been moved. Less would follow noise.
const MOVED_SHARE: f64 = 0.2;
/// The error bound of the whole map, over the standard deviation of one anchor's place. It is added to every piece's.
const MAP_ERROR: f64 = 0.7;

/// The anchors' places, as far as they have been surveyed.
#[derive(Debug, Default)]
pub(super) struct AnchorMap {
    surveyed: BTreeMap<TagId, Pose>,
    /// The standard deviation of the stated places, once a camera has judged it.
    place_sigma: Option<Inches>,
}

impl AnchorMap {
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
    pub(super) fn prior(&self, table: &Table, anchor: &Anchor, seen: Pose) -> PosePrior {
        let (pose, known) = (self.pose(anchor), self.surveyed.contains_key(&anchor.id));
        let off = pose.at.plan_distance(seen.at);
        let usual = if known { Inches::ZERO } else { self.place_sigma.unwrap_or_default() };
        PosePrior::Anchor { pose, extra_sigma: if off > max_offset(table) { OUTLIER_SIGMA * off.0 } else { usual.0 } }
    }

    /// Takes in a camera's survey. Anchors keep the places that they were first given, unless they have been moved.
    pub(super) fn record(&mut self, table: &Table, anchors: impl Iterator<Item = (TagId, Pose)>, place_sigma: Inches) {
        self.place_sigma.get_or_insert(place_sigma);
        for (id, pose) in anchors {
            let known = self.surveyed.entry(id).or_insert(pose);
            if known.at.plan_distance(pose.at) > max_offset(table) * MOVED_SHARE {
                *known = pose;
            }
        }
    }

    pub(super) fn move_anchor(&mut self, id: TagId, pose: Pose) {
        self.surveyed.insert(id, Pose { at: pose.at.at_height(Inches::ZERO), ..pose });
    }

    /// How far the whole survey may be from the true table, 95 times in 100.
    pub(super) fn error(&self) -> Inches {
        self.place_sigma.unwrap_or_default() * MAP_ERROR
    }

    pub(super) fn warnings(&self, table: &Table) -> impl Iterator<Item = Warning> {
        let offsets = table.anchors().iter().map(|anchor| (anchor.id, self.pose(anchor).at.distance(anchor.pose.at)));
        offsets.filter(|&(_, by)| by > max_offset(table)).map(|(id, by)| Warning::AnchorMoved { id, by })
    }
}

fn max_offset(table: &Table) -> Inches {
    Inches(MAX_OFFSET * table.size().width.0.hypot(table.size().depth.0))
}
