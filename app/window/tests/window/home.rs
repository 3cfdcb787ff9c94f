//! The home screen, and agreeing on a battle.

use battle::LOG_FILE;
use egui_kittest::kittest::NodeT;
use rules::CloseCalls;

use crate::host::House;

#[test]
fn a_new_battle_has_the_terms_that_were_picked_and_the_next_one_starts_from_them() {
    let house = House::new();
    let mut host = house.start();
    assert!(host.sees("Play the sample battle") && !host.sees("Your battles"));
    host.click("New battle");
    host.click("Add a side");
    host.fill("Name of side 1", "Ann <b>{#1}");
    for choice in
        ["Ann <b>{#1}'s team", "Team 1", "Yellow's team", "Team 1", "No points, just play", "Roll off", "Next: camera"]
    {
        host.click(choice);
    }

    let battle = house.battle();
    let sides: Vec<_> = battle.game().sides().map(|(_, side)| (side.name.as_str(), side.team)).collect();
    assert_eq!(sides, [("Ann <b>{#1}", Some(1)), ("Blue", None), ("Yellow", Some(1))]);
    assert_eq!((battle.game().settings().limit, battle.game().settings().close_calls), (None, CloseCalls::RollOff));

    host.click("Home");
    host.expect("Not started · Ann <b>{#1} and Yellow v Blue");
    host.click("New battle");
    assert!(host.sees("Ann <b>{#1}") && host.sees("Name of side 3"));
}

#[test]
fn a_faulty_house_rule_file_is_named_and_bars_the_way_until_it_is_dropped() {
    let house = House::new();
    std::fs::write(house.path("ours.toml"), "version = 99\n").unwrap();
    let mut host = house.start();
    host.click("New battle");
    host.click("House rules");
    host.type_in("House-rule file", house.path("ours.toml").to_str().unwrap());
    host.expect("99");
    host.click("Next: camera");
    assert!(house.home().battles().is_empty());
    host.click("Play without it");
    host.click("Next: camera");
    assert_eq!(house.home().battles().len(), 1);
}

#[test]
fn a_second_house_rule_file_is_laid_over_the_first() {
    let house = House::new();
    let files = ["[units.ogre]\nlike = 'spaceman'\n", "[units.troll]\nlike = 'ogre'\n"];
    let mut host = house.start();
    host.click("New battle");
    host.click("House rules");
    for (name, text) in ["ogre.toml", "troll.toml"].into_iter().zip(files) {
        std::fs::write(house.path(name), text).unwrap();
        host.type_in("House-rule file", house.path(name).to_str().unwrap());
    }
    host.expect("2 house-rule files");
    host.click("Next: camera");
    assert_eq!(house.battle().game().settings().house_rules.texts(), files);
}

#[test]
fn a_damaged_battle_is_salvaged_from_the_list() {
    let house = House::new();
    house.start().begin_battle("freeplay");
    let log = house.battle().folder().join(LOG_FILE);
    let text = std::fs::read_to_string(&log).unwrap();
    let (first, rest) = text.trim_end().rsplit_once('\n').unwrap();
    std::fs::write(&log, format!("{first}\nnot a record\n{rest}\n")).unwrap();

    let mut host = house.start();
    host.expect("the log is damaged");
    host.click("Salvage");
    host.expect("What looks at the table?");
    assert_eq!(house.battle().game().settings().title, "Red against Blue");
}

#[test]
fn with_no_ffmpeg_one_line_says_how_to_get_it_and_a_report_is_still_exported() {
    if std::env::var_os("BRIKSCOPE_FFMPEG").is_none_or(|path| path != "missing") {
        return crate::host::rerun_with(&[("BRIKSCOPE_FFMPEG", "missing".as_ref())]);
    }
    let house = House::new();
    let mut host = house.start();
    host.expect("Video needs ffmpeg");
    host.click("Play the sample battle");
    host.expect("Deadeye, Blue, seen");
    host.menu("Replay and export");
    host.click("Export");
    host.expect("Video needs ffmpeg");
    host.click("Export now");
    host.expect("Open the folder");
}

#[test]
fn a_click_anywhere_on_a_rulesets_card_picks_it() {
    let house = House::new();
    let mut player = house.start();
    player.click("New battle");
    player.click_at(player.find("Free play").rect().right_center() + egui::vec2(200.0, 0.0));
    assert_eq!(player.find("Free play").accesskit_node().toggled(), Some(true.into()));
}
