//! The one way in to every export.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::Duration;

use battle::files;
use battle::{Battle, Home, TransactionId};
use rules::SideId;

use crate::progress::ProgressReporter;
use crate::story::{Recordings, Story};
use crate::video::{Format, Timeline, render};
use crate::{Addresses, Error, Exported, Place, Progress, Report, archive, map, remove_positions};

/// The longest side of each kind of video. The shorter ones are for posting, where size counts for more than detail.
const GIF_SIDE_PX: u32 = 800;
const CLIP_SIDE_PX: u32 = 1280;
const HIGHLIGHTS_SIDE_PX: u32 = 1920;
const VIDEO_SIDE_PX: u32 = 3840;
/// All of a GIF's frames are held in memory while its palette is chosen.
const LONGEST_GIF: Duration = Duration::from_secs(60);

/// What to make. Each file appears whole or not at all. It replaces an earlier export that nobody has changed, and
/// goes beside anything else of its name.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Request {
    /// The whole battle as an annotated MP4.
    pub video: Option<PathBuf>,
    /// About three minutes of it, as an MP4.
    pub highlights: Option<PathBuf>,
    /// A part of it, as an MP4 or a GIF.
    pub clip: Option<(Clip, PathBuf)>,
    /// The most that each of those three may take.
    pub size: Option<Megabytes>,
    /// A folder for the report: a web page, Markdown, BBCode, CSV and their pictures.
    pub report: Option<PathBuf>,
    /// The one turn that it tells, of which 0 is deployment.
    pub turn: Option<u32>,
    /// A place that it has posts for, besides a forum.
    pub place: Option<Place>,
    /// Text with its pictures' [addresses](Addresses::read).
    pub addresses: Option<String>,
    /// A labelled map of the table as it stands, as a PNG.
    pub map: Option<PathBuf>,
    /// The side whose moves and ranges that map shows.
    pub map_for: Option<SideId>,
    /// The battle as one zip file.
    pub archive: Option<PathBuf>,
    /// Whether that leaves the footage out.
    pub no_footage: bool,
    /// A folder for each side's living pieces, as an army file.
    pub survivors: Option<PathBuf>,
    /// How the camera's pictures are treated.
    pub style: Style,
}

/// Which part of the whole video a clip is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Clip {
    /// Up to fifteen seconds about one transaction.
    Event(TransactionId),
    /// These times of it.
    Times(Range<Duration>),
}

/// A file's size, in millions of bytes.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub struct Megabytes(pub f64);

impl Megabytes {
    pub(crate) fn bytes(self) -> f64 {
        self.0 * 1e6
    }
}

/// How the camera's pictures are treated.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Style {
    /// Shows all that was kept of each picture, with the room. Otherwise they are masked and cropped to the table.
    pub whole_picture: bool,
    /// Paints the tags and anchors out with the ground round them.
    pub cover_tags: bool,
}

/// Makes everything that `request` names. Those that were finished before a failure or a cancel are kept.
pub fn export<'a>(battle: &Battle, request: &Request, progress: &'a mut Progress<'a>) -> Result<Exported, Error> {
    request.check(battle)?;
    let mut progress = ProgressReporter::new(progress, request.files().chain(&request.report).count());
    progress.reach(0.0)?;
    let story = Story::new(battle, Recordings::of(battle, request.style.whole_picture))?;
    let mut exported = Exported { files: Vec::new(), notes: story.recordings.notes.clone() };
    match make(battle, &story, request, &mut progress, &mut exported) {
        Err(Error::Cancelled) if !exported.files.is_empty() => return Err(Error::CancelledAfter(exported.files)),
        outcome => outcome?,
    }
    if request.video.is_some() && story.recordings.footage.is_empty() && story.recordings.notes.is_empty() {
        exported.notes.push("No footage was recorded, so the video is made of stills and maps.".to_owned());
    }
    // Last, since an export that fails has no notes in which to tell of it.
    exported.notes.extend(remove_positions(battle.folder()));
    exported.notes.extend(story.recordings.withheld());
    exported.notes.extend(story.recordings.undecodable());
    Ok(exported)
}

fn make(
    battle: &Battle,
    story: &Story,
    request: &Request,
    progress: &mut ProgressReporter<'_>,
    exported: &mut Exported,
) -> Result<(), Error> {
    let clip = request.clip.as_ref().map(|(clip, path)| clip_of(story, clip, path).map(|it| (it, path))).transpose()?;
    if let Some(path) = &request.map {
        progress.begin("Drawing the map");
        exported.add(files::write(path, &map::with_reaches(story, request.map_for)?)?);
    }
    if let Some(folder) = &request.report {
        let report = Report::of(battle, story, request.turn, request.style, progress.begin("Writing the report"))?;
        let addresses = request.addresses.as_ref().map(|pasted| Addresses::read(pasted, &report)).transpose()?;
        let written = report.write(folder, request.place, addresses.as_ref())?;
        let is_unplaced = |name: &&str| addresses.as_ref().is_some_and(|addresses| addresses.of(name).is_none());
        let unplaced = text::listed(report.pictures().map(|picture| picture.name.as_str()).filter(is_unplaced));
        exported.notes.extend((!unplaced.is_empty()).then(|| format!("The posts have no address for {unplaced}.")));
        exported.files.extend(written.files);
        exported.notes.extend(written.notes);
    }
    if let Some(folder) = &request.survivors {
        survivors(battle, folder)?.into_iter().for_each(|file| exported.add(file));
    }
    if let Some(path) = &request.archive {
        exported.notes.extend(remove_positions(battle.folder()));
        let wanted = (path.as_path(), !request.no_footage, request.style.whole_picture);
        let (file, notes) = archive::write(battle, story, wanted, progress.begin("Packing the battle"))?;
        exported.notes.extend(notes);
        exported.add(file);
    }
    let mut add_video = |timeline: Timeline, format, path: &Path, stage| {
        let options = (request.style, format, request.size);
        render(story, &timeline, options, path, progress.begin(stage)).map(|file| exported.add(file))
    };
    if let Some(((timeline, format), path)) = clip {
        add_video(timeline, format, path, "Making the clip")?;
    }
    if let Some(path) = &request.highlights {
        add_video(Timeline::highlights(story), Format::Mp4(HIGHLIGHTS_SIDE_PX), path, "Making the highlights")?;
    }
    if let Some(path) = &request.video {
        add_video(Timeline::whole(story), Format::Mp4(VIDEO_SIDE_PX), path, "Making the video")?;
    }
    Ok(())
}

