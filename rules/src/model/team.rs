//! Sides that fight together, and those that take no part.

use crate::model::{Game, SideId};

/// Sides that are allies. A side with none is a team by itself.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Team {
    /// What the players call it, or else its sides' names.
    pub name: String,
    /// There is at least one.
    pub sides: Vec<SideId>,
}

impl Game {
    /// The teams, in the order that their first sides joined.
    pub fn teams(&self) -> Vec<Team> {
        let firsts = self.sides().map(|(id, _)| (id, self.allies_of(id))).filter(|(id, all)| all.first() == Some(id));
        firsts.map(|(_, sides)| Team { name: self.names_of(&sides), sides }).collect()
    }

    /// A side and its allies.
    pub fn allies_of(&self, side: SideId) -> Vec<SideId> {
        self.sides().map(|(id, _)| id).filter(|&id| self.are_allies(Some(id), Some(side))).collect()
    }

    /// What to call these sides: their team's name if they are all of it and it has one, or else their own.
    pub fn names_of(&self, sides: &[SideId]) -> String {
        let whole = sides.first().filter(|&&first| self.allies_of(first) == sides);
        match whole.and_then(|&first| self.settings().team_name(self.side(first)?.team?)) {
            Some(name) => name.to_owned(),
            None => text::listed(sides.iter().filter_map(|&id| self.side(id)).map(|side| &side.name)),
        }
    }

    /// The sides that take turns. One that has left takes none; nor does one with no army, once two others have theirs.
    pub fn sides_in_play(&self) -> Vec<SideId> {
        let present = || self.sides().filter(|(_, side)| !side.out).map(|(id, _)| id);
        let armed: Vec<SideId> = present().filter(|&id| self.of_side(id).next().is_some()).collect();
        if armed.len() > 1 { armed } else { present().collect() }
    }

    /// The points that a side may spend; none for no limit.
    pub fn limit_of(&self, side: SideId) -> Option<f64> {
        self.settings().limit.map(|usual| self.side(side).and_then(|side| side.limit).unwrap_or(usual))
    }
}
