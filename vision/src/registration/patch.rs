//! A small square of the reference picture, and its alignment by inverse compositional Lucas-Kanade.

use multiversion::multiversion;
use nalgebra::{Matrix3, Vector3};

use crate::grey::Picture;

/// Pixels along a patch's side. Larger patches are surer, and more often under an arm.
pub(super) const SIDE: usize = 16;
/// The alignment has converged when a step is under this many pixels, and is given up after this many steps.
const CONVERGED: f32 = 0.06;
const MAX_STEPS: usize = 8;
/// The longest step, in pixels. Slopes say nothing of what lies further off.
const MAX_STEP: f32 = 1.5;
/// The correlation with the frame from which a patch is matched. Less matches through more blur, and more wrong spots.
const MIN_CORRELATION: f32 = 0.8;
/// The noise in a pixel, in greys, allowing for what its neighbours share. More gives faint patches less say.
const NOISE: f32 = 6.0;
/// The standard deviation of the best patch's shift, in pixels: interpolation and parallax leave this much.
const MIN_SIGMA: f32 = 0.05;

const AREA: usize = SIDE * SIDE;

/// A value for each pixel of a patch, row by row.
type Plane = [f32; AREA];

#[derive(Clone, Debug)]
pub(super) struct Patch {
    /// Its first pixel.
    corner: [usize; 2],
    /// Its greys and their slopes along x and y, each less its mean. A mixture of them is the patch in another light,
    /// slightly shifted.
    planes: Box<[Plane; 3]>,
    /// The inverse of the planes' products with each other.
    inverse: Matrix3<f32>,
    steepness: f32,
}

/// The middle of the patch whose first pixel is `corner`.
pub(super) fn centre_of(corner: [usize; 2]) -> [f32; 2] {
    corner.map(|first| first as f32 + (SIDE - 1) as f32 / 2.0)
}

impl Patch {
    /// The patch from `corner` on, which must leave a pixel to spare all round. `None` if it is too plain to align.
    pub(super) fn cut(picture: Picture, corner @ [left, top]: [usize; 2]) -> Option<Self> {
        let grey = |x: usize, y: usize| f32::from(picture.row(y)[x]);
        let plane = |value: &dyn Fn(usize, usize) -> f32| {
            let plane: Plane = std::array::from_fn(|at| value(left + at % SIDE, top + at / SIDE));
            let mean = plane.iter().sum::<f32>() / AREA as f32;
            plane.map(|value| value - mean)
        };
        let planes = Box::new([
            plane(&grey),
            plane(&|x, y| (grey(x + 1, y) - grey(x - 1, y)) / 2.0),
            plane(&|x, y| (grey(x, y + 1) - grey(x, y - 1)) / 2.0),
        ]);
        let inverse = Matrix3::from_fn(|i, j| dot(&planes[i], &planes[j])).cholesky()?.inverse();
        Some(Self { corner, planes, inverse, steepness: steepness(picture, corner.map(|at| at as f32))? })
    }

    pub(super) fn centre(&self) -> [f32; 2] {
        centre_of(self.corner)
    }

    /// The standard deviation of its shift, in pixels.
    pub(super) fn sigma(&self) -> f32 {
        (NOISE * self.inverse.m22.max(self.inverse.m33).sqrt()).hypot(MIN_SIGMA)
    }

    fn shifted_corner(&self, [x, y]: [f32; 2]) -> [f32; 2] {
        [self.corner[0] as f32 + x, self.corner[1] as f32 + y]
    }

    /// How far the patch has shifted in `frame`, if it is within a few pixels of `shift`.
    pub(super) fn align(&self, frame: Picture, mut shift: [f32; 2]) -> Option<[f32; 2]> {
        for _ in 0..MAX_STEPS {
            let (products, spread) = compare(&self.planes, frame, self.shifted_corner(shift))?;
            let mixture = self.inverse * products;
            if mixture.x <= 0.0 {
                return None;
            }
            let step = (-mixture.yz() / mixture.x).cap_magnitude(MAX_STEP);
            shift = [shift[0] + step.x, shift[1] + step.y];
            if step.norm() < CONVERGED {
                return (mixture.dot(&products) > MIN_CORRELATION.powi(2) * spread).then_some(shift);
            }
        }
        None
    }

