//! Losing points, sharing a blast among a squad, and what is lost with a wreck.

use super::Legowars;
use super::marks::{BROKEN_UP, LOST, SALVAGED, TURN_RECORD};
use super::orders::LEFT;
use super::stats::Class;
use crate::kit::{Pausable, Pause, Resolver};
use crate::model::{Answer, Choice, Event, Form, Game, Kind, Order, Piece, PieceId, Question, Read, Verdict};

pub(super) fn points_name(class: Class) -> &'static str {
    if class.is_trooper() { "HP" } else { "SP" }
}

pub(super) fn destroy(resolver: &mut Resolver<'_>, piece: &Piece, by: Option<PieceId>) {
    resolver.kill(piece.id, by);
    resolver.say(format!("{} {}.", piece.id, if piece.kind == Kind::Figure { "dies" } else { "is destroyed" }));
}

/// Shares that kill as few as can be: the sturdiest fall first if any must, and the rest is spread evenly.
/// Each of `capacities` is the share that kills, and `points` is less than their sum.
fn spread(capacities: &[i32], mut points: i32) -> Vec<i32> {
    let mut shares = vec![0; capacities.len()];
    let mut standing: Vec<usize> = (0..capacities.len()).collect();
    standing.sort_by_key(|&index| capacities[index]);
    while points > standing.iter().map(|&index| capacities[index] - 1).sum() {
        let Some(index) = standing.pop() else { break };
        shares[index] = capacities[index].min(points);
        points -= shares[index];
    }
    for (&index, left) in standing.iter().zip((1..=standing.len() as i32).rev()) {
        shares[index] = (capacities[index] - 1).min(points / left);
        points -= shares[index];
    }
    shares
}

/// Shares that touch as few as can be.
fn heap(capacities: &[i32], mut points: i32) -> Vec<i32> {
    let share = |&capacity: &i32| {
        let share = capacity.min(points);
        points -= share;
        share
    };
    capacities.iter().map(share).collect()
}

impl Legowars {
    pub(super) fn points_left(&self, piece: &Piece) -> i32 {
        (self.profile(&piece.design).hp() - piece.marks.get(&LOST)).max(0)
    }

    pub(super) fn is_exposed_trooper(&self, game: &Game, piece: &Piece) -> bool {
        piece.is_alive()
            && piece.placement.is_some()
            && self.class(piece).is_trooper()
            && !self.is_sheltered(game, piece)
    }

    pub(super) fn exposed_squad(&self, game: &Game, member: &Piece) -> Vec<PieceId> {
        let mut squad: Vec<PieceId> =
            game.squad_of(member).filter(|one| self.is_exposed_trooper(game, one)).map(|one| one.id).collect();
        squad.sort_by_key(|&id| id != member.id);
        squad
    }

    /// Deals one hit or share, less the piece's protection.
    pub(super) fn harm(&self, resolver: &mut Resolver<'_>, id: PieceId, damage: i32, by: Option<PieceId>) -> Pausable {
        let piece = resolver.piece(id)?;
        let profile = self.profile(&piece.design);
        let (harm, left, unit) =
            ((damage - profile.protection()).max(0), self.points_left(&piece), points_name(profile.class()));
        if harm == 0 {
            resolver.outcome(Some(id), Verdict::Unharmed, "Unharmed");
            resolver.say(format!("{id} is unharmed."));
            return Ok(());
        }
        resolver.mark(id, &LOST, profile.hp() - (left - harm).max(0));
        if profile.class().is_vehicle() {
            resolver.amend(id, &TURN_RECORD, |record| record.taken = record.taken.saturating_add(harm));
        }
        if harm >= left {
            destroy(resolver, &piece, by);
        } else {
            resolver.outcome(Some(id), Verdict::Harmed, format!("-{harm} {unit}"));
            resolver.say(format!("{id} loses {harm} {unit} and has {} left.", left - harm));
        }
        Ok(())
    }

    /// Has their owner divide `points` among `troopers`. Nobody is asked where there is no choice.
    pub(super) fn share_out(
        &self,
        resolver: &mut Resolver<'_>,
        troopers: Vec<PieceId>,
        points: i32,
        by: Option<PieceId>,
    ) -> Pausable {
        let pieces = troopers.iter().map(|&id| resolver.piece(id)).collect::<Pausable<Vec<Piece>>>()?;
        let capacity =
            |piece: &Piece| (self.points_left(piece) + self.profile(&piece.design).protection()).min(100_000);
        let capacities: Vec<i32> = pieces.iter().map(capacity).collect();
        let shares = if points == 0 || pieces.len() < 2 || points >= capacities.iter().sum() {
            heap(&capacities, points)
        } else {
            ask_shares(resolver, &pieces, &capacities, points)?
        };
        let mut given = troopers.into_iter().zip(shares).filter(|(_, share)| *share > 0);
        given.try_for_each(|(trooper, share)| self.harm(resolver, trooper, share, by))
    }

