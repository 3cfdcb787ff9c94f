//! Finds the camera from the anchors, and the anchors from the camera.

mod adjustment;
mod corners;
mod discovery;
mod parameters;
mod standard;

use std::collections::BTreeSet;

use tabletop::{Degrees, TagId};

use self::adjustment::{Adjustment, AnchorObservation};
pub use self::discovery::Scale;
use self::parameters::CameraParameters;
use crate::table::in_line;
use crate::{Anchor, Camera, Homography, Lens, LensError, PictureSize, Pixel, Table, TableError, Tag};

/// The most anchors that a survey sets aside.
const MAX_DROPPED: usize = 4;
/// From this [`Adjustment::worst_misfit`] up, an anchor is so far off that three others may outvote it.
const GROSS_MISFIT: f64 = 2.5;
/// From this one up, a fit that no few anchors are to blame for is refused. More accepts worse tables and lenses.
const UNUSABLE_MISFIT: f64 = 4.0;
/// A print is out of scale if the logarithm of its scale is beyond both this many standard deviations and this.
const MISPRINT_SIGMAS: f64 = 3.0;
const MIN_MISPRINT: f64 = 0.02;
/// The balance of triangles of anchors, from -1 to 1 by area, that must run backwards for a layout to be mirrored.
/// Less would call a pair of swapped anchors a mirror.
const MIRRORED_BALANCE: f64 = 0.9;
/// An anchor that faces further than this from its stated heading was laid another way, and not just carelessly.
const MAX_HEADING_ERROR: Degrees = Degrees(8.0);
/// How often the homography and the anchors' headings are each found from the other.
const HEADING_ROUNDS: usize = 3;

