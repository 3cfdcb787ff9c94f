//! Flyers: their height, their strips, and emergency landings.

use tabletop::{Degrees, Inches, Outline, Point};

use super::context::{OrderContext, OrderKind, ReadContext, WriteContext, heading};
use super::kerpow::{Row, suffers};
use super::listings::number;
use super::marks::{EMERGENCY, LANDED, MOVED, STRIP, TRAIL};
use super::verb::Verb;
use super::{option_key, timing};
use crate::kit::{Objections, OrderTables, Pausable, offer_if, titled};
use crate::model::{
    Aim, Card, Event, Field, Guide, Kind, Matter, Order, Piece, Placement, Read, Role, Shape, SideId, Solid,
};

/// T-13.4: how high a flyer is, unless its height is measured.
const FLYING_HEIGHT: Inches = Inches(6.0);
/// T-11.4, T-13.7: a flyer that is slowed below this cannot stay up.
const STALLING_SPEED: Inches = Inches(10.0);

pub(super) const ORDERS: &[OrderKind] = &[
    OrderKind::for_piece(Verb::TakeOff, "Takes a flyer off along a straight, clear strip.")
        .options(&[option_key::STRIP])
        .timing(timing::own_turn)
        .offer(|view, piece, order| {
            offer_if(piece.kind == Kind::Flyer, "Take off", with_strip(view, piece, Verb::TakeOff, order), Aim::Nothing)
        })
        .check(check)
        .card(card)
        .perform(perform),
    OrderKind::for_piece(Verb::Land, "Lands a flyer on a straight, clear strip.")
        .options(&[option_key::STRIP, option_key::TRIPWIRE])
        .timing(timing::own_turn)
        .offer(|view, piece, order| {
            offer_if(view.is_airborne(piece), "Land", with_strip(view, piece, Verb::Land, order), Aim::Nothing)
        })
        .check(check)
        .card(card)
        .perform(perform),
];

pub(super) fn is_airborne(piece: &Piece) -> bool {
    let starts_landed = || piece.design.stats.is_on("landed");
    let is_flyer = piece.kind == Kind::Flyer && piece.is_alive() && piece.aboard.is_none();
    is_flyer && !piece.marks.get(&LANDED).unwrap_or_else(starts_landed)
}

impl<'a> ReadContext<'a> {
    pub(super) fn is_airborne(self, piece: &Piece) -> bool {
        is_airborne(piece)
    }

    /// T-13.4: a point of a piece, at flying height if the piece is airborne and its height is unknown.
    pub(super) fn lifted(self, piece: &Piece, point: Point) -> Point {
        if self.is_airborne(piece) && point.z < Inches(1.0) { point.at_height(FLYING_HEIGHT) } else { point }
    }

    /// A piece's centre, at flying height if it or its carrier is airborne.
    pub(super) fn position(self, piece: &Piece) -> Option<Point> {
        Some(self.lifted(self.carrier(piece).unwrap_or(piece), piece.at()?))
    }

    /// The surface under a flyer's centre.
    pub(super) fn beneath(self, flyer: &Piece) -> Option<Point> {
        self.position(flyer).map(|at| self.space().surface(at.at_height(at.z - Inches(0.5)), Some(flyer)))
    }

    /// T-12.6: the point of this turn's path that is nearest over `spot`.
    pub(super) fn release_point(self, flyer: &Piece, spot: Point) -> Option<Point> {
        let trail = flyer.marks.get(&TRAIL);
        let points = trail.windows(2).map(|leg| spot.nearest_on(leg[0], leg[1])).chain(flyer.at());
        let nearest = points.min_by(|a, b| a.plan_distance(spot).0.total_cmp(&b.plan_distance(spot).0))?;
        Some(self.lifted(flyer, nearest))
    }

    /// How far the ground is clear from `from` along `direction`, to the table's edge at most.
    fn clear_run(self, flyer: &Piece, from: Point, direction: Degrees) -> Inches {
        let (table, far) = (Outline(self.game.settings().table.corners().into()), Inches(1000.0));
        let end = from.stepped(direction, far);
        let run = |solid: &Solid| match solid.matter {
            _ if solid.target == flyer.id.into() => None,
            Matter::Hill | Matter::Building => solid.outline.crossings(from, end).reduce(f64::min),
            _ if solid.covers(from) => Some(0.0),
            _ => solid.outline.crossings(from, end).reduce(f64::min),
        };
        let edge = table.crossings(from, end).fold(0.0, f64::max);
        (far * self.space().solids.along(from, end, Inches::ZERO).filter_map(run).fold(edge, f64::min)).rounded()
    }

    /// The clear strip along a flyer's heading: ahead of it for taking off, and under it for landing.
    fn strip(self, flyer: &Piece) -> Option<(Point, Point)> {
        let (at, ahead) = (flyer.at()?.at_height(Inches::ZERO), heading(flyer));
        let end = |direction| at.stepped(direction, self.clear_run(flyer, at, direction));
        Some((if self.is_airborne(flyer) { end(ahead + Degrees(180.0)) } else { at }, end(ahead)))
    }

    fn strip_length(self, flyer: &Piece) -> Inches {
        self.strip(flyer).map(|(from, to)| from.distance(to).rounded()).unwrap_or_default()
    }

