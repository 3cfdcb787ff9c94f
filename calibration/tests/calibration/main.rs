//! Tests of the public interface.
#![allow(clippy::expect_used, clippy::panic, clippy::unwrap_used, reason = "a failed step should fail its test")]

mod lenses;
mod living_rooms;
mod surveys;
mod tables;
