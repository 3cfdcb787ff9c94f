//! Finds the places that have been filled by something like a piece that left.
//!
//! It is a matching pursuit: the best fit of any such piece is taken, its cells are struck out, and so on. So a squad
//! that stands shoulder to shoulder is told apart, and no change is used twice.

use std::collections::{BTreeMap, BinaryHeap};
use std::rc::Rc;

use tabletop::{Degrees, Inches, Pose, TableSize};

use super::body::{Body, PARTS, Shape, Silhouette};
use super::comparison::Comparison;
use super::departures::Departure;
use super::palette::Appearance;
use crate::plane::{Cell, Plane, cells_around};

/// A filled cell counts for this much whatever its colour, since a figure that has turned shows other sides.
const ANY_COLOUR: f32 = 0.35;
/// What a cell counts against a fit if it is neither filled nor of the piece's colours.
const EMPTY_COST: f32 = 0.5;
/// A fit is the mean over the cells that show, or over this share of them all if that is more.
const LEAST_SHOWN: f32 = 0.7;
/// A poorer fit is no arrival.
const MIN_FIT: f32 = 0.15;
/// Fits are tried this far apart, wherever this share of the cells round about is filled, on this many cells of a body.
const SEED_STEP: Inches = Inches(0.2);
const SEED_SHARE: f32 = 0.25;
const SEED_CELLS: usize = 60;
/// A body leans alike all over a tile of this side.
const TILE: Inches = Inches(3.0);
/// Hulls and fallen figures are tried in this many directions.
const DIRECTIONS: u16 = 24;
/// A figure's feet slip by up to this much as it falls.
const SLIP: Inches = Inches(0.2);
/// A piece that has left, and one that has arrived, account for the cells within this of them.
const FRINGE: Inches = Inches(0.1);
/// A piece whose feet are further than this beyond the table's edge has been taken off it.
const OVERHANG: Inches = Inches(0.3);
/// How many more arrivals are looked for than there are departures. They show that another pairing would fit.
const SPARE: usize = 3;

/// A place that has been filled.
#[derive(Clone, Debug)]
pub(super) struct Arrival {
    /// With the shape and height of the departure that found it.
    pub(super) body: Body,
    pub(super) found_by: usize,
    /// From [`MIN_FIT`] to 1.
    pub(super) fit: f32,
    pub(super) appearance: Appearance,
    /// Whether it touches one that was found before it, and so may be that one's head, shield or shadow.
    pub(super) is_attached: bool,
}

/// What accounts for a cell of the later still.
#[derive(Clone, Copy, PartialEq)]
enum Claim {
    Free,
    /// A piece that has not moved still shows there.
    Standing,
    Arrival(u16),
}

/// A place to try one departure at.
struct Seed {
    departure: usize,
    body: Body,
    outline: Rc<Silhouette>,
    middle: Cell,
    /// The square root of the body's area. Larger ones go first, since a small one fits any part of them.
    size: f32,
}

pub(super) struct Search<'a> {
    comparison: &'a Comparison,
    departures: &'a [Departure],
    table: TableSize,
    /// How surely each cell shows something that was not there before.
    filled: Plane<f32>,
    claims: Plane<Claim>,
    /// The pieces that have not moved.
    standing: &'a [Body],
    pub(super) arrivals: Vec<Arrival>,
}

impl<'a> Search<'a> {
    /// Finds the arrivals. Of the `departures`, the first few have `left` just now and the rest some time ago.
    pub(super) fn run(
        comparison: &'a Comparison,
        departures: &'a [Departure],
        left: usize,
        standing: &'a [Body],
        table: TableSize,
    ) -> Self {
        let _stage = tracing::debug_span!("find arrivals").entered();
        let Comparison { before, after, strength } = comparison;
        let mut filled =
            Plane::from_fn(strength.size(), |cell| if strength.at(cell) > 0.0 { comparison.filled(cell) } else { 0.0 });
        // Where a piece has left, the cells have changed in any case, and only their colours tell.
        for departure in &departures[..left] {
            let vacated = departure.body.grown(FRINGE).silhouette(&before.view);
            vacated.cells().for_each(|cell| filled.set(cell, after.contrast.at(cell)));
        }
        let mut claims = Plane::filled(strength.size(), Claim::Free);
        for outline in standing.iter().map(|body| body.silhouette(&after.view)) {
            outline.cells().filter(|&cell| strength.at(cell) < 0.5).for_each(|cell| claims.set(cell, Claim::Standing));
        }
        let mut search = Self { comparison, departures, table, filled, claims, standing, arrivals: Vec::new() };
        let seeds = search.seeds();
        search.pursue(&seeds, left, |search, seed| {
            seed.departure < left && search.arrivals.iter().all(|arrival| arrival.found_by != seed.departure)
        });
        search.pursue(&seeds, left + SPARE, |_, _| true);
        search
    }

