//! Building armies, and giving their pieces tags and places.

use battle::Battle;
use rules::SideId;
use tabletop::{Inches, Point};

use crate::host::{House, bare_table, lay_row};
use crate::player::Player;

/// Builds and fields six of the ruleset's plainest trooper as `name`.
pub(crate) fn field_six(host: &mut Player, name: &str) {
    host.click("Build a new army");
    host.click("Figure");
    host.fill("Unit name", name);
    host.click("Make a squad of five");
    host.click("One more");
    host.click("Save and field");
}

/// A battle at its roll call, with six Scouts for Red and these tags in a row on the table.
fn roll_call(house: &House, tags: &[u16]) -> Player {
    let mut scene = bare_table(15.0);
    lay_row(&mut scene, tags, (8.0, 6.0), 90.0);
    let mut host = house.start();
    host.begin_battle("freeplay");
    host.set_up_from(&house.photo("table.png", &scene.render()), "Next: armies");
    field_six(&mut host, "Scout");
    host.click("Next: deploy");
    host
}

pub(crate) fn tags(battle: &Battle) -> Vec<u16> {
    battle.tags().bindings().map(|binding| binding.tag.0).collect()
}

#[test]
fn an_army_built_for_one_side_is_there_for_the_other_and_lines_up_with_no_camera() {
    let house = House::new();
    let mut host = house.start();
    host.begin_battle("freeplay");
    host.set_up_no_camera();
    field_six(&mut host, "Dinosaur");
    host.expect("An army for Blue");
    host.click("Field Red army");
    host.click("Next: deploy");
    host.click("Alpha");
    host.click_at(host.canvas().center());
    host.expect("6 of 12 on the table");
    host.click("Line up the rest");
    host.expect("12 of 12 on the table");

    let battle = house.battle();
    let depths =
        |side| battle.game().pieces().filter(move |it| it.side == Some(SideId(side))).map(|it| it.at().unwrap().y.0);
    assert!(depths(0).all(|y| (y - 18.0).abs() < 0.1) && depths(1).all(|y| y > 30.0));
}

#[test]
fn lengths_keep_their_size_when_the_unit_changes_and_in_a_saved_army() {
    let house = House::new();
    let mut host = house.start();
    host.begin_battle("freeplay");
    host.set_up_no_camera();
    for step in ["Change sides or rules", "Centimetres", "Agree"] {
        host.click(step);
    }
    host.click("Build a new army");
    host.click("Figure");
    host.type_in("Move", "15");
    host.type_in("Length", "32 mm");
    host.expect("Move 15.0 cm");
    for step in ["Save and field", "Change sides or rules", "Inches", "Agree", "Field Red army"] {
        host.click(step);
    }

    let battle = house.battle();
    let size = |piece: &rules::Piece| {
        (
            battle.referee().piece_info(battle.game(), piece.id).stats[0].1.clone(),
            piece.footprint.unwrap().length.rounded(),
        )
    };
    assert_eq!(battle.game().pieces().map(size).collect::<Vec<_>>(), vec![("5.9 in".to_owned(), Inches(1.26)); 2]);
}

#[test]
fn one_drag_binds_a_squad_from_left_to_right_and_a_lost_tag_is_replaced_in_two_clicks() {
    let house = House::new();
    let mut host = roll_call(&house, &[31, 12, 50, 14, 15, 13, 77]);
    host.click("Alpha");
    host.box_tags(31, 13);
    host.expect("6 of 6 on the table");
    let battle = house.battle();
    assert_eq!(tags(&battle), [31, 12, 50, 14, 15, 13]);
    let first = battle.game().pieces().next().unwrap();
    assert!(first.at().unwrap().distance(Point::new(8.0, 7.1, 0.0)) < Inches(0.25), "{:?}", first.at());

    host.click("Alpha");
    host.expect("Portrait");
    let saved = |piece: &rules::Piece| battle.folder().join(format!("portraits/{}.png", piece.id.0)).exists();
    host.wait_until("six portraits", |_| battle.game().pieces().all(saved));
    host.click("Scout 2");
    host.click("Free tag 77");
    assert_eq!(tags(&house.battle()), [31, 77, 50, 14, 15, 13]);
}

