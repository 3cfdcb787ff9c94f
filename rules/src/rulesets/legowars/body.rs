//! Pieces as the points and boxes that LEGOWARS measures.

use tabletop::{Degrees, Inches, MINIFIG_HEIGHT, Measured, Outline, Point, Pose, Reach};

use super::Legowars;
use crate::kit::Space;
use crate::model::{Game, Kind, Piece, Placement, Solid, Target};

/// A flyer's box is here, whatever its post measures.
pub(super) const FLYING_HEIGHT: Inches = Inches(6.0);
/// How near a trooper must be to board, mend, work a gun or pick something up.
pub(super) const ARMS_REACH: Inches = Inches(1.0);
/// Bounds are inclusive, so rounding in the last place must not tip one.
pub(super) const SLACK: f64 = 1e-9;

/// A point, or an upright box.
pub(super) struct Body {
    pub(super) pose: Pose,
    pub(super) error: Inches,
    shape: Option<(Outline, Inches)>,
}

/// Whether a distance is at most `limit`, with its leeway.
pub(super) fn within(distance: Measured, limit: Inches) -> bool {
    distance.is_within(limit + Inches(SLACK))
}

/// Whether a range is at most `limit`, or too close to call, which is settled when the shot is made.
pub(super) fn may_be_within(distance: Measured, limit: Inches) -> bool {
    distance.reach(limit + Inches(SLACK)) != Reach::Beyond
}

impl Body {
    pub(super) fn point(at: Point, error: Inches) -> Self {
        Self { pose: Pose { at, heading: Degrees(0.0) }, error, shape: None }
    }

    pub(super) fn of(piece: &Piece) -> Option<Self> {
        let Placement { mut pose, error } = piece.placement?;
        if piece.kind == Kind::Flyer {
            pose.at.z = FLYING_HEIGHT;
        }
        Some(Self { pose, error, shape: piece.footprint.map(|footprint| (footprint.outline(pose), footprint.height)) })
    }

    pub(super) fn of_solid(solid: &Solid) -> Self {
        let centre = solid.outline.centre().at_height(solid.bottom);
        Self { shape: Some((solid.outline.clone(), solid.top - solid.bottom)), ..Self::point(centre, Inches::ZERO) }
    }

    pub(super) fn of_target(game: &Game, target: Target) -> Option<Self> {
        match target {
            Target::Piece(id) => Self::of(game.piece(id)?),
            Target::Spot(at) => Some(Self::point(at, Inches::ZERO)),
            Target::Terrain(id) => game.terrain().get(&id).map(|terrain| Self {
                shape: Some((terrain.outline.clone(), terrain.height)),
                ..Self::point(terrain.outline.centre().at_height(Inches::ZERO), Inches::ZERO)
            }),
        }
    }

    pub(super) fn at(&self) -> Point {
        self.pose.at
    }

    pub(super) fn top(&self) -> Inches {
        self.at().z + self.shape.as_ref().map_or(MINIFIG_HEIGHT, |shape| shape.1)
    }

    pub(super) fn outline(&self) -> Option<&Outline> {
        self.shape.as_ref().map(|shape| &shape.0)
    }

    /// The corners of its footprint, or its one point.
    pub(super) fn corners(&self) -> &[Point] {
        self.outline().map_or(std::slice::from_ref(&self.pose.at), |outline| &outline.0)
    }

    pub(super) fn nearest(&self, from: Point) -> Point {
        let z = from.z.max(self.at().z).min(self.top());
        self.outline().map_or(self.at(), |outline| outline.nearest(from).at_height(z))
    }

    /// The distance from the point of `other` to this.
    pub(super) fn distance_from(&self, other: &Self) -> Measured {
        Measured {
            value: other.at().distance(self.nearest(other.at())),
            error: Inches(self.error.0.hypot(other.error.0)),
        }
    }

    /// Whether any part of it lies within `half_angle` of the way that `from` faces, as seen from above.
    pub(super) fn is_in_arc(&self, from: Pose, half_angle: Degrees) -> bool {
        let is_ahead = |at: &Point| from.bearing(*at).0 <= half_angle.0 + SLACK || from.at.plan_distance(*at).0 < SLACK;
        let far = from.at.stepped(from.heading, Inches(1e5));
        self.corners().iter().any(is_ahead) || self.outline().is_some_and(|outline| outline.meets(from.at, far))
    }

    /// The point of `path` that comes nearest to it as seen from above, and how near.
    pub(super) fn closest_on(&self, path: &[Point]) -> Option<(Point, Inches)> {
        let legs = path.windows(2).flat_map(|leg| {
            let crossing = self.outline().and_then(|outline| outline.crossings(leg[0], leg[1]).next());
            let abreast = self.corners().iter().map(|corner| corner.nearest_on(leg[0], leg[1]));
            abreast.chain(crossing.map(|share| leg[0].towards(leg[1], share)))
        });
        let gaps = path.iter().copied().chain(legs).map(|at| (at, at.plan_distance(self.nearest(at))));
        gaps.min_by(|a, b| a.1.0.total_cmp(&b.1.0))
    }

    /// How far a box of this `length` and `width` goes straight ahead from `start` before it touches this.
    /// It is negative if they overlap already, and none if the box would pass by or has it behind.
    pub(super) fn run_from(&self, start: Pose, length: Inches, width: Inches) -> Option<Inches> {
        let (sin, cos) = start.heading.radians().sin_cos();
        let local = |at: &Point| {
            let (x, y) = ((at.x - start.at.x).0, (at.y - start.at.y).0);
            (x * cos + y * sin, y * cos - x * sin)
        };
        let (corners, half) = (self.corners(), width.0 / 2.0 + SLACK);
        let inside = corners.iter().map(local).filter(|corner| corner.1.abs() <= half).map(|corner| corner.0);
        let edges = corners.iter().zip(corners.iter().cycle().skip(1)).map(|(a, b)| (local(a), local(b)));
        let crossings = edges.flat_map(|(a, b)| {
            let shares = [-half, half].map(|rail| (rail - a.1) / (b.1 - a.1));
            shares.into_iter().filter(|share| (0.0..=1.0).contains(share)).map(move |share| a.0 + (b.0 - a.0) * share)
        });
        inside.chain(crossings).filter(|&ahead| ahead >= 0.0).reduce(f64::min).map(|ahead| Inches(ahead) - length / 2.0)
    }
}

impl Legowars {
    /// Whether `piece` is aboard `other`, or within arm's reach of its point or its box with no wall between.
    pub(super) fn is_beside(&self, game: &Game, piece: &Piece, other: &Piece) -> bool {
        let gap = Body::of(other).zip(Body::of(piece)).map(|(theirs, own)| theirs.distance_from(&own));
        let is_near = gap.is_some_and(|gap| within(gap, piece.touching_distance(other, ARMS_REACH)));
        piece.aboard == Some(other.id) || (is_near && Space::new(game, self).barrier_between(piece, other).is_none())
    }
}
