//! Tags that are printed for their pieces. Each takes over when it turns up on the table.

use calibration::TagRole;
use rules::{Kind, Mount, Phrase, Piece, PieceId};
use tabletop::{Inches, TagId};

use crate::reconcile::is_followed;
use crate::{Battle, Binding, Error, Origin, Tagging, Transaction, Whereabouts};

/// A piece that is plain to see takes its tag only if that puts it this near. Otherwise the tag is lying about.
const PUT_ON: Inches = Inches(2.0);

impl Battle {
    /// The tags that wait to be put on their pieces.
    pub fn reservations(&self) -> impl Iterator<Item = &Binding> {
        self.tags().reservations().filter(|reserved| self.game().piece(reserved.piece).is_some())
    }

    /// The pieces that could carry a tag and have none.
    pub fn pieces_to_tag(&self) -> impl Iterator<Item = &Piece> {
        let needs = |piece: &&Piece| {
            piece.kind != Kind::Object && is_followed(piece) && self.tags().binding(piece.id).is_none()
        };
        self.game().pieces().filter(needs)
    }

    /// A tag for each of `pieces`, where it usually sits: the one that is reserved for it, or else a free one.
    pub fn tags_for(&self, pieces: &[PieceId]) -> Result<Vec<Binding>, Error> {
        let mut taken: Vec<_> = self.tags().bindings().chain(self.reservations()).map(|binding| binding.tag).collect();
        taken.extend(self.sightings().map(|sighting| sighting.id));
        let mut tag_for = |id: PieceId| {
            let piece = self.piece(id)?;
            let role = if piece.kind == Kind::Figure { TagRole::Figure } else { TagRole::Vehicle };
            let reserved = self.reservations().find(|reserved| reserved.piece == id).map(|reserved| reserved.tag);
            let none_left = || Error::Invalid(format!("no tag is left for {}; let a squad share one", piece.name));
            let tag = reserved.or_else(|| role.ids().find(|tag| !taken.contains(tag))).ok_or_else(none_left)?;
            taken.push(tag);
            Ok(Binding::new(piece, tag, Mount::usual(piece)))
        };
        pieces.iter().map(|&id| tag_for(id)).collect()
    }

    /// Ties a piece to a tag of the size that this table's have: a figure at `mount`, and anything else on top.
    pub fn tie(&self, piece: &Piece, tag: TagId, mount: Mount) -> Binding {
        let binding = Binding::new(piece, tag, mount.on(piece));
        self.rig().and_then(|rig| rig.table.tag_size(tag)).map_or(binding, |side| binding.sized(side))
    }

    pub(super) fn reserve(&mut self, bindings: Vec<Binding>) -> Result<(), Error> {
        bindings.iter().try_for_each(|binding| self.piece(binding.piece).map(drop))?;
        if bindings.iter().all(|binding| self.reservations().any(|reserved| reserved == binding)) {
            return Ok(());
        }
        self.edit("Tags are printed".into(), Vec::new(), bindings.into_iter().map(Tagging::Reserved).collect())
    }

    /// Binds each reserved tag that has been put on its piece. That is no part of the story, and costs no move.
    pub(super) fn claim_reserved_tags(&mut self) {
        let is_put_on = |reserved: &&Binding| {
            let seen = self.tag_history.observation(self.game(), reserved).filter(|seen| seen.is_at_rest());
            let Some((seen, piece)) = seen.zip(self.game().piece(reserved.piece).filter(|piece| is_followed(piece)))
            else {
                return false;
            };
            let is_near = piece.at().is_some_and(|at| at.plan_distance(seen.placement.pose.at) <= PUT_ON);
            (is_near || self.whereabouts(piece.id) != Whereabouts::Seen)
                && self.spare_tags().iter().all(|spare| spare.id != reserved.tag)
        };
        let claimed: Vec<Binding> = self.reservations().filter(is_put_on).copied().collect();
        if self.pending.is_none()
            && !claimed.is_empty()
            && let Ok((events, tagging)) = self.binding_changes(&claimed)
        {
            self.commit(Transaction { tagging, ..Transaction::new(Origin::Sighting, Phrase::default(), events) });
        }
    }
}
