//! Paints tags out of a picture, each with the patch of ground nearby that best matches what lies round it.
//!
//! Copying keeps the studs and the grain. Whatever is coloured is left, since it lies over the tag and is no part of it.

mod cover;
mod places;

use battle::overlay::{Colour, Rect};
use calibration::{Homography, Pixel};

pub use self::cover::TagCover;
pub(crate) use self::places::Known;
use crate::paint::Planes;

/// The ground round a tag is sampled at so many places along each side, each of these many margins further out.
const RIM_SAMPLES: u32 = 12;
const RIMS: [f64; 2] = [0.5, 1.5];
/// The edge of an anchor's sheet is looked for in so many steps, each this share of its width.
const SHEET_STEPS: u32 = 20;
const SHEET_STEP: f64 = 0.04;
/// A patch is sampled on a grid of so many a side.
const GRID: u32 = 11;
/// Patches are tried up to so many widths away, in steps of a quarter of one.
const REACH: i32 = 3;
/// No one sample counts for more than this, so that a figure beside a tag does not spoil the match.
const WORST: u32 = 60;
/// A sample this unlike the ground, beyond the ground's own grain, is of something that lies there, which must not
/// appear twice. Each costs so much.
const FOREIGN: (u32, u32) = (55, 24);
/// A patch that matches worse than this on average is no better than plain colour.
const USELESS: u32 = 95;
/// A pixel whose colour samples are this far from the paper's is something else.
const COLOURED: u32 = 26;
/// The share of a tag's margin over which its patch fades in.
const FEATHER: f64 = 0.25;

/// What to paint out.
struct TagSpot {
    corners: [Pixel; 4],
    /// How much wider than its paper that is, as a share.
    margin: f64,
    /// The roof that it lies on, whose colour it then gets.
    hull: Vec<Pixel>,
}

/// A minifig, which may stand in front of a tag.
struct Figure {
    ends: [Pixel; 2],
    radius: f64,
}

/// What else is known to be in the picture.
#[derive(Default)]
struct Scene {
    figures: Vec<Figure>,
    /// Takes the table to the unit square.
    table: Option<Homography>,
}

impl Scene {
    fn is_on_table(&self, at: [i32; 2]) -> bool {
        self.table.is_none_or(|table| table.map(at.map(f64::from)).iter().all(|share| (0.0..=1.0).contains(share)))
    }
}

/// The patches for one picture, and for those like it.
#[derive(Default)]
pub(crate) struct Retouching(Vec<Patch>);

struct Patch {
    bounds: Rect,
    /// Each pixel, and how much of it is replaced, in 256ths.
    pixels: Vec<([i32; 2], u16)>,
    fill: Fill,
    paper: Sample,
}

enum Fill {
    /// From this far away, which is an even number of pixels each way.
    Copy([i32; 2]),
    Plain(Sample),
}

/// Y, U and V.
type Sample = [u8; 3];

impl TagSpot {
    /// Takes the unit square to its corners.
    fn square(&self) -> Option<Homography> {
        Homography::from_unit_square(self.corners.map(|at| [at.x, at.y]))
    }

    /// Whether a fair part of it is black, and a fair part white.
    fn looks_printed(&self, planes: &Planes) -> bool {
        let Some(square) = self.square() else { return false };
        let samples: Vec<Sample> = grid(square).into_iter().filter_map(|at| planes.sample(at)).collect();
        let mut greys: Vec<u8> =
            samples.iter().filter(|&&it| hue_distance(it, [0, 128, 128]) <= COLOURED).map(|it| it[0]).collect();
        greys.sort_unstable();
        let fifth = greys.len() / 5;
        greys.len() * 2 > samples.len() && u32::from(greys[greys.len() - 1 - fifth] - greys[fifth]) > WORST
    }

