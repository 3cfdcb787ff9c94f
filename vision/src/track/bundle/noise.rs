//! How far to believe the anchors' places, the table's flatness, the print and the lens file.

use crate::fit::{CornerGaussian, QuadSigmas};

/// The error in any tag's corners that no fit can reveal, in pixels.
const MIN_CORNER_SIGMA: f64 = 0.015;
/// The errors in a tag's place and in its side that go with each corner's own, as multiples of that.
const SHIFT_RATIO: f64 = 2.0;
const SIDE_RATIO: f64 = 1.5;

/// The values that are tried for each term of a [`NoiseModel`]. Each costs a solution. Anchors' places run from a
/// printed board to a careless hand.
const ANCHOR_PLACES: [f64; 8] = [5e-5, 3e-4, 7e-4, 1.4e-3, 2.4e-3, 3.6e-3, 5.5e-3, 0.01];
const CORNERS: [f64; 7] = [1e-4, 3e-4, 7e-4, 1.5e-3, 3e-3, 6e-3, 0.012];
/// These come with the logarithm of their prior probability, which favours a true print and a good lens file.
const LOG_PRINT_SCALES: [(f64, f64); 3] = [(0.002, 0.0), (0.01, -2.0), (0.05, -2.0)];
const LENS_FILES: [(f64, f64); 3] = [(1.0, 0.0), (3.0, -1.0), (10.0, -2.0)];

/// The bundle's hyperparameters, each a standard deviation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct NoiseModel {
    /// Of an anchor's place, as a share of the camera's height.
    pub(super) anchor_place: f64,
    /// Of a corner, as a share of its tag's side: curled paper, a warped table, or a lens unlike the model.
    pub(super) corner: f64,
    /// Of the logarithm of the printed size.
    pub(super) log_print_scale: f64,
    /// A multiple of a lens file's usual errors.
    pub(super) lens_file: f64,
}

/// A field of a [`NoiseModel`].
#[derive(Clone, Copy)]
pub(super) enum NoiseTerm {
    AnchorPlace,
    Corner,
    PrintScale,
    LensFile,
}

/// The order in which the terms are chosen. The first two are chosen again once the others are known.
pub(super) const SEARCH_ORDER: [NoiseTerm; 6] = {
    use NoiseTerm::{AnchorPlace, Corner, LensFile, PrintScale};
    [Corner, AnchorPlace, PrintScale, LensFile, Corner, AnchorPlace]
};

impl NoiseModel {
    /// What the bundle starts from, which is wary of everything but flatness.
    pub(super) const FIRST: Self = Self { anchor_place: 0.003, corner: 0.001, log_print_scale: 0.05, lens_file: 8.0 };
    /// What is assumed of a camera that no bundle has fitted. The corners' noise stands in for its lens's errors.
    pub(super) const ROUGH: Self = Self { anchor_place: 0.002, corner: 0.008, ..Self::FIRST };

    /// Each model that differs from this in one `term`, with the logarithm of its prior probability.
    pub(super) fn variants(self, term: NoiseTerm) -> Vec<(Self, f64)> {
        match term {
            NoiseTerm::AnchorPlace => ANCHOR_PLACES.map(|anchor_place| (Self { anchor_place, ..self }, 0.0)).into(),
            NoiseTerm::Corner => CORNERS.map(|corner| (Self { corner, ..self }, 0.0)).into(),
            NoiseTerm::PrintScale => {
                LOG_PRINT_SCALES.map(|(log_print_scale, prior)| (Self { log_print_scale, ..self }, prior)).into()
            }
            NoiseTerm::LensFile => LENS_FILES.map(|(lens_file, prior)| (Self { lens_file, ..self }, prior)).into(),
        }
    }

    /// `gaussian` with this model's noise in the corners.
    pub(super) fn inflated(self, gaussian: &CornerGaussian) -> CornerGaussian {
        let side = gaussian.quad.side();
        let corner = MIN_CORNER_SIGMA.hypot(self.corner * side);
        gaussian.inflated(QuadSigmas { shift: SHIFT_RATIO * corner, corner, scale: SIDE_RATIO * corner / side })
    }
}
