//! Designing and pricing a troop type (P-4.1 to P-4.5), and the other stats that this edition adds.

use text::Key;

use crate::kit::Objections;
use crate::model::{Design, Field, Input, Insignia, Piece, PieceInfo};
use crate::rulesets::tome::attack::Attack;
use crate::rulesets::tome::context::ReadContext;
use crate::rulesets::tome::listings::count;
use crate::rulesets::tome::profile::Profile;
use crate::rulesets::tome::stats::Build;

/// Each specialty, with its price.
const SPECIALTIES: [(&str, f64); 11] = [
    ("targeting", 2.0),
    ("robot-brain", -2.0),
    ("pacifism", -2.0),
    ("piloting", 1.0),
    ("mechanikal-ability", 2.0),
    ("medikal-training", 2.0),
    ("technikal-training", 1.0),
    ("kamikaze-bomb", 1.0),
    ("no-ranged-weapons", -1.0),
    ("stealth", 2.0),
    ("spider-gymnastics", 2.0),
];

pub(super) fn fields(profile: Profile<'_>) -> Vec<Field> {
    let commander = Field::new("commander", "Commander", Input::Words, "");
    let commander = commander.help("Under Battalions, the name of the officer whom its squad answers to.");
    let spares = count("spares", "Spare parts", super::mechanik::STOCK).help("In a recovery vehicle or bay.");
    let prefab = Field::toggle("prefab", "Prefabricated", false).help("Half price, and weak until it is mortared.");
    match profile.build() {
        Build::Troop => {
            let specialties =
                SPECIALTIES.iter().map(|(key, _)| Field::toggle(key, Key::new(key).title(), profile.has(key)));
            let own = [count("power", "Power", profile.power()), count("feats", "Feats a turn", profile.feats())];
            own.into_iter().chain(specialties).chain([commander]).collect()
        }
        Build::Building => vec![prefab, spares],
        Build::Wall => vec![prefab],
        build if build.is_vehicle() => vec![spares, Field::toggle("rebuilt", "Rebuilt from salvage", false)],
        _ => Vec::new(),
    }
}

/// Move, Armor, Skill and close-combat bonus without gear, dice counting at their means.
fn stats(profile: Profile<'_>) -> [f64; 4] {
    let (unit, armor) = (profile.unit, profile.base_armor());
    let (skill, bonus) =
        (profile.stat("skill").unwrap_or(unit.skill), profile.stat("cc-bonus").unwrap_or(unit.cc_bonus));
    [profile.base_move(), armor.mean(), skill.mean(), bonus.into()]
}

/// P-4.1 to P-4.4: a trooper's cost, plus half of each stat's rise, less all of each fall, plus abilities.
fn formula(profile: Profile<'_>) -> f64 {
    let plain = Design::new("trooper", &[]);
    let plain = profile.book.profile(&plain);
    let change = |(own, usual): (f64, f64)| if own > usual { (own - usual) / 2.0 } else { own - usual };
    let stats: f64 = stats(profile).into_iter().zip(stats(plain)).map(change).sum();
    let power = profile.power().checked_sub(1).map_or(-5.0, |extra| 3.0 * f64::from(extra));
    let specialties: f64 = SPECIALTIES.iter().filter(|(key, _)| profile.has(key)).map(|(_, cost)| cost).sum();
    let feats = f64::from(profile.feats());
    (plain.unit.cost + stats + power + specialties + 3.0 * feats).ceil().max(2.0).max(12.0 * feats)
}

/// P-2.1: a printed type keeps its printed cost until its stats are altered. P-9.4: a prefab costs half.
pub(super) fn price(profile: Profile<'_>, listed: f64) -> f64 {
    let printed = Design::new(profile.key, &[]);
    let printed = profile.book.profile(&printed);
    let nature = |it: Profile<'_>| (stats(it), it.power(), it.feats(), SPECIALTIES.map(|(key, _)| it.has(key)));
    match profile.build() {
        Build::Troop if profile.unit.civilian => listed,
        Build::Troop if profile.unit.designed || nature(profile) != nature(printed) => formula(profile),
        _ if profile.toggle("prefab") == Some(true) => (listed / 2.0).ceil(),
        _ => listed,
    }
}

/// P-2.4: the higher outranks the lower.
pub(super) fn rank(profile: Profile<'_>) -> i32 {
    profile.unit.rank.unwrap_or(profile.unit.ratio.cast_signed())
}

pub(super) fn check_attack(attack: &Attack<'_>, found: &mut Objections) {
    let is_feeble = attack.gunner.is_some_and(|gunner| attack.act.profile(gunner).power() == 0);
    found.when(is_feeble, "P-1.4", || "at Power 0 it handles nothing");
}

/// P-1.10: every stat and ability is open to opponents.
pub(super) fn describe(view: ReadContext<'_>, piece: &Piece, info: &mut PieceInfo) {
    let profile = view.profile(piece);
    let invented = profile.unit.specialties.iter().filter(|own| SPECIALTIES.iter().all(|(key, _)| *own != key));
    let listed = SPECIALTIES.iter().map(|(key, _)| Key::new(key)).filter(|key| profile.has(key));
    let specialties: Vec<String> = listed.chain(invented.cloned()).map(|key| key.title()).collect();
    let stats = [
        ("Armor up close", profile.unit.close_armor.map(|armor| armor.to_string())),
        ("Power", (profile.power() != 1).then(|| profile.power().to_string())),
        ("Feats a turn", (profile.feats() > 0).then(|| profile.feats().to_string())),
        ("Specialties", (!specialties.is_empty()).then(|| specialties.join(", "))),
    ];
    let roles = [
        ("stealth", Insignia::Ninja),
        ("medikal-training", Insignia::Medic),
        ("targeting", Insignia::Scout),
        ("mechanikal-ability", Insignia::Mechanic),
        ("technikal-training", Insignia::Technician),
        ("robot-brain", Insignia::Robot),
        ("piloting", Insignia::Pilot),
        ("pacifism", Insignia::Worker),
        ("kamikaze-bomb", Insignia::Explosive),
    ];
    info.insignia.extend(Insignia::among(roles.map(|(specialty, role)| (profile.has(specialty), role))));
    info.stats.extend(stats.into_iter().filter_map(|(label, value)| Some((label.to_owned(), value?))));
}
