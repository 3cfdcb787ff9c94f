//! The cards of orders that are given by hand.

use super::pieces::COUNT;
use super::table::{AGAINST, DAMAGE, DICE, RADIUS, TEXT, WIDTH};
use super::{pieces, side, subject, table};
use crate::kit::{Sort, Spec, aiming};
use crate::model::{
    Card, Choice, Design, Field, Game, Guide, Input, Listing, Measure, Order, Phrase, PieceId, Read, Role, Shape,
    SideId, Target,
};
use crate::referee::Referee;

const NAME: Spec = Spec::new("name", "Name", Sort::Words);
const SQUAD: Spec = Spec::new("squad", "Squad", Sort::Words);
const ITEMS: Spec = Spec::new("items", "Items", Sort::Words);

pub(crate) fn card(referee: &Referee, game: &Game, order: &Order) -> Card {
    let mut card = Card { title: title(game, order).into(), fields: fields(referee, game, order), ..Card::default() };
    match (order.verb.as_str(), table::centre(game, order)) {
        ("explode", Some(centre)) => {
            let radius = table::size(game, order, RADIUS);
            card.guides = vec![Guide::ring(Role::Blast, centre, radius, game.settings().length(radius))];
            card.caught = table::caught(game, centre, radius);
            if let Some(ruled) = table::ruled_blast(referee, game, order).map(|blast| referee.card(game, &blast)) {
                card.fields[0] = RADIUS.field_in(&order.options).help("Leave it blank to go by the blast rules.");
                card = Card { title: card.title, fields: card.fields, ..ruled };
            }
        }
        ("breach" | "rubble", _) => {
            let (stroke, width) = (table::stroke(game, order), table::size(game, order, WIDTH));
            card.guides =
                stroke.last().map(|&end| Guide::ring(Role::Warning, end, width / 2.0, "")).into_iter().collect();
            card.guides.extend((stroke.len() > 1).then(|| Guide::new(Role::Warning, Shape::Path(stroke), "")));
        }
        _ => {}
    }
    card
}

fn title(game: &Game, order: &Order) -> String {
    let named = |piece: Option<PieceId>| piece.map_or("Someone".to_owned(), |id| id.to_string());
    let literal = |text: &str| Phrase::literal(text).0;
    let (actor, subject) = (named(order.actor), named(subject(order)));
    let target = order.target.map(|target| aiming::name(game, target));
    let side = side(game, order).ok().flatten().and_then(|id| game.side(id)).map(|side| literal(&side.name));
    if let Some(text) = order.options.text(TEXT.key) {
        return literal(text);
    }
    let (dice, against) = (table::dice(order, DICE), table::dice(order, AGAINST));
    match (order.verb.as_str(), target, &order.item) {
        ("kill", ..) => format!("{subject} dies"),
        ("revive", ..) => format!("{subject} is up again"),
        ("down", ..) => format!("{subject} is knocked down"),
        ("place", ..) => format!("{actor} is placed by hand"),
        ("board", Some(carrier), _) => format!("{actor} boards {carrier}"),
        ("leave", ..) => format!("{actor} gets out"),
        ("give", Some(taker), Some(item)) => format!("{actor} hands the {} to {taker}", literal(&item.title())),
        ("give", _, None) => format!("{actor} goes over to {}", side.as_deref().unwrap_or("nobody")),
        ("edit", ..) => format!("{actor} is changed"),
        ("spawn", ..) => format!("{} joins the battle", literal(order.options.text(NAME.key).unwrap_or("A new piece"))),
        ("remove", target, _) => format!("{} is removed", target.unwrap_or(actor)),
        ("explode", ..) if order.actor.is_some() || order.target_piece().is_some() => format!("{subject} explodes"),
        ("explode", ..) => "An explosion".to_owned(),
        ("roll", ..) if order.actor.is_some() => format!("{actor} rolls {dice}"),
        ("roll", ..) => format!("A roll of {dice}"),
        ("contest", Some(rival), _) => format!("{actor} rolls {dice} against {rival}'s {against}"),
        ("contest", ..) => format!("{dice} against {against}"),
        ("breach", ..) => "A breach is opened".to_owned(),
        ("rubble", ..) => "It falls into rubble".to_owned(),
        ("finish", ..) => side.map_or("The battle ends in a draw".to_owned(), |side| format!("{side} wins")),
        _ => order.verb.title(),
    }
}

