//! Knockback, shoves and falls.

use tabletop::{Degrees, Inches, Point};

use super::context::{OrderContext, OrderKind, ReadContext, WriteContext, heading, stories};
use super::harm::{Cause, Hit};
use super::listings::number;
use super::marks::ATTACKED;
use super::profile::STORY;
use super::rolls::Damage;
use super::verb::Verb;
use super::{option_key, rolls, timing};
use crate::kit::{Objections, Pausable, Pause, Roller, Stop, offer_if, targeting, titled, whole};
use crate::model::{Aim, Card, Condition, Dice, Event, Kind, Part, Piece, PieceId, Placement, Roll, Verdict};

pub(super) const ORDERS: &[OrderKind] = &[
    OrderKind::for_piece(Verb::Shove, "Shoves a touching piece, in place of an attack.")
        .parts(&[Part::Actor, Part::Piece, Part::Killing])
        .options(&[option_key::CORNERED])
        .timing(timing::instead_of_attack)
        .offer(|view, piece, order| {
            let others = view.touched_by(piece).filter(|other| !view.are_allies(piece, other) && other.is_alive());
            others.map(|other| whole(format!("Shove {}", other.id), order.clone().at(other.id))).collect()
        })
        .check(|act, found| {
            let is_fixed = act.touched("T-8.8", found).is_some_and(|other| !is_loose(other));
            found.when(is_fixed, "T-8.8", || "that is not loose");
        })
        .card(|act| titled(format!("{} shoves {}", act.actor.id, act.target_name())))
        .unrolled(|act, play| begin_shove(act.actor, play))
        .perform(shove),
    OrderKind::for_piece(Verb::Fall, "Has a piece fall from where it is, on to a spot or another piece.")
        .parts(&[Part::Actor, Part::Piece, Part::Spot, Part::Terrain, Part::Destination, Part::Killing])
        .options(&[option_key::STORIES])
        .minor()
        .offer(|view, piece, order| {
            let is_high = piece.kind != Kind::Building && view.position(piece).is_some_and(|at| at.z >= STORY);
            offer_if(is_high && !view.is_airborne(piece), "Fall", order, Aim::Spot)
        })
        .check(check_fall)
        .card(fall_card)
        .unrolled(|act, play| come_down(act, play).map(drop))
        .perform(fall),
];

const NOWHERE: &str = "pick a place on the table for it to fall to";

fn is_loose(piece: &Piece) -> bool {
    piece.kind != Kind::Building && piece.aboard.is_none()
}

impl ReadContext<'_> {
    /// Where a piece comes to rest that is thrown so `far` from `from`, and what stops it sooner.
    pub(super) fn thrown(self, piece: &Piece, from: Point, away: Degrees, far: Inches) -> (Point, Option<Stop>) {
        let (space, start) = (self.space(), self.lifted(piece, from));
        let (far, stop) = space.run(piece, start, away, far);
        let end = from.stepped(away, far);
        let (before, after) =
            (space.surface(from, Some(piece)), space.surface(end.at_height(space.footing(from)), Some(piece)));
        // It drops only if it is known to have stood on something that it has now left.
        let is_settled = !self.is_airborne(piece) && (before.z > after.z || after.z > end.z);
        (if is_settled { after } else { end }, stop)
    }
}

impl WriteContext<'_, '_> {
    /// T-8.6: rolls a hit again, for how far it throws a survivor.
    pub(super) fn knock_back(&mut self, id: PieceId, hit: &Hit) -> Pausable {
        if !self.game.piece(id).is_some_and(is_loose) {
            return Ok(());
        }
        let rolled = self.roll(hit.damage.dice, &|| Roll::new("knockback", hit.by))?;
        self.slide(id, rolled.total.max(0), hit)
    }

    fn slide(&mut self, id: PieceId, damage: i32, hit: &Hit) -> Pausable {
        let piece = self.piece(id)?;
        let armor = self.view().defence(&piece, hit).dice();
        let armor = self.roll(armor, &|| Roll::new("armor against knockback", Some(id)))?.total.max(0);
        let is_tie = damage == armor && !self.rules.is_on("knockback-on-ties");
        let far = Inches(if is_tie { 0.0 } else { f64::from(damage) - f64::from(armor) / 2.0 });
        let is_shaken = far > Inches::ZERO || (far == Inches::ZERO && piece.kind == Kind::Figure);
        let Some(at) = piece.at().filter(|_| is_shaken) else {
            self.say(format!("{id} does not budge."));
            return Ok(());
        };
        if far == Inches::ZERO {
            self.say(format!("{id} falls where he stands."));
            self.pose(id, Condition::Down);
            return Ok(());
        }
        let from = hit.from.filter(|from| from.plan_distance(at) > Inches::ZERO);
        let away = from.map_or(heading(&piece) + Degrees(180.0), |from| from.heading_to(at));
        let (end, stop) = self.view().thrown(&piece, at, away, far);
        let (far, feet) = (at.plan_distance(end), self.view().space().footing(at));
        self.outcome(Some(id), Verdict::Other, format!("Back {far}"));
        self.set_down(id, None);
        let to = Placement::exact(end, heading(&piece));
        self.emit(Event::Moved { piece: id, path: vec![at], to, used: far, allowance: None });
        let ending = stop.map(|stop| match stop {
            Stop::Solid(target) => format!("{id} is stopped by {}.", targeting::name(&self.game, target)),
            Stop::TableEdge => format!("{id} stops at the table's edge."),
        });
        ending.into_iter().for_each(|ending| self.say(ending));
        self.fall(id, stories(feet - end.z), None, hit.by)?;
        if piece.kind == Kind::Figure {
            self.pose(id, Condition::Down);
        }
        Ok(())
    }

