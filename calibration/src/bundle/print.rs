//! How the tags were really printed, against the sizes that the table states.

use nalgebra::{SMatrix, SVector};
use tabletop::{Inches, Millimetres};

use super::hypotheses::{Doubt, Hypothesis, Prior};
use crate::{Mounting, Table, TagRole};

// The index of each parameter, or of the first of a group. Each is the logarithm of a factor on some tags' size.
/// Every tag, both ways.
const SCALE: usize = 0;
/// One way only, across and then down: every tag, the anchors, and the pieces' tags.
const ONE_WAY: usize = 1;
const ANCHORS_ONE_WAY: usize = 3;
const PIECES_ONE_WAY: usize = 5;
/// Every piece's tag, both ways.
const PIECES: usize = 7;
/// The pieces' tags of one stated size, for this many sizes.
const ONE_SIZE: usize = 8;
const MAX_SIZES: usize = 3;
pub(super) const COUNT: usize = ONE_SIZE + MAX_SIZES;

// Standard deviations, with their chances.
/// A printer that is set to 100%, and the difference between its two directions or two of its sheets.
const TRUE_PRINT: f64 = 0.002;
const SAME_PRINTER: f64 = 0.0005;
/// That printer, a poor one, "fit to page", and a table whose size was mistyped.
const SCALES: [(f64, f64); 4] = [(0.8, TRUE_PRINT), (0.11, 0.008), (0.085, 0.06), (0.005, ANY_SCALE)];
const ANY_SCALE: f64 = 0.4;
/// Card that slipped in the printer, in each of its two directions: all the sheets, and only some.
const SLIP: f64 = 0.018;
const SLIP_CHANCE: f64 = 0.02;
const PARTIAL_SLIP_CHANCE: f64 = 0.005;
/// Pieces' tags that were printed apart from the anchors, and those whose size was mismeasured or mistyped.
const OTHER_SIZES: [(f64, f64); 3] = [(0.1, 0.003), (0.06, 0.01), (0.04, 0.1)];
/// Figures' tags that were printed at another of the usual sizes, for each of them. It is likelier if they are stated
/// to have an odd size while the anchors are not. A size within this logarithm of a usual one is that size.
const USUAL_SIZE_CHANCE: f64 = 0.005;
const ODD_SIZE_CHANCE: f64 = 0.05;
const USUAL_TOLERANCE: f64 = 0.008;
/// The share of those chances that only one size of tag is affected.
const ONE_SIZE_SHARE: f64 = 0.4;

/// A tag is plainly not of its stated size or shape from this difference in the logarithm.
const NOTICEABLE_SIZE: f64 = 0.02;
const NOTICEABLE_SLIP: f64 = 0.006;

/// Which sheet a tag was cut from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Sheet {
    Anchors,
    /// That of the pieces' tags with this stated side.
    Pieces(Inches),
}

/// The tags' true sizes, as far as the pictures show them. By default each is as stated.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Print {
    /// The stated sides that have a parameter of their own.
    sizes: Vec<Inches>,
    pub(super) parameters: SVector<f64, COUNT>,
}

impl Print {
    /// As `table` states.
    pub(super) fn stated(table: &Table) -> Self {
        let mut sizes: Vec<Inches> = Vec::new();
        for side in table.markers().iter().map(|range| range.size.into()) {
            if sizes.len() < MAX_SIZES && !sizes.contains(&side) {
                sizes.push(side);
            }
        }
        Self { sizes, parameters: SVector::zeros() }
    }

    /// The true side of an anchor, or of a piece's tag, with this `stated` side.
    pub fn side(&self, stated: Inches, is_anchor: bool) -> Inches {
        let sheet = if is_anchor { Sheet::Anchors } else { Sheet::Pieces(stated) };
        stated * (self.effects(sheet) * self.parameters).mean().exp()
    }

    /// The size of every tag over its stated size, if the two plainly differ. A table that is not of its stated size
    /// looks just the same.
    pub fn misprint(&self) -> Option<f64> {
        self.anchors_scale().filter(|_| self.anchors_misprint().is_none())
    }

    /// The same for the anchors, if only they differ. The pieces' tags then bear out the table's stated size.
    pub fn anchors_misprint(&self) -> Option<f64> {
        let is_as_stated = |&side: &Inches| self.log_scale(side).abs() < NOTICEABLE_SIZE / 2.0;
        self.anchors_scale().filter(|_| self.sizes.iter().any(is_as_stated))
    }

    fn anchors_scale(&self) -> Option<f64> {
        (self.parameters[SCALE].abs() > NOTICEABLE_SIZE).then(|| self.parameters[SCALE].exp())
    }

    /// The logarithm of the true side of the pieces' tags with this `stated` one, over that.
    fn log_scale(&self, stated: Inches) -> f64 {
        let own = self.own_parameter(stated).map_or(0.0, |index| self.parameters[index]);
        own + self.parameters[PIECES] + self.parameters[SCALE]
    }

    /// The true size of the pieces' tags of this `stated` size, if that plainly differs, and not as the anchors' does.
    pub fn resized(&self, stated: Millimetres) -> Option<Millimetres> {
        let log_scale = self.log_scale(stated.into());
        let least = log_scale.abs().min((log_scale - self.parameters[SCALE]).abs());
        (least > NOTICEABLE_SIZE).then(|| stated * log_scale.exp())
    }

