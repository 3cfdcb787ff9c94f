//! Dice, blasts, ruins and words that belong to no piece's rules.

use std::cmp::Ordering;

use tabletop::{Inches, Point};

use super::{side, subject};
use crate::kit::{Pausable, Pause, Remains, Resolver, Roller, Spec, ValueKind, breach, targeting};
use crate::model::{
    Dice, Event, Game, Kind, Measure, Order, Phrase, Piece, PieceId, Read, Roll, Target, Verdict, options,
};
use crate::referee::Referee;

pub(super) const TEXT: Spec = Spec::new(options::TEXT, "What happens", ValueKind::Words);
pub(super) const DICE: Spec = Spec::new("dice", "Dice", ValueKind::Dice);
pub(super) const AGAINST: Spec = Spec::new("against", "Against", ValueKind::Dice);
pub(super) const DAMAGE: Spec = Spec::new(options::DAMAGE, "Damage", ValueKind::Dice);
pub(super) const RADIUS: Spec = Spec::new("radius", "Radius", ValueKind::Length);
pub(super) const WIDTH: Spec = Spec::new("width", "Width", ValueKind::Length);

/// The radius of a blast and the width of a breach, unless the players give another.
const USUAL_SIZE: Inches = Inches(2.0);

pub(super) fn check(order: &Order, specs: &[Spec]) -> Pausable {
    specs
        .iter()
        .try_for_each(|spec| spec.field("").check(order.options.text(spec.key).unwrap_or_default()))
        .map_err(Pause::impossible)
}

pub(super) fn dice(order: &Order, spec: Spec) -> Dice {
    order.options.dice(spec.key).unwrap_or(Dice::new(1, 6))
}

pub(super) fn size(game: &Game, order: &Order, spec: Spec) -> Inches {
    order.options.text(spec.key).and_then(|typed| Measure::of(game.settings()).read(typed)).unwrap_or(USUAL_SIZE)
}

pub(super) fn say(resolver: &mut Resolver<'_>, order: &Order) -> Pausable {
    let text = order.options.text(TEXT.key).ok_or_else(|| Pause::impossible("there is nothing to say; type a line"))?;
    resolver.say(Phrase::literal(text));
    Ok(())
}

pub(super) fn roll(resolver: &mut Resolver<'_>, order: &Order) -> Pausable {
    check(order, &[DICE])?;
    let total = resolver.roll(dice(order, DICE), &|| Roll::new("luck", order.actor))?.total;
    resolver.outcome(order.actor, Verdict::Other, total.to_string());
    Ok(())
}

pub(super) fn contest(resolver: &mut Resolver<'_>, order: &Order) -> Pausable {
    check(order, &[DICE, AGAINST])?;
    let attempt = resolver.roll(dice(order, DICE), &|| Roll::new("the attempt", order.actor))?.total;
    let answer = resolver.roll(dice(order, AGAINST), &|| Roll::new("the answer", order.target_piece()))?.total;
    let (verdict, word) = match attempt.cmp(&answer) {
        Ordering::Greater => (Verdict::Hit, "Success"),
        Ordering::Equal => (Verdict::Other, "Tie"),
        Ordering::Less => (Verdict::Miss, "Failure"),
    };
    resolver.outcome(order.actor, verdict, word);
    Ok(())
}

/// The centre of an `explode` order: what it is aimed at, or else its actor.
pub(super) fn centre(game: &Game, order: &Order) -> Option<Point> {
    match order.target.or(order.actor.map(Target::Piece))? {
        Target::Piece(id) => game.piece(id)?.at(),
        Target::Spot(spot) => Some(spot),
        Target::Terrain(id) => Some(game.terrain().get(&id)?.outline.centre()),
    }
}

/// Everyone whom a blast by hand may kill. One that is centred on a passenger is inside his carrier.
pub(super) fn caught(referee: &Referee, game: &Game, order: &Order, centre: Point) -> Vec<PieceId> {
    let struck = subject(order).and_then(|id| game.piece(id));
    let caught = referee.space(game).caught(centre, size(game, order, RADIUS), struck);
    caught.into_iter().map(|piece| piece.id).collect()
}

/// The ruleset's own order for a blast with damage dice, where it has rules for one.
pub(super) fn ruled_blast(referee: &Referee, game: &Game, order: &Order) -> Option<Order> {
    referee.catalogue().verbs.iter().find(|verb| verb.key == "blast")?;
    let has_hull = |piece: &&Piece| piece.aboard.is_some() || piece.kind == Kind::Vehicle;
    let source = subject(order).and_then(|id| game.piece(id)).filter(has_hull);
    // The ruleset decides whether a blast at such a piece is inside a hull or on it.
    let target = source.map_or(Target::Spot(centre(game, order)?), |piece| piece.id.into());
    let blast = Order::new("blast").at(target).option(DAMAGE.key, order.options.dice(DAMAGE.key)?);
    Some(match order.options.text(RADIUS.key) {
        Some(radius) => blast.option(RADIUS.key, radius),
        None => blast,
    })
}

pub(super) fn explode(referee: &Referee, resolver: &mut Resolver<'_>, order: &Order) -> Pausable {
    check(order, &[RADIUS, DAMAGE])?;
    if let Some(blast) = ruled_blast(referee, &resolver.game, order) {
        return referee.carry_out(resolver, &blast);
    }
    let centre = centre(&resolver.game, order).ok_or_else(|| Pause::impossible("say where the blast is"))?;
    let radius = size(&resolver.game, order, RADIUS);
    resolver.emit(Event::Blast { centre, rings: vec![radius] });
    if let Some(damage) = order.options.dice(DAMAGE.key) {
        resolver.roll(damage, &|| Roll::new("damage", order.actor))?;
    }
    match caught(referee, &resolver.game, order, centre) {
        caught if caught.is_empty() => Ok(()),
        caught => targeting::ask_who_dies(resolver, caught, None),
    }
}

pub(super) fn stroke(game: &Game, order: &Order) -> Vec<Point> {
    let aimed = match order.target {
        Some(Target::Spot(_) | Target::Piece(_)) => centre(game, order),
        Some(Target::Terrain(_)) | None => None,
    };
    order.via.iter().copied().chain(order.to.map(|to| to.pose.at)).chain(aimed).collect()
}

pub(super) fn break_terrain(resolver: &mut Resolver<'_>, order: &Order, remains: Remains) -> Pausable {
    check(order, &[WIDTH])?;
    let (stroke, width) = (stroke(&resolver.game, order), size(&resolver.game, order, WIDTH));
    let only = order.target.filter(|target| matches!(target, Target::Terrain(_)));
    let before = resolver.events.len();
    let there = if stroke.is_empty() && only.is_none() {
        Vec::new()
    } else {
        breach::cut(resolver, only, &stroke, width, remains)
    };
    if resolver.events.len() == before {
        return Err(Pause::impossible("no wall, building or cover is there; point at one, or swipe across it"));
    }
    if !there.is_empty() {
        resolver.say_aside(format!("In or on that part: {}.", text::listed(&there)));
    }
    Ok(())
}

pub(super) fn finish(resolver: &mut Resolver<'_>, order: &Order) -> Pausable {
    let game = &resolver.game;
    let winner = side(game, order).map_err(Pause::impossible)?;
    let winners = winner.map(|winner| game.allies_of(winner)).unwrap_or_default();
    resolver.emit(Event::Ended { winners });
    Ok(())
}
