//! How far to believe the anchors' places, the table's flatness, the print and the lens file.

use crate::fit::Evidence;

/// The doubt in any tag's corners and size that no fit can reveal, in pixels.
const LEAST_DOUBT: f64 = 0.015;

/// How far things are trusted, each as a standard deviation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Trust {
    /// Of an anchor's place, as a share of the camera's height.
    pub(super) slip: f64,
    /// Of a corner, as a share of its tag's side: curled paper, a warped table, or a lens unlike the model.
    pub(super) roughness: f64,
    /// Of the logarithm of the printed size.
    pub(super) print: f64,
    /// A multiple of a lens file's usual errors.
    pub(super) staleness: f64,
}

impl Trust {
    pub(super) const FIRST: Self = Self { slip: 0.003, roughness: 0.001, print: 0.05, staleness: 8.0 };

    /// Each choice that differs from this in one respect, with the logarithm of its prior probability.
    pub(super) fn variants(self, respect: usize) -> Vec<(Self, f64)> {
        match respect {
            0 => {
                [5e-5, 3e-4, 7e-4, 1.4e-3, 2.4e-3, 3.6e-3, 5.5e-3, 0.01].map(|slip| (Self { slip, ..self }, 0.0)).into()
            }
            1 => {
                [1e-4, 3e-4, 7e-4, 1.5e-3, 3e-3, 6e-3, 0.012].map(|roughness| (Self { roughness, ..self }, 0.0)).into()
            }
            2 => {
                [(0.002, 0.0), (0.01, -2.0), (0.05, -2.0)].map(|(print, prior)| (Self { print, ..self }, prior)).into()
            }
            _ => [(1.0, 0.0), (3.0, -1.0), (10.0, -2.0)]
                .map(|(staleness, prior)| (Self { staleness, ..self }, prior))
                .into(),
        }
    }

    pub(super) fn doubted(self, evidence: &Evidence) -> Evidence {
        let side = evidence.quad.side();
        let wobble = LEAST_DOUBT.hypot(self.roughness * side);
        evidence.doubted(2.0 * wobble, wobble, 1.5 * wobble / side)
    }
}
