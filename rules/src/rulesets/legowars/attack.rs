//! Settling an attack, and its odds and card.

use tabletop::{Inches, Measured};

use super::body::{ARMS_REACH, SLACK};
use super::damage::points_name;
use super::marks::{GO, Go, THROWN, TURN_RECORD, TurnFlag};
use super::orders::{LEVEL, WALL};
use super::profile::{STATE, WeaponState};
use super::sequence::Phase;
use super::shot::{Shot, Strike};
use super::stats::Class;
use super::switches::{Burst, OverSix};
use super::{Legowars, marks};
use crate::kit::{Objections, Outcomes, Pausable, Pause, Resolver, Roller, Space, applying, targeting, titled};
use crate::model::{
    Answer, AttackPreview, Card, Chance, Choice, Dice, Effect, Event, Field, Form, Game, Guide, Input, Note, Objection,
    Odds, OddsRequest, Order, Phrase, Piece, PieceId, Question, Quote, Read, Role, Roll, Verdict, Wear,
};

const SIX: i32 = 6;

impl Legowars {
    /// Rolls to hit. A result that is certain takes no roll.
    fn hits(&self, roller: &mut dyn Roller, needed: i32, attacker: Option<PieceId>) -> Pausable<bool> {
        let mut makes = |purpose: &str, needed| {
            Ok(roller.roll(Dice::new(1, 6), &|| Roll::new(purpose, attacker).needing(needed))?.total >= needed)
        };
        match (needed, self.switches.over_six) {
            (..=1, _) => Ok(true),
            (..=SIX, _) | (_, OverSix::SixHits) => makes("to hit", needed.min(SIX)),
            (_, OverSix::SixThenRoll) if needed - 3 <= SIX => {
                Ok(makes("to hit", SIX)? && makes("to hit again", needed - 3)?)
            }
            _ => Ok(false),
        }
    }

    /// The odds against a target with so many points `left`, behind a wall that takes `reduction` off.
    fn odds(&self, strike: &Strike<'_>, left: i32, reduction: i32) -> Odds {
        let needed = self.needed(strike, strike.is_short()).clamp(1, 10);
        let hit =
            self.chances.get_or(&needed, || Outcomes::of(|roller| self.hits(roller, needed, None)).chance(|&hit| hit));
        let wear = strike.target.filter(|_| left > 0).map(|target| Wear {
            harm: (strike.weapon.damage() - reduction - target.protection()).max(0).unsigned_abs(),
            left: left.unsigned_abs(),
            unit: points_name(target.class()),
        });
        let kill = if wear.is_some_and(|wear| wear.harm >= wear.left) { hit.clone() } else { Chance::never() };
        Odds { effect: wear.map(Effect::Points), ..Odds::new(hit, kill) }
    }

    pub(super) fn attack_preview(&self, game: &Game, order: &Order) -> Option<AttackPreview> {
        let shot = self.shot(game, order)?;
        let left = shot.victim.map_or(0, |victim| self.points_left(victim));
        let odds = self.odds(&shot.strike, left, reduction(&shot, order));
        let limit = Some(shot.strike.reach() + Inches(SLACK));
        Some(AttackPreview {
            weapon: shot.strike.weapon.stats.name.clone(),
            line: shot.line,
            distance: shot.strike.distance,
            limit,
            odds: Some(odds),
        })
    }

