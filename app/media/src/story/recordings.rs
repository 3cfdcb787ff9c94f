//! The footage and stills that are really there, and which of them shows a given moment.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use battle::overlay::Rect;
use battle::{Battle, CameraRecord, Origin, Rig, files};
use calibration::{Camera, PictureSize};
use system::ffmpeg::file_argument;
use vision::{Source, SourceError};

use super::file_integrity::{is_sound_footage, is_sound_still};
use super::{Happening, Step, Story};
use crate::Error;
use crate::mask::{Mask, TableSpace};

/// A still that is logged this long before or after a move may be the very picture that the move was seen in.
const SLACK: Duration = Duration::from_millis(400);
/// How long the players are given to knock a casualty over.
const WRECKING: Duration = Duration::from_secs(10);
/// A camera that is placed by clicked corners has been logged by this long into its footage.
const SETTLING: Duration = Duration::from_secs(2);
/// A crop allows for this many of the poses that a camera had, spread over its footage.
const POSES_IN_A_CROP: usize = 32;
/// A note names this many lost stills, and counts the rest.
const MOST_NAMED: usize = 12;
const NO_TABLE: &str = "The map stands in wherever the table was not found in the camera's picture. To show those \
                        pictures, with the room and whoever is in it, ask for the whole picture (--whole-picture).";

#[derive(Clone, Debug)]
pub(crate) struct Footage {
    /// As the log has it.
    name: String,
    pub(crate) path: PathBuf,
    /// On the battle's clock.
    pub(crate) start: Duration,
    pub(crate) end: Duration,
    pub(crate) size: PictureSize,
    is_sound: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Still {
    pub(crate) path: PathBuf,
    time: Duration,
    /// How many poses had been logged before it. Photographs from different spots may share one time.
    poses: usize,
}

/// What lies under the overlay.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Backdrop {
    /// One piece of footage at this time on the battle's clock.
    Footage(usize, Duration),
    /// The same, with hands taken out by comparing it with the stills before and after it.
    Cleared(usize, Duration, [usize; 2]),
    Still(usize),
    Map,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Recordings {
    pub(crate) footage: Vec<Footage>,
    pub(crate) stills: Vec<Still>,
    cameras: Vec<(Duration, Camera)>,
    rigs: Vec<(Duration, Rig)>,
    /// Whether pictures are shown with the room in them.
    pub(super) is_whole: bool,
    /// Whether a picture has been left out because the table was not in it.
    has_withheld: Arc<AtomicBool>,
    /// The footage that looked sound, but in which frames could not be decoded.
    undecodable: Arc<Mutex<BTreeSet<usize>>>,
    /// What is missing, for the user.
    pub(crate) notes: Vec<String>,
}

impl Recordings {
    /// Looks at each file that the battle's log names.
    pub(crate) fn of(battle: &Battle, whole_picture: bool) -> Self {
        Self::read(battle, whole_picture, true)
    }

    /// The same with no footage, which is slow to look at.
    pub(crate) fn of_stills(battle: &Battle) -> Self {
        Self::read(battle, false, false)
    }

