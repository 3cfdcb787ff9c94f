//! Where the battle stands, gathered once for each of its revisions.

use std::collections::BTreeMap;

use battle::{Battle, CameraQuestion, Command, TransactionId, Whereabouts};
use rules::{AvailableOrder, PieceId, Status};
use tabletop::{Point, Sighting};

/// So many lines of the log are always on show.
const RECENT_LINES: usize = 3;

/// What holds for a snapshot whatever is selected.
pub struct BattleSummary {
    pub(crate) status: Status,
    /// What the sides could do.
    pub(crate) offers: Vec<AvailableOrder>,
    /// How each living piece's place is known.
    pub(crate) whereabouts: BTreeMap<PieceId, Whereabouts>,
    /// What the camera suspects, each with the command that says yes.
    pub(crate) hints: Vec<(String, Command)>,
    /// What it asks about the pieces that it follows by their looks.
    pub(crate) questions: Vec<CameraQuestion>,
    /// The tags in view that stand for nobody.
    pub unbound_tags: Vec<Sighting>,
    /// Where a printed blast token lies.
    pub(crate) token: Option<Point>,
    /// The end of the story, oldest first.
    pub recent: Vec<(TransactionId, String)>,
}

impl BattleSummary {
    pub(crate) fn new(battle: &Battle) -> Self {
        let (game, referee) = (battle.game(), battle.referee());
        let told = battle.history().rev().filter(|transaction| transaction.is_told());
        let mut recent: Vec<_> = told.take(RECENT_LINES).map(|told| (told.id, told.story(game))).collect();
        recent.reverse();
        let living = game.pieces().filter(|piece| piece.is_alive());
        Self {
            status: referee.status(game),
            offers: referee.offers(game, None),
            whereabouts: living.map(|piece| (piece.id, battle.whereabouts(piece.id))).collect(),
            hints: battle.hints().into_iter().map(|(question, yes)| (game.say(&question), yes)).collect(),
            questions: battle.camera_questions(),
            unbound_tags: battle.unbound_tags(),
            token: battle.tokens().first().map(|token| {
                let at = token.pose.at;
                Point { x: at.x.rounded(), y: at.y.rounded(), z: at.z.rounded() }
            }),
            recent,
        }
    }

    /// The living pieces whose whereabouts pass `test`.
    pub fn those(&self, test: impl Fn(Whereabouts) -> bool) -> Vec<PieceId> {
        self.whereabouts.iter().filter(|(_, known)| test(**known)).map(|(&piece, _)| piece).collect()
    }

    /// How many living pieces stand by themselves, or should.
    pub fn on_foot(&self) -> usize {
        self.whereabouts.values().filter(|&&known| known != Whereabouts::Aboard).count()
    }

    /// How a piece's place is known. The dead lie where they were put.
    pub fn of(&self, piece: PieceId) -> Whereabouts {
        self.whereabouts.get(&piece).copied().unwrap_or(Whereabouts::Pinned)
    }
}
