//! A list of units, and what it costs.

use std::collections::HashMap;

use text::Key;

use crate::model::{Design, Objection, Points, Read, Values, stats};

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
    /// Whatever else its player has written about it.
    pub notes: String,
}

impl Army {
    /// No limit is higher.
    pub(crate) const MOST_POINTS: f64 = 1e9;

    /// An army with no units yet.
    pub fn new(name: impl Into<String>, rules: &str) -> Self {
        Self { name: name.into(), rules: rules.into(), ..Self::default() }
    }

    /// `name`, with a letter after it if an entry has that.
    pub fn free_name(&self, name: &str) -> String {
        let is_free = |name: &String| self.units.iter().all(|unit| Key::new(&unit.name) != Key::new(name));
        let lettered = ('B'..='Z').map(|letter| format!("{name} {letter}"));
        std::iter::once(name.to_owned()).chain(lettered).find(is_free).unwrap_or_else(|| name.to_owned())
    }

    /// A name that none of its squads has.
    pub fn free_squad_name(&self) -> String {
        let usual = ["Alpha", "Bravo", "Charlie", "Delta", "Echo", "Foxtrot", "Golf", "Hotel"].map(str::to_owned);
        let mut names = usual.into_iter().chain((9..).map(|number| format!("Squad {number}")));
        names.find(|name| self.units.iter().all(|unit| unit.squad.as_ref() != Some(name))).unwrap_or_default()
    }

    /// The army without one entry. Those who were aboard it start in the open.
    pub fn without(&self, entry: usize) -> Self {
        let mut army = self.clone();
        for (unit, carrier) in army.units.iter_mut().zip(self.carriers()) {
            unit.aboard.take_if(|_| carrier.is_some_and(|(carrier, _)| carrier == entry));
        }
        army.units.remove(entry);
        army
    }

    /// Its own notes and each unit's, as lines.
    pub fn all_notes(&self) -> Vec<String> {
        let of_unit = |unit: &Recruit| Some(format!("{}: {}", unit.name, unit.design.stats.text(stats::NOTES)?));
        let own = (!self.notes.is_empty()).then(|| format!("{}: {}", self.name, self.notes));
        own.into_iter().chain(self.units.iter().filter_map(of_unit)).collect()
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
