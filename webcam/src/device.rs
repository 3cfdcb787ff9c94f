//! Finding webcams and telling them apart, without disturbing any.

mod usb;

use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use system::System;

use self::usb::UsbIdentity;
use crate::child::Child;
use crate::ffmpeg::{self, Input};
use crate::protocol::{Listed, Reply, Request};
use crate::{Error, Fault};

/// How long listing may take. macOS first asks the player whether to allow the camera.
const LISTING_PATIENCE: Duration = Duration::from_secs(if cfg!(target_os = "macos") { 120 } else { 20 });

/// Which webcam.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum CameraChoice {
    /// Whichever has this number now. Numbers change as cameras are plugged in.
    Index(u32),
    /// One particular camera, whatever its number.
    Id(CameraId),
}

impl CameraChoice {
    /// What to call it, with no serial number.
    pub fn name(&self) -> String {
        match self {
            Self::Index(_) => self.to_string(),
            Self::Id(id) => id.model().to_owned(),
        }
    }
}

impl fmt::Display for CameraChoice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Index(index) => write!(f, "camera:{index}"),
            Self::Id(id) => write!(f, "camera:{id}"),
        }
    }
}

/// What tells a webcam from all others: its model, with its serial number or else the socket it is plugged into.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct CameraId(String);

impl CameraId {
    fn new(model: &str, unique: &str) -> Self {
        Self(format!("{model} ({unique})").trim().to_owned())
    }

    /// The maker's name for the camera, which is all that a player needs to see.
    pub fn model(&self) -> &str {
        self.0.rsplit_once(" (").map_or(&self.0, |(model, _)| model)
    }
}

impl From<&str> for CameraId {
    fn from(written: &str) -> Self {
        Self(written.to_owned())
    }
}

impl fmt::Display for CameraId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A connected camera, or another video device.
#[derive(Clone, Debug)]
pub(crate) struct Device {
    pub(crate) index: u32,
    pub(crate) name: String,
    pub(crate) id: CameraId,
    /// Its other id: it has a short one when it is alone, and one with its socket beside a twin.
    other_id: Option<CameraId>,
    /// How nokhwa knows it, if it does.
    pub(crate) listed: Option<Listed>,
    /// How ffmpeg knows it, if it does.
    pub(crate) input: Option<Input>,
}

impl Device {
    /// Every video device, by number.
    pub(crate) fn all() -> Result<Vec<Self>, Error> {
        let listing = Child::ask(Request::List, LISTING_PATIENCE).and_then(|reply| match reply {
            Reply::Listed(listed) => Ok(listed),
            _ => Err(Fault::Crashed),
        });
        let devices = Self::merged(System::HERE, listing, ffmpeg::inputs);
        devices.map_err(|fault| Error { name: "the list of webcams".to_owned(), fault })
    }

    pub(crate) fn find(choice: &CameraChoice) -> Result<Self, Error> {
        let failure = |fault| Error { name: choice.name(), fault };
        let devices = Self::all().map_err(|error| failure(error.fault));
        let is_chosen = |device: &&Self| match choice {
            CameraChoice::Index(index) => device.index == *index,
            CameraChoice::Id(id) => device.id == *id || device.other_id.as_ref() == Some(id),
        };
        match (&devices.iter().flatten().filter(is_chosen).collect::<Vec<_>>()[..], choice) {
            ([device], _) => Ok((*device).clone()),
            ([_, _, ..], _) => Err(failure(Fault::Ambiguous)),
            // The list of devices may be closed to us while a device itself is not.
            ([], &CameraChoice::Index(index)) if usb::has_node(index) => {
                Ok(Self::from_nokhwa(Listed { index, name: "Camera".to_owned(), unique: String::new() }))
            }
            ([], _) => Err(devices.clone().err().unwrap_or_else(|| failure(Fault::Missing))),
        }
    }

    pub(crate) fn error(&self, fault: Fault) -> Error {
        Error { name: format!("camera:{} ({})", self.index, self.name), fault }
    }

