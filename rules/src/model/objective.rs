//! What a battle is fought for, beside the last piece standing, and who has scored what.

use serde::{Deserialize, Serialize};
use tabletop::{Inches, Point};

use crate::model::{Event, Game, Kind, Mark, Piece, PieceId, SideId, Team};

/// An objective's number in its battle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ObjectiveId(pub u32);

/// Something that is worth points.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Objective {
    /// Its number.
    pub id: ObjectiveId,
    /// What the players call it.
    pub name: String,
    /// What it scores: each turn for a zone, and otherwise once.
    pub points: u32,
    /// What must be done for them.
    #[serde(flatten)]
    pub goal: Goal,
}

/// What an objective asks for.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "goal", rename_all = "kebab-case")]
#[expect(missing_docs, reason = "each variant's line says what its fields are")]
pub enum Goal {
    /// To be the one team with pieces in this circle as a turn ends.
    Hold { centre: Point, radius: Inches },
    /// To carry the thing that starts `at` this spot off the table, or to have it at the end.
    Carry { at: Point },
    /// For its side to have this piece alive at the end.
    Protect { piece: PieceId },
}

/// Points that have been scored for good.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Score {
    /// What for.
    pub objective: ObjectiveId,
    /// Those whose pieces did it. Their team has the points once.
    pub sides: Vec<SideId>,
    /// How many.
    pub points: u32,
}

/// Where a thing to carry is.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ThingPlace {
    /// On the table.
    Lying(Point),
    /// With this piece.
    Carried(PieceId),
    /// Off the table, and scored.
    Gone,
}

/// Each thing that has left the spot where it started, with that spot. One that the players put elsewhere starts again.
pub(crate) const THINGS: Mark<Vec<(ObjectiveId, Point, ThingPlace)>> = Mark::new("things");

impl Goal {
    /// What it is worth unless the players say otherwise. A zone scores every turn, and the others once.
    pub fn usual_points(&self) -> u32 {
        if matches!(self, Self::Hold { .. }) { 1 } else { 3 }
    }
}

impl Objective {
    /// The most objectives in one battle.
    pub const MOST: usize = 24;
    /// The most that one is worth, and the most turns in a limit.
    pub const MOST_POINTS: u32 = 1000;
    /// The radius of a zone, unless the players give another.
    pub const USUAL_RADIUS: Inches = Inches(4.0);

    /// What it scores, and for what: `2 points a turn, to hold`.
    pub fn worth(&self) -> String {
        let purpose = match self.goal {
            Goal::Hold { .. } => " a turn, to hold",
            Goal::Carry { .. } => ", to carry off",
            Goal::Protect { .. } => ", to protect",
        };
        format!("{} point{}{purpose}", self.points, if self.points == 1 { "" } else { "s" })
    }
}

impl Game {
    /// Where an objective's thing is, if it is one to carry.
    pub fn thing(&self, objective: &Objective) -> Option<ThingPlace> {
        let Goal::Carry { at } = objective.goal else { return None };
        let moved = self.marks.get(&THINGS).into_iter().find(|&(id, start, _)| (id, start) == (objective.id, at));
        Some(match moved {
            Some((.., ThingPlace::Carried(carrier))) if !self.piece(carrier).is_some_and(Piece::is_alive) => {
                ThingPlace::Lying(self.last_known(carrier).and_then(Piece::at).unwrap_or(at))
            }
            Some((.., place)) => place,
            None => ThingPlace::Lying(at),
        })
    }

    /// The pieces that could hold or carry something within `reach` of `spot`, as seen from above.
    pub(crate) fn contenders_near(&self, spot: Point, reach: Inches) -> impl Iterator<Item = &Piece> {
        self.pieces_near(spot, reach).filter(move |piece| {
            let is_in_play = piece.side.and_then(|side| self.side(side)).is_some_and(|side| !side.out);
            let is_near = piece.nearest(spot).is_some_and(|at| at.plan_distance(spot).rounded() <= reach);
            is_in_play && is_near && piece.is_alive() && !matches!(piece.kind, Kind::Object | Kind::Building)
        })
    }

