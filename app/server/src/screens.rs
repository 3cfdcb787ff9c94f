//! The thread that keeps every page's screen, carries out what seats do, and lays out the views that pages wait for.

mod seat;
mod table;
mod watcher;

use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use axum::body::Bytes;
use battle::Battle;
use live::Session;
use media::Painter;
use selection::{CameraStatus, DisplayOptions};
use tokio::sync::{oneshot, watch};

use self::seat::Seat;
use self::watcher::Watcher;
use crate::limits::MOST_SCREENS_A_SEAT;
use crate::links::{Guest, Link};
use crate::pictures::Scenery;
use crate::protocol::{Act, Outcome, ScreenId, View};
use crate::routes::Site;

/// How often the battle is looked at for what the host and the camera have done.
const TICK: Duration = Duration::from_millis(20);
/// What is no part of the story, such as a figure in someone's hand, is laid out no more often than this.
const LEISURE: Duration = Duration::from_millis(400);

pub(crate) enum Message {
    /// A page wants its screen's views.
    Listen {
        link: Arc<Link>,
        screen: ScreenId,
        reply: oneshot::Sender<watch::Receiver<Published>>,
    },
    Act {
        link: Arc<Link>,
        act: Act,
        reply: oneshot::Sender<Outcome>,
    },
    Options(DisplayOptions),
    Close,
}

/// A view as JSON. All the pages that show it share its bytes.
#[derive(Default)]
pub(crate) struct Published {
    /// No two views have the same, and none has 0.
    pub(crate) number: u64,
    pub(crate) json: Bytes,
}

/// What every screen is worked out from.
struct Context<'a> {
    session: &'a Session,
    battle: Arc<Battle>,
    camera: CameraStatus,
    scenery: Scenery,
    has_host: bool,
    /// The host's.
    options: DisplayOptions,
    /// It measures text.
    painter: Painter,
    opened: Instant,
}

impl Context<'_> {
    fn look_again(&mut self, site: &Site) {
        self.battle = self.session.snapshot();
        self.has_host = site.has_host.load(std::sync::atomic::Ordering::Relaxed);
        self.scenery = site.pictures.scenery();
        let has_table = self.scenery.camera.is_some();
        let is_live = self.session.health().is_live();
        self.camera = CameraStatus { has_picture: has_table, has_table, is_live, ..CameraStatus::default() };
    }
}

/// The newest view of one screen, and whoever waits for the next.
#[derive(Default)]
struct Channel {
    pages: watch::Sender<Published>,
    last: Option<View>,
}

impl Channel {
    fn has_listeners(&self) -> bool {
        self.pages.receiver_count() > 0
    }

    fn publish(&mut self, view: Option<View>, count: &mut u64) {
        let Some(view) = view.filter(|view| self.last.as_ref() != Some(view)) else { return };
        if let Ok(json) = serde_json::to_vec(&view) {
            *count += 1;
            self.pages.send_replace(Published { number: *count, json: json.into() });
            self.last = Some(view);
        }
    }
}

struct SeatEntry {
    link: Arc<Link>,
    id: ScreenId,
    seat: Seat,
    channel: Channel,
    last_heard: Instant,
}

struct Screens<'a> {
    context: Context<'a>,
    seats: Vec<SeatEntry>,
    /// The wide one and the tall one.
    watchers: [(Watcher, Channel); 2],
    views_made: u64,
}

