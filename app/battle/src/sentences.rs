//! A transaction in plain speech.

use rules::{Condition, Event, Game, Kind, Objection, PieceId, SideId, Verdict};
use tabletop::Inches;

use crate::{Origin, Transaction};

/// So many waived objections are spelt out in one line of the story.
const MOST_WAIVERS: usize = 3;

/// One thing that a transaction's events have to tell. The log says it plainly, and the report in its own words.
#[derive(Clone, Debug, PartialEq)]
#[expect(missing_docs, reason = "each variant's line says what its fields are")]
pub enum Remark {
    /// So many of a volley's `shots` hit.
    Tally { hits: usize, shots: usize },
    /// One attack hit or missed, in the rules' `word`.
    Blow { is_hit: bool, word: String },
    /// A piece died or was destroyed, perhaps `by` another's doing.
    Died { piece: PieceId, by: Option<PieceId> },
    /// Some `pieces` came to no harm, perhaps with a word on `why`.
    Unharmed { pieces: Vec<PieceId>, why: Option<String> },
    /// A piece was harmed, as the rules' `word` says.
    Harmed { piece: PieceId, word: String },
    /// A piece was thrown so `far`.
    KnockedBack { piece: PieceId, far: Inches, is_down: bool, is_unharmed: bool },
    /// The battle ended with these winners.
    Ended(Vec<SideId>),
    /// A sentence of the rules' or the players' own.
    Words(String),
}

impl Remark {
    /// Its sentence in the log, with the names in `game`.
    pub fn plain(&self, game: &Game) -> String {
        closed(match self {
            Self::Tally { hits: 0, .. } => "All miss".to_owned(),
            Self::Tally { hits: 1, .. } => "One hit".to_owned(),
            Self::Tally { hits, .. } => format!("{hits} hits"),
            Self::Blow { word, .. } | Self::Words(word) => word.clone(),
            &Self::Died { piece, .. } => {
                let is_figure = game.last_known(piece).is_none_or(|piece| piece.kind == Kind::Figure);
                format!("{} {}", game.name(piece), if is_figure { "dies" } else { "is destroyed" })
            }
            Self::Unharmed { pieces, why } => {
                let names = text::listed(pieces.iter().map(|&piece| game.name(piece)));
                let why = why.as_ref().map(|why| format!(" ({why})")).unwrap_or_default();
                format!("{names} {} unharmed{why}", if pieces.len() > 1 { "are" } else { "is" })
            }
            Self::Harmed { piece, word } => format!("{}: {word}", game.name(*piece)),
            &Self::KnockedBack { piece, far, is_down, is_unharmed } => {
                let (but, down) =
                    (if is_unharmed { "unharmed, but " } else { "" }, if is_down { " and knocked down" } else { "" });
                format!("{} is {but}thrown back {}{down}", game.name(piece), game.settings().length(far))
            }
            Self::Ended(winners) if winners.is_empty() => "The battle is over, and drawn".to_owned(),
            Self::Ended(winners) => {
                format!("The battle is over: victory for {}", game.names_of(winners))
            }
        })
    }
}

impl Transaction {
    /// Whether it belongs in the log that players read.
    pub fn is_told(&self) -> bool {
        self.origin != Origin::Sighting && (self.captioned || !self.events.is_empty() || !self.tagging.is_empty())
    }

    /// The verb of its first order, if it came of any.
    pub fn verb(&self) -> Option<&str> {
        Some(self.basis.as_ref()?.action.orders.first()?.verb.as_str())
    }

    /// Its caption, how it came out and what was waived for it, with the names in `game`.
    pub fn story(&self, game: &Game) -> String {
        self.story_citing(game, Objection::with_verse)
    }

    /// The same, with each waived objection as `cite` words it.
    pub fn story_citing(&self, game: &Game, cite: fn(&Objection, &Game) -> String) -> String {
        let mut sentences = vec![game.say(&self.caption)];
        if !self.captioned {
            let remarks: Vec<String> = self.remarks(game, true).iter().map(|remark| remark.plain(game)).collect();
            sentences = self.opening_line(game, &remarks).into_iter().chain(remarks).collect();
        }
        sentences.extend(self.waived(game, cite).map(|reasons| format!("Waived: {reasons}.")));
        sentences.join(" ")
    }

