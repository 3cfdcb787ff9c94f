//! The army builder. It knows a ruleset only through its catalogue and its prices.

mod cards;
mod warnings;

use battle::ArmyFile;
use egui::{AtomExt, Button, CentralPanel, DragValue, Panel, ScrollArea, Sides, Ui};
use rules::{Appraisal, Army, Design, Game, Kind, Listing, Recruit, Referee, Refusal};
use selection::words;

use self::cards::CardPrinter;
use self::warnings::Warnings;
use crate::shell::Shell;
use crate::unit_editor::{self, grouped};
use crate::{forms, theme, widgets};

/// The most pieces in one line of an army.
const MOST_IN_LINE: u32 = 500;

/// An army that is being built.
pub(super) struct Builder {
    pub(super) army: Army,
    /// The file that it came from.
    pub(super) opened: Option<ArmyFile>,
    selected: usize,
    search: String,
    warnings: Warnings,
    cards: CardPrinter,
}

impl Builder {
    pub(super) fn new(army: Army, opened: Option<ArmyFile>) -> Self {
        Self {
            army,
            opened,
            selected: 0,
            search: String::new(),
            warnings: Warnings::default(),
            cards: CardPrinter::default(),
        }
    }

    /// The army, with a name even if none was typed, and with its unit of length.
    pub(super) fn finished(&self, referee: &Referee) -> Army {
        let mut army = self.army.clone();
        army.name = Some(army.name.trim()).filter(|name| !name.is_empty()).unwrap_or("Unnamed army").to_owned();
        referee.name_army_unit(&mut army);
        army
    }

    pub(super) fn show(&mut self, ui: &mut Ui, shell: &mut Shell, referee: &Referee, game: &Game) {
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
            ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                self.lines(ui, referee);
                if appraisal.is_ok() && !self.army.units.is_empty() {
                    self.cards.show(ui, shell, referee, &self.finished(referee));
                }
                let notes = self.army.all_notes();
                if !notes.is_empty() {
                    widgets::section(ui, "Notes: these are for the players to apply");
                }
                notes.iter().for_each(|note| widgets::note(ui, note));
            });
        });
    }

    /// The catalogue's units; a click recruits one.
    fn units(&mut self, ui: &mut Ui, referee: &Referee) {
        widgets::section(ui, "Add a unit");
        widgets::text_box(ui, "Search units", "Search", &mut self.search, f32::INFINITY);
        let catalogue = referee.catalogue();
        if ui
            .button("Custom unit")
            .on_hover_text("Anything at all, with a name, a size and dice that you type")
            .clicked()
        {
            self.recruit(Recruit::new(unit_editor::CUSTOM_NAME, catalogue.custom.clone()));
        }
        let is_found = |unit: &&Listing| widgets::is_found(&self.search, &format!("{} {}", unit.name, unit.group));
        let groups = grouped(catalogue.units.iter().filter(is_found), |unit| &unit.group);
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            for (group, units) in groups {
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
        recruit.name = self.army.free_name(&recruit.name);
        self.selected = self.army.units.len();
        self.army.units.push(recruit);
    }

    fn total(&mut self, ui: &mut Ui, appraisal: &Result<Appraisal, Refusal>, game: &Game) {
        let appraisal = match appraisal {
            Ok(appraisal) => appraisal,
            Err(refusal) => return forms::problem(ui, refusal),
        };
        let total = match self.army.limit {
            Some(limit) => format!("{} of {}", appraisal.cost, words::points(limit.into())),
            None => words::points(appraisal.cost),
        };
        ui.heading(total);
        if let Some(mended) = self.warnings.show(ui, game, &self.army, &appraisal.objections) {
            self.replace(mended);
        }
    }

    fn replace(&mut self, army: Army) {
        self.selected = self.selected.min(army.units.len().saturating_sub(1));
        self.army = army;
    }

    fn lines(&mut self, ui: &mut Ui, referee: &Referee) {
        if self.army.units.is_empty() {
            widgets::note(ui, "Nobody has joined yet. Click a unit on the left.");
        }
        let mut edit = None;
        for (index, unit) in self.army.units.iter_mut().enumerate() {
            let is_selected = self.selected == index;
            let card = |ui: &mut Ui| forms::card(ui, is_selected, |ui| line(ui, referee, unit, is_selected));
            edit = ui.push_id(index, card).inner.map(|edit| (index, edit)).or(edit);
        }
        match edit {
            Some((index, Edit::Select)) => self.selected = index,
            Some((index, Edit::JoinUp)) => self.army.units[index].squad = Some(self.army.free_squad_name()),
            Some((index, Edit::MakeSquad)) => self.replace(referee.with_squad(&self.army, index)),
            Some((index, Edit::Remove)) => self.replace(self.army.without(index)),
            None => {}
        }
    }
}

enum Edit {
    Select,
    /// One figure has become several.
    JoinUp,
    MakeSquad,
    Remove,
}

fn line(ui: &mut Ui, referee: &Referee, unit: &mut Recruit, is_selected: bool) -> Option<Edit> {
    let price = referee.price(&unit.design);
    let cost = price.as_ref().map(|line| words::points(line.each * unit.count)).unwrap_or_default();
    let (mut edit, mut removed) = (None, false);
    let name = |ui: &mut Ui| {
        let title = if unit.count > 1 { format!("{} × {}", unit.count, unit.name) } else { unit.name.clone() };
        let about = theme::muted(referee.catalogue().describe(&unit.design));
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
        let (before, is_figure) = (unit.count, referee.kind_of(&unit.design) == Some(Kind::Figure));
        ui.horizontal(|ui| {
            let count = DragValue::new(&mut unit.count).range(1..=MOST_IN_LINE).speed(0.1).prefix("× ");
            ui.add(count).accessible_name(format!("Number of {}", unit.name));
            if ui.button("One more").clicked() {
                unit.count = (unit.count + 1).min(MOST_IN_LINE);
            }
            if is_figure && before < 5 && ui.button("Make a squad of five").clicked() {
                edit = Some(Edit::MakeSquad);
            }
        });
        if before == 1 && unit.count > 1 && unit.squad.is_none() && is_figure {
            edit = Some(Edit::JoinUp);
        }
    }
    removed.then_some(Edit::Remove).or(edit)
}
