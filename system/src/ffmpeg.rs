//! Finding the ffmpeg program, saying how to get it, and naming files to it.

use std::ffi::OsString;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::thread::{self, JoinHandle};
use std::{env, fs};

use crate::{System, background_command};

/// The cause of a failure is in the first few lines of ffmpeg's log, and the rest follow from it.
const COMPLAINTS_KEPT: usize = 20;

/// The command that installs ffmpeg, for each family of Linux as `/etc/os-release` names it.
const LINUX_INSTALLS: [(&str, &str); 5] = [
    ("debian", "sudo apt install ffmpeg"),
    ("ubuntu", "sudo apt install ffmpeg"),
    ("fedora", "sudo dnf install ffmpeg-free"),
    ("arch", "sudo pacman -S ffmpeg"),
    ("suse", "sudo zypper install ffmpeg"),
];

/// There is no ffmpeg that can be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("video needs the ffmpeg program, but {cause}; {}", how_to_install())]
pub struct Missing {
    /// What is wrong, as the rest of a sentence.
    pub cause: String,
}

/// A command that starts ffmpeg in the background, with no banner and nothing on its standard input.
///
/// The program is the one that `BRIKSCOPE_FFMPEG` names, or else the first beside this program or on the `PATH`.
pub fn command() -> Result<Command, Missing> {
    let mut command = background_command(program()?);
    command.arg("-hide_banner").stdin(Stdio::null()).env("AV_LOG_FORCE_NOCOLOR", "1");
    Ok(command)
}

/// `path` as an argument that ffmpeg takes for neither an option nor a protocol.
pub fn file_argument(path: &Path) -> OsString {
    let mut argument = OsString::from("file:");
    argument.push(path);
    argument
}

/// Reads ffmpeg's `log` to its end on a thread, which returns the first lines.
pub fn complaints(log: impl Read + Send + 'static) -> JoinHandle<Vec<String>> {
    thread::spawn(|| {
        let mut lines = BufReader::new(log).split(b'\n').map_while(Result::ok);
        let text = |line: Vec<u8>| String::from_utf8_lossy(&line).trim().to_owned();
        let first = lines.by_ref().take(COMPLAINTS_KEPT).map(text).collect();
        lines.for_each(drop);
        first
    })
}

/// The command that installs ffmpeg on this computer, if its system is one that we know.
pub fn install_command() -> Option<&'static str> {
    match System::HERE {
        System::Windows => Some("winget install Gyan.FFmpeg"),
        System::Mac => Some("brew install ffmpeg"),
        System::Linux => linux_install_command(&fs::read_to_string("/etc/os-release").ok()?),
    }
}

/// How to get ffmpeg on this computer, as the end of a sentence.
pub fn how_to_install() -> String {
    match install_command() {
        Some(command) => format!("install it with `{command}`"),
        None => "install it with this system's package manager".to_owned(),
    }
}

fn linux_install_command(os_release: &str) -> Option<&'static str> {
    let families = os_release.lines().filter_map(|line| line.strip_prefix("ID=").or(line.strip_prefix("ID_LIKE=")));
    let mut families = families.flat_map(|names| names.split([' ', '"', '\'']));
    families.find_map(|family| LINUX_INSTALLS.iter().find(|(known, _)| *known == family)).map(|&(_, command)| command)
}

fn program() -> Result<PathBuf, Missing> {
    if let Some(chosen) = env::var_os("BRIKSCOPE_FFMPEG").filter(|path| !path.is_empty()).map(PathBuf::from) {
        let cause = format!("BRIKSCOPE_FFMPEG names {}, which is not there", chosen.display());
        return if chosen.is_file() { Ok(chosen) } else { Err(Missing { cause }) };
    }
    let beside = env::current_exe().map(|program| program.with_file_name("ffmpeg"));
    let names = beside.into_iter().chain([PathBuf::from("ffmpeg")]).chain(installers_places());
    // A relative folder on the PATH would run whatever is called ffmpeg in the current one.
    names
        .flat_map(which::which_all_global)
        .flatten()
        .find(|program| program.is_absolute())
        .ok_or_else(|| Missing { cause: "it is not on the PATH".to_owned() })
}

/// Where Homebrew and winget put it. The `PATH` lacks those under the Finder, or if we started before the install.
fn installers_places() -> Vec<PathBuf> {
    match (System::HERE, env::var_os("LOCALAPPDATA")) {
        (System::Mac, _) => vec!["/opt/homebrew/bin/ffmpeg".into(), "/usr/local/bin/ffmpeg".into()],
        (System::Windows, Some(data)) => vec![Path::new(&data).join(r"Microsoft\WinGet\Links\ffmpeg")],
        _ => Vec::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_family_of_linux_is_told_its_own_command() {
        for (os_release, manager) in [
            ("NAME=\"Linux Mint\"\nID=linuxmint\nID_LIKE=\"ubuntu debian\"", Some("apt")),
            ("VERSION_ID=43\nID=fedora", Some("dnf")),
            ("ID=manjaro\nID_LIKE=arch", Some("pacman")),
            ("ID=\"opensuse-tumbleweed\"\nID_LIKE=\"opensuse suse\"", Some("zypper")),
            ("ID=nixos\nPRETTY_NAME=\"not debian\"", None),
        ] {
            assert_eq!(linux_install_command(os_release).and_then(|command| command.split(' ').nth(1)), manager);
        }
    }
}
