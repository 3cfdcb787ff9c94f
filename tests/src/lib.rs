//! End-to-end tests, a scene renderer, a scorer and benchmarks.

#[cfg(target_os = "linux")]
pub mod webcam;
