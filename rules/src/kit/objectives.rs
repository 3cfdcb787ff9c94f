//! Playing for objectives: picking things up, dropping them, scoring, and the end of the last turn.

use tabletop::{Inches, Point};

use crate::kit::Resolver;
use crate::model::{
    AnyMark, Condition, Event, Game, Goal, Objective, Phrase, Piece, Score, SideId, THINGS, ThingPlace,
};

pub(crate) const MARKS: &[&dyn AnyMark] = &[&THINGS];

/// A piece this near a thing picks it up. A figure on a tagged base can come no nearer.
const REACH: Inches = Inches(1.5);
/// A carrier this near the table's edge has carried its thing off.
const EDGE: Inches = Inches(3.0);

/// Follows up an order: the fallen drop their things, and those who have moved up to one take it.
pub(crate) fn settle(resolver: &mut Resolver<'_>) {
    if resolver.game.settings().objectives.is_empty() || !resolver.game.turn().has_begun() {
        return;
    }
    let game = resolver.game.clone();
    let mover = |event: &Event| if let Event::Moved { piece, .. } = event { Some(*piece) } else { None };
    let movers: Vec<_> = resolver.events[resolver.settled..].iter().filter_map(mover).collect();
    for objective in &game.settings().objectives {
        let Some(ThingPlace::Lying(spot)) = game.thing(objective) else { continue };
        let last = game
            .marks
            .get(&THINGS)
            .into_iter()
            .find(|&(id, at, _)| (id, Goal::Carry { at }) == (objective.id, objective.goal));
        if let Some((.., ThingPlace::Carried(fallen))) = last {
            put(resolver, objective, ThingPlace::Lying(spot));
            resolver.say(format!("{fallen} drops {}.", Phrase::escape(&objective.name)));
        }
        if let Some(taker) = takers(&game, spot).into_iter().find(|taker| movers.contains(&taker.id)) {
            pick_up(resolver, objective, taker);
        }
    }
}

/// Scores the turn that is ending. Returns whether the battle is over, so that no other begins.
pub(crate) fn end_turn(resolver: &mut Resolver<'_>) -> bool {
    let game = resolver.game.clone();
    let is_last = game.settings().turns.is_some_and(|last| game.turn().round >= last);
    if !game.turn().has_begun() || game.winners().is_some() {
        return is_last;
    }
    settle(resolver);
    for objective in &game.settings().objectives {
        let holders = resolver.game.holders(objective);
        match (objective.goal, resolver.game.thing(objective)) {
            (Goal::Hold { .. }, _) if !holders.is_empty() => score(resolver, objective, holders, ["holds", "hold"]),
            (_, Some(ThingPlace::Carried(carrier))) if game.piece(carrier).is_some_and(|it| is_at_edge(&game, it)) => {
                put(resolver, objective, ThingPlace::Gone);
                score(resolver, objective, holders, ["carries off", "carry off"]);
            }
            (_, Some(ThingPlace::Lying(spot))) => {
                if let [nearest, others @ ..] = &takers(&game, spot)[..]
                    && others.iter().all(|other| game.are_allies(other.side, nearest.side))
                {
                    pick_up(resolver, objective, nearest);
                }
            }
            _ => {}
        }
    }
    if is_last {
        let game = resolver.game.clone();
        let totals: Vec<String> =
            game.teams().iter().map(|team| format!("{} {}", team.name, game.points(team))).collect();
        let totals = if game.settings().objectives.is_empty() {
            String::new()
        } else {
            format!(" Points: {}.", totals.join(", "))
        };
        resolver.say(Phrase::literal(&format!("The last turn is over.{totals}")));
        resolver.emit(Event::Ended { winners: game.leaders() });
    }
    is_last
}

/// Those who could pick up a thing that lies at `spot`, the nearest first.
fn takers(game: &Game, spot: Point) -> Vec<&Piece> {
    let gap = |piece: &Piece| piece.nearest(spot).map_or(f64::MAX, |at| at.distance(spot).rounded().0);
    let is_able =
        |piece: &&Piece| piece.condition == Condition::Standing && piece.aboard.is_none() && gap(piece) <= REACH.0;
    let mut takers: Vec<&Piece> = game.contenders_near(spot, REACH).filter(is_able).collect();
    takers.sort_by(|a, b| gap(a).total_cmp(&gap(b)));
    takers
}

fn is_at_edge(game: &Game, piece: &Piece) -> bool {
    let table = game.settings().table;
    piece.at().is_some_and(|at| [at.x, at.y, table.width - at.x, table.depth - at.y].iter().any(|&gap| gap <= EDGE))
}

fn pick_up(resolver: &mut Resolver<'_>, objective: &Objective, taker: &Piece) {
    put(resolver, objective, ThingPlace::Carried(taker.id));
    resolver.say(format!("{} picks up {}.", taker.id, Phrase::escape(&objective.name)));
}

fn put(resolver: &mut Resolver<'_>, objective: &Objective, place: ThingPlace) {
    let Goal::Carry { at } = objective.goal else { return };
    let mut things = resolver.game.marks.get(&THINGS);
    things.retain(|&(id, ..)| id != objective.id);
    things.push((objective.id, at, place));
    resolver.mark(None, &THINGS, things);
}

fn score(resolver: &mut Resolver<'_>, objective: &Objective, sides: Vec<SideId>, [does, they_do]: [&str; 2]) {
    let (who, points) = (resolver.game.names_of(&sides), objective.points);
    let verb = if sides.len() > 1 && who.contains(" and ") { they_do } else { text::agreeing(&who, does, they_do) };
    let plural = if points == 1 { "" } else { "s" };
    resolver.emit(Event::Scored { score: Score { objective: objective.id, sides, points } });
    resolver.say(Phrase::literal(&format!("{who} {verb} {}, for {points} point{plural}.", objective.name)));
}

#[cfg(test)]
mod tests;
