//! Attacks as players see them: offers and cards.

use tabletop::Inches;
use text::Key;

use super::check::HALF_ARC;
use super::{Attack, Mode, OptionalModifier, muzzle};
use crate::kit::{applying, targeting, titled};
use crate::model::{Aim, AvailableOrder, Card, Dice, Field, Guide, Kind, Note, Order, Phrase, Piece, Role, Shape};
use crate::rulesets::tome::blast::Aftermath;
use crate::rulesets::tome::context::{OrderContext, ReadContext, heading};
use crate::rulesets::tome::listings::number;
use crate::rulesets::tome::marks::{ATTACKED, FIRED};
use crate::rulesets::tome::odds::Fate;
use crate::rulesets::tome::profile::{Arm, STORY};
use crate::rulesets::tome::rolls::TargetClass;
use crate::rulesets::tome::stats::{Class, Fit};
use crate::rulesets::tome::{base, melee, option_key, time_bomb};

/// A less likely Ker-Pow! result would round to 0%, so a card leaves it out.
const LEAST_SHOWN: f64 = 0.005;

/// A piece's weapons are always on offer, so that its ranges can be looked at in anybody's turn.
pub(super) fn offer_attacks(view: ReadContext<'_>, piece: &Piece, order: Order) -> Vec<AvailableOrder> {
    if piece.kind == Kind::Object {
        return Vec::new();
    }
    let profile = view.profile(piece);
    let is_engaged = !view.locked_with(piece).is_empty();
    let mut arms: Vec<Arm> = profile.arms().filter(|arm| !arm.is(Class::Lance) && *arm.key != "fist").collect();
    let is_near = || view.touched_by(piece).any(|other| other.is_alive() && view.are_enemies(piece, other));
    let fist = profile.close_arms().into_iter().filter(|arm| arm.slot.is_none() && (arms.is_empty() || is_near()));
    arms.extend(fist.collect::<Vec<_>>());
    let fired = piece.marks.get(&FIRED);
    arms.sort_by_key(|arm| {
        let is_special = matches!(arm.weapon.family, Class::Grenade | Class::TimeBomb | Class::Bomb);
        (arm.slot.is_some_and(|slot| fired.contains(&slot)), arm.is(Class::Close) != is_engaged, is_special)
    });
    let mut offers: Vec<AvailableOrder> = Vec::new();
    for arm in arms {
        let (verb, aim) = match arm.weapon.family {
            Class::Grenade => ("Throw", Aim::Spot),
            Class::Bomb => ("Drop", Aim::Spot),
            Class::TimeBomb => ("Stick on", Aim::Piece),
            Class::Close if arm.weapon.thrown => ("Strike or throw:", Aim::Enemy),
            Class::Close => ("Strike:", Aim::Enemy),
            _ => ("Fire", Aim::Enemy),
        };
        if offers.iter().all(|offer| offer.order.item.as_ref() != Some(arm.key)) {
            offers.push(AvailableOrder::new(
                Phrase::literal(&format!("{verb} {}", arm.name())),
                order.clone().with(arm.key),
                aim,
            ));
        }
    }
    offers
}

fn can_attack(view: ReadContext<'_>, piece: &Piece) -> bool {
    view.game.turn().has_begun() && view.game.turn().side == piece.side && !piece.marks.get(&ATTACKED)
}

/// Throwing what is not made for it is offered while an enemy is near enough to be worth it.
pub(super) fn offer_throws(view: ReadContext<'_>, piece: &Piece, order: Order) -> Vec<AvailableOrder> {
    if piece.kind != Kind::Figure || !can_attack(view, piece) {
        return Vec::new();
    }
    let (profile, book) = (view.profile(piece), &view.rules.book);
    let load = view.load(piece).map(|load| AvailableOrder::new(format!("Throw {}", load.id), order.clone(), Aim::Spot));
    let range = Inches(profile.skill().highest().into());
    let is_near = view.living().any(|other| view.are_enemies(piece, other) && view.is_within(piece, other, range));
    let held =
        profile.gear().filter(|(_, gear)| matches!(gear.fit, Fit::Shield | Fit::Held)).map(|(item, _)| &item.key);
    let mut keys: Vec<&Key> = profile.arms().filter(|arm| !arm.weapon.thrown).map(|arm| arm.key).chain(held).collect();
    keys.dedup();
    let hurl = |key: &Key| AvailableOrder {
        is_minor: true,
        ..AvailableOrder::new(format!("Hurl {}", book.item_name(key)), order.clone().with(key), Aim::Enemy)
    };
    load.into_iter().chain(keys.into_iter().filter(|key| is_near && **key != "fist").map(hurl)).collect()
}

