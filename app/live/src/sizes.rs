//! What the game knows that tells a tag's size, and how a measured size is put to the players.

use battle::{Battle, Rig};
use calibration::Table;
use rules::{Game, Kind};
use tabletop::{Inches, Outline, Point};
use vision::Expectations;

/// Adds what each tag stands on, which tells a large tag from a high one.
pub(crate) fn with_supports(mut expected: Expectations, battle: &Battle) -> Expectations {
    let game = battle.game();
    expected.tops = tops(game);
    for binding in battle.tags().bindings() {
        let Some(piece) = game.piece(binding.piece) else { continue };
        if piece.kind == Kind::Flyer || piece.aboard.is_some() || binding.level.is_some() {
            expected.airborne.insert(binding.tag);
        } else {
            expected.mounts.insert(binding.tag, -binding.offset.up);
        }
    }
    expected
}

/// The outline and height of each thing that is known to be there to stand on.
pub(crate) fn tops(game: &Game) -> Vec<(Outline, Inches)> {
    let terrain = game.terrain().values().map(|terrain| (terrain.outline.clone(), terrain.height));
    let buildings = game.pieces().filter(|piece| piece.kind == Kind::Building);
    let roofs = buildings.filter_map(|piece| Some((piece.outline()?, piece.at()?.z + piece.footprint?.height)));
    terrain.chain(roofs).collect()
}

/// How far a place may be out because the table's depth was only judged from its corners. Its middle is taken as right.
pub(crate) fn depth_doubt(rig: &Rig, at: Point) -> Inches {
    let error = rig.cameras.first().and_then(|camera| camera.depth_error).unwrap_or_default();
    error * (at.y.0 / rig.table.size().depth.0 - 0.5).abs()
}

/// A line for each size that is another in the `measured` table than in the `assumed` one.
pub(crate) fn corrections(assumed: &Table, measured: &Table) -> Vec<String> {
    let mut lines = Vec::new();
    let size = measured.size();
    if size != assumed.size() {
        lines.push(format!(
            "going by the anchors' printed size, the table is {:.1} x {}; if it is not, state it in a `table` line",
            size.width.0, size.depth
        ));
    }
    for (_, range) in assumed.markers().iter().zip(measured.markers()).filter(|(before, after)| before != after) {
        lines.push(format!(
            "going by the picture, tags {} to {} are {:.1} mm; if they are not, give their size in a table file",
            range.first, range.last, range.size.0
        ));
    }
    lines
}
