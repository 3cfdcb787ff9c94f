//! Pairs emptied places with filled ones, and says where another pairing would do nearly as well.
//!
//! Each choice has a worth, which reads as the logarithm of its odds.

use pathfinding::prelude::{Matrix, kuhn_munkres};
use tabletop::{Degrees, Inches};

use super::arrivals::{Arrival, Search};
use super::body::Body;
use super::departures::Departure;
use super::piece::Prospects;

/// The worth of an arrival's fit, and of its likeness to the departure beyond the least that counts as alike.
const FIT: f32 = 4.0;
const LIKENESS: f32 = 8.0;
const ALIKE: f32 = 0.5;
/// The cost of a move of a whole allowance. It grows with the square up to there, which keeps a squad's order, and in
/// a straight line beyond.
const DISTANCE: f32 = 0.5;
/// An allowance counts as at least this, since players move pieces that have no move left.
const LEAST_ALLOWANCE: Inches = Inches(2.0);
/// The cost of a move by a piece of which less than this share has changed, for each share less.
const CHANGED: f32 = 0.65;
const UNCHANGED: f32 = 4.0;
/// The cost of a move out of turn, and of a piece's coming back to the table.
const OUT_OF_TURN: f32 = 1.0;
const RETURN: f32 = 3.0;
/// A piece that is found this near to its place has stayed, which is worth this much more.
pub(super) const SAME_PLACE: Inches = Inches(0.35);
const STAYING: f32 = 1.0;
/// A piece with no arrival has stayed if this share of it remains. That is worth this much for each further share.
const REMAINS: f32 = 0.55;
const REMAINING: f32 = 8.0;
/// A swap is asked about unless it would lose this much, and any other choice unless it would lose this much.
const CLOSE: f32 = 0.5;
const SURE: f32 = 1.0;
/// A figure has fallen if it fits so well lying down, and this share as well as upright. It is then asked about, which is
/// better than being charged a step that it never took.
const MIN_FALLEN_FIT: f32 = 0.3;
const FALLEN_SHARE: f32 = 0.82;
/// A piece of which less than this share has changed has not fallen, and is not surely gone.
const FAINT: f32 = 0.45;
const IMPOSSIBLE: f32 = -100.0;

/// What became of a departure.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Fate {
    Stayed,
    Gone,
    Fell(Degrees),
    Arrived(usize),
}

/// A fate that is nearly as likely.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Rival {
    /// That of this other departure, which would then have its own.
    Swap(usize),
    Elsewhere,
}

/// The fate of each departure, and any rival to it. The first few have `left` just now, and the rest some time ago.
pub(super) fn pair(
    search: &Search,
    departures: &[Departure],
    prospects: &[Prospects],
    left: usize,
) -> Vec<(Fate, Option<Rival>)> {
    let mut pairing = Pairing::new(search, departures, prospects, left);
    pairing.solve(0..left);
    // What seems to remain of a piece is not that piece, if another now stands on its very spot.
    for index in 0..left {
        if pairing.is_displaced(index) {
            pairing.remaining[index] = 0.0;
        }
    }
    pairing.solve(0..left);
    pairing.solve(left..departures.len());
    let outcome = |index: usize| match pairing.fall(index) {
        Some(towards) => (Fate::Fell(towards), None),
        None => (pairing.fate(index), pairing.rival(index)),
    };
    (0..departures.len()).map(outcome).collect()
}

struct Pairing<'a> {
    search: &'a Search<'a>,
    departures: &'a [Departure],
    prospects: &'a [Prospects],
    left: usize,
    /// For each departure, the worth of each arrival,
    worths: Vec<Vec<f32>>,
    /// that of having none, which is nothing if it is then gone,
    remaining: Vec<f32>,
    /// and the arrival that it has.
    chosen: Vec<Option<usize>>,
}

impl<'a> Pairing<'a> {
    fn new(search: &'a Search<'a>, departures: &'a [Departure], prospects: &'a [Prospects], left: usize) -> Self {
        let worths = |index: usize| {
            search
                .arrivals
                .iter()
                .map(|arrival| worth(&departures[index], arrival, prospects[index], index < left))
                .collect()
        };
        let remaining = |index| if index < left { REMAINING * (search.remains(index) - REMAINS).max(0.0) } else { 0.0 };
        let all = 0..departures.len();
        let (worths, remaining) = (all.clone().map(worths).collect(), all.map(remaining).collect());
        Self { search, departures, prospects, left, worths, remaining, chosen: vec![None; departures.len()] }
    }

    fn worth(&self, index: usize, choice: Option<usize>) -> f32 {
        choice.map_or(self.remaining[index], |arrival| self.worths[index][arrival])
    }

    /// Gives some of the departures the arrivals that the rest do not have, by the Hungarian method.
    fn solve(&mut self, some: std::ops::Range<usize>) {
        self.chosen[some.clone()].fill(None);
        let mut choices: Vec<Option<usize>> = self.spare().map(Some).collect();
        choices.resize(choices.len() + some.len(), None);
        if !some.is_empty() {
            let thousandths =
                |(row, column): (usize, usize)| (self.worth(some.start + row, choices[column]) * 1e3) as i32;
            let (_, columns) = kuhn_munkres(&Matrix::from_fn(some.len(), choices.len(), thousandths));
            some.zip(columns).for_each(|(index, column)| self.chosen[index] = choices[column]);
        }
    }

