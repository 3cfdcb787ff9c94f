//! Agreeing on a battle: the rules, the sides and the house rules.

use battle::{Battle, Command};
use egui::{DragValue, Ui};
use rules::{Army, Event, Game, RULESETS, Referee, Refusal, Settings, Side, SideColour, SideId};
use selection::words;
use text::Document;

use crate::forms::{self, FileField, HeaderBar, HeaderButton, Wanted};
use crate::route::Route;
use crate::shell::{OpenBattle, Shell};
use crate::{theme, widgets};

/// The points to start from, in a ruleset that suggests none.
const ANY_LIMIT: f64 = 100.0;

/// The screen on which a battle's terms are agreed, or later changed.
pub(crate) struct Terms {
    settings: Settings,
    sides: Vec<(SideId, Side)>,
    /// How many of the sides are in the open battle already; none for a battle that is yet to be made.
    joined: Option<usize>,
    house_rules: FileField,
    /// The referee for `judged`, or why there can be none.
    referee: Result<Referee, Refusal>,
    judged: Settings,
}

impl Terms {
    /// Starts from what was played last time.
    pub(crate) fn of_new_battle(shell: &Shell) -> Self {
        let last = shell.home.preferences().unwrap_or_default();
        let first = RULESETS.first().map_or("", |it| it.key);
        let mut usual = Settings::new(first);
        usual.limit = Army::usual_limit(first);
        let settings = last.settings.filter(|settings| Referee::new(settings).is_ok()).unwrap_or(usual);
        let mut screen =
            Self::new(Settings { title: String::new(), team_names: Vec::new(), ..settings }, Vec::new(), None);
        for name in last.sides.into_iter().take(Game::MOST_SIDES) {
            screen.add_side(Some(name));
        }
        while screen.sides.len() < 2 {
            screen.add_side(None);
        }
        screen
    }

    /// The open battle's terms, for a late arrival or a house rule that is agreed in mid-game.
    pub(crate) fn of(battle: &Battle) -> Self {
        let sides: Vec<(SideId, Side)> = battle.game().sides().map(|(id, side)| (id, side.clone())).collect();
        let joined = Some(sides.len());
        Self::new(battle.game().settings().clone(), sides, joined)
    }

    fn new(settings: Settings, sides: Vec<(SideId, Side)>, joined: Option<usize>) -> Self {
        let (referee, judged) = (Referee::new(&settings), settings.clone());
        Self { settings, sides, joined, house_rules: FileField::default(), referee, judged }
    }

    pub(crate) fn show(&mut self, ui: &mut Ui, shell: &mut Shell) {
        if self.judged != self.settings {
            self.referee = Referee::new(&self.settings);
            self.judged = self.settings.clone();
        }
        let why_disabled = self.referee.is_err().then_some("Mend the house rules first");
        let header = match self.joined {
            None => HeaderBar { back: "Home", title: "New battle", next: "Next: camera", why_disabled },
            Some(_) => HeaderBar { back: "Cancel", title: "Rules and sides", next: "Agree", why_disabled },
        };
        let pressed = header.show(ui, |_| {});
        forms::page(ui, 1100.0, |ui| {
            ui.spacing_mut().item_spacing.x = 32.0;
            ui.columns_const(|[left, right]| {
                [&mut *left, &mut *right].into_iter().for_each(|ui| ui.spacing_mut().item_spacing.x = 8.0);
                left.vertical(|ui| self.rules(ui));
                right.vertical(|ui| {
                    self.terms(ui);
                    self.house_rules(ui, shell);
                });
            });
        });
        match (pressed, self.joined) {
            (Some(HeaderButton::Back), None) => shell.go_to(Route::Home),
            (Some(HeaderButton::Back), Some(_)) => shell.go_to(back(shell, &[])),
            (Some(HeaderButton::Next), None) => self.begin(shell),
            (Some(HeaderButton::Next), Some(_)) => self.amend(shell),
            (None, _) => {}
        }
    }

