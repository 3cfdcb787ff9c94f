//! Compares the following of untagged pieces with a sequence's truth. Distances are in inches, as seen from above.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::sequence::{TruePiece, TrueState};
use crate::{Sequence, Share, Spread};

/// How well some sequences were followed.
#[derive(Clone, Debug, Default)]
pub struct FollowScore {
    /// The moves that were right and sure in their own frame, of them all.
    pub followed: Share,
    /// Those that were marked unsure, right or not.
    pub asked: usize,
    /// The rest.
    pub silently_wrong: usize,
    /// How often a piece that stood still went to a wrong place without being unsure.
    pub phantoms: usize,
    /// How often such a piece became unsure.
    pub needless_questions: usize,
    /// The pieces that were taken away and surely reported as gone.
    pub removals: Share,
    /// The errors of the moves that were followed, and how many lie within their stated `error`.
    pub errors: Spread,
    /// See [`Self::errors`].
    pub covered: Share,
}

#[derive(Deserialize)]
struct Line {
    markers: Vec<Report>,
}

#[derive(Clone, Copy, Deserialize)]
struct Report {
    id: u32,
    x: f64,
    y: f64,
    error: f64,
    #[serde(default)]
    gone: bool,
    #[serde(default)]
    unsure: bool,
}

/// A place, or `None` for off the table.
type Place = Option<[f64; 2]>;

impl Report {
    fn place(&self) -> Place {
        (!self.gone).then_some([self.x, self.y])
    }
}

impl TruePiece {
    fn place(&self) -> Place {
        self.x.zip(self.y).map(<[f64; 2]>::from).filter(|_| self.state != TrueState::Removed)
    }
}

fn gap(a: Place, b: Place) -> f64 {
    match (a, b) {
        (Some(a), Some(b)) => (a[0] - b[0]).hypot(a[1] - b[1]),
        (None, None) => 0.0,
        _ => f64::INFINITY,
    }
}

impl FollowScore {
    /// Adds the `track` that the program printed for a `sequence`, with `--json`.
    pub fn add(&mut self, sequence: &Sequence, track: &str) -> serde_json::Result<()> {
        let lines: Vec<Line> = track.lines().map(serde_json::from_str).collect::<Result<_, _>>()?;
        let report = |line: usize, id: u32| lines.get(line)?.markers.iter().find(|marker| marker.id == id).copied();
        let tolerance = sequence.tolerance;
        let is_right = |report: Option<Report>, piece: &TruePiece| {
            let slack = if piece.state == TrueState::Toppled { 2.0 } else { 1.0 };
            report.is_some_and(|report| gap(report.place(), piece.place()) <= tolerance * slack)
        };
        // The id that each piece goes by, once look-alikes have traded theirs.
        let mut names: BTreeMap<u32, u32> =
            sequence.positions[0].pieces.iter().map(|piece| (piece.id, piece.id)).collect();
        for [before, now] in sequence.positions.array_windows() {
            let steps: Vec<(&TruePiece, &TruePiece)> = before.pieces.iter().zip(&now.pieces).collect();
            let has_changed = |(was, is): &(&TruePiece, &TruePiece)| {
                gap(was.place(), is.place()) > tolerance || (was.state != is.state && is.state != TrueState::Standing)
            };
            let changed: Vec<&TruePiece> = steps.iter().filter(|step| has_changed(step)).map(|&(_, is)| is).collect();
            trade(&mut names, &changed, |name, piece| is_right(report(now.line(), name), piece));

            for step @ (was, is) in &steps {
                let [last, latest] = [before, now].map(|position| report(position.line(), names[&is.id]));
                let [was_unsure, is_unsure] = [last, latest].map(|report| report.is_some_and(|report| report.unsure));
                let is_good = is_right(latest, is) && !is_unsure;
                match is.state {
                    _ if !has_changed(step) => {
                        let has_jumped = last.zip(latest).is_some_and(|(a, b)| gap(a.place(), b.place()) > tolerance);
                        self.phantoms += usize::from(!is_good && !is_unsure && (is_right(last, was) || has_jumped));
                        self.needless_questions += usize::from(is_unsure && !was_unsure);
                    }
                    TrueState::Removed => self.removals.count(is_good),
                    TrueState::Toppled => {}
                    TrueState::Standing => self.count_move(latest.filter(|_| is_good), is, is_unsure),
                }
            }
        }
        Ok(())
    }

    fn count_move(&mut self, good: Option<Report>, piece: &TruePiece, is_unsure: bool) {
        self.followed.count(good.is_some());
        self.asked += usize::from(is_unsure);
        self.silently_wrong += usize::from(good.is_none() && !is_unsure);
        if let Some(report) = good {
            let error = gap(report.place(), piece.place());
            self.errors.0.push(error);
            self.covered.count(error <= report.error);
        }
    }

    /// The moves that were silently wrong and the phantoms together, as a share of the moves.
    pub fn wrong_share(&self) -> f64 {
        (self.silently_wrong + self.phantoms) as f64 / self.followed.of as f64
    }
}

/// Lets look-alikes that have `changed` together trade their names, wherever another's `fits` and their own does not.
fn trade(names: &mut BTreeMap<u32, u32>, changed: &[&TruePiece], fits: impl Fn(u32, &TruePiece) -> bool) {
    for piece in changed {
        let would_trade = |mate: &&&TruePiece| {
            let theirs = names[&mate.id];
            mate.group.is_some() && mate.group == piece.group && fits(theirs, piece) && !fits(theirs, mate)
        };
        if !fits(names[&piece.id], piece)
            && let Some(mate) = changed.iter().find(would_trade)
        {
            let (own, theirs) = (names[&piece.id], names[&mate.id]);
            names.extend([(piece.id, theirs), (mate.id, own)]);
        }
    }
}
