//! End-to-end tests of the program. They share one binary, since each would take seconds to link.
#![allow(clippy::expect_used, clippy::panic, clippy::unwrap_used, reason = "a failed step should fail its test")]

mod army;
mod calibrating;
#[cfg(target_os = "linux")]
mod cameras;
mod club;
mod completions;
mod demo;
mod detecting;
mod dice;
#[cfg(target_os = "linux")]
mod doctor;
mod durability;
mod files;
mod floors;
mod following;
mod going_on;
mod inspecting;
#[cfg(target_os = "linux")]
mod licences;
mod limits;
mod living_rooms;
mod manual;
mod odds;
mod photographs;
mod playing;
mod print;
mod privacy;
mod program;
mod released;
mod rerunning;
mod serve;
mod session;
mod sizes;
mod sources;
mod staging;
mod tracking;
mod usage;
