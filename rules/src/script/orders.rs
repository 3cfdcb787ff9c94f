//! The lines that give orders: `Ann shoots Bob with gyro-rifle cover dice 4 3`.

use tabletop::{Degrees, Point};
use text::Key;

use super::words::{Words, name_key};
use super::{Replies, Step, names, setup};
use crate::by_hand::{self, side_named};
use crate::measure::Measure;
use crate::spec::{Sort, Spec};
use crate::tree::unknown;
use crate::{
    Action, Dice, DiceError, Field, Game, Ground, Input, Kind, Listing, Order, Piece, PieceId, Placement, Referee,
    Target, Verb, sight, verbs,
};

/// The words that begin a clause, and so end a name that is typed without quotes.
const CLAUSES: &[&str] =
    &["with", "at", "to", "via", "by", "facing", "as", "for", "dice", "answer", "anyway", "killing", "against"];
/// Words that only make a line read well.
const FILLERS: &[&str] = &["at", "to", "on", "onto", "into", "the", "a", "an"];

pub(super) struct Reader<'a> {
    pub(super) referee: &'a Referee,
    pub(super) game: &'a Game,
}

/// Where a line sends its actors. The flag says whether the height was typed.
#[derive(Clone, Copy)]
enum Destination {
    Spot(Point, bool),
    Step(Point),
}

/// One order of a line, before it is dealt out to its actors.
struct Draft<'a> {
    verb: &'a Verb,
    actors: Vec<PieceId>,
    targets: Vec<PieceId>,
    order: Order,
    destination: Option<Destination>,
    facing: Option<Degrees>,
}

