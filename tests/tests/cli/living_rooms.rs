//! The least that `brikscope track` must achieve in the ray-traced living rooms, and on real tables.

use scenes::{ClipScore, HOME_PHOTOGRAPHS, HOME_STILLS, Marker, RealTable, Score, Truth, photos, ray_traced};
use serde::Deserialize;
use tabletop::Inches;

use crate::program::Program;
use crate::staging::file;

/// A moved piece must be right again within this many frames, at 15 a second. A focus hunt may have to end first.
const SETTLING_FRAMES: f64 = 12.0;

#[derive(Deserialize)]
struct Line {
    markers: Vec<Marker>,
    warnings: Vec<String>,
}

/// The truth of the first of these scenes, and what one call makes of all their pictures.
fn track(names: &[&str], with_lens: bool) -> (Truth, Vec<Vec<Marker>>) {
    let folders: Vec<_> = names.iter().map(|name| ray_traced(name).unwrap()).collect();
    let pictures: Vec<String> = folders.iter().map(|folder| file(folder, "frame.jpg")).collect();
    let [table, lens] = ["table.toml", "lens.yml"].map(|name| file(&folders[0], name));
    let options = ["--table", &table, "--lens", &lens].into_iter().take(if with_lens { 4 } else { 2 });
    let arguments: Vec<&str> = pictures.iter().map(String::as_str).chain(options).collect();
    (Truth::read(&folders[0]).unwrap(), Program::new().track(&arguments))
}

#[test]
#[ignore = "needs BRIKSCOPE_SCENES"]
fn fixed_cameras_give_most_tags_to_a_quarter_of_an_inch() {
    let mut together = Score::default();
    for name in HOME_STILLS {
        let (truth, track) = track(&[name], false);
        let score = Score::of(&truth, &track);
        assert!(score.in_view().ratio() >= 0.5 && score.range.percentile(95) <= 0.25, "{name}: {score:#?}");
        together.add(&truth, &track);
    }
    assert!(together.in_view().ratio() >= 0.93 && together.false_ids.is_empty(), "{together:#?}");
    assert!(together.misplaced.ratio() <= 0.005 && together.stated.percentile(50) <= 0.35, "{together:#?}");
}

#[test]
#[ignore = "needs BRIKSCOPE_SCENES"]
fn a_slanted_photograph_gives_ranges_to_half_an_inch_with_or_without_its_lens_file() {
    for (name, with_lens) in HOME_PHOTOGRAPHS[..2].iter().flat_map(|&name| [(name, false), (name, true)]) {
        let (truth, track) = track(&[name], with_lens);
        let score = Score::of(&truth, &track);
        assert!(score.range.percentile(95) <= 0.5 && score.false_ids.is_empty(), "{name} {with_lens}: {score:#?}");
    }
}

#[test]
#[ignore = "needs BRIKSCOPE_SCENES"]
fn four_photographs_together_give_most_of_the_battle() {
    let (truth, track) = track(&HOME_PHOTOGRAPHS, false);
    let score = Score::of(&truth, &track);
    assert!(
        score.all.ratio() >= 0.75 && score.range.percentile(95) <= 0.25 && score.false_ids.is_empty(),
        "{score:#?}"
    );
}

#[test]
#[ignore = "needs BRIKSCOPE_PHOTOS"]
fn real_tables_give_every_tag_that_the_peer_finds() {
    let tables = RealTable::all_in(&photos("tables").unwrap()).unwrap();
    assert!(!tables.is_empty());
    for (table, view) in tables.iter().flat_map(|table| table.views.iter().map(move |view| (table, view))) {
        let mut arguments: Vec<String> = view.sources.iter().map(|name| file(&table.folder, name)).collect();
        arguments.extend(["--table".to_owned(), file(&table.folder, "table.toml")]);
        for lens in view.sources.iter().flat_map(|_| &table.lens) {
            arguments.extend(["--lens".to_owned(), file(&table.folder, lens)]);
        }
        let track = Program::new().track(&arguments.iter().map(String::as_str).collect::<Vec<_>>());
        let score = view.score(track.last().unwrap());
        assert!(score.found >= view.peer.as_ref().map_or(1, |peer| peer.found), "{arguments:?}: {score:?}");
        let is_right = score.range.is_none_or(|range| range <= Inches(0.3) + table.truth_error.xy);
        assert!(is_right && score.misread == 0, "{arguments:?}: {score:?}");
    }
}

#[test]
#[ignore = "needs BRIKSCOPE_SCENES"]
fn pieces_hold_still_while_the_camera_and_the_light_do_not() {
    for name in ["lean", "flicker", "focus", "sway", "creep", "stabiliser"] {
        let folder = ray_traced(&format!("home-clip-{name}")).unwrap();
        let [clip, table] = ["clip.mp4", "table.toml"].map(|name| file(&folder, name));
        let lines = Program::new().json(&["track", &clip, "--table", &table]);
        let lines = lines.into_iter().map(|line| serde_json::from_value::<Line>(line).unwrap());
        let (track, warnings): (Vec<_>, Vec<_>) = lines.map(|line| (line.markers, line.warnings)).unzip();

        let truth = Truth::read(&folder).unwrap();
        let holding = ClipScore::of(&truth, &track);
        assert!(holding.held_once_shown.ratio() >= 0.95 && holding.phantom_moves == 0, "{name}: {holding:#?}");
        assert!(holding.settling.percentile(100) <= SETTLING_FRAMES, "{name}: {holding:#?}");
        assert_eq!(Score::of(&truth, &track).false_ids, [].into(), "{name}");
        let is_warned = |word: &str| warnings.iter().flatten().any(|warning| warning.contains(word));
        assert_eq!([is_warned("flicker"), is_warned("moved")], [name == "flicker", false], "{name}: {warnings:?}");
    }
}
