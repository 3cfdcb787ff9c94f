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
use crate::protocol::{Automatic, Listed, Reply, Request};
use crate::{Fault, Locks};

/// A system's way to a camera's controls.
trait Controls {
    /// Switches to manual at the present level. Says whether the camera allowed it.
    fn hold(&mut self, automatic: Automatic) -> bool;
    /// Puts back what [`Self::hold`] found, if it is held.
    fn let_go(&mut self, automatic: Automatic);
    /// Halves a held exposure. Says whether the camera allowed it.
    fn darken(&mut self) -> bool;
}

pub(super) fn keep(camera: &Listed, requests: &Receiver<Request>, reply: Replier<'_>) -> Result<(), Fault> {
    let (mut controls, mut locks) = (controls(camera)?, Locks::default());
    reply(Reply::Locks(locks));
    for request in requests {
        match (request, &mut controls) {
            (Request::Hold, Some(controls)) => {
                let [focus, exposure, colour] = Automatic::ALL.map(|automatic| controls.hold(automatic));
                locks = Locks { is_tried: true, focus, exposure, colour, stops_darker: 0 };
            }
            (Request::Hold, None) => locks.is_tried = true,
            (Request::Darken, Some(controls)) => locks.stops_darker += u8::from(controls.darken()),
            (Request::LetGo(automatic), Some(controls)) => {
                controls.let_go(automatic);
                locks = match automatic {
                    Automatic::Focus => Locks { focus: false, ..locks },
                    Automatic::Exposure => Locks { exposure: false, stops_darker: 0, ..locks },
                    Automatic::Colour => Locks { colour: false, ..locks },
                };
            }
            _ => {}
        }
        reply(Reply::Locks(locks));
    }
    if let Some(controls) = &mut controls {
        Automatic::ALL.into_iter().for_each(|automatic| controls.let_go(automatic));
    }
    Ok(())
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
