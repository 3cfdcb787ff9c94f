//! Recording and export, checked by decoding what they write.

#![expect(clippy::unwrap_used, reason = "test helpers fail by panicking")]

mod browser;
mod close_ups;
mod damaged_files;
mod posts;
mod recording;
mod replay;
mod report;
mod skirmish;
mod story;
mod video;
mod watch;
