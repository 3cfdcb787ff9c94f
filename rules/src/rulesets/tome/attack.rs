//! Attacks of every kind, planned once for the objections, the odds, the card and the dice.

mod card;
mod check;
mod choice;
mod marking;
mod modifiers;
mod odds;
mod perform;
mod scatter;

use tabletop::{Inches, Offset, Point};

use super::base::Feature;
use super::context::{OrderContext, OrderKind, ReadContext, Span, stories};
use super::harm::{Cause, Hit, explosive_defence};
use super::marks::{ATTACKED, FIRED};
use super::profile::{Arm, BLOK_WEIGHT, Cabin};
use super::rolls::{Aiming, Damage, Defence};
use super::stats::Class;
use super::verb::Verb;
use super::{base, collision, melee, option_key};
use crate::kit::{EYE_HEIGHT, Sight, targeting};
use crate::model::{AttackPreview, Dice, Kind, Measure, Objection, Part, Piece, Target, options, parts};

pub(super) use self::card::range_guides;
pub(super) use self::check::survey;
pub(super) use self::odds::volley_kill;

const OPTIONS: &[&str] = &[
    options::SIGHT,
    option_key::COVER,
    option_key::FEATURE,
    option_key::PAYLOAD,
    option_key::STICK_TO,
    option_key::BOTH_WEAPONS,
    option_key::COUNTER_WITH,
    option_key::CORNERED,
    option_key::WALLS,
    option_key::KNOCKBACK,
    option_key::CHAIN,
    option_key::LOOSE_EXPLOSIVES,
    option_key::OUTCOME,
    option_key::STORIES,
    option_key::FLYER,
    option_key::CAPE,
    option_key::PASSENGER,
    option_key::DRIVER,
    option_key::SMOKE,
    option_key::EXPLOSIVE,
    option_key::BUILDING,
    option_key::COMPUTERS,
    option_key::BRUISED,
    option_key::DRUNK,
    option_key::CLOSE_BONUS,
    option_key::POINT_BLANK,
    option_key::TAGGED,
    option_key::HIDDEN,
];

const fn attack(verb: Verb, help: &'static str) -> OrderKind {
    OrderKind::for_piece(verb, help)
        .parts(parts::ATTACK)
        .options(OPTIONS)
        .check(check::check)
        .card(card::card)
        .unrolled(marking::perform)
        .perform(perform::perform)
}

/// Some of these are only words that pick the weapon. Offers name the weapon, so only orders files need those.
pub(super) const ORDERS: &[OrderKind] = &[
    attack(Verb::Attack, "Attacks with a weapon, in the way that it and the distance call for.")
        .aliases(&["shoot", "fire", "hit", "launch"])
        .offer(card::offer_attacks),
    attack(Verb::Strike, "Attacks hand to hand."),
    attack(Verb::Stick, "Sticks a time bomb on something."),
    attack(Verb::Bomb, "Drops a bomb from a flyer's path."),
    attack(Verb::Throw, "Throws any carried thing.").offer(card::offer_throws),
    attack(Verb::Lob, "Lobs a grenade, an arrow or a shell over what is in the way.").offer(card::offer_lobs),
    attack(Verb::DropOn, "Drops a load from a height.")
        .parts(&[Part::Actor, Part::Piece, Part::Spot, Part::Terrain, Part::Killing])
        .offer(card::offer_drops),
    attack(Verb::Charge, "Couches a spear or lance.").offer(card::offer_charges),
];

/// T-6.2: the Usage Rating of any throw.
const THROWING_USAGE: i32 = 3;

/// How an attack is delivered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Mode {
    Shot,
    Throw,
    /// A blow, or the sticking of a time bomb.
    Strike,
    Charge,
    Bomb,
    Drop,
    /// A mass driver's launch.
    Lob,
}

impl Mode {
    /// Whether it flies at its target, so that sight and cover count.
    pub(super) fn is_ranged(self) -> bool {
        matches!(self, Self::Shot | Self::Throw | Self::Lob)
    }
}

/// What an attack is made with.
#[derive(Clone, Copy)]
pub(super) enum AttackWith<'a> {
    Arm(Arm<'a>),
    /// The item in this place, which is no weapon.
    Gear(usize),
    /// A carried piece.
    Load(&'a Piece),
}

impl<'a> AttackWith<'a> {
    fn arm(self) -> Option<Arm<'a>> {
        if let Self::Arm(arm) = self { Some(arm) } else { None }
    }
}

