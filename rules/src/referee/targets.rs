//! Who an order could be aimed at, and how an orders file pairs off a volley.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use tabletop::{Inches, Point};

use super::sharing::is_barred;
use super::{Referee, by_hand};
use crate::model::{Aim, AvailableOrder, Game, Kind, Order, Piece, PieceId, TargetView, options, verbs};

/// Whether a target is barred, how many fire at it already, how far it is, and its place in the list.
type Rank = (bool, Option<usize>, u64, usize);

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
        self.pair_off(game, shooters, targets, None)
    }

    /// The same, with any ruling of the players' on `sight`.
    pub(crate) fn pair_off(
        &self,
        game: &Game,
        shooters: &[PieceId],
        targets: &[PieceId],
        sight: Option<&str>,
    ) -> Vec<Order> {
        let spots: Vec<Option<(Point, Inches)>> =
            targets.iter().map(|&target| circle(game, game.piece(target)?)).collect();
        let mut crowds: Vec<Option<usize>> = vec![None; targets.len()];
        let (mut legal, mut illegal) = (Vec::new(), Vec::new());
        for &shooter in shooters {
            // Only a figure's shot is sure to start from where it stands.
            let from = game.piece(shooter).filter(|it| it.kind == Kind::Figure).and_then(|it| circle(game, it));
            let least_distance = |place: usize| {
                let gap = from.zip(spots[place]).map(|(own, theirs)| own.0.plan_distance(theirs.0) - own.1 - theirs.1);
                ((gap.unwrap_or_default().0 * 100.0) as u64).saturating_sub(1)
            };
            let best_with = |(rank, attack): (usize, Order)| {
                let hopes =
                    (0..targets.len()).map(|place| Reverse((false, crowds[place], least_distance(place), place)));
                let ruled = sight.into_iter().fold(attack.clone(), |order, sight| order.option(options::SIGHT, sight));
                let (is_barred, crowd, distance, place) = self.best_target(game, &ruled, targets, hopes.collect())?;
                Some(((is_barred, rank, crowd, distance), place, attack))
            };
            let choices = self.volley_attacks(game, shooter).into_iter().enumerate().filter_map(best_with);
            if let Some(((is_barred, ..), place, attack)) = choices.min_by_key(|choice| choice.0) {
                *crowds[place].get_or_insert_default() += usize::from(!is_barred);
                if is_barred { &mut illegal } else { &mut legal }.push(attack.at(targets[place]));
            }
        }
        if legal.is_empty() { illegal } else { legal }
    }

    /// The lowest true rank among the targets. Each has a hope, which its rank cannot beat, so few need asking about.
    fn best_target(
        &self,
        game: &Game,
        attack: &Order,
        targets: &[PieceId],
        mut hopes: BinaryHeap<Reverse<Rank>>,
    ) -> Option<Rank> {
        let mut best: Option<Rank> = None;
        while let Some(Reverse((_, crowd, _, place))) = hopes.pop().filter(|hope| best.is_none_or(|best| hope.0 < best))
        {
            let view = self.survey(game, attack, &targets[place..=place]).pop()?;
            best = best.into_iter().chain([(is_barred(game, &view), crowd, hundredths(&view), place)]).min();
        }
        best
    }

    /// The attacks with which a piece can join a volley. A grenade is thrown on purpose, never as part of one.
    pub(super) fn volley_attacks(&self, game: &Game, shooter: PieceId) -> Vec<Order> {
        let offers =
            game.piece(shooter).map(|piece| self.ruleset.offers_of(game, piece, verbs::ATTACK)).unwrap_or_default();
        offers.into_iter().filter(|offer| offer.aim == Aim::Enemy).map(|offer| offer.order).collect()
    }

    pub(super) fn survey(&self, game: &Game, order: &Order, targets: &[PieceId]) -> Vec<TargetView> {
        if by_hand::handles(order) {
            return targets.iter().map(|&piece| TargetView { piece, objections: Vec::new(), preview: None }).collect();
        }
        self.ruleset.survey(&super::adjusted(game, order), order.clone(), targets)
    }
}

/// A target's distance in hundredths of an inch.
pub(super) fn hundredths(view: &TargetView) -> u64 {
    view.preview.as_ref().map_or(u64::MAX, |preview| (preview.distance.value.0 * 100.0) as u64)
}

/// A circle that holds a piece and what it is aboard.
fn circle(game: &Game, piece: &Piece) -> Option<(Point, Inches)> {
    Some((piece.at()?, game.extent(piece)))
}
