//! Darkens the table while something is in hand, but for the pieces that it concerns.

use egui::{Mesh, Pos2, remap_clamp};
use selection::PlayState;

use battle::overlay::ring_radius;

use crate::table::Mapping;
use crate::theme;

/// How dark the table gets when the selection has particular pieces in view, and when it has not.
const DARKEST: [f32; 2] = [0.5, 0.2];
/// The veil's opacity is worked out on a grid of so many cells across and down.
const CELLS: [u32; 2] = [56, 32];
/// The light is full out to so many inches from a ring, and gone at so many.
const REACH: [f32; 2] = [1.0, 3.2];

pub(super) fn veil(play: &PlayState, mapping: &Mapping) -> Mesh {
    let (attention, rect, [across, down]) = (play.attention(), mapping.rect(), CELLS);
    let darkest = DARKEST[usize::from(!attention.is_narrow)];
    let corner = |column: u32, row: u32| rect.lerp_inside([column as f32 / across as f32, row as f32 / down as f32]);
    let mut shades = vec![darkest; ((across + 1) * (down + 1)) as usize];
    for piece in attention.cast.union(&attention.targets).filter_map(|&piece| play.game().piece(piece)) {
        let Some((spot, inch)) = piece.at().and_then(|at| mapping.to_screen(at).zip(mapping.inch_at(at))) else {
            continue;
        };
        let [full, gone] = REACH.map(|reach| (reach + ring_radius(piece).0 as f32) * inch);
        let cell = |at: Pos2, axis: usize| {
            (((at[axis] - rect.min[axis]) / rect.size()[axis] * CELLS[axis] as f32) as u32).min(CELLS[axis])
        };
        let span = |axis| cell(spot - egui::Vec2::splat(gone), axis)..=cell(spot + egui::Vec2::splat(gone), axis);
        for (column, row) in span(1).flat_map(|row| span(0).map(move |column| (column, row))) {
            let shade = &mut shades[(row * (across + 1) + column) as usize];
            *shade = shade.min(remap_clamp(corner(column, row).distance(spot), full..=gone, 0.0..=darkest));
        }
    }
    let mut mesh = Mesh::default();
    for (index, shade) in (0..).zip(shades) {
        let (column, row) = (index % (across + 1), index / (across + 1));
        mesh.colored_vertex(corner(column, row), theme::BACKDROP.gamma_multiply(shade));
        if column > 0 && row > 0 {
            let above = index - across - 1;
            mesh.indices.extend([index, index - 1, above, above, index - 1, above - 1]);
        }
    }
    mesh
}
