//! Robot brains, which panic without a human near (P-6.2, P-6.3).

use tabletop::{Inches, Point};

use super::link;
use super::marks::PANIC;
use crate::kit::{Objections, OrderTables, Route};
use crate::model::{Event, Guide, Piece, PieceId, PieceInfo, Role, SideId, Status, Tone};
use crate::rulesets::tome::context::{OrderContext, ReadContext, WriteContext};
use crate::rulesets::tome::display::badge;
use crate::rulesets::tome::marks::MOVED;
use crate::rulesets::tome::profile::Profile;
use crate::rulesets::tome::radio::{SQUAD_SPACING, squad_name};
use crate::rulesets::tome::stats::Build;
use crate::rulesets::tome::verb::Verb;

pub(super) const SPECIALTY: &str = "robot-brain";
const COMFORT: Inches = Inches(5.0);

pub(super) fn is_human(profile: Profile<'_>) -> bool {
    profile.build() == Build::Troop && !profile.has(SPECIALTY)
}

fn nearest_human<'a>(view: ReadContext<'a>, droid: &'a Piece) -> Option<(&'a Piece, Point)> {
    let humans = view.troopers().filter(|other| view.are_allies(droid, other) && is_human(view.profile(other)));
    let measured = humans.filter_map(|human| Some((human, view.span(droid, human.id.into())?)));
    measured.min_by(|a, b| a.1.length.value.0.total_cmp(&b.1.length.value.0)).map(|(human, span)| (human, span.to))
}

fn is_alone(view: ReadContext<'_>, droid: &Piece) -> bool {
    droid.placement.is_some()
        && nearest_human(view, droid).is_none_or(|(human, _)| !view.is_within(droid, human, COMFORT))
}

fn is_panicking(view: ReadContext<'_>, droid: &Piece) -> bool {
    droid.marks.get(&PANIC) && is_alone(view, droid)
}

/// P-6.2: its squad has lost every human.
fn is_orphaned(view: ReadContext<'_>, droid: &Piece) -> bool {
    let is_robot = |mate: &Piece| view.profile(mate).has(SPECIALTY);
    is_robot(droid) && droid.squad.is_some() && view.rules.edition.has_squads(view) && view.squad(droid).all(is_robot)
}

pub(super) fn begin_turn(play: &mut WriteContext<'_, '_>, side: SideId) {
    let game = play.game.clone();
    let view = play.rules.view(&game);
    for droid in view.troopers().filter(|piece| piece.side == Some(side) && view.profile(piece).has(SPECIALTY)) {
        play.mark(droid.id, &PANIC, is_alone(view, droid));
    }
}

pub(super) fn check(act: OrderContext<'_>, found: &mut Objections) {
    let OrderContext { view, actor, order, .. } = act;
    if !is_panicking(view, actor) || matches!(act.verb, Verb::Stand | Verb::Fall | Verb::Disembark) {
        return;
    }
    let Some((human, goal)) = nearest_human(view, actor) else {
        return found.add("P-6.3", "with no human left it stands still");
    };
    let is_closing = |route: Route| actor.at().is_none_or(|at| route.to.pose.at.distance(goal) < at.distance(goal));
    let is_allowed = act.verb == Verb::Move && Route::of(actor, order).is_none_or(is_closing);
    found.when(!is_allowed, "P-6.3", || format!("it panics, and must make for {}", human.id));
}

/// P-6.3: one that panics cannot stand still while it has a human to run to.
pub(super) fn duties(view: ReadContext<'_>, found: &mut Objections) {
    let own = view.troopers().filter(|droid| droid.side == view.game.turn().side && is_panicking(view, droid));
    for droid in own.filter(|droid| droid.marks.get(&MOVED) == Inches::ZERO && view.can_move(droid)) {
        if let Some((human, _)) = nearest_human(view, droid).filter(|_| view.move_left(droid) > Inches::ZERO) {
            found.add("P-6.3", format!("{} panics, and must first make for {}", droid.id, human.id));
        }
    }
}

pub(super) fn after_move(play: &mut WriteContext<'_, '_>, id: PieceId) {
    let game = play.game.clone();
    let view = play.rules.view(&game);
    let Some(droid) = game.piece(id).filter(|droid| droid.is_alive() && is_orphaned(view, droid)) else { return };
    let is_host = |other: &&Piece| other.side == droid.side && other.squad.is_some() && is_human(view.profile(other));
    if let Some(host) = view.troopers().filter(is_host).find(|host| view.is_within(droid, host, SQUAD_SPACING)) {
        play.say(format!("{id} joins {}.", squad_name(host)));
        play.emit(Event::Assigned { piece: id, side: host.side, squad: host.squad.clone() });
    }
}

pub(super) fn describe(view: ReadContext<'_>, piece: &Piece, info: &mut PieceInfo) {
    if view.profile(piece).has(SPECIALTY) {
        let role = if is_alone(view, piece) { Role::Warning } else { Role::Link };
        info.guides.extend(piece.at().map(|at| Guide::ring(role, at, COMFORT, "needs a human within 5 in")));
        info.guides.extend(nearest_human(view, piece).and_then(|(human, _)| link(role, piece, human, "")));
        info.badges.extend(is_panicking(view, piece).then(|| badge("panic", Tone::Bad)));
    }
}

pub(super) fn remind(view: ReadContext<'_>, status: &mut Status) {
    for droid in view.troopers().filter(|piece| piece.side == view.game.turn().side) {
        if is_panicking(view, droid) {
            status.reminders.push(format!("{} panics, and must make for the nearest human", droid.id).into());
        } else if is_orphaned(view, droid) {
            status.reminders.push(format!("{} must make for the closest squad or base", droid.id).into());
        }
    }
}
