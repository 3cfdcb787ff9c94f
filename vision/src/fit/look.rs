//! The terms of a tag's appearance other than its place.

use nalgebra::SVector;

use super::Optics;

/// How many terms there are.
pub(super) const TERMS: usize = 12;
/// The terms, in the order of [`Look::to_vector`].
pub(super) type Terms = SVector<f64, TERMS>;

/// The contrast, in greys, at which [`Optics::punch`] is stated.
const FULL_CONTRAST: f32 = 180.0;

/// How one tag is lit and imaged.
#[derive(Clone, Copy, Debug)]
pub(super) struct Look {
    /// The grey of its ink.
    pub(super) black: f32,
    /// The grey of its paper.
    pub(super) white: f32,
    /// The change in brightness from the middle of the face to its right and bottom sides, as a share.
    pub(super) slope: [f32; 2],
    /// The same for the tone curve's steepness. A camera that burns white out hides a shadow, all but for this.
    pub(super) bend_slope: [f32; 2],
    pub(super) blur: f32,
    /// The logarithm of how much more it is blurred across, and less down, as by motion or a poor lens.
    streak: f32,
    /// The logarithm of the tone curve's steepness at this tag's black.
    pub(super) bend: f32,
    pub(super) punch: f32,
    pub(super) halo: f32,
    pub(super) halo_radius: f32,
}

impl Look {
    /// What `optics` predicts between these two greys.
    pub(super) fn expected(optics: Optics, black: f32, white: f32) -> Self {
        let (stops, span) = Self::range(black, white);
        let Optics { blur, lift, punch, halo, halo_radius } = optics;
        Self {
            black,
            white,
            slope: [0.0; 2],
            bend_slope: [0.0; 2],
            blur,
            streak: 0.0,
            bend: lift * stops,
            punch: punch * span,
            halo,
            halo_radius,
        }
    }

    /// The optics that would have predicted this.
    pub(super) fn optics(&self) -> Optics {
        let (stops, span) = Self::range(self.black, self.white);
        let Self { blur, halo, halo_radius, .. } = *self;
        Optics { blur, lift: self.bend / stops, punch: self.punch / span, halo, halo_radius }
    }

    /// How much of the tone curve lies between two greys, for its bend and for its punch. Glare leaves little.
    fn range(black: f32, white: f32) -> (f32, f32) {
        const TOE: f32 = 15.0;
        let stops = ((white + TOE) / (black.max(0.0) + TOE)).ln();
        (stops.max(0.1), ((white - black) / FULL_CONTRAST).powi(2).max(0.05))
    }

    /// The blur across the face and down it.
    pub(super) fn blurs(&self) -> [f32; 2] {
        [self.blur * self.streak.exp(), self.blur / self.streak.exp()]
    }

    pub(super) fn contrast(&self) -> f32 {
        self.white - self.black
    }

    /// The light, from 0 at black to 1 at white, that shows as `grey`.
    pub(super) fn light(&self, grey: f32) -> f32 {
        let tone = ((grey - self.black) / self.contrast()).clamp(0.0, 1.0);
        tone / (tone + (1.0 - tone) * self.bend.exp())
    }

    /// How far each term may stray from what is expected of it, as standard deviations.
    pub(super) fn latitude(learning: bool) -> Terms {
        let [bend_slope, blur, bend, punch, halo, radius] =
            if learning { [0.02, 0.5, 0.7, 0.4, 0.4, 0.2] } else { [0.12, 0.15, 0.08, 0.05, 0.02, 0.01] };
        Terms::from([60.0, 60.0, 0.05, 0.05, bend_slope, bend_slope, blur, 0.06, bend, punch, halo, radius])
    }

    pub(super) fn to_vector(self) -> Terms {
        let Self {
            black,
            white,
            slope: [right, down],
            bend_slope: [x, y],
            blur,
            streak,
            bend,
            punch,
            halo,
            halo_radius,
        } = self;
        Terms::from(
            [black, white, right, down, x, y, blur.ln(), streak, bend, punch, halo, halo_radius.ln()].map(f64::from),
        )
    }

    /// The nearest look to `terms` that a camera could have.
    pub(super) fn from_vector(terms: Terms) -> Self {
        let [black, white, right, down, x, y, blur, streak, bend, punch, halo, radius] = terms.cast::<f32>().into();
        Self {
            black: black.clamp(-40.0, 250.0),
            white: white.min(320.0).max(black.clamp(-40.0, 250.0) + 4.0),
            slope: [right, down].map(|slope| slope.clamp(-0.3, 0.3)),
            bend_slope: [x, y].map(|slope| slope.clamp(-0.38, 0.38)),
            blur: blur.exp().clamp(0.3, 5.0),
            streak: streak.clamp(-0.7, 0.7),
            bend: bend.clamp(-1.0, 3.0),
            punch: punch.clamp(-0.9, 0.95),
            halo: halo.clamp(0.0, 3.0),
            halo_radius: radius.exp().clamp(0.3, 3.0),
        }
    }
}
