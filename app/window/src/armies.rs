//! Armies: choosing or building them, and tying their pieces to tags on the table.

mod binding;
mod builder;

mod library;
mod newcomer;
mod outfitter;
mod roll_call;

use battle::{ArmyFile, Command};
use egui::Ui;
use rules::{Army, Referee, SideId};
use tabletop::TagId;

use self::builder::Builder;
pub(crate) use self::library::unarmed_side;
use self::library::{Choice, Library};
use self::roll_call::RollCall;
use crate::app::Screen;
use crate::forms::{Header, Way};
use crate::shell::Shell;
use crate::{widgets, words};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Tab {
    Armies,
    Table,
}

/// The armies screen.
pub(crate) struct Armies {
    tab: Tab,
    library: Library,
    builder: Option<Builder>,
    roll_call: RollCall,
}

impl Screen {
    /// The armies of the open battle, before it or in the middle of it.
    pub(crate) fn armies(shell: &mut Shell) -> Self {
        Armies::open(shell, Tab::Armies, None)
    }

    /// The open battle's pieces and their tags, asking first what the `stranger` tag stands for.
    pub(crate) fn tags(shell: &mut Shell, stranger: Option<TagId>) -> Self {
        Armies::open(shell, Tab::Table, stranger)
    }
}

impl Armies {
    fn open(shell: &mut Shell, tab: Tab, stranger: Option<TagId>) -> Screen {
        let Some(session) = shell.session() else { return Screen::home(shell) };
        let battle = session.battle();
        let (library, roll_call) = (Library::new(&shell.home, &battle), RollCall::new(&battle, stranger));
        Screen::Armies(Box::new(Self { tab, library, builder: None, roll_call }))
    }

    pub(crate) fn show(&mut self, ui: &mut Ui, shell: &mut Shell) {
        let Some(session) = shell.session() else { return shell.go_to(Screen::home) };
        if self.builder.is_some() {
            return self.build(ui, shell, &session);
        }
        let (started, empty) = {
            let battle = session.battle();
            (battle.game().turn().round > 0, battle.game().pieces().next().is_none())
        };
        let on = match self.tab {
            Tab::Armies if !started => "Next: deploy",
            _ if started => "Back to the battle",
            _ => "To battle",
        };
        let way = Header { back: if empty { "Camera" } else { "Battle" }, title: "Armies", on, barred: None }.show(
            ui,
            |ui| {
                widgets::pick(ui, &mut self.tab, [(Tab::Armies, "1  Choose"), (Tab::Table, "2  Tags and places")]);
            },
        );
        match self.tab {
            Tab::Table => self.roll_call.show(ui, shell, &session),
            Tab::Armies => match self.library.show(ui, shell, &session) {
                Some(Choice::Field(army)) => drop(self.field(shell, &session, army)),
                Some(Choice::Edit(army, opened)) => self.builder = Some(Builder::new(army, opened.map(|file| *file))),
                None => {}
            },
        }
        match way {
            Some(Way::On) if self.tab == Tab::Armies && !started => self.tab = Tab::Table,
            Some(Way::Back) if empty => shell.go_to(Screen::camera),
            Some(_) => shell.go_to(Screen::play),
            None => {}
        }
    }

    fn build(&mut self, ui: &mut Ui, shell: &mut Shell, session: &live::Session) {
        let Some(builder) = &mut self.builder else { return };
        let battle = session.battle();
        let is_sound = !builder.army.units.is_empty() && battle.referee().appraise(&builder.army).is_ok();
        let on = format!("Save and field for {}", words::side(battle.game(), Some(self.library.side)));
        let barred = (!is_sound).then_some("The army needs a unit, and nothing in red");
        let mut saves = false;
        let way = Header { back: "Discard", title: "Army builder", on: &on, barred }.show(ui, |ui| {
            saves = ui.add_enabled(is_sound, egui::Button::new("Save for later")).clicked();
        });
        builder.show(ui, battle.referee(), battle.game());
        let army = (saves || way == Some(Way::On)).then(|| builder.finished(battle.referee()));
        let is_saved = army.as_ref().is_some_and(|army| save(shell, army, builder.opened.as_ref(), battle.referee()));
        if is_saved {
            self.library.reload(&shell.home, &battle);
        }
        drop(battle);
        let is_done = match (way, army) {
            (Some(Way::On), Some(army)) => self.field(shell, session, army),
            _ => is_saved || way == Some(Way::Back),
        };
        self.builder.take_if(|_| is_done);
    }

    /// Brings an army in for the chosen side, and moves on to the next side that has none.
    fn field(&mut self, shell: &mut Shell, session: &live::Session, army: Army) -> bool {
        let side: SideId = self.library.side;
        let is_fielded = shell.run(Command::Muster { side, army });
        self.library.side = library::unarmed_side(session.battle().game()).unwrap_or(side);
        is_fielded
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
