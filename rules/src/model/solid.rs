//! What takes up room on the table: terrain, bought walls and bases, vehicles and wrecks.

use tabletop::{Edge, Inches, Outline, Point};

use crate::model::{Bounded, Ground, Kind, Piece, Region, Target, Terrain, TerrainId};

/// Two bricks.
pub(crate) const RUBBLE_HEIGHT: Inches = Inches(0.8);
/// Feet this close under a top stand on it, not in it.
pub(crate) const ROOF_TOLERANCE: Inches = Inches(0.3);
/// A face that lies this near an opening is one of its sides, and no wall.
const JAMB: Inches = Inches(0.01);

/// What a solid is, which decides what it stops.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Matter {
    Wall,
    /// Walls round an inside.
    Building,
    Vehicle,
    /// What is left of a vehicle.
    Wreck,
    Hill,
    /// Hedges, trees and fences.
    Cover,
    Rubble,
    Water,
    /// A minifig, who is in the way of nothing but a vehicle.
    Figure,
}

/// How a piece takes up room.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Bulk {
    pub(crate) matter: Matter,
    pub(crate) height: Inches,
}

impl Bulk {
    /// What a piece's kind and box suggest. A flyer is taken to be in the air, and a wreck is half as tall as it was.
    pub(crate) fn usual(piece: &Piece) -> Option<Self> {
        let height = piece.footprint?.height;
        let (matter, height) = match (piece.kind, piece.is_alive()) {
            (Kind::Building, true) => (Matter::Building, height),
            (Kind::Building, false) => (Matter::Rubble, height.min(RUBBLE_HEIGHT)),
            (Kind::Vehicle, true) => (Matter::Vehicle, height),
            (Kind::Vehicle | Kind::Flyer, false) => (Matter::Wreck, height / 2.0),
            (Kind::Object, true) => (Matter::Wall, height),
            (Kind::Figure, _) | (Kind::Flyer, true) | (Kind::Object, false) => return None,
        };
        Some(Self { matter, height })
    }
}

/// An upright prism.
#[derive(Clone, Debug)]
pub(crate) struct Solid {
    /// The terrain feature or the piece that it is, or is a part of.
    pub(crate) target: Target,
    pub(crate) matter: Matter,
    pub(crate) outline: Outline,
    /// The sides of its outline, but for the openings of a building.
    pub(crate) faces: Vec<Edge>,
    pub(crate) bottom: Inches,
    pub(crate) top: Inches,
    /// The least and the greatest `x` of its outline, which rule most spots out at a glance.
    sides: [Inches; 2],
}

impl Solid {
    pub(crate) fn of_terrain(id: TerrainId, terrain: &Terrain) -> Self {
        let matter = match terrain.ground {
            Ground::Wall => Matter::Wall,
            Ground::Building => Matter::Building,
            Ground::Hill => Matter::Hill,
            Ground::Water => Matter::Water,
            Ground::Cover => Matter::Cover,
            Ground::Rubble => Matter::Rubble,
        };
        Self::new(id.into(), matter, terrain.outline.clone(), &terrain.openings, [Inches::ZERO, terrain.height])
    }

    /// One for each part of a piece that stands, with its underside at `bottom`.
    pub(crate) fn of_piece(piece: &Piece, bulk: Bulk, bottom: Inches) -> Vec<Self> {
        let openings = piece.holes();
        let solid = |part| Self::new(piece.id.into(), bulk.matter, part, &openings, [bottom, bottom + bulk.height]);
        piece.standing_parts().into_iter().map(solid).collect()
    }

    pub(crate) fn new(
        target: Target,
        matter: Matter,
        outline: Outline,
        openings: &[Outline],
        span: [Inches; 2],
    ) -> Self {
        let mut faces: Vec<Edge> = outline.edges().collect();
        if matter == Matter::Building && !openings.is_empty() {
            let open = Region::under(openings).merged().grown(JAMB);
            let is_seam = |Edge(a, b): Edge| outline.edges().any(|other| other == Edge(b, a));
            faces.retain(|&face| !is_seam(face) && !open.contains(face.0.towards(face.1, 0.5)));
        }
        let side = |further| outline.0.iter().map(|corner| corner.x).reduce(further).unwrap_or_default();
        let sides = [Inches::min, Inches::max].map(side);
        Self { target, matter, outline, faces, bottom: span[0], top: span[1], sides }
    }

    /// Whether `spot` is over or under it.
    pub(crate) fn covers(&self, spot: Point) -> bool {
        (self.sides[0]..=self.sides[1]).contains(&spot.x) && self.outline.contains(spot)
    }

    /// Whether it stops a body, so that nobody walks or is thrown through it.
    pub(crate) fn is_firm(&self) -> bool {
        matches!(self.matter, Matter::Wall | Matter::Building | Matter::Vehicle | Matter::Wreck)
    }

    /// Whether it hides what is behind it.
    pub(crate) fn is_opaque(&self) -> bool {
        self.is_firm() || self.matter == Matter::Hill
    }

    /// Whether feet at `height` are below its top, rather than on it or over it.
    pub(crate) fn rises_above(&self, height: Inches) -> bool {
        height + ROOF_TOLERANCE < self.top
    }

    /// The shares of the way from `from` to `to` at which that line crosses a face, in no order.
    pub(crate) fn crossings(&self, from: Point, to: Point) -> impl Iterator<Item = f64> {
        self.faces.iter().filter_map(move |face| face.crossing(from, to))
    }

    /// The share of the way at which a disc of `radius` first touches it.
    pub(crate) fn contact(&self, from: Point, to: Point, radius: Inches) -> Option<f64> {
        self.faces.iter().filter_map(|face| face.contact(from, to, radius)).reduce(f64::min)
    }

    /// The spot of a face that is nearest to `point`.
    pub(crate) fn nearest_face(&self, point: Point) -> Option<Point> {
        let spots = self.faces.iter().map(|face| face.nearest(point));
        spots.min_by(|a, b| point.distance(*a).0.total_cmp(&point.distance(*b).0))
    }

    /// How far `point` is from a face, inside or out.
    pub(crate) fn gap(&self, point: Point) -> Inches {
        self.faces.iter().map(|face| face.gap(point)).fold(Inches(f64::MAX), Inches::min)
    }
}

impl Bounded for Solid {
    fn corners(&self) -> impl Iterator<Item = Point> {
        self.outline.0.iter().copied()
    }
}
