//! Blasts: their bands, who is caught, the walls that shield, and the blasts that they set off.

use std::collections::BTreeMap;
use std::ops::Mul;

use tabletop::{Inches, Point};

use super::context::{ReadContext, WriteContext};
use super::harm::{Cause, Hit};
use super::odds::{Fate, sum};
use super::profile::Cabin;
use super::rolls::TargetClass;
use super::{Tome, base, option_key, rolls, stats, time_bomb};
use crate::kit::{OrderTables, Pausable, Wall, applying, targeting};
use crate::model::{
    Card, Chance, Dice, Event, Field, Guide, Kind, Matter, Measure, Note, Order, Piece, PieceId, Read, Role, Target,
    TerrainId, Verdict, options,
};

/// The options of any order that can make a blast.
pub(super) const OPTIONS: [&str; 4] =
    [option_key::WALLS, option_key::KNOCKBACK, option_key::CHAIN, option_key::LOOSE_EXPLOSIVES];

/// What the players want tested after a hit.
#[derive(Clone, Copy)]
pub(super) struct Aftermath {
    /// Walls in the way shield (T-8.5).
    walls: bool,
    /// Survivors are knocked back (T-8.6).
    pub(super) knockback: bool,
    /// Explosives that are carried or mounted are tested (T-8.4).
    chain: bool,
    /// So are those that lie loose.
    loose: bool,
}

impl Aftermath {
    pub(super) fn of(order: &Order) -> Self {
        let [walls, knockback, chain, loose] = OPTIONS.map(|key| order.toggle(key));
        Self {
            walls: walls != Some(false),
            knockback: knockback == Some(true),
            chain: chain == Some(true),
            loose: loose.or(chain) != Some(false),
        }
    }

    pub(super) fn knockback_field(self) -> Field {
        Field::toggle(option_key::KNOCKBACK, "Knockback", self.knockback)
            .help("Roll for how far survivors are thrown (Tome 4.3).")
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
    /// The vehicle or building that it goes off in, where that is known from what set it off.
    pub(super) inside: Option<PieceId>,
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
        Self { centre, damage, by, direct: None, inside: None, spared: Vec::new(), spread: 1.0 }
    }

    /// The blast of `source`, or of something in its hands.
    pub(super) fn of(view: ReadContext<'_>, source: &Piece, damage: Dice, by: Option<PieceId>) -> Option<Self> {
        Some(Self { inside: container(view, source), ..Self::new(view.position(source)?, damage, by) })
    }

