//! Each piece's place, from every camera that sees it. A place is held until there is reason to change it.

use std::collections::{BTreeMap, BTreeSet};

use calibration::Camera;
use tabletop::{Degrees, Inches, Point, Presence, Sighting, TagId};

use super::levels::{Height, settle};
use super::readings::{News, Reading};
use super::steady::Rest;
use super::tag_sizes::Sample;
use super::watch::Watch;
use crate::fit::{Estimate, Evidence, Stance};
use crate::search::{Catalogue, ceiling};

/// The least error that is ever claimed.
const LEAST_ERROR: Inches = Inches(0.03);
/// The share of a height's error that every piece has alike, and that no agreement between them can remove.
const SHARED_ERROR: f64 = 0.25;
/// For this many frames after it arrives, a piece takes every new measurement.
const SETTLING: u32 = 13;
/// Later it takes one only if the error shrinks to this share.
const MUCH_BETTER: f64 = 0.5;
/// The turn that counts as a move when it is measured through a camera that has moved.
const TURNED: Degrees = Degrees(6.0);

#[derive(Debug)]
struct Piece {
    /// From its own pixels alone, as last measured.
    measured: Estimate,
    /// Where the camera that it was measured by is.
    seen_from: Point,
    /// As reported.
    held: Estimate,
    presence: Presence,
    /// Frames since it arrived.
    age: u32,
    /// Whether `measured` comes from the mean of several still frames.
    ripe: bool,
    /// Whether two cameras see its id in different places.
    disputed: bool,
    /// How far off the other tag with its id is, if the two arrived together and so either may be the piece.
    rival: Option<Inches>,
}

impl Piece {
    /// Brings its presence up to date with what the cameras say of `id`. It `arrived` if it is new or has just moved.
    fn update_presence(&mut self, id: TagId, watches: &[&Watch], catalogue: &Catalogue, arrived: bool) {
        let says = |presence| {
            watches.iter().filter(move |watch| watch.readings.of(id).is_some_and(|it| it.presence == presence))
        };
        let spares = || watches.iter().flat_map(|watch| watch.readings.spares(id));
        self.disputed &= says(Presence::Seen).count() > 1;
        let is_doubled = self.disputed || spares().any(Reading::is_seen);
        if arrived {
            self.rival = is_doubled.then(|| farthest_copy(id, &self.held.stance, watches, catalogue));
        } else if !self.disputed && spares().next().is_none() {
            self.rival = None;
        }
        let is_seen = says(Presence::Seen).next().is_some();
        let is_gone = self.presence == Presence::Gone
            || says(Presence::Gone).any(|watch| is_of_spot(watch, id, &self.held.stance));
        self.presence = match (is_seen, is_gone) {
            (false, true) => Presence::Gone,
            // Covering one of two rivals does not say which is the piece.
            _ if self.rival.is_some() => Presence::Doubled,
            (true, _) if is_doubled => Presence::Doubled,
            (true, _) => Presence::Seen,
            (false, false) => Presence::Remembered,
        };
    }

    /// Whether a new measurement cannot be of the held place. A blurred frame can be far out along the line of sight,
    /// so only a ripe one is believed in that direction.
    fn has_left(&self, now: &Estimate, shaking: bool) -> bool {
        let (held, caution) = (self.held.stance.pose(), if shaking { 3.0 } else { 1.0 });
        let level = self.measured.with_height(held.at.z.0, 0.0);
        level.stance.pose().heading.away_from(held.heading) > TURNED * caution
            || apart(&level, &self.held, caution)
            || (self.ripe && apart(now, &self.held, 1.0))
    }
}

/// One camera's measurement of a piece.
struct Glimpse<'a> {
    camera: &'a Camera,
    side: Inches,
    evidence: Evidence,
    estimate: Estimate,
    news: News,
    ripe: bool,
}

