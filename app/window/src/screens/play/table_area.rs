//! The table in the middle of the play screen: its picture, its overlay and the pointer on it.

use std::sync::Arc;

use battle::overlay::Overlay;
use egui::{CursorIcon, Mesh, PointerButton, Pos2, Rect, Stroke, StrokeKind, Ui};
use selection::overlay::{self, CardCache};
use selection::{Cache, Drag, Handles, Intent, Mode, PlayState, Pointer};
use tabletop::Point;

use super::announcing::{Announced, announce};
use super::context::PlayContext;
use super::spotlight;
use crate::table::{Backdrop, Mapping, Painting, Shown, TableView};
use crate::theme;

/// However small a ring is drawn, a click within this many points picks it.
const LEAST_REACH: f32 = 12.0;
/// How much nearer a close call's end is brought: enough to judge a tenth of an inch.
const CLOSE_IN: f32 = 6.0;

#[derive(Default)]
pub(super) struct TableArea {
    pub(super) view: TableView,
    /// The settled overlay's shapes, which are most of the work and stay as they are while the pointer moves.
    under: Painting,
    /// What follows the pointer, and every label, since labels must make room for each other.
    over: Painting,
    /// How the last frame was mapped.
    mapping: Option<Mapping>,
    handles: Cache<(u64, Mapping), Handles>,
    /// The settled overlay's labels, by the state's version.
    labels: Cache<u64, Overlay>,
    /// What was last drawn over the settled overlay.
    passing: Overlay,
    preview: CardCache,
    veil: Cache<(u64, Mapping), Arc<Mesh>>,
    /// The drag in progress, and where it began.
    drag: Option<(Drag, PointedAt)>,
}

/// A position on the screen, and what is there.
#[derive(Clone, Copy)]
struct PointedAt {
    position: Pos2,
    pointer: Pointer,
}

impl TableArea {
    /// Shows it under these `cards`.
    pub(super) fn show(&mut self, ui: &mut Ui, cx: &mut PlayContext<'_>, cards: &[Rect]) {
        let (play, game) = (cx.play, cx.play.game());
        let revision = play.battle().revision();
        let announced = self.mapping.as_ref().map_or_else(Announced::default, |mapping| {
            announce(
                ui,
                play,
                self.handles.get((revision, mapping.clone()), || Handles::new(game, mapping, LEAST_REACH)),
            )
        });
        let other = cx.cameras.picture.as_ref().and_then(|picture| picture.through(cx.camera));
        let picture = if play.options().map { None } else { other.as_ref().or(cx.cameras.picture.as_ref()) };
        let shown = self.view.show(ui, Backdrop::of(picture, game.settings()));
        let mapping = self.mapping.take().filter(|last| last.is_like(&shown.mapping)).unwrap_or_else(|| {
            ui.ctx().request_repaint();
            shown.mapping.clone()
        });
        let handles = self.handles.get((revision, mapping.clone()), || Handles::new(game, &mapping, LEAST_REACH));
        if !play.is_idle() {
            let veil = self.veil.get((play.version(), mapping.clone()), || spotlight::veil(play, &mapping).into());
            shown.painter.add(Arc::clone(veil));
        }
        self.mapping = Some(mapping);

        let shift = ui.input(|input| input.modifiers.shift);
        let place_at = |position| PointedAt { position, pointer: handles.at(game, position) };
        let mut here = shown.pointer_position().map(place_at);
        if let Some(here) = here.as_mut().filter(|_| self.drag.is_none()) {
            here.pointer = here.pointer.on_label(play, self.over.owner_at(here.position));
        }
        if let Some(piece) = announced.pressed {
            cx.ask(Intent::Click { at: Pointer::on(game, piece), adding: shift });
        } else if let Some(here) = here
            && shown.response.clicked_by(PointerButton::Primary)
        {
            cx.ask(Intent::Click { at: here.pointer, adding: shift });
        }
        if shown.response.drag_started_by(PointerButton::Primary) {
            let from = ui.input(|input| input.pointer.press_origin()).map(place_at);
            self.drag = from.and_then(|from| Some((Drag::start(play, from.pointer)?, from)));
        }
        // Letting go outside the table's view is a change of mind.
        if !shown.response.dragged()
            && let (Some((drag, from)), Some(to)) = (self.drag.take(), here)
            && shown.response.rect.contains(to.position)
        {
            cx.ask(match drag {
                Drag::Box => Intent::select(handles.within(Rect::from_two_pos(from.position, to.position))),
                _ => Intent::Drop { from: from.pointer, to: to.pointer, swapped: shift },
            });
        }

        let (mut passing, wait) = overlay::animation(play);
        if let Some(wait) = wait {
            ui.ctx().request_repaint_after(wait);
        }
        if let (Some((drag, _)), Some(here)) = (&self.drag, here) {
            drag.draw(&mut passing, play, &here.pointer, shift);
        } else {
            let focused = announced.focused.map(|piece| Pointer::on(game, piece));
            let pointer = focused.or(play.cursor()).or(here.map(|here| here.pointer)).unwrap_or_default();
            overlay::follow_pointer(&mut passing, play, &pointer, &mut self.preview);
        }
        self.paint(&shown, play, passing, cards);
        if let Some(here) = here {
            self.paint_pointer(&shown, play, here);
        }
    }

    /// How the last frame was mapped.
    pub(super) fn mapping(&self) -> Option<&Mapping> {
        self.mapping.as_ref()
    }

    pub(super) fn drop_drag(&mut self) {
        self.drag = None;
    }

    /// Zooms in on `point`.
    pub(super) fn close_in(&mut self, point: Point) {
        if let Some(mapping) = &self.mapping {
            self.view.close_in(mapping, point, CLOSE_IN);
        }
    }

    fn paint(&mut self, shown: &Shown, play: &PlayState, passing: Overlay, cards: &[Rect]) {
        let mut is_new = false;
        let labels = self.labels.get(play.version(), || {
            is_new = true;
            let mut settled = overlay::settled(play);
            self.under.paint(shown, settled.clone().without_labels());
            std::mem::take(settled.without_shapes())
        });
        if !is_new {
            self.under.repeat(shown);
        }
        if self.over.keep_off(cards) || is_new || passing != self.passing {
            let mut over = labels.clone();
            over.add(passing.clone());
            self.over.replace(shown, over);
            self.passing = passing;
        } else {
            self.over.repeat(shown);
        }
    }

    fn paint_pointer(&self, shown: &Shown, play: &PlayState, here: PointedAt) {
        let is_aiming = matches!(play.mode(), Mode::Selected(held) if held.aiming.is_some()) || play.tool().is_some();
        shown.painter.ctx().set_cursor_icon(match &self.drag {
            Some((Drag::Pieces { .. }, _)) => CursorIcon::Grabbing,
            _ if is_aiming => CursorIcon::Crosshair,
            None if here.pointer.piece.is_some() => CursorIcon::PointingHand,
            _ => CursorIcon::Default,
        });
        if let Some((Drag::Box, corner)) = &self.drag {
            let rect = Rect::from_two_pos(corner.position, here.position);
            let edge = Stroke::new(1.0, theme::TEXT);
            shown.painter.rect(rect, 2.0, theme::TEXT.gamma_multiply(0.1), edge, StrokeKind::Inside);
        }
    }
}
