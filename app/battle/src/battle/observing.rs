//! The battle's side of the camera: what it is told, and what it makes of it.

use std::collections::BTreeSet;

use calibration::TagRole;
use rules::{Action, Event, Ground, Order, Phrase, PieceId, Placement, verbs};
use tabletop::{Inches, Presence, Sighting, TagId};

use crate::reconcile::{self, Change, is_followed};
use crate::{Battle, Observation, Origin, SourceKind, Tagging, Transaction, Whereabouts};

impl Battle {
    /// Takes in one frame's sightings of tags, and logs each move that has now been still for long enough.
    pub fn observe_tags(&mut self, sightings: &[Sighting], kind: SourceKind) {
        if self.tag_history.update(sightings, kind, self.now(), self.game().turn().round) {
            self.revision += 1;
        }
        self.claim_reserved_tags();
        self.reconcile();
    }

    /// The latest word on a piece, whatever its source.
    pub(super) fn observation(&self, piece: PieceId) -> Option<Observation> {
        let by_tag = self.tags().binding(piece).and_then(|binding| self.tag_history.observation(self.game(), binding));
        by_tag.or_else(|| self.untagged.get(&piece).copied())
    }

    /// Where a piece is seen, if it is in view and at rest.
    pub(super) fn resting_place(&self, piece: PieceId) -> Option<Placement> {
        Some(self.observation(piece).filter(Observation::is_at_rest)?.placement)
    }

    /// Makes the log follow the table. It waits while an action does, so that its distances stay as declared.
    pub(super) fn reconcile(&mut self) {
        if self.pending.is_some() {
            return;
        }
        let observations = self.game().pieces().filter_map(|piece| self.observation(piece.id));
        let at_rest: Vec<Observation> = observations.filter(Observation::is_at_rest).collect();
        let mut found = Transaction::new(Origin::Sighting, Phrase::default(), Vec::new());
        let mut moves: Vec<Vec<Observation>> = Vec::new();
        for seen in at_rest {
            let is_pinned = self.tags().is_pinned(seen.piece);
            let change = self.reconciler.change(&self.state.game, &seen, is_pinned, self.ledger.packed);
            match change.map(|change| if self.is_fidget(&seen) { Change::Found } else { change }) {
                Some(Change::Found) => {
                    self.reconciler.accept(&seen);
                    found.events.push(Event::Placed { piece: seen.piece, to: Some(seen.placement) });
                    if is_pinned {
                        found.tagging.push(Tagging::Unpinned(seen.piece));
                    }
                }
                Some(Change::Moved) => {
                    match moves.iter_mut().find(|squad| seen.tag().is_some() && squad[0].tag() == seen.tag()) {
                        Some(squad) => squad.push(seen),
                        None => moves.push(vec![seen]),
                    }
                }
                None => {}
            }
        }
        if !found.events.is_empty() {
            self.commit(found);
        }
        // A move that needs dice holds up the rest, which are found again on a later frame.
        for squad in moves {
            if self.pending.is_none() {
                self.charge_move(&squad);
            }
        }
    }

    /// Whether a piece has only gone to and fro along a short move that is the last line of the story.
    fn is_fidget(&self, seen: &Observation) -> bool {
        let last = self.undoable().filter(|last| last.origin == Origin::Camera);
        last.into_iter().flat_map(|last| &last.events).any(|event| match event {
            Event::Moved { piece, path, to, .. } if *piece == seen.piece => {
                path.first().is_some_and(|&from| reconcile::is_to_and_fro([from, to.pose.at], seen.placement.pose.at))
            }
            _ => false,
        })
    }

    fn charge_move(&mut self, squad: &[Observation]) {
        squad.iter().for_each(|seen| self.reconciler.accept(seen));
        let orders: Vec<Order> =
            squad.iter().map(|seen| Order::new(verbs::MOVE).by(seen.piece).to(seen.placement)).collect();
        if let Err(why) = self.declare(Origin::Camera, Action::from(orders.clone()).anyway()) {
            let name = self.game().name(squad[0].piece);
            self.warnings.push(format!("{name} has moved at no charge, since the rules cannot settle the move: {why}"));
            self.place_freely(&orders);
        }
    }