    /// The same within `reach` pixels of `around`, from the best correlation at every other pixel.
    pub(super) fn search(&self, frame: Picture, around: [f32; 2], reach: i32) -> Option<[f32; 2]> {
        let steps = || (-reach..=reach).step_by(2).map(|by| by as f32);
        let correlated = |shift: [f32; 2]| {
            let (products, spread) = compare(&self.planes, frame, self.shifted_corner(shift))?;
            (spread > 0.0).then(|| (shift, products.x / spread.sqrt()))
        };
        let shifts = steps().flat_map(|y| steps().map(move |x| [around[0] + x, around[1] + y]));
        self.align(frame, shifts.filter_map(correlated).max_by(|a, b| a.1.total_cmp(&b.1))?.0)
    }

    /// How steep its edges are in `frame`, where it has this `shift`, beside how they were.
    pub(super) fn sharpness(&self, frame: Picture, shift: [f32; 2]) -> Option<f32> {
        Some(steepness(frame, self.shifted_corner(shift))? / self.steepness)
    }
}

/// The greys of a patch, and those one pixel to the right of them, each with one more row.
struct Greys([[[u8; SIDE]; SIDE + 1]; 2]);

impl Greys {
    /// From the last whole pixel before this place, or `None` if they would leave the picture.
    #[inline(always)]
    fn at(picture: Picture, [x, y]: [f32; 2]) -> Option<Self> {
        let (left, top) = (x as usize, y as usize);
        let [across, down] = [picture.width, picture.height].map(|pixels| pixels.saturating_sub(SIDE));
        if !(x >= 0.0 && y >= 0.0 && left < across && top < down) {
            return None;
        }
        let mut greys = [[[0; SIDE]; SIDE + 1]; 2];
        let [own, next] = &mut greys;
        for (y, (own, next)) in own.iter_mut().zip(next).enumerate() {
            let row = &picture.row(top + y)[left..][..=SIDE];
            own.copy_from_slice(&row[..SIDE]);
            next.copy_from_slice(&row[1..]);
        }
        Some(Self(greys))
    }

    /// The patch's greys, or those one pixel `right` or `down`.
    #[inline(always)]
    fn shifted(&self, right: usize, down: usize) -> &[u8] {
        &self.0[right].as_flattened()[down * SIDE..][..AREA]
    }
}

/// The products of `planes` with the part of `frame` at `corner`, and that part's sum of squares about its mean.
#[multiversion(targets("x86_64+avx2"))]
fn compare(planes: &[Plane; 3], frame: Picture, corner: [f32; 2]) -> Option<(Vector3<f32>, f32)> {
    let near = Greys::at(frame, corner)?;
    let [right, down] = [corner[0].fract(), corner[1].fract()];
    let (a, b, c, d) = (near.shifted(0, 0), near.shifted(1, 0), near.shifted(0, 1), near.shifted(1, 1));
    let mix = |left: u8, next: u8| f32::from(left) * (1.0 - right) + f32::from(next) * right;
    let mut greys = [0.0; AREA];
    for at in 0..AREA {
        greys[at] = mix(a[at], b[at]) * (1.0 - down) + mix(c[at], d[at]) * down;
    }
    let spread = dot(&greys, &greys) - dot(&greys, &[1.0; AREA]).powi(2) / AREA as f32;
    Some((Vector3::new(dot(&planes[0], &greys), dot(&planes[1], &greys), dot(&planes[2], &greys)), spread))
}

#[inline(always)]
fn dot(a: &Plane, b: &Plane) -> f32 {
    let mut sums = [0.0; SIDE];
    for (a, b) in a.as_chunks::<SIDE>().0.iter().zip(b.as_chunks::<SIDE>().0) {
        for x in 0..SIDE {
            sums[x] += a[x] * b[x];
        }
    }
    sums.iter().sum()
}

/// The slopes of the patch nearest to `corner` over the spread of its greys. Whole pixels are used, since interpolating
/// would blur them.
#[multiversion(targets("x86_64+avx2"))]
fn steepness(picture: Picture, corner: [f32; 2]) -> Option<f32> {
    let near = Greys::at(picture, [corner[0] + 0.5, corner[1] + 0.5])?;
    let (mut sum, mut squares, mut slopes) = (0, 0, 0);
    for ((&grey, &right), &below) in near.shifted(0, 0).iter().zip(near.shifted(1, 0)).zip(near.shifted(0, 1)) {
        let grey = i32::from(grey);
        sum += grey;
        squares += grey * grey;
        slopes += (i32::from(right) - grey).pow(2) + (i32::from(below) - grey).pow(2);
    }
    let spread = f64::from(squares) - f64::from(sum).powi(2) / AREA as f64;
    (spread > 0.0).then(|| (f64::from(slopes) / spread).sqrt() as f32)
}
