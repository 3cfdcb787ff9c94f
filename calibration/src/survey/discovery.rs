//! A table from anchors that were laid anywhere, with no measuring.

use tabletop::{Degrees, Inches, Point, Pose, TableSize, TagId};

use super::SurveyError;
use super::adjustment::{Adjustment, AnchorObservation};
use super::parameters::{self, CameraParameters};
use crate::table::{ANCHOR_INSET, in_line};
use crate::{Anchor, Camera, Lens, PictureSize, Table, Tag, TagRole};

/// From the outermost anchors' centres to the table's edges, in anchor sides, as on the standard table.
const MARGIN: f64 = ANCHOR_INSET * 25.4 / TagRole::Anchor.standard_size().0;
/// The camera's tilts off vertical that the fit is started from. Each guards against a local minimum, and costs a fit.
const STARTING_TILTS: [Degrees; 2] = [Degrees(0.0), Degrees(35.0)];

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
        let start = parameters::starting_lens(lens, size)?;
        // Of two tags with one id there is no telling which is the spare.
        let alone = |tag: &&Tag| tags.iter().filter(|other| other.id == tag.id).count() == 1;
        let observations: Vec<_> =
            tags.iter().filter(alone).filter_map(|tag| AnchorObservation::of(tag, self)).collect();
        if observations.len() < 3 {
            return Err(SurveyError::TooFewAnchors { seen: super::ids(&observations) });
        }
        let fits = STARTING_TILTS.into_iter().filter_map(|tilt| fit_from(tilt, &observations, &start, lens.is_some()));
        let fit = fits.min_by(|a, b| a.rms().total_cmp(&b.rms())).ok_or(SurveyError::Misplaced)?;
        let anchors: Vec<Anchor> = fit.anchors().collect();
        if in_line(&anchors) {
            return Err(SurveyError::AnchorsInLine);
        }
        let factor = scale.factor(&anchors).ok_or(SurveyError::BadLength)?;
        let [x, y, _] = fit.model.camera(&fit.fit.values).rotation()[0];
        let (size, anchors) = framed(&anchors, Degrees::from_radians(y.atan2(x)), factor);
        let markers = self.markers().iter().map(|&range| crate::MarkerRange { size: range.size * factor, ..range });
        Ok(Self::new(self.family(), size, anchors, markers.collect())?)
    }
}

impl Scale {
    fn factor(self, anchors: &[Anchor]) -> Option<f64> {
        let Self::Between(a, b, length) = self else { return Some(1.0) };
        let at = |id| anchors.iter().find(|anchor| anchor.id == id).map(|anchor| anchor.pose.at);
        Some(length.0 / at(a)?.distance(at(b)?).0).filter(|factor| factor.is_finite() && *factor > 0.0)
    }
}

/// Fits from a guess that the camera is `tilt` off vertical. That every anchor is a square of its size does the rest.
fn fit_from(tilt: Degrees, observations: &[AnchorObservation], lens: &Lens, calibrated: bool) -> Option<Adjustment> {
    let (sin, cos) = tilt.radians().sin_cos();
    let away = |distance: f64| {
        let from = Point::new(0.0, -sin * distance, cos * distance);
        Camera::looking_at(from, Point::default(), 1.0, PictureSize::default()).with_lens(lens.clone())
    };
    let located = |camera: &Camera, observation: &AnchorObservation| {
        let [a, b, c, d] = observation.corners.map(|corner| camera.locate(corner, Inches::ZERO));
        Some([a?, b?, c?, d?])
    };
    let distance = |observation| {
        let [a, b, c, d] = located(&away(1.0), observation)?;
        Some(Inches::from(observation.anchor.size).0 / (a.distance(c).0 * b.distance(d).0 / 2.0).sqrt())
    };
    let start = away(observations.iter().map(distance).sum::<Option<f64>>()? / observations.len() as f64);
    let guess = |observation: &AnchorObservation| {
        let [a, b, c, d] = located(&start, observation)?;
        let pose = Pose { at: a.towards(c, 0.5), heading: c.towards(d, 0.5).heading_to(a.towards(b, 0.5)) };
        Some(AnchorObservation { anchor: Anchor { pose, ..observation.anchor }, ..*observation })
    };
    let guesses = observations.iter().map(guess).collect::<Option<_>>()?;
    Adjustment::of_unknown(CameraParameters { start, calibrated }, guesses)?.with_learned_noise()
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
