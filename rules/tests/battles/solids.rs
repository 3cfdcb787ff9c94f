//! What must hold on any table, under every ruleset, tried on seeded random terrain.

use brikscope_rules::{
    Action, Aim, Army, Effect, Event, Game, Ground, Kind, Order, Piece, PieceId, Placement, Referee, Rule, SeededDice,
    Settings, Shape, Side, SideId, Target, Terrain, Verdict, options, verbs,
};
use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use tabletop::{Degrees, Edge, Inches, Outline, Point, TableSize};

use crate::referees;

const TABLE: TableSize = TableSize { width: Inches(30.0), depth: Inches(24.0) };
/// Nobody crosses what is taller than this, under any ruleset.
const TALL: Inches = Inches(2.0);
/// How far inside something a point must be for the test to be sure of it.
const DEPTH: Inches = Inches(0.1);

struct Table<'a> {
    referee: &'a Referee,
    game: Game,
    random: ChaCha8Rng,
    dice: SeededDice,
}

impl<'a> Table<'a> {
    /// Two ready-made armies on free ground among walls of all heights, in the first turn.
    fn new(referee: &'a Referee, seed: u64, grounds: &[Ground]) -> Self {
        let game = Game::new(Settings { table: TABLE, ..Settings::new(referee.ruleset().key) });
        let mut table = Self { referee, game, random: ChaCha8Rng::seed_from_u64(seed), dice: SeededDice::new(seed, 0) };
        for _ in 0..14 {
            let (ground, start) = (*grounds.choose(&mut table.random).unwrap(), table.spot());
            let end = start.stepped(table.heading(), Inches(table.random.random_range(2.0..8.0)));
            let outline = Outline::strip(start, end, Inches(if ground == Ground::Wall { 0.33 } else { 3.0 }));
            let height = Inches(*[0.8, 1.5, 3.0, 3.0, 5.0].choose(&mut table.random).unwrap());
            let terrain = Some(Terrain::new(ground.key(), ground, outline, height));
            table.game.apply(&Event::Terrain { id: table.game.next_terrain(), terrain });
        }
        for id in [SideId(0), SideId(1)] {
            let army = Army::ready_made(referee.ruleset().key).choose(&mut table.random).unwrap().clone();
            table.game.apply(&Event::Side { id, side: Side { name: format!("Side {}", id.0), ..Side::default() } });
            table.game.extend(&referee.muster(&table.game, id, &army).unwrap());
        }
        for piece in table.game.clone().pieces().filter(|piece| piece.aboard.is_none()) {
            let places: Vec<Placement> = (0..60).map(|_| Placement::exact(table.spot(), table.heading())).collect();
            let to =
                places.into_iter().find(|&to| is_free(&table.game, &Piece { placement: Some(to), ..piece.clone() }));
            table.game.apply(&Event::Placed { piece: piece.id, to });
        }
        table.play(&Action::from(Order::new(verbs::START)).anyway());
        table
    }

    fn spot(&mut self) -> Point {
        Point::new(self.random.random_range(0.0..TABLE.width.0), self.random.random_range(0.0..TABLE.depth.0), 0.0)
    }

    fn heading(&mut self) -> Degrees {
        Degrees(self.random.random_range(0.0..360.0))
    }

    fn play(&mut self, action: &Action) -> Option<Vec<Event>> {
        let events = self.referee.play_out(&self.game, action, &mut self.dice).ok()?;
        self.game.extend(&events);
        Some(events)
    }

    fn own_pieces(&self) -> Vec<Piece> {
        let is_own =
            |piece: &&Piece| piece.is_alive() && piece.placement.is_some() && piece.side == self.game.turn().side;
        self.game.pieces().filter(is_own).cloned().collect()
    }

