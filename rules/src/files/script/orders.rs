//! The lines that give orders: `Ann shoots Bob with gyro-rifle cover dice 4 3`.

use strum::VariantNames;
use text::{Key, unknown};

use super::clauses::CLAUSES;
use super::draft::{Draft, Value};
use super::names::List;
use super::words::{Words, name_key};
use super::{Replies, Step, names, setup};
use crate::model::{Action, Dice, Game, Measure, Order, Part, Piece, VerbInfo, options, verbs};
use crate::referee::{Referee, by_hand};

pub(super) struct Reader<'a> {
    pub(super) referee: &'a Referee,
    pub(super) game: &'a Game,
}

impl<'a> Reader<'a> {
    fn verbs(&self) -> &'a [VerbInfo] {
        &self.referee.catalogue().verbs
    }

    /// Takes `Ann shoots`, and also gives the words that name the actors.
    fn actors_and_verb(&self, words: &mut Words<'a>) -> Option<(List, &'a str, &'a VerbInfo)> {
        words.attempt(|words| {
            let start = words.position();
            let actors = names::list(words, self.game)?;
            Some((actors, words.since(start), names::verb(words, self.verbs())?))
        })
    }

    pub(super) fn starts_with_actor(&self, words: &Words<'a>) -> bool {
        self.actors_and_verb(&mut words.clone()).is_some()
    }

    /// Reads a line of orders, which semicolons join into one action.
    pub(super) fn line(&self, words: &mut Words<'a>) -> Result<Step, String> {
        let mut read = Vec::new();
        while !words.is_done() {
            let mut draft = self.opening(words)?;
            while !words.is_at_stop() {
                self.clause(words, &mut draft)?;
            }
            if !words.mark(';') {
                words.finish()?;
            }
            let mut orders = self.orders_per_actor(&draft)?;
            self.set_options(&draft, &mut orders)?;
            read.push((draft, orders));
        }
        self.check_volley(&read)?;
        let (mut action, mut replies) = (Action::default(), Replies::default());
        for (draft, orders) in read {
            action.orders.extend(orders);
            action.waive |= draft.given.has("waiver");
            if let Some(dead) = draft.killing {
                action.marked.get_or_insert_default().extend(dead);
            }
            replies.faces.extend(draft.faces);
            replies.answers.extend(draft.answers);
        }
        Ok(Step::Act { action, replies })
    }

    /// Reads `Ann shoots`, `shoot Ann` or a verb alone.
    fn opening(&self, words: &mut Words<'a>) -> Result<Draft<'a>, String> {
        let measure = Measure::of(self.game.settings());
        if let Some((actors, typed, verb)) = self.actors_and_verb(words) {
            return self.cast(Draft::new(verb, false, measure), actors, typed);
        }
        let verb = match words.eat(&["volley"]) {
            true => self.verbs().iter().find(|verb| verb.key == verbs::ATTACK),
            false => names::verb(words, self.verbs()),
        };
        let mut draft = Draft::new(verb.ok_or_else(|| self.no_order(words))?, true, measure);
        let start = words.position();
        let by_hand = draft.verb.key.parse().ok();
        if by_hand == Some(by_hand::Verb::Say) {
            let text = words.text();
            draft.set(options::TEXT, Value::Text(text.to_owned()), text)?;
        } else if by_hand == Some(by_hand::Verb::Spawn) {
            if let Some(name) = words.new_name(|words| words.sees(CLAUSES) || words.sees_spot()) {
                self.refuse_stat_in_name(words.since(start))?;
                draft.set("name", Value::Text(name), words.since(start))?;
            }
        } else if (draft.has_part(Part::Actor) || draft.has_part(Part::Subject))
            && let Some(actors) = names::list(words, self.game)
        {
            return self.cast(draft, actors, words.since(start));
        }
        Ok(draft)
    }

    /// Refuses `Rex count 3` as a name, but not `Heavy Armor 2`.
    fn refuse_stat_in_name(&self, typed: &str) -> Result<(), String> {
        let fields = || self.referee.catalogue().units.iter().flat_map(|unit| &unit.fields);
        let is_key = |word: &str| word == "count" || fields().any(|field| field.key == word);
        let words: Vec<&str> = typed.split_whitespace().skip(1).collect();
        match words.windows(2).find(|pair| is_key(pair[0]) && pair[1].parse::<Dice>().is_ok()) {
            Some([key, value]) if !typed.ends_with(['"', '”', '\'', '’']) => {
                Err(format!("\"{key} {value}\" could be part of the name, or {key}={value}; write that, or use quotes"))
            }
            _ => Ok(()),
        }
    }

    /// Gives an order its actors.
    fn cast(&self, mut draft: Draft<'a>, actors: List, typed: &'a str) -> Result<Draft<'a>, String> {
        // In `kill Ann`, Ann dies. In `Ann kills Bob`, she does not.
        let is_subject = draft.has_part(Part::Subject) && (draft.is_verb_first || !draft.has_part(Part::Actor));
        draft.enter(if is_subject { Part::Subject } else { Part::Actor }, typed)?;
        draft.actors = actors.checked()?;
        if draft.has_part(Part::Item) {
            draft.carried = self.carried(&draft.actors);
        }
        Ok(draft)
    }

    /// Each name for something that the actors could use, with its key.
    fn carried(&self, actors: &List) -> Vec<(Key, Key)> {
        let mut keys = std::collections::BTreeSet::new();
        let mut pieces: Vec<&Piece> = actors.pieces.iter().filter_map(|&id| self.game.piece(id)).collect();
        // A rank of like troopers has like things, so one answers for all.
        pieces.dedup_by(|a, b| a.design == b.design && a.aboard == b.aboard && a.marks == b.marks);
        for actor in pieces {
            keys.extend(
                self.referee.offers(self.game, Some(actor.id)).into_iter().filter_map(|offer| offer.order.item),
            );
            keys.extend(actor.design.items.iter().map(|item| item.key.clone()));
        }
        let listed = self.referee.catalogue().items.iter().filter(|item| keys.contains(&item.key));
        let by_name = listed.map(|item| (name_key(&item.name), item.key.clone()));
        keys.iter().map(|key| (name_key(key), key.clone())).chain(by_name).collect()
    }

    /// The message for a line that starts with no order.
    fn no_order(&self, words: &mut Words<'_>) -> String {
        let known = self.verbs().iter().flat_map(|verb| [&verb.key].into_iter().chain(&verb.aliases)).map(Key::as_str);
        match names::list(words, self.game) {
            Some(_) if words.is_at_stop() => {
                words.finish().err().unwrap_or_else(|| "the order is missing; say what the piece does".to_owned())
            }
            Some(_) => unknown("order", words.peek(), known),
            None => {
                let known: Vec<&str> =
                    known.chain(setup::Directive::VARIANTS.iter().copied()).chain(["volley"]).collect();
                names::no_such(words, self.game, "order or piece", &known)
            }
        }
    }

    /// Orders that are joined are settled together, so what is typed after one must not mislead about the others.
    fn check_volley(&self, read: &[(Draft<'_>, Vec<Order>)]) -> Result<(), String> {
        let drafts = || read.iter().map(|(draft, _)| draft);
        if drafts().any(|draft| draft.killing.is_some())
            && let Some(other) = drafts().find(|draft| !draft.has_part(Part::Killing))
        {
            return Err(format!("killing settles the whole line, so {} would be lost; give it a line", other.verb.key));
        }
        let Some(last) = read.iter().rposition(|(draft, _)| !draft.faces.is_empty()) else { return Ok(()) };
        let first_dice = |order: &Order| self.referee.card(self.game, order).roll.map_or(0, |roll| roll.dice.count());
        let is_exact = |(draft, orders): &(Draft<'_>, Vec<Order>)| {
            draft.faces.len() == orders.iter().map(first_dice).sum::<usize>()
        };
        if drafts().filter(|draft| !draft.faces.is_empty()).count() > 1 && !read[..=last].iter().all(is_exact) {
            return Err(
                "the dice could belong each to its own order, or run on through the volley, where every die to \
                        hit comes first; give them all once, at the end, or give each order its own line"
                    .to_owned(),
            );
        }
        Ok(())
    }
}
