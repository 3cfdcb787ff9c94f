//! Compares a track with the truth. Distances are in inches, and include height.

use std::collections::BTreeSet;
use std::fmt;

use serde::Deserialize;
use tabletop::{Degrees, Inches, Outline, Point, Sighting};

use crate::Truth;
use crate::truth::Resting;

/// A tag is clear when this much of it is in sight, and partly hidden down to `PARTLY`.
const CLEAR: f64 = 0.95;
const PARTLY: f64 = 0.70;
/// A report is right within this many inches.
const RIGHT: f64 = 0.25;
/// A place is badly wrong beyond this many, if that is also beyond its stated error.
const BADLY_WRONG: f64 = 0.5;
/// Frames that a piece is given to settle before its jitter counts.
const GRACE: usize = 15;

/// A marker as `brikscope track --json` prints it.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[allow(missing_docs, reason = "the fields are those of the JSON")]
pub struct Marker {
    pub id: u16,
    pub x: f64,
    pub y: f64,
    pub z: f64,
    pub heading: f64,
    pub error: f64,
    pub seen: bool,
}

impl Marker {
    /// Its centre.
    pub fn at(&self) -> Point {
        Point::new(self.x, self.y, self.z)
    }
}

impl From<&Sighting> for Marker {
    fn from(&Sighting { id, pose, error, presence, .. }: &Sighting) -> Self {
        let (Point { x, y, z }, seen) = (pose.at, presence.is_in_view());
        Self { id: id.0, x: x.0, y: y.0, z: z.0, heading: pose.heading.0, error: error.0, seen }
    }
}

/// So many out of so many.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Share {
    /// The successes.
    pub hits: usize,
    /// The tries.
    pub of: usize,
}

impl Share {
    /// From 0 to 1. Not a number if there were no tries, so that it passes no comparison.
    pub fn ratio(self) -> f64 {
        self.hits as f64 / self.of as f64
    }

    pub(crate) fn count(&mut self, hit: bool) {
        self.hits += usize::from(hit);
        self.of += 1;
    }
}

impl fmt::Display for Share {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{}/{}", self.hits, self.of))
    }
}

/// Measurements, summed up by nearest-rank percentiles.
#[derive(Clone, Default, PartialEq)]
pub struct Spread(pub(crate) Vec<f64>);

impl Spread {
    /// The value that `percent` of them do not exceed. Not a number if there are none.
    pub fn percentile(&self, percent: usize) -> f64 {
        let (mut values, rank) = (self.0.clone(), (percent * self.0.len()).div_ceil(100));
        if rank == 0 { f64::NAN } else { *values.select_nth_unstable_by(rank - 1, f64::total_cmp).1 }
    }
}

impl fmt::Debug for Spread {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "p50 {:.3}, p95 {:.3}, max {:.3}", self.percentile(50), self.percentile(95), self.percentile(100))
    }
}

/// What was found and how exactly, over the pieces at rest in every frame.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Score {
    /// Pieces reported as seen.
    pub all: Share,
    /// The same, of those whose tag is 95% visible or more.
    pub clear: Share,
    /// The same, of those whose tag is 70 to 95% visible.
    pub partly_hidden: Share,
    /// Reported ids that are not in the scene.
    pub false_ids: BTreeSet<u16>,
    /// Errors in x and y alone.
    pub plan: Spread,
    /// Errors in the distance between each two pieces.
    pub range: Spread,
    /// Errors in heading, in degrees.
    pub heading: Spread,
    /// The errors that were stated.
    pub stated: Spread,
    /// Pieces that were within their stated error.
    pub covered: Share,
    /// Pieces that were beyond it, and over half an inch out.
    pub misplaced: Share,
}

impl Score {
    /// The score of one track: the markers of each frame.
    pub fn of(truth: &Truth, track: &[Vec<Marker>]) -> Self {
        let mut score = Self::default();
        score.add(truth, track);
        score
    }

