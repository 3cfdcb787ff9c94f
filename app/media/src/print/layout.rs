//! Sets cut-outs in rows, and rows on pages.

use calibration::TagRole;

use super::Ids;
use super::cutout::{Cutout, LEAST_MARGIN};
use super::page::{MARGIN, Page, Paper, TOP};

/// The space between cut-outs. Anchors share their cut lines instead, so that four fit on a page.
const GUTTER: f32 = 3.0;

pub(super) fn pages(mut cutouts: Vec<Cutout>, paper: Paper) -> Vec<Page> {
    cutouts.sort_by_key(|cutout| (cutout.role, cutout.id));
    let mut filled: Vec<Vec<(f32, &[Cutout])>> = Vec::new();
    let mut top = f32::INFINITY;
    for row in cutouts.chunk_by(alike).flat_map(|run| run.chunks(across(&run[0], paper))) {
        let height = row[0].size().1;
        match filled.last_mut() {
            Some(page) if top + height <= paper.bottom() => page.push((top, row)),
            _ => {
                top = TOP;
                filled.push(vec![(top, row)]);
            }
        }
        top += height + gutter(&row[0]);
    }
    filled.iter().map(|rows| page(rows, paper)).collect()
}

fn alike(a: &Cutout, b: &Cutout) -> bool {
    (a.role, a.side) == (b.role, b.side)
}

fn gutter(cutout: &Cutout) -> f32 {
    if cutout.role == TagRole::Anchor { 0.0 } else { GUTTER }
}

/// How many such cut-outs fit in a row.
fn across(cutout: &Cutout, paper: Paper) -> usize {
    let margin = if cutout.role == TagRole::Anchor { LEAST_MARGIN } else { MARGIN };
    (((paper.size().0 - 2.0 * margin + gutter(cutout)) / (cutout.size().0 + gutter(cutout))) as usize).max(1)
}

fn page(rows: &[(f32, &[Cutout])], paper: Paper) -> Page {
    let runs = rows.chunk_by(|a, b| alike(&a.1[0], &b.1[0])).map(|run| {
        let (first, ids) = (&run[0].1[0], run.iter().flat_map(|row| row.1).map(|cutout| cutout.id).collect::<Ids>());
        let ids = Some(format!(" {ids}")).filter(|ids| ids.len() <= 12).unwrap_or_default();
        format!("{}{ids} ({} mm)", plural(first.role), (first.side * 100.0).round() / 100.0)
    });
    let mut page = Page::new(runs.collect::<Vec<_>>().join(",  "), paper);
    for &(top, row) in rows {
        let pitch = row[0].size().0 + gutter(&row[0]);
        let left = MARGIN.min((paper.size().0 - pitch * across(&row[0], paper) as f32 + gutter(&row[0])) / 2.0);
        page.is_wide |= left + pitch * row.len() as f32 - gutter(&row[0]) > paper.size().0 - MARGIN;
        for (column, cutout) in row.iter().enumerate() {
            page.canvas.within((left + column as f32 * pitch, top), 1.0, |canvas| cutout.draw(canvas));
        }
    }
    page
}

fn plural(role: TagRole) -> &'static str {
    match role {
        TagRole::Anchor => "Anchors",
        TagRole::Token => "Blast tokens",
        TagRole::Figure => "Figures",
        TagRole::Vehicle => "Vehicles",
    }
}
