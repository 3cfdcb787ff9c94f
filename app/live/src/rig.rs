//! Changes a battle's rig without losing what the change does not name.

use battle::{Battle, Rig};
use calibration::{Assumed, Lens, Table};
use tabletop::{Inches, TableSize};

use crate::Error;

/// Sizes this close are one size, typed in two units.
const ROUNDING: Inches = Inches(0.05);

/// The battle's rig with another table, or another lens on its first camera. What is not given stays.
pub fn rig_for(battle: &Battle, table: Option<Table>, lens: Option<Lens>) -> Result<Rig, Error> {
    let (table, assumed) = match table {
        Some(table) => (table, Assumed::default()),
        None => own_table(battle)?,
    };
    let mut cameras = battle.rig().map(|rig| rig.cameras.clone()).unwrap_or_default();
    if let (Some(camera), Some(lens)) = (cameras.first_mut(), lens) {
        camera.lens = Some(lens);
    }
    Ok(Rig { table, cameras, assumed })
}

/// The standard table follows the battle's size. Any other has anchors and tag sizes that would be lost if it did.
///
/// Its tags' sizes are only assumed, and so is its own while the battle has the size that every battle starts with.
fn own_table(battle: &Battle) -> Result<(Table, Assumed), Error> {
    let size = battle.game().settings().table;
    match battle.rig() {
        Some(rig) if is_same_size(rig.table.size(), size) => Ok((rig.table.clone(), rig.assumed.clone())),
        Some(Rig { table, .. }) if *table != Table::standard(table.size()) => Err(Error::Input(format!(
            "the battle's table is {} by {}, but its anchors and tag sizes were given for one of {} by {}; make the \
             `table` line and the table file agree",
            size.width,
            size.depth,
            table.size().width,
            table.size().depth
        ))),
        _ => {
            let table = Table::standard(size);
            let assumed = Assumed { table_size: size == TableSize::default(), ..Assumed::tag_sizes_of(&table) };
            Ok((table, assumed))
        }
    }
}

fn is_same_size(a: TableSize, b: TableSize) -> bool {
    (a.width - b.width).abs() <= ROUNDING && (a.depth - b.depth).abs() <= ROUNDING
}