    fn seeds(&self) -> Vec<Seed> {
        let view = &self.comparison.after.view;
        let (step, tile) = (view.grid.steps(SEED_STEP), view.grid.steps(TILE));
        let shares = self.filled.means(step / 2 + 1, step);
        let mut tiles: BTreeMap<[i32; 2], Vec<Cell>> = BTreeMap::new();
        for middle in shares.cells(1).filter(|&at| shares.at(at) > SEED_SHARE).map(|at| at * step) {
            tiles.entry((middle / tile).into()).or_default().push(middle);
        }
        let mut seeds = Vec::new();
        for (index, departure) in self.departures.iter().enumerate() {
            let turns = if departure.body.shape.is_hull() { DIRECTIONS.into() } else { 1 };
            for (middles, heading) in
                tiles.values().flat_map(|middles| directions().take(turns).map(move |heading| (middles, heading)))
            {
                let at = view.point(middles[middles.len() / 2].cast(), departure.body.pose.at.z);
                let body = Body::new(Pose { at, heading }, departure.body.shape);
                let whole = body.silhouette(view);
                let (outline, size) = (Rc::new(whole.thinned(SEED_CELLS)), (whole.steps.len() as f32).sqrt());
                let each = middles.iter().map(|&middle| Seed {
                    departure: index,
                    body,
                    outline: Rc::clone(&outline),
                    middle,
                    size,
                });
                seeds.extend(each.filter(|seed| self.seed_fit(seed) > MIN_FIT));
            }
        }
        seeds
    }

    /// Takes the best of the seeds that are `allowed`, again and again, until there are `enough` arrivals.
    fn pursue(&mut self, seeds: &[Seed], enough: usize, allowed: impl Fn(&Self, &Seed) -> bool) {
        // The bits of positive floats are in the same order as their values.
        let rank = |search: &Self, seed: &Seed| (search.seed_fit(seed).max(0.0) * seed.size).to_bits();
        let mut heap: BinaryHeap<(u32, usize)> = seeds.iter().map(|seed| rank(self, seed)).zip(0..).collect();
        while self.arrivals.len() < enough
            && let Some((ranked, index)) = heap.pop()
        {
            let seed = &seeds[index];
            if !allowed(self, seed) || self.seed_fit(seed) <= MIN_FIT {
                continue;
            }
            if rank(self, seed) < ranked {
                heap.push((rank(self, seed), index));
                continue;
            }
            let start = seed.body.shifted(seed.middle - seed.outline.middle, &self.comparison.after.view);
            if self.has_room(&start) {
                let (body, fit) = self.climbed(start, &self.departures[seed.departure].appearance, None);
                self.accept(body, fit, seed.departure);
            }
        }
    }

    fn has_room(&self, body: &Body) -> bool {
        let mut others = self.standing.iter().chain(self.arrivals.iter().map(|arrival| &arrival.body));
        self.table.reaches(body.pose.at, OVERHANG) && !others.any(|other| other.collides(body))
    }

    fn accept(&mut self, body: Body, fit: f32, found_by: usize) {
        if fit <= MIN_FIT || !self.has_room(&body) {
            return;
        }
        let after = &self.comparison.after;
        let outline = body.silhouette(&after.view);
        let own = outline.parts().filter(|&(cell, _)| self.claims.at(cell) == Claim::Free);
        let weight = |cell| (0.08 + self.filled.at(cell).powi(2)) * (0.25 + 0.75 * after.contrast.at(cell));
        let appearance = Appearance::of(own.map(|(cell, part)| (after.contrast.tones.at(cell), part, weight(cell))));
        let mut is_attached = false;
        for cell in body.grown(FRINGE).silhouette(&after.view).cells() {
            is_attached |=
                matches!(self.claims.at(cell), Claim::Arrival(index) if usize::from(index) < self.arrivals.len());
            if self.claims.at(cell) == Claim::Free {
                self.claims.set(cell, Claim::Arrival(self.arrivals.len() as u16));
            }
        }
        self.arrivals.push(Arrival { body, found_by, fit, appearance, is_attached });
    }

    fn seed_fit(&self, seed: &Seed) -> f32 {
        self.fit(&seed.outline, seed.middle, &self.departures[seed.departure].appearance, |_| false)
    }

