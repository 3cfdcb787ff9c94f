//! Six seats and twenty watchers on 200 tagged pieces, tracked from 1080p video: how soon an order is on every page,
//! what the pages cost the tracker, and what clients that stop reading cost anyone.
//!
//! The pages are stand-ins on the loopback, which ask for views and pictures as often as real ones, and share the
//! computer's cores. Tracking's peer is the same session with no page open, before and after. It fails if a budget is
//! missed. Linux only, for `/proc`.

use std::error::Error;
use std::io::Write;
use std::net::{Ipv4Addr, SocketAddr, TcpStream};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use battle::{Home, Whereabouts};
use brikscope_tests::page::Page;
use brikscope_tests::{crowd, usage};
use live::Session;
use selection::DisplayOptions;
use server::{Guest, Invitation, Server};
use tracing::span::{Attributes, Id};
use tracing::{Metadata, Subscriber};
use tracing_subscriber::layer::{Context, Layer, SubscriberExt};
use tracing_subscriber::registry::LookupSpan;

type Result<T> = std::result::Result<T, Box<dyn Error + Send + Sync>>;

const ORDER_BUDGET: Duration = Duration::from_millis(200);
const SLOWING_BUDGET: f64 = 0.2;
const SIDES: [u16; 6] = [34, 34, 33, 33, 33, 33];
const WATCHERS: usize = 20;
const STALLED: usize = 20;
const ORDERS: usize = 24;
/// Several times the pace of a real game.
const BETWEEN_ORDERS: Duration = Duration::from_secs(1);

fn main() -> Result<()> {
    let frames = FrameTimes::default();
    tracing::subscriber::set_global_default(tracing_subscriber::registry().with(frames.clone()))?;
    let folder = tempfile::tempdir()?;
    let session = Arc::new(start(folder.path()).map_err(|why| why.to_string())?);
    let alone = || {
        frames.take();
        thread::sleep(BETWEEN_ORDERS * ORDERS as u32 / 2);
        frames.take()
    };
    let before = alone();
    let loopback = SocketAddr::from((Ipv4Addr::LOCALHOST, 0));
    let server = Server::open(Arc::clone(&session), Some(loopback), DisplayOptions::default())?;
    let (invitations, address) = (server.invitations(loopback.ip()), SocketAddr::new(loopback.ip(), server.port()));
    let (is_over, (heard, arrivals)) = (AtomicBool::new(false), mpsc::channel());
    let (slowest, served) = thread::scope(|scope| {
        let watchers = std::iter::repeat_n(&invitations[0], WATCHERS);
        for (index, invitation) in (0..).zip(invitations[1..].iter().chain(watchers)) {
            let (heard, is_over) = (heard.clone(), &is_over);
            scope.spawn(move || follow_views(invitation, index, &heard));
            scope.spawn(move || follow_pictures(invitation, is_over));
        }
        let measured = (|| -> Result<_> {
            thread::sleep(Duration::from_secs(3));
            frames.take();
            let slowest = play("every page reading", &session, &invitations, &arrivals)?;
            let (served, memory) = (frames.take(), usage::resident()?.0);
            let stalled = (0..STALLED).map(|_| stall(address, &invitations[0])).collect::<Result<Vec<_>>>()?;
            let with_stalled = play("20 more not reading", &session, &invitations, &arrivals)?;
            let then = usage::resident()?.0;
            play("the same again", &session, &invitations, &arrivals)?;
            println!("MB resident after each: {memory:.0}, {then:.0}, {:.0}", usage::resident()?.0);
            drop(stalled);
            Ok((slowest.max(with_stalled), served))
        })();
        is_over.store(true, Ordering::Relaxed);
        drop(server);
        measured
    })?;
    let after = alone();
    for (name, (rate, time)) in [("no page, before", before), ("26 pages", served), ("no page, after", after)] {
        println!("tracking, {name}: {rate:.1} frames a second, {time:.2?} for each");
    }
    let slowing = 1.0 - served.0 / before.0.midpoint(after.0);
    let stretch = served.1.div_duration_f64((before.1 + after.1) / 2);
    println!("{:.0}% fewer frames are tracked, and each takes {stretch:.2} times as long", slowing * 100.0);
    if slowest > ORDER_BUDGET || slowing > SLOWING_BUDGET {
        return Err(format!("over the budget of {ORDER_BUDGET:?} an order or {SLOWING_BUDGET} of the frames").into());
    }
    Ok(())
}

fn start(folder: &std::path::Path) -> std::result::Result<Session, Box<dyn Error>> {
    let (picture, video) = (folder.join("table.png"), folder.join("table.mp4"));
    crowd::scene().render().rgba().save(&picture)?;
    crowd::film(&picture, 4, &video)?;
    let session = Session::new(crowd::battle(&folder.join("battle"), &video, &SIDES)?, Home::at(folder), || ());
    thread::sleep(Duration::from_secs(6));
    let battle = session.snapshot();
    let seen = battle.game().pieces().filter(|piece| battle.whereabouts(piece.id) == Whereabouts::Seen).count();
    if seen == usize::from(crowd::PIECES) { Ok(session) } else { Err(format!("only {seen} pieces are seen").into()) }
}

