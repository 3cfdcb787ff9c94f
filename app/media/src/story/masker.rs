//! Masks stored pictures as they are read, since footage and stills may have been kept whole.
//!
//! The log says where the camera was last found, but not when it lost the table. So a picture is shown only if
//! landmarks are in their places in it, or in an earlier picture of the same view.

use std::time::Duration;

use battle::Rig;
use calibration::Camera;
use tabletop::{Degrees, Inches};
use vision::Frame;

use super::{Backdrop, Story};
use crate::mask::{Landmarks, MaskCache, MaskedFrame, TableSpace, Thumbnail};

/// How much footage is passed over before the table is looked for again. A search takes longer than a frame lasts.
const RETRY: Duration = Duration::from_millis(300);
/// A camera that has been corrected by less than this is not checked again.
const SAME_PLACE: Inches = Inches(1.0);
const SAME_AIM: Degrees = Degrees(1.0);

#[derive(Default)]
pub(super) struct Masker {
    table: Option<TableThen>,
    masks: MaskCache,
    last_search: Option<Search>,
}

/// The table after `count` steps.
struct TableThen {
    count: usize,
    rig: Option<Rig>,
    space: TableSpace,
    /// None where the rig has no anchors to go by, and the log's pose must be believed.
    landmarks: Option<Landmarks>,
}

struct Search {
    camera: Camera,
    view: Thumbnail,
    backdrop: Backdrop,
    is_found: bool,
}

impl Masker {
    /// What may be shown of `frame`, which is the picture for `backdrop`.
    pub(super) fn mask(&mut self, story: &Story, backdrop: Backdrop, frame: &Frame) -> Option<MaskedFrame> {
        let (camera, time) = (story.recordings.camera(backdrop)?, story.recordings.time(backdrop)?);
        let (count, rig) = (story.count_before(time), story.recordings.rig(time));
        self.table.take_if(|table| table.count != count || table.rig.as_ref() != rig);
        let table = self.table.get_or_insert_with(|| TableThen::new(story, count, rig));
        let masked = MaskedFrame::new(frame.clone(), self.masks.get(&table.space, camera, frame.size())?)?;
        let (Some(landmarks), Some(rig)) = (&table.landmarks, rig) else {
            return story.recordings.has_camera_by(time).then_some(masked);
        };
        let view = Thumbnail::of(frame);
        self.last_search.take_if(|search| !search.holds_for(camera, &view, backdrop));
        let search = self.last_search.get_or_insert_with(|| {
            let is_found = landmarks.confirm(camera, frame, &rig.table);
            Search { camera: camera.clone(), view, backdrop, is_found }
        });
        search.is_found.then_some(masked)
    }
}

impl TableThen {
    fn new(story: &Story, count: usize, rig: Option<&Rig>) -> Self {
        let state = story.state(count);
        let anchored = rig.filter(|rig| rig.cameras.first().is_some_and(|camera| camera.fixed.is_none()));
        Self {
            count,
            rig: rig.cloned(),
            space: TableSpace::of(&state.game, rig.map(|rig| &rig.table)),
            landmarks: anchored.map(|rig| Landmarks::of(&state.game, &state.tags, &rig.table)),
        }
    }
}

impl Search {
    fn holds_for(&self, camera: &Camera, view: &Thumbnail, backdrop: Backdrop) -> bool {
        let is_soon = match (self.backdrop, backdrop) {
            (Backdrop::Footage(_, then), Backdrop::Footage(_, now)) => then.abs_diff(now) < RETRY,
            _ => false,
        };
        self.camera.is_within(SAME_PLACE, SAME_AIM, camera)
            && if self.is_found { self.view.is_same_view(view) } else { is_soon }
    }
}
