//! The strip of turns, events and stars that is scrubbed along.

use std::time::Duration;

use battle::overlay::Livery;
use egui::{Align2, FontId, Rect, Role, Sense, Stroke, Ui, WidgetInfo, pos2, vec2};
use media::{Happening, Replay};

use super::playhead::{self, clock};
use crate::table::colour;
use crate::theme;

const HEIGHT: f32 = 52.0;
/// The height of the row of turns' names at the top.
const TITLES: f32 = 20.0;

/// Shows the strip with the playhead `at`. Returns the time that is clicked or dragged to.
pub(super) fn show(
    ui: &mut Ui,
    game: &rules::Game,
    replay: &Replay,
    stars: &[Duration],
    at: Duration,
) -> Option<Duration> {
    let (response, painter) = ui.allocate_painter(vec2(ui.available_width(), HEIGHT), Sense::click_and_drag());
    response.widget_info(|| WidgetInfo {
        value: Some(at.as_secs_f64()),
        ..WidgetInfo::labeled(Role::Slider, true, "Timeline")
    });
    let (rect, length) = (response.rect.shrink2(vec2(6.0, 0.0)), replay.length().max(Duration::from_millis(1)));
    let x = |time: Duration| rect.left() + rect.width() * time.div_duration_f32(length).min(1.0);
    let time = |x: f32| length.mul_f32(((x - rect.left()) / rect.width().max(1.0)).clamp(0.0, 1.0));

    painter.rect_filled(rect, 4.0, theme::CARD);
    let ends = replay.chapters().iter().skip(1).map(|next| next.at).chain([length]);
    for (chapter, end) in replay.chapters().iter().zip(ends) {
        let block =
            Rect::from_x_y_ranges(x(chapter.at)..=(x(end) - 2.0).max(x(chapter.at)), rect.top()..=rect.top() + TITLES);
        painter.rect_filled(block, 4.0, theme::CONTROL);
        let title = painter.layout_no_wrap(chapter.title.clone(), FontId::proportional(12.0), theme::TEXT);
        if title.size().x + 10.0 <= block.width() {
            painter.galley(block.left_center() + vec2(6.0, -title.size().y / 2.0), title, theme::TEXT);
        }
    }
    for entry in replay.entries() {
        let (height, ink) = match entry.kind {
            Happening::Turn => continue,
            Happening::Kill => (24.0, theme::TEXT),
            Happening::Attack => (16.0, colour(Livery::of(game, entry.side).colour)),
            _ => (7.0, colour(Livery::of(game, entry.side).colour)),
        };
        painter.vline(x(entry.at), rect.bottom() - 3.0 - height..=rect.bottom() - 3.0, Stroke::new(2.0, ink));
    }
    for &star in stars {
        let middle = pos2(x(star), rect.top() + TITLES + 10.0);
        painter.text(middle, Align2::CENTER_CENTER, "★", theme::bold(16.0), theme::ACCENT);
    }
    painter.vline(x(at), rect.y_range(), Stroke::new(2.0, theme::ACCENT));
    painter.circle_filled(pos2(x(at), rect.bottom() - 6.0), 6.0, theme::ACCENT);

    let sought = response.interact_pointer_pos().map(|pointer| time(pointer.x));
    if let Some(there) = response.hover_pos().map(|pointer| time(pointer.x)) {
        let entry = playhead::current(replay.entries(), there).and_then(|index| replay.entries().get(index));
        response.on_hover_text_at_pointer(format!("{}  {}", clock(there), entry.map_or("", |entry| &entry.text)));
    }
    sought
}
