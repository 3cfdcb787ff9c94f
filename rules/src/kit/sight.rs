//! What one piece sees of another, and which walls lie between two points.
//!
//! Terrain and standing buildings are prisms. A line of sight runs from the looker's eye to each of a few upright
//! columns of the target, and every prism that it crosses raises the height below which that column is hidden.

use std::sync::{Arc, OnceLock};

use strum::{AsRefStr, EnumString, VariantNames};
use tabletop::{Inches, MINIFIG_HEIGHT, Outline, Point};

use crate::model::{Field, Game, Ground, Input, Order, Piece, Read, Target, options};

const FIGURE_HALF_WIDTH: Inches = Inches(0.3);
const EYE_HEIGHT: Inches = Inches(1.3);
/// Hiding no more than this share of a target's height gives it no cover.
const ANKLES: f64 = 0.2;
/// A looker sees through a hedge that is this near.
const ARMS_LENGTH: Inches = Inches(1.0);
/// Feet this close under a prism's top stand on it, not in it.
const ROOF_TOLERANCE: Inches = Inches(0.3);

/// How much of a target can be seen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, AsRefStr, EnumString, VariantNames)]
#[strum(serialize_all = "kebab-case")]
pub(crate) enum Sight {
    Clear,
    Cover,
    Blocked,
}

/// Something solid between two points.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Wall {
    /// The terrain feature or the building.
    pub(crate) target: Target,
    /// Where the line first meets it.
    pub(crate) at: Point,
}

/// Every prism of a game, worked out when it is first needed. Being derived, it is no part of a game's equality.
#[derive(Clone, Debug, Default)]
pub(crate) struct Skyline(Arc<OnceLock<Prisms>>);

#[derive(Debug)]
struct Prisms {
    /// The hills come first.
    all: Vec<Prism>,
    /// A circle around each, so that a line rules most of them out at a glance.
    circles: Vec<(Point, Inches)>,
}

#[derive(Debug)]
struct Prism {
    target: Target,
    ground: Ground,
    outline: Outline,
    top: Inches,
}

/// What is looked at: upright columns of one height, all within `radius` of `feet`.
struct Silhouette {
    feet: Point,
    height: Inches,
    radius: Inches,
    columns: Vec<Point>,
}

impl Sight {
    /// What the players said of an order's target, or else the proposal. With nothing to go by it is clear.
    pub(crate) fn of(game: &Game, order: &Order) -> Self {
        Self::said(order).or_else(|| Self::proposed(game, order)).unwrap_or(Self::Clear)
    }

    /// What the players said of an order's target, if anything.
    pub(crate) fn said(order: &Order) -> Option<Self> {
        order.options.choice(options::SIGHT)
    }

    /// What `looker` sees of `target`. Pieces that are off the table hide nothing.
    pub(crate) fn between(game: &Game, looker: &Piece, target: &Piece) -> Self {
        let (Some(from), Some(feet)) = (looker.at(), target.at()) else { return Self::Clear };
        let silhouette = match (target.footprint, target.outline()) {
            (Some(footprint), Some(Outline(mut columns))) => {
                columns.push(feet);
                let radius = Inches(footprint.length.0.hypot(footprint.width.0) / 2.0);
                Silhouette { feet, height: footprint.height, radius, columns }
            }
            _ => Silhouette::figure(from, feet),
        };
        look(game, looker, &silhouette, Some(target.id.into()))
    }

    /// The card's field for overruling this.
    pub(crate) fn field(self) -> Field {
        Field::new(options::SIGHT, "Sight", Input::one_of(Self::VARIANTS), self.as_ref())
            .help("Proposed from the terrain that is drawn. Crouch and look if in doubt.")
    }

    fn proposed(game: &Game, order: &Order) -> Option<Self> {
        let looker = game.piece(order.actor?)?;
        let from = looker.at()?;
        let (feet, own) = match order.target? {
            Target::Piece(id) => return Some(Self::between(game, looker, game.piece(id)?)),
            Target::Spot(spot) => (spot, None),
            Target::Terrain(id) => (game.terrain().get(&id)?.outline.nearest(from), Some(id.into())),
        };
        Some(look(game, looker, &Silhouette::figure(from, feet), own))
    }
}