/// A modifier to Skill that players can switch.
#[derive(Clone, Copy)]
pub(super) struct OptionalModifier {
    key: &'static str,
    reason: &'static str,
    value: Dice,
    is_on: bool,
}

/// One attack, worked out but not yet rolled.
#[derive(Clone)]
pub(super) struct Attack<'a> {
    pub(super) act: OrderContext<'a>,
    pub(super) mode: Mode,
    pub(super) with: AttackWith<'a>,
    /// The trooper whose Skill it uses; none for an unmanned weapon.
    pub(super) gunner: Option<&'a Piece>,
    pub(super) target: Target,
    pub(super) victim: Option<&'a Piece>,
    pub(super) feature: Option<Feature<'a>>,
    /// What a mass driver launches, unless it is a plain Blok.
    pub(super) payload: Option<&'a Piece>,
    pub(super) span: Span,
    pub(super) limit: Option<Inches>,
    pub(super) sight: Sight,
    pub(super) optional: Vec<OptionalModifier>,
    pub(super) usage: i32,
    /// It needs no Skill roll.
    pub(super) sure: bool,
    pub(super) hit: Hit,
}

impl<'a> Attack<'a> {
    /// The attack that an order means, or why it makes no sense at all.
    pub(super) fn plan(act: OrderContext<'a>) -> Result<Self, Objection> {
        Self::plan_with(act, |arm| act.view.gunner(act.actor, arm))
    }

    /// The same, with the search for a weapon's gunner left to the caller.
    fn plan_with(
        act: OrderContext<'a>,
        gunner: impl FnOnce(Option<Arm<'a>>) -> Option<&'a Piece>,
    ) -> Result<Self, Objection> {
        let target = act.order.target.ok_or_else(|| Objection::new("", "pick a target"))?;
        let span = act.view.span(act.actor, target);
        let span = span.ok_or_else(|| Objection::new("", "both must be on the table; place them first"))?;
        let with = choice::weapon(act, span)?;
        let gunner = if act.actor.kind == Kind::Figure { Some(act.actor) } else { gunner(with.arm()) };
        Ok(Self::new(act, with, gunner, choice::mode(act, with, target, span), target, span))
    }

    pub(super) fn new(
        act: OrderContext<'a>,
        with: AttackWith<'a>,
        gunner: Option<&'a Piece>,
        mode: Mode,
        target: Target,
        span: Span,
    ) -> Self {
        let OrderContext { view, actor, order, .. } = act;
        let victim = view.game.targeted(target);
        // T-7.8: a blow at an enclosed driver lands on his vehicle.
        let shell = if mode == Mode::Strike { victim.and_then(|victim| view.enclosure(victim)) } else { None };
        let victim = shell.filter(|shell| actor.aboard != Some(shell.id)).or(victim);
        let arm = with.arm();
        let from = actor.at().or(Some(span.from));
        let mut attack = Self {
            act,
            mode,
            with,
            gunner,
            target: victim.map_or(target, |victim| victim.id.into()),
            victim,
            feature: base::feature(act, victim),
            payload: (mode == Mode::Lob).then(|| base::payload(act)).flatten(),
            span,
            limit: None,
            sight: if mode.is_ranged() { view.space().sight(order) } else { Sight::Clear },
            optional: Vec::new(),
            usage: arm.map_or(THROWING_USAGE, |arm| arm.usage),
            sure: false,
            hit: Hit::new(arm.map(|arm| arm.damage).unwrap_or_default(), Cause::Shot, from, Some(actor.id)),
        };
        attack.deliver();
        attack.modify();
        view.rules.edition.adjust(&mut attack);
        attack
    }

    /// Sets what depends on the mode: the reach, the Usage Rating and the damage.
    fn deliver(&mut self) {
        let OrderContext { view, actor, .. } = self.act;
        match self.mode {
            Mode::Shot | Mode::Lob => {
                self.limit = self.arm().map(|arm| arm.range);
                if let Some(muzzle) = self.muzzle() {
                    let to = targeting::point(view.game, self.target, muzzle).unwrap_or(self.span.to);
                    self.span = Span::new(muzzle, to.at_height(self.span.to.z), self.span.length.error);
                }
                if self.mode == Mode::Lob {
                    let blok = Dice::fixed(BLOK_WEIGHT as i32);
                    self.hit.damage.times = self.payload.map_or(blok, |payload| view.profile(payload).base_armor());
                }
            }
            Mode::Throw => {
                self.limit = Some(Inches((f64::from(self.skill().highest()) - self.burden()).max(0.0)));
                let own = self.arm().filter(|arm| arm.is(Class::Close) || arm.is(Class::Grenade));
                self.hit.damage = own.map_or(Dice::new(1, 6) + -1, |arm| arm.damage).into();
                self.usage = THROWING_USAGE;
                self.hit.cause = Cause::Close;
            }
            Mode::Strike => {
                self.limit = Some(view.reach(actor, self.target));
                self.hit.cause = Cause::Close;
                self.hit.shift = self.victim.map_or(0, |victim| melee::gang_up_penalty(actor, victim));
            }
            Mode::Charge => {
                self.limit = Some(view.reach(actor, self.target));
                self.hit.cause = Cause::Impact;
                self.hit.damage = collision::Crash::new(view, view.body(actor), self.target).dealt.into();
            }
            Mode::Bomb => {
                let below = self.victim.and_then(Piece::at).unwrap_or(self.span.to);
                let release = view.release_point(actor, below).unwrap_or(self.span.from);
                self.span = Span::new(
                    release,
                    view.space().surface(release.at_height(release.z - Inches(0.5)), Some(actor)),
                    Inches::ZERO,
                );
            }
            Mode::Drop => {
                let fallen = self.act.number(option_key::STORIES).map(|typed| typed.min(100.0) as i32);
                let fallen = fallen.unwrap_or_else(|| stories(self.span.from.z - self.span.to.z));
                self.span.length.value = self.span.from.plan_distance(self.span.to).rounded();
                let armor = self.load().map(|load| view.profile(load).base_armor()).unwrap_or_default();
                self.limit = Some(Inches(fallen.min(3).into()));
                self.usage = 1;
                self.hit =
                    Hit::new(Damage { dice: armor, times: Dice::fixed(fallen) }, Cause::Impact, None, self.hit.by);
            }
        }
        if self.is_blast() {
            self.hit.cause = Cause::Blast;
        }
    }

    /// Whether it is the attack that was ordered, rather than a later blow, a counter or a free strike.
    pub(super) fn is_opening(&self) -> bool {
        self.act.order.actor.is_some()
    }

    pub(super) fn arm(&self) -> Option<Arm<'a>> {
        self.with.arm()
    }

