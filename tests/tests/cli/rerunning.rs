//! Running an orders file on a battle that has had it, or some of it, before.

use std::fs;

use battle::Battle;
use calibration::{Camera, PictureSize, Table};
use scenes::Scene;
use serde_json::Value;
use tabletop::{Degrees, Inches, Point, Pose, TableSize, TagId};

use crate::program::Program;

const PLAY: [&str; 4] = ["play", "fight", "--orders", "a.orders"];
const ARMIES: &str = "rules tome\nside Red ready-made Rifle Patrol\nside Blue ready-made Raiders\nplace Alpha at 5,4\n";

impl Program {
    fn orders(&self, orders: &str) -> &Self {
        fs::write(self.path("a.orders"), orders).unwrap();
        self
    }

    fn pieces(&self) -> usize {
        Battle::read(&self.path("fight")).unwrap().game().pieces().count()
    }
}

fn stopped_at_a_typo() -> Program {
    let program = Program::new();
    assert!(program.orders(&format!("{ARMIES}plce Pack at 31,10\nstart\n")).refusal(&PLAY).contains("line 5"));
    assert_eq!(program.pieces(), 15);
    program
}

#[test]
fn a_mended_file_goes_on_from_its_mended_line() {
    let mended = format!("{ARMIES}place Pack at 31,10\nstart anyway\n");
    let retyped = format!("# Mended\n\n{}", mended.replace("side Red", "Side  red").replace('\n', "\r\n"));
    let with_a_line_put_in = mended.replace("side Blue", "title The Hedge\nside Blue");
    let with_the_done_lines_cut = mended.replace(ARMIES, "");
    for orders in [&mended, &retyped, &with_a_line_put_in, &with_the_done_lines_cut] {
        let program = stopped_at_a_typo();
        let story = program.orders(orders).text(&PLAY);
        assert!(story.contains("The battle begins") && !story.contains("takes the field"), "{story}");
        assert_eq!(program.pieces(), 15);
        assert_eq!(
            program.orders(&format!("{with_a_line_put_in}say Again\n")).text(&PLAY).lines().last(),
            Some("Again.")
        );
        assert_eq!(program.pieces(), 15);
    }
}

#[test]
fn a_file_that_has_changed_above_the_fault_is_refused_before_it_doubles_an_army() {
    let program = stopped_at_a_typo();
    let message = program.orders(&ARMIES.replace("5,4", "6,4")).refusal(&PLAY);
    assert!(message.contains("line 2") && message.contains("new folder"), "{message}");
    assert_eq!(program.pieces(), 15);
}

#[test]
fn a_file_that_set_up_the_armies_runs_only_the_lines_added_to_it() {
    let program = Program::new();
    program.orders(ARMIES).text(&PLAY);
    let again = program.command(&PLAY).output().unwrap();
    assert!(again.status.success() && again.stdout.is_empty());
    assert!(String::from_utf8_lossy(&again.stderr).contains("none is left to run"));
    program.orders("say Meanwhile\n").text(&PLAY);
    assert_eq!(program.orders(&format!("{ARMIES}say At last\n")).text(&PLAY), "At last.\n");
    assert_eq!(program.pieces(), 15);
}

#[test]
fn a_file_of_reinforcements_is_run_as_often_as_it_is_given() {
    let program = Program::new();
    program.orders(ARMIES).text(&PLAY);
    program.orders("spawn Zombie for Blue count=2\nwait 1\n");
    for pieces in [17, 19] {
        program.text(&PLAY);
        assert_eq!(program.pieces(), pieces);
    }
}

#[test]
fn a_repeated_seed_goes_on_to_new_dice() {
    let seeded = [&PLAY[..], &["--seed", "7"]].concat();
    let faces = |lines: Vec<Value>| -> Vec<Value> {
        lines.into_iter().filter(|line| line["event"] == "rolled").map(|line| line["faces"].clone()).collect()
    };
    let at_once = faces(Program::new().orders("roll 6d6\nroll 6d6\n").json(&seeded));
    let program = Program::new();
    program.orders("roll 6d6\n");
    assert_eq!([faces(program.json(&seeded)), faces(program.json(&seeded))].concat(), at_once);
    assert_ne!(at_once[0], at_once[1]);
}

/// Photographs of a table, each with the places of tags 10 and so on.
fn photograph(program: &Program, pictures: &[&[(f64, f64)]]) {
    let size = TableSize { width: Inches(30.0), depth: Inches(20.0) };
    for (number, places) in pictures.iter().enumerate() {
        let camera = Camera::framing(size, PictureSize { width: 1280, height: 720 }, Degrees(0.0));
        let mut scene = Scene::new(Table::standard(size), camera);
        for (id, &(x, y)) in (10..).zip(*places) {
            scene.place(TagId(id), Pose { at: Point::new(x, y, 0.26), heading: Degrees(90.0) });
        }
        program.save(&format!("photos/{number}.png"), &scene.render());
    }
}

const DUEL: &str = "table 30 x 20\nside Red\nside Blue\nspawn Ann for Red\nspawn Bob for Blue\nspawn Cy for Blue at 28,2\n\
    bind Ann to tag 10\nbind Bob to tag 11\nstart anyway\nwait to the end\n";

#[test]
fn a_mended_file_goes_on_from_where_the_source_had_got_to() {
    let (program, watched) = (Program::new(), [&PLAY[..], &["--source", "photos"]].concat());
    photograph(&program, &[&[(8.0, 8.0), (20.0, 10.0)], &[(11.0, 8.0), (20.0, 10.0)], &[(11.0, 8.0)]]);
    let shot = format!("{DUEL}Ann shoots Bob dice 6 6\n");
    for _ in 0..2 {
        assert!(program.orders(&shot).refusal(&watched).contains("Bob is gone"));
    }
    assert!(
        program
            .orders(&format!("{DUEL}place Bob at 20,12\nAnn shoots Bob dice 6 6\n"))
            .text(&watched)
            .contains("Bob dies")
    );
    let battle = Battle::read(&program.path("fight")).unwrap();
    assert_eq!(battle.history().filter(|line| line.origin == battle::Origin::Camera).count(), 1);
}
