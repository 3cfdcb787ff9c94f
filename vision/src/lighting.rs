//! Where a frame is too bright or too dark for tags to read.

use calibration::Pixel;

use crate::Frame;

/// Patches along the picture's longer side. One is about as large as a figure's tag and its base.
const PATCHES: usize = 40;
/// Greys from here up are burnt out.
const CLIPPED_GREY: u8 = 248;
/// With nothing lighter than this nearby, white paper would be lost in the noise.
const DARK_GREY: u8 = 40;
/// A patch has glare if over this percentage of it is burnt out. A tag's own white may be, but never fills a patch.
const GLARE_PERCENT: u32 = 75;
/// A patch is dark if under this percentage of it is lighter than [`DARK_GREY`].
const LIT_PERCENT: u32 = 2;

/// The light on one part of the picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Light {
    /// Nothing is wrong with it.
    Good,
    /// It is burnt out to white, as under a lamp's reflection.
    Glare,
    /// It is nearly black. A black cloth in good light looks the same.
    Dark,
}

/// The light on each part of a frame.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lighting {
    patch: usize,
    columns: usize,
    lights: Vec<Light>,
}

impl Lighting {
    /// Judges a frame.
    pub fn of(frame: &Frame) -> Self {
        let (width, height) = (frame.size().width.max(1) as usize, frame.size().height as usize);
        let patch = width.max(height).div_ceil(PATCHES);
        let mut lights = Vec::new();
        for band in frame.luma().chunks(patch * width) {
            let greys = |left: usize| band.chunks(width).flat_map(move |row| &row[left..width.min(left + patch)]);
            lights.extend((0..width).step_by(patch).map(|left| classify(greys(left).copied())));
        }
        Self { patch, columns: width.div_ceil(patch), lights }
    }

    /// The light at a pixel. Outside the picture there is nothing to fault.
    pub fn at(&self, pixel: Pixel) -> Light {
        let (column, row) = (pixel.x as usize / self.patch, pixel.y as usize / self.patch);
        if !(pixel.x >= 0.0 && pixel.y >= 0.0 && column < self.columns) {
            return Light::Good;
        }
        self.lights.chunks(self.columns).nth(row).map_or(Light::Good, |lights| lights[column])
    }
}

fn classify(greys: impl Iterator<Item = u8>) -> Light {
    let count = |(all, clipped, lit), grey| {
        (all + 1, clipped + u32::from(grey >= CLIPPED_GREY), lit + u32::from(grey > DARK_GREY))
    };
    match greys.fold((0_u32, 0, 0), count) {
        (all, clipped, _) if 100 * clipped > GLARE_PERCENT * all => Light::Glare,
        (all, _, lit) if 100 * lit < LIT_PERCENT * all => Light::Dark,
        _ => Light::Good,
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use calibration::PictureSize;

    use super::*;

    #[test]
    fn glare_and_gloom_are_found_but_crisp_print_is_neither() {
        let grey = |x: usize| [255, 15, if x % 4 < 2 { 255 } else { 0 }][x / 210];
        let luma = (0..630 * 350).map(|index| grey(index % 630)).collect();
        let lighting = Lighting::of(&Frame::from_luma(PictureSize::new(630, 350), luma, Duration::ZERO));
        let lights = [100.0, 300.0, 629.0, -5.0, 9e9].map(|x| lighting.at(Pixel::new(x, 349.0)));
        assert_eq!(lights, [Light::Glare, Light::Dark, Light::Good, Light::Good, Light::Good]);
    }
}
