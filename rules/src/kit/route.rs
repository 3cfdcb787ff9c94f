//! The way that a move order takes.

use tabletop::{Inches, Measured, Point};

use crate::kit::{Resolver, targeting};
use crate::model::{Event, Game, Order, Piece, Placement, Target};

/// Limits are inclusive, so rounding in the last place must not tip one.
const ROUNDING: Inches = Inches(1e-6);
/// Lengths are shown in tenths, so an excess below this cannot be told.
const UNSHOWN: Inches = Inches(0.05);

/// A move from where a piece stands, by any waypoints, to where it ends.
#[derive(Clone)]
pub(crate) struct Route {
    /// Every point in order, both ends included.
    pub(crate) path: Vec<Point>,
    pub(crate) to: Placement,
    /// What it goes round, where that was worked out for it.
    pub(crate) avoided: Option<Target>,
}

impl Route {
    pub(crate) fn new(path: Vec<Point>, to: Placement) -> Self {
        Self { path, to, avoided: None }
    }

    /// The route of `order`, which ends at its `to` or else at the spot that it is aimed at.
    pub(crate) fn of(piece: &Piece, order: &Order) -> Option<Self> {
        let heading = piece.placement.map(|placement| placement.pose.heading).unwrap_or_default();
        let to = match (order.to, order.target) {
            (Some(to), _) => to,
            (None, Some(Target::Spot(spot))) => Placement::exact(spot, heading),
            _ => return None,
        };
        Some(Self::new(piece.at().into_iter().chain(order.via.iter().copied()).chain([to.pose.at]).collect(), to))
    }

    pub(crate) fn legs(&self) -> impl Iterator<Item = (Point, Point)> + '_ {
        self.path.windows(2).map(|leg| (leg[0], leg[1]))
    }

    pub(crate) fn length(&self) -> Inches {
        self.legs().map(|(start, end)| start.distance(end)).sum()
    }

    /// Turns the piece to face the way that it last went, if it was to face along the straight line.
    pub(crate) fn facing_onward(mut self) -> Self {
        if let (Some(_), [start, .., last, end]) = (self.avoided, self.path.as_slice())
            && self.to.error == Inches::ZERO
            && self.to.pose.heading.away_from(start.heading_to(*end)).0 < ROUNDING.0
        {
            self.to.pose.heading = last.heading_to(*end);
        }
        self
    }

    /// Whether it takes a piece from the table to beyond its edge. A rider may start from a hull that overhangs.
    pub(crate) fn leaves_table(&self, game: &Game, piece: &Piece) -> bool {
        let is_on = |&spot: &Point| game.settings().table.reaches(spot, Measured::leeway(self.to.error) + ROUNDING);
        piece.at().as_ref().is_some_and(is_on) && !self.path.iter().skip(1).all(is_on)
    }

    /// The words for being `excess` too long: `7.2 in too far, going round Wall`.
    pub(crate) fn too_far(&self, game: &Game, excess: Inches) -> String {
        let round = self.avoided.map(|target| format!(", going round {}", targeting::name(game, target)));
        format!("{} too far{}", game.settings().length(excess), round.unwrap_or_default())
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
