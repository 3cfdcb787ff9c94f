//! Follows pieces that have no tag, by what changed between two stills.
//!
//! 1. Pieces whose cells have changed are [departures]. Those cells give each one's size and colours.
//! 2. Filled places that look like any of them are [arrivals].
//! 3. The two are [paired](pairing), by their colours and by what the game expects.
//! 4. Each arrival's [footing] turns its place in the picture into one on the table.

mod arrivals;
mod body;
mod click;
mod comparison;
mod contrast;
mod departures;
mod explanation;
mod footing;
mod outline_fit;
mod pairing;
mod palette;
mod piece;
mod reference;
mod track;

use std::collections::BTreeMap;
use std::time::Duration;

use calibration::Camera;
use tabletop::{Inches, Outline, TableSize};
use vision::{Frame, Warning};

pub use self::body::{Body, Shape};
pub use self::click::feet_at;
use self::comparison::Comparison;
pub use self::piece::{Doubt, FollowId, Followed, Piece, Prospects, State};
use self::reference::Reference;
use self::track::{PROMINENT, Track};
use crate::change::{Change, Obstruction};
use crate::plan::{Perspective, Plan};
use crate::plane::Plane;
use crate::settling::Settling;

/// A hand that pauses over the table is waited for this long. After that the rest of the table is followed round it.
const PATIENCE: Duration = Duration::from_secs(2);
/// An obstruction becomes part of the table after this long, as a rulebook does that is left there.
const SETTLES_IN: Duration = Duration::from_secs(30);
/// A piece is hidden if an obstruction has changed this share of it.
const HIDDEN_SHARE: f32 = 0.3;
/// What a piece holds, and its shadow, lie within this of it.
const ROUND_PIECE: Inches = Inches(0.5);
/// The pieces vouch for the camera if at least this many stand out plainly at their places, and this share of them.
const LEAST_WITNESSES: usize = 3;
const WITNESS_SHARE: f32 = 0.7;

/// One frame, and what else is known at that moment.
#[derive(Clone, Copy, Debug)]
pub struct Sight<'a> {
    /// The picture.
    pub frame: &'a Frame,
    /// Where it was taken from.
    pub camera: &'a Camera,
    /// Whether nothing is moving over the table. It is `None` for a photograph, which is taken at rest.
    pub is_still: Option<bool>,
    /// The pieces that tags place, and those tags. Their moves are nobody else's.
    pub tagged: &'a [Body],
    /// The outline and height of each thing that is known to be there to stand on.
    pub tops: &'a [(Outline, Inches)],
}

impl<'a> Sight<'a> {
    /// A photograph of a table with no tagged pieces and no drawn terrain.
    pub fn of_photograph(frame: &'a Frame, camera: &'a Camera) -> Self {
        Self { frame, camera, is_still: None, tagged: &[], tops: &[] }
    }
}

/// Follows untagged pieces through the frames of one camera.
pub struct Follower {
    table: TableSize,
    tracks: BTreeMap<FollowId, Track>,
    /// The pieces that have been clicked, until there is a still to find them in.
    clicks: BTreeMap<FollowId, Piece>,
    settling: Settling,
    reference: Option<Reference>,
    obstructed_since: Option<Duration>,
    is_other_view: bool,
}

impl Follower {
    /// One with no pieces yet, on a table of this size.
    pub fn new(table: TableSize) -> Self {
        let (tracks, clicks, settling) = (BTreeMap::new(), BTreeMap::new(), Settling::new(table));
        Self { table, tracks, clicks, settling, reference: None, obstructed_since: None, is_other_view: false }
    }

    /// Follows pieces from where they were clicked, in the last still or else in the next.
    ///
    /// A click on bare ground is passed over if the piece is plain to see elsewhere, since its model has yet to be moved.
    pub fn place(&mut self, pieces: impl IntoIterator<Item = Piece>) {
        self.clicks.extend(pieces.into_iter().map(|piece| (piece.id, piece)));
        if self.clicks.is_empty() {
            return;
        }
        // The players have seen the table as it now is, and vouch for it.
        if std::mem::take(&mut self.is_other_view) {
            self.reference = None;
        }
        if !self.settling.is_disturbed() {
            self.take_clicks();
        }
    }

    /// Says what the game now expects of a piece.
    pub fn expect(&mut self, id: FollowId, prospects: Prospects) {
        self.tracks.entry(id).and_modify(|track| track.prospects = prospects);
    }

    /// Stops following a piece. Its model becomes part of the table.
    pub fn forget(&mut self, id: FollowId) {
        self.tracks.remove(&id);
        self.clicks.remove(&id);
    }

    /// Where each piece is that has been looked for, in order of id.
    pub fn pieces(&self) -> impl Iterator<Item = Followed> {
        let hidden = |piece: Followed| Followed { state: State::Hidden, ..piece };
        self.tracks
            .values()
            .map(Track::followed)
            .map(move |piece| if self.is_other_view { hidden(piece) } else { piece })
    }

    /// That the table looks so unlike it did that nobody can be followed, while that lasts.
    pub fn warning(&self) -> Option<Warning> {
        (self.is_other_view && !self.tracks.is_empty()).then_some(Warning::OtherView { camera: 0 })
    }

