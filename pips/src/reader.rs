//! From the network's outputs to dice, and to how sure each is.

use std::ops::Range;
use std::sync::LazyLock;

use image::RgbaImage;

use crate::network::{EDGE, EDGES, Maps, Network, channel, face_odds, sigmoid};
use crate::view::{Area, Spot, View};

static NETWORK: LazyLock<Network> = LazyLock::new(|| Network::from_bytes(include_bytes!("../weights.bin")));

/// Each scale is this many times the last. It is less than the span of [`EDGES`], so no die falls between two.
const SCALE_STEP: f32 = 1.55;
/// An output sees this far to each side, in its own pixels.
const SIGHT: f32 = 20.0;
/// From this chance of a die, a spot is looked at closely. From this chance after that it is one, and from this surely.
const CANDIDATE: f32 = 0.25;
const FOUND: f32 = 0.45;
const SURELY_FOUND: f32 = 0.8;
/// A face is sure from this mean chance, if every view prefers it.
const SURELY_READ: f32 = 0.9;
/// The size of a die in each close view beside [`EDGE`], which is negative for a mirrored one.
const VIEWS: [f32; 4] = [1.0, -0.9, 1.12, -1.22];
/// Two dice are at least this share of an edge apart.
const APART: f32 = 0.65;
/// No more spots than this are looked at closely, so that a picture of polka dots is soon done with.
const MOST_CANDIDATES: usize = 600;

/// A die with a shorter edge than this, in pixels, is never sure.
pub const LEAST_EDGE: f32 = 10.0;
/// The dice of one picture are within this ratio of each other in size.
const SIZES: f32 = 2.0;

/// What is on top of a die.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Face {
    /// From one to six.
    Pips(u8),
    /// A badge or a skull, which stands for the one on some dice and the six on others.
    Emblem,
}

/// A die in a picture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Die {
    /// The middle of the cube.
    pub centre: Spot,
    /// The middle of its top.
    pub top: Spot,
    /// The length of its edge, in pixels.
    pub edge: f32,
    /// The likeliest.
    pub face: Face,
    /// Whether it is surely a die, and surely shows that.
    pub is_sure: bool,
    /// The chance that it is a die.
    presence: f32,
}

impl Die {
    /// The same so many pixels further on.
    pub fn shifted(self, by: Spot) -> Self {
        Self { centre: self.centre + by, top: self.top + by, ..self }
    }

    /// The same, but unsure.
    pub fn doubted(self) -> Self {
        Self { is_sure: false, ..self }
    }

    /// Whether the two cannot both be there, and so are one.
    pub fn overlaps(&self, other: &Self) -> bool {
        (self.top - other.top).norm().min((self.centre - other.centre).norm()) < APART * self.edge.max(other.edge)
    }
}

/// The dice whose tops are in some `areas` of a picture and whose `edges` are about so many pixels, from left to right.
pub fn read(picture: &RgbaImage, areas: &[Area], edges: Range<f32>) -> Vec<Die> {
    let (least, most) = (edges.start / EDGES.start, edges.end / EDGES.end);
    let steps = (most / least).log(SCALE_STEP).ceil().max(0.0) as i32;
    let scales = (0..=steps).map(|step| (least * most).sqrt() * SCALE_STEP.powf(step as f32 - steps as f32 / 2.0));
    let views = areas.iter().flat_map(|area| {
        let fits = |scale: &f32| scale * EDGES.start < area.size().min() * 2.0;
        scales.clone().filter(fits).map(|scale| View::new(area.grown(SIGHT / 2.0 * scale), Spot::repeat(scale)))
    });
    let candidates = views.flat_map(|view| Look::at(picture, view).peaks());
    let found = distinct(candidates).into_iter().take(MOST_CANDIDATES).filter_map(|die| read_at(picture, &die));
    let mut dice =
        distinct(found.filter(|die| (edges.start / SIZES.sqrt()..edges.end * SIZES.sqrt()).contains(&die.edge)));
    if let Some(plainest) = dice.iter().find(|die| die.is_sure).map(|die| die.edge) {
        dice.retain(|die| (plainest / SIZES..plainest * SIZES).contains(&die.edge));
    }
    dice.sort_by(|a, b| a.centre.x.total_cmp(&b.centre.x));
    dice
}