/// A grenade is lobbed whenever it has to be, so only the other weapons that burst need a button.
pub(super) fn offer_lobs(view: ReadContext<'_>, piece: &Piece, order: Order) -> Vec<AvailableOrder> {
    let lob = |arm: Arm<'_>| AvailableOrder {
        is_minor: true,
        ..AvailableOrder::new(Phrase::literal(&format!("Lob {}", arm.name())), order.clone().with(arm.key), Aim::Spot)
    };
    let arms = view.profile(piece).arms().filter(|arm| arm.is(Class::Missile) && arm.weapon.lobbed);
    let mut offers: Vec<AvailableOrder> = arms.filter(|_| piece.kind != Kind::Object).map(lob).collect();
    offers.dedup();
    offers
}

pub(super) fn offer_drops(view: ReadContext<'_>, piece: &Piece, order: Order) -> Vec<AvailableOrder> {
    let is_high = can_attack(view, piece) && view.position(piece).is_some_and(|at| at.z >= STORY);
    let load = is_high.then(|| view.load(piece)).flatten();
    load.map(|load| AvailableOrder::new(format!("Drop {} on", load.id), order, Aim::Enemy)).into_iter().collect()
}

pub(super) fn offer_charges(view: ReadContext<'_>, piece: &Piece, order: Order) -> Vec<AvailableOrder> {
    let is_mounted = view.is_vehicle(view.body(piece));
    let lances = view.profile(piece).arms().filter(|arm| is_mounted && arm.weapon.breaks_over.is_some());
    let charge = |arm: Arm<'_>| {
        AvailableOrder::new(format!("Charge: {}", arm.weapon.name), order.clone().with(arm.key), Aim::Enemy)
    };
    let mut offers: Vec<AvailableOrder> = lances.map(charge).collect();
    offers.dedup();
    offers
}

pub(super) fn card(act: OrderContext<'_>) -> Card {
    match Attack::plan(act) {
        Ok(attack) => attack.card(),
        Err(_) => titled(format!("{} attacks {}", act.actor.id, act.target_name())),
    }
}

