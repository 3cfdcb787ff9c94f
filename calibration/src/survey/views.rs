//! What each camera brings to a survey, and how the tags of several are matched up.

use tabletop::{Inches, Point, TagId};

use super::Surveyor;
use super::lens_choice::{LensFile, LensUse};
use crate::bundle::{CameraModel, Place, Print, Sheet, TagBlock};
use crate::{Camera, CornerGaussian, Quad, Table, Tag, TagPose};

/// The standard deviation of a corner that a detector has found, in pixels.
const DETECTED_SIGMA: f64 = 0.15;
/// Two pictures show one tag if they put it within this share of the camera's distance. Less would part the views of
/// cameras that are still rough.
const SAME_TAG: f64 = 0.08;
/// The most pieces of one picture that take part. More tell the lens better, and cost time.
const MAX_PIECES: usize = 64;

/// A tag in a picture, and how well its corners are known.
#[derive(Clone, Debug)]
pub struct MeasuredTag {
    /// The number that it encodes.
    pub id: TagId,
    /// Those of its black square.
    pub corners: CornerGaussian,
}

impl From<&Tag> for MeasuredTag {
    fn from(tag: &Tag) -> Self {
        Self { id: tag.id, corners: CornerGaussian::isotropic(Quad::new(tag.corners), DETECTED_SIGMA) }
    }
}

/// A camera as far as it is known, from which a survey can go on.
#[derive(Clone, Debug)]
pub struct CameraEstimate {
    pub(super) model: CameraModel,
    pub(super) lens_file: Option<LensFile>,
    pub(super) lens_use: LensUse,
    /// Where the table's corners were clicked, if that is what places it.
    pub(super) clicks: Option<Quad>,
}

impl CameraEstimate {
    pub(super) fn new(camera: &Camera, lens_file: Option<LensFile>) -> Self {
        let model = CameraModel::new(camera, lens_file.as_ref().map(|file| &file.lens));
        Self { model, lens_file, lens_use: LensUse::AsGiven, clicks: None }
    }

    /// The most probable camera.
    pub fn camera(&self) -> Camera {
        self.model.finished()
    }

    /// What has been made of its lens file.
    pub fn lens_use(&self) -> LensUse {
        self.lens_use
    }

    /// Whether its lens's centre is so far from the picture's that the picture must have been cropped.
    pub fn is_cropped(&self) -> bool {
        self.model.is_cropped()
    }
}

/// One picture's part in a survey.
#[derive(Clone, Copy, Debug)]
pub struct View<'a> {
    /// The camera to start from.
    pub camera: &'a CameraEstimate,
    /// The tags in the picture. An id may appear more than once.
    pub tags: &'a [MeasuredTag],
}

impl Surveyor<'_> {
    /// Every tag of the `views` with its id, and the outline of the table for each view that has clicks.
    pub(super) fn tag_blocks(&self, views: &[View]) -> Vec<(Option<TagId>, TagBlock)> {
        let mut blocks: Vec<(Option<TagId>, TagBlock)> = Vec::new();
        for (index, view) in views.iter().enumerate() {
            let camera = &view.camera.model.camera;
            blocks.extend(view.camera.clicks.map(|clicks| (None, super::corners::outline(self.table, index, clicks))));
            for (tag, place) in self.taking_part(camera, view.tags) {
                let Some(mut block) = tag_block(self.table, &Print::default(), tag.id, camera, index, &tag.corners)
                else {
                    continue;
                };
                block.stand_at(place, camera);
                let (at, reach) = (block.pose().at(), camera.position().distance(block.pose().at()) * SAME_TAG);
                let is_same = |(id, other): &&mut (Option<TagId>, TagBlock)| {
                    *id == Some(tag.id) && !other.is_seen_by(index) && other.pose().at().distance(at) < reach
                };
                match blocks.iter_mut().find(is_same) {
                    Some((_, same)) => same.merge(block),
                    None => blocks.push((Some(tag.id), block)),
                }
            }
        }
        blocks
    }

    /// Each anchor, less any spare copy, and a spread of the pieces, with what is known of their places.
    fn taking_part<'t>(&self, camera: &Camera, tags: &'t [MeasuredTag]) -> Vec<(&'t MeasuredTag, Place)> {
        let placed = self.sighted(camera, tags);
        let pieces: Vec<&MeasuredTag> = tags.iter().filter(|tag| self.table.anchor(tag.id).is_none()).collect();
        let place_of = |piece: &MeasuredTag| {
            let same = placed.iter().find(|sighted| std::ptr::eq(sighted.tag, piece) && sighted.is_in_place);
            same.map_or(Place::Unknown, |sighted| sighted.place)
        };
        let anchors = placed.iter().filter(|sighted| sighted.is_anchor).map(|sighted| (sighted.tag, sighted.place));
        let stride = pieces.len().div_ceil(MAX_PIECES).max(1);
        anchors.chain(pieces.into_iter().step_by(stride).map(|piece| (piece, place_of(piece)))).collect()
    }

    /// What is known of the place of the tag `id`.
    pub(super) fn place(&self, id: TagId) -> Place {
        let stated = || self.table.anchor(id).map_or(Place::Unknown, |anchor| Place::Stated(anchor.pose.at));
        self.landmarks.get(&id).map_or_else(stated, |&at: &Point| Place::Known(at))
    }
}

/// The tag `id` as one camera sees it, with nothing known of its place.
pub(super) fn tag_block(
    table: &Table,
    print: &Print,
    id: TagId,
    camera: &Camera,
    view: usize,
    corners: &CornerGaussian,
) -> Option<TagBlock> {
    let (side, is_anchor) = (Inches::from(table.tag_size(id)?), table.anchor(id).is_some());
    let pose = TagPose::guess_tilted(camera, &corners.quad, print.side(side, is_anchor))?;
    let sheet = if is_anchor { Sheet::Anchors } else { Sheet::Pieces(side) };
    Some(TagBlock::new(Some(sheet), [side; 2], pose, view, corners))
}
