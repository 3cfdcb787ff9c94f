//! Serves a battle to phones and watchers on the local network.
//!
//! ```text
//! pages ── taps ──▶ network thread ─▶ screens thread ── commands ─▶ the battle's owner
//!   ▲── views, pictures ──┘  ▲── HTML ──┘      ▲────────── snapshot ──┘
//!                            └── JPEG ── pictures thread
//! ```
//!
//! Each page's selection lives here, and is laid out by the code that serves the window. A page is sent HTML, and sends
//! back where it was tapped or which control was pressed. It asks for its next view when it has taken the last, so one
//! that stops reading has nothing queued for it.

mod addresses;
mod connections;
mod html;
mod limits;
mod links;
mod pictures;
mod protocol;
mod routes;
mod screens;
mod server;
mod uploads;

pub use addresses::local_addresses;
pub use links::Guest;
pub use server::{Error, Invitation, Server, TROUBLESHOOTING};
