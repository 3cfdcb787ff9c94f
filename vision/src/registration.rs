//! Finds how the picture has shifted since a reference picture, to a few hundredths of a pixel. It needs no tags.
//!
//! Some seventy [patches](patch) with corners in them are cut from the reference, and each is aligned to the frame by
//! itself. One smooth [`Motion`] is fitted to them all, and those that disagree with it are left out: they are under an
//! arm, or on a piece that has moved. A patch finds its way from about two pixels off. After a larger jump, the same
//! is first done in binned copies of both pictures, and after a knock each patch is searched for.

mod corners;
mod motion;
mod patch;
mod pyramid;
#[cfg(test)]
mod tests;

use calibration::Pixel;

pub(crate) use self::motion::Motion;
use self::motion::Shift;
use self::patch::Patch;
use self::pyramid::{LEVELS, Pyramid, bin_of, unbinned};
use crate::grey::Picture;
use crate::statistics::median;

/// How many patches each level has, finest first. More hold the picture under more arms, and cost time.
const PATCHES: [usize; LEVELS] = [72, 48, 24];
/// A patch agrees with a motion to within this many of its level's pixels. More allows for more parallax.
const MAX_RESIDUAL: f32 = 0.75;
/// A motion is believed if it is agreed on by this many patches, this share of them all, and this share of those that
/// were matched. The last refuses studs and gingham, which match in many wrong places.
const MIN_AGREEING: usize = 3;
const MIN_SHARE_OF_ALL: f32 = 0.15;
const MIN_SHARE_OF_MATCHED: f32 = 0.6;
/// The coarse levels are tried if fewer patches agree than this share of those that last did.
const DOUBTFUL_SHARE: f32 = 0.7;
/// Patches are worth cutting anew once fewer than this share of them agree.
const STALE_SHARE: f32 = 0.85;
/// One patch in this many goes first, so that the rest start nearer to their places and need fewer steps.
const SCOUTS_ONE_IN: usize = 3;
/// The camera has stayed if all but this share of one patch in this many are within this many pixels of where they
/// were. Then the rest are not asked. More pixels would follow a creep in coarser steps.
const UNSETTLED_SHARE: f32 = 0.25;
const WITNESSES_ONE_IN: usize = 4;
const STAYED: f32 = 0.1;
/// A knock is searched for up to this share of the picture's diagonal, which is about five degrees.
const KNOCK_REACH: f32 = 0.07;
/// A frame that only a coarse level matches is out of focus if it is less sharp than this. Otherwise it is another
/// view.
const UNMATCHABLE_SHARPNESS: f32 = 0.8;

/// How one frame lies on the reference picture.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Alignment {
    pub(crate) motion: Motion,
    /// How steep its edges are beside the reference's, whatever the light. Under 1 is more blurred.
    pub(crate) sharpness: f32,
}

/// A reference picture, and how the last frame lay on it.
#[derive(Debug)]
pub(crate) struct Registration {
    /// Finest first.
    levels: Vec<Level>,
    last: Consensus,
}

/// The patches of the reference picture at one scale.
#[derive(Debug)]
struct Level {
    bin: usize,
    patches: Vec<Patch>,
}

/// A motion, and which of a level's patches bear it out.
#[derive(Clone, Debug)]
struct Consensus {
    motion: Motion,
    agreeing: Vec<usize>,
}

impl Registration {
    /// Takes `reference` as the picture that frames are registered to, by those of its pixels that are `of_interest`.
    pub(crate) fn new(reference: Picture, of_interest: impl Fn(Pixel) -> bool) -> Self {
        let _stage = tracing::debug_span!("cut patches").entered();
        let pyramid = Pyramid::of(reference);
        let level = |(index, &count)| Level::cut(pyramid.level(index), bin_of(index), count, &of_interest);
        let levels: Vec<Level> = PATCHES.iter().enumerate().map(level).collect();
        let agreeing = (0..levels[0].patches.len()).collect();
        Self { levels, last: Consensus { motion: Motion::none(reference.size()), agreeing } }
    }

