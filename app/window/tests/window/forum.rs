//! A forum's host, with a photograph a turn: checking it, carrying out pasted orders, and posting.

use std::fs;
use std::path::PathBuf;

use battle::Origin;
use calibration::{Camera, PictureSize};
use egui::{Event, Key, OutputCommand};
use scenes::Scene;
use tabletop::Point;

use crate::evening::Evening;
use crate::host::{House, TABLE, bare_table, lay_row, scripted};
use crate::player::Player;

const ORDERS: &str = "
    table 30 x 20
    side Red
    side Blue
    spawn Ann for Red with gyro-rifle
    spawn Amy for Red with gyro-rifle
    spawn Bob for Blue with gyro-rifle
    spawn Ben for Blue with gyro-rifle
    bind Ann to tag 10
    bind Amy to tag 11
    bind Bob to tag 20
    bind Ben to tag 21
";

/// The table from `x` along its near side, with Red's pair `y` from that side.
fn table(x: f64, y: f64) -> Scene {
    let mut scene = bare_table(20.0);
    scene.camera = Camera::looking_at(Point::new(x, -6.0, 32.0), TABLE.centre(), 1050.0, PictureSize::new(1280, 960));
    lay_row(&mut scene, &[10, 11], (10.0, y), 90.0);
    lay_row(&mut scene, &[20, 21], (18.0, 16.0), 270.0);
    scene
}

/// A battle that has had its first photograph, and has begun.
fn begun() -> Evening {
    Evening::of(|folder| {
        let first = House::new();
        let photo = first.photo("0.png", &table(15.0, 3.0).render());
        scripted(folder, "tome", &format!("{ORDERS}photo \"{}\"\nstart first=Red anyway", photo.display()))
    })
}

impl Player {
    /// It counts as one click.
    fn drop_files(&mut self, files: &[&PathBuf]) {
        for &file in files {
            self.drop_file(file);
        }
        self.clicks += 1;
        self.settle();
    }

    /// Clicks a button, and gives the text that then reaches the clipboard.
    fn copy(&mut self, label: &str) -> String {
        self.find(label).click();
        self.clicks += 1;
        let began = std::time::Instant::now();
        loop {
            self.window.step();
            if let Some(OutputCommand::CopyText(text)) = self.window.output().platform_output.commands.first() {
                return text.clone();
            }
            assert!(began.elapsed().as_secs() < 120, "nothing was copied:\n{}", self.text());
            std::thread::sleep(std::time::Duration::from_millis(10));
        }
    }
}

impl Evening {
    fn seen_moves(&self) -> usize {
        self.battle().history().filter(|line| line.origin == Origin::Camera).count()
    }
}

#[test]
fn three_turns_go_from_a_photograph_to_the_clipboard_in_four_clicks_and_each_move_counts_once() {
    let (mut evening, mut photos) = (begun(), Vec::new());
    for (turn, x) in [(1, 22.0), (2, 8.0), (3, 16.0)] {
        photos.push(evening.house.photo(&format!("{turn}.png"), &table(x, 3.0 + 3.0 * f64::from(turn)).render()));
        let host = &mut evening.player;
        host.expect("4 seen");
        host.clicks = 0;
        host.drop_files(&[&photos[photos.len() - 1]]);
        host.expect("2 pieces moved");
        host.click("Accept");
        host.expect("The photo is in the battle");
        host.click("Post");
        let post = host.copy("Copy the post");
        assert_eq!(host.clicks, 4);
        assert!(post.contains(&format!(": turn {turn}[/b]")) && post.contains("Ann and Amy"), "{post}");
        for button in ["Battle", "End turn"] {
            host.click(button);
        }
        host.end_turn();

        evening = evening.reopened();
        evening.player.expect("4 seen");
        evening.player.drop_files(&photos.iter().collect::<Vec<_>>());
        evening.player.expect(&format!("changes nothing: {turn}.png"));
        evening.player.click("Battle");
        assert_eq!(evening.seen_moves(), 2 * turn as usize);
    }
}

#[test]
fn a_folder_is_never_replayed_and_a_photograph_that_is_added_to_it_is_noticed() {
    let mut evening = begun();
    fs::create_dir(evening.house.path("turns")).unwrap();
    evening.house.photo("turns/0.png", &table(15.0, 3.0).render());
    evening.player.menu("Camera and table");
    evening.player.click("Remove 0001.jpg");
    evening.player.use_photo(&evening.house.path("turns"));
    ["Next: print", "Next: table"].into_iter().for_each(|button| evening.player.click(button));
    evening.player.expect("Found the anchors");
    evening.player.vouch_for_the_printer();
    ["Next: check", "Next: tape", "Done"].into_iter().for_each(|button| evening.player.click(button));
    for turn in [1, 2] {
        evening.player.expect("4 seen");
        evening.house.photo(&format!("turns/{turn}.png"), &table(20.0, 3.0 + 3.0 * f64::from(turn)).render());
        evening.player.click("1 new photo");
        evening.player.expect("2 pieces moved");
        assert_eq!(evening.player.sees("too far"), turn == 2);
        evening.player.click("Accept");
        evening.player.expect("The photo is in the battle");
        evening = evening.reopened();
    }
    evening.player.expect("4 seen");
    assert!(evening.seen_moves() == 4 && !evening.player.sees("new photo"));
}

