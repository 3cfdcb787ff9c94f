//! The way that a move order takes.

use tabletop::{Inches, Point};

use crate::{Event, Order, Piece, Placement, Target};

/// A move from where a piece stands, by any waypoints, to where it ends.
pub(crate) struct Route {
    /// Every point in order, both ends included.
    pub(crate) path: Vec<Point>,
    pub(crate) to: Placement,
}

impl Route {
    /// The route of `order`, which ends at its `to` or else at the spot that it is aimed at.
    pub(crate) fn of(piece: &Piece, order: &Order) -> Option<Self> {
        let heading = piece.placement.map(|placement| placement.pose.heading).unwrap_or_default();
        let to = match (order.to, order.target) {
            (Some(to), _) => to,
            (None, Some(Target::Spot(spot))) => Placement::exact(spot, heading),
            _ => return None,
        };
        Some(Self { path: piece.at().into_iter().chain(order.via.iter().copied()).chain([to.pose.at]).collect(), to })
    }

    pub(crate) fn legs(&self) -> impl Iterator<Item = (Point, Point)> + '_ {
        self.path.windows(2).map(|leg| (leg[0], leg[1]))
    }

    pub(crate) fn length(&self) -> Inches {
        self.legs().map(|(start, end)| start.distance(end)).sum()
    }

    /// By how much it goes beyond `left`, if by more than the camera could be wrong.
    pub(crate) fn excess(&self, piece: &Piece, left: Inches) -> Option<Inches> {
        let doubt = piece.placement.map_or(0.0, |from| from.error.0).hypot(self.to.error.0);
        Some(self.length() - left).filter(|excess| excess.0 > doubt + 1e-6)
    }

    /// The event for `piece` having moved so, and having then `used` so much of its `allowance`.
    pub(crate) fn event(&self, piece: &Piece, used: Inches, allowance: Option<Inches>) -> Event {
        Event::Moved { piece: piece.id, path: self.path.clone(), to: self.to, used, allowance }
    }
}
