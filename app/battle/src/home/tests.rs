use calibration::{PictureSize, Table};
use rules::Recruit;
use tabletop::TableSize;

use super::*;
use crate::{Battle, RigCamera};

fn home() -> (tempfile::TempDir, Home) {
    let folder = tempfile::tempdir().unwrap();
    let home = Home::at(folder.path().join("not made yet"));
    (folder, home)
}

fn rig(source: &str) -> Rig {
    let lens = Some(Lens::pinhole(1400.0, PictureSize::new(1920, 1080)));
    let camera = RigCamera { source: source.to_owned(), lens, ..RigCamera::default() };
    Rig { table: Table::standard(TableSize::default()), cameras: vec![camera] }
}

#[test]
fn a_lens_is_remembered_for_its_own_camera_and_no_other() {
    let (_folder, home) = home();
    home.remember(|last| last.set_rig(rig("camera:A (serial 1)"))).unwrap();
    assert_eq!(home.preferences().unwrap().rig, Some(rig("camera:A (serial 1)")));
    home.remember(|last| last.set_rig(rig("camera:0"))).unwrap();

    let last = home.preferences().unwrap();
    assert!(last.lens("camera:A (serial 1)").is_some());
    assert_eq!((last.lens("camera:B (serial 2)"), last.lens("camera:0")), (None, None));
    assert_eq!(last.rig.unwrap().cameras[0].lens, None);
}

#[test]
fn newer_settings_are_refused_by_name_and_left_alone() {
    let (_folder, home) = home();
    let (path, newer) = (home.folder().join(SETTINGS), br#"{"version": 2, "sides": 7}"#);
    write_whole(&path, newer).unwrap();
    let refusal = home.remember(|last| last.letter_paper = true).unwrap_err().to_string();
    assert!(refusal.contains("version 2") && refusal.contains("update brikscope"), "{refusal}");
    assert_eq!(fs::read(path).unwrap(), newer);
}

#[test]
fn damaged_settings_are_set_aside_not_lost() {
    let (_folder, home) = home();
    write_whole(&home.folder().join(SETTINGS), b"{\"version\": 1, \"sid").unwrap();
    assert!(matches!(home.preferences(), Err(HomeError::Damaged { .. })));
    home.remember(|last| last.letter_paper = true).unwrap();
    assert!(home.preferences().unwrap().letter_paper);
    assert_eq!(fs::read(home.folder().join("settings-damaged.json")).unwrap(), b"{\"version\": 1, \"sid");
}

#[test]
fn an_army_replaces_only_its_namesake_and_stays_in_the_home() {
    let (_folder, home) = home();
    let referee = Referee::new(&Settings::new("freeplay")).unwrap();
    let mut army = Army::new("../Ann's \"A\" team", "freeplay");
    army.units.push(Recruit::new("Ann", referee.catalogue().starter.clone()));
    let first = home.save_army(&army).unwrap();
    assert_eq!(first, home.folder().join("armies/freeplay-ann-s-a-team.toml"));

    army.units[0].count = 6;
    assert_eq!(home.save_army(&army).unwrap(), first);
    let mut lookalike = army.clone();
    lookalike.name = "Ann's A team?".to_owned();
    assert_ne!(home.save_army(&lookalike).unwrap(), first);
    home.save_army(&Army::new("Of another game", "tome")).unwrap();
    assert_eq!(home.armies(&referee), [Ok(lookalike), Ok(army)]);
}

#[test]
fn battles_are_listed_wherever_they_are_kept_until_they_are_gone() {
    let (folder, home) = home();
    let made = |folder: PathBuf| Battle::create(&folder, Settings::new("freeplay"), 1).map(|_| folder).unwrap();
    let [first, second] = [(); 2].map(|()| made(home.new_battle_folder("Red v. Blue")));
    assert_ne!(first, second);
    let away = made(folder.path().join("away"));
    for folder in [&first, &away, &away] {
        home.note_battle(folder).unwrap();
    }
    assert_eq!(home.battles().len(), 3);
    fs::remove_dir_all(away).unwrap();
    assert_eq!(home.battles().len(), 2);
}
