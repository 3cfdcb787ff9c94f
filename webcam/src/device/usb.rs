//! What Linux knows of a video device's place on the USB bus. Other systems have none of these files.

use std::{fs, io};

/// What tells a USB camera from the others of its model.
pub(super) struct UsbIdentity {
    /// Its serial number or else its socket, and which of its channels this is.
    pub(super) alone: String,
    /// The same with the socket too, since some makers give every camera one serial number.
    pub(super) beside_a_twin: Option<String>,
}

impl UsbIdentity {
    pub(super) fn of(index: u32) -> Option<Self> {
        let read = |file: &str| {
            let text = fs::read_to_string(format!("/sys/class/video4linux/video{index}/{file}")).ok()?;
            Some(text.trim().to_owned()).filter(|text| !text.is_empty())
        };
        // The likes of 0001 and SN0001 are plainly not a camera's own.
        let serial = read("device/../serial").filter(|serial| serial.len() >= 8 && !serial.contains("0000"));
        let serial = serial.map(|serial| format!("serial {serial}"));
        let socket = read("device/../busnum").zip(read("device/../devpath"));
        let socket = socket.map(|(bus, path)| format!("USB socket {bus}-{path}"));
        let channel = [read("device/bInterfaceNumber"), read("index")].map(|number| number?.parse().ok());
        let channel = match channel.map(Option::unwrap_or_default) {
            [0_u32, 0] => String::new(),
            [interface, node] => format!(", channel {interface}.{node}"),
        };
        let alone = format!("{}{channel}", serial.as_ref().or(socket.as_ref())?);
        Some(Self {
            alone,
            beside_a_twin: serial.zip(socket).map(|(serial, socket)| format!("{serial}, {socket}{channel}")),
        })
    }
}

/// Whether there is a video device with this number, even one that may not be opened.
pub(super) fn has_node(index: u32) -> bool {
    let is_there = |cause: io::Error| cause.kind() == io::ErrorKind::PermissionDenied;
    cfg!(target_os = "linux") && fs::File::open(format!("/dev/video{index}")).map_or_else(is_there, |_| true)
}