pub(crate) fn run(site: &Site, options: DisplayOptions, messages: &Receiver<Message>) {
    let context = Context {
        session: &site.session,
        battle: site.session.snapshot(),
        camera: CameraStatus::default(),
        scenery: Scenery::default(),
        has_host: false,
        options,
        painter: Painter::default(),
        opened: Instant::now(),
    };
    let watchers = Watcher::SIZES.map(|size| (Watcher::new(size, &context), Channel::default()));
    let mut screens = Screens { context, seats: Vec::new(), watchers, views_made: 0 };
    let mut last_round = (Instant::now(), screens.context.battle.story_version());
    loop {
        let message = messages.recv_timeout(TICK);
        screens.context.look_again(site);
        match message {
            Ok(Message::Listen { link, screen, reply }) => _ = reply.send(screens.listen(link, screen)),
            Ok(Message::Act { link, act, reply }) => _ = reply.send(screens.act(link, act)),
            Ok(Message::Options(options)) => screens.context.options = options,
            Err(RecvTimeoutError::Timeout) => {}
            Ok(Message::Close) | Err(RecvTimeoutError::Disconnected) => return,
        }
        let story = screens.context.battle.story_version();
        if story != last_round.1 || last_round.0.elapsed() >= LEISURE {
            screens.refresh_all();
            last_round = (Instant::now(), story);
        }
    }
}

impl Screens<'_> {
    fn listen(&mut self, link: Arc<Link>, id: ScreenId) -> watch::Receiver<Published> {
        let story = self.context.battle.story_version();
        // A page that is back at once with its last view leaves the next to the round.
        let is_behind = |channel: &Channel, last_heard: Instant| {
            channel.last.as_ref().is_none_or(|view| view.story != story) || last_heard.elapsed() >= LEISURE
        };
        let Guest::Seat(side) = link.guest else {
            let (watcher, channel) = &mut self.watchers[usize::from(id.0 != 0)];
            if is_behind(channel, watcher.last_updated) {
                channel.publish(watcher.view(&self.context), &mut self.views_made);
            }
            return channel.pages.subscribe();
        };
        let entry = seat_of(&mut self.seats, link, id, || Seat::new(side, &self.context));
        if is_behind(&entry.channel, entry.seat.last_updated) {
            entry.channel.publish(entry.seat.view(&mut self.context), &mut self.views_made);
        }
        entry.channel.pages.subscribe()
    }

    fn act(&mut self, link: Arc<Link>, act: Act) -> Outcome {
        let (Guest::Seat(side), false) = (link.guest, link.is_revoked()) else { return Outcome::no_such_link() };
        let entry = seat_of(&mut self.seats, link, act.screen, || Seat::new(side, &self.context));
        // Its controls are then those of the battle as it stands.
        entry.channel.publish(entry.seat.view(&mut self.context), &mut self.views_made);
        let outcome = entry.seat.act(act, &mut self.context);
        entry.channel.publish(entry.seat.view(&mut self.context), &mut self.views_made);
        outcome
    }

    fn refresh_all(&mut self) {
        self.seats.retain(|entry| !entry.link.is_revoked());
        for (watcher, channel) in self.watchers.iter_mut().filter(|(_, channel)| channel.has_listeners()) {
            channel.publish(watcher.view(&self.context), &mut self.views_made);
        }
        for entry in self.seats.iter_mut().filter(|entry| entry.channel.has_listeners()) {
            entry.channel.publish(entry.seat.view(&mut self.context), &mut self.views_made);
        }
    }
}

/// The screen of a seat's page, which is made if it is new.
fn seat_of(seats: &mut Vec<SeatEntry>, link: Arc<Link>, id: ScreenId, new: impl FnOnce() -> Seat) -> &mut SeatEntry {
    let own: Vec<usize> = (0..seats.len()).filter(|&index| Arc::ptr_eq(&seats[index].link, &link)).collect();
    if let Some(&index) = own.iter().find(|&&index| seats[index].id == id) {
        seats[index].last_heard = Instant::now();
        return &mut seats[index];
    }
    if own.len() >= MOST_SCREENS_A_SEAT
        && let Some(&quietest) = own.iter().min_by_key(|&&index| seats[index].last_heard)
    {
        seats.remove(quietest);
    }
    seats.push_mut(SeatEntry { link, id, seat: new(), channel: Channel::default(), last_heard: Instant::now() })
}
