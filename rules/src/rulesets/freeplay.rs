//! Free play: measures, rolls any dice and records, for editions and games that have no ruleset here.

mod attack;
mod damage;
mod orders;
mod stats;
#[cfg(test)]
mod tests;

use tabletop::{Degrees, Inches, Outline};
use text::Problem;

use self::damage::{Health, Profile};
use self::orders::Verb;
use self::stats::Stats;
use crate::kit::{
    Blueprint, Bodies, Cache, EntryTable, Mover, OrderTables, Pausable, Resolver, Ruleset, RulesetInfo, Space, Spec,
    ValueKind, ending,
};
use crate::model::{
    Army, AttackPreview, Badge, Catalogue, Chance, Design, Field, Game, Guide, HitPoints, Kind, Lifetime, Mark,
    Measure, Objection, Odds, OddsRequest, Order, Piece, PieceInfo, Points, Quote, Role, Settings, Shape, SideId,
    Status, Tone, declare_marks, measure,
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
    DAMAGE_TAKEN: i32 = Mark::new("damage-taken").lasting(Lifetime::Turn);
}

const CUMULATIVE_DAMAGE: &str = "cumulative-damage";

struct Freeplay {
    units: EntryTable<Stats>,
    weapons: EntryTable<Stats>,
    measure: Measure,
    damage_adds_up: bool,
    odds: Cache<(Profile, Health), Odds>,
}

impl Freeplay {
    fn open(settings: &Settings) -> Result<Box<dyn Ruleset>, Problem> {
        let (units, weapons) = stats::read(settings)?;
        let (measure, damage_adds_up) = (Measure::of(settings), settings.is_on(CUMULATIVE_DAMAGE));
        Ok(Box::new(Self { units, weapons, measure, damage_adds_up, odds: Cache::default() }))
    }

    fn allowance(&self, piece: &Piece) -> Option<Inches> {
        self.inches(self.stats(&piece.design).movement)
    }

    fn mover<'a>(&'a self, game: &'a Game, piece: &'a Piece) -> Mover<'a> {
        Mover::new(Space::new(game, self), piece, |solid, height| Mover::plain_passage(piece, solid, height))
    }

    fn move_left(&self, piece: &Piece) -> Option<Inches> {
        Some((self.allowance(piece)? - piece.marks.get(&MOVED)).max(Inches::ZERO))
    }
}

/// The ground within `range` of a piece's edge.
fn within(piece: &Piece, range: Inches) -> Option<Shape> {
    let pose = piece.placement?.pose;
    let Some(block) = piece.footprint.filter(|footprint| footprint.radius().is_none()) else {
        let base = piece.footprint.and_then(|footprint| footprint.radius()).unwrap_or_default();
        return Some(Shape::Ring { centre: pose.at, radius: range + base });
    };
    let quarters = block.outline(pose).0.into_iter().zip([0.0, 90.0, 180.0, 270.0]);
    let rim = quarters.flat_map(|(corner, from)| {
        (0..=15).map(move |step| corner.stepped(pose.heading + Degrees(from + 6.0 * f64::from(step)), range))
    });
    Some(Shape::Area(Outline(rim.collect())))
}

impl Bodies for Freeplay {}

impl Ruleset for Freeplay {
    fn catalogue(&self) -> Catalogue {
        let units = Spec::new(measure::SWITCH, "Lengths are in", ValueKind::OneOf(Measure::KEYS)).field("inches");
        Catalogue {
            units: self.units.iter().map(|(key, unit)| self.unit_listing(key, unit)).collect(),
            items: self.weapons.iter().map(|(key, weapon)| self.weapon_listing(key, weapon)).collect(),
            switches: vec![
                units.help("The unit of every length that is shown, and of stats typed without one."),
                Field::toggle(CUMULATIVE_DAMAGE, "Damage adds up", false)
                    .help("A turn's hits on a piece are summed until they beat its armor."),
            ],
            custom: Design { stats: [("size".into(), "4 in".to_owned())].into(), ..Design::new("figure", &[]) },
            trooper: Design::new("minifig", &[]),
            starter: Design::new("figure", &["weapon"]),
            ..Catalogue::default()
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

    fn quote(&self, query: &OddsRequest) -> Result<Quote, String> {
        self.quote_attack(query)
    }

    fn status(&self, game: &Game) -> Status {
        let own =
            game.pieces().filter(|piece| piece.is_alive() && piece.side.is_some() && piece.side == game.turn().side);
        let armed = own.filter(|piece| !self.arms(&piece.design).is_empty());
        let (acted, waiting): (Vec<&Piece>, Vec<&Piece>) = armed.partition(|piece| piece.marks.get(&ACTED));
        let ids = |pieces: Vec<&Piece>| pieces.iter().map(|piece| piece.id).collect();
        let cue = "Move and attack in any order. Click a piece, then click an enemy.";
        Status { cue, waiting: ids(waiting), acted: ids(acted), ..Status::default() }
    }

    fn has_had_its_go(&self, game: &Game, side: SideId) -> bool {
        Some(side) < game.turn().side
    }

    fn piece_info(&self, _: &Game, piece: &Piece) -> PieceInfo {
        let mut info = PieceInfo { stats: self.full_summary(&piece.design), ..PieceInfo::default() };
        if !piece.is_alive() {
            return info;
        }
        info.move_left = self.move_left(piece);
        let stats = self.stats(&piece.design);
        info.hit_points = self
            .hit_points(&stats)
            .map(|all| HitPoints { left: all.saturating_sub(piece.marks.get(&WOUNDS)).max(1), all });
        let wounds = match (piece.marks.get(&WOUNDS), self.hit_points(&stats)) {
            (0, _) => None,
            (wounds, Some(all)) => Some(format!("{} of {all} HP", all.saturating_sub(wounds).max(1))),
            (1, None) => Some("1 wound".to_owned()),
            (wounds, None) => Some(format!("{wounds} wounds")),
        };
        let damage = Some(piece.marks.get(&DAMAGE_TAKEN)).filter(|&damage| damage > 0).map(|it| format!("{it} damage"));
        let harms = wounds.into_iter().chain(damage).map(|text| Badge { text, tone: Tone::Bad });
        info.badges = harms.chain(stats.note.map(|text| Badge { text, tone: Tone::Plain })).collect();
        let guide = |arm: Stats| Some(Guide::new(Role::Range, within(piece, self.inches(arm.range)?)?, arm.name));
        info.guides.extend(self.arms(&piece.design).into_iter().filter_map(guide));
        info
    }

    fn reach(&self, game: &Game, piece: &Piece) -> Option<Guide> {
        let left = self.move_left(piece)?;
        self.mover(game, piece).guide(left, self.measure.show(left))
    }

    fn preview(&self, game: &Game, order: &Order) -> Option<AttackPreview> {
        self.piece_order(game, order).filter(|(_, act)| act.verb == Verb::Attack)?;
        Some(self.attack(game, order)?.preview(self))
    }

    fn volley_kill(&self, game: &Game, orders: &[&Order]) -> Option<Chance> {
        self.kill_together(game, orders)
    }

    fn spend(&self, resolver: &mut Resolver<'_>, order: &Order) -> Pausable {
        resolver.mark(resolver.piece(order.actor)?.id, &ACTED, true);
        Ok(())
    }

    fn settle(&self, resolver: &mut Resolver<'_>) -> Pausable {
        ending::settle(resolver, |piece| !matches!(piece.kind, Kind::Object | Kind::Building));
        Ok(())
    }
}
