//! Ready-made objectives, laid out to suit the table and the armies.

use tabletop::{Inches, Point};

use crate::model::{Game, Goal, Kind, Objective, ObjectiveId, Piece, Settings};

/// A set of objectives with a turn limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scenario {
    /// One zone in the middle.
    KingOfTheHill,
    /// Three things to carry off.
    CrateRaid,
    /// Each side protects its leader.
    Bodyguard,
}

impl Scenario {
    /// In the order that menus show them.
    pub const ALL: [Self; 3] = [Self::KingOfTheHill, Self::CrateRaid, Self::Bodyguard];

    /// What players call it.
    pub fn name(self) -> &'static str {
        match self {
            Self::KingOfTheHill => "King of the hill",
            Self::CrateRaid => "Crate raid",
            Self::Bodyguard => "Bodyguard",
        }
    }

    /// How it is won, in a sentence.
    pub fn about(self) -> &'static str {
        match self {
            Self::KingOfTheHill => "Hold the middle of the table, for a point a turn. Five turns.",
            Self::CrateRaid => "Carry three crates off the table, for two points each. Six turns.",
            Self::Bodyguard => {
                "Keep your costliest figure alive, for three points. The middle scores one a turn. Five turns."
            }
        }
    }

    /// The settings of `game` with these objectives in place of any others.
    pub fn applied_to(self, game: &Game) -> Settings {
        let table = game.settings().table;
        let centre = table.centre();
        let zone = Goal::Hold { centre, radius: (table.width.min(table.depth) / 6.0).min(Inches(6.0)).rounded() };
        let crate_at = |share: f64| Goal::Carry { at: Point { x: (table.width * share).rounded(), ..centre } };
        let leader = |(side, _)| {
            let figures = game.of_side(side).filter(|piece| piece.is_alive() && piece.kind == Kind::Figure);
            let leader: &Piece = figures.min_by(|a, b| b.cost.total_cmp(&a.cost))?;
            Some((leader.name.as_str(), 3, Goal::Protect { piece: leader.id }))
        };
        let (goals, turns) = match self {
            Self::KingOfTheHill => (vec![("Hill", 1, zone)], 5),
            Self::CrateRaid => {
                let crates = [("Left crate", 0.3), ("Middle crate", 0.5), ("Right crate", 0.7)];
                (crates.map(|(name, share)| (name, 2, crate_at(share))).into(), 6)
            }
            Self::Bodyguard => (game.sides().filter_map(leader).chain([("Middle", 1, zone)]).collect(), 5),
        };
        let objective = |((name, points, goal), id): ((&str, _, _), _)| Objective {
            id: ObjectiveId(id),
            name: name.to_owned(),
            points,
            goal,
        };
        let objectives = goals.into_iter().zip(game.next_objective().0..).map(objective).collect();
        Settings { objectives, turns: Some(game.turn().round.saturating_sub(1) + turns), ..game.settings().clone() }
    }
}
