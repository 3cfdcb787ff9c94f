//! How the teams stand.

use rules::{Game, SideId, Team};
use serde::Serialize;

/// How one team stands. A side with no allies is a team by itself.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct TeamScore {
    /// What the players call it.
    pub name: String,
    /// What it would have from the objectives if the battle ended now; none if there are no objectives.
    pub points: Option<u32>,
    /// Its sides.
    pub sides: Vec<SideScore>,
}

/// How much is left of one side.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct SideScore {
    /// The side.
    pub side: SideId,
    /// What the players call it.
    pub name: String,
    /// How many of its pieces are alive. Loose objects do not count.
    pub left: usize,
    /// How many it has, dead or alive.
    pub all: usize,
    /// Whether it takes no turns, since it has left or has no army.
    pub is_away: bool,
}

impl TeamScore {
    pub(crate) fn all(game: &Game) -> Vec<Self> {
        let in_play = game.sides_in_play();
        let side_score = |&side: &SideId| {
            let (name, (left, all)) = (crate::words::side(game, Some(side)).to_owned(), game.head_count(side));
            SideScore { side, name, left, all, is_away: !in_play.contains(&side) }
        };
        let team_score = |team: Team| Self {
            points: (!game.settings().objectives.is_empty()).then(|| game.points(&team)),
            sides: team.sides.iter().map(side_score).collect(),
            name: team.name,
        };
        game.teams().into_iter().map(team_score).collect()
    }

    /// How many of its pieces are alive, and how many it has.
    pub fn head_count(&self) -> (usize, usize) {
        self.sides.iter().fold((0, 0), |(left, all), side| (left + side.left, all + side.all))
    }
}
