//! The camera's question, on a small card beside the spot that it is about.

use egui::{Align2, Area, Context, Id, Rect, Stroke, vec2};
use selection::Bubble;

use super::blocks;
use super::context::PlayContext;
use crate::table::Mapping;
use crate::theme;

const WIDTH: f32 = 250.0;
/// How far it keeps from the spot, in inches and at most in points, so that the figure can be seen and dragged.
const CLEARANCE: f32 = 3.0;
const MOST_CLEARANCE: f32 = 120.0;

/// Shows it within `room`, on the side of the spot that is nearer to the edge, where fewer pieces stand. Returns what it
/// covers.
pub(super) fn show(
    context: &Context,
    room: Rect,
    mapping: &Mapping,
    cx: &mut PlayContext<'_>,
    bubble: &Bubble,
) -> Option<Rect> {
    let (spot, inch) = mapping.to_screen(bubble.at).zip(mapping.inch_at(bubble.at))?;
    let is_below = (room.center().y..room.bottom() - 2.0 * MOST_CLEARANCE).contains(&spot.y)
        || spot.y < room.top() + 2.0 * MOST_CLEARANCE;
    let (pivot, way) = if is_below { (Align2::CENTER_TOP, 1.0) } else { (Align2::CENTER_BOTTOM, -1.0) };
    let tip = spot + vec2(0.0, way * (CLEARANCE * inch).min(MOST_CLEARANCE));
    let edge = Stroke::new(1.5, theme::WARN);
    let area = Area::new(Id::unique("camera's question")).pivot(pivot).fixed_pos(tip).constrain_to(room).fade_in(false);
    let card = area.show(context, |ui| {
        theme::card().stroke(edge).inner_margin(10).show(ui, |ui| {
            ui.set_width(WIDTH);
            blocks::paint(ui, cx, &bubble.blocks);
        });
    });
    let painter = context.layer_painter(card.response.layer_id).with_clip_rect(room);
    painter.line_segment([spot + vec2(0.0, way * inch * 0.7), card.response.rect.clamp(spot)], edge);
    Some(card.response.rect)
}
