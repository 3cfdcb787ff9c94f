//! What players do to pieces by saying so.

use tabletop::{Degrees, Inches, Pose};
use text::{Key, unknown};

use super::{side, subject, table};
use crate::kit::{Pausable, Pause, Resolver, Route, Spec, ValueKind};
use crate::model::{
    Army, Condition, Design, Event, Game, Item, Listing, Order, Piece, Placement, Read, Recruit, SideId, Target,
    options, set_value,
};
use crate::referee::{Referee, Refusal};

pub(super) const NAME: Spec = Spec::new("name", "Name", ValueKind::Words);
pub(super) const SQUAD: Spec = Spec::new("squad", "Squad", ValueKind::Words);
pub(super) const ITEMS: Spec = Spec::new("items", "Items", ValueKind::Words);
pub(super) const UNIT: &str = "unit";
pub(super) const COUNT: Spec = Spec::new("count", "How many", ValueKind::Count(100));
/// The options of `spawn` and `edit` that are not stats.
pub(super) const PLAIN_OPTIONS: &[&str] = &[NAME.key, UNIT, ITEMS.key, options::SIDE, SQUAD.key, COUNT.key];
/// Between pieces that are added in a row.
const SPACING: Inches = Inches(1.5);

pub(super) fn set_condition(resolver: &mut Resolver<'_>, order: &Order, condition: Condition) -> Pausable {
    let piece = resolver.piece(subject(order))?;
    if piece.condition != condition {
        resolver.emit(Event::Became { piece: piece.id, condition, by: order.actor.filter(|&by| by != piece.id) });
    }
    Ok(())
}

/// Where an order puts `piece`: at its `to`, or at whatever it is aimed at.
fn destination(game: &Game, piece: &Piece, order: &Order) -> Option<Placement> {
    Route::of(piece, order).map(|route| route.to).or_else(|| game.piece(order.target_piece()?)?.placement)
}

pub(super) fn place(resolver: &mut Resolver<'_>, order: &Order) -> Pausable {
    let piece = resolver.piece(order.actor)?;
    destination(&resolver.game, &piece, order).ok_or_else(|| Pause::impossible("say where the piece goes"))?;
    leave(resolver, order)
}

pub(super) fn leave(resolver: &mut Resolver<'_>, order: &Order) -> Pausable {
    let piece = resolver.piece(order.actor)?;
    if piece.aboard.is_some() {
        resolver.emit(Event::Boarded { piece: piece.id, carrier: None });
    }
    if let Some(to) = destination(&resolver.game, &piece, order) {
        resolver.emit(Event::Placed { piece: piece.id, to: Some(to) });
    }
    Ok(())
}

pub(super) fn give(resolver: &mut Resolver<'_>, order: &Order) -> Pausable {
    let giver = resolver.piece(order.actor)?;
    let Some(key) = &order.item else {
        let side = side(&resolver.game, order).map_err(Pause::impossible)?;
        super::sides::change_sides(resolver, &giver, side);
        return Ok(());
    };
    let items = &giver.design.items;
    let Some(index) = items.iter().position(|item| item.key == *key) else {
        return Err(Pause::impossible(unknown("carried item", key, items.iter().map(|item| &item.key))));
    };
    let taker = resolver.piece(order.target_piece())?.id;
    if let Some(item) = resolver.take_item(giver.id, index) {
        resolver.give_item(taker, item);
    }
    Ok(())
}

pub(super) fn remove(resolver: &mut Resolver<'_>, order: &Order) -> Pausable {
    match order.target {
        Some(Target::Terrain(id)) => resolver.emit(Event::Terrain { id, terrain: None }),
        _ => resolver.emit(Event::Removed { piece: resolver.piece(subject(order))?.id }),
    }
    Ok(())
}

pub(super) fn edit(referee: &Referee, resolver: &mut Resolver<'_>, order: &Order) -> Pausable {
    let old = resolver.piece(order.actor)?;
    let design = redesigned(referee, old.design.clone(), order).map_err(Pause::impossible)?;
    let footprint = |design: &Design| Ok(referee.recruit(&resolver.game, "", None, design.clone())?.footprint);
    let (before, after) = (footprint(&old.design), footprint(&design).map_err(|why: Refusal| Pause::impossible(why))?);
    let piece = old.id;
    if design != old.design {
        resolver.redesign(&old, design);
    }
    if before != Ok(after) {
        resolver.emit(Event::Resized { piece, footprint: after });
    }
    if let Some(name) = order.options.text(NAME.key).filter(|name| *name != old.name) {
        resolver.emit(Event::Renamed { piece, name: name.to_owned() });
    }
    let squad = order.options.text(SQUAD.key).map(str::to_owned);
    if order.options.contains_key(SQUAD.key) && squad != old.squad {
        resolver.emit(Event::Assigned { piece, side: old.side, squad });
    }
    Ok(())
}

