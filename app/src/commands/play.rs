//! `brikscope play`: opens or continues a battle, in the window or from an orders file.

use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;

use battle::{Battle, Command, Home, LOG_FILE, Rig, archive, files};
use calibration::{Lens, Table};
use live::{CameraChange, Keep, ScriptRunner};
use rules::{Script, Settings};
use text::Document;
use vision::SourceSpec;

use super::track::MOST_SOURCES;
use super::{Output, export, run_events, window};
use crate::failure::Failure;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The battle's folder; a new battle is started if there is none
    battle: PathBuf,
    /// A picture, a folder of pictures, a video, a stream's URL or camera:N. Give it again for each further camera
    #[arg(long)]
    source: Vec<SourceSpec>,
    /// The sources are other cameras than last time: keep no lens, mirroring, clicked corners or further camera
    #[arg(long, requires = "source")]
    new_cameras: bool,
    /// Run this file of orders and dice, with no window
    #[arg(long, value_name = "FILE")]
    orders: Option<PathBuf>,
    /// Roll the dice that nobody types from this seed
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Keep footage, and write the annotated video here when the battle is closed
    #[arg(long, value_name = "FILE.mp4")]
    record: Option<PathBuf>,
    /// Keep and export the camera's whole picture, with the room and whoever is in it [default: only the table]
    #[arg(long)]
    whole_picture: bool,
    /// The ruleset of a new battle [default: the orders file's, or tome]
    #[arg(long, value_name = "R")]
    rules: Option<String>,
    /// The table file [default: the battle's own, or the standard anchors]
    #[arg(long, value_name = "FILE")]
    table: Option<PathBuf>,
    /// A lens file for each source, in the same order
    #[arg(long, value_name = "FILE")]
    lens: Vec<PathBuf>,
    /// Go on from what can be read of a damaged log, keeping the original beside it
    #[arg(long)]
    salvage: bool,
}

pub(crate) fn run(args: Args, output: Output) -> Result<(), Failure> {
    // Everything that the user named is read before the battle is touched.
    let orders = args.orders.as_deref().map(Document::read).transpose()?;
    let table = args.table.as_deref().map(Table::read).transpose()?;
    let change = camera_change(&args.source, &args.lens, args.new_cameras)?;
    if let Some(file) = &args.record {
        system::ffmpeg::command()?;
        check_recording(file, &args.source)?;
    }

    let mut battle = open(&args, orders.as_ref(), output)?;
    media::remove_positions(battle.folder()).iter().for_each(|note| output.warn(note));
    let keep = if args.whole_picture { Keep::Whole } else { Keep::Table };
    if let Some(file) = args.record.clone() {
        video(file, keep).check(&battle).map_err(export::failure)?;
    }
    if let Some(seed) = args.seed {
        battle.run(Command::Seed(seed))?;
    }
    // With no home folder a source can still be watched, but not remembered.
    let home = Home::find().unwrap_or_else(|_| Home::at("brikscope"));
    if !args.source.is_empty() || !args.lens.is_empty() || table.is_some() {
        let rig = live::rig_for(&battle, table, None)?;
        let cameras = change.apply(&battle, &home, |warning| output.warn(warning))?;
        battle.run(Command::SetRig(Rig { cameras, ..rig }))?;
    }
    let folder = battle.folder().to_owned();
    if let Some(orders) = orders {
        let beside = args.orders.as_deref().and_then(Path::parent).unwrap_or(Path::new(""));
        let sources = change.sources_to_watch(&battle, &home)?;
        let played = run_events::printing(output, |listener| {
            let mut runner =
                ScriptRunner::new(&mut battle, listener).watching(sources, args.record.is_some()).keeping(keep);
            runner.run(orders, beside)?;
            runner.finish()
        });
        // What was recorded before a source or a line failed is still wanted.
        if let (Err(_), Some(file)) = (&played, &args.record)
            && battle.was_recording()
            && let Err(Failure::Input(why) | Failure::Other(why)) = film(&folder, file.clone(), keep, output)
        {
            output.warn(why);
        }
        played?;
    } else {
        drop(battle);
        window::open(Some(folder.clone()), args.record.is_some(), keep)?;
    }
    args.record.map_or(Ok(()), |file| film(&folder, file, keep, output))
}

/// Even a video that brikscope made is not replaced while it is the source.
fn check_recording(file: &Path, sources: &[SourceSpec]) -> Result<(), Failure> {
    if sources.iter().any(|source| matches!(source, SourceSpec::File(source) if files::is_same(source, file))) {
        return Err(Failure::input(format!("{} is the source; give --record another name", file.display())));
    }
    Ok(files::check(file)?)
}

pub(super) fn camera_change(
    sources: &[SourceSpec],
    lenses: &[PathBuf],
    are_new: bool,
) -> Result<CameraChange, Failure> {
    if sources.len() > MOST_SOURCES {
        return Err(Failure::input(format!("a table has at most {MOST_SOURCES} cameras; give fewer sources")));
    }
    let lenses = lenses.iter().map(|path| Lens::read(path)).collect::<Result<_, _>>()?;
    for file in sources.iter().filter(|source| !source.is_live()) {
        vision::Source::open(file)?;
    }
    Ok(CameraChange { sources: sources.to_vec(), lenses, are_new })
}

/// A battle may be given by its log.
pub(super) fn folder_of(battle: &Path) -> &Path {
    if battle.ends_with(LOG_FILE) { battle.parent().unwrap_or(battle) } else { battle }
}

fn open(args: &Args, orders: Option<&Document>, output: Output) -> Result<Battle, Failure> {
    let is_archive =
        archive::is_archive(&args.battle) && args.battle.extension().is_some_and(|it| it.eq_ignore_ascii_case("zip"));
    let copy = is_archive
        .then(|| Ok::<_, Failure>(Home::find().map_err(Failure::other)?.import_battle(&args.battle)?))
        .transpose()?;
    copy.iter().for_each(|copy| output.note(format_args!("The battle is copied to {}", copy.display())));
    let folder = copy.as_deref().unwrap_or(folder_of(&args.battle));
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
pub(super) fn film(folder: &Path, file: PathBuf, keep: Keep, output: Output) -> Result<(), Failure> {
    for file in export::export(&Battle::read(folder)?, &video(file, keep), &AtomicBool::new(false), output)? {
        output.note(format_args!("The video is {}", file.display()));
    }
    Ok(())
}

fn video(file: PathBuf, keep: Keep) -> media::Request {
    let style = media::Style { whole_picture: keep == Keep::Whole, ..media::Style::default() };
    media::Request { video: Some(file), style, ..media::Request::default() }
}
