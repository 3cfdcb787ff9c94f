//! The least that `brikscope track` must achieve on the ray-traced scenes and on photographs.

use std::path::Path;

use calibration::{Scale, Table};
use scenes::{ClipScore, Degradation, Marker, Photograph, Score, Truth, photos, ray_traced};
use tabletop::{Inches, TableSize};
use vision::Frame;

use crate::program::Program;
use crate::staging::file;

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

/// The still that the repository holds.
const KEPT_STILL: usize = 1;

/// Checks each still by itself, and returns their score together.
fn assert_measures_well(stills: &[(&str, [f64; 2])]) -> Score {
    let mut together = Score::default();
    for (name, limits) in stills {
        let folder = ray_traced(name).unwrap();
        let truth = Truth::read(&folder).unwrap();
        let tracks = [true, false].map(|with_lens| track(&folder, "frame.jpg", with_lens));
        for (track, &limit) in tracks.iter().zip(limits) {
            let score = Score::of(&truth, track);
            assert!(score.false_ids.is_empty() && score.clear.ratio() >= 0.8, "{name}: {score:#?}");
            assert!(score.range.percentile(95) <= limit && score.plan.percentile(95) <= 0.25, "{name}: {score:#?}");
            assert!(score.heading.percentile(95) <= 2.0, "{name}: {score:#?}");
        }
        together.add(&truth, &tracks[0]);
    }
    assert!(together.covered.ratio() >= 0.9 && together.stated.percentile(50) <= 0.3, "{together:#?}");
    together
}

#[test]
fn a_still_with_roofs_is_measured_to_a_fraction_of_an_inch() {
    assert_measures_well(&[STILLS[KEPT_STILL]]);
}

#[test]
#[ignore = "needs BRIKSCOPE_SCENES"]
fn the_stills_give_nearly_every_piece_to_a_fraction_of_an_inch() {
    let together = assert_measures_well(&STILLS);
    let found = [(together.all, 0.82), (together.clear, 0.97), (together.partly_hidden, 0.6)];
    assert!(found.iter().all(|(share, floor)| share.ratio() >= *floor), "{together:#?}");
}

#[test]
fn heights_hold_with_a_harder_tone_curve_more_blur_or_misstated_anchors() {
    let folder = ray_traced("heights-1080p").unwrap();
    let (frame, truth) = (Frame::read(&folder.join("frame.jpg")).unwrap(), Truth::read(&folder).unwrap());
    let table = Table::read(&folder.join("table.toml")).unwrap();
    for degradation in Degradation::all() {
        let program = Program::new();
        program.save("frame.bmp", &degradation.optics.refilm(&frame));
        std::fs::write(program.path("table.toml"), degradation.misstate(&table).to_toml()).unwrap();
        let track = program.track(&["frame.bmp", "--table", "table.toml", "--lens", &file(&folder, "lens.yml")]);
        let score = Score::of(&truth, &track);
        assert!(score.false_ids.is_empty() && score.clear.ratio() >= 0.97, "{degradation:?}: {score:#?}");
        assert!(score.range.percentile(95) <= 0.3 && score.covered.ratio() >= 0.9, "{degradation:?}: {score:#?}");
    }
}

#[test]
#[ignore = "needs BRIKSCOPE_SCENES"]
fn two_views_of_one_battle_are_fused() {
    let [near, far] = ["oblique-1080p", "second-view"].map(|name| ray_traced(name).unwrap());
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
#[ignore = "needs BRIKSCOPE_SCENES"]
fn terrain_with_tag_like_mosaics_holds_nothing() {
    let folder = ray_traced("empty").unwrap();
    assert_eq!(track(&folder, "frame.jpg", true), [[]]);
}

#[test]
#[ignore = "needs BRIKSCOPE_SCENES"]
fn pieces_hold_still_under_an_arm_and_after_a_knock() {
    for folder in ["clip-moves", "clip-bump"].map(|name| ray_traced(name).unwrap()) {
        let (truth, track) = (Truth::read(&folder).unwrap(), track(&folder, "clip.mp4", true));
        let holding = ClipScore::of(&truth, &track);
        assert!(
            holding.held_once_shown.ratio() >= 0.95 && holding.jitter.percentile(95) <= 0.02,
            "{folder:?}: {holding:#?}"
        );
        assert!(holding.settling.percentile(100) <= 15.0, "{folder:?}: {holding:#?}");
        assert_eq!(Score::of(&truth, &track).false_ids, [].into());
    }
}

#[test]
#[ignore = "needs BRIKSCOPE_PHOTOS"]
fn photographed_layouts_measure_as_well_as_by_the_best_peer() {
    let layouts = photos("measure").unwrap();
    let photographs = Photograph::all_in(&layouts).unwrap();
    assert!(!photographs.is_empty());
    for photograph @ Photograph { folder, name, peer, .. } in &photographs {
        let own = photograph.tally(&track(folder, name, folder.join("lens.yml").exists()));
        assert!(
            own.measured >= 0.9 * peer.measured && own.worst <= (peer.worst * 1.5).max(Inches(0.1)),
            "{folder:?} {name}: {own:?} against {peer:?}"
        );
    }
}

/// The anchors' printed size is all that is known, so this tests that their corners are true to scale.
fn assert_measures_table(name: &str) {
    let folder = ray_traced(name).unwrap();
    let stated = Table::read(&folder.join("table.toml")).unwrap();
    let frame = Frame::read(&folder.join("frame.jpg")).unwrap();
    let tags = vision::read_anchors(&frame, &stated);
    let found = Table::standard(TableSize::default()).discover(&tags, frame.size(), None, Scale::AsPrinted).unwrap();
    let misses = [found.size().width - stated.size().width, found.size().depth - stated.size().depth];
    assert!(misses.iter().all(|miss| miss.abs() < Inches(0.4)), "{name}: {misses:?}");
}

#[test]
fn a_table_is_measured_from_its_anchors_alone() {
    assert_measures_table(STILLS[KEPT_STILL].0);
}

#[test]
#[ignore = "needs BRIKSCOPE_SCENES"]
fn a_table_is_measured_from_its_anchors_alone_in_every_view_up_to_1080p() {
    STILLS.into_iter().map(|(name, _)| name).filter(|name| *name != "big-4k").for_each(assert_measures_table);
}
