//! Finds the camera from the anchors, and the anchors from the camera.

mod adjustment;
mod corners;
mod discovery;
mod rig;
mod standard;

use tabletop::{Degrees, Point, TagId};

use self::adjustment::{Adjustment, Sight};
pub use self::discovery::Scale;
use self::rig::Rig;
use crate::table::in_line;
use crate::{Anchor, Camera, Homography, Lens, LensError, PictureSize, Table, TableError, Tag};

/// The most anchors that a survey sets aside.
const MOST_DROPPED: usize = 4;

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
    let adjustment = adjusted(table, tags, &rig::starting_lens(lens.as_ref(), size)?, lens.is_some())?;
    let (fit, rig) = (&adjustment.fit, &adjustment.rig);
    Ok(Survey {
        camera: rig.finished(&fit.values),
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
    let misfit = |lens: &Lens| adjusted(table, tags, lens, true).map_or(f64::INFINITY, |fit| fit.misfit());
    Ok(if misfit(&one) <= misfit(&other) { one } else { other })
}

fn adjusted(table: &Table, tags: &[Tag], start: &Lens, calibrated: bool) -> Result<Adjustment, SurveyError> {
    let sight = |tag: &Tag| Some(Sight { anchor: *table.anchor(tag.id)?, corners: tag.corners });
    let mut sights: Vec<Sight> = tags.iter().filter_map(sight).collect();
    // A sheet of spares may repeat every id, and more than that is no table.
    sights.truncate(2 * table.anchors().len());
    check_spread(&sights)?;
    let adjustment = without_strays(&sights, &|sights| first_fit(sights, start, calibrated))?;
    adjustment.with_learned_trust().ok_or(SurveyError::Misplaced)
}

impl Survey {
    /// [`Self::scale`], if the anchors' size and the table's plainly disagree, as when a printer has shrunk the sheet.
    pub fn misprint(&self) -> Option<f64> {
        (self.scale.ln().abs() > (3.0 * self.scale_sigma).max(0.02)).then_some(self.scale)
    }
}

fn ids(sights: &[Sight]) -> Vec<TagId> {
    sights.iter().map(|sight| sight.anchor.id).collect::<std::collections::BTreeSet<_>>().into_iter().collect()
}

fn check_spread(sights: &[Sight]) -> Result<(), SurveyError> {
    let seen = ids(sights);
    if seen.len() < 3 {
        return Err(SurveyError::TooFewAnchors { seen });
    }
    let centres: Vec<Point> = sights.iter().map(|sight| sight.anchor.pose.at).collect();
    if in_line(&centres) { Err(SurveyError::AnchorsInLine) } else { Ok(()) }
}

fn first_fit(sights: &[Sight], lens: &Lens, calibrated: bool) -> Result<Adjustment, SurveyError> {
    check_spread(sights)?;
    if runs_backwards(sights) {
        return Err(SurveyError::Mirrored);
    }
    let mapping = |sights: &[Sight]| {
        rig::table_to_rays(lens, sights.iter().flat_map(|sight| sight.anchor.corners().into_iter().zip(sight.corners)))
    };
    let fit = || {
        let mut sights = sights.to_vec();
        for _ in 0..3 {
            let to_table = mapping(&sights)?.inverse()?;
            sights.iter_mut().for_each(|sight| face_as_seen(sight, lens, &to_table));
        }
        let rig = Rig::from_mapping(mapping(&sights)?, adjustment::middle(&sights), lens.clone(), calibrated)?;
        Adjustment::of_stated(rig, sights).filter(|fit| fit.rig.camera(&fit.fit.values).position().z.0 > 0.0)
    };
    fit().ok_or(SurveyError::Misplaced)
}

/// Whether nearly every three anchors run clockwise in the picture where they run counter-clockwise on the table.
fn runs_backwards(sights: &[Sight]) -> bool {
    let turn = |[a, b, c]: [[f64; 2]; 3]| (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
    let stated = |sight: &Sight| [sight.anchor.pose.at.x.0, sight.anchor.pose.at.y.0];
    let seen = |sight: &Sight| Tag { id: sight.anchor.id, corners: sight.corners }.centre().into();
    let triples = sights.iter().flat_map(|a| sights.iter().flat_map(move |b| sights.iter().map(move |c| [a, b, c])));
    // The picture's y runs down, so a true view gives a negative product.
    let products = triples.map(|triple| turn(triple.map(stated)) * turn(triple.map(seen)));
    let (sum, total) = products.fold((0.0, 0.0), |(sum, total), product: f64| (sum + product, total + product.abs()));
    sum > 0.9 * total
}

/// Restates the heading of an anchor that was plainly laid another way round.
fn face_as_seen(sight: &mut Sight, lens: &Lens, to_table: &Homography) {
    let on_table = |corner: usize| lens.ray(sight.corners[corner]).map(|ray| to_table.map(ray));
    let [Some(a), Some(b), Some(c), Some(d)] = [0, 1, 2, 3].map(on_table) else { return };
    let up = |axis: usize| a[axis] + b[axis] - c[axis] - d[axis];
    let right = |axis: usize| b[axis] + c[axis] - a[axis] - d[axis];
    let seen = Degrees::from_radians((up(1) + right(0)).atan2(up(0) - right(1)));
    if seen.away_from(sight.anchor.pose.heading) > Degrees(8.0) {
        sight.anchor.pose.heading = seen.normalised();
    }
}

/// The fit of all the sights, or of those left when the ones that strain it are set aside, one at a time.
fn without_strays(
    sights: &[Sight],
    fit: &dyn Fn(&[Sight]) -> Result<Adjustment, SurveyError>,
) -> Result<Adjustment, SurveyError> {
    let whole = fit(sights);
    let mut kept = sights.to_vec();
    let strain = whole.as_ref().map_or(f64::INFINITY, Adjustment::strain);
    if strain <= 1.0 || matches!(whole, Err(SurveyError::Mirrored)) {
        return whole;
    }
    // Any three anchors fit nearly any camera, so they prove little against a fourth that is only somewhat off.
    let fewest = if strain < 2.5 { 4 } else { 3.max(ids(sights).len() / 2 + 1) };
    for _ in 0..MOST_DROPPED.min(sights.len().saturating_sub(fewest)) {
        let trials =
            (0..kept.len()).filter_map(|out| Some((out, fit(&[&kept[..out], &kept[out + 1..]].concat()).ok()?)));
        let Some((out, best)) = trials.min_by(|a, b| a.1.strain().total_cmp(&b.1.strain())) else { break };
        if best.strain() <= 1.0 {
            return Ok(best);
        }
        kept.remove(out);
    }
    // No few anchors are to blame: the table is warped or the lens is wrong. A mild case is usable, with wide errors.
    if strain < 4.0 { whole } else { Err(SurveyError::Misplaced) }
}