    /// Pieces reported as seen, of those whose tag is 70% visible or more.
    pub fn in_view(&self) -> Share {
        Share { hits: self.clear.hits + self.partly_hidden.hits, of: self.clear.of + self.partly_hidden.of }
    }

    /// Counts in another scene. A frame that is missing from `track` is an empty one.
    pub fn add(&mut self, truth: &Truth, track: &[Vec<Marker>]) {
        self.false_ids.extend(track.iter().flatten().map(|marker| marker.id).filter(|id| !truth.ids.contains(id)));
        for (frame, pieces) in truth.frames.iter().enumerate() {
            let mut found: Vec<(Point, Point)> = Vec::new();
            for (&id, piece) in pieces {
                let marker = reported(track, frame, id).filter(|marker| marker.seen);
                self.count(piece, marker);
                found.extend(marker.map(|marker| (marker.at(), piece.pose.at)));
            }
            self.range.0.extend(range_errors(&found).map(|error| error.0));
        }
    }

    fn count(&mut self, piece: &Resting, marker: Option<&Marker>) {
        self.all.count(marker.is_some());
        match piece.visible {
            CLEAR.. => self.clear.count(marker.is_some()),
            PARTLY.. => self.partly_hidden.count(marker.is_some()),
            _ => {}
        }
        let Some(marker) = marker else { return };
        self.plan.0.push(marker.at().plan_distance(piece.pose.at).0);
        self.heading.0.push(piece.pose.heading.away_from(Degrees(marker.heading)).0);
        self.stated.0.push(marker.error);
        let off = marker.at().distance(piece.pose.at).0;
        self.covered.count(off <= marker.error);
        self.misplaced.count(off > marker.error.max(BADLY_WRONG));
    }
}

/// The error in the distance between each two tags, from each one's reported and real place.
pub(crate) fn range_errors(places: &[(Point, Point)]) -> impl Iterator<Item = Inches> {
    places.iter().enumerate().flat_map(|(index, &(said, real))| {
        places[..index].iter().map(move |other| (said.distance(other.0) - real.distance(other.1)).abs())
    })
}

/// How steadily a clip's pieces were held. A piece is *shown* once its tag has been clear where it now stands.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ClipScore {
    /// Frames in which a shown piece is reported within a quarter of an inch, seen or not.
    pub held_once_shown: Share,
    /// Frames from shown to right, after a piece moves or the camera stops shaking. Never counts as the clip's length.
    pub settling: Spread,
    /// Each resting piece's root mean square distance from its own mean report.
    pub jitter: Spread,
    /// How many more times pieces were reported to move by a quarter of an inch than they really did.
    pub phantom_moves: usize,
}

impl ClipScore {
    /// The figures for one track: the markers of each frame.
    pub fn of(truth: &Truth, track: &[Vec<Marker>]) -> Self {
        let mut holding = Self::default();
        for &id in &truth.ids {
            let at = |frame: usize| reported(track, frame, id).map(Marker::at);
            let is_right =
                |&frame: &usize| at(frame).is_some_and(|at| at.distance(truth.frames[frame][&id].pose.at).0 <= RIGHT);
            let real = moves(truth.frames.iter().filter_map(|pieces| Some(pieces.get(&id)?.pose.at)));
            holding.phantom_moves += moves((0..truth.frames.len()).filter_map(at)).saturating_sub(real);
            for (_, shown) in rests(truth, id, &BTreeSet::new()) {
                shown.iter().for_each(|frame| holding.held_once_shown.count(is_right(frame)));
            }
            for (first, shown) in rests(truth, id, &truth.shaking) {
                if first > 0 {
                    holding.settling.0.push(shown.iter().position(is_right).unwrap_or(truth.frames.len()) as f64);
                }
                holding.jitter.0.extend(scatter(shown.iter().skip(GRACE).filter_map(|&frame| at(frame)).collect()));
            }
        }
        holding
    }
}

