//! The list of what to fetch before cutting.

use calibration::TagRole;

use super::cutout::{Base, Cutout};
use super::layout;
use super::page::Paper;

/// One line for the tools, and one for each kind of tag that needs bricks.
pub(super) fn list(cutouts: &[Cutout], paper: Paper) -> Vec<String> {
    let cuts = layout::cuts(cutouts, paper);
    let mut lines =
        vec![format!("A craft knife and a ruler, for {cuts} straight cuts along the dashed lines; or scissors.")];
    for alike in cutouts.chunk_by(|a, b| (a.role, a.side) == (b.role, b.side)) {
        let (count, studs) = (alike.len(), alike[0].studs());
        let plate = format!("a {studs} x {} plate", studs + 2);
        let (what, each) = match (alike[0].role, alike[0].base) {
            (TagRole::Token, _) => continue,
            (TagRole::Anchor, _) => ("Anchors", "two loops of tape, underneath".to_owned()),
            (TagRole::Figure, Base::Tile) => ("Figures", format!("{plate}, a {studs} x {studs} tile and some glue")),
            (TagRole::Figure, Base::Card) => ("Figures", format!("{plate} and a 1 x 4 plate")),
            (TagRole::Figure, Base::Paper) => ("Figures", "a strip of tape, and no bricks".to_owned()),
            (TagRole::Vehicle, Base::Card) => {
                ("Vehicles", format!("a level roof of {studs} x {studs} studs and a 1 x 4 plate"))
            }
            (TagRole::Vehicle, _) => ("Vehicles", format!("a level roof of {studs} x {studs} studs and some putty")),
        };
        lines.push(format!("{what}: {count}. For each, {each}."));
    }
    lines
}
