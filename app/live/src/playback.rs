//! Plays a rig's sources into a battle, with no frame of a file dropped.

use std::time::Duration;

use battle::{Battle, PhotographId, Rig, SourceKind};
use vision::{Frame, Report, SourceError, SourceSpec, Warning};

use crate::Error;
use crate::battle_tracker::BattleTracker;
use crate::following::Pointing;
use crate::footage::{FootageWriter, catch_up};
use crate::frames::{source_kind, upright};
use crate::masking::Keep;
use crate::photographs::id_of;
use crate::sizes::corrections;
use crate::stepper::{Moment, Outage, Stepper, Tick};
use crate::stills::{log_still, save_still};

/// How long video is watched before an order is measured by it, so that the pieces have come to rest.
pub(crate) const FIRST_LOOK: Duration = Duration::from_millis(1500);
/// The fewest frames in which a piece can be found and then seen to rest. They take longer in a time-lapse.
const FIRST_FRAMES: u64 = 3;
const NOTHING_KEPT: &str = "no stills or footage are kept while the table is not found in the first camera's picture; \
                            --whole-picture keeps all of it, with the room and whoever is in it";

/// The battle's clock follows the sources'.
pub(crate) struct Playback {
    rig: Rig,
    stepper: Stepper,
    kind: SourceKind,
    tracker: BattleTracker,
    footage: Option<FootageWriter>,
    keep: Keep,
    /// The battle's time at the sources' time 0.
    start: Duration,
    /// The sources' time up to which an earlier run has told the battle what they show.
    watched: Option<Duration>,
    /// What the stepper has given and the battle has not had yet.
    next: Option<Result<Option<Tick>, SourceError>>,
    frames_seen: u64,
    /// Those that it has given the battle. A folder may show one again, as when a piece goes back to where it was.
    photographs: Vec<PhotographId>,
    last_outage: Option<Outage>,
    /// Why the table has never been found, until it is.
    lost: Option<String>,
    is_found: bool,
    is_live: bool,
}

impl Playback {
    /// Opens a source for each camera of `rig`, and with `record` keeps footage of the first.
    pub(crate) fn open(
        battle: &mut Battle,
        rig: Rig,
        sources: &[SourceSpec],
        record: bool,
        keep: Keep,
    ) -> Result<Self, Error> {
        let (kind, is_live) = (source_kind(sources), sources.iter().any(SourceSpec::is_live));
        let is_filmed = record && source_kind(&sources[..sources.len().min(1)]) == SourceKind::Video;
        let stepper = Stepper::open(sources)?;
        catch_up(battle);
        Ok(Self {
            tracker: BattleTracker::new(&rig, false, Pointing::Typed),
            rig,
            stepper,
            kind,
            footage: is_filmed.then(|| FootageWriter::new(battle, is_live)),
            keep,
            start: battle.now(),
            watched: None,
            next: None,
            frames_seen: 0,
            photographs: Vec::new(),
            last_outage: None,
            lost: None,
            is_found: false,
            is_live,
        })
    }

    /// Goes on from where an earlier run stopped watching the same files.
    pub(crate) fn after(mut self, watched: Option<Duration>) -> Self {
        if !self.is_live {
            self.watched = watched;
            self.start = self.start.saturating_sub(watched.unwrap_or_default());
        }
        self
    }

    /// Whether the pieces must be watched for a while before the battle knows where they are.
    pub(crate) fn needs_first_look(&self) -> bool {
        self.is_video() && self.watched.is_none()
    }

    pub(crate) fn is_live(&self) -> bool {
        self.is_live
    }

    fn is_video(&self) -> bool {
        self.kind == SourceKind::Video
    }

    /// Takes in whatever is next, if it is due by `time` on the battle's clock. Returns what to warn the players of.
    pub(crate) fn step(&mut self, battle: &mut Battle, time: Duration) -> Result<Option<Vec<String>>, Error> {
        match self.next.take().unwrap_or_else(|| self.stepper.next_tick()) {
            Ok(Some(Tick::Frames(moment))) if moment.time <= self.watch_until(time) => {
                self.watch(battle, &moment).map(Some)
            }
            Ok(Some(Tick::Outage(outage))) => {
                let warning = outage.to_string();
                self.last_outage = Some(outage);
                Ok(Some(vec![warning]))
            }
            Err(error) => Err(error.into()),
            later => {
                self.next = Some(later);
                Ok(None)
            }
        }
    }

