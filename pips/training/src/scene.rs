//! One random throw: dice and clutter on some ground, seen from any usual angle, with the truth about each die.

use std::f32::consts::TAU;

use image::RgbImage;
use nalgebra::{Matrix2, Matrix2x3, Rotation2};
use pips::network::EDGES;
use rand::{RngExt, SeedableRng};

use crate::ground::Ground;
use crate::marks::Marks;
use crate::paint::{Colour, Spot, any_size, distance_to_segment};
use crate::solid::{Lamps, Solid, Vector};
use crate::{Random, camera};

/// The pixels along a side of the picture, and the rays along a side of a pixel.
const SIDE: usize = 96;
const RAYS: usize = 2;
const RAYS_ACROSS: usize = SIDE * RAYS;

/// The truth about one die with pips. Places and lengths are in pixels.
#[derive(Clone, Copy, Debug)]
pub struct Label {
    /// The pips on its top, unless an emblem is there.
    pub pips: Option<u8>,
    /// The middle of its top.
    pub top: Spot,
    /// The middle of the cube.
    pub centre: Spot,
    /// The length of its edge.
    pub edge: f32,
    /// The share of its top that is in view.
    pub shown: f32,
}

/// A picture, and the truth about it.
pub struct Scene {
    /// As a camera would give it.
    pub picture: RgbImage,
    /// Every die with pips.
    pub labels: Vec<Label>,
}

impl Scene {
    /// The one that a `seed` stands for.
    pub fn draw(seed: u64) -> Self {
        let random = &mut Random::seed_from_u64(seed);
        // Dice that are far too small or too large are there to be passed over, since another scale will find them.
        let edge = match random.random_range(0..16) {
            0 => any_size(random, 5.0, 9.0),
            1 | 2 => any_size(random, 31.0, 90.0),
            _ => any_size(random, EDGES.start * 1.02, EDGES.end * 0.98),
        };
        let pitch =
            edge * if random.random_bool(0.7) { random.random_range(0.42..0.65) } else { any_size(random, 0.25, 1.2) };
        let (view, mut lamp) = (View::new(random), || leaning(random, 1.05));
        let lamps = Lamps { ways: [lamp(), lamp(), lamp()], ambient: random.random_range(0.4..0.9) };
        let solids = scatter(random, &view, edge, pitch);
        let ground = Ground::new(random, SIDE as f32, pitch, lamps.ways[0].xy());

        let ground_colours = (0..RAYS_ACROSS.pow(2)).map(|ray| ground.colour(view.ground(ray_pixel(ray)).xy()));
        let mut canvas = Canvas { colours: ground_colours.collect(), nearest: vec![None; RAYS_ACROSS.pow(2)], view };
        let softness = any_size(random, 0.1, 0.8);
        solids.iter().for_each(|solid| canvas.cast_shadow(solid, &lamps, softness));
        solids.iter().enumerate().for_each(|(index, solid)| canvas.paint(index, solid, &lamps));
        let labels = solids.iter().enumerate().filter_map(|(index, solid)| canvas.label(index, solid)).collect();
        Self { picture: camera::photograph(random, SIDE, &canvas.pixels()), labels }
    }
}

/// A direction up to so many radians from straight up.
fn leaning(random: &mut Random, most: f32) -> Vector {
    let (lean, round) = (most * random.random::<f32>().sqrt(), random.random_range(0.0..TAU));
    Vector::new(lean.sin() * round.cos(), lean.sin() * round.sin(), lean.cos())
}

/// Dice, many of them touching, and clutter.
fn scatter(random: &mut Random, view: &View, edge: f32, pitch: f32) -> Vec<Solid> {
    let (mut solids, clutter): (Vec<Solid>, f32) = (Vec::new(), random.random_range(0.05..0.55));
    for _ in 0..random.random_range(10..24) {
        let size = edge * random.random_range(0.92..1.08);
        let kind = random.random::<f32>() / clutter;
        let mut solid = match kind {
            ..0.3 => Solid::brick(random, pitch),
            ..0.5 => Solid::numeral_die(random, size),
            ..0.56 => {
                let side = size * random.random_range(0.9..2.0);
                Solid::tag(random, side)
            }
            ..0.72 => Solid::helmet(random, size),
            ..1.0 => Solid::oddment(random, size),
            _ => Solid::die(random, size),
        };
        let mut at = view.ground(Spot::from_fn(|_, _| random.random_range(0.0..SIDE as f32)));
        if let Some(last) = solids.last().filter(|_| random.random_bool(0.35)) {
            let is_flush = random.random();
            let way = if is_flush { last.turn * Vector::x() } else { leaning(random, 1.0).xy().normalize().push(0.0) };
            at = (last.centre + way * edge * if is_flush { 1.06 } else { 1.25 }).xy().push(0.0);
            solid.turn = if is_flush { last.turn } else { solid.turn };
        }
        solid.centre += at;
        let is_clear = |other: &Solid| {
            let are_oddments = [other, &solid].iter().all(|solid| matches!(solid.marks, Marks::None));
            are_oddments || (other.centre - solid.centre).xy().norm() > 0.62 * (other.radius + solid.radius)
        };
        if solids.iter().all(is_clear) {
            solids.extend((0.56..0.64).contains(&kind).then(|| solid.brim(random)));
            solids.push(solid);
        }
    }
    solids
}

/// A camera that is far away, so that its rays are parallel.
struct View {
    eye: Vector,
    /// From a point to its pixel, beside the middle one, and back to the ground.
    projection: Matrix2x3<f32>,
    to_ground: Matrix2<f32>,
    scale: f32,
}

