//! How time and memory grow with the job: a usual battle, one with ten times its pieces, and one with ten times its
//! orders. Each is played from an orders file, reopened and written up, in a process of its own. Linux only, for `/proc`.

use std::error::Error;
use std::fmt::Write;
use std::ops::ControlFlow;
use std::path::Path;
use std::{env, process};

use battle::Battle;
use brikscope_tests::usage::{self, timed};
use live::ScriptRunner;
use media::Request;
use rules::Settings;
use text::Document;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// Pieces and orders.
const SIZES: [(u32, u32); 3] = [(50, 500), (500, 500), (50, 5000)];
const ORDERS_A_TURN: u32 = 50;
/// Reopening is too quick to time once.
const REOPENINGS: u32 = 20;

fn main() -> Result<()> {
    if let [pieces, orders] = env::args().filter_map(|argument| argument.parse().ok()).collect::<Vec<u32>>()[..] {
        return measure(pieces, orders);
    }
    println!("{:>8}{:>8}{:>10}{:>10}{:>10}{:>8}", "pieces", "orders", "play", "reopen", "report", "MB");
    for (pieces, orders) in SIZES {
        let status =
            process::Command::new(env::current_exe()?).args([pieces, orders].map(|n| n.to_string())).status()?;
        status.success().then_some(()).ok_or("a run failed")?;
    }
    Ok(())
}

fn measure(pieces: u32, orders: u32) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let folder = scratch.path().join("battle");
    let ((), play) = timed(|| -> Result<()> {
        let mut battle = Battle::create(&folder, Settings::new("tome"), 1)?;
        let orders = Document::new("the orders", &script(pieces, orders)?);
        Ok(ScriptRunner::new(&mut battle, &mut |_, _| Ok(())).run(orders, Path::new(""))?)
    })?;
    let ((), reopen) =
        timed(|| -> Result<()> { Ok((0..REOPENINGS).try_for_each(|_| Battle::open(&folder).map(drop))?) })?;
    let request = Request { report: Some(scratch.path().join("report")), ..Request::default() };
    let (_, report) = timed(|| -> Result<_> {
        Ok(media::export(&Battle::read(&folder)?, &request, &mut |_, _| ControlFlow::Continue(()))?)
    })?;
    println!("{pieces:8}{orders:8}{play:>10.2?}{:>10.1?}{report:>10.2?}{:8.0}", reopen / REOPENINGS, usage::peak()?.0);
    Ok(())
}

/// Two armies in rows. Their troopers take turns to shuffle and to shoot, and every shot hits and does no harm.
fn script(pieces: u32, orders: u32) -> Result<String> {
    let mut script = "side Red\nside Blue\n".to_owned();
    for piece in 0..pieces {
        let (side, x, y) = (["Red", "Blue"][piece as usize % 2], 2 + piece % 44, 2 + piece / 44 * 2);
        writeln!(script, "spawn T{piece} as spaceman for {side} at {x},{y} with gyro-rifle")?;
    }
    script.push_str("start anyway\n");
    for order in 1..=orders {
        let (actor, target) = (order % pieces, (order + 7) % pieces);
        match order {
            _ if order.is_multiple_of(ORDERS_A_TURN) => writeln!(script, "end turn")?,
            _ if order.is_multiple_of(3) => writeln!(script, "T{actor} moves by 0,0.1 anyway")?,
            _ => writeln!(script, "T{actor} shoots T{target} anyway dice 6 1")?,
        }
    }
    Ok(script)
}