impl<'a> Glimpse<'a> {
    fn new(watch: &'a Watch, reading: &Reading, catalogue: &Catalogue) -> Option<Self> {
        let placement = &watch.lock.placement;
        let (camera, side) = (&placement.camera, catalogue.print(reading.id)?.side * placement.printed);
        let start = Stance::guess(camera, &reading.fit.quad, side)?;
        let evidence = placement.widen(&reading.fit.doubted(), &start, side);
        let estimate = start.refined(&[(camera, &evidence)], side)?;
        Some(Self { camera, side, evidence, estimate, news: reading.news, ripe: reading.fitted == Rest::Ripe })
    }
}

/// Every piece that has been seen.
#[derive(Debug, Default)]
pub(super) struct Pieces(BTreeMap<TagId, Piece>);

impl Pieces {
    pub(super) fn hints(&self) -> Vec<(TagId, Stance)> {
        self.0.iter().map(|(&id, piece)| (id, piece.held.stance)).collect()
    }

    /// Takes in what the cameras have read. `surfaces` are the known levels.
    pub(super) fn update(&mut self, watches: &[&Watch], catalogue: &Catalogue, surfaces: &[Inches], shaking: bool) {
        let readings = || watches.iter().flat_map(|watch| &watch.readings.0).filter(|reading| !reading.spare);
        let changed = readings().filter(|reading| reading.news != News::None && !catalogue.is_anchor(reading.id));
        let changed: BTreeSet<TagId> = changed.map(|reading| reading.id).collect();
        let measured: BTreeMap<TagId, News> =
            changed.into_iter().filter_map(|id| Some((id, self.measure(id, watches, catalogue)?))).collect();
        if let Some(lock) = watches.first().map(|watch| &watch.lock).filter(|_| !measured.is_empty()) {
            self.hold(&measured, surfaces, ceiling(&lock.placement.camera), shaking);
        }
        for (&id, piece) in &mut self.0 {
            piece.update_presence(id, watches, catalogue, piece.age == 0);
            piece.age = piece.age.saturating_add(1);
        }
    }

    /// Measures a piece by all the cameras that agree on where it is, and says whether it has moved.
    fn measure(&mut self, id: TagId, watches: &[&Watch], catalogue: &Catalogue) -> Option<News> {
        let glimpse = |watch: &&'_ Watch| watch.readings.of(id).is_some_and(Reading::is_seen);
        let seeing = watches.iter().copied().filter(glimpse);
        let mut glimpses: Vec<_> =
            seeing.filter_map(|watch| Glimpse::new(watch, watch.readings.of(id)?, catalogue)).collect();
        let held = self.0.get(&id).map(|piece| piece.held);
        let rank = |glimpse: &Glimpse| {
            glimpse.estimate.error().0
                + held.map_or(0.0, |held| held.stance.at().distance(glimpse.estimate.stance.at()).0)
        };
        let (count, lead) = (glimpses.len(), glimpses.iter().min_by(|a, b| rank(a).total_cmp(&rank(b)))?);
        let (side, seen_from, lead) = (lead.side, lead.camera.position(), lead.estimate);
        glimpses.retain(|glimpse| !apart(&lead, &glimpse.estimate, 3.0));
        let evidence: Vec<_> = glimpses.iter().map(|glimpse| (glimpse.camera, &glimpse.evidence)).collect();
        let measured = if evidence.len() > 1 { lead.stance.refined(&evidence, side)? } else { lead };
        let piece = self.0.entry(id).or_insert(Piece {
            measured,
            seen_from,
            held: measured,
            presence: Presence::Seen,
            age: 0,
            ripe: false,
            disputed: false,
            rival: None,
        });
        (piece.measured, piece.disputed) = (measured, glimpses.len() < count);
        piece.seen_from = seen_from;
        piece.ripe = glimpses.iter().all(|glimpse| glimpse.ripe);
        // A camera that has only now caught sight of a piece cannot say that it moved while another saw it stay.
        Some(glimpses.iter().map(|glimpse| glimpse.news).min()?.max(News::Measured))
    }

