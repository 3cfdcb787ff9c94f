//! Every kind of source, from files, servers and emulated cameras that the tests make for themselves.
#![allow(clippy::expect_used, clippy::panic, clippy::unwrap_used, reason = "a failed step should fail its test")]

#[cfg(target_os = "linux")]
mod drivers;
#[cfg(target_os = "linux")]
#[path = "../../../tests/src/webcam.rs"]
#[allow(unreachable_pub, reason = "the end-to-end tests share this file")]
mod emulator;
#[cfg(target_os = "linux")]
mod locks;
mod phones;
mod pictures;
mod servers;
mod streams;
mod support;
mod videos;
#[cfg(target_os = "linux")]
mod webcams;
