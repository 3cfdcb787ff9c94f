//! The cards of orders that are given by hand.

use super::pieces::{COUNT, ITEMS, NAME, SQUAD, UNIT};
use super::table::{AGAINST, DAMAGE, DICE, RADIUS, TEXT, WIDTH};
use super::{Verb, heir, pieces, side, subject, table};
use crate::kit::{Spec, targeting};
use crate::model::{
    Card, Choice, Design, Field, Game, Guide, Input, Kind, Listing, Measure, Order, Phrase, PieceId, Read, Role, Shape,
    SideId, Target, options,
};
use crate::referee::Referee;

pub(crate) fn card(referee: &Referee, game: &Game, verb: Verb, order: &Order) -> Card {
    let mut card = Card {
        title: title(referee, game, verb, order).into(),
        fields: fields(referee, game, verb, order),
        ..Card::default()
    };
    match (verb, table::centre(game, order)) {
        (Verb::Explode, Some(centre)) => {
            let radius = table::size(game, order, RADIUS);
            card.guides = vec![Guide::ring(Role::Blast, centre, radius, game.settings().length(radius))];
            card.caught = table::caught(referee, game, order, centre);
            if let Some(ruled) = table::ruled_blast(referee, game, order).map(|blast| referee.card(game, &blast)) {
                card.fields[0] = RADIUS.field_in(&order.options).help("Leave it blank to go by the blast rules.");
                card = Card { title: card.title, fields: card.fields, ..ruled };
            }
        }
        (Verb::Breach | Verb::Rubble, _) => {
            let (stroke, width) = (table::stroke(game, order), table::size(game, order, WIDTH));
            card.guides =
                stroke.last().map(|&end| Guide::ring(Role::Warning, end, width / 2.0, "")).into_iter().collect();
            card.guides.extend((stroke.len() > 1).then(|| Guide::new(Role::Warning, Shape::Path(stroke), "")));
        }
        _ => {}
    }
    card
}

fn title(referee: &Referee, game: &Game, verb: Verb, order: &Order) -> String {
    let named = |piece: Option<PieceId>| piece.map_or("Someone".to_owned(), |id| id.to_string());
    let is_figure = subject(order).and_then(|id| game.piece(id)).is_none_or(|piece| piece.kind == Kind::Figure);
    let (actor, subject) = (named(order.actor), named(subject(order)));
    let target = order.target.map(|target| targeting::name(game, target));
    let side = side(game, order).ok().flatten().and_then(|id| game.side(id)).map(|side| Phrase::escape(&side.name));
    if let Some(text) = order.options.text(TEXT.key) {
        return Phrase::escape(text);
    }
    let (dice, against) = (table::dice(order, DICE), table::dice(order, AGAINST));
    match (verb, target, &order.item) {
        (Verb::Kill, ..) if is_figure => format!("{subject} dies"),
        (Verb::Kill, ..) => format!("{subject} is destroyed"),
        (Verb::Revive, ..) => format!("{subject} is up again"),
        (Verb::Down, ..) => format!("{subject} is knocked down"),
        (Verb::Place, ..) => format!("{actor} is placed by hand"),
        (Verb::Board, Some(carrier), _) => format!("{actor} boards {carrier}"),
        (Verb::Leave, ..) => format!("{actor} gets out"),
        (Verb::Give, Some(taker), Some(item)) => {
            let name = Listing::name_in(&referee.catalogue().items, item);
            format!("{actor} hands the {} to {taker}", Phrase::escape(&name))
        }
        (Verb::Give, _, None) => format!("{actor} goes over to {}", side.as_deref().unwrap_or("nobody")),
        (Verb::Edit, ..) => format!("{actor} is changed"),
        (Verb::Spawn, ..) => {
            format!("{} joins the battle", Phrase::escape(order.options.text(NAME.key).unwrap_or("A new piece")))
        }
        (Verb::Remove, target, _) => format!("{} is removed", target.unwrap_or(actor)),
        (Verb::Explode, ..) if order.actor.is_some() || order.target_piece().is_some() => format!("{subject} explodes"),
        (Verb::Explode, ..) => "An explosion".to_owned(),
        (Verb::Roll, ..) if order.actor.is_some() => format!("{actor} rolls {dice}"),
        (Verb::Roll, ..) => format!("A roll of {dice}"),
        (Verb::Contest, Some(rival), _) => format!("{actor} rolls {dice} against {rival}'s {against}"),
        (Verb::Contest, ..) => format!("{dice} against {against}"),
        (Verb::Breach, ..) => "A breach is opened".to_owned(),
        (Verb::Rubble, ..) => "It falls into rubble".to_owned(),
        (Verb::Depart | Verb::Rejoin, ..) => {
            let (side, heir) =
                (side.unwrap_or("Nobody".to_owned()), heir(game, order).ok().flatten().and_then(|id| game.side(id)));
            let [leaves, hands, comes] = [["leaves", "leave"], ["hands", "hand"], ["comes", "come"]]
                .map(|[one, many]| text::agreeing(&side, one, many));
            match heir {
                _ if verb == Verb::Rejoin => format!("{side} {comes} back"),
                Some(heir) => format!("{side} {leaves}, and {hands} the army to {}", Phrase::escape(&heir.name)),
                None => format!("{side} {leaves}"),
            }
        }
        (Verb::Finish, ..) => side.map_or("The battle is over, and drawn".to_owned(), |side| {
            format!("The battle is over: victory for {side}")
        }),
        (Verb::Board | Verb::Give | Verb::Say, ..) => order.verb.title(),
    }
}