    /// nokhwa's devices, and then those that only ffmpeg knows, such as virtual cameras and an iPhone.
    fn merged(
        system: System,
        listing: Result<Vec<Listed>, Fault>,
        inputs: impl FnOnce() -> Vec<Input>,
    ) -> Result<Vec<Self>, Fault> {
        if listing == Err(Fault::Forbidden) {
            return Err(Fault::Forbidden);
        }
        let mut devices: Vec<Self> = listing.iter().flatten().cloned().map(Self::from_nokhwa).collect();
        devices.sort_by_key(|device| device.index);
        for input in inputs() {
            let is_same = |device: &&mut Self| {
                device.input.is_none() && device.listed.as_ref().is_some_and(|listed| input.is(system, listed))
            };
            match devices.iter_mut().find(is_same) {
                Some(device) => device.input = Some(input),
                None => devices.push(Self::from_ffmpeg(devices.len() as u32, input)),
            }
        }
        let ids: Vec<CameraId> = devices.iter().map(|device| device.id.clone()).collect();
        for device in &mut devices {
            let has_twin = ids.iter().filter(|&id| *id == device.id).count() > 1;
            if let (true, Some(long)) = (has_twin, &mut device.other_id) {
                std::mem::swap(&mut device.id, long);
            }
        }
        match listing {
            Err(fault) if devices.is_empty() => Err(fault),
            _ => Ok(devices),
        }
    }

    fn from_nokhwa(listed: Listed) -> Self {
        let (index, name) = (listed.index, listed.name.trim().to_owned());
        let (unique, beside_a_twin) = match UsbIdentity::of(index) {
            _ if !listed.unique.is_empty() => (listed.unique.clone(), None),
            Some(UsbIdentity { alone, beside_a_twin }) => (alone, beside_a_twin),
            None => (format!("number {index}"), None),
        };
        let (id, other_id) = (CameraId::new(&name, &unique), beside_a_twin.map(|long| CameraId::new(&name, &long)));
        let input = listed.unique.is_empty().then(|| Input::video_node(index));
        Self { index, name, id, other_id, listed: Some(listed), input }
    }

    fn from_ffmpeg(index: u32, input: Input) -> Self {
        let name = input.name.clone();
        let other_id = Some(CameraId::new(&name, &input.argument));
        Self { index, id: CameraId::new(&name, "through ffmpeg"), name, other_id, listed: None, input: Some(input) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn input(name: &str, argument: &str) -> Input {
        Input { name: name.to_owned(), argument: argument.to_owned() }
    }

    #[test]
    fn twins_on_windows_keep_their_own_ffmpeg_inputs_and_a_virtual_camera_is_added() {
        let path = |socket, class| format!(r"\\?\usb#vid_1&pid_2#{socket}#{{{class}}}\global");
        let listed = |index, socket| Listed { index, name: "C920".to_owned(), unique: path(socket, "e5323777") };
        let shown = |socket| input("C920", &format!("video=@device_pnp_{}", path(socket, "65e8773d")));
        let inputs = vec![shown("6&b"), input("Virtual", "video=@device_sw_{1}"), shown("6&a")];
        let devices = Device::merged(System::Windows, Ok(vec![listed(0, "6&A"), listed(1, "6&B")]), || inputs).unwrap();
        assert_eq!([&devices[0].input, &devices[1].input], [&Some(shown("6&a")), &Some(shown("6&b"))]);
        assert_eq!((devices.len(), devices[2].index, devices[2].id.model()), (3, 2, "Virtual"));
        assert_eq!(devices[0].id.model(), "C920");
    }

    #[test]
    fn a_listing_that_fails_is_not_an_empty_one_and_ffmpeg_may_stand_in() {
        let phone = || vec![input("iPhone Camera", "0:none")];
        assert_eq!(Device::merged(System::Mac, Err(Fault::Crashed), Vec::new).unwrap_err(), Fault::Crashed);
        assert_eq!(Device::merged(System::Mac, Err(Fault::Forbidden), phone).unwrap_err(), Fault::Forbidden);
        assert_eq!(Device::merged(System::Mac, Err(Fault::Crashed), phone).unwrap()[0].name, "iPhone Camera");
        assert!(Device::merged(System::Mac, Ok(Vec::new()), Vec::new).unwrap().is_empty());
    }
}
