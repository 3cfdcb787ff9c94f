//! Dice, bricks and clutter, as convex solids for a ray to hit. Lengths are in pixels, and z is up.

use std::f32::consts::TAU;

use nalgebra::{Rotation3, Vector3};
use rand::RngExt;

use crate::Random;
use crate::marks::{Marks, Pips, UP};
use crate::paint::{Colour, Spot, any_colour, any_size, distance_to_segment, hash, in_grid, noise, stud_shade};

pub(crate) type Vector = Vector3<f32>;

/// The light of a room.
pub(crate) struct Lamps {
    /// The way to each. The first casts the shadows.
    pub(crate) ways: [Vector; 3],
    /// The share of the light that comes from all round.
    pub(crate) ambient: f32,
}

/// What a solid is made of.
struct Plastic {
    colours: [Colour; 2],
    /// How much of the second colour is swirled in, how many swirls there are to a face, and where in the noise.
    marbling: f32,
    swirls: f32,
    origin: Spot,
    gloss: f32,
    /// How far wear and moulding tilt its surface, which breaks a highlight up into sparks.
    roughness: f32,
    /// The cosine of the angle out to which a highlight spreads.
    highlight: f32,
}

impl Plastic {
    fn new(random: &mut Random, is_marbled: bool) -> Self {
        let own = any_colour(random);
        let other = if random.random_bool(0.4) { any_colour(random) } else { own * any_size(random, 0.3, 2.2) };
        Self {
            colours: [own, other.inf(&Colour::repeat(1.0))],
            marbling: if is_marbled { random.random_range(0.4..3.0) } else { 0.0 },
            swirls: any_size(random, 1.5, 9.0),
            origin: Spot::new(random.random_range(0.0..500.0), random.random_range(0.0..500.0)),
            gloss: random.random_range(0.0..1.25_f32).powi(2),
            roughness: random.random_range(0.0..1.0_f32).powi(2),
            highlight: 1.0 - any_size(random, 0.006, 0.08),
        }
    }

    fn colour(&self, at: Vector) -> Colour {
        let at = self.origin + Spot::new(at.x + 0.6 * at.z, 0.6 * at.y - 0.7 * at.z) * self.swirls;
        let swirl = if self.marbling > 0.0 { noise(at.add_scalar(1.5 * noise(at * 1.7))) + 0.05 } else { 0.0 };
        self.colours[0].lerp(&self.colours[1], (swirl * self.marbling).clamp(0.0, 0.85))
    }
}

/// What lies within some planes and a ball.
pub(crate) struct Solid {
    pub(crate) centre: Vector,
    pub(crate) turn: Rotation3<f32>,
    /// Each plane's outward normal and its distance from the centre, before the turn.
    planes: Vec<(Vector, f32)>,
    pub(crate) radius: f32,
    /// Edges are shaded as if they were rounded over this width.
    bevel: f32,
    /// The length that one unit of its marks has.
    pub(crate) edge: f32,
    plastic: Plastic,
    pub(crate) marks: Marks,
}

impl Solid {
    /// A box that stands at the origin, turned any way, whose sides are twice `half`.
    fn block(random: &mut Random, half: Vector, is_marbled: bool) -> Self {
        let planes = [2, 0, 1].into_iter().flat_map(|axis| [1.0, -1.0].map(|way| (Vector::ith(axis, way), half[axis])));
        Self {
            centre: Vector::z() * half.z,
            turn: Rotation3::from_euler_angles(0.0, 0.0, random.random_range(0.0..TAU)),
            planes: planes.collect(),
            radius: half.norm(),
            bevel: 0.5,
            edge: 2.0 * half.x,
            plastic: Plastic::new(random, is_marbled),
            marks: Marks::None,
        }
    }

