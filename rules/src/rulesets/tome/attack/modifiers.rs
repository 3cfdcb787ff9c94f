//! What makes an attack easier or harder: the modifiers to Skill, which players can switch.

use tabletop::Inches;

use super::{Attack, Mode, OptionalModifier};
use crate::kit::Sight;
use crate::model::{Dice, Kind, Modifier, options};
use crate::rulesets::tome::context::OrderContext;
use crate::rulesets::tome::kerpow::{Row, suffers};
use crate::rulesets::tome::marks::MOVED;
use crate::rulesets::tome::{base, option_key};

/// T-5.7: nearer than this, a ranged attack hits with no roll.
const RIDICULOUSLY_CLOSE: Inches = Inches(1.0);

impl Attack<'_> {
    /// T-5.10: gathers the modifiers to Skill, which add up.
    pub(super) fn modify(&mut self) {
        let OrderContext { view, actor, order, .. } = self.act;
        let is_ranged = self.mode.is_ranged();
        let is_exposed = self.victim.is_some_and(|it| it.kind == Kind::Figure && view.body(it).id != it.id);
        if is_ranged {
            if is_exposed && !order.options.contains_key(options::SIGHT) {
                self.sight = self.sight.max(Sight::Cover);
            }
            self.offer_modifier(option_key::COVER, "cover", Dice::fixed(-1), self.sight != Sight::Clear);
        }
        if let Some(gunner) = self.gunner {
            let is_riding = gunner.id == actor.id && view.carrier(gunner).is_some_and(|it| view.is_vehicle(it));
            self.add_modifier(
                is_riding && self.mode != Mode::Charge,
                option_key::PASSENGER,
                "passenger",
                Dice::fixed(-1),
            );
            self.add_modifier(suffers(gunner, Row::Bruised), option_key::BRUISED, "bruised", Dice::fixed(-1));
            self.add_modifier(
                suffers(gunner, Row::Drunk),
                option_key::DRUNK,
                "drunk",
                Dice::default() - Dice::new(1, 6),
            );
            let bonus = if self.mode == Mode::Strike { view.profile(gunner).close_bonus() } else { 0 };
            if self.add_modifier(bonus != 0, option_key::CLOSE_BONUS, "close combat", Dice::fixed(bonus))
                && !self.is_blast()
            {
                self.hit.damage.dice = self.hit.damage.dice + bonus;
            }
        }
        self.add_modifier(view.has_lost_computers(actor), option_key::COMPUTERS, "no computers", Dice::fixed(-3));
        if self.mode != Mode::Bomb {
            let is_seated = self.victim.is_some_and(|victim| view.is_driving(victim) && victim.aboard != actor.aboard);
            self.add_modifier(
                is_seated && self.mode == Mode::Strike,
                option_key::DRIVER,
                "exposed driver",
                Dice::fixed(-1),
            );
            self.modify_for_target();
        }
        if is_ranged && self.span.length.value < RIDICULOUSLY_CLOSE && !self.is_second_shot() {
            if view.rules.is_on("roll-point-blank") {
                self.add_modifier(true, option_key::POINT_BLANK, "point blank", Dice::new(2, 20));
            } else {
                self.sure = true;
            }
        }
    }

    fn modify_for_target(&mut self) {
        let view = self.act.view;
        let is_whole = self.feature.is_none() && base::is_structure(view, self.target);
        self.add_modifier(is_whole, option_key::BUILDING, "building", Dice::fixed(3));
        let Some(victim) = self.victim else { return };
        let body = view.body(victim);
        let is_aloft = view.is_airborne(body) && self.act.actor.aboard != Some(body.id);
        self.add_modifier(is_aloft, option_key::FLYER, "flyer", Dice::fixed(-1));
        self.add_modifier(suffers(victim, Row::Smoking), option_key::SMOKE, "smoke", Dice::fixed(-2));
        let is_caped = view.profile(victim).gear().any(|(item, gear)| item.key == "cape" && gear.spacemen_only);
        self.add_modifier(is_caped && victim.kind == Kind::Figure, option_key::CAPE, "cape", Dice::fixed(1));
        if self.explosive().is_some() && self.mode != Mode::Strike {
            let is_moving = view.is_vehicle(body) && body.marks.get(&MOVED) > Inches::ZERO;
            self.add_modifier(
                true,
                option_key::EXPLOSIVE,
                "small explosive",
                Dice::fixed(if is_moving { -3 } else { -2 }),
            );
        }
    }

    /// Adds a modifier where it `applies`, and says whether it is in force.
    pub(in crate::rulesets::tome) fn add_modifier(
        &mut self,
        applies: bool,
        key: &'static str,
        reason: &'static str,
        value: Dice,
    ) -> bool {
        applies && self.offer_modifier(key, reason, value, true)
    }

    fn offer_modifier(&mut self, key: &'static str, reason: &'static str, value: Dice, default: bool) -> bool {
        let is_on = self.act.order.toggle(key).unwrap_or(default);
        self.optional.push(OptionalModifier { key, reason, value, is_on });
        is_on
    }

    pub(in crate::rulesets::tome) fn remove_modifier(&mut self, key: &str) {
        self.optional.retain(|modifier| modifier.key != key);
    }

    pub(in crate::rulesets::tome) fn modifiers(&self) -> Vec<Modifier> {
        let optional = self.optional.iter().filter(|modifier| modifier.is_on);
        optional
            .map(|modifier| Modifier {
                reason: modifier.reason.to_owned(),
                value: modifier.value,
                option: Some(modifier.key.into()),
            })
            .collect()
    }
}
