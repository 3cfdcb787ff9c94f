//! A battle as the window and the command line drive it, with made-up sightings for a camera.
#![allow(clippy::expect_used, clippy::panic, clippy::unwrap_used, reason = "a failed step should fail its test")]

mod amending;
mod camera;
mod dice;
mod doubts;
mod editing;
mod following;
mod put_back;
mod seats;
mod store;
mod table;
mod undo;
mod wording;
