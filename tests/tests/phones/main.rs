//! Phones and watchers on a battle that is served on the loopback: in headless Chromium, and request by request.

#![allow(clippy::unwrap_used, clippy::panic, reason = "a test's helpers fail by panicking")]

#[cfg(target_os = "linux")]
mod browser;
mod host;
mod limits;
#[cfg(target_os = "linux")]
mod pages;
mod requests;
