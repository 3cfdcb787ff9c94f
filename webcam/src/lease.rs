//! One owner for each camera.

use std::collections::BTreeSet;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use crate::child::GRACE;
use crate::{CameraId, Fault};

/// Time for an owner to notice that it is not wanted, stop its stream and put the camera back.
const HAND_OVER: Duration = GRACE.saturating_mul(2);

static OWNED: Mutex<BTreeSet<CameraId>> = Mutex::new(BTreeSet::new());
static RETURNED: Condvar = Condvar::new();

/// The sole right, within this program, to use a camera.
pub(crate) struct Lease(CameraId);

impl Lease {
    /// Waits for the last owner to finish.
    pub(crate) fn take(id: &CameraId) -> Result<Self, Fault> {
        let mut owned = wait_while(|owned| owned.contains(id));
        if owned.insert(id.clone()) { Ok(Self(id.clone())) } else { Err(Fault::Taken) }
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        OWNED.lock().unwrap_or_else(PoisonError::into_inner).remove(&self.0);
        RETURNED.notify_all();
    }
}

/// Waits until the webcams that are being closed are as they were found. Call it before the program ends.
pub fn await_webcams() {
    drop(wait_while(|owned| !owned.is_empty()));
}

fn wait_while(condition: impl Fn(&BTreeSet<CameraId>) -> bool) -> MutexGuard<'static, BTreeSet<CameraId>> {
    let owned = OWNED.lock().unwrap_or_else(PoisonError::into_inner);
    RETURNED.wait_timeout_while(owned, HAND_OVER, |owned| condition(owned)).unwrap_or_else(PoisonError::into_inner).0
}
