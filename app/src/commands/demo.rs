//! `brikscope demo`: the built-in sample battle.

use std::fs;
use std::path::{Path, PathBuf};

use battle::Home;

use super::{Output, news, play, window};
use crate::failure::Failure;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Play it with no window, and write battle/ and battle.mp4 here [default: open it in the window]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

pub(crate) fn run(args: Args, output: Output) -> Result<(), Failure> {
    let Some(out) = args.out else {
        let folder = Home::find().map_err(Failure::other)?.new_battle_folder("sample battle");
        live::sample(&folder)?;
        return window::open(Some(folder), false);
    };
    vision::ffmpeg()?;
    let folder = out.join("battle");
    clear_earlier_demo(&folder)?;
    news::printing(output, |listener| live::demo(&folder, listener))?;
    play::film(&folder, out.join("battle.mp4"), output)
}

/// The demo can be run again into the same folder, but never over a battle that somebody has played in.
fn clear_earlier_demo(folder: &Path) -> Result<(), Failure> {
    if !live::is_untouched_demo(folder) {
        return Ok(());
    }
    fs::remove_dir_all(folder)
        .map_err(|cause| Failure::input(format!("cannot replace {} ({cause}); choose another --out", folder.display())))
}