impl PartialEq for Skyline {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Prisms {
    fn of(game: &Game) -> &Self {
        game.skyline.0.get_or_init(|| {
            let drawn = game.terrain().iter().filter(|(_, feature)| feature.ground != Ground::Water);
            let drawn = drawn.map(|(&id, feature)| Prism {
                target: id.into(),
                ground: feature.ground,
                outline: feature.outline.clone(),
                top: feature.height,
            });
            let built = game.buildings().filter(|building| building.is_alive()).filter_map(|building| {
                let (outline, top) = (building.outline()?, building.at()?.z + building.footprint?.height);
                Some(Prism { target: building.id.into(), ground: Ground::Building, outline, top })
            });
            let mut all: Vec<Prism> = drawn.chain(built).collect();
            all.sort_by_key(|prism| prism.ground != Ground::Hill);
            Self { circles: all.iter().map(Prism::circle).collect(), all }
        })
    }
}

impl Silhouette {
    fn figure(seen_from: Point, feet: Point) -> Self {
        let across = FIGURE_HALF_WIDTH.0 / seen_from.plan_distance(feet).0.max(f64::EPSILON);
        let (x, y) = ((seen_from.y - feet.y) * across, (feet.x - seen_from.x) * across);
        let columns = [0.0, 1.0, -1.0].map(|side| Point { x: feet.x + x * side, y: feet.y + y * side, ..feet });
        Self { feet, height: MINIFIG_HEIGHT, radius: FIGURE_HALF_WIDTH, columns: columns.into() }
    }
}

impl Prism {
    fn circle(&self) -> (Point, Inches) {
        let centre = self.outline.centre();
        (centre, self.outline.0.iter().map(|&corner| centre.plan_distance(corner)).fold(Inches::ZERO, Inches::max))
    }

    fn is_solid(&self) -> bool {
        matches!(self.ground, Ground::Wall | Ground::Building | Ground::Hill)
    }

