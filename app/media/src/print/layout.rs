//! Sets cut-outs edge to edge in blocks, and blocks on pages. One straight cut then frees a whole row or column.

use calibration::TagRole;

use super::Ids;
use super::cutout::{Cutout, LEAST_MARGIN};
use super::page::{MARGIN, Page, Paper, TOP};
use crate::paint::Typesetter;

/// Cut lines run on this far past their block, to lay a ruler by.
const OVERRUN: f32 = 2.0;

/// Cut-outs of one size, in rows.
struct Block<'a> {
    top: f32,
    cutouts: &'a [Cutout],
    across: usize,
}

impl Block<'_> {
    fn rows(&self) -> usize {
        self.cutouts.len().div_ceil(self.across)
    }

    fn columns(&self) -> usize {
        self.cutouts.len().min(self.across)
    }
}

/// The blocks of each page, for `cutouts` that are in order of role.
fn blocks(cutouts: &[Cutout], paper: Paper) -> Vec<Vec<Block<'_>>> {
    let (mut pages, mut top): (Vec<Vec<Block<'_>>>, f32) = (Vec::new(), f32::INFINITY);
    for mut rest in cutouts.chunk_by(|a, b| (a.role, a.side) == (b.role, b.side)) {
        let ((width, height), role) = (rest[0].size(), rest[0].role);
        let margin = if role == TagRole::Anchor { LEAST_MARGIN } else { MARGIN };
        let across = (((paper.size().0 - 2.0 * margin) / width) as usize).max(1);
        while !rest.is_empty() {
            if top + height > paper.bottom() {
                top = TOP;
                pages.push(Vec::new());
            }
            let rows = (((paper.bottom() - top) / height) as usize).max(1);
            let (cutouts, later) = rest.split_at(rest.len().min(rows * across));
            let block = Block { top, cutouts, across };
            top += block.rows() as f32 * height + 2.0 * OVERRUN;
            if let Some(page) = pages.last_mut() {
                page.push(block);
            }
            rest = later;
        }
    }
    pages
}

/// How many straight cuts free them all.
pub(super) fn cuts(cutouts: &[Cutout], paper: Paper) -> usize {
    blocks(cutouts, paper).iter().flatten().map(|block| block.rows() + block.columns() + 2).sum()
}

pub(super) fn pages(cutouts: &[Cutout], paper: Paper) -> Vec<Page> {
    let typesetter = Typesetter::default();
    blocks(cutouts, paper).iter().map(|blocks| page(blocks, paper, &typesetter)).collect()
}

fn page(blocks: &[Block<'_>], paper: Paper, typesetter: &Typesetter) -> Page {
    let titles = blocks.iter().map(|Block { cutouts, .. }| {
        let ids = cutouts.iter().map(|cutout| cutout.id).collect::<Ids>();
        let ids = Some(format!(" {ids}")).filter(|ids| ids.len() <= 12).unwrap_or_default();
        format!("{}{ids} ({} mm)", plural(cutouts[0].role), (cutouts[0].side * 100.0).round() / 100.0)
    });
    let mut page = Page::new(titles.collect::<Vec<_>>().join(",  "), paper);
    for block in blocks {
        let (width, height) = block.cutouts[0].size();
        let left = MARGIN.min((paper.size().0 - width * block.across as f32) / 2.0);
        let corner = |column: usize, row: usize| (left + column as f32 * width, block.top + row as f32 * height);
        let (right, bottom) = corner(block.columns(), block.rows());
        page.is_wide |= right > paper.size().0 - MARGIN;
        for (index, cutout) in block.cutouts.iter().enumerate() {
            let at = corner(index % block.across, index / block.across);
            page.canvas.within(at, 1.0, |canvas| cutout.draw(canvas, typesetter));
        }
        for (x, _) in (0..=block.columns()).map(|column| corner(column, 0)) {
            page.canvas.dashes(&[(x, block.top - OVERRUN), (x, bottom + OVERRUN)]);
        }
        for (_, y) in (0..=block.rows()).map(|row| corner(0, row)) {
            page.canvas.dashes(&[(left - OVERRUN, y), (right + OVERRUN, y)]);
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
