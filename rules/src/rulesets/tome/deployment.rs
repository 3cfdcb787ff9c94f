//! Initiative and deployment (T-9.2 to T-9.4). Players who skip the roll start in order of joining.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tabletop::{Inches, Measured, Outline, Point, TableSize};

use super::context::{OrderContext, OrderKind, ReadContext, WriteContext};
use super::marks::{INITIATIVE, TURN_ORDER};
use super::radio::SQUAD_SPACING;
use super::verb::Verb;
use crate::kit::{Objections, OrderTables, Pausable, Roller, offer_if, titled};
use crate::model::{
    Aim, Choice, Dice, Event, Game, Guide, Kind, Piece, Role, Roll, Shape, Side, SideId, Status, parts,
};

/// T-9.4: how far from its own edge a side may deploy.
const STRIP_DEPTH: Inches = Inches(6.0);

pub(super) const ORDERS: &[OrderKind] =
    &[OrderKind::for_piece(Verb::Swap, "The loser of the initiative exchanges the places of two of his units.")
        .parts(parts::AT_PIECE)
        .minor()
        .offer(|view, piece, order| offer_if(may_swap(view, piece), "Swap places with", order, Aim::Piece))
        .check(check_swap)
        .card(|act| titled(format!("{} and {} swap places", act.actor.id, act.target_name())))
        .perform(swap)];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Edge {
    Near,
    Far,
    Left,
    Right,
}

/// Opposite edges are neighbours here.
const EDGES: [(Edge, &str); 4] =
    [(Edge::Near, "near"), (Edge::Far, "far"), (Edge::Left, "left"), (Edge::Right, "right")];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Initiative {
    /// From the highest roll to the lowest.
    ranking: Vec<SideId>,
    edges: Vec<(SideId, Edge)>,
    has_swapped: bool,
}

impl Edge {
    fn distance(self, table: TableSize, point: Point) -> Inches {
        match self {
            Self::Near => point.y,
            Self::Far => table.depth - point.y,
            Self::Left => point.x,
            Self::Right => table.width - point.x,
        }
    }

    fn strip(self, table: TableSize) -> Outline {
        let (width, depth, deep) = (table.width.0, table.depth.0, STRIP_DEPTH.0);
        let [left, near, right, far] = match self {
            Self::Near => [0.0, 0.0, width, deep],
            Self::Far => [0.0, depth - deep, width, depth],
            Self::Left => [0.0, 0.0, deep, depth],
            Self::Right => [width - deep, 0.0, width, depth],
        };
        Outline::rectangle(Point::new(left, near, 0.0), Point::new(right, far, 0.0))
    }
}

pub(super) fn is_rolled(game: &Game) -> bool {
    game.marks.get(&INITIATIVE).is_some()
}

/// Whether a piece is held to its side's strip: buildings and their occupants are not.
fn is_deployed(piece: &Piece) -> bool {
    matches!(piece.kind, Kind::Figure | Kind::Vehicle | Kind::Flyer) && piece.aboard.is_none() && piece.is_alive()
}

/// The edge that a side was given. Until then it has the strip that most of its pieces stand in, or else a free one.
fn edge(view: ReadContext<'_>, side: SideId) -> Edge {
    if let Some((_, given)) =
        view.game.marks.get(&INITIATIVE).and_then(|it| it.edges.into_iter().find(|it| it.0 == side))
    {
        return given;
    }
    let table = view.game.settings().table;
    let from_usual =
        |side: SideId| (0..EDGES.len()).map(move |step| EDGES[(usize::from(side.0) % EDGES.len()) ^ step].0);
    let claim = |side: SideId| {
        let places: Vec<Point> = view.game.of_side(side).filter(|it| is_deployed(it)).filter_map(Piece::at).collect();
        let within = |edge: Edge| places.iter().filter(|&&at| edge.distance(table, at) <= STRIP_DEPTH).count();
        from_usual(side).find(|&edge| 2 * within(edge) > places.len())
    };
    claim(side).unwrap_or_else(|| {
        let (mut taken, mut own): (Vec<Edge>, _) =
            (view.game.sides().filter_map(|(id, _)| claim(id)).collect(), Edge::Near);
        for (id, _) in view.game.sides().filter(|&(id, _)| id <= side && claim(id).is_none()) {
            own = from_usual(id).min_by_key(|edge| taken.contains(edge)).unwrap_or(own);
            taken.push(own);
        }
        own
    })
}

