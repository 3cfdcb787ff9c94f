//! From a rough square to an id.
//!
//! A blurred square cannot be aligned well until its pattern is known, nor read until it is aligned. So it is read
//! roughly, aligned with the pattern that it is most like, and read again.

use calibration::Quad;
use tabletop::TagId;

use super::TagSet;
use super::acceptance::ACCEPTED_BITS;
use super::decode::Decoded;
use super::rectified::{CellBlur, Rectified};
use super::shades::CellShades;
use super::template::Template;
use super::tone::Tone;
use crate::fit::Optics;
use crate::grey::Picture;
use crate::pattern::TagCells;

/// The steps of deconvolution for a rough square, and for an aligned one. More read through more blur, and take longer.
const ROUGH_STEPS: usize = 5;
const ALIGNED_STEPS: usize = 16;
/// A pattern is worth aligning with if the rough square's odds for it are over so many bits, or if it correlates this
/// well with the data cells. Random cells do about that with the best of all codes.
const HOPEFUL_BITS: f32 = -2.0;
const HOPEFUL_CORRELATION: f32 = 0.58;

impl TagSet {
    /// The likeliest id for a square that may be half a cell out, and where the square then lies.
    pub(super) fn identify(&self, picture: Picture, quad: &Quad, optics: Optics) -> Option<(Quad, Decoded)> {
        let warp = quad.warp();
        let square = Rectified::sample(picture, &warp, self.grid, optics);
        let (blur, tone) = (CellBlur::new(&warp, self.grid, optics), Tone::guess(&square, optics)?);
        let shades = CellShades::restore(&square, &blur, tone, ROUGH_STEPS);
        // A soft tag does not read before it is aligned.
        let is_soft = optics.is_soft(quad.side() as f32 * self.grid.cell() / 2.0);
        let rough = if is_soft { None } else { self.decoder.decode(&shades) };
        let likeliest = rough.filter(|rough| rough.bits > HOPEFUL_BITS).map(|rough| rough.code.pattern);
        let most_alike = || {
            let (pattern, correlation) = self.decoder.most_alike(&shades)?;
            (correlation > HOPEFUL_CORRELATION && Some(pattern) != likeliest).then_some(pattern)
        };
        let aligned_with = |pattern: TagCells| {
            let (warp, tone) = Template::new(pattern, &blur).align(picture, optics, &square, warp, tone)?;
            let aligned = Rectified::sample(picture, &warp, self.grid, optics);
            Some((warp.quad(), self.decoder.decode(&CellShades::restore(&aligned, &blur, tone, ALIGNED_STEPS))?))
        };
        let first = likeliest.and_then(aligned_with);
        if first.is_some_and(|(_, decoded)| decoded.bits > ACCEPTED_BITS) {
            return first;
        }
        let readings = [rough.map(|rough| (*quad, rough)), first, most_alike().and_then(aligned_with)];
        readings.into_iter().flatten().max_by(|(_, a), (_, b)| a.bits.total_cmp(&b.bits))
    }

    /// The likeliest id for a square that has been fitted as the upright tag `id`.
    pub(super) fn decode(&self, id: TagId, picture: Picture, quad: &Quad, optics: Optics) -> Option<Decoded> {
        self.decoder.decode(&shades_as(self.get(id)?.pattern, picture, quad, optics)?)
    }

    /// The odds, in bits, that the upright tag `id` and not chance is at `quad`.
    pub(crate) fn odds_of(&self, id: TagId, picture: Picture, quad: &Quad, optics: Optics) -> Option<f32> {
        let pattern = self.get(id)?.pattern;
        self.decoder.odds_of(pattern, &shades_as(pattern, picture, quad, optics)?)
    }
}

/// A square's cells, between the black and the white that it has if it shows `pattern`.
fn shades_as(pattern: TagCells, picture: Picture, quad: &Quad, optics: Optics) -> Option<CellShades> {
    let warp = quad.warp();
    let square = Rectified::sample(picture, &warp, pattern.grid, optics);
    let blur = CellBlur::new(&warp, pattern.grid, optics);
    let tone = Template::new(pattern, &blur).tone(&square, Tone::guess(&square, optics)?)?;
    Some(CellShades::restore(&square, &blur, tone, ALIGNED_STEPS))
}
