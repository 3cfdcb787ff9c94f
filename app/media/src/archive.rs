//! What goes into a battle's one file. It is made to be passed on, so it holds the table and not the room.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::Path;
use std::time::Duration;

use battle::archive::Packer;
use battle::files::Written;
use battle::{Battle, files};
use vision::{Frame, Source};

use crate::close_ups::remove_position;
use crate::mask::{Mask, TableSpace};
use crate::progress::ProgressReporter;
use crate::story::{Backdrop, BackdropReader, Story};
use crate::{CLOSE_UPS, Error, still_jpeg};

/// How one of a battle's files is sent.
enum Sent {
    AsItIs,
    /// The still of this index, masked.
    Masked(usize),
}

/// Writes the file, with notes on what is left out. With `whole_picture`, nothing is left out for showing the room.
pub(crate) fn write(
    battle: &Battle,
    story: &Story,
    (path, has_footage, whole_picture): (&Path, bool, bool),
    progress: &mut ProgressReporter<'_>,
) -> Result<(Written, Vec<String>), Error> {
    let (mut sent, mut withheld, mut reader) = (BTreeMap::new(), Vec::new(), BackdropReader::default());
    for name in battle.belongings().into_iter().filter(|name| has_footage || !name.starts_with("footage/")) {
        progress.reach(0.0)?;
        let file = battle.folder().join(&name);
        let still = story.recordings.stills.iter().position(|still| still.path == file);
        let take = story.recordings.footage.iter().position(|footage| footage.path == file);
        let how = match (name.split('/').next().unwrap_or_default(), still, take) {
            (CLOSE_UPS, ..) => remove_position(&file).is_ok().then_some(Sent::AsItIs),
            ("portraits", ..) => Some(Sent::AsItIs),
            _ if whole_picture => Some(Sent::AsItIs),
            (_, Some(still), _) if !shows_room(story, Backdrop::Still(still), Frame::read(&file).ok()) => {
                Some(Sent::AsItIs)
            }
            (_, Some(still), _) => reader.show(story, Backdrop::Still(still)).0.map(|_| Sent::Masked(still)),
            (.., Some(take)) if !footage_shows_room(story, take) => Some(Sent::AsItIs),
            _ => None,
        };
        match how {
            Some(how) => _ = sent.insert(name, how),
            None => withheld.extend(take.map(|_| name)),
        }
    }
    let mut packer = Packer::begin(
        path,
        &battle.log_to_send(|name| sent.contains_key(name), harmless).map_err(|why| Error::Request(why.to_string()))?,
    )?;
    for (index, (name, how)) in sent.iter().enumerate() {
        progress.reach(index as f32 / sent.len() as f32)?;
        if let Sent::Masked(still) = *how {
            let jpeg = reader.show(story, Backdrop::Still(still)).0.map(still_jpeg).transpose()?.unwrap_or_default();
            packer.add(name, jpeg.len() as u64, jpeg.as_slice())?;
        } else {
            let file = File::open(files::inside(battle.folder(), name)?).map_err(Error::writing(path))?;
            packer.add(name, file.metadata().map_err(Error::writing(path))?.len(), file)?;
        }
    }
    let note = |names| {
        format!(
            "The file leaves out {names}, which shows the room. To send that too, ask for the whole picture (--whole-picture)."
        )
    };
    Ok((packer.publish()?, Vec::from_iter((!withheld.is_empty()).then(|| note(text::listed(&withheld))))))
}

/// Version 0.1.0 logged addresses with their passwords, and paths with the user's folders.
fn harmless(source: &str) -> String {
    let is_path = source.starts_with(['/', '\\', '~']) || source.get(1..3).is_some_and(|it| it == ":\\" || it == ":/");
    let file_name = || source.rsplit(['/', '\\']).find(|part| is_path && !part.is_empty()).unwrap_or(source).to_owned();
    vision::redacted_address(source).filter(|_| !source.starts_with("camera:")).unwrap_or_else(file_name)
}

/// A piece of footage is kept whole or masked throughout, so a few frames tell.
fn footage_shows_room(story: &Story, take: usize) -> bool {
    let footage = &story.recordings.footage[take];
    let length = (footage.end - footage.start).saturating_sub(Duration::from_secs(1));
    [0.0, 0.5, 1.0].map(|share| length.mul_f64(share)).into_iter().any(|offset| {
        let frame = Source::open_at(&footage.path, offset).ok().and_then(|mut source| source.next_frame().ok()?);
        frame.is_some() && shows_room(story, Backdrop::Footage(take, footage.start + offset), frame)
    })
}

/// Whether a stored picture has more in it than the table, or may have.
fn shows_room(story: &Story, backdrop: Backdrop, frame: Option<Frame>) -> bool {
    let space = TableSpace::of(&story.game, story.table.as_ref());
    let mask = frame.as_ref().and_then(|frame| Mask::new(&space, story.recordings.camera(backdrop)?, frame.size()));
    mask.zip(frame).is_none_or(|(mask, frame)| !mask.has_blanked(&frame.rgba()))
}