#[test]
fn a_pasted_photograph_with_no_anchors_is_placed_by_its_corners_and_mended_and_another_is_a_close_up() {
    let mut evening = begun();
    let mut scene = bare_table(0.0);
    scene.anchors.clear();
    scene.camera = Camera::looking_at(Point::new(15.0, 30.0, 40.0), TABLE.centre(), 1100.0, scene.camera.size());
    lay_row(&mut scene, &[20], (18.0, 16.0), 270.0);
    let (host, picture) = (&mut evening.player, scene.render().rgba());
    host.expect("4 seen");
    host.window.event(Event::PasteImage(egui::ColorImage::from_rgba_unmultiplied([1280, 720], &picture).into()));
    host.expect("Click the table's four corners");
    for corner in [2, 0, 3, 1] {
        host.click_at(host.in_picture(&scene, TABLE.corners()[corner]));
    }
    host.expect("Not seen, so left where they were: Ann, Amy and Ben");

    // The view is cropped to the table, which is seen from its far side.
    let (canvas, ann) = (host.canvas(), evening.piece("Ann").at().unwrap());
    let host = &mut evening.player;
    let tries =
        (0..40).map(|step| canvas.lerp_inside([0.58 + 0.03 * (step % 5) as f32, 0.2 + 0.03 * (step / 5) as f32]));
    for from in tries {
        if !host.sees("1 piece moved") {
            host.drag(from, from + egui::vec2(0.0, 70.0));
        }
    }
    host.click("Accept");
    host.expect("The photo is in the battle");
    let [ann_now, amy] = ["Ann", "Amy"].map(|name| evening.piece(name).at().unwrap());
    assert!(ann_now.y.max(amy.y).0 > ann.y.0 + 1.5, "{ann_now:?} {amy:?}");

    scene.pieces.clear();
    scene.camera = Camera::looking_at(Point::new(12.0, 8.0, 5.0), TABLE.centre(), 1100.0, scene.camera.size());
    evening.player.drop_files(&[&evening.house.photo("hero.png", &scene.render())]);
    evening.player.click("Keep as a close-up");
    evening.player.expect("is a close-up in the report");
    assert_eq!(evening.battle().close_ups().len(), 1);
}

#[test]
fn pasted_orders_show_their_objections_and_are_carried_out_one_by_one_without_their_dice() {
    let mut evening = begun();
    evening.player.expect("4 seen");
    evening.player.press(Key::F4);
    let orders = "1. Ann moves to 10,8\n- Amy moves to 12,15\nGood luck, all!\nseed 5\nAnn shoots Bob dice 6 6";
    evening.player.window.event(Event::Paste(orders.to_owned()));
    evening.player.settle();
    evening.shows("too far");
    evening.shows("only orders to pieces and sides");
    assert!(evening.painted().contains(&"Order 2".to_owned()) && evening.piece("Ann").at().unwrap().y.0 < 6.0);

    evening.player.click("Carry out order 1");
    assert_eq!(evening.piece("Ann").at().unwrap().y.0, 8.0);
    (0..3).for_each(|_| evening.player.click("Skip order 1"));
    evening.player.click("Carry out order 1");
    evening.player.click("Cancel");
    evening.player.click("Carry out order 1");
    assert!(evening.dead().is_empty());
    evening.roll("2");
    assert!(evening.count(crate::evening::is_attack) == 1 && evening.dead().is_empty());
    assert_eq!(evening.player.find("Orders").value().unwrap_or_default(), "");

    evening.player.click("Maps for the players");
    evening.player.expect("Copy Blue's map");
    assert_eq!(fs::read_dir(evening.battle().folder().join("exports/maps")).unwrap().count(), 2);
}

#[test]
fn the_host_writes_a_turn_up_and_fills_in_the_addresses() {
    let orders = "side Red\nside Blue\nspawn Ann for Red at 20,10 with gyro-rifle\nspawn 将軍 for Blue at 29,16\n\
                  spawn Bob for Blue at 40,30\nstart first=Red anyway\nAnn moves to 23,12\nAnn shoots 将軍 dice 6 6";
    let mut evening = Evening::after("tome", orders);
    let host = &mut evening.player;
    host.click("Post");
    host.fill("Introduction", "Dawn, [b]more[/b] or less.");
    host.click("Hide paragraph 1");
    host.click("Add a bubble to paragraph 2");
    host.click("Ann");
    host.write("Sayonara!");
    host.press(Key::Enter);
    host.fill("Paragraph 2", "The general is retired.");
    let post = host.copy("Copy the post");
    for words in ["Dawn, [\u{200b}b]more", "\nThe general is retired.\n", "[i]Picture 1. ", "Ann: “Sayonara!”"] {
        assert!(post.contains(words), "{words} is not in {post}");
    }
    assert!(!post.contains("[img]") && post.matches("将軍").count() == 1, "{post}");

    host.fill("Addresses", "https://h.example/1.jpg");
    host.expect("1 for 2 pictures");
    host.fill("Addresses", "https://h.example/1.jpg https://h.example/2.png");
    assert!(host.copy("Copy the post").contains("[img]https://h.example/2.png[/img]"));
    host.click("Discord");
    assert!(host.copy("Copy the post").starts_with("# Red against Blue: turn 1"));
    assert_eq!(fs::read_dir(evening.battle().folder().join("exports/posts/turn-1/pictures")).unwrap().count(), 2);
}

#[test]
fn a_post_that_is_copied_after_cancel_still_has_the_latest_words() {
    let mut evening = begun();
    let host = &mut evening.player;
    host.click("Post");
    host.expect("Show the pictures' files");
    host.fill("Introduction", "Second thoughts.");
    host.press(Key::Tab);
    // A very quick machine has finished drawing by now.
    if host.sees("Cancel") {
        host.find("Cancel").click_accesskit();
        host.settle();
    }
    assert!(host.copy("Copy the post").contains("Second thoughts."));
}
