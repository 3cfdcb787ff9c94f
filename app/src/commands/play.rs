//! `brikscope play`: opens or continues a battle, in the window or from an orders file.

use std::path::{self, Path, PathBuf};
use std::sync::atomic::AtomicBool;

use battle::{Battle, Command, LOG_FILE, files};
use calibration::{Lens, Table};
use live::Director;
use rules::{Script, Settings};
use text::Document;
use vision::SourceSpec;

use super::{Output, export, news, window};
use crate::failure::Failure;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The battle's folder; a new battle is started if there is none
    battle: PathBuf,
    /// A picture, a folder of pictures, a video, a stream's URL or camera:N
    #[arg(long)]
    source: Option<SourceSpec>,
    /// Run this file of orders and dice, with no window
    #[arg(long, value_name = "FILE")]
    orders: Option<PathBuf>,
    /// Roll the dice that nobody types from this seed
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Keep footage, and write the annotated video here when the battle is closed
    #[arg(long, value_name = "FILE.mp4")]
    record: Option<PathBuf>,
    /// The ruleset of a new battle [default: the orders file's, or tome]
    #[arg(long, value_name = "R")]
    rules: Option<String>,
    /// The table file [default: the battle's own, or the standard anchors]
    #[arg(long, value_name = "FILE")]
    table: Option<PathBuf>,
    /// The source's lens file
    #[arg(long, value_name = "FILE")]
    lens: Option<PathBuf>,
    /// Go on from what can be read of a damaged log, keeping the original beside it
    #[arg(long)]
    salvage: bool,
}

pub(crate) fn run(args: Args, output: Output) -> Result<(), Failure> {
    // Everything that the user named is read before the battle is touched.
    let orders = args.orders.as_deref().map(Document::read).transpose()?;
    let table = args.table.as_deref().map(Table::read).transpose()?;
    let lens = args.lens.as_deref().map(Lens::read).transpose()?;
    let source = args.source.as_ref().map(stored).transpose()?;
    if let Some(file) = &args.record {
        vision::ffmpeg()?;
        check_recording(file, args.source.as_ref())?;
    }

    let mut battle = open(&args, orders.as_ref(), output)?;
    if let Some(file) = args.record.clone() {
        video(file).check(&battle).map_err(export::failure)?;
    }
    if let Some(seed) = args.seed {
        battle.run(Command::Seed(seed))?;
    }
    if source.is_some() || table.is_some() || lens.is_some() {
        battle.run(Command::SetRig(live::rig_for(&battle, source.as_deref(), table, lens)))?;
    }
    let folder = battle.folder().to_owned();
    if let Some(orders) = orders {
        let beside = args.orders.as_deref().and_then(Path::parent).unwrap_or(Path::new(""));
        news::printing(output, |listener| {
            let mut director = Director::new(&mut battle, listener).watching(source, args.record.is_some());
            director.run(orders, beside)?;
            director.finish()
        })?;
    } else {
        drop(battle);
        window::open(Some(folder.clone()), args.record.is_some())?;
    }
    args.record.map_or(Ok(()), |file| film(&folder, file, output))
}

/// Even a video that brikscope made is not replaced while it is the source.
fn check_recording(file: &Path, source: Option<&SourceSpec>) -> Result<(), Failure> {
    if matches!(source, Some(SourceSpec::File(source)) if files::is_same(source, file)) {
        return Err(Failure::input(format!("{} is the source; give --record another name", file.display())));
    }
    Ok(files::check(file)?)
}

/// A source as the battle keeps it, so that it is found again from any working folder.
fn stored(source: &SourceSpec) -> Result<String, Failure> {
    let SourceSpec::File(file) = source else { return Ok(source.to_string()) };
    vision::Source::open(source)?;
    Ok(SourceSpec::File(path::absolute(file).map_err(Failure::input)?).to_string())
}

fn open(args: &Args, orders: Option<&Document>, output: Output) -> Result<Battle, Failure> {
    let folder =
        if args.battle.ends_with(LOG_FILE) { args.battle.parent().unwrap_or(&args.battle) } else { &args.battle };
    let wanted = args.rules.as_deref().or_else(|| Script::new(orders?.clone()).ruleset());
    let battle = match Battle::open(folder) {
        Err(battle::Error::NotFound(_)) => {
            Battle::create(folder, Settings::new(wanted.unwrap_or("tome")), rand::random())?
        }
        Err(battle::Error::Damaged { .. }) if args.salvage => {
            let losses = Battle::losses(folder)?;
            output.warn(format!("the damaged log is kept as {}", Battle::salvage(folder)?.display()));
            losses.iter().for_each(|loss| output.warn(loss));
            Battle::open(folder)?
        }
        opened => opened?,
    };
    let fought = &battle.game().settings().rules;
    match args.rules.as_deref().filter(|&rules| text::Key::new(rules) != *fought) {
        Some(rules) => {
            Err(Failure::input(format!("this battle is fought under {fought}, not {rules}; give a new folder")))
        }
        None => Ok(battle),
    }
}

/// Writes the annotated video of the battle in `folder`.
pub(super) fn film(folder: &Path, file: PathBuf, output: Output) -> Result<(), Failure> {
    for file in export::export(&Battle::read(folder)?, &video(file), &AtomicBool::new(false), output)? {
        output.note(format_args!("The video is {}", file.display()));
    }
    Ok(())
}

fn video(file: PathBuf) -> media::Request {
    media::Request { video: Some(file), ..media::Request::default() }
}
