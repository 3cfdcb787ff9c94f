//! The battle's side of the camera: what it is told, and what it makes of it.

use std::collections::BTreeSet;

use rules::{Action, Event, Ground, Kind, Order, Phrase, Piece, PieceId, verbs};
use tabletop::{Inches, Presence, Sighting, TagId};

use crate::reconcile::Change;
use crate::{Battle, Command, Footing, Origin, Tagging, Transaction, Whereabouts};

/// The printed blast tokens.
const TOKENS: [TagId; 2] = [TagId(8), TagId(9)];
/// A figure that vanishes this near a vehicle or building may have got in.
const DOORSTEP: Inches = Inches(3.0);

impl Battle {
    /// Takes in one frame's sightings, and logs each move that has now been still for long enough.
    pub fn observe(&mut self, sightings: &[Sighting], footing: Footing) {
        let round = self.state.game.turn().round;
        self.revision += u64::from(self.reconciler.watch(sightings, footing, self.now(), round));
        if self.pending.is_some() {
            return;
        }
        let (mut found, mut unpinned) = (Vec::new(), Vec::new());
        let mut moves: Vec<(TagId, Vec<Order>)> = Vec::new();
        for (binding, change) in self.reconciler.changes(&self.state.game, &self.state.tags, self.ledger.packed) {
            match change {
                Change::Found(to) => {
                    found.push(Event::Placed { piece: binding.piece, to: Some(to) });
                    unpinned
                        .extend(self.state.tags.is_pinned(binding.piece).then_some(Tagging::Unpinned(binding.piece)));
                }
                Change::Moved(to) => {
                    let order = Order::new(verbs::MOVE).by(binding.piece).to(to);
                    match moves.iter_mut().find(|(tag, _)| *tag == binding.tag) {
                        Some((_, squad)) => squad.push(order),
                        None => moves.push((binding.tag, vec![order])),
                    }
                }
            }
        }
        if !found.is_empty() {
            self.commit(Transaction {
                tagging: unpinned,
                ..Transaction::new(Origin::Sighting, Phrase::default(), found)
            });
        }
        // A move that needs dice holds up the rest, which are found again on a later frame.
        for (_, orders) in moves {
            if self.pending.is_some() {
                break;
            }
            self.reconciler.accept(&self.state.tags, orders.iter().filter_map(|order| order.actor));
            if self.declare(Origin::Camera, Action::from(orders.clone()).anyway()).is_err() {
                self.place_freely(&orders);
            }
        }
    }

    /// How a piece's place is known.
    pub fn whereabouts(&self, piece: PieceId) -> Whereabouts {
        self.reconciler.whereabouts(&self.state.game, &self.state.tags, piece)
    }

    /// The latest word on each tag that has been seen.
    pub fn sightings(&self) -> impl Iterator<Item = &Sighting> {
        self.reconciler.sightings()
    }

    /// The tags in view that stand for no piece.
    pub fn strangers(&self) -> Vec<Sighting> {
        let known = self.tags_in_play();
        self.sightings().filter(|tag| tag.presence == Presence::Seen && !known.contains(&tag.id)).copied().collect()
    }

    /// The blast tokens in view.
    pub fn tokens(&self) -> Vec<Sighting> {
        self.sightings().filter(|tag| tag.presence == Presence::Seen && TOKENS.contains(&tag.id)).copied().collect()
    }

    /// The tags that the camera should look hardest for.
    pub fn tags_in_play(&self) -> BTreeSet<TagId> {
        let bound = self.state.tags.bindings().filter(|binding| self.state.game.piece(binding.piece).is_some());
        bound.map(|binding| binding.tag).chain(TOKENS).collect()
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

    /// What the camera suspects but only the players can say, each with the command that says yes.
    pub fn hints(&self) -> Vec<(Phrase, Command)> {
        let carriers = self
            .state
            .game
            .pieces()
            .filter(|piece| piece.is_alive() && matches!(piece.kind, Kind::Vehicle | Kind::Flyer | Kind::Building));
        carriers.flat_map(|carrier| [self.boarding_hint(carrier), self.leaving_hint(carrier)]).flatten().collect()
    }

    fn boarding_hint(&self, carrier: &Piece) -> Option<(Phrase, Command)> {
        let vanished = self.state.game.pieces().filter(|piece| {
            piece.kind == Kind::Figure
                && self.whereabouts(piece.id) == Whereabouts::Lifted(None)
                && piece.distance_to(carrier).is_some_and(|gap| gap.value <= DOORSTEP)
        });
        let events: Vec<Event> =
            vanished.map(|piece| Event::Boarded { piece: piece.id, carrier: Some(carrier.id) }).collect();
        let question = format!("{} vanished beside {}: aboard?", events.len(), carrier.id);
        let caption = format!("{} aboard {}", events.len(), carrier.id).into();
        (!events.is_empty()).then(|| (question.into(), Command::Edit { caption, events }))
    }

    fn leaving_hint(&self, carrier: &Piece) -> Option<(Phrase, Command)> {
        let outside = |piece: &Piece| {
            let to = self.reconciler.settled(&self.state.game, self.state.tags.binding(piece.id)?)?;
            let gap = carrier.nearest(to.pose.at)?.plan_distance(to.pose.at);
            (piece.is_alive() && gap > Inches::ZERO && gap <= DOORSTEP).then_some([
                Event::Boarded { piece: piece.id, carrier: None },
                Event::Placed { piece: piece.id, to: Some(to) },
            ])
        };
        let leaving: Vec<[Event; 2]> = self.state.game.aboard(carrier.id).filter_map(outside).collect();
        let question = format!("{} seen beside {}: out?", leaving.len(), carrier.id);
        let caption = format!("{} out of {}", leaving.len(), carrier.id).into();
        (!leaving.is_empty()).then(|| (question.into(), Command::Edit { caption, events: leaving.concat() }))
    }

    /// The events that put living pieces on foot where their tags are now seen.
    pub(super) fn as_seen(&self, pieces: impl IntoIterator<Item = PieceId>) -> Vec<Event> {
        let seen = |piece: PieceId| {
            self.state.game.piece(piece).filter(|piece| piece.is_alive() && piece.aboard.is_none())?;
            Some(Event::Placed {
                piece,
                to: Some(self.reconciler.settled(&self.state.game, self.state.tags.binding(piece)?)?),
            })
        };
        pieces.into_iter().filter_map(seen).collect()
    }
}
