//! An attack in free play. Typed stats settle as much as they can, and the players are asked the rest.

use tabletop::{Inches, Measured, Point, Reach};
use text::Key;

use super::stats::{BLAST, DAMAGE, DICE, NEED, PLAIN_ATTACK, Stats};
use super::{ACTED, Freeplay, WOUNDS};
use crate::kit::{
    Objections, Outcomes, Pausable, Pause, Resolver, Roller, Sight, Space, Spec, ValueKind, field_spec, targeting,
    titled,
};
use crate::model::{
    Answer, AttackPreview, Card, Chance, Choice, Condition, Dice, Event, Form, Game, Guide, Objection, Odds,
    OddsRequest, Order, Phrase, Piece, PieceId, Question, Quote, Role, Roll, Target, Verdict, options,
};

/// Beyond this many pairs of damage and armor totals, exact odds would take too long to be worth showing.
const MOST_BRANCHES: i32 = 20_000;

/// Whether walls shield from a blast.
pub(super) const WALLS: Spec = Spec::new("walls", "Walls shield", ValueKind::Toggle);

/// Everything that decides an attack whose stats are all typed.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Profile {
    to_hit: Option<(Dice, i32)>,
    damage: Dice,
    armor: Dice,
}

pub(super) struct Attack<'a> {
    attacker: &'a Piece,
    target: Option<&'a Piece>,
    arm: Stats,
    range: Option<Inches>,
    blast: Option<Inches>,
    line: (Point, Point),
    distance: Measured,
}

fn hits(roller: &mut dyn Roller, dice: Dice, need: i32, attacker: Option<PieceId>) -> Pausable<bool> {
    Ok(roller.roll(dice, &|| Roll::new("to hit", attacker).needing(need))?.total >= need)
}

fn kills(roller: &mut dyn Roller, damage: Dice, armor: Dice, pieces: [Option<PieceId>; 2]) -> Pausable<bool> {
    let harms_from = (armor.count() == 0).then(|| armor.constant() + 1);
    let damage = roller.roll(damage, &|| Roll { harms_from, victim: pieces[1], ..Roll::new("damage", pieces[0]) })?;
    Ok(damage.total > roller.roll(armor, &|| Roll::new("armor", pieces[1]))?.total)
}

impl Attack<'_> {
    pub(super) fn preview(self, rules: &Freeplay) -> AttackPreview {
        let odds = self.target.and_then(|target| rules.odds(&self.arm, rules.stats(&target.design).armor?));
        AttackPreview { weapon: self.arm.name, line: self.line, distance: self.distance, limit: self.range, odds }
    }

    /// The target and everyone else in the blast's reach, each with whether a wall shields it. A blast on a passenger is
    /// inside his carrier.
    fn reached(&self, space: Space<'_>) -> Vec<(PieceId, bool)> {
        let (centre, target) = (self.line.1, self.target.filter(|target| target.is_alive()).map(|target| target.id));
        let under = self.blast.map(|radius| space.caught(centre, radius, self.target)).unwrap_or_default();
        let others = under.into_iter().filter(|piece| Some(piece.id) != target);
        let mut reached: Vec<_> = others.map(|piece| (piece.id, space.shields(centre, piece))).collect();
        reached.extend(target.map(|target| (target, false)));
        reached.sort_unstable();
        reached
    }

    fn caught(&self, space: Space<'_>, order: &Order) -> Vec<PieceId> {
        let is_caught = |&(_, is_shielded): &(PieceId, bool)| !is_shielded || order.toggle(WALLS.key) == Some(false);
        self.reached(space).into_iter().filter(is_caught).map(|(piece, _)| piece).collect()
    }
}

