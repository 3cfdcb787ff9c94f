//! Free play: measures, rolls any dice and records, for editions and games that have no ruleset here.

mod attack;
mod stats;
#[cfg(test)]
mod tests;

use tabletop::Inches;
use text::Problem;

use self::attack::Profile;
use self::stats::{PLAIN_ATTACK, Stats};
use crate::kit::{Blueprint, Cache, EntryTable, Flow, Halt, Resolver, Route, Ruleset, RulesetInfo, Sort, Spec, ending};
use crate::model::{
    Aim, Army, Badge, Card, Catalogue, Condition, Design, Event, Game, Guide, Kind, Lifetime, Mark, Measure, Objection,
    Odds, Offer, Order, Phrase, Piece, Points, Prospect, Query, Quote, Role, Settings, Shape, Sheet, Status, Tone,
    Turn, Verb, declare_marks, measure, options, parts, verbs,
};

pub(crate) const INFO: RulesetInfo = RulesetInfo {
    key: "freeplay",
    name: "Free play",
    about: "Measure, roll and record only: for later editions of BrikWars, and for other miniatures games.",
    armies: &[include_str!("freeplay/armies/pirates.toml"), include_str!("freeplay/armies/knights.toml")],
    marks: &[MARKS],
    open: Freeplay::open,
};

declare_marks! {
    MARKS;

    MOVED: Inches = Mark::new("moved").lasting(Lifetime::Turn);
    ACTED: bool = Mark::new("acted").lasting(Lifetime::Turn);
    WOUNDS: u32 = Mark::new("wounds");
}

const HEAL: &str = "heal";

struct Freeplay {
    units: EntryTable<Stats>,
    weapons: EntryTable<Stats>,
    measure: Measure,
    odds: Cache<Profile, Odds>,
}

impl Freeplay {
    fn open(settings: &Settings) -> Result<Box<dyn Ruleset>, Problem> {
        let (units, weapons) = stats::read(settings)?;
        Ok(Box::new(Self { units, weapons, measure: Measure::of(settings), odds: Cache::default() }))
    }

    fn allowance(&self, piece: &Piece) -> Option<Inches> {
        self.inches(self.stats(&piece.design).movement)
    }

    fn move_left(&self, piece: &Piece) -> Option<Inches> {
        Some((self.allowance(piece)? - piece.marks.get(&MOVED)).max(Inches::ZERO))
    }

    fn too_far(&self, game: &Game, order: &Order) -> Option<Objection> {
        let piece = game.piece(order.actor?).filter(|piece| piece.is_alive() && game.turn().has_begun())?;
        let excess = Route::of(piece, order)?.excess(piece, self.move_left(piece)?)?;
        Some(Objection::new("", format!("{} too far", self.measure.show(excess))))
    }

    fn travel(&self, resolver: &mut Resolver<'_>, order: &Order) -> Flow {
        let piece = resolver.piece(order.actor)?;
        let route = Route::of(&piece, order).ok_or_else(|| Halt::Impossible("say where the move ends".into()))?;
        if piece.aboard.is_some() {
            resolver.emit(Event::Boarded { piece: piece.id, carrier: None });
        }
        if !resolver.game.turn().has_begun() || piece.placement.is_none() || !piece.is_alive() {
            resolver.emit(Event::Placed { piece: piece.id, to: Some(route.to) });
            return Ok(());
        }
        let used = piece.marks.get(&MOVED) + route.length();
        route.record(resolver, &piece, used, self.allowance(&piece));
        resolver.mark(piece.id, &MOVED, used);
        Ok(())
    }
}

/// Passes the turn to the next side, and gives every piece its move and its attack again.
fn next_turn(resolver: &mut Resolver<'_>) {
    let game = resolver.game.clone();
    let sides = || game.sides().filter(|(_, side)| !side.out).map(|(id, _)| id);
    let next = game.turn().side.and_then(|now| sides().find(|&side| side > now));
    let round = game.turn().round.saturating_add(next.is_none().into());
    for piece in game.pieces() {
        resolver.expire(Some(piece.id), Lifetime::Turn);
    }
    resolver.emit(Event::Turn { turn: Turn { round, side: next.or_else(|| sides().next()), phase: String::new() } });
}

