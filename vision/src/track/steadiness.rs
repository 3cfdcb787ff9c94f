//! Decides what each frame is good for: following, nothing, or finding the camera again.

use calibration::{Camera, Pixel};
use tabletop::{Inches, TableSize};

use super::frame_average::Ticks;
use crate::grey::Picture;
use crate::registration::{Alignment, Motion, Registration};

/// Up to this many pixels of shift, a frame is taken as it is, which is quicker.
const NEGLIGIBLE_SHIFT: f64 = 0.12;
/// Beyond this shift, as a share of the picture's diagonal, parallax may begin to move tall pieces. The camera is found
/// again once it comes to rest there, or has stayed away for this many ticks. Less would find it again for sway.
const FAR_SHIFT: f64 = 0.006;
const AWAY_TICKS: u32 = 150;
/// Beyond this share it is found again at once, since the edge of the table may have left the reference picture.
const MAX_SHIFT: f64 = 0.035;
/// The camera is at rest once it has stayed within this many pixels for this many ticks.
const REST_SHIFT: f64 = 0.4;
const REST_TICKS: u32 = 8;
/// A frame that is less sharp than this beside the reference picture is passed over. More passes over frames that only
/// sway has smeared, and less takes blur for change.
const MIN_SHARPNESS: f32 = 0.85;
/// So is one that is less sharp than the last by this much, which is how a hunt begins.
const MAX_SOFTENING: f32 = 0.035;
/// One that is sharper than this shows that the reference picture was out of focus.
const MAX_SHARPNESS: f32 = 1.15;
/// A focus hunt is waited out for this many ticks, and a better focus is taken up after this many.
const BLURRED_TICKS: u32 = 75;
const SHARPER_TICKS: u32 = 15;
/// An exposure that is further than this factor from the reference picture's is taken up after this many ticks. A
/// player who leans in seldom stays so long.
const MAX_EXPOSURE: f32 = 1.2;
const RELIT_TICKS: u32 = 240;
/// The picture is registered by the table and this much around it, since anchors may overhang its edge. The room is
/// left out, for it is the table that may be pushed.
const TABLE_MARGIN: Inches = Inches(1.0);
/// Shifts are judged at a grid of points on the table, with this many along each side.
const CHECKPOINTS: usize = 5;

/// What a frame is good for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Verdict {
    /// It lies well on the reference picture.
    Steady,
    /// It is out of focus, and the readings stand until a sharp one comes.
    Blurred,
    /// The focus or the light has changed for good, so that it would make a better reference picture.
    Outdated,
    /// It lies so far from the reference picture that the camera should be found again.
    Moved,
    /// It cannot be registered.
    Lost,
}

/// How one camera has moved since it was found.
#[derive(Debug)]
pub(super) struct Steadiness {
    registration: Registration,
    /// Where the table is in the reference picture.
    checkpoints: Vec<Pixel>,
    /// The last frame's motion, unless that is negligible.
    motion: Option<Motion>,
    /// Where the camera last paused.
    paused_at: Motion,
    /// The last frame's.
    sharpness: f32,
    /// For how many ticks on end each of these has held.
    paused: u32,
    away: u32,
    blurred: u32,
    sharper: u32,
    relit: u32,
    /// The ticks until the camera may be looked for again, after that has failed.
    respite: u32,
}

impl Steadiness {
    /// Starts from the `reference` picture, which `camera` took.
    pub(super) fn new(reference: Picture, camera: &Camera, table: TableSize) -> Self {
        let share = |step: usize| step as f64 / (CHECKPOINTS - 1) as f64;
        let [a, b, c, d] = table.corners();
        let grid = (0..CHECKPOINTS * CHECKPOINTS).map(|index| (share(index % CHECKPOINTS), share(index / CHECKPOINTS)));
        let seen = grid.filter_map(|(x, y)| camera.project(a.towards(b, x).towards(d.towards(c, x), y)));
        let (right, bottom) = (reference.width as f64, reference.height as f64);
        Self {
            registration: Registration::new(reference, |pixel| shows_table(camera, table, pixel)),
            checkpoints: seen.map(|at| Pixel::new(at.x.clamp(0.0, right), at.y.clamp(0.0, bottom))).collect(),
            motion: None,
            paused_at: Motion::none(reference.size()),
            sharpness: 1.0,
            paused: 0,
            away: 0,
            blurred: 0,
            sharper: 0,
            relit: 0,
            respite: 0,
        }
    }

