//! Changes a battle's rig without losing what the change does not name.

use battle::{Battle, Rig};
use calibration::{Lens, Table};
use tabletop::{Inches, TableSize};

use crate::Error;

/// Sizes this close are one size, typed in two units.
const ROUNDING: Inches = Inches(0.05);

/// The battle's rig with another table, or another lens on its first camera. What is not given stays.
pub fn rig_for(battle: &Battle, table: Option<Table>, lens: Option<Lens>) -> Result<Rig, Error> {
    let table = table.map_or_else(|| own_table(battle), Ok)?;
    let mut cameras = battle.rig().map(|rig| rig.cameras.clone()).unwrap_or_default();
    if let (Some(camera), Some(lens)) = (cameras.first_mut(), lens) {
        camera.lens = Some(lens);
    }
    Ok(Rig { table, cameras })
}

/// The standard table follows the battle's size. Any other has anchors and tag sizes that would be lost if it did.
fn own_table(battle: &Battle) -> Result<Table, Error> {
    let size = battle.game().settings().table;
    let table = battle.rig().map(|rig| &rig.table);
    match table {
        Some(table) if is_same_size(table.size(), size) => Ok(table.clone()),
        Some(table) if *table != Table::standard(table.size()) => Err(Error::Input(format!(
            "the battle's table is {} by {}, but its anchors and tag sizes were given for one of {} by {}; make the \
             `table` line and the table file agree",
            size.width,
            size.depth,
            table.size().width,
            table.size().depth
        ))),
        _ => Ok(Table::standard(size)),
    }
}

fn is_same_size(a: TableSize, b: TableSize) -> bool {
    (a.width - b.width).abs() <= ROUNDING && (a.depth - b.depth).abs() <= ROUNDING
}
