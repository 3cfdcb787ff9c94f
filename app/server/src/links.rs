//! The secrets that let guests in. They live only in memory, and have no `Debug` that could print them.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use rand::distr::{Alphanumeric, SampleString};
use rules::SideId;
use subtle::ConstantTimeEq;
use tokio::sync::{Semaphore, watch};

use crate::limits::{self, Meter};

/// Letters and digits, which make 130 bits.
const SECRET_LENGTH: usize = 22;

/// Whom a link is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Guest {
    /// The players of this side.
    Seat(SideId),
    /// Anyone who only looks.
    Watcher,
}

pub(crate) struct Link {
    pub(crate) guest: Guest,
    pub(crate) secret: String,
    pub(crate) requests: Meter,
    pub(crate) acts: Meter,
    pub(crate) photographs: Meter,
    /// It takes one photograph at a time.
    pub(crate) upload: Semaphore,
    last_heard: Mutex<Option<Instant>>,
    is_revoked: watch::Sender<bool>,
}

impl Link {
    fn new(guest: Guest) -> Self {
        Self {
            guest,
            // The thread's generator is a cryptographic one, seeded by the system.
            secret: Alphanumeric.sample_string(&mut rand::rng(), SECRET_LENGTH),
            requests: Meter::new(limits::REQUESTS),
            acts: Meter::new(limits::ACTS),
            photographs: Meter::new(limits::PHOTOGRAPHS),
            upload: Semaphore::new(1),
            last_heard: Mutex::new(None),
            is_revoked: watch::Sender::new(false),
        }
    }

    /// When it was last used.
    pub(crate) fn last_heard(&self) -> MutexGuard<'_, Option<Instant>> {
        self.last_heard.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn is_revoked(&self) -> bool {
        *self.is_revoked.borrow()
    }

    /// Waits until it is.
    pub(crate) async fn revoked(&self) {
        // The sender is a field of this link, so the wait cannot fail.
        let _ = self.is_revoked.subscribe().wait_for(|&is_revoked| is_revoked).await;
    }
}

/// The links that are open.
#[derive(Default)]
pub(crate) struct Links(Mutex<Vec<Arc<Link>>>);

impl Links {
    /// The link for `guest`, which is made if there is none.
    pub(crate) fn of(&self, guest: Guest) -> Arc<Link> {
        let mut all = self.all();
        let found = all.iter().find(|link| link.guest == guest).cloned();
        found.unwrap_or_else(|| Arc::clone(all.push_mut(Arc::new(Link::new(guest)))))
    }

    pub(crate) fn with_secret(&self, secret: &str) -> Option<Arc<Link>> {
        self.all().iter().find(|link| link.secret.as_bytes().ct_eq(secret.as_bytes()).into()).cloned()
    }

    pub(crate) fn revoke(&self, guest: Guest) {
        for link in self.all().extract_if(.., |link| link.guest == guest) {
            link.is_revoked.send_replace(true);
        }
    }

    fn all(&self) -> MutexGuard<'_, Vec<Arc<Link>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
