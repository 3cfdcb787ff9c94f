//! Blasts: their bands, who is caught, the walls that shield, and the blasts that they set off.

use tabletop::{Inches, Point};

use super::context::{ReadContext, WriteContext};
use super::harm::{Cause, Hit};
use super::profile::Cabin;
use super::rolls::TargetClass;
use super::{Tome, option_key, rolls, stats};
use crate::kit::{OrderTables, Pausable, targeting};
use crate::model::{
    Card, Dice, Event, Field, Guide, Kind, Measure, Note, Order, Piece, PieceId, Read, Role, Target, Verdict, Wall,
    options, sight,
};

/// The options of any order that can make a blast.
pub(super) const OPTIONS: [&str; 3] = [option_key::WALLS, option_key::KNOCKBACK, option_key::CHAIN];

/// What the players want tested after a hit.
#[derive(Clone, Copy)]
pub(super) struct Aftermath {
    /// Walls in the way shield (T-8.5).
    walls: bool,
    /// Survivors are knocked back (T-8.6).
    pub(super) knockback: bool,
    /// Explosives that are caught are tested (T-8.4).
    chain: bool,
}

impl Aftermath {
    pub(super) fn of(order: &Order) -> Self {
        let [walls, knockback, chain] = OPTIONS.map(|key| order.toggle(key));
        Self { walls: walls != Some(false), knockback: knockback == Some(true), chain: chain == Some(true) }
    }

    pub(super) fn knockback_field(self) -> Field {
        Field::toggle(option_key::KNOCKBACK, "Knockback", self.knockback)
            .help("Roll for how far survivors are thrown (T-8.6).")
    }
}

/// An explosion.
#[derive(Clone)]
pub(super) struct Blast {
    pub(super) centre: Point,
    pub(super) damage: Dice,
    pub(super) by: Option<PieceId>,
    /// What it hit, which is tested in band 0, and where that hit came from.
    pub(super) direct: Option<(Target, Point)>,
    /// Those who are clear of it, or tested already.
    pub(super) spared: Vec<PieceId>,
    /// How many times wider its bands are than the book's, where the players have given it a radius.
    pub(super) spread: f64,
}

/// A piece that a blast reaches.
struct Victim<'a> {
    piece: &'a Piece,
    at: Point,
    damage: Dice,
}

impl Blast {
    pub(super) fn new(centre: Point, damage: Dice, by: Option<PieceId>) -> Self {
        Self { centre, damage, by, direct: None, spared: Vec::new(), spread: 1.0 }
    }

    fn damage_at(&self, tome: &Tome, distance: Inches) -> Option<Dice> {
        tome.blast_at(self.damage, distance / self.spread)
    }

    fn hit(&self, target: Target, damage: Dice) -> Hit {
        let from = self.direct.filter(|(direct, _)| *direct == target).map_or(self.centre, |(_, from)| from);
        Hit::new(damage, Cause::Blast, Some(from), self.by)
    }

    /// The outer radius of each band, with its damage.
    fn bands(&self, tome: &Tome) -> impl Iterator<Item = (Inches, Dice)> {
        let radii = (0..).map(|band| Inches(f64::from(2 * band).max(1.0)));
        radii.map_while(|radius| Some((radius * self.spread, tome.blast_at(self.damage, radius)?)))
    }

    pub(super) fn guides(&self, tome: &Tome) -> Vec<Guide> {
        let ring = |(radius, damage): (Inches, Dice)| Guide::ring(Role::Blast, self.centre, radius, damage.to_string());
        self.bands(tome).map(ring).collect()
    }

