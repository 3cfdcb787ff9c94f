//! Mechanix: repairs, spare parts and recovery bays (P-7.1 to P-7.4, P-7.8).

use tabletop::Inches;

use super::marks::SPARES_USED;
use super::{link, require};
use crate::kit::{Objections, Outcomes, Pausable, Pause, Roller, titled, whole};
use crate::model::{
    AvailableOrder, Card, Choice, Condition, Dice, Field, Input, Note, Order, Piece, PieceId, PieceInfo, Role, Roll,
    Verdict, parts,
};
use crate::rulesets::tome::context::{OrderContext, OrderKind, REACH, ReadContext, WriteContext};
use crate::rulesets::tome::kerpow::Row;
use crate::rulesets::tome::marks::{BUSY, HALTED, Halted, LOST_WEAPONS, MOVED, TROUBLES};
use crate::rulesets::tome::verb::Verb;
use crate::rulesets::tome::{option_key, timing};

pub(super) const SPECIALTY: &str = "mechanikal-ability";
/// P-7.7, P-7.8: the most spares that a recovery vehicle or bay starts with.
pub(super) const STOCK: u32 = 10;

/// P-7.4: the results that can be repaired, lost weapons aside, and whether each needs a part.
const REPAIRABLE: [(Row, bool); 6] = [
    (Row::Smoking, false),
    (Row::SteeringGone, false),
    (Row::HalfSpeed, true),
    (Row::StuckInReverse, false),
    (Row::DriveGone, true),
    (Row::EngineGone, true),
];

pub(super) const ORDERS: &[OrderKind] =
    &[OrderKind::for_piece(Verb::Repair, "A mechanik spends his turn mending one Ker-Pow! result.")
        .aliases(&["mend"])
        .parts(parts::AT_PIECE)
        .options(&[option_key::RESULT, option_key::PART, option_key::D4])
        .timing(timing::long_action)
        .offer(offer)
        .check(check)
        .card(card)
        .perform(perform)];

/// What a mechanik works with.
#[derive(Clone, Copy)]
pub(super) struct Workshop {
    pub(super) tools: usize,
    /// What a recovery bay adds.
    pub(super) bonus: Dice,
}

impl Workshop {
    pub(super) fn of(act: OrderContext<'_>) -> Self {
        let is_bay = |base: &Piece| act.profile(base).carries("recovery-bay") && act.are_allies(act.actor, base);
        let is_in_bay = act.game.buildings().any(|base| is_bay(base) && act.touches(act.actor, base.id));
        let bonus =
            if act.order.toggle(option_key::D4) == Some(false) { Dice::new(1, 6) + -1 } else { Dice::new(1, 4) };
        Self { tools: act.own().count("tool").clamp(1, 2), bonus: if is_in_bay { bonus } else { Dice::default() } }
    }

    pub(super) fn check(act: OrderContext<'_>, found: &mut Objections) {
        require(act, SPECIALTY, "P-7.1", found);
        found.when(!act.own().carries("tool"), "P-7.1", || "has no tool");
    }

    pub(super) fn field(self, act: OrderContext<'_>) -> Option<Field> {
        (self.bonus.count() > 0).then(|| {
            Field::toggle(option_key::D4, "Bay +1d4, not 1d6-1", act.order.toggle(option_key::D4) != Some(false))
        })
    }

    /// P-7.2. Each die is rolled alone, since its sixes count.
    pub(super) fn repair(self, roller: &mut dyn Roller, row: i32, who: Option<PieceId>) -> Pausable<bool> {
        let mut roll = |dice, purpose: &str| roller.roll(dice, &|| Roll::new(purpose, who)).map(|rolled| rolled.total);
        let mut faces = (0..self.tools).map(|_| roll(Dice::new(1, 6), "a tool")).collect::<Pausable<Vec<i32>>>()?;
        let sixes = |faces: &[i32]| faces.iter().filter(|&&face| face == 6).count();
        if sixes(&faces) == 1 {
            faces.push(roll(Dice::new(1, 6), "the six's extra die")?);
        }
        Ok(sixes(&faces) == 2 || faces.iter().sum::<i32>() + 5 + roll(self.bonus, "the recovery bay")? > row)
    }
}

/// One thing that is wrong with a vehicle.
struct Fault {
    row: Row,
    needs_part: bool,
    /// The place among its lost weapons of the one that is missing.
    weapon: Option<usize>,
    choice: Choice,
}

fn faults(view: ReadContext<'_>, vehicle: &Piece) -> Vec<Fault> {
    let troubles = vehicle.marks.get(&TROUBLES);
    let systems = REPAIRABLE.into_iter().filter(|(row, _)| troubles.iter().any(|trouble| trouble.row == *row));
    let systems = systems.map(|(row, needs_part)| Fault {
        row,
        needs_part,
        weapon: None,
        choice: Choice::new(row.key(), row.label()),
    });
    let weapons = vehicle.marks.get(&LOST_WEAPONS).into_iter().enumerate().map(|(place, (row, item))| Fault {
        row,
        needs_part: true,
        weapon: Some(place),
        choice: Choice::new(&item.key, view.rules.book.item_name(&item.key)),
    });
    systems.chain(weapons).collect()
}

