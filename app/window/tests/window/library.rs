//! The library of battles on the home screen.

use std::fs;

use crate::host::{House, scripted};
use crate::player::Player;

const CLUB_NIGHT: &str = include_str!("../../../../examples/club-night.orders");

fn with_club_night() -> House {
    let house = House::new();
    scripted(&house.home().new_battle_folder("club night"), "freeplay", CLUB_NIGHT);
    house
}

fn more(host: &mut Player, title: &str, item: &str) {
    host.click(&format!("More for {title}"));
    host.click(item);
}

#[test]
fn a_battle_has_its_picture_and_winner_and_is_copied_renamed_and_found() {
    let house = with_club_night();
    let mut host = house.start();
    host.expect("Victory for Raiders · Raiders (Red and Yellow) v ");
    host.expect("Picture of Club Night");
    more(&mut host, "Club Night", "Make a copy");
    host.expect("Club Night (copy)");
    more(&mut host, "Club Night (copy)", "Rename");
    host.type_in("New name", "Siege of <Zoë>");
    host.expect("Continue Siege of <Zoë>");
    assert!(house.battle().folder().to_string_lossy().contains("siege-of-zo"));

    host.fill("Search battles", "raiders SIEGE");
    assert!(host.sees("Continue Siege") && !host.sees("Continue Club Night"));
    host.fill("Search battles", "legowars");
    host.expect("No battle goes by those words");
}

#[test]
fn a_rematch_brings_back_the_fallen_and_is_grouped_with_its_campaign() {
    let house = with_club_night();
    let mut host = house.start();
    let played = || house.home().battles().pop().unwrap().played;
    let before = played();
    more(&mut host, "Club Night", "Rematch");
    host.expect("Bob, Blue");
    host.expect("Yan, Yellow");
    host.menu("Home");
    host.expect("2 battles · Raiders won 1");
    host.click("Rename the campaign Club Night");
    host.type_in("New name", "Winter League");
    host.expect("Rename the campaign Winter League");
    assert_eq!(played(), before, "neither changes when the first battle was played");

    more(&mut host, "Club Night", "Save as one file");
    host.expect("Show the file");
    host.drop_file(&fs::read_dir(house.path("home/backups")).unwrap().next().unwrap().unwrap().path());
    host.click("Battle");
    host.menu("Home");
    host.expect("2 battles · Raiders won 1");
    assert_eq!(house.home().battles().len(), 3);
}

#[test]
fn a_battle_saved_as_one_file_shows_the_same_replay_in_an_empty_home() {
    let (here, there) = (with_club_night(), House::new());
    let mut host = here.start();
    more(&mut host, "Club Night", "Save as one file");
    host.expect("Show the file");
    let file = here.path("home/backups").join(here.battle().folder().file_name().unwrap()).with_extension("zip");
    host.click("Replay Club Night");

    let mut guest = there.start();
    fs::write(there.path("broken.zip"), &fs::read(&file).unwrap()[..99]).unwrap();
    guest.drop_file(&there.path("broken.zip"));
    guest.expect("is damaged");
    assert!(there.home().battles().is_empty());
    guest.drop_file(&file);
    for player in [&mut host, &mut guest] {
        player.expect("Yan attacks Bob with the Gun. Hit. Bob dies.");
    }
    assert_eq!(there.battle().game(), here.battle().game());
    assert!(there.home().keeps(there.battle().folder()));
}

#[test]
fn a_battle_kept_elsewhere_is_only_taken_off_the_list() {
    let house = House::new();
    scripted(&house.path("documents"), "freeplay", CLUB_NIGHT);
    house.home().note_battle(&house.path("documents")).unwrap();
    let mut host = house.start();
    host.click("More for Club Night");
    assert!(!host.sees("Delete to the bin"));
    host.click("Take off this list");
    host.wait_until("an empty list", |host| !host.sees("Your battles"));
    assert!(house.path("documents").join(battle::LOG_FILE).exists());
}

#[cfg(target_os = "linux")]
#[test]
fn a_deleted_battle_is_in_the_systems_bin_unless_another_window_has_it_open() {
    let Some(data) = std::env::var_os("BRIKSCOPE_TEST_BIN") else {
        let data = tempfile::tempdir().unwrap();
        return crate::host::rerun_with(&[("BRIKSCOPE_TEST_BIN", data.path()), ("XDG_DATA_HOME", data.path())]);
    };
    let house = with_club_night();
    let folder = house.battle().folder().to_owned();
    let (mut host, other_window) = (house.start(), battle::Battle::open(&folder).unwrap());
    more(&mut host, "Club Night", "Delete to the bin");
    host.expect("another");
    assert!(folder.exists());
    drop(other_window);
    more(&mut host, "Club Night", "Delete to the bin");
    host.expect("in the system's bin");
    let binned = std::path::Path::new(&data).join("Trash/files").join(folder.file_name().unwrap());
    assert!(!folder.exists() && binned.join(battle::LOG_FILE).exists());
}
