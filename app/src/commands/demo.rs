//! `brikscope demo`: the built-in sample battle.

use std::path::PathBuf;

use battle::{Home, files};
use live::Keep;

use super::{Output, play, run_events, window};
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
        return window::open(Some(folder), false, Keep::Table);
    };
    system::ffmpeg::command()?;
    let (folder, video) = (out.join("battle"), out.join("battle.mp4"));
    files::check(&video)?;
    run_events::printing(output, |listener| live::demo(&folder, listener))?;
    play::film(&folder, video, Keep::Table, output)
}
