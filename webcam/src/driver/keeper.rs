//! A camera's keeper: switches its controls, and leaves it as it was found.
//!
//! A camera keeps its settings for the next program. The keeper is a process apart from the one that streams, so it
//! puts them back even when that has crashed or the game has been killed.

#[cfg(target_os = "linux")]
mod linux;
#[cfg(windows)]
mod windows;

use std::sync::mpsc::Receiver;

use super::Replier;
use crate::protocol::{Automatic, Change, Listed, Reply, Request, Setting};
use crate::{Fault, Locks};

/// A system's way to a camera's controls.
trait Controls {
    /// Switches to manual at the present level. Returns what it has changed, in order; nothing if it was refused.
    fn hold(&mut self, automatic: Automatic) -> Vec<Setting>;
    /// Undoes one change.
    fn put_back(&mut self, change: Change);
    /// Halves a held exposure. Says whether the camera allowed it.
    fn darken(&mut self) -> bool;
}

/// Dropping it puts everything back.
struct Keeper {
    controls: Option<Box<dyn Controls>>,
    changes: Vec<Change>,
    is_tried: bool,
    stops_darker: u8,
}

pub(super) fn keep(
    camera: &Listed,
    left_over: Vec<Change>,
    requests: &Receiver<Request>,
    reply: Replier<'_>,
) -> Result<(), Fault> {
    let mut keeper = Keeper { controls: controls(camera)?, changes: left_over, is_tried: false, stops_darker: 0 };
    Automatic::ALL.into_iter().for_each(|automatic| keeper.let_go(automatic));
    reply(keeper.state());
    for request in requests {
        match request {
            Request::Hold => keeper.hold(),
            Request::Darken => keeper.stops_darker += u8::from(keeper.controls.as_mut().is_some_and(|it| it.darken())),
            Request::LetGo(automatic) => keeper.let_go(automatic),
            Request::List | Request::Modes(_) | Request::Stream(..) | Request::Keep(..) => {}
        }
        reply(keeper.state());
    }
    Ok(())
}

impl Keeper {
    fn hold(&mut self) {
        self.is_tried = true;
        let Some(controls) = &mut self.controls else { return };
        for holds in Automatic::ALL {
            self.changes.extend(controls.hold(holds).into_iter().map(|found| Change { holds, found }));
        }
    }

    /// In reverse, since a level can be set only while its switch is on manual.
    fn let_go(&mut self, automatic: Automatic) {
        let Some(controls) = &mut self.controls else { return };
        self.changes.iter().rev().filter(|change| change.holds == automatic).for_each(|&it| controls.put_back(it));
        self.changes.retain(|change| change.holds != automatic);
        if automatic == Automatic::Exposure {
            self.stops_darker = 0;
        }
    }

    fn state(&self) -> Reply {
        let [focus, exposure, colour] = Automatic::ALL.map(|it| self.changes.iter().any(|change| change.holds == it));
        let locks = Locks { is_tried: self.is_tried, focus, exposure, colour, stops_darker: self.stops_darker };
        Reply::Kept(locks, self.changes.clone())
    }
}

impl Drop for Keeper {
    fn drop(&mut self) {
        Automatic::ALL.into_iter().for_each(|automatic| self.let_go(automatic));
    }
}

#[cfg(target_os = "linux")]
fn controls(camera: &Listed) -> Result<Option<Box<dyn Controls>>, Fault> {
    Ok(Some(Box::new(linux::V4l2Controls::open(camera)?)))
}

#[cfg(windows)]
fn controls(camera: &Listed) -> Result<Option<Box<dyn Controls>>, Fault> {
    Ok(Some(Box::new(windows::WindowsControls::new(camera))))
}

/// nokhwa's controls send messages that only iOS has, and macOS would abort.
#[cfg(not(any(target_os = "linux", windows)))]
fn controls(_: &Listed) -> Result<Option<Box<dyn Controls>>, Fault> {
    Ok(None)
}
