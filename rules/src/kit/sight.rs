//! What one piece sees of another.
//!
//! A line of sight runs from the looker's eye to each of a few upright columns of the target, and every solid that it
//! crosses raises the height below which that column is hidden. Whoever can be seen can see back.

use strum::{AsRefStr, EnumString, VariantNames};
use tabletop::{Inches, MINIFIG_HEIGHT, Outline, Point, Pose};

use crate::kit::space::{EYE_HEIGHT, FIGURE_RADIUS, Space, beside};
use crate::model::{Field, Input, Matter, Order, Piece, Read, Solid, Target, options};

/// Hiding no more than this share of a target's height gives it no cover.
const ANKLES: f64 = 0.2;
/// A looker sees through a hedge that is this near.
const ARMS_LENGTH: Inches = Inches(1.0);

/// How much of a target can be seen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, AsRefStr, EnumString, VariantNames)]
#[strum(serialize_all = "kebab-case")]
pub(crate) enum Sight {
    Clear,
    Cover,
    Blocked,
}

/// What is looked at: upright columns of one height, all within `radius` of `feet`.
struct Silhouette {
    feet: Point,
    height: Inches,
    radius: Inches,
    columns: Vec<Point>,
}

impl Sight {
    /// The card's field for overruling this.
    pub(crate) fn field(self) -> Field {
        Field::new(options::SIGHT, "Sight", Input::one_of(Self::VARIANTS), self.as_ref())
            .help("Proposed from the terrain and the vehicles. Crouch and look if in doubt.")
    }
}

impl Silhouette {
    fn figure(seen_from: Point, feet: Point) -> Self {
        let across = FIGURE_RADIUS.0 / seen_from.plan_distance(feet).0.max(f64::EPSILON);
        let (x, y) = ((seen_from.y - feet.y) * across, (feet.x - seen_from.x) * across);
        let columns = [0.0, 1.0, -1.0].map(|side| Point { x: feet.x + x * side, y: feet.y + y * side, ..feet });
        Self { feet, height: MINIFIG_HEIGHT, radius: FIGURE_RADIUS, columns: columns.into() }
    }

    fn of(piece: &Piece, seen_from: Point, feet: Point) -> Self {
        let Some((footprint, placement)) = piece.footprint.zip(piece.placement) else {
            return Self::figure(seen_from, feet);
        };
        let Outline(mut columns) = footprint.outline(Pose { at: feet, ..placement.pose });
        columns.push(feet);
        let radius = Inches(footprint.length.0.hypot(footprint.width.0) / 2.0);
        Self { feet, height: footprint.height, radius, columns }
    }
}

impl Space<'_> {
    /// What the players said of an order's target, or else the proposal. With nothing to go by it is clear.
    pub(crate) fn sight(self, order: &Order) -> Sight {
        order.options.choice(options::SIGHT).or_else(|| self.proposed_sight(order)).unwrap_or(Sight::Clear)
    }

    /// What `looker` sees of `target`. Pieces that are off the table hide nothing.
    pub(crate) fn sight_between(self, looker: &Piece, target: &Piece) -> Sight {
        let look = |looker: &Piece, target: &Piece| {
            let (from, feet) = (self.bodies.feet(self.game, looker)?, self.bodies.feet(self.game, target)?);
            Some(self.look(looker, from, &Silhouette::of(target, from, feet), Some(target.id.into())))
        };
        match look(looker, target) {
            Some(Sight::Blocked) if look(target, looker) != Some(Sight::Blocked) => Sight::Cover,
            sight => sight.unwrap_or(Sight::Clear),
        }
    }

    fn proposed_sight(self, order: &Order) -> Option<Sight> {
        let looker = self.game.piece(order.actor?)?;
        let from = self.bodies.feet(self.game, looker)?;
        let (feet, own) = match order.target? {
            Target::Piece(id) => return Some(self.sight_between(looker, self.game.piece(id)?)),
            Target::Spot(spot) => (spot, None),
            Target::Terrain(id) => (self.game.terrain().get(&id)?.outline.nearest(from), Some(id.into())),
        };
        Some(self.look(looker, from, &Silhouette::figure(from, feet), own))
    }

    fn look(self, looker: &Piece, from: Point, target: &Silhouette, own: Option<Target>) -> Sight {
        let rise = looker.footprint.map_or(EYE_HEIGHT, |footprint| footprint.height.max(EYE_HEIGHT));
        let eye = from.at_height(self.footing(from) + rise);
        let feet = self.footing(target.feet);
        let head = feet + target.height;
        let (mut covered, mut hidden) = (false, 0_u8);
        for solid in self.solids.along(eye, target.feet, target.radius) {
            let is_theirs = Some(solid.target) == own || solid.target == looker.id.into();
            if is_theirs || solid.matter == Matter::Water || solid.bottom >= eye.z.max(head) {
                continue;
            }
            let Some(eye) = viewpoint(solid, eye) else { continue };
            if solid.covers(target.feet) && viewpoint(solid, target.feet.at_height(feet)).is_none() {
                covered |= solid.rises_above(feet) && solid.crossings(eye, target.feet).next().is_some();
                continue;
            }
            for (index, &column) in target.columns.iter().enumerate() {
                let Some(horizon) = horizon(solid, eye, column) else { continue };
                covered |= horizon > feet + target.height * ANKLES;
                hidden |= u8::from(solid.is_opaque() && horizon >= head) << index;
            }
            if hidden.count_ones() as usize == target.columns.len() {
                return Sight::Blocked;
            }
        }
        if covered { Sight::Cover } else { Sight::Clear }
    }
}

