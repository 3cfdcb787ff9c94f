//! Times all targets, sight and odds for one piece, and the ground that it can reach, under each ruleset, as the pieces and the walls double.
//!
//! Run it with `cargo bench -p brikscope-rules`. Times are CPU time, the median of 9 runs for the slowest kind of
//! piece. The first run, which works out odds that later runs look up, is shown apart.

use std::collections::BTreeSet;
use std::error::Error;
use std::hint::black_box;

use brikscope_rules::{
    Action, Aim, Army, AvailableOrder, Event, Game, Ground, Kind, Order, PieceId, Placement, RULESETS, Referee,
    SeededDice, Settings, Side, SideId, Terrain, verbs,
};
use cpu_time::ThreadTime;
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use tabletop::{Degrees, Inches, Outline, Point};

const SIZES: [(usize, usize); 4] = [(500, 100), (1000, 100), (500, 200), (5000, 100)];
const RUNS: usize = 9;

fn main() -> Result<(), Box<dyn Error>> {
    println!("{:14}{:>7}{:>7}{:>10}{:>10}{:>18}", "ruleset", "pieces", "walls", "first ms", "ms", "ns a piece-wall");
    for info in RULESETS {
        for (pieces, walls) in SIZES {
            let referee = Referee::new(&Settings::new(info.key))?;
            let game = battle(&referee, pieces, walls)?;
            let times: Vec<(f64, f64)> =
                attacks(&referee, &game).iter().map(|offer| time(&referee, &game, offer)).collect();
            let (first, usual) =
                times.iter().fold((0.0, 0.0), |worst: (f64, f64), one| (worst.0.max(one.0), worst.1.max(one.1)));
            // A building is as much in the way as a wall.
            let walls = walls + game.pieces().filter(|piece| piece.kind == Kind::Building).count();
            let each = usual * 1e6 / (pieces * walls) as f64;
            println!("{:14}{pieces:7}{walls:7}{first:10.2}{usual:10.2}{each:18.1}", info.key);
        }
    }
    Ok(())
}

/// One of each ready-made army against copies of them all, scattered among walls on a table of six feet by four.
fn battle(referee: &Referee, pieces: usize, walls: usize) -> Result<Game, Box<dyn Error>> {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let mut anywhere = || {
        let at = Point::new(random.random_range(0.0..72.0), random.random_range(0.0..48.0), 0.0);
        Placement::exact(at, Degrees(random.random_range(0.0..360.0)))
    };
    let mut game = Game::new(Settings::new(referee.ruleset().key));
    for id in [SideId(0), SideId(1)] {
        game.apply(&Event::Side { id, side: Side::default() });
    }
    let armies = Army::ready_made(referee.ruleset().key);
    for (index, army) in armies.iter().cycle().enumerate() {
        let Ok(events) = referee.muster(&game, SideId((index >= armies.len()).into()), army) else { break };
        game.extend(&events);
        if game.pieces().count() >= pieces {
            break;
        }
    }
    for piece in game.clone().pieces().filter(|piece| piece.aboard.is_none()) {
        game.apply(&Event::Placed { piece: piece.id, to: Some(anywhere()) });
    }
    for _ in 0..walls {
        let pose = anywhere().pose;
        let outline = Outline::strip(pose.at, pose.at.stepped(pose.heading, Inches(4.0)), Inches(0.33));
        let wall = Terrain::new("Wall", Ground::Wall, outline, Inches(1.2));
        game.apply(&Event::Terrain { id: game.next_terrain(), terrain: Some(wall) });
    }
    let start = Action::from(Order::new(verbs::START)).anyway();
    game.extend(&referee.play_out(&game, &start, &mut SeededDice::new(1, 0))?);
    if game.turn().side != Some(SideId(0)) {
        game.extend(&referee.play_out(
            &game,
            &Action::from(Order::new(verbs::END_TURN)).anyway(),
            &mut SeededDice::new(1, 0),
        )?);
    }
    Ok(game)
}

/// The main attack of each different kind of piece of the first side.
fn attacks(referee: &Referee, game: &Game) -> Vec<AvailableOrder> {
    let own: Vec<PieceId> = game.pieces().filter(|piece| piece.side == Some(SideId(0))).map(|piece| piece.id).collect();
    let is_attack = |offer: &AvailableOrder| offer.order.verb == verbs::ATTACK && offer.aim != Aim::Nothing;
    let unit = |piece| game.piece(piece).map(|piece| piece.design.unit.clone());
    let mut kinds = BTreeSet::new();
    let mains = own.into_iter().filter_map(|piece| referee.offers(game, Some(piece)).into_iter().find(is_attack));
    mains.filter(|offer| kinds.insert((offer.order.item.clone(), offer.order.actor.and_then(unit)))).collect()
}

/// The milliseconds of the first run, and of the median.
fn time(referee: &Referee, game: &Game, offer: &AvailableOrder) -> (f64, f64) {
    let run = |_| {
        let start = ThreadTime::now();
        black_box(referee.targets(black_box(game), offer));
        black_box(offer.order.actor.map(|piece| referee.reach(game, piece)));
        start.elapsed().as_secs_f64() * 1e3
    };
    let mut times: Vec<f64> = (0..RUNS).map(run).collect();
    let first = times[0];
    times.sort_by(f64::total_cmp);
    (first, times[RUNS / 2])
}