impl<'a> Reader<'a> {
    fn verbs(&self) -> &'a [Verb] {
        &self.referee.catalogue().verbs
    }

    fn measure(&self) -> Measure {
        Measure::of(self.game.settings())
    }

    fn actor_and_verb(&self, words: &mut Words<'_>) -> Option<(Vec<PieceId>, &'a Verb)> {
        words.attempt(|words| Some((names::pieces(words, self.game)?, names::verb(words, self.verbs())?)))
    }

    pub(super) fn starts_with_actor(&self, words: &Words<'_>) -> bool {
        self.actor_and_verb(&mut words.clone()).is_some()
    }

    /// Reads a line of orders, which semicolons join into one action.
    pub(super) fn line(&self, words: &mut Words<'_>) -> Result<Step, String> {
        let (mut action, mut replies) = (Action::default(), Replies::default());
        while !words.is_done() {
            let mut draft = self.opening(words)?;
            while !words.is_at_stop() {
                if !self.settlement(words, &mut action, &mut replies)? {
                    self.clause(words, &mut draft)?;
                }
            }
            words.mark(';');
            for order in self.deal(&draft)? {
                action.orders.push(self.checked(order, draft.verb)?);
            }
        }
        Ok(Step::Act { action, replies })
    }

    /// Reads `Ann shoots`, `shoot Ann` or a verb alone.
    fn opening(&self, words: &mut Words<'_>) -> Result<Draft<'a>, String> {
        let draft = |actors, verb: &'a Verb| Draft {
            verb,
            actors,
            targets: Vec::new(),
            order: Order::new(&verb.key),
            destination: None,
            facing: None,
        };
        if let Some((actors, verb)) = self.actor_and_verb(words) {
            return Ok(draft(actors, verb));
        }
        let volley = self.verbs().iter().find(|verb| verb.key == verbs::ATTACK).filter(|_| words.eat(&["volley"]));
        let Some(verb) = volley.or_else(|| names::verb(words, self.verbs())) else {
            let known =
                self.verbs().iter().flat_map(|verb| [&verb.key].into_iter().chain(&verb.aliases)).map(Key::as_str);
            return Err(match names::pieces(words, self.game) {
                Some(_) if words.is_at_stop() => "the order is missing; say what the piece does".to_owned(),
                Some(_) => unknown("order", words.peek(), known),
                None => {
                    let known: Vec<&str> = known.chain(setup::DIRECTIVES.iter().copied()).chain(["volley"]).collect();
                    names::no_such(words, self.game, "order or piece", &known)
                }
            });
        };
        let mut draft = draft(Vec::new(), verb);
        match verb.key.as_str() {
            "say" => draft.set("text", words.rest()),
            "spawn" => draft.set("name", words.phrase(CLAUSES).unwrap_or_default()),
            _ => draft.actors = names::pieces(words, self.game).unwrap_or_default(),
        }
        Ok(draft)
    }

    /// Reads a clause on how the whole action is settled, if one comes next.
    fn settlement(&self, words: &mut Words<'_>, action: &mut Action, replies: &mut Replies) -> Result<bool, String> {
        if words.eat(&["anyway"]) {
            action.waive = true;
        } else if words.eat(&["killing"]) {
            action.marked = Some(names::pieces_or_nobody(words, self.game)?);
        } else if words.eat(&["dice"]) {
            let faces: Vec<u16> = std::iter::from_fn(|| words.number().inspect(|_| _ = words.mark(','))).collect();
            if faces.is_empty() {
                return Err("the dice cannot be read; give each face, as in dice 4 3".to_owned());
            }
            replies.faces.extend(faces);
        } else if words.eat(&["answer"]) {
            let mut parts = Vec::from_iter(words.phrase(CLAUSES));
            while words.mark(',') {
                parts.extend(words.phrase(CLAUSES));
            }
            replies.answers.push_back(
                Some(parts.join(", ")).filter(|typed| !typed.is_empty()).ok_or("the answer is missing; give one")?,
            );
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    fn clause(&self, words: &mut Words<'_>, draft: &mut Draft<'_>) -> Result<(), String> {
        let measure = self.measure();
        let unreadable = |what: &str, like: &str| format!("the {what} cannot be read; write it like {like}");
        if let Some(key) = words.assignment() {
            draft.set(&key, words.value().ok_or_else(|| format!("{key} has no value; give it one"))?);
        } else if words.eat(&["with"]) {
            self.items(words, draft)?;
        } else if words.eat(&["via"]) {
            draft.order.via = std::iter::from_fn(|| words.point(measure)).map(|(spot, _)| spot).collect();
            draft.order.via.first().ok_or_else(|| unreadable("route", "via 8,10 12,10"))?;
        } else if words.eat(&["by"]) {
            let (step, _) = words.point(measure).ok_or_else(|| unreadable("step", "by 3,-1"))?;
            draft.destination = Some(Destination::Step(step));
        } else if words.eat(&["facing"]) {
            let heading = words.number().filter(|degrees: &f64| degrees.is_finite());
            draft.facing = Some(Degrees(heading.ok_or_else(|| unreadable("heading", "facing 90"))?).normalised());
        } else if let Some((spot, has_height)) =
            words.attempt(|words| words.eat(&["to"]).then(|| words.point(measure))?)
        {
            draft.destination = Some(Destination::Spot(spot, has_height));
        } else if words.eat(&["as"]) {
            draft.set("unit", words.phrase(CLAUSES).ok_or("the unit is missing; name one")?);
        } else if words.eat(&["for"]) {
            draft.set("side", words.phrase(CLAUSES).ok_or("the side is missing; name one")?);
        } else if words.eat(&["against"]) {
            dice(words).into_iter().for_each(|dice| draft.set("against", dice));
        } else if !self.object(words, draft) && !self.bare_option(words, draft) && !words.eat(FILLERS) {
            let items = self.carried(draft);
            let known = draft.verb.options.iter().chain(items.iter().map(|(_, key)| key)).map(Key::as_str);
            return Err(names::no_such(
                words,
                self.game,
                "name or word",
                &known.chain(CLAUSES.iter().copied()).collect::<Vec<_>>(),
            ));
        }
        Ok(())
    }

    /// Reads what the order is aimed at or done with, if that comes next.
    fn object(&self, words: &mut Words<'_>, draft: &mut Draft<'_>) -> bool {
        let is_placing = matches!(draft.verb.key.as_str(), verbs::MOVE | "place" | "spawn" | "leave");
        let side = |key: &Key| side_named(self.game, key).ok().map(|_| key.clone());
        if let Some((spot, has_height)) = words.point(self.measure()) {
            match is_placing {
                true => draft.destination = Some(Destination::Spot(spot, has_height)),
                false => draft.order.target = Some(spot.into()),
            }
        } else if let Some(pieces) = names::pieces(words, self.game) {
            draft.targets = pieces;
        } else if let Some(item) = self.item(words, draft) {
            draft.order.item = Some(item);
        } else if let Some(terrain) = (!words.sees(&["cover"])).then(|| names::terrain(words, self.game)).flatten() {
            draft.order.target = Some(terrain.into());
        } else if let Some(side) = draft.takes("side").then(|| words.longest(side)).flatten() {
            draft.set("side", side);
        } else {
            return false;
        }
        true
    }

    /// Reads an option that has no equals sign: `cover`, `no cover`, `level 2`, bare dice or a quotation.
    fn bare_option(&self, words: &mut Words<'_>, draft: &mut Draft<'_>) -> bool {
        let option = |words: &mut Words<'_>| words.longest(|key| draft.verb.options.contains(key).then(|| key.clone()));
        let dice_option = ["dice", "damage"].into_iter().find(|key| draft.takes(key));
        if let Some(key) = words.attempt(|words| words.eat(&["no"]).then(|| option(words))?) {
            draft.set(&key, "off");
        } else if let Some(key) = option(words) {
            let value = dice(words).or_else(|| words.number::<f64>().map(|number| number.to_string()));
            draft.set(&key, value.unwrap_or_else(|| "on".to_owned()));
        } else if draft.takes(sight::OPTION) && words.sees(&["clear", "cover", "blocked"]) {
            draft.set(sight::OPTION, words.word().unwrap_or_default());
        } else if let Some(text) = draft.takes("text").then(|| words.quoted()).flatten() {
            draft.set("text", text);
        } else if let Some((key, dice)) = dice_option.and_then(|key| Some((key, dice(words)?))) {
            draft.set(key, dice);
        } else {
            return false;
        }
        true
    }

    /// Each name for something that the actors could use, with its key.
    fn carried(&self, draft: &Draft<'_>) -> Vec<(Key, Key)> {
        let mut names = Vec::new();
        for actor in draft.actors.iter().filter_map(|&id| self.game.piece(id)) {
            let offered =
                self.referee.offers(self.game, Some(actor.id)).into_iter().filter_map(|offer| offer.order.item);
            let own = actor.design.items.iter().map(|item| item.key.clone());
            names.extend(offered.chain(own).map(|key| (name_key(&key), key)));
        }
        let listings = self.referee.catalogue().items.iter();
        let listed: Vec<_> = listings.filter(|item| names.iter().any(|(_, key)| *key == item.key)).collect();
        names.extend(listed.into_iter().map(|item| (name_key(&item.name), item.key.clone())));
        names
    }

    fn item(&self, words: &mut Words<'_>, draft: &Draft<'_>) -> Option<Key> {
        let carried = self.carried(draft);
        words.longest(|typed| carried.iter().find(|(name, _)| name == typed).map(|(_, key)| key.clone()))
    }

    /// Reads what follows `with`: a new piece's items, or the one that is used.
    fn items(&self, words: &mut Words<'_>, draft: &mut Draft<'_>) -> Result<(), String> {
        if draft.takes("items") {
            let items = std::iter::from_fn(|| words.phrase(CLAUSES).inspect(|_| _ = words.mark(',')));
            draft.set("items", items.collect::<Vec<_>>().join(", "));
            return Ok(());
        }
        words.eat(&["the", "a", "an"]);
        let listings = &self.referee.catalogue().items;
        // One that the actor does not carry is the ruleset's to object to.
        let listed = |typed: &Key| Listing::find(listings, "item", typed).ok().map(|listing| listing.key.clone());
        draft.order.item = Some(self.item(words, draft).or_else(|| words.longest(listed)).ok_or_else(|| {
            let known =
                self.carried(draft).into_iter().map(|(_, key)| key).chain(listings.iter().map(|item| item.key.clone()));
            unknown("item", &words.phrase(CLAUSES).unwrap_or_default(), known)
        })?);
        Ok(())
    }

    /// One order for each actor. Several attackers, or several targets, are paired off as a volley.
    fn deal(&self, draft: &Draft<'_>) -> Result<Vec<Order>, String> {
        let Draft { actors, targets, order, .. } = draft;
        if order.verb == verbs::ATTACK && !targets.is_empty() && actors.len().max(targets.len()) > 1 {
            let dress =
                |shot: Order| Order { options: order.options.clone(), item: order.item.clone().or(shot.item), ..shot };
            let volley: Vec<Order> = self.referee.volley(self.game, actors, targets).into_iter().map(dress).collect();
            return if volley.is_empty() {
                Err("none of them has an attack to make now; remove the line".into())
            } else {
                Ok(volley)
            };
        }
        if targets.len() > 1 {
            return Err(format!("{} takes one target; name one piece", order.verb));
        }
        let order = Order { target: targets.first().map(|&id| Target::Piece(id)).or(order.target), ..order.clone() };
        let pieces: Vec<&Piece> = actors.iter().filter_map(|&id| self.game.piece(id)).collect();
        if pieces.is_empty() {
            return Ok(vec![Order { to: self.placement(draft, None, None), ..order }]);
        }
        let own = |(piece, index): (&&Piece, u32)| {
            let leader = pieces
                .first()
                .and_then(|first| first.at())
                .filter(|_| piece.placement.is_some() && piece.aboard.is_none());
            let to = self.placement(draft, Some(piece), leader);
            let to = if leader.is_some() { to } else { to.map(|first| by_hand::in_row(first, index)) };
            Order { actor: Some(piece.id), to, ..order.clone() }
        };
        Ok(pieces.iter().zip(0..).map(own).collect())
    }

    /// Where `piece` ends up. In a group it keeps its place beside the `leader`, and a mover faces the way it went.
    fn placement(&self, draft: &Draft<'_>, piece: Option<&Piece>, leader: Option<Point>) -> Option<Placement> {
        let pose = piece.and_then(|piece| piece.placement).map(|placement| placement.pose);
        let from = pose.unwrap_or_default().at;
        let shifted = |x, y, z| Point { x: from.x + x, y: from.y + y, z };
        let (at, has_height) = match draft.destination {
            Some(Destination::Step(step)) => (shifted(step.x, step.y, from.z + step.z), step.z.0 != 0.0),
            Some(Destination::Spot(spot, has_height)) => {
                let leader = leader.filter(|&leader| leader != from);
                (leader.map_or(spot, |leader| shifted(spot.x - leader.x, spot.y - leader.y, spot.z)), has_height)
            }
            None => (draft.facing.and(pose)?.at, true),
        };
        let hills =
            self.game.terrain().values().filter(|hill| hill.ground == Ground::Hill && hill.outline.contains(at));
        let ground = hills.fold(tabletop::Inches::ZERO, |top, hill| top.max(hill.height));
        let is_flyer = piece.is_some_and(|piece| piece.kind == Kind::Flyer);
        let at = if has_height { at } else { at.at_height(if is_flyer { from.z.max(ground) } else { ground }) };
        let last = draft.order.via.last().copied().unwrap_or(from);
        let has_moved = pose.is_some() && !by_hand::handles(&draft.order) && last.plan_distance(at).0 > 0.0;
        let heading = if has_moved { last.heading_to(at) } else { pose.unwrap_or_default().heading };
        Some(Placement::exact(at, draft.facing.unwrap_or(heading)))
    }

    /// Checks each option against the order's card. One that is a figure of the actor changes it for this order.
    fn checked(&self, mut order: Order, verb: &Verb) -> Result<Order, String> {
        if order.options.is_empty() || by_hand::takes_figures(&order) {
            return Ok(order);
        }
        let fields = self.referee.card(self.game, &order).fields;
        let unit = order.actor.and_then(|id| self.game.piece(id)).map(|actor| &actor.design.unit);
        let unit = self.referee.catalogue().units.iter().find(|listing| Some(&listing.key) == unit);
        let figures = unit.map_or(&[][..], |unit| &unit.fields);
        for (key, value) in std::mem::take(&mut order.options) {
            let is_it = |field: &&Field| field.key == key;
            match (fields.iter().find(is_it), figures.iter().find(is_it)) {
                (Some(field), _) => order.options.insert(key, fitted(field, &value)?),
                _ if verb.options.contains(&key) => order.options.insert(key, value),
                (_, Some(field)) => order.figures.insert(key, fitted(field, &value)?),
                _ => {
                    let known = fields.iter().chain(figures).map(|field| &field.key).chain(&verb.options);
                    return Err(unknown(&format!("{} option", verb.key), &key, known));
                }
            };
        }
        Ok(order)
    }
}

impl Draft<'_> {
    fn takes(&self, option: &str) -> bool {
        self.verb.options.iter().any(|key| *key == option)
    }

    fn set(&mut self, key: &str, value: impl ToString) {
        self.order.options.insert(key.into(), value.to_string());
    }
}

/// The value as `field` takes it, or why it does not.
fn fitted(field: &Field, value: &str) -> Result<String, String> {
    let sort = match &field.input {
        Input::Choice(choices) => {
            let key = name_key(value);
            let choice = choices.iter().find(|choice| choice.key == key || name_key(&choice.label) == key);
            let missing = || unknown(&field.key, value, choices.iter().map(|choice| &choice.key));
            return choice.map(|choice| choice.key.to_string()).ok_or_else(missing);
        }
        Input::Toggle => Sort::Toggle,
        Input::Number => Sort::Signed,
        Input::Dice => Sort::Dice,
        Input::Words => Sort::Words,
    };
    Spec("the value", "", sort).check(value).map_err(|why| format!("{}: {why}", field.key))?;
    Ok(value.to_owned())
}

/// A dice expression as typed. One that is too large is taken too, so that it is refused as such.
fn dice(words: &mut Words<'_>) -> Option<String> {
    let is_dice = |typed: &String| !matches!(typed.parse::<Dice>(), Err(DiceError::Unreadable(_)));
    words.attempt(|words| words.value().filter(is_dice))
}