    /// The arrivals that nobody has.
    fn spare(&self) -> impl Iterator<Item = usize> {
        (0..self.search.arrivals.len()).filter(|&arrival| !self.chosen.contains(&Some(arrival)))
    }

    fn is_displaced(&self, index: usize) -> bool {
        let Departure { known, body, .. } = &self.departures[index];
        let others = self.chosen.iter().enumerate().filter(|&(other, _)| other != index);
        let mut arrived = others.filter_map(|(_, choice)| Some(&self.search.arrivals[(*choice)?].body));
        arrived.any(|other| other.collides(body) || other.collides(&Body { shape: body.shape, ..*known }))
    }

    fn fate(&self, index: usize) -> Fate {
        match self.chosen[index] {
            Some(arrival) => Fate::Arrived(arrival),
            None if self.remaining[index] > 0.0 => Fate::Stayed,
            None => Fate::Gone,
        }
    }

    /// How far a departure's arrival is from where it stood, if it has one.
    fn distance(&self, index: usize) -> Option<Inches> {
        Some(self.search.arrivals[self.chosen[index]?].body.pose.at.plan_distance(self.departures[index].body.pose.at))
    }

    fn rival(&self, index: usize) -> Option<Rival> {
        let (choice, squad) = (self.chosen[index], self.prospects[index].squad);
        let own = self.worth(index, choice);
        let is_rival = |&other: &usize| {
            let is_mate = squad.is_some() && squad == self.prospects[other].squad;
            other != index && !is_mate && (other < self.left) == (index < self.left) && choice != self.chosen[other]
        };
        let loss = |other: usize| {
            let theirs = self.chosen[other];
            own + self.worth(other, theirs) - self.worth(index, theirs) - self.worth(other, choice)
        };
        let closest = (0..self.departures.len()).filter(is_rival).min_by(|a, b| loss(*a).total_cmp(&loss(*b)));
        if let Some(other) = closest.filter(|&other| loss(other) < CLOSE) {
            return Some(Rival::Swap(other));
        }
        let whole = self.spare().filter(|&arrival| !self.search.arrivals[arrival].is_attached);
        let spare = whole.map(|arrival| self.worths[index][arrival]).fold(IMPOSSIBLE, f32::max);
        let has_stayed = self.remaining[index] > 0.0 && self.distance(index).is_some_and(|by| by < SAME_PLACE * 2.0);
        let is_unsure = match self.fate(index) {
            // A piece that comes back while others move may be any loose thing of its colours.
            Fate::Arrived(_) if index >= self.left && self.left > 0 => true,
            Fate::Arrived(_) => !has_stayed && own < self.remaining[index].max(spare) + SURE,
            Fate::Gone => spare > -SURE || self.departures[index].changed < FAINT,
            Fate::Stayed | Fate::Fell(_) => spare > own - CLOSE,
        };
        is_unsure.then_some(Rival::Elsewhere)
    }

    /// The way that a figure has fallen, if that fits better than its fate on its feet.
    fn fall(&self, index: usize) -> Option<Degrees> {
        let Departure { body, changed, .. } = &self.departures[index];
        let is_no_fall = self.distance(index).is_some_and(|by| by < SAME_PLACE * 1.3 || by > body.shape.height());
        let upright = match self.fate(index) {
            _ if index >= self.left || body.shape.is_hull() || is_no_fall => return None,
            Fate::Stayed | Fate::Fell(_) => return body.fallen,
            _ if *changed < FAINT => return None,
            Fate::Arrived(arrival) => self.search.filled_by(arrival, index).1,
            Fate::Gone => 0.0,
        };
        let others: Vec<usize> =
            self.chosen.iter().flatten().copied().filter(|&it| Some(it) != self.chosen[index]).collect();
        let (towards, fit) = self.search.fall(index, &others)?;
        (fit > MIN_FALLEN_FIT.max(upright * FALLEN_SHARE)).then_some(towards)
    }
}

fn worth(departure: &Departure, arrival: &Arrival, prospects: Prospects, has_just_left: bool) -> f32 {
    let (from, to) = (&departure.body, &arrival.body);
    if from.shape.is_hull() != to.shape.is_hull() || (!has_just_left && arrival.is_attached) {
        return IMPOSSIBLE;
    }
    let distance = from.pose.at.plan_distance(to.pose.at);
    let allowances = (distance.0 / prospects.allowance.max(LEAST_ALLOWANCE).0) as f32;
    let cost = if !has_just_left {
        RETURN
    } else if distance < SAME_PLACE {
        -STAYING
    } else {
        let unmoved = UNCHANGED * (CHANGED - departure.changed).max(0.0);
        let turn = if prospects.has_turn { 0.0 } else { OUT_OF_TURN };
        unmoved + turn + DISTANCE * allowances * allowances.min(1.0)
    };
    FIT * arrival.fit + LIKENESS * (departure.appearance.likeness(&arrival.appearance) - ALIKE) - cost
}
