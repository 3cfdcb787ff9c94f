//! A list of units, and what it costs.

use std::collections::HashMap;

use text::Key;

use crate::model::{Design, Objection, Points, Values};

/// So many pieces that are alike.
#[derive(Clone, Debug, PartialEq)]
pub struct Recruit {
    /// Their name; several are numbered.
    pub name: String,
    /// How many.
    pub count: u32,
    /// Their squad's name.
    pub squad: Option<String>,
    /// The name of the vehicle or building that they start in. The first aboard a vehicle drives it.
    pub aboard: Option<String>,
    /// What each is built as.
    pub design: Design,
}

impl Recruit {
    /// One piece, on foot and in no squad.
    pub fn new(name: impl Into<String>, design: Design) -> Self {
        Self { name: name.into(), count: 1, squad: None, aboard: None, design }
    }
}

/// One side's forces.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Army {
    /// Its name.
    pub name: String,
    /// The ruleset that it is built for.
    pub rules: Key,
    /// The points that it was built to.
    pub limit: Option<f64>,
    /// The switches that it is built under.
    pub switches: Values,
    /// Its units.
    pub units: Vec<Recruit>,
}

impl Army {
    /// An army with no units yet.
    pub fn new(name: impl Into<String>, rules: &str) -> Self {
        Self { name: name.into(), rules: rules.into(), ..Self::default() }
    }

    /// For each entry, the entry that it starts aboard and which of that one's pieces, from 1.
    pub(crate) fn carriers(&self) -> Vec<Option<(usize, u32)>> {
        let names = self.units.iter().enumerate().map(|(index, unit)| (Key::new(&unit.name), index));
        let entries: HashMap<Key, usize> = names.rev().collect();
        let carrier = |rider: &Recruit| {
            let wanted = Key::new(rider.aboard.as_ref()?);
            entries.get(&wanted).map(|&index| (index, 1)).or_else(|| {
                let (name, number) = wanted.rsplit_once('-')?;
                let (index, number) = (*entries.get(name)?, number.parse().ok()?);
                let count = self.units[index].count;
                (count > 1 && (1..=count).contains(&number)).then_some((index, number))
            })
        };
        self.units.iter().map(carrier).collect()
    }
}

/// The price of one of an army's entries.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Line {
    /// The cost of one piece.
    pub each: Points,
    /// What that is made of, as label and cost.
    pub parts: Vec<(String, Points)>,
    /// The piece's resulting stats: `Move 4, Armor 5`.
    pub summary: String,
}

impl Line {
    /// The price of a piece that is made of `parts`, each given as a label and a cost.
    pub(crate) fn new(parts: Vec<(String, f64)>, summary: String) -> Self {
        let parts: Vec<(String, Points)> = parts.into_iter().map(|(label, cost)| (label, cost.into())).collect();
        Self { each: parts.iter().map(|&(_, cost)| cost).sum(), parts, summary }
    }
}

/// An army, priced and checked.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Appraisal {
    /// The total.
    pub cost: Points,
    /// One line for each of the army's units, in the same order.
    pub lines: Vec<Line>,
    /// Every rule that it breaks.
    pub objections: Vec<Objection>,
}
