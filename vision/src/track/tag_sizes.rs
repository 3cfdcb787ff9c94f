//! Whether markers are printed at the size that the table gives them.
//!
//! To one camera a larger tag looks just like a higher one. What tells them apart is that pieces stand on something:
//! if none does, and another of the usual sizes would stand them on the table, then that is their size.

use calibration::{MarkerRange, Table, TagRole};
use tabletop::{Inches, Millimetres, Point, TagId};

use super::Expectations;

/// How high a tag is taken to be over its piece's underside until that is known: between a base and a head.
const ANY_MOUNT: Inches = Inches(1.0);
/// How far above its mount a tag may be and still count as standing. It covers a tag on the head of a figure that
/// was said to have it on its base, and an unmeasured roof. More would pass a wrong size as right.
const HEADROOM: Inches = Inches(2.2);
/// A tag is under the table if it seems deeper than all of these: a share of the camera's height, a number of standard
/// deviations, and a depth. Less would doubt a size over a poor lens.
const SUNK_SHARE: f64 = 0.04;
const SUNK_SIGMAS: f64 = 3.0;
const SUNK_DEPTH: Inches = Inches(1.0);
/// The standard deviations of a height that are allowed for when it is matched to a mount.
const MATCH_SIGMAS: f64 = 2.0;
/// How near its mount a tag must come for a size to be the one: this much, and this share of the mount's height.
const MATCH: Inches = Inches(0.6);
const MATCH_SHARE: f64 = 0.6;
/// Tags whose apparent sizes differ by less than this share float alike.
const ALIKE: f64 = 0.03;
/// No piece that does not fly is believed to stand higher than this, on nothing that is known.
const HIGHEST: Inches = Inches(12.0);

/// Up to this height, a vehicle's tag that stands for no piece yet may be that of a flyer on its stand.
const HIGHEST_FLYER: Inches = Inches(9.0);

/// One tag in view, as measured at its range's size.
#[derive(Clone, Copy, Debug)]
pub(super) struct SizeSample {
    pub(super) id: TagId,
    /// It may be under the table.
    pub(super) at: Point,
    /// The standard deviation of its height.
    pub(super) sigma: Inches,
    pub(super) camera: Point,
}

/// What the tags in view say of their range's size.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum SizeCheck {
    /// Too little to go by.
    Undecided,
    /// It is right.
    Confirmed,
    /// It was only assumed, and is this instead.
    Corrected(Millimetres),
    /// The survey has found them to have this size, and measures them by it.
    Resized(Millimetres),
    /// They have this size if they stand on the table, but only the players can say.
    Disputed(Millimetres),
}

impl SizeSample {
    /// Where it is if it is `factor` times as large as was thought.
    pub(super) fn scaled(&self, factor: f64) -> Point {
        self.camera.towards(self.at, factor)
    }

    fn mount(&self, known: &Expectations) -> Inches {
        known.mounts.get(&self.id).copied().unwrap_or(ANY_MOUNT)
    }

    /// The factor on its size that stands its piece on the table.
    fn grounding_factor(&self, known: &Expectations) -> f64 {
        (self.camera.z - self.mount(known)).0 / (self.camera.z - self.at.z).0
    }

    fn is_sunk(&self) -> bool {
        -self.at.z > (self.camera.z * SUNK_SHARE).max(self.sigma * SUNK_SIGMAS).max(SUNK_DEPTH)
    }

    /// Whether its piece stands on the table or on known terrain.
    fn is_standing(&self, known: &Expectations) -> bool {
        let under = known.tops.iter().filter(|(outline, top)| *top <= self.at.z && outline.contains(self.at));
        let ground = under.fold(Inches::ZERO, |ground, (_, top)| ground.max(*top));
        !self.is_sunk() && self.at.z - ground <= self.mount(known) + HEADROOM + self.sigma * MATCH_SIGMAS
    }

    fn is_grounded_by(&self, factor: f64, known: &Expectations) -> bool {
        let mount = self.mount(known);
        (self.scaled(factor).z - mount).abs() <= MATCH + mount * MATCH_SHARE + self.sigma * MATCH_SIGMAS
    }

    /// Whether the camera sees the table behind it. A tag on the floor beside the table looks small, and rightly.
    fn is_over(&self, table: &Table) -> bool {
        let behind = self.scaled(self.camera.z.0 / (self.camera.z - self.at.z).0);
        tabletop::Outline(table.size().corners().to_vec()).contains(behind)
    }
}

/// Judges the size of `range` by the `samples` of it. A size that is not just `assumed` is never corrected, and is
/// disputed only on strong evidence.
pub(super) fn check_range(
    table: &Table,
    range: MarkerRange,
    assumed: bool,
    samples: &[SizeSample],
    known: &Expectations,
) -> SizeCheck {
    let is_bound = |sample: &&SizeSample| known.mounts.contains_key(&sample.id);
    let standing = samples.iter().filter(|sample| sample.is_standing(known)).count();
    let mut suspects: Vec<&SizeSample> = samples.iter().filter(|it| it.is_sunk() && it.is_over(table)).collect();
    if standing > 0 && standing >= suspects.len() {
        // One tag alone may be a spare from another set.
        return if samples.len() >= 2 { SizeCheck::Confirmed } else { SizeCheck::Undecided };
    }
    if suspects.is_empty() {
        suspects.extend(samples.iter().filter(|it| !it.is_sunk() && !known.airborne.contains(&it.id)));
    }
    let lowest = suspects.iter().min_by(|a, b| a.grounding_factor(known).total_cmp(&b.grounding_factor(known)));
    let Some(lowest) = lowest else { return SizeCheck::Undecided };
    let factor = lowest.grounding_factor(known);
    let are_alike = suspects.iter().filter(|it| it.grounding_factor(known) / factor < 1.0 + ALIKE).count() >= 2;
    let matching = Table::USUAL_TAG_SIZES.into_iter().map(|size| size * table.print_scale()).find(|size| {
        let factor = size.0 / range.size.0;
        (factor - 1.0).abs() > ALIKE && lowest.is_grounded_by(factor, known)
    });
    let cannot_fly = suspects.iter().any(is_bound) || range.first == TagRole::Figure.first();
    let may_be_flying = !cannot_fly && !lowest.is_sunk() && lowest.at.z <= HIGHEST_FLYER;
    match matching {
        _ if may_be_flying => SizeCheck::Undecided,
        Some(size) if assumed => SizeCheck::Corrected(size),
        Some(size) if are_alike => SizeCheck::Disputed(size),
        None if assumed && cannot_fly && (are_alike || lowest.is_sunk() || lowest.at.z > HIGHEST) => {
            SizeCheck::Disputed(range.size * factor)
        }
        _ => SizeCheck::Undecided,
    }
}
