//! The roll call's panel.

use battle::{Battle, Command};
use egui::{Button, Label, Sides, Ui};
use live::{Health, Picture};
use rules::{Kind, Mount, Piece};
use selection::formation::{self, PieceGroup};
use selection::words;

use super::{RollCall, has_camera};
use crate::portraits::Portraits;
use crate::screens::armies::binding::{self, TagStatus};
use crate::{forms, theme, widgets};

impl RollCall {
    pub(super) fn list(
        &mut self,
        ui: &mut Ui,
        portraits: &mut Portraits,
        battle: &Battle,
        picture: Option<&Picture>,
        health: &Health,
    ) {
        let groups = formation::groups(battle.game().pieces());
        self.summary(ui, battle, &groups);
        health.troubling().for_each(|warning| forms::warning(ui, warning));
        for group in &groups {
            let is_open = group.members.iter().any(|piece| self.selected.contains(&piece.id));
            let card = |ui: &mut Ui| {
                self.group_line(ui, battle, group);
                if is_open {
                    self.instructions(ui, battle);
                } else if group.members.iter().any(|piece| battle.tags().binding(piece.id).is_some()) {
                    ui.horizontal_wrapped(|ui| {
                        for piece in &group.members {
                            portraits.show(ui, battle, picture, piece.id, 44.0);
                        }
                    });
                }
                let is_shown = |piece: &&&Piece| is_open || binding::status(battle, piece).cause.is_some();
                for piece in group.members.iter().filter(is_shown) {
                    ui.horizontal(|ui| {
                        if is_open {
                            portraits.show(ui, battle, picture, piece.id, 40.0);
                        }
                        self.member(ui, battle, piece);
                    });
                    if let Some(cause) = binding::status(battle, piece).cause {
                        widgets::note(ui, cause);
                    }
                }
            };
            let card = ui.push_id(group.members.first().map(|piece| piece.id), |ui| forms::card(ui, is_open, card));
            if is_open && self.scrolled_to != self.selected && self.selected.iter().all(|id| group.ids().contains(id)) {
                card.response.scroll_to_me(None);
                self.scrolled_to.clone_from(&self.selected);
            }
        }
    }

