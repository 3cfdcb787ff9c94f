//! Why a webcam gives no frames, and the remedy on each system.

use serde::{Deserialize, Serialize};
use system::{System, ffmpeg};

/// How each system, nokhwa and ffmpeg word a fault. nokhwa passes errors on only as text.
const WORDINGS: [(Fault, &[&str]); 4] = [
    (
        Fault::Busy,
        &["(os error 16)", "resource busy", "0xC00D3704", "0xC00D3EA3", "Already in use", "Could not run graph"],
    ),
    (Fault::Forbidden, &["(os error 13)", "(os error 1)", "Permission denied", "0x80070005"]),
    (Fault::Unplugged, &["(os error 19)", "(os error 2)", "No such device", "0xC00D3EA2"]),
    (Fault::NoBandwidth, &["(os error 28)", "No space left"]),
];

/// Why a webcam cannot be used. It displays as the cause and the remedy.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{name} {}; {}", fault.cause(), fault.remedy(System::HERE))]
pub struct Error {
    /// The camera as the player knows it.
    pub name: String,
    /// What is wrong with it.
    pub fault: Fault,
}

/// What is wrong with a webcam.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Fault {
    /// It is not among the connected cameras.
    Missing,
    /// It has gone while in use.
    Unplugged,
    /// Two connected cameras answer to its name.
    Ambiguous,
    /// Another program has it.
    Busy,
    /// This program has it, as another of its sources.
    Taken,
    /// The system does not let this program use it.
    Forbidden,
    /// The mode needs more than its USB bus has left.
    NoBandwidth,
    /// It has no mode that can be read.
    NoModes,
    /// It does not have the mode that was asked for, as that was written.
    NoSuchMode(String),
    /// Only ffmpeg could reach it, and there is none.
    NeedsFfmpeg,
    /// Its frames are not what its mode says, in this way.
    BadFrames(String),
    /// Its driver sends nothing.
    Silent,
    /// Its driver has crashed.
    Crashed,
    /// Anything else, in the system's own words.
    Other(String),
}

impl Fault {
    /// The fault that a system's message tells of.
    pub(crate) fn worded(message: impl ToString) -> Self {
        let message = message.to_string();
        let known = WORDINGS.into_iter().find(|(_, wordings)| wordings.iter().any(|words| message.contains(words)));
        known.map_or(Self::Other(message), |(fault, _)| fault)
    }

    /// Whether no other mode or way to the camera would do better.
    pub(crate) fn is_final(&self) -> bool {
        matches!(self, Self::Unplugged | Self::Busy | Self::Forbidden)
    }

    /// Whether the fault lies in what the player named.
    pub fn is_input(&self) -> bool {
        matches!(self, Self::Missing | Self::Ambiguous | Self::Taken | Self::NoSuchMode(_))
    }

    pub(crate) fn cause(&self) -> String {
        match self {
            Self::Missing => "is not connected".to_owned(),
            Self::Unplugged => "has been unplugged".to_owned(),
            Self::Ambiguous => "now has a twin with the same serial number".to_owned(),
            Self::Busy => "is busy".to_owned(),
            Self::Taken => "is one of this battle's cameras already".to_owned(),
            Self::Forbidden => "is not allowed by this computer's settings".to_owned(),
            Self::NoBandwidth => "needs more than its USB connection has left".to_owned(),
            Self::NoModes => "offers no kind of picture that brikscope reads".to_owned(),
            Self::NoSuchMode(choice) => format!("has no mode {choice}"),
            Self::NeedsFfmpeg => "can be read only through the ffmpeg program".to_owned(),
            Self::BadFrames(mismatch) => format!("sends frames that do not fit its mode, {mismatch}"),
            Self::Silent => "has stopped sending pictures".to_owned(),
            Self::Crashed => "has a driver that crashed".to_owned(),
            Self::Other(words) => format!("cannot be used ({words})"),
        }
    }

    pub(crate) fn remedy(&self, system: System) -> String {
        let remedy = match (self, system) {
            (Self::NeedsFfmpeg, _) => return ffmpeg::how_to_install(),
            (Self::Missing, System::Linux) => "plug it in, or choose another camera",
            (Self::Missing, System::Mac) => "plug it in, or open the MacBook's lid, or choose another camera",
            (Self::Missing, System::Windows) => {
                "plug it in, or press the laptop's camera key, or choose another camera"
            }
            (Self::Unplugged, _) => "plug it in again, and check its cable",
            (Self::Ambiguous, _) => "choose it again, and it will be known by its USB socket",
            (Self::Busy, System::Linux) => "close the program that is using it, which `fuser -v /dev/video*` names",
            (Self::Busy, System::Mac) => "close the program that is using it, such as FaceTime, Zoom or Photo Booth",
            (Self::Busy, System::Windows) => {
                "close the program that is using it, such as Teams or Discord, and look for it beside the clock too"
            }
            (Self::Taken, _) => "choose each camera once",
            (Self::Forbidden, System::Linux) => "run `sudo usermod -aG video $USER` and log in again",
            (Self::Forbidden, System::Mac) => {
                "in System Settings > Privacy & Security > Camera, switch on brikscope, or the terminal that started it"
            }
            (Self::Forbidden, System::Windows) => {
                "in Settings > Privacy & security > Camera, switch on \"Let desktop apps access your camera\""
            }
            (Self::NoBandwidth, _) => "give it a socket of its own, with no hub, or choose a smaller mode",
            (Self::NoModes, _) => "use another camera, or a phone",
            (Self::NoSuchMode(_), _) => "choose one that set-up or `brikscope cameras` lists",
            (Self::BadFrames(_), _) => "try another mode, socket or camera",
            (Self::Silent | Self::Crashed, _) => "if it does not come back, unplug it and plug it in again",
            (Self::Other(_), _) => "close other programs that use it, or plug it in again",
        };
        remedy.to_owned()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn busy_and_forbidden_are_told_apart_in_each_systems_words() {
        for (message, fault) in [
            ("Could not open device stream: Device or resource busy (os error 16)", Fault::Busy),
            ("Could not capture frame: no hardware resources (0xC00D3704)", Fault::Busy),
            ("Could not initialize AVFoundation: Already in use", Fault::Busy),
            ("Could not open device 0: Access is denied. (0x80070005)", Fault::Forbidden),
            ("Permission denied (os error 13)", Fault::Forbidden),
            ("Broken pipe (os error 32)", Fault::Other("Broken pipe (os error 32)".to_owned())),
        ] {
            assert_eq!(Fault::worded(message), fault);
        }
    }

    #[test]
    fn each_system_has_its_own_remedies() {
        for fault in [Fault::Busy, Fault::Forbidden, Fault::Missing] {
            let [linux, mac, windows] = [System::Linux, System::Mac, System::Windows].map(|it| fault.remedy(it));
            assert!(linux != mac && mac != windows && windows != linux, "{fault:?}");
        }
    }
}
