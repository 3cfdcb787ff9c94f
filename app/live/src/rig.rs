//! Changes a battle's rig without losing what the change does not name.

use battle::{Battle, Rig, RigCamera};
use calibration::{Lens, Table};

/// The battle's rig with another source, table or lens. What is not given stays, or else is the standard table.
pub fn rig_for(battle: &Battle, source: Option<&str>, table: Option<Table>, lens: Option<Lens>) -> Rig {
    let size = battle.game().settings().table;
    let old = battle.rig();
    let table = table.or_else(|| old.map(|rig| rig.table.clone()).filter(|table| table.size() == size));
    let mut cameras = old.map(|rig| rig.cameras.clone()).unwrap_or_default();
    // Another source is another camera, and must not inherit this one's lens.
    if let Some(source) = source.filter(|&source| cameras.first().is_none_or(|camera| camera.source != source)) {
        cameras = vec![RigCamera { source: source.to_owned(), ..RigCamera::default() }];
    }
    if let Some(camera) = cameras.first_mut().filter(|_| lens.is_some()) {
        camera.lens = lens;
    }
    Rig { table: table.unwrap_or_else(|| Table::standard(size)), cameras }
}