    fn summary(&mut self, ui: &mut Ui, battle: &Battle, groups: &[PieceGroup<'_>]) {
        let pieces: Vec<&Piece> = groups.iter().flat_map(|group| group.members.iter().copied()).collect();
        let placed = pieces.iter().filter(|piece| piece.placement.is_some()).count();
        let heading = |ui: &mut Ui| ui.label(theme::heading(format!("{placed} of {} on the table", pieces.len())));
        // Orders are undone on the play screen, which says what to stand back up.
        let can_undo = battle.undoable().is_some_and(|last| last.origin == battle::Origin::Edit) && !pieces.is_empty();
        if Sides::new().show(ui, heading, |ui| ui.add_enabled(can_undo, Button::new("Undo"))).1.clicked() {
            self.commands.push(Command::Undo);
        }
        if has_camera(battle) {
            let is_seen = |piece: &&&Piece| {
                battle.tags().binding(piece.id).is_some() && binding::status(battle, piece).cause.is_none()
            };
            let (seen, free) =
                (pieces.iter().filter(is_seen).count(), words::counted(battle.unbound_tags().len(), "free tag"));
            widgets::note(
                ui,
                format!("{seen} seen, {free}. Pick a squad to give it tags, or click a free tag to say what it is."),
            );
        } else {
            widgets::note(ui, "Pick a squad, and click where it stands.");
        }
        if placed < pieces.len() && ui.button("Line up the rest along their edges").clicked() {
            self.commands.push(Command::Deploy(formation::line_up(battle.game())));
            self.selected.clear();
        }
    }

    fn group_line(&mut self, ui: &mut Ui, battle: &Battle, group: &PieceGroup<'_>) {
        let ids = group.ids();
        let statuses: Vec<TagStatus> = group.members.iter().map(|piece| binding::status(battle, piece)).collect();
        let known = statuses.iter().filter(|status| status.is_known).count();
        let colour = match known {
            0 => theme::LINE,
            _ if known == ids.len() && statuses.iter().all(|status| status.cause.is_none()) => theme::GOOD,
            _ => theme::WARN,
        };
        let is_selected = self.selected == ids;
        let name = |ui: &mut Ui| {
            widgets::emblem(ui, battle.game(), group.members.first().and_then(|piece| piece.side));
            ui.add(Button::selectable(is_selected, theme::strong(group.name)).frame_when_inactive(true).truncate())
        };
        let count = |ui: &mut Ui| {
            widgets::light(ui, colour);
            ui.label(theme::muted(format!("{known} of {}", ids.len())));
        };
        if Sides::new().height(30.0).shrink_left().show(ui, name, count).0.clicked() {
            self.selected = if is_selected { Vec::new() } else { ids };
        }
    }

    /// Says how to give the selection tags or a place, with the choices that bear on that.
    fn instructions(&mut self, ui: &mut Ui, battle: &Battle) {
        if !has_camera(battle) {
            return widgets::note(ui, "Click where on the map.");
        }
        let (chosen, wanted) = (self.chosen(battle), self.wanted(battle));
        let free = binding::free_tags(battle, &self.area);
        let how = match wanted {
            0 => "All have tags. To replace one, pick the piece and click its new tag.",
            1 => "Click its tag in the picture. With no tag, click where it stands.",
            _ => {
                "Stand them in a row in the marked area, or drag a box round them. \
                  With no tags, click where they stand."
            }
        };
        widgets::note(ui, how);
        if (1..=wanted).contains(&free.len()) {
            let label = if free.len() == 1 {
                "Bind 1 tag".to_owned()
            } else {
                format!("Bind {} tags, left to right", free.len())
            };
            if widgets::primary(ui, &label).clicked() {
                self.bind(battle, &free);
            }
        } else if wanted > 0 && !free.is_empty() {
            forms::warning(ui, format!("The area holds {} free tags, for {wanted}. Mark a smaller one.", free.len()));
        }
        if chosen.len() > 1 {
            ui.checkbox(&mut self.shares, "One tag for the whole squad");
        }
        if chosen.iter().any(|piece| piece.kind == Kind::Figure) {
            widgets::note(ui, "Each figure's tag is");
            if widgets::pick(ui, &mut self.mount, Mount::ALL) {
                self.remount(battle, &chosen);
            }
        }
    }

    /// Ties pieces to the tags that they have, at the mount that is now chosen.
    fn remount(&mut self, battle: &Battle, pieces: &[&Piece]) {
        let tags: Vec<_> = pieces.iter().map(|piece| battle.tags().binding(piece.id).map(|old| old.tag)).collect();
        let bindings = match tags[..] {
            [Some(tag), _, ..] if tags.iter().all(|other| *other == Some(tag)) => {
                binding::shared(battle, pieces, tag, self.mount)
            }
            _ => pieces.iter().zip(tags).filter_map(|(piece, tag)| Some(battle.tie(piece, tag?, self.mount))).collect(),
        };
        self.commands.push(Command::Bind(bindings));
    }

    fn member(&mut self, ui: &mut Ui, battle: &Battle, piece: &Piece) {
        let status = binding::status(battle, piece);
        let name =
            |ui: &mut Ui| ui.add(Button::selectable(self.selected == [piece.id], &piece.name).truncate()).clicked();
        let state = |ui: &mut Ui| {
            let has_tag = battle.tags().binding(piece.id).is_some();
            let unbinds =
                has_tag && widgets::icon_button(ui, "×", &format!("Take the tag from {}", piece.name)).clicked();
            let colour = if status.cause.is_some() { theme::WARN } else { theme::MUTED };
            ui.add(Label::new(theme::muted(&status.words).color(colour)));
            unbinds
        };
        let (picks, unbinds) = Sides::new().height(30.0).shrink_left().show(ui, name, state);
        if picks {
            self.selected = vec![piece.id];
        }
        if unbinds {
            self.commands.push(Command::Unbind(piece.id));
        }
    }
}