impl Freeplay {
    pub(super) fn attack<'a>(&self, game: &'a Game, order: &Order) -> Option<Attack<'a>> {
        let attacker = game.piece(order.actor?)?;
        let arm = self.chosen(attacker, order).with(&order.options);
        let target = order.target_piece().and_then(|id| game.piece(id));
        let (line, distance) = targeting::line(game, attacker, order.target?)?;
        Some(Attack { attacker, target, range: self.inches(arm.range), blast: self.blast(&arm), arm, line, distance })
    }

    /// The weapon that an order names, by its name or its key; or else the piece's first.
    fn chosen(&self, attacker: &Piece, order: &Order) -> Stats {
        let mut arms = self.arms(&attacker.design);
        let own = arms.len().saturating_sub(attacker.design.items.len());
        let named = order.item.as_ref().and_then(|key| {
            let by_key = || Some(own + attacker.design.items.iter().position(|item| item.key == *key)?);
            arms.iter().position(|arm| Key::new(&arm.name) == *key).or_else(by_key)
        });
        let index = named.or(order.item.is_none().then_some(0)).filter(|&index| index < arms.len());
        let unlisted =
            || Stats { name: order.item.as_ref().map_or(PLAIN_ATTACK.to_owned(), Key::title), ..Stats::default() };
        index.map_or_else(unlisted, |index| arms.swap_remove(index))
    }

    fn odds(&self, arm: &Stats, armor: Dice) -> Option<Odds> {
        let to_hit = arm.dice.map_or(Some(None), |dice| Some(Some((dice, arm.need?))))?;
        let profile = Profile { to_hit, damage: arm.damage?, armor };
        let span = |dice: Dice| dice.pips().max(1);
        let is_quick = span(profile.damage).saturating_mul(span(armor)) <= MOST_BRANCHES
            && [Some(profile.damage), Some(armor), arm.dice].into_iter().flatten().all(|dice| span(dice) <= 1000);
        let work = || {
            let chance = |outcomes: Outcomes<bool>| outcomes.chance(|&yes| yes);
            let hit = to_hit.map(|(dice, need)| chance(Outcomes::of(|roller| hits(roller, dice, need, None))));
            let hit = hit.unwrap_or_else(Chance::always);
            let kill = chance(Outcomes::of(|roller| kills(roller, profile.damage, armor, [None; 2])));
            Odds::new(hit.clone(), hit * kill)
        };
        is_quick.then(|| self.odds.get_or(&profile, work))
    }

    fn out_of_range(&self, distance: Measured, range: Option<Inches>) -> Option<Objection> {
        let range = range.filter(|&range| distance.reach(range) == Reach::Beyond)?;
        Some(Objection::new("", format!("{} too far", self.measure.show(distance.value - range))))
    }

    pub(super) fn check_attack(&self, game: &Game, order: &Order, found: &mut Objections) {
        let Some(attack) = self.attack(game, order) else {
            return found.add("", "the attacker and its target are not both on the table");
        };
        for piece in [attack.attacker].into_iter().chain(attack.target) {
            found.when(!piece.is_alive(), "", || format!("{} is dead", piece.id));
        }
        found.extend(self.out_of_range(attack.distance, attack.range));
        found.when(Space::new(game, self).sight(order) == Sight::Blocked, "", || "out of sight");
    }

    pub(super) fn attack_card(&self, game: &Game, order: &Order) -> Card {
        let Some(attack) = self.attack(game, order) else { return titled("Attack") };
        let (name, blast) = (&attack.arm.name, attack.blast);
        let target = order.target.map(|target| targeting::name(game, target)).unwrap_or_default();
        let with = if name == PLAIN_ATTACK { String::new() } else { format!(" with the {}", Phrase::escape(name)) };
        let (space, mut fields) = (Space::new(game, self), self.fields(&attack.arm, &[DICE, NEED, DAMAGE, BLAST]));
        let is_walled = attack.reached(space).iter().any(|&(_, is_shielded)| is_shielded);
        fields
            .extend(is_walled.then(|| WALLS.field(if order.toggle(WALLS.key) == Some(false) { "off" } else { "on" })));
        let has_bonus = [attack.arm.dice, attack.arm.damage].iter().flatten().any(Dice::has_bonus);
        let cut_off = format!("The odds follow each die through {} bonus dice.", Dice::BONUS_DICE_IN_ODDS);
        Card {
            notes: Vec::from_iter(has_bonus.then(|| cut_off.into())),
            title: format!("{} attacks {target}{with}", attack.attacker.id).into(),
            fields: [vec![space.sight(order).field()], fields].concat(),
            guides: blast
                .iter()
                .map(|&at| Guide::ring(Role::Blast, attack.line.1, at, self.measure.show(at)))
                .collect(),
            caught: attack.caught(space, order),
            ..Card::default()
        }
    }

    pub(super) fn resolve_attack(&self, resolver: &mut Resolver<'_>, order: &Order) -> Pausable {
        let sight = Spec::new(options::SIGHT, "", ValueKind::Words);
        field_spec::check("option", &[sight, DICE, NEED, DAMAGE, BLAST, WALLS], &order.options)
            .map_err(Pause::BadAnswer)?;
        let game = resolver.game.clone();
        let attack = self.attack(&game, order);
        let attack = attack.ok_or_else(|| Pause::impossible("put the attacker and its target on the table"))?;
        let (attacker, arm) = (attack.attacker.id, &attack.arm);
        resolver.mark(attacker, &ACTED, true);
        match (arm.dice, arm.need) {
            (Some(dice), Some(need)) if !hits(resolver, dice, need, Some(attacker))? => {
                resolver.outcome(order.target_piece(), Verdict::Miss, "Miss");
                return Ok(());
            }
            (Some(_), Some(_)) => resolver.outcome(order.target_piece(), Verdict::Hit, "Hit"),
            (Some(dice), None) => {
                resolver.roll(dice, &|| Roll::new("the attack", Some(attacker)))?;
            }
            (None, _) => {}
        }
        if let Some(blast) = attack.blast {
            resolver.emit(Event::Blast { centre: attack.line.1, rings: vec![blast] });
        }
        let unsettled = self.roll_damage(resolver, &attack, attack.caught(Space::new(&game, self), order))?;
        match (unsettled.as_slice(), order.target) {
            ([], _) => Ok(()),
            (&[victim], Some(Target::Piece(_))) => ask_fate(resolver, attacker, victim),
            _ => targeting::ask_who_dies(resolver, unsettled, Some(attacker)),
        }
    }

    /// Tests each victim that has typed armor, and hands back the others.
    fn roll_damage(
        &self,
        resolver: &mut Resolver<'_>,
        attack: &Attack<'_>,
        victims: Vec<PieceId>,
    ) -> Pausable<Vec<PieceId>> {
        let (attacker, arm) = (Some(attack.attacker.id), &attack.arm);
        let Some(damage) = arm.damage else { return Ok(victims) };
        let is_hit_known = arm.dice.is_none() || arm.need.is_some();
        let mut unsettled = Vec::new();
        for victim in victims {
            match self.stats(&resolver.piece(victim)?.design).armor {
                Some(armor) if is_hit_known && kills(resolver, damage, armor, [attacker, Some(victim)])? => {
                    resolver.kill(victim, attacker)
                }
                Some(_) if is_hit_known => resolver.outcome(Some(victim), Verdict::Unharmed, "Unharmed"),
                _ => unsettled.push(victim),
            }
        }
        if !unsettled.is_empty() {
            resolver.roll(damage, &|| Roll::new("damage", attacker))?;
        }
        Ok(unsettled)
    }

    pub(super) fn quote_attack(&self, query: &OddsRequest) -> Result<Quote, String> {
        let arm = query.attacker.as_ref().and_then(|design| self.arms(design).pop());
        let arm = arm.unwrap_or(Stats { damage: query.blast, ..Stats::default() });
        let odds = self.stats(&query.target).armor.and_then(|armor| self.odds(&arm, armor));
        let odds = odds.ok_or(
            "free play has no stats of its own; for odds, give the weapon dice, need and damage and the target armor \
             in a house-rule file",
        )?;
        let too_far =
            self.out_of_range(Measured { value: query.distance, error: Inches::ZERO }, self.inches(arm.range));
        let odds = if too_far.is_some() { Odds::default() } else { odds };
        Ok(Quote { objections: too_far.into_iter().collect(), odds, details: Vec::new() })
    }
}

fn ask_fate(resolver: &mut Resolver<'_>, attacker: PieceId, victim: PieceId) -> Pausable {
    let fates = [("unharmed", "Nothing"), ("wounded", "Wounded"), ("down", "Knocked down"), ("dead", "Dead")];
    let form = Form::Choice(fates.map(|(key, label)| Choice::new(key, label)).into());
    let question = Question::new("", format!("What happens to {victim}?"), form, Answer::Choice("unharmed".into()));
    let Answer::Choice(fate) = resolver.ask(question)? else { return Ok(()) };
    match fate.as_str() {
        "dead" => resolver.kill(victim, Some(attacker)),
        "down" => resolver.emit(Event::Became { piece: victim, condition: Condition::Down, by: Some(attacker) }),
        "wounded" => {
            resolver.amend(victim, &WOUNDS, |wounds| *wounds = wounds.saturating_add(1));
            resolver.outcome(Some(victim), Verdict::Harmed, "Wounded");
        }
        _ => resolver.outcome(Some(victim), Verdict::Unharmed, "Unharmed"),
    }
    Ok(())
}
