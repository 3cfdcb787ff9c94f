//! The ground that a piece can reach: what lies straight ahead of it, and behind each corner that it can get to.

use std::collections::BTreeMap;

use pathfinding::prelude::dijkstra_reach;
use tabletop::{Degrees, Edge, Inches, Outline, Point};

use super::course::{Course, Fence};
use super::detour::{Bend, PARTS_OF_AN_INCH, in_parts, turn_between};
use super::{Mover, Passage};
use crate::kit::space::share_to_edge;
use crate::model::{Guide, Matter, Region, Role, Shape};

/// Between the rays of a fan. The chord of such an arc is a thousandth of its radius short.
const RAY_SPACING: Degrees = Degrees(5.0);
/// Two rays whose lengths differ by more than this have a corner between them, which is looked for with more rays.
const JUMP: Inches = Inches(0.3);
/// That goes on until they are this far apart at the nearer end.
const FINEST: Inches = Inches(0.04);
/// A fan overlaps the one that led to it by this much, so that no sliver is left between them.
const OVERLAP: Degrees = Degrees(4.0);
/// Fans stop this much short and then grow by it, which fills the cracks between them. No mover's clearance is less.
const CRACK: Inches = Inches(0.06);
/// A longer move is drawn as a plain ring, since no table is that large.
const LONGEST: Inches = Inches(1000.0);

impl Mover<'_> {
    /// The ground that the piece's centre can reach for `allowance`; none if that is simply a disc.
    pub(crate) fn reach(&self, allowance: Inches) -> Option<Region> {
        let from = self.clear_of_solids(self.piece.at()?);
        let mut course = self.course(from, from, allowance * 2.0, &[from]);
        // A vehicle can run a minifig down, so he bounds nothing.
        course.fences.retain(|fence| fence.solid.matter != Matter::Figure);
        let is_near = |fence: &Fence<'_>| {
            fence.passage != Passage::Toll(Inches::ZERO) && fence.solid.gap(from) < allowance + fence.room
        };
        let is_open =
            course.table.is_none_or(|table| table.reaches(from, -allowance)) && !course.fences.iter().any(is_near);
        (!is_open && allowance <= LONGEST).then(|| course.reach(from, allowance))
    }

    /// The same, whatever its shape.
    pub(crate) fn ground(&self, allowance: Inches) -> Region {
        let disc =
            |at: Point| Course { fences: Vec::new(), table: None, level: at.z }.reach(at, allowance.min(LONGEST));
        self.reach(allowance).or_else(|| self.piece.at().map(disc)).unwrap_or_default()
    }

    /// The guide to that ground.
    pub(crate) fn guide(&self, allowance: Inches, label: impl Into<String>) -> Option<Guide> {
        let centre = self.piece.at().filter(|_| allowance > Inches::ZERO)?;
        let ring = Shape::Ring { centre, radius: allowance };
        Some(Guide::new(
            Role::Move,
            self.reach(allowance).map_or(ring, |ground| Shape::Ground(ground, centre.z)),
            label,
        ))
    }
}

