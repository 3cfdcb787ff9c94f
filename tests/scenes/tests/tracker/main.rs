//! The tracker, driven frame by frame over rendered scenes.

#![allow(clippy::unwrap_used, reason = "helpers of tests")]

mod cameras;
mod clarity;
mod dice;
mod following;
mod living_room;
mod reading;
mod sizes;
mod stage;
mod untagged;