    pub(super) fn radius(&self, tome: &Tome) -> Inches {
        self.bands(tome).last().map_or(Inches::ZERO, |(radius, _)| radius)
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

    /// What it does to a piece, if it reaches it.
    fn victim<'a>(&self, view: ReadContext<'a>, piece: &'a Piece, aftermath: Aftermath) -> Option<Victim<'a>> {
        let is_direct = self.is_direct(piece);
        let at = if is_direct { self.centre } else { view.span(piece, self.centre.into())?.from };
        let damage = self.damage_at(view.rules, at.distance(self.centre))?;
        let is_inert = match view.loose_explosive(piece) {
            Some(_) => !aftermath.loose,
            None => view.profile(piece).unit.indestructible,
        };
        let is_safe = is_inert || self.spared.contains(&piece.id) || self.is_sheltered(view, piece);
        (is_direct || !is_safe).then_some(Victim { piece, at, damage })
    }

    fn is_direct(&self, piece: &Piece) -> bool {
        self.direct.is_some_and(|(direct, _)| direct == piece.id.into())
    }

    /// Everything in reach, nearest first.
    fn victims<'a>(&self, view: ReadContext<'a>, aftermath: Aftermath) -> Vec<Victim<'a>> {
        // Distances are rounded before they are compared, so a little more is looked at.
        let near = view.game.pieces_near(self.centre, self.radius(view.rules) * 1.01).filter(|piece| piece.is_alive());
        let mut victims: Vec<_> = near.filter_map(|piece| self.victim(view, piece, aftermath)).collect();
        victims.sort_by_key(|it| (!self.is_direct(it.piece), (it.at.distance(self.centre).0 * 100.0).round() as u64));
        victims
    }

    /// A closed vehicle or building takes a blast for those in it, unless the blast is in there with them.
    fn is_sheltered(&self, view: ReadContext<'_>, piece: &Piece) -> bool {
        let Some(carrier) = view.carrier(piece).filter(|carrier| carrier.is_alive()) else { return false };
        let is_indoors = || {
            let is_under_roof = self.centre.z + Inches(0.3) < view.profile(carrier).height();
            !self.is_direct(carrier)
                && is_under_roof
                && carrier.outline().is_some_and(|outline| outline.contains(self.centre))
        };
        match carrier.kind {
            Kind::Figure | Kind::Object => false,
            _ if self.inside == Some(carrier.id) => false,
            Kind::Building if is_indoors() => false,
            _ => view.profile(carrier).cabin() != Cabin::Open,
        }
    }

    /// What must give way before it reaches a victim, each with the damage that it takes. A closed vehicle that the blast
    /// is in comes first.
    fn walls(&self, view: ReadContext<'_>, victim: &Victim<'_>) -> Vec<(Wall, Dice)> {
        let is_closed = |shell: &&Piece| view.is_vehicle(shell) && view.profile(shell).cabin() != Cabin::Open;
        let shell = self.inside.and_then(|id| view.game.piece(id)).filter(is_closed);
        let hull = shell.map(|shell| Wall { target: shell.id.into(), at: self.centre });
        let own = [victim.piece, view.body(victim.piece)].map(|piece| Target::Piece(piece.id));
        let walls = hull.into_iter().chain(view.space().walls_between(self.centre, victim.at));
        let damage = |wall: Wall| {
            let nearest = targeting::point(view.game, wall.target, self.centre).unwrap_or(wall.at);
            (wall, self.damage_at(view.rules, nearest.distance(self.centre)).unwrap_or(victim.damage))
        };
        let mut walls: Vec<_> = walls.filter(|wall| !own.contains(&wall.target)).map(damage).collect();
        walls.dedup_by_key(|(wall, _)| wall.target);
        walls
    }

    /// The chance that it kills a piece, through whatever walls it must break first.
    pub(super) fn lethality(&self, view: ReadContext<'_>, piece: &Piece, aftermath: Aftermath) -> Chance {
        let Some(victim) = self.victim(view, piece, aftermath) else { return Chance::never() };
        let gives_way = |(wall, damage): (Wall, Dice)| {
            let defence = match view.game.targeted(wall.target) {
                Some(piece) => view.defence(piece, &self.hit(wall.target, damage)),
                None => base::defence(view, wall.target, None),
            };
            sum(&view.rules.fates_of_hit(damage.into(), defence), |fate| fate != Fate::Unharmed)
        };
        let defence = view.defence(piece, &self.hit(piece.id.into(), victim.damage));
        let walls = if aftermath.walls { self.walls(view, &victim) } else { Vec::new() };
        walls.into_iter().map(gives_way).fold(view.rules.lethality(victim.damage.into(), defence), Chance::mul)
    }

    /// Adds its rings, its victims and their odds to a card.
    pub(super) fn preview(&self, view: ReadContext<'_>, order: &Order, card: &mut Card) {
        let aftermath = Aftermath::of(order);
        let (mut is_walled, mut has_carried, mut has_loose) = (false, false, false);
        card.guides.extend(self.guides(view.rules));
        for victim in self.victims(view, Aftermath { loose: true, ..aftermath }) {
            let Victim { piece, damage, .. } = victim;
            let is_loose = view.loose_explosive(piece).is_some();
            has_loose |= is_loose;
            has_carried |= !is_loose && view.profile(piece).arms().any(|arm| arm.weapon.family.explodes());
            if is_loose && !aftermath.loose {
                continue;
            }
            let defence = view.defence(piece, &self.hit(piece.id.into(), damage));
            let mut text = format!("{}: {damage} against {}", piece.id, defence.dice());
            if let Some((wall, _)) = self.walls(view, &victim).first() {
                is_walled = true;
                if aftermath.walls {
                    text += &format!(", unless {} holds", targeting::name(view.game, wall.target));
                }
            }
            let mut note = Note::from(text);
            if defence.class != TargetClass::Structure {
                note = note
                    .with_chance(self.lethality(view, piece, aftermath), if is_loose { "to go off" } else { "to die" });
            }
            card.notes.push(note);
            card.caught.push(piece.id);
        }
        card.fields.extend(is_walled.then(|| Field::toggle(option_key::WALLS, "Walls shield", aftermath.walls)));
        card.fields.extend(
            has_loose.then(|| Field::toggle(option_key::LOOSE_EXPLOSIVES, "Test loose explosives", aftermath.loose)),
        );
        card.fields
            .extend(has_carried.then(|| Field::toggle(option_key::CHAIN, "Test carried explosives", aftermath.chain)));
        card.fields.push(aftermath.knockback_field());
        card.rules.extend(applying([(true, "T-8.1"), (is_walled, "T-8.5"), (has_loose || has_carried, "T-8.4")]));
    }
}