    /// The objections that the players went on despite, if any: `2.1 in too far (Tome 3.1); out of sight (Tome 4.1)`.
    pub fn waived(&self, game: &Game, cite: fn(&Objection, &Game) -> String) -> Option<String> {
        let mut reasons: Vec<String> = Vec::new();
        for event in &self.events {
            let Event::Waived { objection } = event else { continue };
            reasons.extend(Some(cite(objection, game)).filter(|reason| !reasons.contains(reason)));
        }
        if reasons.len() > MOST_WAIVERS + 1 {
            let more = reasons.split_off(MOST_WAIVERS).len();
            reasons.push(format!("and {more} more"));
        }
        (!reasons.is_empty()).then(|| reasons.join("; "))
    }

    /// Its caption as a sentence, unless one of the `sentences` that follow says the same or more.
    pub fn opening_line(&self, game: &Game, sentences: &[String]) -> Option<String> {
        let caption = game.say(&self.caption);
        let (line, longer) = (closed(caption.clone()), format!("{caption} "));
        let is_repeated = sentences.contains(&line) || sentences.first().is_some_and(|it| it.starts_with(&longer));
        (!caption.is_empty() && !is_repeated).then_some(line)
    }

    /// How it came out, in order, and perhaps `with_asides` for those at the table.
    pub fn remarks(&self, game: &Game, with_asides: bool) -> Vec<Remark> {
        let is_heard = |event: &&Event| with_asides || !matches!(event, Event::Said { aside: true, .. });
        let events: Vec<&Event> = self.events.iter().filter(is_heard).collect();
        let (tally, is_exchange) = (self.tally(), self.is_exchange());
        let mut remarks = Vec::from_iter(tally.clone());
        // Nothing is said twice, except of another blow.
        let (mut said, mut has_attacked) = (Vec::new(), false);
        for (index, &event) in events.iter().enumerate() {
            let remark = match *event {
                Event::Attack { attacker, target: Some(target), .. } if is_exchange && has_attacked => {
                    Some(Remark::Words(format!("{} attacks {}", game.name(attacker), game.name(target))))
                }
                _ if is_shot(event) && tally.is_some() => None,
                _ => self.remark(game, event, &events[index + 1..]),
            };
            has_attacked |= matches!(event, Event::Attack { .. });
            if is_exchange && is_shot(event) {
                said.clear();
            }
            if let Some((line, remark)) = remark.map(|it| (it.plain(game), it)).filter(|it| !said.contains(&it.0)) {
                said.push(line);
                join(&mut remarks, remark);
            }
        }
        remarks
    }

    /// Whether anyone strikes back in it, so that its blows must be told one by one.
    fn is_exchange(&self) -> bool {
        let attackers = self.events.iter().filter_map(|event| match event {
            Event::Attack { attacker, .. } => Some(*attacker),
            _ => None,
        });
        let attackers: Vec<PieceId> = attackers.collect();
        self.events.iter().filter(|event| is_shot(event)).any(|shot| {
            attackers.is_empty() || matches!(shot, Event::Outcome { piece: Some(at), .. } if attackers.contains(at))
        })
    }

    fn tally(&self) -> Option<Remark> {
        let shots = self.events.iter().filter(|event| is_shot(event)).count();
        let hits = self.events.iter().filter(|it| matches!(it, Event::Outcome { verdict: Verdict::Hit, .. })).count();
        (shots > 1 && !self.is_exchange()).then_some(Remark::Tally { hits, shots })
    }

