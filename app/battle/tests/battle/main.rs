//! A battle as the window and the command line drive it, with made-up sightings for a camera.
#![allow(clippy::expect_used, clippy::panic, clippy::unwrap_used, reason = "a failed step should fail its test")]

mod camera;
mod store;
mod table;
mod undo;