    fn rules(&mut self, ui: &mut Ui) {
        ui.label(theme::heading("Which rules?"));
        for ruleset in RULESETS {
            let chosen = self.settings.rules == ruleset.key;
            let is_offered = chosen || self.joined.is_none();
            if is_offered && forms::option(ui, chosen, ruleset.name, ruleset.about) && !chosen {
                self.settings.rules = ruleset.key.into();
                self.settings.limit = Army::usual_limit(ruleset.key);
                self.settings.switches.clear();
                self.settings.house_rules = rules::HouseRules::default();
            }
        }
    }

    fn house_rules(&mut self, ui: &mut Ui, shell: &mut Shell) {
        ui.add_space(8.0);
        if let Err(refusal) = &self.referee {
            forms::problem(ui, refusal);
        }
        ui.collapsing("House rules", |ui| {
            // The switches stay on show while a typed value is wrong, so that it can be mended.
            let plain = self.referee.is_err().then(|| Referee::new(&Settings::new(&self.settings.rules)));
            if let Ok(referee) = plain.as_ref().unwrap_or(&self.referee) {
                widgets::switches(ui, &referee.catalogue().switches, &mut self.settings.switches);
            }
            self.house_rule_file(ui, shell);
        });
    }

    fn house_rule_file(&mut self, ui: &mut Ui, shell: &mut Shell) {
        widgets::section(ui, "Your own units and weapons");
        let files = &mut self.settings.house_rules;
        let (count, lines) = (files.texts().len(), files.texts().iter().map(|text| text.lines().count()).sum());
        let lines = words::counted(lines, "line");
        if count > 0 {
            let (in_force, drop_last) = match count {
                1 => (format!("A house-rule file of {lines} is"), "Play without it"),
                _ => (format!("{count} house-rule files of {lines} in all are"), "Play without the last"),
            };
            widgets::note(ui, format!("{in_force} in force. The battle keeps its own copy, and lays another on top."));
            if ui.button(drop_last).clicked() {
                files.pop();
            }
        }
        if let Some(path) = self.house_rules.show(ui, "House-rule file", Wanted::File, Some("Use this file"))
            && let Some(document) = shell.notices.check(Document::read(&path))
        {
            files.push(document.text());
        }
    }

    fn terms(&mut self, ui: &mut Ui) {
        ui.label(theme::heading("Who is playing?"));
        self.sides(ui);
        ui.add_space(12.0);
        ui.label(theme::heading("The battle"));
        let hint = self.usual_title();
        forms::text_row(ui, "Battle name", &hint, &mut self.settings.title);
        forms::row(ui, "Points a side", |ui| {
            if let Some(limit) = &mut self.settings.limit {
                ui.add(DragValue::new(limit).range(1.0..=1_000_000.0).max_decimals(0));
            }
            let mut unlimited = self.settings.limit.is_none();
            if ui.checkbox(&mut unlimited, "No points, just play").changed() {
                self.settings.limit =
                    (!unlimited).then(|| Army::usual_limit(&self.settings.rules).unwrap_or(ANY_LIMIT));
            }
        });
        if let Ok(referee) = &self.referee {
            widgets::units(ui, &referee.catalogue().switches, &mut self.settings.switches);
        }
        widgets::close_calls(ui, &mut self.settings.close_calls);
    }

    fn sides(&mut self, ui: &mut Ui) {
        let (has_teams, game) = (self.sides.len() > 2, self.game());
        for (id, side) in &mut self.sides {
            let number = id.0 + 1;
            ui.horizontal(|ui| {
                widgets::colour_menu(ui, &game, *id, side);
                widgets::text_box(
                    ui,
                    &format!("Name of side {number}"),
                    SideColour::usual(*id).name(),
                    &mut side.name,
                    180.0,
                );
                if has_teams {
                    ui.push_id(number, |ui| widgets::team(ui, game.settings(), side));
                    if let Some(usual) = self.settings.limit {
                        let mut limit = side.limit.unwrap_or(usual);
                        let points = ui
                            .add(DragValue::new(&mut limit).range(1.0..=1_000_000.0).max_decimals(0).suffix(" points"));
                        if points.accessible_name(format!("Points for side {number}")).changed() {
                            side.limit = (limit != usual).then_some(limit);
                        }
                    }
                }
            });
        }
        ui.horizontal(|ui| {
            if self.sides.len() < Game::MOST_SIDES && ui.button("Add a side").clicked() {
                self.add_side(None);
            }
            if self.sides.len() > self.joined.unwrap_or(0).max(2) && ui.button("Remove the last side").clicked() {
                self.sides.pop();
            }
        });
        widgets::team_names(ui, self.sides.iter().map(|(_, side)| side).filter(|_| has_teams), &mut self.settings);
    }

