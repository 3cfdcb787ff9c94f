//! When to hold a camera's automatic controls, darken it or let go. Its keeper does the switching.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use crate::child::Child;
use crate::device::Device;
use crate::offers::ANSWER_PATIENCE;
use crate::protocol::{Automatic, Change, Reply, Request};
use crate::{CameraId, Fault};

/// Automatic focus and exposure need this long after the first frame before they are worth holding.
const SETTLING: Duration = Duration::from_millis(1500);
/// A change of controls shows in the picture within this long.
const TAKING_EFFECT: Duration = Duration::from_secs(1);
/// The factor by which holding may change the picture's brightness, or its red against its blue. Many cameras tell a
/// stale level while they are automatic, and jump to it when held. Less would let go because a sleeve has passed.
const MAX_JUMP: f32 = 1.2;
/// Added to levels before they are compared, so that noise in a dark picture is no jump.
const NOISE_FLOOR: f32 = 16.0;
/// The most stops by which a camera is darkened. Any more would lose the tags in the shade.
const MAX_STOPS: u8 = 3;
/// The time from one stop to the next. It must outlast the tracker's seeing that the last was enough.
const STOP_EVERY: Duration = Duration::from_secs(4);

/// What may not have been put back on cameras that were lost. One that kept its power still has it when it returns.
static LEFT_OVER: Mutex<BTreeMap<CameraId, Vec<Change>>> = Mutex::new(BTreeMap::new());

/// What is asked of a camera's controls.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LockWishes {
    /// That focus, exposure and colour stay as they are.
    pub hold: bool,
    /// That a held exposure be shortened, a stop at a time.
    pub darken: bool,
}

/// Which automatic controls are being held.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Locks {
    /// Whether holding has been tried, so that the rest tells what the camera allows.
    pub is_tried: bool,
    /// Autofocus is off, so the picture does not zoom as it hunts.
    pub focus: bool,
    /// Automatic exposure is off, so a sleeve does not change the picture's brightness.
    pub exposure: bool,
    /// Automatic white balance is off, so a sleeve does not tint the picture.
    pub colour: bool,
    /// How many times the exposure has been halved since.
    pub stops_darker: u8,
}

#[derive(Clone, Copy)]
enum Stage {
    Free,
    /// The controls have just been held, and the picture had this colour before.
    Checking([u8; 3]),
    Held,
}

/// The program's side of a camera's keeper. Dropping it waits for the camera to be put back.
pub(crate) struct Locker {
    /// None for a camera that only ffmpeg knows.
    keeper: Option<Child>,
    locks: Locks,
    changes: Vec<Change>,
    stage: Stage,
    /// The earliest time for the next step, once there has been a frame.
    due: Option<Instant>,
}

impl Locker {
    /// Returns once the keeper has noted how the camera is.
    pub(crate) fn start(device: &Device) -> Result<Self, Fault> {
        let changes = left_over().get(&device.id).cloned().unwrap_or_default();
        let keeper = device.listed.clone().map(|listed| Child::start(Request::Keep(listed, changes))).transpose()?;
        if let Some(keeper) = &keeper {
            keeper.reply(ANSWER_PATIENCE)?.ok_or(Fault::Silent)?;
        }
        left_over().remove(&device.id);
        Ok(Self { keeper, locks: Locks::default(), changes: Vec::new(), stage: Stage::Free, due: None })
    }

    /// Leaves it to the camera's next keeper to put back what this one has changed.
    pub(crate) fn note_loss(&self, camera: &CameraId) {
        left_over().insert(camera.clone(), self.changes.clone());
    }

    pub(crate) fn adjust(&mut self, wishes: LockWishes, colour: impl FnOnce() -> [u8; 3]) -> Locks {
        let Some(keeper) = &mut self.keeper else { return Locks { is_tried: wishes.hold, ..Locks::default() } };
        while let Ok(Some(Reply::Kept(locks, changes))) = keeper.reply(Duration::ZERO) {
            self.locks = locks;
            self.changes = changes;
        }
        let now = Instant::now();
        let is_due = now >= *self.due.get_or_insert(now + SETTLING);
        let (requests, stage, pause) = match self.stage {
            Stage::Checking(_) | Stage::Held if !wishes.hold => {
                (Automatic::ALL.map(Request::LetGo).into(), Stage::Free, SETTLING)
            }
            Stage::Free if is_due && wishes.hold => (vec![Request::Hold], Stage::Checking(colour()), TAKING_EFFECT),
            Stage::Checking(before) if is_due && self.locks.is_tried => {
                (jumps(before, colour()).map(Request::LetGo).collect(), Stage::Held, Duration::ZERO)
            }
            Stage::Held if is_due && wishes.darken && self.locks.exposure && self.locks.stops_darker < MAX_STOPS => {
                (vec![Request::Darken], Stage::Held, STOP_EVERY)
            }
            Stage::Free => {
                self.locks = Locks::default();
                return self.locks;
            }
            Stage::Checking(_) | Stage::Held => return self.locks,
        };
        requests.into_iter().for_each(|request| keeper.send(request));
        self.stage = stage;
        self.due = Some(now + pause);
        if wishes.hold { self.locks } else { Locks::default() }
    }
}

impl Drop for Locker {
    fn drop(&mut self) {
        self.keeper.iter_mut().for_each(Child::finish);
    }
}

fn left_over() -> MutexGuard<'static, BTreeMap<CameraId, Vec<Change>>> {
    LEFT_OVER.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The controls that have jumped, by the picture's colour before and after they were held.
fn jumps(before: [u8; 3], after: [u8; 3]) -> impl Iterator<Item = Automatic> {
    let [red, green, blue] =
        [0, 1, 2].map(|channel| (f32::from(after[channel]) + NOISE_FLOOR) / (f32::from(before[channel]) + NOISE_FLOOR));
    let changes = [(Automatic::Exposure, green), (Automatic::Colour, red / blue)];
    changes.into_iter().filter(|(_, factor)| factor.max(factor.recip()) > MAX_JUMP).map(|(automatic, _)| automatic)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_jump_is_blamed_on_the_control_that_made_it() {
        let blamed = |after| jumps([120, 110, 100], after).collect::<Vec<_>>();
        assert_eq!(blamed([128, 118, 104]), []);
        assert_eq!(blamed([66, 60, 55]), [Automatic::Exposure]);
        assert_eq!(blamed([140, 110, 75]), [Automatic::Colour]);
    }
}
