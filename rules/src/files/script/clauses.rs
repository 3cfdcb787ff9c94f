//! The clauses that follow an order's verb.

use strum::VariantNames;
use text::{Key, unknown};

use super::draft::{Destination, Draft, Value};
use super::names;
use super::names::List;
use super::orders::Reader;
use super::quantities::Spot;
use super::words::Words;
use crate::kit::Sight;
use crate::model::{Dice, Listing, Part, Target, TerrainId, options};

/// The words that begin a clause, and so end a name that is typed without quotes.
pub(super) const CLAUSES: &[&str] =
    &["with", "at", "to", "via", "by", "facing", "as", "for", "dice", "answer", "anyway", "killing", "against"];
/// Words that only make a line read well.
const FILLERS: &[&str] = &["at", "to", "on", "onto", "into", "the", "a", "an"];
const ARTICLES: &[&str] = &["the", "a", "an"];

/// What words with no keyword before them can be.
enum Object {
    Pieces(List),
    Item(Key),
    Terrain(Result<TerrainId, String>),
    Option(Key, Value),
}

/// One way to take the next words.
type Reading<'a> = dyn Fn(&mut Words<'_>) -> Option<Object> + 'a;

impl Object {
    fn text(key: &str, text: impl ToString) -> Self {
        Self::Option(key.into(), Value::Text(text.to_string()))
    }
}

fn unreadable(what: &str, like: &str) -> String {
    format!("the {what} cannot be read; write it like {like}")
}

impl<'a> Reader<'a> {
    /// Takes one clause into `draft`.
    pub(super) fn clause(&self, words: &mut Words<'a>, draft: &mut Draft<'a>) -> Result<(), String> {
        let start = words.position();
        let (key, value) = if let Some(key) = words.assignment() {
            let value = words.value().ok_or_else(|| format!("{key} has no value; give it one"))?;
            (key, value)
        } else if words.eat(&["as"]) {
            words.eat(ARTICLES);
            let typed = words.phrase(CLAUSES).ok_or("the unit is missing; name one")?;
            ("unit".into(), Listing::find(&self.referee.catalogue().units, "unit", &typed)?.key.to_string())
        } else if words.eat(&["for"]) {
            (options::SIDE.into(), self.side(words)?)
        } else if words.eat(&["against"]) {
            words.eat(ARTICLES);
            ("against".into(), words.dice().ok_or_else(|| unreadable("opposing roll", "against 1d6"))?)
        } else if draft.has_option("items") && words.eat(&["with"]) {
            ("items".into(), items(words)?)
        } else if self.part(words, draft)? || self.settlement(words, draft)? {
            return Ok(());
        } else {
            return self.object(words, draft);
        };
        draft.set(&key, Value::Text(value), words.since(start))
    }

    /// Takes a clause on the item or the route, if one comes next.
    fn part(&self, words: &mut Words<'a>, draft: &mut Draft<'a>) -> Result<bool, String> {
        let start = words.position();
        let part = if words.eat(&["with"]) {
            draft.item = Some(self.item(words, draft)?);
            Part::Item
        } else if words.eat(&["via"]) {
            if !draft.spots.extend(&mut draft.via, words)? {
                return Err(unreadable("route", "via 8,10 12,10"));
            }
            Part::Waypoints
        } else if words.eat(&["by"]) {
            let step = draft.spots.next(words)?.ok_or_else(|| unreadable("step", "by 3,-1"))?;
            draft.destination = Some(Destination::Step(step.at));
            Part::Destination
        } else if words.eat(&["facing"]) {
            draft.facing = Some(words.heading().ok_or_else(|| unreadable("heading", "facing 90"))?);
            Part::Facing
        } else {
            return Ok(false);
        };
        draft.enter(part, words.since(start)).map(|()| true)
    }

