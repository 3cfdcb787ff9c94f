//! A camera's optics, spot by spot.
//!
//! A lens is softer in its corners and away from its focus, and the light uses a different part of the tone curve at
//! each spot. Every fitted tag is a sample of both, and kernel regression fills in between them.

use calibration::{PictureSize, Pixel};

use super::Optics;

/// The picture is divided into this many zones each way.
const ZONES: usize = 8;
/// The standard deviation of the kernel, as a share of the picture's width and height. A narrower one follows the
/// optics more closely, and the errors of single tags too.
const BANDWIDTH: f32 = 0.18;
/// How many tags at the very spot the typical optics count for.
const TYPICAL_WEIGHT: f32 = 0.4;

/// What has been learned of how a camera shows tags in each part of its picture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct OpticsField {
    typical: Optics,
    /// The zones in a pixel, across and down.
    density: [f32; 2],
    /// The blur and the shadow lift in each zone, row by row.
    zones: [[[f32; 2]; ZONES]; ZONES],
}

impl Default for OpticsField {
    fn default() -> Self {
        Self::uniform(Optics::default())
    }
}

impl OpticsField {
    pub(crate) fn uniform(typical: Optics) -> Self {
        Self { typical, density: [0.0; 2], zones: [[[typical.blur, typical.shadow_lift]; ZONES]; ZONES] }
    }

    pub(crate) fn at(&self, pixel: Pixel) -> Optics {
        let zone = |at: f64, axis: usize| ((at as f32 * self.density[axis]) as usize).min(ZONES - 1);
        let [blur, shadow_lift] = self.zones[zone(pixel.y, 1)][zone(pixel.x, 0)];
        Optics { blur, shadow_lift, ..self.typical }
    }

    /// The same camera, with the zones learned afresh from the optics that were fitted at some spots of a picture.
    pub(crate) fn relearned(&self, size: PictureSize, samples: &[(Pixel, Optics)]) -> Self {
        let each: Vec<Optics> = samples.iter().map(|&(_, optics)| optics).chain([self.typical]).collect();
        let pooled = Optics::pooled(&each).unwrap_or(self.typical);
        let density = [size.width, size.height].map(|pixels| ZONES as f32 / pixels as f32);
        let zone = |column: usize, row: usize| {
            let (mut total, mut sums) =
                (TYPICAL_WEIGHT, [pooled.blur, pooled.shadow_lift].map(|it| it * TYPICAL_WEIGHT));
            for (pixel, optics) in samples {
                let away = [pixel.x as f32 * density[0] - column as f32, pixel.y as f32 * density[1] - row as f32];
                let [x, y] = away.map(|zones| (zones - 0.5) / (BANDWIDTH * ZONES as f32));
                let weight = (-0.5 * (x * x + y * y)).exp();
                total += weight;
                sums = [sums[0] + weight * optics.blur, sums[1] + weight * optics.shadow_lift];
            }
            sums.map(|sum| sum / total)
        };
        let zones = std::array::from_fn(|row| std::array::from_fn(|column| zone(column, row)));
        Self { typical: Optics { s_curve: pooled.s_curve, ..self.typical }, density, zones }
    }
}
