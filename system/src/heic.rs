//! HEIC and AVIF pictures, by way of whichever program on this computer decodes them.
//!
//! HEVC's patents keep a decoder out of brikscope itself.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use crate::{System, background_command, ffmpeg};

/// An older ffmpeg gives one tile of a phone's picture, as if that were all of it.
const FIRST_WHOLE_FFMPEG: (u32, u32) = (8, 1);

/// A picture as a JPEG file.
pub struct Converted {
    /// The file.
    pub jpeg: Vec<u8>,
    /// Whether its pixels are upright already, whatever its EXIF data says.
    pub is_upright: bool,
}

/// The picture in a HEIC or AVIF `file`; none if no program here can decode it.
pub fn to_jpeg(file: &[u8]) -> Option<Converted> {
    let folder = tempfile::tempdir().ok()?;
    let (from, to) = (folder.path().join("in.heic"), folder.path().join("out.jpg"));
    fs::write(&from, file).ok()?;
    decoders(&from, &to).find_map(|(mut command, is_upright)| {
        command
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .status()
            .ok()?
            .success()
            .then_some(())?;
        // libheif numbers its outputs if a file has several pictures.
        let jpeg = fs::read(&to).or_else(|_| fs::read(to.with_file_name("out-1.jpg"))).ok()?;
        Some(Converted { jpeg, is_upright })
    })
}

/// Each command that may do it, and whether that turns the picture upright.
fn decoders(from: &Path, to: &Path) -> impl Iterator<Item = (Command, bool)> {
    let libheif =
        ["heif-dec", "heif-convert"].into_iter().filter_map(|name| which::which(name).ok()).map(move |program| {
            let mut command = background_command(program);
            command.args(["-q", "95"]).args([from, to]);
            (command, true)
        });
    let sips = (System::HERE == System::Mac).then(|| {
        let mut command = background_command("/usr/bin/sips");
        command.args(["-s", "format", "jpeg"]).arg(from).arg("--out").arg(to);
        (command, false)
    });
    let ffmpeg = std::iter::once_with(move || {
        let banner = ffmpeg::command().ok()?.arg("-version").output().ok()?.stdout;
        version(&String::from_utf8_lossy(&banner)).filter(|&version| version >= FIRST_WHOLE_FFMPEG)?;
        let mut command = ffmpeg::command().ok()?;
        command.args(["-y", "-f", "mov", "-i"]).arg(ffmpeg::file_argument(from));
        command.args(["-frames:v", "1", "-q:v", "2", "-update", "1"]).arg(ffmpeg::file_argument(to));
        Some((command, true))
    });
    libheif.chain(sips).chain(ffmpeg.flatten())
}

/// The first two numbers of `ffmpeg version n8.1.2-full_build`.
fn version(banner: &str) -> Option<(u32, u32)> {
    let mut numbers = banner.strip_prefix("ffmpeg version ")?.trim_start_matches('n').split(['.', '-', ' ']);
    Some((numbers.next()?.parse().ok().filter(|&major| major < 1000)?, numbers.next()?.parse().unwrap_or(0)))
}

#[cfg(test)]
mod tests {
    use super::version;

    #[test]
    fn only_a_numbered_release_of_ffmpeg_has_a_version() {
        let banners = ["5.1.9-0+deb12u1 Copyright", "n8.1 C", "9.0-full_build", "N-112345-gabc", "2024-01-05-git"];
        let versions = banners.map(|banner| version(&format!("ffmpeg version {banner}")));
        assert_eq!(versions, [Some((5, 1)), Some((8, 1)), Some((9, 0)), None, None]);
    }
}
