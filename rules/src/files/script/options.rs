//! Fitting a line's options to the cards of its orders.

use text::{Key, unknown};

use super::draft::{Draft, Value};
use super::orders::Reader;
use super::words::name_key;
use crate::model::{Action, Card, Field, Input, Listing, Order, SeededDice};
use crate::referee::by_hand;

impl Reader<'_> {
    /// Gives `orders` the draft's options, each of which at least one of them must use.
    pub(super) fn set_options(&self, draft: &Draft<'_>, orders: &mut [Order]) -> Result<(), String> {
        if draft.options.is_empty() {
            return Ok(());
        }
        let mut unused: Vec<&Key> = draft.options.keys().collect();
        for order in orders {
            order.options = draft.options.iter().map(|(key, value)| (key.clone(), value.text().to_owned())).collect();
            // Only the fields are wanted, and the referee would also try out an order by hand to find its dice.
            let card = match by_hand::verb(order) {
                Some(verb) => by_hand::card(self.referee, self.game, verb, order),
                None => self.referee.card(self.game, order),
            };
            let mut shown = Vec::new();
            for (key, value) in &draft.options {
                if self.fit(draft, order, &card, key, value)? {
                    shown.push(key);
                }
            }
            // A marked result rolls no dice, so most of an attack's card counts for nothing.
            if draft.killing.is_some() && !by_hand::handles(order) {
                shown.clear();
            }
            unused.retain(|key| !shown.contains(key) && !self.makes_a_difference(draft, order, key));
        }
        match unused.first().and_then(|key| draft.given.typed(key)) {
            Some(typed) => Err(format!("\"{typed}\" has no bearing on this order; remove it")),
            None => Ok(()),
        }
    }

    /// Checks an option against its field, and says whether it has one. A stat of the actor changes for this order.
    fn fit(&self, draft: &Draft<'_>, order: &mut Order, card: &Card, key: &Key, value: &Value) -> Result<bool, String> {
        let is_it = |field: &&Field| field.key == *key;
        let aftermath = self.referee.catalogue().aftermath.iter().filter(|field| draft.has_option(&field.key));
        if let Some(field) = card.fields.iter().chain(aftermath).find(is_it) {
            check_bare(field, value)?;
            // A new design is checked as a whole, when it is priced.
            if !by_hand::takes_stats(order) {
                order.options.insert(key.clone(), fitted(field, value.text())?);
                check_taken(field, value.text())?;
            }
            return Ok(true);
        }
        if draft.has_option(key) {
            return Ok(false);
        }
        let stats = self.stats(order);
        let Some(field) = stats.iter().find(is_it) else {
            let known = card.fields.iter().chain(stats).map(|field| &field.key).chain(&draft.verb.options);
            return Err(unknown(&format!("{} option", draft.verb.key), key, known));
        };
        check_bare(field, value)?;
        order.options.remove(key);
        order.stats.insert(key.clone(), fitted(field, value.text())?);
        Ok(true)
    }

    /// The stats of its actor that an order can change for itself. No rule reads them in an order by hand.
    fn stats(&self, order: &Order) -> &[Field] {
        let Some(actor) = order.actor.and_then(|id| self.game.piece(id)) else { return &[] };
        match Listing::with_key(&self.referee.catalogue().units, &actor.design.unit) {
            Some(unit) if !by_hand::handles(order) => &unit.fields,
            _ => &[],
        }
    }

    /// Whether an order would be judged or turn out otherwise without an option, given the same dice.
    fn makes_a_difference(&self, draft: &Draft<'_>, order: &Order, key: &Key) -> bool {
        let trial = |order: Order| {
            let objections = self.referee.objections(self.game, &order);
            let action = Action { marked: draft.killing.clone(), ..Action::from(order).anyway() };
            (objections, self.referee.play_out(self.game, &action, &mut SeededDice::new(0, 0)))
        };
        let mut without = order.clone();
        without.options.remove(key);
        without.stats.remove(key);
        trial(order.clone()) != trial(without)
    }
}

impl Value {
    pub(super) fn text(&self) -> &str {
        match self {
            Self::Toggle(true) => "on",
            Self::Toggle(false) => "off",
            Self::Text(text) => text,
        }
    }
}

/// Only a toggle is set by its key alone.
fn check_bare(field: &Field, value: &Value) -> Result<(), String> {
    match value {
        Value::Toggle(_) if field.input != Input::Toggle => Err(format!("{0} has no value; write {0}=...", field.key)),
        _ => Ok(()),
    }
}

/// A card shows the number that is in force, so another than was typed means that the rule did not take it.
fn check_taken(field: &Field, typed: &str) -> Result<(), String> {
    match (typed.parse::<f64>(), field.value.parse::<f64>()) {
        (Ok(typed), Ok(shown)) if field.input == Input::Number && typed != shown => {
            Err(format!("{} cannot be {typed} here; give a number such as {shown}", field.key))
        }
        _ => Ok(()),
    }
}

/// The value as `field` takes it, or why it does not.
fn fitted(field: &Field, value: &str) -> Result<String, String> {
    let Input::Choice(choices) = &field.input else { return field.check(value).map(|()| value.to_owned()) };
    let key = name_key(value);
    let choice = choices.iter().find(|choice| choice.key == key || name_key(&choice.label) == key);
    let missing = || unknown(&field.key, value, choices.iter().map(|choice| &choice.key));
    choice.map(|choice| choice.key.to_string()).ok_or_else(missing)
}
