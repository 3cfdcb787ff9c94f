//! One of the generator's weapons, as free play's stats.

use serde_json::Value;

use super::{Names, Notes, dice, length, number, text};
use crate::model::{Dice, Item};

/// How a type of weapon's damage comes about.
#[derive(Clone, Copy)]
enum Damage {
    /// A die of so many sides for each step of its size, and what else the die is said to do.
    EachSize(u16, &'static str),
    /// Its wielder's Skill die for each step of its size.
    SkillEachSize,
    /// So many Skill dice and a bonus.
    Skill(i16, i32),
    /// One die and a bonus, and what else it is said to do.
    Die(u16, i32, &'static str),
}

/// None where it depends on something else, such as the distance or the ammunition.
fn damage_of(kind: &str) -> Option<Damage> {
    Some(match kind {
        "Gun" | "Machine Gun" => Damage::EachSize(6, ""),
        "Flame Thrower" | "Incendiary Explosive" => Damage::EachSize(4, "Fire"),
        "Explosive" | "Rocket" => Damage::EachSize(10, "Explosion"),
        "Armor Piercing Explosive" => Damage::EachSize(6, "Pierce"),
        "Melee Weapon" => Damage::SkillEachSize,
        "Heavy Weapon" => Damage::Skill(1, 2),
        "Two-Handed Weapon" => Damage::Skill(2, 0),
        "Long-Ranged Weapon" | "AutoGun" => Damage::Die(6, 1, ""),
        "FlameGun" => Damage::Die(4, 1, "Fire"),
        _ => return None,
    })
}

impl Damage {
    /// The dice, and whether they say it all.
    fn dice(self, size: f64, skill: Option<Dice>) -> Option<(Dice, bool)> {
        let steps = (size.fract() == 0.0 && (1.0..=100.0).contains(&size)).then_some(size as i16);
        let skill_die = || u16::try_from(skill?.each().next()?).ok();
        Some(match self {
            Self::EachSize(sides, more) => (Dice::new(steps?, sides), more.is_empty()),
            Self::SkillEachSize => (Dice::new(steps?, skill_die()?), true),
            Self::Skill(count, bonus) => (Dice::new(count, skill_die()?) + Dice::fixed(bonus), true),
            Self::Die(sides, bonus, more) => (Dice::new(1, sides) + Dice::fixed(bonus), more.is_empty()),
        })
    }
}

/// A weapon in the hands of a unit whose Action is `skill`.
pub(super) fn item(weapon: &Value, skill: Option<Dice>, names: &mut Names, notes: &mut Notes) -> Item {
    let kind = text(&weapon["type"]);
    let name = names.free(text(&weapon["name"]).or(kind.clone()).unwrap_or_else(|| "Weapon".to_owned()));
    let (mut own, typed) = (Notes::default(), text(&weapon["damage"]).filter(|typed| typed != "-"));
    let size = text(&weapon["size"]).and_then(|typed| number(&typed)).unwrap_or(1.0);
    let by_type = kind.as_deref().and_then(damage_of).and_then(|damage| damage.dice(size, skill));
    let as_typed = || typed.as_deref().and_then(dice).filter(|dice| dice.count() > 0).map(|dice| (dice, true));
    let damage = by_type.or_else(as_typed);
    own.0.extend(
        typed.clone().filter(|_| damage.is_none_or(|(_, is_all)| !is_all)).map(|typed| format!("damage {typed}")),
    );
    own.0.extend(
        text(&weapon["amount"]).filter(|amount| number(amount) != Some(1.0)).map(|amount| format!("{amount} of them")),
    );
    let is_close = text(&weapon["range"]).is_some_and(|range| range.eq_ignore_ascii_case("CC"));
    let range = if is_close {
        None
    } else {
        own.take("range", &weapon["range"], |it| length(it.to_lowercase().trim_start_matches("cc or ")))
    };
    let need = own.take("use", &weapon["use"], |typed| {
        number(typed.trim_end_matches('+')).filter(|need| *need >= 0.0).map(f64::ceil)
    });
    own.0.extend(need.filter(|_| skill.is_none()).map(|need| format!("use {need}")));
    let stats = [
        ("name", Some(name.clone())),
        ("range", range),
        ("dice", skill.map(String::from)),
        ("need", skill.and(need).map(|need| need.to_string())),
        // With no dice to hit, typed damage would land every time.
        ("damage", damage.filter(|_| skill.is_some()).map(|(dice, _)| dice.into())),
    ];
    own.0.extend(damage.filter(|&(_, is_all)| is_all && skill.is_none()).map(|(dice, _)| format!("damage {dice}")));
    notes.0.extend((!own.0.is_empty()).then(|| format!("{name}: {}", own.0.join(", "))));
    let stats = stats.into_iter().filter_map(|(key, value)| Some((key.into(), value?))).collect();
    Item { stats, ..Item::new(if is_close { "hand-weapon" } else { "weapon" }) }
}