    /// Settles the new measurements on their levels, and holds those that are moves or clear improvements.
    fn hold(&mut self, measured: &BTreeMap<TagId, News>, surfaces: &[Inches], ceiling: Inches, shaking: bool) {
        let present =
            |(id, piece): &(&TagId, &mut Piece)| piece.presence != Presence::Gone || measured.contains_key(id);
        let pieces: Vec<_> = self.0.iter_mut().filter(present).collect();
        let heights =
            pieces.iter().map(|(_, piece)| piece.measured.height()).map(|(mean, sigma)| Height { mean, sigma });
        let settled = settle(&heights.collect::<Vec<_>>(), surfaces, ceiling);
        for ((id, piece), Height { mean, sigma }) in pieces.into_iter().zip(settled) {
            let Some(&news) = measured.get(id) else { continue };
            let now = piece.measured.with_height(mean, sigma.hypot(SHARED_ERROR * piece.measured.height().1));
            if news == News::Moved || piece.has_left(&now, shaking) {
                (piece.held, piece.age) = (now, 0);
            } else if piece.age == 0
                || !shaking && now.error() < piece.held.error() * if piece.age < SETTLING { 1.1 } else { MUCH_BETTER }
            {
                piece.held = now;
            }
        }
    }

    /// Settles every piece again, as when the known levels have changed.
    pub(super) fn resettle(&mut self, surfaces: &[Inches], ceiling: Inches) {
        let all = self.0.keys().map(|&id| (id, News::Measured)).collect();
        self.hold(&all, surfaces, ceiling, false);
    }

    /// Every piece, with errors that allow for a further `doubt` about the table itself.
    pub(super) fn sightings(&self, doubt: Inches) -> Vec<Sighting> {
        let sighting = |(&id, piece): (&TagId, &Piece)| {
            let error =
                Inches(piece.held.error().0.hypot(doubt.0).hypot(LEAST_ERROR.0)) + piece.rival.unwrap_or_default();
            Sighting { id, pose: piece.held.stance.pose(), error, bias: Inches::ZERO, presence: piece.presence }
        };
        self.0.iter().map(sighting).collect()
    }

    /// Each tag in view, as measured before it was settled on any level.
    pub(super) fn samples(&self) -> impl Iterator<Item = Sample> {
        // Two cameras put a tag of the wrong size in two places.
        let single = self.0.iter().filter(|(_, piece)| piece.presence == Presence::Seen || piece.disputed);
        single.map(|(&id, piece)| {
            let sigma = Inches(piece.measured.height().1);
            Sample { id, at: piece.measured.stance.at(), sigma, camera: piece.seen_from }
        })
    }

    /// The ids that are in two places.
    pub(super) fn doubled(&self) -> impl Iterator<Item = TagId> {
        self.0.iter().filter(|(_, piece)| piece.presence == Presence::Doubled).map(|(&id, _)| id)
    }
}

/// Whether two estimates differ by more than `times` their errors together.
fn apart(a: &Estimate, b: &Estimate, times: f64) -> bool {
    a.stance.at().distance(b.stance.at()) > (a.error() + b.error() + LEAST_ERROR * 2.0) * times
}

/// How far from `stance` the farthest tag in view with this `id` is.
fn farthest_copy(id: TagId, stance: &Stance, watches: &[&Watch], catalogue: &Catalogue) -> Inches {
    let copies = watches.iter().flat_map(|watch| {
        let seen = watch.readings.0.iter().filter(|reading| reading.id == id && reading.is_seen());
        seen.filter_map(|reading| Glimpse::new(watch, reading, catalogue))
    });
    copies.map(|copy| copy.estimate.stance.at().distance(stance.at())).fold(Inches::ZERO, Inches::max)
}

/// Whether the camera's reading of `id` is of the spot where the piece is held to stand, and not of one that it left.
fn is_of_spot(watch: &Watch, id: TagId, stance: &Stance) -> bool {
    let spot = watch.lock.placement.camera.project(stance.at());
    spot.zip(watch.readings.of(id)).is_some_and(|(spot, reading)| reading.fit.quad.contains(spot))
}
