//! A transaction in plain speech.

use rules::{Condition, Event, Game, Kind, Verdict};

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
        let is_shot = |event: &&Event| matches!(event, Event::Outcome { verdict: Verdict::Hit | Verdict::Miss, .. });
        let tally = self.tally();
        let followers = self.events.iter().skip(1).map(Some).chain([None]);
        let details = self.events.iter().zip(followers).filter_map(|(event, next)| {
            let is_told_otherwise = if is_shot(&event) { tally.is_some() } else { is_headline(event, next) };
            (!is_told_otherwise).then_some(event)
        });
        let mut sentences: Vec<String> = Vec::new();
        for line in [caption].into_iter().chain(tally.clone()).chain(details.filter_map(|event| sentence(game, event)))
        {
            let line = if line.ends_with(['.', '!', '?']) { line } else { line + "." };
            if line != "." && !sentences.contains(&line) {
                sentences.push(line);
            }
        }
        sentences.join(" ")
    }

    /// A volley's hits and misses in a few words.
    fn tally(&self) -> Option<String> {
        let count = |wanted: Verdict| {
            self.events
                .iter()
                .filter(|event| matches!(event, Event::Outcome { verdict, .. } if *verdict == wanted))
                .count()
        };
        match (count(Verdict::Hit), count(Verdict::Miss)) {
            (0, 0 | 1) | (1, 0) => None,
            (0, _) => Some("All miss".to_owned()),
            (1, _) => Some("One hit".to_owned()),
            (hits, _) => Some(format!("{hits} hits")),
        }
    }
}

/// Whether an event is only the big word on the table for a sentence that comes `next`.
fn is_headline(event: &Event, next: Option<&Event>) -> bool {
    matches!((event, next), (Event::Outcome { piece: Some(piece), .. }, Some(Event::Said { text })) if text.mentions(*piece))
}

/// What an event adds to the story.
fn sentence(game: &Game, event: &Event) -> Option<String> {
    match event {
        Event::Became { piece, condition: Condition::Dead, .. } => {
            let is_figure = game.piece(*piece).is_none_or(|piece| piece.kind == Kind::Figure);
            Some(format!("{} {}", game.name(*piece), if is_figure { "dies" } else { "is destroyed" }))
        }
        Event::Outcome { piece: Some(piece), verdict: Verdict::Unharmed, word } => {
            let why = Some(word.to_lowercase()).filter(|word| word != "unharmed").map(|why| format!(" ({why})"));
            Some(format!("{} is unharmed{}", game.name(*piece), why.unwrap_or_default()))
        }
        Event::Outcome { piece: Some(piece), verdict: Verdict::Harmed, word } => {
            Some(format!("{}: {word}", game.name(*piece)))
        }
        Event::Outcome { word, .. } => Some(word.clone()),
        Event::Said { text } => Some(game.say(text)),
        _ => None,
    }
}
