//! What the camera asks about the pieces that it follows by their looks. Play goes on whether anyone answers or not.

use rules::{Action, Condition, Order, Phrase, Piece, PieceId, Placement, verbs};
use tabletop::{Point, Presence};

use crate::{Battle, Command, Observation, Suspicion};

/// A doubt about one spot of the table, with the ways to settle it.
#[derive(Clone, Debug, PartialEq)]
pub struct CameraQuestion {
    /// The pieces that it is about.
    pub pieces: Vec<PieceId>,
    /// Where the first of them is thought to be.
    pub at: Point,
    /// The question.
    pub text: Phrase,
    /// Each answer, and what it does.
    pub answers: Vec<(&'static str, Command)>,
}

impl Battle {
    /// The questions that stand, in order of piece.
    pub fn camera_questions(&self) -> Vec<CameraQuestion> {
        let mut questions: Vec<CameraQuestion> = Vec::new();
        for piece in self.game().pieces() {
            if !questions.iter().any(|asked| asked.pieces.contains(&piece.id)) {
                questions.extend(self.question_about(piece));
            }
        }
        questions
    }

    /// Asks no more about a piece until the camera has something new to say of it.
    pub(super) fn dismiss(&mut self, piece: PieceId) {
        self.dismissed.extend(self.untagged.get(&piece).map(|&seen| (piece, seen)));
        self.revision += 1;
    }

    fn question_about(&self, piece: &Piece) -> Option<CameraQuestion> {
        let (id, logged, seen) = (piece.id, piece.placement?, self.open_doubt(piece)?);
        let may_be_dead = self.game().turn().has_begun();
        let dead = ("Dead", Command::Declare(Action::from(Order::new(verbs::KILL).at(id)).anyway()));
        let has_moved_too = |other: &PieceId| {
            let theirs = self.game().piece(*other).and_then(|other| self.open_doubt(other));
            theirs.is_some_and(|theirs| {
                theirs.presence == Presence::Seen && theirs.suspicion == Some(Suspicion::Swapped(id))
            })
        };
        let (mut pieces, right) = (vec![id], Command::Dismiss(id));
        let (text, answers) = match (seen.presence, seen.suspicion) {
            (Presence::Gone, _) => {
                let here = (
                    "Still here",
                    Command::Pin { piece: id, at: Placement::exact(logged.pose.at, logged.pose.heading) },
                );
                if may_be_dead {
                    (format!("{id} is gone. Dead? If it was moved, drag it there."), vec![dead, here])
                } else {
                    (format!("{id} is gone. Drag it to where it stands."), vec![here])
                }
            }
            (_, Some(Suspicion::Toppled)) if may_be_dead && piece.condition == Condition::Standing => {
                (format!("{id} has fallen over. Dead?"), vec![dead, ("Alive", right)])
            }
            (_, Some(Suspicion::Swapped(other))) if has_moved_too(&other) => {
                pieces.push(other);
                let both = Command::All(vec![right, Command::Dismiss(other)]);
                (
                    format!("Is this {id}, or is it {other}?"),
                    vec![("Right as it is", both), ("Swap them", Command::Swap(id, other))],
                )
            }
            (_, Some(Suspicion::Swapped(_) | Suspicion::Elsewhere)) => {
                (format!("Is this {id}? If not, drag it to where it stands."), vec![("Right as it is", right)])
            }
            (_, Some(Suspicion::Toppled) | None) => return None,
        };
        Some(CameraQuestion { pieces, at: seen.placement.pose.at, text: text.into(), answers })
    }

    /// The word on a piece that is followed by its looks, unless the players have had theirs since.
    fn open_doubt(&self, piece: &Piece) -> Option<Observation> {
        let seen =
            self.observation(piece.id).filter(|seen| seen.marker.is_none() && seen.presence != Presence::Remembered)?;
        let gist = |seen: &Observation| (seen.placement, seen.presence, seen.suspicion);
        let is_dismissed = self.dismissed.get(&piece.id).is_some_and(|dismissed| gist(dismissed) == gist(&seen));
        let is_settled = is_dismissed || self.tags().is_pinned(piece.id) || !crate::reconcile::is_followed(piece);
        (!is_settled).then_some(seen)
    }
}
