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
    /// The army that was last searched, and the mend for each of its objections.
    found: (Army, Vec<Option<Mend>>),
    search: Job<Vec<Option<Mend>>>,
}

impl Warnings {
    /// Returns the mended army when a button is pressed.
    pub(super) fn show(&mut self, ui: &mut Ui, game: &Game, army: &Army, objections: &[Objection]) -> Option<Army> {
        self.follow(ui, game, army, objections);
        let mends = if self.found.0 == *army { &self.found.1[..] } else { &[] };
        let mut mended = None;
        ScrollArea::vertical().id_salt("objections").max_height(190.0).show(ui, |ui| {
            for (index, objection) in objections.iter().enumerate() {
                forms::warning(ui, words::objection(game, objection));
                if let Some(Some(mend)) = mends.get(index)
                    && ui.button(&mend.label).clicked()
                {
                    mended = Some(mend.army.clone());
                }
            }
        });
        if !objections.is_empty() {
            widgets::note(ui, "Warnings never stop you from fielding an army.");
        }
        mended
    }

    fn follow(&mut self, ui: &Ui, game: &Game, army: &Army, objections: &[Objection]) {
        if let Some(mends) = self.search.poll() {
            self.found.1 = mends.unwrap_or_default();
        }
        if self.found.0 == *army || objections.is_empty() || self.search.is_running() {
            return;
        }
        self.found = (army.clone(), Vec::new());
        let (settings, army, objections) = (game.settings().clone(), army.clone(), objections.to_vec());
        self.search = Job::start(ui.ctx(), "Looking for mends", move |_| {
            let referee = Referee::new(&settings)?;
            Ok(objections.iter().take(MOST_MENDS).map(|objection| referee.mend(&army, objection)).collect())
        });
    }
}