impl Attack<'_> {
    fn card(&self) -> Card {
        let OrderContext { view, order, .. } = self.act;
        let mut card = titled(self.title());
        card.fields.extend(self.optional.iter().map(OptionalModifier::field));
        if self.mode.is_ranged() {
            card.fields.push(self.sight.field());
        }
        card.fields.extend(base::fields(self));
        match self.blast(self.span.to, true) {
            Some(_) if self.is(Class::TimeBomb) => time_bomb::preview(self, &mut card),
            Some(blast) => blast.preview(view, order, &mut card),
            None => {
                card.notes.extend(self.damage_note());
                card.fields.extend(self.victim.map(|_| Aftermath::of(order).knockback_field()));
            }
        }
        card.notes.extend(self.is_lobbed_blind().then(|| "It goes over what is in the way, unseen.".into()));
        card.notes.extend(self.sure.then(|| "It hits with no roll.".into()));
        if self.can_fumble() && !self.sure {
            card.notes.push("All ones sets it off in the hand.".into());
        }
        if self.is_exchange() {
            melee::preview(self, &mut card);
        }
        if self.mode == Mode::Drop {
            card.fields.push(number(option_key::STORIES, "Stories", self.hit.damage.times));
        }
        card.notes.extend(self.fate_note());
        card.results = self.results_field();
        let rules = [
            (self.is_lobbed_blind(), "T-6.6"),
            (self.sure && self.mode.is_ranged(), "T-5.7"),
            (self.is_exchange(), "T-7.1"),
        ];
        card.rules.extend(applying(rules));

        card
    }

    fn title(&self) -> String {
        let (actor, weapon) = (self.act.actor.id, Phrase::escape(&self.name()));
        let whole = targeting::name(self.act.game, self.target);
        let target = self.feature.map_or_else(|| whole.clone(), |feature| format!("the {} of {whole}", feature.name()));
        let a = text::agreeing(&weapon, if weapon.starts_with(['A', 'E', 'I', 'O', 'U']) { "an " } else { "a " }, "");
        let thing = self.load().map_or_else(|| format!("{a}{weapon}"), |load| load.id.to_string());
        match self.mode {
            _ if self.is_lobbed_blind() => format!("{actor} lobs {thing} at {target}"),
            Mode::Shot => format!("{actor} shoots {target} with {thing}"),
            Mode::Throw => format!("{actor} throws {thing} at {target}"),
            Mode::Strike if self.is(Class::TimeBomb) => format!("{actor} sticks {thing} on {target}"),
            Mode::Strike => format!("{actor} strikes {target} with {thing}"),
            Mode::Charge => format!("{actor} charges {target} with {thing}"),
            Mode::Bomb | Mode::Drop => format!("{actor} drops {thing} on {target}"),
            Mode::Lob => {
                let payload = self.payload.map_or_else(|| "a Blok".to_owned(), |payload| payload.id.to_string());
                format!("{actor} launches {payload} at {target}")
            }
        }
    }

    fn damage_note(&self) -> Option<Note> {
        let (damage, defence) = (self.hit.damage, self.defence());
        let times = if damage.times == Dice::fixed(1) { String::new() } else { format!(" times {}", damage.times) };
        (defence.class != TargetClass::Indestructible)
            .then(|| format!("Damage {}{times} against armor {}", damage.dice, defence.dice()).into())
    }

    /// The chance of each Ker-Pow! result.
    fn fate_note(&self) -> Option<Note> {
        let inputs = Some(self.odds_inputs()).filter(|it| matches!(it.defence.class, TargetClass::Vehicle { .. }))?;
        let (fates, mut note) = (self.act.rules.fates(&inputs), Note::default());
        let rows = fates.into_iter().rev().filter_map(|(fate, chance)| match fate {
            Fate::KerPow(row) if chance.to_f64() >= LEAST_SHOWN => Some((chance, row.key().replace('-', " "))),
            _ => None,
        });
        for alike in rows.collect::<Vec<_>>().chunk_by(|a, b| a.0.percent() == b.0.percent()) {
            let names: Vec<&str> = alike.iter().map(|(_, name)| name.as_str()).collect();
            note = note.with_chance(alike[0].0.clone(), names.join(", "));
        }
        Some(note)
    }
}

impl OptionalModifier {
    fn field(&self) -> Field {
        let value = self.value.to_string();
        let sign = if value.starts_with('-') { "" } else { "+" };
        Field::toggle(self.key, format!("{} {sign}{value}", Key::new(self.reason).title()), self.is_on)
    }
}

/// The rings and arcs of a piece's weapons.
pub(in crate::rulesets::tome) fn range_guides(view: ReadContext<'_>, piece: &Piece) -> Vec<Guide> {
    let profile = view.profile(piece);
    let guide = |arm: Arm<'_>| {
        let centre = muzzle(piece, arm).or(piece.at())?;
        let thrown = Inches(f64::from(profile.skill().highest()) - arm.weapon.penalty);
        let range = if arm.weapon.thrown && piece.kind == Kind::Figure { thrown } else { arm.range };
        // Range runs from the hull, so a ring about the centre is drawn that much larger.
        let hull = match piece.footprint {
            Some(hull) if muzzle(piece, arm).is_none() => hull.length.min(hull.width) / 2.0,
            _ => Inches::ZERO,
        };
        let radius = range + hull;
        let shape = match piece.kind == Kind::Figure || arm.turret {
            true => Shape::Ring { centre, radius },
            false => Shape::Sector { centre, radius, heading: heading(piece) + arm.facing(), half_angle: HALF_ARC },
        };
        (range > Inches::ZERO).then(|| Guide::new(Role::Range, shape, format!("{} {} in", arm.weapon.name, range.0)))
    };
    if piece.kind == Kind::Object {
        return Vec::new();
    }
    let mut guides: Vec<Guide> = profile.arms().filter_map(guide).collect();
    guides.dedup();
    guides
}
