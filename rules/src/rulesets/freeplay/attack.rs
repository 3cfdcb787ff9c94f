//! An attack in free play. Typed stats settle as much as they can, and the players are asked the rest.

use tabletop::{Inches, Measured, Point, Reach};
use text::Key;

use super::damage::{Blow, Health, Profile, ToHit};
use super::stats::{BLAST, DAMAGE, DICE, NEED, PLAIN_ATTACK, Stats};
use super::{ACTED, DAMAGE_TAKEN, Freeplay, WOUNDS};
use crate::kit::{
    Objections, Outcomes, Pausable, Pause, Resolver, Roller, Sight, Space, Spec, ValueKind, field_spec, targeting,
    titled,
};
use crate::model::{
    Answer, AttackPreview, Card, Chance, Choice, Condition, Dice, Effect, Event, Form, Game, Guide, Objection, Odds,
    OddsRequest, Order, Phrase, Piece, PieceId, Question, Quote, Role, Roll, Target, Verdict, options,
};

/// Whether walls shield from a blast.
pub(super) const WALLS: Spec = Spec::new("walls", "Walls shield", ValueKind::Toggle);

pub(super) struct Attack<'a> {
    attacker: &'a Piece,
    target: Option<&'a Piece>,
    arm: Stats,
    range: Option<Inches>,
    blast: Option<Inches>,
    line: (Point, Point),
    distance: Measured,
}

