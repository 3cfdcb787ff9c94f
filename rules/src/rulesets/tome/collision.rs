//! Collisions, and the lances that borrow their damage.
//!
//! A move never collides by itself, since the camera cannot know the path. Players confirm a collision by ramming.

use strum::{AsRefStr, EnumString, VariantNames};
use tabletop::{Degrees, Inches};

use super::attack::Attack;
use super::context::{OrderContext, OrderKind, ReadContext, WriteContext, heading, tenths};
use super::harm::{Cause, Hit};
use super::marks::{HALTED, Halted, MOVED, TRAIL};
use super::movement::STRAIGHT;
use super::odds::{Fate, sum};
use super::rolls::TargetClass;
use super::verb::Verb;
use super::{base, movement, option_key, rolls, timing};
use crate::kit::{Objections, Pausable, Pause, Route, Stop, offer_if, targeting, titled};
use crate::model::{
    Aim, Card, Condition, Dice, Field, Guide, Input, Kind, Note, Order, Part, Piece, Placement, Read, Role, Shape,
    Target,
};

/// T-15.1: the straight run that a collision needs to do harm.
const RUN_UP: Inches = Inches(4.0);

/// A hull may end this far into what it rams.
const GRAZE: Inches = Inches(0.05);

pub(super) const ORDERS: &[OrderKind] =
    &[OrderKind::for_piece(Verb::Ram, "Drives a vehicle into something, or confirms that its move did.")
        .aliases(&["collide"])
        .parts(&[Part::Actor, Part::Piece, Part::Spot, Part::Terrain, Part::Waypoints, Part::Killing])
        .options(&[
            option_key::COLLISION,
            option_key::SLOPE,
            option_key::WATER,
            option_key::ROUGH,
            option_key::WALLS,
            option_key::KNOCKBACK,
            option_key::CHAIN,
            option_key::LOOSE_EXPLOSIVES,
            option_key::CORNERED,
        ])
        .timing(timing::own_turn)
        .offer(|view, piece, order| offer_if(view.is_vehicle(piece) && view.can_move(piece), "Ram", order, Aim::Enemy))
        .check(check)
        .card(card)
        .unrolled(|act, play| close_in(act, play).map(drop))
        .perform(perform)];

/// T-15.6: how two vehicles meet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, AsRefStr, EnumString, VariantNames)]
#[strum(serialize_all = "kebab-case")]
enum Angle {
    HeadOn,
    SideOn,
    FromBehind,
}

/// The damage that each party to a collision tests against.
pub(super) struct Crash {
    pub(super) dealt: Dice,
    /// None where the mover makes no test.
    taken: Option<Dice>,
    angle: Option<Angle>,
}

impl Crash {
    fn cause(&self) -> Cause {
        if self.angle == Some(Angle::HeadOn) { Cause::HeadOn } else { Cause::Impact }
    }

    pub(super) fn new(view: ReadContext<'_>, mover: &Piece, target: Target) -> Self {
        Self::along(view, mover, target, last_run(mover).map_or(heading(mover), |(direction, _)| direction), None)
    }

    /// T-15.3 to T-15.6: the damage that each takes, by what is struck and from which side.
    fn along(view: ReadContext<'_>, mover: &Piece, target: Target, direction: Degrees, said: Option<Angle>) -> Self {
        let own = view.profile(mover).base_armor();
        let Some(other) = view.game.targeted(target) else {
            let both = own + base::terrain_armor(view, target).unwrap_or(Dice::new(3, 10));
            return Self { dealt: both, taken: Some(both), angle: None };
        };
        let theirs = view.profile(other).base_armor();
        if !view.is_vehicle(other) {
            return Self {
                dealt: own + theirs,
                taken: (other.kind != Kind::Figure).then_some(own + theirs),
                angle: None,
            };
        }
        let angle = said.unwrap_or(match tenths(direction.away_from(heading(other))).0 {
            135.0.. => Angle::HeadOn,
            ..=45.0 => Angle::FromBehind,
            _ => Angle::SideOn,
        });
        let lower = if theirs.mean() < own.mean() { theirs } else { own };
        let (dealt, taken) = match angle {
            Angle::HeadOn => (own + theirs, own + theirs),
            Angle::SideOn => (own, theirs),
            Angle::FromBehind => (lower, lower),
        };
        Self { dealt, taken: Some(taken), angle: Some(angle) }
    }
}

