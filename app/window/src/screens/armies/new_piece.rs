//! Giving one tag that the camera sees a side, a unit and a weapon.

use battle::{Battle, Command};
use egui::Ui;
use rules::{Design, Listing, Mount, PieceId, SideId};
use tabletop::TagId;

use crate::unit_editor;
use crate::{forms, theme, widgets};

/// A piece that is being made up for a tag.
pub(super) struct NewPieceForm {
    pub(super) tag: TagId,
    name: String,
    side: Option<SideId>,
    design: Design,
}

/// How the form was left.
pub(super) enum FormEnd {
    /// Add the piece, which will have this id.
    Add(PieceId, Box<Command>),
    Cancel,
}

impl NewPieceForm {
    /// Starts from the `last` form, since the next tag is usually another of the same.
    pub(super) fn new(battle: &Battle, tag: TagId, last: Option<&Self>) -> Self {
        let game = battle.game();
        let side = last.map_or(game.turn().side.or(game.sides().next().map(|(id, _)| id)), |last| last.side);
        let design = last.map_or(&battle.referee().catalogue().starter, |last| &last.design).clone();
        Self { tag, name: String::new(), side, design }
    }

    pub(super) fn show(&mut self, ui: &mut Ui, battle: &Battle, mount: Mount) -> Option<FormEnd> {
        let (game, referee) = (battle.game(), battle.referee());
        let units = &referee.catalogue().units;
        ui.label(theme::heading(format!("Who has tag {}?", self.tag)));
        let sides = game.sides().map(|(id, side)| (Some(id), side.name.as_str()));
        widgets::pick(ui, &mut self.side, sides.chain([(None, "Neutral")]));
        let unit = Listing::name_in(units, &self.design.unit);
        let usual_name = format!("{unit} {}", self.tag);
        forms::text_row(ui, "Name", &usual_name, &mut self.name);
        forms::row(ui, "Unit", |ui| {
            ui.label(&unit);
            if let Some(listing) = unit_editor::menu(ui, "Change the unit", units.iter()) {
                self.design = Design::new(&listing.key, &[]);
            }
        });
        let name = if self.name.trim().is_empty() { &usual_name } else { &self.name };
        let piece = referee.recruit(game, name, self.side, self.design.clone()).ok();
        let outcome = ui.horizontal(|ui| {
            let add = ui.add_enabled(piece.is_some(), widgets::primary_button("Add to the battle")).clicked();
            let cancel = ui.button("Cancel").clicked().then_some(FormEnd::Cancel);
            let (Some(piece), true) = (piece, add) else { return cancel };
            let tag = Some((self.tag, mount));
            let recruit = Command::Recruit { name: name.clone(), side: self.side, design: self.design.clone(), tag };
            Some(FormEnd::Add(piece.id, recruit.into()))
        });
        ui.separator();
        unit_editor::design(ui, referee, &mut self.design);
        outcome.inner
    }
}
