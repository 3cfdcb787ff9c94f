//! A battle's sources, stepped through frame by frame with none dropped.

use std::time::Duration;

use battle::{Battle, Footing, Rig};
use vision::{Frame, Report, Source, Warning};

use crate::Error;
use crate::footage::{Footage, catch_up};
use crate::lookout::{Lookout, footing_of, save_still, source_of, upright};

/// Plays the rig's sources into a battle. The battle's clock follows theirs.
pub(crate) struct Playback {
    rig: Rig,
    sources: Vec<Source>,
    footing: Footing,
    lookout: Lookout,
    footage: Option<Footage>,
    /// The battle's time at the sources' time 0.
    start: Duration,
    /// The next frame of each camera, on the battle's clock; empty once a source has ended.
    next: Vec<Frame>,
    /// Why the table has never been found, until it is.
    lost: Option<String>,
    is_found: bool,
    is_live: bool,
}

impl Playback {
    /// Opens the sources of `rig`, and with `record` keeps footage of the first.
    pub(crate) fn open(battle: &mut Battle, rig: Rig, record: bool) -> Result<Self, Error> {
        let specs =
            rig.cameras.iter().map(|camera| source_of(camera, battle.folder())).collect::<Result<Vec<_>, _>>()?;
        let sources = specs.iter().map(Source::open).collect::<Result<_, _>>()?;
        let footing = specs.first().map_or(Footing::Video, footing_of);
        let is_live = specs.first().is_some_and(vision::SourceSpec::is_live);
        let footage = (record && footing == Footing::Video).then(|| Footage::new(battle.folder(), is_live));
        catch_up(battle);
        let (lookout, start) = (Lookout::new(&rig), battle.now());
        let mut playback = Self {
            rig,
            sources,
            footing,
            lookout,
            footage,
            start,
            next: Vec::new(),
            lost: None,
            is_found: false,
            is_live,
        };
        playback.read_next()?;
        Ok(playback)
    }

    pub(crate) fn is_live(&self) -> bool {
        self.is_live
    }

    pub(crate) fn is_video(&self) -> bool {
        self.footing == Footing::Video
    }

    /// Takes in the next frame of each camera. Returns what the players should be warned of.
    pub(crate) fn step(&mut self, battle: &mut Battle) -> Result<Vec<Warning>, Error> {
        let frames = std::mem::take(&mut self.next);
        let Some(shown) = frames.first() else { return Ok(Vec::new()) };
        battle.advance_to(shown.time());
        if let Some(take) = self.footage.as_mut().map(|footage| footage.push(shown)).transpose()?.flatten() {
            battle.log_take(shown.time(), take);
        }
        self.lookout.brief(battle);
        let report = self.lookout.look(&frames);
        self.note_table(&report);
        if let Some(name) = self.lookout.tell(battle, &report, self.footing) {
            battle.log_take(battle.now(), save_still(battle.folder(), name, shown)?);
        }
        self.read_next()?;
        Ok(report.warnings)
    }

    /// Whether the next frame is due by `time` on the battle's clock.
    pub(crate) fn is_due(&self, time: Duration) -> bool {
        self.next.first().is_some_and(|frame| frame.time() <= time)
    }

    /// Closes the footage. It is an error if frames were seen and the table was in none of them.
    pub(crate) fn finish(mut self) -> Result<(), Error> {
        self.footage.as_mut().map_or(Ok(()), Footage::finish)?;
        self.lost.map_or(Ok(()), |why| Err(Error::Input(why)))
    }

    fn note_table(&mut self, report: &Report) {
        self.is_found |= report.cameras.iter().any(Option::is_some);
        self.lost = report.warnings.first().filter(|_| !self.is_found).map(ToString::to_string);
    }

    fn read_next(&mut self) -> Result<(), Error> {
        let mut frames = Vec::new();
        for (source, camera) in self.sources.iter_mut().zip(&self.rig.cameras) {
            let Some(frame) = source.next_frame()? else { return Ok(()) };
            frames.push(upright(&frame, camera, self.start + frame.time()));
        }
        self.next = frames;
        Ok(())
    }
}