    /// How well a piece of this `appearance` would account for the cells of `outline` round `middle`, up to 1. The
    /// cells of an arrival count only if that `is_own`.
    fn fit(&self, outline: &Silhouette, middle: Cell, appearance: &Appearance, is_own: impl Fn(usize) -> bool) -> f32 {
        let is_open = |claim| match claim {
            Claim::Free => true,
            Claim::Standing => false,
            Claim::Arrival(index) => is_own(index.into()),
        };
        let (mut sum, mut shown) = (0.0, 0.0_f32);
        for &(step, part) in &outline.steps {
            let cell = middle + step;
            if self.claims.get(cell).is_some_and(is_open) {
                let (filled, like) =
                    (self.filled.at(cell), self.comparison.after.contrast.likeness(cell, &appearance.parts[part]));
                let filled = filled.max(like * self.comparison.differs(cell));
                sum += filled * (ANY_COLOUR + (1.0 - ANY_COLOUR) * like) - EMPTY_COST * (1.0 - filled) * (1.0 - like);
                shown += 1.0;
            }
        }
        sum / shown.max(LEAST_SHOWN * outline.steps.len() as f32).max(1.0)
    }

    /// The best fit near `start`, by hill climbing.
    fn climbed(&self, start: Body, appearance: &Appearance, own: Option<usize>) -> (Body, f32) {
        /// The turns that are tried on a hull, in order.
        const TURNS: [f64; 7] = [0.0, 6.0, -6.0, 3.0, -3.0, 1.5, -1.5];
        /// No step is taken after this many, so that a climb stays with its own hill.
        const MAX_STEPS: usize = 6;
        let view = &self.comparison.after.view;
        let mut best = (start, f32::MIN);
        for turn in &TURNS[..if start.shape.is_hull() { TURNS.len() } else { 1 }] {
            let body = Body { pose: Pose { heading: best.0.pose.heading + Degrees(*turn), ..best.0.pose }, ..best.0 };
            let outline = body.silhouette(view).thinned(1000);
            let rated = |middle: Cell| (middle, self.fit(&outline, middle, appearance, |arrival| own == Some(arrival)));
            let mut top = rated(outline.middle);
            for _ in 0..MAX_STEPS {
                let next = cells_around(top.0, 1, 1).map(rated).max_by(|a, b| a.1.total_cmp(&b.1));
                let Some(next) = next.filter(|next| next.1 > top.1) else { break };
                top = next;
            }
            if top.1 > best.1 {
                best = (body.shifted(top.0 - outline.middle, view), top.1);
            }
        }
        best
    }

    /// One arrival as a `departure` would best fill it.
    pub(super) fn filled_by(&self, arrival: usize, departure: usize) -> (Body, f32) {
        let Arrival { body, found_by, fit, .. } = self.arrivals[arrival];
        if found_by == departure {
            return (body, fit);
        }
        let (view, own) = (&self.comparison.after.view, &self.departures[departure]);
        let resized = Body { shape: own.body.shape, ..body };
        let start = resized.shifted(body.silhouette(view).middle - resized.silhouette(view).middle, view);
        self.climbed(start, &own.appearance, Some(arrival))
    }

    /// The way that a departure would best lie where it stood, and the fit of its worst part there. A figure that has
    /// only stepped aside leaves nothing where the legs would be. It may take the cells of any arrival but the `others`.
    pub(super) fn fall(&self, departure: usize, others: &[usize]) -> Option<(Degrees, f32)> {
        let (view, Departure { body, appearance, .. }) = (&self.comparison.after.view, &self.departures[departure]);
        let (slip, is_own) = (view.grid.steps(SLIP), |arrival| !others.contains(&arrival));
        // A height that was learnt from above is too rough to go by, and a taller figure covers a minifig's length too.
        let lying = |towards: Degrees| {
            let outline = Body { fallen: Some(towards), shape: Shape::MINIFIG, ..*body }.silhouette(view);
            let parts: [Silhouette; PARTS] = std::array::from_fn(|part| outline.part(part));
            let worst =
                |middle| parts.iter().map(|part| self.fit(part, middle, appearance, is_own)).fold(f32::MAX, f32::min);
            (towards, cells_around(outline.middle, slip, slip as usize).map(worst).fold(f32::MIN, f32::max))
        };
        directions().map(lying).max_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// From 0 to 1: how much of a departure is still to be seen in its place, of what no arrival hides.
    pub(super) fn remains(&self, departure: usize) -> f32 {
        let (Comparison { before, after, strength }, own) = (self.comparison, &self.departures[departure]);
        let outline = own.known.silhouette(&after.view);
        let free = outline.cells().filter(|&cell| self.claims.at(cell) == Claim::Free);
        let was = |cell| 0.1 + before.contrast.at(cell);
        let is = |cell| was(cell).min(0.1 + after.contrast.at(cell)).max(was(cell) * (1.0 - strength.at(cell)));
        // With nothing of it in sight, there is no saying.
        let unknown = 0.1 * outline.cells().map(was).sum::<f32>();
        (free.clone().map(is).sum::<f32>() + 0.6 * unknown) / (free.map(was).sum::<f32>() + unknown).max(f32::EPSILON)
    }
}

fn directions() -> impl Iterator<Item = Degrees> {
    (0..DIRECTIONS).map(|turn| Degrees(360.0 * f64::from(turn) / f64::from(DIRECTIONS)))
}
