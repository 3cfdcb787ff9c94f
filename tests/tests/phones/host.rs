//! A battle that is open to the loopback.

use std::net::{Ipv4Addr, SocketAddr};
use std::sync::Arc;
use std::time::{Duration, Instant};

use battle::{Battle, Home};
use brikscope_tests::page::Page;
use live::{ScriptRunner, Session};
use rules::{Event, Settings, SideId};
use selection::DisplayOptions;
use server::{Guest, Server};
use tempfile::TempDir;

pub(crate) const RED: Guest = Guest::Seat(SideId(0));
pub(crate) const BLUE: Guest = Guest::Seat(SideId(1));

/// Red's first turn. Ann has a rifle, Gus a grenade, and Blue's three stand well apart.
pub(crate) const SKIRMISH: &str = "
    side Red
    side Blue
    spawn Ann for Red with gyro-rifle at 20,14
    spawn Gus for Red with hefty-grenade at 30,16
    spawn Bob for Blue with gyro-rifle at 20,22
    spawn Cy for Blue with gyro-rifle at 30,21
    spawn Di for Blue at 44,32
    initiative dice 6 1
    start anyway
";

pub(crate) struct Host {
    pub(crate) server: Server,
    pub(crate) session: Arc<Session>,
    pub(crate) folder: TempDir,
}

impl Host {
    /// Serves the battle that these `orders` set up.
    pub(crate) fn after(orders: &str) -> Self {
        let folder = TempDir::new().unwrap();
        let mut battle = Battle::create(&folder.path().join("battle"), Settings::new("tome"), 7).unwrap();
        let mut deaf = |_: &Battle, _: live::RunEvent<'_>| Ok(());
        let mut runner = ScriptRunner::new(&mut battle, &mut deaf);
        runner.run(text::Document::new("the test's orders", orders), folder.path()).unwrap();
        runner.finish().unwrap();
        let session = Arc::new(Session::new(battle, Home::at(folder.path().join("home")), || ()));
        let loopback = SocketAddr::from((Ipv4Addr::LOCALHOST, 0));
        let server = Server::open(Arc::clone(&session), Some(loopback), DisplayOptions::default()).unwrap().with_host();
        Self { server, session, folder }
    }

    pub(crate) fn address(&self) -> SocketAddr {
        (Ipv4Addr::LOCALHOST, self.server.port()).into()
    }

    pub(crate) fn url(&self, guest: Guest) -> String {
        self.server.invitations(self.address().ip()).into_iter().find(|it| it.guest == guest).unwrap().url
    }

    /// A stand-in for a page, with its first view.
    pub(crate) fn page(&self, guest: Guest) -> Page {
        let mut page = Page::new(&self.url(guest), rand::random());
        page.next_view().unwrap();
        page
    }

    /// The battle as it is on disk.
    pub(crate) fn battle(&self) -> Battle {
        Battle::read(&self.folder.path().join("battle")).unwrap()
    }

    pub(crate) fn count(&self, is_wanted: fn(&Event) -> bool) -> usize {
        self.battle().history().flat_map(|line| &line.events).filter(|event| is_wanted(event)).count()
    }

    #[cfg(target_os = "linux")]
    pub(crate) fn is_alive(&self, name: &str) -> bool {
        self.battle().game().pieces().find(|piece| piece.name == name).unwrap().is_alive()
    }
}

/// Tries until there is something. `failure` says what there was instead.
#[track_caller]
pub(crate) fn eventually<T>(mut attempt: impl FnMut() -> Option<T>, failure: impl FnOnce() -> String) -> T {
    let began = Instant::now();
    while began.elapsed() < Duration::from_mins(1) {
        if let Some(found) = attempt() {
            return found;
        }
        std::thread::sleep(Duration::from_millis(40));
    }
    panic!("{}", failure());
}
