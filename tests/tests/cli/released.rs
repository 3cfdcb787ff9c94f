//! Files as each release wrote them. Every later release must open them whole, so they are never edited.

use std::path::{Path, PathBuf};

use battle::Battle;
use calibration::{Lens, Table};
use tabletop::{Inches, Millimetres, TagId};

use crate::program::Program;

fn version_1(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures/version-1").join(name)
}

#[test]
fn a_version_1_battle_opens() {
    let battle = Battle::read(&version_1("battle")).unwrap();
    let game = battle.game();
    let dead: Vec<&str> = game.pieces().filter(|piece| !piece.is_alive()).map(|piece| piece.name.as_str()).collect();
    assert_eq!((game.pieces().count(), game.terrain().len(), game.turn().round), (43, 6, 2));
    assert!(dead.contains(&"Marshal") && dead.contains(&"Lookout"), "{dead:?}");
    assert!(battle.camera().is_some() && battle.rig().unwrap().cameras[0].lens.is_some());
    assert_eq!(battle.tags().bindings().count(), 39);
}

#[test]
fn a_version_1_army_table_and_lens_open() {
    assert_eq!(Program::new().json(&["army", version_1("army.toml").to_str().unwrap()])[0]["cost"], 236.0);
    let table = Table::read(&version_1("table.toml")).unwrap();
    assert_eq!((table.size().width, table.anchors().len()), (Inches(48.0), 8));
    assert_eq!(table.tag_size(TagId(400)), Some(Millimetres(38.4)));
    assert_eq!(Lens::read(&version_1("lens.yml")).unwrap().focal()[0].round(), 1395.0);
}
