//! `brikscope` with no command: the window.

use std::path::PathBuf;

use live::Keep;

use crate::failure::Failure;

/// Opens the window on a battle, or on its first screen, and returns when it is closed.
pub(super) fn open(battle: Option<PathBuf>, record: bool, keep: Keep) -> Result<(), Failure> {
    window::run(window::Start { home: None, battle, record, keep }).map_err(|why| {
        Failure::other(format!(
            "{why}. With no display, try `brikscope demo --out DIR` or `brikscope play --orders FILE`"
        ))
    })
}