    fn read(battle: &Battle, whole_picture: bool, has_footage: bool) -> Self {
        let mut recordings = Self { rigs: battle.rigs().to_vec(), is_whole: whole_picture, ..Self::default() };
        if !whole_picture && battle.camera().is_none() {
            recordings.notes.extend(battle.camera_records().first().map(|_| NO_TABLE.to_owned()));
            return recordings;
        }
        // Version 0.1.0 could use a name again once its file had gone. The file is then the later one's.
        let records = battle.camera_records().iter().enumerate();
        let last_uses: BTreeMap<&str, usize> =
            records.clone().filter_map(|(index, (_, record))| Some((record.file()?, index))).collect();
        let mut lost_stills = Vec::new();
        for (index, (time, record)) in records {
            let found = |name: &str| {
                let path = files::inside(battle.folder(), name)?;
                Ok::<_, files::Error>((path.is_file() && last_uses.get(name) == Some(&index)).then_some(path))
            };
            match record {
                CameraRecord::Camera(camera) => recordings.cameras.push((*time, Camera::clone(camera))),
                CameraRecord::Footage(_) if !has_footage => {}
                CameraRecord::Footage(name) => {
                    let added =
                        found(name).map_err(Error::from).and_then(|path| recordings.add_footage(name, path, *time));
                    if let Err(error) = added {
                        recordings.notes.push(format!("Stills and maps stand in for the footage {name}: {error}."));
                    }
                }
                CameraRecord::Still(name) => match found(name) {
                    Ok(Some(path)) if is_sound_still(&path) => {
                        recordings.stills.push(Still { path, time: *time, poses: recordings.cameras.len() });
                    }
                    Ok(Some(_)) => lost_stills.push(format!("{name} (damaged)")),
                    Ok(None) => lost_stills.push(format!("{name} (missing)")),
                    Err(_) => lost_stills.push(format!("{name} (a link, or not in the battle's folder)")),
                },
            }
        }
        recordings.notes.extend(lost_stills_note(lost_stills));
        recordings
    }

    /// `path` is `None` if the file is missing.
    fn add_footage(&mut self, name: &str, path: Option<PathBuf>, start: Duration) -> Result<(), Error> {
        let Some(path) = path else {
            self.notes.push(format!("The footage {name} is missing, so stills and maps stand in for it."));
            return Ok(());
        };
        let footage = Footage::probe(name, path, start)?;
        if !footage.is_sound {
            let seconds = (footage.end - footage.start).as_secs_f64();
            self.notes.push(format!(
                "The footage {name} is cut short or damaged. {seconds:.0} s of it can be read, and stills and maps \
                 stand in for the rest."
            ));
        }
        self.splice(footage);
        Ok(())
    }

    /// Adds footage. After a crash the clock may have restarted before the end of the last piece.
    fn splice(&mut self, footage: Footage) {
        self.footage.iter_mut().for_each(|earlier| earlier.end = earlier.end.min(footage.start));
        self.footage.push(footage);
        self.footage.retain(|footage| footage.end > footage.start);
    }

    pub(crate) fn footage_at(&self, time: Duration) -> Option<usize> {
        self.footage.iter().rposition(|footage| footage.start <= time && time <= footage.end + SLACK)
    }

    /// The camera that took a picture: as last found by then, or else as first found.
    pub(crate) fn camera(&self, backdrop: Backdrop) -> Option<&Camera> {
        let poses = match backdrop {
            Backdrop::Footage(_, time) | Backdrop::Cleared(_, time, _) => self.poses_by(time),
            Backdrop::Still(index) => self.stills[index].poses,
            Backdrop::Map => return None,
        };
        self.cameras.get(poses.saturating_sub(1)).map(|(_, camera)| camera)
    }

    fn poses_by(&self, time: Duration) -> usize {
        self.cameras.partition_point(|(since, _)| *since <= time)
    }

    pub(super) fn has_camera_by(&self, time: Duration) -> bool {
        self.poses_by(time + SETTLING) > 0
    }

    /// The time by which all that a picture shows has been logged.
    pub(super) fn time(&self, backdrop: Backdrop) -> Option<Duration> {
        match backdrop {
            Backdrop::Footage(_, time) | Backdrop::Cleared(_, time, _) => Some(time + SLACK),
            Backdrop::Still(index) => Some(self.stills[index].time + SLACK),
            Backdrop::Map => None,
        }
    }

    /// The table and cameras as last set up by then, or else as first set up.
    pub(super) fn rig(&self, time: Duration) -> Option<&Rig> {
        let count = self.rigs.partition_point(|(since, _)| *since <= time);
        self.rigs.get(count.saturating_sub(1)).map(|(_, rig)| rig)
    }

    pub(super) fn note_undecodable(&self, take: usize) {
        self.undecodable.lock().unwrap_or_else(PoisonError::into_inner).insert(take);
    }