    /// A die with pips, with square or round corners.
    pub(crate) fn die(random: &mut Random, edge: f32) -> Self {
        let is_marbled = random.random_bool(0.45);
        let cube = Self::block(random, Vector::repeat(edge / 2.0), is_marbled);
        let marks = Marks::Pips(Pips::new(random, cube.plastic.colours[0]));
        let (radius, bevel) = (edge * random.random_range(0.68..0.86), edge * random.random_range(0.02..0.14));
        Self { radius, bevel, marks, ..cube }
    }

    /// A die with numerals: a cube, or one of eight or twenty faces.
    pub(crate) fn numeral_die(random: &mut Random, edge: f32) -> Self {
        let mut die = Self::die(random, edge);
        die.marks = Marks::numerals(random, die.plastic.colours[0]);
        if random.random_bool(0.7) {
            let signs = |index: u8| Vector::from_fn(|axis, _| f32::from(index >> axis & 1) * 2.0 - 1.0);
            let mut normals: Vec<Vector> = (0..8).map(signs).collect();
            if random.random() {
                let golden = (0..4).map(|index| signs(index).component_mul(&Vector::new(0.618, 1.618, 0.0)));
                normals.extend(golden.flat_map(|normal| [normal.zxy(), normal.yzx(), normal]));
            }
            die.planes = normals.into_iter().map(|normal| (normal.normalize(), edge / 2.0)).collect();
            die.turn *= Rotation3::rotation_between(&signs(7), &Vector::z()).unwrap_or_default();
            (die.radius, die.edge) = (edge * 0.85, edge * 0.7);
        }
        die
    }

    /// A brick or a plate, with studs of this `pitch`. Those of two by two and two by three look like a four and a six.
    pub(crate) fn brick(random: &mut Random, pitch: f32) -> Self {
        let [x, y] = [random.random_range(1..=4_u8), random.random_range(1..=3)].map(f32::from);
        let half = Vector::new(x, y, if random.random() { 1.2 } else { 0.4 }) * pitch / 2.0;
        Self { marks: Marks::Studs { pitch }, ..Self::block(random, half, false) }
    }

    /// A tag on a tile of this `side`.
    pub(crate) fn tag(random: &mut Random, side: f32) -> Self {
        Self {
            marks: Marks::Code(random.random_range(0..1000)),
            ..Self::block(random, Vector::new(side, side, 3.0) / 2.0, false)
        }
    }

    /// A glossy helmet of about this `size`. From above, its highlight looks like a one.
    pub(crate) fn helmet(random: &mut Random, size: f32) -> Self {
        let radius = size * random.random_range(0.25..0.6);
        let mut ball = Self::block(random, Vector::repeat(radius), false);
        (ball.radius, ball.plastic.gloss, ball.plastic.roughness) = (radius, random.random_range(0.5..1.5), 0.0);
        ball
    }

    /// A brim for it, of its own colour or another.
    pub(crate) fn brim(&self, random: &mut Random) -> Self {
        let radius = self.radius * random.random_range(1.2..1.8);
        let mut disc = Self::block(random, Vector::new(radius, radius, 1.0), false);
        if random.random_bool(0.7) {
            disc.plastic.colours = self.plastic.colours;
        }
        Self { centre: self.centre, radius, ..disc }
    }

    /// A head, a limb, a rifle or a blank tile, of about this `size`.
    pub(crate) fn oddment(random: &mut Random, size: f32) -> Self {
        let (half, is_marbled) = (Vector::from_fn(|_, _| size * any_size(random, 0.07, 0.8)), random.random_bool(0.2));
        let is_round = random.random_bool(0.3);
        let mut solid = Self::block(random, if is_round { Vector::repeat(half.max() * 0.7) } else { half }, is_marbled);
        solid.radius *= if is_round { 0.58 } else { random.random_range(0.8..1.0) };
        solid.turn *= Rotation3::from_euler_angles(random.random_range(0.0..0.8), 0.0, 0.0);
        solid
    }

