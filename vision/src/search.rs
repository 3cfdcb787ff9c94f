//! Finds and reads tags on a table whose camera is known, even those that are partly hidden.
//!
//! Straight edges propose squares of the sizes that a tag could have at that spot. Those with enough of an outline are
//! aligned and decoded, then fitted pixel by pixel and decoded again.

mod catalogue;
mod cells;
mod decode;
mod ground;
mod outline;
mod prospect;
mod screens;
mod segments;

use calibration::{Camera, Pixel, Tag};
use rayon::prelude::*;
use tabletop::{Inches, TagId};

pub(crate) use self::catalogue::Catalogue;
use self::catalogue::Print;
use self::outline::{Outliner, Proposal};
pub(crate) use self::prospect::{Prospect, ceiling};
use self::segments::segments;
use crate::detect;
use crate::fit::{Effort, Evidence, Fit, Optics, Quad, Stance, fit};
use crate::grey::{Area, Picture};

/// The odds, in bits, that a new reading needs. Random cells reach them at most once in 2¹⁰ squares.
const SURE: f32 = 10.0;
/// The odds, in bits, that make a square worth fitting.
const PROMISING: f32 = 2.0;
/// The odds, in bits, that a tag needs in the very place where it is expected.
const FAMILIAR: f32 = 8.0;
/// The least share of a tag's pixels that must agree with its fit.
const LEAST_VISIBLE: f32 = 0.42;
/// Squares whose corners are within this share of a side are decoded only once.
const ALIKE: f64 = 0.012;
/// How far under the table a plainly read tag may seem, as a share of the camera's height. Any deeper is on the floor.
const DEEPEST: f64 = 0.3;
/// The same for a tag whose size is only assumed, and which may be a third as large.
const DEEPEST_IF_ASSUMED: f64 = 2.0;
/// Rows in each of the strips that threads share out.
const STRIP: usize = 270;

/// A tag that was read and measured.
#[derive(Clone, Debug)]
pub(crate) struct Find {
    pub(crate) id: TagId,
    pub(crate) fit: Fit,
}

/// Reads tags in one picture from a known camera.
#[derive(Clone, Copy)]
pub(crate) struct Reader<'a> {
    pub(crate) picture: Picture<'a>,
    pub(crate) catalogue: &'a Catalogue,
    pub(crate) camera: &'a Camera,
    pub(crate) optics: Optics,
    /// The tags' size over their stated size.
    pub(crate) printed: f64,
}