    /// A move to somewhere near, or any offered order at anybody, with knockback where the rules have it.
    fn any_order(&mut self, piece: &Piece, moves: bool) -> Option<Order> {
        if moves && self.random.random_bool(0.7) {
            let (heading, goes_round) = (self.heading(), if self.random.random_bool(0.7) { "on" } else { "off" });
            // Half of them end behind the nearest corner, where a way round is short enough to be legal.
            let (from, corners) = (piece.at()?, self.game.terrain().values().flat_map(|it| &it.outline.0));
            let corner = *corners.min_by(|a, b| from.distance(**a).0.total_cmp(&from.distance(**b).0))?;
            let behind = from.heading_to(corner) + Degrees(self.random.random_range(-100.0..100.0));
            let (about, heading, most) =
                if self.random.random() { (corner, behind, 1.5) } else { (from, heading, 7.0) };
            let at = about.stepped(heading, Inches(self.random.random_range(0.5..most))).at_height(Inches::ZERO);
            return Some(
                Order::new(verbs::MOVE)
                    .by(piece.id)
                    .to(Placement::exact(at, heading))
                    .option(options::GO_ROUND, goes_round),
            );
        }
        let mut offers = self.referee.offers(&self.game, Some(piece.id));
        offers.retain(|offer| (offer.order.verb == verbs::ATTACK) != moves && offer.order.verb != "withdraw");
        let offer = offers.choose(&mut self.random)?;
        let mut views = self.referee.targets(&self.game, offer);
        views.retain(|view| view.objections.is_empty());
        let order =
            views.choose(&mut self.random).map_or(offer.order.clone(), |view| offer.order.clone().at(view.piece));
        let has_knockback = self.referee.card(&self.game, &order).fields.iter().any(|field| field.key == "knockback");
        Some(if has_knockback { order.option("knockback", "on") } else { order })
    }
}

fn is_free(game: &Game, piece: &Piece) -> bool {
    let body = |piece: &Piece| {
        let square = |at: Point| {
            Outline::strip(at.stepped(Degrees(0.0), Inches(-0.4)), at.stepped(Degrees(0.0), Inches(0.4)), Inches(0.8))
        };
        piece.outline().or_else(|| piece.at().map(square))
    };
    let others = game.pieces().filter(|other| other.aboard.is_none()).filter_map(body);
    let own = body(piece).unwrap();
    others.chain(game.terrain().values().map(|terrain| terrain.outline.clone())).all(|other| !other.overlaps(&own))
}

/// Each wall, and each vehicle on the ground but `mover`, with its top. It is worked out here from what anyone can read.
fn solids(game: &Game, mover: PieceId) -> Vec<(Target, Outline, Inches)> {
    let walls = game.terrain().iter().filter(|(_, terrain)| terrain.ground == Ground::Wall);
    let is_standing = |piece: &&Piece| piece.is_alive() && piece.aboard.is_none() && piece.id != mover;
    let built = game.pieces().filter(is_standing).filter(|it| it.kind == Kind::Vehicle || it.design.unit == "wall");
    let parts = built.flat_map(|piece| {
        let top = piece.at().unwrap_or_default().z + piece.footprint.map_or(Inches::ZERO, |hull| hull.height);
        piece.standing_parts().into_iter().map(move |part| (piece.id.into(), part, top))
    });
    walls.map(|(&id, wall)| (id.into(), wall.outline.clone(), wall.height)).chain(parts).collect()
}

/// The solid that a piece's feet are well inside.
fn lodging(game: &Game, id: PieceId) -> Option<Target> {
    let piece = game.piece(id).filter(|piece| piece.aboard.is_none() && piece.kind != Kind::Flyer)?;
    let at = piece.at()?;
    let holds = |(_, outline, top): &(Target, Outline, Inches)| {
        at.z + Inches(0.7) < *top && outline.contains(at) && outline.edges().all(|edge: Edge| edge.gap(at) > DEPTH)
    };
    solids(game, id).into_iter().find(holds).map(|(target, ..)| target)
}

fn check_step(before: &Game, after: &Game, events: &[Event], context: &str) -> usize {
    let mut bends = 0;
    for event in events {
        let (id, path) = match event {
            Event::Moved { piece, path, to, .. } => (*piece, [path, &[to.pose.at][..]].concat()),
            Event::Placed { piece, to: Some(to) } => (*piece, vec![to.pose.at]),
            _ => continue,
        };
        let Some(piece) = before.piece(id).filter(|piece| piece.kind != Kind::Flyer) else { continue };
        let was_in = lodging(before, id);
        assert!(
            lodging(after, id).is_none_or(|it| Some(it) == was_in),
            "{context}: {} ends inside something: {event:?}",
            piece.name
        );
        assert!(
            path.iter().skip(usize::from(piece.aboard.is_some())).all(|&at| TABLE.reaches(at, DEPTH)),
            "{context}: {} leaves the table: {event:?}",
            piece.name
        );
        let hops = piece.design.unit == "ninja" || piece.design.items.iter().any(|item| item.key == "jet-pack");
        for (target, outline, top) in
            solids(before, id).into_iter().filter(|(target, ..)| !hops && Some(*target) != was_in)
        {
            let is_through =
                |leg: &[Point]| top - leg[0].z.max(leg[1].z) > TALL && outline.crossings(leg[0], leg[1]).count() > 1;
            assert!(!path.windows(2).any(is_through), "{context}: {} passes through {target:?}: {event:?}", piece.name);
        }
        bends += path.len().saturating_sub(3);
    }
    bends
}