    fn load(&self) -> Option<&'a Piece> {
        if let AttackWith::Load(load) = self.with { Some(load) } else { None }
    }

    pub(super) fn is(&self, family: Class) -> bool {
        self.arm().is_some_and(|arm| arm.is(family))
    }

    pub(super) fn is_blast(&self) -> bool {
        let explodes = self.arm().is_some_and(|arm| arm.weapon.family.explodes());
        explodes && (self.mode != Mode::Throw || self.is(Class::Grenade))
    }

    /// T-6.6: whether it goes over what hides its target. A grenade is lobbed at anything, and the rest only at a place.
    fn is_lobbed_blind(&self) -> bool {
        let is_meant = self.is(Class::Grenade) || (self.act.verb == Verb::Lob && self.victim.is_none());
        let apex = self.span.from.z + EYE_HEIGHT + self.limit.unwrap_or_default();
        let clears = || self.act.space().tallest_between(self.span.from, self.span.to) <= apex;
        self.sight == Sight::Blocked && is_meant && self.arm().is_some_and(|arm| arm.weapon.lobbed) && clears()
    }

    /// T-3.6: whether all ones sets it off in the hand.
    pub(super) fn can_fumble(&self) -> bool {
        self.is_blast() && (self.is(Class::Grenade) || self.is(Class::TimeBomb))
    }

    /// Whether its weapon, or its wielder, has had this turn's attack already.
    fn is_second_shot(&self) -> bool {
        let actor = self.act.actor;
        match self.arm().and_then(|arm| arm.slot) {
            Some(slot) if actor.kind != Kind::Figure => actor.marks.get(&FIRED).contains(&slot),
            _ => actor.marks.get(&ATTACKED),
        }
    }

    /// The explosive that it is aimed at (T-5.11).
    fn explosive(&self) -> Option<Arm<'a>> {
        match self.feature {
            Some(Feature::Weapon(arm)) if arm.weapon.family.explodes() => Some(arm),
            _ => self.act.view.loose_explosive(self.victim?),
        }
    }

    /// Where a weapon stands on a building, if its place is typed.
    pub(super) fn muzzle(&self) -> Option<Point> {
        muzzle(self.act.actor, self.arm()?)
    }

    /// What comes off a throw's range (T-6.1).
    fn burden(&self) -> f64 {
        let profile = self.act.own();
        match self.with {
            AttackWith::Arm(arm) => arm.weapon.penalty,
            AttackWith::Gear(slot) => {
                let gear = profile.design.items.get(slot).and_then(|item| profile.book.gear.get(&item.key));
                gear.map_or(0.0, |gear| gear.penalty.max(0.0))
            }
            AttackWith::Load(load) => self.act.profile(load).weight() / BLOK_WEIGHT,
        }
    }

    pub(super) fn name(&self) -> String {
        match self.with {
            AttackWith::Arm(arm) => arm.name(),
            AttackWith::Gear(slot) => self.act.rules.book.item_name(&self.act.actor.design.items[slot].key),
            AttackWith::Load(load) => load.name.clone(),
        }
    }

    fn skill(&self) -> Dice {
        self.gunner.map_or(Dice::new(1, 6), |gunner| self.act.profile(gunner).skill())
    }

    pub(super) fn aiming(&self) -> Aiming {
        let skill = self.skill();
        let dice =
            self.optional.iter().filter(|modifier| modifier.is_on).fold(skill, |dice, modifier| dice + modifier.value);
        let rolls_range = self.mode == Mode::Throw && !self.sure && self.act.rules.is_on("rolled-throw-range");
        let range_roll = rolls_range.then(|| (skill, whole_inches(self.span.length.value + Inches(self.burden()))));
        Aiming { dice, usage: self.usage, sure: self.sure, range_roll }
    }

    /// What stands against a hit on the very thing that it is aimed at.
    pub(super) fn defence(&self) -> Defence {
        let view = self.act.view;
        match (self.explosive(), self.victim, self.target) {
            (Some(explosive), ..) => explosive_defence(&explosive),
            (_, Some(victim), _) if self.feature.is_none() => view.defence(victim, &self.hit),
            _ => base::defence(view, self.target, self.feature),
        }
    }

    /// Whether it starts an exchange of blows between two troopers.
    pub(super) fn is_exchange(&self) -> bool {
        let is_trooper = |piece: &Piece| piece.kind == Kind::Figure;
        let is_duel = is_trooper(self.act.actor) && self.victim.is_some_and(is_trooper) && self.feature.is_none();
        self.mode == Mode::Strike && is_duel
    }

    pub(super) fn preview(&self) -> AttackPreview {
        let Span { from, to, length } = self.span;
        AttackPreview {
            weapon: self.name(),
            line: (from, to),
            distance: length,
            limit: self.limit,
            odds: Some(self.odds()),
        }
    }
}

fn whole_inches(length: Inches) -> i32 {
    length.rounded().0.ceil().clamp(0.0, 10_000.0) as i32
}

/// Where a weapon stands on a building, if its place is typed.
pub(super) fn muzzle(building: &Piece, arm: Arm<'_>) -> Option<Point> {
    if building.kind != Kind::Building {
        return None;
    }
    let pose = building.placement?.pose;
    let typed = ["ahead", "left", "up"].map(|key| arm.length(key, Measure::Inches).filter(|&inches| inches != 0.0));
    let [ahead, left, up] = typed.map(|inches| Inches(inches.unwrap_or_default()));
    typed.iter().any(Option::is_some).then(|| pose.point(Offset { ahead, left, up }))
}

impl<'a> ReadContext<'a> {
    /// The closed vehicle that a trooper is in.
    pub(super) fn enclosure(self, trooper: &Piece) -> Option<&'a Piece> {
        let is_closed = |carrier: &&'a Piece| self.is_vehicle(carrier) && self.profile(carrier).cabin() != Cabin::Open;
        if trooper.kind == Kind::Figure { self.carrier(trooper).filter(is_closed) } else { None }
    }
}