fn check_strip(view: ReadContext<'_>, piece: &Piece, edge: Edge, at: Point, found: &mut Objections) {
    let is_garrison =
        view.game.buildings().any(|base| base.outline().is_some_and(|it| it.nearest(at).distance(at).0 <= 1.0));
    let leeway = piece.placement.map(|placement| Measured::leeway(placement.error)).unwrap_or_default();
    let excess = edge.distance(view.game.settings().table, at).rounded() - STRIP_DEPTH;
    let is_out = is_deployed(piece) && !is_garrison && excess > leeway;
    found.when(is_out, "T-9.4", || format!("{} is {excess} outside its strip", piece.id));
}

/// Why a piece may not be deployed at a spot, once edges have been rolled for.
pub(super) fn check_place(act: OrderContext<'_>, at: Point, found: &mut Objections) {
    if is_rolled(act.game)
        && let Some(side) = act.actor.side
    {
        check_strip(act.view, act.actor, edge(act.view, side), at, found);
    }
}

/// T-2.6, T-9.4: what is wrong with the armies as they stand.
pub(super) fn check(view: ReadContext<'_>, found: &mut Objections) {
    for (side, _) in view.game.sides() {
        let edge = edge(view, side);
        for (piece, at) in view.living().filter(|it| it.side == Some(side)).filter_map(|it| Some((it, it.at()?))) {
            check_strip(view, piece, edge, at, found);
            if piece.squad.is_some() && is_deployed(piece) && view.rules.edition.has_squads(view) {
                let mut mates =
                    view.squad(piece).filter(|mate| mate.id != piece.id && mate.placement.is_some()).peekable();
                let is_astray = mates.peek().is_some() && !mates.any(|mate| view.is_within(piece, mate, SQUAD_SPACING));
                found.when(is_astray, "T-2.6", || format!("{} is over {SQUAD_SPACING} from his squad", piece.id));
            }
        }
    }
}

/// Sides from the highest d6 to the lowest, ties being rolled again.
fn rank(play: &mut WriteContext<'_, '_>, sides: Vec<SideId>) -> Pausable<Vec<SideId>> {
    if sides.len() < 2 {
        return Ok(sides);
    }
    let mut by_roll: BTreeMap<i32, Vec<SideId>> = BTreeMap::new();
    for side in sides {
        let purpose = format!("{}'s initiative", play.game.side(side).map_or("", |side| &side.name));
        by_roll.entry(play.roll(Dice::new(1, 6), &|| Roll::new(&purpose, None))?.total).or_default().push(side);
    }
    Ok(by_roll.into_values().rev().map(|tied| rank(play, tied)).collect::<Pausable<Vec<_>>>()?.concat())
}

