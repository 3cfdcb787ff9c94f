//! The army builder: custom units, legal squads, mends, cards and armies from the generator.

use crate::host::House;
use crate::player::Player;

fn choosing(house: &House, rules: &str) -> Player {
    let mut host = house.start();
    host.begin_battle(rules);
    host.set_up_no_camera();
    host
}

#[test]
fn a_dinosaur_and_a_legal_squad_take_under_twenty_clicks_and_keep_their_names_in_the_report() {
    for (rules, trooper, size) in
        [("tome", "SpaceMan", "Length"), ("legowars", "SpaceMan", "Length"), ("freeplay", "Minifig", "Size")]
    {
        let house = House::new();
        let mut host = choosing(&house, rules);
        let before = host.clicks;
        host.click("Build a new army");
        host.click("Custom unit");
        host.fill("Unit name", "T-Rex");
        host.type_in(size, "15.24 cm");
        host.click(trooper);
        host.fill("Unit name", "Ranger");
        host.click("Make a squad of five");
        assert!(!host.sees("Warnings never stop you"), "{}", host.text());
        host.click("Save and field");
        assert!(host.clicks - before < 20, "{} clicks", host.clicks - before);

        let battle = house.battle();
        let pieces: Vec<_> = battle.game().pieces().collect();
        assert_eq!((pieces.len(), pieces[0].footprint.unwrap().length.rounded().0), (6, 6.0), "{rules}");
        for step in ["Field Red army", "Next: deploy", "Line up the rest", "To battle"] {
            host.click(step);
        }
        let request = media::Request { report: Some(house.path("report")), ..Default::default() };
        media::export(&house.battle(), &request, &mut |_, _| std::ops::ControlFlow::Continue(())).unwrap();
        let report = std::fs::read_to_string(house.path("report/report.md")).unwrap();
        assert!(report.contains("T-Rex") && report.contains("Ranger"), "{report}");
    }
}

#[test]
fn weapons_are_searched_with_their_odds_and_only_those_that_fit_are_offered() {
    let house = House::new();
    let mut host = choosing(&house, "tome");
    for step in ["Build a new army", "SpaceMan", "Add a weapon or gear"] {
        host.click(step);
    }
    host.write("claws");
    host.expect("Nothing that it can carry");
    host.click("Show the 1 that it cannot carry");
    host.expect("The rules would object");
    host.fill("Search weapons and gear", "gun DEATH");
    host.expect("In place of its Gyro Rifle");
    assert!(host.sees("Against a trooper: ") && !host.sees("Gyro Pistol"), "{}", host.text());
    host.click("Death Gun");
    assert!(host.sees("Drop Death Gun") && !host.sees("Drop Gyro Rifle"), "{}", host.text());
}

#[test]
fn a_warning_is_mended_by_its_button_and_the_army_prints_as_cards() {
    let house = House::new();
    let mut host = choosing(&house, "tome");
    for step in ["Build a new army", "SpaceMan", "One more", "One more"] {
        host.click(step);
    }
    host.expect("Warnings never stop you");
    host.click("Give each SpaceMan");
    assert!(host.sees("Drop CB") && !host.sees("Warnings never stop you"), "{}", host.text());
    host.click("Print cards");
    host.click("On Letter paper");
    assert!(std::fs::read(house.home().cards_path("Red army")).unwrap().starts_with(b"%PDF"));
}

#[test]
fn a_generator_army_is_dropped_on_the_window_and_lists_its_notes() {
    let house = House::new();
    let mut host = choosing(&house, "freeplay");
    let json = include_str!("../../../../examples/generator.json");
    std::fs::write(house.path("lost.json"), json).unwrap();
    host.drop_file(&house.path("lost.json"));
    host.expect("T-Rex: Cannot see what stands still");
    host.click("Save and field");
    assert_eq!(house.battle().game().pieces().count(), 7);
    assert_eq!(std::fs::read_to_string(house.path("lost.json")).unwrap(), json);
    host.click("Field Lost World");
    assert_eq!(house.battle().game().pieces().count(), 14);
}

#[test]
fn a_box_keeps_the_keyboard_when_a_line_above_it_goes() {
    let house = House::new();
    let mut host = choosing(&house, "freeplay");
    for step in ["Build a new army", "Custom unit", "Add a weapon or gear", "Gun", "Change the Gun"] {
        host.click(step);
    }
    // Leaving Damage takes away the gun's usual summary.
    host.fill("Damage", "2d6");
    host.click_at(host.find("Range").rect().center());
    assert!(host.find("Range").is_focused(), "{}", host.text());
}