fn fields(referee: &Referee, game: &Game, verb: Verb, order: &Order) -> Vec<Field> {
    let typed = |spec: Spec| spec.field_in(&order.options);
    let dice = |spec: Spec| spec.field(order.options.get(spec.key).map_or("1d6", String::as_str));
    let size = |spec: Spec| spec.field(Measure::of(game.settings()).count(table::size(game, order, spec)));
    let or = |spec: Spec, value: &str| spec.field(order.options.get(spec.key).map_or(value, String::as_str));
    let is_whole = matches!(order.target, Some(Target::Terrain(_))) && table::stroke(game, order).is_empty();
    match (verb, order.actor.and_then(|id| game.piece(id))) {
        (Verb::Say, _) => vec![typed(TEXT)],
        (Verb::Roll, _) => vec![dice(DICE), typed(TEXT)],
        (Verb::Contest, _) => vec![typed(TEXT), dice(DICE), dice(AGAINST)],
        (Verb::Explode, _) => vec![size(RADIUS), typed(DAMAGE).help("Leave it blank to say yourselves who dies.")],
        (Verb::Breach | Verb::Rubble, _) if is_whole => Vec::new(),
        (Verb::Breach | Verb::Rubble, _) => vec![size(WIDTH)],
        (Verb::Finish, _) => vec![side_field(game, order, "Winner")],
        (Verb::Depart, _) => {
            let heirs = sides_field(game, options::HEIR, "Its army goes to", heir(game, order).ok().flatten());
            vec![side_field(game, order, "Who leaves"), heirs]
        }
        (Verb::Rejoin, _) => vec![side_field(game, order, "Who comes back")],
        (Verb::Give, _) if order.item.is_none() => vec![side_field(game, order, "New side")],
        (Verb::Edit, Some(piece)) => {
            let plain = [or(NAME, &piece.name), or(SQUAD, piece.squad.as_deref().unwrap_or_default())];
            plain.into_iter().chain(design_fields(referee, &piece.design, order)).collect()
        }
        (Verb::Spawn, _) => {
            let catalogue = referee.catalogue();
            let plain = Order {
                options: order.options.clone().into_iter().filter(|(key, _)| *key == UNIT).collect(),
                ..Order::default()
            };
            let design = pieces::spawned(referee, &plain).unwrap_or_else(|_| catalogue.starter.clone());
            let units = catalogue.units.iter().map(|unit| Choice::new(&unit.key, &unit.name)).collect();
            let unit = Field::new(UNIT, "Unit", Input::Choice(units), &design.unit);
            let plain = [typed(NAME), unit, side_field(game, order, "Side"), or(COUNT, "1"), typed(SQUAD)];
            plain.into_iter().chain(design_fields(referee, &design, order)).collect()
        }
        _ => Vec::new(),
    }
}

/// A design's items and stats, showing what the order changes.
fn design_fields(referee: &Referee, design: &Design, order: &Order) -> Vec<Field> {
    let items = order.options.get(ITEMS.key).cloned().unwrap_or_else(|| pieces::items_text(design));
    let listing = Listing::find(&referee.catalogue().units, "unit", &design.unit);
    let stats = listing.iter().flat_map(|listing| &listing.fields).map(|field| {
        let value = order.options.get(&field.key).or(design.stats.get(&field.key)).unwrap_or(&field.value);
        Field { value: value.clone(), ..field.clone() }
    });
    [ITEMS.field(items).help("Commas part items, and + joins an attachment to one.")].into_iter().chain(stats).collect()
}

fn side_field(game: &Game, order: &Order, label: &str) -> Field {
    sides_field(game, options::SIDE, label, side(game, order).ok().flatten())
}

fn sides_field(game: &Game, option: &str, label: &str, picked: Option<SideId>) -> Field {
    let key = |id: SideId| (u16::from(id.0) + 1).to_string();
    let sides = game.sides().map(|(id, side)| Choice::new(&key(id), &side.name));
    let choices = sides.chain([Choice::new("nobody", "Nobody")]).collect();
    Field::new(option, label, Input::Choice(choices), picked.map_or("nobody".to_owned(), key))
}