    /// What to tell the user of damage that showed only while footage was being read.
    pub(crate) fn undecodable(&self) -> Vec<String> {
        let takes = self.undecodable.lock().unwrap_or_else(PoisonError::into_inner);
        let untold = takes.iter().map(|&take| &self.footage[take]).filter(|footage| footage.is_sound);
        untold
            .map(|footage| format!("The footage {} is damaged, so some of its frames are left out.", footage.name))
            .collect()
    }

    pub(super) fn note_withheld(&self) {
        self.has_withheld.store(true, Ordering::Relaxed);
    }

    /// What to tell the user, once a picture has been left out because the table was not in it.
    pub(crate) fn withheld(&self) -> Option<String> {
        self.has_withheld.load(Ordering::Relaxed).then(|| NO_TABLE.to_owned())
    }

    /// A frame in which the table was found, cleared of hands if the camera stayed put from one still to the next.
    fn frame_at(&self, time: Duration) -> Option<Backdrop> {
        let take = self.footage_at(time)?;
        let camera = self.camera(Backdrop::Footage(take, time))?;
        let next = self.stills.partition_point(|still| still.time <= time);
        let matches = |&still: &usize| still < self.stills.len() && self.camera(Backdrop::Still(still)) == Some(camera);
        let around = next.checked_sub(1).map(|last| [last, next]).filter(|around| around.iter().all(matches));
        Some(around.map_or(Backdrop::Footage(take, time), |around| Backdrop::Cleared(take, time, around)))
    }
}

fn lost_stills_note(mut names: Vec<String>) -> Option<String> {
    let count = names.len();
    if count > MOST_NAMED {
        names.truncate(MOST_NAMED);
        names.push(format!("{} more", count - MOST_NAMED));
    }
    (count > 0).then(|| {
        format!("{count} of the stills cannot be used, so footage and maps stand in: {}.", text::listed(names))
    })
}

impl Footage {
    fn probe(name: &str, path: PathBuf, start: Duration) -> Result<Self, Error> {
        // First, since it takes nothing but an MP4: a playlist or a pattern would lead to other files.
        let end = start + footage_length(&path)?;
        let size = Source::open_at(&path, Duration::ZERO)?.next_frame()?.ok_or_else(|| unreadable(&path))?.size();
        Ok(Self { name: name.to_owned(), start, end, size, is_sound: is_sound_footage(&path), path })
    }
}

/// How long a piece of footage lasts, even one whose recording was cut short.
pub fn footage_length(path: &Path) -> Result<Duration, Error> {
    let mut command = system::ffmpeg::command()?;
    let output = command.args(["-protocol_whitelist", "file", "-f", "mov", "-i"]).arg(file_argument(path)).output();
    let report = String::from_utf8_lossy(&output.map_err(|_| unreadable(path))?.stderr).into_owned();
    let clock = report.lines().rev().find_map(|line| line.strip_prefix("  Duration: ")?.split(',').next());
    let seconds = clock
        .and_then(|clock| clock.split(':').try_fold(0.0, |sum, part| Some(sum * 60.0 + part.parse::<f64>().ok()?)));
    seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()).ok_or_else(|| unreadable(path))
}

fn unreadable(path: &Path) -> Error {
    SourceError::Damaged { name: path.display().to_string(), cause: "it holds no frames".to_owned() }.into()
}

impl Story {
    /// The part of a picture of `size` that the table is in; none for all of it. It is the same all through a piece of
    /// footage, so that a video does not twitch with each correction to the camera.
    pub(crate) fn crop(&self, backdrop: Backdrop, size: PictureSize) -> Option<Rect> {
        let recordings = &self.recordings;
        if recordings.is_whole {
            return None;
        }
        let mut cameras = vec![recordings.camera(backdrop)?];
        if let Backdrop::Footage(take, _) = backdrop {
            let poses = &recordings.cameras[recordings.poses_by(recordings.footage[take].start)
                ..recordings.poses_by(recordings.footage[take].end)];
            let spread = poses.iter().rev().step_by(poses.len().div_ceil(POSES_IN_A_CROP).max(1));
            cameras.extend(spread.map(|(_, camera)| camera));
        }
        let space = TableSpace::of(&self.game, recordings.rig(recordings.time(backdrop)?).map(|rig| &rig.table));
        let masks = cameras.into_iter().filter_map(|camera| Mask::new(&space, camera, size));
        masks.map(|mask| mask.bounds()).reduce(Rect::union)
    }

