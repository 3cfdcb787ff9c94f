//! From frames to the battle: the tracker, told what the game knows, and the log, told what the tracker saw.

use std::path::Path;
use std::time::Duration;

use battle::{Battle, Command, Footing, Rig, RigCamera, Take, files};
use calibration::{Camera, Table};
use media::MaskedFrame;
use vision::{Expectations, Frame, Report, SourceSpec, Tracker};

use crate::Error;
use crate::album::Album;
use crate::masking::{Keep, Masking, TableMask};
use crate::sizes::with_supports;

/// A camera is logged again once some corner of the table has shifted by this many pixels.
const NOTICEABLE_SHIFT_PX: f64 = 1.0;

pub(crate) struct Lookout {
    tracker: Tracker,
    /// The rig that is watched, with the sizes that the battle was last told of.
    rig: Rig,
    album: Album,
    masking: Masking,
    /// The battle's revision when the tracker was last told what to expect.
    briefed: Option<u64>,
    expected: Expectations,
}

impl Lookout {
    /// `is_just_set_up` says that the host has seen `rig` fit the picture that is about to be watched.
    pub(crate) fn new(rig: &Rig, is_just_set_up: bool) -> Self {
        let mut tracker =
            Tracker::new(rig.table.clone(), rig.cameras.iter().map(|camera| camera.lens.clone()).collect());
        tracker.assume(rig.assumed.clone());
        for (index, camera) in rig.cameras.iter().enumerate() {
            if let Some(fixed) = &camera.fixed {
                tracker.fix_camera(index, fixed.clone());
            }
        }
        let masking = Masking::new(rig, is_just_set_up);
        Self {
            tracker,
            rig: rig.clone(),
            album: Album::default(),
            masking,
            briefed: None,
            expected: Expectations::default(),
        }
    }

    /// Whether `rig` is the one that it watches, with every size that it has measured.
    pub(crate) fn watches(&self, rig: &Rig) -> bool {
        self.rig == *rig
    }

    /// The table, with every size that the battle has been told of.
    pub(crate) fn table(&self) -> &Table {
        &self.rig.table
    }

    /// Passes on the ids in play and the known levels. Until pieces have tags, every id is in play.
    pub(crate) fn brief(&mut self, battle: &Battle) {
        self.masking.follow_game(battle);
        if self.briefed.replace(battle.revision()) == Some(battle.revision()) {
            return;
        }
        let is_under_way = battle.game().turn().round > 0 && battle.tags().bindings().next().is_some();
        let expected = Expectations::new(is_under_way.then(|| battle.tags_in_play()), battle.levels());
        let expected = with_supports(expected, battle);
        if expected != self.expected {
            self.expected = expected.clone();
            self.tracker.expect(expected);
        }
    }

    /// The slow step. It needs no battle, so a session runs it with the battle unlocked.
    pub(crate) fn look(&mut self, frames: &[Option<Frame>]) -> Report {
        let report = self.tracker.track_available(frames);
        self.masking.follow_camera(&report, frames.first().and_then(Option::as_ref));
        report
    }

    /// The mask for the first camera's last frame, if the table is in it. Like [`look`](Self::look) it needs no battle.
    pub(crate) fn mask(&mut self) -> Option<TableMask> {
        self.masking.mask()
    }

    /// Tells the battle what was seen. Returns the file for a picture worth keeping, which is logged once it is saved.
    pub(crate) fn tell(
        &mut self,
        battle: &mut Battle,
        report: &Report,
        footing: Footing,
        keep: Keep,
    ) -> Option<String> {
        self.log_sizes(battle);
        if let Some(Some(camera)) = report.cameras.first()
            && battle.camera().is_none_or(|logged| has_shifted(logged, camera, battle))
        {
            battle.log_take(battle.now(), Take::Camera(Box::new(camera.clone())));
        }
        battle.observe(&report.sightings, footing);
        self.masking.follow_game(battle);
        let may_keep = self.masking.has_table() || keep != Keep::Table;
        (may_keep && self.album.wants(battle, report.still, footing)).then(|| next_still(battle))
    }

    /// Keeps the sizes that the tracker has measured or confirmed, unless the players have set up another table since.
    fn log_sizes(&mut self, battle: &mut Battle) {
        let (table, assumed) = (self.tracker.table(), self.tracker.assumed());
        if *table == self.rig.table && *assumed == self.rig.assumed {
            return;
        }
        let Some(logged) = battle.rig().filter(|logged| logged.table == self.rig.table) else { return };
        let rig = Rig { table: table.clone(), assumed: assumed.clone(), cameras: logged.cameras.clone() };
        if battle.run(Command::SetRig(rig.clone())).is_ok() {
            self.masking.set_table(&rig.table);
            self.rig = rig;
        }
    }
}

fn has_shifted(logged: &Camera, camera: &Camera, battle: &Battle) -> bool {
    let shifted = |corner| match (logged.project(corner), camera.project(corner)) {
        (Some(was), Some(is)) => (was.x - is.x).hypot(was.y - is.y) > NOTICEABLE_SHIFT_PX,
        (was, is) => was.is_some() != is.is_some(),
    };
    logged.size() != camera.size() || battle.game().settings().table.corners().into_iter().any(shifted)
}

/// The name for a new still, relative to the battle's folder.
pub(crate) fn next_still(battle: &Battle) -> String {
    format!("stills/{:04}.jpg", battle.last_file_number("stills") + 1)
}

/// Saves a picture in the battle's folder, for [`Take::Still`].
pub(crate) fn save_still(battle: &Path, name: String, frame: &MaskedFrame) -> Result<Take, Error> {
    media::save_still(&files::inside(battle, &name)?, frame).map_err(Error::writing)?;
    Ok(Take::Still(name))
}

/// Pictures show pieces at rest; anything that moves must be watched.
pub(crate) fn footing_of(sources: &[SourceSpec]) -> Footing {
    if sources.iter().all(is_photographs) { Footing::Photograph } else { Footing::Video }
}

/// Whether a source is a picture or a folder of them.
fn is_photographs(source: &SourceSpec) -> bool {
    matches!(source, SourceSpec::File(path) if path.is_dir() || image::ImageFormat::from_path(path).is_ok())
}

/// The frame the right way round, at a time on the battle's clock.
pub(crate) fn upright(frame: &Frame, camera: &RigCamera, time: Duration) -> Frame {
    if camera.mirrored { frame.mirrored().at(time) } else { frame.at(time) }
}