    /// What an event adds to the story, given those that `follow`.
    fn remark(&self, game: &Game, event: &Event, follow: &[&Event]) -> Option<Remark> {
        let has = |test: &dyn Fn(&Event) -> bool| self.events.iter().any(test);
        Some(match *event {
            Event::Became { piece, condition: Condition::Dead, by } => {
                let is_object = game.last_known(piece).is_some_and(|piece| piece.kind == Kind::Object);
                let has_gone_off =
                    is_object && has(&|it| matches!(it, Event::Said { text, .. } if text.mentions(piece)));
                (!has_gone_off).then_some(Remark::Died { piece, by })?
            }
            Event::Outcome { piece, verdict, ref word } => match (piece, verdict) {
                (Some(piece), Verdict::Unharmed) => {
                    let why = Some(word.to_lowercase()).filter(|word| word != "unharmed");
                    Remark::Unharmed { pieces: vec![piece], why }
                }
                // The big word on the table, for a sentence that comes next.
                _ if matches!(follow.first(), Some(Event::Said { text, .. })
                    if piece.is_some_and(|it| text.mentions(it) && !is_shot(event)) || game.say(text).contains(word)) =>
                {
                    return None;
                }
                (Some(piece), Verdict::Harmed) => Remark::Harmed { piece, word: word.clone() },
                (Some(piece), Verdict::Other) => match knockback(piece, follow) {
                    Some(knockback) => knockback,
                    // An order that cannot fail has said it in its caption.
                    None if self.caption.mentions(piece) && !has(&|it| matches!(it, Event::Rolled { .. })) => {
                        return None;
                    }
                    None => Remark::Words(word.clone()),
                },
                (_, Verdict::Hit) if word != "Hit" && is_harmless(follow) => return None,
                (_, Verdict::Hit | Verdict::Miss) => {
                    Remark::Blow { is_hit: verdict == Verdict::Hit, word: word.clone() }
                }
                _ => Remark::Words(word.clone()),
            },
            Event::Said { ref text, .. } => Some(game.say(text)).filter(|it| !it.is_empty()).map(Remark::Words)?,
            Event::Ended { ref winners } => Remark::Ended(winners.clone()),
            _ => return None,
        })
    }
}

fn is_shot(event: &Event) -> bool {
    matches!(event, Event::Outcome { verdict: Verdict::Hit | Verdict::Miss, .. })
}

/// Whether those who were struck are all unharmed.
fn is_harmless(events: &[&Event]) -> bool {
    let has = |wanted| events.iter().any(|event| matches!(event, Event::Outcome { verdict, .. } if *verdict == wanted));
    has(Verdict::Unharmed) && !has(Verdict::Harmed) && !events.iter().any(|event| matches!(event, Event::Became { .. }))
}

/// The knockback of `piece` that `events` begin with, if any.
fn knockback(piece: PieceId, events: &[&Event]) -> Option<Remark> {
    let far =
        events.iter().take_while(|event| !matches!(event, Event::Outcome { .. })).find_map(|event| match event {
            Event::Moved { piece: moved, used, allowance: None, .. } if *moved == piece => Some(*used),
            _ => None,
        })?;
    let falls =
        |it: &&Event| matches!(it, Event::Became { piece: who, condition: Condition::Down, .. } if *who == piece);
    Some(Remark::KnockedBack { piece, far, is_down: events.iter().any(falls), is_unharmed: false })
}

/// Adds a remark, as part of the last if they make one sentence.
fn join(remarks: &mut Vec<Remark>, remark: Remark) {
    match (remarks.last_mut(), remark) {
        (Some(Remark::Unharmed { pieces, why }), Remark::Unharmed { pieces: more, why: same }) if *why == same => {
            pieces.extend(more);
        }
        (Some(Remark::Unharmed { pieces, .. }), Remark::KnockedBack { piece, far, is_down, .. })
            if pieces.last() == Some(&piece) =>
        {
            pieces.pop();
            remarks.pop_if(|last| matches!(last, Remark::Unharmed { pieces, .. } if pieces.is_empty()));
            remarks.push(Remark::KnockedBack { piece, far, is_down, is_unharmed: true });
        }
        (_, remark) => remarks.push(remark),
    }
}

/// `words` with a full stop, unless they have one or its like.
fn closed(words: String) -> String {
    if words.ends_with(['.', '!', '?']) { words } else { words + "." }
}
