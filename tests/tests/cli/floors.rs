//! The least that `brikscope track` must achieve on the ray-traced scenes and on photographs.

use std::path::Path;

use calibration::{Scale, Table};
use scenes::{Holding, Marker, Optics, Scene, Score, Tone, Truth, photos, ray_traced};
use serde_json::Value;
use tabletop::{Degrees, Inches, Point, TableSize};
use vision::Frame;

use crate::program::Program;
use crate::staging::{entries, file, json_file, number};

/// Each still, and its limits on the 95th percentile of range errors with a lens file and without, in inches.
const STILLS: [(&str, [f64; 2]); 8] = [
    ("overhead-1080p", [0.2, 0.3]),
    ("heights-1080p", [0.2, 0.3]),
    ("wide-720p", [0.2, 0.3]),
    ("big-4k", [0.2, 0.3]),
    ("oblique-1080p", [0.35, 0.5]),
    ("second-view", [0.35, 0.5]),
    ("dim-1080p", [0.35, 0.5]),
    ("big-1080p", [0.35, 0.5]),
];

fn track(folder: &Path, source: &str, with_lens: bool) -> Vec<Vec<Marker>> {
    let [source, table, lens] = [source, "table.toml", "lens.yml"].map(|name| file(folder, name));
    let arguments = [&source, "--table", &table, "--lens", &lens];
    Program::new().track(&arguments[..if with_lens { 5 } else { 3 }])
}

#[test]
fn the_stills_give_nearly_every_piece_to_a_fraction_of_an_inch() {
    let (mut together, mut scenes) = (Score::default(), 0);
    for (name, limits) in STILLS {
        let Some(folder) = ray_traced(name) else { continue };
        let truth = Truth::read(&folder).unwrap();
        let tracks = [true, false].map(|with_lens| track(&folder, "frame.jpg", with_lens));
        for (track, limit) in tracks.iter().zip(limits) {
            let score = Score::of(&truth, track);
            assert!(score.false_ids.is_empty() && score.clear.ratio() >= 0.8, "{name}: {score:#?}");
            assert!(score.range.percentile(95) <= limit && score.plan.percentile(95) <= 0.25, "{name}: {score:#?}");
            assert!(score.heading.percentile(95) <= 2.0, "{name}: {score:#?}");
        }
        together.add(&truth, &tracks[0]);
        scenes += 1;
    }
    assert!(together.covered.ratio() >= 0.9 && together.stated.percentile(50) <= 0.3, "{together:#?}");
    if scenes == STILLS.len() {
        let found = [(together.all, 0.82), (together.clear, 0.97), (together.partly_hidden, 0.6)];
        assert!(found.iter().all(|(share, floor)| share.ratio() >= *floor), "{together:#?}");
    }
}

#[test]
fn heights_hold_with_a_harder_tone_curve_more_blur_or_misstated_anchors() {
    let folder = ray_traced("heights-1080p").unwrap();
    let (frame, truth) = (Frame::read(&folder.join("frame.jpg")).unwrap(), Truth::read(&folder).unwrap());
    let unchanged = Optics { blur: 0.0, noise: 0.0, ..Optics::default() };
    for (optics, slip) in
        [(Optics { tone: Tone::HARD, ..unchanged }, 0.0), (Optics { blur: 0.8, ..unchanged }, 0.0), (unchanged, 0.25)]
    {
        let mut stated = Scene { table: Table::read(&folder.join("table.toml")).unwrap(), ..Scene::skirmish(0, 0) };
        stated.misplace_anchors(1, Inches(slip), Degrees(0.0));
        let program = Program::new();
        program.save("frame.bmp", &optics.refilm(&frame));
        std::fs::write(program.path("table.toml"), stated.table.with_anchors(stated.anchors).unwrap().to_toml())
            .unwrap();
        let score = Score::of(
            &truth,
            &program.track(&["frame.bmp", "--table", "table.toml", "--lens", &file(&folder, "lens.yml")]),
        );
        assert!(score.false_ids.is_empty() && score.clear.ratio() >= 0.9, "{optics:?} {slip}: {score:#?}");
        assert!(score.range.percentile(95) <= 0.3, "{optics:?} {slip}: {score:#?}");
    }
}