fn fields(referee: &Referee, game: &Game, order: &Order) -> Vec<Field> {
    let typed = |spec: Spec| spec.field_in(&order.options);
    let dice = |spec: Spec| spec.field(order.options.get(spec.key).map_or("1d6", String::as_str));
    let size = |spec: Spec| spec.field(Measure::of(game.settings()).count(table::size(game, order, spec)));
    let or = |spec: Spec, value: &str| spec.field(order.options.get(spec.key).map_or(value, String::as_str));
    let is_whole = matches!(order.target, Some(Target::Terrain(_))) && table::stroke(game, order).is_empty();
    match (order.verb.as_str(), order.actor.and_then(|id| game.piece(id))) {
        ("say", _) => vec![typed(TEXT)],
        ("roll", _) => vec![dice(DICE), typed(TEXT)],
        ("contest", _) => vec![typed(TEXT), dice(DICE), dice(AGAINST)],
        ("explode", _) => vec![size(RADIUS), typed(DAMAGE).help("Leave it blank to say yourselves who dies.")],
        ("breach" | "rubble", _) if is_whole => Vec::new(),
        ("breach" | "rubble", _) => vec![size(WIDTH)],
        ("finish", _) => vec![side_field(game, order, "Winner")],
        ("give", _) if order.item.is_none() => vec![side_field(game, order, "New side")],
        ("edit", Some(piece)) => {
            let plain = [or(NAME, &piece.name), or(SQUAD, piece.squad.as_deref().unwrap_or_default())];
            plain.into_iter().chain(design_fields(referee, &piece.design, order)).collect()
        }
        ("spawn", _) => {
            let catalogue = referee.catalogue();
            let plain = Order {
                options: order.options.clone().into_iter().filter(|(key, _)| *key == "unit").collect(),
                ..Order::default()
            };
            let design = pieces::spawned(referee, &plain).unwrap_or_else(|_| catalogue.starter.clone());
            let units = catalogue.units.iter().map(|unit| Choice::new(&unit.key, &unit.name)).collect();
            let unit = Field::new("unit", "Unit", Input::Choice(units), &design.unit);
            let plain = [typed(NAME), unit, side_field(game, order, "Side"), or(COUNT, "1"), typed(SQUAD)];
            plain.into_iter().chain(design_fields(referee, &design, order)).collect()
        }
        _ => Vec::new(),
    }
}

/// A design's items and figures, showing what the order changes.
fn design_fields(referee: &Referee, design: &Design, order: &Order) -> Vec<Field> {
    let items = order.options.get(ITEMS.key).cloned().unwrap_or_else(|| pieces::items_text(design));
    let listing = Listing::find(&referee.catalogue().units, "unit", &design.unit);
    let figures = listing.iter().flat_map(|listing| &listing.fields).map(|field| {
        let value = order.options.get(&field.key).or(design.figures.get(&field.key)).unwrap_or(&field.value);
        Field { value: value.clone(), ..field.clone() }
    });
    [ITEMS.field(items).help("Commas part items, and + joins an attachment to one.")]
        .into_iter()
        .chain(figures)
        .collect()
}

fn side_field(game: &Game, order: &Order, label: &str) -> Field {
    let key = |id: SideId| (u16::from(id.0) + 1).to_string();
    let sides = game.sides().map(|(id, side)| Choice::new(&key(id), &side.name));
    let choices = sides.chain([Choice::new("nobody", "Nobody")]).collect();
    Field::new("side", label, Input::Choice(choices), side(game, order).ok().flatten().map_or("nobody".to_owned(), key))
}