/// T-9.2: the winner of the roll takes either the first turn or the choice of edge.
pub(super) fn roll_initiative(play: &mut WriteContext<'_, '_>) -> Pausable {
    let sides = play.game.sides_in_play();
    let ranking = rank(play, sides)?;
    let [winner, second, ..] = ranking[..] else { return Ok(()) };
    let privileges = vec![Choice::new("first-turn", "The first turn"), Choice::new("edge", "The choice of edge")];
    let text = format!("{} wins the initiative. Which does it take?", play.view().side_name(winner));
    let mut turns = ranking.clone();
    if play.pick("T-9.2", Some(winner), text, privileges)? == 1 {
        turns.swap(0, 1);
    }
    let chooser = if turns[0] == winner { second } else { winner };
    let mut edges = EDGES;
    edges.sort_by_key(|(own, _)| *own != edge(play.view(), chooser));
    let choices = edges.iter().map(|(_, key)| Choice::new(key, format!("The {key} edge"))).collect();
    let text = format!("Which edge does {} take?", play.view().side_name(chooser));
    let chosen = edges[play.pick("T-9.2", Some(chooser), text, choices)?].0 as usize;
    let takers = [chooser, turns[0]].into_iter().chain(turns[2..].iter().copied());
    let edges = takers.zip(0..).map(|(side, place)| (side, EDGES[chosen ^ (place % EDGES.len())].0)).collect();
    let first = play.view().side_name(turns[0]);
    play.say(format!("{first} {} first.", text::agreeing(&first, "goes", "go")));
    play.mark(None, &TURN_ORDER, turns);
    play.mark(None, &INITIATIVE, Some(Initiative { ranking, edges, has_swapped: false }));
    Ok(())
}

fn may_swap(view: ReadContext<'_>, piece: &Piece) -> bool {
    let open = view.game.marks.get(&INITIATIVE).filter(|it| !it.has_swapped && !view.game.turn().has_begun());
    open.is_some_and(|it| it.ranking.last().copied() == piece.side) && piece.placement.is_some() && is_deployed(piece)
}

fn swapped(act: OrderContext<'_>, other: &Piece) -> [Event; 2] {
    [(act.actor, other), (other, act.actor)]
        .map(|(piece, place)| Event::Placed { piece: piece.id, to: place.placement })
}

/// T-9.3: the loser of the initiative swaps two of his own units, once, and both must still be well placed.
fn check_swap(act: OrderContext<'_>, found: &mut Objections) {
    let other = act.subject().filter(|other| may_swap(act.view, act.actor) && may_swap(act.view, other));
    let Some(other) = other else {
        return found.add("T-9.3", "the initiative's loser swaps two of his own units, once, before the start");
    };
    let (mut after, mut before, mut then) = (act.game.clone(), Objections::default(), Objections::default());
    after.extend(&swapped(act, other));
    check(act.view, &mut before);
    check(act.rules.view(&after), &mut then);
    let before = before.into_vec();
    found.extend(then.into_vec().into_iter().filter(|fault| !before.contains(fault)));
}

fn swap(act: OrderContext<'_>, play: &mut WriteContext<'_, '_>) -> Pausable {
    swapped(act, act.needed()?).into_iter().for_each(|event| play.emit(event));
    let initiative = act.game.marks.get(&INITIATIVE).map(|it| Initiative { has_swapped: true, ..it });
    play.mark(None, &INITIATIVE, initiative);
    Ok(())
}

pub(super) fn status(view: ReadContext<'_>) -> Status {
    let mut status = Status::default();
    let in_play = |&(id, side): &(SideId, &Side)| !side.out || view.game.of_side(id).any(Piece::is_alive);
    for (id, side) in view.game.sides().filter(in_play) {
        let strip = Shape::Area(edge(view, id).strip(view.game.settings().table));
        status.guides.push(Guide::new(Role::Zone, strip, format!("{} deploys", side.name)));
    }
    if let Some(initiative) = view.game.marks.get(&INITIATIVE) {
        let names: Vec<String> = initiative.ranking.iter().rev().map(|&side| view.side_name(side)).collect();
        let swap = match names.first() {
            Some(loser) if !initiative.has_swapped => format!("; {loser} may then swap two units"),
            _ => String::new(),
        };
        status.reminders.push(format!("Deploy {}{swap}", names.join(", then ")).into());
    }
    let mut found = Objections::default();
    check(view, &mut found);
    match found.into_vec().as_slice() {
        [] => {}
        [only] => status.reminders.push(only.reason.clone()),
        [first, rest @ ..] => {
            status.reminders.push(format!("{}, and {} more to check", first.reason.0, rest.len()).into())
        }
    }
    status
}
