//! Announces each new go across the table, for a moment.

use battle::overlay::{Drawing, Livery};
use egui::{Align2, Context, Id, LayerId, Order, Rect, Stroke, StrokeKind, vec2};
use rules::{Game, Turn, TurnPhase};
use selection::words;

use crate::table::{colour, paint_drawing};
use crate::{bricks, theme};

/// How many seconds it takes to come and to go, and how long it is up in all.
const FADE_S: f32 = 0.2;
const SHOWN_S: f32 = 1.8;

#[derive(Default)]
pub(super) struct TurnBanner {
    last: Option<Turn>,
    since: Option<f64>,
}

impl TurnBanner {
    pub(super) fn show(&mut self, context: &Context, room: Rect, game: &Game) {
        let (turn, now) = (game.turn(), context.input(|input| input.time));
        // Combat begins with an attack, whose result must not be hidden.
        let go = |turn: &Turn| (turn.round, turn.side, turn.phase == TurnPhase::Fire);
        if self.last.replace(turn.clone()).is_some_and(|last| go(&last) != go(turn)) {
            self.since = turn.has_begun().then_some(now);
        }
        self.since.take_if(|since| now - *since > SHOWN_S.into());
        let Some(age) = self.since.map(|since| (now - since) as f32) else { return };
        let shown = (age.min(SHOWN_S - age) / FADE_S).min(1.0);
        context.request_repaint_after_secs(if shown < 1.0 { 0.0 } else { SHOWN_S - FADE_S - age });

        let mut painter =
            context.layer_painter(LayerId::new(Order::Middle, Id::unique("turn banner"))).with_clip_rect(room);
        painter.set_opacity(shown);
        let livery = Livery::of(game, turn.side);
        let title = turn.side.map_or("Everyone".to_owned(), |_| text::possessive(words::side(game, turn.side))) + " go";
        let title = painter.layout_no_wrap(title, theme::bold(38.0), theme::TEXT);
        let middle = room.center_top() + vec2(0.0, 66.0 - 24.0 * (1.0 - shown));
        let brick = Rect::from_center_size(middle, vec2(title.size().x.max(220.0) + 130.0, 92.0));
        painter.rect(brick, 6.0, theme::PANEL, Stroke::new(3.0, colour(livery.colour)), StrokeKind::Inside);
        bricks::studs(&painter, brick, colour(livery.colour));
        let mut drawing = Drawing::default();
        drawing.emblem(livery, (brick.left_center() + vec2(52.0, 0.0)).into(), 22.0, 1.0);
        paint_drawing(&painter, drawing);
        painter.galley(brick.min + vec2(98.0, 10.0), title, theme::TEXT);
        painter.text(
            brick.min + vec2(100.0, 60.0),
            Align2::LEFT_TOP,
            words::turn(game),
            theme::bold(15.0),
            theme::MUTED,
        );
    }
}