    /// T-13.6: a friendly base with a tripwire, within a flyer's landing run.
    fn tripwire(self, flyer: &'a Piece) -> Option<&'a Piece> {
        let near = Inches(self.profile(flyer).unit.runway) + FLYING_HEIGHT;
        let is_rigged = |base: &&'a Piece| self.are_allies(flyer, base) && self.profile(base).carries("tripwire");
        self.game.buildings().filter(is_rigged).find(|base| self.is_within(flyer, base, near))
    }
}

/// The strip is for players to judge, so a flyer that sees none is offered one of the least length.
fn with_strip(view: ReadContext<'_>, flyer: &Piece, verb: Verb, order: Order) -> Order {
    let needed = needed(OrderContext { view, actor: flyer, verb, order: &order });
    if flyer.kind == Kind::Flyer && view.strip_length(flyer) < needed {
        order.option(option_key::STRIP, needed.0)
    } else {
        order
    }
}

fn is_landing(act: OrderContext<'_>) -> bool {
    act.verb == Verb::Land
}

fn tripwire(act: OrderContext<'_>) -> Option<&Piece> {
    let is_wanted =
        is_landing(act) && act.own().unit.runway > 0.0 && act.order.toggle(option_key::TRIPWIRE) != Some(false);
    is_wanted.then(|| act.view.tripwire(act.actor)).flatten()
}

fn needed(act: OrderContext<'_>) -> Inches {
    Inches(act.own().unit.runway) / if tripwire(act).is_some() { 2.0 } else { 1.0 }
}

fn available(act: OrderContext<'_>) -> Inches {
    act.number(option_key::STRIP).map_or_else(|| act.strip_length(act.actor), Inches)
}

fn check(act: OrderContext<'_>, found: &mut Objections) {
    let OrderContext { view, actor, .. } = act;
    act.check_movement_phase(found);
    found.when(actor.kind != Kind::Flyer, "T-13.5", || "only flyers take off and land");
    let state = if is_landing(act) { "on the ground" } else { "airborne" };
    found.when(view.is_airborne(actor) != is_landing(act), "T-13.5", || format!("it is {state} already"));
    view.check_driver(actor, found);
    let has_taxied = !is_landing(act) && actor.marks.get(&MOVED) > Inches::ZERO;
    found.when(actor.marks.get(&STRIP).is_some() || has_taxied, "T-13.5", || "it takes a whole Movement phase");
    let (needed, available) = (needed(act), available(act));
    found.when(available < needed, "T-13.5", || format!("the clear strip is {available}, and it needs {needed}"));
    if !is_landing(act) {
        let is_plane = needed > Inches::ZERO;
        let is_stalled = is_plane && suffers(actor, Row::StuckInReverse);
        found.when(!view.can_move(actor) || is_stalled, "T-13.5", || "it cannot move");
        found.when(is_plane && view.laden_speed(actor) < STALLING_SPEED, "T-13.7", || "it is too laden to take off");
    }
}

fn card(act: OrderContext<'_>) -> Card {
    let mut card = titled(format!("{} {}", act.actor.id, if is_landing(act) { "lands" } else { "takes off" }));
    if act.own().unit.runway > 0.0 {
        let measured = act.strip_length(act.actor);
        card.notes
            .push(format!("It needs {} of clear ground; {measured} is clear along its heading.", needed(act)).into());
        card.fields.push(number(option_key::STRIP, "Clear strip, in", available(act).0));
        let strip = act.strip(act.actor).map(|(from, to)| Shape::Arrow { from, to });
        card.guides.extend(strip.map(|strip| Guide::new(Role::Zone, strip, measured.to_string())));
        let is_rigged = is_landing(act) && act.view.tripwire(act.actor).is_some();
        card.fields.extend(is_rigged.then(|| Field::toggle(option_key::TRIPWIRE, "Tripwire", tripwire(act).is_some())));
    }
    card
}

fn perform(act: OrderContext<'_>, play: &mut WriteContext<'_, '_>) -> Pausable {
    play.mark(act.actor.id, &STRIP, Some(needed(act)));
    if act.own().unit.class >= 4
        && let Some(base) = tripwire(act)
    {
        let slot = base.design.items.iter().position(|item| item.key == "tripwire");
        slot.and_then(|slot| play.take_item(base.id, slot));
        play.say(format!("{} breaks the tripwire.", act.actor.id));
    }
    match is_landing(act) {
        true => land(play, act.actor),
        false => play.mark(act.actor.id, &LANDED, Some(false)),
    }
    Ok(())
}

fn land(play: &mut WriteContext<'_, '_>, flyer: &Piece) {
    let ground = play.view().beneath(flyer).filter(|&ground| Some(ground) != flyer.at());
    if let Some(ground) = ground {
        play.emit(Event::Placed { piece: flyer.id, to: Some(Placement::exact(ground, heading(flyer))) });
    }
    play.mark(flyer.id, &LANDED, Some(true));
    play.mark(flyer.id, &EMERGENCY, None);
}

/// T-14.6: as a side's turn ends, its flyers that had to land do so or crash.
pub(super) fn settle_emergencies(play: &mut WriteContext<'_, '_>, side: SideId) -> Pausable {
    let game = play.game.clone();
    let view = play.rules.view(&game);
    let is_due = |flyer: &&Piece| flyer.marks.get(&EMERGENCY).is_some_and(|due| due <= game.turn().round);
    for flyer in view.living().filter(|flyer| flyer.side == Some(side) && view.is_airborne(flyer)).filter(is_due) {
        let (needed, speed) = (Inches(view.profile(flyer).unit.runway), view.laden_speed(flyer));
        let text = format!("{} must land. Does a clear strip of {needed} start within {speed} of it?", flyer.id);
        if needed == Inches::ZERO || play.confirm("T-14.6", text, view.strip_length(flyer) >= needed)? {
            play.say(format!("{} makes an emergency landing.", flyer.id));
            land(play, flyer);
        } else {
            play.say(format!("{} finds nowhere to land and crashes.", flyer.id));
            play.crash(flyer.id, None)?;
        }
    }
    Ok(())
}
