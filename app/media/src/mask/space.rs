//! The part of the room that pictures may show, as a union of upright prisms.

use calibration::Table;
use rules::{Game, Piece};
use tabletop::{Footprint, Inches, Outline, Point, Pose, TableSize};

/// How high the whole table is shown: a minifig on its base. Each inch more shows about an inch more of whoever stands
/// behind the table.
const HEADROOM: Inches = Inches(2.0);
/// How far beyond the table's edge is shown, for the error in the camera's pose.
const EDGE_MARGIN: Inches = Inches(0.25);
/// How far beyond an anchor's border is shown, since anchors are laid by eye.
const ANCHOR_MARGIN: Inches = Inches(0.5);
/// The box that holds a figure with its weapon and the tag on its base.
const FIGURE: Footprint = Footprint::new(Inches(3.0), Inches(3.0), HEADROOM);
/// A figure no higher up than this is on the table or a baseplate, and needs no more than the table's headroom.
const GROUNDED: Inches = Inches(0.5);
/// How far a model may reach over the table's edge and be shown.
const OVERHANG: Inches = Inches(1.5);
/// Nothing is shown above this. Greater heights are typed to block sight or to fly high, and are seldom built.
const TALLEST: Inches = Inches(12.0);

/// The table with headroom for figures, its anchors, and whatever is known to stand taller on it.
#[derive(Clone, Debug, PartialEq)]
pub struct TableSpace {
    table: TableSize,
    prisms: Vec<Prism>,
}

/// What stands on `outline`, from the table's surface up to `top`.
#[derive(Clone, Debug, PartialEq)]
struct Prism {
    outline: Outline,
    top: Inches,
}

impl TableSpace {
    /// A table that nothing tall is known to stand on.
    pub fn bare(table: &Table) -> Self {
        Self::new(table.size(), Some(table))
    }

    /// The table as `game` has it. `table` is what the camera measures by, if that is known.
    pub fn of(game: &Game, table: Option<&Table>) -> Self {
        let mut space = Self::new(table.map_or(game.settings().table, Table::size), table);
        for terrain in game.terrain().values().filter(|terrain| terrain.height > HEADROOM) {
            space.add(&terrain.outline, terrain.height, EDGE_MARGIN);
        }
        game.pieces().filter(|piece| piece.aboard.is_none()).for_each(|piece| space.add_piece(piece));
        space
    }

    fn new(size: TableSize, table: Option<&Table>) -> Self {
        let pose = Pose { at: size.centre(), ..Pose::default() };
        let mut prisms = vec![Prism { outline: rectangle(pose, [size.width, size.depth], EDGE_MARGIN), top: HEADROOM }];
        for anchor in table.into_iter().flat_map(Table::anchors) {
            let side = Inches::from(anchor.size) * Table::TAG_PAPER;
            prisms.push(Prism { outline: rectangle(anchor.pose, [side; 2], ANCHOR_MARGIN), top: Inches::ZERO });
        }
        Self { table: size, prisms }
    }

    /// Makes room for a figure whose feet are at `pose`.
    pub fn add_figure(&mut self, pose: Pose) {
        if pose.at.z > GROUNDED {
            self.add_model(pose, FIGURE);
        }
    }

    fn add_piece(&mut self, piece: &Piece) {
        let Some(placement) = piece.placement else { return };
        match piece.footprint {
            Some(hull) => self.add_model(placement.pose, hull),
            None => self.add_figure(placement.pose),
        }
    }

    /// A model that is beside the table is in a hand or on a shelf, and is left out.
    fn add_model(&mut self, pose: Pose, hull: Footprint) {
        if self.kept_within(pose.at, EDGE_MARGIN) == pose.at {
            self.add(&rectangle(pose, [hull.length, hull.width], EDGE_MARGIN), pose.at.z + hull.height, OVERHANG);
        }
    }

    /// Adds the part of a prism that is within `reach` of the table.
    fn add(&mut self, outline: &Outline, top: Inches, reach: Inches) {
        let corners = outline.0.iter().map(|&corner| self.kept_within(corner, reach));
        self.prisms.push(Prism { outline: Outline(corners.collect()), top: top.min(TALLEST) });
    }

    fn kept_within(&self, point: Point, reach: Inches) -> Point {
        let kept = |at: Inches, side: Inches| at.max(-reach).min(side + reach);
        Point { x: kept(point.x, self.table.width), y: kept(point.y, self.table.depth), z: point.z }
    }

    /// Every corner of it.
    pub(crate) fn corners(&self) -> Vec<Point> {
        self.faces().flatten().collect()
    }

    /// Flat polygons that together cover the space from any point of view. A line of sight that comes in through a
    /// prism's top goes out through a side or the floor, so tops are left out.
    pub(super) fn faces(&self) -> impl Iterator<Item = Vec<Point>> {
        self.prisms.iter().flat_map(|Prism { outline, top }| {
            let floor = |corner: Point| corner.at_height(Inches::ZERO);
            let sides = outline
                .edges()
                .map(move |tabletop::Edge(a, b)| vec![floor(a), floor(b), b.at_height(*top), a.at_height(*top)]);
            sides.chain([outline.0.iter().copied().map(floor).collect()])
        })
    }
}

/// A rectangle centred on `pose`, with `margin` added all round.
fn rectangle(pose: Pose, sides: [Inches; 2], margin: Inches) -> Outline {
    let [length, width] = sides.map(|side| side + margin * 2.0);
    Footprint::new(length, width, Inches::ZERO).outline(pose)
}
