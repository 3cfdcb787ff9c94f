//! Odds away from any table (T-5.13). The two are stood face to face on an empty one, and the usual rules are asked.

use tabletop::{Degrees, Inches, Point};
use text::Key;

use super::attack::Mode;
use super::context::bare_piece;
use super::harm::{Cause, Hit};
use super::odds::{Fate, Fates, OddsInputs};
use super::rolls::TargetClass;
use super::stats::{Build, Class};
use super::{Tome, option_key, stats};
use crate::kit::{Objections, OrderTables, Orders};
use crate::model::{
    Chance, Design, Dice, Event, Game, Item, Odds, OddsRequest, Order, Phrase, PieceId, Placement, Quote, Side, SideId,
    Turn, TurnPhase, verbs,
};

const ATTACKER: PieceId = PieceId(1);
const TARGET: PieceId = PieceId(2);
const GUNNER: PieceId = PieceId(3);

/// An empty table in the attacker's first turn.
struct Range<'a> {
    tome: &'a Tome,
    game: Game,
}

impl<'a> Range<'a> {
    fn new(tome: &'a Tome) -> Self {
        let mut game = Game::default();
        game.extend(&[0, 1].map(|id| Event::Side { id: SideId(id), side: Side::default() }));
        game.apply(&Event::Turn { turn: Turn { round: 1, side: Some(SideId(0)), phase: TurnPhase::Undivided } });
        Self { tome, game }
    }

    /// Pieces are points here, so that the distance asked about is the one that is measured.
    fn stand(&mut self, id: PieceId, design: Design, x: Inches, z: f64) {
        let facing = Degrees(if id == TARGET { 180.0 } else { 0.0 });
        let mut piece = bare_piece(self.tome, id, design, Some(Placement::exact(Point::new(x.0, 0.0, z), facing)));
        piece.name = self.tome.profile(&piece).unit.name.clone();
        piece.side = Some(SideId(u8::from(id == TARGET)));
        piece.footprint = None;
        piece.aboard = (id == GUNNER).then_some(ATTACKER);
        self.game.apply(&Event::Added { piece: piece.into() });
    }

    /// A trooper who is asked about a vehicle weapon is its gunner, and a vehicle has a plain trooper for one.
    fn arm(&mut self, attacker: &Design) {
        let profile = self.tome.book.profile(attacker);
        let heavy = profile.arms().next().filter(|arm| arm.weapon.family.is_heavy() && !arm.waist_mounted);
        let (mut main, gunner) = match heavy {
            _ if profile.build() != Build::Troop => (attacker.clone(), Some(Design::new("spaceman", &[]))),
            Some(arm) => {
                let mount = Design::new(if arm.is(Class::Bomb) { "flyer-small" } else { "emplacement" }, &[]);
                let mut gunner = attacker.clone();
                let items = arm.slot.map(|slot| gunner.items.remove(slot)).into_iter().collect();
                (Design { items, ..mount }, Some(gunner))
            }
            None => (attacker.clone(), None),
        };
        let kit = profile.unit.kit.iter().filter(|key| gunner.is_none() && !profile.carries(key));
        main.items.extend(kit.map(|key| Item::new(key)));
        self.stand(ATTACKER, main, Inches::ZERO, 6.0);
        gunner.into_iter().for_each(|gunner| self.stand(GUNNER, gunner, Inches::ZERO, 6.0));
    }
}

pub(super) fn quote(tome: &Tome, query: &OddsRequest) -> Result<Quote, String> {
    let mut range = Range::new(tome);
    let Some(attacker) = &query.attacker else {
        let damage = query.blast.ok_or("name an attacker and a weapon, or a blast")?;
        stats::blast_dice(&damage.to_string())?;
        range.stand(TARGET, query.target.clone(), query.distance, 6.0);
        return Ok(blast(&range, damage, query.distance));
    };
    let weapon = attacker.items.first().map_or_else(|| Key::new("fist"), |item| item.key.clone());
    let is_bomb = tome.book.weapons.get(&weapon).is_some_and(|weapon| weapon.family == Class::Bomb);
    range.arm(attacker);
    range.stand(TARGET, query.target.clone(), query.distance, if is_bomb { 0.0 } else { 6.0 });
    let order = Order::new(verbs::ATTACK).by(ATTACKER).with(&weapon).at(TARGET);
    Ok(attack(&range, &order.option(option_key::COVER, if query.cover { "on" } else { "off" })))
}

fn attack(range: &Range<'_>, order: &Order) -> Quote {
    let (tome, game, mut found) = (range.tome, &range.game, Objections::default());
    found.extend(tome.objections(game, order));
    if let Some(act) = tome.attack_order(game, order) {
        let hands = act.own().hands();
        found.when(act.own().build() == Build::Troop && hands > 2, "T-3.2", || format!("it would take {hands} hands"));
    }
    let mut objections = found.into_vec();
    objections.iter_mut().for_each(|objection| objection.reason = Phrase::literal(&game.say(&objection.reason)));
    let attack = match tome.attack(game, order) {
        Some(attack) if objections.is_empty() => attack,
        _ => return Quote { objections, ..Quote::default() },
    };
    // A time bomb is quoted as if its victim could not get rid of it.
    let inputs = attack.odds_inputs();
    let inputs = OddsInputs { is_prompt: inputs.is_prompt || attack.mode == Mode::Strike, ..inputs };
    Quote { objections, odds: tome.odds(&inputs), details: details(tome.fates(&inputs), inputs.defence.class) }
}

fn blast(range: &Range<'_>, damage: Dice, distance: Inches) -> Quote {
    let (tome, view) = (range.tome, range.tome.view(&range.game));
    let Some((target, damage)) = range.game.piece(TARGET).zip(tome.blast_at(damage, distance)) else {
        return Quote::default();
    };
    let defence = view.defence(target, &Hit::new(damage, Cause::Blast, Some(Point::default()), None));
    let odds = Odds::new(Chance::always(), tome.lethality(damage.into(), defence));
    Quote { objections: Vec::new(), odds, details: details(tome.fates_of_hit(damage.into(), defence), defence.class) }
}

fn details(fates: Fates, class: TargetClass) -> Vec<(Key, Chance)> {
    let named = |(fate, chance)| match fate {
        Fate::KerPow(row) => Some((row.key().into(), chance)),
        Fate::Beaten if class == TargetClass::Structure => Some(("breach".into(), chance)),
        Fate::Beaten | Fate::Unharmed => None,
    };
    fates.into_iter().filter_map(named).collect()
}