impl Course<'_> {
    fn reach(&self, from: Point, allowance: Inches) -> Region {
        let bends = self.bends(|at| from.plan_distance(at), allowance);
        let start = bends.len();
        let spot = |node: usize| bends.get(node).map_or(from, |bend| bend.at);
        let onward = |&node: &usize| {
            let here = spot(node);
            let left = allowance - from.plan_distance(here);
            let is_worth_trying = |(next, bend): &(usize, &Bend)| {
                *next != node
                    && here.plan_distance(bend.at) < left
                    && bends.get(node).is_none_or(|it| it.is_in_line_with(bend))
            };
            let nexts = bends.iter().enumerate().filter(is_worth_trying);
            nexts.filter_map(|(next, bend)| Some((next, in_parts(self.cost(here, bend.at)?)))).collect::<Vec<_>>()
        };
        let reached = dijkstra_reach(&start, onward).take_while(|it| it.total_cost < in_parts(allowance));
        let fan = |(node, (parent, cost)): (usize, (Option<usize>, u64))| {
            let left = (allowance - CRACK - Inches(cost as f64 / PARTS_OF_AN_INCH)).max(Inches::ZERO);
            match bends.get(node).zip(parent) {
                Some((bend, parent)) => {
                    let mut fan = self.fan(bend.at, shadow(spot(parent).heading_to(bend.at), bend), left);
                    fan.0.push(bend.at);
                    fan
                }
                None => self.fan(from, [Degrees(0.0), Degrees(360.0)], left),
            }
        };
        let reached: BTreeMap<_, _> = reached.map(|it| (it.node, (it.parent, it.total_cost))).collect();
        Region::union(&reached.into_iter().map(fan).collect::<Vec<_>>()).grown(CRACK)
    }

    /// The ends of the straight moves of `left` inches from `from`, between two headings.
    fn fan(&self, from: Point, [first, last]: [Degrees; 2], left: Inches) -> Outline {
        let near: Vec<&Fence<'_>> =
            self.fences.iter().filter(|it| it.centre.plan_distance(from) <= left + it.radius).collect();
        let ray = |heading: Degrees| (heading, self.ray(&near, from, heading, left));
        let count = ((last - first).0 / RAY_SPACING.0).ceil().max(1.0);
        let mut waiting: Vec<_> =
            (0..=count as u32).rev().map(|step| ray(first + (last - first) * (f64::from(step) / count))).collect();
        let mut rays = Vec::from_iter(waiting.pop());
        while let (Some(&before), Some(&next)) = (rays.last(), waiting.last()) {
            let apart = before.1.min(next.1).max(Inches(1.0)) * (next.0 - before.0).radians();
            if (next.1 - before.1).abs() > JUMP && apart > FINEST {
                waiting.push(ray((before.0 + next.0) / 2.0));
            } else {
                rays.extend(waiting.pop());
            }
        }
        let mut ends: Vec<Point> = Vec::new();
        for end in rays.into_iter().map(|(heading, far)| from.stepped(heading, far)) {
            // Of the rays that end on one face, the first and last are enough.
            if matches!(ends[..], [.., before, last] if Edge(before, end).gap(last).0 < 1e-6) {
                ends.pop();
            }
            ends.push(end);
        }
        Outline(ends)
    }

    /// How far `left` inches go in a straight line.
    fn ray(&self, fences: &[&Fence<'_>], from: Point, heading: Degrees, left: Inches) -> Inches {
        let to = from.stepped(heading, left);
        let edge = self.table.filter(|table| !table.reaches(to, Inches::ZERO));
        let mut open = edge.map_or(1.0, |table| share_to_edge(table, from, to));
        let mut tolls: Vec<(f64, Inches)> = Vec::new();
        for fence in fences.iter().filter(|fence| fence.is_near(from, to)) {
            let (Passage::Toll(toll) | Passage::Door(toll)) = fence.passage else {
                open = open.min(fence.contact(from, to).unwrap_or(1.0));
                continue;
            };
            let mut shares: Vec<f64> = fence.crossings(from, to).collect();
            shares.sort_by(f64::total_cmp);
            tolls.extend(shares.first().map(|&share| (share, toll)));
            // One who goes in by a door does not come out at the back.
            if matches!(fence.passage, Passage::Door(_)) && !fence.solid.covers(from) {
                open = open.min(shares.get(1).copied().unwrap_or(1.0));
            }
        }
        tolls.sort_by(|a, b| a.0.total_cmp(&b.0));
        let pay = |far: Inches, (share, toll): (f64, Inches)| {
            if left * share < far { (far - toll).max(left * share) } else { far }
        };
        tolls.into_iter().fold(left, pay).min(left * open)
    }
}

/// The headings from straight on round to the fence, for one who comes to a bend along `heading`.
fn shadow(heading: Degrees, bend: &Bend) -> [Degrees; 2] {
    let [one, two] = bend.sides.map(|side| turn_between(heading, side).0);
    let (least, most) = match (one.min(two), one.max(two)) {
        (least, _) if least > 0.0 => (0.0, least),
        (_, most) if most < 0.0 => (most, 0.0),
        // It comes along one side, to within rounding, and goes on along the other.
        (least, most) if least < -179.0 => (0.0, most),
        (least, most) if most > 179.0 => (least, 0.0),
        both => both,
    };
    [heading + Degrees(least) - OVERLAP, heading + Degrees(most) + OVERLAP]
}