    /// How `frame` lies on the reference, or `None` if it shows something else. It must be of the same size. A
    /// reference that is too plain to register by is taken to stay where it is.
    pub(crate) fn register(&mut self, frame: Picture) -> Option<Alignment> {
        let _stage = tracing::debug_span!("register frame").entered();
        let fine = &self.levels[0];
        if fine.patches.len() < MIN_AGREEING {
            return Some(Alignment { motion: self.last.motion, sharpness: 1.0 });
        }
        let witnesses = self.last.agreeing.iter().copied().step_by(WITNESSES_ONE_IN);
        if fine.have_stayed(frame, &self.last.motion, witnesses.clone()) {
            return Some(Alignment {
                motion: self.last.motion,
                sharpness: fine.sharpness(frame, &self.last.motion, witnesses),
            });
        }
        let support = |found: &Option<Consensus>| found.as_ref().map_or(0, |found| found.agreeing.len());
        let (mut found, mut coarse) = (fine.align(frame, &self.last.motion), None);
        if support(&found) as f32 <= DOUBTFUL_SHARE * self.last.agreeing.len() as f32 {
            let pyramid = Pyramid::of(frame);
            coarse = self.align_coarsely(&pyramid);
            let jumps = self.levels[1].jumps(pyramid.level(1), &self.last.motion);
            for start in coarse.into_iter().chain(jumps) {
                found = std::cmp::max_by_key(fine.align(frame, &start), found, support);
            }
            found = found.or_else(|| fine.align(frame, &self.levels[1].knock(pyramid.level(1), &self.last.motion)?));
        }
        if let Some(found) = found {
            let sharpness = fine.sharpness(frame, &found.motion, found.agreeing.iter().copied());
            self.last = found;
            return Some(Alignment { motion: self.last.motion, sharpness });
        }
        let motion = coarse?;
        let sharpness = fine.sharpness(frame, &motion, self.last.agreeing.iter().copied());
        (sharpness < UNMATCHABLE_SHARPNESS).then_some(Alignment { motion, sharpness })
    }

    fn align_coarsely(&self, pyramid: &Pyramid) -> Option<Motion> {
        let mut found = None;
        for (index, level) in self.levels.iter().enumerate().skip(1).rev() {
            let align = |start: &Motion| level.align(pyramid.level(index), start).map(|consensus| consensus.motion);
            found = found.as_ref().and_then(align).or_else(|| align(&self.last.motion));
        }
        found
    }

    /// Whether so much has changed since the patches were cut that they should be [renewed](Self::renew).
    pub(crate) fn is_stale(&self) -> bool {
        let patches = self.levels[0].patches.len();
        patches < MIN_AGREEING || (self.last.agreeing.len() as f32) < STALE_SHARE * patches as f32
    }

    /// Cuts the patches from a later picture that is already `registered`. Those that still agree are kept as they
    /// were, so that small errors cannot add up to a drift.
    pub(crate) fn renew(&mut self, registered: Picture, of_interest: impl Fn(Pixel) -> bool) {
        let mut renewed = Self::new(registered, of_interest);
        for old in self.last.agreeing.iter().map(|&index| &self.levels[0].patches[index]) {
            if let Some(new) = renewed.levels[0].patches.iter_mut().find(|new| new.centre() == old.centre()) {
                new.clone_from(old);
            }
        }
        renewed.last.motion = self.last.motion;
        *self = renewed;
    }
}

impl Level {
    fn cut(picture: Picture, bin: usize, count: usize, of_interest: impl Fn(Pixel) -> bool) -> Self {
        let corners = corners::spread(picture, bin, count, |at| of_interest(unbinned(at, bin).map(f64::from).into()));
        Self { bin, patches: corners.into_iter().filter_map(|corner| Patch::cut(picture, corner)).collect() }
    }