impl Attack<'_> {
    pub(super) fn preview(self, rules: &Freeplay) -> AttackPreview {
        let odds =
            self.target.and_then(|target| rules.odds(&self.arm, &rules.stats(&target.design), rules.health(target)));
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

    fn health(&self, piece: &Piece) -> Health {
        let left =
            self.hit_points(&self.stats(&piece.design)).map_or(1, |all| all.saturating_sub(piece.marks.get(&WOUNDS)));
        Health { left: left.max(1), damage: if self.damage_adds_up { piece.marks.get(&DAMAGE_TAKEN) } else { 0 } }
    }

    fn profile(&self, arm: &Stats, target: &Stats) -> Option<Profile> {
        let blow = Blow { damage: arm.damage?, armor: target.armor?, adds_up: self.damage_adds_up };
        Some(Profile { to_hit: ToHit::of(arm.dice, arm.need)?, blow })
    }

    fn odds(&self, arm: &Stats, target: &Stats, health: Health) -> Option<Odds> {
        let profile = self.profile(arm, target).filter(|profile| profile.has_odds())?;
        let work = || {
            let after = profile.after(health.into());
            let wound = || Effect::Harm(after.chance(|after| after.left < health.left), "to wound");
            let odds = Odds::new(profile.hits().chance(|&hits| hits > 0), after.chance(|after| after.left == 0));
            Odds { effect: (health.left > 1).then(wound), ..odds }
        };
        Some(self.odds.get_or(&(profile, health), work))
    }

    /// The chance that these attacks kill their one target, if its wounds or its damage add up.
    pub(super) fn kill_together(&self, game: &Game, orders: &[&Order]) -> Option<Chance> {
        let target = game.piece(orders.first()?.target_piece()?)?;
        let health = Some(self.health(target)).filter(|health| health.left > 1 || self.damage_adds_up)?;
        let after = orders.iter().try_fold(Outcomes::from(health), |before, order| {
            let profile = self.profile(&self.attack(game, order)?.arm, &self.stats(&target.design));
            Some(profile.filter(|profile| profile.has_odds())?.after(before))
        });
        Some(after?.chance(|after| after.left == 0))
    }

    fn out_of_range(&self, distance: Measured, range: Option<Inches>) -> Option<Objection> {
        let range = range.filter(|&range| distance.reach(range) == Reach::Beyond)?;
        let excess = (distance.value - range).max(self.measure.inches(0.1));
        Some(Objection::new("", format!("{} too far", self.measure.show(excess))))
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
        let to_hit = ToHit::of(arm.dice, arm.need);
        let hits = match to_hit {
            Some(to_hit) => to_hit.roll(resolver, Some(attacker))?,
            None => {
                resolver.roll(arm.dice.unwrap_or_default(), &|| Roll::new("the attack", Some(attacker))).map(|_| 1)?
            }
        };
        match hits {
            0 => {
                resolver.outcome(order.target_piece(), Verdict::Miss, "Miss");
                return Ok(());
            }
            _ if to_hit.is_none_or(|to_hit| to_hit == ToHit::Always) => {}
            1 => resolver.outcome(order.target_piece(), Verdict::Hit, "Hit"),
            _ => resolver.outcome(order.target_piece(), Verdict::Hit, format!("{hits} hits")),
        }
        if let Some(blast) = attack.blast {
            resolver.emit(Event::Blast { centre: attack.line.1, rings: vec![blast] });
        }
        let unsettled = self.roll_damage(resolver, &attack, hits, attack.caught(Space::new(&game, self), order))?;
        match (unsettled.as_slice(), order.target) {
            ([], _) => Ok(()),
            (&[victim], Some(Target::Piece(_))) => self.ask_fate(resolver, attacker, victim),
            _ => targeting::ask_who_dies(resolver, unsettled, Some(attacker)),
        }
    }

    /// Tests each victim that has typed armor, and hands back the others.
    fn roll_damage(
        &self,
        resolver: &mut Resolver<'_>,
        attack: &Attack<'_>,
        hits: u32,
        victims: Vec<PieceId>,
    ) -> Pausable<Vec<PieceId>> {
        let (attacker, arm) = (Some(attack.attacker.id), &attack.arm);
        let Some(damage) = arm.damage else { return Ok(victims) };
        let mut unsettled = Vec::new();
        for id in victims {
            let victim = resolver.piece(id)?;
            let Some(Profile { blow, .. }) = self.profile(arm, &self.stats(&victim.design)) else {
                unsettled.push(id);
                continue;
            };
            let (before, pieces) = (self.health(&victim), [attacker, Some(id)]);
            throw_together(resolver, blow.rolls(before.damage, pieces), hits)?;
            let mut health = before;
            for _ in 0..hits {
                if health.left > 0 {
                    health = blow.strike(resolver, health, pieces)?;
                }
            }
            if hits > 1 {
                resolver.rolled_ahead.clear();
            }
            resolver.mark(id, &DAMAGE_TAKEN, health.damage);
            match before.left - health.left {
                0 => resolver.outcome(Some(id), Verdict::Unharmed, "Unharmed"),
                _ if health.left == 0 => resolver.kill(id, attacker),
                wounds => wound(resolver, id, wounds, format!("-{wounds} HP")),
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
        let target = self.stats(&query.target);
        let odds = self.odds(&arm, &target, Health { left: self.hit_points(&target).unwrap_or(1), damage: 0 });
        let odds = odds.ok_or(
            "free play has no stats of its own; for odds, give the weapon dice, need and damage and the target armor \
             in a house-rule file",
        )?;
        let too_far =
            self.out_of_range(Measured { value: query.distance, error: Inches::ZERO }, self.inches(arm.range));
        let odds = if too_far.is_some() { Odds::default() } else { odds };
        Ok(Quote { objections: too_far.into_iter().collect(), odds, details: Vec::new() })
    }

    fn ask_fate(&self, resolver: &mut Resolver<'_>, attacker: PieceId, victim: PieceId) -> Pausable {
        let fates = [("unharmed", "Nothing"), ("wounded", "Wounded"), ("down", "Knocked down"), ("dead", "Dead")];
        let form = Form::Choice(fates.map(|(key, label)| Choice::new(key, label)).into());
        let question = Question::new("", format!("What happens to {victim}?"), form, Answer::Choice("unharmed".into()));
        let Answer::Choice(fate) = resolver.ask(question)? else { return Ok(()) };
        let piece = resolver.piece(victim)?;
        let is_frail = self.hit_points(&self.stats(&piece.design)).is_some() && self.health(&piece).left == 1;
        match fate.as_str() {
            "dead" => resolver.kill(victim, Some(attacker)),
            "wounded" if is_frail => resolver.kill(victim, Some(attacker)),
            "wounded" => wound(resolver, victim, 1, "Wounded".to_owned()),
            "down" => resolver.emit(Event::Became { piece: victim, condition: Condition::Down, by: Some(attacker) }),
            _ => resolver.outcome(Some(victim), Verdict::Unharmed, "Unharmed"),
        }
        Ok(())
    }
}

fn wound(resolver: &mut Resolver<'_>, victim: PieceId, more: u32, word: String) {
    resolver.amend(victim, &WOUNDS, |wounds| *wounds = wounds.saturating_add(more));
    resolver.outcome(Some(victim), Verdict::Harmed, word);
}

/// Asks for the dice of several hits in one throw. Bonus dice would be taken for the next hit's, so those go singly.
fn throw_together(resolver: &mut Resolver<'_>, rolls: [Roll; 2], hits: u32) -> Pausable {
    let rolls: Vec<Roll> = (0..hits).flat_map(|_| rolls.clone()).filter(|roll| roll.dice.count() > 0).collect();
    if hits > 1 && !rolls.is_empty() && resolver.rolled_ahead.is_empty() && rolls.iter().all(|it| !it.dice.has_bonus())
    {
        let faces = resolver.faces(rolls.clone())?;
        resolver.rolled_ahead = rolls.iter().map(|roll| roll.dice).zip(faces).collect();
    }
    Ok(())
}
