//! How carefully the tags were laid and how flat their paper is, as learned from the pictures (empirical Bayes).
//!
//! Each term of a tag's prior is a Student's t distribution. Its scale, the *spread*, is shared by all anchors or by
//! all pieces, and follows MacKay's evidence update. So a printed board is trusted exactly, and curled paper laid by
//! eye is not. Its heavy tail is a weight on each tag, so one that is far out moves nothing else.

use strum::{EnumCount, VariantArray};

/// Student's degrees of freedom. Fewer discount an odd tag sooner, and learn less from the ordinary ones.
const DEGREES_OF_FREEDOM: f64 = 4.0;
/// A spread's usual value counts as this many measurements. More steadies what is learned from a few tags.
const USUAL_WEIGHT: f64 = 1.0;
/// The most that a spread changes by in one round, as a factor, while the camera is still far out.
const MAX_CHANGE: f64 = 3.0;

/// A way that a tag can differ from what is expected of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumCount, VariantArray)]
pub(super) enum Term {
    /// An anchor from its stated place, as a share of the table's diagonal.
    StatedPlace,
    /// A landmark from where it was measured before, likewise.
    KnownPlace,
    /// From level, in radians.
    AnchorTilt,
    PieceTilt,
    /// From its sheet's size, as a share. Ink and light that spread change this, and not its shape.
    AnchorSize,
    PieceSize,
    /// From square, as a share. Bending shortens paper very little.
    AnchorStretch,
    PieceStretch,
    /// From a parallelogram, as a share. This is how paper that is not flat looks from one side.
    AnchorCurl,
    PieceCurl,
}

impl Term {
    /// Its usual spread, and the least that is believed.
    fn usual_and_least(self) -> (f64, f64) {
        match self {
            Self::StatedPlace => (0.003, 3e-5),
            Self::KnownPlace => (0.001, 1e-4),
            Self::AnchorTilt => (0.005, 3e-4),
            Self::PieceTilt => (0.025, 0.012),
            Self::AnchorSize | Self::AnchorStretch => (0.001, 1e-4),
            Self::PieceSize | Self::PieceStretch => (0.0012, 4e-4),
            Self::AnchorCurl => (0.002, 2e-4),
            Self::PieceCurl => (0.003, 5e-4),
        }
    }

    /// The least weight that a tag gets. Paper cannot stretch, so a tag that looks far from square must be tilted.
    fn least_weight(self) -> f64 {
        if matches!(self, Self::AnchorStretch | Self::PieceStretch) { 0.03 } else { 1e-9 }
    }
}

/// How far one tag is from what a term expects.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Deviation {
    /// The sum of its squares, in the term's unit.
    pub(super) squares: f64,
    /// How many of its dimensions the picture and not the prior has set.
    pub(super) determined: f64,
}

/// The spread of each term.
#[derive(Clone, Copy, Debug)]
pub(super) struct Spreads {
    values: [f64; Term::COUNT],
    /// The last change in the logarithm of each.
    steps: [f64; Term::COUNT],
}

impl Default for Spreads {
    fn default() -> Self {
        Self { values: std::array::from_fn(|index| Term::VARIANTS[index].usual_and_least().0), steps: [0.0; _] }
    }
}

impl Spreads {
    pub(super) fn of(&self, term: Term) -> f64 {
        self.values[term as usize]
    }

    /// The factor on the precision of `term` for a tag with this `deviation`.
    pub(super) fn weight(&self, term: Term, deviation: Deviation) -> f64 {
        student_weight(deviation.squares / self.of(term).powi(2), deviation.determined).max(term.least_weight())
    }

    /// One evidence update from every tag's deviations. Returns the largest change in the logarithm of a spread.
    pub(super) fn learn(&mut self, deviations: &[(Term, Deviation)]) -> f64 {
        for &term in Term::VARIANTS {
            let (before, (usual, least)) = (self.of(term), term.usual_and_least());
            let (mut squares, mut determined) = (0.0, 0.0);
            for (_, deviation) in deviations.iter().filter(|(of, _)| *of == term) {
                squares +=
                    student_weight(deviation.squares / (before * before), deviation.determined) * deviation.squares;
                determined += deviation.determined;
            }
            let seen = (squares / determined).sqrt().max(least);
            let share = determined / (determined + USUAL_WEIGHT);
            let spread = if seen.is_finite() { seen.powf(share) * usual.powf(1.0 - share) } else { usual };
            let (wanted, step) =
                ((spread / before).clamp(1.0 / MAX_CHANGE, MAX_CHANGE).ln(), &mut self.steps[term as usize]);
            // Tilt and stretch can look alike, and would take turns to explain a tag's shape for ever.
            *step = if wanted * *step < 0.0 { wanted / 2.0 } else { wanted };
            self.values[term as usize] = before * step.exp();
        }
        self.steps.iter().fold(0.0, |largest, step| step.abs().max(largest))
    }
}

/// The weight that iteratively reweighted least squares gives to a residual of so many `dimensions`.
pub(super) fn student_weight(chi_squared: f64, dimensions: f64) -> f64 {
    (DEGREES_OF_FREEDOM + dimensions) / (DEGREES_OF_FREEDOM + chi_squared)
}
