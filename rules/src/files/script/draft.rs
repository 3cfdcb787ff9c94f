//! One order of a line, as far as it has been read. Each clause enters it here, once, and only if the verb uses it.

use std::collections::BTreeMap;

use tabletop::{Degrees, Point};
use text::Key;

use super::duplicates::Given;
use super::names::List;
use super::quantities;
use super::quantities::{Spot, Spots};
use crate::model::{Measure, Part, PieceId, Target, VerbInfo, limits};

/// Where a line sends its actors.
#[derive(Clone, Copy)]
pub(super) enum Destination {
    Spot(Spot),
    Step(Point),
}

/// An option's value.
pub(super) enum Value {
    /// The key alone, or with `no` before it.
    Toggle(bool),
    Text(String),
}

/// An order before each of its actors has a copy.
pub(super) struct Draft<'a> {
    pub(super) verb: &'a VerbInfo,
    /// Whether the verb came before the actors.
    pub(super) is_verb_first: bool,
    pub(super) actors: List,
    /// Each name for something that the actors could use, with its key.
    pub(super) carried: Vec<(Key, Key)>,
    /// Pieces, or else one spot or terrain feature.
    pub(super) targets: Vec<Target>,
    pub(super) item: Option<Key>,
    pub(super) via: Vec<Point>,
    pub(super) destination: Option<Destination>,
    pub(super) facing: Option<Degrees>,
    pub(super) options: BTreeMap<Key, Value>,
    pub(super) faces: Vec<u16>,
    pub(super) answers: Vec<String>,
    pub(super) killing: Option<Vec<PieceId>>,
    pub(super) spots: Spots<'a>,
    pub(super) given: Given<'a>,
}

impl<'a> Draft<'a> {
    pub(super) fn new(verb: &'a VerbInfo, is_verb_first: bool, measure: Measure) -> Self {
        Self {
            verb,
            is_verb_first,
            actors: List::default(),
            carried: Vec::new(),
            targets: Vec::new(),
            item: None,
            via: Vec::new(),
            destination: None,
            facing: None,
            options: BTreeMap::new(),
            faces: Vec::new(),
            answers: Vec::new(),
            killing: None,
            spots: Spots::new(measure),
            given: Given::default(),
        }
    }

    pub(super) fn has_part(&self, part: Part) -> bool {
        self.verb.parts.contains(&part)
    }

    pub(super) fn has_option(&self, option: &str) -> bool {
        self.verb.options.iter().any(|key| *key == option)
    }

    /// Whether the verb uses `part`, and nothing has given it yet.
    pub(super) fn wants(&self, part: Part) -> bool {
        self.has_part(part) && self.slot(part).is_none_or(|slot| !self.given.has(slot))
    }

    pub(super) fn wants_option(&self, option: &str) -> bool {
        self.has_option(option) && !self.options.contains_key(option)
    }

    /// Admits the words `typed` as a part of the order.
    pub(super) fn enter(&mut self, part: Part, typed: &'a str) -> Result<(), String> {
        if !self.has_part(part) {
            let or_quote = match self.options.values().any(|value| matches!(value, Value::Text(_))) {
                true => ", or put quotes round a value that it belongs to",
                false => "",
            };
            let (verb, what) = (&self.verb.key, described(part));
            return Err(format!("{verb} takes no {what}, so \"{typed}\" would be lost; remove it{or_quote}"));
        }
        match self.slot(part) {
            Some(slot) => self.given.once(slot, typed),
            None => Ok(()),
        }
    }

    /// Sets an option, which the words `typed` give.
    pub(super) fn set(&mut self, key: &str, value: Value, typed: &'a str) -> Result<(), String> {
        match (key, &value) {
            ("cost" | "count", Value::Text(number)) => quantities::refuse_thousands(number)?,
            ("name" | "squad", Value::Text(name)) => limits::check_name(key, name)?,
            _ => {}
        }
        self.given.once(key, typed)?;
        self.options.insert(key.into(), value);
        Ok(())
    }

    /// What a part gives, where a second would overwrite it.
    fn slot(&self, part: Part) -> Option<&'static str> {
        // A stroke runs by its waypoints and destination to its target. Any other order has only one place.
        let is_placed = self.has_part(Part::Destination) && !self.has_part(Part::Waypoints);
        match part {
            Part::Actor | Part::Waypoints => None,
            Part::Piece | Part::Spot | Part::Terrain if is_placed => Some("place"),
            Part::Subject | Part::Piece | Part::Spot | Part::Terrain => Some("target"),
            Part::Destination => Some("place"),
            Part::Item => Some("item"),
            Part::Facing => Some("heading"),
            Part::Killing => Some("result"),
        }
    }
}

fn described(part: Part) -> &'static str {
    match part {
        Part::Actor | Part::Subject => "piece to do it",
        Part::Piece => "piece as its target",
        Part::Spot => "spot",
        Part::Terrain => "terrain as its target",
        Part::Item => "item",
        Part::Destination => "destination",
        Part::Waypoints => "waypoints",
        Part::Facing => "heading",
        Part::Killing => "marked result",
    }
}
