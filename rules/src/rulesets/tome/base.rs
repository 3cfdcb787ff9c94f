//! Bases and walls: their features, their computers, their breaches and their mass drivers.

use tabletop::{Inches, Point};
use text::Key;

use super::attack::{Attack, Mode};
use super::context::{OrderContext, OrderKind, ReadContext, WriteContext};
use super::harm::Hit;
use super::marks::{BANKS_LOST, BANKS_TAKEN, BREACHES, BUSY};
use super::profile::{Arm, BLOK_WEIGHT};
use super::rolls::{DamageRoll, Defence, TargetClass};
use super::stats::Build;
use super::verb::Verb;
use super::{option_key, rolls, timing};
use crate::kit::{Objections, Pausable, Remains, breach, targeting, titled, whole};
use crate::model::{
    Answer, Choice, Dice, Event, Field, Form, Ground, Input, Kind, Piece, PieceId, Question, SideId, Target, TerrainId,
    Verdict, parts,
};

/// The `feature` that is none.
pub(super) const WHOLE: &str = "whole";
const BANK: &str = "computer-bank";
/// The features that any building may have.
const PLAIN_FEATURES: [&str; 3] = ["door", "window", "dish"];
/// T-16.11: how wide a fair chunk is taken to be, until players swipe it wider.
const CHUNK: Inches = Inches(2.0);

pub(super) const ORDERS: &[OrderKind] =
    &[OrderKind::for_piece(Verb::TakeOver, "Takes over a computer bank of a touching base.")
        .aliases(&["hack"])
        .parts(parts::AT_PIECE)
        .timing(timing::long_action)
        .offer(|view, piece, order| {
            let bases = view.game.buildings().filter(|base| view.touches(piece, base.id));
            bases.map(|base| whole(format!("Take over a computer of {}", base.id), order.clone().at(base.id))).collect()
        })
        .check(check_take_over)
        .card(|act| titled(format!("{} takes over a computer bank of {}", act.actor.id, act.target_name())))
        .perform(take_over)];

/// A named part of a target.
#[derive(Clone, Copy)]
pub(super) enum Feature<'a> {
    Plain(&'static str),
    Bank,
    Weapon(Arm<'a>),
}

impl Feature<'_> {
    pub(super) fn name(self) -> String {
        match self {
            Self::Plain(name) => name.to_owned(),
            Self::Bank => "computer bank".to_owned(),
            Self::Weapon(arm) => arm.weapon.name.clone(),
        }
    }

    fn key(self) -> Key {
        match self {
            Self::Plain(name) => name.into(),
            Self::Bank => BANK.into(),
            Self::Weapon(arm) => arm.key.clone(),
        }
    }
}

impl<'a> ReadContext<'a> {
    /// How many of a base's computer banks survive.
    pub(super) fn banks(self, base: &'a Piece) -> usize {
        let profile = self.profile(base);
        let built = if profile.build() == Build::Building { profile.count(BANK).max(1) } else { 0 };
        built.saturating_sub(base.marks.get(&BANKS_LOST))
    }

    /// T-16.6: whether a building has no computer bank left.
    pub(super) fn has_lost_computers(self, base: &'a Piece) -> bool {
        base.kind == Kind::Building && self.profile(base).build() == Build::Building && self.banks(base) == 0
    }

    /// The side that holds each surviving bank.
    pub(super) fn bank_holders(self, base: &'a Piece) -> Vec<Option<SideId>> {
        let taken = base.marks.get(&BANKS_TAKEN).into_iter().map(Some);
        taken.chain(std::iter::repeat(base.side)).take(self.banks(base)).collect()
    }

    /// What can be aimed at on a target: a building's parts, or the explosives that anything carries.
    fn parts(self, target: Target) -> Vec<Feature<'a>> {
        let is_built = is_structure(self, target);
        let mut parts: Vec<Feature> = if is_built { PLAIN_FEATURES.map(Feature::Plain).into() } else { Vec::new() };
        if let Some(piece) = self.game.targeted(target).filter(|piece| piece.kind != Kind::Object) {
            parts.extend((self.banks(piece) > 0).then_some(Feature::Bank));
            let arms = self.profile(piece).arms().filter(|arm| is_built || arm.weapon.family.explodes());
            parts.extend(arms.map(Feature::Weapon));
        }
        parts
    }
}

/// The armor of a terrain feature that has any.
pub(super) fn terrain_armor(view: ReadContext<'_>, target: Target) -> Option<Dice> {
    let Target::Terrain(id) = target else { return None };
    let terrain = view.game.terrain().get(&id).filter(|it| matches!(it.ground, Ground::Wall | Ground::Building))?;
    let units = &view.rules.book.units;
    terrain.material.as_ref().and_then(|key| units.get(key)).or_else(|| units.get("building-1")).map(|unit| unit.armor)
}

/// T-16.10: buildings and walls, drawn or bought.
pub(super) fn is_structure(view: ReadContext<'_>, target: Target) -> bool {
    let Target::Piece(id) = target else { return terrain_armor(view, target).is_some() };
    let is_built = |piece: &Piece| piece.kind == Kind::Building && view.profile(piece).build() != Build::Emplacement;
    view.game.piece(id).is_some_and(is_built)
}

