//! What the end-to-end tests and the benchmarks share.

pub mod boards;
pub mod crowd;
pub mod footage;
pub mod page;
pub mod room;
pub mod usage;
#[cfg(target_os = "linux")]
pub mod webcam;
