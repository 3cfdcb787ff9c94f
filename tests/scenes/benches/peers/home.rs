//! The living-room scenes, with no lens file: fixed cameras, and hand-held photographs.

use brikscope_scenes::{HOME_PHOTOGRAPHS, HOME_STILLS, Marker, Score};
use vision::Tracker;

use crate::detectors::Detector;
use crate::stage::{Stage, markers};
use crate::{heading, percent, timed};

/// A row of the summary: every still together.
#[derive(Clone, Default)]
struct Total {
    score: Score,
    /// Each still's share of tags found, and its 95th percentile of range errors.
    found: Vec<f64>,
    ranges: Vec<f64>,
    /// Milliseconds on each 1080p still.
    times: Vec<f64>,
}

/// What each detector and then the tracker make of a still, and their times.
fn results(stage: &Stage, detectors: &mut [Detector]) -> Vec<(Vec<Marker>, f64)> {
    let frames = [stage.frame()];
    let camera = stage.true_camera();
    let by_detector = detectors.iter_mut().map(|detector| timed(|| (detector.detect)(&frames[0])));
    let mut results: Vec<_> = by_detector.map(|(tags, time)| (stage.measure(&tags, &camera), time)).collect();
    results.push(timed(|| markers(&stage.tracker(false).track(&frames))));
    results
}

fn names(detectors: &[Detector]) -> Vec<&'static str> {
    detectors.iter().map(|detector| detector.name).chain(["brikscope track"]).collect()
}

fn cell(score: &Score) -> String {
    format!("{}; {:.2}", score.in_view(), score.range.percentile(95))
}

/// Prints the figures for each fixed camera, then for all together.
pub(crate) fn stills(detectors: &mut [Detector]) {
    let Some(stages) = HOME_STILLS.map(Stage::open).into_iter().collect::<Option<Vec<_>>>() else { return };
    let names = names(detectors);
    println!("\nIn the living-room scenes the detectors are given the true camera, and brikscope track no lens file.");
    heading(&[&["Found, of tags 70%+ visible; range error p95, in"], &names[..]].concat());
    let mut totals = vec![Total::default(); names.len()];
    for (name, stage) in HOME_STILLS.into_iter().zip(stages) {
        print!("| {name} ");
        for (total, (markers, time)) in totals.iter_mut().zip(results(&stage, detectors)) {
            let track = [markers];
            let score = Score::of(&stage.truth, &track);
            print!("| {} ", cell(&score));
            total.score.add(&stage.truth, &track);
            total.found.push(score.in_view().ratio());
            total.ranges.push(score.range.percentile(95));
            total.times.extend(stage.lens.size().is_some_and(|size| size.height == 1080).then_some(time));
        }
        println!("|");
    }
    heading(&[
        "Living-room stills",
        "Found",
        "In the worst",
        "Misread ids",
        "Worst range error p95, in",
        "ms at 1080p",
    ]);
    for (name, Total { score, found, ranges, times }) in names.iter().zip(&totals) {
        println!(
            "| {name} | {} | {} | {} | {:.2} | {:.0} |",
            percent(score.in_view().ratio()),
            percent(found.iter().copied().fold(1.0, f64::min)),
            score.false_ids.len(),
            ranges.iter().copied().fold(0.0, f64::max),
            times.iter().sum::<f64>() / times.len() as f64,
        );
    }
    let score = &totals.last().unwrap().score;
    println!(
        "\nPlaces over half an inch out and beyond their `error`: {}. The `error` covers {}, and its median is {:.2} in.",
        score.misplaced,
        percent(score.covered.ratio()),
        score.stated.percentile(50)
    );
}

/// Prints the figures for each hand-held photograph, then for the four in one call.
pub(crate) fn photographs(detectors: &mut [Detector]) {
    let Some(stages) = HOME_PHOTOGRAPHS.map(Stage::open).into_iter().collect::<Option<Vec<_>>>() else { return };
    let first = ["Found, of tags 70%+ visible; range error p95, in"];
    heading(&[&first, &names(detectors)[..], &["The same, with the lens file"]].concat());
    for (name, stage) in HOME_PHOTOGRAPHS.into_iter().zip(&stages) {
        let with_lens = markers(&stage.tracker(true).track(&[stage.frame()]));
        let each = results(stage, detectors).into_iter().map(|(markers, _)| markers).chain([with_lens]);
        let cells: Vec<String> = each.map(|markers| cell(&Score::of(&stage.truth, &[markers]))).collect();
        println!("| {name} | {} |", cells.join(" | "));
    }
    let frames: Vec<_> = stages.iter().map(Stage::frame).collect();
    let (report, time) = timed(|| Tracker::new(stages[0].table.clone(), vec![None; frames.len()]).track(&frames));
    let score = Score::of(&stages[0].truth, &[markers(&report)]);
    println!(
        "\nThe four in one call: {} of all pieces ({}), {} misread ids, range error p95 {:.2} in, {time:.0} ms.",
        score.all,
        percent(score.all.ratio()),
        score.false_ids.len(),
        score.range.percentile(95),
    );
}
