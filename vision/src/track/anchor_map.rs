//! Where the anchors really lie. A camera that is found again is fitted to this map, so a knock cannot shift the table.

use std::collections::BTreeMap;

use calibration::{Anchor, Surveyor, Table, TagPose};
use tabletop::{Inches, Pose, TagId};

use super::Warning;

/// How far from its stated place an anchor must be for a warning, as a share of the table's diagonal.
const MAX_OFFSET: f64 = 0.022;
/// An anchor that a later survey finds this share of the diagonal away has been moved. Less would follow noise.
const MIN_MOVE: f64 = 0.003;

/// The anchors' places, as far as they have been surveyed.
#[derive(Debug, Default)]
pub(super) struct AnchorMap {
    surveyed: BTreeMap<TagId, Pose>,
    /// How far the whole map may be from the true table, 95 times in 100.
    pub(super) error: Inches,
}

impl AnchorMap {
    /// A surveyor whose landmarks are these anchors, and the pieces that are `held` to stand.
    pub(super) fn surveyor<'a>(&self, table: &'a Table, held: &[(TagId, TagPose)]) -> Surveyor<'a> {
        let anchors = self.surveyed.iter().map(|(&id, pose)| (id, pose.at));
        let landmarks = held.iter().map(|(id, pose)| (*id, pose.at())).chain(anchors).collect();
        Surveyor { landmarks, ..Surveyor::new(table) }
    }

    pub(super) fn pose(&self, anchor: &Anchor) -> Pose {
        self.surveyed.get(&anchor.id).copied().unwrap_or(anchor.pose)
    }

    /// Takes in a survey's `anchors`. They keep the places that they were first given, unless they have been moved.
    pub(super) fn record(&mut self, table: &Table, anchors: &BTreeMap<TagId, Pose>) {
        for (&id, &pose) in anchors {
            let known = self.surveyed.entry(id).or_insert(pose);
            if known.at.plan_distance(pose.at) > table.diagonal() * MIN_MOVE {
                *known = pose;
            }
        }
    }

    pub(super) fn move_anchor(&mut self, id: TagId, pose: Pose) {
        self.surveyed.insert(id, Pose { at: pose.at.at_height(Inches::ZERO), ..pose });
    }

    pub(super) fn warnings(&self, table: &Table) -> impl Iterator<Item = Warning> {
        let offsets = table.anchors().iter().map(|anchor| (anchor.id, self.pose(anchor).at.distance(anchor.pose.at)));
        offsets.filter(|&(_, by)| by > table.diagonal() * MAX_OFFSET).map(|(id, by)| Warning::AnchorMoved { id, by })
    }
}