impl Ruleset for Freeplay {
    fn catalogue(&self) -> Catalogue {
        let attack = [options::SIGHT, "dice", "need", "damage", "blast"];
        let units = Spec::new(measure::SWITCH, "Lengths are in", Sort::OneOf(Measure::KEYS)).field("inches");
        Catalogue {
            units: self.units.iter().map(|(key, unit)| self.unit_listing(key, unit)).collect(),
            items: self.weapons.iter().map(|(key, weapon)| self.weapon_listing(key, weapon)).collect(),
            materials: Vec::new(),
            switches: vec![units.help("The unit of every length that is shown, and of figures typed without one.")],
            verbs: vec![
                Verb::new(verbs::START, parts::NONE, &[], "Ends deployment and begins the first turn."),
                Verb::new(verbs::END_TURN, parts::NONE, &[], "Passes the turn to the next side."),
                Verb::new(verbs::MOVE, parts::MOVE, &[], "Moves a piece, and measures the move."),
                Verb::new(
                    verbs::ATTACK,
                    parts::ATTACK,
                    &attack,
                    "Measures an attack, rolls its dice and marks the result.",
                )
                .also(&["shoot", "fire", "throw", "strike"]),
                Verb::new(HEAL, parts::ALONE, &[], "Takes a wound off a piece."),
            ],
            aftermath: Vec::new(),
            starter: Design::new("figure", &["weapon"]),
        }
    }

    fn house_rule_lengths(&self) -> String {
        self.lengths_with_unit()
    }

    fn blueprint(&self, design: &Design) -> Result<Blueprint, String> {
        self.price(design)
    }

    fn inspect(&self, army: &Army, cost: Points) -> Vec<Objection> {
        let over = army.limit.map(Points::from).filter(|&limit| cost > limit);
        over.map(|limit| Objection::new("", format!("{cost} points is over the limit of {limit}")))
            .into_iter()
            .collect()
    }

    fn quote(&self, query: &Query) -> Result<Quote, String> {
        self.quote_attack(query)
    }

    fn status(&self, game: &Game) -> Status {
        let own =
            game.pieces().filter(|piece| piece.is_alive() && piece.side.is_some() && piece.side == game.turn().side);
        let armed = own.filter(|piece| !self.arms(&piece.design).is_empty());
        let (acted, waiting): (Vec<&Piece>, Vec<&Piece>) = armed.partition(|piece| piece.marks.get(&ACTED));
        let ids = |pieces: Vec<&Piece>| pieces.iter().map(|piece| piece.id).collect();
        Status { waiting: ids(waiting), acted: ids(acted), ..Status::default() }
    }

    fn sheet(&self, _: &Game, piece: &Piece) -> Sheet {
        let mut sheet = Sheet { stats: self.summary(&piece.design), ..Sheet::default() };
        if !piece.is_alive() {
            return sheet;
        }
        sheet.move_left = self.move_left(piece);
        let note = self.stats(&piece.design).note.map(|text| Badge { text, tone: Tone::Plain });
        let wounds = match piece.marks.get(&WOUNDS) {
            0 => None,
            1 => Some("1 wound".to_owned()),
            wounds => Some(format!("{wounds} wounds")),
        };
        sheet.badges = wounds.map(|text| Badge { text, tone: Tone::Bad }).into_iter().chain(note).collect();
        if let Some(at) = piece.at() {
            let left = sheet.move_left.filter(|left| *left > Inches::ZERO);
            sheet.guides.extend(left.map(|left| Guide::ring(Role::Move, at, left, self.measure.show(left))));
            let ranges =
                self.arms(&piece.design).into_iter().filter_map(|arm| Some((self.inches(arm.range)?, arm.name)));
            sheet.guides.extend(ranges.map(|(range, name)| Guide::ring(Role::Range, at, range, name)));
        }
        sheet
    }

