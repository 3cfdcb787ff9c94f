//! Ties a camera to the table by the tags whose places are known, and judges whether enough of them agree.

use std::collections::BTreeSet;

use nalgebra::{Complex, ComplexField, Matrix3, Rotation3, Vector3};
use tabletop::{Inches, Point, TagId};

use super::levelling::Shape;
use super::{MeasuredTag, SurveyError, Surveyor};
use crate::bundle::Place;
use crate::table::in_line;
use crate::{Camera, Pixel};

/// While the camera is only levelled, a tag agrees with an alignment if it is within this share of the distance that
/// the known places span.
const ROUGH_TOLERANCE: f64 = 0.1;
/// The most that an alignment may rescale the table by, as a factor.
const MAX_RESCALING: f64 = 3.0;
/// The most tags whose pairs are tried as alignments.
const MAX_PAIRED: usize = 16;
/// Once it is fitted, an anchor is in its stated place, and a landmark where it was, if within these shares of the
/// table's diagonal. More accepts a careless table, and a wrong one.
const STATED_TOLERANCE: f64 = 0.04;
const KNOWN_TOLERANCE: f64 = 0.015;
/// The fewest anchors that place a camera by themselves.
const MIN_ANCHORS: usize = 3;
/// The fewest tags that place it otherwise, where an anchor counts twice, since pieces are moved and anchors are not.
const MIN_LANDMARKS: usize = 4;
/// The share of the pieces in view that must then be where they were. A squad may have been moved as one.
const MIN_SHARE_IN_PLACE: f64 = 0.6;
/// The balance of triangles of anchors, from -1 to 1 by area, that must run backwards for a layout to be mirrored.
/// Less would call a pair of swapped anchors a mirror.
const MIRRORED_BALANCE: f64 = 0.9;

/// A tag whose place is known, as a camera sees it.
pub(super) struct Sighted<'a> {
    pub(super) tag: &'a MeasuredTag,
    pub(super) place: Place,
    pub(super) is_anchor: bool,
    /// Whether the camera sees it there.
    pub(super) is_in_place: bool,
}

impl Surveyor<'_> {
    /// Whether `camera` sees enough of the anchors and landmarks among `tags` in their places to be believed.
    pub fn check(&self, camera: &Camera, tags: &[MeasuredTag]) -> Result<(), SurveyError> {
        let (anchors, pieces): (Vec<Sighted>, Vec<_>) =
            self.sighted(camera, tags).into_iter().partition(|it| it.is_anchor);
        let placed: Vec<Point> = anchors.iter().filter(|it| it.is_in_place).filter_map(|it| it.place.at()).collect();
        let standing = pieces.iter().filter(|piece| piece.is_in_place).count();
        let by_anchors = placed.len() >= MIN_ANCHORS && !in_line(placed.iter().copied());
        let by_pieces = standing > 0
            && 2 * placed.len() + standing >= MIN_LANDMARKS
            && (placed.len() >= 2 || standing as f64 >= MIN_SHARE_IN_PLACE * pieces.len() as f64);
        let most_anchors_agree = anchors.is_empty() || 2 * placed.len() > anchors.len();
        if most_anchors_agree && (by_anchors || by_pieces) { Ok(()) } else { Err(self.why_unplaced(tags)) }
    }

    /// What is wrong with `tags`, given that no camera could be placed by them.
    pub(super) fn why_unplaced(&self, tags: &[MeasuredTag]) -> SurveyError {
        let seen: BTreeSet<TagId> =
            tags.iter().map(|tag| tag.id).filter(|&id| self.table.anchor(id).is_some()).collect();
        if seen.len() < MIN_ANCHORS {
            SurveyError::TooFewAnchors { seen: seen.into_iter().collect() }
        } else if in_line(seen.iter().filter_map(|&id| self.table.anchor(id)).map(|anchor| anchor.pose.at)) {
            SurveyError::AnchorsInLine
        } else {
            SurveyError::Misplaced
        }
    }

    /// Refuses anchors of which nearly every three run clockwise where they are stated to run counter-clockwise.
    pub(super) fn check_handedness(&self, tags: &[MeasuredTag]) -> Result<(), SurveyError> {
        let stated_and_seen = |tag: &MeasuredTag| {
            let at = self.table.anchor(tag.id)?.pose.at;
            Some([Pixel::new(at.x.0, at.y.0), tag.corners.quad.centre()])
        };
        // A sheet of spares may repeat every id, and more than that is no table.
        let places: Vec<_> = tags.iter().filter_map(stated_and_seen).take(2 * self.table.anchors().len()).collect();
        let places = || places.iter();
        let triples = places().flat_map(|a| places().flat_map(move |b| places().map(move |c| [a, b, c])));
        // The picture's y runs down, so a true view gives a negative product.
        let products =
            triples.map(|[a, b, c]| Pixel::twice_area(a[0], b[0], c[0]) * Pixel::twice_area(a[1], b[1], c[1]));
        let (sum, total) = products.fold((0.0, 0.0), |(sum, total), it: f64| (sum + it, total + it.abs()));
        if sum > MIRRORED_BALANCE * total { Err(SurveyError::Mirrored) } else { Ok(()) }
    }

    pub(super) fn shape(&self, tag: &MeasuredTag) -> Option<Shape> {
        let side = Inches::from(self.table.tag_size(tag.id)?);
        Some(Shape { quad: tag.corners.quad, sides: [side; 2], height: self.place(tag.id).at().map(|at| at.z) })
    }

    /// A `levelled` camera moved and turned so that it sees the most `tags` in their places.
    pub(super) fn aligned(&self, levelled: &Camera, tags: &[MeasuredTag]) -> Option<Camera> {
        let pair = |tag: &MeasuredTag| {
            let at = self.place(tag.id).at()?;
            Some((levelled.locate(tag.corners.quad.diagonal_crossing(), at.z)?, at))
        };
        let (mut anchors, pieces): (Vec<&MeasuredTag>, Vec<_>) =
            tags.iter().partition(|tag| self.table.anchor(tag.id).is_some());
        anchors.extend(pieces);
        aligned(levelled, &anchors.into_iter().filter_map(pair).collect::<Vec<_>>())
    }

    /// Each tag whose place is known. Of two with one id, the nearer to that place is taken.
    pub(super) fn sighted<'t>(&self, camera: &Camera, tags: &'t [MeasuredTag]) -> Vec<Sighted<'t>> {
        let diagonal = self.table.diagonal();
        let sighted = |id: TagId| {
            let (place, is_anchor) = (self.place(id), self.table.anchor(id).is_some());
            let at = place.at()?;
            let offset = |tag: &'t MeasuredTag| {
                Some((tag, camera.locate(tag.corners.quad.diagonal_crossing(), at.z)?.distance(at)))
            };
            let (tag, offset) =
                tags.iter().filter(|tag| tag.id == id).filter_map(offset).min_by(|a, b| a.1.0.total_cmp(&b.1.0))?;
            let tolerance = if is_anchor { STATED_TOLERANCE } else { KNOWN_TOLERANCE };
            Some(Sighted { tag, place, is_anchor, is_in_place: offset < diagonal * tolerance })
        };
        tags.iter().map(|tag| tag.id).collect::<BTreeSet<_>>().into_iter().filter_map(sighted).collect()
    }
}