    /// The sides that have pieces in a zone, that carry a thing or have carried it off, or whose charge still lives.
    pub fn claimants(&self, objective: &Objective) -> Vec<SideId> {
        let owner = |id| self.piece(id).filter(|piece| piece.is_alive()).and_then(|piece| piece.side);
        let mut sides: Vec<SideId> = match (objective.goal, self.thing(objective)) {
            (Goal::Hold { centre, radius }, _) => {
                self.contenders_near(centre, radius).filter_map(|it| it.side).collect()
            }
            (Goal::Protect { piece }, _) | (_, Some(ThingPlace::Carried(piece))) => Vec::from_iter(owner(piece)),
            (_, Some(ThingPlace::Gone)) => self.scores_of(objective).flat_map(|score| score.sides.clone()).collect(),
            _ => Vec::new(),
        };
        sides.sort_unstable();
        sides.dedup();
        sides
    }

    /// The claimants, unless they are at odds.
    pub fn holders(&self, objective: &Objective) -> Vec<SideId> {
        let sides = self.claimants(objective);
        if sides.iter().all(|&side| self.are_allies(Some(side), sides.first().copied())) { sides } else { Vec::new() }
    }

    fn scores_of(&self, objective: &Objective) -> impl Iterator<Item = &Score> {
        self.scores().iter().filter(|score| score.objective == objective.id)
    }

    /// What a team would have from one objective if the battle ended now.
    pub fn points_from(&self, objective: &Objective, team: &Team) -> u32 {
        let is_ours = |sides: &[SideId]| sides.iter().any(|side| team.sides.contains(side));
        let scored: u32 = self.scores_of(objective).filter(|score| is_ours(&score.sides)).map(|it| it.points).sum();
        let is_in_hand = matches!(objective.goal, Goal::Protect { .. })
            || matches!(self.thing(objective), Some(ThingPlace::Carried(_)));
        scored + if is_in_hand && is_ours(&self.holders(objective)) { objective.points } else { 0 }
    }

    /// The same from them all.
    pub fn points(&self, team: &Team) -> u32 {
        self.settings().objectives.iter().map(|objective| self.points_from(objective, team)).sum()
    }

    /// The sides of the one team in play that has the most points; none if several have.
    pub fn leaders(&self) -> Vec<SideId> {
        let in_play = self.sides_in_play();
        let mut teams = self.teams();
        teams.retain(|team| team.sides.iter().any(|side| in_play.contains(side)));
        let most = teams.iter().map(|team| self.points(team)).max();
        teams.retain(|team| Some(self.points(team)) == most);
        <[Team; 1]>::try_from(teams).map(|[best]| best.sides).unwrap_or_default()
    }

    /// How an objective stands, in a few words: `held by Red`, `contested`.
    pub fn standing(&self, objective: &Objective) -> String {
        let holders = self.holders(objective);
        match (objective.goal, self.thing(objective)) {
            (Goal::Protect { .. }, _) if holders.is_empty() => "lost".to_owned(),
            (Goal::Protect { .. }, _) => "safe".to_owned(),
            (_, Some(ThingPlace::Carried(piece))) => format!("carried by {}", self.name(piece)),
            (_, Some(ThingPlace::Gone)) => format!("carried off by {}", self.names_of(&holders)),
            _ if !holders.is_empty() => format!("held by {}", self.names_of(&holders)),
            _ if self.claimants(objective).is_empty() => "free".to_owned(),
            _ => "contested".to_owned(),
        }
    }

    /// The number for the next new objective, which none has had points for.
    pub fn next_objective(&self) -> ObjectiveId {
        let ids = self.settings().objectives.iter().map(|it| it.id).chain(self.scores().iter().map(|it| it.objective));
        ObjectiveId(ids.max().map_or(1, |last| last.0.saturating_add(1)))
    }
}

impl Event {
    /// Whether it scores an objective, or says where a thing to carry is.
    pub fn is_about_objectives(&self) -> bool {
        matches!(self, Self::Scored { .. }) || matches!(self, Self::Marked { mark, .. } if mark == THINGS.name)
    }
}
