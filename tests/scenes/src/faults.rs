//! What a living room and a cheap camera do to a picture. The tracker's fit has a model of none of it but clipping.

use image::imageops::blur;
use image::{ImageBuffer, Luma};

use crate::optics::Light;

type Plane = ImageBuffer<Luma<f32>, Vec<f32>>;

/// The standard deviation of the haze's spread, and of the sharpening's blur, in pixels.
const HAZE_SPREAD: f32 = 7.0;
const SHARPENING_RADIUS: f32 = 1.4;
/// The most that sharpening moves a pixel, in greys.
const MAX_HALO: f32 = 22.0;
/// The share of full exposure at which a knee begins.
const KNEE: f32 = 0.55;
/// Panes of sunlight repeat after about this many pixels.
const PANE_PITCH: f32 = 330.0;

/// Faults of the lens, the light and the camera's own processing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Faults {
    /// The radius of a disc-shaped blur in the middle of the picture and in its corners, in pixels.
    pub defocus: [f32; 2],
    /// The share of the light that a dirty lens scatters.
    pub haze: f32,
    /// The light is multiplied by this.
    pub exposure: f32,
    /// And by this, in hard-edged panes.
    pub sunlight: f32,
    /// The slope of the tone curve's highlights, where 1 is no knee.
    pub highlights: f32,
    /// Noise reduction averages each pixel with the neighbours that are within so many greys of it.
    pub denoising: u8,
    /// The amount of an unsharp mask, whose halo is limited.
    pub sharpening: f32,
}

impl Faults {
    /// A perfect camera.
    pub const NONE: Self = Self {
        defocus: [0.0; 2],
        haze: 0.0,
        exposure: 1.0,
        sunlight: 1.0,
        highlights: 1.0,
        denoising: 0,
        sharpening: 0.0,
    };
    /// A cheap lens, softest in its corners.
    pub const SOFT_LENS: Self = Self { defocus: [2.0, 3.4], haze: 0.1, ..Self::NONE };
    /// A camera that exposes for a dark table.
    pub const BURNT_OUT: Self = Self { defocus: [1.2, 1.6], exposure: 3.2, ..Self::NONE };
    /// Sun through a window.
    pub const SUNLIT: Self = Self { defocus: [1.0, 1.4], exposure: 0.6, sunlight: 5.0, ..Self::NONE };
    /// A phone that makes its pictures look crisp.
    pub const PHONE: Self = Self { defocus: [1.4, 1.8], highlights: 0.4, denoising: 14, sharpening: 1.5, ..Self::NONE };
    /// A webcam under one lamp: a little of everything.
    pub const EVENING: Self =
        Self { defocus: [2.0, 2.8], haze: 0.06, exposure: 1.7, highlights: 0.35, denoising: 12, ..Self::PHONE };
    /// Each of those but the perfect one.
    pub const ALL: [Self; 5] = [Self::SOFT_LENS, Self::BURNT_OUT, Self::SUNLIT, Self::PHONE, Self::EVENING];

    /// The light that the sensor records.
    pub(crate) fn expose(&self, light: Light) -> Light {
        if *self == Self::NONE {
            return light;
        }
        let (width, height) = light.dimensions();
        // Filters may clamp at 1, so the exposure is applied after them.
        let lit = Plane::from_fn(width, height, |x, y| {
            let shade = if is_sunlit(x as f32, y as f32) { 1.0 } else { 1.0 / self.sunlight };
            Luma([shade * f32::from(light[(x, y)][0]) / 65_535.0])
        });
        let ([middle, corners], haze) = (self.defocus.map(|radius| defocused(&lit, radius)), blur(&lit, HAZE_SPREAD));
        Light::from_fn(width, height, |x, y| {
            let out = [(x, width), (y, height)].map(|(at, size)| 2.0 * at as f32 / size as f32 - 1.0);
            let focused = mix(middle[(x, y)][0], corners[(x, y)][0], (out[0] * out[0] + out[1] * out[1]) / 2.0);
            let exposed = mix(focused, haze[(x, y)][0], self.haze) * self.exposure * self.sunlight;
            Luma([(65_535.0 * exposed.min(mix(KNEE, exposed, self.highlights))) as u16])
        })
    }

    /// The greys after noise reduction and sharpening, in rows of this `width`.
    pub(crate) fn process(&self, raw: Vec<u8>, width: u32) -> Vec<u8> {
        if self.denoising == 0 && self.sharpening == 0.0 {
            return raw;
        }
        let height = raw.len() as u32 / width;
        let grey = |x: u32, y: u32| raw[(y.min(height - 1) * width + x.min(width - 1)) as usize];
        let smooth = Plane::from_fn(width, height, |x, y| {
            let near = (0..9).map(|at| grey((x + at % 3).saturating_sub(1), (y + at / 3).saturating_sub(1)));
            let alike = near.filter(|near| near.abs_diff(grey(x, y)) <= self.denoising);
            let (sum, count) = alike.fold((0.0, 0.0), |(sum, count), grey| (sum + f32::from(grey), count + 1.0));
            Luma([sum / count / 255.0])
        });
        let sharpened = |(own, around): (&f32, &f32)| {
            (255.0 * own + (255.0 * self.sharpening * (own - around)).clamp(-MAX_HALO, MAX_HALO) + 0.5) as u8
        };
        smooth.iter().zip(blur(&smooth, SHARPENING_RADIUS).iter()).map(sharpened).collect()
    }
}

fn mix(from: f32, to: f32, share: f32) -> f32 {
    from + share * (to - from)
}

fn is_sunlit(x: f32, y: f32) -> bool {
    [x + 0.4 * y, y - 0.2 * x].iter().all(|along| (along / PANE_PITCH).rem_euclid(1.0) < 0.65)
}

/// The picture blurred by a disc. Rows wrap into each other, which spoils only its rim.
fn defocused(sharp: &Plane, radius: f32) -> Plane {
    let reach = radius.ceil() as i32;
    let offsets = (-reach..=reach).flat_map(|y| (-reach..=reach).map(move |x| (x, y)));
    let cover = |x: i32, y: i32| (radius + 0.5 - (x as f32).hypot(y as f32)).clamp(0.0, 1.0);
    let taps: Vec<_> = offsets.map(|(x, y)| (y * sharp.width() as i32 + x, cover(x, y))).collect();
    let total: f32 = taps.iter().map(|(_, cover)| cover).sum();
    let mut soft = Plane::new(sharp.width(), sharp.height());
    for (offset, cover) in taps.into_iter().filter(|&(_, cover)| cover > 0.0) {
        let (from, to) = (offset.max(0) as usize, (-offset).max(0) as usize);
        soft.iter_mut().skip(to).zip(&sharp.as_raw()[from..]).for_each(|(soft, sharp)| *soft += sharp * cover / total);
    }
    soft
}