pub(super) fn spawn(referee: &Referee, resolver: &mut Resolver<'_>, order: &Order) -> Pausable {
    table::check(order, &[COUNT])?;
    let design = spawned(referee, order).map_err(Pause::impossible)?;
    let owner = side(&resolver.game, order).map_err(Pause::impossible)?;
    let mut army = Army::new("The new pieces", referee.ruleset().key);
    army.units.push(Recruit {
        count: order.options.whole(COUNT.key).unwrap_or(1).unsigned_abs(),
        squad: order.options.text(SQUAD.key).map(str::to_owned),
        ..Recruit::new(order.options.text(NAME.key).unwrap_or_default(), design)
    });
    let mustered = referee.muster(&resolver.game, owner.unwrap_or(SideId(0)), &army).map_err(Pause::impossible)?;
    for (event, index) in mustered.into_iter().zip(0..) {
        let Event::Added { mut piece } = event else { continue };
        piece.side = owner;
        piece.placement = destination(&resolver.game, &piece, order).map(|first| in_row(first, index));
        resolver.emit(Event::Added { piece });
    }
    Ok(())
}

/// The place `index` steps to the left of `first`.
pub(crate) fn in_row(first: Placement, index: u32) -> Placement {
    let at = first.pose.at.stepped(first.pose.heading + Degrees(90.0), SPACING * f64::from(index));
    Placement { pose: Pose { at, ..first.pose }, ..first }
}

/// What a `spawn` order builds: the ruleset's plain armed trooper, unless it names another unit.
pub(super) fn spawned(referee: &Referee, order: &Order) -> Result<Design, String> {
    let catalogue = referee.catalogue();
    let design = match order.options.text(UNIT) {
        Some(unit) => Design::new(&Listing::find(&catalogue.units, "unit", unit)?.key, &[]),
        None => catalogue.starter.clone(),
    };
    redesigned(referee, design, order)
}

fn redesigned(referee: &Referee, mut design: Design, order: &Order) -> Result<Design, String> {
    let catalogue = referee.catalogue();
    if let Some(typed) = order.options.get(ITEMS.key).filter(|typed| **typed != items_text(&design)) {
        design.items = items(&catalogue.items, typed, design.items)?;
    }
    let fields = &Listing::find(&catalogue.units, "unit", &design.unit)?.fields;
    let options = order.options.iter().filter(|(key, _)| !PLAIN_OPTIONS.contains(&key.as_str()));
    for (key, value) in options.chain(&order.stats) {
        if !fields.iter().any(|field| field.key == *key) {
            let known = fields.iter().map(|field| field.key.as_str()).chain(PLAIN_OPTIONS.iter().copied());
            return Err(unknown("stat", key, known));
        }
        set_value(&mut design.stats, key, value);
    }
    Ok(design)
}

/// A design's items as players type them: `laser-mk1+turret, shield`.
pub(super) fn items_text(design: &Design) -> String {
    let text = |item: &Item| [&item.key].into_iter().chain(&item.with).map(Key::as_str).collect::<Vec<_>>().join("+");
    design.items.iter().map(text).collect::<Vec<_>>().join(", ")
}

/// Reads such a list. An item that is among the `old` keeps its stats.
fn items(listings: &[Listing], typed: &str, mut old: Vec<Item>) -> Result<Vec<Item>, String> {
    let entries = typed.split(',').filter(|entry| !matches!(Key::new(entry).as_str(), "" | "nothing"));
    let item = |entry: &str| {
        let mut parts = entry.split('+');
        let key = Listing::find(listings, "item", parts.next().unwrap_or_default().trim())?.key.clone();
        let stats = old.iter().position(|item| item.key == key).map(|index| old.remove(index).stats);
        Ok(Item { key, with: parts.map(Key::new).collect(), stats: stats.unwrap_or_default() })
    };
    entries.map(item).collect()
}