impl Reader<'_> {
    /// The tags with an edge in `areas`, other than those that lie inside `known` ones.
    pub(crate) fn search(&self, prospect: &Prospect, areas: &[Area], known: &[Quad]) -> Vec<Find> {
        if areas.is_empty() {
            return Vec::new();
        }
        let overlap = prospect.tag_side() / 2;
        let strips = areas.iter().flat_map(|Area { columns, rows }| {
            let tops = rows.clone().step_by(STRIP * prospect.scale.bin);
            tops.map(|top| Area {
                columns: columns.clone(),
                rows: top..rows.end.min(top + STRIP * prospect.scale.bin + overlap),
            })
        });
        let strips: Vec<Area> = strips.collect();
        let mut leads: Vec<Lead> =
            strips.par_iter().flat_map_iter(|strip| self.leads(prospect, strip, known)).collect();
        leads.sort_by(|a, b| b.bits.total_cmp(&a.bits));
        let mut finds: Vec<Find> = Vec::new();
        // The best lead at each spot is tried first, and the next best only if that fails.
        for _ in 0..2 {
            let mut round: Vec<Lead> = Vec::new();
            leads.retain(|lead| {
                let taken = finds.iter().any(|find| find.fit.quad.contains(lead.quad.centre()));
                let waits = round.iter().any(|better| better.quad.contains(lead.quad.centre()));
                round.extend((!taken && !waits).then_some(*lead));
                !taken && waits
            });
            finds.par_extend(round.par_iter().filter_map(|lead| self.follow(lead)));
        }
        finds
    }

    fn leads(&self, prospect: &Prospect, area: &Area, known: &[Quad]) -> Vec<Lead> {
        let outliner = Outliner { picture: self.picture, grid: self.catalogue.grid, contrast: prospect.contrast };
        let is_near = |quad: &&Quad| {
            let (row, reach) = (quad.centre().y, quad.side());
            row + reach > area.rows.start as f64 && row - reach < area.rows.end as f64
        };
        let known: Vec<&Quad> = known.iter().filter(is_near).collect();
        let settled = |pixel: Pixel| known.iter().any(|quad| quad.contains(pixel));
        let mut proposals: Vec<Proposal> = Vec::new();
        for segment in segments(self.picture, area, prospect.scale) {
            if let Some(slant) = prospect.ground.slant(segment.start).filter(|_| !settled(segment.behind())) {
                proposals.extend(outliner.propose(segment, slant, &prospect.sides, prospect.scale.bin as f32));
            }
        }
        proposals.sort_by(|a, b| b.score.total_cmp(&a.score));
        let (mut leads, mut tried) = (Vec::<Lead>::new(), Vec::<Quad>::new());
        for proposal in proposals {
            let quad = proposal.warp.quad();
            let is_read = leads.iter().any(|lead| lead.bits > SURE && lead.quad.contains(quad.centre()));
            if is_read || settled(quad.centre()) {
                continue;
            }
            // Each side of a square proposes it again.
            let is_new = |quad: &Quad| !tried.iter().any(|old| old.is_within(ALIKE * quad.side(), quad));
            if let Some(aligned) = outliner.align(&proposal.warp).map(|warp| warp.quad()).filter(is_new) {
                leads.extend(self.lead(aligned));
                tried.push(aligned);
            }
        }
        leads
    }

    fn lead(&self, quad: Quad) -> Option<Lead> {
        let decoded = self.catalogue.decode(self.picture, &quad, self.optics).filter(|read| read.bits > PROMISING)?;
        let lead = Lead { id: decoded.id, quad: quad.turned(decoded.turn), bits: decoded.bits };
        self.stands_within(lead.id, &lead.quad, 0.12, 1.3 * ceiling(self.camera).0).then_some(lead)
    }

    fn follow(&self, lead: &Lead) -> Option<Find> {
        let find = self.measure(lead.id, lead.quad)?;
        let decoded = self.catalogue.decode(self.picture, &find.fit.quad, self.optics)?;
        let sound = self.stands_within(find.id, &find.fit.quad, 0.06, 1.3 * ceiling(self.camera).0);
        (sound && decoded.id == find.id && decoded.turn == 0 && decoded.bits > SURE).then_some(find)
    }

    /// Whether the tag's size puts it under `top` inches, and not below the table by more than a `share` of the
    /// camera's height.
    fn stands_within(&self, id: TagId, quad: &Quad, share: f64, top: f64) -> bool {
        let stance = self.side(id).and_then(|side| Stance::guess(self.camera, quad, side));
        stance.is_some_and(|stance| (-share * self.camera.position().z.0..top).contains(&stance.at().z.0))
    }

    /// The side of a tag as printed.
    pub(crate) fn side(&self, id: TagId) -> Option<Inches> {
        Some(self.catalogue.print(id)?.side * self.printed)
    }

    /// Fits the tag `id` as a square that stands somewhere over the table.
    fn measure(&self, id: TagId, start: Quad) -> Option<Find> {
        let side = self.side(id)?;
        let mut stance = Stance::guess(self.camera, &start, side)?;
        let fit =
            fit(self.picture, self.catalogue.print(id)?.pattern, start, self.optics, Effort::Measure, |evidence| {
                stance = stance.refined(&[(self.camera, evidence)], side)?.stance;
                stance.seen_by(self.camera, side)
            })?;
        (fit.visible > LEAST_VISIBLE).then_some(Find { id, fit })
    }

    /// Measures a tag that the general detector vouches for. If it will not fit, its corners are taken as they are.
    pub(crate) fn adopt(&self, tag: &Tag) -> Option<Find> {
        let quad = Quad::new(tag.corners);
        let depth = if self.catalogue.print(tag.id)?.is_size_assumed { DEEPEST_IF_ASSUMED } else { DEEPEST };
        if !self.stands_within(tag.id, &quad, depth, 0.8 * self.camera.position().z.0) {
            return None;
        }
        self.measure(tag.id, quad).or_else(|| self.shows(tag.id, &quad).then(|| Find::rough(tag, self.optics)))
    }

    /// Whether the tag `id` is at `quad`, where it is expected.
    pub(crate) fn shows(&self, id: TagId, quad: &Quad) -> bool {
        self.catalogue.odds_of(id, self.picture, quad, self.optics).is_some_and(|bits| bits > FAMILIAR)
    }

    /// How far the edges of the tag `id` say that its corners are from `quad`, in pixels. It is good to a tenth or two,
    /// at a small share of the cost of a fit.
    pub(crate) fn slip(&self, id: TagId, quad: &Quad) -> Option<f64> {
        let corners = detect::aligned(self.picture, quad.corners(), self.catalogue.print(id)?.pattern)?;
        Some(Quad::new(corners).distance(quad))
    }

    /// Whether any corner of a tag that cannot be read still looks as it did when it was `fit`.
    pub(crate) fn has_trace(&self, id: TagId, fit: &Fit) -> bool {
        let Some(Print { pattern, .. }) = self.catalogue.print(id) else { return false };
        let (warp, side) = (fit.quad.warp(), pattern.grid.side());
        let mut quarters = [[(0.0, 0.0); 2]; 4];
        for (index, white) in pattern.whites().enumerate() {
            let at = [index % side, index / side].map(|index| pattern.grid.middle(index as f32));
            let Some(grey) = self.picture.sample(warp.map(at)) else { return true };
            let (sum, count) =
                &mut quarters[usize::from(at[0] > 0.0) + 2 * usize::from(at[1] > 0.0)][usize::from(white)];
            (*sum, *count) = (*sum + grey, *count + 1.0);
        }
        quarters.iter().any(|[black, white]| white.0 / white.1 - black.0 / black.1 > 0.35 * fit.contrast)
    }

    /// Measures the tag `id` if it is within a pixel or two of `quad`, where it is expected.
    pub(crate) fn revisit(&self, id: TagId, quad: &Quad) -> Option<Find> {
        self.catalogue.odds_of(id, self.picture, quad, self.optics).filter(|&bits| bits > PROMISING)?;
        self.measure(id, *quad).filter(|find| self.shows(id, &find.fit.quad))
    }
}

impl Find {
    /// A tag known only by the general detector's corners.
    pub(crate) fn rough(tag: &Tag, optics: Optics) -> Self {
        let quad = Quad::new(tag.corners);
        let evidence = Evidence::rough(quad, 0.7 + 0.005 * quad.side());
        Self { id: tag.id, fit: Fit { quad, evidence, optics, contrast: 60.0, visible: LEAST_VISIBLE } }
    }
}

/// A square that has been decoded but not yet fitted.
#[derive(Clone, Copy, Debug)]
struct Lead {
    id: TagId,
    /// Upright.
    quad: Quad,
    bits: f32,
}