/// How many times a piece that is at each of `places` in turn leaves the spot that it last moved to.
fn moves(mut places: impl Iterator<Item = Point>) -> usize {
    let Some(mut spot) = places.next() else { return 0 };
    let mut count = 0;
    for place in places {
        if place.distance(spot).0 > RIGHT {
            spot = place;
            count += 1;
        }
    }
    count
}

fn reported(track: &[Vec<Marker>], frame: usize, id: u16) -> Option<&Marker> {
    track.get(frame)?.iter().find(|marker| marker.id == id)
}

/// Each spell in which a piece rests and is shown, unbroken by `breaks`: its first frame, and its frames once shown.
fn rests(truth: &Truth, id: u16, breaks: &BTreeSet<usize>) -> Vec<(usize, Vec<usize>)> {
    let resting =
        (0..truth.frames.len()).filter(|frame| truth.frames[*frame].contains_key(&id) && !breaks.contains(frame));
    let shown = |spell: &[usize]| {
        let from = spell.iter().position(|&frame| truth.frames[frame][&id].visible >= CLEAR)?;
        Some((spell[0], spell[from..].to_vec()))
    };
    resting.collect::<Vec<_>>().chunk_by(|a, b| a + 1 == *b).filter_map(shown).collect()
}

fn scatter(points: Vec<Point>) -> Option<f64> {
    let (count, points) = (points.len() as f64, Outline(points));
    let mean = points.centre();
    (count > 1.0).then(|| (points.0.iter().map(|point| point.distance(mean).0.powi(2)).sum::<f64>() / count).sqrt())
}

#[cfg(test)]
mod tests {
    use tabletop::{Pose, TagId};

    use super::*;

    fn truth() -> Truth {
        let piece =
            |id, x, visible| (TagId(id), Pose { at: Point::new(x, 0.0, 0.0), heading: Degrees(359.0) }, visible);
        Truth::of_still([piece(1, 0.0, 1.0), piece(2, 10.0, 0.8), piece(3, 20.0, 1.0)].into_iter())
    }

    fn marker(id: u16, x: f64, seen: bool) -> Marker {
        Marker { id, x, y: 0.0, z: 0.0, heading: 1.0, error: 0.25, seen }
    }

    #[test]
    fn a_still_is_scored_by_what_is_seen() {
        let track = [vec![marker(1, 0.0, true), marker(2, 10.5, true), marker(3, 20.0, false), marker(9, 0.0, true)]];
        let score = Score::of(&truth(), &track);
        let shares = [score.all, score.clear, score.partly_hidden, score.covered].map(|share| share.to_string());
        assert_eq!(shares, ["2/3", "1/2", "1/1", "1/2"]);
        assert_eq!((score.range.percentile(95), score.heading.percentile(50)), (0.5, 2.0));
        assert_eq!(score.false_ids, [9].into());
        assert_eq!(score.in_view(), Share { hits: 2, of: 3 });
        let misplaced = |x| Score::of(&truth(), &[vec![marker(1, x, true)]]).misplaced.hits;
        assert_eq!([0.4, 0.6].map(misplaced), [0, 1]);
    }

    #[test]
    fn a_clip_is_scored_from_when_the_camera_settles() {
        let mut truth = truth();
        truth.frames[0].retain(|&id, _| id == 1);
        truth.frames = vec![truth.frames[0].clone(); 40];
        truth.shaking = [2].into();
        let x = |frame: u8| if (2..7).contains(&frame) { 1.0 } else { f64::from(frame % 2) / 8.0 };
        let holding = ClipScore::of(&truth, &(0..40).map(|frame| vec![marker(1, x(frame), false)]).collect::<Vec<_>>());
        assert_eq!((holding.held_once_shown, holding.settling.percentile(100)), (Share { hits: 35, of: 40 }, 4.0));
        assert_eq!(holding.phantom_moves, 2);
        assert!((holding.jitter.percentile(100) - 0.0625).abs() < 1e-9);
    }
}
