//! How a moment came out for each piece: a large word, and for a kill a burst of bricks.

use std::collections::BTreeMap;

use rules::{Condition, Event, Game, Kind, PieceId, Verdict};
use tabletop::{Degrees, Footprint, Inches, Pose};

use super::label::{Attachment, Label, Rank, Span};
use super::pieces::attachment;
use super::{Colour, Ends, Layer, Livery, Overlay, Pen};

/// How many bricks fly, and how far.
const BURST: (u32, Inches) = (9, Inches(2.2));
const MOST_LARGE_WORDS: usize = 2;

impl Overlay {
    /// Bricks that fly from each of the dead, `progress` of the way from 0 to 1.
    pub(super) fn bursts(&mut self, game: &Game, events: &[Event], progress: f32) {
        let dead = events.iter().filter_map(|event| match event {
            Event::Became { piece, condition: Condition::Dead, .. } => game.piece(*piece),
            _ => None,
        });
        let (share, brick) = (f64::from(progress), Footprint::new(Inches(0.5), Inches(0.28), Inches::ZERO));
        for piece in dead.filter(|_| progress > 0.0 && progress < 1.0) {
            let (Some(from), colour) = (piece.at(), Livery::of(game, piece.side).colour) else { continue };
            for index in 0..BURST.0 {
                let way = Degrees(f64::from(index) * 360.0 / f64::from(BURST.0) + 11.0);
                let at = from.stepped(way, BURST.1 * share * (0.55 + 0.15 * f64::from(index % 4)));
                let at = at.at_height(from.z + Inches(4.0 * share * (1.0 - share)));
                let corners = brick.outline(Pose { at, heading: way + Degrees(300.0 * share) }).0;
                let pen = Pen::solid(if index % 3 == 0 { Colour::WHITE } else { colour }, 1.0).filled(1.0);
                self.stroke(Layer::Action, corners, Ends::Closed, pen.faded((4.0 * (1.0 - progress)).min(1.0)));
            }
        }
    }

    /// The last word on each piece, large. A death stands whatever follows it, and so does harm against being spared.
    /// In a `summary` a miss hides nothing; there and in a crowd only harm is large. They are `shown` of the way in, from 0 to 1.
    pub(super) fn outcomes(&mut self, game: &Game, events: &[Event], summary: bool, shown: f32) {
        const DEATH: Colour = Colour::rgb(0xd8222a);
        let mut latest = Attachment::from(game.settings().table.centre());
        // In a collision the news is the harm done, and "unharmed" on the rammer would hide it.
        let has_harm = events.iter().any(|event| matches!(event, Event::Outcome { verdict: Verdict::Harmed, .. }));
        let has_driven = |id: &PieceId| {
            events.iter().any(|it| matches!(it, Event::Moved { piece, allowance: Some(_), .. } if piece == id))
        };
        let mut words: BTreeMap<Option<PieceId>, (&str, Colour)> = BTreeMap::new();
        for event in events {
            let (piece, word) = match event {
                Event::Attack { to: at, .. } | Event::Blast { centre: at, .. } => {
                    latest = Attachment { at: *at, radius: Inches(0.7) };
                    continue;
                }
                Event::Outcome { piece: Some(piece), verdict: Verdict::Unharmed, .. }
                    if has_harm && has_driven(piece) =>
                {
                    continue;
                }
                Event::Outcome { piece: piece @ Some(_), verdict: Verdict::Miss, .. }
                    if summary && words.contains_key(piece) =>
                {
                    continue;
                }
                Event::Outcome { piece, verdict, word } => (*piece, (word.as_str(), verdict_colour(*verdict))),
                Event::Became { piece, condition: Condition::Dead, .. } => {
                    let is_figure = game.piece(*piece).is_none_or(|piece| piece.kind == Kind::Figure);
                    (Some(*piece), (if is_figure { "killed" } else { "destroyed" }, DEATH))
                }
                Event::Became { piece, condition: Condition::Down, .. } => (Some(*piece), ("down", Colour::AMBER)),
                _ => continue,
            };
            let is_spared =
                matches!(event, Event::Outcome { verdict: Verdict::Unharmed | Verdict::Miss | Verdict::Hit, .. });
            if words.get(&piece).is_none_or(|&(_, colour)| colour != DEATH && !(colour == Colour::AMBER && is_spared)) {
                words.insert(piece, word);
            }
        }
        // A throw that misses its spot and still does harm is no miss.
        let is_harmful = words.values().any(|&(_, plate)| plate == DEATH || plate == Colour::AMBER);
        if is_harmful && events.iter().any(|event| matches!(event, Event::Blast { .. })) {
            words.remove(&None);
        }
        let is_crowded = summary || words.len() > MOST_LARGE_WORDS;
        for (piece, (word, plate)) in words.into_iter().filter(|(_, (word, _))| !word.is_empty()) {
            let word = total_loss(events, piece, word).unwrap_or_else(|| word.to_owned());
            let at = piece.and_then(|piece| attachment(game.piece(piece)?)).unwrap_or(latest);
            let text = Span::text(&word.to_uppercase(), if plate == DEATH { Colour::WHITE } else { Colour::INK });
            let rank = if is_crowded && plate == Colour::GREY { Rank::Target } else { Rank::Outcome };
            let label = Label::new(Attachment { radius: at.radius + Inches(0.25), ..at }, rank, vec![vec![text]]);
            self.labels.push(Label { plate, opacity: shown, swell: 1.5 - 0.5 * shown, ..label });
        }
    }
}

/// Where a piece's last `word` is a loss such as `-2 HP`, all its losses of that unit together.
fn total_loss(events: &[Event], of: Option<PieceId>, word: &str) -> Option<String> {
    let (_, unit) = word.strip_prefix('-')?.split_once(' ')?;
    let loss = |event: &Event| match event {
        Event::Outcome { piece, word, .. } if *piece == of => {
            word.strip_prefix('-')?.strip_suffix(unit)?.trim().parse::<u32>().ok()
        }
        _ => None,
    };
    Some(format!("-{} {unit}", events.iter().filter_map(loss).reduce(u32::saturating_add)?))
}

fn verdict_colour(verdict: Verdict) -> Colour {
    match verdict {
        Verdict::Hit | Verdict::Other => Colour::WHITE,
        Verdict::Harmed => Colour::AMBER,
        Verdict::Unharmed | Verdict::Miss => Colour::GREY,
    }
}