#[test]
fn a_squad_shares_one_tag_and_a_stranger_is_given_a_side() {
    let house = House::new();
    let mut host = roll_call(&house, &[20, 21]);
    host.expect("Free tag 21");
    for step in ["Alpha", "One tag for the whole squad", "Free tag 20", "Free tag 21", "Blue"] {
        host.click(step);
    }
    host.fill("Name", "Rex");
    host.click("Add to the battle");
    host.expect("7 of 7 on the table");

    let battle = house.battle();
    assert_eq!(tags(&battle), [20, 20, 20, 20, 20, 20, 21]);
    let rex = battle.game().pieces().last().unwrap();
    assert_eq!((rex.name.as_str(), rex.side), ("Rex", Some(SideId(1))));
}

#[test]
fn a_base_is_made_free_scenery_with_one_tick() {
    let house = House::new();
    let mut host = house.start();
    host.begin_battle("tome");
    host.set_up_no_camera();
    for step in ["Edit Garrison", "It is free scenery", "Save and field"] {
        host.click(step);
    }
    let battle = house.battle();
    let outpost = battle.game().pieces().find(|piece| piece.name == "Outpost").unwrap();
    let by_the_book = battle
        .referee()
        .price(&rules::Army::ready_made("tome").iter().find(|army| army.name == "Garrison").unwrap().units[0].design);
    assert!(outpost.cost < by_the_book.unwrap().each.number() - 50.0, "{}", outpost.cost);
}

#[test]
fn editing_a_ready_made_army_leaves_the_players_own_of_that_name() {
    let house = House::new();
    let name = &rules::Army::ready_made("tome")[0].name;
    let mine = format!("# Mine.\nname = {name:?}\nrules = \"tome\"\n[[units]]\nunit = \"spaceman\"\n");
    let mut host = house.start();
    host.begin_battle("tome");
    host.set_up_no_camera();
    host.click(&format!("Edit {name}"));
    let path = house.home().folder().join("armies/mine.toml");
    battle::files::create(&path, mine.as_bytes()).unwrap();
    host.click("Save and field");
    host.expect(&format!("This one is saved as {name} 2"));
    assert_eq!(std::fs::read_to_string(&path).unwrap(), mine);
    assert_eq!(house.home().armies(house.battle().referee()).len(), 2);
}

#[test]
fn a_squad_is_placed_one_by_one_and_a_ring_is_dragged() {
    let house = House::new();
    let mut host = house.start();
    host.begin_battle("freeplay");
    host.set_up_no_camera();
    field_six(&mut host, "Scout");
    for step in ["Next: deploy", "Alpha", "Scout 1"] {
        host.click(step);
    }
    let (middle, step) = (host.canvas().center(), egui::vec2(60.0, 0.0));
    host.click_at(middle);
    host.click_at(middle + step);
    host.expect("2 of 6 on the table");
    host.drag(middle, middle + step * 2.0);
    let across: Vec<f64> = house.battle().game().pieces().filter_map(|piece| Some(piece.at()?.x.0)).collect();
    assert!(across[0] > across[1] + 1.0, "{across:?}");
}

#[test]
fn a_portrait_comes_from_the_camera_that_sees_the_piece_and_its_picture_can_be_shown() {
    let (house, mut second) = (House::new(), bare_table(0.0));
    lay_row(&mut second, &[20], (15.0, 10.0), 90.0);
    let mut host = house.start();
    host.begin_battle("freeplay");
    host.use_photo(&house.photo("first.png", &bare_table(20.0).render()));
    host.click("Add another camera");
    host.set_up_from(&house.photo("second.png", &second.render()), "Next: armies");
    for step in ["Next: deploy", "Free tag 20", "Add to the battle"] {
        host.click(step);
    }
    let path =
        house.battle().folder().join(format!("portraits/{}.png", house.battle().game().pieces().next().unwrap().id.0));
    host.wait_until("a portrait", |_| path.exists());
    let greys = image::open(path).unwrap().into_luma8().into_raw();
    assert!(greys.iter().max().unwrap() - greys.iter().min().unwrap() > 120, "the tag is not in it");

    host.click("To battle");
    let piece = format!("{},", house.battle().game().pieces().next().unwrap().name);
    host.expect("Camera 1");
    let first = host.find(&piece).rect().center();
    host.click("Camera 1");
    host.expect("Camera 2");
    assert!(host.find(&piece).rect().center().distance(first) > 5.0, "the ring is drawn as the second camera sees it");
}
