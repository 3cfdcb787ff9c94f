//! Runs brikscope beside AprilTag 3, OpenCV's ArUco and locus-core on the same frames, and prints Markdown tables.
//!
//! Everything runs on one thread, and times are CPU time.
#![allow(clippy::unwrap_used, reason = "a benchmark that cannot run should stop")]

mod apriltag;
mod clips;
mod detectors;
mod home;
mod photographs;
mod stage;
mod stills;
mod tables;

use std::num::NonZeroUsize;

use cpu_time::ProcessTime;

fn main() {
    vision::limit_threads(NonZeroUsize::MIN).unwrap();
    // First, while the peers have not yet added to the peak.
    stills::growth();
    let mut detectors = detectors::peers();
    let peers = detectors.len();
    detectors.push(detectors::ours());
    stills::compare(&mut detectors);
    stills::fused();
    stills::degradations();
    home::stills(&mut detectors);
    home::photographs(&mut detectors);
    photographs::report(&mut detectors);
    photographs::layouts();
    tables::report();
    clips::report(&mut detectors[..peers]);
}

/// Starts a Markdown table.
fn heading(columns: &[&str]) {
    println!("\n| {} |\n{}|", columns.join(" | "), "|---".repeat(columns.len()));
}

fn percent(ratio: f64) -> String {
    format!("{:.1}%", 100.0 * ratio)
}

/// The result of `work`, and the process's CPU time in milliseconds.
fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let start = ProcessTime::now();
    (work(), start.elapsed().as_secs_f64() * 1e3)
}

/// The result of `work`, and the least of five timings.
fn quickest<T>(mut work: impl FnMut() -> T) -> (T, f64) {
    (0..5).map(|_| timed(&mut work)).min_by(|a, b| a.1.total_cmp(&b.1)).unwrap()
}
