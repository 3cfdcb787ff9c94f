//! `brikscope calibrate`, the guided calibration, and lens files as people have them.

use brikscope_tests::boards::{FOCAL, SIZE, board_scene, photograph};
use calibration::Lens;
use scenes::photos;
use tabletop::Inches;
use vision::{BoardAdvice, LensCalibration, ViewOutcome};

use crate::program::Program;
use crate::staging::{file, json_file, number};

const CHARUCO: &str = "charuco:7x6:25.4:18:aruco-4x4-50";

fn with_photographs(board: &str) -> Program {
    let program = Program::new();
    (0..6).for_each(|view| program.save(&format!("views/{view}.bmp"), &photograph(board.parse().unwrap(), view)));
    program
}

fn calibrate<'a>(pictures: &[&'a str], board: &'a str) -> Vec<&'a str> {
    [&["calibrate", "--board", board, "--out", "lens.yml"], pictures].concat()
}

#[test]
fn either_kind_of_board_gives_the_lens_and_a_file_of_it() {
    for board in [CHARUCO, "chessboard:6x5:25.4"] {
        let program = with_photographs(board);
        let fit = program.json(&calibrate(&["views"], board)).remove(0);
        assert!((number(&fit["fx"]) / FOCAL - 1.0).abs() < 0.01 && number(&fit["rms_px"]) < 0.25, "{fit}");
        assert!(
            (number(&fit["distortion"][0]) + 0.2).abs() < 0.05 && (number(&fit["cx"]) - 325.0).abs() < 5.0,
            "{fit}"
        );
        let lens = Lens::read(&program.path("lens.yml")).unwrap();
        assert_eq!((lens.size(), lens.focal()), (Some(SIZE), [number(&fit["fx"]), number(&fit["fy"])]));
    }
}

#[test]
fn a_misdescribed_board_is_read_rightly_or_refused() {
    let program = with_photographs(CHARUCO);
    for wrong in
        ["charuco:6x6:25.4:18:aruco-4x4-50", "charuco:8x6:25.4:18:aruco-4x4-50", "charuco:7x6:25.4:10:aruco-4x4-50"]
    {
        assert!(
            program.refusal(&calibrate(&["views"], wrong)).contains("other counts or sizes than stated"),
            "{wrong}"
        );
    }
    assert!(program.refusal(&calibrate(&["views/0.bmp"; 4], CHARUCO)).contains("too much alike"));
    assert!(!program.path("lens.yml").exists());
    let sideways = program.json(&calibrate(&["views"], "charuco:6x7:25.4:18:aruco-4x4-50")).remove(0);
    assert!((number(&sideways["fx"]) / FOCAL - 1.0).abs() < 0.01);
    assert!(program.refusal(&["calibrate", "views", "--out", "views/0.bmp"]).contains("is not a lens file"));
}

#[test]
fn a_chessboard_that_is_counted_in_squares_is_taken_by_its_corners() {
    let program = with_photographs("chessboard:6x5:25.4");
    let output = program.command(&calibrate(&["views"], "chessboard:7x6:25.4")).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("is taken as chessboard:6x5:25.4"), "{output:?}");
    assert!((Lens::read(&program.path("lens.yml")).unwrap().focal()[0] / FOCAL - 1.0).abs() < 0.01);
}

/// Before 4.6, OpenCV began a board of an even height with a white square: today's taller board without its top row.
#[test]
fn a_board_of_opencvs_older_layout_is_read_rightly() {
    let program = Program::new();
    for view in 0..6 {
        let mut scene = board_scene("charuco:7x7:25.4:18:aruco-4x4-50".parse().unwrap(), view);
        scene.covers.retain(|square| square.outline.centre().y < Inches(-1.0));
        scene.pieces.retain(|tag| tag.pose.at.y < Inches(-1.0));
        scene.pieces.iter_mut().for_each(|tag| tag.id.0 -= 3);
        program.save(&format!("views/{view}.bmp"), &scene.render());
    }
    let fit = program.json(&calibrate(&["views"], CHARUCO)).remove(0);
    assert!((number(&fit["fx"]) / FOCAL - 1.0).abs() < 0.01 && number(&fit["rms_px"]) < 0.25, "{fit}");
}

#[test]
fn the_guide_keeps_only_steady_new_views() {
    let board = CHARUCO.parse().unwrap();
    let mut guide = LensCalibration::new(board);
    assert_eq!(guide.advice(), BoardAdvice::Visit("middle"));
    for view in 0..4 {
        let (frame, before) = (photograph(board, view), guide.progress());
        assert_eq!(
            [(); 3].map(|()| guide.add_live(&frame)),
            [ViewOutcome::Moving, ViewOutcome::Kept, ViewOutcome::Repeat]
        );
        assert!(guide.progress() > before);
    }
    assert_eq!(guide.add_live(&photograph(board, 5).mirrored()), ViewOutcome::NoBoard);
    assert_eq!(guide.advice(), BoardAdvice::Visit("top left"));
    assert!((guide.solve().unwrap().lens.focal()[0] / FOCAL - 1.0).abs() < 0.02);
}

/// The wide-angle set has OpenCV's older layout.
#[test]
#[ignore = "needs BRIKSCOPE_PHOTOS"]
fn photographed_boards_give_opencvs_focal_length() {
    let folder = photos("lens").unwrap();
    for (set, board) in [
        ("opencv-left", "chessboard:9x6:25"),
        ("opencv-charuco", "charuco:5x7:40:20:aruco-6x6-250"),
        ("wide-angle-charuco", "charuco:9x6:66:49:aruco-5x5-100"),
    ] {
        let expected = json_file(&folder.join(set), "expected.json")["opencv_5_coefficients"].take();
        let fit = Program::new().json(&calibrate(&[&file(&folder, set)], board)).remove(0);
        for axis in ["fx", "fy"] {
            let allowed = number(&expected["fx_sigma"]).max(0.015 * number(&expected[axis]));
            assert!((number(&fit[axis]) - number(&expected[axis])).abs() < allowed, "{set}: {fit}");
        }
        assert!(number(&fit["rms_px"]) < 1.2 * number(&expected["rms_px"]), "{set}: {fit}");
    }
}

#[test]
#[ignore = "needs BRIKSCOPE_PHOTOS"]
fn lens_files_from_other_programs_are_read() {
    let folder = photos("lens/camera-files").unwrap();
    for (name, expected) in json_file(&folder, "expected.json").as_object().unwrap() {
        let lens = Lens::read(&folder.join(name)).unwrap();
        let size: Option<[u32; 2]> = serde_json::from_value(expected["size"].clone()).unwrap();
        assert_eq!(lens.size().map(|size| [size.width, size.height]), size, "{name}");
        let found = [&lens.focal(), &[lens.centre().x, lens.centre().y], lens.distortion()].concat();
        let listed =
            ["fx", "fy", "cx", "cy"].iter().map(|key| &expected[key]).chain(expected["distortion"].as_array().unwrap());
        let listed: Vec<f64> = listed.map(number).collect();
        assert!(
            found.len() == listed.len() && found.iter().zip(&listed).all(|(a, b)| (a - b).abs() < 1e-3),
            "{name}: {found:?}"
        );
    }
}
