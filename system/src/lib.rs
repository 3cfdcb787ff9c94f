//! What differs from one computer to the next: its operating system and its ffmpeg.
//!
//! ```
//! use brikscope_system::{System, ffmpeg};
//!
//! match ffmpeg::command() {
//!     Ok(mut command) => assert!(command.arg("-version").output()?.status.success()),
//!     Err(missing) => println!("on {:?}, {missing}", System::HERE),
//! }
//! # Ok::<(), std::io::Error>(())
//! ```

pub mod ffmpeg;
pub mod heic;

use std::ffi::OsStr;
use std::process::Command;

/// A kind of operating system. Code that takes one as a value is compiled and tested on all of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum System {
    Linux,
    Mac,
    Windows,
}

impl System {
    /// The one that this program runs on.
    pub const HERE: Self = if cfg!(windows) {
        Self::Windows
    } else if cfg!(target_os = "macos") {
        Self::Mac
    } else {
        Self::Linux
    };
}

/// A command whose program runs apart from the terminal: it opens no console, and Ctrl-C leaves it to finish its work.
pub fn background_command(program: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new(program);
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    #[cfg(windows)]
    std::os::windows::process::CommandExt::creation_flags(&mut command, 0x0800_0000); // CREATE_NO_WINDOW
    command
}
