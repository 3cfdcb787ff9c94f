//! The sides, and the armies that they can field.

use battle::{ArmyFile, Battle, Command, Home};
use egui::{Label, Panel, ScrollArea, Sides, Ui};
use rules::{Army, Game, Piece, Points, Referee, SideId};
use selection::words;
use text::Problem;

use super::roll_call;
use crate::forms::{self, FileField, Wanted};
use crate::route::Route;
use crate::shell::Shell;
use crate::{theme, widgets};

/// What the host wants done with an army.
pub(super) enum ArmyAction {
    Field(Army),
    /// With the file that it came from.
    Edit(Army, Option<Box<ArmyFile>>),
}

/// An army on offer, priced once.
struct OfferedArmy {
    army: Army,
    /// None for a ready-made army.
    file: Option<ArmyFile>,
    /// Its cost and size, or why it cannot be fielded.
    price: Result<String, String>,
    /// Who is in it.
    roster: String,
}

pub(super) struct Library {
    /// The side that is choosing.
    pub(super) side: SideId,
    saved: Vec<OfferedArmy>,
    ready_made: Vec<OfferedArmy>,
    unreadable: Vec<Problem>,
    file: FileField,
}

impl Library {
    pub(super) fn new(home: &Home, battle: &Battle) -> Self {
        let side = unarmed_side(battle.game()).or(battle.game().turn().side).unwrap_or(SideId(0));
        let ready_made = Army::ready_made(battle.referee().ruleset().key).into_iter();
        let ready_made = ready_made.map(|army| OfferedArmy::new(army, None, battle.referee())).collect();
        let mut library =
            Self { side, saved: Vec::new(), ready_made, unreadable: Vec::new(), file: FileField::default() };
        library.reload(home, battle);
        library
    }

    pub(super) fn reload(&mut self, home: &Home, battle: &Battle) {
        self.saved.clear();
        self.unreadable.clear();
        for army in home.armies(battle.referee()) {
            match army {
                Ok(file) => self.saved.push(OfferedArmy::new(file.army.clone(), Some(file), battle.referee())),
                Err(problem) => self.unreadable.push(problem),
            }
        }
    }

