//! Close combat: locks, exchanges, ganging up and breaking off.

use text::Key;

use super::attack::{Attack, AttackWith, Mode};
use super::context::{OrderContext, ReadContext, WriteContext};
use super::marks::{ASSAILANTS, LOCKED};
use super::odds::{MeleeKillOdds, Stroke};
use super::option_key;
use super::profile::Arm;
use super::stats::Class;
use super::verb::Verb;
use crate::kit::{Objections, Pausable};
use crate::model::{
    Card, Chance, Choice, Condition, Dice, Field, Input, Item, Kind, Note, Order, Phrase, Piece, verbs,
};

/// T-7.5: how many may strike one trooper at once.
const MOST_ASSAILANTS: usize = 4;

impl<'a> ReadContext<'a> {
    /// T-7.1: the living enemies that a trooper is locked with and still touches.
    pub(super) fn locked_with(self, trooper: &'a Piece) -> Vec<&'a Piece> {
        let others = trooper.marks.get(&LOCKED).into_iter().filter_map(|id| self.game.piece(id));
        let can_fight = |piece: &Piece| piece.is_alive() && self.rules.edition.is_conscious(piece);
        others.filter(|other| can_fight(trooper) && can_fight(other) && self.touches(trooper, other.id)).collect()
    }
}

/// How many have struck at `victim` this turn before `attacker`.
fn forerunners(attacker: &Piece, victim: &Piece) -> usize {
    victim.marks.get(&ASSAILANTS).into_iter().take_while(|&earlier| earlier != attacker.id).count()
}

/// T-7.5: what comes off a defender's armor and Skill against this attacker.
pub(super) fn gang_up_penalty(attacker: &Piece, victim: &Piece) -> i32 {
    -2 * forerunners(attacker, victim).min(MOST_ASSAILANTS - 1) as i32
}

pub(super) fn check(attack: &Attack<'_>, found: &mut Objections) {
    let OrderContext { view, actor, .. } = attack.act;
    let is_fist = attack.arm().is_some_and(|arm| *arm.key == "fist");
    let is_armed = || attack.act.own().close_arms().iter().any(|arm| arm.slot.is_some());
    found.when(is_fist && is_armed(), "T-3.4", || "has a close-combat weapon, and so no fist");
    let Some(victim) = attack.victim else { return };
    let is_flyer =
        victim.kind == Kind::Flyer || (view.body(victim).kind == Kind::Flyer && actor.aboard != victim.aboard);
    found.when(is_flyer && !attack.is(Class::TimeBomb), "T-7.8", || "flyers cannot be fought hand to hand");
    found.when(forerunners(actor, victim) >= MOST_ASSAILANTS, "T-7.5", || "four have struck at it already");
}

/// One trooper's blow at another, outside the order that names it.
fn blow<'a>(
    view: ReadContext<'a>,
    order: &'a Order,
    striker: &'a Piece,
    arm: Arm<'a>,
    victim: &Piece,
) -> Option<Attack<'a>> {
    let span = view.span(striker, victim.id.into())?;
    let mut blow = Attack::new(
        OrderContext { view, actor: striker, verb: Verb::Attack, order },
        AttackWith::Arm(arm),
        Some(striker),
        Mode::Strike,
        victim.id.into(),
        span,
    );
    blow.hit.shift = 0;
    Some(blow)
}

/// The weapons that a trooper answers with, the one that his owner names or else his best first.
fn answering_arms<'a>(view: ReadContext<'a>, trooper: &'a Piece, order: &Order) -> Vec<Arm<'a>> {
    if trooper.condition != Condition::Standing || !view.rules.edition.fights_back(view, trooper, order) {
        return Vec::new();
    }
    let mut arms = view.profile(trooper).close_arms();
    let named = order.options.get(option_key::COUNTER_WITH).map(|typed| Key::new(typed));
    arms.sort_by(|a, b| b.damage.mean().total_cmp(&a.damage.mean()));
    arms.sort_by_key(|arm| Some(arm.key) != named.as_ref());
    arms
}

/// The attacker's other close-combat weapon.
fn off_hand<'a>(opening: &Attack<'a>) -> Option<Arm<'a>> {
    let first = opening.arm().filter(|arm| arm.is(Class::Close))?.slot?;
    opening.act.own().close_arms().into_iter().find(|arm| arm.slot.is_some_and(|slot| slot != first))
}

/// T-7.3, T-7.4: every blow of an exchange, in order. `plain` is an order with no options, for the later blows.
fn blows<'a>(opening: &Attack<'a>, plain: &'a Order) -> Vec<Attack<'a>> {
    let OrderContext { view, actor, order, .. } = opening.act;
    let Some(defender) = opening.victim else { return vec![opening.clone()] };
    let second = if order.toggle(option_key::BOTH_WEAPONS) == Some(false) { None } else { off_hand(opening) };
    let second = second.and_then(|arm| blow(view, plain, actor, arm, defender)).map(|mut second| {
        second.hit.shift = opening.hit.shift;
        second
    });
    let mut counters = answering_arms(view, defender, order).into_iter().filter_map(|arm| {
        let mut counter = blow(view, plain, defender, arm, actor)?;
        counter.add_modifier(
            opening.hit.shift != 0,
            option_key::GANGED_UP,
            "ganged up on",
            Dice::fixed(opening.hit.shift),
        );
        Some(counter)
    });
    std::iter::once(opening.clone())
        .chain(second)
        .flat_map(|attack| [Some(attack), counters.next()])
        .flatten()
        .collect()
}

