//! Lettered squares and numbered pieces, so that a remote player can say "7 to F4".

use rules::{Game, Kind};
use tabletop::{Inches, Point};

use super::label::{Label, Rank, Span};
use super::{Colour, Ends, Layer, Livery, Overlay, Pen};

/// A little under a minifig's move. On a large table the squares are multiples of this.
const SQUARE: Inches = Inches(4.0);
const LETTERS: u8 = 26;

impl Overlay {
    /// Squares from A1 at the near-left corner, and on each living piece a number that it keeps all battle.
    pub fn grid(&mut self, game: &Game) -> &mut Self {
        let table = game.settings().table;
        let (width, depth) = (table.width.0, table.depth.0);
        let side = SQUARE.0 * (width.max(depth) / (SQUARE.0 * f64::from(LETTERS))).ceil();
        let starts =
            |length: f64| (0..LETTERS).map(move |at| (at, f64::from(at) * side)).filter(move |&(_, at)| at < length);
        let across = starts(depth).map(|(_, y)| [(0.0, y), (width, y)]);
        for ends in starts(width).map(|(_, x)| [(x, 0.0), (x, depth)]).chain(across) {
            let line = ends.map(|(x, y)| Point::new(x, y, 0.0)).to_vec();
            self.stroke(Layer::Ground, line, Ends::Open, Pen::solid(Colour::WHITE.faded(0.6), 1.2));
        }
        for ((column, x), (row, y)) in starts(width).flat_map(|column| starts(depth).map(move |row| (column, row))) {
            let middle = Point::new(x.midpoint(width.min(x + side)), y.midpoint(depth.min(y + side)), 0.0);
            let name = Span::text(&format!("{}{}", char::from(b'A' + column), row + 1), Colour::WHITE);
            self.labels.push(Label { opacity: 0.65, ..Label::new(middle, Rank::Square, vec![vec![name]]) });
        }
        let numbered = game.pieces().filter(|it| it.is_alive() && it.aboard.is_none() && it.kind != Kind::Object);
        for (piece, at) in numbered.filter_map(|piece| Some((piece, piece.at()?))) {
            let colour = Livery::of(game, piece.side).colour.pale();
            self.say(at, Rank::Number, &piece.id.0.to_string(), colour);
        }
        self
    }
}
