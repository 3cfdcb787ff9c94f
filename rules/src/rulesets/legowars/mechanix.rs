//! Repairs, and building from wrecks.

use text::Key;

use super::damage::points_name;
use super::marks::{LOST, SALVAGED, TURN_RECORD, TurnFlag};
use super::orders::{OrderContext, Verb};
use super::sequence::Phase;
use super::stats::Class;
use super::{Legowars, marks};
use crate::kit::{Objections, Pausable, Pause, Resolver, Roller};
use crate::model::{
    Answer, Choice, Design, Dice, Event, Form, Game, Item, Modifier, Objection, Order, Piece, Placement, Question,
    Roll, Verdict,
};

pub(super) fn check_work(act: OrderContext<'_>, found: &mut Objections) {
    let (rules, game, mechanic) = (act.rules, act.game, act.actor);
    let Some(subject) = act.order.target_piece().and_then(|id| game.piece(id)) else {
        return found.add("", "say what he works on");
    };
    let (class, is_repair) = (rules.class(subject), act.verb == Verb::Repair);
    found.extend(rules.idleness(mechanic));
    found.when(is_repair && class.is_human(), "L-15.4", || "humans cannot be mended");
    found.when(is_repair && !subject.is_alive(), "L-15.4", || "it is past mending");
    found.when(is_repair && subject.marks.get(&LOST) == 0, "L-15.4", || "it is whole");
    found.when(!is_repair && (subject.is_alive() || !class.is_vehicle()), "L-15.6", || "that is no wreck");
    found.when(!is_repair && subject.marks.get(&SALVAGED), "L-15.6", || "that wreck is used up");
    found.when(!act.rules.is_beside(act.game, mechanic, subject), "L-15.5", || "he is not within 1 in of it");

    found.extend(rules.go_objection(game, mechanic, Phase::Fire));
}

impl Legowars {
    /// Why a piece can do no Mechanic's work in this turn.
    pub(super) fn idleness(&self, piece: &Piece) -> Option<Objection> {
        let profile = self.profile(&piece.design);
        if profile.class() != Class::Mechanic || !profile.has(Class::Tool) || !piece.is_alive() {
            return Some(Objection::new("L-15.1", "it takes a Mechanic with a tool"));
        }
        let is_busy = piece.marks.get(&TURN_RECORD).has_spent_attack();
        is_busy.then(|| Objection::new("L-15.5", "he has had his try or his attack in this turn"))
    }