fn plain_order() -> Order {
    Order::new(verbs::ATTACK)
}

/// The chances that the attacker and the defender die in the exchange that an attack opens.
pub(super) fn melee_kill_odds(opening: &Attack<'_>) -> MeleeKillOdds {
    let (plain, tome) = (plain_order(), opening.act.rules);
    if opening.is(Class::TimeBomb) {
        return [Chance::never(), tome.odds(&opening.odds_inputs()).kill];
    }
    let blows = blows(opening, &plain);
    let is_counter = |blow: &Attack<'_>| blow.act.actor.id != opening.act.actor.id;
    let stroke =
        |blow: &Attack<'_>| Stroke { is_counter: is_counter(blow), aiming: blow.aiming(), damage: blow.hit.damage };
    let attacker = blows.iter().find(|blow| is_counter(blow)).map(Attack::defence).unwrap_or_default();
    tome.melee_kill_odds(&blows.iter().map(stroke).collect::<Vec<_>>(), [attacker, opening.defence()])
}

pub(super) fn preview(opening: &Attack<'_>, card: &mut Card) {
    let OrderContext { view, actor, order, .. } = opening.act;
    let Some(defender) = opening.victim else { return };
    let is_doubled = order.toggle(option_key::BOTH_WEAPONS) != Some(false);
    card.fields.extend(off_hand(opening).map(|_| Field::toggle(option_key::BOTH_WEAPONS, "Both weapons", is_doubled)));
    let arms = answering_arms(view, defender, order);
    if let [first, second] = arms.as_slice()
        && first.key != second.key
    {
        let choices = arms.iter().map(|arm| Choice::new(arm.key, arm.name())).collect();
        card.fields.push(Field::new(
            option_key::COUNTER_WITH,
            "Counters first with",
            Input::Choice(choices),
            first.key,
        ));
    }
    if opening.hit.shift != 0 {
        card.notes.push(format!("{} is ganged up on: armor and Skill {}", defender.id, opening.hit.shift).into());
    }
    if let Some(arm) = arms.first() {
        let mut note = Note::from(format!("{} counters with {}", defender.id, arm.weapon.name));
        if !opening.is(Class::TimeBomb) {
            let [attacker_dies, _] = melee_kill_odds(opening);
            note = note.with_chance(attacker_dies, format!("to kill {}", actor.id));
        }
        card.notes.push(note);
        card.caught.push(actor.id);
    }
}

/// Locks the two, and counts the attacker towards ganging up.
pub(super) fn engage(opening: &Attack<'_>, play: &mut WriteContext<'_, '_>) {
    let Some((attacker, defender)) = opening.victim.map(|victim| (opening.act.actor.id, victim.id)) else { return };
    for (piece, mark, other) in
        [(attacker, &LOCKED, defender), (defender, &LOCKED, attacker), (defender, &ASSAILANTS, attacker)]
    {
        play.amend(piece, mark, |others| others.extend((!others.contains(&other)).then_some(other)));
    }
}

pub(super) fn exchange(opening: &Attack<'_>, mut spent: Option<Item>, play: &mut WriteContext<'_, '_>) -> Pausable {
    engage(opening, play);
    let plain = plain_order();
    for (number, blow) in blows(opening, &plain).into_iter().enumerate() {
        let (striker, victim) = (blow.act.actor.id, blow.victim.map(|victim| victim.id));
        let is_standing = play.game.piece(striker).is_some_and(|striker| striker.condition == Condition::Standing);
        if number > 0 {
            if !is_standing || !victim.is_some_and(|victim| play.is_alive(victim)) {
                continue;
            }
            let verb = if striker == opening.act.actor.id { "strikes again" } else { "counters" };
            play.say(format!("{striker} {verb} ({}).", Phrase::escape(&blow.name())));
        }
        blow.roll(spent.take(), play)?;
    }
    Ok(())
}

/// The enemies that a trooper leaves behind by ending up as he is in `after`.
pub(super) fn left_behind<'a>(before: ReadContext<'a>, after: ReadContext<'_>, trooper: &'a Piece) -> Vec<&'a Piece> {
    let is_left = |enemy: &&Piece| after.game.piece(trooper.id).is_some_and(|moved| !after.touches(moved, enemy.id));
    before.locked_with(trooper).into_iter().filter(is_left).collect()
}

/// T-7.6: each of `enemies` has a free strike at the actor, who is then free of them.
pub(super) fn break_off(act: OrderContext<'_>, enemies: &[&Piece], play: &mut WriteContext<'_, '_>) -> Pausable {
    let OrderContext { view, actor, order, .. } = act;
    let (plain, mut is_first) = (plain_order(), true);
    for &enemy in enemies {
        play.amend(actor.id, &LOCKED, |others| others.retain(|&other| other != enemy.id));
        play.amend(enemy.id, &LOCKED, |others| others.retain(|&other| other != actor.id));
        let arm = answering_arms(view, enemy, order).into_iter().next();
        let is_due = order.toggle(option_key::FREE_STRIKES).unwrap_or(actor.side == view.game.turn().side);
        if is_due
            && play.is_alive(actor.id)
            && let Some(strike) = arm.and_then(|arm| blow(view, &plain, enemy, arm, actor))
        {
            play.say(if std::mem::take(&mut is_first) {
                format!("{} breaks off, and {} has a free strike.", actor.id, enemy.id)
            } else {
                format!("{} has a free strike too.", enemy.id)
            });
            strike.roll(None, play)?;
        }
    }
    Ok(())
}
