//! What the camera suspects but only the players can say: who has got into a vehicle, and who has got out.

use rules::{Action, Kind, Order, Phrase, Piece, verbs};
use tabletop::Inches;

use crate::{Battle, Command, Whereabouts};

/// A figure that vanishes this near a vehicle or building may have got in. More asks about every figure that is lifted.
const BOARDING_DISTANCE: Inches = Inches(3.0);

impl Battle {
    /// Each suspicion as a question, with the command that says yes.
    pub fn hints(&self) -> Vec<(Phrase, Command)> {
        let can_carry = |piece: &&Piece| matches!(piece.kind, Kind::Vehicle | Kind::Flyer | Kind::Building);
        let mut hints = Vec::new();
        for carrier in self.game().pieces().filter(can_carry).filter(|piece| piece.is_alive()) {
            let suspicions = [(self.boarding(carrier), "vanished", "aboard"), (self.leaving(carrier), "seen", "out")];
            for (orders, evidence, guess) in suspicions {
                if !orders.is_empty() {
                    let question = format!("{} {evidence} beside {}: {guess}?", orders.len(), carrier.id);
                    hints.push((question.into(), Command::Declare(Action::from(orders).anyway())));
                }
            }
        }
        hints
    }

    fn boarding(&self, carrier: &Piece) -> Vec<Order> {
        let vanished = self.game().pieces().filter(|piece| {
            piece.kind == Kind::Figure
                && self.whereabouts(piece.id) == Whereabouts::Lifted(None)
                && piece.distance_to(carrier).is_some_and(|gap| gap.value <= BOARDING_DISTANCE)
        });
        vanished.map(|piece| Order::new(verbs::BOARD).by(piece.id).at(carrier.id)).collect()
    }

    fn leaving(&self, carrier: &Piece) -> Vec<Order> {
        let outside = |piece: &Piece| {
            let to = self.resting_place(piece.id)?;
            let gap = carrier.nearest(to.pose.at)?.plan_distance(to.pose.at);
            let is_beside = gap > Inches::ZERO && gap <= BOARDING_DISTANCE;
            (piece.is_alive() && is_beside).then(|| Order::new(verbs::LEAVE).by(piece.id).to(to))
        };
        self.game().aboard(carrier.id).filter_map(outside).collect()
    }
}
