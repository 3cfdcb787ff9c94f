//! The ground that a piece can reach, which water, rough going and slopes each give a limit of their own.

use tabletop::{Inches, Point};

use super::context::{ReadContext, heading};
use super::marks::{GOING, Going, MOVED};
use super::terrain_cost::{Care, HIGH, SLOPE};
use crate::model::{Guide, Kind, Matter, Piece, Region, Role, Shape, Solid};

pub(super) fn guide(view: ReadContext<'_>, piece: &Piece) -> Option<Guide> {
    let (left, centre) = (view.shown_move(piece).filter(|&left| left > Inches::ZERO)?, piece.at()?);
    let label = format!("move {left}");
    if let Some((_, true)) = view.runaway(piece) {
        return Some(Guide::new(
            Role::Move,
            Shape::Arrow { from: centre, to: centre.stepped(heading(piece), left) },
            label,
        ));
    }
    let reach = Reach::new(view, piece, centre, left);
    if reach.levels.is_empty() && !reach.has_slow_ground {
        return view.mover(piece, None, Care::Hasty).guide(left, label);
    }
    Some(Guide::new(Role::Move, Shape::Ground(reach.ground(), centre.z), label))
}

struct Reach<'a> {
    view: ReadContext<'a>,
    piece: &'a Piece,
    left: Inches,
    /// The ground that it has crossed already in this turn.
    going: Going,
    feet: Inches,
    /// The hills within reach, and whatever it stands on.
    levels: Vec<&'a Solid>,
    has_slow_ground: bool,
    is_wet: bool,
}

impl<'a> Reach<'a> {
    fn new(view: ReadContext<'a>, piece: &'a Piece, centre: Point, left: Inches) -> Self {
        let is_hindered = !view.is_airborne(piece) && !view.rules.edition.is_acrobat(view.profile(piece));
        let (feet, near) = (view.space().footing(centre), view.space().solids.near(centre, left * 1.5));
        let near: Vec<&Solid> = near.filter(|solid| is_hindered && solid.target != piece.id.into()).collect();
        let is_underfoot = |solid: &Solid| solid.is_firm() && !solid.rises_above(feet) && solid.covers(centre);
        let is_slow = |solid: &&Solid| view.is_slow_going(piece, solid, solid.top - feet);
        Self {
            view,
            piece,
            left,
            going: if piece.side == view.game.turn().side { piece.marks.get(&GOING) } else { Going::default() },
            feet,
            levels: near.iter().copied().filter(|solid| solid.matter == Matter::Hill || is_underfoot(solid)).collect(),
            has_slow_ground: near.iter().any(is_slow),
            is_wet: near.iter().any(|solid| solid.matter == Matter::Water && solid.covers(centre)),
        }
    }

    fn ground(&self) -> Region {
        let tops = |test: &dyn Fn(Inches) -> bool| {
            Region::under(self.levels.iter().filter(|solid| test(solid.top - self.feet)).map(|solid| &solid.outline))
        };
        let (higher, level) = (tops(&|rise| rise >= SLOPE), tops(&|rise| rise.abs() < SLOPE));
        let mut ground = self.at_slope(self.going.slope, Inches::ZERO);
        if self.feet >= SLOPE && !self.levels.is_empty() {
            let is_on_a_hill = self.piece.at().is_some_and(|at| self.view.space().hill_at(at).is_some());
            let climb =
                if self.piece.kind == Kind::Figure && self.feet > HIGH { self.feet * 2.0 } else { Inches::ZERO };
            let below =
                if is_on_a_hill { self.at_slope(-1, Inches::ZERO) } else { self.at_slope(self.going.slope, climb) };
            ground = ground.within(&level).with(&below.without(&level));
        }
        match higher == Region::default() {
            true => ground,
            false => ground.without(&higher).with(&self.at_slope(1, Inches::ZERO).within(&higher)),
        }
    }

    /// As far as it gets by keeping off slow ground, and as far as it gets by crossing it.
    fn at_slope(&self, slope: i8, climb: Inches) -> Region {
        let allowance = |going| self.view.allowance_for(self.piece, going, Inches::ZERO);
        let moved =
            if self.piece.side == self.view.game.turn().side { self.piece.marks.get(&MOVED) } else { Inches::ZERO };
        let ground = |going: Going, care| {
            let share = allowance(going).0 / allowance(self.going).0.max(f64::EPSILON);
            let left = (self.left + moved) * share - moved - climb;
            if left > Inches::ZERO { self.view.mover(self.piece, None, care).ground(left) } else { Region::default() }
        };
        let (dry, wet) = (Going { slope, ..self.going }, Going { slope, water: true, ..self.going });
        match (self.has_slow_ground, self.is_wet) {
            (false, _) => ground(dry, Care::Hasty),
            (true, true) => ground(wet, Care::Hasty),
            (true, false) => ground(dry, Care::Wary).with(&ground(wet, Care::Hasty)),
        }
    }
}
