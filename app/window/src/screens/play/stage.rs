//! The table in the middle of the play screen: its picture, its overlay and the pointer on it.

use battle::overlay::Overlay;
use egui::{CursorIcon, PointerButton, Rect, Stroke, StrokeKind, Ui};

use tabletop::Point;

use super::cards::Drafts;
use super::clicks;
use super::desk::{Desk, Looks};
use super::drags::{Drag, Reached};
use super::memo::Memo;
use super::mode::Mode;
use super::panels::Panel;
use super::pointer::{Announced, Handles, Pointer};
use super::scene::{self, Preview};
use super::tools::{Kit, Tool};
use crate::table::{Backdrop, Mapping, Painting, Shown, TableView};
use crate::theme;

/// All that the settled part of the overlay depends on.
type SceneKey = (u64, Mode, Option<Tool>, Option<Panel>, Looks, bool);

#[derive(Default)]
pub(super) struct Stage {
    pub(super) view: TableView,
    /// The settled part's shapes, which are most of the work and stay as they are while the pointer moves.
    under: Painting,
    /// What follows the pointer, and every label, since labels must make room for each other.
    over: Painting,
    /// How the last frame was mapped.
    mapping: Option<Mapping>,
    handles: Memo<(u64, Mapping), Handles>,
    /// The settled part's labels.
    labels: Memo<SceneKey, Overlay>,
    /// What was last drawn over the settled part.
    passing: Overlay,
    preview: Preview,
    drag: Option<Drag>,
}

/// What the stage shows, and the state that clicks on it change.
pub(super) struct Props<'a> {
    /// The last transaction, as far as it has played out.
    pub(super) moment: Overlay,
    pub(super) kit: &'a mut Kit,
    pub(super) drafts: &'a mut Drafts,
}

impl Stage {
    pub(super) fn show(&mut self, ui: &mut Ui, desk: &Desk<'_>, props: Props<'_>) {
        let Props { moment: mut passing, kit, drafts } = props;
        let revision = desk.battle.revision();
        let announced = self.mapping.as_ref().map_or_else(Announced::default, |mapping| {
            self.handles.get((revision, mapping.clone()), || Handles::new(desk.game, mapping)).announce(ui, desk)
        });
        let picture = desk.watch.picture.as_ref().filter(|_| !desk.looks.map);
        let shown = self.view.show(ui, Backdrop::of(picture, desk.game.settings().table));
        let mapping = match self.mapping.take().filter(|last| last.is_like(&shown.mapping)) {
            Some(last) => last,
            None => {
                ui.ctx().request_repaint();
                shown.mapping.clone()
            }
        };
        let handles = self.handles.get((revision, mapping.clone()), || Handles::new(desk.game, &mapping));
        self.mapping = Some(mapping);

        // The picture steps back a little while something is in hand, so that the marks on it stand out.
        if *desk.mode != Mode::Rest || desk.battle.pending().is_some() {
            shown.painter.rect_filled(shown.response.rect, 0.0, theme::BACKDROP.gamma_multiply(0.22));
        }
        let shift = ui.input(|input| input.modifiers.shift);
        let reached = shown.pointer_position().map(|position| Reached {
            position,
            pointer: handles.at(desk.game, position),
            shift,
        });
        let pointed = |piece| Pointer {
            piece: Some(piece),
            spot: desk.game.piece(piece).and_then(rules::Piece::at),
            ..Pointer::default()
        };
        let pointer =
            announced.focused.map(pointed).or(reached.as_ref().map(|reached| reached.pointer)).unwrap_or_default();
        let clicked = reached.as_ref().filter(|_| shown.response.clicked_by(PointerButton::Primary));
        if let Some(at) = announced.pressed.map(pointed).or(clicked.map(|reached| reached.pointer)) {
            clicks::click(desk, &at, shift, kit, drafts);
        }
        follow_drag(&mut self.drag, &shown, desk, handles, reached.as_ref(), kit);

        match self.drag.as_ref().zip(reached.as_ref()) {
            Some((drag, reached)) => drag.draw(&mut passing, desk, reached, kit),
            None => {
                scene::live(&mut passing, desk, &pointer, &mut self.preview);
                kit.draw(&mut passing, desk, &pointer);
                drafts.draw(&mut passing, desk);
            }
        }
        self.paint(&shown, desk, passing);
        self.dress_pointer(&shown, desk, reached.as_ref());
    }

    pub(super) fn drop_drag(&mut self) {
        self.drag = None;
    }

    /// Zooms in on `point`.
    pub(super) fn close_in(&mut self, point: Point) {
        if let Some(mapping) = &self.mapping {
            self.view.close_in(mapping, point, 6.0);
        }
    }

    fn paint(&mut self, shown: &Shown, desk: &Desk<'_>, passing: Overlay) {
        let key = (desk.battle.revision(), desk.mode.clone(), desk.tool, desk.panel, desk.looks, desk.is_on_map());
        let is_new = !self.labels.holds(&key);
        let labels = self.labels.get(key, || {
            let mut settled = scene::settled(desk);
            self.under.paint(shown, settled.clone().without_labels());
            std::mem::take(settled.without_shapes())
        });
        if !is_new {
            self.under.repeat(shown);
        }
        if is_new || passing != self.passing {
            let mut over = labels.clone();
            over.add(passing.clone());
            self.over.replace(shown, over);
            self.passing = passing;
        } else {
            self.over.repeat(shown);
        }
    }

    fn dress_pointer(&self, shown: &Shown, desk: &Desk<'_>, reached: Option<&Reached>) {
        let Some(reached) = reached else { return };
        let is_aiming = matches!(desk.mode, Mode::Selected(held) if held.intent.is_some()) || desk.tool.is_some();
        shown.painter.ctx().set_cursor_icon(match &self.drag {
            Some(Drag::Pieces { .. }) => CursorIcon::Grabbing,
            _ if is_aiming => CursorIcon::Crosshair,
            None if reached.pointer.piece.is_some() => CursorIcon::PointingHand,
            _ => CursorIcon::Default,
        });
        if let Some(Drag::Box(corner)) = self.drag {
            let (rect, edge) = (Rect::from_two_pos(corner, reached.position), Stroke::new(1.0, theme::ACCENT));
            shown.painter.rect(rect, 2.0, theme::ACCENT.gamma_multiply(0.1), edge, StrokeKind::Inside);
        }
    }
}

fn follow_drag(
    drag: &mut Option<Drag>,
    Shown { response, .. }: &Shown,
    desk: &Desk<'_>,
    handles: &Handles,
    reached: Option<&Reached>,
    kit: &mut Kit,
) {
    if response.drag_started_by(PointerButton::Primary) {
        let origin = response.ctx.input(|input| input.pointer.press_origin());
        *drag = origin.and_then(|origin| Drag::start(desk, origin, handles.at(desk.game, origin)));
    }
    let over = drag.take_if(|_| !response.dragged());
    // Letting go outside the table's view is a change of mind.
    if let (Some(over), Some(reached)) = (over, reached.filter(|reached| response.rect.contains(reached.position))) {
        over.finish(desk, handles, reached, kit);
    }
}
