//! Finding the ffmpeg program, and naming files to it.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::SourceError;

/// The command that installs ffmpeg on this kind of system.
pub(super) const INSTALL: &str = if cfg!(windows) {
    "winget install Gyan.FFmpeg"
} else if cfg!(target_os = "macos") {
    "brew install ffmpeg"
} else {
    "sudo apt install ffmpeg"
};

/// Where Homebrew puts it. A program that is started from the Finder does not have those folders on its `PATH`.
const HOMEBREW: &[&str] =
    if cfg!(target_os = "macos") { &["/opt/homebrew/bin/ffmpeg", "/usr/local/bin/ffmpeg"] } else { &[] };

/// A command that starts ffmpeg, with no banner and nothing on its standard input.
///
/// The program is the one that `BRIKSCOPE_FFMPEG` names, or else the first beside this program or on the `PATH`.
/// It runs apart from the terminal, so Ctrl-C leaves the caller to finish a recording.
pub fn ffmpeg() -> Result<Command, SourceError> {
    let mut command = Command::new(program()?);
    command.arg("-hide_banner").stdin(Stdio::null()).env("AV_LOG_FORCE_NOCOLOR", "1");
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    #[cfg(windows)]
    std::os::windows::process::CommandExt::creation_flags(&mut command, 0x0800_0000); // CREATE_NO_WINDOW
    Ok(command)
}

/// `path` as an argument that ffmpeg takes for neither an option nor a protocol.
pub fn file_argument(path: &Path) -> OsString {
    let mut argument = OsString::from("file:");
    argument.push(path);
    argument
}

fn program() -> Result<PathBuf, SourceError> {
    let missing = |cause| SourceError::NoFfmpeg { cause };
    if let Some(chosen) = env::var_os("BRIKSCOPE_FFMPEG").filter(|path| !path.is_empty()).map(PathBuf::from) {
        let cause = format!("BRIKSCOPE_FFMPEG names {}, which is not there", chosen.display());
        return if chosen.is_file() { Ok(chosen) } else { Err(missing(cause)) };
    }
    let beside = env::current_exe().map(|program| program.with_file_name("ffmpeg"));
    let names = beside.into_iter().chain(["ffmpeg"].iter().chain(HOMEBREW).map(PathBuf::from));
    // A relative folder on the PATH would run whatever is called ffmpeg in the current one.
    names
        .flat_map(which::which_all_global)
        .flatten()
        .find(|program| program.is_absolute())
        .ok_or_else(|| missing("it is not on the PATH".to_owned()))
}
