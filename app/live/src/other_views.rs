//! What the cameras after the first see.

use std::collections::BTreeSet;
use std::sync::Arc;

use battle::Battle;
use calibration::Camera;
use media::{Mask, MaskedFrame, TableSpace};
use tabletop::TagId;
use vision::{Frame, Report, Tracker};

/// A frame of a camera other than the first.
#[derive(Clone, Debug)]
pub struct OtherView {
    /// The camera's index in the rig.
    pub index: usize,
    /// Where it stood.
    pub camera: Camera,
    pub(crate) frame: Frame,
    /// The tags that it reads and the first camera does not.
    pub(crate) tags: BTreeSet<TagId>,
}

impl OtherView {
    /// The views that have been placed on the table, among the `frames` of which `report` was made.
    pub(crate) fn all(tracker: &Tracker, frames: &[Option<Frame>], report: &Report) -> Arc<[Self]> {
        let view = |(index, frame): (usize, &Option<Frame>)| {
            let (frame, camera) = (frame.clone()?, report.located(index)?.clone());
            let tags = &tracker.tags_read_by(index) - &tracker.tags_read_by(0);
            Some(Self { index, camera, frame, tags })
        };
        frames.iter().enumerate().skip(1).filter_map(view).collect()
    }

    /// The frame with all but the table blanked.
    pub fn table_only(&self, battle: &Battle) -> Option<MaskedFrame> {
        let space = TableSpace::of(battle.game(), battle.rig().map(|rig| &rig.table));
        MaskedFrame::new(self.frame.clone(), Mask::new(&space, &self.camera, self.frame.size())?.into())
    }
}
