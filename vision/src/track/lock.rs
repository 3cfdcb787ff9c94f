//! A camera that has found the table.

use super::bundle::Placement;
use crate::fit::{Optics, project};
use crate::grey::Picture;
use crate::search::{Catalogue, Prospect, Reader};

/// All that is known of a camera while it stays put.
#[derive(Debug)]
pub(super) struct Lock {
    pub(super) placement: Placement,
    pub(super) optics: Optics,
    pub(super) prospect: Prospect,
}

impl Lock {
    /// Whether the two cameras show the table's corners in visibly different places.
    pub(super) fn differs_from(&self, other: &Self, catalogue: &Catalogue) -> bool {
        let seen = |lock: &Self| project(&lock.placement.camera, catalogue.table.size().corners());
        seen(self).zip(seen(other)).is_none_or(|(own, other)| own.distance(&other) > 0.25)
    }

    pub(super) fn reader<'a>(&'a self, picture: Picture<'a>, catalogue: &'a Catalogue) -> Reader<'a> {
        self.placement.reader(self.optics, picture, catalogue)
    }
}