/// The die that a picture has at about the place and size of `guess`, if any.
pub fn read_at(picture: &RgbaImage, guess: &Die) -> Option<Die> {
    let mut readings: Vec<Reading> = Vec::new();
    for size in VIEWS {
        let Reading { top, edge, .. } = readings.first().copied().unwrap_or(Reading::of(guess));
        let scale = edge / (EDGE * size.abs());
        let area = Area { low: top, high: top }.grown(SIGHT * scale);
        readings.push(Look::at(picture, View::new(area, Spot::new(scale.copysign(size), scale))).middle());
        if readings[0].presence < CANDIDATE {
            return None;
        }
    }
    let mean = Reading::mean(&readings);
    let is_agreed = readings.iter().all(|reading| reading.likeliest() == mean.likeliest());
    let is_sure = is_agreed
        && mean.edge >= LEAST_EDGE
        && mean.presence > SURELY_FOUND
        && mean.faces[mean.likeliest()] > SURELY_READ;
    (mean.presence > FOUND).then(|| Die { is_sure, ..mean.die() })
}

/// Each of some dice that overlaps no likelier one, likeliest first.
fn distinct(dice: impl Iterator<Item = Die>) -> Vec<Die> {
    let (mut dice, mut kept): (Vec<Die>, Vec<Die>) = (dice.collect(), Vec::new());
    dice.sort_by(|a, b| b.presence.total_cmp(&a.presence));
    for die in dice {
        if !kept.iter().any(|other| other.overlaps(&die)) {
            kept.push(die);
        }
    }
    kept
}

/// The network's output for one view.
struct Look {
    view: View,
    output: Maps,
}

impl Look {
    fn at(picture: &RgbaImage, view: View) -> Self {
        Self { view, output: NETWORK.run(view.cut(picture)) }
    }

    fn reading(&self, index: usize) -> Reading {
        let cell = self.output.cell(index);
        let at = Spot::new((index % self.output.width) as f32, (index / self.output.width) as f32);
        let [top, centre] =
            [channel::TOP, channel::CENTRE].map(|step| self.view.spot(at + Spot::from_row_slice(&cell[step])));
        let edge = self.view.scale() * EDGE * (cell[channel::SIZE].clamp(-2.0, 2.0) / 2.0).exp2();
        Reading { top, centre, edge, presence: sigmoid(cell[channel::PRESENCE]), faces: face_odds(cell) }
    }

    /// Every output that may be a die.
    fn peaks(&self) -> Vec<Die> {
        let is_candidate = |&index: &usize| sigmoid(self.output.cell(index)[channel::PRESENCE]) > CANDIDATE;
        (0..self.output.values.ncols()).filter(is_candidate).map(|index| self.reading(index).die()).collect()
    }

    /// The likeliest die among the middle output and its four neighbours.
    fn middle(&self) -> Reading {
        let (middle, row) = (self.output.values.ncols() / 2, self.output.width);
        let neighbours = [middle - 1, middle + 1, middle - row, middle + row].map(|index| self.reading(index));
        neighbours.into_iter().fold(self.reading(middle), |a, b| if b.presence > a.presence { b } else { a })
    }
}

/// What one output says, or the mean of several.
#[derive(Clone, Copy, Default)]
struct Reading {
    top: Spot,
    centre: Spot,
    edge: f32,
    presence: f32,
    faces: [f32; 7],
}

impl Reading {
    fn of(die: &Die) -> Self {
        Self { top: die.top, edge: die.edge, ..Self::default() }
    }

    fn mean(all: &[Self]) -> Self {
        let share = 1.0 / all.len() as f32;
        all.iter().fold(Self::default(), |sum, one| Self {
            top: sum.top + one.top * share,
            centre: sum.centre + one.centre * share,
            edge: sum.edge + one.edge * share,
            presence: sum.presence + one.presence * share,
            faces: std::array::from_fn(|face| sum.faces[face] + one.faces[face] * share),
        })
    }

    fn likeliest(&self) -> usize {
        (0..self.faces.len()).max_by(|&a, &b| self.faces[a].total_cmp(&self.faces[b])).unwrap_or(0)
    }

    fn die(&self) -> Die {
        let Self { top, centre, edge, presence, .. } = *self;
        let face = if self.likeliest() < 6 { Face::Pips(self.likeliest() as u8 + 1) } else { Face::Emblem };
        Die { centre, top, edge, face, is_sure: false, presence }
    }
}
