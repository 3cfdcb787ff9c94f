//! Times a blast in a crowd, a chain of bombs and a volley, and then the same with ten times the pieces.
//!
//! Run it with `cargo bench -p brikscope-rules`. Times are CPU time, the median of 15 runs, for reading the order's line
//! and settling it with seeded dice.

use std::error::Error;
use std::fmt::Write;
use std::hint::black_box;

use brikscope_rules::{Action, Event, Game, Order, Referee, Script, SeededDice, Settings, Step, verbs};
use cpu_time::ThreadTime;
use text::Document;

type Result<T> = std::result::Result<T, Box<dyn Error>>;
/// The orders that lay out so many pieces, and the order that is timed.
type Job = fn(u32) -> Result<(String, &'static str)>;

const RUNS: usize = 15;
const JOBS: [(&str, &[&str], u32, Job); 3] = [
    ("blast", &["tome", "professionals", "freeplay"], 50, blast),
    ("chain", &["tome", "professionals"], 50, chain),
    ("volley", &["tome", "professionals", "legowars", "freeplay"], 40, volley),
];

fn main() -> Result<()> {
    println!(
        "{:8}{:14}{:>7}{:>8}{:>8}{:>9}{:>8}{:>7}",
        "job", "ruleset", "pieces", "events", "ms", "events", "ms", "ratio"
    );
    for (name, rulesets, pieces, job) in JOBS {
        for rules in rulesets {
            let [(few_events, few), (events, many)] = [time(rules, job(pieces)?)?, time(rules, job(10 * pieces)?)?];
            println!("{name:8}{rules:14}{pieces:7}{few_events:8}{few:8.2}{events:9}{many:8.2}{:7.1}", many / few);
        }
    }
    Ok(())
}

/// Every piece is inside the blast.
fn blast(pieces: u32) -> Result<(String, &'static str)> {
    let mut orders = "spawn Ann for Red at 1,1\n".to_owned();
    for piece in 0..pieces {
        let (turn, out) = (f64::from(piece) * 2.4, 7.5 * (f64::from(piece) / f64::from(pieces)).sqrt());
        writeln!(orders, "spawn T{piece} for Blue at {:.2},{:.2}", 50.0 + out * turn.cos(), 50.0 + out * turn.sin())?;
    }
    Ok((orders + "start anyway\n", "explode at 50,50 5d10 radius=8"))
}

/// Time bombs an inch apart, each of which sets off its neighbours.
fn chain(pieces: u32) -> Result<(String, &'static str)> {
    let mut orders = "spawn Ann for Red at 1,1\nspawn Bob for Blue at 1,3\n".to_owned();
    for piece in 0..pieces {
        writeln!(
            orders,
            "spawn B{piece} as object for nobody at {},{} with big-time-bomb",
            20 + piece / 5,
            20 + piece % 5
        )?;
    }
    Ok((orders + "start anyway\n", "explode at 20,20 3d10+30"))
}

/// Two ranks face each other, and one fires at the other as a squad.
fn volley(pieces: u32) -> Result<(String, &'static str)> {
    let mut orders = String::new();
    for piece in 0..pieces {
        let (side, y) = [("Red", 10), ("Blue", 16)][piece as usize % 2];
        writeln!(orders, "spawn T{piece} for {side} at {},{y} squad={side}s", 1 + piece / 2)?;
    }
    Ok((orders + "start anyway\n", "Reds shoot Blues anyway"))
}

/// How many events the order has, and its milliseconds.
fn time(rules: &str, (layout, order): (String, &str)) -> Result<(usize, f64)> {
    let referee = Referee::new(&Settings::new(rules))?;
    let mut game = Game::new(Settings::new(rules));
    let mut script =
        Script::new(Document::new("the layout", &format!("table 240 x 100\nside Red\nside Blue\n{layout}")));
    while let Some(step) = script.next_step(&referee, &game)? {
        game.extend(&settle(&referee, &game, step)?);
    }
    // LEGOWARS allows no shot until both sides have moved.
    if rules == "legowars" {
        let end = Action::from(Order::new(verbs::END_PHASE)).anyway();
        game.extend(&referee.play_out(&game, &end, &mut SeededDice::new(1, 0))?);
    }
    let (mut times, mut count) = (Vec::new(), 0);
    for _ in 0..RUNS {
        let start = ThreadTime::now();
        let step = Script::new(Document::new("the order", order)).next_step(&referee, black_box(&game))?;
        count = settle(&referee, &game, step.ok_or("no order")?)?.len();
        times.push(start.elapsed().as_secs_f64() * 1e3);
    }
    times.sort_by(f64::total_cmp);
    Ok((count, times[RUNS / 2]))
}

fn settle(referee: &Referee, game: &Game, step: Step) -> Result<Vec<Event>> {
    match step {
        Step::Act { action, .. } => Ok(referee.play_out(game, &action, &mut SeededDice::new(1, 0))?),
        Step::Edit { events, .. } => Ok(events),
        other => Err(format!("{other:?} is no order").into()),
    }
}
