//! A battle that tests play from the text of an orders file.

use std::path::PathBuf;

use text::{Document, Key};

use crate::files::{Replies, Script, Step};
use crate::kit::Space;
use crate::model::{Action, Army, Card, Event, Game, Need, Piece, PieceInfo, SeededDice, Settings};
use crate::referee::Referee;

pub(crate) struct Bench {
    pub(crate) referee: Referee,
    pub(crate) game: Game,
    /// The events of the last step.
    pub(crate) events: Vec<Event>,
    seeded: SeededDice,
    before: Vec<Game>,
    undone: Vec<Game>,
}

pub(crate) fn examples() -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../examples")
}

impl Bench {
    /// A battle after these orders.
    #[track_caller]
    pub(crate) fn new(rules: &str, orders: &str) -> Self {
        let settings = Settings::new(rules);
        let (referee, game) = (Referee::new(&settings).unwrap(), Game::new(settings));
        let mut bench = Self {
            referee,
            game,
            events: Vec::new(),
            seeded: SeededDice::new(1, 0),
            before: Vec::new(),
            undone: Vec::new(),
        };
        bench.run(orders);
        bench
    }

    #[track_caller]
    pub(crate) fn run(&mut self, orders: &str) -> &mut Self {
        if let Err(why) = self.attempt(orders) {
            panic!("{why}");
        }
        self
    }

    /// Why orders that must fail do.
    #[track_caller]
    pub(crate) fn refusal(&mut self, orders: &str) -> String {
        self.attempt(orders).expect_err(orders)
    }

    pub(crate) fn attempt(&mut self, orders: &str) -> Result<(), String> {
        let mut script = Script::new(Document::new("orders", orders));
        while let Some(step) = script.next_step(&self.referee, &self.game).map_err(|why| why.to_string())? {
            self.take(step).map_err(|why| script.problem(why).to_string())?;
        }
        Ok(())
    }

    /// The action that a line gives, not carried out.
    #[track_caller]
    pub(crate) fn action(&self, line: &str) -> Action {
        match Script::new(Document::new("orders", line)).next_step(&self.referee, &self.game) {
            Ok(Some(Step::Act { action, .. })) => action,
            other => panic!("{line}: {other:?}"),
        }
    }

    #[track_caller]
    pub(crate) fn piece(&self, name: &str) -> &Piece {
        self.game.pieces().find(|piece| Key::new(&piece.name) == Key::new(name)).expect(name)
    }

    pub(crate) fn piece_info(&self, name: &str) -> PieceInfo {
        let mut info = self.referee.piece_info(&self.game, self.piece(name).id);
        info.guides.splice(0..0, self.referee.reach(&self.game, self.piece(name).id));
        info
    }

    pub(crate) fn space(&self) -> Space<'_> {
        self.referee.space(&self.game)
    }

    #[track_caller]
    pub(crate) fn card(&self, line: &str) -> Card {
        self.referee.card(&self.game, &self.action(line).orders[0])
    }

    /// What the last step said, and the words that it showed.
    pub(crate) fn story(&self) -> String {
        let line = |event: &Event| match event {
            Event::Said { text, .. } => Some(self.game.say(text)),
            Event::Outcome { word, .. } => Some(word.clone()),
            _ => None,
        };
        self.events.iter().filter_map(line).collect::<Vec<_>>().join("\n")
    }

    pub(crate) fn adopt(&mut self, house_rules: &str) -> Result<(), String> {
        let mut settings = self.game.settings().clone();
        settings.house_rules.push(house_rules);
        Referee::new(&settings).map_err(|why| why.to_string())?;
        self.commit(vec![Event::Agreed { settings }]);
        Ok(())
    }

    fn take(&mut self, step: Step) -> Result<(), String> {
        let read = |path: &str| Document::read(&examples().join(path)).map_err(|why| why.to_string());
        let muster = |side, army: &Army| self.referee.muster(&self.game, side, army).map_err(|why| why.to_string());
        let events = match step {
            Step::Act { action, replies } => self.settle(&action, replies)?,
            Step::Edit { events, .. } => events,
            Step::Muster { side, army } => muster(side, &army)?,
            Step::ArmyFile { side, path } => {
                muster(side, &self.referee.read_army(&read(&path)?).map_err(|why| why.to_string())?)?
            }
            Step::HouseRules { path } => return self.adopt(read(&path)?.text()),
            Step::Seed(seed) => {
                self.seeded = SeededDice::new(seed, 0);
                return Ok(());
            }
            Step::Undo | Step::Redo => {
                let (from, to) = if step == Step::Undo {
                    (&mut self.before, &mut self.undone)
                } else {
                    (&mut self.undone, &mut self.before)
                };
                to.push(std::mem::replace(&mut self.game, from.pop().ok_or("there is nothing to take back")?));
                return Ok(());
            }
            Step::Bind { .. } | Step::Photo { .. } | Step::Wait(_) | Step::Star => return Ok(()),
            Step::TableFile { .. } | Step::LensFile { .. } => return Ok(()),
        };
        self.commit(events);
        Ok(())
    }

    fn settle(&mut self, action: &Action, mut replies: Replies) -> Result<Vec<Event>, String> {
        let mut unfit = None;
        let answer = |need: &Need| match replies.answer(&self.game, need) {
            Ok(typed) => Some(typed.unwrap_or_else(|| need.answer_with(&mut self.seeded))),
            Err(why) => unfit.replace(why).and(None),
        };
        let progress = self.referee.resolve_asking(&self.game, action, answer).map_err(|why| why.to_string())?;
        unfit.or_else(|| replies.unused()).map_or(Ok(progress.events), Err)
    }

    fn commit(&mut self, events: Vec<Event>) {
        self.before.push(self.game.clone());
        self.undone.clear();
        self.game.extend(&events);
        if events.iter().any(|event| matches!(event, Event::Agreed { .. })) {
            self.referee = Referee::new(self.game.settings()).unwrap();
        }
        self.events = events;
    }
}
