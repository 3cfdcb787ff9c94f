//! The roll call's table: free tags, the marked area, and what a click or a drag means.

use battle::overlay::{Colour, Overlay, Pen, RingKind, RingStyle};
use battle::{Battle, Command, Whereabouts};
use egui::{PointerButton, Pos2, Rect, Role, Sense, Ui, Vec2, WidgetInfo};
use live::{Health, Picture};
use rules::{Kind, Piece, PieceId, Placement, Shape};
use selection::formation;
use tabletop::{Inches, Outline, Point, Sighting};
use vision::Warning;

use super::{RollCall, has_camera, remarks};
use crate::screens::armies::binding;
use crate::screens::armies::new_piece::NewPieceForm;
use crate::table::Shown;

/// The ring round a free tag, inside which a click means that tag.
const TAG_RING: Inches = Inches(0.8);

impl RollCall {
    pub(super) fn table(&mut self, ui: &mut Ui, battle: &Battle, picture: Option<&Picture>, health: &Health) {
        let shown = self.view.show(ui, battle, picture);
        self.drag_ring(ui, battle, &shown);
        self.mark_area(ui, battle, &shown);
        if let Some(pointer) = shown.click() {
            self.click(battle, picture, &shown, pointer);
        }
        battle.unbound_tags().iter().for_each(|tag| announce(ui, &shown, "Free", tag));
        battle.spare_tags().iter().for_each(|tag| announce(ui, &shown, "Spare", tag));
        let mut overlay = self.overlay(battle, health);
        if let Some((piece, at)) = self.dragged.and_then(|piece| battle.game().piece(piece)).zip(shown.pointer()) {
            let ring = Shape::Ring { centre: at, radius: battle::overlay::ring_radius(piece) };
            overlay.shape(&ring, Pen::dashed(Colour::MOVE, 2.4));
        }
        self.view.paint(&shown, &overlay);
    }

    /// A drag that starts on the ring of a piece with no tag moves that piece.
    fn drag_ring(&mut self, ui: &Ui, battle: &Battle, shown: &Shown) {
        if shown.response.drag_started_by(PointerButton::Primary) {
            let under =
                ui.input(|input| input.pointer.press_origin()).and_then(|from| piece_under(battle, shown, from));
            self.dragged = under.filter(|&piece| battle.tags().binding(piece).is_none());
        }
        let dropped = self.dragged.take_if(|_| shown.response.drag_stopped()).and_then(|it| battle.game().piece(it));
        if let Some((piece, at)) = dropped.zip(shown.pointer())
            && let Some(placement) = piece.placement
        {
            self.commands.push(Command::Pin { piece: piece.id, at: Placement::exact(at, placement.pose.heading) });
        }
    }

    /// Any other drag marks a new area, and binds at once if that holds just the tags that are wanted.
    fn mark_area(&mut self, ui: &Ui, battle: &Battle, shown: &Shown) {
        if shown.response.drag_started_by(PointerButton::Primary) && self.dragged.is_none() {
            self.corner = ui.input(|input| input.pointer.press_origin());
        }
        if let Some((from, to)) = self.corner.zip(shown.pointer_position()) {
            let rect = Rect::from_two_pos(from, to);
            let corners = [rect.left_bottom(), rect.right_bottom(), rect.right_top(), rect.left_top()];
            let on_table = corners.into_iter().map(|corner| shown.mapping.to_table(corner, Inches::ZERO));
            self.area = on_table.collect::<Option<_>>().map_or_else(|| self.area.clone(), Outline);
        }
        if shown.response.drag_stopped() && self.corner.take().is_some() {
            let free = binding::free_tags(battle, &self.area);
            if !free.is_empty() && free.len() == self.wanted(battle) {
                self.bind(battle, &free);
            } else if has_camera(battle) {
                let inspection = self.inspection.as_deref();
                self.remark = Some(remarks::boxed(battle, inspection, &self.area, free.len(), self.wanted(battle)));
            }
        }
    }

    fn click(&mut self, battle: &Battle, picture: Option<&Picture>, shown: &Shown, pointer: Pos2) {
        let gap = |at: Point| gap(shown, pointer, at);
        let tags = battle.unbound_tags().into_iter().filter(|tag| gap(tag.pose.at) <= TAG_RING.0);
        let tag = tags.min_by(|a, b| gap(a.pose.at).total_cmp(&gap(b.pose.at)));
        let unusable = || {
            let spare = battle.spare_tags().into_iter().find(|tag| gap(tag.pose.at) <= TAG_RING.0);
            let inspection = self.inspection.as_deref().filter(|inspection| inspection.placed.is_some());
            let half_read = || remarks::half_read_tag(inspection?, shown.mapping.screen_to_pixel(pointer));
            spare.map(|tag| remarks::spare_tag(tag.id)).or_else(half_read)
        };
        if let (None, Some(remark)) = (tag, unusable()) {
            self.remark = Some(remark);
            return;
        }
        match (tag, shown.pointer()) {
            (Some(tag), _) if self.form.is_none() && self.wanted(battle) > 0 => self.bind(battle, &[tag]),
            (Some(tag), _) => {
                let last = self.form.as_ref().or(self.last_form.as_ref());
                self.form = Some(NewPieceForm::new(battle, tag.id, last));
            }
            (None, Some(at)) if !self.selected.is_empty() => {
                let is_one_figure = matches!(self.chosen(battle)[..], [piece] if piece.kind == Kind::Figure);
                let feet = |picture| live::feet_at(battle, picture, shown.mapping.screen_to_pixel(pointer));
                self.place(battle, picture.filter(|_| is_one_figure).and_then(feet).unwrap_or(at));
            }
            (None, _) => {
                self.selected = Vec::from_iter(piece_under(battle, shown, pointer));
                if self.selected.is_empty() && has_camera(battle) {
                    self.remark = Some(remarks::nothing_there(self.inspection.as_deref()));
                }
            }
        }
    }

