//! A moving picture, from an emulated webcam behind the real camera code.

use brikscope_tests::webcam::Webcams;
use rules::Event;
use tabletop::Inches;

use crate::evening::Evening;
use crate::host::{House, bare_table, lay_row};

#[test]
fn a_webcam_is_picked_and_locked_sees_a_move_and_is_played_on_without() {
    Webcams::in_this_test(|webcams| {
        let mut scene = bare_table(15.0);
        lay_row(&mut scene, &[10], (10.0, 3.5), 90.0);
        lay_row(&mut scene, &[20], (18.0, 15.0), 270.0);
        let webcam = webcams.serve(0, &scene.render().rgba());
        let autofocus = "control-9a090c";
        webcam.set(autofocus, "1");
        let house = House::new();
        let mut evening = Evening { player: house.start(), house };
        set_up(&mut evening, || webcam.get(autofocus) == "0");

        // Lifted, Ann leaves her move ring behind; put down, she has moved.
        let ann = scene.pieces.remove(0);
        webcam.show(&scene.render().rgba());
        evening.player.expect("Ann, Red, lifted");
        scene.place(ann.id, tabletop::Pose { at: ann.pose.at.stepped(ann.pose.heading, Inches(4.0)), ..ann.pose });
        webcam.show(&scene.render().rgba());
        evening.player.expect("Ann moves");
        let used = |event: &Event| if let Event::Moved { used, .. } = event { Some(used.0) } else { None };
        assert!((evening.last().iter().find_map(used).unwrap() - 4.0).abs() < 0.25);

        // The lens is covered for the rest of the turn.
        webcam.show(&image::RgbaImage::new(1280, 720));
        evening.player.expect("Camera: Table not found");
        evening.shows("Ann, Red, last seen");
        evening.click_piece("Ann");
        evening.click_piece("Bob");
        for step in ["Just mark the result", "Nobody died", "End turn"] {
            evening.player.click(step);
        }
        evening.shows("Turn 1 · Blue");

        webcams.unplug(0);
        evening.player.expect("The camera is lost");
        webcam.show(&scene.render().rgba());
        webcams.plug(0, &webcam);
        evening.player.expect("Camera: 2 seen");
    });
}

/// From the first start to Red's first turn, with Ann on tag 10 and Bob on tag 20.
fn set_up(Evening { player: host, .. }: &mut Evening, is_focus_locked: impl Fn() -> bool) {
    host.begin_battle("tome");
    for step in ["Use Emulated Webcam", "Next: print", "Next: table"] {
        host.click(step);
    }
    host.expect("Found a table");
    host.click("It is exact");
    host.click("Next: check");
    host.wait_until("the focus lock", |_| is_focus_locked());
    for step in ["Next: tape", "Next: armies", "Next: deploy"] {
        host.click(step);
    }
    for (tag, side, name) in [("Free tag 10", "Red", "Ann"), ("Free tag 20", "Blue", "Bob")] {
        host.click(tag);
        host.click(side);
        host.fill("Name", name);
        host.click("Add to the battle");
    }
    host.expect("2 of 2 on the table");
    host.click("To battle");
    host.click("Start");
    host.expect("Turn 1 · Red");
}
