//! Warnings of blur, overexposure and glare, and the inspection that explains them.

use brikscope_scenes::{Scene, ray_traced};
use calibration::Table;
use tabletop::{Inches, Point};
use vision::{Fault, Frame, Report, Tracker, Warning};

use crate::stage::{Film, bar, bare, glance, lit, squad};

/// The greys of a picture with about three times the light, and with three quarters of it.
const BURNING: f64 = 1.65;
const SUBDUED: f64 = 0.88;

fn faults(report: &Report) -> Vec<Fault> {
    let fault = |warning: &Warning| if let Warning::Unclear { fault, .. } = warning { Some(*fault) } else { None };
    report.warnings.iter().filter_map(fault).collect()
}

fn blurred(mut scene: Scene, blur: f32) -> Scene {
    scene.optics.blur = blur;
    scene
}

#[test]
fn blur_is_named_even_before_any_piece_is_on_the_table() {
    for scene in [squad(), bare()] {
        assert_eq!(faults(&glance(&blurred(scene.clone(), 0.9))), []);
        assert_eq!(faults(&glance(&blurred(scene, 1.8))), [Fault::Blur]);
    }
}

#[test]
fn paper_that_is_only_just_clipped_is_no_fault() {
    let scene = squad();
    assert_eq!(faults(&Film::of(&scene).show(&[lit(&scene.render(), |_| 1.12)])), []);
}

#[test]
fn overexposure_is_named_until_the_camera_has_been_darkened() {
    let scene = blurred(squad(), 1.0);
    let (good, mut film) = (scene.render(), Film::of(&scene));
    let mut show = |gain: f64, seconds: usize| {
        let frame = [lit(&good, |_| gain)];
        let mut warned: Vec<_> = (0..30 * seconds).map(|_| faults(&film.show(&frame))).collect();
        warned.dedup();
        warned
    };
    assert_eq!(show(BURNING, 2), [vec![Fault::Overexposed]]);
    assert_eq!(show(1.0, 4), [vec![Fault::Overexposed], vec![]]);
    assert_eq!(show(BURNING, 5), [vec![], vec![Fault::Overexposed]]);
}

#[test]
fn a_patch_of_sun_is_overexposure_and_is_pointed_out() {
    let scene = squad();
    let sun = scene.camera.project(Point::new(20.0, 11.0, 0.0)).unwrap();
    let frame = lit(&scene.render(), |pixel| if pixel.distance(sun) < 110.0 { 2.2 } else { SUBDUED });
    let mut film = Film::of(&scene);
    let report = film.show(std::slice::from_ref(&frame));
    let (fault, spot) = film.tracker.inspect(0, &frame, &report).first_fault().unwrap();
    assert_eq!((faults(&report), fault), (vec![Fault::Overexposed], Fault::Overexposed));
    assert!(spot.unwrap().distance(sun) < 110.0);
}

#[test]
fn blanked_tags_are_glare_but_white_bricks_are_not() {
    let mut scene = squad();
    let blanked = [1, 2].map(|index| scene.camera.project(scene.pieces[index].pose.at).unwrap());
    let in_glare = |pixel| blanked.iter().any(|spot| spot.distance(pixel) < 17.0);
    let frame = lit(&scene.render(), |pixel| if in_glare(pixel) { 9.0 } else { SUBDUED });
    assert_eq!(faults(&Film::of(&scene).show(&[frame])), [Fault::Glare]);

    let brick = |x| bar(Point::new(x, 11.0, 0.4), Point::new(x + 1.3, 11.0, 0.4), 1.3, 0.9);
    scene.covers.extend([10.0, 14.0, 18.0].map(brick));
    assert_eq!(faults(&glance(&scene)), []);
}

#[test]
fn an_inspection_counts_what_the_tracker_reads() {
    let mut scene = squad();
    let hidden = scene.pieces[0].pose.at;
    scene.covers.push(bar(hidden, Point { x: hidden.x + Inches(2.0), ..hidden }, 2.0, 0.3));
    let (frame, mut film) = (scene.render(), Film::of(&scene));
    let report = film.show(std::slice::from_ref(&frame));
    let inspection = film.tracker.inspect(0, &frame, &report);
    assert!(inspection.tally().starts_with("8 of 8 anchors and 7 other tags read"), "{}", inspection.tally());
    assert_eq!(inspection.placed.unwrap().sightings, report.sightings);
}

#[test]
#[ignore = "needs BRIKSCOPE_SCENES"]
fn living_rooms_are_warned_of_by_their_cause_and_kind_scenes_are_not() {
    let faults_of = |name: &str| {
        let folder = ray_traced(name).unwrap();
        let mut tracker = Tracker::new(Table::read(&folder.join("table.toml")).unwrap(), vec![None]);
        faults(&tracker.track(&[Frame::read(&folder.join("frame.jpg")).unwrap()]))
    };
    for name in ["home-plain", "home-phone-look", "overhead-1080p", "dim-1080p", "wide-720p", "big-1080p", "empty"] {
        assert_eq!(faults_of(name), [], "{name}");
    }
    for (name, expected) in [
        ("home-soft-lens", &[Fault::Blur][..]),
        ("home-clipped", &[Fault::Overexposed]),
        ("home-sunlight", &[Fault::Overexposed]),
        ("home-glare", &[Fault::Glare]),
        ("home-evening", &[Fault::Blur, Fault::Overexposed]),
    ] {
        assert_eq!(faults_of(name), expected, "{name}");
    }
}