    /// The height at `column` below which this hides it from `eye`.
    fn horizon(&self, eye: Point, column: Point) -> Option<Inches> {
        let is_seen_through = |share: f64| !self.is_solid() && eye.plan_distance(column) * share <= ARMS_LENGTH;
        let shares = self.outline.crossings(eye, column).filter(|&share| share > 0.0 && !is_seen_through(share));
        shares.map(|share| eye.z + (self.top - eye.z) / share).reduce(Inches::max)
    }
}

fn look(game: &Game, looker: &Piece, target: &Silhouette, own: Option<Target>) -> Sight {
    let Some(from) = looker.at() else { return Sight::Clear };
    let rise = looker.footprint.map_or(EYE_HEIGHT, |footprint| footprint.height.max(EYE_HEIGHT));
    let eye = from.at_height(level(game, from) + rise);
    let feet = level(game, target.feet);
    let (mut covered, mut hidden) = (false, 0_u8);
    let all_columns = (1 << target.columns.len()) - 1;
    prisms_near(game, eye, target.feet, target.radius, |prism| {
        // Whoever is in or on something looks out from its window or its edge.
        if hidden == all_columns || Some(prism.target) == own || prism.outline.contains(eye) {
            return;
        }
        if prism.outline.contains(target.feet) {
            covered |= feet + ROOF_TOLERANCE < prism.top;
            return;
        }
        for (index, &column) in target.columns.iter().enumerate() {
            let Some(horizon) = prism.horizon(eye, column) else { continue };
            covered |= horizon > feet + target.height * ANKLES;
            hidden |= u8::from(prism.is_solid() && horizon >= feet + target.height) << index;
        }
    });
    match (hidden == all_columns, covered) {
        (true, _) => Sight::Blocked,
        (false, true) => Sight::Cover,
        (false, false) => Sight::Clear,
    }
}

/// The height of feet at `spot`: a piece put on a hill by hand stands on it, whatever height it was given.
fn level(game: &Game, spot: Point) -> Inches {
    let hills = Prisms::of(game).all.iter().take_while(|prism| prism.ground == Ground::Hill);
    hills.filter(|hill| hill.outline.contains(spot)).map(|hill| hill.top).fold(spot.z, Inches::max)
}

/// The walls and buildings that the straight line from `from` to `to` passes through, nearest first.
pub(crate) fn walls_between(game: &Game, from: Point, to: Point) -> Vec<Wall> {
    let mut walls = Vec::new();
    prisms_near(game, from, to, Inches::ZERO, |prism| {
        // A line that only starts or ends on a face, as a blast against a wall does, passes through nothing there.
        let shares = prism.outline.crossings(from, to).filter(|share| (1e-6..1.0 - 1e-6).contains(share));
        let first = shares.filter(|&share| from.towards(to, share).z + ROOF_TOLERANCE < prism.top).reduce(f64::min);
        if let (Some(share), Ground::Wall | Ground::Building) = (first, prism.ground) {
            walls.push(Wall { target: prism.target, at: from.towards(to, share) });
        }
    });
    walls.sort_by(|a, b| from.distance(a.at).0.total_cmp(&from.distance(b.at).0));
    walls
}

/// Visits every prism that may come within `margin` of the line, and few others.
fn prisms_near(game: &Game, from: Point, to: Point, margin: Inches, mut visit: impl FnMut(&Prism)) {
    let length = from.plan_distance(to).0;
    let (x, y) = if length > 0.0 { ((to.x - from.x).0 / length, (to.y - from.y).0 / length) } else { (1.0, 0.0) };
    // One bit for each side of the line's box that a point lies beyond; corners that share a bit rule a prism out.
    let beyond = |point: &Point, margin: f64| {
        let (dx, dy) = (point.x.0 - from.x.0, point.y.0 - from.y.0);
        let (along, across) = (dx * x + dy * y, dy * x - dx * y);
        u8::from(across > margin)
            | u8::from(across < -margin) << 1
            | u8::from(along < -margin) << 2
            | u8::from(along > length + margin) << 3
    };
    let Prisms { all, circles } = Prisms::of(game);
    for ((centre, radius), prism) in circles.iter().zip(all) {
        let is_beside =
            || prism.outline.0.iter().fold(u8::MAX, |shared, corner| shared & beyond(corner, margin.0)) != 0;
        if beyond(centre, margin.0 + radius.0) == 0 && !is_beside() {
            visit(prism);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Bench;

    /// What Ann at 2, 10 sees of Bob at 20, 10 after these orders.
    fn seen(orders: &str) -> Sight {
        let bench = Bench::new("freeplay", &format!("spawn Ann at 2,10\nspawn Bob at 20,10\n{orders}"));
        Sight::between(&bench.game, bench.piece("Ann"), bench.piece("Bob"))
    }

    #[test]
    fn a_wall_hides_by_its_height_and_how_much_of_the_target_it_spans() {
        assert_eq!(seen(""), Sight::Clear);
        assert_eq!(seen("terrain wall from 18,5 to 18,15 height 3"), Sight::Blocked);
        assert_eq!(seen("terrain wall from 19,5 to 19,15 height 0.8"), Sight::Cover);
        assert_eq!(seen("terrain wall from 3,5 to 3,15 height 0.8"), Sight::Clear);
        assert_eq!(seen("terrain wall from 18,5 to 18,10.1 height 3"), Sight::Cover);
        assert_eq!(seen("terrain wall from 22,5 to 22,15 height 3"), Sight::Clear);
    }

    #[test]
    fn height_sees_over_a_wall() {
        let wall = "terrain wall from 8,5 to 8,15 height 3\n";
        assert_eq!(seen(&format!("{wall}place Ann at 2,10,6")), Sight::Clear);
        assert_eq!(seen(&format!("{wall}terrain hill from 0,8 to 4,12 height 6")), Sight::Clear);
    }

    #[test]
    fn hedges_cover_and_never_block_and_water_does_neither() {
        assert_eq!(seen("terrain cover from 15,5 to 17,15 height 9"), Sight::Cover);
        assert_eq!(seen("terrain water from 15,5 to 17,15"), Sight::Clear);
    }

    #[test]
    fn a_building_covers_those_inside_and_hides_those_behind_while_it_stands() {
        assert_eq!(seen("terrain building from 18,8 to 22,12 height 3"), Sight::Cover);
        assert_eq!(seen("spawn Fort as building at 10,10"), Sight::Blocked);
        // Each shot looks along the skyline as it is before the change.
        for change in ["kill Fort", "remove Fort", "place Fort at 10,30"] {
            let orders = format!("spawn Fort as building at 10,10\nAnn shoots Bob anyway killing nobody\n{change}");
            assert_eq!(seen(&orders), Sight::Clear, "{change}");
        }
    }

    #[test]
    fn walls_are_listed_nearest_first_unless_the_line_clears_them() {
        let walls = "terrain wall from 12,5 to 12,15 height 1\nterrain wall from 6,5 to 6,15 height 3";
        let bench = Bench::new("freeplay", walls);
        let met = |height: f64| {
            let walls = walls_between(&bench.game, Point::new(2.0, 10.0, height), Point::new(20.0, 10.0, height));
            walls.iter().map(|wall| wall.at.x.0.round()).collect::<Vec<_>>()
        };
        assert_eq!((met(0.0), met(2.0), met(4.0)), (vec![6.0, 12.0], vec![6.0], vec![]));
    }
}
