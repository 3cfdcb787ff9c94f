//! What is known of one piece from still to still.

use tabletop::{Degrees, Inches};

use super::body::Body;
use super::departures::Departure;
use super::piece::{Doubt, FollowId, Followed, Piece, Prospects, State};
use crate::plan::Perspective;

/// How far a fit may be from the feet: this much, and this share of the body's width and of its lean.
const FIT_ERROR: Inches = Inches(0.12);
const ERROR_SHARE: f64 = 0.15;
/// Something stands at a place if it stands out from the ground by this much.
pub(super) const NOTICEABLE: f32 = 0.3;
/// A piece that stood out by this much, and now does by less than this share of that, has left.
pub(super) const PROMINENT: f32 = 0.45;
const FADED: f32 = 0.3;

#[derive(Debug)]
pub(super) struct Track {
    pub(super) id: FollowId,
    pub(super) body: Body,
    pub(super) prospects: Prospects,
    /// How much it stood out from the ground when it came to this place.
    pub(super) prominence: f32,
    /// Whether anything has been seen to stand there. A click may be ahead of the model, or on one of the ground's colour.
    pub(super) is_seen: bool,
    pub(super) is_hidden: bool,
    /// How it looked, if it is gone.
    pub(super) lost: Option<Departure>,
    pub(super) doubt: Option<Doubt>,
    error: Inches,
}

impl Track {
    /// A piece whose place stands out from the ground by `prominence`.
    pub(super) fn new(Piece { id, pose, error, is_there, shape, prospects }: Piece, prominence: f32) -> Self {
        let (body, is_seen) = (Body::new(pose, shape), is_there || prominence > NOTICEABLE);
        Self { id, body, prospects, prominence, is_seen, is_hidden: false, lost: None, doubt: None, error }
    }

    pub(super) fn followed(&self) -> Followed {
        let state = match () {
            () if self.lost.is_some() => State::Gone,
            () if self.is_hidden || !self.is_seen => State::Hidden,
            () if self.body.fallen.is_some() => State::Toppled,
            () => State::Standing,
        };
        Followed { id: self.id, pose: self.body.pose, error: self.error, state, doubt: self.doubt }
    }

    /// Whether it has left, if its place now has this `prominence`. That finds a piece whose leaving no one comparison
    /// showed.
    pub(super) fn has_faded(&self, prominence: f32) -> bool {
        self.prominence > PROMINENT && prominence < FADED * self.prominence
    }

    /// It is where it was, perhaps `fallen` one way.
    pub(super) fn stay(&mut self, fallen: Option<Degrees>, doubt: Option<Doubt>) {
        self.body.fallen = fallen;
        self.doubt = doubt.or(self.doubt);
    }

    /// What was never seen cannot be missed.
    pub(super) fn lose(&mut self, departure: Departure, doubt: Option<Doubt>) {
        if self.is_seen {
            self.lost = Some(departure);
            self.doubt = doubt;
        }
    }

    pub(super) fn arrive(&mut self, mut body: Body, view: &Perspective, doubt: Option<Doubt>) {
        let feet = body.pose.at;
        // No picture shows which way a minifig faces, and it is most often the way that it went.
        if !body.shape.is_hull() {
            body.pose.heading = self.body.pose.at.heading_to(feet);
        }
        let lean = view.grid.length((view.spot(feet.at_height(feet.z + body.shape.height())) - view.spot(feet)).norm());
        self.error = FIT_ERROR + (body.shape.radius() * 2.0 + lean) * ERROR_SHARE;
        self.body = body;
        self.is_seen = true;
        self.lost = None;
        self.doubt = doubt;
    }
}