    /// Takes a clause on how the order is settled, if one comes next.
    fn settlement(&self, words: &mut Words<'a>, draft: &mut Draft<'a>) -> Result<bool, String> {
        let start = words.position();
        if words.eat(&["anyway"]) {
            draft.given.once("waiver", words.since(start))?;
        } else if words.eat(&["killing"]) {
            draft.killing = Some(names::pieces_or_nobody(words, self.game)?);
            draft.enter(Part::Killing, words.since(start))?;
        } else if words.eat(&["dice"]) {
            draft.faces.extend(faces(words)?);
        } else if words.eat(&["answer"]) {
            let start = words.position();
            let stops = |words: &Words<'_>| words.sees(CLAUSES);
            words.phrase_until(stops).ok_or("the answer is missing; give one")?;
            while words.attempt(|words| words.mark(',').then(|| words.phrase_until(stops))?).is_some() {}
            draft.answers.push(words.unquoted_since(start).to_owned());
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    /// Takes a spot, a name or a bare option, and any fillers before it.
    fn object(&self, words: &mut Words<'a>, draft: &mut Draft<'a>) -> Result<(), String> {
        let start = words.position();
        let mut fillers: Vec<Key> = Vec::new();
        loop {
            if let Some(spot) = draft.spots.next(words)? {
                return enter_spot(draft, spot, fillers.iter().any(|filler| *filler == "to"), words.since(start));
            }
            if let Some(object) = self.likeliest(words, draft, !fillers.is_empty()) {
                return enter_object(draft, object, !fillers.is_empty(), words.since(start));
            }
            let filler = Key::new(words.peek());
            if fillers.contains(&filler) || !words.eat(FILLERS) {
                return Err(self.stray(words, draft, words.since(start)));
            }
            fillers.push(filler);
        }
    }

    /// Takes the reading that covers the most words. Of equals it is the first that the order still has a use for.
    fn likeliest(&self, words: &mut Words<'a>, draft: &Draft<'a>, is_introduced: bool) -> Option<Object> {
        // Terrain that nobody has named is called by its kind, but a bare `cover` is the option.
        let is_cover = !is_introduced && words.sees(&["cover"]);
        let is_wanted = |object: &Object| match object {
            Object::Pieces(_) => draft.wants(Part::Piece),
            Object::Item(_) => draft.wants(Part::Item),
            Object::Terrain(_) => draft.wants(Part::Terrain) && !is_cover,
            Object::Option(key, _) => draft.wants_option(key) && (*key != options::SIDE || draft.item.is_none()),
        };
        let readers: [&Reading<'_>; 5] = [
            &|words| {
                draft
                    .has_option(options::SIDE)
                    .then(|| names::side(words, self.game))?
                    .map(|it| Object::text(options::SIDE, it))
            },
            &|words| names::list(words, self.game).map(Object::Pieces),
            &|words| carried(words, draft).map(Object::Item),
            &|words| names::terrain(words, self.game).map(Object::Terrain),
            &|words| bare_option(words, draft),
        ];
        let start = words.position();
        let readings = readers.into_iter().rev().filter_map(|read| {
            words.seek(start);
            let object = read(words)?;
            Some(((words.position(), is_wanted(&object)), object))
        });
        let best = readings.max_by_key(|(rank, _)| *rank);
        words.seek(best.as_ref().map_or(start, |((end, _), _)| *end));
        best.map(|(_, object)| object)
    }

    /// The message for next words that are no clause. They come after `fillers`.
    fn stray(&self, words: &Words<'_>, draft: &Draft<'_>, fillers: &str) -> String {
        if let Err(why) = words.refuse_decimal_comma() {
            return why;
        }
        if !fillers.is_empty() && (words.is_at_stop() || words.sees(CLAUSES) || words.sees(FILLERS)) {
            return format!("\"{fillers}\" leads to nothing; add a name or a spot, or remove it");
        }
        if Dice::is_meant_by(words.peek())
            && let Err(why) = words.peek().parse::<Dice>()
        {
            return why.to_string();
        }
        if let Some(number) = words.clone().quantity() {
            return format!("\"{number}\" stands alone; put dice, facing or an option's key before it, or remove it");
        }
        let known = draft.verb.options.iter().chain(draft.carried.iter().map(|(_, key)| key)).map(Key::as_str);
        names::no_such(words, self.game, "name or word", &known.chain(CLAUSES.iter().copied()).collect::<Vec<_>>())
    }

    /// Takes what follows `for`.
    fn side(&self, words: &mut Words<'_>) -> Result<String, String> {
        let named = |words: &mut Words<'_>| names::side(words, self.game);
        if let Some(side) = named(words).or_else(|| words.attempt(|words| words.eat(&["the"]).then(|| named(words))?)) {
            return Ok(side.to_string());
        }
        let typed = words.phrase(CLAUSES).ok_or("the side is missing; name one")?;
        self.game.side_named(&typed).map(|_| typed)
    }

    /// Takes the item that is used.
    fn item(&self, words: &mut Words<'_>, draft: &Draft<'_>) -> Result<Key, String> {
        let listings = &self.referee.catalogue().items;
        // One that the actor does not carry is the ruleset's to object to.
        let listed = |typed: &Key| Listing::lookup(listings, typed).map(|listing| listing.key.clone());
        let item = |words: &mut Words<'_>| carried(words, draft).or_else(|| words.name(listed));
        item(words).or_else(|| words.eat(ARTICLES).then(|| item(words))?).ok_or_else(|| {
            let known = draft.carried.iter().map(|(_, key)| key).chain(listings.iter().map(|item| &item.key));
            match words.phrase(CLAUSES) {
                Some(typed) => unknown("item", &typed, known),
                None => "the item is missing; name one".to_owned(),
            }
        })
    }
}

fn enter_spot<'a>(draft: &mut Draft<'a>, spot: Spot, is_after_to: bool, typed: &'a str) -> Result<(), String> {
    if draft.has_part(Part::Destination) && (is_after_to || !draft.has_part(Part::Spot)) {
        draft.destination = Some(Destination::Spot(spot));
        draft.enter(Part::Destination, typed)
    } else {
        draft.targets = vec![spot.at.into()];
        draft.enter(Part::Spot, typed)
    }
}

fn enter_object<'a>(draft: &mut Draft<'a>, object: Object, is_introduced: bool, typed: &'a str) -> Result<(), String> {
    let part = match object {
        Object::Option(key, value) => return draft.set(&key, value, typed),
        Object::Pieces(_)
            if draft.is_verb_first && !is_introduced && draft.wants(Part::Piece) && draft.wants(Part::Facing) =>
        {
            return Err(format!(
                "\"{typed}\" could be the place, or belong with the words before it; write \"at {typed}\", or add a \
                 comma or quotes"
            ));
        }
        Object::Pieces(list) => {
            draft.targets = list.checked()?.pieces.into_iter().map(Target::Piece).collect();
            Part::Piece
        }
        Object::Item(item) => {
            draft.item = Some(item);
            Part::Item
        }
        Object::Terrain(terrain) => {
            draft.targets = vec![terrain?.into()];
            Part::Terrain
        }
    };
    draft.enter(part, typed)
}

