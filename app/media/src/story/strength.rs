//! How much of a side is left, in points or in pieces.

use rules::{Game, SideId};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Strength {
    pub(crate) left: f64,
    pub(crate) whole: f64,
}

impl Strength {
    /// In points, or in pieces where the battle is played without points.
    pub(crate) fn of(game: &Game, side: SideId) -> Self {
        if !is_priced(game) {
            let (left, all) = game.head_count(side);
            return Self { left: left as f64, whole: all as f64 };
        }
        let pieces = || game.pieces().filter(|piece| piece.side == Some(side));
        let left = pieces().filter(|piece| piece.is_alive()).map(|piece| piece.cost).sum();
        Self { left, whole: pieces().map(|piece| piece.cost).sum() }
    }

    pub(crate) fn unit(game: &Game) -> &'static str {
        if is_priced(game) { "points" } else { "pieces" }
    }
}

fn is_priced(game: &Game) -> bool {
    game.pieces().any(|piece| piece.cost > 0.0)
}

/// A number of points, to a tenth at most.
pub(crate) fn points(value: f64) -> String {
    ((value * 10.0).round() / 10.0 + 0.0).to_string()
}