    /// The friendly recovery vehicle or repair bay that a Mechanic is working from. He has one or the other.
    pub(super) fn workshop<'a>(&self, game: &'a Game, mechanic: &Piece) -> Option<&'a Piece> {
        let has = |piece: &Piece, class| self.profile(&piece.design).has(class);
        let near = || {
            game.pieces()
                .filter(|shop| shop.is_alive() && shop.side == mechanic.side && self.is_beside(game, mechanic, shop))
        };
        let driven = near().find(|shop| mechanic.aboard == Some(shop.id) && has(shop, Class::Recovery));
        driven
            .or_else(|| near().find(|shop| has(shop, Class::RepairBay)))
            .or_else(|| near().find(|shop| has(shop, Class::Recovery)))
    }

    /// One of a Mechanic's rolls, with his bay's help.
    fn work_roll(
        &self,
        resolver: &mut Resolver<'_>,
        mechanic: &Piece,
        purpose: &str,
        need: Option<i32>,
    ) -> Pausable<i32> {
        let bay =
            self.workshop(&resolver.game, mechanic).filter(|shop| self.profile(&shop.design).has(Class::RepairBay));
        let modifiers = Vec::from_iter(bay.map(|_| Modifier {
            reason: "repair bay".to_owned(),
            value: Dice::fixed(1),
            option: None,
        }));
        let dice = Dice::new(1, 6) + modifiers.len() as i32;
        Ok(resolver
            .roll(dice, &|| Roll { need, ..Roll::new(purpose, Some(mechanic.id)).modified(modifiers.clone()) })?
            .total)
    }

    /// Charges the try and rolls for it.
    fn tries(&self, resolver: &mut Resolver<'_>, mechanic: &Piece, purpose: &str, needed: i32) -> Pausable<bool> {
        self.begin_go(resolver, mechanic, Phase::Fire);
        marks::flag(resolver, mechanic.id, TurnFlag::Tinkered);
        let has_worked = self.work_roll(resolver, mechanic, purpose, Some(needed))? >= needed;
        if !has_worked {
            resolver.outcome(Some(mechanic.id), Verdict::Miss, "No luck");
        }
        Ok(has_worked)
    }

    pub(super) fn repair(&self, resolver: &mut Resolver<'_>, order: &Order) -> Pausable {
        let (mechanic, subject) = (resolver.piece(order.actor)?, resolver.piece(order.target_piece())?);
        let class = self.class(&subject);
        if self.tries(resolver, &mechanic, "the repair", if class.is_trooper() { 6 } else { 5 })? {
            let lost = subject.marks.get(&LOST);
            let mended = self.work_roll(resolver, &mechanic, "the points mended", None)?.min(lost);
            resolver.mark(subject.id, &LOST, lost - mended);
            resolver.outcome(Some(subject.id), Verdict::Other, format!("+{mended} {}", points_name(class)));
            resolver.say(format!("{} regains {mended} {}.", subject.id, points_name(class)));
        }
        Ok(())
    }

    pub(super) fn salvage(&self, resolver: &mut Resolver<'_>, order: &Order) -> Pausable {
        let (mechanic, wreck) = (resolver.piece(order.actor)?, resolver.piece(order.target_piece())?);
        if !self.tries(resolver, &mechanic, "the salvage", 4)? {
            return Ok(());
        }
        let seconds = 30 * ((self.work_roll(resolver, &mechanic, "the time allowed", None)? + 1) / 2).min(3);
        resolver.mark(wreck.id, &SALVAGED, true);
        let design = self.ask_design(resolver, seconds)?;
        self.use_parts(resolver, &mechanic)?;
        let Some(design) = design else {
            resolver.say(format!("Nothing comes of {} in {seconds} seconds.", wreck.id));
            return Ok(());
        };
        let blueprint = self.price(&design).map_err(Pause::BadAnswer)?;
        let id = resolver.game.next_piece();
        let place = |placement: Placement| Placement::exact(placement.pose.at, placement.pose.heading);
        let piece = Piece {
            name: format!("Rebuilt {}", wreck.name),
            side: mechanic.side,
            cost: blueprint.line.each.number(),
            placement: wreck.placement.map(place),
            ..Piece::new(id, blueprint.kind, design, blueprint.footprint)
        };
        resolver.emit(Event::Added { piece: piece.into() });
        marks::flag(resolver, id, TurnFlag::WasBuilt);
        resolver.outcome(Some(id), Verdict::Other, "Rebuilt");
        resolver.say(format!("{} builds {id} in {seconds} seconds.", mechanic.id));
        Ok(())
    }

    /// Asks what was built against the clock. The usual building rules hold.
    fn ask_design(&self, resolver: &mut Resolver<'_>, seconds: i32) -> Pausable<Option<Design>> {
        let chassis = self.units.values().filter(|unit| unit.class.is_vehicle() || unit.class == Class::Emplacement);
        let mut choices: Vec<Choice> = chassis.map(|unit| Choice::new(&unit.key, &unit.name)).collect();
        let default = Answer::Choice(choices.first().map(|choice| choice.key.clone()).unwrap_or_default());
        choices.push(Choice::new("nothing", "Nothing that runs"));
        let text = format!("You have {seconds} seconds, with the wreck and your spare parts. What did you build?");
        let Answer::Choice(key) = resolver.ask(Question::new("L-15.7", text, Form::Choice(choices), default))? else {
            return Ok(None);
        };
        let Some(unit) = self.units.get(&key) else { return Ok(None) };
        let mut design = Design::new(&key, &[]);
        design.stats.insert("rebuilt".into(), "on".to_owned());
        if unit.class.is_vehicle() && !resolver.confirm("L-15.7", "Does it have controls?", true)? {
            design.stats.insert("controls".into(), "off".to_owned());
        }
        let usual = Answer::Words(if unit.class.is_vehicle() { "none" } else { "laser-mk1" }.to_owned());
        let question =
            Question::new("L-15.7", "Which weapons does it have? List them with commas.", Form::Words, usual);
        if let Answer::Words(typed) = resolver.ask(question)? {
            for key in typed.split(',').map(Key::new).filter(|key| !key.is_empty() && *key != "none") {
                design.items.push(Item::new(&self.items.find("weapon", &key).map_err(Pause::BadAnswer)?.key));
            }
        }
        let profile = self.profile(&design);
        let mut found = Objections::default();
        for part in profile.parts() {
            found.when(!part.stats.class.is_weapon(), "L-15.8", || format!("{} is no weapon", part.stats.name));
        }
        found.extend(self.faults(profile, 0).into_vec());
        match found.into_vec().first() {
            Some(Objection { rule, reason }) => {
                Err(Pause::BadAnswer(format!("{} ({rule}); list other weapons", reason.0)))
            }
            None => Ok(Some(design)),
        }
    }

    fn use_parts(&self, resolver: &mut Resolver<'_>, mechanic: &Piece) -> Pausable {
        let Some(shop) = self.workshop(&resolver.game, mechanic).cloned() else { return Ok(()) };
        let profile = self.profile(&shop.design);
        let (Some(spares), held) = (profile.all(Class::SparePart).next(), profile.count(Class::SparePart)) else {
            return Ok(());
        };
        let form = Form::Number(0.0..=held.into());
        let Answer::Number(used) =
            resolver.ask(Question::new("L-15.7", "How many spare parts did you use?", form, Answer::Number(0.0)))?
        else {
            return Ok(());
        };
        let mut design = shop.design.clone();
        design.items.retain(|item| item.key != spares.item.key);
        let stats = [("count".into(), (held - used.round() as i32).to_string())].into();
        design.items.extend((used.round() < held.into()).then(|| Item { stats, ..Item::new(&spares.item.key) }));
        resolver.redesign(&shop, design);
        Ok(())
    }
}
