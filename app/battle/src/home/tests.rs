use calibration::{PictureSize, Table};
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
    Rig::new(Table::standard(TableSize::default()), vec![camera])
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
    files::create(&path, newer).unwrap();
    let refusal = home.remember(|last| last.letter_paper = true).unwrap_err().to_string();
    assert!(refusal.contains("version 2") && refusal.contains("update brikscope"), "{refusal}");
    assert_eq!(fs::read(path).unwrap(), newer);
}

#[test]
fn damaged_settings_are_set_aside_not_lost() {
    let (_folder, home) = home();
    files::create(&home.folder().join(SETTINGS), b"{\"version\": 1, \"sid").unwrap();
    assert!(matches!(home.preferences(), Err(HomeError::Damaged { .. })));
    home.remember(|last| last.letter_paper = true).unwrap();
    assert!(home.preferences().unwrap().letter_paper);
    assert_eq!(fs::read(home.folder().join("settings-damaged.json")).unwrap(), b"{\"version\": 1, \"sid");
}

#[test]
fn settings_that_could_not_be_read_back_are_not_saved() {
    let (_folder, home) = home();
    home.remember(|last| last.letter_paper = true).unwrap();
    let mut settings = Settings::new("tome");
    settings.table.width.0 = f64::NAN;
    assert!(matches!(home.remember(|last| last.settings = Some(settings)), Err(HomeError::Unreadable(_))));
    assert!(home.preferences().unwrap().letter_paper);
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
