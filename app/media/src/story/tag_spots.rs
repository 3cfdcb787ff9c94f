//! The retouching for each stored picture.

use std::time::Duration;

use calibration::{Camera, Table, Tag};

use super::{Backdrop, Story};
use crate::mask::MaskedFrame;
use crate::paint::Planes;
use crate::retouch::{Known, Retouching};

/// Footage is searched for tags this often, since a search takes longer than a frame lasts.
const SEARCH_EVERY: Duration = Duration::from_secs(4);

/// Keeps a retouching for as long as it fits.
#[derive(Default)]
pub(super) struct TagSpots {
    /// The last search, and the picture that it was of.
    read: Option<(Backdrop, Vec<Tag>)>,
    /// How many steps had happened, and where the camera was.
    made_for: Option<(usize, Option<Camera>)>,
    retouching: Retouching,
}

impl TagSpots {
    pub(super) fn retouching(
        &mut self,
        story: &Story,
        backdrop: Backdrop,
        (shown, planes): (&MaskedFrame, &Planes),
        camera: Option<&Camera>,
    ) -> &Retouching {
        let time = story.recordings.time(backdrop).unwrap_or_default();
        let table = story.recordings.rig(time).map(|rig| &rig.table);
        let is_fresh = |searched: Backdrop| match (searched, backdrop) {
            (Backdrop::Footage(same, then), Backdrop::Footage(take, now)) => {
                same == take && then.abs_diff(now) < SEARCH_EVERY
            }
            _ => searched == backdrop,
        };
        if self.read.as_ref().is_none_or(|&(searched, _)| !is_fresh(searched)) {
            let family = table.map(Table::family).unwrap_or_default();
            (self.read, self.made_for) = (Some((backdrop, vision::detect(&shown.to_frame(), family))), None);
        }
        let (count, camera) = (story.count_before(time), camera.and_then(|camera| camera.fitted_to(shown.size())));
        if self.made_for.as_ref().is_none_or(|old| (old.0, &old.1) != (count, &camera)) {
            let (state, read) = (story.state(count), self.read.as_ref().map_or(Vec::new(), |(_, tags)| tags.clone()));
            let known = table.zip(camera.as_ref()).map(|(table, camera)| Known {
                game: &state.game,
                tags: &state.tags,
                table,
                camera,
            });
            (self.retouching, self.made_for) = (self.retouching.renewed(planes, read, known), Some((count, camera)));
        }
        &self.retouching
    }
}