/// The feature that an order names.
pub(super) fn feature<'a>(act: OrderContext<'a>, victim: Option<&'a Piece>) -> Option<Feature<'a>> {
    let named = act.choice(option_key::FEATURE)?;
    let target = victim.map(|victim| victim.id.into()).or(act.order.target)?;
    act.view.parts(target).into_iter().find(|part| part.key() == named)
}

pub(super) fn features(view: ReadContext<'_>, target: Target) -> Vec<Choice> {
    let parts = view.parts(target).into_iter().map(|part| Choice::new(&part.key(), Key::new(&part.name()).title()));
    let mut choices: Vec<Choice> = std::iter::once(Choice::new(WHOLE, "The whole of it")).chain(parts).collect();
    choices.dedup();
    choices
}

/// T-16.6, T-16.10: what stands against a hit on terrain, or on a feature of a building.
pub(super) fn defence(view: ReadContext<'_>, target: Target, feature: Option<Feature<'_>>) -> Defence {
    let own = match target {
        Target::Piece(id) => view.game.piece(id).map(|building| view.profile(building).base_armor()),
        _ => terrain_armor(view, target),
    };
    let armor = own.map(|armor| match feature {
        None => armor,
        Some(Feature::Bank) => Dice::new(1, 10),
        Some(_) => armor.without((armor.count_of(10) - 1).clamp(0, 2), 10),
    });
    armor.map(|armor| Defence { armor, class: TargetClass::Structure, ..Defence::default() }).unwrap_or_default()
}

/// The fields for picking a feature and a payload.
pub(super) fn fields(attack: &Attack<'_>) -> Vec<Field> {
    let (act, mut fields) = (attack.act, Vec::new());
    let features = features(act.view, attack.target);
    if features.len() > 1 && matches!(attack.mode, Mode::Shot | Mode::Strike | Mode::Throw) {
        let picked = attack.feature.map_or(WHOLE.into(), Feature::key);
        fields.push(Field::new(option_key::FEATURE, "Aim at", Input::Choice(features), picked));
    }
    if attack.mode == Mode::Lob {
        let loads = payloads(act).map(|load| Choice::new(&load.name, load.name.clone()));
        let choices = std::iter::once(Choice::new("blok", "A Blok")).chain(loads).collect();
        let picked = attack.payload.map_or("blok".into(), |payload| Key::new(&payload.name));
        fields.push(Field::new(option_key::PAYLOAD, "Payload", Input::Choice(choices), picked));
    }
    fields
}

fn payloads<'a>(act: OrderContext<'a>) -> impl Iterator<Item = &'a Piece> {
    act.view.touched_by(act.actor).filter(|load| load.kind != Kind::Building && !super::time_bomb::is_stuck(load))
}

/// The piece that an order names as its payload.
pub(super) fn payload(act: OrderContext<'_>) -> Option<&Piece> {
    let named = act.choice(option_key::PAYLOAD)?;
    payloads(act).find(|load| Key::new(&load.name) == named)
}

/// T-12.7, T-12.8: a mass driver's payload must touch it, and be no heavier than it can throw.
pub(super) fn check_payload(attack: &Attack<'_>, found: &mut Objections) {
    let (Some(payload), Some(arm)) = (attack.payload, attack.arm()) else {
        let is_named = attack.act.choice(option_key::PAYLOAD).is_some_and(|named| named != "blok");
        return found.when(is_named, "T-12.8", || "the payload must be touching it");
    };
    let profile = attack.act.profile(payload);
    let is_heavy = match profile.build().is_vehicle() {
        true => profile.unit.class > arm.weapon.class,
        false => profile.weight() > arm.weapon.blox * BLOK_WEIGHT,
    };
    found.when(is_heavy, "T-12.7", || format!("{} is too big a payload", payload.id));
}

impl WriteContext<'_, '_> {
    /// Rolls a hit on terrain, or on a `feature` of it, and says whether it gave way.
    pub(super) fn harm_terrain(&mut self, id: TerrainId, at: Point, hit: &Hit, feature: bool) -> Pausable<bool> {
        if terrain_armor(self.view(), id.into()).is_none() {
            return Ok(false);
        }
        let force = rolls::damage(self.roller(), hit.damage, hit.by, None)?;
        self.batter_terrain(id, at, force, hit, feature)
    }

    pub(super) fn batter_terrain(
        &mut self,
        id: TerrainId,
        at: Point,
        force: DamageRoll,
        hit: &Hit,
        feature: bool,
    ) -> Pausable<bool> {
        let defence = defence(self.view(), id.into(), feature.then_some(Feature::Plain("feature")));
        let name = targeting::name(&self.game, id.into());
        if rolls::test(self.roller(), force, defence, None)?.margin.is_none() {
            self.say(format!("It does nothing to {name}."));
            return Ok(false);
        }
        self.breach_terrain(id, at, hit.by, feature).map(|()| true)
    }

