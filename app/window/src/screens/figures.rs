//! Adding figures by clicking on them, with no army list. Each gets a ring and a portrait, and is followed from then on.

use battle::overlay::{Overlay, RingKind, RingStyle, ring_radius};
use battle::{Battle, Command, Origin};
use egui::{Button, CursorIcon, Label, Popup, Sense, Sides, Ui, UiBuilder};
use live::Picture;
use rules::{Action, Army, Design, Kind, Order, Piece, Placement, RULESETS, Settings, SideId, verbs};
use selection::words;
use tabletop::{Inches, Point};

use crate::forms::{self, HeaderBar, HeaderButton};
use crate::route::Route;
use crate::shell::{OpenBattle, Shell};
use crate::table::{BattleView, Shown};
use crate::{theme, unit_editor, widgets};

/// A click that finds feet this near to a figure's is on that figure.
const SAME_FIGURE: Inches = Inches(0.4);
/// A click may be this far off the table, for the head of a figure at its far edge.
const OVERHANG: Inches = Inches(0.5);

/// The side of a portrait, in points.
const PORTRAIT: f32 = 52.0;

pub(crate) struct Figures {
    view: BattleView,
    /// What the next click adds.
    side: Option<SideId>,
    design: Design,
    /// The rules that `design` is of.
    rules: String,
}

impl Figures {
    pub(crate) fn new(battle: &Battle) -> Self {
        let (side, design) =
            (battle.game().sides().next().map(|(id, _)| id), battle.referee().catalogue().starter.clone());
        Self { view: BattleView::default(), side, design, rules: battle.game().settings().rules.to_string() }
    }

    pub(crate) fn show(&mut self, ui: &mut Ui, shell: &mut Shell, OpenBattle { session, battle }: &OpenBattle) {
        if self.rules != battle.game().settings().rules.to_string() {
            *self = Self { view: std::mem::take(&mut self.view), ..Self::new(battle) };
        }
        let (game, picture) = (battle.game(), session.picture());
        let has_begun = game.turn().has_begun();
        let armed = game.sides().filter(|&(id, _)| game.head_count(id).1 > 0).count();
        let why_disabled = (!has_begun && armed < 2).then_some("Click some figures for two sides first");
        let (back, next) = if has_begun { ("Battle", "Back to the battle") } else { ("Table", "Start the battle") };
        match (HeaderBar { back, title: "Figures", next, why_disabled }).show(ui, |_| {}) {
            Some(_) if has_begun => shell.go_to(Route::Play),
            Some(HeaderButton::Back) => shell.go_to(Route::Camera),
            Some(HeaderButton::Next) => {
                // The figures stand where the players want them, whatever the book says of deploying.
                shell.send(Command::Declare(Action::from(Order::new(verbs::START)).anyway()));
                shell.go_to(Route::Play);
            }
            None => {}
        }
        forms::side_panel(ui, "figures", |ui| self.panel(ui, shell, battle, picture.as_ref()));
        forms::centre(ui, |ui| {
            let shown = self.view.show(ui, battle, picture.as_ref());
            shown.response.clone().on_hover_cursor(CursorIcon::Crosshair);
            match self.clicked(&shown, battle, picture.as_ref()).map(|feet| self.recruit(battle, feet)) {
                Some(Ok(command)) => shell.send(command),
                Some(Err(why)) => shell.notices.warn(why),
                None => {}
            }
            let ring =
                |piece: &Piece| RingStyle { trace: RingKind::of(battle, piece.id, false), ..RingStyle::default() };
            let mut overlay = Overlay::new();
            for piece in game.pieces().filter(|piece| piece.aboard.is_none()) {
                overlay.piece(battle.game(), piece, ring(piece));
            }
            self.view.paint(&shown, overlay.terrain(game));
        });
    }

