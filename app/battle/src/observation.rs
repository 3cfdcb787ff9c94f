//! What is known of where one piece stands, whether from its tag, from following it or from a click.

use rules::{PieceId, Placement};
use tabletop::{Inches, Offset, Pose, Presence, TagId};

/// The latest word on one piece.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Observation {
    /// The piece.
    pub piece: PieceId,
    /// Where that puts its feet or underside.
    pub placement: Placement,
    /// The part of the placement's error that is alike for places nearby, and so hides no move.
    pub bias: Inches,
    /// Whether it is in view.
    pub presence: Presence,
    /// Whether it has lain still for long enough to have been let go of.
    pub is_settled: bool,
    /// The round in which it was last in view.
    pub last_round: u32,
    /// What was really seen, if not the piece's own feet.
    pub marker: Option<Marker>,
    /// What only the players can settle, if anything.
    pub suspicion: Option<Suspicion>,
}

/// What a camera that follows a piece by its looks is unsure of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Suspicion {
    /// It seems to lie where it stood.
    Toppled,
    /// It may have been taken for this other piece, and that one for it.
    Swapped(PieceId),
    /// It may be somewhere else.
    Elsewhere,
}

/// A tag that stands for a piece. A base that is turned about its tag has not moved, though the figure on it has.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Marker {
    /// Which tag. Pieces that share one move as one.
    pub tag: TagId,
    /// Where it lies.
    pub pose: Pose,
    /// From there to the piece's feet or underside.
    pub offset: Offset,
}

impl Observation {
    /// A piece that is itself in view, and at rest, in this round.
    pub fn at_rest(piece: PieceId, placement: Placement, round: u32) -> Self {
        let (bias, presence) = (Inches::ZERO, Presence::Seen);
        Self { piece, placement, bias, presence, is_settled: true, last_round: round, marker: None, suspicion: None }
    }

    /// Whether it is of the piece itself, measured on the very spot that the players gave as `logged`.
    pub(crate) fn confirms(&self, logged: Placement) -> bool {
        self.marker.is_none() && self.placement.error > Inches::ZERO && self.placement.pose == logged.pose
    }

    pub(crate) fn is_at_rest(&self) -> bool {
        self.is_settled && self.presence == Presence::Seen
    }

    pub(crate) fn tag(&self) -> Option<TagId> {
        self.marker.map(|marker| marker.tag)
    }

    /// Where what was seen lies.
    pub(crate) fn seen_pose(&self) -> Pose {
        self.marker.map_or(self.placement.pose, |marker| marker.pose)
    }

    /// Where the piece would be, had that lain at `seen`.
    pub(crate) fn placement_if(&self, seen: Pose) -> Placement {
        let height = self.placement.pose.at.z + seen.at.z - self.seen_pose().at.z;
        let at = seen.point(self.offset()).at_height(height);
        Placement { pose: Pose { at, ..seen }, ..self.placement }
    }

    /// The inverse: where what was seen would lie, were the piece at `feet`.
    pub(crate) fn seen_pose_if(&self, feet: Pose) -> Pose {
        let Offset { ahead, left, .. } = self.offset();
        let height = self.seen_pose().at.z + feet.at.z - self.placement.pose.at.z;
        let at = feet.point(Offset { ahead: -ahead, left: -left, up: Inches::ZERO }).at_height(height);
        Pose { at, ..feet }
    }

    fn offset(&self) -> Offset {
        self.marker.map(|marker| marker.offset).unwrap_or_default()
    }
}

/// A six-sided die that has been read from a picture.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct SeenDie {
    /// Its pips, unless it shows an emblem.
    pub pips: Option<u16>,
    /// Whether it is surely a die of this throw, and surely shows that.
    pub is_sure: bool,
    /// Where its top is, if that is over the table.
    pub at: Option<tabletop::Point>,
}