impl View {
    const MIDDLE: f32 = (SIDE - 1) as f32 / 2.0;

    fn new(random: &mut Random) -> Self {
        // From above a die may lean any way in the picture. From the side the camera is upright, so its top is up.
        let (tilt, roll): (f32, f32) = if random.random() {
            (random.random_range(0.0..0.6), random.random_range(0.0..TAU))
        } else {
            (random.random_range(0.3..1.05), random.random_range(-0.6..0.6))
        };
        let stretch = if random.random_bool(0.45) { any_size(random, 0.83, 1.2) } else { 1.0 };
        let upright = Matrix2x3::new(1.0, 0.0, 0.0, 0.0, -tilt.cos(), -tilt.sin());
        let projection = Matrix2::new(stretch, 0.0, 0.0, 1.0 / stretch) * Rotation2::new(roll) * upright;
        let to_ground = projection.fixed_columns::<2>(0).try_inverse().unwrap_or_default();
        Self {
            eye: Vector::new(0.0, -tilt.sin(), tilt.cos()),
            projection,
            to_ground,
            scale: stretch.max(1.0 / stretch),
        }
    }

    fn pixel(&self, point: Vector) -> Spot {
        (self.projection * point).add_scalar(Self::MIDDLE)
    }

    fn ground(&self, pixel: Spot) -> Vector {
        (self.to_ground * pixel.add_scalar(-Self::MIDDLE)).push(0.0)
    }

    /// The rays that pass within `reach` of a point, and some more.
    fn rays_near(&self, point: Vector, reach: f32) -> impl Iterator<Item = usize> + use<> {
        let (middle, reach) = (self.pixel(point), reach * self.scale + 1.0);
        let [columns, rows] = [middle.x, middle.y].map(|at| {
            let [first, end] = [at - reach, at + reach].map(|at| ((at * RAYS as f32) as usize).min(RAYS_ACROSS));
            first..end
        });
        rows.flat_map(move |y| columns.clone().map(move |x| y * RAYS_ACROSS + x))
    }
}

fn ray_pixel(ray: usize) -> Spot {
    Spot::new((ray % RAYS_ACROSS) as f32, (ray / RAYS_ACROSS) as f32).map(|at| (at + 0.5) / RAYS as f32 - 0.5)
}

struct Canvas {
    view: View,
    /// For each ray, its colour, and how far along it which solid is.
    colours: Vec<Colour>,
    nearest: Vec<Option<(f32, usize)>>,
}

impl Canvas {
    fn cast_shadow(&mut self, solid: &Solid, lamps: &Lamps, softness: f32) {
        let (foot, lamp, width) = (solid.centre.xy(), lamps.ways[0], 0.68 * solid.radius);
        let tip = foot - lamp.xy() * 1.8 * solid.centre.z / lamp.z;
        let reach = (tip - foot).norm() / 2.0 + width * (1.0 + softness);
        for ray in self.view.rays_near(((foot + tip) / 2.0).push(0.0), reach) {
            let beyond = distance_to_segment(self.view.ground(ray_pixel(ray)).xy(), [foot, tip]) / width - 1.0;
            self.colours[ray] *= 1.0 - (1.0 - lamps.ambient) * (0.5 - 0.5 * beyond / softness).clamp(0.0, 1.0);
        }
    }

    fn paint(&mut self, index: usize, solid: &Solid, lamps: &Lamps) {
        let eye = self.view.eye;
        for ray in self.view.rays_near(solid.centre, solid.radius) {
            let from = self.view.ground(ray_pixel(ray));
            if let Some((along, face)) = solid.hit(from, -eye)
                && along < self.nearest[ray].map_or(0.0, |(along, _)| along)
            {
                self.nearest[ray] = Some((along, index));
                self.colours[ray] = solid.shade(from - eye * along, face, eye, lamps);
            }
        }
    }

    fn label(&self, index: usize, solid: &Solid) -> Option<Label> {
        let Marks::Pips(pips) = &solid.marks else { return None };
        let on_top = |x: f32, y: f32| self.view.pixel(solid.centre + solid.turn * Vector::new(x, y, 0.5) * solid.edge);
        let is_shown = |pixel: &Spot| {
            let [x, y] = [pixel.x, pixel.y].map(|at| ((at + 0.5) * RAYS as f32) as usize);
            let is_inside = pixel.min() >= 0.0 && x.max(y) < RAYS_ACROSS;
            is_inside && self.nearest[y * RAYS_ACROSS + x].is_some_and(|(_, nearest)| nearest == index)
        };
        let spots = [-0.25, 0.0, 0.25].into_iter().flat_map(|x| [-0.25, 0.0, 0.25].map(|y| on_top(x, y)));
        let (top, centre) = (on_top(0.0, 0.0), self.view.pixel(solid.centre));
        Some(Label {
            pips: pips.top(),
            top,
            centre,
            edge: solid.edge,
            shown: spots.filter(is_shown).count() as f32 / 9.0,
        })
    }

    /// The mean colour of each pixel's rays.
    fn pixels(&self) -> Vec<Colour> {
        let mut pixels = vec![Colour::zeros(); SIDE * SIDE];
        for (ray, colour) in self.colours.iter().enumerate() {
            pixels[ray / RAYS_ACROSS / RAYS * SIDE + ray % RAYS_ACROSS / RAYS] += colour / (RAYS * RAYS) as f32;
        }
        pixels
    }
}