    /// The same with any more paper that it is printed on, out to an edge that is near enough to find.
    fn with_its_sheet(self, planes: &Planes) -> Self {
        let Some(square) = self.square() else { return self };
        let line = |side: usize, out: f64| {
            let spots = (1..RIM_SAMPLES).map(|step| f64::from(step) / f64::from(RIM_SAMPLES));
            let spots =
                spots.map(move |along| [[along, -out], [1.0 + out, along], [along, 1.0 + out], [-out, along]][side]);
            spots.filter_map(move |spot| planes.sample(square.map(spot).map(|at| at.round() as i32)))
        };
        let in_white_border = -(self.margin + 0.1) / 2.0 / (1.0 + self.margin);
        let Some(white) = median((0..4).flat_map(|side| line(side, in_white_border))) else { return self };
        let [top, right, bottom, left] = [0, 1, 2, 3].map(|side| {
            let is_paper = |out: f64| {
                line(side, out).filter(|&it| distance(it, white) < WORST / 2).count() * 2 > RIM_SAMPLES as usize
            };
            let edge = (0..SHEET_STEPS).map(|step| f64::from(step) * SHEET_STEP).find(|&out| !is_paper(out));
            edge.filter(|&out| out > 0.0).map_or(0.0, |out| out + SHEET_STEP)
        });
        let corners = [[-left, -top], [1.0 + right, -top], [1.0 + right, 1.0 + bottom], [-left, 1.0 + bottom]];
        Self { corners: corners.map(|corner| square.map(corner).into()), ..self }
    }
}

impl Retouching {
    fn new(planes: &Planes, tags: &[TagSpot], scene: &Scene, earlier: &Self) -> Self {
        let taken: Vec<Rect> =
            tags.iter().map(|tag| around(&tag.corners)).chain(scene.figures.iter().map(Figure::bounds)).collect();
        Self(tags.iter().filter_map(|tag| Patch::new(planes, tag, scene, &taken, earlier)).collect())
    }

    pub(crate) fn apply(&self, planes: &mut Planes) {
        for Patch { pixels, fill, paper, .. } in &self.0 {
            let is_coloured = |at| planes.sample(at).is_some_and(|it| hue_distance(it, *paper) > COLOURED);
            let repainted = |&([x, y], share): &([i32; 2], u16)| {
                let new = match *fill {
                    Fill::Copy([right, down]) => planes.sample([x + right, y + down])?,
                    Fill::Plain(colour) => colour,
                };
                let (old, mix) = (planes.sample([x, y])?, |old: u8, new: u8| {
                    u16::from(old) * (256 - share) + u16::from(new) * share
                });
                // The paper's edge takes some colour from the ground beside it.
                let is_kept = [[x, y], [x - 2, y], [x + 2, y], [x, y - 2], [x, y + 2]].into_iter().all(is_coloured);
                (!is_kept && !is_blank(old)).then(|| ([x, y], [0, 1, 2].map(|it| (mix(old[it], new[it]) >> 8) as u8)))
            };
            let repainted: Vec<([i32; 2], Sample)> = pixels.iter().filter_map(repainted).collect();
            repainted.into_iter().for_each(|(at, sample)| planes.set(at, sample));
        }
    }
}