    /// Closes the footage. It is an error if a file was faulty, or if the table was in no frame.
    pub(crate) fn finish(mut self) -> Result<(), Error> {
        self.footage.as_mut().map_or(Ok(()), FootageWriter::finish)?;
        self.stepper.finish()?;
        self.lost.map_or(Ok(()), |why| Err(Error::Input(why)))
    }

    /// `time` on the sources' clock, or later if the pieces have not had a proper look by then.
    fn watch_until(&self, time: Duration) -> Duration {
        let until = time.saturating_sub(self.start);
        match &self.last_outage {
            _ if self.is_video() && until >= FIRST_LOOK && self.frames_seen < FIRST_FRAMES => Duration::MAX,
            Some(Outage { began, ended, .. }) if *began <= until => {
                ended.map_or(Duration::MAX, |ended| until.max(ended + FIRST_LOOK))
            }
            _ => until,
        }
    }

    fn watch(&mut self, battle: &mut Battle, moment: &Moment) -> Result<Vec<String>, Error> {
        let time = self.start.saturating_add(moment.time);
        let frames = moment.frames.iter().zip(&self.rig.cameras);
        let frames: Vec<Option<Frame>> =
            frames.map(|(frame, camera)| Some(upright(frame.as_ref()?, camera, time))).collect();
        let shown = frames.first().and_then(Option::as_ref);
        self.frames_seen += 1;
        let photograph = shown.filter(|_| self.kind == SourceKind::Photograph).and_then(id_of);
        let is_past = photograph.is_some_and(|id| battle.is_past_photograph(id) && !self.photographs.contains(&id));
        if is_past || self.watched.is_some_and(|watched| moment.time < watched) {
            // The battle has had this frame, but the tracker needs it to tell a piece that is gone from a hidden one.
            self.tracker.set_expectations(battle);
            self.tracker.track(&frames, self.kind);
            return Ok(Vec::new());
        }
        battle.reach_frame(moment.time);
        battle.advance_to(time);
        self.tracker.set_expectations(battle);
        let report = self.tracker.track(&frames, self.kind);
        self.note_table(&report);
        // With nobody there to ask, no piece is placed by a tag whose size is in doubt.
        if let Some(doubt) = report.warnings.iter().find(|warning| matches!(warning, Warning::TagSize { .. })) {
            return Err(Error::Input(doubt.to_string()));
        }
        self.tracker.update(&report, self.kind).apply(battle)?;
        let wants_still = self.tracker.follow(battle, &report, self.kind, self.keep);
        let mut warnings = corrections(&self.rig.table, self.tracker.table());
        warnings.extend(report.warnings.iter().chain(&moment.warnings).map(ToString::to_string));
        let Some(shown) = shown else { return Ok(warnings) };
        let Some(kept) = self.keep.of(shown, self.tracker.mask().as_ref()) else {
            self.footage.as_mut().map_or(Ok(()), |footage| footage.skip(time))?;
            warnings.push(NOTHING_KEPT.to_owned());
            return Ok(warnings);
        };
        if let Some(footage) = &mut self.footage
            && let Some(record) = footage.push(&kept)?
        {
            battle.log_camera_record(time, record);
        }
        if wants_still && photograph.is_none_or(|id| battle.latest_photograph().is_none_or(|latest| latest.id != id)) {
            log_still(battle, save_still(battle, &kept)?, photograph);
            self.photographs.extend(photograph);
        }
        Ok(warnings)
    }

    fn note_table(&mut self, report: &Report) {
        self.is_found |= report.cameras.iter().any(Option::is_some);
        self.lost = if self.is_found { None } else { report.warnings.first().map(ToString::to_string) };
    }
}