/// Why the table was not found.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum SurveyError {
    /// Fewer than three anchors are in view.
    #[error("{}, and three are needed; uncover the anchors, light them and bring them into the picture", count(.seen))]
    TooFewAnchors {
        /// The anchors that are.
        seen: Vec<TagId>,
    },
    /// The anchors in view do not span the table.
    #[error("the anchors in view are in a line; uncover one on another side of the table")]
    AnchorsInLine,
    /// The anchors or corners run round the table the wrong way.
    #[error("the layout is mirrored; left and right are swapped in the picture or on the table")]
    Mirrored,
    /// No camera sees the anchors where they are stated to be.
    #[error("the anchors are not where the table says; check their order and the table's size, or set it up again")]
    Misplaced,
    /// No camera sees the table's corners where they were clicked.
    #[error("those corners do not fit a table of this size; check the size, and click them in order round the table")]
    BadCorners,
    /// The known length does not join two anchors in view.
    #[error("the known length must be above zero, and join two different anchors that are in view")]
    BadLength,
    /// The lens does not suit the picture.
    #[error(transparent)]
    Lens(#[from] LensError),
    /// What was found is no table.
    #[error(transparent)]
    Table(#[from] TableError),
}

fn count(seen: &[TagId]) -> String {
    match seen {
        [] => "no anchor is in view".to_owned(),
        [one] => format!("only anchor {one} is in view"),
        [one, two, ..] => format!("only anchors {one} and {two} are in view"),
    }
}

/// A camera and the anchors, fitted together.
#[derive(Clone, Debug, PartialEq)]
pub struct Survey {
    /// The camera, with its lens refined or estimated.
    pub camera: Camera,
    /// The anchors that were used, where they really lie. Any that are far from their stated places are left out.
    pub anchors: Vec<Anchor>,
    /// The anchors' size as measured against the table, over their stated size.
    pub scale: f64,
    scale_sigma: f64,
}

/// Finds the camera from the `tags` in a picture. Tags that are not anchors of `table` are ignored.
///
/// Anchors may be a little off their stated places and turned any way. One that is far off is dropped. With no `lens`,
/// the focal length and distortion are estimated too. A lens is turned with the picture, by [`lens_as_held`].
pub fn survey(table: &Table, tags: &[Tag], size: PictureSize, lens: Option<&Lens>) -> Result<Survey, SurveyError> {
    let lens = lens.map(|lens| lens_as_held(table, tags, size, lens)).transpose()?;
    let adjustment = adjusted(table, tags, &parameters::starting_lens(lens.as_ref(), size)?, lens.is_some())?;
    let fit = &adjustment.fit;
    Ok(Survey {
        camera: adjustment.model.finished(&fit.values),
        anchors: adjustment.anchors().collect(),
        scale: fit.values[adjustment::SCALE].exp(),
        scale_sigma: fit.covariance[(adjustment::SCALE, adjustment::SCALE)].sqrt(),
    })
}

/// `lens` fitted to a picture of this `size`. If the camera has been turned on its side since it was calibrated, the
/// lens is turned too, whichever way fits the anchors among `tags` better.
pub fn lens_as_held(table: &Table, tags: &[Tag], size: PictureSize, lens: &Lens) -> Result<Lens, SurveyError> {
    let unturned = lens.fitted_to(size);
    let (Err(_), Ok([one, other])) = (&unturned, lens.turned_to(size)) else { return Ok(unturned?) };
    let cost = |lens: &Lens| adjusted(table, tags, lens, true).map_or(f64::INFINITY, |fit| fit.negative_log_evidence());
    Ok(if cost(&one) <= cost(&other) { one } else { other })
}

fn adjusted(table: &Table, tags: &[Tag], start: &Lens, calibrated: bool) -> Result<Adjustment, SurveyError> {
    let mut observations: Vec<_> = tags.iter().filter_map(|tag| AnchorObservation::of(tag, table)).collect();
    // A sheet of spares may repeat every id, and more than that is no table.
    observations.truncate(2 * table.anchors().len());
    check_spread(&observations)?;
    let adjustment = without_outliers(&observations, &|observations| first_fit(observations, start, calibrated))?;
    adjustment.with_learned_priors().ok_or(SurveyError::Misplaced)
}

impl Survey {
    /// [`Self::scale`], if the anchors' size and the table's plainly disagree, as when a printer has shrunk the sheet.
    pub fn misprint(&self) -> Option<f64> {
        (self.scale.ln().abs() > (MISPRINT_SIGMAS * self.scale_sigma).max(MIN_MISPRINT)).then_some(self.scale)
    }
}

fn ids(observations: &[AnchorObservation]) -> Vec<TagId> {
    let ids: BTreeSet<TagId> = observations.iter().map(|observation| observation.anchor.id).collect();
    ids.into_iter().collect()
}

fn check_spread(observations: &[AnchorObservation]) -> Result<(), SurveyError> {
    let seen = ids(observations);
    if seen.len() < 3 {
        return Err(SurveyError::TooFewAnchors { seen });
    }
    let anchors = observations.iter().map(|observation| &observation.anchor);
    if in_line(anchors) { Err(SurveyError::AnchorsInLine) } else { Ok(()) }
}

fn first_fit(observations: &[AnchorObservation], lens: &Lens, calibrated: bool) -> Result<Adjustment, SurveyError> {
    check_spread(observations)?;
    if runs_backwards(observations) {
        return Err(SurveyError::Mirrored);
    }
    let homography = |observations: &[AnchorObservation]| {
        let pairs = observations.iter().flat_map(|seen| seen.anchor.corners().into_iter().zip(seen.corners));
        parameters::table_to_rays(lens, pairs)
    };
    let fit = || {
        let mut observations = observations.to_vec();
        for _ in 0..HEADING_ROUNDS {
            let to_table = homography(&observations)?.inverse()?;
            observations.iter_mut().for_each(|observation| correct_heading(observation, lens, &to_table));
        }
        let middle = adjustment::middle(&observations);
        let model = CameraParameters::from_homography(homography(&observations)?, middle, lens.clone(), calibrated)?;
        Adjustment::of_stated(model, observations).filter(|fit| fit.model.camera(&fit.fit.values).position().z.0 > 0.0)
    };
    fit().ok_or(SurveyError::Misplaced)
}

/// Whether nearly every three anchors run clockwise in the picture where they run counter-clockwise on the table.
fn runs_backwards(observations: &[AnchorObservation]) -> bool {
    let stated_and_seen = |&AnchorObservation { anchor, corners }: &AnchorObservation| {
        [Pixel::new(anchor.pose.at.x.0, anchor.pose.at.y.0), Tag { id: anchor.id, corners }.centre()]
    };
    let places = || observations.iter().map(stated_and_seen);
    let triples = places().flat_map(|a| places().flat_map(move |b| places().map(move |c| [a, b, c])));
    // The picture's y runs down, so a true view gives a negative product.
    let products = triples.map(|[a, b, c]| Pixel::twice_area(a[0], b[0], c[0]) * Pixel::twice_area(a[1], b[1], c[1]));
    let (sum, total) = products.fold((0.0, 0.0), |(sum, total), product: f64| (sum + product, total + product.abs()));
    sum > MIRRORED_BALANCE * total
}

/// Restates the heading of an anchor that was plainly laid another way round.
fn correct_heading(observation: &mut AnchorObservation, lens: &Lens, to_table: &Homography) {
    let on_table = |corner: usize| lens.ray(observation.corners[corner]).map(|ray| to_table.map(ray));
    let [Some(a), Some(b), Some(c), Some(d)] = [0, 1, 2, 3].map(on_table) else { return };
    let up = |axis: usize| a[axis] + b[axis] - c[axis] - d[axis];
    let right = |axis: usize| b[axis] + c[axis] - a[axis] - d[axis];
    let seen = Degrees::from_radians((up(1) + right(0)).atan2(up(0) - right(1)));
    if seen.away_from(observation.anchor.pose.heading) > MAX_HEADING_ERROR {
        observation.anchor.pose.heading = seen.normalised();
    }
}

/// The fit of all the observations, or of those left when outliers are set aside greedily, by leave-one-out.
fn without_outliers(
    observations: &[AnchorObservation],
    fit: &dyn Fn(&[AnchorObservation]) -> Result<Adjustment, SurveyError>,
) -> Result<Adjustment, SurveyError> {
    let whole = fit(observations);
    let mut kept = observations.to_vec();
    let worst_misfit = whole.as_ref().map_or(f64::INFINITY, Adjustment::worst_misfit);
    if worst_misfit <= 1.0 || matches!(whole, Err(SurveyError::Mirrored)) {
        return whole;
    }
    // Any three anchors fit nearly any camera, so they prove little against a fourth that is only somewhat off.
    let fewest = if worst_misfit < GROSS_MISFIT { 4 } else { 3.max(ids(observations).len() / 2 + 1) };
    for _ in 0..MAX_DROPPED.min(observations.len().saturating_sub(fewest)) {
        let trials =
            (0..kept.len()).filter_map(|out| Some((out, fit(&[&kept[..out], &kept[out + 1..]].concat()).ok()?)));
        let Some((out, best)) = trials.min_by(|a, b| a.1.worst_misfit().total_cmp(&b.1.worst_misfit())) else { break };
        if best.worst_misfit() <= 1.0 {
            return Ok(best);
        }
        kept.remove(out);
    }
    // No few anchors are to blame: the table is warped or the lens is wrong. A mild case is usable, with wide errors.
    if worst_misfit < UNUSABLE_MISFIT { whole } else { Err(SurveyError::Misplaced) }
}
