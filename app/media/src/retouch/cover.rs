//! Painting the tags out of a live picture. The tracker has found them already, so nothing is searched for.

use std::time::Duration;

use battle::Battle;
use calibration::{Camera, Tag, tag_corners};
use image::RgbaImage;
use tabletop::{Presence, Sighting};

use super::{Known, Retouching};
use crate::MaskedFrame;

/// The patches are looked at again this often, since an arm may have hidden an anchor when they were made.
const RENEWAL: Duration = Duration::from_secs(2);

/// Paints the tags out of one camera's frames.
#[derive(Default)]
pub struct TagCover {
    /// The battle's revision, the camera and the frame's time that `retouching` was made for.
    made_for: Option<(u64, Camera, Duration)>,
    retouching: Retouching,
}

impl TagCover {
    /// `frame`, which `camera` took, without the tags and anchors that `battle` knows of.
    pub fn rgba(&mut self, frame: &MaskedFrame, camera: &Camera, battle: &Battle) -> RgbaImage {
        let Some(table) = battle.rig().map(|rig| &rig.table) else { return frame.rgba() };
        let mut planes = frame.planes();
        let still_fits = |(revision, then, time): &(u64, Camera, Duration)| {
            *revision == battle.revision() && then == camera && time.abs_diff(frame.time()) < RENEWAL
        };
        // Photographs all have the same time.
        if frame.time().is_zero() || !self.made_for.as_ref().is_some_and(still_fits) {
            let in_picture = |&Sighting { id, pose, .. }: &Sighting| {
                let [a, b, c, d] = tag_corners(pose, table.tag_size(id)?).map(|corner| camera.project(corner));
                Some(Tag { id, corners: [a?, b?, c?, d?] })
            };
            let seen = battle.sightings().filter(|tag| tag.presence == Presence::Seen).filter_map(in_picture).collect();
            let known = Known { game: battle.game(), tags: battle.tags(), table, camera };
            self.retouching = self.retouching.renewed(&planes, seen, Some(known));
            self.made_for = Some((battle.revision(), camera.clone(), frame.time()));
        }
        if self.retouching.0.is_empty() {
            return frame.rgba();
        }
        self.retouching.apply(&mut planes);
        planes.rgba().unwrap_or_else(|_| frame.rgba())
    }
}