    /// T-8.7: a piece falls so many stories, perhaps on to another.
    pub(super) fn fall(&mut self, id: PieceId, stories: i32, onto: Option<PieceId>, by: Option<PieceId>) -> Pausable {
        let piece = self.piece(id)?;
        let profile = self.rules.profile(&piece);
        if stories < 1 || (!piece.is_alive() && onto.is_none()) {
            return Ok(());
        }
        if profile.carries("magnetic-parachute") {
            self.say(format!("{id} floats down unhurt."));
            return Ok(());
        }
        self.say(format!("{id} falls {stories} {}.", if stories == 1 { "story" } else { "stories" }));
        let hit = Hit::new(Damage { dice: profile.base_armor(), times: Dice::fixed(stories) }, Cause::Impact, None, by);
        let faller = (!self.rules.edition.is_acrobat(profile)).then_some(id);
        if onto.or(faller).is_some() {
            let force = rolls::damage(self.roller(), hit.damage, Some(id), None)?;
            onto.into_iter().chain(faller).try_for_each(|victim| self.withstand(victim, force, &hit).map(drop))?;
        }
        Ok(())
    }
}

fn begin_shove(shover: &Piece, play: &mut WriteContext<'_, '_>) -> Pausable {
    play.begin_combat(shover.side)?;
    play.mark(shover.id, &ATTACKED, true);
    Ok(())
}

/// T-8.8, P-1.4: a shove knocks its target back with twice a Skill roll, times Power.
fn shove(act: OrderContext<'_>, play: &mut WriteContext<'_, '_>) -> Pausable {
    let (actor, other, profile) = (act.actor, act.needed()?, act.own());
    begin_shove(actor, play)?;
    let skill = play.roll(profile.skill(), &|| Roll::new("a shove", Some(actor.id)))?.total.max(0);
    let force = skill.saturating_mul(2).saturating_mul(profile.power().cast_signed());
    play.slide(other.id, force, &Hit::new(Dice::default(), Cause::Shot, actor.at(), Some(actor.id)))
}

/// Where a fall ends, and how many stories it is.
fn landing(act: OrderContext<'_>) -> Option<(Point, i32)> {
    let from = act.position(act.actor)?;
    let to = match act.order.target {
        Some(target) => targeting::point(act.game, target, from)?,
        None => act.order.to.map_or_else(|| over_the_edge(act, from).at_height(Inches::ZERO), |to| to.pose.at),
    };
    let caught = act.space().surface(to.at_height(from.z), Some(act.actor));
    let is_on_foot = act.subject().is_some_and(|it| it.kind == Kind::Figure && it.aboard.is_none());
    let to = if caught.z > to.z && !is_on_foot { caught } else { to };
    Some((to, act.number(option_key::STORIES).map_or_else(|| stories(from.z - to.z), |typed| typed.min(100.0) as i32)))
}

/// The nearest spot that is clear of whatever a piece stands on.
fn over_the_edge(act: OrderContext<'_>, from: Point) -> Point {
    let mut under = act.space().at(from).filter(|solid| solid.is_opaque() && solid.target != act.actor.id.into());
    let edge = under.find_map(|solid| solid.nearest_face(from).filter(|_| !solid.rises_above(from.z)));
    edge.map_or(from, |edge| edge.stepped(from.heading_to(edge), Inches(0.5)))
}

fn check_fall(act: OrderContext<'_>, found: &mut Objections) {
    let Some(((to, stories), from)) = landing(act).zip(act.position(act.actor)) else {
        return found.add("T-8.7", NOWHERE);
    };
    // Where the stories are typed, the height that it falls from is not known.
    let from = from.at_height(from.z.max(to.z + STORY * f64::from(stories)));
    match act.space().run(act.actor, from, from.heading_to(to), from.plan_distance(to)).1 {
        Some(Stop::Solid(wall)) if Some(wall) != act.order.target => {
            found.add("T-1.11", format!("{} is in the way", targeting::name(act.game, wall)));
        }
        Some(Stop::TableEdge) => found.add("T-1.11", "that is off the table"),
        _ => {}
    }
}

fn fall_card(act: OrderContext<'_>) -> Card {
    let verb = act.subject().map_or("falls".to_owned(), |other| format!("drops on {}", other.id));
    let mut card = titled(format!("{} {verb}", act.actor.id));
    card.fields.extend(landing(act).map(|(_, stories)| number(option_key::STORIES, "Stories", stories)));
    card.caught = std::iter::once(act.actor).chain(act.subject()).map(|piece| piece.id).collect();
    card
}

/// Puts the piece where it lands, and says how many stories that is.
fn come_down(act: OrderContext<'_>, play: &mut WriteContext<'_, '_>) -> Pausable<i32> {
    let (to, stories) = landing(act).ok_or_else(|| Pause::impossible(NOWHERE))?;
    play.set_down(act.actor.id, Some(Placement::exact(to, heading(act.actor))));
    Ok(stories)
}

fn fall(act: OrderContext<'_>, play: &mut WriteContext<'_, '_>) -> Pausable {
    let stories = come_down(act, play)?;
    play.fall(act.actor.id, stories, act.subject().map(|other| other.id), Some(act.actor.id))
}
