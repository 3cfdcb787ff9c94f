//! Keeping the computer awake while the players' hands are on the bricks and not on the keys.

use std::sync::mpsc::{self, Sender};

/// The computer and its display do not doze off until this is dropped, where the system allows that.
pub(crate) struct Awake {
    /// Dropping this ends the thread that holds the system's locks.
    _release: Sender<()>,
}

impl Awake {
    /// Asks on a thread of its own, since D-Bus may be slow to answer and Windows ties the request to a thread.
    pub(crate) fn new() -> Self {
        let (release, released) = mpsc::channel();
        // A virtual display has no desktop, and nobody at it.
        if cfg!(target_os = "linux") && std::env::var_os("XDG_CURRENT_DESKTOP").is_none() {
            return Self { _release: release };
        }
        std::thread::spawn(move || {
            let _locks = if cfg!(windows) {
                // There each request replaces the last, and one against sleep would overrule the Sleep key.
                vec![request().idle(true).display(true).create()]
            } else {
                // Each is asked for alone, since a desktop that refuses one may grant the others.
                vec![request().idle(true).create(), request().sleep(true).create(), request().display(true).create()]
            };
            let _ = released.recv();
        });
        Self { _release: release }
    }
}

fn request() -> keepawake::Builder {
    let mut request = keepawake::Builder::default();
    request.app_name("brikscope").app_reverse_domain("brikscope").reason("A battle is open");
    request
}