    /// Loses what was in or on each newly destroyed thing, and makes whole whatever the players have revived.
    pub(super) fn break_up(&self, resolver: &mut Resolver<'_>) {
        let is_fresh = |piece: &&Piece| !piece.is_alive() && piece.kind != Kind::Figure && !piece.marks.get(&BROKEN_UP);
        while let Some(wreck) =
            { resolver.unsettled().into_iter().filter_map(|id| resolver.game.piece(id)).find(is_fresh).cloned() }
        {
            resolver.mark(wreck.id, &BROKEN_UP, true);
            self.empty_out(resolver, &wreck);
        }
        let game = resolver.game.clone();
        let changed = resolver.unsettled().into_iter().filter_map(|id| game.piece(id));
        for piece in changed.filter(|piece| piece.is_alive() && !piece.marks.is_empty()) {
            if self.points_left(piece) == 0 {
                resolver.mark(piece.id, &LOST, 0);
            }
            resolver.mark(piece.id, &BROKEN_UP, false);
            resolver.mark(piece.id, &SALVAGED, false);
        }
    }

    fn empty_out(&self, resolver: &mut Resolver<'_>, wreck: &Piece) {
        let (game, class) = (resolver.game.clone(), self.class(wreck));
        if class == Class::Emplacement {
            return game
                .aboard(wreck.id)
                .for_each(|rider| resolver.emit(Event::Boarded { piece: rider.id, carrier: None }));
        }
        let floor = if class.is_vehicle() { None } else { wreck.outline() };
        let is_on = |piece: &Piece| {
            let is_over = floor.as_ref().zip(piece.at()).is_some_and(|(floor, at)| floor.contains(at));
            is_over && piece.kind != Kind::Flyer && self.class(piece) != Class::Base && !self.is_sheltered(&game, piece)
        };
        let lost = game.pieces().filter(|piece| piece.is_alive() && (piece.aboard == Some(wreck.id) || is_on(piece)));
        let lost: Vec<PieceId> = lost.map(|piece| piece.id).collect();
        let killer = resolver.events.iter().rev().find_map(|event| match event {
            Event::Became { piece, by, .. } if *piece == wreck.id => *by,
            _ => None,
        });
        if !lost.is_empty() {
            resolver.say(format!("Nobody gets clear of {}.", wreck.id));
        }
        lost.iter().for_each(|&piece| resolver.kill(piece, killer));
        if class.is_vehicle() {
            resolver.say_aside(format!("Break {} up: take half of it away, and scatter the rest.", wreck.id));
        }
    }

    pub(super) fn set_points(&self, resolver: &mut Resolver<'_>, order: &Order) -> Pausable {
        let piece = resolver.piece(order.actor)?;
        let full = self.profile(&piece.design).hp();
        let left = order.options.text(LEFT).map_or(Some(self.points_left(&piece)), |_| order.options.whole(LEFT));
        let left = left.filter(|left| (0..=full).contains(left));
        let left = left.ok_or_else(|| Pause::BadAnswer(format!("the points left cannot be read; give 0 to {full}")))?;
        resolver.mark(piece.id, &LOST, full - left);
        if left == 0 && piece.is_alive() {
            destroy(resolver, &piece, None);
        }
        Ok(())
    }
}

fn ask_shares(
    resolver: &mut Resolver<'_>,
    troopers: &[Piece],
    capacities: &[i32],
    mut points: i32,
) -> Pausable<Vec<i32>> {
    let side = troopers.first().and_then(|trooper| trooper.side);
    let ways = [("spread", spread(capacities, points)), ("heap", heap(capacities, points))];
    let label = |(key, shares): &(&str, Vec<i32>)| {
        let dead = shares.iter().zip(capacities).filter(|(share, capacity)| share >= capacity).count();
        let sum: Vec<String> = shares.iter().filter(|share| **share > 0).map(i32::to_string).collect();
        Choice::new(key, format!("{} ({dead} dead)", sum.join(" + ")))
    };
    let choices = ways.iter().map(label).chain([Choice::new("by-hand", "Man by man")]).collect();
    let text = format!("How does the squad share {points} damage?");
    let answer = resolver.ask(Question {
        side,
        ..Question::new("L-7.4", text, Form::Choice(choices), Answer::Choice("spread".into()))
    })?;
    if let Some((_, shares)) = ways.into_iter().find(|(key, _)| answer == Answer::Choice((*key).into())) {
        return Ok(shares);
    }
    let mut shares = Vec::new();
    for (index, trooper) in troopers.iter().enumerate() {
        let least = (points - capacities[index + 1..].iter().sum::<i32>()).max(0);
        let (most, mut share) = (capacities[index].min(points), least);
        if least < most {
            let text = format!("How many of the {points} left does {} take?", trooper.id);
            let question =
                Question::new("L-7.4", text, Form::Number(least.into()..=most.into()), Answer::Number(least.into()));
            if let Answer::Number(number) = resolver.ask(Question { side, ..question })? {
                share = number.round() as i32;
            }
        }
        points -= share;
        shares.push(share);
    }
    Ok(shares)
}
