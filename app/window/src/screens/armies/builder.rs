//! The army builder. It knows a ruleset only through its catalogue and its prices.

use battle::ArmyFile;
use egui::{AtomExt, Button, CentralPanel, DragValue, Panel, ScrollArea, Sides, Ui};
use rules::{Appraisal, Army, Design, Game, Kind, Listing, Recruit, Referee, Refusal};
use selection::words;
use text::Key;

use crate::unit_editor::{self, grouped};
use crate::{forms, theme, widgets};

/// The most pieces in one line of an army.
const MOST_IN_LINE: u32 = 500;
const SQUADS: [&str; 8] = ["Alpha", "Bravo", "Charlie", "Delta", "Echo", "Foxtrot", "Golf", "Hotel"];

/// An army that is being built.
pub(super) struct Builder {
    pub(super) army: Army,
    /// The file that it came from.
    pub(super) opened: Option<ArmyFile>,
    selected: usize,
    search: String,
}

impl Builder {
    pub(super) fn new(army: Army, opened: Option<ArmyFile>) -> Self {
        Self { army, opened, selected: 0, search: String::new() }
    }

    /// The army, with a name even if none was typed, and with its unit of length.
    pub(super) fn finished(&self, referee: &Referee) -> Army {
        let mut army = self.army.clone();
        army.name = Some(army.name.trim()).filter(|name| !name.is_empty()).unwrap_or("Unnamed army").to_owned();
        referee.name_army_unit(&mut army);
        army
    }

    pub(super) fn show(&mut self, ui: &mut Ui, referee: &Referee, game: &Game) {
        Panel::left("units")
            .resizable(false)
            .exact_size(290.0)
            .frame(theme::bar())
            .show(ui, |ui| self.units(ui, referee));
        Panel::right("outfit").resizable(false).exact_size(380.0).frame(theme::bar()).show(ui, |ui| {
            ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                ui.push_id(self.selected, |ui| unit_editor::show(ui, referee, &mut self.army, self.selected));
            });
        });
        CentralPanel::default().frame(theme::page().inner_margin(16)).show(ui, |ui| {
            let appraisal = referee.appraise(&self.army);
            forms::text_row(ui, "Army name", "", &mut self.army.name);
            self.total(ui, &appraisal, game);
            ui.separator();
            ScrollArea::vertical().auto_shrink(false).show(ui, |ui| self.lines(ui, referee));
        });
    }

    /// The catalogue's units; a click recruits one.
    fn units(&mut self, ui: &mut Ui, referee: &Referee) {
        widgets::section(ui, "Add a unit");
        widgets::text_box(ui, "Search units", "Search", &mut self.search, f32::INFINITY);
        let catalogue = referee.catalogue();
        if ui.button("Custom unit").on_hover_text("Anything at all, with a name and dice that you type").clicked() {
            self.recruit(Recruit::new("Custom unit", catalogue.starter.clone()));
        }
        let search = self.search.trim().to_lowercase();
        let is_found = |unit: &&Listing| format!("{} {}", unit.name, unit.group).to_lowercase().contains(&search);
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            for (group, units) in grouped(catalogue.units.iter().filter(is_found)) {
                widgets::note(ui, group);
                for unit in units {
                    if unit_editor::listing(ui, unit).clicked() {
                        let armed = (unit.key == catalogue.starter.unit).then(|| catalogue.starter.clone());
                        self.recruit(Recruit::new(&unit.name, armed.unwrap_or_else(|| Design::new(&unit.key, &[]))));
                    }
                }
            }
        });
    }

    fn recruit(&mut self, mut recruit: Recruit) {
        let is_free = |name: &String| self.army.units.iter().all(|unit| Key::new(&unit.name) != Key::new(name));
        let lettered = ('B'..='Z').map(|letter| format!("{} {letter}", recruit.name));
        if let Some(name) = std::iter::once(recruit.name.clone()).chain(lettered).find(is_free) {
            recruit.name = name;
        }
        self.selected = self.army.units.len();
        self.army.units.push(recruit);
    }

    fn total(&self, ui: &mut Ui, appraisal: &Result<Appraisal, Refusal>, game: &Game) {
        let appraisal = match appraisal {
            Ok(appraisal) => appraisal,
            Err(refusal) => return forms::problem(ui, refusal),
        };
        let total = match self.army.limit {
            Some(limit) => format!("{} of {}", appraisal.cost, words::points(limit.into())),
            None => words::points(appraisal.cost),
        };
        ui.heading(total);
        ScrollArea::vertical().id_salt("objections").max_height(110.0).show(ui, |ui| {
            for objection in &appraisal.objections {
                forms::warning(ui, words::objection(game, objection));
            }
        });
        if !appraisal.objections.is_empty() {
            widgets::note(ui, "Warnings never stop you from fielding an army.");
        }
    }

    fn lines(&mut self, ui: &mut Ui, referee: &Referee) {
        if self.army.units.is_empty() {
            widgets::note(ui, "Nobody has joined yet. Click a unit on the left.");
        }
        let is_free = |name: &&str| self.army.units.iter().all(|unit| unit.squad.as_deref() != Some(name));
        let (free_squad, mut removed) = (SQUADS.into_iter().find(is_free), None);
        for (index, unit) in self.army.units.iter_mut().enumerate() {
            let is_selected = self.selected == index;
            match ui.push_id(index, |ui| forms::card(ui, is_selected, |ui| line(ui, referee, unit, is_selected))).inner
            {
                Some(Edit::Select) => self.selected = index,
                Some(Edit::FormSquad) => unit.squad = Some(free_squad.unwrap_or(&unit.name).to_owned()),
                Some(Edit::Remove) => removed = Some(index),
                None => {}
            }
        }
        if let Some(index) = removed {
            let gone = self.army.units.remove(index);
            unit_editor::rename_carrier(&mut self.army, &gone.name, None);
            self.selected = self.selected.min(self.army.units.len().saturating_sub(1));
        }
    }
}