/// Where a solid is looked past from; none for one who is in or on it, and so looks out from its window or its edge.
fn viewpoint(solid: &Solid, eye: Point) -> Option<Point> {
    if !solid.covers(eye) {
        return Some(eye);
    }
    let is_against_it = solid.is_firm() && solid.rises_above(eye.z);
    is_against_it.then(|| beside(solid, eye)).filter(|&moved| moved != eye)
}

/// The height at `column` below which a solid hides it from `eye`.
fn horizon(solid: &Solid, eye: Point, column: Point) -> Option<Inches> {
    let is_seen_through = |share: f64| !solid.is_opaque() && eye.plan_distance(column) * share <= ARMS_LENGTH;
    let shares = solid.crossings(eye, column).filter(|&share| share > 0.0 && !is_seen_through(share));
    shares.map(|share| eye.z + (solid.top - eye.z) / share).reduce(Inches::max)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Bench;

    /// What Ann at 2, 10 sees of Bob at 20, 10 after these orders.
    fn seen(orders: &str) -> Sight {
        let bench = Bench::new("freeplay", &format!("spawn Ann at 2,10\nspawn Bob at 20,10\n{orders}"));
        bench.space().sight_between(bench.piece("Ann"), bench.piece("Bob"))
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
        // Each shot looks at the solids as they are before the change.
        for (change, sight) in
            [("kill Fort", Sight::Cover), ("remove Fort", Sight::Clear), ("place Fort at 10,30", Sight::Clear)]
        {
            let orders = format!("spawn Fort as building at 10,10\nAnn shoots Bob anyway killing nobody\n{change}");
            assert_eq!(seen(&orders), sight, "{change}");
        }
    }

    #[test]
    fn a_vehicle_hides_by_its_height_and_its_wreck_by_half_of_that() {
        assert_eq!(seen("spawn Tank as vehicle at 17,10 facing 90"), Sight::Blocked);
        assert_eq!(seen("spawn Tank as vehicle at 17,10 facing 90\nkill Tank"), Sight::Cover);
        assert_eq!(seen("spawn Jet as flyer at 17,10"), Sight::Clear);
    }

    #[test]
    fn whoever_is_seen_sees_back() {
        assert_eq!(seen("terrain wall from 3,5 to 3,15 height 1.5"), Sight::Cover);
    }

    #[test]
    fn a_breach_is_seen_through() {
        let fort = "spawn Fort as building at 19,10 length=4\nbreach at 17,10";
        assert_eq!(seen(fort), Sight::Clear);
        let hut = "terrain building from 8,5 to 14,15 height 3\nbreach at 8,10";
        assert_eq!(seen(hut), Sight::Blocked);
        assert_eq!(seen(&format!("{hut}\nbreach at 14,10")), Sight::Clear);
    }
}