/// The direction and length of the straight run that ends a vehicle's path.
fn last_run(vehicle: &Piece) -> Option<(Degrees, Inches)> {
    let trail = vehicle.marks.get(&TRAIL);
    let legs = trail.windows(2).rev().map(|leg| (leg[0].heading_to(leg[1]), leg[0].plan_distance(leg[1])));
    let mut legs = legs.filter(|(_, length)| *length > Inches(0.1)).peekable();
    let direction = legs.peek()?.0;
    let straight = legs.take_while(|(own, _)| own.away_from(direction) <= STRAIGHT);
    Some((direction, straight.map(|(_, length)| length).sum::<Inches>().rounded()))
}

/// A ram, measured.
struct Ram {
    target: Target,
    /// The move that brings the two into contact, unless they touch already.
    approach: Option<Order>,
    travelled: Inches,
    crash: Crash,
}

impl Ram {
    fn of(act: OrderContext<'_>) -> Option<Self> {
        let OrderContext { view, actor, order, .. } = act;
        let target = act.subject().map(|subject| view.body(subject).id.into()).or(order.target)?;
        let start = order.via.last().copied().or(actor.at())?;
        let far_ahead = start.stepped(
            heading(actor),
            view.move_left(actor) + actor.footprint.map(|hull| hull.length).unwrap_or_default(),
        );
        let ahead =
            targeting::outline(view.game, target).and_then(|it| it.crossings(start, far_ahead).reduce(f64::min));
        let ahead = ahead.filter(|_| view.is_unsteerable(actor)).map(|share| start.towards(far_ahead, share));
        let contact = targeting::struck(view.game, target, start, ahead.or(order.towards))?;
        let mut direction = last_run(actor).map_or(heading(actor), |(direction, _)| direction);
        let (mut approach, mut travelled) = (None, actor.marks.get(&MOVED));
        if !view.touches(actor, target) || !order.via.is_empty() {
            direction = start.heading_to(contact);
            let nose = actor.footprint.map(|hull| hull.length / 2.0).unwrap_or_default();
            let run = (start.plan_distance(contact) - nose).max(Inches::ZERO);
            // At a slant a corner of the hull gets there before its nose does.
            let turned = Piece { placement: Some(Placement::exact(start, direction)), ..actor.clone() };
            let (sooner, stop) = view.space().run(&turned, view.lifted(actor, start), direction, run);
            let is_sooner = stop == Some(Stop::Solid(target)) && run - sooner > GRAZE;
            let end = start.stepped(direction, if is_sooner { sooner } else { run });
            let moved = order.clone().to(Placement::exact(end, direction));
            travelled += Route::of(actor, &moved)?.legs().map(|(from, to)| from.plan_distance(to)).sum();
            approach = Some(moved);
        }
        let crash = Crash::along(view, actor, target, direction, order.options.choice(option_key::COLLISION));
        Some(Self { target, approach, travelled: travelled.rounded(), crash })
    }
}

const NOTHING_TO_RAM: &str = "pick something on the table to ram";

fn check(act: OrderContext<'_>, found: &mut Objections) {
    found.when(!act.is_vehicle(act.actor), "T-15.1", || "only vehicles ram");
    let Some(ram) = Ram::of(act) else { return found.add("T-15.1", NOTHING_TO_RAM) };
    movement::check_phase(act, found);
    found.when(act.actor.marks.get(&HALTED).is_some(), "T-15.1", || "it has stopped for the turn");
    found.when(ram.target == act.actor.id.into(), "T-15.1", || "that is aboard it");
    let is_aloft = act.subject().is_some_and(|other| act.is_airborne(act.body(other))) && !act.is_airborne(act.actor);
    found.when(is_aloft, "T-13.4", || "that is airborne");
    if let Some(order) = &ram.approach {
        movement::check(OrderContext { order, ..act }, found);
    } else if !act.is_airborne(act.actor) {
        act.check_driver(act.actor, found);
    }
}

