//! Gathers the dice of one throw from video, as each comes to rest.
//!
//! Each spot is judged by itself, so nobody need keep still, and a tray may stand beside the table.

use std::ops::Range;
use std::time::Duration;

use calibration::{Camera, Pixel};
use pips::{Area, Die};
use tabletop::{Degrees, Inches, Millimetres, TableSize};
use vision::Frame;

use crate::landing::{Still, is_same};
use crate::plane::{Plane, Spot};

/// The picture is looked at this often, and a die counts once it has lain for this long. One in a hand seldom does.
const LOOK_EVERY: Duration = Duration::from_millis(200);
const LIES_FOR: Duration = Duration::from_millis(500);
/// A cell is in motion if it differs by this many greys from the last look. No die within so many cells is at rest.
const MOTION: f32 = 45.0;
const ROUND_MOTION: i32 = 2;
/// The edges of the usual dice.
const EDGES: Range<Millimetres> = Millimetres(12.0)..Millimetres(19.0);
/// Dice are looked for up to this far from the table, in changes whose shorter side is at most so many of them.
const BESIDE_TABLE: Inches = Inches(18.0);
const WIDEST_CHANGE: f32 = 14.0;
/// No more changes than this are searched in one look.
const MOST_CHANGES: usize = 60;
/// A die that is struck by another slides up to so many edges.
const SLIDE: f32 = 3.0;

/// Watches for dice from the moment that a roll is wanted.
pub struct Throw {
    table: TableSize,
    /// The pictures from before it, with where each has the table's middle. The first is that of its start.
    before: Vec<(Still, Spot)>,
    /// The last look, and whether anything was moving in it.
    last: Still,
    looked: Duration,
    was_moving: bool,
    /// The dice that the last search found, each with when it was first found. Their places here and below are those
    /// that they would have in the first picture.
    lying: Vec<(Die, Duration)>,
    dice: Vec<Die>,
}

impl Throw {
    /// Starts at `frame`. The dice in that are not of this throw, nor are those of any `earlier` frames, which a hand may
    /// now be hiding.
    pub fn new(table: TableSize, frame: (&Frame, &Camera), earlier: &[(Frame, Camera)]) -> Self {
        let frames = std::iter::once(frame).chain(earlier.iter().map(|(frame, camera)| (frame, camera)));
        let before: Vec<_> = frames.map(|(frame, camera)| (Still::of(frame), middle(table, camera))).collect();
        let (last, looked) = (before[0].0.clone(), frame.0.time());
        Self { table, before, last, looked, was_moving: false, lying: Vec::new(), dice: Vec::new() }
    }

    /// Takes in the next frame, and gives the dice that have come to rest by it, from left to right.
    pub fn watch(&mut self, frame: &Frame, camera: &Camera) -> Vec<Die> {
        let now = frame.time();
        if now.abs_diff(self.looked) < LOOK_EVERY {
            return Vec::new();
        }
        let (still, shift) = (Still::of(frame), self.before[0].1 - middle(self.table, camera));
        if still.cells.size() != self.last.cells.size() {
            *self = Self::new(self.table, (frame, camera), &[]);
            return Vec::new();
        }
        let moving = still.cells.with(&self.last.cells, |now, then| (now - then).norm() > MOTION);
        let is_moving = moving.values().contains(&true);
        if std::mem::replace(&mut self.was_moving, is_moving) || is_moving {
            let found =
                self.search(&still, &moving.dilated(ROUND_MOTION), camera).into_iter().map(|die| die.shifted(shift));
            let since =
                |die: &Die| self.lying.iter().find(|(old, _)| is_same(old, die)).map_or(now, |&(_, since)| since);
            self.lying = found.map(|die| (die, since(&die))).collect();
        }
        (self.last, self.looked) = (still, now);

        let is_lying = |die: &Die| self.lying.iter().any(|(lying, _)| lying.overlaps(die));
        let is_new = |&&(die, since): &&(Die, Duration)| {
            now.abs_diff(since) >= LIES_FOR && !self.dice.iter().any(|old| is_same(old, &die) || is_misread(old, &die))
        };
        let doubted = |&(die, _): &(Die, Duration)| {
            let has_slid =
                |old: &Die| old.face == die.face && (old.top - die.top).norm() < SLIDE * die.edge && !is_lying(old);
            if self.dice.iter().any(has_slid) { die.doubted() } else { die }
        };
        let new: Vec<Die> = self.lying.iter().filter(is_new).map(doubted).collect();
        self.dice.extend(&new);
        new.into_iter().map(|die| die.shifted(-shift)).collect()
    }

    /// The dice that are not in the earlier pictures, and are clear of what is `moving`.
    fn search(&self, still: &Still, moving: &Plane<bool>, camera: &Camera) -> Vec<Die> {
        let (here, edges) = (middle(self.table, camera), edges(self.table, camera));
        let (first, there) = &self.before[0];
        let changed = still.changed_since(first, there - here).with(moving, |changed, moving| changed && !moving);
        let is_near = |area: &Area| {
            let pixel = Pixel::new(area.middle().x.into(), area.middle().y.into());
            camera.locate(pixel, Inches::ZERO).is_some_and(|at| self.table.reaches(at, BESIDE_TABLE))
        };
        let mut areas = still.areas(&changed);
        areas.retain(|area| area.size().min() < WIDEST_CHANGE * edges.end && is_near(area));
        areas.truncate(MOST_CHANGES);
        let mut dice = still.dice_on(&changed, &areas, edges);
        dice.retain(|die| {
            !moving.at(still.cell(die.top)) && !self.before.iter().any(|(then, there)| then.has(die, there - here))
        });
        dice
    }
}

/// Whether two readings are of one spot, and differ only because one of them is unsure.
fn is_misread(one: &Die, other: &Die) -> bool {
    one.overlaps(other) && !(one.is_sure && other.is_sure)
}

fn middle(table: TableSize, camera: &Camera) -> Spot {
    camera.project(table.centre()).map_or(Spot::zeros(), |pixel| Spot::new(pixel.x as f32, pixel.y as f32))
}

/// How many pixels the edge of a usual die has, anywhere on the table.
fn edges(table: TableSize, camera: &Camera) -> Range<f32> {
    let spots = table.corners().into_iter().filter(|&corner| camera.sees(corner)).chain([table.centre()]);
    let inch = |at: tabletop::Point| {
        let across = |heading: f64| {
            Some(camera.project(at)?.distance(camera.project(at.stepped(Degrees(heading), Inches(1.0)))?))
        };
        Some(across(0.0)?.max(across(90.0)?) as f32)
    };
    let (least, most) =
        spots.filter_map(inch).fold((f32::MAX, 0.0_f32), |(least, most), inch| (least.min(inch), most.max(inch)));
    let pixels = |inch: f32, edge: Millimetres| (inch * Inches::from(edge).0 as f32).max(pips::LEAST_EDGE);
    pixels(least.min(most), EDGES.start)..pixels(most, EDGES.end)
}
