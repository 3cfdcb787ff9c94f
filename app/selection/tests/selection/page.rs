//! A screen with no window, which knows its view only as JSON and posts intents back as JSON.

use std::sync::Arc;
use std::time::Duration;

use battle::{Battle, Command};
use brikscope_selection::{CameraStatus, Effect, Intent, PlayState, Pointer};
use rules::{Design, Event, PieceId, Placement, Settings, Side, SideId};
use serde_json::Value;
use tabletop::{Degrees, Point};
use tempfile::TempDir;

pub(crate) struct Page {
    pub(crate) battle: Battle,
    pub(crate) play: PlayState,
    pub(crate) notices: Vec<String>,
    _folder: TempDir,
}

impl Page {
    /// Red's first turn. Red 1 to 3 stand at y = 10 with rifles and grenades, and Blue 1 to 3 at y = 15.
    pub(crate) fn firing_line() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let settings = Settings::new("tome");
        let mut battle = Battle::create(&folder.path().join("battle"), settings.clone(), 7).unwrap();
        let sides = [(SideId(0), "Red", 10.0), (SideId(1), "Blue", 15.0)];
        let named = sides.map(|(id, name, _)| (id, Side { name: name.to_owned(), ..Side::default() }));
        battle.run(Command::Agree { settings, sides: named.to_vec() }).unwrap();
        for (side, name, y) in sides {
            let mut army = rules::Army::new(name, "tome");
            let recruit = rules::Recruit::new(name, Design::new("spaceman", &["gyro-rifle", "grenade"]));
            army.units.push(rules::Recruit { count: 3, squad: Some(format!("{name} squad")), ..recruit });
            battle.run(Command::Muster { side, army }).unwrap();
            let own = battle.game().pieces().filter(|piece| piece.side == Some(side));
            let place = |x| Placement::exact(Point::new(x, y, 0.0), Degrees(90.0));
            let places = own.map(|piece| piece.id).zip([20.0, 21.5, 23.0].map(place)).collect();
            battle.run(Command::PinAll(places)).unwrap();
        }
        let play = PlayState::new(Arc::new(battle.snapshot()));
        let mut page = Self { battle, play, notices: Vec::new(), _folder: folder };
        page.post(Intent::EndTurn);
        page
    }

    pub(crate) fn view(&self) -> Value {
        serde_json::from_str(&serde_json::to_string(&self.play.view()).unwrap()).unwrap()
    }

    pub(crate) fn shows(&self, words: &str) -> bool {
        self.view().to_string().contains(words)
    }

    /// The intent of the button whose name starts so.
    #[track_caller]
    pub(crate) fn button(&self, name: &str) -> Intent {
        let view = self.view();
        let Some(intent) = find_intent(&view, name) else { panic!("no button is called \"{name}\": {view:#}") };
        serde_json::from_value(intent.clone()).unwrap()
    }

    #[track_caller]
    pub(crate) fn press(&mut self, name: &str) {
        self.post(self.button(name));
    }

    pub(crate) fn click(&mut self, name: &str) {
        self.post(Intent::Click { at: Pointer::on(self.battle.game(), self.id(name)), adding: false });
    }

    /// Puts up the card of one shot by one figure.
    pub(crate) fn aim(&mut self, shooter: &str, target: &str) {
        for name in [shooter, shooter, target] {
            self.click(name);
        }
    }

    /// Types real dice, and enters them.
    pub(crate) fn roll(&mut self, faces: &str) {
        self.post(Intent::Set(brikscope_selection::Setting::Faces, faces.to_owned()));
        self.post(Intent::EnterFaces);
    }

    pub(crate) fn post(&mut self, intent: Intent) {
        let effects = self.play.apply(serde_json::from_str(&serde_json::to_string(&intent).unwrap()).unwrap());
        self.carry_out(effects);
    }

    /// Stands in for the battle's owner.
    pub(crate) fn carry_out(&mut self, effects: Vec<Effect>) {
        let mut reply = None;
        for effect in effects {
            match effect {
                Effect::Send(command) => reply = Some(self.battle.run(command).is_ok() && reply != Some(false)),
                Effect::Tell(text) | Effect::Warn(text) => self.notices.push(text),
                _ => {}
            }
        }
        if reply.is_some() {
            let snapshot = Arc::new(self.battle.snapshot());
            let effects = self.play.update(snapshot, CameraStatus::default(), reply, Duration::ZERO);
            self.carry_out(effects);
        }
    }

    pub(crate) fn id(&self, name: &str) -> PieceId {
        self.battle.game().pieces().find(|piece| piece.name == name).unwrap().id
    }

    pub(crate) fn dead(&self) -> Vec<&str> {
        self.battle.game().pieces().filter(|piece| !piece.is_alive()).map(|piece| piece.name.as_str()).collect()
    }

    /// The events of the last thing that happened.
    pub(crate) fn last(&self) -> &[Event] {
        &self.battle.undoable().unwrap().events
    }
}

fn find_intent<'a>(value: &'a Value, name: &str) -> Option<&'a Value> {
    match value {
        Value::Object(button) if button.contains_key("intent") => {
            button["name"].as_str()?.starts_with(name).then_some(&button["intent"])
        }
        Value::Object(fields) => fields.values().find_map(|field| find_intent(field, name)),
        Value::Array(items) => items.iter().find_map(|item| find_intent(item, name)),
        _ => None,
    }
}