fn card(act: OrderContext<'_>) -> Card {
    let mut card = titled(format!("{} rams {}", act.actor.id, act.target_name()));
    let Some(Ram { target, approach, travelled, crash }) = Ram::of(act) else { return card };
    let path = approach.and_then(|order| Route::of(act.actor, &order));
    card.guides.extend(path.map(|route| Guide::new(Role::Warning, Shape::Path(route.path), travelled.to_string())));
    card.rules.push("T-15.1");
    if travelled < RUN_UP {
        card.notes.push(format!("It has come only {travelled}; under {RUN_UP} it merely stops.").into());
        return card;
    }
    card.rules.push(if crash.angle.is_some() { "T-15.5" } else { "T-15.3" });
    let hit = |damage| Hit::new(damage, crash.cause(), act.actor.at(), None);
    card.notes.push(risk(act.view, target, &hit(crash.dealt)));
    card.notes.extend(match act.actor.kind {
        Kind::Flyer => Some(format!("{} explodes.", act.actor.id).into()),
        _ => crash.taken.map(|taken| risk(act.view, act.actor.id.into(), &hit(taken))),
    });
    card.caught.extend(act.subject().map(|subject| subject.id).into_iter().chain(crash.taken.map(|_| act.actor.id)));
    if let Some(angle) = crash.angle {
        card.fields.push(Field::new(
            option_key::COLLISION,
            "Collision",
            Input::one_of(Angle::VARIANTS),
            angle.as_ref(),
        ));
    }
    card
}

/// What a collision is likely to do to one party.
fn risk(view: ReadContext<'_>, party: Target, hit: &Hit) -> Note {
    let defence =
        view.game.targeted(party).map_or_else(|| base::defence(view, party, None), |it| view.defence(it, hit));
    let (name, fates) = (targeting::name(view.game, party), view.rules.fates_of_hit(hit.damage, defence));
    let (note, beaten) =
        (Note::from(format!("{name} tests against {}", hit.damage.dice)), sum(&fates, |fate| fate != Fate::Unharmed));
    match defence.class {
        TargetClass::Indestructible => format!("Nothing harms {name}.").into(),
        TargetClass::Trooper => note.with_chance(beaten, "to die"),
        TargetClass::Structure => note.with_chance(beaten, "to be breached"),
        TargetClass::Vehicle { .. } if hit.cause == Cause::HeadOn => note.with_chance(beaten, "to be destroyed"),
        TargetClass::Vehicle { .. } => note
            .with_chance(beaten, "for a Ker-Pow!")
            .with_chance(view.rules.lethality(hit.damage, defence), "to be destroyed"),
    }
}

/// Drives up to the target.
fn close_in(act: OrderContext<'_>, play: &mut WriteContext<'_, '_>) -> Pausable<Ram> {
    let ram = Ram::of(act).ok_or_else(|| Pause::impossible(NOTHING_TO_RAM))?;
    if let Some(order) = &ram.approach {
        movement::perform(OrderContext { order, ..act }, play)?;
    }
    Ok(ram)
}