    fn panel(&mut self, ui: &mut Ui, shell: &mut Shell, battle: &Battle, picture: Option<&Picture>) {
        let (game, referee) = (battle.game(), battle.referee());
        let can_undo =
            battle.undoable().is_some_and(|last| last.origin == Origin::Edit) && game.pieces().next().is_some();
        let heading =
            |ui: &mut Ui| ui.label(theme::heading(format!("Click each of {}'s figures", words::side(game, self.side))));
        if Sides::new()
            .shrink_left()
            .truncate()
            .show(ui, heading, |ui| ui.add_enabled(can_undo, Button::new("Undo")))
            .1
            .clicked()
        {
            shell.send(Command::Undo);
        }
        widgets::note(
            ui,
            "Click its body, and its ring goes round its feet. Then pick the next side. Scroll to zoom in, and click a \
             portrait to remove it.",
        );
        if is_waiting(battle, picture) {
            forms::warning(ui, "Waiting for the camera…");
        }
        for (id, side) in game.sides() {
            let own: Vec<&Piece> = game.pieces().filter(|piece| piece.side == Some(id) && piece.is_alive()).collect();
            let card = ui.scope_builder(UiBuilder::new().sense(Sense::CLICK), |ui| {
                forms::card(ui, self.side == Some(id), |ui| {
                    ui.horizontal(|ui| {
                        widgets::emblem(ui, game, Some(id));
                        ui.radio_value(&mut self.side, Some(id), theme::strong(&side.name));
                        widgets::note(ui, words::counted(own.len(), "figure"));
                    });
                    portraits(ui, shell, battle, picture, &own);
                });
            });
            if card.response.clicked() {
                self.side = Some(id);
            }
        }
        widgets::section(ui, "The next click adds");
        ui.label(referee.catalogue().describe(&self.design));
        ui.collapsing("Change the unit or its weapons", |ui| {
            if let Some(listing) = unit_editor::menu(ui, "Change the unit", referee.catalogue().units.iter()) {
                self.design = Design::new(&listing.key, &[]);
            }
            unit_editor::design(ui, referee, &mut self.design);
        });
        if game.pieces().next().is_none() {
            widgets::section(ui, "Rules");
            let mut rules = self.rules.as_str();
            if widgets::pick(ui, &mut rules, RULESETS.iter().map(|ruleset| (ruleset.key, ruleset.name))) {
                let Settings { title, table, close_calls, .. } = game.settings().clone();
                let settings =
                    Settings { title, table, close_calls, limit: Army::usual_limit(rules), ..Settings::new(rules) };
                shell.send(Command::Agree { settings, sides: Vec::new() });
            }
        }
    }

    /// The feet of the figure that has just been clicked, or else the spot.
    fn clicked(&self, shown: &Shown, battle: &Battle, picture: Option<&Picture>) -> Option<Point> {
        let pointer = shown.click().filter(|_| !is_waiting(battle, picture))?;
        let is_figure = battle.referee().kind_of(&self.design) == Some(Kind::Figure);
        let feet = |picture| live::feet_at(battle, picture, shown.mapping.screen_to_pixel(pointer));
        picture.filter(|_| is_figure).and_then(feet).or(shown.pointer())
    }

    /// Adds a piece there, facing the middle of the table.
    fn recruit(&self, battle: &Battle, feet: Point) -> Result<Command, String> {
        let (game, table) = (battle.game(), battle.game().settings().table);
        if !table.reaches(feet, OVERHANG) {
            return Err("That is off the table.".to_owned());
        }
        let is_there = |piece: &&Piece| {
            let reach = if piece.hull().is_some() { ring_radius(piece) * 0.5 } else { SAME_FIGURE };
            piece.is_alive() && piece.at().is_some_and(|at| at.distance(feet) < reach)
        };
        if let Some(piece) = game.pieces().find(is_there) {
            return Err(format!("That is {} already. Zoom in to tell it from a neighbour.", piece.name));
        }
        let side = words::side(game, self.side);
        let names = (1..=game.pieces().count() + 1).map(|number| format!("{side} {number}"));
        let name = names.into_iter().find(|name| game.pieces().all(|piece| piece.name != *name)).unwrap_or_default();
        let at = Placement::exact(feet, feet.heading_to(table.centre()));
        Ok(Command::RecruitAt { name, side: self.side, design: self.design.clone(), at })
    }
}

/// The pieces' portraits. Until the battle has begun, each has a menu that takes its piece off again.
fn portraits(ui: &mut Ui, shell: &mut Shell, battle: &Battle, picture: Option<&Picture>, pieces: &[&Piece]) {
    for row in pieces.chunks((ui.available_width() / (PORTRAIT + ui.spacing().item_spacing.x)).max(1.0) as usize) {
        ui.horizontal(|ui| {
            for piece in row {
                let portrait = ui.scope_builder(UiBuilder::new().sense(Sense::CLICK), |ui| {
                    if !shell.portraits.show(ui, battle, picture, piece.id, PORTRAIT) {
                        ui.add_sized([PORTRAIT; 2], Label::new(theme::muted(&piece.name)).wrap().selectable(false));
                    }
                });
                if !battle.game().turn().has_begun() {
                    Popup::menu(&portrait.response.on_hover_text(&piece.name)).show(|ui| {
                        if ui.button(format!("Remove {}", piece.name)).clicked() {
                            shell.send(Command::Remove(piece.id));
                        }
                    });
                }
            }
        });
    }
}

/// Whether there is a camera, and its picture is not on show yet. A click on the map meanwhile would be on nothing.
fn is_waiting(battle: &Battle, picture: Option<&Picture>) -> bool {
    battle.rig().is_some_and(|rig| !rig.cameras.is_empty()) && picture.is_none_or(|picture| picture.camera.is_none())
}