impl Patch {
    /// No ground is taken from what is `taken`.
    fn new(planes: &Planes, tag: &TagSpot, scene: &Scene, taken: &[Rect], earlier: &Retouching) -> Option<Self> {
        let square = tag.square()?;
        let (bounds, back) = (around(&tag.corners), square.inverse()?);
        let at = |x: f64, y: f64| square.map([x, y]).map(|at| at.round() as i32);
        let share = |step: u32, steps: u32| f64::from(step) / f64::from(steps);
        let inside = grid(square);
        let paper = median(inside.iter().filter_map(|&at| planes.sample(at)))?;
        let taken: Vec<Rect> =
            taken.iter().copied().filter(|it| it.overlaps(bounds.grown(bounds.size()[0] * 5.0))).collect();

        // A tag on the table is filled from the table, though its rim may reach the floor.
        let is_inside = scene.is_on_table(at(0.5, 0.5));
        let is_allowed = |at| !is_inside || scene.is_on_table(at);
        let sides = [0, 1, 2, 3].map(|side| {
            let rim = RIMS
                .map(|it| 1.0 + it * tag.margin)
                .into_iter()
                .flat_map(|grown| (0..RIM_SAMPLES).map(move |step| (grown, share(step, RIM_SAMPLES))));
            let spots = rim.map(|(grown, along)| {
                let [x, y] = [[along, 0.0], [1.0, along], [1.0 - along, 1.0], [0.0, 1.0 - along]][side];
                at(0.5 + (x - 0.5) * grown, 0.5 + (y - 0.5) * grown)
            });
            spots
                .filter(|&at| is_allowed(at))
                .filter_map(|at| Some((at, planes.sample(at).filter(|&it| !is_blank(it))?)))
                .collect::<Vec<_>>()
        });
        let roof = around(&tag.hull);
        let rim = sides.concat();
        let on_roof = rim.iter().filter(|(at, _)| contains(roof, *at)).map(|&(_, sample)| sample);
        let fill = match median(on_roof) {
            Some(colour) => Fill::Plain(colour),
            None => {
                let grounds: Vec<Sample> = sides.iter().filter_map(|side| median(side.iter().map(|it| it.1))).collect();
                let mut gaps: Vec<u32> = rim.iter().map(|&(_, sample)| gap(sample, &grounds)).collect();
                gaps.sort_unstable();
                let grain = 3 * gaps.get(gaps.len() / 2)?;
                let search = Search {
                    grain,
                    planes,
                    rim: &rim,
                    inside: &inside,
                    grounds: &grounds,
                    taken: &taken,
                    is_allowed: &is_allowed,
                };
                let kept = earlier.0.iter().find_map(|patch| match patch.fill {
                    Fill::Copy(shift) if contains(patch.bounds, at(0.5, 0.5)) => Some(shift),
                    _ => None,
                });
                let kept = kept.filter(|&shift| search.cost(shift).is_some_and(|cost| cost < USELESS));
                kept.or_else(|| search.best(bounds))
                    .map(Fill::Copy)
                    .or_else(|| median(rim.iter().map(|it| it.1)).map(Fill::Plain))?
            }
        };

        let near: Vec<&Figure> = scene.figures.iter().filter(|figure| figure.bounds().overlaps(bounds)).collect();
        let whole = Rect::sized([0.0; 2], [planes.size().width as f32, planes.size().height as f32]);
        let ([left, top], [right, bottom]) =
            (whole.nearest(bounds.min).map(|at| at as i32), whole.nearest(bounds.max).map(|at| at as i32));
        let pixel = |[x, y]: [i32; 2]| {
            let [across, down] = back.map([f64::from(x), f64::from(y)]);
            let depth = across.min(1.0 - across).min(down).min(1.0 - down) / (FEATHER * tag.margin);
            let clear =
                near.iter().map(|figure| figure.clearance(Pixel::new(x.into(), y.into()))).fold(depth, f64::min);
            (clear > 0.0).then(|| ([x, y], (clear.min(1.0) * 256.0) as u16))
        };
        let pixels = (top..=bottom).flat_map(|y| (left..=right).map(move |x| [x, y])).filter_map(pixel).collect();
        Some(Self { bounds, pixels, fill, paper })
    }
}

/// The search for a tag's patch.
struct Search<'a> {
    planes: &'a Planes,
    rim: &'a [([i32; 2], Sample)],
    inside: &'a [[i32; 2]],
    /// The usual colour on each side of the tag.
    grounds: &'a [Sample],
    /// How far the ground's own samples stray from those.
    grain: u32,
    taken: &'a [Rect],
    /// Whether ground may be taken from a pixel.
    is_allowed: &'a dyn Fn([i32; 2]) -> bool,
}

