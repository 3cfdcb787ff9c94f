//! The house-rule switches.

use strum::{EnumString, VariantNames};
use tabletop::{Degrees, Inches};
use text::Key;

use crate::kit::{Spec, ValueKind};
use crate::model::{Field, Read, Values};

/// Each switch, its default and what it does.
const SWITCHES: [(Spec, &str, &str); 8] = [
    (
        Spec::new("death-gun-burst", "Death Gun burst", ValueKind::OneOf(Burst::VARIANTS)),
        "spill",
        "Spill passes spare damage to squadmates within 4 in. Area hits every trooper within 4 in in full.",
    ),
    (
        Spec::new("initiative", "Initiative", ValueKind::OneOf(&["alternate", "roll-each-turn"])),
        "alternate",
        "Whether the lead swaps each turn, or is rolled for again.",
    ),
    (
        Spec::new("trooper-attacks", "A trooper attacks with", ValueKind::OneOf(&["one-weapon", "each-weapon"])),
        "one-weapon",
        "Whether both hands attack in one turn.",
    ),
    (
        Spec::new("over-six", "Needing 7 or more", ValueKind::OneOf(OverSix::VARIANTS)),
        "impossible",
        "Six then roll takes a 6, and then the number needed less 3 on a second die.",
    ),
    (
        Spec::new("point-blank-in", "Point blank, in", ValueKind::Amount),
        "1",
        "A shot from this close hits with no roll. 0 turns it off.",
    ),
    (
        Spec::new("crew-cost", "Cost of crew", ValueKind::Amount),
        "5",
        "What a driver or a gunner costs. At 0 he comes with the machine.",
    ),
    (
        Spec::new("arc-half-angle", "Arc either side, degrees", ValueKind::Amount),
        "45",
        "How far off its facing a fixed weapon fires.",
    ),
    (
        Spec::new("critical-at-30", "Critical at 30 damage", ValueKind::OneOf(&["automatic", "formula"])),
        "automatic",
        "The book says both: that it is automatic, and that it is +1 for each further 10 damage.",
    ),
];

#[derive(Clone, Copy, PartialEq, Eq, EnumString, VariantNames)]
#[strum(serialize_all = "kebab-case")]
pub(super) enum Burst {
    Spill,
    Area,
    None,
}

#[derive(Clone, Copy, PartialEq, Eq, EnumString, VariantNames)]
#[strum(serialize_all = "kebab-case")]
pub(super) enum OverSix {
    Impossible,
    SixHits,
    SixThenRoll,
}

pub(super) struct Switches {
    pub(super) burst: Burst,
    pub(super) rolls_each_turn: bool,
    pub(super) each_weapon: bool,
    pub(super) over_six: OverSix,
    pub(super) point_blank: Inches,
    /// None leaves crew at the catalogue's price.
    pub(super) crew_cost: Option<f64>,
    pub(super) half_arc: Degrees,
    pub(super) critical_by_formula: bool,
}

impl Switches {
    pub(super) fn new(set: &Values) -> Self {
        let mut values: Values =
            SWITCHES.iter().map(|(spec, default, _)| (Key::new(spec.key), (*default).to_owned())).collect();
        values.extend(set.clone().into_iter().filter(|(_, value)| !value.trim().is_empty()));
        let word = |key| Key::new(values.text(key).unwrap_or_default());
        let amount = |key| values.number(key).unwrap_or_default().max(0.0);
        Self {
            burst: values.choice("death-gun-burst").unwrap_or(Burst::Spill),
            rolls_each_turn: word("initiative") == "roll-each-turn",
            each_weapon: word("trooper-attacks") == "each-weapon",
            over_six: values.choice("over-six").unwrap_or(OverSix::Impossible),
            point_blank: Inches(amount("point-blank-in")),
            crew_cost: set.contains_key("crew-cost").then(|| amount("crew-cost")),
            half_arc: Degrees(amount("arc-half-angle")),
            critical_by_formula: word("critical-at-30") == "formula",
        }
    }

    pub(super) fn fields() -> Vec<Field> {
        SWITCHES.iter().map(|(spec, default, help)| spec.field(default).help(*help)).collect()
    }
}
