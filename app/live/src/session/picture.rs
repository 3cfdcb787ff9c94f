//! What a running battle shows of its cameras.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::Arc;

use calibration::Camera;
use media::MaskedFrame;
use tabletop::TagId;
use vision::Frame;

use crate::masking::{Keep, TableMask};
use crate::other_views::OtherView;

/// The newest picture from the first camera.
#[derive(Clone, Debug)]
pub struct Picture {
    /// The picture, the right way round.
    pub frame: Frame,
    /// Where it was taken from, if it could be placed on the table.
    pub camera: Option<Camera>,
    /// A number that changes with each new frame.
    pub serial: u64,
    pub(super) keep: Keep,
    pub(super) mask: Option<TableMask>,
    pub(super) others: Arc<[OtherView]>,
}

impl Picture {
    pub(super) fn new(frame: Frame, serial: u64) -> Self {
        Self { frame, camera: None, serial, keep: Keep::default(), mask: None, others: Arc::default() }
    }

    /// Another camera's view of a tag that this picture does not show.
    pub fn other_view_of(&self, tag: TagId) -> Option<&OtherView> {
        self.others.iter().find(|view| view.tags.contains(&tag))
    }

    /// The indices of the other cameras that see the table.
    pub fn other_cameras(&self) -> impl Iterator<Item = usize> {
        self.others.iter().map(|view| view.index)
    }

    /// The picture of the one with this `index`. It is only for looking at, so nothing of it may be kept.
    pub fn through(&self, index: usize) -> Option<Self> {
        let view = self.others.iter().find(|view| view.index == index)?;
        let serial = BuildHasherDefault::<DefaultHasher>::new().hash_one((index, self.serial, view.frame.time()));
        Some(Self { camera: Some(view.camera.clone()), ..Self::new(view.frame.clone(), serial) })
    }

    /// What may be saved of it, if anything.
    pub fn kept(&self) -> Option<MaskedFrame> {
        self.keep.of(&self.frame, self.mask.as_ref())
    }

    /// What others may be shown of it, whatever the host keeps.
    pub fn table_only(&self) -> Option<MaskedFrame> {
        Keep::Table.of(&self.frame, self.mask.as_ref())
    }
}
