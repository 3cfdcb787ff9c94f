//! Tying pieces to tags, and putting them in place by hand.

use calibration::Camera;
use rules::{Event, Kind, PieceId, Placement};
use tabletop::{Inches, Presence};

use crate::record::Record;
use crate::{Battle, Binding, Error, Origin, Tagging, Transaction, Whereabouts};

impl Battle {
    pub(super) fn bind(&mut self, bindings: Vec<Binding>) -> Result<(), Error> {
        let (events, tagging) = self.binding_changes(&bindings)?;
        let caption = match bindings.as_slice() {
            [] => return Ok(()),
            [one] => format!("{} has tag {}", one.piece, one.tag),
            many => format!("{} pieces have their tags", many.len()),
        };
        self.edit(caption.into(), events, tagging)
    }

    /// What it takes to make these `bindings`.
    pub(super) fn binding_changes(&self, bindings: &[Binding]) -> Result<(Vec<Event>, Vec<Tagging>), Error> {
        let (mut events, mut tagging) = (Vec::new(), Vec::new());
        for old in self.state.tags.bindings().filter(|old| bindings.iter().any(|new| new.tag == old.tag)) {
            // Adjusting one member of a squad that shares a tag leaves the others on it.
            if !bindings.iter().any(|new| {
                self.state.tags.binding(new.piece).is_some_and(|had| had.tag == old.tag && new.tag == old.tag)
            }) {
                events.push(Event::Based { piece: old.piece, based: false });
                tagging.push(Tagging::Unbound(old.piece));
            }
        }
        for binding in bindings {
            let piece = self.piece(binding.piece)?;
            events.push(Event::Based { piece: piece.id, based: piece.kind == Kind::Figure && binding.is_base() });
            if let Some(seen) = self.tag_history.observation(self.game(), binding)
                && matches!(seen.presence, Presence::Seen | Presence::Remembered)
                && piece.aboard.is_none()
            {
                events.push(Event::Placed { piece: piece.id, to: Some(seen.placement) });
            }
            tagging.extend([Tagging::Bound(*binding), Tagging::Unpinned(piece.id)]);
        }
        Ok((events, tagging))
    }

    pub(super) fn unbind(&mut self, piece: PieceId) -> Result<(), Error> {
        let events = vec![Event::Based { piece, based: false }];
        self.edit(format!("{piece} has no tag").into(), events, vec![Tagging::Unbound(piece)])
    }

    pub(super) fn set_level(&mut self, piece: PieceId, level: Option<Inches>) -> Result<(), Error> {
        let whereabouts = self.whereabouts(piece);
        if let Some(&binding) = self.tags().binding(piece)
            && whereabouts != Whereabouts::Pinned
        {
            self.bind(vec![Binding { level, ..binding }])?;
        }
        // A tag that is in view has been measured afresh at its new height. A piece that is followed by its looks
        // stays where the camera sees it, and any other is lifted where it stands.
        let is_by_looks = self.is_followed_by_looks(piece) && whereabouts == Whereabouts::Seen;
        if let (Some(mut to), Some(level)) = (self.piece(piece)?.placement, level)
            && (whereabouts != Whereabouts::Seen || is_by_looks)
        {
            let along_sight = |camera: &Camera| camera.locate(camera.project(to.pose.at)?, level);
            let seen = if is_by_looks { self.camera().and_then(along_sight) } else { None };
            to.pose.at = seen.unwrap_or(to.pose.at.at_height(level));
            let caption = format!("{piece} is {} up", self.game().settings().length(level));
            self.edit(caption.into(), vec![Event::Placed { piece, to: Some(to) }], Vec::new())?;
        }
        Ok(())
    }

    pub(super) fn place(&mut self, places: &[(PieceId, Placement)], tagging: Vec<Tagging>) -> Result<(), Error> {
        let caption = match places {
            [] => return Ok(()),
            [(piece, _)] => format!("{piece} is placed by hand"),
            [(first, _), rest @ ..] => format!("{first} and {} more are placed by hand", rest.len()),
        };
        let events = places.iter().map(|&(piece, at)| Event::Placed { piece, to: Some(at) }).collect();
        self.edit(caption.into(), events, tagging)
    }

    pub(super) fn pin(&mut self, places: &[(PieceId, Placement)]) -> Result<(), Error> {
        self.place(places, places.iter().map(|&(piece, _)| Tagging::Pinned(piece)).collect())
    }

    pub(super) fn unpin(&mut self, piece: PieceId) -> Result<(), Error> {
        self.edit(format!("{piece} follows its tag").into(), self.as_seen([piece]), vec![Tagging::Unpinned(piece)])
    }

    pub(super) fn resume(&mut self) {
        let unpinned = self.game().pieces().map(|piece| piece.id).filter(|&piece| !self.tags().is_pinned(piece));
        let events = self.as_seen(unpinned);
        if !events.is_empty() {
            self.commit(Transaction::new(Origin::Sighting, "The pieces are close enough".into(), events));
        }
        self.log(Record::Packed(false));
    }
}