fn perform(act: OrderContext<'_>, play: &mut WriteContext<'_, '_>) -> Pausable {
    let (ram, mover, by) = (close_in(act, play)?, act.actor.id, Some(act.actor.id));
    if ram.travelled < RUN_UP && !act.is_airborne(act.actor) {
        play.say(format!("{mover} bumps into {} and stops.", act.target_name()));
        play.mark(mover, &HALTED, Some(Halted::Crashed));
        return Ok(());
    }
    let (cause, own) = (ram.crash.cause(), play.piece(mover)?);
    let at = own.at();
    let hit = Hit::new(ram.crash.dealt, cause, at, by);
    let other = if let Target::Piece(id) = ram.target { Some(play.piece(id)?) } else { None };
    let gives_way = match (&other, ram.target) {
        (Some(other), _) => {
            play.harm(other.id, &hit)?;
            other.kind == Kind::Figure || !play.is_alive(other.id)
        }
        (None, Target::Terrain(id)) => {
            let contact = at.and_then(|at| targeting::point(act.game, ram.target, at)).unwrap_or_default();
            play.harm_terrain(id, contact, &hit, false)?
        }
        (None, _) => false,
    };
    let culprit = other.as_ref().map(|other| other.id);
    if act.actor.kind == Kind::Flyer {
        play.say(format!("{mover} crashes and explodes."));
        play.blow_up(mover, None)?;
    } else if let Some(taken) = ram.crash.taken {
        play.harm(mover, &Hit::new(taken, cause, None, culprit))?;
    }
    // T-15.7: the crew of a vehicle that is destroyed head-on test against the same damage.
    let parties = [(other, by), ((own.kind != Kind::Flyer).then_some(own), culprit)];
    for (vehicle, by) in parties.into_iter().filter_map(|(vehicle, by)| Some((vehicle?, by))) {
        if cause == Cause::HeadOn && vehicle.is_alive() && !play.is_alive(vehicle.id) {
            play.pull_apart(&vehicle, ram.crash.dealt, by)?;
        }
    }
    if !gives_way && act.actor.kind != Kind::Flyer {
        play.mark(mover, &HALTED, Some(Halted::Crashed));
    }
    Ok(())
}

/// T-3.10: a spear or lance is couched from a vehicle, in Movement, after a straight run.
pub(super) fn check_charge(attack: &Attack<'_>, found: &mut Objections) {
    let (act, mount) = (attack.act, attack.act.body(attack.act.actor));
    act.check_movement_phase(found);
    let can_couch = attack.arm().is_some_and(|arm| arm.weapon.breaks_over.is_some());
    found.when(!can_couch, "T-3.10", || "only spears and lances are couched");
    found.when(!act.is_vehicle(mount), "T-3.10", || "a charge needs a vehicle");
    let has_run = last_run(mount).is_some_and(|(_, length)| length >= RUN_UP);
    found.when(!has_run, "T-3.10", || format!("a charge needs a straight run of {RUN_UP}"));
}

/// T-3.10, T-3.11: a lance has hit.
pub(super) fn couch(attack: &Attack<'_>, play: &mut WriteContext<'_, '_>) -> Pausable {
    let actor = attack.act.actor;
    let force = rolls::damage(
        play.roller(),
        attack.hit.damage,
        attack.hit.by,
        attack.victim.map(|victim| (victim.id, attack.defence())),
    )?;
    match attack.target {
        Target::Piece(victim) => {
            play.withstand(victim, force, &attack.hit)?;
        }
        Target::Terrain(terrain) => {
            play.batter_terrain(terrain, attack.span.to, force, &attack.hit, false)?;
        }
        Target::Spot(_) => {}
    }
    let broken = attack.arm().filter(|arm| arm.weapon.breaks_over.is_some_and(|most| force.total > most));
    let Some((arm, slot)) = broken.and_then(|arm| Some((arm, arm.slot?))) else { return Ok(()) };
    play.take_item(actor.id, slot);
    play.say(format!("{}'s {} breaks.", actor.id, arm.weapon.name));
    if actor.kind == Kind::Figure
        && let Some(mount) = attack.act.carrier(actor)
        && play.confirm("T-3.11", format!("Is {} unseated?", actor.id), false)?
    {
        play.set_down(actor.id, attack.act.beside(mount, 0));
        play.pose(actor.id, Condition::Down);
    }
    Ok(())
}