/// A `levelled` camera under the similarity of the table that takes the first of most `pairs` to the second.
///
/// Every two pairs propose one, and the best is fitted again to those that agree with it (exhaustive RANSAC).
pub(super) fn aligned(levelled: &Camera, pairs: &[(Point, Point)]) -> Option<Camera> {
    let complex = |point: Point| Complex::new(point.x.0, point.y.0);
    let pairs: Vec<Pair> = pairs.iter().map(|&(from, to)| (complex(from), complex(to))).collect();
    let paired = &pairs[..pairs.len().min(MAX_PAIRED)];
    let twos = || paired.iter().enumerate().flat_map(|(index, &a)| paired[..index].iter().map(move |&b| [a, b]));
    let tolerance = ROUGH_TOLERANCE * twos().map(|[a, b]| (a.1 - b.1).modulus()).fold(0.0, f64::max);
    let cost = |it: &Similarity| pairs.iter().map(|&pair| it.miss(pair).min(tolerance).powi(2)).sum::<f64>();
    let proposals = twos().filter_map(|two| Similarity::fit(&two)).map(|it| (cost(&it), it));
    let (_, best) = proposals.min_by(|a, b| a.0.total_cmp(&b.0))?;
    let agreeing: Vec<Pair> = pairs.iter().copied().filter(|&pair| best.miss(pair) < tolerance).collect();
    let Similarity { factor, shift } = Similarity::fit(&agreeing)?;
    let turned = Rotation3::from_axis_angle(&Vector3::z_axis(), factor.argument()) * Matrix3::from(levelled.rotation());
    let position = Point::new(shift.re, shift.im, levelled.position().z.0 * factor.modulus());
    Some(Camera::new(levelled.lens().clone(), turned.into(), position))
}

type Pair = (Complex<f64>, Complex<f64>);

/// A map of the table's plane, as the complex function `factor * z + shift`.
struct Similarity {
    factor: Complex<f64>,
    shift: Complex<f64>,
}

impl Similarity {
    /// By least squares. `None` if it is open, or rescales beyond belief.
    fn fit(pairs: &[Pair]) -> Option<Self> {
        let count = pairs.len() as f64;
        let from = pairs.iter().map(|pair| pair.0).sum::<Complex<f64>>() / count;
        let to = pairs.iter().map(|pair| pair.1).sum::<Complex<f64>>() / count;
        let products: Complex<f64> = pairs.iter().map(|(a, b)| (a - from).conj() * (b - to)).sum();
        let factor = products / pairs.iter().map(|(a, _)| (a - from).norm_sqr()).sum::<f64>();
        (1.0 / MAX_RESCALING..MAX_RESCALING)
            .contains(&factor.modulus())
            .then(|| Self { factor, shift: to - factor * from })
    }

    fn miss(&self, (from, to): Pair) -> f64 {
        (self.factor * from + self.shift - to).modulus()
    }
}