    /// Puts those of the selection that no tag places at `at`.
    fn place(&mut self, battle: &Battle, at: Point) {
        let mut unseen = self.chosen(battle);
        unseen
            .retain(|piece| battle.whereabouts(piece.id) != Whereabouts::Seen || battle.is_followed_by_looks(piece.id));
        if let [piece] = unseen[..]
            && let Some(placement) = piece.placement
        {
            self.commands.push(Command::Pin { piece: piece.id, at: Placement::exact(at, placement.pose.heading) });
        } else if !unseen.is_empty() {
            self.remark = remarks::placed_by_hand(battle, self.inspection.as_deref(), unseen.len());
            let pieces: Vec<_> = unseen.iter().map(|piece| piece.id).collect();
            self.commands.push(Command::Deploy(formation::around(battle.game(), &pieces, at)));
        }
        self.select_next(battle);
    }

    fn overlay(&self, battle: &Battle, health: &Health) -> Overlay {
        let ring_style = |piece: &Piece| RingStyle {
            trace: RingKind::of(battle, piece.id, has_camera(battle)),
            recedes: false,
            dim: false,
            selected: self.selected.contains(&piece.id),
        };
        let mut overlay = Overlay::of(battle.game(), battle.referee(), ring_style);
        for piece in self.chosen(battle) {
            overlay.name(battle.game(), piece);
        }
        let is_marking = has_camera(battle) && (self.wanted(battle) > 0 || self.corner.is_some());
        if is_marking {
            overlay.shape(&Shape::Area(self.area.clone()), Pen::dashed(Colour::ACCENT, 2.4).filled(0.12));
        }
        for tag in battle.unbound_tags() {
            let is_meant = match &self.form {
                Some(form) => form.tag == tag.id,
                None => is_marking && self.area.contains(tag.pose.at),
            };
            overlay.shape(
                &ring(&tag, TAG_RING),
                Pen::solid(if is_meant { Colour::ACCENT } else { Colour::MOVE }, 2.0).filled(0.25),
            );
            if is_meant {
                overlay.label(tag.pose.at, &tag.id.to_string(), Colour::ACCENT);
            }
        }
        if let spares @ [_, ..] = &battle.spare_tags()[..] {
            let middle = Outline(spares.iter().map(|tag| tag.pose.at).collect()).centre();
            overlay.label(middle, "Spare tags", Colour::GREY);
        }
        for tag in battle.sightings().filter(|tag| health.warnings.contains(&Warning::Duplicate { id: tag.id })) {
            overlay.shape(&ring(tag, TAG_RING * 1.8), Pen::solid(Colour::BAD, 3.0));
            overlay.label(tag.pose.at, &format!("{} is on the table twice", tag.id), Colour::BAD);
        }
        overlay
    }
}

/// How many inches the pointer is from a point.
fn gap(shown: &Shown, pointer: Pos2, at: Point) -> f64 {
    shown.mapping.to_table(pointer, at.z).map_or(f64::INFINITY, |it| it.distance(at).0)
}

fn piece_under(battle: &Battle, shown: &Shown, pointer: Pos2) -> Option<PieceId> {
    let is_hit = |piece: &&Piece| {
        let radius = battle::overlay::ring_radius(piece);
        piece.aboard.is_none() && piece.at().is_some_and(|at| gap(shown, pointer, at) <= radius.0)
    };
    battle.game().pieces().find(is_hit).map(|piece| piece.id)
}

/// Tells screen readers where a tag of this `kind` is.
fn announce(ui: &Ui, shown: &Shown, kind: &str, tag: &Sighting) {
    if let Some((centre, inch)) = shown.mapping.to_screen(tag.pose.at).zip(shown.mapping.inch_at(tag.pose.at)) {
        let rect = Rect::from_center_size(centre, Vec2::splat(2.0 * inch * TAG_RING.0 as f32));
        let spot = ui.interact(rect, shown.response.id.with(tag.id), Sense::hover());
        spot.widget_info(|| WidgetInfo::labeled(Role::Mark, true, format!("{kind} tag {}", tag.id)));
    }
}

fn ring(tag: &Sighting, radius: Inches) -> Shape {
    Shape::Ring { centre: tag.pose.at, radius }
}