    /// Everything in reach, nearest first.
    fn victims<'a>(&self, view: ReadContext<'a>, aftermath: Aftermath) -> Vec<Victim<'a>> {
        let reached = |piece: &'a Piece| {
            let is_direct = self.direct.is_some_and(|(direct, _)| direct == piece.id.into());
            let at = if is_direct { self.centre } else { view.span(piece, self.centre.into())?.from };
            let damage = self.damage_at(view.rules, at.distance(self.centre))?;
            let is_inert = match view.loose_explosive(piece) {
                Some(_) => !aftermath.chain,
                None => view.profile(piece).unit.indestructible,
            };
            let is_safe = is_inert || self.spared.contains(&piece.id) || self.is_sheltered(view, piece);
            (is_direct || !is_safe).then_some((!is_direct, Victim { piece, at, damage }))
        };
        let mut victims: Vec<_> = view.living().filter_map(reached).collect();
        victims.sort_by_key(|(later, victim)| (*later, (victim.at.distance(self.centre).0 * 100.0).round() as u64));
        victims.into_iter().map(|(_, victim)| victim).collect()
    }

    /// A closed vehicle takes a blast for its crew, and a building does unless the blast is within its walls.
    fn is_sheltered(&self, view: ReadContext<'_>, piece: &Piece) -> bool {
        let Some(carrier) = view.carrier(piece).filter(|carrier| carrier.is_alive()) else { return false };
        let is_direct = self.direct.is_some_and(|(direct, _)| direct == carrier.id.into());
        let is_indoors = || {
            let is_under_roof = self.centre.z + Inches(0.3) < view.profile(carrier).height();
            !is_direct && is_under_roof && carrier.outline().is_some_and(|outline| outline.contains(self.centre))
        };
        match carrier.kind {
            Kind::Figure | Kind::Object => false,
            Kind::Building if is_indoors() => false,
            _ => view.profile(carrier).cabin() != Cabin::Open,
        }
    }

    fn walls(&self, view: ReadContext<'_>, victim: &Victim<'_>) -> Vec<Wall> {
        let mut walls = sight::walls_between(view.game, self.centre, victim.at);
        walls.retain(|wall| wall.target != victim.piece.id.into() && wall.target != view.body(victim.piece).id.into());
        walls
    }

    /// Adds its rings, its victims and their odds to a card.
    pub(super) fn preview(&self, view: ReadContext<'_>, order: &Order, card: &mut Card) {
        let aftermath = Aftermath::of(order);
        let (mut is_walled, mut has_explosives) = (false, false);
        card.guides.extend(self.guides(view.rules));
        for victim in self.victims(view, Aftermath { chain: true, ..aftermath }) {
            let Victim { piece, damage, .. } = victim;
            has_explosives |= view.profile(piece).arms().any(|arm| arm.weapon.family.explodes());
            if !aftermath.chain && view.loose_explosive(piece).is_some() {
                continue;
            }
            let defence = view.defence(piece, &self.hit(piece.id.into(), damage));
            let mut text = format!("{}: {damage} against {}", piece.id, defence.dice());
            if let Some(wall) = self.walls(view, &victim).first() {
                is_walled = true;
                if aftermath.walls {
                    text += &format!(", unless {} holds", targeting::name(view.game, wall.target));
                }
            }
            let mut note = Note::from(text);
            if defence.class != TargetClass::Structure {
                note = note.with_chance(view.rules.lethality(damage.into(), defence), "to die");
            }
            card.notes.push(note);
            card.caught.push(piece.id);
        }
        card.fields.extend(is_walled.then(|| Field::toggle(option_key::WALLS, "Walls shield", aftermath.walls)));
        card.fields
            .extend(has_explosives.then(|| Field::toggle(option_key::CHAIN, "Test explosives", aftermath.chain)));
        card.fields.push(aftermath.knockback_field());
    }
}

impl Tome {
    /// T-8.1 to T-8.3: what is left of a blast at a distance from its centre.
    pub(super) fn blast_at(&self, damage: Dice, distance: Inches) -> Option<Dice> {
        rolls::in_band(damage, rolls::band(distance), self.is_on("blast-remainder"))
    }
}

impl WriteContext<'_, '_> {
    /// Settles every waiting blast, and those that they set off in turn.
    pub(super) fn set_off_blasts(&mut self) -> Pausable {
        while let Some(blast) = self.pending.pop_front() {
            self.explode(&blast)?;
        }
        self.sweep_up();
        Ok(())
    }