impl Search<'_> {
    /// Coarsely, and then finely enough to line the studs up.
    fn best(&self, bounds: Rect) -> Option<[i32; 2]> {
        let best = |[x, y]: [i32; 2], reach: i32, step: i32| {
            let shifts = (-reach..=reach)
                .flat_map(|down| (-reach..=reach).map(move |right| [x + right * step, y + down * step]));
            shifts.filter_map(|shift| Some((self.cost(shift)?, shift))).min()
        };
        let step = (bounds.size()[0] as i32 / 8).max(1) * 2;
        let (_, coarse) = best([0, 0], REACH * 4, step)?;
        best(coarse, (step / 2).min(6), 2).filter(|&(cost, _)| cost < USELESS).map(|(_, shift)| shift)
    }

    fn cost(&self, [right, down]: [i32; 2]) -> Option<u32> {
        let (mut unlike, mut foreign) = (0, 0);
        for at in self.inside.iter().map(|[x, y]| [x + right, y + down]) {
            let is_ground = |&sample: &Sample| !is_blank(sample) && !self.taken.iter().any(|&it| contains(it, at));
            let sample = self.planes.sample(at).filter(|it| is_ground(it) && (self.is_allowed)(at))?;
            let gap = gap(sample, self.grounds);
            unlike += gap.saturating_sub(self.grain / 2);
            foreign += if gap > FOREIGN.0 + self.grain { FOREIGN.1 } else { 0 };
            if foreign >= USELESS {
                return None;
            }
        }
        let seam = self.rim.iter().map(|&([x, y], wanted)| {
            self.planes.sample([x + right, y + down]).map_or(WORST, |sample| distance(sample, wanted).min(WORST))
        });
        Some(seam.sum::<u32>() / self.rim.len().max(1) as u32 + unlike / self.inside.len() as u32 + foreign)
    }
}

impl Figure {
    fn bounds(&self) -> Rect {
        around(&self.ends).grown(self.radius as f32)
    }

    /// How far a pixel is outside it, in pixels.
    fn clearance(&self, at: Pixel) -> f64 {
        let [from, to] = self.ends;
        let along = ((at.x - from.x) * (to.x - from.x) + (at.y - from.y) * (to.y - from.y))
            / from.distance(to).max(1.0).powi(2);
        let along = along.clamp(0.0, 1.0);
        at.distance(Pixel::new(from.x + (to.x - from.x) * along, from.y + (to.y - from.y) * along)) - self.radius
    }
}

/// Pixels all over a tag.
fn grid(square: Homography) -> Vec<[i32; 2]> {
    let pixel = |steps: [u32; 2]| square.map(steps.map(|step| f64::from(step) / f64::from(GRID - 1)));
    (0..GRID * GRID).map(|index| pixel([index % GRID, index / GRID]).map(|at| at.round() as i32)).collect()
}

fn around(pixels: &[Pixel]) -> Rect {
    Rect::around(pixels.iter().map(|at| [at.x as f32, at.y as f32])).unwrap_or_default()
}

fn contains(rect: Rect, at: [i32; 2]) -> bool {
    (0..2).all(|axis| (rect.min[axis]..rect.max[axis]).contains(&(at[axis] as f32)))
}

/// Whether it is what stands in for the room.
fn is_blank(sample: Sample) -> bool {
    sample == Planes::samples_of(Colour::INK)
}

fn hue_distance(a: Sample, b: Sample) -> u32 {
    u32::from(a[1].abs_diff(b[1])) + u32::from(a[2].abs_diff(b[2]))
}

fn distance(a: Sample, b: Sample) -> u32 {
    u32::from(a[0].abs_diff(b[0])) + 2 * hue_distance(a, b)
}

/// How far a sample is from the nearest of `grounds`.
fn gap(sample: Sample, grounds: &[Sample]) -> u32 {
    grounds.iter().map(|&ground| distance(sample, ground)).min().unwrap_or(WORST)
}

/// The sample that is most like the rest.
fn median(samples: impl Iterator<Item = Sample>) -> Option<Sample> {
    let samples: Vec<Sample> = samples.collect();
    samples.iter().copied().min_by_key(|&one| samples.iter().map(|&other| distance(one, other)).sum::<u32>())
}
