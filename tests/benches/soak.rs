//! An evening in a live session, by the wall clock: the sample clip on a loop is tracked and recorded while 5,000
//! orders are settled. It prints the memory in use as it goes, and how long the battle then takes to reopen.
//!
//! It takes an hour, or as many minutes as its argument says. Linux only, for `/proc`.

use std::error::Error;
use std::path::Path;
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use battle::{Battle, Command, Home, LOG_FILE, Rig, RigCamera};
use brikscope_tests::footage::{CLIP, convert};
use brikscope_tests::usage;
use live::Session;
use rules::{Action, Kind, Order, PieceId, verbs};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const ORDERS: u32 = 5000;
const ORDERS_A_TURN: u32 = 100;
const FRAMES_A_SECOND: u32 = 5;

fn main() -> Result<()> {
    let length = Duration::from_mins(env::args().find_map(|argument| argument.parse().ok()).unwrap_or(60));
    let scratch = tempfile::tempdir()?;
    let folder = scratch.path().join("battle");
    let session = start(&folder, length)?;
    let began = Instant::now();
    println!("{:>8}{:>8}{:>8}{:>8}", "minutes", "orders", "events", "MB");
    for count in 1..=ORDERS {
        thread::sleep((length * count / ORDERS).saturating_sub(began.elapsed()));
        give_order(&session, count)?;
        if count % (ORDERS / 10) == 0 {
            let events: usize = session.snapshot().history().map(|transaction| transaction.events.len()).sum();
            let minutes = began.elapsed().as_secs_f64() / 60.0;
            println!("{minutes:8.0}{count:8}{events:8}{:8.1}", usage::resident()?.0);
        }
    }
    session.health().trouble.map_or(Ok(()), Err)?;
    drop(session);

    let began = Instant::now();
    let reopened = Session::new(Battle::open(&folder)?, Home::at(folder.join("home")), || ());
    let (took, log_bytes) = (began.elapsed(), fs::metadata(folder.join(LOG_FILE))?.len());
    let footage = media::footage_length(&folder.join("footage/0001.mp4"))?;
    println!("{:.1} minutes of footage and a log of {:.1} MB", footage.as_secs_f64() / 60.0, log_bytes as f64 / 1e6);
    println!("{} transactions reopen in {took:.2?}", reopened.snapshot().history().count());
    Ok(())
}

/// The sample battle, recording its clip over and over for `length`.
fn start(folder: &Path, length: Duration) -> Result<Session> {
    let mut battle = live::sample(folder)?;
    let once = folder.join("once.mp4");
    convert("", CLIP, &format!("-r {FRAMES_A_SECOND} -preset veryfast -crf 18"), &once)?;
    convert("-stream_loop -1", once, &format!("-t {} -c copy", length.as_secs() + 10), &folder.join("loop.mp4"))?;
    let cameras = vec![RigCamera { source: "loop.mp4".to_owned(), ..RigCamera::default() }];
    battle.run(Command::SetRig(Rig { cameras, ..live::rig_for(&battle, None, None)? }))?;
    let home = Home::at(battle.folder().join("home"));
    let session = Session::new(battle, home, || ());
    session.set_recording(true);
    Ok(session)
}

/// A shot, or now and then the end of a turn. A shot that kills is undone, so that the battle lasts.
fn give_order(session: &Session, count: u32) -> Result<()> {
    let troopers = |battle: &Battle| -> Vec<PieceId> {
        let on_foot = battle.game().pieces().filter(|piece| piece.kind == Kind::Figure && piece.aboard.is_none());
        let on_foot = on_foot.filter(|piece| piece.placement.is_some());
        on_foot.filter(|piece| piece.is_alive()).map(|piece| piece.id).collect()
    };
    let before = troopers(&session.snapshot());
    let nth = |index: u32| before[index as usize % before.len()];
    let shot = Order::new(verbs::ATTACK).by(nth(count)).at(nth(count + 13));
    let order = if count.is_multiple_of(ORDERS_A_TURN) { Order::new(verbs::END_TURN) } else { shot };
    // A move that the camera saw may be waiting for an answer.
    session
        .send(Command::All(vec![Command::Finish, Command::Declare(Action::from(order).anyway()), Command::Finish]))
        .wait()?;
    let battle = session.snapshot();
    if troopers(&battle) != before || battle.game().pieces().any(|piece| !piece.is_alive()) {
        session.send(Command::Undo).wait()?;
    }
    Ok(())
}
