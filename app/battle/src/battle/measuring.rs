//! What the camera has to say about the pieces that an order measures: where they are now, or that it cannot tell.

use rules::{Action, AvailableOrder, Card, Event, Game, Objection, Order, PieceId, Refusal, TargetView};
use tabletop::Presence;

use crate::reconcile::{is_followed, is_nudged};
use crate::{Battle, Error};

impl Battle {
    /// An order's card, measured as it would be if it were declared now.
    pub fn card(&self, order: &Order) -> Card {
        let Measurement { nudges, objections } = self.measurement(order);
        let mut card = self.referee.card(&self.game_with(&nudges), order);
        card.objections.splice(0..0, objections);
        card
    }

    /// Each piece as the target of `offer`, with the objections of the rules and of the camera.
    pub fn targets(&self, offer: &AvailableOrder) -> Vec<TargetView> {
        let mut views = self.referee.targets(&self.state.game, offer);
        for view in views.iter_mut().filter(|view| view.preview.is_some()) {
            let ends = offer.order.actor.into_iter().chain([view.piece]);
            view.objections.splice(0..0, ends.filter_map(|piece| self.objection_to(piece)));
        }
        views
    }

    /// The events that go before an action's own: each nudge, and each of the camera's objections if they are waived.
    pub(super) fn measure(&self, action: &Action) -> Result<Vec<Event>, Error> {
        let mut whole = Measurement::default();
        for Measurement { nudges, objections } in action.orders.iter().map(|order| self.measurement(order)) {
            add_new(&mut whole.nudges, nudges);
            add_new(&mut whole.objections, objections);
        }
        if !whole.objections.is_empty() && !action.waive {
            return Err(Refusal::objecting(&self.state.game, whole.objections).into());
        }
        let waivers = whole.objections.into_iter().map(|objection| Event::Waived { objection });
        Ok(whole.nudges.into_iter().chain(waivers).collect())
    }

    pub(super) fn game_with(&self, events: &[Event]) -> Game {
        let mut game = self.state.game.clone();
        game.extend(events);
        game
    }

    fn measurement(&self, order: &Order) -> Measurement {
        let is_watched = self.sightings().next().is_some() || !self.untagged.is_empty();
        if !is_watched {
            return Measurement::default();
        }
        let card = self.referee.card(&self.state.game, order);
        let is_aimed = order.target.is_some() || !card.caught.is_empty();
        let mut involved = Vec::new();
        if is_aimed {
            involved.extend(order.actor.iter().chain(&order.target_piece()).chain(&card.caught));
        }
        // A figure that boards has left its spot already, and one that is killed or placed by hand needs no measuring.
        let relied_on = match &card.preview {
            Some(_) => involved.clone(),
            None if self.referee.is_by_hand(order) => card.caught,
            None => order.target_piece().into_iter().chain(card.caught).collect(),
        };
        let nudge = |piece| {
            let logged = self.game().piece(piece).filter(|piece| is_followed(piece))?.placement?;
            let seen = self.observation(piece)?;
            let is_free = !self.tags().is_pinned(piece);
            (is_free && is_nudged(logged, &seen)).then_some(Event::Placed { piece, to: Some(seen.placement) })
        };
        let mut measurement = Measurement::default();
        add_new(&mut measurement.nudges, involved.into_iter().filter_map(nudge));
        add_new(&mut measurement.objections, relied_on.into_iter().filter_map(|piece| self.objection_to(piece)));
        measurement
    }

    /// Why nothing can be measured to a piece, or to whatever carries it. A player's placing it settles the matter.
    fn objection_to(&self, piece: PieceId) -> Option<Objection> {
        let game = &self.state.game;
        let carriers = std::iter::successors(game.piece(piece), |piece| game.piece(piece.aboard?));
        let piece = carriers.take(MOST_CARRIERS).last().filter(|piece| piece.is_alive())?.id;
        if self.tags().is_pinned(piece) {
            return None;
        }
        let reason = match self.observation(piece)?.presence {
            Presence::Gone => format!("{piece} is gone from its spot; place it"),
            Presence::Doubled => format!("{piece}'s tag is in two places; remove the spare"),
            Presence::Seen | Presence::Remembered => return None,
        };
        Some(Objection::new("", reason))
    }
}

/// A rider on a bike in a truck is three deep. The limit ends a circle in a damaged log.
const MOST_CARRIERS: usize = 16;

#[derive(Default)]
struct Measurement {
    /// The present places of the pieces, where they differ from the log by less than a move.
    nudges: Vec<Event>,
    objections: Vec<Objection>,
}

fn add_new<T: PartialEq>(kept: &mut Vec<T>, more: impl IntoIterator<Item = T>) {
    for one in more {
        if !kept.contains(&one) {
            kept.push(one);
        }
    }
}
