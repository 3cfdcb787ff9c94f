//! What the rules have against an army, each with a button that mends it.

use egui::{ScrollArea, Ui};
use rules::{Army, Game, Mend, Objection, Referee};
use selection::words;

use crate::job::Job;
use crate::{forms, widgets};

/// Each mend is a search, so the later warnings get theirs as the first are mended.
const MOST_MENDS: usize = 8;

#[derive(Default)]
pub(super) struct Warnings {
    /// The army that was last searched.
    searched: Army,
    /// Each objection's mend. They stay on show during the next search, since a click that leaves a box starts one.
    found: Vec<(Objection, Mend)>,
    search: Job<Vec<(Objection, Mend)>>,
    /// The objection whose button has been pressed.
    pressed: Option<Objection>,
}

impl Warnings {
    /// Returns the mended army when a button is pressed.
    pub(super) fn show(&mut self, ui: &mut Ui, game: &Game, army: &Army, objections: &[Objection]) -> Option<Army> {
        self.follow(ui, game, army, objections);
        ScrollArea::vertical().id_salt("objections").max_height(190.0).show(ui, |ui| {
            for objection in objections {
                forms::warning(ui, words::objection(game, objection));
                if let Some(mend) = self.mend(objection)
                    && ui.button(&mend.label).clicked()
                {
                    self.pressed = Some(objection.clone());
                }
            }
        });
        if !objections.is_empty() {
            widgets::note(ui, "Warnings never stop you from fielding an army.");
        }
        let is_ready = self.searched == *army && !self.search.is_running();
        let pressed = self.pressed.take_if(|pressed| is_ready || !objections.contains(pressed))?;
        self.mend(&pressed).filter(|_| is_ready).map(|mend| mend.army.clone())
    }

    fn mend(&self, objection: &Objection) -> Option<&Mend> {
        self.found.iter().find(|(known, _)| known == objection).map(|(_, mend)| mend)
    }

    fn follow(&mut self, ui: &Ui, game: &Game, army: &Army, objections: &[Objection]) {
        if let Some(mends) = self.search.poll() {
            self.found = mends.unwrap_or_default();
        }
        if self.searched == *army || objections.is_empty() || self.search.is_running() {
            return;
        }
        self.searched = army.clone();
        let (settings, army, objections) = (game.settings().clone(), army.clone(), objections.to_vec());
        self.search = Job::start(ui.ctx(), "Looking for mends", move |_| {
            let referee = Referee::new(&settings)?;
            let mended = |objection| referee.mend(&army, &objection).map(|mend| (objection, mend));
            Ok(objections.into_iter().take(MOST_MENDS).filter_map(mended).collect())
        });
    }
}
