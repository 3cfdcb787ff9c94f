//! Tags whose places are known, and which therefore show whether a camera is where it is thought to be.

use battle::Tags;
use calibration::{Camera, Table, Tag};
use rules::{Game, Piece};
use tabletop::{Inches, Offset, Point, Pose, TagId};
use vision::Frame;

/// How far from its place a tag may seem to be. Anchors are laid by eye, and pieces are nudged.
const TOLERANCE: Inches = Inches(2.0);

/// The anchors, and the tags of the pieces that are on the table.
#[derive(Clone, Debug)]
pub struct Landmarks(Vec<(TagId, Point)>);

impl Landmarks {
    /// Those of `table` as `game` has it.
    pub fn of(game: &Game, tags: &Tags, table: &Table) -> Self {
        let anchors = table.anchors().iter().map(|anchor| (anchor.id, anchor.pose.at));
        let living = tag_poses(game, tags).filter(|(piece, ..)| piece.is_alive());
        Self(anchors.chain(living.map(|(_, tag, pose)| (tag, pose.at))).collect())
    }

    /// Whether a tag that is seen `at` a spot is one of them, and in its place.
    pub fn is_in_place(&self, tag: TagId, at: Point) -> bool {
        self.0.iter().any(|&(id, place)| id == tag && place.plan_distance(at) <= TOLERANCE)
    }

    /// Whether `frame` has any of them where `camera` would see it. This takes a search of the whole frame.
    pub(crate) fn confirm(&self, camera: &Camera, frame: &Frame, table: &Table) -> bool {
        let is_in_place = |tag: &Tag| {
            let pixel = tag.centre().rescaled(frame.size(), camera.size());
            let mut heights = self.0.iter().filter(|(id, _)| *id == tag.id).map(|(_, place)| place.z);
            heights.any(|height| camera.locate(pixel, height).is_some_and(|at| self.is_in_place(tag.id, at)))
        };
        vision::detect(frame, table.family()).iter().any(is_in_place)
    }
}

/// Each piece that is on the table with a tag, and where that tag lies.
pub(crate) fn tag_poses<'a>(game: &'a Game, tags: &'a Tags) -> impl Iterator<Item = (&'a Piece, TagId, Pose)> {
    tags.bindings().filter_map(|binding| {
        let piece = game.piece(binding.piece).filter(|piece| piece.aboard.is_none())?;
        let (feet, Offset { ahead, left, up }) = (piece.placement?.pose, binding.offset);
        let at = feet.point(Offset { ahead: -ahead, left: -left, up: -up });
        Some((piece, binding.tag, Pose { at, ..feet }))
    })
}
