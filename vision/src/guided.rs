//! The guided search: finds and reads tags on a table whose camera is known, even those that are partly hidden.
//!
//! Straight [`segments`] of edge give [`proposals`]: squares of the sizes that the [`plan`] says a tag could have at
//! that spot. Those with enough of an outline are [aligned](edge_alignment) and [identified](identify): their
//! [`shades`] are freed of blur and [decoded](decode). Each is then fitted pixel by pixel and decoded again.
//! [`acceptance`] has the reasons for which one is refused. [`whole_picture`] runs it all on a new picture, once
//! [`unplaced`] has found the anchors.

mod acceptance;
mod cell_likelihood;
mod codes;
mod decode;
mod edge_alignment;
mod identify;
mod jacobians;
mod occlusion;
mod plan;
mod proposals;
mod rectified;
mod segments;
mod shades;
mod tag_set;
mod template;
mod tone;
mod tried;
mod unplaced;
mod whole_picture;

use calibration::{Camera, Pixel, Print, Quad};
use rayon::prelude::*;
use tabletop::{Inches, TagId};

use self::acceptance::ACCEPTED_BITS;
pub(crate) use self::plan::SearchPlan;
use self::plan::max_tag_height;
use self::proposals::{Proposal, Proposer};
use self::segments::segments;
pub(crate) use self::tag_set::TagSet;
use self::tried::TriedSquares;
pub(crate) use self::unplaced::{Effort, UnplacedReader};
pub(crate) use self::whole_picture::{Leads, PictureReading};
use crate::fit::{OpticsField, PatternFit};
use crate::grey::{Area, Picture};
use crate::verdict::VerdictLog;

/// The side of a spot that only so many squares are tried at, as a share of the smallest tag's.
const SPOT_SHARE: f64 = 0.3;
/// Binned rows in each of the strips that threads share out.
const STRIP: usize = 270;
/// How many candidates are fitted at one spot, best first, before it is given up.
const TRIES_A_SPOT: usize = 2;

/// A square that has been decoded but not yet fitted.
#[derive(Clone, Copy, Debug)]
struct Candidate {
    id: TagId,
    /// Upright.
    quad: Quad,
    /// The odds of its id.
    bits: f32,
}

/// A tag that was read and measured.
#[derive(Clone, Debug)]
pub(crate) struct FittedTag {
    pub(crate) id: TagId,
    pub(crate) fit: PatternFit,
}

/// Whether `pixel` lies in any of `tags`.
pub(crate) fn any_covers(tags: &[FittedTag], pixel: Pixel) -> bool {
    tags.iter().any(|tag| tag.fit.quad.contains(pixel))
}

/// Reads tags in one picture from a known camera.
#[derive(Clone, Copy)]
pub(crate) struct GuidedReader<'a> {
    pub(crate) picture: Picture<'a>,
    pub(crate) tag_set: &'a TagSet,
    pub(crate) camera: &'a Camera,
    pub(crate) optics: &'a OpticsField,
    /// The tags' true sizes.
    pub(crate) print: &'a Print,
    /// Where to note what becomes of each square, if anyone asks.
    verdicts: Option<&'a VerdictLog>,
}

impl<'a> GuidedReader<'a> {
    pub(crate) fn new(
        picture: Picture<'a>,
        tag_set: &'a TagSet,
        camera: &'a Camera,
        optics: &'a OpticsField,
        print: &'a Print,
    ) -> Self {
        Self { picture, tag_set, camera, optics, print, verdicts: None }
    }

    /// The side of a tag as printed.
    pub(crate) fn side(&self, id: TagId) -> Option<Inches> {
        self.tag_set.get(id).map(|tag| self.print.side(tag.side, tag.is_anchor))
    }

    /// The tags with an edge in `areas`, other than those that lie inside `known` ones.
    pub(crate) fn search(&self, plan: &SearchPlan, areas: &[Area], known: &[Quad]) -> Vec<FittedTag> {
        if areas.is_empty() {
            return Vec::new();
        }
        let _stage = tracing::debug_span!("search for tags").entered();
        let (height, overlap) = (STRIP * plan.limits.bin, plan.tag_side / 2);
        let strips = areas.iter().flat_map(|Area { columns, rows }| {
            let tops = rows.clone().step_by(height);
            tops.map(|top| Area { columns: columns.clone(), rows: top..rows.end.min(top + height + overlap) })
        });
        let strips: Vec<Area> = strips.collect();
        let mut candidates: Vec<Candidate> =
            strips.par_iter().flat_map_iter(|strip| self.candidates(plan, strip, known)).collect();
        candidates.sort_by(|a, b| b.bits.total_cmp(&a.bits));
        let mut found: Vec<FittedTag> = Vec::new();
        for _ in 0..TRIES_A_SPOT {
            // Non-maximum suppression, in which the suppressed wait for the next round.
            candidates.retain(|candidate| !any_covers(&found, candidate.quad.centre()));
            let mut best: Vec<Candidate> = Vec::new();
            for candidate in std::mem::take(&mut candidates) {
                if best.iter().any(|better| better.quad.contains(candidate.quad.centre())) {
                    candidates.push(candidate);
                } else {
                    best.push(candidate);
                }
            }
            found.par_extend(best.par_iter().filter_map(|candidate| self.confirm(candidate)));
        }
        found
    }

    fn candidates(&self, plan: &SearchPlan, area: &Area, known: &[Quad]) -> Vec<Candidate> {
        let proposer =
            Proposer { picture: self.picture, grid: self.tag_set.grid, contrast: plan.contrast, optics: self.optics };
        let is_near = |quad: &&Quad| {
            let (row, reach) = (quad.centre().y, quad.side());
            row + reach > area.rows.start as f64 && row - reach < area.rows.end as f64
        };
        let known: Vec<&Quad> = known.iter().filter(is_near).collect();
        let is_known = |pixel: Pixel| known.iter().any(|quad| quad.contains(pixel));
        let mut proposals: Vec<Proposal> = Vec::new();
        for segment in segments(self.picture, area, plan.limits) {
            if let Some(jacobian) = plan.jacobians.at(segment.start)
                && !is_known(segment.behind())
            {
                proposals.extend(proposer.propose(segment, jacobian, &plan.sides, plan.limits.bin as f32));
            }
        }
        proposals.sort_by(|a, b| b.score.total_cmp(&a.score));
        let mut candidates: Vec<Candidate> = Vec::new();
        let [mut proposed, mut aligned] = [(); 2].map(|()| TriedSquares::new(SPOT_SHARE * plan.tag_side as f64));
        for proposal in proposals {
            let quad = proposal.warp.quad();
            let centre = quad.centre();
            let is_read = |candidates: &[Candidate]| {
                candidates.iter().any(|other| other.bits > ACCEPTED_BITS && other.quad.contains(centre))
            };
            // Each side of a square proposes it again.
            if is_read(&candidates) || is_known(centre) || !proposed.admits(&quad) {
                continue;
            }
            // The edges of whatever hides a tag may draw a square away, so it is tried as it was proposed too.
            for quad in proposer.align(&proposal).map(|warp| warp.quad()).into_iter().chain([quad]) {
                if !is_read(&candidates) && aligned.admits(&quad) {
                    candidates.extend(self.candidate(quad));
                }
            }
        }
        candidates
    }
}
