//! Where the battle stands, gathered once for each of its revisions.

use std::collections::BTreeMap;

use battle::{Battle, Command, TransactionId, Whereabouts};
use rules::{Offer, PieceId, Status};
use tabletop::{Point, Sighting};

/// So many lines of the log are always on show.
const RECENT_LINES: usize = 3;

pub(super) struct Standing {
    pub(super) status: Status,
    /// What the sides could do.
    pub(super) offers: Vec<Offer>,
    /// How each living piece's place is known.
    pub(super) whereabouts: BTreeMap<PieceId, Whereabouts>,
    /// What the camera suspects, each with the command that says yes.
    pub(super) hints: Vec<(String, Command)>,
    pub(super) strangers: Vec<Sighting>,
    /// Where a printed blast token lies.
    pub(super) token: Option<Point>,
    /// The end of the story, oldest first.
    pub(super) recent: Vec<(TransactionId, String)>,
}

impl Standing {
    pub(super) fn new(battle: &Battle) -> Self {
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
            strangers: battle.strangers(),
            token: battle.tokens().first().map(|token| {
                let at = token.pose.at;
                Point { x: at.x.rounded(), y: at.y.rounded(), z: at.z.rounded() }
            }),
            recent,
        }
    }

    /// The living pieces whose whereabouts pass `test`.
    pub(super) fn those(&self, test: impl Fn(Whereabouts) -> bool) -> Vec<PieceId> {
        self.whereabouts.iter().filter(|(_, known)| test(**known)).map(|(&piece, _)| piece).collect()
    }

    /// How many living pieces stand by themselves, or should.
    pub(super) fn on_foot(&self) -> usize {
        self.whereabouts.values().filter(|&&known| known != Whereabouts::Aboard).count()
    }

    pub(super) fn of(&self, piece: PieceId) -> Whereabouts {
        self.whereabouts.get(&piece).copied().unwrap_or(Whereabouts::Pinned)
    }
}