/// The vehicle or building that a piece is in. A time bomb that is stuck to one is on the outside.
pub(super) fn container(view: ReadContext<'_>, piece: &Piece) -> Option<PieceId> {
    let bearer = view.carrier(piece).filter(|bearer| bearer.kind == Kind::Figure);
    let carrier = view.carrier(bearer.unwrap_or(piece)).filter(|_| bearer.is_some() || !time_bomb::is_stuck(piece));
    carrier.filter(|carrier| carrier.footprint.is_some()).map(|carrier| carrier.id)
}

/// Each piece or terrain feature that a blast has tested, with whether it gave way.
type Tested = BTreeMap<(Option<PieceId>, Option<TerrainId>), bool>;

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
        let (aftermath, mut tested) = (Aftermath::of(self.order), Tested::new());
        if let Some((target @ Target::Terrain(_), _)) = blast.direct {
            self.test_once(blast, Wall { target, at: blast.centre }, blast.damage, &mut tested)?;
        }
        'victims: for victim in blast.victims(view, aftermath) {
            let id = victim.piece.id;
            for (wall, damage) in if aftermath.walls { blast.walls(view, &victim) } else { Vec::new() } {
                if !self.test_once(blast, wall, damage, &mut tested)? {
                    self.outcome(Some(id), Verdict::Unharmed, "Shielded");
                    continue 'victims;
                }
            }
            self.test_once(blast, Wall { target: id.into(), at: victim.at }, victim.damage, &mut tested)?;
            if aftermath.chain && victim.piece.kind != Kind::Object {
                self.test_explosives(id, &blast.hit(id.into(), victim.damage))?;
            }
        }
        Ok(())
    }

    fn test_once(&mut self, blast: &Blast, thing: Wall, damage: Dice, tested: &mut Tested) -> Pausable<bool> {
        let key = (thing.target.piece(), if let Target::Terrain(id) = thing.target { Some(id) } else { None });
        if let Some(&gave_way) = tested.get(&key) {
            return Ok(gave_way);
        }
        let hit = blast.hit(thing.target, damage);
        let gave_way = match thing.target {
            Target::Piece(piece) => self.harm(piece, &hit)?,
            Target::Terrain(terrain) => self.harm_terrain(terrain, thing.at, &hit, false)?,
            Target::Spot(_) => false,
        };
        tested.insert(key, gave_way);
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
    blast.inside = match order.target {
        Some(Target::Piece(id)) => view.game.piece(id).and_then(|piece| container(view, piece)),
        _ => {
            let mut hulls = view.space().at(blast.centre).filter(|solid| solid.matter == Matter::Vehicle);
            hulls.find(|hull| hull.rises_above(blast.centre.z)).and_then(|hull| hull.target.piece())
        }
    };
    if let Some(typed) = order.options.text(option_key::RADIUS) {
        let radius = Measure::Inches.read(typed).filter(|radius| *radius > Inches::ZERO);
        let radius = radius.ok_or_else(|| format!("radius is \"{typed}\"; give a length above 0"))?;
        blast.spread = radius.0 / blast.radius(view.rules).0;
    }
    Ok(blast)
}
