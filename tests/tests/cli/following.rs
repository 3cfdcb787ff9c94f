//! `brikscope track` with `--corners` and `--follow`.

use std::path::PathBuf;

use scenes::{BOARD_GAMES, FollowScore, Sequence, photos, untagged};

use crate::program::Program;
use crate::staging::file;

/// The table's corners in the first picture of `slanted`.
const CORNERS: &str = "44,997,1876,943,1541,74,343,88";

fn score(folders: impl IntoIterator<Item = PathBuf>) -> FollowScore {
    let mut score = FollowScore::default();
    for sequence in folders.into_iter().map(|folder| Sequence::open(&folder).unwrap()) {
        let arguments = sequence.arguments();
        let arguments: Vec<&str> = arguments.iter().map(String::as_str).chain(["--json"]).collect();
        score.add(&sequence, &Program::new().text(&arguments)).unwrap();
    }
    score
}

fn assert_follows_minifigs(name: &str) {
    let score = score(untagged(name));
    assert!(score.followed.ratio() >= 0.89 && score.wrong_share() <= 0.04, "{score:#?}");
    assert!(score.covered.ratio() >= 0.9 && score.removals.ratio() == 1.0, "{score:#?}");
}

#[test]
fn rendered_minifigs_are_followed_from_a_slant() {
    assert_follows_minifigs("slanted");
}

#[test]
#[ignore = "needs BRIKSCOPE_UNTAGGED"]
fn and_from_above() {
    assert_follows_minifigs("steep");
}

#[test]
#[ignore = "needs BRIKSCOPE_PHOTOS"]
fn real_board_games_are_followed_from_their_corners() {
    let score = score(BOARD_GAMES.map(|name| photos(name).unwrap()));
    assert!(score.followed.ratio() >= 0.8 && score.wrong_share() <= 0.08, "{score:#?}");
}

#[test]
fn the_scorer_counts_a_track_that_moves_nobody_as_wrong() {
    let folder = untagged("slanted").unwrap();
    let arguments = ["track", &file(&folder, "frames/00.jpg"), "--corners", CORNERS, "--size", "48x36", "--json"];
    let first = Program::new().text(&[&arguments[..], &["--follow", &file(&folder, "start.json")]].concat());
    let mut score = FollowScore::default();
    score.add(&Sequence::open(&folder).unwrap(), &first.repeat(16)).unwrap();
    assert_eq!((score.followed.hits, score.silently_wrong, score.removals.hits, score.phantoms), (0, 15, 0, 0));
}

#[test]
fn a_fallen_figure_is_listed_as_toppled_and_unsure() {
    let (program, folder) = (Program::new(), untagged("slanted").unwrap());
    std::fs::create_dir(program.path("frames")).unwrap();
    for name in ["frames/08.jpg", "frames/09.jpg"] {
        std::fs::copy(folder.join(name), program.path(name)).unwrap();
    }
    // As Notepad saves it.
    let start =
        "\u{feff}{\"pieces\":[\r\n{\"id\":7,\"x\":13.5,\"y\":5.4},{\"id\":8,\"x\":15,\"y\":3.5,\"height\":1.5}]}";
    std::fs::write(program.path("start.json"), start).unwrap();
    let text = program.text(&["track", "frames", "--corners", CORNERS, "--size", "48 × 36", "--follow", "start.json"]);
    let last: Vec<&str> = text.lines().rev().take(2).collect();
    assert!(
        last[1].starts_with("    7   13.50") && last[1].ends_with("toppled  unsure") && last[0].ends_with("0.30"),
        "{text}"
    );
}

#[test]
fn corners_and_sizes_that_cannot_be_are_refused_with_the_cause() {
    let (program, picture) = (Program::new(), file(&untagged("slanted").unwrap(), "frames/00.jpg"));
    for (corners, size, cause) in [
        ("44,997,1541,74,1876,943,343,88", "48x36", "cross"),
        ("0,900,500,900,1000,900,343,88", "48x36", "in a line"),
        ("343,88,1541,74,1876,943,44,997", "48x36", "clockwise"),
        ("44,997,1876,943", "48x36", "need eight"),
        ("44,997,1876,943,1541,74,343,NaN", "48x36", "\"NaN\" is not a number"),
        (CORNERS, "48", "as in 48x36"),
        (CORNERS, "0x36", "--size"),
    ] {
        let message = program.refusal(&["track", &picture, "--corners", corners, "--size", size]);
        assert!(message.contains(cause), "{message}");
    }
    assert!(program.refusal(&["track", &picture, "--corners", CORNERS]).contains("--size"));
    assert!(
        program.refusal(&["track", &picture, &picture, "--corners", CORNERS, "--size", "48x36"]).contains("one source")
    );
}

#[test]
fn a_malformed_start_file_is_refused_with_the_cause() {
    let (program, picture) = (Program::new(), file(&untagged("slanted").unwrap(), "frames/00.jpg"));
    for (pieces, cause) in [
        (r#"{"id":1,"x":3,"y":4},"#, "trailing comma at line 1"),
        ("", "lists 0 pieces"),
        (r#"{"id":1,"x":3}"#, "missing field `y`"),
        (r#"{"id":1,"x":3,"y":4},{"id":1,"x":5,"y":4}"#, "piece 1: it is listed twice"),
        (r#"{"id":1,"x":640,"y":360}"#, "not pixels"),
        (r#"{"id":1,"x":3,"y":4,"height":0}"#, "its height cannot be 0"),
        (r#"{"id":1,"x":3,"y":4,"kind":"vehicle"}"#, "needs its length"),
        (r#"{"id":1,"x":3,"y":4,"kind":"tank"}"#, "`figure` or `vehicle`"),
    ] {
        std::fs::write(program.path("start.json"), format!(r#"{{"pieces":[{pieces}]}}"#)).unwrap();
        let message =
            program.refusal(&["track", &picture, "--corners", CORNERS, "--size", "48x36", "--follow", "start.json"]);
        assert!(message.contains("start.json") && message.contains(cause), "{message}");
    }
}