/// The story version of a view, when it came, and its length in bytes.
type Arrival = (u32, u64, Instant, usize);

fn follow_views(invitation: &Invitation, index: u32, heard: &mpsc::Sender<Arrival>) {
    // Every other watcher holds its phone upright.
    let mut page = Page::new(&invitation.url, index % 2);
    while let Ok(bytes) = page.next_view() {
        heard.send((index, page.view["story"].as_u64().unwrap_or_default(), Instant::now(), bytes)).ok();
    }
}

fn follow_pictures(invitation: &Invitation, is_over: &AtomicBool) {
    let (page, mut after) = (Page::new(&invitation.url, 0), 0);
    while !is_over.load(Ordering::Relaxed) {
        after = page.get(&format!("/picture?after={after}")).ok().and_then(|answer| answer.number).unwrap_or(after);
        thread::sleep(Duration::from_millis(if invitation.guest == Guest::Watcher { 100 } else { 400 }));
    }
}

/// A client that asks for far more than the system will buffer, and reads none of it.
fn stall(address: SocketAddr, invitation: &Invitation) -> Result<TcpStream> {
    let (mut stream, secret) = (TcpStream::connect(address)?, invitation.url.rsplit('/').next().unwrap_or_default());
    stream
        .write_all(format!("GET /{secret}/view?screen=0&after=0 HTTP/1.1\r\nHost: x\r\n\r\n").repeat(40).as_bytes())?;
    stream.write_all(format!("GET /{secret}/files/bold.otf HTTP/1.1\r\nHost: x\r\n\r\n").repeat(40).as_bytes())?;
    Ok(stream)
}

/// Has each side in turn fire a volley and end its turn, and gives the longest that any order took to reach all pages.
fn play(
    name: &str,
    session: &Session,
    invitations: &[Invitation],
    arrivals: &mpsc::Receiver<Arrival>,
) -> Result<Duration> {
    let (mut times, mut largest) = (Vec::new(), 0);
    for order in 0..ORDERS {
        let side = session.snapshot().game().turn().side.ok_or("it is nobody's turn")?;
        let mut page = Page::new(&invitations[usize::from(side.0) + 1].url, u32::from(side.0) % 2);
        page.next_view()?;
        let steps: &[&str] = if order % 2 == 0 { &["to act", "%", "Roll for me"] } else { &["End turn"] };
        let (last, first) = steps.split_last().ok_or("no steps")?;
        for words in first {
            page.press(words)?;
            page.next_view()?;
        }
        thread::sleep(BETWEEN_ORDERS);
        let (began, answer) = (Instant::now(), page.press(last)?);
        if answer.status != 200 {
            return Err(answer.text().into());
        }
        let (story, mut shown) = (session.snapshot().story_version().0, [None; SIDES.len() + WATCHERS]);
        while shown.contains(&None) {
            let (index, seen, at, bytes) = arrivals.recv_timeout(Duration::from_secs(20))?;
            largest = largest.max(bytes);
            if seen == story {
                shown[index as usize].get_or_insert(at);
            }
        }
        times.extend(shown.into_iter().flatten().max().map(|last| last - began));
    }
    times.sort();
    let (median, slowest) = (times[times.len() / 2], times[times.len() - 1]);
    println!(
        "{name}: an order is on all 26 pages in {median:.0?}, at worst {slowest:.0?}; views of up to {} kB",
        largest / 1000
    );
    Ok(slowest)
}

/// The wall time of each frame that is tracked, from the tracker's outermost span.
#[derive(Clone)]
struct FrameTimes(Arc<Mutex<(Instant, Vec<Duration>)>>);

impl Default for FrameTimes {
    fn default() -> Self {
        Self(Arc::new(Mutex::new((Instant::now(), Vec::new()))))
    }
}

impl FrameTimes {
    /// The frames a second and their mean time, since this was last asked.
    fn take(&self) -> (f64, Duration) {
        let fresh = (Instant::now(), Vec::new());
        let (since, times) = std::mem::replace(&mut *self.0.lock().unwrap_or_else(PoisonError::into_inner), fresh);
        (times.len() as f64 / since.elapsed().as_secs_f64(), times.iter().sum::<Duration>() / times.len().max(1) as u32)
    }
}

impl<S: Subscriber + for<'a> LookupSpan<'a>> Layer<S> for FrameTimes {
    fn enabled(&self, metadata: &Metadata<'_>, _: Context<'_, S>) -> bool {
        metadata.is_span() && metadata.name() == "track frame"
    }

    fn on_new_span(&self, _: &Attributes<'_>, id: &Id, context: Context<'_, S>) {
        context.span(id).inspect(|span| span.extensions_mut().insert(Instant::now()));
    }

    fn on_close(&self, id: Id, context: Context<'_, S>) {
        let spent = context.span(&id).and_then(|span| span.extensions().get().map(Instant::elapsed));
        self.0.lock().unwrap_or_else(PoisonError::into_inner).1.extend(spent);
    }
}