enum Edit {
    Select,
    /// One figure has become several.
    FormSquad,
    Remove,
}

fn line(ui: &mut Ui, referee: &Referee, unit: &mut Recruit, is_selected: bool) -> Option<Edit> {
    let price = referee.price(&unit.design);
    let cost = price.as_ref().map(|line| words::points(line.each * unit.count)).unwrap_or_default();
    let (mut edit, mut removed) = (None, false);
    let name = |ui: &mut Ui| {
        let title = if unit.count > 1 { format!("{} × {}", unit.count, unit.name) } else { unit.name.clone() };
        let about = theme::muted(unit_editor::described(referee.catalogue(), &unit.design));
        let button = Button::new((theme::strong(title), about.atom_shrink(true), egui::Atom::grow()))
            .frame(false)
            .gap(10.0)
            .truncate();
        ui.add(button.min_size(egui::vec2(ui.available_width(), 30.0))).accessible_name(format!("Edit {}", unit.name))
    };
    let end = |ui: &mut Ui| {
        removed = widgets::icon_button(ui, "×", &format!("Remove {}", unit.name)).clicked();
        ui.label(cost);
    };
    if Sides::new().shrink_left().truncate().show(ui, name, end).0.clicked() {
        edit = Some(Edit::Select);
    }
    if is_selected {
        let before = unit.count;
        ui.horizontal(|ui| {
            let count = DragValue::new(&mut unit.count).range(1..=MOST_IN_LINE).speed(0.1).prefix("× ");
            ui.add(count).accessible_name(format!("Number of {}", unit.name));
            for (label, more) in [("One more", 1), ("Five more like this", 5)] {
                if ui.button(label).clicked() {
                    unit.count = (unit.count + more).min(MOST_IN_LINE);
                }
            }
        });
        let is_figure = unit_editor::kind_of(referee.catalogue(), &unit.design) == Some(Kind::Figure);
        if before == 1 && unit.count > 1 && unit.squad.is_none() && is_figure {
            edit = Some(Edit::FormSquad);
        }
    }
    removed.then_some(Edit::Remove).or(edit)
}