/// Every modifier, roll and result of a book's rules has a rule to explain it.
fn check_reasons(game: &Game, events: &[Event]) {
    let terms = events.iter().flat_map(|event| match event {
        Event::Rolled { roll, .. } => roll.modifiers.iter().map(|it| &it.reason).chain([&roll.purpose]).collect(),
        Event::Outcome { word, .. } => vec![word],
        _ => Vec::new(),
    });
    for term in terms.filter(|_| game.settings().rules != "freeplay") {
        assert!(Rule::governing(game, term).is_some(), "{}: nothing explains \"{term}\"", game.settings().rules);
    }
}

#[test]
fn nothing_ends_inside_a_solid_or_passes_through_one_unless_that_is_waived() {
    for referee in referees() {
        let mut bends = 0;
        for seed in 0..crate::battles() / 4 {
            let mut table = Table::new(
                &referee,
                seed,
                &[Ground::Wall, Ground::Wall, Ground::Wall, Ground::Building, Ground::Water],
            );
            for step in 0..120 {
                let Some(piece) = table.own_pieces().choose(&mut table.random).cloned() else { break };
                let (before, order) = (table.game.clone(), table.any_order(&piece, step % 30 < 20));
                if let Some(events) = order.and_then(|order| table.play(&order.into())) {
                    bends += check_step(
                        &before,
                        &table.game,
                        &events,
                        &format!("{}, seed {seed}, step {step}", referee.ruleset().key),
                    );
                    check_reasons(&table.game, &events);
                }
                for verb in
                    [verbs::END_PHASE, verbs::END_TURN].into_iter().filter(|_| step % 30 == 29 || step % 30 == 19)
                {
                    if (verb == verbs::END_PHASE || step % 30 == 29)
                        && table.play(&Action::from(Order::new(verb)).anyway()).is_some()
                    {
                        break;
                    }
                }
            }
        }
        assert!(bends > 10, "{}: only {bends} bends were made", referee.ruleset().key);
    }
}

#[test]
fn sight_is_symmetric() {
    for referee in referees() {
        let mut counts = [0; 2];
        for seed in 0..10 {
            let Table { game, .. } = Table::new(&referee, seed, Ground::ALL);
            let is_blocked = |a: &Piece, b: &Piece| {
                let gun = referee.offers(&game, Some(a.id)).into_iter().find(|offer| offer.aim == Aim::Enemy)?;
                let mut fields = referee.card(&game, &gun.order.at(b.id)).fields.into_iter();
                Some(fields.find(|field| field.key == options::SIGHT)?.value == "blocked")
            };
            let placed: Vec<&Piece> = game.pieces().filter(|piece| piece.placement.is_some()).step_by(2).collect();
            for (a, b) in placed.iter().flat_map(|a| placed.iter().filter(|b| a.id < b.id).map(move |b| (a, b))) {
                if let Some((there, back)) = is_blocked(a, b).zip(is_blocked(b, a)) {
                    assert_eq!(there, back, "{}, seed {seed}: {} and {}", referee.ruleset().key, a.name, b.name);
                    counts[usize::from(there)] += 1;
                }
            }
        }
        assert!(counts.iter().all(|&count| count > 5), "{}: {counts:?} seen and hidden", referee.ruleset().key);
    }
}