    fn add_side(&mut self, name: Option<String>) {
        let id = SideId(self.sides.last().map_or(0, |(id, _)| id.0.saturating_add(1)));
        self.sides.push((id, Side { name: name.unwrap_or_default(), ..Side::default() }));
        let colour = self.game().colour_of(id);
        if let Some((_, side)) = self.sides.last_mut().filter(|(_, side)| side.name.is_empty()) {
            colour.name().clone_into(&mut side.name);
        }
    }

    /// The sides as they will be logged: each with a name, and in a team only if there are more than two.
    fn agreed_sides(&self) -> impl Iterator<Item = (SideId, Side)> {
        self.sides.iter().map(|(id, side)| {
            let name = if side.name.trim().is_empty() { SideColour::usual(*id).name() } else { side.name.trim() };
            let (team, limit) = if self.sides.len() > 2 { (side.team, side.limit) } else { (None, None) };
            (*id, Side { name: name.to_owned(), team, limit, ..side.clone() })
        })
    }

    /// An empty table with these sides.
    fn game(&self) -> Game {
        let mut game = Game::new(self.settings.clone());
        self.agreed_sides().for_each(|(id, side)| game.apply(&Event::Side { id, side }));
        game
    }

    fn usual_title(&self) -> String {
        self.game().teams().into_iter().map(|team| team.name).collect::<Vec<_>>().join(" against ")
    }

    fn agreed_settings(&self) -> Settings {
        let typed = self.settings.title.trim();
        Settings {
            title: if typed.is_empty() { self.usual_title() } else { typed.to_owned() },
            ..self.settings.clone()
        }
    }

    fn agreement(&self) -> Command {
        Command::Agree { settings: self.agreed_settings(), sides: self.agreed_sides().collect() }
    }

    fn begin(&self, shell: &mut Shell) {
        if self.open(shell).is_some() {
            shell.go_to(Route::Camera);
        }
    }

    /// Makes a battle on these terms, and opens it.
    pub(crate) fn open(&self, shell: &mut Shell) -> Option<OpenBattle> {
        let settings = self.agreed_settings();
        let folder = shell.home.new_battle_folder(&settings.title);
        let mut battle = shell.notices.check(Battle::create(&folder, settings.clone(), rand::random()))?;
        shell.notices.check(battle.run(self.agreement()))?;
        shell.notices.check(shell.home.remember(|last| {
            last.settings = Some(settings);
            last.sides = self.agreed_sides().map(|(_, side)| side.name).collect();
        }));
        shell.open(battle);
        shell.open_battle()
    }

    fn amend(&self, shell: &mut Shell) {
        shell.send(self.agreement());
        shell.go_to(back(shell, &self.sides));
    }
}

/// To the armies while a side has none, `joining` or not, and otherwise to the battle.
fn back(shell: &Shell, joining: &[(SideId, Side)]) -> Route {
    let Some(open) = shell.open_battle() else { return Route::Home };
    let game = open.battle.game();
    let sides = game.sides().chain(joining.iter().map(|(id, side)| (*id, side)));
    let mut sides = sides.filter(|(_, side)| !side.out).map(|(id, _)| id);
    if sides.any(|id| game.pieces().all(|piece| piece.side != Some(id))) { Route::Armies } else { Route::Resume }
}
