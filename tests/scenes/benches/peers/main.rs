//! Runs brikscope beside AprilTag 3, OpenCV's ArUco and locus-core on the same frames, and prints Markdown tables.
//!
//! Everything runs on one thread, and times are CPU time.
#![allow(clippy::unwrap_used, reason = "a benchmark that cannot run should stop")]

mod apriltag;
mod clips;
mod detectors;
mod photographs;
mod stage;

use std::num::NonZeroUsize;

use brikscope_scenes::{Score, Share};
use cpu_time::ProcessTime;

use crate::detectors::Detector;
use crate::stage::{Stage, markers};

const STILLS: [&str; 8] = [
    "overhead-1080p",
    "heights-1080p",
    "wide-720p",
    "big-4k",
    "oblique-1080p",
    "second-view",
    "dim-1080p",
    "big-1080p",
];

fn main() {
    vision::limit_threads(NonZeroUsize::MIN).unwrap();
    // First, while the peers have not yet added to the peak.
    growth();
    let mut detectors = detectors::peers();
    let peers = detectors.len();
    detectors.push(detectors::ours());
    stills(&mut detectors);
    fused();
    photographs::report(&mut detectors);
    for clip in ["clip-moves", "clip-bump"] {
        clips::report(clip, &mut detectors[..peers]);
    }
}

/// The result of `work`, and the process's CPU time in milliseconds.
fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let start = ProcessTime::now();
    (work(), start.elapsed().as_secs_f64() * 1e3)
}

/// The result of `work`, and the least of three timings.
fn quickest<T>(mut work: impl FnMut() -> T) -> (T, f64) {
    (0..3).map(|_| timed(&mut work)).min_by(|a, b| a.1.total_cmp(&b.1)).unwrap()
}

fn growth() {
    let Some((small, large)) = Stage::open("big-1080p").zip(Stage::open("big-4k")) else { return };
    let [small, large] = [small, large].map(|stage| {
        let frames = [stage.frame()];
        quickest(|| stage.tracker(true).track(&frames)).1
    });
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let peak = status.split_once("VmHWM:").and_then(|(_, rest)| rest.split_whitespace().next()?.parse::<u64>().ok());
    let memory = peak.map(|kilobytes| format!(", within {} MB", kilobytes / 1024)).unwrap_or_default();
    println!("A first frame at 4K costs {:.1} times one at 1080p{memory}.", large / small);
}

/// A row of the summary: every still together.
#[derive(Default)]
struct Total {
    score: Score,
    /// Milliseconds on the 1080p stills.
    time: f64,
}

fn stills(detectors: &mut [Detector]) {
    let mut totals: Vec<Total> = (0..=detectors.len()).map(|_| Total::default()).collect();
    let names: Vec<&str> = detectors.iter().map(|detector| detector.name).chain(["brikscope track"]).collect();
    println!(
        "\n| Pieces found; range error p95, in | {} | The same, no lens file | First frame / AprilTag |",
        names.join(" | ")
    );
    println!("{}|", "|---".repeat(names.len() + 3));
    let mut timed_stills = 0.0;
    for (name, stage) in STILLS.into_iter().filter_map(|name| Some((name, Stage::open(name)?))) {
        let frames = [stage.frame()];
        let camera = stage.camera(&frames[0]);
        let by_detector = detectors.iter_mut().map(|detector| quickest(|| (detector.detect)(&frames[0])));
        let mut results: Vec<_> = by_detector.map(|(tags, time)| (stage.measure(&tags, &camera), time)).collect();
        results.extend([true, false].map(|with_lens| quickest(|| markers(&stage.tracker(with_lens).track(&frames)))));
        print!("| {name} ");
        for (markers, _) in &results {
            let score = Score::of(&stage.truth, std::slice::from_ref(markers));
            print!("| {}; {:.2} ", score.all, score.range.percentile(95));
        }
        println!("| {:.2} |", results[detectors.len()].1 / results[0].1);
        let weight = if frames[0].size().height == 1080 { 1.0 } else { 0.0 };
        timed_stills += weight;
        for (total, (markers, time)) in totals.iter_mut().zip(results) {
            total.score.add(&stage.truth, &[markers]);
            total.time += weight * time;
        }
    }
    summarise(&names, &totals, timed_stills);
}

fn summarise(names: &[&str], totals: &[Total], timed_stills: f64) {
    let percent = |share: Share| format!("{:.1}%", 100.0 * share.ratio());
    println!(
        "\n| All stills | All pieces | Tag 95%+ visible | 70-95% visible | False ids | Heading p95 | ms at 1080p |"
    );
    println!("{}|", "|---".repeat(7));
    for (name, Total { score, time }) in names.iter().zip(totals) {
        let found = [score.all, score.clear, score.partly_hidden].map(percent).join(" | ");
        let (invented, heading) = (score.false_ids.len(), score.heading.percentile(95));
        println!("| {name} | {found} | {invented} | {heading:.1}° | {:.0} |", time / timed_stills);
    }
    let score = &totals.last().unwrap().score;
    println!(
        "\nThe stated error covers {} of true errors, and its median is {:.2} in.",
        percent(score.covered),
        score.stated.percentile(50)
    );
}

fn fused() {
    let Some((near, far)) = Stage::open("oblique-1080p").zip(Stage::open("second-view")) else { return };
    let score = Score::of(&near.truth, &[markers(&near.tracker_with(&far).track(&[near.frame(), far.frame()]))]);
    println!(
        "oblique-1080p and second-view fused: {} pieces, range error p95 {:.2} in.",
        score.all,
        score.range.percentile(95)
    );
}
