//! Where a missed throw, drop or launch comes down (T-6.4).

use tabletop::{Degrees, Inches, Point};

use super::{Attack, Mode};
use crate::kit::Pausable;
use crate::model::{Answer, Form, Guide, Phrase, Question, Role, Shape, SideId};
use crate::rulesets::tome::context::{Span, WriteContext};
use crate::rulesets::tome::rolls::HitResult;

/// The spots that the defender may pick: an arc about the target, centred on the way back to the thrower.
struct Arc {
    centre: Point,
    radius: Inches,
    back: Degrees,
    half_angle: Degrees,
}

impl Arc {
    fn new(from: Point, to: Point, range: Inches, off: Inches) -> Self {
        let (apart, range) = (from.plan_distance(to).0, range.0);
        // With no spot in range at that distance, it lands as far from the target as the range allows.
        let radius = off.0.min(apart + range);
        let cosine = (apart * apart + radius * radius - range * range) / (2.0 * apart * radius);
        let half_angle =
            if cosine.is_nan() { Degrees(180.0) } else { Degrees::from_radians(cosine.clamp(-1.0, 1.0).acos()) };
        Self { centre: to, radius: Inches(radius), back: to.heading_to(from), half_angle }
    }

    fn at(&self, turn: Degrees) -> Point {
        self.centre.stepped(self.back + turn, self.radius)
    }

    fn nearest(&self, spot: Point) -> Point {
        let turn = (self.centre.heading_to(spot) - self.back + Degrees(180.0)).normalised() - Degrees(180.0);
        self.at(Degrees(turn.0.max(-self.half_angle.0).min(self.half_angle.0)))
    }

    fn guide(&self) -> Guide {
        let path = (-24..=24).map(|step| self.at(self.half_angle * (f64::from(step) / 24.0))).collect();
        Guide::new(Role::Zone, Shape::Path(path), format!("lands {} off", self.radius))
    }
}

impl Attack<'_> {
    /// The side that defends a spot on the ground.
    fn nearest_enemy(&self, spot: Point) -> Option<SideId> {
        let (game, own) = (self.act.game, self.act.actor.side);
        let enemies = game.pieces().filter(|piece| piece.is_alive() && !game.are_allies(own, piece.side));
        let distances = enemies.filter_map(|piece| Some((piece.side?, piece.at()?.distance(spot))));
        distances.min_by(|a, b| a.1.0.total_cmp(&b.1.0)).map(|(side, _)| side)
    }

    fn arc(&self, off: i32) -> Arc {
        Arc::new(self.span.from, self.span.to, self.limit.unwrap_or_default(), Inches(off.into()))
    }

    /// How far a throw flies whose range roll fell so far short.
    fn short_throw(&self, by: i32) -> Inches {
        let need = self.aiming().range_roll.map_or(0, |(_, need)| need);
        Inches((f64::from(need - by) - self.burden()).max(0.0))
    }

    /// Where it comes down unless the defender picks another spot.
    pub(super) fn usual_landing(&self, result: HitResult) -> Point {
        let Span { from, to, length } = self.span;
        match result {
            HitResult::Hit => to,
            HitResult::Miss { by, .. } => self.arc(by).at(Degrees(0.0)),
            HitResult::Short { by } => from.towards(to, (self.short_throw(by).0 / length.value.0.max(0.01)).min(1.0)),
        }
    }

    pub(super) fn scatter(&self, result: HitResult, play: &mut WriteContext<'_, '_>) -> Pausable<Point> {
        let (to, weapon) = (self.span.to, Phrase::escape(&self.name()));
        if let HitResult::Short { by } = result {
            play.say(format!("The {weapon} flies only {}.", self.short_throw(by)));
        }
        let HitResult::Miss { by, .. } = result else { return Ok(self.usual_landing(result)) };
        let arc = self.arc(by);
        let thing = if self.mode == Mode::Lob { "payload" } else { &weapon };
        let text = format!("The {thing} lands {} from its mark. Where? The defender picks.", arc.radius);
        let question = Question::new("T-6.4", text, Form::Spot, Answer::Spot(arc.at(Degrees(0.0))));
        let side = self.victim.and_then(|victim| victim.side).or_else(|| self.nearest_enemy(to));
        let picked = play.ask(Question { side, guides: vec![arc.guide()], ..question })?;
        play.say(format!("It lands {} off.", arc.radius));
        Ok(if let Answer::Spot(spot) = picked { arc.nearest(spot) } else { to })
    }
}