    pub(super) fn quote_attack(&self, query: &OddsRequest) -> Result<Quote, String> {
        let attacker = query.attacker.as_ref().map(|design| self.profile(design));
        let attacker = attacker.ok_or("LEGOWARS has no blast dice; name an attacker and a weapon")?;
        let Some(weapon) = attacker.weapons().next() else {
            return Ok(Quote { objections: vec![Objection::new("L-3.4", "that is no weapon")], ..Quote::default() });
        };
        let target = self.profile(&query.target);
        let distance = Measured { value: query.distance, error: Inches::ZERO };
        let strike = Strike { weapon, target: Some(target), distance, level: 1, touching: ARMS_REACH };
        let mut faults = self.faults(attacker, 0);
        // A Mechanic is taken to have his tool.
        faults.withdraw("L-15.1");
        let is_level = strike.is_bomb() && target.class() == Class::Flyer;
        let mut found = Objections::default();
        found.add_about(&format!("{}:", attacker.unit.name), faults);
        found.extend(strike.range_objection());
        found.when(is_level, "L-9.8", || "it is not below the flyer");
        let objections = found.into_vec();
        let wall = strike.walls().map(|wall| wall.stats.protection).max().unwrap_or_default();
        let odds = if objections.is_empty() { self.odds(&strike, target.hp(), wall) } else { Odds::default() };
        Ok(Quote { objections, odds, details: Vec::new() })
    }

    pub(super) fn attack_card(&self, game: &Game, attacker: &Piece, order: &Order) -> Card {
        let Some(shot) = self.shot(game, order) else {
            return titled(format!("{} attacks", attacker.id));
        };
        let strike = &shot.strike;
        let target = order.target.map(|target| targeting::name(game, target)).unwrap_or_default();
        let (actor, weapon) = (attacker.id, Phrase::escape(&strike.weapon.stats.name));
        let title = match strike.weapon.stats.class {
            _ if strike.weapon.stats.thrown && !strike.is_short() => {
                format!("{actor} throws the {weapon} at {target}, and is left without it")
            }
            Class::Bomb => format!("{actor} bombs {target} with the {weapon}"),
            Class::Close => format!("{actor} strikes at {target} with the {weapon}"),
            _ => format!("{actor} shoots {target} with the {weapon}"),
        };
        let mut card = Card { title: title.into(), notes: self.attack_notes(&shot, order), ..Card::default() };
        card.fields.extend((!strike.is_bomb()).then(|| Space::new(game, self).sight(order).field()));
        if let Some(base) = strike.target.filter(|base| base.class() == Class::Base && !strike.is_bomb()) {
            let levels = (1..=base.levels()).map(|level| Choice::new(&level.to_string(), format!("Level {level}")));
            card.fields.extend(
                (base.levels() > 1).then(|| Field::new(LEVEL, "Level", Input::Choice(levels.collect()), strike.level)),
            );
            let walls = self.wall_choices(&shot, true);
            card.fields.extend(
                (walls.len() > 1).then(|| Field::new(WALL, "Wall", Input::Choice(walls), reduction(&shot, order))),
            );
        }
        if let Some(victim) = shot.victim {
            card.caught = vec![victim.id];
            if self.is_area(strike) || self.surplus(strike, victim) > 0 {
                card.caught.extend(self.bystanders(game, strike, victim));
            }
        }
        let is_protected = strike.target.is_some_and(|target| target.protection() > 0);
        let handicap = strike.handicap().map(|(why, _)| if why == "flyer" { "L-8.9" } else { "L-12.6" });
        card.rules = applying([(true, "L-7.1"), (is_protected, "L-7.2"), (reduction(&shot, order) > 0, "L-12.4")])
            .chain(handicap)
            .collect();
        card.guides.extend(self.burst(strike).map(|radius| Guide::ring(Role::Blast, shot.line.1, radius, "burst")));
        card
    }

    fn attack_notes(&self, shot: &Shot<'_>, order: &Order) -> Vec<Note> {
        let strike = &shot.strike;
        let needed = self.needed(strike, strike.is_short());
        let band = if strike.is_bomb() {
            "Dropped"
        } else if strike.is_short() {
            "Short range"
        } else {
            "Long range"
        };
        let handicap =
            strike.handicap().map(|(why, more)| format!(", of which {more} is for the {why}")).unwrap_or_default();
        let mut notes = vec![match needed {
            _ if self.is_point_blank(strike) => "Point blank: it hits with no roll.".to_owned(),
            ..=1 => format!("{band}: it cannot miss."),
            _ if self.odds(strike, 0, 0).hit == Chance::never() => {
                format!("{band}: it needs {needed}, and cannot hit.")
            }
            _ => format!("{band}: it needs {needed}{handicap}."),
        }];
        if let (Some(victim), Some(target)) = (shot.victim, strike.target) {
            let harm = (strike.weapon.damage() - reduction(shot, order) - target.protection()).max(0);
            notes.push(format!(
                "A hit takes {harm} of {}'s {} {}.",
                victim.id,
                self.points_left(victim),
                points_name(target.class())
            ));
        }
        notes.into_iter().map(Note::from).collect()
    }