    /// T-16.11: beaten terrain loses a chunk, which endangers those who are in it or on it.
    pub(super) fn breach_terrain(&mut self, id: TerrainId, at: Point, by: Option<PieceId>, feature: bool) -> Pausable {
        let name = targeting::name(&self.game, id.into());
        self.outcome(None, Verdict::Harmed, "Breach");
        self.say(format!("{} of {name} breaks off.", if feature { "That part" } else { "A chunk" }));
        let width = if feature { CHUNK / 2.0 } else { CHUNK };
        let mut there = breach::cut(self.roller(), Some(id.into()), &[at], width, Remains::Rubble);
        there.retain(|&id| self.game.piece(id).is_some_and(|it| it.kind == Kind::Figure && it.aboard.is_none()));
        self.bury(there.clone(), there, by)
    }

    /// T-16.11: a beaten building loses a chunk, which endangers those who are near the impact.
    pub(super) fn breach_building(&mut self, building: &Piece, hit: &Hit) -> Pausable {
        self.outcome(Some(building.id), Verdict::Harmed, "Breach");
        self.say_aside(format!("Break a fair chunk off {}.", building.id));
        self.amend(building.id, &BREACHES, |breaches| *breaches += 1);
        let impact = hit.from.and_then(|from| self.view().space().nearest_face(building, from));
        breach::cut(self.roller(), Some(building.id.into()), impact.as_slice(), CHUNK, Remains::Gap);
        let (view, outline) = (self.view(), building.outline().unwrap_or_default());
        let is_there = |it: &&Piece| it.aboard == Some(building.id) || it.at().is_some_and(|at| outline.contains(at));
        let there: Vec<&Piece> = view.troopers().filter(is_there).collect();
        let is_near =
            |it: &&&Piece| it.at().zip(impact).is_some_and(|(at, impact)| at.plan_distance(impact) <= CHUNK / 2.0);
        let near = there.iter().filter(|trooper| trooper.aboard.is_none()).filter(is_near).map(|it| it.id).collect();
        self.bury(there.iter().map(|trooper| trooper.id).collect(), near, hit.by)
    }

    /// Asks which of those `there` were in or on the chunk, and kills them.
    fn bury(&mut self, there: Vec<PieceId>, likely: Vec<PieceId>, by: Option<PieceId>) -> Pausable {
        if there.is_empty() {
            return Ok(());
        }
        let question =
            Question::new("T-16.11", "Who was in or on that chunk?", Form::Pieces(there), Answer::Pieces(likely));
        if let Answer::Pieces(dead) = self.ask(question)? {
            dead.into_iter().for_each(|trooper| self.kill(trooper, by));
        }
        Ok(())
    }

    pub(super) fn harm_feature(&mut self, id: PieceId, feature: Feature<'_>, hit: &Hit) -> Pausable {
        let defence = defence(self.view(), id.into(), Some(feature));
        let force = rolls::damage(self.roller(), hit.damage, hit.by, None)?;
        if rolls::test(self.roller(), force, defence, Some(id))?.margin.is_none() {
            self.outcome(Some(id), Verdict::Unharmed, "Unharmed");
            return Ok(());
        }
        self.outcome(Some(id), Verdict::Harmed, "Destroyed");
        self.say(format!("The {} of {id} is destroyed.", feature.name()));
        match feature {
            Feature::Plain(_) => {}
            Feature::Weapon(arm) => {
                if let Some(slot) = arm.slot {
                    self.take_item(id, slot);
                }
            }
            Feature::Bank => {
                self.amend(id, &BANKS_LOST, |lost| *lost += 1);
                if self.view().has_lost_computers(&self.piece(id)?) {
                    self.say(format!("{id} has no computers: every door opens, and its weapons fire at -3."));
                }
                self.change_hands(id)?;
            }
        }
        Ok(())
    }

    /// T-16.5: a base goes to the side that holds every surviving bank.
    fn change_hands(&mut self, id: PieceId) -> Pausable {
        let base = self.piece(id)?;
        let holders = self.view().bank_holders(&base);
        if let Some(&side) = holders.first().filter(|&&side| side != base.side && holders.iter().all(|&it| it == side))
        {
            self.emit(Event::Assigned { piece: id, side, squad: None });
            self.mark(id, &BANKS_TAKEN, Vec::new());
            self.say(format!("{id} changes hands."));
        }
        Ok(())
    }
}

fn check_take_over(act: OrderContext<'_>, found: &mut Objections) {
    let Some(base) = act.touched("T-16.5", found) else { return };
    let is_left = act.bank_holders(base).into_iter().any(|holder| !act.game.are_allies(holder, act.actor.side));
    found.when(!is_left, "T-16.5", || "it has no computer bank left to take");
}

fn take_over(act: OrderContext<'_>, play: &mut WriteContext<'_, '_>) -> Pausable {
    let (base, side) = (act.needed()?, act.actor.side);
    play.mark(act.actor.id, &BUSY, true);
    let mut holders = act.bank_holders(base);
    if let Some(holder) = holders.iter_mut().find(|holder| !act.game.are_allies(**holder, side)) {
        *holder = side;
    }
    play.mark(base.id, &BANKS_TAKEN, holders.into_iter().filter(|&it| it != base.side).flatten().collect());
    play.change_hands(base.id)
}
