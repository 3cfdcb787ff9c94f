//! A table from anchors that were laid anywhere, with no measuring.

use tabletop::{Degrees, Inches, Point, Pose, TableSize, TagId};

use super::lens_choice::as_held;
use super::levelling::levelled;
use super::views::tag_block;
use super::{MeasuredTag, SurveyError, Surveyor};
use crate::bundle::{Bundle, CameraModel, Place, Print};
use crate::table::{ANCHOR_INSET, in_line};
use crate::{Anchor, Camera, Lens, PictureSize, Table, Tag, TagRole};

/// From the outermost anchors' centres to the table's edges, in anchor sides, as on the standard table.
const MARGIN: f64 = ANCHOR_INSET * 25.4 / TagRole::Anchor.standard_size().0;

/// What fixes the size of a table that is found from its anchors.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scale {
    /// The anchors were printed at their stated size.
    AsPrinted,
    /// A tape gave the distance between the centres of two anchors. Every tag's size is corrected to agree, since one
    /// printer made them all.
    Between(TagId, TagId, Inches),
}

impl Table {
    /// The table round the anchors among `tags`, wherever they lie and whichever way they face.
    ///
    /// `self` says only which ids are anchors and how large each tag is. The result is the smallest rectangle round
    /// the anchors in view, with its near edge towards the bottom of the picture.
    pub fn discover(
        &self,
        tags: &[Tag],
        size: PictureSize,
        lens: Option<&Lens>,
        scale: Scale,
    ) -> Result<Self, SurveyError> {
        let lens = lens.map(|lens| as_held(lens, size)).transpose()?.map(|file| file.lens);
        // Of two tags with one id there is no telling which is the spare.
        let alone = |tag: &&Tag| tags.iter().filter(|other| other.id == tag.id).count() == 1;
        let is_anchor = |tag: &&Tag| self.anchor(tag.id).is_some();
        let tags: Vec<MeasuredTag> = tags.iter().filter(alone).filter(is_anchor).map(MeasuredTag::from).collect();
        if tags.len() < 3 {
            return Err(Surveyor::new(self).why_unplaced(&tags));
        }
        let (camera, anchors) = self.anchors_as_seen(&tags, size, lens.as_ref()).ok_or(SurveyError::Misplaced)?;
        if in_line(anchors.iter().map(|anchor| anchor.pose.at)) {
            return Err(SurveyError::AnchorsInLine);
        }
        let factor = scale.factor(&anchors).ok_or(SurveyError::BadLength)?;
        let [x, y, _] = camera.rotation()[0];
        let (size, anchors) = framed(&anchors, Degrees::from_radians(y.atan2(x)), factor);
        let markers = self.markers().iter().map(|&range| crate::MarkerRange { size: range.size * factor, ..range });
        Ok(Self::new(self.family(), size, anchors, markers.collect())?)
    }

    /// The camera and the anchors `tags`, in a frame of their own. That each is a square of its size is all it goes by.
    fn anchors_as_seen(
        &self,
        tags: &[MeasuredTag],
        size: PictureSize,
        lens: Option<&Lens>,
    ) -> Option<(Camera, Vec<Anchor>)> {
        let surveyor = Surveyor::new(self);
        let start = levelled(&tags.iter().filter_map(|tag| surveyor.shape(tag)).collect::<Vec<_>>(), size, lens)?;
        let block = |tag: &MeasuredTag| {
            let mut block = tag_block(self, &Print::default(), tag.id, &start, 0, &tag.corners)?;
            block.stand_at(Place::Unknown, &start);
            Some(block)
        };
        let mut bundle =
            Bundle::new(self, vec![CameraModel::new(&start, lens)], tags.iter().map(block).collect::<Option<_>>()?);
        let camera = bundle.solve(&[])?.model(0)?.finished();
        let found = tags
            .iter()
            .zip(&bundle.tags)
            .map(|(tag, block)| Some(Anchor { pose: block.pose().without_tilt(), ..*self.anchor(tag.id)? }));
        Some((camera, found.collect::<Option<_>>()?))
    }
}

impl Scale {
    fn factor(self, anchors: &[Anchor]) -> Option<f64> {
        let Self::Between(a, b, length) = self else { return Some(1.0) };
        let at = |id| anchors.iter().find(|anchor| anchor.id == id).map(|anchor| anchor.pose.at);
        Some(length.0 / at(a)?.distance(at(b)?).0).filter(|factor| factor.is_finite() && *factor > 0.0)
    }
}

/// The smallest rectangle round `anchors` whose x runs within 45 degrees of `right`, and their places in it.
fn framed(anchors: &[Anchor], right: Degrees, factor: f64) -> (TableSize, Vec<Anchor>) {
    let turned = |anchor: &Anchor, axis: Degrees| {
        let ((sin, cos), at) = (axis.radians().sin_cos(), anchor.pose.at);
        [(at.x.0 * cos + at.y.0 * sin) * factor, (at.y.0 * cos - at.x.0 * sin) * factor]
    };
    let bounds = |axis: Degrees| {
        [0, 1].map(|along| {
            let places = anchors.iter().map(|anchor| turned(anchor, axis)[along]);
            places.fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), at| (low.min(at), high.max(at)))
        })
    };
    // The smallest rectangle has a side along the line between two of the anchors.
    let lines = anchors.iter().flat_map(|a| anchors.iter().map(|b| a.pose.at.heading_to(b.pose.at)));
    let axes = lines.map(|line| right + Degrees((line - right + Degrees(45.0)).0.rem_euclid(90.0) - 45.0));
    // Three anchors give rectangles of equal area, and the perimeter picks the one at their right angle.
    let extent = |axis: &Degrees| bounds(*axis).iter().map(|(low, high)| high - low).sum::<f64>();
    let axis = axes.min_by(|a, b| extent(a).total_cmp(&extent(b))).unwrap_or(right);
    let margin = MARGIN * factor * anchors.iter().map(|anchor| Inches::from(anchor.size).0).fold(0.0, f64::max);
    let [(left, right), (near, far)] = bounds(axis);
    let placed = anchors.iter().map(|anchor| {
        let [x, y] = turned(anchor, axis);
        let at = Point::new(x - left + margin, y - near + margin, 0.0);
        let pose = Pose { at, heading: (anchor.pose.heading - axis).normalised() };
        Anchor { pose, size: anchor.size * factor, ..*anchor }
    });
    let size = TableSize { width: Inches(right - left + 2.0 * margin), depth: Inches(far - near + 2.0 * margin) };
    (size, placed.collect())
}