    /// The walls that a shot may be striking, or `any` that the level has, each keyed by what it takes off.
    fn wall_choices(&self, shot: &Shot<'_>, any: bool) -> Vec<Choice> {
        let mut reductions = shot.reductions();
        if any {
            reductions.extend(shot.strike.walls().map(|wall| wall.stats.protection).chain([0]));
            reductions.sort_unstable();
            reductions.dedup();
        }
        let name = |less: i32| {
            let wall = self.items.values().find(|wall| wall.class == Class::Wall && wall.protection == less);
            wall.map_or_else(|| format!("{less} off"), |wall| wall.name.clone())
        };
        reductions.into_iter().map(|less| Choice::new(&less.to_string(), name(less))).collect()
    }

    /// Charges a shot to its weapon, its attacker and its unit's go.
    pub(super) fn charge(&self, resolver: &mut Resolver<'_>, game: &Game, shot: &Shot<'_>) {
        let (attacker, weapon) = (shot.attacker, shot.strike.weapon);
        self.begin_go(resolver, attacker, shot.strike.phase());
        let go = resolver.game.marks.get(&GO);
        if Phase::of(game) == Phase::Fire && go.unit == Some(self.unit(game, attacker)) && go.focus.is_none() {
            resolver.mark(None, &GO, Go { focus: shot.victim.map(|victim| self.unit(game, victim)), ..go });
        }
        if let Some(operator) = self.class(attacker).is_gun().then(|| self.operator(game, attacker)).flatten() {
            marks::flag(resolver, operator.id, TurnFlag::WorkedAGun);
        }
        let is_spent = matches!(weapon.stats.class, Class::Missile | Class::Bomb) && weapon.state().is_none();
        let is_thrown = weapon.stats.thrown && !shot.strike.is_short() && weapon.state().is_none();
        resolver.amend(attacker.id, &TURN_RECORD, |record| {
            record.fired.push(weapon.index);
            record.ballast += if is_spent { weapon.stats.penalty } else { 0 };
        });
        if is_thrown {
            resolver.mark(attacker.id, &THROWN, [attacker.marks.get(&THROWN), vec![shot.line.1]].concat());
        }
        if is_spent || is_thrown {
            set_state(
                resolver,
                attacker.id,
                &[weapon.index],
                if is_spent { WeaponState::Spent } else { WeaponState::Thrown },
            );
        }
    }

    pub(super) fn attack(&self, resolver: &mut Resolver<'_>, order: &Order) -> Pausable {
        let game = resolver.game.clone();
        let unfit = || Pause::impossible("it takes a piece with that weapon and a target, both on the table");
        let shot = self.shot(&game, order).ok_or_else(unfit)?;
        let (strike, by) = (&shot.strike, Some(shot.attacker.id));
        self.charge(resolver, &game, &shot);
        let has_bands = strike.has_bands() && !self.is_point_blank(strike);
        let is_short =
            strike.may_be_short() && (!has_bands || resolver.settle_close_call(strike.distance, strike.short())?);
        if !self.hits(resolver, self.needed(strike, is_short), by)? {
            resolver.outcome(order.target_piece(), Verdict::Miss, if strike.is_bomb() { "Dud" } else { "Miss" });
            return Ok(());
        }
        resolver.outcome(order.target_piece(), Verdict::Hit, "Hit");
        if let Some(radius) = self.burst(strike).or(has_blast(strike).then_some(ARMS_REACH)) {
            resolver.emit(Event::Blast { centre: shot.line.1, rings: vec![radius] });
        }
        let Some(victim) = shot.victim.filter(|victim| victim.is_alive()) else { return Ok(()) };
        let damage = strike.weapon.damage() - self.settle_wall(resolver, &shot, order)?;
        self.harm(resolver, victim.id, damage, by)?;
        let others = self.bystanders(&game, strike, victim);
        if self.is_area(strike) {
            return others.into_iter().try_for_each(|other| self.harm(resolver, other, strike.weapon.damage(), by));
        }
        self.share_out(resolver, others, self.surplus(strike, victim), by)
    }

