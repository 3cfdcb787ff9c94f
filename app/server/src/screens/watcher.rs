//! The screen that all watchers of one shape share. Their pages scale it to fit.

use std::sync::Arc;
use std::time::Instant;

use battle::overlay::LabelLayout;
use emath::{Pos2, Rect, Vec2, vec2};
use selection::overlay::{StillKey, still_key};
use selection::{DisplayOptions, Mapping, PanZoom, Surface, WatchState, WatchView};

use super::{Context, table};
use crate::html;
use crate::protocol::{Look, View};

/// Of text and lines: large enough for a TV across the room, or a phone at arm's length.
const SCALE: f32 = 1.15;

pub(super) struct Watcher {
    size: Vec2,
    state: WatchState,
    layout: LabelLayout,
    /// What the last view was made from.
    shown: Option<(StillKey, Surface)>,
    pub(super) last_updated: Instant,
}

impl Watcher {
    /// The table's part of a wide page, and of a tall one.
    pub(super) const SIZES: [Vec2; 2] = [vec2(1280.0, 620.0), vec2(540.0, 760.0)];

    pub(super) fn new(size: Vec2, context: &Context<'_>) -> Self {
        let state = WatchState::new(Arc::clone(&context.battle));
        Self { size, state, layout: LabelLayout::default(), shown: None, last_updated: Instant::now() }
    }

    /// Catches up with the battle, and gives the view if it may have changed.
    pub(super) fn view(&mut self, context: &Context<'_>) -> Option<View> {
        let options = DisplayOptions { map: false, ..context.options };
        self.state.update(Arc::clone(&context.battle), context.camera.clone(), options, context.opened.elapsed());
        self.last_updated = Instant::now();
        let (play, surface) = (self.state.play(), table::surface(context, false));
        let source = Some((still_key(play), surface.clone()));
        if std::mem::replace(&mut self.shown, source) == self.shown {
            return None;
        }
        let (view, rect) = (self.state.view(), Rect::from_min_size(Pos2::ZERO, self.size));
        let pan_zoom = PanZoom::default().close_up(&surface, rect, &view.focus, WatchView::FOCUS_SHARE);
        let mapping = Mapping::new(surface.clone(), pan_zoom, rect);
        let mut parts = html::watcher(context.battle.game(), &view);
        parts.insert("overlay", table::overlay(context, play, (&surface, &mapping), SCALE, &mut self.layout));
        Some(View {
            story: context.battle.story_version(),
            look: Look::new(self.size, pan_zoom),
            picture: table::picture(&surface, &mapping),
            called: false,
            parts,
        })
    }
}
