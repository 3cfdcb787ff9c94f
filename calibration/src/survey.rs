//! Finds the cameras from the tags that they see, and the tags from the cameras.
//!
//! A [`Surveyor`] first [places](Surveyor::resect) each camera by itself, well enough to search its picture by. It then
//! [fits](Surveyor::survey) all of them together, and the [`Survey`] that results locates every tag. Set-up and play,
//! clicked corners and anchors laid anywhere all go through the one [bundle adjustment](crate::bundle).

pub(crate) mod corners;
mod discovery;
mod error;
mod landmarks;
mod lens_choice;
mod levelling;
mod standard;
mod views;

use std::collections::BTreeMap;

use tabletop::{Inches, Point, Pose, TagId};

pub use self::discovery::Scale;
pub use self::error::SurveyError;
pub use self::lens_choice::LensUse;
pub use self::views::{CameraEstimate, MeasuredTag, View};
use crate::bundle::{Bundle, Place, Print, Solution, TagBlock};
use crate::{CornerGaussian, Lens, PictureSize, PoseEstimate, Table, Tag};

/// What is known of a table before looking.
#[derive(Clone, Debug)]
pub struct Surveyor<'a> {
    /// Its anchors and the sizes of its tags, as stated.
    pub table: &'a Table,
    /// Where anchors and pieces have been measured before. Any of them may have been moved since.
    pub landmarks: BTreeMap<TagId, Point>,
    /// The heights of things that pieces may stand on, besides the table.
    pub surfaces: &'a [Inches],
}

/// Cameras, anchors and print, fitted together.
#[derive(Clone, Debug)]
pub struct Survey {
    table: Table,
    solution: Solution,
    cameras: Vec<CameraEstimate>,
    anchors: BTreeMap<TagId, Pose>,
}

/// Finds the camera from the `tags` in one picture. Those that `table` does not use are ignored.
///
/// Anchors may be off their stated places, curled and turned any way. With no `lens` that is estimated too.
pub fn survey(table: &Table, tags: &[Tag], size: PictureSize, lens: Option<&Lens>) -> Result<Survey, SurveyError> {
    let (surveyor, tags) = (Surveyor::new(table), tags.iter().map(MeasuredTag::from).collect::<Vec<_>>());
    let survey = surveyor.resect(&tags, size, lens)?;
    surveyor.check(&survey.cameras[0].camera(), &tags)?;
    Ok(survey)
}

impl<'a> Surveyor<'a> {
    /// Knows nothing but what `table` states.
    pub fn new(table: &'a Table) -> Self {
        Self { table, landmarks: BTreeMap::new(), surfaces: &[] }
    }

    /// Finds one camera from nothing, given two or more anchors or landmarks among its `tags`. So few prove little:
    /// [`Self::check`] says whether it can be believed.
    pub fn resect(&self, tags: &[MeasuredTag], size: PictureSize, lens: Option<&Lens>) -> Result<Survey, SurveyError> {
        let lens = lens.map(|lens| lens_choice::as_held(lens, size)).transpose()?;
        self.check_handedness(tags)?;
        let shapes: Vec<_> = tags.iter().filter_map(|tag| self.shape(tag)).collect();
        let levelled = levelling::levelled(&shapes, size, lens.as_ref().map(|file| &file.lens));
        let start = levelled.and_then(|camera| self.aligned(&camera, tags));
        let start = CameraEstimate::new(&start.ok_or_else(|| self.why_unplaced(tags))?, lens);
        self.survey(&[View { camera: &start, tags }]).ok_or_else(|| self.why_unplaced(tags))
    }

    /// Fits all the `views` together. `None` if they do not fix their cameras.
    pub fn survey(&self, views: &[View]) -> Option<Survey> {
        let _stage = tracing::debug_span!("fit cameras").entered();
        let (ids, tags): (Vec<Option<TagId>>, Vec<TagBlock>) = self.tag_blocks(views).into_iter().unzip();
        let mut cameras: Vec<CameraEstimate> = views.iter().map(|view| view.camera.clone()).collect();
        let mut bundle = Bundle::new(self.table, cameras.iter().map(|camera| camera.model.clone()).collect(), tags);
        if views.iter().all(|view| view.tags.is_empty()) {
            bundle = bundle.without_doubts();
        }
        let mut solution = bundle.solve(self.surfaces)?;
        for (index, camera) in cameras.iter_mut().enumerate() {
            camera.model = solution.model(index)?.clone();
            if let Some((better, lens_use)) = lens_choice::reconsidered(&bundle, index, camera) {
                bundle = better;
                solution = bundle.solve(self.surfaces)?;
                camera.lens_use = lens_use;
            }
        }
        for (index, camera) in cameras.iter_mut().enumerate() {
            camera.model = solution.model(index)?.clone();
        }
        let placed = ids.iter().zip(&bundle.tags).filter(|(_, tag)| tag.place != Place::Unknown);
        let anchors =
            placed.filter_map(|(&id, tag)| Some((self.table.anchor(id?)?.id, tag.pose().without_tilt()))).collect();
        Some(Survey { table: self.table.clone(), solution, cameras, anchors })
    }
}

impl Survey {
    /// One for each view, in order.
    pub fn cameras(&self) -> &[CameraEstimate] {
        &self.cameras
    }

    /// Where each anchor in view really lies.
    pub fn anchors(&self) -> &BTreeMap<TagId, Pose> {
        &self.anchors
    }

    /// The tags' true sizes.
    pub fn print(&self) -> &Print {
        self.solution.print()
    }

    /// Where the tag `id` is, from its corners in each of some views, given by their numbers. It may be at any height.
    pub fn locate(&self, id: TagId, seen: &[(usize, &CornerGaussian)]) -> Option<PoseEstimate> {
        let mut blocks = seen.iter().map(|&(view, corners)| {
            views::tag_block(&self.table, self.print(), id, &self.cameras.get(view)?.model.camera, view, corners)
        });
        let mut tag = blocks.next()??;
        for other in blocks {
            tag.merge(other?);
        }
        self.solution.locate(tag)
    }
}
