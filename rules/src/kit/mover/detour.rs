//! Shortest ways among fences, by A* over their visibility graph: a way that cannot be shortened bends only at corners.

use pathfinding::prelude::astar;
use tabletop::{Degrees, Edge, Inches, Point};

use super::Passage;
use super::course::{Course, Fence};
use crate::kit::space::HAIR;
use crate::model::Matter;

/// A way bends by more than this in two steps, so that it stays close to the corner.
const SHARPEST_BEND: Degrees = Degrees(100.0);
/// A straighter corner is passed with no bend.
const SLIGHTEST_BEND: Degrees = Degrees(0.5);
/// A search looks at so many bends, the nearest first. Its time grows with the square of their number.
const MOST_BENDS: usize = 600;
/// Searches add whole numbers, so lengths are counted in these parts of an inch.
pub(super) const PARTS_OF_AN_INCH: f64 = 1e6;

/// A spot just clear of a corner.
#[derive(Clone, Copy)]
pub(super) struct Bend {
    pub(super) at: Point,
    /// The two headings along which a way that hugs the fence leaves it.
    pub(super) sides: [Degrees; 2],
    /// The same as unit vectors.
    along: [(f64, f64); 2],
}

impl Bend {
    fn new(at: Point, sides: [Degrees; 2]) -> Self {
        Self { at, sides, along: sides.map(|side| side.radians().sin_cos()) }
    }

    /// Whether a line from `other` would graze the fence here. No shortest way uses any other.
    fn is_grazed_from(&self, other: Point) -> bool {
        let (x, y) = ((self.at.x - other.x).0, (self.at.y - other.y).0);
        let [one, two] = self.along.map(|(sin, cos)| x * sin - y * cos);
        one * two >= -1e-6
    }

    pub(super) fn is_in_line_with(&self, other: &Self) -> bool {
        self.is_grazed_from(other.at) && other.is_grazed_from(self.at)
    }
}

impl Fence<'_> {
    /// The bends round each corner, and round each free end of a wall.
    fn bends(&self) -> Vec<Bend> {
        let (faces, room) = (&self.solid.faces, self.room + HAIR);
        if self.solid.matter == Matter::Figure {
            let square = [45.0, 135.0, 225.0, 315.0].map(Degrees);
            let bend = |out: Degrees| {
                Bend::new(self.centre.stepped(out, room * 2_f64.sqrt()), [135.0, 225.0].map(|by| out + Degrees(by)))
            };
            return square.map(bend).into();
        }
        let mut bends = Vec::new();
        for (index, &Edge(start, end)) in faces.iter().enumerate().filter(|(_, face)| face.0 != face.1) {
            let (before, after) = (faces[(index + faces.len() - 1) % faces.len()], faces[(index + 1) % faces.len()]);
            let onward = if after.0 == end { after.1 } else { start };
            bends.extend(round_corner(end, [end.heading_to(start), end.heading_to(onward)], room));
            if before.1 != start {
                bends.extend(round_corner(start, [start.heading_to(end); 2], room));
            }
        }
        bends
    }
}

/// The bends that keep `room` from a corner whose faces leave it along `sides`.
fn round_corner(corner: Point, sides: [Degrees; 2], room: Inches) -> Vec<Bend> {
    let opening = turn_between(sides[0], sides[1]);
    let (turn, inward) = (Degrees(180.0 - opening.0.abs()), sides[0] + opening / 2.0);
    let outward = inward + Degrees(180.0);
    if turn < SLIGHTEST_BEND {
        return Vec::new();
    }
    if turn <= SHARPEST_BEND {
        return vec![Bend::new(corner.stepped(outward, room / (turn / 2.0).radians().cos()), sides)];
    }
    let bend = |hand: f64| {
        let at = corner.stepped(outward + turn * (hand / 4.0), room / (turn / 4.0).radians().cos());
        Bend::new(at, [inward - Degrees(opening.0.abs() * hand / 2.0), outward - Degrees(90.0 * hand)])
    };
    vec![bend(1.0), bend(-1.0)]
}

/// The turn from one heading to another, from -180 to 180 degrees.
pub(super) fn turn_between(from: Degrees, to: Degrees) -> Degrees {
    (to - from + Degrees(180.0)).normalised() - Degrees(180.0)
}

pub(super) fn in_parts(length: Inches) -> u64 {
    (length.0.min(1e9) * PARTS_OF_AN_INCH) as u64
}

impl Course<'_> {
    /// The bends on the table whose `remoteness` is `most` or less, the least remote first.
    pub(super) fn bends(&self, remoteness: impl Fn(Point) -> Inches, most: Inches) -> Vec<Bend> {
        let costly = self.fences.iter().filter(|fence| fence.passage != Passage::Toll(Inches::ZERO));
        let mut bends: Vec<Bend> = costly.flat_map(Fence::bends).filter(|bend| remoteness(bend.at) <= most).collect();
        let is_in_a_fence = |at: Point| {
            let mut near = self.fences.iter().filter(|fence| fence.centre.plan_distance(at) <= fence.radius);
            near.any(|fence| match fence.passage {
                Passage::Toll(toll) => toll > Inches::ZERO && fence.solid.covers(at),
                _ => {
                    fence.solid.gap(at) < fence.room
                        || (fence.solid.matter != Matter::Building && fence.solid.covers(at))
                }
            })
        };
        bends.sort_by(|a, b| remoteness(a.at).0.total_cmp(&remoteness(b.at).0));
        let is_free = |bend: &Bend| {
            self.table.is_none_or(|table| table.reaches(bend.at, Inches::ZERO)) && !is_in_a_fence(bend.at)
        };
        let lifted = |bend: Bend| Bend { at: bend.at.at_height(self.level), ..bend };
        bends.into_iter().filter(is_free).take(MOST_BENDS).map(lifted).collect()
    }

    /// The bends of the cheapest way from `from` to `to`, if one costs at most `detour` more than their distance.
    pub(super) fn shortest(&self, from: Point, to: Point, detour: Inches) -> Option<Vec<Point>> {
        let is_walled_in = |fence: &Fence<'_>| {
            fence.passage == Passage::Barred && fence.solid.matter != Matter::Building && fence.solid.covers(to)
        };
        if self.fences.iter().any(is_walled_in) {
            return None;
        }
        let most = from.plan_distance(to) + detour;
        let bends = self.bends(|at| from.plan_distance(at) + at.plan_distance(to), most);
        let (start, goal) = (bends.len(), bends.len() + 1);
        let spot = |node: usize| bends.get(node).map_or(if node == start { from } else { to }, |bend| bend.at);
        let onward = |&node: &usize| {
            let (here, so_far) = (spot(node), from.plan_distance(spot(node)));
            let is_worth_trying = |&next: &usize| {
                let is_taut = bends.get(node).zip(bends.get(next)).is_none_or(|(a, b)| a.is_in_line_with(b));
                next != node
                    && is_taut
                    && so_far + here.plan_distance(spot(next)) + spot(next).plan_distance(to) <= most
            };
            let nexts = (0..bends.len()).chain([goal]).filter(is_worth_trying);
            // A little more for each leg, so that of two equal ways the straighter wins.
            nexts.filter_map(|next| Some((next, in_parts(self.cost(here, spot(next))?) + 2))).collect::<Vec<_>>()
        };
        let (way, cost) = astar(&start, onward, |&node| in_parts(spot(node).plan_distance(to)), |&node| node == goal)?;
        (cost <= in_parts(most)).then(|| way[1..way.len() - 1].iter().map(|&node| spot(node)).collect())
    }
}
