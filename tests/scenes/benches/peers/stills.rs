//! Recall, errors and time on the ray-traced stills.

use brikscope_scenes::{Degradation, Score};
use vision::Tracker;

use crate::detectors::Detector;
use crate::stage::{Stage, markers};
use crate::{percent, quickest};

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

/// Prints what a larger picture costs.
pub(crate) fn growth() {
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

/// Prints the figures for each still, then for all together.
pub(crate) fn compare(detectors: &mut [Detector]) {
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
    println!(
        "\n| All stills | All pieces | Tag 95%+ visible | 70-95% visible | False ids | Heading p95 | ms at 1080p |"
    );
    println!("{}|", "|---".repeat(7));
    for (name, Total { score, time }) in names.iter().zip(totals) {
        let found = [score.all, score.clear, score.partly_hidden].map(|share| percent(share.ratio())).join(" | ");
        let (invented, heading) = (score.false_ids.len(), score.heading.percentile(95));
        println!("| {name} | {found} | {invented} | {heading:.1}° | {:.0} |", time / timed_stills);
    }
    let score = &totals.last().unwrap().score;
    println!(
        "\nThe stated error covers {} of true errors, and its median is {:.2} in.",
        percent(score.covered.ratio()),
        score.stated.percentile(50)
    );
}

/// Prints the figures for two cameras on one table.
pub(crate) fn fused() {
    let Some((near, far)) = Stage::open("oblique-1080p").zip(Stage::open("second-view")) else { return };
    let score = Score::of(&near.truth, &[markers(&near.tracker_with(&far).track(&[near.frame(), far.frame()]))]);
    println!(
        "oblique-1080p and second-view fused: {} pieces, range error p95 {:.2} in.",
        score.all,
        score.range.percentile(95)
    );
}

/// Prints the figures for one still through worse cameras.
pub(crate) fn degradations() {
    let Some(stage) = Stage::open("heights-1080p") else { return };
    println!("\n| heights-1080p with | Pieces found | Range error p95, in | Within `error` | Median `error`, in |");
    println!("{}|", "|---".repeat(5));
    for degradation in Degradation::all() {
        let mut tracker = Tracker::new(degradation.misstate(&stage.table), vec![Some(stage.lens.clone())]);
        let score = Score::of(&stage.truth, &[markers(&tracker.track(&[degradation.optics.refilm(&stage.frame())]))]);
        let (range, stated) = (score.range.percentile(95), score.stated.percentile(50));
        println!("| {} | {} | {range:.2} | {} | {stated:.2} |", degradation.name, score.all, score.covered);
    }
}