    /// A picture with no hands in it of the table as step `index` found it, or for a move as that left it.
    pub(crate) fn picture_at(&self, index: usize) -> Backdrop {
        let Some(time) = self.steps.get(index).map(Step::time) else { return self.any_picture() };
        let stills = self.stills_around(index);
        let earlier = stills.iter().rev().find(|&&still| self.recordings.stills[still].time <= time + SLACK);
        // A later still would show a casualty already fallen.
        let later = if self.steps[index].casualties.is_empty() { stills.first() } else { None };
        let still = |still: &usize| Backdrop::Still(*still);
        earlier
            .or(later)
            .map(|&old| Backdrop::Still(self.caught_up(old, index)))
            .or_else(|| self.recordings.frame_at(time))
            .or(stills.first().map(still))
            .unwrap_or(Backdrop::Map)
    }

    /// A picture of what step `index` left behind, taken before anyone moves on.
    /// Stills come before footage, since only they are sure to have no hands in them.
    pub(crate) fn picture_after(&self, index: usize) -> Backdrop {
        let (time, stills) = (self.steps[index].time(), self.stills_around(index));
        let next = self.steps[index + 1..].iter().find(|step| step.kind.is_some()).map_or(Duration::MAX, Step::time);
        let until = if self.steps[index].casualties.is_empty() { next } else { Duration::MAX };
        let later = stills.iter().find(|&&still| (time + SLACK..until).contains(&self.recordings.stills[still].time));
        let wrecked =
            |take: usize| self.recordings.frame_at(next.min(time + WRECKING).min(self.recordings.footage[take].end));
        let frame = if stills.is_empty() { self.recordings.footage_at(time).and_then(wrecked) } else { None };
        later.copied().map(Backdrop::Still).or(frame).unwrap_or_else(|| self.picture_at(index))
    }

    /// A still from before a move was ordered has the model in its old place. The next still after step `index` is then
    /// better, unless those in that step have moved on by then.
    fn caught_up(&self, old: usize, index: usize) -> usize {
        let (stills, step) = (&self.recordings.stills, &self.steps[index]);
        let is_ordered = |it: &Step| it.kind == Some(Happening::Move) && it.transaction.origin == Origin::Order;
        let since = self.steps.get(self.count_before(stills[old].time + SLACK)..=index).unwrap_or_default();
        let next = stills.partition_point(|still| still.time < step.time());
        let Some(taken) = stills.get(next).filter(|_| since.iter().any(is_ordered)) else { return old };
        let until = self.steps.get(index + 1..self.count_before(taken.time + SLACK)).unwrap_or_default();
        let mut movers = until.iter().filter(|it| is_ordered(it)).flat_map(Step::cast);
        if movers.any(|mover| step.cast().any(|piece| piece == mover)) { old } else { next }
    }

    fn any_picture(&self) -> Backdrop {
        self.steps.len().checked_sub(1).map_or(Backdrop::Map, |last| self.picture_at(last))
    }

    /// The stills in which every piece stands where it does after step `index`.
    fn stills_around(&self, index: usize) -> Vec<usize> {
        let is_seen_move = |step: &&Step| step.transaction.origin == Origin::Camera;
        let since = self.steps[..=index].iter().rfind(is_seen_move).map(Step::time).unwrap_or_default();
        let until =
            self.steps[index + 1..].iter().filter(is_seen_move).map(Step::time).find(|&time| time > since + SLACK);
        let fits = |&still: &usize| {
            let time = self.recordings.stills[still].time + SLACK;
            since <= time && until.is_none_or(|until| time < until)
        };
        (0..self.recordings.stills.len()).filter(fits).collect()
    }
}