    /// Whether most pieces stand out plainly where they are thought to be, and so the camera is too.
    pub fn vouches_for_camera(&self) -> bool {
        let plain = self.tracks.values().filter(|track| track.lost.is_none() && track.prominence > PROMINENT).count();
        !self.is_other_view && plain >= LEAST_WITNESSES && plain as f32 >= WITNESS_SHARE * self.tracks.len() as f32
    }

    /// Takes in the next frame.
    pub fn watch(&mut self, sight: &Sight) {
        let is_due = sight.is_still.is_none_or(|is_still| self.settling.is_due(sight.frame, sight.camera, is_still));
        let now = sight.frame.time();
        let plan = match &mut self.reference {
            Some(_) if !is_due => return,
            Some(reference) if !self.tracks.is_empty() => {
                let _stage = tracing::debug_span!("follow untagged").entered();
                let (change, views) = reference.change(self.table, sight);
                let Some(plan) = self.follow(change, views, sight) else {
                    return self.settling.retry_at(now + PATIENCE);
                };
                Some(plan)
            }
            _ => None,
        };
        self.reference = Some(Reference::new(sight, plan));
        self.settling.settle(self.obstructed_since.map(|_| now + SETTLES_IN));
        self.take_clicks();
    }

    fn on_table(&self) -> Vec<Body> {
        self.tracks.values().filter(|track| track.lost.is_none()).map(|track| track.body).collect()
    }

    fn take_clicks(&mut self) {
        let others = self.on_table();
        let Some(reference) = &mut self.reference else { return };
        let clicks = std::mem::take(&mut self.clicks);
        let bodies: Vec<Body> = clicks.values().map(|piece| Body::new(piece.pose, piece.shape)).collect();
        let prominences =
            if bodies.is_empty() { Vec::new() } else { reference.prominences(self.table, &bodies, &others) };
        for clicked in clicks.into_values().zip(prominences).map(|(piece, prominence)| Track::new(piece, prominence)) {
            let is_plain = |track: &Track| track.followed().state == State::Standing && track.doubt.is_none();
            if clicked.is_seen || !self.tracks.get(&clicked.id).is_some_and(is_plain) {
                self.tracks.insert(clicked.id, clicked);
            }
        }
        self.settling.watch(&reference.frame, &reference.camera, self.tracks.values().map(|track| track.body.middle()));
    }

    /// Moves the pieces as a `change` shows, and gives the plan to compare the next still with. It gives none, and moves
    /// nobody, while hands are over the table.
    fn follow(&mut self, mut change: Change, views: [Perspective; 2], sight: &Sight) -> Option<Plan> {
        let (bodies, view, now) = (self.on_table(), &views[1], sight.frame.time());
        let round = |body: &Body| body.grown(ROUND_PIECE).silhouette(&views[0]);
        let mut near_pieces = Plane::filled(view.grid.size, false);
        bodies.iter().for_each(|body| round(body).cells().for_each(|cell| near_pieces.set(cell, true)));
        self.is_other_view = change.is_other_view(&near_pieces);

        let largest = bodies.iter().map(|body| body.silhouette(view).steps.len()).max().unwrap_or(0);
        let obstruction = Obstruction::find(&change, view.grid, largest as f32);
        self.obstructed_since = obstruction.is_over(self.table, view).then(|| self.obstructed_since.unwrap_or(now));
        let lasted = self.obstructed_since.map(|since| now.saturating_sub(since));
        // Between photographs there is no waiting for a hand to go.
        let (patience, settles_in) = if sight.is_still.is_some() { (PATIENCE, SETTLES_IN) } else { Default::default() };
        if self.is_other_view || lasted.is_some_and(|lasted| lasted < patience) {
            return None;
        }
        for track in self.tracks.values_mut() {
            let outline = track.body.silhouette(view);
            let covered = outline.cells().filter(|&cell| obstruction.covers(cell) && change.strength.at(cell) > 0.0);
            track.is_hidden =
                track.lost.is_none() && covered.count() as f32 > HIDDEN_SHARE * outline.steps.len() as f32;
        }
        obstruction.cells().for_each(|cell| change.strength.set(cell, 0.0));

        let comparison = Comparison::new(change, views, &bodies);
        let mut tracks: Vec<&mut Track> = self.tracks.values_mut().collect();
        tracks.sort_by_key(|track| track.lost.is_some());
        explanation::explain(&comparison, tracks, &bodies, self.table, sight.tops);

        // What could not be judged is kept as it was, to be judged when it shows again.
        let (before, mut colours) = (comparison.before.colours, comparison.after.colours);
        let mut keep = |cell| colours.set(cell, before.at(cell));
        if lasted.is_some_and(|lasted| lasted <= settles_in) {
            obstruction.cells().for_each(&mut keep);
        } else {
            self.obstructed_since = None;
        }
        self.tracks
            .values()
            .filter(|track| track.is_hidden)
            .for_each(|track| round(&track.body).cells().for_each(&mut keep));
        Some(Plan { view: *view, colours })
    }
}
