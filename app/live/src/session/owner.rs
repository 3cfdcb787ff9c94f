//! The one thread that changes the battle. It alone waits for the log to reach the disk.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, TryRecvError};
use std::time::{Duration, Instant};

use battle::{Battle, Error};

use super::Shared;

/// How soon a log that could not be written is tried again.
const SAVE_RETRY: Duration = Duration::from_secs(2);

type Outcome = Result<(), Error>;
type Change = Box<dyn FnOnce(&mut Battle) -> Outcome + Send>;

/// What the owner is sent.
pub(super) enum Message {
    /// `is_awaited` says that a screen looks out for the reply, and must be woken even if nothing has changed.
    Change {
        change: Change,
        reply: mpsc::Sender<Outcome>,
        is_awaited: bool,
    },
    Close,
}

/// How a command came out, once it has been carried out and is on disk. The session's snapshot then has it too.
#[derive(Debug)]
pub struct Reply(Receiver<Outcome>);

impl Reply {
    /// The outcome, if it has come. It is given once.
    pub fn poll(&self) -> Option<Result<(), Error>> {
        match self.0.try_recv() {
            Ok(outcome) => Some(outcome),
            Err(TryRecvError::Empty) => None,
            Err(TryRecvError::Disconnected) => Some(Err(stopped())),
        }
    }

    /// Waits for the outcome, and so for the disk. It is not for a thread that draws or captures.
    pub fn wait(self) -> Result<(), Error> {
        self.0.recv().unwrap_or_else(|_| Err(stopped()))
    }
}

fn stopped() -> Error {
    Error::Invalid("the battle has stopped taking orders; close it and open it again".to_owned())
}

impl Shared {
    /// Has the owner make a change, after those that were sent before it.
    pub(super) fn change(&self, change: impl FnOnce(&mut Battle) -> Outcome + Send + 'static) -> Reply {
        self.ask(Box::new(change), false)
    }

    pub(super) fn ask(&self, change: Change, is_awaited: bool) -> Reply {
        let (reply, receiver) = mpsc::channel();
        // If the owner has gone, the message is dropped with its sender, and the reply says so.
        self.owner.send(Message::Change { change, reply, is_awaited }).ok();
        Reply(receiver)
    }
}

pub(super) fn run(shared: &Shared, mut battle: Battle, messages: &Receiver<Message>) {
    let mut last_retry = Instant::now();
    loop {
        let message = messages.recv_timeout(SAVE_RETRY);
        battle.advance_to(shared.now());
        if last_retry.elapsed() >= SAVE_RETRY {
            last_retry = Instant::now();
            battle.save();
        }
        let must_wake = match message {
            Ok(Message::Change { change, reply, is_awaited }) => {
                let outcome = change(&mut battle);
                let is_new = publish(shared, &mut battle);
                // The sender need not wait for the outcome.
                reply.send(outcome).ok();
                is_new || is_awaited
            }
            Err(RecvTimeoutError::Timeout) => publish(shared, &mut battle),
            Ok(Message::Close) | Err(RecvTimeoutError::Disconnected) => return,
        };
        if must_wake {
            (shared.wake)();
        }
    }
}

/// Replaces the snapshot, and says whether there is anything new to show.
fn publish(shared: &Shared, battle: &mut Battle) -> bool {
    let snapshot = Arc::new(battle.snapshot());
    let unsaved = battle.write_failure().map(ToString::to_string);
    let warning = battle.take_warnings().pop();
    let mut state = shared.state();
    let is_new = snapshot.revision() != state.battle.revision() || unsaved != state.health.unsaved || warning.is_some();
    let replaced = std::mem::replace(&mut state.battle, snapshot);
    state.health.unsaved = unsaved;
    if warning.is_some() {
        state.health.trouble = warning;
    }
    // Freeing an old copy of a long log takes a while, so the others have the state back first.
    drop(state);
    drop(replaced);
    is_new
}

#[cfg(test)]
mod tests {
    use battle::{Command, Home};
    use rules::Settings;

    use super::*;
    use crate::Session;

    #[test]
    fn while_the_owner_is_held_up_others_read_the_last_snapshot_and_commands_wait_in_order() {
        let folder = tempfile::tempdir().unwrap();
        let battle = Battle::create(folder.path(), Settings::new("freeplay"), 0).unwrap();
        let session = Session::new(battle, Home::at(folder.path().join("home")), || ());
        let (release, gate) = mpsc::channel::<()>();
        session.shared.change(move |_| gate.recv().map_err(|_| stopped()));

        let [pack_up, undo, star] =
            [Command::PackUp, Command::Undo, Command::Star].map(|command| session.send(command));
        assert!(pack_up.poll().is_none() && !session.snapshot().is_packed() && session.health().trouble.is_none());
        release.send(()).unwrap();
        star.wait().unwrap();
        assert!(matches!((pack_up.poll(), undo.poll()), (Some(Ok(())), Some(Err(_)))));
        assert!(session.snapshot().is_packed() && Battle::read(folder.path()).unwrap().stars().len() == 1);
    }
}
