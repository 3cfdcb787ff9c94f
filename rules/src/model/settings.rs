//! What the players agreed to play.

use serde::{Deserialize, Serialize};
use tabletop::TableSize;
use text::Key;

use crate::model::{CloseCalls, HouseRules, Objective, Read, Values};

/// What the players agreed to play.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    /// The battle's name.
    pub title: String,
    /// The ruleset's key.
    pub rules: Key,
    /// The playing area.
    pub table: TableSize,
    /// The points that each side may spend; none for no limit.
    pub limit: Option<f64>,
    /// The switches that differ from their defaults; a plain switch is `on` or `off`.
    pub switches: Values,
    /// The house-rule files in force.
    pub house_rules: HouseRules,
    /// The group's policy on close calls.
    pub close_calls: CloseCalls,
    /// What is worth points.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub objectives: Vec<Objective>,
    /// The last turn, after which most points win.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub turns: Option<u32>,
    /// The teams that have names, by their numbers.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub team_names: Vec<(u8, String)>,
    /// The run of battles that it is one of.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub campaign: Option<Campaign>,
}

/// A battle's place in a run of them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Campaign {
    /// A random number that its battles share.
    pub id: u32,
    /// What the players call it.
    pub name: String,
    /// This battle's number in it, from 1.
    pub battle: u32,
}

impl Settings {
    /// The defaults for a ruleset.
    pub fn new(rules: &str) -> Self {
        Self { rules: rules.into(), ..Self::default() }
    }

    /// What the team of this number is called, if anything.
    pub fn team_name(&self, team: u8) -> Option<&str> {
        self.team_names.iter().find(|(number, _)| *number == team).map(|(_, name)| name.as_str())
    }

    /// Names a team, or with a blank takes its name away.
    pub fn name_team(&mut self, team: u8, name: &str) {
        self.team_names.retain(|(number, _)| *number != team);
        self.team_names.extend((!name.trim().is_empty()).then(|| (team, name.trim().to_owned())));
        self.team_names.sort();
    }

    /// Whether a plain switch is on.
    pub fn is_on(&self, switch: &str) -> bool {
        self.switches.is_on(switch)
    }
}
