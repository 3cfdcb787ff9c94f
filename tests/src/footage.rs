//! Footage made from the sample battle's.

use std::error::Error;
use std::path::Path;

/// The sample battle's table at rest.
pub const PICTURE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../app/live/demo/table.jpg");
/// The same table for 39 seconds, while a hand moves pieces.
pub const CLIP: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../app/live/demo/table.mp4");

/// Runs ffmpeg, with the options that go `before` its input and those that go `after` it.
pub fn convert(before: &str, input: impl AsRef<Path>, after: &str, output: &Path) -> Result<(), Box<dyn Error>> {
    let mut ffmpeg = system::ffmpeg::command()?;
    ffmpeg.args(["-v", "error"]).args(before.split_whitespace()).arg("-i").arg(input.as_ref());
    let status = ffmpeg.args(after.split_whitespace()).arg(output).status()?;
    if status.success() { Ok(()) } else { Err(format!("ffmpeg could not make {}", output.display()).into()) }
}
