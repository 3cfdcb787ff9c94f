//! Guided set-up.

use calibration::{Camera, Lens};
use tabletop::{Degrees, Inches, Millimetres, Point, TagId};

use crate::host::{House, TABLE, bare_table};
use crate::player::Player;

fn to_table_step(host: &mut Player) {
    host.click("Next: print");
    host.click("Next: table");
    host.vouch_for_the_printer();
}

#[test]
fn a_shrunken_sheet_is_put_right_by_its_ruler_which_is_asked_for_once() {
    let (house, mut scene) = (House::new(), bare_table(20.0));
    scene.anchors.iter_mut().for_each(|anchor| anchor.size = anchor.size * 0.94);
    let photo = house.photo("table.png", &scene.render());
    for is_first_evening in [true, false] {
        let mut host = house.start();
        host.begin_battle("freeplay");
        if is_first_evening {
            host.use_photo(&photo);
        }
        host.click("Next: print");
        host.click("Next: table");
        host.expect("Found a table");
        assert_eq!(host.sees("How long is the ruler"), is_first_evening);
        if is_first_evening {
            host.click("Next: check");
            assert!(host.sees("How long is the ruler"), "the question cannot be passed over");
            host.type_in("It measures", "94 mm");
        }
        host.expect("Sheets printed at 94%");
        host.expect("Found a table");
        host.click("Next: check");
        host.click("Next: tape");
        for x in [3.0, 27.0] {
            host.click_at(host.in_picture(&scene, Point::new(x, 10.0, 0.0)));
        }
        host.expect("24.0 in");
        host.click("Next: armies");
    }
}

#[test]
fn anchors_laid_anyhow_from_a_shrunken_sheet_are_put_right_by_the_tape() {
    let (house, mut scene) = (House::new(), bare_table(20.0));
    scene.misplace_anchors(3, Inches(0.4), Degrees(180.0));
    scene.anchors.iter_mut().for_each(|anchor| anchor.size = anchor.size * 0.94);
    let mut host = house.start();
    host.begin_battle("freeplay");
    host.use_photo(&house.photo("table.png", &scene.render()));
    to_table_step(&mut host);
    host.expect("Found a table");
    host.click("Next: check");
    host.expect("Tags will read all over the table");
    host.click("Next: tape");
    for x in [3.0, 27.0] {
        host.click_at(host.in_picture(&scene, Point::new(x, 10.0, 0.0)));
    }
    host.expect("25.5 in");
    host.fill("The tape says", "24");
    host.click("Go by the tape");
    host.expect("They agree");
    host.click("Next: armies");

    let rig = house.battle().rig().cloned().unwrap();
    assert!((rig.table.tag_size(TagId(10)).unwrap() - Millimetres(25.6 * 0.94)).0.abs() < 0.15);
    let remembered = house.home().preferences().unwrap().rig.unwrap();
    assert_eq!(remembered.table, rig.table);
    assert_eq!(house.home().source(rig.cameras[0].key.unwrap()).as_ref(), Some(&remembered.cameras[0].source));
}

#[test]
fn the_next_photo_from_the_same_camera_keeps_what_was_set_for_the_last() {
    let (house, mirrored) = (House::new(), bare_table(10.0).render().mirrored());
    let mut host = house.start();
    host.begin_battle("freeplay");
    host.use_photo(&house.photo("first.png", &mirrored));
    host.click("Flip");
    host.click("Remove first.png");
    host.use_photo(&house.photo("next.png", &mirrored));
    host.click("Same camera");
    to_table_step(&mut host);
    host.expect("Found a table");
    for button in ["Next: check", "Next: tape", "Next: armies"] {
        host.click(button);
    }
    assert!(house.battle().rig().unwrap().cameras[0].mirrored);
}

#[test]
fn four_clicked_corners_find_a_table_with_no_tags_at_all() {
    let (house, mut scene) = (House::new(), bare_table(35.0));
    scene.anchors.clear();
    let mut host = house.start();
    host.begin_battle("freeplay");
    host.use_photo(&house.photo("table.png", &scene.render()));
    to_table_step(&mut host);
    host.expect("No anchor is in view");
    host.click("No anchors: click the corners");
    for corner in TABLE.corners() {
        host.click_at(host.in_picture(&scene, corner));
    }
    host.expect("Now give one length");
    host.type_in("Near edge", "2.5 ft");
    host.type_in("Side edge", "50.8 cm");
    host.expect("The table is 30.0 × 20.0 in");
    for button in ["Next: check", "Next: tape", "Next: armies"] {
        host.click(button);
    }

    let fixed = house.battle().rig().unwrap().cameras[0].fixed.clone().unwrap();
    let spot = Point::new(22.0, 7.0, 0.0);
    assert!(fixed.locate(scene.camera.project(spot).unwrap(), Inches::ZERO).unwrap().distance(spot) < Inches(0.1));
}