    /// How a piece's place is known.
    pub fn whereabouts(&self, piece: PieceId) -> Whereabouts {
        let Some(piece) = self.game().piece(piece) else { return Whereabouts::Unplaced };
        let Some(logged) = piece.placement else { return Whereabouts::Unplaced };
        match self.observation(piece.id) {
            _ if piece.aboard.is_some() => Whereabouts::Aboard,
            _ if !piece.is_alive() || self.tags().is_pinned(piece.id) => Whereabouts::Pinned,
            Some(seen) if seen.marker.is_none() && !seen.is_at_rest() && logged.error == Inches::ZERO => {
                Whereabouts::Pinned
            }
            Some(seen) => reconcile::whereabouts(logged, &seen),
            None if self.tags().binding(piece.id).is_some() => Whereabouts::Remembered(None),
            None => Whereabouts::Pinned,
        }
    }

    /// The latest word on each tag that has been seen.
    pub fn sightings(&self) -> impl Iterator<Item = &Sighting> {
        self.tag_history.sightings()
    }

    /// The tags in view that stand for no piece, and could: they are not [spares](Self::spare_tags).
    pub fn unbound_tags(&self) -> Vec<Sighting> {
        let (mut tags, spares) = (self.tags_out_of_play(), self.spare_tags());
        let is_reserved = |id: TagId| self.reservations().any(|reserved| reserved.tag == id);
        tags.retain(|tag| spares.iter().all(|spare| spare.id != tag.id) && !is_reserved(tag.id));
        tags
    }

    /// The tags in view that are still on their printed sheet.
    pub fn spare_tags(&self) -> Vec<Sighting> {
        self.rig().map(|rig| rig.table.spare_tags(&self.tags_out_of_play())).unwrap_or_default()
    }

    fn tags_out_of_play(&self) -> Vec<Sighting> {
        let known = self.tags_in_play();
        self.sightings().filter(|tag| tag.presence == Presence::Seen && !known.contains(&tag.id)).copied().collect()
    }

    /// The blast tokens in view.
    pub fn tokens(&self) -> Vec<Sighting> {
        self.sightings()
            .filter(|tag| tag.presence == Presence::Seen && TagRole::of_marker(tag.id) == TagRole::Token)
            .copied()
            .collect()
    }

    /// The tags that the camera should look hardest for.
    pub fn tags_in_play(&self) -> BTreeSet<TagId> {
        let bound = self.state.tags.bindings().filter(|binding| self.state.game.piece(binding.piece).is_some());
        bound.map(|binding| binding.tag).chain(TagRole::Token.ids()).collect()
    }

    /// The heights that pieces are known to stand at, besides the table's: on drawn terrain, or where a player said.
    pub fn levels(&self) -> Vec<Inches> {
        let tops = self
            .state
            .game
            .terrain()
            .values()
            .filter(|terrain| matches!(terrain.ground, Ground::Hill | Ground::Building));
        let on_terrain = tops.map(|terrain| terrain.height);
        let chosen = self.state.tags.bindings().filter_map(|binding| binding.level);
        let mut levels: Vec<Inches> = on_terrain.chain(chosen).collect();
        levels.sort_by(|a, b| a.0.total_cmp(&b.0));
        levels.dedup();
        levels
    }

    /// The events that put living pieces on foot where they are now seen.
    pub(super) fn as_seen(&self, pieces: impl IntoIterator<Item = PieceId>) -> Vec<Event> {
        let followed = pieces.into_iter().filter(|&piece| self.game().piece(piece).is_some_and(is_followed));
        followed.filter_map(|piece| Some(Event::Placed { piece, to: Some(self.resting_place(piece)?) })).collect()
    }
}
