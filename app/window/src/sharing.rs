//! The other screens on the open battle: phones on the local network, and the watcher's window.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::{Duration, Instant};

use live::Session;
use selection::DisplayOptions;
use server::{Guest, Invitation, Server};

/// What is shared. At first nothing is, and no port is open.
#[derive(Default)]
pub(crate) struct Sharing {
    pub(crate) has_watch_window: bool,
    /// How the host has the table shown, which the other screens follow.
    options: DisplayOptions,
    invite: Option<Invite>,
}

/// A battle that is open to the network.
pub(crate) struct Invite {
    server: Server,
    /// This computer's addresses, and the one of them that the links have.
    pub(crate) addresses: Vec<IpAddr>,
    pub(crate) host: IpAddr,
    since: Instant,
}

/// What the host can do about it.
#[derive(Clone, Copy)]
pub(crate) enum InviteChange {
    /// Opens the battle to the network, unless it is open, and looks at this computer's addresses again.
    Open,
    UseAddress(IpAddr),
    Revoke(Guest),
    Close,
}

impl Invite {
    /// The watchers' invitation, and then each side's.
    pub(crate) fn invitations(&self) -> Vec<Invitation> {
        self.server.invitations(self.host)
    }

    pub(crate) fn port(&self) -> u16 {
        self.server.port()
    }

    pub(crate) fn age(&self) -> Duration {
        self.since.elapsed()
    }
}

impl Sharing {
    pub(crate) fn invite(&self) -> Option<&Invite> {
        self.invite.as_ref()
    }

    pub(crate) fn options(&self) -> DisplayOptions {
        self.options
    }

    pub(crate) fn set_options(&mut self, options: DisplayOptions) {
        if std::mem::replace(&mut self.options, options) != options
            && let Some(invite) = &self.invite
        {
            invite.server.set_options(options);
        }
    }

    pub(crate) fn change(&mut self, change: InviteChange, session: &Arc<Session>) -> Result<(), server::Error> {
        match (change, &mut self.invite) {
            (InviteChange::Open, None) => {
                let server = Server::open(Arc::clone(session), None, self.options)?.with_host();
                let addresses = server.addresses();
                self.invite = Some(Invite { server, host: addresses[0], addresses, since: Instant::now() });
            }
            (InviteChange::Open, Some(invite)) => {
                invite.addresses = invite.server.addresses();
                if !invite.addresses.contains(&invite.host) {
                    invite.host = invite.addresses[0];
                }
            }
            (InviteChange::UseAddress(host), Some(invite)) => invite.host = host,
            (InviteChange::Revoke(guest), Some(invite)) => invite.server.revoke(guest),
            (InviteChange::Close, _) | (_, None) => self.invite = None,
        }
        Ok(())
    }
}
