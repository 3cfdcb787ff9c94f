//! The things that hinder one mover in one part of the table, and what a straight line among them meets.

use std::borrow::Cow;

use tabletop::{Edge, Inches, Point, TableSize};

use super::{Obstacle, Passage};
use crate::model::{Matter, Solid};

/// A line that meets something within this share of its start has only left it.
const AT_THE_START: f64 = 1e-6;

/// A solid that hinders the mover.
pub(super) struct Fence<'a> {
    pub(super) solid: Cow<'a, Solid>,
    pub(super) passage: Passage,
    height: Inches,
    /// How far from it the mover's centre must stay.
    pub(super) room: Inches,
    /// A circle round it and that room, so that a line rules it out at a glance.
    pub(super) centre: Point,
    pub(super) radius: Inches,
}

pub(super) struct Course<'a> {
    pub(super) fences: Vec<Fence<'a>>,
    /// None for a mover that is off the table to begin with.
    pub(super) table: Option<TableSize>,
    /// The height of the mover's feet.
    pub(super) level: Inches,
}

impl<'a> Fence<'a> {
    pub(super) fn new(solid: Cow<'a, Solid>, passage: Passage, height: Inches, room: Inches) -> Self {
        let centre = solid.outline.centre();
        let radius = solid.outline.0.iter().map(|&corner| centre.plan_distance(corner)).fold(Inches::ZERO, Inches::max);
        Self { solid, passage, height, room, centre, radius: radius + room }
    }

    pub(super) fn is_near(&self, from: Point, to: Point) -> bool {
        Edge(from, to).gap(self.centre) <= self.radius
    }

    /// The shares of the way at which the mover's centre crosses it.
    pub(super) fn crossings(&self, from: Point, to: Point) -> impl Iterator<Item = f64> {
        self.solid.crossings(from, to).filter(|&share| share > AT_THE_START)
    }

    /// The share of the way at which the mover first touches it.
    pub(super) fn contact(&self, from: Point, to: Point) -> Option<f64> {
        self.solid.contact(from, to, self.room).filter(|&share| share > AT_THE_START || self.room.0 > AT_THE_START)
    }

    fn is_doorway(&self, from: Point, to: Point) -> bool {
        self.solid.matter == Matter::Building && (self.solid.covers(from) || self.solid.covers(to))
    }

    /// Where a line meets it, and what that does.
    fn meeting(&self, from: Point, to: Point) -> Option<(f64, Passage)> {
        let crossing = || Some((self.crossings(from, to).reduce(f64::min)?, self.passage));
        match self.passage {
            _ if !self.is_near(from, to) => None,
            Passage::Free => None,
            Passage::Toll(_) => crossing(),
            Passage::Door(_) if self.is_doorway(from, to) => crossing(),
            Passage::Door(_) | Passage::Barred => Some((self.contact(from, to)?, Passage::Barred)),
        }
    }
}

impl<'a> Course<'a> {
    /// A line's length with its tolls; none if it is barred.
    pub(super) fn cost(&self, from: Point, to: Point) -> Option<Inches> {
        let mut meetings = self.fences.iter().filter_map(|fence| fence.meeting(from, to));
        meetings.try_fold(from.plan_distance(to), |cost, (_, passage)| Some(cost + toll(passage)?))
    }

    /// What bars a line, or else charges it most; none if nothing costs it anything.
    pub(super) fn costliest(&self, from: Point, to: Point) -> Option<&Fence<'a>> {
        let met = self.fences.iter().filter_map(|fence| Some((fence, fence.meeting(from, to)?)));
        let charged =
            met.map(|(fence, (share, passage))| (fence, toll(passage).map_or(f64::MAX, |toll| toll.0), share));
        let worst = charged.max_by(|a, b| a.1.total_cmp(&b.1).then(b.2.total_cmp(&a.2)));
        worst.filter(|&(_, toll, _)| toll > 0.0).map(|(fence, ..)| fence)
    }

    /// All that a line meets, in order.
    pub(super) fn obstacles(&self, from: Point, to: Point) -> Vec<Obstacle> {
        let mut met: Vec<_> = self.fences.iter().filter_map(|fence| Some((fence, fence.meeting(from, to)?))).collect();
        met.sort_by(|a, b| a.1.0.total_cmp(&b.1.0));
        let obstacle = |(fence, (_, passage)): (&Fence<'_>, (f64, Passage))| Obstacle {
            target: fence.solid.target,
            matter: fence.solid.matter,
            height: fence.height,
            passage,
            is_doorway: fence.is_doorway(from, to),
        };
        met.into_iter().map(obstacle).collect()
    }
}

/// What a passage costs; none if it cannot be had.
pub(super) fn toll(passage: Passage) -> Option<Inches> {
    match passage {
        Passage::Free => Some(Inches::ZERO),
        Passage::Toll(toll) | Passage::Door(toll) => Some(toll),
        Passage::Barred => None,
    }
}