    /// The motion near `start` that the patches agree on, in a `picture` that is binned as they are.
    fn align(&self, picture: Picture, start: &Motion) -> Option<Consensus> {
        let matched = |start: Motion, scouting: bool| {
            let patches =
                self.patches.iter().enumerate().filter(move |(index, _)| (index % SCOUTS_ONE_IN == 0) == scouting);
            patches.filter_map(move |(index, patch)| Some((index, self.shift_of(patch, picture, &start)?)))
        };
        let mut found: (Vec<usize>, Vec<Shift>) = matched(*start, true).unzip();
        let nearer = if found.1.len() >= 2 * MIN_AGREEING { start.refitted(&found.1, self.bin as f32) } else { None };
        found.extend(matched(nearer.unwrap_or(*start), false));
        let (indices, shifts) = found;
        let motion = start.refitted(&shifts, self.bin as f32)?;
        let agrees =
            |(index, shift): (usize, &Shift)| (motion.misses(shift) < MAX_RESIDUAL * self.bin as f32).then_some(index);
        let agreeing: Vec<usize> = indices.into_iter().zip(&shifts).filter_map(agrees).collect();
        let needed = (MIN_SHARE_OF_ALL * self.patches.len() as f32).max(MIN_SHARE_OF_MATCHED * shifts.len() as f32);
        (agreeing.len() >= MIN_AGREEING && agreeing.len() as f32 >= needed).then_some(Consensus { motion, agreeing })
    }

    /// The motions that differ from `last` by a jump which a few patches agree on. Gingham and studs match in many
    /// places, and may outvote the true one here; at the finest level they agree with it too.
    fn jumps(&self, picture: Picture, last: &Motion) -> Vec<Motion> {
        let shifts = self.patches.iter().filter_map(|patch| self.shift_of(patch, picture, last));
        let mut rest: Vec<Shift> = shifts.collect();
        let mut jumps = Vec::new();
        while let Some(shift) = rest.pop() {
            let jumped = last.jumped_to(&shift);
            let others = rest.extract_if(.., |other| jumped.misses(other) < MAX_RESIDUAL * self.bin as f32).count();
            if others + 1 >= MIN_AGREEING {
                jumps.push(jumped);
            }
        }
        jumps
    }

    /// The motion after a knock that is too far for any patch to find its way. Each is searched for all round its place.
    fn knock(&self, picture: Picture, last: &Motion) -> Option<Motion> {
        let (bin, reach) = (self.bin as f32, (KNOCK_REACH * picture.size().diagonal() as f32) as i32);
        let shift_of = |patch: &Patch| {
            let at = unbinned(patch.centre(), self.bin);
            let by = patch.search(picture, last.shift_at(at).map(|by| by / bin), reach)?;
            Some(Shift { at, by: by.map(|by| by * bin), sigma: patch.sigma() * bin })
        };
        let shifts: Vec<Shift> = self.patches.iter().filter_map(shift_of).collect();
        Some(self.align(picture, &last.refitted(&shifts, bin)?)?.motion)
    }

    /// Whether nearly all of some patches, and enough of them, are just where `motion` has them.
    fn have_stayed(&self, picture: Picture, motion: &Motion, indices: impl ExactSizeIterator<Item = usize>) -> bool {
        let count = indices.len();
        let has_stayed = |&index: &usize| {
            self.shift_of(&self.patches[index], picture, motion).is_some_and(|shift| motion.misses(&shift) < STAYED)
        };
        let mut unsettled = indices.filter(|index| !has_stayed(index));
        count >= 2 * MIN_AGREEING && unsettled.nth((UNSETTLED_SHARE * count as f32) as usize).is_none()
    }

    fn shift_of(&self, patch: &Patch, picture: Picture, start: &Motion) -> Option<Shift> {
        let (at, bin) = (unbinned(patch.centre(), self.bin), self.bin as f32);
        let by = patch.align(picture, start.shift_at(at).map(|by| by / bin))?;
        Some(Shift { at, by: by.map(|by| by * bin), sigma: patch.sigma() * bin })
    }

    /// The median over some of the finest level's patches.
    fn sharpness(&self, frame: Picture, motion: &Motion, indices: impl Iterator<Item = usize>) -> f32 {
        let patches = indices.map(|index| &self.patches[index]);
        median(patches.filter_map(|patch| patch.sharpness(frame, motion.shift_at(patch.centre()))))
    }
}