    pub(super) fn show(&mut self, ui: &mut Ui, shell: &mut Shell, battle: &Battle) -> Option<ArmyAction> {
        let game = battle.game();
        Panel::left("sides").resizable(false).exact_size(360.0).frame(theme::bar().inner_margin(16)).show(ui, |ui| {
            ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                game.sides().for_each(|(id, _)| self.side_card(ui, shell, game, id));
                if ui.button("Change sides or rules").clicked() {
                    shell.go_to(Route::Terms);
                }
            });
        });
        let choice = forms::page(ui, 820.0, |ui| self.offers(ui, shell, battle));
        // An army plays by this battle's points and switches, whatever it was built under.
        choice.map(|mut choice| {
            let (ArmyAction::Field(army) | ArmyAction::Edit(army, _)) = &mut choice;
            army.limit = game.limit_of(self.side);
            army.switches = game.settings().switches.clone();
            choice
        })
    }

    fn side_card(&mut self, ui: &mut Ui, shell: &mut Shell, game: &Game, side: SideId) {
        let name = words::side(game, Some(side)).to_owned();
        let pieces: Vec<&Piece> = game.pieces().filter(|piece| piece.side == Some(side)).collect();
        forms::card(ui, self.side == side, |ui| {
            ui.horizontal(|ui| {
                ui.radio_value(&mut self.side, side, theme::strong(&name));
                widgets::emblem(ui, game, Some(side));
            });
            if pieces.is_empty() {
                return widgets::note(ui, "No army yet.");
            }
            let cost: Points = pieces.iter().map(|piece| Points::from(piece.cost)).sum();
            let size = format!("{}, {}", words::counted(pieces.len(), "piece"), words::points(cost));
            match game.limit_of(side).map(Points::from) {
                Some(limit) if cost > limit => forms::warning(ui, format!("{size}: {} over", cost - limit)),
                Some(limit) => widgets::note(ui, format!("{size} of the {limit} allowed")),
                None => widgets::note(ui, size),
            }
            if !game.turn().has_begun() && ui.button("Withdraw").accessible_name(format!("Withdraw {name}")).clicked() {
                shell.send(Command::Withdraw(side));
                self.side = side;
            }
        });
    }

    fn offers(&mut self, ui: &mut Ui, shell: &mut Shell, battle: &Battle) -> Option<ArmyAction> {
        let game = battle.game();
        let name = words::side(game, Some(self.side)).to_owned();
        let is_armed = game.pieces().any(|piece| piece.side == Some(self.side));
        let title = if is_armed { format!("Reinforcements for {name}") } else { format!("An army for {name}") };
        let heading = |ui: &mut Ui| ui.label(theme::heading(title));
        let (_, build) = Sides::new().shrink_left().truncate().show(ui, heading, |ui| ui.button("Build a new army"));
        let rules = &game.settings().rules;
        let new_army = || Army::new(shell.home.free_army_name(&format!("{name} army"), rules), rules);
        let mut choice = build.clicked().then(|| ArmyAction::Edit(new_army(), None));
        for (heading, entries) in [("Saved", &self.saved), ("Ready-made", &self.ready_made)] {
            if !entries.is_empty() {
                widgets::section(ui, heading);
            }
            choice = entries.iter().filter_map(|entry| entry.show(ui)).last().or(choice);
        }
        self.unreadable.iter().for_each(|problem| forms::warning(ui, problem));
        let dropped = forms::dropped_file(ui);
        let typed = ui.collapsing("Use an army file", |ui| {
            widgets::note(ui, "One of brikscope's own, or for free play the JSON of the BrikWars army generator.");
            self.file.show(ui, "Army file", Wanted::File, Some("Open this army"))
        });
        if let Some(path) = typed.body_returned.flatten().or(dropped) {
            let file = ArmyFile::read(&path, battle.referee());
            choice = shell.notices.check(file).map(|file| ArmyAction::Edit(file.army.clone(), Some(Box::new(file))));
        }
        if roll_call::has_camera(battle) {
            widgets::note(ui, "Or go on with no army, and say what each tag on the table is as you click it.");
        }
        choice
    }
}

impl OfferedArmy {
    fn new(army: Army, file: Option<ArmyFile>, referee: &Referee) -> Self {
        let size = words::counted(army.units.iter().map(|unit| unit.count as usize).sum(), "piece");
        let price = referee.appraise(&army).map(|appraisal| format!("{size}, {}", words::points(appraisal.cost)));
        let line = |unit: &rules::Recruit| match unit.count {
            1 => unit.name.clone(),
            count => format!("{count} × {}", unit.name),
        };
        let roster = army.units.iter().map(line).collect::<Vec<_>>().join(", ");
        Self { price: price.map_err(|why| why.to_string()), roster, army, file }
    }

    fn show(&self, ui: &mut Ui) -> Option<ArmyAction> {
        let name = &self.army.name;
        let about = |ui: &mut Ui| {
            ui.vertical(|ui| {
                ui.spacing_mut().item_spacing.y = 4.0;
                ui.add(Label::new(theme::strong(name)).truncate());
                match &self.price {
                    Ok(price) => widgets::note(ui, format!("{price}: {}", self.roster)),
                    Err(why) => forms::problem(ui, why),
                }
            });
        };
        let buttons = |ui: &mut Ui| {
            let field = ui.add_enabled(self.price.is_ok(), egui::Button::new("Field"));
            let field = field.accessible_name(format!("Field {name}")).clicked();
            let edit = ui.button("Edit").accessible_name(format!("Edit {name}")).clicked();
            if field {
                Some(ArmyAction::Field(self.army.clone()))
            } else {
                edit.then(|| ArmyAction::Edit(self.army.clone(), self.file.clone().map(Box::new)))
            }
        };
        forms::card(ui, false, |ui| Sides::new().height(42.0).shrink_left().show(ui, about, buttons).1)
    }
}

/// The first side that is here and has no pieces.
pub(super) fn unarmed_side(game: &Game) -> Option<SideId> {
    game.sides()
        .filter(|(_, side)| !side.out)
        .map(|(id, _)| id)
        .find(|&id| game.pieces().all(|piece| piece.side != Some(id)))
}