/// Writes an army file for each side, under as much of its name as every system takes.
fn survivors(battle: &Battle, folder: &Path) -> Result<Vec<files::Written>, Error> {
    let (game, mut set, mut taken) = (battle.game(), files::OutputSet::begin(folder)?, Vec::new());
    for (id, side) in game.sides() {
        let is_plain = |letter: char| letter.is_alphanumeric() || " -_'()&+,!#".contains(letter);
        let mut name = side
            .name
            .chars()
            .take(48)
            .map(|it| if is_plain(it) { it } else { '-' })
            .collect::<String>()
            .trim()
            .to_owned();
        if name.is_empty() || taken.contains(&name.to_lowercase()) {
            name = format!("{name} {}", id.0 + 1).trim().to_owned();
        }
        taken.push(name.to_lowercase());
        set.write(&format!("{name}.toml"), battle.referee().surviving_army(game, id).to_toml().as_bytes())?;
    }
    Ok(set.publish()?)
}

fn clip_of(story: &Story, clip: &Clip, path: &Path) -> Result<(Timeline, Format), Error> {
    let whole = Timeline::whole(story);
    let (seconds, times) = (
        whole.length().as_secs_f64(),
        match clip {
            Clip::Event(id) => whole.about(story, *id),
            Clip::Times(times) => times.start..times.end.min(whole.length()),
        },
    );
    let format = if has_extension(path, "gif") { Format::Gif(GIF_SIDE_PX) } else { Format::Mp4(CLIP_SIDE_PX) };
    if times.is_empty() {
        Err(Error::Request(format!("a clip must start before it ends, and within the video's {seconds:.1} s")))
    } else if matches!(format, Format::Gif(_)) && times.end - times.start > LONGEST_GIF {
        Err(Error::Request(format!("a GIF lasts at most {} s; trim it, or make an MP4", LONGEST_GIF.as_secs())))
    } else {
        Ok((whole.trimmed(times), format))
    }
}

impl Request {
    /// The single files that it names: all but the report and the survivors.
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        [&self.video, &self.highlights, &self.map, &self.archive]
            .into_iter()
            .flatten()
            .chain(self.clip.iter().map(|(_, path)| path))
    }

    /// Refuses at once what would otherwise fail after minutes of work, or do harm.
    /// [`export`] does this itself; call it before a battle that will be exported when it ends.
    pub fn check(&self, battle: &Battle) -> Result<(), Error> {
        let clip = self.clip.as_ref().map(|(_, path)| path);
        for path in self.files().chain(&self.report).chain(&self.survivors) {
            files::inside_if_within(battle.folder(), path)?;
        }
        let files = [
            (self.video.as_ref(), &["mp4"][..], "a video is an MP4; end its name with .mp4"),
            (self.highlights.as_ref(), &["mp4"], "a video is an MP4; end its name with .mp4"),
            (clip, &["mp4", "gif"], "a clip is an MP4 or a GIF; end its name with .mp4 or .gif"),
            (self.map.as_ref(), &["png"], "a map is a PNG; end its name with .png"),
            (self.archive.as_ref(), &["zip"], "a battle's file is a zip; end its name with .zip"),
        ];
        let mut taken = Vec::new();
        for (path, extensions, wrong_kind) in
            files.into_iter().filter_map(|(path, kinds, cause)| Some((path?, kinds, cause)))
        {
            let refuse = |cause| Err(Error::Destination { path: path.clone(), cause });
            if path.is_dir() {
                return refuse("it is a folder; name a file");
            } else if !extensions.iter().any(|extension| has_extension(path, extension)) {
                return refuse(wrong_kind);
            } else if is_kept_by(battle, path) {
                return refuse("it is the battle's own footage or source; choose another name");
            } else if taken.contains(&std::path::absolute(path).ok()) {
                return refuse("two exports have that name; give each its own");
            }
            taken.push(std::path::absolute(path).ok());
        }
        if let Some((Clip::Event(id), _)) = self.clip
            && battle.transaction(id).is_none()
        {
            return Err(Error::Request(format!("the battle has no event {}; choose one from its list", id.0)));
        }
        if self.video.is_some() || self.highlights.is_some() || clip.is_some() {
            system::ffmpeg::command()?;
        }
        Ok(())
    }
}

fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}

fn is_kept_by(battle: &Battle, path: &Path) -> bool {
    let names = battle.camera_records().iter().filter_map(|(_, record)| record.file());
    let sources = Home::find().map(|home| home.source_files(battle)).unwrap_or_default();
    let recorded = names.filter_map(|name| files::inside(battle.folder(), name).ok());
    recorded.chain(sources).any(|kept| files::is_same(&kept, path))
}
