//! Everything that can happen in a battle.

use derive_more::From;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tabletop::{Footprint, Inches, Measured, Point};

use crate::model::{
    Answer, Condition, Design, Objection, Piece, PieceId, Placement, Roll, Score, Settings, Side, SideId, Terrain,
    TerrainId, ThrownDie, Turn,
};

/// Words for players, in which a formatted [`PieceId`] stands for that piece's name, so that renames carry through.
/// [`Game::say`](crate::Game::say) turns it into text.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, From)]
#[from(String, &str)]
pub struct Phrase(pub(crate) String);

impl Phrase {
    /// Words that a player typed, in which nothing stands for a piece.
    pub fn literal(text: &str) -> Self {
        Self(text.replace("{#", "{##"))
    }

    /// The same, to be formatted into a longer phrase.
    pub(crate) fn escape(text: &str) -> String {
        Self::literal(text.trim()).0
    }

    /// Whether it names a piece.
    pub fn mentions(&self, piece: PieceId) -> bool {
        self.0.contains(&piece.to_string())
    }
}

/// How a step of an attack came out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    /// The attack hit.
    Hit,
    /// The attack missed.
    Miss,
    /// The victim came to no harm.
    Unharmed,
    /// The victim was hurt but lives.
    Harmed,
    /// Anything else worth showing on the table.
    Other,
}

/// One effect. Events carry their die faces and fold without the rules, so a corrected rule never changes a battle.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "kebab-case")]
#[expect(missing_docs, reason = "each variant's line says what its fields are")]
pub enum Event {
    /// The battle's settings were made or changed.
    Agreed { settings: Settings },
    /// A side joined, or its name, team or standing changed.
    Side { id: SideId, side: Side },
    /// A piece joined the battle.
    Added { piece: Box<Piece> },
    /// A piece left the battle altogether. The dead stay.
    Removed { piece: PieceId },
    /// A piece got another name.
    Renamed { piece: PieceId, name: String },
    /// A piece changed sides or squads.
    Assigned { piece: PieceId, side: Option<SideId>, squad: Option<String> },
    /// A piece's items or stats changed.
    Redesigned { piece: PieceId, design: Design },
    /// A piece's box changed.
    Resized { piece: PieceId, footprint: Option<Footprint> },
    /// A piece went on or came off a tagged base.
    Based { piece: PieceId, based: bool },
    /// A piece was deployed, nudged, thrown or corrected; none takes it off the table. This is not a move.
    Placed { piece: PieceId, to: Option<Placement> },
    /// A piece moved along `path`, which starts where it stood. It has now `used` so much of its `allowance`.
    Moved { piece: PieceId, path: Vec<Point>, to: Placement, used: Inches, allowance: Option<Inches> },
    /// A piece got into or onto `carrier`, or with none got out.
    Boarded { piece: PieceId, carrier: Option<PieceId> },
    /// A piece died, fell or stood up, perhaps `by` another's doing.
    Became { piece: PieceId, condition: Condition, by: Option<PieceId> },
    /// The ruleset set a mark on a piece, or with no piece on the game. Null clears the mark.
    Marked { piece: Option<PieceId>, mark: String, value: Value },
    /// Terrain was drawn or changed, or with none removed.
    Terrain { id: TerrainId, terrain: Option<Terrain> },
    /// A turn or a phase began.
    Turn { turn: Turn },
    /// An objective scored.
    Scored { score: Score },
    /// The battle ended; with no winners it is drawn.
    Ended { winners: Vec<SideId> },
    /// An attack was declared along the line `from`, `to`, with these chances of a hit and a kill.
    Attack {
        attacker: PieceId,
        target: Option<PieceId>,
        weapon: String,
        from: Point,
        to: Point,
        distance: Measured,
        p_hit: Option<f64>,
        p_kill: Option<f64>,
    },
    /// Something exploded; `rings` are the radii of its bands, from the inside out.
    Blast { centre: Point, rings: Vec<Inches> },
    /// Dice were rolled. `total` includes the modifiers.
    Rolled { roll: Roll, faces: Vec<u16>, total: i32 },
    /// A throw came in, for the rolls that follow.
    Thrown { dice: Vec<ThrownDie> },
    /// The players answered a question.
    Answered { rule: String, question: Phrase, answer: Answer },
    /// A step of an attack came out so; `word` is shown large at `piece`.
    Outcome { piece: Option<PieceId>, verdict: Verdict, word: String },
    /// The players went ahead despite an objection.
    Waived { objection: Objection },
    /// The players settled the action themselves, with no dice entered.
    MarkedByHand,
    /// A line of the story or, as an `aside`, one for those at the table, such as what to do to a model.
    Said {
        text: Phrase,
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        aside: bool,
    },
}