    fn offers(&self, game: &Game, piece: Option<&Piece>) -> Vec<Offer> {
        let Some(piece) = piece else {
            let (label, verb) =
                if !game.turn().has_begun() { ("Start", verbs::START) } else { ("End turn", verbs::END_TURN) };
            let offer = Offer::new(label, Order::new(verb), Aim::Nothing);
            return game.winners().is_none().then_some(offer).into_iter().collect();
        };
        if piece.condition == Condition::Dead {
            return Vec::new();
        }
        let attack = Order::new(verbs::ATTACK).by(piece.id);
        let armed = self.arms(&piece.design).into_iter().map(|arm| {
            let aim = if self.blast(&arm).is_some() { Aim::Spot } else { Aim::Enemy };
            Offer::new(Phrase::literal(&arm.name), attack.clone().with(&arm.name), aim)
        });
        let mut offers: Vec<Offer> = armed.collect();
        if offers.is_empty() {
            offers.push(Offer::new(PLAIN_ATTACK, attack, Aim::Enemy));
        }
        if piece.marks.get(&WOUNDS) > 0 {
            offers.push(Offer::new("Heal a wound", Order::new(HEAL).by(piece.id), Aim::Nothing));
        }
        offers
    }

    fn objections(&self, game: &Game, order: &Order) -> Vec<Objection> {
        match order.verb.as_str() {
            verbs::ATTACK => self.attack_objections(game, order),
            verbs::MOVE => self.too_far(game, order).into_iter().collect(),
            verbs::START if game.turn().has_begun() => vec![Objection::new("", "the battle has begun already")],
            _ => Vec::new(),
        }
    }

    fn prospect(&self, game: &Game, order: &Order) -> Option<Prospect> {
        Some(self.attack(game, order)?.prospect(self))
    }

    fn card(&self, game: &Game, order: &Order) -> Card {
        let actor = order.actor.and_then(|id| game.piece(id));
        let route = actor.and_then(|piece| Route::of(piece, order));
        let title = match (order.verb.as_str(), actor, &route) {
            (verbs::ATTACK, ..) => return self.attack_card(game, order),
            (verbs::MOVE, Some(piece), Some(route)) => {
                format!("{} moves {}", piece.id, self.measure.show(route.length()))
            }
            (HEAL, Some(piece), _) => format!("{} heals a wound", piece.id),
            (verbs::START, ..) => "The battle begins".to_owned(),
            (verbs::END_TURN, ..) => "The turn ends".to_owned(),
            _ => order.verb.title(),
        };
        let guides = route.map(|route| Guide::new(Role::Move, Shape::Path(route.path), "")).into_iter().collect();
        Card { title: title.into(), guides, ..Card::default() }
    }

    fn resolve(&self, resolver: &mut Resolver<'_>, order: &Order) -> Flow {
        match order.verb.as_str() {
            verbs::ATTACK => self.resolve_attack(resolver, order)?,
            verbs::MOVE => self.travel(resolver, order)?,
            HEAL => {
                let piece = resolver.piece(order.actor)?;
                resolver.amend(piece.id, &WOUNDS, |wounds| *wounds = wounds.saturating_sub(1));
            }
            _ => next_turn(resolver),
        }
        Ok(())
    }

    fn spend(&self, resolver: &mut Resolver<'_>, order: &Order) -> Flow {
        resolver.mark(resolver.piece(order.actor)?.id, &ACTED, true);
        Ok(())
    }

    fn settle(&self, resolver: &mut Resolver<'_>) -> Flow {
        ending::settle(resolver, |piece| !matches!(piece.kind, Kind::Object | Kind::Building));
        Ok(())
    }
}
