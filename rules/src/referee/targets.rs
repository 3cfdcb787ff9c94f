//! Who an order could be aimed at, and how a squad shares out its fire.

use std::collections::HashMap;

use super::{Referee, by_hand};
use crate::model::{Aim, AvailableOrder, Game, Order, Piece, PieceId, TargetView, verbs};

impl Referee {
    /// Each living enemy on the table as the target of `offer`; every other piece, where it is not aimed at enemies.
    pub fn targets(&self, game: &Game, offer: &AvailableOrder) -> Vec<TargetView> {
        let side = offer.order.actor.and_then(|id| game.piece(id)?.side);
        let wanted = |piece: &&Piece| match offer.aim {
            Aim::Enemy | Aim::Spot => piece.is_alive() && !game.are_allies(side, piece.side),
            Aim::Piece => true,
            Aim::Nothing | Aim::Terrain => false,
        };
        let others = game.pieces().filter(|piece| piece.placement.is_some() && Some(piece.id) != offer.order.actor);
        self.survey(game, &offer.order, &others.filter(wanted).map(|piece| piece.id).collect::<Vec<_>>())
    }

    /// Pairs off `shooters` with `targets`: each takes the least crowded legal target, and of those the nearest.
    /// Shooters with no legal target are left out, unless none has one, so that the card can say why. A target
    /// that is probably too far counts as no legal one.
    pub fn volley(&self, game: &Game, shooters: &[PieceId], targets: &[PieceId]) -> Vec<Order> {
        let mut crowd: HashMap<PieceId, usize> = HashMap::new();
        let (mut legal, mut illegal) = (Vec::new(), Vec::new());
        for &shooter in shooters {
            let attacks =
                self.offers(game, Some(shooter)).into_iter().filter(|offer| offer.order.verb == verbs::ATTACK);
            // A grenade is thrown on purpose, never as part of a volley.
            let attacks: Vec<Order> =
                attacks.filter(|offer| offer.aim == Aim::Enemy).map(|offer| offer.order).collect();
            let choices = attacks.iter().enumerate().flat_map(|(rank, attack)| {
                self.survey(game, attack, targets).into_iter().map(move |view| (rank, attack, view))
            });
            let ranked = choices.map(|(rank, attack, view)| {
                let target = view.piece;
                let policy = game.settings().close_calls;
                let is_barred = !view.objections.is_empty()
                    || view.preview.as_ref().is_some_and(|preview| preview.is_probably_too_far(policy));
                let distance = view.preview.map_or(u64::MAX, |preview| (preview.distance.value.0 * 100.0) as u64);
                ((is_barred, rank, crowd.get(&target).copied(), distance), attack, target)
            });
            if let Some(((objected, ..), attack, target)) = ranked.min_by_key(|choice| choice.0) {
                *crowd.entry(target).or_default() += usize::from(!objected);
                if objected { &mut illegal } else { &mut legal }.push(attack.clone().at(target));
            }
        }
        if legal.is_empty() { illegal } else { legal }
    }

    fn survey(&self, game: &Game, order: &Order, targets: &[PieceId]) -> Vec<TargetView> {
        if by_hand::handles(order) {
            return targets.iter().map(|&piece| TargetView { piece, objections: Vec::new(), preview: None }).collect();
        }
        self.ruleset.survey(&super::adjusted(game, order), order.clone(), targets)
    }
}
