//! Turning what a line says to several pieces into one order for each.

use tabletop::{Inches, Point};

use super::draft::{Destination, Draft};
use super::orders::Reader;
use crate::model::{Ground, Kind, Order, Piece, PieceId, Placement, Target, options, verbs};
use crate::referee::by_hand;

impl Reader<'_> {
    /// One order for each actor. Several attackers, or several targets, are paired off as a volley.
    pub(super) fn orders_per_actor(&self, draft: &Draft<'_>) -> Result<Vec<Order>, String> {
        let (verb, actors) = (&draft.verb.key, &draft.actors.pieces);
        let order = Order {
            item: draft.item.clone(),
            target: draft.targets.first().copied(),
            via: draft.via.clone(),
            ..Order::new(verb)
        };
        if *verb == verbs::ATTACK && order.target_piece().is_some() && actors.len().max(draft.targets.len()) > 1 {
            return self.volley(draft);
        }
        if draft.targets.len() > 1 {
            return Err(format!("{verb} takes one target; name one piece"));
        }
        if let (Some(taker), None, verbs::GIVE) = (draft.given.typed("target"), &order.item, verb.as_str()) {
            return Err(format!(
                "\"{taker}\" names a piece, which can be given only an item; name the item, or a side"
            ));
        }
        let pieces: Vec<&Piece> = actors.iter().filter_map(|&id| self.game.piece(id)).collect();
        check_start(draft, &pieces)?;
        let Some(first) = pieces.first() else {
            return Ok(vec![Order { to: self.placement(draft, None, None), ..order }]);
        };
        let own = |(piece, index): (&&Piece, u32)| {
            let leader = if piece.placement.is_some() && piece.aboard.is_none() { first.at() } else { None };
            let to = self.placement(draft, Some(piece), leader);
            let to = if leader.is_some() { to } else { to.map(|first| by_hand::in_row(first, index)) };
            Order { actor: Some(piece.id), to, ..order.clone() }
        };
        Ok(pieces.iter().zip(0..).map(own).collect())
    }

    /// Those of a squad who have no shot hold their fire, but nobody who is named is passed over.
    fn volley(&self, draft: &Draft<'_>) -> Result<Vec<Order>, String> {
        let targets: Vec<PieceId> = draft.targets.iter().copied().filter_map(Target::piece).collect();
        let sight = draft.options.get(options::SIGHT).map(|value| value.text());
        let shots = self.referee.pair_off(self.game, &draft.actors.pieces, &targets, sight);
        if shots.is_empty() {
            return Err("none of them has an attack to make now; remove the line".into());
        }
        if let Some(&idle) =
            draft.actors.named.iter().find(|&&named| shots.iter().all(|shot| shot.actor != Some(named)))
        {
            let name = self.game.name(idle);
            return Err(format!(
                "{name} has no legal shot in this volley; remove the name, or give it an order of its own"
            ));
        }
        Ok(shots.into_iter().map(|shot| Order { item: draft.item.clone().or(shot.item), ..shot }).collect())
    }

    /// Where `piece` ends up. In a group it keeps its place beside the `leader`, and a mover faces the way it went.
    fn placement(&self, draft: &Draft<'_>, piece: Option<&Piece>, leader: Option<Point>) -> Option<Placement> {
        let pose = piece.and_then(|piece| piece.placement).map(|placement| placement.pose);
        let from = pose.unwrap_or_default().at;
        let shifted = |x, y, z| Point { x: from.x + x, y: from.y + y, z };
        let (at, has_height) = match draft.destination {
            Some(Destination::Step(step)) => (shifted(step.x, step.y, from.z + step.z), step.z.0 != 0.0),
            Some(Destination::Spot(spot)) => {
                let beside = |leader: Point| shifted(spot.at.x - leader.x, spot.at.y - leader.y, spot.at.z);
                (leader.filter(|&leader| leader != from).map_or(spot.at, beside), spot.has_height)
            }
            None => (draft.facing.and(pose)?.at, true),
        };
        let hills =
            self.game.terrain().values().filter(|hill| hill.ground == Ground::Hill && hill.outline.contains(at));
        let ground = hills.fold(Inches::ZERO, |top, hill| top.max(hill.height));
        let is_flyer = piece.is_some_and(|piece| piece.kind == Kind::Flyer);
        let at = if has_height { at } else { at.at_height(if is_flyer { from.z.max(ground) } else { ground }) };
        let last = draft.via.last().copied().unwrap_or(from);
        let is_free = by_hand::handles(&Order::new(&draft.verb.key));
        let has_moved = pose.is_some() && !is_free && last.plan_distance(at).0 > 0.0;
        let heading = if has_moved { last.heading_to(at) } else { pose.unwrap_or_default().heading };
        Some(Placement::exact(at, draft.facing.unwrap_or(heading)))
    }
}

/// A step, or a heading with no spot, starts from where the actors stand.
fn check_start(draft: &Draft<'_>, actors: &[&Piece]) -> Result<(), String> {
    let is_placed = !actors.is_empty() && actors.iter().all(|piece| piece.placement.is_some());
    match (draft.destination, draft.given.typed("place"), draft.given.typed("heading")) {
        (Some(Destination::Step(_)), Some(step), _) if !is_placed => {
            Err(format!("\"{step}\" has no piece on the table to start from; give a spot"))
        }
        (None, place, Some(heading)) if place.is_some() || !is_placed => {
            Err(format!("\"{heading}\" needs a spot to go with it; add one, as in at 12,8"))
        }
        _ => Ok(()),
    }
}
