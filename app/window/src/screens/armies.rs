//! Armies: choosing or building them, and tying their pieces to tags on the table.

mod binding;
mod builder;
mod library;
mod new_piece;
mod roll_call;

use battle::{ArmyFile, Battle, Command};
use egui::Ui;
use rules::{Army, Referee, SideId};
use selection::words;
use tabletop::TagId;

use self::builder::Builder;
use self::library::{ArmyAction, Library};
use self::roll_call::RollCall;
use crate::forms::{HeaderBar, HeaderButton};
use crate::route::Route;
use crate::shell::{OpenBattle, Shell};
use crate::widgets;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Tab {
    Armies,
    Table,
}

/// The armies screen.
pub(crate) struct Armies {
    tab: Tab,
    library: Library,
    builder: Option<Builder>,
    roll_call: RollCall,
    /// The side whose army is on its way to the battle.
    fielding: Option<SideId>,
}

impl Armies {
    /// Opens on `tab`, asking first what any `unbound` tag stands for.
    pub(crate) fn new(shell: &Shell, battle: &Battle, tab: Tab, unbound: Option<TagId>) -> Self {
        Self {
            tab,
            library: Library::new(&shell.home, battle),
            builder: None,
            roll_call: RollCall::new(battle, unbound),
            fielding: None,
        }
    }

    pub(crate) fn show(&mut self, ui: &mut Ui, shell: &mut Shell, open: &OpenBattle) {
        let game = open.battle.game();
        if let Some(side) = shell.after_reply(&mut self.fielding) {
            self.builder = None;
            self.library.side = library::unarmed_side(game).unwrap_or(side);
        }
        if self.builder.is_some() {
            return self.build(ui, shell, &open.battle);
        }
        let started = game.turn().has_begun();
        let empty = game.pieces().next().is_none();
        let next = match self.tab {
            Tab::Armies if !started => "Next: deploy",
            _ if started => "Back to the battle",
            _ => "To battle",
        };
        let back = if empty { "Camera" } else { "Battle" };
        let pressed = HeaderBar { back, title: "Armies", next, why_disabled: None }.show(ui, |ui| {
            widgets::pick(ui, &mut self.tab, [(Tab::Armies, "1  Choose"), (Tab::Table, "2  Tags and places")]);
        });
        match self.tab {
            Tab::Table => self.roll_call.show(ui, shell, open),
            Tab::Armies => match self.library.show(ui, shell, &open.battle) {
                Some(ArmyAction::Field(army)) => self.field(shell, army),
                Some(ArmyAction::Edit(army, opened)) => {
                    self.builder = Some(Builder::new(army, opened.map(|file| *file)))
                }
                None => {}
            },
        }
        match pressed {
            Some(HeaderButton::Next) if self.tab == Tab::Armies && !started => self.tab = Tab::Table,
            Some(HeaderButton::Back) if empty => shell.go_to(Route::Camera),
            Some(_) => shell.go_to(Route::Play),
            None => {}
        }
    }

    fn build(&mut self, ui: &mut Ui, shell: &mut Shell, battle: &Battle) {
        let Some(builder) = &mut self.builder else { return };
        let is_sound = !builder.army.units.is_empty() && battle.referee().appraise(&builder.army).is_ok();
        let next = format!("Save and field for {}", words::side(battle.game(), Some(self.library.side)));
        let why_disabled = (!is_sound).then_some("The army needs a unit, and nothing in red");
        let mut saves = false;
        let pressed = HeaderBar { back: "Discard", title: "Army builder", next: &next, why_disabled }.show(ui, |ui| {
            saves = ui.add_enabled(is_sound, egui::Button::new("Save for later")).clicked();
        });
        builder.show(ui, shell, battle.referee(), battle.game());
        let army = (saves || pressed == Some(HeaderButton::Next)).then(|| builder.finished(battle.referee()));
        let is_saved = army.as_ref().is_some_and(|army| save(shell, army, builder.opened.as_ref(), battle.referee()));
        if is_saved {
            self.library.reload(&shell.home, battle);
        }
        match (pressed, army) {
            (Some(HeaderButton::Next), Some(army)) => self.field(shell, army),
            _ if is_saved || pressed == Some(HeaderButton::Back) => self.builder = None,
            _ => {}
        }
    }

    /// Brings an army in for the chosen side. The next side that has none chooses after that.
    fn field(&mut self, shell: &mut Shell, army: Army) {
        self.fielding = Some(self.library.side);
        shell.send(Command::Muster { side: self.library.side, army });
    }
}

/// Saves an army, and returns whether that worked.
fn save(shell: &mut Shell, army: &Army, opened: Option<&ArmyFile>, referee: &Referee) -> bool {
    let Some(saved) = shell.notices.check(shell.home.save_army(army, opened, referee)) else { return false };
    if saved.army.name != army.name {
        shell
            .notices
            .info(format!("Your own {} is left as it is. This one is saved as {}", army.name, saved.army.name));
    }
    true
}
