//! A transaction in plain speech.

use rules::{Condition, Event, Game, Kind};

use crate::{Origin, Transaction};

impl Transaction {
    /// Whether it belongs in the log that players read.
    pub fn is_told(&self) -> bool {
        self.origin != Origin::Sighting && (self.captioned || !self.events.is_empty() || !self.tagging.is_empty())
    }

    /// Its caption and how it came out, with the names in `game`.
    pub fn story(&self, game: &Game) -> String {
        let caption = game.say(&self.caption);
        if self.captioned {
            return caption;
        }
        let said = |event: &Event| if let Event::Said { text } = event { Some(game.say(text)) } else { None };
        let mut sentences: Vec<String> = self.events.iter().filter_map(said).collect();
        if sentences.is_empty() {
            sentences.extend(self.events.iter().filter_map(|event| effect(game, event)));
        }
        sentences.insert(0, caption);
        let mut sentences: Vec<&str> =
            sentences.iter().map(|line| line.trim_end_matches('.')).filter(|line| !line.is_empty()).collect();
        sentences.dedup();
        sentences
            .iter()
            .map(|line| if line.ends_with(['!', '?']) { (*line).to_owned() } else { format!("{line}.") })
            .collect::<Vec<_>>()
            .join(" ")
    }
}

/// What an event did, for a transaction whose rules told no story of their own.
fn effect(game: &Game, event: &Event) -> Option<String> {
    match event {
        Event::Became { piece, condition: Condition::Dead, .. } => {
            let is_figure = game.piece(*piece).is_none_or(|piece| piece.kind == Kind::Figure);
            Some(format!("{} {}", game.name(*piece), if is_figure { "dies" } else { "is destroyed" }))
        }
        Event::Outcome { word, .. } => Some(word.clone()),
        _ => None,
    }
}