#[test]
fn a_mirrored_picture_that_is_dropped_in_is_named_and_corrected_and_a_second_camera_joins_it() {
    let (house, mut second) = (House::new(), bare_table(0.0));
    second.camera = Camera::looking_at(Point::new(15.0, 34.0, 30.0), TABLE.centre(), 1000.0, second.camera.size());
    let mut host = house.start();
    host.begin_battle("freeplay");
    let mirrored = house.photo("mirrored.png", &bare_table(20.0).render().mirrored());
    host.drop_file(&mirrored);
    host.expect("This picture is mirrored");
    host.click("Correct the mirrored picture");
    host.click("Add another camera");
    host.use_photo(&house.photo("far side.png", &second.render()));
    to_table_step(&mut host);
    host.expect("Found a table");
    host.click("Camera 2");
    host.expect("The camera is 30 in above it");
    for button in ["Next: check", "Next: tape", "Next: armies"] {
        host.click(button);
    }
    let cameras = house.battle().rig().unwrap().cameras.clone();
    assert_eq!(cameras.iter().map(|camera| camera.mirrored).collect::<Vec<_>>(), [true, false]);
}

#[test]
fn a_large_table_is_told_to_print_larger_tags_and_the_size_is_kept_for_the_night() {
    let house = House::new();
    let mut host = house.start();
    host.begin_battle("freeplay");
    host.click("2  Print");
    host.type_in("Table width", "72");
    host.type_in("Table depth", "48");
    host.expect("For this table, choose the");
    host.click("6 × 6 tile");
    assert!(!host.sees("For this table"), "{}", host.text());
    host.click("Make the PDF");
    assert!(std::fs::read(house.path("home/brikscope-tags.pdf")).unwrap().starts_with(b"%PDF"));
    drop(host);

    let mut host = house.start();
    host.begin_battle("freeplay");
    host.set_up_no_camera();
    let table = house.battle().rig().unwrap().table.clone();
    assert_eq!((table.size().width, table.tag_size(TagId(10))), (Inches(72.0), Some(Millimetres(38.4))));
}

#[test]
fn a_missing_photo_and_a_lens_for_another_picture_are_named_and_a_fitting_lens_is_kept() {
    let (house, scene) = (House::new(), bare_table(20.0));
    let mut host = house.start();
    host.begin_battle("freeplay");
    host.use_photo(&house.path("nowhere.jpg"));
    host.expect("nowhere.jpg");
    host.click("Remove nowhere.jpg");
    let photo = house.photo("table.png", &scene.render());
    host.use_photo(&photo);
    to_table_step(&mut host);
    host.expect("Found a table");
    host.click("Next: check");
    host.click("Calibrate the lens");
    let square = Lens::pinhole(500.0, calibration::PictureSize::new(600, 600));
    for (lens, verdict) in [(&square, "600x600"), (scene.camera.lens(), "lens is calibrated")] {
        std::fs::write(house.path("lens.yml"), lens.to_yaml()).unwrap();
        host.type_in("Board photos or lens file", house.path("lens.yml").to_str().unwrap());
        host.expect(verdict);
    }
    let kept = house.home().preferences().unwrap().lens(photo.to_str().unwrap()).cloned();
    assert_eq!(kept.unwrap().size(), Some(scene.camera.size()));
}

#[test]
fn the_path_box_keeps_the_keyboard_while_webcams_are_looked_for() {
    let house = House::new();
    let mut host = house.start();
    ["New battle", "Next: camera"].into_iter().for_each(|step| host.click(step));
    host.expect("Look again");
    host.find("Look again").click_accesskit();
    host.find("Photo or video").focus();
    for _ in 0..10 {
        host.window.step();
        assert!(host.find("Photo or video").is_focused(), "{}", host.text());
    }
}