    /// How the last frame lay on the reference picture, if it had shifted at all.
    pub(super) fn motion(&self) -> Option<&Motion> {
        self.motion.as_ref()
    }

    /// The camera that took the last frame, given the one that took the `reference` picture.
    pub(super) fn camera(&self, reference: &Camera) -> Camera {
        let moved = self.motion.and_then(|motion| motion.applied_to(reference, &self.checkpoints));
        moved.unwrap_or_else(|| reference.clone())
    }

    /// Registers the next frame. The one before it had to be lightened by `exposure`.
    pub(super) fn judge(&mut self, frame: Picture, exposure: f32, ticks: Ticks) -> Verdict {
        let Some(Alignment { motion, sharpness }) = self.registration.register(frame) else { return Verdict::Lost };
        let shift = motion.distance(&Motion::none(frame.size()), &self.checkpoints);
        let share = shift / frame.size().diagonal();
        self.motion = (shift > NEGLIGIBLE_SHIFT).then_some(motion);
        let has_paused = motion.distance(&self.paused_at, &self.checkpoints) < REST_SHIFT;
        if !has_paused {
            self.paused_at = motion;
        }
        let softening = std::mem::replace(&mut self.sharpness, sharpness).min(1.0) - sharpness;
        let count = |held: &mut u32, holds: bool| *held = if holds { held.saturating_add(ticks.0) } else { 0 };
        count(&mut self.paused, has_paused);
        count(&mut self.away, share > FAR_SHIFT);
        count(&mut self.blurred, sharpness < MIN_SHARPNESS || (softening > MAX_SOFTENING && !ticks.is_gap()));
        count(&mut self.sharper, sharpness > MAX_SHARPNESS);
        count(&mut self.relit, exposure.max(1.0 / exposure) > MAX_EXPOSURE);
        self.respite = self.respite.saturating_sub(ticks.0);

        // Nothing can be waited for among separate pictures.
        let has_lasted = |held: u32, limit: u32| held >= limit || (held > 0 && ticks.is_gap());
        let rests_away = self.away > 0 && self.paused >= REST_TICKS && self.blurred == 0;
        let has_moved = share > MAX_SHIFT || rests_away || has_lasted(self.away, AWAY_TICKS);
        let is_outdated = has_lasted(self.blurred, BLURRED_TICKS)
            || has_lasted(self.sharper, SHARPER_TICKS)
            || self.relit >= RELIT_TICKS;
        match () {
            () if self.respite == 0 && has_moved => Verdict::Moved,
            () if self.respite == 0 && is_outdated => Verdict::Outdated,
            () if self.blurred > 0 && !has_lasted(self.blurred, BLURRED_TICKS) => Verdict::Blurred,
            () => Verdict::Steady,
        }
    }

    /// Goes on by registration alone for a while, since the camera could not be found again.
    pub(super) fn carry_on(&mut self) {
        self.respite = AWAY_TICKS;
    }

    /// Takes in a `registered` picture of the table at rest, if the pieces have changed much since the last.
    pub(super) fn renew(&mut self, registered: Picture, camera: &Camera, table: TableSize) {
        if self.registration.is_stale() {
            self.registration.renew(registered, |pixel| shows_table(camera, table, pixel));
        }
    }
}

fn shows_table(camera: &Camera, table: TableSize, pixel: Pixel) -> bool {
    camera.locate(pixel, Inches::ZERO).is_some_and(|at| table.reaches(at, TABLE_MARGIN))
}