fn carried(words: &mut Words<'_>, draft: &Draft<'_>) -> Option<Key> {
    words.name(|typed| draft.carried.iter().find(|(name, _)| name == typed).map(|(_, key)| key.clone()))
}

/// Takes an option that has no equals sign: `cover`, `no cover`, `level 2`, bare dice or a quotation.
fn bare_option(words: &mut Words<'_>, draft: &Draft<'_>) -> Option<Object> {
    let option = |words: &mut Words<'_>| words.longest(|key| draft.has_option(key).then(|| key.clone()));
    if let Some(key) = words.attempt(|words| words.eat(&["no"]).then(|| option(words))?) {
        return Some(Object::Option(key, Value::Toggle(false)));
    }
    // A bare number is more likely a die's face than a roll with no dice in it.
    let rolled = |words: &mut Words<'_>| words.dice().filter(|dice| dice.contains(['d', 'D']));
    if let Some(key) = ["dice", options::DAMAGE].into_iter().find(|key| draft.has_option(key))
        && let Some(dice) = words.attempt(rolled)
    {
        return Some(Object::text(key, dice));
    }
    if draft.has_option(options::TEXT)
        && let Some(text) = words.quoted()
    {
        return Some(Object::text(options::TEXT, text));
    }
    if !words.sees(CLAUSES)
        && let Some(key) = option(words)
    {
        let value = words.quantity();
        return Some(Object::Option(key, value.map_or_else(|| Value::Toggle(!words.eat(&["off"])), Value::Text)));
    }
    if draft.has_option(options::SIGHT) && words.sees(Sight::VARIANTS) {
        return Some(Object::text(options::SIGHT, words.word()?));
    }
    None
}

/// Takes a new piece's items: `laser-mk1+turret, shield`.
fn items(words: &mut Words<'_>) -> Result<String, String> {
    let mut items = Vec::new();
    while items.is_empty() || words.mark(',') {
        words.eat(ARTICLES);
        items.push(words.phrase(CLAUSES).ok_or("an item is missing; name one, or write with nothing")?);
    }
    Ok(items.join(", "))
}

/// Takes the faces that follow `dice`.
fn faces(words: &mut Words<'_>) -> Result<Vec<u16>, String> {
    let mut faces = Vec::new();
    loop {
        let dice = words.clone().dice().filter(|dice| dice.contains(['d', 'D']));
        match (words.number(), dice) {
            (Some(face), Some(dice)) => {
                return Err(format!(
                    "{face} could be a face, or part of {dice}; put the dice to roll before the word dice"
                ));
            }
            (Some(face), None) => faces.push(face),
            (None, _) if faces.is_empty() => {
                return Err("the dice cannot be read; give each face, as in dice 4 3".to_owned());
            }
            (None, _) => return Ok(faces),
        }
        words.mark(',');
    }
}