/// The fault that an order names, or else the first.
fn fault(act: OrderContext<'_>) -> Option<Fault> {
    let named = act.choice(option_key::RESULT);
    faults(act.view, act.subject()?).into_iter().find(|fault| named.as_ref().is_none_or(|key| *key == fault.choice.key))
}

/// How many spare parts a recovery vehicle or bay has left.
pub(super) fn spares(view: ReadContext<'_>, store: &Piece) -> Option<u32> {
    let profile = view.profile(store);
    let stock = profile.stat("spares").unwrap_or(STOCK).saturating_sub(store.marks.get(&SPARES_USED));
    (profile.carries("recovery-vehicle") || profile.carries("recovery-bay")).then_some(stock)
}

/// The friendly store of spares that the actor touches.
pub(super) fn store(act: OrderContext<'_>) -> Option<(&Piece, u32)> {
    let near = act.view.touched_by(act.actor).filter(|store| store.is_alive() && act.are_allies(act.actor, store));
    near.filter_map(|store| Some((store, spares(act.view, store)?))).max_by_key(|(_, left)| *left)
}

pub(super) fn use_spares(act: OrderContext<'_>, count: u32, play: &mut WriteContext<'_, '_>) {
    if let Some((store, left)) = store(act) {
        play.amend(store.id, &SPARES_USED, |used| *used += count.min(left));
    }
}

fn offer(view: ReadContext<'_>, piece: &Piece, order: Order) -> Vec<AvailableOrder> {
    let vehicles = view.profile(piece).has(SPECIALTY).then(|| view.touched_by(piece).filter(|it| view.is_vehicle(it)));
    vehicles.into_iter().flatten().map(|it| whole(format!("Repair {}", it.id), order.clone().at(it.id))).collect()
}

const NO_FAULT: &str = "it has no such damage that can be repaired";

fn check(act: OrderContext<'_>, found: &mut Objections) {
    Workshop::check(act, found);
    let Some(vehicle) = act.touched("P-7.3", found) else { return };
    found.when(
        vehicle.marks.get(&MOVED) > Inches::ZERO || act.is_airborne(vehicle),
        "P-7.3",
        || "it has moved this turn",
    );
    found.when(!vehicle.is_alive(), "P-7.4", || "it is past repair");
    found.when(vehicle.condition == Condition::Down, "P-7.4", || "it must be righted first");
    let Some(fault) = fault(act) else { return found.add("P-7.4", NO_FAULT) };
    found.when(
        fault.needs_part && act.order.toggle(option_key::PART) == Some(false),
        "P-7.4",
        || "the part must be to hand",
    );
}

fn card(act: OrderContext<'_>) -> Card {
    let mut card = titled(format!("{} repairs {}", act.actor.id, act.target_name()));
    let (workshop, Some((vehicle, fault))) = (Workshop::of(act), act.subject().zip(fault(act))) else { return card };
    let mut choices: Vec<Choice> = faults(act.view, vehicle).into_iter().map(|fault| fault.choice).collect();
    choices.dedup();
    card.fields.push(Field::new(option_key::RESULT, "Mend", Input::Choice(choices), &fault.choice.key));
    let has_part = act.order.toggle(option_key::PART) != Some(false);
    card.fields.extend(fault.needs_part.then(|| Field::toggle(option_key::PART, "The part is to hand", has_part)));
    card.fields.extend(workshop.field(act));
    let row = fault.row.number();
    let chance = Outcomes::of(|roller| workshop.repair(roller, row, None)).chance(|&is_mended| is_mended);
    card.notes.push(Note::from(format!("A d6 a tool, plus 5, must beat {row}")).with_chance(chance, "to mend it"));
    card
}

fn perform(act: OrderContext<'_>, play: &mut WriteContext<'_, '_>) -> Pausable {
    let (vehicle, fault) = (act.needed()?, fault(act).ok_or_else(|| Pause::impossible(NO_FAULT))?);
    play.mark(act.actor.id, &BUSY, true);
    play.mark(vehicle.id, &HALTED, Some(Halted::UnderRepair));
    if !Workshop::of(act).repair(play.roller(), fault.row.number(), Some(act.actor.id))? {
        play.outcome(Some(vehicle.id), Verdict::Other, "Still broken");
        return Ok(());
    }
    play.outcome(Some(vehicle.id), Verdict::Other, "Repaired");
    let mut lost = vehicle.marks.get(&LOST_WEAPONS);
    if let Some(place) = fault.weapon {
        play.give_item(vehicle.id, lost.remove(place).1);
        play.mark(vehicle.id, &LOST_WEAPONS, lost);
    } else {
        play.cure(vehicle.id, fault.row);
        use_spares(act, fault.needs_part.into(), play);
    }
    Ok(())
}

pub(super) fn describe(view: ReadContext<'_>, piece: &Piece, info: &mut PieceInfo) {
    info.stats.extend(spares(view, piece).map(|left| ("Spare parts".to_owned(), left.to_string())));
    if view.profile(piece).has(SPECIALTY) {
        let own = view
            .living()
            .filter(|it| view.is_vehicle(it) && view.are_allies(piece, it) && !faults(view, it).is_empty());
        for vehicle in own {
            let is_near = view.is_within(piece, vehicle, info.move_left.unwrap_or_default() + REACH);
            let (role, label) = if is_near { (Role::Link, "in reach") } else { (Role::Warning, "needs repair") };
            info.guides.extend(link(role, piece, vehicle, label));
        }
    }
}