    /// How far along a ray it is first hit, and on which plane, unless on the ball.
    pub(crate) fn hit(&self, from: Vector, way: Vector) -> Option<(f32, Option<usize>)> {
        let from = from - self.centre;
        let squared = from.dot(&way).powi(2) - from.norm_squared() + self.radius.powi(2);
        let half_chord = (squared > 0.0).then(|| squared.sqrt())?;
        let (mut entry, mut exit) = ((-from.dot(&way) - half_chord, None), -from.dot(&way) + half_chord);
        let (from, way) = (self.turn.inverse() * from, self.turn.inverse() * way);
        for (face, (normal, distance)) in self.planes.iter().enumerate() {
            let crossing = (distance - normal.dot(&from)) / normal.dot(&way);
            if normal.dot(&way) >= 0.0 {
                exit = exit.min(crossing);
            } else if crossing > entry.0 {
                entry = (crossing, Some(face));
            }
        }
        (entry.0 < exit).then_some(entry)
    }

    /// How a point of its surface, which is on this `face`, looks from the way to the `eye`.
    pub(crate) fn shade(&self, at: Vector, face: Option<usize>, eye: Vector, lamps: &Lamps) -> Colour {
        let at = self.turn.inverse() * (at - self.centre);
        let rounding =
            |&(normal, distance): &(Vector, f32)| normal * (normal.dot(&at) - distance + self.bevel).max(0.0);
        let ball = at.normalize() * (at.norm() - self.radius + self.bevel).max(0.0);
        let mut normal = (self.planes.iter().map(rounding).sum::<Vector>() + ball).normalize();
        let mut colour = self.plastic.colour(at / self.edge);
        if let Some(face) = face {
            let out = self.planes[face].0;
            let across = if out.z.abs() > 0.999 { Vector::x() } else { out.cross(&Vector::z()).normalize() };
            let along = out.cross(&across);
            let spot = Spot::new(at.dot(&across), at.dot(&along)) / self.edge;
            match &self.marks {
                Marks::Pips(pips) => {
                    if let Some((ink, within)) = pips.ink(face, spot) {
                        // A pip is a dimple, and so has a highlight of its own.
                        (colour, normal) = (ink, (out - (across * within.x + along * within.y) * 0.6).normalize());
                    }
                }
                Marks::Numerals { ink, strokes, weight } => {
                    let is_inked = strokes.iter().any(|&stroke| distance_to_segment(spot, stroke) < *weight);
                    colour = if is_inked { *ink } else { colour };
                }
                Marks::Studs { pitch } if face == UP => {
                    let from_corner = at.xy() + Spot::new(self.planes[2].1, self.planes[4].1);
                    colour *= stud_shade(from_corner / *pitch, (self.turn.inverse() * lamps.ways[0]).xy());
                }
                Marks::Code(number) => {
                    let ([x, y], reach) = (in_grid(spot * 10.0).0, spot.amax());
                    let is_white = reach > 0.4 || (reach < 0.3 && hash(x + number, y) > 0.5);
                    colour = Colour::repeat(if is_white { 0.9 } else { 0.1 });
                }
                Marks::Studs { .. } | Marks::None => {}
            }
        }
        let normal = self.turn * normal;
        let direct = normal.dot(&lamps.ways[0]).max(0.0) * 1.15;
        let lit = lamps.ambient * (0.8 + 0.2 * normal.z) + (1.0 - lamps.ambient) * direct;
        let Plastic { gloss, highlight, roughness, origin, .. } = self.plastic;
        let dents = origin + (at.xy() + at.zz()) * 7.0 / self.edge;
        let facet = (normal + Vector::new(noise(dents), noise(dents.yx()), 0.0) * roughness).normalize();
        let glint = |way: &Vector| ((facet.dot(&(way + eye).normalize()) - highlight) / (1.0 - highlight)).max(0.0);
        let glare = gloss * lamps.ways.iter().map(glint).sum::<f32>();
        // A flat top mirrors a broad lamp as a veil, and not as a spot.
        (colour * lit).lerp(&Colour::repeat(1.05), glare.min(if normal.z > 0.999 { 0.35 } else { 1.0 }))
    }
}
