//! The way that a move order takes.

use tabletop::{Inches, Measured, Point};

use crate::kit::Resolver;
use crate::model::{Event, Order, Piece, Placement, Target};

/// Limits are inclusive, so rounding in the last place must not tip one.
const ROUNDING: Inches = Inches(1e-6);
/// Lengths are shown in tenths, so an excess below this cannot be told.
const UNSHOWN: Inches = Inches(0.05);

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

    /// How wrong the camera may be about its length.
    pub(crate) fn error(&self, piece: &Piece) -> Inches {
        Inches(piece.placement.map_or(0.0, |from| from.error.0).hypot(self.to.error.0))
    }

    /// By how much it goes beyond `left`, if by more than its leeway.
    pub(crate) fn excess(&self, piece: &Piece, left: Inches) -> Option<Inches> {
        let length = Measured { value: self.length(), error: self.error(piece) };
        (!length.is_within(left + ROUNDING)).then(|| length.value - left)
    }

    /// Logs that `piece` has moved so, and has then `used` so much of its `allowance`. Leeway is never silent.
    pub(crate) fn record(&self, resolver: &mut Resolver<'_>, piece: &Piece, used: Inches, allowance: Option<Inches>) {
        resolver.emit(Event::Moved { piece: piece.id, path: self.path.clone(), to: self.to, used, allowance });
        let used = Measured { value: used, error: self.error(piece) };
        if let Some(allowance) = allowance
            && used.value > allowance + UNSHOWN
            && used.is_within(allowance + ROUNDING)
        {
            resolver.say_aside(format!("{}, so the move stands.", resolver.too_close_to_call(used, allowance)));
        }
    }
}