#[test]
fn the_ground_that_is_drawn_is_the_ground_that_a_figure_may_move_to() {
    for referee in referees() {
        let mut counts = [0; 2];
        for seed in 0..crate::battles() / 8 {
            let mut table = Table::new(&referee, seed, &[Ground::Wall, Ground::Wall, Ground::Wall, Ground::Building]);
            for piece in table.own_pieces().iter().filter(|it| it.kind == Kind::Figure && it.aboard.is_none()).take(3) {
                let Some(Shape::Ground(ground, _)) = referee.reach(&table.game, piece.id).map(|guide| guide.shape)
                else {
                    continue;
                };
                for _ in 0..25 {
                    let at = piece.at().unwrap().stepped(table.heading(), Inches(table.random.random_range(0.5..6.5)));
                    let around = [0.0, 90.0, 180.0, 270.0].map(|turn| at.stepped(Degrees(turn), Inches(0.25)));
                    let is_drawn = ground.contains(at);
                    let touches =
                        |outline: &Outline| outline.contains(at) || outline.edges().any(|it| it.gap(at) < DEPTH * 2.0);
                    let is_on_something = solids(&table.game, piece.id).iter().any(|(_, outline, _)| touches(outline));
                    if around.iter().any(|&near| ground.contains(near) != is_drawn) || is_on_something {
                        continue;
                    }
                    let order = Order::new(verbs::MOVE).by(piece.id).to(Placement::exact(at, Degrees(0.0)));
                    let objections = referee.objections(&table.game, &order.option(options::GO_ROUND, "on"));
                    let key = referee.ruleset().key;
                    assert_eq!(
                        is_drawn,
                        objections.is_empty(),
                        "{key}, seed {seed}: {} to {at:?}: {objections:?}",
                        piece.name
                    );
                    counts[usize::from(is_drawn)] += 1;
                }
            }
        }
        assert!(counts.iter().all(|&count| count > 30), "{}: {counts:?} out of reach and in it", referee.ruleset().key);
    }
}

/// Whether a count in so many trials is within four standard deviations of its chance.
fn agrees(count: u32, trials: u32, chance: f64) -> bool {
    (f64::from(count) / f64::from(trials) - chance).abs() <= 4.0 * (chance * (1.0 - chance) / f64::from(trials)).sqrt()
}

#[test]
fn the_odds_of_a_volley_and_of_a_breach_are_those_of_play() {
    const TRIALS: u32 = 200;
    for referee in referees() {
        let mut tried = 0;
        for seed in 0..12 {
            let mut table = Table::new(&referee, seed, Ground::ALL);
            table.play(&Order::new(verbs::END_PHASE).into());
            let (game, own) = (table.game.clone(), table.own_pieces());
            let shooters: Vec<PieceId> =
                own.iter().filter(|it| it.kind == Kind::Figure).map(|it| it.id).take(6).collect();
            let foes =
                game.pieces().filter(|it| it.side != game.turn().side && it.aboard.is_none() && it.placement.is_some());
            let (figures, others): (Vec<&Piece>, Vec<&Piece>) = foes.partition(|it| it.kind == Kind::Figure);
            // A blast or a counter harms others than its target, which a volley's odds leave out.
            let is_plain =
                |order: &Order| referee.card(&game, order).caught.iter().all(|&it| Some(it) == order.target_piece());
            let figures: Vec<PieceId> =
                figures.iter().filter(|it| it.design.unit != "kamikaze").map(|it| it.id).take(4).collect();
            let mut orders =
                if figures.is_empty() { Vec::new() } else { referee.share_out(&game, &shooters, &figures) };
            orders.retain(is_plain);
            let odds = referee.volley_odds(&game, &orders).filter(|odds| orders.len() > 1 && odds.any_kill() > 0.0);
            if let Some(odds) = odds.filter(|_| tried < 3) {
                let action = Action { by_handfuls: true, ..Action::from(orders) }.anyway();
                let kills = |_: &u32| {
                    let events = referee.play_out(&game, &action, &mut table.dice).unwrap();
                    events.iter().any(|event| matches!(event, Event::Became { by: Some(_), .. }))
                };
                let count = (0..TRIALS).filter(kills).count() as u32;
                assert!(
                    agrees(count, TRIALS, odds.any_kill()),
                    "{}, seed {seed}: {count} against {odds:?}",
                    referee.ruleset().key
                );
                tried += 1;
            }
            let shots =
                own.iter().flat_map(|it| others.iter().map(|other| Order::new(verbs::ATTACK).by(it.id).at(other.id)));
            let harm = |order: Order| match referee.card(&game, &order).preview?.odds?.effect? {
                Effect::Harm(chance, "to breach") if chance.to_f64() > 0.05 => Some((order, chance.to_f64())),
                _ => None,
            };
            if let Some((order, chance)) = shots.filter_map(harm).next() {
                let is_breach = |event: &Event| matches!(event, Event::Outcome { piece, verdict: Verdict::Harmed, .. } if *piece == order.target_piece());
                let action = Action::from(order.clone()).anyway();
                let count = (0..TRIALS)
                    .filter(|_| referee.play_out(&game, &action, &mut table.dice).unwrap().iter().any(is_breach));
                assert!(
                    agrees(count.count() as u32, TRIALS, chance),
                    "{}, seed {seed}: {order:?}",
                    referee.ruleset().key
                );
            }
        }
        assert!(tried > 0, "{}: no volley was tried", referee.ruleset().key);
    }
}