    fn settle_wall(&self, resolver: &mut Resolver<'_>, shot: &Shot<'_>, order: &Order) -> Pausable<i32> {
        let (choices, proposed) = (self.wall_choices(shot, false), reduction(shot, order));
        if choices.len() < 2 || order.options.whole(WALL).is_some() {
            return Ok(proposed);
        }
        let default = Answer::Choice(proposed.to_string().into());
        let answer =
            resolver.ask(Question::new("L-12.4", "Which wall does it strike?", Form::Choice(choices), default))?;
        Ok(if let Answer::Choice(key) = answer { key.parse().unwrap_or(proposed) } else { proposed })
    }

    fn burst(&self, strike: &Strike<'_>) -> Option<Inches> {
        if self.switches.burst == Burst::None { None } else { strike.weapon.stats.burst }
    }

    fn is_area(&self, strike: &Strike<'_>) -> bool {
        self.switches.burst == Burst::Area && self.burst(strike).is_some()
    }

    fn surplus(&self, strike: &Strike<'_>, victim: &Piece) -> i32 {
        (strike.weapon.damage() - self.profile(&victim.design).protection() - self.points_left(victim)).max(0)
    }

    /// The other troopers whom a hit on `victim` can harm.
    fn bystanders(&self, game: &Game, strike: &Strike<'_>, victim: &Piece) -> Vec<PieceId> {
        let burst = self.burst(strike);
        if !self.class(victim).is_trooper() || (burst.is_none() && !has_blast(strike)) {
            return Vec::new();
        }
        let is_near = |other: &Piece| {
            let is_shielded = || victim.at().is_some_and(|centre| Space::new(game, self).shields(centre, other));
            let is_within =
                |radius: Inches| other.distance_to(victim).is_some_and(|gap| gap.value.0 <= radius.0 + SLACK);
            burst.is_none_or(|radius| is_within(radius) && !is_shielded())
        };
        let is_mate = |other: &Piece| other.side == victim.side && other.squad.is_some() && other.squad == victim.squad;
        let exposed = game.pieces().filter(|other| other.id != victim.id && self.is_exposed_trooper(game, other));
        exposed
            .filter(|other| (self.is_area(strike) || is_mate(other)) && is_near(other))
            .map(|other| other.id)
            .collect()
    }
}

fn has_blast(strike: &Strike<'_>) -> bool {
    matches!(strike.weapon.stats.class, Class::Missile | Class::Ballistic | Class::Bomb)
}

/// What the wall takes off: as the order says, or else the least that it could.
fn reduction(shot: &Shot<'_>, order: &Order) -> i32 {
    let said = if shot.strike.walls().next().is_some() { order.options.whole(WALL) } else { None };
    said.or_else(|| shot.reductions().first().copied()).unwrap_or_default().max(0)
}

/// Notes what has become of the weapons at these places among a piece's items.
pub(super) fn set_state(resolver: &mut Resolver<'_>, piece: PieceId, weapons: &[usize], state: WeaponState) {
    let Some(mut design) = resolver.game.piece(piece).map(|piece| piece.design.clone()) else { return };
    for (_, item) in design.items.iter_mut().enumerate().filter(|(index, _)| weapons.contains(index)) {
        item.stats.insert(STATE.into(), state.as_ref().to_owned());
    }
    resolver.emit(Event::Redesigned { piece, design });
}