    /// How much shorter tags are one way than the other, as a share, if they are plainly not square.
    pub fn shortfall(&self) -> Option<f64> {
        let difference = |first: usize| self.parameters[first] - self.parameters[first + 1];
        let [anchors, pieces] = [ANCHORS_ONE_WAY, PIECES_ONE_WAY].map(|own| difference(ONE_WAY) + difference(own));
        let worst = anchors.abs().max(pieces.abs());
        (worst > NOTICEABLE_SLIP).then(|| 1.0 - (-worst).exp())
    }

    fn own_parameter(&self, side: Inches) -> Option<usize> {
        Some(ONE_SIZE + self.sizes.iter().position(|&size| size == side)?)
    }

    /// How each parameter changes the logarithm of the width and of the height of a tag from `sheet`.
    pub(super) fn effects(&self, sheet: Sheet) -> SMatrix<f64, 2, COUNT> {
        let (one_way, both_ways) = match sheet {
            Sheet::Anchors => (ANCHORS_ONE_WAY, [Some(SCALE), None, None]),
            Sheet::Pieces(side) => (PIECES_ONE_WAY, [Some(SCALE), Some(PIECES), self.own_parameter(side)]),
        };
        SMatrix::from_fn(|way, index| {
            f64::from(index == ONE_WAY + way || index == one_way + way || both_ways.contains(&Some(index)))
        })
    }

    /// The usual prior on each parameter. They come first among the bundle's.
    ///
    /// The scale is left free until it is [doubted](Self::scale_doubt). A misprint would otherwise pass for anchors
    /// that were carelessly laid, and careless anchors could not then refute the print.
    pub(super) fn usual() -> impl Iterator<Item = Prior> {
        (0..COUNT).map(|index| Prior::within(index, if index == SCALE { ANY_SCALE } else { SAME_PRINTER }))
    }

    /// The scales that all the sheets may have.
    pub(super) fn scale_doubt() -> Doubt {
        Doubt::new(SCALES.map(|(chance, sigma)| Hypothesis::new(chance, [Prior::within(SCALE, sigma)])).into())
    }

    /// The ways that sheets may be short.
    pub(super) fn slip_doubt() -> Doubt {
        Doubt::new(or_as_stated((ONE_WAY..PIECES).map(|index| {
            let chance = if index < ANCHORS_ONE_WAY { SLIP_CHANCE } else { PARTIAL_SLIP_CHANCE };
            Hypothesis::new(chance, [Prior::within(index, SLIP)])
        })))
    }

    /// The sizes that the pieces' tags may have, of which most are stated to have the side `commonest`.
    pub(super) fn size_hypotheses(&self, commonest: Option<Inches>, table: &Table) -> Vec<Hypothesis> {
        let own = commonest.and_then(|side| self.own_parameter(side));
        let scopes = [(PIECES, 1.0 - ONE_SIZE_SHARE)].into_iter().chain(own.map(|own| (own, ONE_SIZE_SHARE)));
        let mismeasured = scopes.flat_map(|(index, share)| {
            OTHER_SIZES.map(|(chance, sigma)| Hypothesis::new(chance * share, [Prior::within(index, sigma)]))
        });
        // A larger tag may be a flyer's, and so look like any other size.
        let figures = commonest.filter(|&side| Mounting::of(side, table) == Mounting::Base);
        or_as_stated(mismeasured.chain(figures.into_iter().flat_map(|side| self.usual_sizes(side, table))))
    }

    /// That the figures' tags, whose stated side is `side`, are of another of the usual sizes.
    fn usual_sizes(&self, side: Inches, table: &Table) -> impl Iterator<Item = Hypothesis> {
        let are_anchors_usual = table.anchors().iter().all(|anchor| anchor.size == TagRole::Anchor.standard_size());
        let is_odd = are_anchors_usual && !is_usual(side);
        let factors = Table::USUAL_TAG_SIZES.into_iter().map(move |size| Inches::from(size).0 / side.0);
        factors.filter(|factor| factor.ln().abs() > USUAL_TOLERANCE).filter_map(move |factor| {
            // If the same factor would make another odd size usual, they were all misstated alike.
            let are_all_out = self.sizes.iter().any(|&size| size != side && !is_usual(size) && is_usual(size * factor));
            let index = if are_all_out { PIECES } else { self.own_parameter(side)? };
            let chance = if is_odd { ODD_SIZE_CHANCE } else { USUAL_SIZE_CHANCE };
            Some(Hypothesis::new(chance, [Prior { index, mean: factor.ln(), sigma: TRUE_PRINT }]))
        })
    }
}

fn is_usual(side: Inches) -> bool {
    Table::USUAL_TAG_SIZES.into_iter().any(|size| (Inches::from(size).0 / side.0).ln().abs() < USUAL_TOLERANCE)
}

/// The `faults`, after the hypothesis that there is none.
fn or_as_stated(faults: impl IntoIterator<Item = Hypothesis>) -> Vec<Hypothesis> {
    let mut hypotheses: Vec<Hypothesis> = faults.into_iter().collect();
    let chance = 1.0 - hypotheses.iter().map(|fault| fault.probability).sum::<f64>();
    hypotheses.insert(0, Hypothesis::new(chance, []));
    hypotheses
}
