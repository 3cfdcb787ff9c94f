//! What a cheap camera does to a picture: blur, sharpening, smeared colour, a wrong exposure and noise.

use image::{Rgb, RgbImage};
use rand::RngExt;

use crate::Random;
use crate::paint::{Colour, Spot, any_size, brightness, hash, noise};

/// A square picture of so many pixels a `side`, as a random camera would give it.
pub(crate) fn photograph(random: &mut Random, side: usize, colours: &[Colour]) -> RgbImage {
    let soft = blurred(side, colours, random.random_range(0.25..0.95));
    let softer = blurred(side, &soft, random.random_range(0.6..1.4));
    let sharpening = if random.random() { random.random_range(0.0..2.0) } else { 0.0 };
    let (smear, saturation) =
        (random.random::<f32>(), if random.random_bool(0.12) { 0.0 } else { random.random_range(0.6..1.35) });
    let gain = if random.random_bool(0.15) { any_size(random, 0.4, 1.0) } else { random.random_range(0.8..1.25) };
    let balance = Colour::from_fn(|_, _| random.random_range(0.88..1.12));
    let (veil, bend) = (random.random_range(0.0..0.5_f32).powi(3), random.random_range(-0.5..0.5));
    let (grain, seed) = (any_size(random, 0.01, 0.09), random.random_range(0..1000));
    let blotches = if random.random_bool(0.3) { random.random_range(0.0..0.14) } else { 0.0 };
    let (shadows, breadth) = (random.random_range(0.0..0.8), any_size(random, 15.0, 90.0));
    RgbImage::from_fn(side as u32, side as u32, |x, y| {
        let index = y as usize * side + x as usize;
        let (own, around, [x, y]) = (soft[index], softer[index], [x as i32 + seed, y as i32]);
        let grey = brightness(own) + sharpening * brightness(own - around);
        let tint = own.lerp(&around, smear);
        let colour =
            (tint.add_scalar(-brightness(tint)).component_mul(&balance) + balance.add_scalar(-1.0) * grey) * saturation;
        let blotch = noise(Spot::new(x as f32, y as f32) / 3.0) * blotches;
        let colour = colour + Colour::new(1.0, -0.6, 0.5) * blotch * saturation;
        let light = gain * (1.0 + shadows * noise(Spot::new(x as f32, y as f32) / breadth));
        let coded = |level: f32| {
            let level = ((level + grey) * light).clamp(0.0, 1.0);
            let level = veil + (1.0 - veil) * (level + bend * level * (1.0 - level));
            (255.0 * (level + grain * (hash(x, y) - 0.5))) as u8
        };
        Rgb(colour.map(coded).into())
    })
}

/// By a Gaussian of this `sigma`, in pixels.
fn blurred(side: usize, colours: &[Colour], sigma: f32) -> Vec<Colour> {
    let weights = [-2.0_f32, -1.0, 0.0, 1.0, 2.0].map(|by| (-0.5 * (by / sigma).powi(2)).exp());
    let total: f32 = weights.iter().sum();
    // Each pass blurs down the columns and transposes.
    let pass = |from: &[Colour]| -> Vec<Colour> {
        let at = |x: usize, y: usize| -> Colour {
            let row = |tap: usize| (y + tap).saturating_sub(2).min(side - 1);
            (0..weights.len()).map(|tap| from[row(tap) * side + x] * weights[tap]).sum::<Colour>() / total
        };
        (0..side).flat_map(|x| (0..side).map(move |y| at(x, y))).collect()
    };
    pass(&pass(colours))
}