    /// T-8.4, T-8.5: tests everything in the blast's bands, each with rolls of its own, unless a wall stops it.
    pub(super) fn explode(&mut self, blast: &Blast) -> Pausable {
        let rings = blast.bands(self.rules).map(|(radius, _)| radius).collect();
        self.emit(Event::Blast { centre: blast.centre, rings });
        let game = self.game.clone();
        let view = self.rules.view(&game);
        // Each thing is tested once, and this says whether it gave way.
        let mut tested: Vec<(Target, bool)> = Vec::new();
        if let Some((target @ Target::Terrain(_), _)) = blast.direct {
            self.test_once(blast, Wall { target, at: blast.centre }, blast.damage, &mut tested)?;
        }
        'victims: for victim in blast.victims(view, Aftermath::of(self.order)) {
            let id = victim.piece.id;
            for wall in if Aftermath::of(self.order).walls { blast.walls(view, &victim) } else { Vec::new() } {
                let nearest = targeting::point(&game, wall.target, blast.centre).unwrap_or(wall.at);
                let damage = blast.damage_at(self.rules, nearest.distance(blast.centre)).unwrap_or(victim.damage);
                if !self.test_once(blast, wall, damage, &mut tested)? {
                    self.outcome(Some(id), Verdict::Unharmed, "Shielded");
                    continue 'victims;
                }
            }
            self.test_once(blast, Wall { target: id.into(), at: victim.at }, victim.damage, &mut tested)?;
            if Aftermath::of(self.order).chain && victim.piece.kind != Kind::Object {
                self.test_explosives(id, &blast.hit(id.into(), victim.damage))?;
            }
        }
        Ok(())
    }

    fn test_once(
        &mut self,
        blast: &Blast,
        thing: Wall,
        damage: Dice,
        tested: &mut Vec<(Target, bool)>,
    ) -> Pausable<bool> {
        if let Some(&(_, gave_way)) = tested.iter().find(|(target, _)| *target == thing.target) {
            return Ok(gave_way);
        }
        let hit = blast.hit(thing.target, damage);
        let gave_way = match thing.target {
            Target::Piece(piece) => self.harm(piece, &hit)?,
            Target::Terrain(terrain) => self.harm_terrain(terrain, thing.at, &hit, false)?,
            Target::Spot(_) => false,
        };
        tested.push((thing.target, gave_way));
        Ok(gave_way)
    }

    fn test_explosives(&mut self, bearer: PieceId, hit: &Hit) -> Pausable {
        let piece = self.piece(bearer)?;
        let explosives = self.rules.profile(&piece).arms().filter(|arm| arm.weapon.family.explodes());
        let slots: Vec<usize> = explosives.filter_map(|arm| arm.slot).collect();
        slots.into_iter().rev().try_for_each(|slot| self.harm_explosive(bearer, slot, hit))
    }
}

/// The blast of a `blast` order, which the players set off by hand.
pub(super) fn by_hand(view: ReadContext<'_>, order: &Order) -> Result<Blast, String> {
    let centre = match order.target {
        Some(Target::Piece(id)) => view.game.piece(id).and_then(|piece| view.position(piece)),
        Some(Target::Terrain(id)) => view.game.terrain().get(&id).map(|terrain| terrain.outline.centre()),
        Some(Target::Spot(spot)) => Some(spot),
        None => None,
    };
    let typed = order.options.get(options::DAMAGE).map_or("2d10+3", String::as_str);
    let damage = stats::blast_dice(typed)?;
    let mut blast = Blast::new(centre.ok_or("a blast needs a spot on the table; pick one")?, damage, order.actor);
    if let Some(typed) = order.options.text(option_key::RADIUS) {
        let radius = Measure::Inches.read(typed).filter(|radius| *radius > Inches::ZERO);
        let radius = radius.ok_or_else(|| format!("radius is \"{typed}\"; give a length above 0"))?;
        blast.spread = blast.bands(view.rules).last().map_or(1.0, |(usual, _)| radius.0 / usual.0);
    }
    Ok(blast)
}
