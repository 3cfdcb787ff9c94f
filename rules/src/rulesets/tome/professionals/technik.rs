//! Technix: bricks, welds and mortar (P-9.1 to P-9.3).

use tabletop::Inches;

use super::require;
use crate::kit::{Objections, Pausable, Pause, offer_if, targeting, titled, whole};
use crate::model::{
    Aim, AvailableOrder, Card, Design, Event, Ground, HOLES, Order, Part, Piece, Target, Terrain, TerrainId, parts,
};
use crate::rulesets::tome::attack::Attack;
use crate::rulesets::tome::context::{OrderContext, OrderKind, ReadContext, WriteContext};
use crate::rulesets::tome::listings::number;
use crate::rulesets::tome::marks::{BREACHES, BUSY};
use crate::rulesets::tome::stats::TroopType;
use crate::rulesets::tome::verb::Verb;
use crate::rulesets::tome::{option_key, timing};

pub(super) const SPECIALTY: &str = "technikal-training";

pub(super) const ORDERS: &[OrderKind] = &[
    OrderKind::for_piece(Verb::Spray, "A technik spends his turn making one Blok.")
        .timing(timing::long_action)
        .offer(|view, piece, order| offer_if(view.profile(piece).has(SPECIALTY), "Make a Blok", order, Aim::Nothing))
        .check(check_technik)
        .card(|act| titled(format!("{} makes a Blok", act.actor.id)))
        .perform(|act, play| {
            play.mark(act.actor.id, &BUSY, true);
            play.spawn("Blok", Design::new("blok", &[]), None, act.beside(act.actor, 0));
            Ok(())
        }),
    OrderKind::for_piece(Verb::Weld, "A technik spends his turn welding a pile of Blox to armor 2d10.")
        .parts(parts::AT_PIECE)
        .timing(timing::long_action)
        .offer(|view, piece, order| offer_near(view, piece, &order, "Weld"))
        .check(|act, found| {
            check_technik(act, found);
            let is_loose = |pile: &Piece| {
                pile.design.unit == "pile" && pile.is_alive() && !pile.design.stats.contains_key("armor")
            };
            let is_other = act.touched("P-9.2", found).is_some_and(|pile| !is_loose(pile));
            found.when(is_other, "P-9.2", || "that is no loose pile of Blox");
        })
        .card(|act| titled(format!("{} welds {}", act.actor.id, act.target_name())))
        .perform(|act, play| {
            play.mark(act.actor.id, &BUSY, true);
            act.needed().map(|pile| set_stat(play, pile, "armor", "2d10"))
        }),
    OrderKind::for_piece(Verb::Mortar, "A technik spends his turn mortaring what laborers have rebuilt or put up.")
        .parts(&[Part::Actor, Part::Piece, Part::Terrain])
        .options(&[option_key::HEIGHT])
        .timing(timing::long_action)
        .offer(|view, piece, order| offer_near(view, piece, &order, "Mortar"))
        .check(check_mortar)
        .card(|act| Card {
            fields: rubble(act).map(|_| number(option_key::HEIGHT, "Height, in", height(act).0)).into_iter().collect(),
            ..titled(format!("{} mortars {}", act.actor.id, act.target_name()))
        })
        .perform(mortar),
];

fn check_technik(act: OrderContext<'_>, found: &mut Objections) {
    require(act, SPECIALTY, "P-9.1", found);
    found.when(!act.own().carries("spray-can"), "P-9.1", || "has no spray can");
}

fn offer_near(view: ReadContext<'_>, piece: &Piece, order: &Order, verb: &str) -> Vec<AvailableOrder> {
    if !view.profile(piece).has(SPECIALTY) {
        return Vec::new();
    }
    let terrain = view.game.terrain().keys().map(|&id| Target::from(id)).filter(|&it| view.touches(piece, it));
    let targets = view.touched_by(piece).map(|other| other.id.into()).chain(terrain);
    targets.map(|it| whole(format!("{verb} {}", targeting::name(view.game, it)), order.clone().at(it))).collect()
}

fn set_stat(play: &mut WriteContext<'_, '_>, piece: &Piece, key: &str, value: &str) {
    let mut design = piece.design.clone();
    design.stats.insert(key.into(), value.to_owned());
    play.emit(Event::Redesigned { piece: piece.id, design });
}

fn is_prefab(view: ReadContext<'_>, piece: &Piece) -> bool {
    view.profile(piece).toggle("prefab") == Some(true)
}

fn rubble(act: OrderContext<'_>) -> Option<(TerrainId, &Terrain)> {
    let Target::Terrain(id) = act.order.target? else { return None };
    Some((id, act.view.game.terrain().get(&id).filter(|terrain| terrain.ground == Ground::Rubble)?))
}

fn height(act: OrderContext<'_>) -> Inches {
    Inches(act.number(option_key::HEIGHT).unwrap_or(2.0))
}

const NOTHING_TO_MORTAR: &str = "pick rubble, a breached building or a prefab";

fn check_mortar(act: OrderContext<'_>, found: &mut Objections) {
    check_technik(act, found);
    let is_unfinished = |it: &Piece| it.marks.get(&BREACHES) > 0 || !it.holes().is_empty() || is_prefab(act.view, it);
    let needs_mortar = rubble(act).is_some() || act.subject().is_some_and(is_unfinished);
    let target = match act.order.target {
        Some(target) if needs_mortar => target,
        _ => return found.add("P-9.3", NOTHING_TO_MORTAR),
    };
    found.when(!act.touches(act.actor, target), "P-9.3", || "not touching it");
    let is_hand = |it: &Piece| matches!(act.profile(it).unit.counts_as, Some(TroopType::Laborer | TroopType::Timmy));
    let has_hands = act
        .troopers()
        .any(|laborer| is_hand(laborer) && act.are_allies(act.actor, laborer) && act.touches(laborer, target));
    found.when(!has_hands, "P-9.3", || "laborers must be at it to put it up");
}

fn mortar(act: OrderContext<'_>, play: &mut WriteContext<'_, '_>) -> Pausable {
    play.mark(act.actor.id, &BUSY, true);
    if let Some((id, rubble)) = rubble(act) {
        // It is made like the wall that it fell from, where that still stands beside it.
        let is_beside =
            |wall: &&Terrain| rubble.outline.0.iter().any(|&it| wall.outline.nearest(it).distance(it).0 < 0.1);
        let old = act.game.terrain().values().filter(|wall| wall.ground == Ground::Wall).find(is_beside);
        let (material, height) = (old.and_then(|wall| wall.material.clone()), height(act));
        let wall =
            Terrain { name: "Rebuilt wall".to_owned(), ground: Ground::Wall, height, material, ..rubble.clone() };
        play.emit(Event::Terrain { id, terrain: Some(wall) });
        return Ok(());
    }
    let structure = act.subject().ok_or_else(|| Pause::impossible(NOTHING_TO_MORTAR))?;
    play.mark(structure.id, &BREACHES, 0);
    play.mark(structure.id, &HOLES, Vec::new());
    if is_prefab(act.view, structure) {
        set_stat(play, structure, "prefab", "off");
    }
    Ok(())
}

pub(super) fn check_attack(attack: &Attack<'_>, found: &mut Objections) {
    found.when(is_prefab(attack.act.view, attack.act.actor), "P-9.3", || "it is not mortared yet");
}
