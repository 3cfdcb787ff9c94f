//! Opening a battle to the network, and closing it again.

use std::io;
use std::net::{IpAddr, Ipv4Addr, SocketAddr, TcpListener};
use std::sync::{Arc, mpsc};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use live::Session;
use qrcode::{EcLevel, QrCode};
use selection::DisplayOptions;
use tokio::sync::oneshot;

use crate::links::{Guest, Links};
use crate::pictures::{self, Pictures};
use crate::routes::{self, LONGEST_WAIT, Site};
use crate::screens::{self, Message};
use crate::{connections, local_addresses};

/// The port that is tried first, so that one firewall rule serves every evening.
const USUAL_PORT: u16 = 7425;
/// An open page asks for its view again at least this often.
const LONGEST_SILENCE: Duration = LONGEST_WAIT.saturating_add(Duration::from_secs(3));

/// What to check when a phone cannot connect, the likeliest first.
pub const TROUBLESHOOTING: [&str; 4] = [
    "Put the phone on the same Wi-Fi as this computer, and switch off its mobile data and any VPN.",
    "A guest, hotel or campus network keeps devices apart. Join the main network, or put this computer on a phone's \
     hotspot.",
    "Allow brikscope through this computer's firewall. On Windows, set the Wi-Fi network to Private.",
    "If the phone asks whether its browser may find devices on the local network, allow it.",
];

/// The battle could not be opened to the network.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "the messages say what each is")]
pub enum Error {
    #[error("cannot listen on {address} ({cause}); give an address of this computer, and a free port or 0")]
    Listen { address: SocketAddr, cause: io::Error },
    #[error("cannot start serving the battle ({0}); close other programs and try again")]
    Start(#[from] io::Error),
}

/// The way in for one side, or for watchers.
pub struct Invitation {
    /// Whom it is for.
    pub guest: Guest,
    /// The side's name, or `Watchers`.
    pub name: String,
    /// The link, which ends in its secret.
    pub url: String,
    /// Whether a page has it open.
    pub is_connected: bool,
}

impl Invitation {
    /// The link as a QR code. One that is this short always fits.
    pub fn qr_code(&self) -> Option<QrCode> {
        QrCode::with_error_correction_level(&self.url, EcLevel::L).ok()
    }
}

/// A battle that is open to the local network. Dropping this closes the port, and ends every link for good.
pub struct Server {
    address: SocketAddr,
    site: Arc<Site>,
    /// Dropping these stops the network's thread and the pictures'.
    stops: Option<(oneshot::Sender<()>, mpsc::Sender<()>)>,
    threads: Vec<JoinHandle<()>>,
}

impl Server {
    /// Serves `session` at `address`; or with none, on every IPv4 interface at the usual port or else a free one.
    /// `options` are [the host's](Self::set_options).
    pub fn open(session: Arc<Session>, address: Option<SocketAddr>, options: DisplayOptions) -> Result<Self, Error> {
        let bind = |address: SocketAddr| TcpListener::bind(address).map_err(|cause| Error::Listen { address, cause });
        let everywhere = |port: u16| bind((Ipv4Addr::UNSPECIFIED, port).into());
        let listener = address.map_or_else(|| everywhere(USUAL_PORT).or_else(|_| everywhere(0)), bind)?;
        let address = listener.local_addr()?;
        listener.set_nonblocking(true)?;
        // Photographs are decoded one at a time, since each may take hundreds of megabytes.
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().max_blocking_threads(1).build()?;
        let listener = runtime.block_on(async { tokio::net::TcpListener::from_std(listener) })?;

        let (screens, messages) = mpsc::channel();
        let (links, pictures, has_host) = (Links::default(), Pictures::default(), false.into());
        let site = Arc::new(Site { session, links, pictures, screens, has_host });
        let ((stop_network, network_stopped), (stop_pictures, pictures_stopped)) =
            (oneshot::channel(), mpsc::channel());
        let mut server = Self { address, site, stops: Some((stop_network, stop_pictures)), threads: Vec::new() };
        server.spawn("screens", move |site| screens::run(&site, options, &messages))?;
        server.spawn("pictures", move |site| pictures::run(&site, &pictures_stopped))?;
        server.spawn("network", move |site| {
            runtime.block_on(connections::serve(listener, routes::router(site), network_stopped));
            runtime.shutdown_background();
        })?;
        Ok(server)
    }

    fn spawn(&mut self, name: &str, work: impl FnOnce(Arc<Site>) + Send + 'static) -> io::Result<()> {
        let site = Arc::clone(&self.site);
        self.threads.push(thread::Builder::new().name(name.to_owned()).spawn(move || work(site))?);
        Ok(())
    }

    /// The same, for a battle whose host can check the photographs of the table that seats send.
    #[must_use]
    pub fn with_host(self) -> Self {
        self.site.has_host.store(true, std::sync::atomic::Ordering::Relaxed);
        self
    }

    /// The port that it listens on.
    pub fn port(&self) -> u16 {
        self.address.port()
    }

    /// The addresses that it can be reached at, the likeliest first. There is at least one.
    pub fn addresses(&self) -> Vec<IpAddr> {
        if self.address.ip().is_unspecified() { local_addresses() } else { vec![self.address.ip()] }
    }

    /// The watchers' invitation and then each side's, with links to this computer at `host`.
    pub fn invitations(&self, host: IpAddr) -> Vec<Invitation> {
        let battle = self.site.session.snapshot();
        let seats = battle.game().sides().map(|(id, side)| (Guest::Seat(id), side.name.as_str()));
        let invite = |(guest, name): (Guest, &str)| {
            let link = self.site.links.of(guest);
            let url = format!("http://{}/{}", SocketAddr::new(host, self.port()), link.secret);
            let is_connected = link.last_heard().is_some_and(|then| then.elapsed() < LONGEST_SILENCE);
            Invitation { guest, name: name.to_owned(), url, is_connected }
        };
        [(Guest::Watcher, "Watchers")].into_iter().chain(seats).map(invite).collect()
    }

    /// Shuts out everyone who has the link for `guest`. Its next invitation has another.
    pub fn revoke(&self, guest: Guest) {
        self.site.links.revoke(guest);
    }

    /// Says how the host has the table shown. Pages follow the grid, hidden odds and whether the camera reads dice, and
    /// watchers the names too.
    pub fn set_options(&self, options: DisplayOptions) {
        self.site.screens.send(Message::Options(options)).ok();
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.stops = None;
        self.site.screens.send(Message::Close).ok();
        for thread in self.threads.drain(..) {
            // One that panicked has said so on standard error.
            thread.join().ok();
        }
    }
}