#[test]
fn two_views_of_one_battle_are_fused() {
    let Some((near, far)) = ray_traced("oblique-1080p").zip(ray_traced("second-view")) else { return };
    let [pictures, lenses] = ["frame.jpg", "lens.yml"].map(|name| [file(&near, name), file(&far, name)]);
    let table = file(&near, "table.toml");
    let track = Program::new().track(&[
        &pictures[0],
        &pictures[1],
        "--table",
        &table,
        "--lens",
        &lenses[0],
        "--lens",
        &lenses[1],
    ]);
    let score = Score::of(&Truth::read(&near).unwrap(), &track);
    assert!(score.false_ids.is_empty() && score.all.ratio() >= 0.9 && score.range.percentile(95) <= 0.2, "{score:#?}");
}

#[test]
fn terrain_with_tag_like_mosaics_holds_nothing() {
    let Some(folder) = ray_traced("empty") else { return };
    assert_eq!(track(&folder, "frame.jpg", true), [[]]);
}

#[test]
fn pieces_hold_still_under_an_arm_and_after_a_knock() {
    for folder in ["clip-moves", "clip-bump"].into_iter().filter_map(ray_traced) {
        let (truth, track) = (Truth::read(&folder).unwrap(), track(&folder, "clip.mp4", true));
        let holding = Holding::of(&truth, &track);
        assert!(
            holding.held_once_shown.ratio() >= 0.95 && holding.jitter.percentile(95) <= 0.02,
            "{folder:?}: {holding:#?}"
        );
        assert!(holding.settling.percentile(95) <= 15.0, "{folder:?}: {holding:#?}");
        assert_eq!(Score::of(&truth, &track).false_ids, [].into());
    }
}

/// The most markers that a peer measures in one file of a case, and that peer's worst error in inches.
fn best_peer(file: &Value) -> (f64, f64) {
    let result =
        |peer: &Value| Some((peer["measured"].as_f64().or(peer["mean_measured"].as_f64())?, peer["max_in"].as_f64()?));
    file.as_object()
        .unwrap()
        .values()
        .filter_map(result)
        .max_by(|a, b| a.0.total_cmp(&b.0).then(b.1.total_cmp(&a.1)))
        .unwrap()
}

#[test]
fn photographed_layouts_measure_as_well_as_by_the_best_peer() {
    let Some(folder) = photos("measure") else { return };
    let mut shortfalls = Vec::new();
    for case in entries(&folder) {
        let truth = json_file(&case, "truth.json");
        let error = |marker: &Marker| {
            let listed = truth["markers"].as_array().unwrap().iter().find(|listed| listed["id"] == marker.id);
            listed.map_or(f64::INFINITY, |at| {
                marker.at().plan_distance(Point::new(number(&at["x"]), number(&at["y"]), 0.0)).0
            })
        };
        for (name, peers) in json_file(&case, "case.json")["files"].as_object().unwrap() {
            let track = track(&case, name, case.join("lens.yml").exists());
            let errors: Vec<f64> = track.iter().flatten().filter(|marker| marker.seen).map(error).collect();
            let (measured, worst) = (errors.len() as f64 / track.len() as f64, errors.into_iter().fold(0.0, f64::max));
            let (peer_measured, peer_worst) = best_peer(peers);
            if measured < 0.9 * peer_measured || worst > (1.5 * peer_worst).max(0.1) {
                shortfalls.push(format!(
                    "{case:?} {name}: {measured} to {worst:.3} in; the peer {peer_measured} to {peer_worst}"
                ));
            }
        }
    }
    assert!(shortfalls.is_empty(), "{shortfalls:#?}");
}

/// The anchors' printed size is all that is known, so this tests that detected corners are true to scale.
#[test]
fn a_table_is_measured_from_its_anchors_alone() {
    for (name, _) in STILLS.into_iter().filter(|(name, _)| *name != "big-4k") {
        let Some(folder) = ray_traced(name) else { continue };
        let (stated, frame) =
            (Table::read(&folder.join("table.toml")).unwrap(), Frame::read(&folder.join("frame.jpg")).unwrap());
        let tags = vision::detect(&frame, stated.family());
        let found =
            Table::standard(TableSize::default()).discover(&tags, frame.size(), None, Scale::AsPrinted).unwrap();
        let misses = [found.size().width - stated.size().width, found.size().depth - stated.size().depth];
        assert!(misses.iter().all(|miss| miss.abs() < Inches(0.4)), "{name}: {misses:?}");
    }
}
