//! The window, driven as a player would: by the labels of its controls.

#![allow(clippy::unwrap_used, clippy::panic, reason = "a test's helpers fail by panicking")]

mod armies;
mod builder;
mod camera_view;
mod club;
mod dice;
mod evening;
mod forum;
mod game_night;
mod home;
mod host;
mod layers;
mod lens;
mod library;
mod play;
mod player;
#[cfg(target_os = "linux")]
mod privacy;
mod questions;
mod quick_start;
mod replay;
mod setup;
mod shell;
mod tutorial;
#[cfg(target_os = "linux")]
mod webcam;
