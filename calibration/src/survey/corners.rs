//! A camera from the table's four corners, for play with no anchors. The table is one more rectangle in the bundle.

use tabletop::{Degrees, Inches, Pose, TableSize};

use super::lens_choice::as_held;
use super::levelling::{Shape, levelled};
use super::{CameraEstimate, SurveyError, Surveyor, View, landmarks};
use crate::bundle::TagBlock;
use crate::{Camera, CornerGaussian, Lens, PictureSize, Pixel, Quad, Table, TagPose, project};

/// The standard deviation of a click, as a share of the table's side in the picture.
const CLICK: f64 = 0.001;
/// The furthest that a corner may end from its click, in picture diagonals.
const WORST_CLICK: f64 = 0.012;
/// Three corners lie in a line if twice their triangle is less than this share of the square on the longer diagonal.
const STRAIGHT: f64 = 0.005;

impl Camera {
    /// The camera that sees the table's near-left, near-right, far-right and far-left corners at `corners`.
    /// With no `lens` the focal length is estimated, and distortion is taken to be slight.
    pub fn from_corners(
        corners: [Pixel; 4],
        table: TableSize,
        size: PictureSize,
        lens: Option<&Lens>,
    ) -> Result<Self, SurveyError> {
        check_order(corners)?;
        let (lens, clicks) = (lens.map(|lens| as_held(lens, size)).transpose()?, as_tag(Quad::new(corners)));
        let fitted = || {
            let shape = Shape { quad: clicks, sides: [table.width, table.depth], height: Some(Inches::ZERO) };
            let level = levelled(&[shape], size, lens.as_ref().map(|file| &file.lens))?;
            let pairs = corners.iter().zip(table.corners()).map(|(&click, at)| Some((level.locate(click, at.z)?, at)));
            let start = landmarks::aligned(&level, &pairs.collect::<Option<Vec<_>>>()?)?;
            let start = CameraEstimate { clicks: Some(clicks), ..CameraEstimate::new(&start, lens.clone()) };
            let survey = Surveyor::new(&Table::standard(table)).survey(&[View { camera: &start, tags: &[] }])?;
            let camera = survey.cameras.first()?.camera();
            let misses = project(&camera, table.corners())?.0 - Quad::new(corners).0;
            (misses.amax() < WORST_CLICK * size.diagonal()).then_some(camera)
        };
        fitted().ok_or(SurveyError::BadCorners)
    }
}

impl CameraEstimate {
    /// A `camera` that was placed by hand, behind this `lens` if that is known. Wherever a survey takes it, it goes on
    /// seeing the corners of a table of this `size` about where it does now.
    pub fn by_hand(camera: &Camera, size: TableSize, lens: Option<&Lens>) -> Self {
        let lens = lens.and_then(|lens| as_held(lens, camera.size()).ok());
        Self { clicks: project(camera, size.corners()).map(as_tag), ..Self::new(camera, lens) }
    }
}

/// The table's corners in the order of a tag's, whose top edge is the far one.
fn as_tag(corners: Quad) -> Quad {
    let [near_left, near_right, far_right, far_left] = corners.corners();
    Quad::new([far_left, far_right, near_right, near_left])
}

/// The outline of `table`, which a camera sees at `clicks`.
pub(super) fn outline(table: &Table, camera: usize, clicks: Quad) -> TagBlock {
    let (size, corners) = (table.size(), CornerGaussian::isotropic(clicks, CLICK * clicks.side()));
    let pose = TagPose::level(Pose { at: size.centre(), heading: Degrees(90.0) });
    TagBlock::new(None, [size.width, size.depth], pose, camera, &corners)
}

pub(crate) fn check_order(corners: [Pixel; 4]) -> Result<(), SurveyError> {
    let turns = [0, 1, 2, 3].map(|i| Pixel::twice_area(corners[i], corners[(i + 1) % 4], corners[(i + 2) % 4]));
    let least = STRAIGHT * corners[0].distance(corners[2]).max(corners[1].distance(corners[3])).powi(2);
    if !turns.iter().all(|turn| turn.abs() > least) {
        Err(SurveyError::CornersInLine)
    } else if turns.iter().all(|&turn| turn < 0.0) {
        Ok(())
    } else if turns.iter().all(|&turn| turn > 0.0) {
        Err(SurveyError::Mirrored)
    } else {
        Err(SurveyError::CornersCross)
    }
}
