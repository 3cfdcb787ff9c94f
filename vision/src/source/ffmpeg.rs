//! Finding the ffmpeg program.

use std::env;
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

fn program() -> Result<PathBuf, SourceError> {
    let missing = |cause| SourceError::NoFfmpeg { cause };
    if let Some(chosen) = env::var_os("BRIKSCOPE_FFMPEG").filter(|path| !path.is_empty()).map(PathBuf::from) {
        let cause = format!("BRIKSCOPE_FFMPEG names {}, which is not there", chosen.display());
        return if chosen.is_file() { Ok(chosen) } else { Err(missing(cause)) };
    }
    let beside = env::current_exe().ok().and_then(|program| program.parent().map(Path::to_owned));
    let path = env::var_os("PATH").unwrap_or_default();
    // A program started from the Finder does not have Homebrew on its PATH.
    let homebrew = ["/opt/homebrew/bin", "/usr/local/bin"].into_iter().filter(|_| cfg!(target_os = "macos"));
    let folders = beside.into_iter().chain(env::split_paths(&path)).chain(homebrew.map(PathBuf::from));
    folders
        .map(|folder| folder.join("ffmpeg").with_extension(env::consts::EXE_EXTENSION))
        .find(|program| program.is_absolute() && program.is_file())
        .ok_or_else(|| missing("it is not on the PATH".to_owned()))
}
